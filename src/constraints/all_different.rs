//! No two terms are equal.

use super::automata::used;
use super::distinct_lists::post_distinct_lists;
use super::terms::{Reader, are_distinct, collect, scope_of};
use crate::expr::Expr;
use crate::kernel::IntVar;
use crate::model::{Automaton, Constraint, Order, Post};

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
pub struct AllDifferent(Items);

#[derive(Clone, Debug)]
enum Items {
    Terms(Vec<Expr>),
    Lists(Vec<Vec<Expr>>),
}

impl AllDifferent {
    /// A term that is listed twice leaves no solution.
    pub fn of<T: Into<Expr>>(terms: impl IntoIterator<Item = T>) -> Self {
        Self(Items::Terms(collect(terms)))
    }

    /// No two of `lists` have the same length and the same value at every place.
    pub fn lists<T: Into<Expr>>(lists: impl IntoIterator<Item = impl IntoIterator<Item = T>>) -> Self {
        Self(Items::Lists(lists.into_iter().map(collect).collect()))
    }
}

impl Constraint for AllDifferent {
    fn scope(&self) -> Vec<IntVar> {
        match &self.0 {
            Items::Terms(terms) => scope_of(terms),
            Items::Lists(lists) => scope_of(lists.iter().flatten()),
        }
    }

    fn is_satisfied(&self, values: &[i64]) -> bool {
        let mut reader = Reader::new(values);
        match &self.0 {
            Items::Terms(terms) => reader.values(terms).is_some_and(are_distinct),
            Items::Lists(lists) => {
                lists.iter().map(|list| reader.values(list)).collect::<Option<_>>().is_some_and(are_distinct)
            }
        }
    }

    fn post(&self, post: &mut Post) {
        match &self.0 {
            Items::Terms(terms) => post.distinct(terms),
            Items::Lists(lists) => {
                let lists = lists.iter().map(|list| list.iter().map(|term| post.int(term)).collect()).collect();
                post_distinct_lists(post, lists);
            }
        }
    }

    fn automaton(&self, order: &mut Order) -> Option<Box<dyn Automaton>> {
        let Items::Terms(terms) = &self.0 else { return None };
        used::distinct(order, terms)
    }
}
