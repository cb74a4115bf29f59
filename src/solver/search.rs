//! What the methods have in common: each steps from one solution to the next.

use std::panic::{AssertUnwindSafe, catch_unwind};

use num_bigint::BigUint;

use super::Stats;
use super::objective::Objective;
use crate::expr::Expr;
use crate::kernel::{IntVar, Stop};
use crate::model::{Error, Model, Solution};

/// What a search is for.
#[derive(Clone, Copy)]
pub(super) enum Task<'e> {
    /// One solution, or two.
    Find,
    /// Solutions in the order of their answers.
    Ordered,
    /// Every solution.
    List,
    /// Every solution, though one may stand for many.
    Count,
    /// Ever better solutions.
    Improve { objective: &'e Expr, upward: bool },
}

impl<'e> Task<'e> {
    pub fn expression(self) -> Option<&'e Expr> {
        if let Self::Improve { objective, .. } = self { Some(objective) } else { None }
    }

    /// `x` is the variable that the expression was lowered to.
    pub fn objective(self, x: Option<IntVar>) -> Option<Objective> {
        Some(Objective::new(x?, matches!(self, Self::Improve { upward: true, .. })))
    }
}

/// What a search has to do first when it is next advanced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Unstarted,
    Searching,
    AtSolution,
}

/// Where a search has got to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Step {
    Solution,
    Exhausted,
    /// It has met as many conflicts as it was allowed, and can go on.
    Paused,
}

/// How far a search has got.
#[derive(Clone, Copy)]
pub(super) struct Progress {
    /// In the units of the meter.
    pub work: u64,
    /// An estimate from 0 to 1. It is 0 if the search cannot tell.
    pub share_done: f64,
}

impl Progress {
    pub fn work_left(self) -> u64 {
        (self.work as f64 / self.share_done - self.work as f64) as u64
    }

    /// Takes all the branches of a node to be alike. `path` has, for each node from the root down,
    /// how many branches have been begun and how many there are.
    pub fn along(path: impl DoubleEndedIterator<Item = (u32, u32)>, work: u64) -> Self {
        let within =
            |below: f64, (begun, all): (u32, u32)| (f64::from(begun.max(1) - 1) + below) / f64::from(all.max(1));
        Self { work, share_done: path.rev().fold(0.5, within) }
    }
}

pub(super) trait Search {
    /// Moves to the next solution, which has different answers, or else a better objective, than all before it.
    fn advance(&mut self, conflict_limit: u64) -> Result<Step, Stop>;

    /// The store's words at the current solution.
    fn words(&mut self) -> &[u64];

    fn stats(&self) -> Stats;

    fn progress(&self) -> Progress;

    /// How many solutions each one stands for.
    fn multiplicity(&self) -> BigUint {
        1u32.into()
    }

    /// The constraint whose code ran last.
    fn running(&self) -> Option<usize> {
        None
    }
}

/// A search whose solutions are checked, and whose panics are blamed on their constraint.
pub(super) struct Checked<'m, S: ?Sized = dyn Search + 'm> {
    pub model: &'m Model,
    pub search: Box<S>,
}

impl<S: Search + ?Sized> Checked<'_, S> {
    pub fn stats(&self) -> Stats {
        self.search.stats()
    }

    fn guarded<T>(&mut self, run: impl FnOnce(&mut S) -> Result<T, Stop>) -> Result<T, Error> {
        let result = catch_unwind(AssertUnwindSafe(|| run(&mut *self.search)));
        Ok(result.map_err(|panic| self.model.blame(panic, self.search.running()))??)
    }

    pub fn advance(&mut self, conflict_limit: u64) -> Result<Step, Error> {
        self.guarded(|search| search.advance(conflict_limit))
    }

    /// The solution that the search is at.
    pub fn solution(&mut self) -> Result<Solution, Error> {
        let solution = Solution::new(self.model, self.search.words());
        self.model.verify(&solution).map(|()| solution)
    }

    pub fn next(&mut self) -> Result<Option<Solution>, Error> {
        (self.advance(u64::MAX)? == Step::Solution).then(|| self.solution()).transpose()
    }

    /// Adds solutions to `count` until it, or the number of dead ends, reaches `limit`, and says whether
    /// they have run out. Checking each would cost more than finding it, so the checks grow ever further apart.
    pub fn count(&mut self, count: &mut u64, limit: u64) -> Result<bool, Error> {
        while *count < limit {
            let next_check = count.saturating_mul(4).clamp(1, limit);
            let skip = |search: &mut S| loop {
                let step = search.advance(limit)?;
                *count += u64::from(step == Step::Solution);
                if step != Step::Solution || *count == next_check {
                    return Ok(step);
                }
            };
            match self.guarded(skip)? {
                Step::Solution => drop(self.solution()?),
                step => return Ok(step == Step::Exhausted),
            }
        }
        Ok(false)
    }
}
