//! Expressions over variables: what rules say, before any of it becomes a propagator.

mod arithmetic;
mod evaluate;
mod logic;
mod node;
mod variables;

use std::sync::Arc;

use crate::kernel::{BoolVar, IntVar, Variable};

pub(crate) use evaluate::{Interval, apply_binary, binary_bounds, saturate};
pub(crate) use node::{Binary, Node, Op};

/// An integer or Boolean expression over variables. It is cheap to clone.
///
/// Build one with `+ - *`, with `! & |` for logic, and with the methods here. A Boolean counts as 0
/// or 1, and an integer is true unless it is 0. Division by zero and a missing index are
/// *undefined*, which makes the nearest enclosing comparison false.
///
/// ```
/// use pleiad::prelude::*;
///
/// let mut model = Model::new();
/// let [a, b, c] = [(); 3].map(|()| model.int(1..=20));
/// model.require((a * a + b * b).equals(c * c) & a.less(b));
/// assert_eq!(Solver::new(&model).count()?.complete(), Some(6u32.into()));
/// # Ok::<(), pleiad::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expr(pub(crate) Tree);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Tree {
    /// A variable, a view of one, or a constant.
    Leaf(IntVar),
    Node(Arc<Node>),
}

impl Expr {
    /// The value, if the expression mentions no variable and is defined.
    #[inline]
    pub fn as_constant(&self) -> Option<i64> {
        self.as_variable()?.as_constant()
    }

    /// The variable or view that the expression is, if it is nothing more.
    #[inline]
    pub fn as_variable(&self) -> Option<IntVar> {
        match self.0 {
            Tree::Leaf(x) => Some(x),
            Tree::Node(_) => None,
        }
    }

    /// Whether the expression is always 0 or 1 by its form alone.
    #[inline]
    pub fn is_boolean(&self) -> bool {
        self.as_literal().is_some() || self.node().is_some_and(|node| node.op.is_boolean())
    }

    /// Appends each variable, as often as it occurs, in the order in which [`evaluate`](Self::evaluate) asks.
    pub fn variables(&self, into: &mut Vec<IntVar>) {
        self.for_each_variable(&mut |x| into.push(x));
    }

    pub(crate) fn for_each_variable(&self, visit: &mut impl FnMut(IntVar)) {
        match &self.0 {
            Tree::Leaf(x) if x.slot == 0 => {}
            Tree::Leaf(x) => visit(*x),
            Tree::Node(node) => node.args.iter().for_each(|arg| arg.for_each_variable(visit)),
        }
    }

    #[inline]
    pub(crate) fn as_literal(&self) -> Option<BoolVar> {
        let x = self.as_variable()?;
        match x.as_constant() {
            Some(value) => (0..=1).contains(&value).then(|| BoolVar::constant(value == 1)),
            None => x.as_flag(),
        }
    }

    #[inline]
    pub(crate) fn node(&self) -> Option<&Node> {
        match &self.0 {
            Tree::Leaf(_) => None,
            Tree::Node(node) => Some(node),
        }
    }
}

impl<V: Variable> From<V> for Expr {
    #[inline]
    fn from(x: V) -> Self {
        let x = x.view();
        Self(Tree::Leaf(x.as_constant().map_or(x, IntVar::constant)))
    }
}

impl From<i64> for Expr {
    #[inline]
    fn from(value: i64) -> Self {
        Self(Tree::Leaf(IntVar::constant(value)))
    }
}

/// This is what lets a bare literal such as `3` stand for an expression.
impl From<i32> for Expr {
    fn from(value: i32) -> Self {
        i64::from(value).into()
    }
}

impl From<bool> for Expr {
    #[inline]
    fn from(value: bool) -> Self {
        i64::from(value).into()
    }
}

impl From<&Expr> for Expr {
    #[inline]
    fn from(expr: &Expr) -> Self {
        expr.clone()
    }
}
