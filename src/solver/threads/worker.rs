//! A thread with a search of its own, which takes one piece after another.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use crossbeam_channel::{Receiver, Sender};

use super::Pace;
use crate::expr::Expr;
use crate::kernel::Limits;
use crate::model::{Error, Model, Solution};
use crate::solver::Method;
use crate::solver::bookmark::Bookmark;
use crate::solver::search::{Checked, Job, Step, Tally, Task};
use crate::solver::shard::Atom;

pub(super) struct Assignment {
    pub number: u64,
    pub bookmark: Arc<Bookmark>,
    pub depth: usize,
}

/// What came of one turn.
pub(super) struct Report {
    pub number: u64,
    pub tally: Tally,
    pub solutions: Vec<Solution>,
    pub rest: Bookmark,
}

/// A [`Job`] that owns its parts: the workers of an iterator outlive each call to it.
pub(super) struct Brief {
    model: Model,
    aim: Aim,
    method: Method,
    within: Vec<Atom>,
    limits: Limits,
    pace: Pace,
    first_wanted: Arc<AtomicU64>,
}

enum Aim {
    Plain(Task<'static>),
    Improve { objective: Expr, upward: bool },
}

impl Brief {
    pub fn new(job: Job, limits: Limits, pace: Pace, first_wanted: Arc<AtomicU64>) -> Self {
        let aim = match job.task {
            Task::Find => Aim::Plain(Task::Find),
            Task::Ordered => Aim::Plain(Task::Ordered),
            Task::List => Aim::Plain(Task::List),
            Task::Count => Aim::Plain(Task::Count),
            Task::Improve { objective, upward } => Aim::Improve { objective: objective.clone(), upward },
        };
        let (model, within) = (job.model.clone(), job.within.to_vec());
        Self { model, aim, method: job.method, within, limits, pace, first_wanted }
    }

    /// Works until there are no more assignments. A failure is its last report.
    pub fn serve(&self, inbox: &Receiver<Assignment>, outbox: &Sender<thread::Result<Result<Report, Error>>>) {
        let task = match &self.aim {
            Aim::Plain(task) => *task,
            &Aim::Improve { ref objective, upward } => Task::Improve { objective, upward },
        };
        let job = Job { model: &self.model, task, method: self.method, within: &self.within };
        // Nobody is left to read a report that cannot be sent.
        let send = |report| drop(outbox.send(report));
        let work = || {
            let mut search = job.start(&self.limits)?;
            inbox.iter().try_for_each(|assignment| self.turn(&mut search, task, &assignment).map(|it| send(Ok(Ok(it)))))
        };
        match catch_unwind(AssertUnwindSafe(work)) {
            Ok(Ok(())) => {}
            Ok(Err(error)) => send(Ok(Err(error))),
            Err(panic) => send(Err(panic)),
        }
    }

    fn turn(&self, search: &mut Checked, task: Task, assignment: &Assignment) -> Result<Report, Error> {
        let &Assignment { number, ref bookmark, depth } = assignment;
        let before = search.tally();
        let (mut solutions, mut rest) = (Vec::new(), None);
        search.resume(&bookmark.only(depth))?;
        while number >= self.first_wanted.load(Ordering::Relaxed) {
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
        Ok(Report { number, tally: search.tally() - before, solutions, rest })
    }
}
