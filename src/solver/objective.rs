//! The bound that makes each solution better than the last.

use crate::kernel::{Conflict, IntVar, State, Store};
use crate::model::Try;

#[derive(Clone, Copy)]
pub(super) struct Objective {
    pub x: IntVar,
    upward: bool,
    /// The range that would be an improvement.
    wanted: (i64, i64),
    pub improvements: u64,
}

impl Objective {
    /// After so many improvements a search halves the objective first, lest it creep through a huge range.
    pub const PATIENCE: u64 = 256;

    pub fn new(x: IntVar, upward: bool) -> Self {
        Self { x, upward, wanted: (i64::MIN, i64::MAX), improvements: 0 }
    }

    /// The store holds a solution, which is now the one to beat.
    pub fn record(&mut self, store: &Store) {
        let value = store.min(self.x);
        self.wanted = if self.upward { (value + 1, i64::MAX) } else { (i64::MIN, value - 1) };
        self.improvements += 1;
    }

    pub fn demand(&self, store: &mut Store) -> Result<(), Conflict> {
        store.set_bounds(self.x, self.wanted.0, self.wanted.1)
    }

    /// The better half first.
    pub fn order(&self) -> Try {
        if self.upward { Try::Max } else { Try::Split }
    }
}
