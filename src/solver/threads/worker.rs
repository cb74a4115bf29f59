//! A thread with a search of its own, which takes one piece after another.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::Pace;
use super::agenda::Piece;
use super::board::{Board, Report};
use crate::expr::Expr;
use crate::kernel::Limits;
use crate::model::{Error, Model};
use crate::solver::Method;
use crate::solver::bookmark::Bookmark;
use crate::solver::search::{Checked, Job, Step, Task};
use crate::solver::shard::Atom;

/// A [`Job`] that owns its parts: the workers of an iterator outlive each call to it.
pub(super) struct Brief {
    model: Model,
    aim: Aim,
    method: Method,
    within: Vec<Atom>,
    limits: Limits,
    pace: Pace,
}

enum Aim {
    Plain(Task<'static>),
    Improve { objective: Expr, upward: bool },
}

impl Brief {
    pub fn new(job: Job, limits: Limits, pace: Pace) -> Self {
        let aim = match job.task {
            Task::Find => Aim::Plain(Task::Find),
            Task::Ordered => Aim::Plain(Task::Ordered),
            Task::List => Aim::Plain(Task::List),
            Task::Count => Aim::Plain(Task::Count),
            Task::Improve { objective, upward } => Aim::Improve { objective: objective.clone(), upward },
        };
        let (model, within) = (job.model.clone(), job.within.to_vec());
        Self { model, aim, method: job.method, within, limits, pace }
    }

    /// Works until it is dismissed, or fails.
    pub fn serve(&self, board: &Board) {
        let task = match &self.aim {
            Aim::Plain(task) => *task,
            &Aim::Improve { ref objective, upward } => Task::Improve { objective, upward },
        };
        let job = Job { model: &self.model, task, method: self.method, within: &self.within };
        let work = || {
            let mut search = job.start(&self.limits)?;
            while let Some((number, piece)) = board.assign() {
                board.settle(number, self.turn(&mut search, task, &piece, || board.is_wanted(number))?);
            }
            Ok(())
        };
        match catch_unwind(AssertUnwindSafe(work)) {
            Ok(Ok(())) => {}
            Ok(Err(error)) => board.fail(Ok(error)),
            Err(panic) => board.fail(Err(panic)),
        }
    }

    fn turn(
        &self,
        search: &mut Checked,
        task: Task,
        piece: &Piece,
        is_wanted: impl Fn() -> bool,
    ) -> Result<Report, Error> {
        let &Piece { ref bookmark, depth } = piece;
        let before = search.tally();
        let (mut solutions, mut rest) = (Vec::new(), None);
        search.resume(&bookmark.only(depth))?;
        while is_wanted() {
            match search.slice(task, self.pace.slice, self.pace.slice)? {
                Step::Exhausted => break,
                Step::Solution if matches!(task, Task::Improve { .. }) => {
                    rest = Some(Bookmark { is_at_solution: true, ..search.divisible().hand_over() });
                    break;
                }
                Step::Solution => {
                    solutions.push(search.solution()?);
                    if matches!(task, Task::List) && (solutions.len() as u64) < self.pace.most_listed {
                        continue;
                    }
                }
                Step::Paused => {
                    let below = search.divisible().depth().saturating_sub(depth);
                    if !self.pace.is_spent(self.pace.turn, search.tally() - before, below) {
                        continue;
                    }
                }
            }
            rest.get_or_insert_with(|| search.divisible().hand_over());
        }
        let rest = rest.unwrap_or(Bookmark { forks: Vec::new(), is_at_solution: false, objective: None });
        Ok(Report { tally: search.tally() - before, solutions, rest })
    }
}
