//! Runs a search a slice at a time: alone at first, and on threads once it has shown that it is long.

use num_bigint::BigUint;

use super::search::{Checked, Job, Progress, Step, Tally, Task};
use super::threads::{Crew, News, Pace, thread_count};
use super::{Method, Solver};
use crate::kernel::Limits;
use crate::model::{Error, Solution};

/// What one slice of work came to.
pub(super) enum Event {
    Solution(Solution),
    Paused,
    Exhausted,
}

pub(super) struct Driver<'m> {
    job: Job<'m>,
    search: Checked<'m>,
    crew: Option<Crew>,
    /// Whether the search has nothing left of its own, and the crew has the rest.
    is_waiting: bool,
    /// What the search had done when it last began to work alone, unless it has handed over or never will.
    alone_since: Option<Tally>,
    /// Every thread has to set up a search of its own, so a large model warms up for longer.
    warm_up: u64,
    threads: usize,
    limits: Limits,
    pace: Pace,
}

impl<'m> Driver<'m> {
    pub fn new(solver: &Solver, job: Job<'m>) -> Result<Self, Error> {
        let (search, pace) = (job.start(&solver.limits)?, solver.pace);
        let setup = search.tally();
        Ok(Self {
            job,
            search,
            crew: None,
            is_waiting: false,
            alone_since: (solver.threads != 1).then_some(setup),
            warm_up: pace.warm_up + pace.margin * setup.work,
            threads: solver.threads,
            limits: solver.limits.clone(),
            pace,
        })
    }

    /// Goes on for a while. Alone, that is at most so many solutions and dead ends. A count reports no solutions.
    pub fn slice(&mut self, solutions: u64, conflicts: u64) -> Result<Event, Error> {
        if let Some(crew) = self.crew.as_mut().filter(|_| self.is_waiting) {
            return Ok(match crew.wait()? {
                News::Solution(solution) => Event::Solution(solution),
                News::Nothing => Event::Paused,
                News::Exhausted => Event::Exhausted,
                News::Improvement(bookmark) => {
                    self.search.resume(&bookmark)?;
                    (self.is_waiting, self.alone_since) = (false, Some(self.search.tally()));
                    Event::Paused
                }
            });
        }
        Ok(match self.search.slice(self.job.task, solutions.min(self.pace.slice), conflicts.min(self.pace.slice))? {
            Step::Solution => {
                let solution = self.search.solution()?;
                if matches!(self.job.task, Task::List) && self.search.found.is_multiple_of(self.pace.slice) {
                    self.consider_threads();
                }
                Event::Solution(solution)
            }
            Step::Paused => {
                self.consider_threads();
                Event::Paused
            }
            Step::Exhausted => {
                self.is_waiting = self.crew.is_some();
                if self.is_waiting { Event::Paused } else { Event::Exhausted }
            }
        })
    }

    fn consider_threads(&mut self) {
        let Some(since) = self.alone_since else { return };
        let (done, method) = (self.search.tally() - since, self.method());
        let Some(search) = self.search.search.divisible() else { return };
        if !self.pace.is_spent(self.warm_up, done, search.depth()) {
            return;
        }
        self.alone_since = None;
        if self.crew.is_none() {
            let threads = thread_count(self.threads);
            self.crew = Crew::start(Job { method, ..self.job }, threads, search.memory(), &self.limits, self.pace);
        }
        if let Some(crew) = &self.crew {
            crew.take_over(search.hand_over());
        }
    }

    pub fn method(&self) -> Method {
        self.search.stats().method
    }

    pub fn tally(&self) -> Tally {
        self.crew.as_ref().map_or(Tally::default(), |crew| crew.tally) + self.search.tally()
    }

    /// The solutions that those found so far stand for.
    pub fn total(&self) -> BigUint {
        self.search.search.multiplicity() * self.tally().found
    }

    pub fn progress(&self) -> Progress {
        let shared = self.crew.as_ref().and_then(Crew::share_done).or(self.is_waiting.then_some(1.0));
        let share_done = shared.unwrap_or_else(|| self.search.search.progress().share_done);
        Progress { work: self.tally().work, share_done }
    }
}
