//! Answers questions about a model, by whichever method suits it.

mod bookmark;
mod branching;
mod choose;
mod counting;
mod cover;
mod depth_first;
mod driver;
mod free;
mod incremental;
mod learning;
mod objective;
mod outcome;
mod random;
mod run;
mod search;
mod shard;
mod sweep;
mod threads;
mod turns;
mod watch;

use num_bigint::BigUint;

use crate::expr::Expr;
use crate::kernel::Limits;
use crate::model::{Error, Model, Shortcuts, Solution, Verifier};
use run::{Run, WHOLE};
use search::Task;
use shard::Subproblem;
use threads::Pace;
use watch::Watcher;

pub use incremental::{Assuming, Incremental};
pub use outcome::{Method, Optimum, Outcome, Stats, Verdict};
pub use random::Sample;
pub use shard::{InvalidPart, Part, Shard};
#[cfg(feature = "cli")]
pub(crate) use threads::{thread_count, worker_thread};
pub use watch::Snapshot;

/// Answers questions about a [`Model`]. Each starts afresh, and every solution that it gives has
/// been checked against [`is_satisfied`](crate::Constraint::is_satisfied).
///
/// ```
/// use pleiad::prelude::*;
///
/// let mut model = Model::new();
/// let [width, height] = [(); 2].map(|()| model.int(1..=20));
/// model.require((width * 2 + height).at_most(24));
///
/// let mut solver = Solver::new(&model);
/// assert_eq!(solver.maximize(width * height)?.found().unwrap().objective, 72);
/// assert_eq!(solver.count()?.complete(), Some(130u32.into()));
/// # Ok::<(), pleiad::Error>(())
/// ```
#[derive(Clone)]
pub struct Solver<'m> {
    model: &'m Model,
    limits: Limits,
    method: Method,
    threads: usize,
    pace: Pace,
    watcher: Option<Watcher<'m>>,
    stats: Stats,
}

impl<'m> Solver<'m> {
    /// A solver on one thread and with no deadline, which chooses its own method.
    pub fn new(model: &'m Model) -> Self {
        Self {
            model,
            limits: Limits::default(),
            method: Method::Auto,
            threads: 1,
            pace: Pace::USUAL,
            watcher: None,
            stats: Stats::default(),
        }
    }

    /// Sets when to give up.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Overrides the choice of method.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Lets a long backtracking search use this many threads, or with 0 one for each core.
    ///
    /// The results, and their order, are those of one thread. The threads start only after some
    /// milliseconds of work and share the memory limit. Clause learning and the sweep use one.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Starts threads at once, and divides the work at every step.
    pub(crate) fn eager(self) -> Self {
        Self { pace: Pace::EAGER, ..self }
    }

    /// What the latest search did.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// Some solution, if there is one.
    pub fn any(&mut self) -> Result<Outcome<Option<Solution>>, Error> {
        let shortcuts = Shortcuts::of(self.model)?;
        self.find(shortcuts, |search, found| search.next().map(|next| *found = next))
    }

    /// The least solution, comparing variables in the order in which they were declared.
    pub fn first(&mut self) -> Result<Outcome<Option<Solution>>, Error> {
        self.run(Task::Ordered, |search, found| search.next().map(|next| *found = next))
    }

    /// Whether there is exactly one solution.
    pub fn check(&mut self) -> Result<Outcome<Verdict>, Error> {
        let (model, shortcuts) = (self.model, Shortcuts::of(self.model)?);
        self.find(shortcuts.clone(), |search, verdict| {
            if let Some(first) = search.next()? {
                *verdict = Verdict::Unique(first.clone());
                let second = match shortcuts.and_then(|shortcuts| shortcuts.undo_one(model, &first)) {
                    Some(longer) => Verifier::default().verify(model, &longer).map(|()| Some(longer))?,
                    None => search.next()?,
                };
                if let Some(second) = second {
                    *verdict = Verdict::Multiple(first, second);
                }
            }
            Ok(())
        })
    }

    /// The number of solutions.
    pub fn count(&mut self) -> Result<Outcome<BigUint>, Error> {
        Outcome::of(|total| self.count_into(total, WHOLE))
    }

    /// A solution with the least value of `objective`, among those where that is defined.
    pub fn minimize(&mut self, objective: impl Into<Expr>) -> Result<Outcome<Option<Optimum>>, Error> {
        self.optimize(&objective.into(), false)
    }

    /// A solution with the greatest value of `objective`, among those where that is defined.
    pub fn maximize(&mut self, objective: impl Into<Expr>) -> Result<Outcome<Option<Optimum>>, Error> {
        self.optimize(&objective.into(), true)
    }

    /// Every solution, each found as it is asked for. An error, [`Error::Stopped`] too, is the last item.
    pub fn solutions(&mut self) -> impl Iterator<Item = Result<Solution, Error>> + use<'_, 'm> {
        self.list(WHOLE)
    }

    /// Shows `visit` the solutions, within so many of them and so many dead ends, and says whether that was all.
    pub(crate) fn visit(
        &mut self,
        solutions: u64,
        conflicts: u64,
        visit: impl FnMut(&Solution),
    ) -> Result<bool, Error> {
        let mut run = Run::new(self, Task::List, WHOLE);
        let is_all = run.visit(solutions, conflicts, visit);
        self.stats = run.stats();
        is_all
    }

    fn list<'s>(
        &'s mut self,
        subproblems: &'s [Subproblem],
    ) -> impl Iterator<Item = Result<Solution, Error>> + use<'s, 'm> {
        let mut state = Some(Run::new(self, Task::List, subproblems));
        std::iter::from_fn(move || {
            let run = state.as_mut()?;
            // The reader may have taken long over the last solution.
            let next = self.limits.check(0).map_err(Error::from).and_then(|()| run.next());
            self.stats = run.stats();
            state.take_if(|_| !matches!(next, Ok(Some(_))));
            next.transpose()
        })
    }

    /// Searches only the solutions that have none of `shortcuts`.
    fn find<T: Default>(
        &mut self,
        shortcuts: Option<Shortcuts>,
        answer: impl FnOnce(&mut Run, &mut T) -> Result<(), Error>,
    ) -> Result<Outcome<T>, Error> {
        let Some(shortcuts) = shortcuts else { return self.run(Task::Find, answer) };
        let mut narrowed = self.model.clone();
        narrowed.add(shortcuts);
        let mut solver = Solver { model: &narrowed, ..self.clone() };
        let outcome = solver.run(Task::Find, answer);
        self.stats = solver.stats;
        outcome
    }

    fn optimize(&mut self, objective: &Expr, upward: bool) -> Result<Outcome<Option<Optimum>>, Error> {
        self.run(Task::Improve { objective, upward }, |search, best| {
            while let Some(solution) = search.next()? {
                let objective = solution.evaluate(objective).expect("the search keeps the objective defined");
                *best = Some(Optimum { solution, objective });
            }
            Ok(())
        })
    }

    fn run<T: Default>(
        &mut self,
        task: Task,
        answer: impl FnOnce(&mut Run, &mut T) -> Result<(), Error>,
    ) -> Result<Outcome<T>, Error> {
        Outcome::of(|so_far| {
            let mut search = Run::new(self, task, WHOLE);
            let result = answer(&mut search, so_far);
            self.stats = search.stats();
            result
        })
    }
}
