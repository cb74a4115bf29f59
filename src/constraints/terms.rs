//! Reading the terms of a constraint from the values of its scope.

use crate::expr::Expr;
use crate::kernel::IntVar;
use crate::model::Post;

pub(super) fn collect<T: Into<Expr>>(terms: impl IntoIterator<Item = T>) -> Vec<Expr> {
    terms.into_iter().map(Into::into).collect()
}

/// Each term as "it is not 0".
pub(super) fn conditions<T: Into<Expr>>(terms: impl IntoIterator<Item = T>) -> Vec<Expr> {
    terms.into_iter().map(|term| term.into().truth()).collect()
}

/// Whether there is a term for each of the `needed` nodes or edges. If not, the constraint is rejected.
pub(super) fn has_one_each(post: &mut Post, terms: &[Expr], needed: usize, kind: &str) -> bool {
    if terms.len() != needed {
        post.reject(format!("there should be {needed} terms, one for each {kind}, not {}", terms.len()));
    }
    terms.len() == needed
}

pub(super) fn scope_of<'e>(terms: impl IntoIterator<Item = &'e Expr>) -> Vec<IntVar> {
    let terms = terms.into_iter();
    let mut scope = Vec::with_capacity(terms.size_hint().0);
    terms.for_each(|term| term.variables(&mut scope));
    scope
}

/// Evaluates terms in the order in which [`scope_of`] was given them.
pub(super) struct Reader<'v>(std::slice::Iter<'v, i64>);

impl<'v> Reader<'v> {
    pub fn new(values: &'v [i64]) -> Self {
        Self(values.iter())
    }

    pub fn value(&mut self, term: &Expr) -> Option<i64> {
        term.evaluate(&mut |_| *self.0.next().expect("a value for each variable of the scope"))
    }

    /// `None` if any is undefined.
    pub fn values(&mut self, terms: &[Expr]) -> Option<Vec<i64>> {
        let mut values = Vec::with_capacity(terms.len());
        terms.iter().try_for_each(|term| self.value(term).map(|value| values.push(value))).map(|()| values)
    }

    pub fn truths(&mut self, conditions: &[Expr]) -> Vec<bool> {
        conditions.iter().map(|condition| self.value(condition) == Some(1)).collect()
    }
}

pub(super) fn are_distinct<T: Ord>(mut values: Vec<T>) -> bool {
    values.sort_unstable();
    values.windows(2).all(|pair| pair[0] != pair[1])
}
