//! Many related questions of one model, each helped by what the others taught.

use super::learning::Learning;
use super::search::{Checked, Task};
use super::{Outcome, Solver, Stats};
use crate::kernel::{BoolVar, Meter};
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
        let mut meter = Meter::new(self.limits.clone());
        let (network, layout) = self.model.lower(Lowering { learning: true, objective: None }, &mut meter)?;
        let search = Box::new(Learning::new(network, layout, Task::Find, meter, Vec::new()));
        Ok(Incremental { search: Checked::new(self.model, search), failure: None })
    }
}

impl Incremental<'_> {
    /// Looks for a solution in which all of `assumptions` are true.
    pub fn solve(&mut self, assumptions: &[BoolVar]) -> Result<Outcome<Assuming>, Error> {
        let next = self.failure.clone().map_or_else(
            || {
                self.search.search.assume(assumptions);
                self.search.next()
            },
            Err,
        );
        self.failure = next.as_ref().err().cloned();
        match next {
            Ok(Some(solution)) => Ok(Outcome::Complete(Assuming::Solved(solution))),
            Ok(None) => {
                let clash = assumptions.iter().filter(|assumption| self.search.search.clash.contains(assumption));
                Ok(Outcome::Complete(Assuming::Clash(clash.copied().collect())))
            }
            Err(Error::Stopped(why)) => Ok(Outcome::Stopped { why, so_far: Assuming::Unknown }),
            Err(error) => Err(error),
        }
    }

    /// What all the searches so far did.
    pub fn stats(&self) -> Stats {
        self.search.stats()
    }
}
