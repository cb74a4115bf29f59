//! What all solutions agree on, and the candidates that are left elsewhere.

use std::rc::Rc;

use crate::definition::{Content, Fact, Instance, Place, Standing};
use crate::expr::Expr;
use crate::kernel::{Domain, IntVar, Limits, Ranges};
use crate::model::{Error, Model, Solution};
use crate::solver::{Assuming, Incremental, Outcome, Solver, Stats, Verdict};

/// Each candidate takes a solution of its own to show, so of a number with more only the two ends are found.
const MOST_CANDIDATES: usize = 1000;

/// What the solutions of an instance have in common. After a stop it holds only the solutions that were seen.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Deduction {
    /// Whether there is no solution, one or several.
    pub verdict: Verdict,
    /// For each answer variable, the values that it has in some solution. Empty if there is no solution.
    pub facts: Vec<Fact>,
    /// The positions of the `facts` about numbers with over 1,000 candidates. Only their two ends are exact.
    pub bounded: Vec<usize>,
    /// The candidates for each of the terms given to [`deduce_terms`], or none if they are not known exactly.
    pub terms: Vec<Vec<i64>>,
    /// What the searches did.
    pub stats: Stats,
}

/// Finds exactly the values that each answer variable has in some solution, whatever the goal.
///
/// ```
/// use pleiad::prelude::*;
///
/// let definition = Definition::open(&Registry::standard(), "minesweeper")?;
/// let draft = Source::new("draft", "1 5\n- 1 - - 1\n");
/// let instance = definition.instantiate(&[], Some(&draft), &Limits::default())?;
/// let deduction = pleiad::authoring::deduce(&instance, &Limits::default())?.complete().unwrap();
/// assert_eq!(deduction.facts.iter().map(|fact| fact.value()).collect::<Vec<_>>(), [None, None, Some(1)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn deduce(instance: &Instance, limits: &Limits) -> Result<Outcome<Deduction>, Error> {
    deduce_terms(instance, &[], limits)
}

/// As [`deduce`], and also for `terms`. Two cells may both be open though all solutions have a wall between them.
pub fn deduce_terms(instance: &Instance, terms: &[Expr], limits: &Limits) -> Result<Outcome<Deduction>, Error> {
    Outcome::of(|deduction: &mut Deduction| {
        check(instance, limits, &mut deduction.verdict, &mut deduction.stats)?;
        deduction.complete(instance, terms, limits)
    })
}

/// The plain check has shortcuts that a search under assumptions lacks, and most instances need nothing more.
pub(super) fn check(
    instance: &Instance,
    limits: &Limits,
    verdict: &mut Verdict,
    stats: &mut Stats,
) -> Result<(), Error> {
    let mut solver = Solver::new(instance.model()).limits(limits.clone());
    let outcome = solver.check()?;
    *stats = stats.then(solver.stats());
    let (Outcome::Complete(seen) | Outcome::Stopped { so_far: seen, .. }) = &outcome;
    verdict.clone_from(seen);
    outcome.or_stop().map(drop)
}

impl Deduction {
    /// Goes on from the verdict.
    pub(super) fn complete(&mut self, instance: &Instance, extra: &[Expr], limits: &Limits) -> Result<(), Error> {
        let mut places = instance.places();
        places.retain(|place| place.standing() == Standing::Answer);
        let is_total = |term: &&Expr| term.defined().as_constant() == Some(1);
        let terms = places.iter().flat_map(|place| place.terms()).chain(extra.iter().filter(is_total));
        let mut candidates = Candidates::new(terms.cloned().collect());
        let is_unique = matches!(self.verdict, Verdict::Unique(_));
        match &self.verdict {
            Verdict::None => return Ok(()),
            Verdict::Unique(solution) => candidates.note(solution),
            Verdict::Multiple(first, second) => [first, second].into_iter().for_each(|seen| candidates.note(seen)),
        }
        // The answers of a unique solution leave its helpers open, and `extra` may mention those.
        if !is_unique || extra.iter().any(|term| instance.model().mentions_helper(term)) {
            candidates.complete(instance.model(), limits, &mut self.stats)?;
        }

        let mut found = candidates.seen.iter().zip(candidates.is_bounded);
        for place in &places {
            let own: Vec<_> = found.by_ref().take(place.terms().len()).collect();
            self.bounded.extend(own.iter().any(|&(_, is_bounded)| is_bounded).then_some(self.facts.len()));
            self.facts.push(fact(place, own.iter().map(|&(values, _)| values)));
        }
        let mut listed = |term| match is_total(&term).then(|| found.next()).flatten() {
            Some((values, false)) => values.0.iter().flat_map(|&(low, high)| low..=high).collect(),
            _ => Vec::new(),
        };
        self.terms = extra.iter().map(&mut listed).collect();
        Ok(())
    }
}

/// The candidates of a place, from those of its terms.
fn fact<'r>(place: &Rc<Place>, mut terms: impl Iterator<Item = &'r Ranges>) -> Fact {
    let values = match place.content {
        Content::Options(_) => Ranges::of_values((0..).zip(terms).filter(|(_, own)| own.contains(1)).map(|(at, _)| at)),
        _ => terms.next().cloned().unwrap_or_default(),
    };
    Fact::new(place, &values)
}

/// The values that some terms have been seen to take.
struct Candidates {
    terms: Vec<Expr>,
    seen: Vec<Ranges>,
    is_bounded: Vec<bool>,
    /// The terms before this one have no more values to show.
    current: usize,
}

impl Candidates {
    fn new(terms: Vec<Expr>) -> Self {
        Self { seen: vec![Ranges::default(); terms.len()], is_bounded: vec![false; terms.len()], terms, current: 0 }
    }

    fn note(&mut self, solution: &Solution) {
        for (term, seen) in self.terms.iter().zip(&mut self.seen).skip(self.current) {
            if let Some(value) = solution.evaluate(term).filter(|&value| !seen.contains(value)) {
                *seen = Ranges::of_runs(seen.0.iter().copied().chain([(value, value)]));
            }
        }
    }

    fn complete(&mut self, model: &Model, limits: &Limits, stats: &mut Stats) -> Result<(), Error> {
        let (mut solver, variables) = Solver::new(model).limits(limits.clone()).incremental_showing(&self.terms)?;
        let result = (0..variables.len()).try_for_each(|current| {
            self.current = current;
            self.complete_current(&mut solver, &variables)
        });
        *stats = stats.then(solver.stats());
        result
    }

    /// Asks for a value in each gap between those that have been seen, until no gap has one.
    fn complete_current(&mut self, solver: &mut Incremental, variables: &[IntVar]) -> Result<(), Error> {
        let mut unsettled = solver.values(variables[self.current]);
        for asked in 0.. {
            let seen = &self.seen[self.current];
            unsettled = unsettled.without(seen);
            let Some(&(low, high)) = unsettled.0.first() else { break };
            let count = || seen.0.iter().map(|run| run.0.abs_diff(run.1) as usize + 1).sum::<usize>();
            if asked % 64 == 63 && count() > MOST_CANDIDATES {
                return self.bound_current(solver, variables, unsettled);
            }
            if !self.find(solver, variables, low, high)? {
                unsettled.0.remove(0);
            }
        }
        Ok(())
    }

    /// Finds the two ends by halving, and takes all that has not been ruled out between them as candidates.
    fn bound_current(
        &mut self,
        solver: &mut Incremental,
        variables: &[IntVar],
        mut unsettled: Ranges,
    ) -> Result<(), Error> {
        loop {
            let seen = &self.seen[self.current];
            let (Some((least, greatest)), Some((low, high))) = (seen.bounds(), unsettled.bounds()) else { break };
            let half = match (low < least, high > greatest) {
                (true, _) => (low, low + (least - 1 - low) / 2),
                (_, true) => (high - (high - greatest - 1) / 2, high),
                _ => break,
            };
            if !self.find(solver, variables, half.0, half.1)? {
                unsettled = unsettled.without(&Ranges::between(half.0, half.1));
            }
        }
        let seen = &mut self.seen[self.current];
        self.is_bounded[self.current] = !unsettled.is_within(seen);
        *seen = Ranges::of_runs(seen.0.iter().chain(&unsettled.0).copied());
        Ok(())
    }

    /// Whether the current term has a value in `low..=high`.
    fn find(&mut self, solver: &mut Incremental, variables: &[IntVar], low: i64, high: i64) -> Result<bool, Error> {
        let wanted = solver.between(variables[self.current], low, high);
        let Assuming::Solved(solution) = solver.solve(&wanted)?.or_stop()? else { return Ok(false) };
        self.note(&solution);
        // A solution that shows new values of later terms too saves a search for each.
        let later = variables.iter().zip(&self.seen).skip(self.current + 1);
        let unseen = later.filter_map(|(&x, seen)| {
            let value = solver.values(x).without(seen).bounds()?.0;
            Some(solver.equals(x, value))
        });
        let suggestions: Vec<_> = unseen.take(std::env::var("SUG").map_or(64, |v| v.parse().unwrap())).collect();
        solver.suggest(&suggestions);
        Ok(true)
    }
}
