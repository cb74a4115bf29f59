//! How long a search goes on before it looks up, starts threads or divides its work.

use crate::solver::search::Tally;

/// Work is in the meter's units, of a few nanoseconds.
#[derive(Clone, Copy)]
pub(crate) struct Pace {
    /// A search looks up after this many dead ends, or solutions.
    pub(in crate::solver) slice: u64,
    /// The work that a search does alone.
    pub(in crate::solver) warm_up: u64,
    /// The work that a worker does on one piece.
    pub(in crate::solver) turn: u64,
    /// The solutions that it lists in one turn.
    pub(in crate::solver) most_listed: u64,
    /// How many times the cost of dividing a search must be spent first.
    pub(in crate::solver) margin: u64,
}

impl Pace {
    pub const USUAL: Self = Self { slice: 1024, warm_up: 1 << 20, turn: 1 << 20, most_listed: 4096, margin: 8 };

    /// Divides at every step, so that a small model tests what a large one needs.
    pub const EAGER: Self = Self { slice: 1, warm_up: 0, turn: 0, most_listed: 2, margin: 0 };

    /// Whether a search at `depth` that has done `done` has had its `allowance`. Dividing it makes
    /// a piece at each depth, and each of those has to be reached again from the root.
    pub(in crate::solver) fn is_spent(self, allowance: u64, done: Tally, depth: usize) -> bool {
        done.work >= allowance && done.nodes >= self.margin.saturating_mul((depth as u64).pow(2) / 2)
    }
}
