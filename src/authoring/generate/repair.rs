//! Making a draft unique: change one step at a place where it is ambiguous, and keep the change unless it does harm.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use fastrand::Rng;

use super::ambiguity::{Ambiguity, Bar};
use crate::authoring::{Grade, grade};
use crate::definition::{ClueSet, Diagnostic, Draft, Drafter, Instance, Memory, Setback, Spot};
use crate::kernel::Limits;

/// One change in so many may add a fork. Without that, the last fork of a draft often takes hundreds of changes.
const SLACK_ONCE_IN: u32 = 8;

/// A draft that has a solution.
pub(super) struct Trial {
    pub draft: Draft,
    pub clue_set: ClueSet,
    pub instance: Instance,
    pub ambiguity: Ambiguity,
}

pub(super) struct Repairer<'r> {
    drafter: &'r Drafter<'r>,
    limits: &'r Limits,
    records: Vec<Record>,
}

/// How well changing one step has worked.
struct Record {
    step: usize,
    tries: u64,
    gains: u64,
}

/// A draft is dropped after a long run of changes that gain nothing: the longer, the more has been put into it.
#[derive(Default)]
struct Patience {
    spent: usize,
    at_last_gain: usize,
}

impl Patience {
    fn lasts(&mut self) -> bool {
        const LEAST: usize = 200;
        // Gains can undo each other when they are on either side of a grade.
        const MOST: usize = 100_000;
        self.spent += 1;
        self.spent <= MOST.min(LEAST + self.at_last_gain * 3 / 2)
    }

    fn renew(&mut self) {
        self.at_last_gain = self.spent;
    }
}

/// The grade of `instance`, if it is unique and no harder than `ceiling`.
pub(super) fn graded(instance: &Instance, ceiling: Grade, limits: &Limits) -> Result<Option<Grade>, Diagnostic> {
    grade(instance, ceiling, limits).map_err(|error| instance.locate(error))
}

impl<'r> Repairer<'r> {
    pub fn new(drafter: &'r Drafter, limits: &'r Limits) -> Self {
        let records = drafter.random_steps().into_iter().map(|step| Record { step, tries: 0, gains: 0 }).collect();
        Self { drafter, limits, records }
    }

    /// A new draft that has a solution. While it has none, it is changed where its rules clash, up to `changes` times.
    pub fn draft(&self, mut changes: usize, rng: &mut Rng) -> Result<Result<Trial, Setback>, Diagnostic> {
        let mut drafted = self.drafter.draft(rng)?;
        loop {
            let setback = match drafted {
                Ok(draft) => match self.examine(draft, &Memory::default(), None)? {
                    Ok(trial) => return Ok(Ok(trial)),
                    Err((draft, instance)) => {
                        let spots = instance.unknowns().clashing_spots(instance.model(), self.limits);
                        let diagnostic = self.drafter.diagnose("its drafts have no solution");
                        Setback {
                            draft,
                            spots: spots.map_err(|error| instance.locate(error))?,
                            diagnostic,
                            is_final: false,
                        }
                    }
                },
                Err(setback) => setback,
            };
            let earlier = self.records.iter().map(|record| record.step).filter(|&step| step < setback.draft.steps());
            match (rng.choice(earlier.collect::<Vec<_>>()), rng.choice(&setback.spots)) {
                (Some(step), Some(&spot)) if changes > 0 => {
                    changes -= 1;
                    drafted = match self.drafter.revise(&setback.draft, step, spot, rng)? {
                        Err(worse) if worse.draft.steps() < setback.draft.steps() => Err(setback),
                        revised => revised,
                    };
                }
                _ => return Ok(Err(setback)),
            }
        }
    }

    /// It fails if `draft` has no solution, or does not pass the `bar`.
    fn examine(
        &self,
        draft: Draft,
        earlier: &Memory,
        bar: Option<Bar>,
    ) -> Result<Result<Trial, (Draft, Instance)>, Diagnostic> {
        let clue_set = self.drafter.clue_set(&draft);
        let instance = clue_set.instance(self.limits)?;
        Ok(match Ambiguity::measure(&instance, &[&draft.intention(), earlier], bar, self.limits)? {
            Some(ambiguity) => Ok(Trial { draft, clue_set, instance, ambiguity }),
            None => Err((draft, instance)),
        })
    }

    /// A revision of `trial` that has one solution, unless it stalls.
    pub fn repair(&mut self, mut trial: Trial, rng: &mut Rng) -> Result<Option<Trial>, Diagnostic> {
        let (mut patience, mut nearest) = (Patience::default(), trial.ambiguity.distance());
        while let Some(fork) = rng.choice(&trial.ambiguity.forks) {
            let Some(record) = self.choose(rng).filter(|_| patience.lasts()) else { return Ok(None) };
            let spot = rng.choice(fork).copied().unwrap_or(Spot::ANYWHERE);
            let slack = usize::from(rng.u32(..SLACK_ONCE_IN) == 0);
            let Some(revised) = self.revise(&trial, record, spot, slack, rng)? else { continue };
            let distance = revised.ambiguity.distance();
            self.records[record].gains += u64::from(distance < trial.ambiguity.distance());
            if distance < nearest {
                nearest = distance;
                patience.renew();
            }
            trial = revised;
        }
        Ok(Some(trial))
    }

    /// A revision of `trial`, which is unique, that is still unique and whose grade is among `wanted`, unless it stalls.
    pub fn regrade(
        &mut self,
        mut trial: Trial,
        wanted: RangeInclusive<Grade>,
        rng: &mut Rng,
    ) -> Result<Option<Trial>, Diagnostic> {
        let mut patience = Patience::default();
        loop {
            let is_too_hard = match graded(&trial.instance, *wanted.end(), self.limits)? {
                Some(grade) if wanted.contains(&grade) => return Ok(Some(trial)),
                grade => grade.is_none(),
            };
            let guesses = trial.ambiguity.guesses.len();
            let anywhere: Vec<Spot> = trial.instance.unknowns().iter().map(|unknown| unknown.place()).collect();
            trial = loop {
                let Some(record) = self.choose(rng).filter(|_| patience.lasts()) else { return Ok(None) };
                let spots = if is_too_hard && rng.bool() { &trial.ambiguity.guesses } else { &anywhere };
                let spot = rng.choice(spots).copied().unwrap_or(Spot::ANYWHERE);
                let Some(revised) = self.revise(&trial, record, spot, 0, rng)? else { continue };
                match revised.ambiguity.guesses.len().cmp(&guesses) {
                    Ordering::Equal => {}
                    change if change.is_lt() == is_too_hard => patience.renew(),
                    _ => continue,
                }
                break revised;
            };
        }
    }

    fn revise(
        &mut self,
        trial: &Trial,
        record: usize,
        spot: Spot,
        slack: usize,
        rng: &mut Rng,
    ) -> Result<Option<Trial>, Diagnostic> {
        self.records[record].tries += 1;
        let Ok(draft) = self.drafter.revise(&trial.draft, self.records[record].step, spot, rng)? else {
            return Ok(None);
        };
        let earlier = trial.instance.unknowns().memorise(&trial.ambiguity.solution);
        self.examine(draft, &earlier, Some(trial.ambiguity.bar(slack))).map(Result::ok)
    }

    /// A step, the likelier the more often it has helped.
    fn choose(&self, rng: &mut Rng) -> Option<usize> {
        let weight = |record: &Record| 1 + 1000 * (record.gains + 1) / (record.tries + 4);
        let mut ticket = rng.u64(..self.records.iter().map(weight).sum::<u64>().max(1));
        let is_drawn = |record: &Record| ticket.checked_sub(weight(record)).map(|rest| ticket = rest).is_none();
        self.records.iter().position(is_drawn)
    }
}
