//! A product, quotient, remainder or power of two variables.

use num_integer::Integer;

use crate::expr::{Binary, Interval, binary_bounds, saturate};
use crate::kernel::{Conflict, IntVar, Past, Propagator, Store, Why};

/// Prunes bounds. An undefined result is 0.
pub(crate) struct BinaryFunction {
    pub op: Binary,
    /// The two operands, then the result.
    pub variables: [IntVar; 3],
}

impl BinaryFunction {
    fn bounds(&self, store: &Store, index: usize) -> Interval {
        store.interval(self.variables[index])
    }

    fn narrow(&self, store: &mut Store, index: usize, (low, high): Interval) -> Result<(), Conflict> {
        let [low, high] = [low, high].map(saturate);
        store.note(index as u32);
        store.set_bounds(self.variables[index], low, high)
    }

    /// What a factor can be, unless a 0 makes that anything.
    fn factor_bounds(product: Interval, other: Interval) -> Option<Interval> {
        let has_zero = |(low, high): Interval| low <= 0 && 0 <= high;
        if has_zero(other) && has_zero(product) {
            return None;
        }
        let divisors = [other.0, other.1, -1, 1].into_iter().filter(|&by| by != 0 && other.0 <= by && by <= other.1);
        let corners = divisors.flat_map(|by| [(product.0, by), (product.1, by)]);
        let low = corners.clone().map(|(product, by)| Integer::div_ceil(&product, &by)).min()?;
        Some((low, corners.map(|(product, by)| Integer::div_floor(&product, &by)).max()?))
    }
}

impl Propagator for BinaryFunction {
    fn propagate(&mut self, store: &mut Store) -> Result<(), Conflict> {
        self.narrow(store, 2, binary_bounds(self.op, self.bounds(store, 0), self.bounds(store, 1)))?;
        for factor in (0..2).filter(|_| self.op == Binary::Times) {
            if let Some(bounds) = Self::factor_bounds(self.bounds(store, 2), self.bounds(store, 1 - factor)) {
                self.narrow(store, factor, bounds)?;
            }
        }
        Ok(())
    }

    fn explain(&mut self, _past: &Past, pruned: u32, why: &mut Why) {
        for (_, x) in (0..).zip(self.variables).filter(|&(index, _)| index != pruned) {
            why.min(x);
            why.max(x);
        }
    }
}
