//! An expression is true.

use super::terms::{Reader, scope_of};
use crate::expr::Expr;
use crate::kernel::IntVar;
use crate::model::{Automaton, Constraint, Order, Post};

/// The expression is true. [`Model::require`](crate::model::Model::require) adds one.
#[derive(Clone, Debug)]
pub struct Require(Expr);

impl Require {
    /// An integer counts as true unless it is 0.
    pub fn new(condition: impl Into<Expr>) -> Self {
        Self(condition.into().truth())
    }
}

impl Constraint for Require {
    fn scope(&self) -> Vec<IntVar> {
        scope_of([&self.0])
    }

    fn is_satisfied(&self, values: &[i64]) -> bool {
        Reader::new(values).value(&self.0) == Some(1)
    }

    fn post(&self, post: &mut Post) {
        post.require(&self.0);
    }

    fn automaton(&self, order: &mut Order) -> Option<Box<dyn Automaton>> {
        order.require(&self.0);
        Some(Box::new(()))
    }
}
