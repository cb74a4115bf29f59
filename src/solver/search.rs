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

pub(super) trait Search {
    /// Moves to the next solution, which has different answers, or else a better objective, than all before it.
    fn advance(&mut self, conflict_limit: u64) -> Result<Step, Stop>;

    /// The store's words at the current solution.
    fn words(&mut self) -> &[u64];

    fn stats(&self) -> Stats;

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

    pub fn next(&mut self) -> Result<Option<Solution>, Error> {
        if self.guarded(|search| search.advance(u64::MAX))? != Step::Solution {
            return Ok(None);
        }
        let solution = Solution::new(self.model, self.search.words());
        self.model.verify(&solution).map(|()| Some(solution))
    }

    /// Adds the remaining solutions to `count`. Checking each would cost more than finding it, so
    /// the checks grow ever further apart.
    pub fn count(&mut self, count: &mut u64) -> Result<(), Error> {
        while self.next()?.is_some() {
            *count += 1;
            let next_check = count.saturating_mul(4);
            let skip = |search: &mut S| {
                while *count < next_check && search.advance(u64::MAX)? == Step::Solution {
                    *count += 1;
                }
                Ok(())
            };
            self.guarded(skip)?;
        }
        Ok(())
    }
}
