//! A place in a backtracking search, from which another search of the same model can go on.

use super::branching::{Branches, Decision};
use super::objective::Objective;
use super::search::Progress;
use crate::kernel::Stop;

/// One node on the way down from the root.
#[derive(Clone, Copy)]
pub(super) struct Fork {
    /// How many of its branches have been begun. The way goes on through the last of them.
    pub begun: u32,
    /// How many are still to be searched.
    pub left: u32,
    /// The latest branch and the rest, spelled out. Propagators have a state of their own, so
    /// two searches need not number the branches alike, but a decision means the same to both.
    pub decisions: Option<(Decision, Branches)>,
}

/// The branches that are left along one way down the tree.
#[derive(Clone)]
pub(super) struct Bookmark {
    pub forks: Vec<Fork>,
    /// Whether the way leads through the last fork to a solution that is still to be reported.
    pub is_at_solution: bool,
    pub objective: Option<Objective>,
}

impl Bookmark {
    /// The depths that have branches left, in the order of the search.
    pub fn open_depths(&self) -> impl Iterator<Item = usize> {
        (0..self.forks.len()).rev().filter(|&depth| self.forks[depth].left > 0)
    }

    /// Only the branches that are left at `depth`.
    pub fn only(&self, depth: usize) -> Self {
        let above = self.forks[..depth].iter().map(|&fork| Fork { left: 0, ..fork });
        Self { forks: above.chain([self.forks[depth]]).collect(), is_at_solution: false, objective: self.objective }
    }

    /// The share of the whole tree that comes before the branches left at `depth`.
    pub fn share_before(&self, depth: usize) -> f64 {
        let forks = self.forks[..=depth].iter().enumerate();
        Progress::along(forks.map(|(at, fork)| (fork.begun + u32::from(at == depth), fork.begun + fork.left)), 0)
            .share_done
    }
}

/// A search that can hand its work to others.
pub(super) trait Divisible {
    /// How many nodes lie between the root and where it is.
    fn depth(&self) -> usize;

    /// Roughly the bytes that it holds.
    fn memory(&self) -> usize;

    /// Gives up the branches that it has not begun. Advancing it then finishes what cannot be divided.
    fn hand_over(&mut self) -> Bookmark;

    /// Drops whatever it was doing, and takes up what `bookmark` has left. That counts as no nodes.
    fn resume(&mut self, bookmark: &Bookmark) -> Result<(), Stop>;
}
