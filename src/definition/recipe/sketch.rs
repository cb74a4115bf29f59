//! `Solve` and `Sketch`: a random solution of some rules, whose variables are constants from then on.

use super::Symmetry;
use super::draft::{Taken, Turn};
use super::names::Names;
use super::symmetry::Orbits;
use crate::constraints::Require;
use crate::definition::Registry;
use crate::definition::editing::unknowns::{Unknowns, distance};
use crate::definition::eval::Machine;
use crate::definition::fault::{Fault, Result};
use crate::definition::file::tree::Ron;
use crate::definition::program::Program;
use crate::definition::program::globals::Role;
use crate::definition::program::rule::Rule;
use crate::definition::program::variables::Declaration;
use crate::definition::syntax::{Node, Scope};
use crate::kernel::BoolVar;
use crate::model::Error;
use crate::solver::{Assuming, Outcome, Solver};

/// A search that meets this many dead ends is given up, for other random choices.
const MOST_CONFLICTS: u64 = 2_000;
const CONFLICTS_FOR_EACH_VARIABLE: u64 = 20;

pub(super) struct Sketch {
    /// Whether the puzzle's own variables and rules are a part of it.
    pub is_whole: bool,
    variables: Vec<usize>,
    rules: Vec<Rule>,
    pub symmetry: Option<Symmetry>,
}

impl Sketch {
    pub fn parse(ron: &Ron, is_whole: bool, names: &mut Names, registry: &Registry) -> Result<Self> {
        let ([], [rules, declared, symmetry]) = ron.fields([], ["rules?", "variables?", "symmetry?"])?;
        let mut variables = Vec::new();
        for (name, declaration) in declared.map_or(Ok(&[][..]), Ron::map)? {
            let declaration = Declaration::parse(declaration, false, &mut Scope::new(names.globals))?;
            variables.push(names.introduce(name, Role::Variables(declaration.into()))?);
        }
        let rules = rules.map_or(Ok(&[][..]), Ron::list)?.iter();
        let rules = rules.map(|rule| Rule::parse(rule, registry, Scope::new(names.globals))).collect::<Result<_>>()?;
        Ok(Self { is_whole, variables, rules, symmetry: Symmetry::parse(symmetry)? })
    }

    pub fn nodes(&self) -> Vec<&Node> {
        self.rules.iter().flat_map(Rule::nodes).collect()
    }

    pub fn run(&self, program: &Program, machine: &mut Machine, turn: &mut Turn) -> Result<Taken> {
        self.build(program, machine, turn)?;
        let (model, declared) = (&machine.builder.model, &machine.builder.declared);
        let unknowns = Unknowns::new(machine.globals, machine.world(), declared);
        let mut solver = Solver::new(model).limits(turn.limits.clone()).incremental().map_err(fault)?;

        // What is wished for first is the likeliest to come true: a change at the spot, and then no change far from it.
        let mut wishes = Vec::new();
        let reach = turn.rng.u64(..3);
        for unknown in unknowns.iter() {
            let away = turn.spot.map_or(u64::MAX, |spot| distance(unknown.key, spot));
            let kept = unknown.recall(turn.earlier).filter(|_| away > reach);
            if let Some((x, value)) = kept.or_else(|| unknown.guess(model, turn.rng)) {
                let urgency = if away <= reach { away } else { u64::MAX - away + reach };
                wishes.push(((urgency, turn.rng.u64(..)), solver.equals(x, value)));
            }
        }
        wishes.sort_unstable_by_key(|wish| wish.0);
        solver.suggest(&wishes.iter().map(|wish| wish.1).collect::<Vec<BoolVar>>());

        let patience = if turn.earlier.is_empty() { CONFLICTS_FOR_EACH_VARIABLE * wishes.len() as u64 } else { 0 };
        Ok(match solver.solve_within(&[], MOST_CONFLICTS + patience).and_then(Outcome::or_stop).map_err(fault)? {
            Assuming::Solved(solution) => Taken::Made(unknowns.read(&solution)?.0),
            Assuming::Clash(_) if turn.earlier.is_empty() => {
                Taken::Impossible(unknowns.clashing_spots(model, turn.limits).map_err(fault)?)
            }
            // A revision that fails is dropped, so nobody asks where it did.
            Assuming::Clash(_) => Taken::Impossible(Vec::new()),
            Assuming::Unknown => Taken::GivenUp,
        })
    }

    fn build(&self, program: &Program, machine: &mut Machine, turn: &Turn) -> Result<()> {
        let (answers, rules) =
            if self.is_whole { (&program.answers[..], &program.rules[..]) } else { (&[][..], &[][..]) };
        for &global in answers.iter().chain(&self.variables) {
            machine.global(global)?;
        }
        for rule in rules.iter().chain(&self.rules) {
            rule.apply(machine, &program.sources, &mut Vec::new())?;
        }
        for &global in &self.variables {
            let Ok(table) = machine.global(global)?.table() else { continue };
            let orbits = Orbits::new(turn.symmetry(self.symmetry), table.keys().items().iter(), machine)?;
            for (key, variable) in table.entries() {
                if let Some(image) =
                    Some(orbits.leader(key)).filter(|leader| leader != key).and_then(|key| table.get(&key))
                {
                    machine.builder.model.add(Require::new(variable.expr()?.equals(image.expr()?)));
                }
            }
        }
        Ok(())
    }
}

fn fault(error: Error) -> Fault {
    if let Error::Stopped(why) = error { why.into() } else { Fault::new(error.to_string()) }
}
