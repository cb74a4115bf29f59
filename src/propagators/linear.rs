//! A weighted sum within bounds.

use crate::kernel::{BoolVar, Conflict, IntVar, Past, Propagator, State, Store, Why};

/// Prunes bounds. The sizes of the terms and of the limits add up to less than 2^126.
pub(crate) struct Linear {
    pub terms: Vec<(i64, IntVar)>,
    pub low: i128,
    pub high: i128,
    /// The limits hold if this does. It is made false when they cannot.
    pub condition: BoolVar,
}

/// Which limit of a sum pruned which term. A failure names a term past the last.
#[derive(Clone, Copy)]
pub(super) struct Squeeze {
    pub term: usize,
    pub from_above: bool,
}

impl Squeeze {
    /// Leaves the top bit of a note for other uses.
    pub fn note(self) -> u32 {
        (self.term as u32) << 1 | u32::from(self.from_above)
    }

    /// A term is kept down because the others are at least so much, and the other way round.
    pub fn explain(note: u32, terms: impl Iterator<Item = (bool, IntVar)>, why: &mut Why) {
        let Self { term, from_above } = Self { term: note as usize >> 1, from_above: note & 1 == 1 };
        for (_, (positive, x)) in terms.enumerate().filter(|&(index, _)| index != term) {
            if positive == from_above { why.min(x) } else { why.max(x) }
        }
    }
}

impl Linear {
    /// Keeps each term within `slack` of its least value, or of its greatest.
    fn squeeze(&self, store: &mut Store, slack: i128, from_above: bool) -> Result<(), Conflict> {
        if slack < 0 {
            store.note(Squeeze { term: self.terms.len(), from_above }.note());
            return store.set(!self.condition);
        }
        if !store.is_true(self.condition) {
            return Ok(());
        }
        for (term, &(weight, x)) in self.terms.iter().enumerate() {
            let (min, max, size) = (store.min(x), store.max(x), u128::from(weight.unsigned_abs()));
            if size * u128::from(max.abs_diff(min)) > slack as u128 {
                let steps = (slack as u128 / size) as i64;
                store.note(Squeeze { term, from_above }.note());
                if (weight > 0) == from_above { store.set_max(x, min + steps) } else { store.set_min(x, max - steps) }?;
            }
        }
        Ok(())
    }
}

impl Propagator for Linear {
    fn propagate(&mut self, store: &mut Store) -> Result<(), Conflict> {
        if store.is_false(self.condition) {
            return Ok(());
        }
        // The slack of either side may be stale by the time that it is used, which only prunes less.
        let (mut least, mut most, mut widest) = (0, 0, 0);
        for &(weight, x) in &self.terms {
            let [a, b] = [store.min(x), store.max(x)].map(|end| i128::from(weight) * i128::from(end));
            (least, most, widest) = (least + a.min(b), most + a.max(b), widest.max((a - b).abs()));
        }
        if self.high - least < widest {
            self.squeeze(store, self.high - least, true)?;
        }
        if most - self.low < widest {
            self.squeeze(store, most - self.low, false)?;
        }
        Ok(())
    }

    fn explain(&mut self, _past: &Past, note: u32, why: &mut Why) {
        if (note as usize >> 1) < self.terms.len() {
            why.because(self.condition);
        }
        Squeeze::explain(note, self.terms.iter().map(|&(weight, x)| (weight > 0, x)), why);
    }
}
