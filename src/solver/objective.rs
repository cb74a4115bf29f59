//! The bound that makes each solution better than the last.

use crate::kernel::{Conflict, IntVar, State, Store};
use crate::model::Try;

#[derive(Clone, Copy)]
pub(super) struct Objective {
    pub x: IntVar,
    upward: bool,
    /// The worst value that would be an improvement.
    bar: i64,
    pub improvements: u64,
}

impl Objective {
    /// After so many improvements a search halves the objective first, lest it creep through a huge range.
    pub const PATIENCE: u64 = 256;

    pub fn new(x: IntVar, upward: bool) -> Self {
        Self { x, upward, bar: if upward { i64::MIN } else { i64::MAX }, improvements: 0 }
    }

    /// The store holds a solution, which is now the one to beat.
    pub fn record(&mut self, store: &Store) {
        self.outdo(store.min(self.x));
        self.improvements += 1;
    }

    /// Some solution has this value, so only better ones are wanted.
    pub fn outdo(&mut self, value: i64) {
        self.bar = if self.upward { self.bar.max(value + 1) } else { self.bar.min(value - 1) };
    }

    pub fn bar(&self) -> i64 {
        self.bar
    }

    pub fn is_impatient(self) -> bool {
        self.improvements >= Self::PATIENCE
    }

    pub fn demand(&self, store: &mut Store) -> Result<(), Conflict> {
        let (low, high) = if self.upward { (self.bar, i64::MAX) } else { (i64::MIN, self.bar) };
        store.set_bounds(self.x, low, high)
    }

    /// The better half first.
    pub fn order(&self) -> Try {
        if self.upward { Try::Max } else { Try::Split }
    }
}
