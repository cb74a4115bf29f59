//! Putting a question to the solver, and turning what it says into findings.

pub mod explain;

use std::num::NonZeroU64;

use self::explain::Tool;
use crate::definition::{Diagnostic, Drawing, Instance};
use crate::expr::Expr;
use crate::model::{Error, Goal, Solution};
use crate::render::{self, Answer, Finding, Progress};
use crate::solver::{Optimum, Outcome, Shard, Solver, Verdict};

/// What a command asks about an instance.
#[derive(Clone, Copy, PartialEq)]
pub enum Question {
    /// Whatever the definition's goal asks.
    OwnGoal,
    /// One solution: the first or the best if the goal says so.
    One,
    Each {
        limit: Option<NonZeroU64>,
    },
    Random {
        seed: u64,
    },
    Count,
    Check,
    /// A check, and then the clues that a unique instance does not need.
    Redundant,
    /// No search: the picture of the unsolved puzzle.
    Show,
    /// No search: the instance as the definition's `input` has it.
    Text,
    /// No search: the instance as a URL.
    Link,
    Explain(Tool),
}

impl Question {
    /// Whether its answer, as text, is the same with no `draw` and no `generate` in the definition.
    pub fn needs_only_rules(self) -> bool {
        matches!(self, Self::OwnGoal | Self::One | Self::Each { .. } | Self::Random { .. } | Self::Count | Self::Check)
    }

    pub fn is_listing(self, goal: &Goal) -> bool {
        matches!((self, goal), (Self::Each { .. }, _) | (Self::OwnGoal, Goal::All))
    }

    pub fn is_counting(self, goal: &Goal) -> bool {
        matches!((self, goal), (Self::Count, _) | (Self::OwnGoal, Goal::Count))
    }
}

/// Asks questions about one instance.
pub struct Inquiry<'a> {
    pub instance: &'a Instance,
    /// The part to count or list, if not the whole.
    pub shard: Option<&'a Shard>,
    /// Whether answers carry their variables' values as well as their text.
    pub with_values: bool,
    /// What to draw each answer with, if they are to be drawn.
    pub drawing: Option<&'a Drawing<'a>>,
}

type Findings<'a> = Box<dyn Iterator<Item = Result<Finding, Diagnostic>> + 'a>;

impl Inquiry<'_> {
    /// One finding, or for an enumeration one for each solution, searched for when it is asked for.
    pub fn ask<'a>(&'a self, question: Question, solver: &'a mut Solver) -> Findings<'a> {
        let finding = match question {
            Question::Each { limit } => return self.each(solver, limit),
            _ if question.is_listing(self.instance.goal()) => return self.each(solver, None),
            _ if question.is_counting(self.instance.goal()) => self.count(solver),
            Question::Check => self.check(solver),
            Question::Random { seed } => self.random(solver, seed),
            _ => self.one(solver),
        };
        Box::new(std::iter::once(finding))
    }

    pub fn one(&self, solver: &mut Solver) -> Result<Finding, Diagnostic> {
        let outcome = match self.instance.goal() {
            Goal::Minimize(objective) => solver.minimize(objective.clone()).map(solution_of),
            Goal::Maximize(objective) => solver.maximize(objective.clone()).map(solution_of),
            Goal::First => solver.first(),
            Goal::Any | Goal::All | Goal::Count => solver.any(),
        };
        Ok(match self.located(outcome)? {
            Outcome::Complete(None) => Finding::NoSolution,
            Outcome::Complete(Some(best)) if self.objective().is_some() => Finding::Optimal(self.answer(&best)?),
            Outcome::Complete(Some(solution)) => Finding::Solved(self.answer(&solution)?),
            Outcome::Stopped { why, so_far: None } => Finding::stopped(why, 0),
            Outcome::Stopped { why, so_far: Some(best) } => Finding::Stopped(why, Progress::Best(self.answer(&best)?)),
        })
    }

    pub fn count(&self, solver: &mut Solver) -> Result<Finding, Diagnostic> {
        let outcome = match self.shard {
            Some(shard) => solver.count_in(shard),
            None => solver.count(),
        };
        Ok(match self.located(outcome)? {
            Outcome::Complete(count) => Finding::Counted(count),
            Outcome::Stopped { why, so_far } => Finding::Stopped(why, Progress::AtLeast(so_far)),
        })
    }

    fn random(&self, solver: &mut Solver, seed: u64) -> Result<Finding, Diagnostic> {
        Ok(match self.located(solver.random(seed))? {
            Outcome::Complete(Some(sample)) => {
                Finding::Drawn { answer: self.answer(&sample.solution)?, seed, is_uniform: sample.is_uniform }
            }
            Outcome::Complete(None) => Finding::NoSolution,
            Outcome::Stopped { why, .. } => Finding::stopped(why, 0),
        })
    }

    fn check(&self, solver: &mut Solver) -> Result<Finding, Diagnostic> {
        self.verdict(self.located(solver.check())?)
    }

    fn verdict(&self, outcome: Outcome<Verdict>) -> Result<Finding, Diagnostic> {
        Ok(Finding::Checked(match outcome {
            Outcome::Stopped { why, so_far } => {
                return Ok(Finding::stopped(why, u64::from(!matches!(so_far, Verdict::None))));
            }
            Outcome::Complete(Verdict::None) => render::Verdict::None,
            Outcome::Complete(Verdict::Unique(solution)) => render::Verdict::Unique(self.answer(&solution)?),
            Outcome::Complete(Verdict::Multiple(first, other)) => render::Verdict::Multiple {
                places: self.instance.values(&first).differences(&self.instance.values(&other)),
                first: self.answer_beside(&first, &other)?,
                other: self.answer_beside(&other, &first)?,
            },
        }))
    }

    fn each<'a>(&'a self, solver: &'a mut Solver, limit: Option<NonZeroU64>) -> Findings<'a> {
        let mut solutions: Box<dyn Iterator<Item = _>> = match self.shard {
            Some(shard) => Box::new(solver.solutions_in(shard)),
            None => Box::new(solver.solutions()),
        };
        let (mut found, mut is_over) = (0, false);
        Box::new(std::iter::from_fn(move || {
            if is_over || limit.is_some_and(|limit| found == limit.get()) {
                return None;
            }
            let finding = match solutions.next() {
                Some(Ok(solution)) => self.answer(&solution).map(Finding::Solved),
                Some(Err(Error::Stopped(why))) => Ok(Finding::stopped(why, found)),
                Some(Err(error)) => Err(self.instance.locate(error)),
                // The count shows that the part is complete.
                None if self.shard.is_some() => Ok(Finding::Counted(found.into())),
                None if found == 0 => Ok(Finding::NoSolution),
                None => return None,
            };
            found += 1;
            is_over = !matches!(finding, Ok(Finding::Solved(_)));
            Some(finding)
        }))
    }

    fn objective(&self) -> Option<&Expr> {
        match self.instance.goal() {
            Goal::Minimize(objective) | Goal::Maximize(objective) => Some(objective),
            Goal::Any | Goal::First | Goal::All | Goal::Count => None,
        }
    }

    pub fn answer(&self, solution: &Solution) -> Result<Answer, Diagnostic> {
        self.answer_beside(solution, solution)
    }

    /// Its picture highlights where `other` differs.
    fn answer_beside(&self, solution: &Solution, other: &Solution) -> Result<Answer, Diagnostic> {
        Ok(Answer {
            picture: self.drawing.map(|drawing| drawing.solved_beside(solution, other).map(Box::new)).transpose()?,
            text: self.instance.answer(solution)?,
            values: self.with_values.then(|| self.instance.values(solution)),
            objective: self.objective().and_then(|objective| solution.evaluate(objective)),
        })
    }

    pub fn located<T>(&self, result: Result<T, Error>) -> Result<T, Diagnostic> {
        result.map_err(|error| self.instance.locate(error))
    }
}

fn solution_of(outcome: Outcome<Option<Optimum>>) -> Outcome<Option<Solution>> {
    match outcome {
        Outcome::Complete(best) => Outcome::Complete(best.map(|best| best.solution)),
        Outcome::Stopped { why, so_far } => Outcome::Stopped { why, so_far: so_far.map(|best| best.solution) },
    }
}
