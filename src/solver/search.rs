//! What the methods have in common: each steps from one solution to the next.

use std::panic::{AssertUnwindSafe, catch_unwind};

use num_bigint::BigUint;

use super::Stats;
use crate::expr::Expr;
use crate::kernel::Stop;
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

pub(super) trait Search {
    /// Moves to the next solution, and says whether there was one. Each has different answers, or
    /// else a better objective, than all before it.
    fn advance(&mut self) -> Result<bool, Stop>;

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
pub(super) struct Checked<'m> {
    pub model: &'m Model,
    pub search: Box<dyn Search>,
}

impl Checked<'_> {
    fn guarded<T>(&mut self, run: impl FnOnce(&mut dyn Search) -> Result<T, Stop>) -> Result<T, Error> {
        let result = catch_unwind(AssertUnwindSafe(|| run(&mut *self.search)));
        Ok(result.map_err(|panic| self.model.blame(panic, self.search.running()))??)
    }

    pub fn next(&mut self) -> Result<Option<Solution>, Error> {
        if !self.guarded(|search| search.advance())? {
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
            let skip = |search: &mut dyn Search| {
                while *count < next_check && search.advance()? {
                    *count += 1;
                }
                Ok(())
            };
            self.guarded(skip)?;
        }
        Ok(())
    }
}
