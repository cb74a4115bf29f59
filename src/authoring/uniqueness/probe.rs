//! A solver for many short questions about one instance, in the instance's terms.

use crate::definition::{Diagnostic, Instance, Memory, Spot};
use crate::kernel::{BoolVar, Limits};
use crate::model::{Model, Solution};
use crate::solver::{Assuming, Incremental, Outcome, Solver};

pub(in crate::authoring) struct Probe<'p> {
    instance: &'p Instance,
    pub solver: Incremental<'p>,
}

impl<'p> Probe<'p> {
    /// `model` is the instance's, or a copy of it with switches.
    pub fn new(instance: &'p Instance, model: &'p Model, limits: &Limits) -> Result<Self, Diagnostic> {
        let solver = Solver::new(model).limits(limits.clone()).incremental().map_err(|error| instance.locate(error))?;
        Ok(Self { instance, solver })
    }

    /// A stop by a limit is an error here.
    pub fn solve(&mut self, assumptions: &[BoolVar], conflicts: u64) -> Result<Assuming, Diagnostic> {
        self.solver
            .solve_within(assumptions, conflicts)
            .and_then(Outcome::or_stop)
            .map_err(|error| self.instance.locate(error))
    }

    /// What `solution` says of each answer variable, and where that is, in reading order.
    pub fn facts(&mut self, solution: &Solution) -> Vec<(BoolVar, Spot)> {
        let known =
            self.instance.unknowns().iter().filter_map(|unknown| Some((unknown.fact(solution)?, unknown.place())));
        let mut facts: Vec<_> = known.map(|((x, value), place)| (self.solver.equals(x, value), place)).collect();
        facts.sort_by_key(|fact| fact.1);
        facts
    }

    /// From now on, finds only solutions with other answers. It looks near this one first.
    pub fn rule_out(&mut self, solution: &Solution) {
        let facts: Vec<BoolVar> = self.facts(solution).into_iter().map(|fact| fact.0).collect();
        self.solver.suggest(&facts);
        self.solver.require_any(&facts.into_iter().map(|fact| !fact).collect::<Vec<_>>());
    }

    /// Has the next search start from the values that the answers have in the first of `memories` to hold them.
    pub fn recall(&mut self, memories: &[&Memory]) {
        let unknowns = self.instance.unknowns();
        let known = unknowns.iter().filter_map(|unknown| memories.iter().find_map(|memory| unknown.remembered(memory)));
        let facts: Vec<BoolVar> = known.map(|(x, value)| self.solver.equals(x, value)).collect();
        self.solver.suggest(&facts);
    }
}
