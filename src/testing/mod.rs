//! Tries constraints against their own meaning, by brute force.
//!
//! [`check()`] does so for one constraint on cases that it makes, and [`audit`] for a model of yours.

mod brute_force;
mod case;
mod check;
mod dives;
mod division;
mod goals;
mod shrink;

use fastrand::Rng;
use num_bigint::BigUint;

use crate::model::{Error, Model};
use crate::solver::{Method, Solver};

pub use case::Case;
pub use check::{Failure, check, check_seeds};

pub use division::audit_division;

/// What an [`audit`] found wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// Propagation removed a solution, given here as the values of the variables.
    #[error("propagation lost the solution {0:?}")]
    LostSolution(Vec<i64>),
    /// Propagation accepted values that are no solution.
    #[error("propagation accepted {0:?}, which is no solution")]
    AcceptedNonSolution(Vec<i64>),
    /// An explanation rules out a solution.
    #[error("an explanation rules out the solution {0:?}")]
    UnsoundExplanation(Vec<i64>),
    /// An explanation cites a fact that did not hold yet.
    #[error("an explanation cites a fact that did not hold yet")]
    EarlyExplanation,
    /// Propagation went wrong after backtracking, and goes right when a new search takes the same decisions.
    #[error("{0}, but only after backtracking; state that follows the search belongs in a `Reversible`")]
    StateNotRestored(Box<Fault>),
    /// The sweep counts otherwise than backtracking does.
    #[error("an automaton counts {swept} solutions, but there are {searched}")]
    WrongAutomaton {
        /// By the sweep.
        swept: BigUint,
        /// By backtracking.
        searched: BigUint,
    },
    /// The fault goes away when the scope holds each variable only once.
    #[error("{0}, but only when a variable is repeated; see `IntVar::aliases`")]
    RepeatedVariable(Box<Fault>),
    /// A method gave another answer than brute force.
    #[error("{0}")]
    Disagreement(String),
    /// The model has too many assignments to try them all.
    #[error("the model has more than {} assignments", brute_force::MOST_ASSIGNMENTS)]
    TooLarge,
    /// Solving failed.
    #[error(transparent)]
    Error(#[from] Error),
}

/// Checks all that the constraints of `model` do against their
/// [`is_satisfied`](crate::Constraint::is_satisfied): their pruning and their explanations under
/// random decisions and backtracking, and then every goal under every method.
///
/// A model of one constraint is the sharpest test of it. The same seed makes the same trials.
///
/// ```
/// use pleiad::prelude::*;
///
/// let mut model = Model::new();
/// let [a, b] = [(); 2].map(|()| model.int(-3..=3));
/// model.add(AllDifferent::of([a + 1, b * b, a - b]));
/// assert_eq!(pleiad::testing::audit(&model, 1), Ok(()));
/// ```
pub fn audit(model: &Model, seed: u64) -> Result<(), Fault> {
    let solutions = brute_force::solutions(model)?;
    let mut rng = Rng::with_seed(seed);
    for learning in [false, true] {
        dives::check(model, &solutions, learning, &mut rng)?;
    }
    goals::check(model, &solutions, &mut rng).map_err(|fault| blame_automaton(model).unwrap_or(fault))
}

fn blame_automaton(model: &Model) -> Option<Fault> {
    let count = |method| Solver::new(model).method(method).count().ok()?.complete();
    let (swept, searched) = (count(Method::Sweep)?, count(Method::DepthFirst)?);
    (swept != searched).then_some(Fault::WrongAutomaton { swept, searched })
}
