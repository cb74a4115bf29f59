//! What the methods have in common: each steps from one solution to the next.

use std::ops::{Add, Sub};
use std::panic::{AssertUnwindSafe, catch_unwind};

use num_bigint::BigUint;

use super::bookmark::{Bookmark, Divisible};
use super::objective::Objective;
use super::shard::Atom;
use super::{Method, Stats, choose};
use crate::expr::Expr;
use crate::kernel::{IntVar, Limits, Stop};
use crate::model::{Error, Model, Solution, Verifier};

/// What a search is for.
#[derive(Clone, Copy)]
pub(super) enum Task<'e> {
    /// One solution, or two.
    Find,
    /// Solutions in the order of their answers.
    Ordered,
    /// Every solution.
    List,
    /// Every solution, though one may stand for many.
    Count,
    /// Ever better solutions.
    Improve { objective: &'e Expr, upward: bool },
}

impl<'e> Task<'e> {
    pub fn expression(self) -> Option<&'e Expr> {
        if let Self::Improve { objective, .. } = self { Some(objective) } else { None }
    }

    /// `x` is the variable that the expression was lowered to.
    pub fn objective(self, x: Option<IntVar>) -> Option<Objective> {
        Some(Objective::new(x?, matches!(self, Self::Improve { upward: true, .. })))
    }
}

/// All that it takes to set up a search.
#[derive(Clone, Copy)]
pub(super) struct Job<'m> {
    pub model: &'m Model,
    pub task: Task<'m>,
    pub method: Method,
    /// Only the solutions in which these hold are wanted.
    pub within: &'m [Atom],
}

impl<'m> Job<'m> {
    pub fn start(self, limits: &Limits) -> Result<Checked<'m>, Error> {
        Ok(Checked::new(self.model, choose::search(self, limits)?))
    }

    /// The size of a solution, if the job lists them.
    pub fn solution_bytes(self) -> u64 {
        let words = if matches!(self.task, Task::List) { self.model.store.words.len() + 4 } else { 0 };
        (words * size_of::<u64>()) as u64
    }
}

/// What one search, or several together, have done.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    /// Solutions, each of which may stand for many.
    pub found: u64,
    pub nodes: u64,
    pub conflicts: u64,
    pub work: u64,
}

impl Tally {
    fn combine(self, other: Self, by: fn(u64, u64) -> u64) -> Self {
        Self {
            found: by(self.found, other.found),
            nodes: by(self.nodes, other.nodes),
            conflicts: by(self.conflicts, other.conflicts),
            work: by(self.work, other.work),
        }
    }
}

impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.combine(other, u64::add)
    }
}

impl Sub for Tally {
    type Output = Self;

    fn sub(self, earlier: Self) -> Self {
        self.combine(earlier, u64::sub)
    }
}

/// What a search has to do first when it is next advanced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Unstarted,
    Searching,
    AtSolution,
}

/// Where a search has got to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Step {
    Solution,
    Exhausted,
    /// It has met as many conflicts as it was allowed, and can go on.
    Paused,
}

/// How far a search has got.
#[derive(Clone, Copy)]
pub(super) struct Progress {
    /// In the units of the meter.
    pub work: u64,
    /// An estimate from 0 to 1. It is 0 if the search cannot tell.
    pub share_done: f64,
}

impl Progress {
    pub fn work_left(self) -> u64 {
        (self.work as f64 / self.share_done - self.work as f64) as u64
    }

    /// Takes all the branches of a node to be alike. `path` has, for each node from the root down,
    /// how many branches have been begun and how many there are.
    pub fn along(path: impl DoubleEndedIterator<Item = (u32, u32)>, work: u64) -> Self {
        let within =
            |below: f64, (begun, all): (u32, u32)| (f64::from(begun.max(1) - 1) + below) / f64::from(all.max(1));
        Self { work, share_done: path.rev().fold(0.5, within) }
    }
}

pub(super) trait Search {
    /// Moves to the next solution, which has different answers, or else a better objective, than all before it.
    fn advance(&mut self, conflict_limit: u64) -> Result<Step, Stop>;

    /// The store's words at the current solution.
    fn words(&mut self) -> &[u64];

    fn stats(&self) -> Stats;

    fn progress(&self) -> Progress;

    /// Another search has found a solution with this objective, so every later one has to be better.
    fn outdo(&mut self, _value: i64) {}

    /// How many solutions each one stands for.
    fn multiplicity(&self) -> BigUint {
        1u32.into()
    }

    /// Itself, if it can share its work now.
    fn divisible(&mut self) -> Option<&mut dyn Divisible> {
        None
    }

    /// The constraint whose code ran last.
    fn running(&self) -> Option<usize> {
        None
    }
}

/// A search whose solutions are checked, and whose panics are blamed on their constraint.
pub(super) struct Checked<'m, S: ?Sized = dyn Search + 'm> {
    pub model: &'m Model,
    pub search: Box<S>,
    verifier: Verifier,
    /// The solutions that its slices have come to.
    pub found: u64,
}

impl<'m, S: Search + ?Sized> Checked<'m, S> {
    pub fn new(model: &'m Model, search: Box<S>) -> Self {
        Self { model, verifier: Verifier::default(), search, found: 0 }
    }

    pub fn tally(&self) -> Tally {
        let Stats { nodes, conflicts, .. } = self.stats();
        Tally { found: self.found, nodes, conflicts, work: self.search.progress().work }
    }

    /// # Panics
    /// If the search is not one that backtracks.
    pub fn divisible(&mut self) -> &mut dyn Divisible {
        self.search.divisible().expect("only a search that backtracks is shared")
    }

    pub fn resume(&mut self, bookmark: &Bookmark) -> Result<(), Error> {
        self.guarded(|search| search.divisible().expect("only a search that backtracks is shared").resume(bookmark))
    }

    pub fn stats(&self) -> Stats {
        self.search.stats()
    }

    fn guarded<T>(&mut self, run: impl FnOnce(&mut S) -> Result<T, Stop>) -> Result<T, Error> {
        let result = catch_unwind(AssertUnwindSafe(|| run(&mut *self.search)));
        Ok(result.map_err(|panic| self.model.blame(panic, self.search.running()))??)
    }

    pub fn advance(&mut self, conflict_limit: u64) -> Result<Step, Error> {
        self.guarded(|search| search.advance(conflict_limit))
    }

    /// The solution that the search is at.
    pub fn solution(&mut self) -> Result<Solution, Error> {
        let solution = Solution::new(self.model, self.search.words());
        self.verifier.verify(self.model, &solution).map(|()| solution)
    }

    /// Goes on to the next solution, or pauses after so many more dead ends. A count passes over
    /// solutions, and pauses after so many more of those too.
    pub fn slice(&mut self, task: Task, solutions: u64, conflicts: u64) -> Result<Step, Error> {
        let conflict_limit = self.stats().conflicts + conflicts;
        if !matches!(task, Task::Count) {
            return self.advance(conflict_limit).inspect(|&step| self.found += u64::from(step == Step::Solution));
        }
        // Checking each solution would cost more than finding it, so the checks grow ever further apart.
        let next_check = 1 << (self.found.checked_ilog2().map_or(0, |power| power + 2) & !1);
        let (mut found, limit) = (self.found, (self.found + solutions).min(next_check));
        let step = self.guarded(|search| {
            loop {
                let step = search.advance(conflict_limit)?;
                found += u64::from(step == Step::Solution);
                if step != Step::Solution || found == limit {
                    return Ok(step);
                }
            }
        });
        self.found = found;
        match step? {
            Step::Solution if found == next_check => self.solution().map(|_| Step::Paused),
            Step::Solution => Ok(Step::Paused),
            step => Ok(step),
        }
    }
}
