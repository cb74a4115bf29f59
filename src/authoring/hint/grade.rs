//! How hard a step is, and the walk that always takes an easiest one.

use std::cmp::Reverse;
use std::fmt;

use super::trace::Grounds;
use super::worksheet::{Rulebook, Worksheet};
use crate::definition::Instance;
use crate::kernel::{BoolVar, Limits, State, Stop};
use crate::model::Error;
use crate::solver::{Outcome, Solver, Verdict};

/// A medium step uses at most so many rules, and narrows at most so many places on its way to a conflict.
const FEW_RULES: usize = 4;
const FEW_NOTES: usize = 10;

/// How many of the long refutations are tried again, since what has been learned may shorten them.
const RETRIED: usize = 8;

/// How hard a step is. A puzzle is as hard as its hardest step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Grade {
    /// Rules force it one at a time, with nothing supposed.
    #[default]
    Easy,
    /// Supposing otherwise breaks a few rules at once.
    Medium,
    /// Supposing otherwise leads to a contradiction by a longer chain of easy steps.
    Hard,
    /// It takes a search: suppositions within suppositions.
    Expert,
}

impl Grade {
    /// Every grade, easiest first.
    pub const ALL: [Self; 4] = [Self::Easy, Self::Medium, Self::Hard, Self::Expert];

    /// What the command line calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Medium => "medium",
            Self::Hard => "hard",
            Self::Expert => "expert",
        }
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// A supposition that the rules refute.
pub(super) struct Refutation {
    pub supposed: BoolVar,
    pub grounds: Grounds,
}

impl Refutation {
    pub fn grade(&self) -> Grade {
        if is_short(&self.grounds) { Grade::Medium } else { Grade::Hard }
    }

    fn effort(&self) -> (Grade, usize, usize) {
        (self.grade(), 2 * self.grounds.rules.len() + self.grounds.notes, self.grounds.facts.len())
    }
}

fn is_short(grounds: &Grounds) -> bool {
    grounds.rules.len() <= FEW_RULES && grounds.notes <= FEW_NOTES
}

/// Chooses the step to take where no rule forces anything more.
///
/// A survey of the whole sheet costs far more than a step, so the refutations of one serve for many steps. But
/// no step raises the grade unless a new survey has nothing easier.
#[derive(Default)]
pub(super) struct Scout {
    /// The easiest last. More knowledge never spoils one.
    found: Vec<Refutation>,
    pub hardest: Grade,
}

impl Scout {
    pub fn next(&mut self, sheet: &mut Worksheet) -> Result<Option<Refutation>, Stop> {
        self.found.retain(|refutation| !sheet.engine.store.is_false(refutation.supposed));
        if self.found.last().is_none_or(|easiest| easiest.grade() > self.hardest.max(Grade::Medium)) {
            self.found = sheet
                .survey(is_short)?
                .into_iter()
                .rev()
                .map(|(supposed, grounds)| Refutation { supposed, grounds })
                .collect();
            self.found.sort_by_key(|refutation| Reverse(refutation.effort()));
        } else if self.found.last().is_some_and(|easiest| easiest.grade() == Grade::Hard) {
            let first = self.found.len().saturating_sub(RETRIED);
            for old in &mut self.found[first..] {
                let new = sheet.refute(old.supposed)?.map(|grounds| Refutation { supposed: old.supposed, grounds });
                if let Some(new) = new.filter(|new| new.effort() < old.effort()) {
                    *old = new;
                }
            }
            self.found[first..].sort_by_key(|refutation| Reverse(refutation.effort()));
        }
        Ok(self.found.pop().inspect(|easiest| self.hardest = self.hardest.max(easiest.grade())))
    }
}

/// The grade of an instance that has one solution and needs no step above `ceiling`; `None` for any other.
///
/// It takes the steps that [`hints`](super::hints) does, but words none of them, and gives up at the first that is
/// too hard. A limit gives [`Error::Stopped`].
pub fn grade(instance: &Instance, ceiling: Grade, limits: &Limits) -> Result<Option<Grade>, Error> {
    let book = Rulebook::new(instance);
    let mut sheet = Worksheet::new(&book, limits)?;
    let grade = book.guard(&mut sheet, |sheet| Ok(hardest_step(&book, sheet, ceiling)?))?;
    let store = &sheet.engine.store;
    let is_full = instance.model().variables.iter().all(|&x| store.is_fixed(x));
    // With a helper still open, the settled answers may yet belong to no solution.
    if grade.map_or(ceiling < Grade::Expert, |_| is_full) {
        return Ok(grade);
    }
    let verdict = Solver::new(instance.model()).limits(limits.clone()).check().and_then(Outcome::or_stop)?;
    Ok(matches!(verdict, Verdict::Unique(_)).then(|| grade.unwrap_or(Grade::Expert)))
}

/// The hardest step, if steps up to `ceiling` settle every answer. It takes no expert step.
fn hardest_step(book: &Rulebook, sheet: &mut Worksheet, ceiling: Grade) -> Result<Option<Grade>, Stop> {
    let (mut scout, mut stands) = (Scout::default(), sheet.start()? && sheet.begin(&book.switches, &book.givens)?);
    while stands && !sheet.is_solved() {
        let step = if ceiling > Grade::Easy { scout.next(sheet)? } else { None };
        let Some(step) = step.filter(|step| step.grade() <= ceiling) else { return Ok(None) };
        stands = sheet.write(&[!step.supposed])?;
    }
    Ok(stands.then_some(scout.hardest))
}
