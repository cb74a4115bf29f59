//! Many related questions of one model, each helped by what the others taught.

use rustc_hash::FxHashSet;

use super::learning::Learning;
use super::search::{Checked, Step, Task};
use super::{Outcome, Solver, Stats};
use crate::expr::Expr;
use crate::kernel::{BoolVar, IntVar, Meter, Ranges};
use crate::model::{Error, Lowering, Solution};

/// Solves one model again and again under different assumptions, keeping its learned clauses.
///
/// ```
/// use pleiad::prelude::*;
/// use pleiad::Assuming;
///
/// let mut model = Model::new();
/// let [tea, coffee, cake] = [(); 3].map(|()| model.bool());
/// model.require(!tea | !coffee);
///
/// let mut solver = Solver::new(&model).incremental()?;
/// assert!(matches!(solver.solve(&[tea, cake])?.complete(), Some(Assuming::Solved(_))));
/// assert_eq!(solver.solve(&[tea, cake, coffee])?.complete(), Some(Assuming::Clash(vec![tea, coffee])));
/// # Ok::<(), pleiad::Error>(())
/// ```
pub struct Incremental<'m> {
    search: Checked<'m, Learning>,
    /// A search that was stopped or failed may be in the middle of a step, so it is not resumed.
    failure: Option<Error>,
}

/// What came of some assumptions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Assuming {
    /// They all hold in this solution.
    Solved(Solution),
    /// No solution has all these, which are among them. If there are none, the model has no solution.
    Clash(Vec<BoolVar>),
    /// The search was stopped before it could tell.
    Unknown,
}

impl<'m> Solver<'m> {
    /// A solver for many questions under assumptions. It always learns clauses.
    pub fn incremental(&self) -> Result<Incremental<'m>, Error> {
        self.incremental_showing(&[]).map(|(solver, _)| solver)
    }

    /// Also gives the variable that the solver has for each of `terms`.
    pub(crate) fn incremental_showing(&self, terms: &[Expr]) -> Result<(Incremental<'m>, Vec<IntVar>), Error> {
        let mut meter = Meter::new(self.limits.clone());
        let lowering = Lowering { learning: true, objective: None, shown: terms };
        let (network, mut layout) = self.model.lower(lowering, &mut meter)?;
        let shown = std::mem::take(&mut layout.shown);
        let search = Box::new(Learning::new(network, layout, Task::Find, meter, Vec::new()));
        Ok((Incremental { search: Checked::new(self.model, search), failure: None }, shown))
    }
}

impl Incremental<'_> {
    /// Looks for a solution in which all of `assumptions` are true.
    pub fn solve(&mut self, assumptions: &[BoolVar]) -> Result<Outcome<Assuming>, Error> {
        self.solve_within(assumptions, u64::MAX)
    }

    /// As [`solve`](Self::solve), but the answer is [`Assuming::Unknown`] after so many more dead ends.
    /// Unlike a stop, that leaves the solver fit for further questions.
    pub(crate) fn solve_within(&mut self, assumptions: &[BoolVar], conflicts: u64) -> Result<Outcome<Assuming>, Error> {
        let answer = self.failure.clone().map_or_else(|| self.search(assumptions, conflicts), Err);
        self.failure = answer.as_ref().err().cloned();
        match answer {
            Err(Error::Stopped(why)) => Ok(Outcome::Stopped { why, so_far: Assuming::Unknown }),
            answer => answer.map(Outcome::Complete),
        }
    }

    fn search(&mut self, assumptions: &[BoolVar], conflicts: u64) -> Result<Assuming, Error> {
        self.search.search.assume(assumptions);
        Ok(match self.search.advance(self.stats().conflicts.saturating_add(conflicts))? {
            Step::Solution => Assuming::Solved(self.search.solution()?),
            Step::Paused => Assuming::Unknown,
            Step::Exhausted => {
                let clash: FxHashSet<BoolVar> = self.search.search.clash.iter().copied().collect();
                Assuming::Clash(assumptions.iter().copied().filter(|assumption| clash.contains(assumption)).collect())
            }
        })
    }

    /// Has the next search try these first, in this order. Unlike assumptions, they give way where they lead nowhere.
    pub(crate) fn suggest(&mut self, decisions: &[BoolVar]) {
        if self.failure.is_none() {
            self.search.search.suggest(decisions);
        }
    }

    /// Requires one of `literals` to be true in every later solution, which is faster than assuming it each time.
    pub(crate) fn require_any(&mut self, literals: &[BoolVar]) {
        if self.failure.is_none() {
            self.search.search.require_any(literals);
        }
    }

    /// Takes `low..=high` from `x` for good.
    pub(crate) fn exclude(&mut self, x: IntVar, low: i64, high: i64) {
        if self.failure.is_none() {
            self.search.search.exclude(x, low, high);
        }
    }

    /// The Boolean "`x` is `value`", to assume or suggest. It is good only for this solver.
    pub(crate) fn equals(&mut self, x: IntVar, value: i64) -> BoolVar {
        if self.failure.is_some() { BoolVar::FALSE } else { self.search.search.equals(x, value) }
    }

    /// Just after a solution: those of its assumptions that propagation did not get from the ones before them.
    pub(crate) fn decided_assumptions(&self) -> Vec<BoolVar> {
        self.search.search.decided_assumptions().collect()
    }

    /// The Booleans that together say "`x` is in `low..=high`".
    pub(crate) fn between(&mut self, x: IntVar, low: i64, high: i64) -> [BoolVar; 2] {
        if self.failure.is_some() {
            return [BoolVar::FALSE; 2];
        }
        [self.search.search.at_least(x, low), !self.search.search.at_least(x, high + 1)]
    }

    /// The values that have not been ruled out for `x`, whatever is assumed.
    pub(crate) fn values(&mut self, x: IntVar) -> Ranges {
        if self.failure.is_some() { Ranges::default() } else { self.search.search.values(x) }
    }

    /// What all the searches so far did.
    pub fn stats(&self) -> Stats {
        self.search.stats()
    }
}
