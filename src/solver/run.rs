//! One question's search from start to end: each subproblem in turn, with reports of how far it has got.

use num_bigint::BigUint;

use super::driver::{Driver, Event};
use super::search::{Job, Progress, Tally, Task};
use super::shard::Subproblem;
use super::watch::Reporter;
use super::{Method, Snapshot, Solver, Stats};
use crate::model::{Error, Solution};

/// The one subproblem that is all of a model.
pub(super) const WHOLE: &[Subproblem] = &[Vec::new()];

pub(super) struct Run<'m> {
    solver: Solver<'m>,
    task: Task<'m>,
    subproblems: &'m [Subproblem],
    /// How many of them are finished, and what they came to.
    finished: usize,
    earlier: Tally,
    earlier_total: BigUint,
    driver: Option<Driver<'m>>,
    method: Method,
    /// The solutions that have been handed out, and the objective of the latest.
    listed: u64,
    best: Option<i64>,
    reporter: Reporter<'m>,
}

impl<'m> Run<'m> {
    pub fn new(solver: &Solver<'m>, task: Task<'m>, subproblems: &'m [Subproblem]) -> Self {
        Self {
            solver: solver.clone(),
            task,
            subproblems,
            finished: 0,
            earlier: Tally::default(),
            earlier_total: BigUint::ZERO,
            driver: None,
            method: solver.method,
            listed: 0,
            best: None,
            reporter: solver.reporter(),
        }
    }

    pub fn next(&mut self) -> Result<Option<Solution>, Error> {
        loop {
            match self.slice(u64::MAX, u64::MAX)? {
                Event::Solution(solution) => {
                    self.listed += 1;
                    self.best = self.task.expression().and_then(|objective| solution.evaluate(objective));
                    if self.listed.is_multiple_of(self.solver.pace.slice) {
                        self.report();
                    }
                    return Ok(Some(solution));
                }
                Event::Paused => self.report(),
                Event::Exhausted => return Ok(None),
            }
        }
    }

    /// Shows `visit` each solution until the `solutions` or the `conflicts` are spent, and says whether that was all.
    pub fn visit(&mut self, solutions: u64, conflicts: u64, mut visit: impl FnMut(&Solution)) -> Result<bool, Error> {
        while self.listed < solutions && self.tally().conflicts < conflicts {
            match self.slice(u64::MAX, conflicts - self.tally().conflicts)? {
                Event::Solution(solution) => {
                    self.listed += 1;
                    visit(&solution);
                }
                Event::Paused => {}
                Event::Exhausted => return Ok(true),
            }
        }
        Ok(false)
    }

    /// Counts until the solutions found, or the dead ends, reach `limit`, and says whether they have run out.
    pub fn count(&mut self, limit: u64) -> Result<bool, Error> {
        loop {
            let Tally { found, conflicts, .. } = self.tally();
            if found >= limit || conflicts >= limit {
                return Ok(false);
            }
            if let Event::Exhausted = self.slice(limit - found, limit - conflicts)? {
                return Ok(true);
            }
            self.report();
        }
    }

    fn slice(&mut self, solutions: u64, conflicts: u64) -> Result<Event, Error> {
        let driver = match &mut self.driver {
            Some(driver) => driver,
            None => {
                let Some(within) = self.subproblems.get(self.finished) else { return Ok(Event::Exhausted) };
                let job = Job { model: self.solver.model, task: self.task, method: self.solver.method, within };
                self.driver.insert(Driver::new(&self.solver, job)?)
            }
        };
        match driver.slice(solutions, conflicts)? {
            Event::Exhausted if self.finished + 1 < self.subproblems.len() => {
                self.method = driver.method();
                (self.earlier, self.earlier_total) = (self.tally(), self.total());
                (self.finished, self.driver) = (self.finished + 1, None);
                Ok(Event::Paused)
            }
            event => Ok(event),
        }
    }

    fn report(&mut self) {
        if self.reporter.is_watched() && self.reporter.is_due(self.tally().work) {
            self.reporter.tell(&Snapshot {
                share_done: Some(self.progress().share_done).filter(|_| self.stats().method != Method::Learning),
                solutions: if matches!(self.task, Task::Count) { self.total() } else { self.listed.into() },
                objective: self.best,
                stats: self.stats(),
            });
        }
    }

    pub fn tally(&self) -> Tally {
        self.driver.as_ref().map_or(Tally::default(), Driver::tally) + self.earlier
    }

    /// The solutions that have been counted.
    pub fn total(&self) -> BigUint {
        self.driver.as_ref().map_or(BigUint::ZERO, Driver::total) + &self.earlier_total
    }

    pub fn stats(&self) -> Stats {
        let Tally { nodes, conflicts, .. } = self.tally();
        Stats { method: self.driver.as_ref().map_or(self.method, Driver::method), nodes, conflicts }
    }

    pub fn progress(&self) -> Progress {
        let within = self.driver.as_ref().map_or(0.0, |driver| driver.progress().share_done);
        let share_done = (self.finished as f64 + within) / self.subproblems.len().max(1) as f64;
        Progress { work: self.tally().work, share_done }
    }
}
