//! What can go wrong in solving.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use super::Model;
use crate::expr::Node;
use crate::kernel::Stop;

/// Why a model could not be solved. Having no solution is an answer, not an error.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A variable or an expression can pass [`MAX_VALUE`](crate::MAX_VALUE).
    #[error("overflow: a value here can lie outside -2^61..=2^61, the limit for variables and expressions")]
    Overflow {
        /// The constraint that holds the expression, if one does.
        constraint: Option<usize>,
    },
    /// An expression is past the limit on depth or on size.
    #[error("an expression here is past the limit of {} levels or {} terms", Node::MAX_DEPTH, Node::MAX_SIZE)]
    TooLarge {
        /// The constraint that holds the expression, if one does.
        constraint: Option<usize>,
    },
    /// A constraint refused its arguments.
    #[error("{reason}")]
    Invalid {
        /// Which one.
        constraint: Option<usize>,
        /// What is wrong with them.
        reason: String,
    },
    /// A constraint panicked, or its propagator disagrees with its meaning.
    #[error("the constraint `{name}` is faulty: {reason}")]
    Faulty {
        /// Which one.
        constraint: usize,
        /// Its [`name`](crate::Constraint::name).
        name: String,
        /// What it did.
        reason: String,
    },
    /// A limit ended a stream of solutions. The other goals give [`Outcome::Stopped`](crate::Outcome::Stopped).
    #[error("stopped by {0}")]
    Stopped(Stop),
}

impl Error {
    /// The constraint at fault, as [`Model::add`] numbered it.
    pub fn constraint(&self) -> Option<usize> {
        match *self {
            Self::Overflow { constraint } | Self::TooLarge { constraint } | Self::Invalid { constraint, .. } => {
                constraint
            }
            Self::Faulty { constraint, .. } => Some(constraint),
            Self::Stopped(_) => None,
        }
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// A panic that is no constraint's, whichever ran last.
struct Blameless(Box<dyn std::any::Any + Send>);

/// Runs a user's code that is not a constraint's in the middle of a search.
pub(super) fn without_blame<T>(run: impl FnOnce() -> T) -> T {
    catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|panic| resume_unwind(Box::new(Blameless(panic))))
}

impl Model {
    pub(crate) fn fault(&self, constraint: usize, reason: String) -> Error {
        Error::Faulty { constraint, name: self.constraints[constraint].constraint.name().into(), reason }
    }

    /// Runs a constraint's code, and turns a panic into an error that names the `culprit`.
    pub(crate) fn blame_panic<T>(
        &self,
        run: impl FnOnce() -> T,
        culprit: impl FnOnce() -> Option<usize>,
    ) -> Result<T, Error> {
        catch_unwind(AssertUnwindSafe(run)).map_err(|panic| self.blame(panic, culprit()))
    }

    /// A panic that is no constraint's goes on unwinding.
    pub(crate) fn blame(&self, panic: Box<dyn std::any::Any + Send>, culprit: Option<usize>) -> Error {
        let panic = match panic.downcast::<Blameless>() {
            Ok(blameless) => resume_unwind(blameless.0),
            Err(panic) => panic,
        };
        let Some(culprit) = culprit.filter(|&culprit| culprit < self.constraints.len()) else { resume_unwind(panic) };
        self.fault(culprit, format!("it panicked: {}", panic_message(&*panic)))
    }
}

pub(crate) fn panic_message(panic: &(dyn std::any::Any + Send)) -> &str {
    let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    message.unwrap_or("no message")
}
