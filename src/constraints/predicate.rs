//! A constraint made from a closure.

use super::terms::{Reader, collect, scope_of};
use crate::expr::Expr;
use crate::kernel::IntVar;
use crate::model::{Constraint, Post};

/// A closure accepts the values of some terms. It prunes as any [`Constraint`] with only a meaning does.
///
/// ```
/// use pleiad::prelude::*;
///
/// let mut model = Model::new();
/// let [tens, units] = [(); 2].map(|()| model.int(1..=9));
/// let is_prime = |n: i64| (2..n).all(|divisor| n % divisor != 0);
/// model.add(Predicate::new([10 * tens + units, 10 * units + tens], move |both| both.iter().all(|&n| is_prime(n))));
/// assert_eq!(Solver::new(&model).count()?.complete(), Some(9u32.into()));
/// # Ok::<(), pleiad::Error>(())
/// ```
#[derive(Clone)]
pub struct Predicate<F> {
    terms: Vec<Expr>,
    /// Whether the values of the scope are those of the terms.
    is_plain: bool,
    accepts: F,
}

impl<F: Fn(&[i64]) -> bool + Send + Sync + 'static> Predicate<F> {
    /// `accepts` is given a value for each of `terms`. An undefined term breaks the constraint.
    pub fn new<T: Into<Expr>>(terms: impl IntoIterator<Item = T>, accepts: F) -> Self {
        let terms = collect(terms);
        let is_plain = terms.iter().all(|term| term.as_variable().is_some() && term.as_constant().is_none());
        Self { terms, is_plain, accepts }
    }
}

impl<F: Fn(&[i64]) -> bool + Send + Sync + 'static> Constraint for Predicate<F> {
    fn scope(&self) -> Vec<IntVar> {
        scope_of(&self.terms)
    }

    fn is_satisfied(&self, values: &[i64]) -> bool {
        if self.is_plain {
            return (self.accepts)(values);
        }
        Reader::new(values).values(&self.terms).is_some_and(|values| (self.accepts)(&values))
    }

    fn post(&self, post: &mut Post) {
        self.terms.iter().for_each(|term| post.check_range(term));
        post.by_checking();
    }
}
