//! One solver, asked again and again whether a term can take certain values.

use fastrand::Rng;

use crate::kernel::{BoolVar, IntVar, Limits, Ranges};
use crate::model::{Error, Model, Shortcuts, Solution, Verifier};
use crate::solver::{Assuming, Incremental};

const MOST_IDLE_SHUFFLES: usize = 8;

pub(super) struct Inquiry<'i> {
    pub solver: Incremental<'i>,
    /// By term.
    pub variables: Vec<IntVar>,
    pub model: &'i Model,
    pub limits: &'i Limits,
    pub shortcuts: Option<&'i Shortcuts>,
    /// By term: what to assume for the model to keep all its values. See [`Shortcuts::narrowed_around`].
    pub focus: &'i [BoolVar],
}

impl Inquiry<'_> {
    /// The values of `term` that have not been ruled out.
    pub fn values(&mut self, term: usize) -> Ranges {
        self.solver.values(self.variables[term])
    }

    /// Looks for a solution with `term` in `low..=high`, for at most `patience` dead ends.
    pub fn ask(&mut self, term: usize, (low, high): (i64, i64), patience: u64) -> Result<Assuming, Error> {
        let x = self.variables[term];
        let [at_least, at_most] =
            if low == high { [self.solver.equals(x, low), BoolVar::TRUE] } else { self.solver.between(x, low, high) };
        let focus = self.focus.get(term).copied().unwrap_or(BoolVar::TRUE);
        let answer = self.solver.solve_within(&[focus, at_least, at_most], patience)?.or_stop()?;
        // What was learned is about the assumptions. As a hole in the domain, it helps each propagator too.
        if matches!(answer, Assuming::Clash(_)) {
            self.solver.exclude(x, low, high);
        }
        Ok(answer)
    }

    /// Shows `is_new` the solutions that shortcuts lead to from `solution`, either way, until that stops paying.
    pub fn wander(&self, mut solution: Solution, mut is_new: impl FnMut(&Solution) -> bool) -> Result<(), Error> {
        let Some(shortcuts) = self.shortcuts else { return Ok(()) };
        let (mut rng, mut verifier, mut idle) = (Rng::with_seed(0), Verifier::default(), 0);
        while idle < MOST_IDLE_SHUFFLES && shortcuts.shuffle(self.model, &mut solution, &mut rng) {
            self.limits.check(0)?;
            idle += 1;
            if is_new(&solution) {
                verifier.verify(self.model, &solution)?;
                idle = 0;
            }
        }
        Ok(())
    }
}
