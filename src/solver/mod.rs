//! Answers questions about a model, by whichever method suits it.

mod branching;
mod choose;
mod counting;
mod cover;
mod depth_first;
mod incremental;
mod learning;
mod objective;
mod outcome;
mod random;
mod search;
mod sweep;

use num_bigint::BigUint;

use crate::expr::Expr;
use crate::kernel::Limits;
use crate::model::{Error, Model, Shortcuts, Solution};
use search::{Checked, Task};

pub use incremental::{Assuming, Incremental};
pub use outcome::{Method, Optimum, Outcome, Stats, Verdict};
pub use random::Sample;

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
    stats: Stats,
}

impl<'m> Solver<'m> {
    /// A solver with no deadline, which chooses its own method.
    pub fn new(model: &'m Model) -> Self {
        Self { model, limits: Limits::default(), method: Method::Auto, stats: Stats::default() }
    }

    /// Sets when to give up.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Overrides the choice of method.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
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
                    Some(longer) => model.verify(&longer).map(|()| Some(longer))?,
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
        Outcome::of(|total| self.count_into(total))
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
        let mut state = Some(self.start(Task::List));
        std::iter::from_fn(move || {
            let step = state.take()?.and_then(|mut search| {
                let next = search.next();
                self.stats = search.stats();
                state = matches!(next, Ok(Some(_))).then_some(Ok(search));
                next
            });
            step.transpose()
        })
    }

    /// Searches only the solutions that have none of `shortcuts`.
    fn find<T: Default>(
        &mut self,
        shortcuts: Option<Shortcuts>,
        answer: impl FnOnce(&mut Checked, &mut T) -> Result<(), Error>,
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

    fn start<'t>(&mut self, task: Task<'t>) -> Result<Checked<'t>, Error>
    where
        'm: 't,
    {
        self.stats = Stats { method: self.method, ..Stats::default() };
        Ok(Checked { model: self.model, search: choose::search(self.model, task, self.method, &self.limits)? })
    }

    fn run<T: Default>(
        &mut self,
        task: Task,
        answer: impl FnOnce(&mut Checked, &mut T) -> Result<(), Error>,
    ) -> Result<Outcome<T>, Error> {
        Outcome::of(|so_far| {
            let mut search = self.start(task)?;
            let result = answer(&mut search, so_far);
            self.stats = search.stats();
            result
        })
    }
}
