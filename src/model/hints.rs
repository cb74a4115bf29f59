//! What to search for, and advice on how.

use std::sync::Arc;

use crate::expr::Expr;
use crate::kernel::{IntVar, Store};

/// The question that a puzzle asks of its model. Each is a method of [`Solver`](crate::Solver).
#[derive(Clone, Debug, Default)]
pub enum Goal {
    /// One solution.
    #[default]
    Any,
    /// The least solution, comparing variables in the order in which they were declared.
    First,
    /// Every solution.
    All,
    /// The number of solutions.
    Count,
    /// A solution with the least value of the expression.
    Minimize(Expr),
    /// A solution with the greatest value of the expression.
    Maximize(Expr),
}

/// A hint: branch on these until all are fixed.
#[derive(Clone, Debug, Default)]
pub struct Branch {
    /// Variables, or expressions over them. One that mentions a helper waits until the answer is fixed.
    pub on: Vec<Expr>,
    /// Which of them comes next.
    pub pick: Pick,
    /// Which of its values comes first.
    pub value: Try,
}

impl Branch {
    /// Branches on `terms` in order, least value first.
    pub fn on<T: Into<Expr>>(terms: impl IntoIterator<Item = T>) -> Self {
        Self { on: terms.into_iter().map(Into::into).collect(), ..Self::default() }
    }
}

/// Which variable to branch on next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pick {
    /// The first that is open.
    #[default]
    InOrder,
    /// The first of those with the fewest values left.
    Smallest,
}

/// The order in which to try a variable's values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Try {
    /// Rising.
    #[default]
    Min,
    /// Falling.
    Max,
    /// The lower half, then the upper half.
    Split,
}

/// What a strategy wants tried first: see [`Model::branch_with`](super::Model::branch_with).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guess {
    /// The variable has this value.
    Equal(IntVar, i64),
    /// The variable is at most this.
    AtMost(IntVar, i64),
    /// The variable is at least this.
    AtLeast(IntVar, i64),
}

impl Guess {
    pub(crate) fn variable(self) -> IntVar {
        let (Self::Equal(x, _) | Self::AtMost(x, _) | Self::AtLeast(x, _)) = self;
        x
    }
}

pub(crate) type Strategy = Arc<dyn Fn(&Store) -> Option<Guess> + Send + Sync>;
