//! Tries a small model against the meaning of its constraints, by brute force.

mod brute_force;
mod dives;
mod goals;

use fastrand::Rng;

use crate::model::{Error, Model};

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
    goals::check(model, &solutions, &mut rng)
}
