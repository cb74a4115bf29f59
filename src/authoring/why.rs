//! Why an instance has no solution: a minimal set of givens and rules that clash.

use rustc_hash::FxHashSet;

use super::effort::{Effort, Rounds};
use super::hint::shallow_clash;
use super::{Premise, Switched};
use crate::definition::{Citation, Instance};
use crate::kernel::{BoolVar, Limits};
use crate::model::{Error, Model, Solution};
use crate::solver::{Assuming, Incremental, Outcome, Solver, Stats};

/// The dead ends that a first guess at a clash may take.
const PATIENCE: u64 = 1000;

/// What [`why`] found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Diagnosis {
    /// A solution, if there is one after all.
    pub solution: Option<Solution>,
    /// What is at odds. It is absent too if the search was stopped before the verdict.
    pub clash: Option<Clash>,
    /// What the searches did.
    pub stats: Stats,
}

/// Givens and rules that no solution meets together.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Clash {
    /// The givens first. There are none if a variable has no value to take, or your own constraints clash.
    pub premises: Vec<Premise>,
    /// Each of the premises in words, or else the variable that has no value.
    pub citations: Vec<Citation>,
    /// Whether each premise was shown to be needed. That may take more than the [`Effort`] or the limits allow.
    pub is_minimal: bool,
}

/// Finds givens and rules that clash, though they would not without any one of them.
///
/// ```
/// use pleiad::authoring::{Effort, why};
/// use pleiad::prelude::*;
///
/// let definition = Definition::open(&Registry::standard(), "minesweeper")?;
/// let draft = Source::new("draft", "1 5\n1 - 0 - 0\n");
/// let instance = definition.instantiate(&[], Some(&draft), &Limits::default())?;
/// let clash = why(&instance, Effort::Bounded, &Limits::default())?.complete().unwrap().clash.unwrap();
/// assert_eq!(clash.citations.len(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn why(instance: &Instance, effort: Effort, limits: &Limits) -> Result<Outcome<Diagnosis>, Error> {
    Outcome::of(|diagnosis: &mut Diagnosis| {
        diagnosis.solution = solve(instance.model(), limits, &mut diagnosis.stats)?;
        if diagnosis.solution.is_some() {
            return Ok(());
        }
        if let Some(citation) = instance.cite_empty_domain() {
            diagnosis.clash = Some(Clash { premises: Vec::new(), citations: vec![citation], is_minimal: true });
            return Ok(());
        }
        let premises: Vec<Premise> = Premise::all(instance).collect();
        let mut search =
            Shrinking { instance, effort, limits, open: (0..premises.len()).collect(), premises, needed: Vec::new() };
        let result = search.run(&mut diagnosis.stats);
        diagnosis.clash = Some(search.clash());
        result
    })
}

fn solve(model: &Model, limits: &Limits, stats: &mut Stats) -> Result<Option<Solution>, Error> {
    let mut solver = Solver::new(model).limits(limits.clone());
    let outcome = solver.any()?;
    *stats = stats.then(solver.stats());
    outcome.or_stop()
}

/// Invariant: the premises at `needed` and `open` clash, and would not without any one of `needed`.
struct Shrinking<'a> {
    instance: &'a Instance,
    effort: Effort,
    limits: &'a Limits,
    premises: Vec<Premise>,
    open: Vec<usize>,
    needed: Vec<usize>,
}

impl Shrinking<'_> {
    fn run(&mut self, stats: &mut Stats) -> Result<(), Error> {
        let switched = Switched::new(self.instance, &self.premises);
        let mut solver = Solver::new(&switched.model).limits(self.limits.clone()).incremental()?;
        let result =
            self.start_small(&mut solver, &switched).and_then(|()| self.shrink(&mut solver, &switched.switches, stats));
        *stats = stats.then(solver.stats());
        result
    }

    /// Minimal clashes differ much in size, so this takes the smallest of several first guesses.
    fn start_small(&mut self, solver: &mut Incremental, switched: &Switched) -> Result<(), Error> {
        if self.open.len() <= 2 {
            return Ok(());
        }
        let mut order = self.open.clone();
        if let Some(shallow) = shallow_clash(switched, self.instance.given_count(), self.limits)? {
            self.open = shallow;
        }
        for _ in 0..2 {
            if self.open.len() <= 3 {
                break;
            }
            let Some(clash) = trimmed(solver, &switched.switches, order.clone())? else { break };
            if clash.len() < self.open.len() {
                self.open = clash;
            }
            order.reverse();
        }
        Ok(())
    }

    /// Tries to do without each premise in turn.
    fn shrink(&mut self, solver: &mut Incremental, switches: &[BoolVar], stats: &mut Stats) -> Result<(), Error> {
        switch_off(solver, switches, 0..switches.len(), &self.open);
        let mut rounds = Rounds::new(solver.stats().conflicts, Effort::Bounded);
        while !self.open.is_empty() {
            for tried in self.open.clone().into_iter().rev() {
                let others: Vec<usize> = self.open.iter().copied().filter(|&other| other != tried).collect();
                if others.len() == self.open.len() {
                    continue;
                }
                let smaller = if let Some(patience) = rounds.allowance(solver.stats().conflicts) {
                    let assumptions: Vec<BoolVar> =
                        others.iter().map(|&other| switches[other]).chain([!switches[tried]]).collect();
                    match solver.solve_within(&assumptions, patience)?.or_stop()? {
                        Assuming::Solved(_) => None,
                        Assuming::Clash(clash) => Some(among(&others, switches, &clash)),
                        Assuming::Unknown => continue,
                    }
                } else if self.effort == Effort::Exhaustive {
                    // Switches slow a search down, so a hard question goes to a solver of its own.
                    solve(&self.model_of(&others), self.limits, stats)?.is_none().then(|| others.clone())
                } else {
                    return Ok(());
                };
                match &smaller {
                    Some(smaller) => switch_off(solver, switches, self.open.iter().copied(), smaller),
                    None => {
                        solver.require_any(&[switches[tried]]);
                        self.needed.push(tried);
                    }
                }
                self.open = smaller.unwrap_or(others);
            }
            rounds.advance();
        }
        Ok(())
    }

    /// The model with only the needed premises and `others`.
    fn model_of(&self, others: &[usize]) -> Model {
        let kept: FxHashSet<&usize> = self.needed.iter().chain(others).collect();
        let dropped = self.premises.iter().enumerate().filter(|(position, _)| !kept.contains(position));
        Premise::model_without(self.instance, dropped.map(|(_, premise)| premise))
    }

    fn clash(&self) -> Clash {
        let mut positions = [&self.needed[..], &self.open].concat();
        positions.sort_unstable();
        let premises: Vec<Premise> = positions.into_iter().map(|position| self.premises[position].clone()).collect();
        let (mut citations, mut statements, places) = (Vec::new(), Vec::new(), self.instance.places());
        for premise in &premises {
            match premise {
                Premise::Rule(statement) => statements.push(statement),
                &Premise::Given(given) => {
                    citations.push(self.instance.cite_given(given, &places));
                }
            }
        }
        citations.extend(self.instance.cite_statements(&statements));
        Clash { premises, citations, is_minimal: self.open.is_empty() }
    }
}

/// Those of `premises` that a search shows to clash, asked again while that leaves fewer.
fn trimmed(
    solver: &mut Incremental,
    switches: &[BoolVar],
    mut premises: Vec<usize>,
) -> Result<Option<Vec<usize>>, Error> {
    loop {
        let assumptions: Vec<BoolVar> = premises.iter().map(|&premise| switches[premise]).collect();
        let Assuming::Clash(clash) = solver.solve_within(&assumptions, PATIENCE)?.or_stop()? else {
            return Ok((premises.len() < switches.len()).then_some(premises));
        };
        if clash.len() == premises.len() {
            return Ok(Some(premises));
        }
        premises = among(&premises, switches, &clash);
        premises.reverse();
    }
}

/// Those of `premises` whose switches are in `clash`.
fn among(premises: &[usize], switches: &[BoolVar], clash: &[BoolVar]) -> Vec<usize> {
    let clash: FxHashSet<&BoolVar> = clash.iter().collect();
    premises.iter().copied().filter(|&premise| clash.contains(&switches[premise])).collect()
}

fn switch_off(solver: &mut Incremental, switches: &[BoolVar], premises: impl Iterator<Item = usize>, kept: &[usize]) {
    let kept: FxHashSet<&usize> = kept.iter().collect();
    premises.filter(|premise| !kept.contains(premise)).for_each(|premise| solver.require_any(&[!switches[premise]]));
}
