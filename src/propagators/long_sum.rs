//! A sum of so many terms that adding them up at each change would make a search quadratic.

use super::Linear;
use crate::kernel::{Conflict, Past, Propagator, Reversible, State, Store, Wake, Why};

/// Keeps the ends of the sum up to date, and runs [`Linear`] only when a limit is near enough to prune.
pub(crate) struct LongSum {
    linear: Linear,
    /// The least and the greatest value of each term when it was last heard of, and then of the whole.
    ends: Vec<[Reversible; 2]>,
    total: [Reversible; 2],
    /// No term has a wider range than this.
    widest: Reversible,
}

impl LongSum {
    /// With fewer terms than this, adding them up is quicker.
    pub const FEWEST_TERMS: usize = 128;

    /// Any sum of the terms fits in 63 bits. It has to listen to the bounds of each.
    pub fn new(store: &mut Store, linear: Linear) -> Self {
        let ends: Vec<[i64; 2]> = (0..linear.terms.len()).map(|term| Self::ends(&linear, store, term)).collect();
        let mut cells = |ends: [i64; 2]| ends.map(|end| store.new_reversible(end as u64));
        let total = cells([0, 1].map(|side| ends.iter().map(|ends| ends[side]).sum()));
        Self {
            ends: ends.into_iter().map(cells).collect(),
            total,
            widest: store.new_reversible(i64::MAX as u64),
            linear,
        }
    }

    #[inline]
    fn ends(linear: &Linear, store: &Store, term: usize) -> [i64; 2] {
        let (weight, x) = linear.terms[term];
        let [a, b] = [store.min(x), store.max(x)].map(|end| weight * end);
        [a.min(b), a.max(b)]
    }

    #[inline]
    fn may_prune(&self, store: &Store) -> bool {
        let [least, most] = self.total.map(|cell| i128::from(store.read(cell) as i64));
        let margin = if store.is_true(self.linear.condition) { store.read(self.widest) } else { 0 };
        (self.linear.high - least).min(most - self.linear.low) < margin.into()
    }
}

impl Propagator for LongSum {
    fn changed(&mut self, store: &mut Store, term: usize) -> Result<Wake, Conflict> {
        for (side, end) in Self::ends(&self.linear, store, term).into_iter().enumerate() {
            let moved = (end as u64).wrapping_sub(store.read(self.ends[term][side]));
            if moved != 0 {
                store.write(self.ends[term][side], end as u64);
                store.write(self.total[side], store.read(self.total[side]).wrapping_add(moved));
            }
        }
        Ok(if self.may_prune(store) { Wake::Later } else { Wake::No })
    }

    fn propagate(&mut self, store: &mut Store) -> Result<(), Conflict> {
        self.linear.propagate(store)?;
        let ranges = (0..self.ends.len()).map(|term| Self::ends(&self.linear, store, term));
        store.write(self.widest, ranges.map(|[least, most]| most.abs_diff(least)).max().unwrap_or(0));
        Ok(())
    }

    fn explain(&mut self, past: &Past, note: u32, why: &mut Why) {
        self.linear.explain(past, note, why);
    }
}
