//! No two terms are equal.

use super::terms::{Reader, are_distinct, collect, scope_of};
use crate::expr::Expr;
use crate::kernel::IntVar;
use crate::model::{Constraint, Post};

/// No two terms are equal. Shifted variables and differences of two variables cost no more than plain ones.
///
/// ```
/// use pleiad::prelude::*;
///
/// let mut model = Model::new();
/// let files = [(); 6].map(|()| model.int(0..6));
/// for slope in [-1, 0, 1] {
///     model.add(AllDifferent::of((0..).zip(files).map(|(rank, file)| file + slope * rank)));
/// }
/// assert_eq!(Solver::new(&model).count()?.complete(), Some(4u32.into()));
/// # Ok::<(), pleiad::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct AllDifferent(Vec<Expr>);

impl AllDifferent {
    /// A term that is listed twice leaves no solution.
    pub fn of<T: Into<Expr>>(terms: impl IntoIterator<Item = T>) -> Self {
        Self(collect(terms))
    }
}

impl Constraint for AllDifferent {
    fn scope(&self) -> Vec<IntVar> {
        scope_of(&self.0)
    }

    fn is_satisfied(&self, values: &[i64]) -> bool {
        Reader::new(values).values(&self.0).is_some_and(are_distinct)
    }

    fn post(&self, post: &mut Post) {
        post.distinct(&self.0);
    }
}
