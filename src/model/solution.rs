//! A value for every variable of a model.

use super::Model;
use crate::expr::Expr;
use crate::kernel::{Form, Variable};

/// A value for every variable of a model.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Solution {
    /// The model's share of the store.
    pub(crate) words: Box<[u64]>,
}

impl Solution {
    pub(crate) fn new(model: &Model, words: &[u64]) -> Self {
        let mut solution = Self::of_words(&words[..model.store.words.len()]);
        // A wide variable's value is in its first word. The rest tell only how the search came to it.
        if model.store.has_wide_variables() {
            let spare = (0..).zip(&mut solution.words).filter(|&(slot, _)| model.store.variable_at(slot).is_none());
            spare.for_each(|(_, word)| *word = 0);
        }
        solution
    }

    pub(crate) fn of_words(words: &[u64]) -> Self {
        Self { words: words.into() }
    }

    /// The value of `x`.
    ///
    /// # Panics
    /// It may, if `x` belongs to another model.
    #[inline]
    pub fn get<V: Variable>(&self, x: V) -> V::Value {
        let x = x.view();
        let word = self.words[x.slot as usize];
        V::decode(x.seen_as(if x.form == Form::Wide { word as i64 } else { word.trailing_zeros().into() }))
    }

    /// The value of `expr`, unless it is undefined or no `i64`.
    pub fn evaluate(&self, expr: &Expr) -> Option<i64> {
        expr.evaluate(&mut |x| self.get(x))
    }
}
