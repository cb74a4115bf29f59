//! What all solutions agree on, and the candidates that are left elsewhere.

mod candidates;
mod inquiry;

use self::candidates::Candidates;
use self::inquiry::Inquiry;
use super::Effort;
use crate::definition::{Content, Fact, Instance, Standing};
use crate::expr::Expr;
use crate::kernel::{Domain, Limits, Ranges};
use crate::model::{Error, Model, Shortcuts};
use crate::solver::{Outcome, Solver, Stats, Verdict};

/// What the solutions of an instance have in common. After a stop it holds only the solutions that were seen.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Deduction {
    /// Whether there is no solution, one or several.
    pub verdict: Verdict,
    /// For each answer variable, the values that it has in some solution. Empty if there is no solution.
    pub facts: Vec<Fact>,
    /// The positions of the `facts` that may list values which no solution has: numbers that are surely open, but
    /// took more than the [`Effort`] or have over 1,000 candidates. Of the latter only the two ends are sought.
    pub inexact: Vec<usize>,
    /// The candidates for each of the terms given to [`deduce_terms`], or none if they are not known exactly.
    pub terms: Vec<Vec<i64>>,
    /// What the searches did.
    pub stats: Stats,
}

/// Finds exactly the values that each answer variable has in some solution, whatever the goal.
///
/// ```
/// use pleiad::authoring::{Effort, deduce};
/// use pleiad::prelude::*;
///
/// let definition = Definition::open(&Registry::standard(), "minesweeper")?;
/// let draft = Source::new("draft", "1 5\n- 1 - - 1\n");
/// let instance = definition.instantiate(&[], Some(&draft), &Limits::default())?;
/// let deduction = deduce(&instance, Effort::Bounded, &Limits::default())?.complete().unwrap();
/// assert_eq!(deduction.facts.iter().map(|fact| fact.value()).collect::<Vec<_>>(), [None, None, Some(1)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn deduce(instance: &Instance, effort: Effort, limits: &Limits) -> Result<Outcome<Deduction>, Error> {
    deduce_terms(instance, &[], effort, limits)
}

/// As [`deduce`], and also for `terms`. Two cells may both be open though all solutions have a wall between them.
pub fn deduce_terms(
    instance: &Instance,
    terms: &[Expr],
    effort: Effort,
    limits: &Limits,
) -> Result<Outcome<Deduction>, Error> {
    Outcome::of(|deduction: &mut Deduction| {
        check(instance, limits, &mut deduction.verdict, &mut deduction.stats)?;
        deduction.complete(instance, terms, Some(effort), limits)
    })
}

/// The plain check may choose its method, and most instances need nothing more.
pub(super) fn check(
    instance: &Instance,
    limits: &Limits,
    verdict: &mut Verdict,
    stats: &mut Stats,
) -> Result<(), Error> {
    let mut solver = Solver::new(instance.model()).limits(limits.clone());
    let stop;
    (*verdict, stop) = solver.check()?.into_parts();
    *stats = stats.then(solver.stats());
    stop.map_or(Ok(()), |why| Err(why.into()))
}

impl Deduction {
    /// Goes on from the verdict. With no `effort`, it finds only which places are settled.
    pub(super) fn complete(
        &mut self,
        instance: &Instance,
        extra: &[Expr],
        effort: Option<Effort>,
        limits: &Limits,
    ) -> Result<(), Error> {
        let mut places = instance.places();
        places.retain(|place| place.standing() == Standing::Answer);
        let is_total = |term: &&Expr| term.defined().as_constant() == Some(1);
        let terms = places.iter().flat_map(|place| place.terms()).chain(extra.iter().filter(is_total));
        let mut candidates = Candidates::new(terms.cloned().collect());
        match &self.verdict {
            Verdict::None => return Ok(()),
            Verdict::Unique(solution) => _ = candidates.note(solution),
            Verdict::Multiple(first, second) => [first, second].into_iter().for_each(|seen| _ = candidates.note(seen)),
        }
        // The answers of a unique solution leave its helpers open, and `extra` may mention those.
        let model = instance.model();
        let needs_helpers = extra.iter().any(|term| model.mentions_helper(term));
        let is_multiple = matches!(self.verdict, Verdict::Multiple(..));
        if needs_helpers || is_multiple && !self.list_all(model, &mut candidates, limits)? {
            self.inquire(model, &mut candidates, effort, limits)?;
        }

        let mut found = candidates.seen.iter().zip(&candidates.doubtful);
        for place in &places {
            let own: Vec<_> = found.by_ref().take(place.terms().len()).collect();
            let values = match (&place.content, &own[..]) {
                (Content::Truth(_) | Content::Number(_), [(seen, doubtful)]) => {
                    self.inexact.extend((!doubtful.is_empty()).then_some(self.facts.len()));
                    seen.union(doubtful)
                }
                _ => Ranges::of_values((0..).zip(own).filter(|(_, (seen, _))| seen.contains(1)).map(|(at, _)| at)),
            };
            self.facts.push(Fact::new(place, &values));
        }
        let mut listed = |term| match is_total(&term).then(|| found.next()).flatten() {
            Some((seen, doubtful)) if doubtful.is_empty() => {
                seen.0.iter().flat_map(|&(low, high)| low..=high).collect()
            }
            _ => Vec::new(),
        };
        self.terms = extra.iter().map(&mut listed).collect();
        Ok(())
    }

    /// Asks one solver for the values that have not been seen.
    fn inquire(
        &mut self,
        model: &Model,
        candidates: &mut Candidates,
        effort: Option<Effort>,
        limits: &Limits,
    ) -> Result<(), Error> {
        let shortcuts = Shortcuts::of(model)?;
        let narrowed = shortcuts.as_ref().map(|shortcuts| shortcuts.narrowed_around(model, &candidates.terms));
        let (searched, focus) = narrowed.as_ref().map_or((model, &[][..]), |(narrowed, focus)| (narrowed, focus));
        let (solver, variables) =
            Solver::new(searched).limits(limits.clone()).incremental_showing(&candidates.terms)?;
        let mut inquiry = Inquiry { solver, variables, model, limits, shortcuts: shortcuts.as_ref(), focus };
        if let Verdict::Multiple(first, _) = &self.verdict {
            inquiry.wander(first.clone(), |near| candidates.note(near) > 0)?;
        }
        let result = candidates.settle(&mut inquiry);
        let result = result.and_then(|()| effort.map_or(Ok(()), |effort| candidates.refine(&mut inquiry, effort)));
        self.stats = self.stats.then(inquiry.solver.stats());
        result
    }

    /// Whether it could note every solution. A model with hints for its search is one that learning does badly on.
    fn list_all(&mut self, model: &Model, candidates: &mut Candidates, limits: &Limits) -> Result<bool, Error> {
        const MOST_SOLUTIONS: u64 = 10_000;
        const MOST_CONFLICTS: u64 = 100_000;
        if !model.has_hints() {
            return Ok(false);
        }
        let mut solver = Solver::new(model).limits(limits.clone()).threads(1);
        let is_all = solver.visit(MOST_SOLUTIONS, MOST_CONFLICTS, |solution| _ = candidates.note(solution));
        self.stats = self.stats.then(solver.stats());
        is_all
    }
}
