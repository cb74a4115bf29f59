//! Pruning from a constraint's meaning alone.

use crate::kernel::{Conflict, IntVar, Past, Propagator, State, Store, Why};

/// Waits until one variable is open, and then tries each of its values.
pub(crate) struct Checking<F> {
    pub scope: Vec<IntVar>,
    pub is_satisfied: F,
    pub values: Vec<i64>,
}

impl<F> Checking<F> {
    /// A larger domain is left to the search to split.
    const MOST_TRIES: u64 = 4096;
}

impl<F: Fn(&[i64]) -> bool> Propagator for Checking<F> {
    fn propagate(&mut self, store: &mut Store) -> Result<(), Conflict> {
        let mut open = self.scope.iter().filter(|&&x| !store.is_fixed(x));
        let last = open.next().map(|x| x.underlying());
        if last.is_some_and(|last| open.any(|x| !x.aliases(last)) || store.size(last) > Self::MOST_TRIES) {
            return Ok(());
        }
        self.values.clear();
        self.values.extend(self.scope.iter().map(|&x| store.min(x)));
        let Some(last) = last else {
            store.note(0);
            return if (self.is_satisfied)(&self.values) { Ok(()) } else { store.fail() };
        };
        store.note(last.slot);
        store.retain(last, |raw| {
            for (value, x) in self.values.iter_mut().zip(&self.scope).filter(|(_, x)| x.aliases(last)) {
                *value = x.seen_as(raw);
            }
            (self.is_satisfied)(&self.values)
        })
    }

    fn explain(&mut self, _past: &Past, pruned_slot: u32, why: &mut Why) {
        self.scope.iter().filter(|x| x.slot != pruned_slot).for_each(|&x| why.domain(x));
    }
}
