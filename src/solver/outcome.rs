//! What a solver answers.

use std::fmt;

use crate::kernel::Stop;
use crate::model::{Error, Solution};

/// An answer, or as much of one as there was when a limit was reached.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Outcome<T> {
    /// The search ran to its end.
    Complete(T),
    /// The search was stopped.
    Stopped {
        /// Which limit stopped it.
        why: Stop,
        /// A lower bound on a count, the best solution so far, or the solutions seen. It proves nothing absent.
        so_far: T,
    },
}

impl<T> Outcome<T> {
    /// The answer, unless the search was stopped.
    pub fn complete(self) -> Option<T> {
        match self {
            Self::Complete(answer) => Some(answer),
            Self::Stopped { .. } => None,
        }
    }

    /// As much of an answer as there is, and the limit that cut it short.
    pub(crate) fn into_parts(self) -> (T, Option<Stop>) {
        match self {
            Self::Complete(answer) => (answer, None),
            Self::Stopped { why, so_far } => (so_far, Some(why)),
        }
    }

    /// The answer, or else the stop as an error, for a search that is one step of a longer task.
    pub(crate) fn or_stop(self) -> Result<T, Error> {
        match self {
            Self::Complete(answer) => Ok(answer),
            Self::Stopped { why, .. } => Err(why.into()),
        }
    }
}

impl<T: Default> Outcome<T> {
    /// What `answer` leaves in its argument, whether it ends or is stopped.
    pub(crate) fn of(answer: impl FnOnce(&mut T) -> Result<(), Error>) -> Result<Self, Error> {
        let mut so_far = T::default();
        match answer(&mut so_far) {
            Ok(()) => Ok(Self::Complete(so_far)),
            Err(Error::Stopped(why)) => Ok(Self::Stopped { why, so_far }),
            Err(error) => Err(error),
        }
    }
}

impl<T> Outcome<Option<T>> {
    /// What a complete search found. This is `None` too if it was stopped.
    pub fn found(self) -> Option<T> {
        self.complete().flatten()
    }
}

/// A solution, and the value of the objective there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Optimum {
    /// The solution.
    pub solution: Solution,
    /// Its value.
    pub objective: i64,
}

/// Whether a model has exactly one solution.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Verdict {
    /// It has none.
    #[default]
    None,
    /// It has this one alone.
    Unique(Solution),
    /// It has these two at least.
    Multiple(Solution, Solution),
}

/// A way to search. All give the same counts, optima and verdicts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Whichever suits the model and the goal. The choice never depends on the clock.
    #[default]
    Auto,
    /// Backtracking with propagation.
    DepthFirst,
    /// Backtracking on bit sets, for a model that only says which values exclude each other and
    /// which are needed. On any other model it is [`DepthFirst`](Self::DepthFirst).
    Cover,
    /// Clause learning: each dead end is explained, and the explanation kept.
    Learning,
    /// Counting across the model without listing its solutions, by the constraints' [automata](crate::Automaton).
    /// For any other goal, with an open helper or at the memory cap, it is the search that [`Auto`](Self::Auto) picks.
    Sweep,
}

impl Method {
    /// Every method.
    pub const ALL: [Self; 5] = [Self::Auto, Self::DepthFirst, Self::Cover, Self::Learning, Self::Sweep];

    /// What the command line calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::DepthFirst => "depth-first",
            Self::Cover => "cover",
            Self::Learning => "learning",
            Self::Sweep => "sweep",
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// What the latest search did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The method that gave the answer.
    pub method: Method,
    /// The decisions tried or, in a sweep, the states.
    pub nodes: u64,
    /// The dead ends met.
    pub conflicts: u64,
}

impl Stats {
    /// This and then a `later` search, whose method it names.
    pub(crate) fn then(self, later: Self) -> Self {
        Self { nodes: self.nodes + later.nodes, conflicts: self.conflicts + later.conflicts, ..later }
    }
}
