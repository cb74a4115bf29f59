//! The next deductions, as a person would make them, and how hard they are.
//!
//! A [`Worksheet`] propagates every rule and keeps the reasons. Where that stalls, the [`Scout`] finds a supposition that
//! propagation refutes, and failing that the [`Expert`] searches. The [`Story`] puts it all in order afterwards, and
//! has no say in the walk, so [`grade`] can leave it out.

mod expert;
mod grade;
mod notation;
mod polish;
mod story;
mod trace;
mod worksheet;

use rustc_hash::FxHashMap;

pub use grade::{Grade, grade};
pub(super) use worksheet::shallow_clash;

use super::deduce::{Deduction, check};
use crate::definition::{Fact, Instance, Statement};
use crate::kernel::{BoolVar, Limits};
use crate::model::Error;
use crate::solver::{Outcome, Stats, Verdict};
use expert::Expert;
use grade::Scout;
use notation::Mark;
use story::{Reason, Story, Telling};
use worksheet::{Rulebook, Worksheet};

/// One deduction. Whatever meets its `rules` and its `facts` meets all that it `concludes`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// How hard it is.
    pub grade: Grade,
    /// What it shows.
    pub concludes: Vec<Fact>,
    /// What it supposes and refutes, unless it is easy.
    pub supposes: Option<Fact>,
    /// The statements that force it, each in words. With none, it follows from what a `define` means.
    pub rules: Vec<(Statement, String)>,
    /// What it leans on: givens, earlier conclusions and, beside a supposition, candidates that those rule out.
    pub facts: Vec<Fact>,
}

/// The first steps towards the solution.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Walk {
    /// Whether there is no solution, one or several. With none, there are no steps.
    pub verdict: Verdict,
    /// The steps in order. They hold even if the walk was stopped.
    pub steps: Vec<Step>,
    /// The hardest step, if they settle all that the solutions agree on.
    pub grade: Option<Grade>,
    /// What the searches did. A supposition counts as a node.
    pub stats: Stats,
}

/// Takes up to `limit` steps, each the easiest that is to be had, until all that the solutions agree on is settled.
///
/// ```
/// use pleiad::authoring::{Grade, hints};
/// use pleiad::prelude::*;
///
/// let definition = Definition::open(&Registry::standard(), "minesweeper")?;
/// let board = Source::new("board", "1 4\n1 - 1 -\n");
/// let instance = definition.instantiate(&[], Some(&board), &Limits::default())?;
/// let walk = hints(&instance, usize::MAX, &Limits::default())?.complete().unwrap();
/// assert_eq!(walk.steps[0].concludes[0].to_string(), "(0, 1) is a mine");
/// assert_eq!(walk.grade, Some(Grade::Easy));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn hints(instance: &Instance, limit: usize, limits: &Limits) -> Result<Outcome<Walk>, Error> {
    Outcome::of(|walk: &mut Walk| {
        check(instance, limits, &mut walk.verdict, &mut walk.stats)?;
        if walk.verdict == Verdict::None {
            return Ok(());
        }
        let book = Rulebook::new(instance);
        let (mut sheet, mut tellings) = (Worksheet::new(&book, limits)?, Vec::new());
        let result = book.guard(&mut sheet, |sheet| {
            let mut guide = Guide::new(instance, &book, sheet, walk.verdict.clone(), limits)?;
            let result = guide.tell(sheet, limit, &mut tellings);
            walk.stats = guide
                .expert
                .iter()
                .fold(walk.stats.then(guide.agreed.stats), |all, expert| all.then(expert.solver.stats()));
            result
        });
        walk.stats = walk.stats.then(Stats { nodes: sheet.suppositions, conflicts: sheet.refutations, ..walk.stats });
        let result = result.and_then(|is_over| polish::polish(&book, &mut tellings, limits).map(|()| is_over));
        walk.steps = steps(instance, &book, &sheet, tellings);
        walk.grade = result?.then(|| walk.steps.iter().map(|step| step.grade).max().unwrap_or_default());
        Ok(())
    })
}

struct Guide<'b> {
    instance: &'b Instance,
    book: &'b Rulebook,
    limits: &'b Limits,
    story: Story<'b>,
    scout: Scout,
    expert: Option<Expert<'b>>,
    /// What all solutions agree on. That can take long to find, so it waits until no step is at hand.
    agreed: Deduction,
}

impl<'b> Guide<'b> {
    fn new(
        instance: &'b Instance,
        book: &'b Rulebook,
        sheet: &mut Worksheet,
        verdict: Verdict,
        limits: &'b Limits,
    ) -> Result<Self, Error> {
        let stands = sheet.start()?;
        let mut story = Story::new(book, sheet);
        Self::expect(stands && sheet.begin(&book.switches, &book.givens)?, book, sheet)?;
        story.read(sheet, false);
        let agreed = Deduction { verdict, ..Deduction::default() };
        Ok(Self { instance, book, limits, story, scout: Scout::default(), expert: None, agreed })
    }

    /// There is a solution, so only a faulty propagator can have met a conflict.
    fn expect(stands: bool, book: &Rulebook, sheet: &Worksheet) -> Result<(), Error> {
        let reason = "a solution was pruned, so some propagator is unsound".to_owned();
        match sheet.engine.running() {
            _ if stands => Ok(()),
            Some(constraint) if constraint < book.model.constraint_count() => Err(book.model.fault(constraint, reason)),
            _ => Err(Error::Invalid { constraint: None, reason }),
        }
    }

    /// Adds steps until there are `limit`, and says whether there are no more.
    fn tell(&mut self, sheet: &mut Worksheet, limit: usize, tellings: &mut Vec<Telling>) -> Result<bool, Error> {
        let (mut untold, answers) = (0, sheet.answers);
        loop {
            untold = (untold..answers).find(|&place| !self.story.is_done_with(place)).unwrap_or(answers);
            // A step that raises the grade is always told, though the answers may not need it.
            let hardest = || tellings.iter().map(|telling| telling.reason.grade).max().unwrap_or_default();
            if untold == answers && hardest() == self.scout.hardest {
                return Ok(true);
            }
            if tellings.len() == limit {
                return Ok(false);
            }
            if let Some(telling) = self.story.next(sheet)? {
                tellings.push(telling);
            } else if !self.leap(sheet)? {
                return Ok(true);
            }
        }
    }

    /// Goes on where no rule forces anything more. False if all that the solutions agree on is settled.
    fn leap(&mut self, sheet: &mut Worksheet) -> Result<bool, Error> {
        let hardest = self.scout.hardest;
        let refutation = self.scout.next(sheet)?;
        let settles = refutation.as_ref().is_some_and(|refutation| self.settles_an_answer(!refutation.supposed, sheet));
        let open = if settles { Vec::new() } else { self.forced(sheet)? };
        if !settles && open.is_empty() {
            return Ok(false);
        }
        let (fact, reason) = match refutation {
            Some(refutation) => (!refutation.supposed, Reason::of(refutation.grade(), refutation.grounds, sheet)),
            None => {
                let expert = match &mut self.expert {
                    Some(expert) => expert,
                    absent => absent.insert(Expert::new(self.book, self.limits)?),
                };
                self.scout.hardest = Grade::Expert;
                expert.step(sheet, &open)?
            }
        };
        self.story.expect_leap(reason);
        Self::expect(sheet.write(&[fact])?, self.book, sheet)?;
        self.story.read(sheet, self.scout.hardest > hardest);
        Ok(true)
    }

    fn settles_an_answer(&self, fact: BoolVar, sheet: &Worksheet) -> bool {
        let store = &sheet.engine.store;
        sheet.notation.mark(fact, store).is_some_and(|(place, values)| {
            let value = sheet.notation.handles[place].values(store).intersection(&values).single();
            place < sheet.answers && value.is_some_and(|value| self.book.places[place].is_told_of(value))
        })
    }

    /// The answers that the sheet leaves open though all solutions agree on them, each with its value.
    fn forced(&mut self, sheet: &Worksheet) -> Result<Vec<(usize, i64)>, Error> {
        if self.agreed.facts.is_empty() {
            self.agreed.complete(self.instance, &[], None, self.limits)?;
        }
        let forced = self.agreed.facts.iter().enumerate().filter_map(|(place, fact)| Some((place, fact.value()?)));
        let is_open = |&(place, _): &(usize, i64)| !sheet.notation.handles[place].is_settled(&sheet.engine.store);
        // Only to prove a solution unique is a piece worth striking out for its own sake.
        let is_unique = matches!(self.agreed.verdict, Verdict::Unique(_));
        let matters = |&(place, value): &(usize, i64)| is_unique || self.book.places[place].is_told_of(value);
        Ok(forced.filter(is_open).filter(matters).collect())
    }
}

fn steps(instance: &Instance, book: &Rulebook, sheet: &Worksheet, tellings: Vec<Telling>) -> Vec<Step> {
    let mut used: Vec<usize> = tellings.iter().flat_map(|telling| telling.reason.rules.iter().copied()).collect();
    used.sort_unstable();
    used.dedup();
    let citations = instance.cite_statements(&used.iter().map(|&rule| &book.statements[rule]).collect::<Vec<_>>());
    let says: FxHashMap<usize, String> = used.into_iter().zip(citations.into_iter().map(|own| own.says)).collect();
    let shorthands = sheet.notation.shorthands(&book.places, &sheet.engine.store);
    let fact = |(place, values): Mark| {
        let fact = Fact::new(&book.places[place], &values);
        let shorthand = fact.value().is_none().then(|| shorthands.get(&(place, fact.values.clone()))).flatten();
        shorthand.cloned().unwrap_or(fact)
    };
    let step = |Telling { concludes, supposes, reason }| Step {
        grade: reason.grade,
        concludes: concludes.into_iter().map(fact).collect(),
        supposes: supposes.map(fact),
        rules: reason.rules.iter().map(|rule| (book.statements[*rule].clone(), says[rule].clone())).collect(),
        facts: reason.facts.into_iter().map(fact).collect(),
    };
    tellings.into_iter().map(step).collect()
}
