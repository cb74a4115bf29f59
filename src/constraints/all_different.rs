//! No two terms are equal.

use super::automata::used;
use super::distinct_lists::post_distinct_lists;
use super::terms::{Reader, are_distinct, collect, conditions, scope_of};
use crate::expr::Expr;
use crate::kernel::{BoolVar, IntVar};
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
    /// Terms, and for each the condition under which it takes part.
    Present(Vec<Expr>, Vec<Expr>),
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

    /// No two of the terms whose conditions are true are equal. There is a condition for each term.
    pub fn only<T: Into<Expr>, C: Into<Expr>>(
        terms: impl IntoIterator<Item = T>,
        present: impl IntoIterator<Item = C>,
    ) -> Self {
        Self(Items::Present(collect(terms), conditions(present)))
    }
}

/// Gives `visit` the places of each two terms that may be equal, and the condition that they are not.
fn rivals(terms: &[Expr], mut visit: impl FnMut(usize, usize, Expr)) {
    // The variables come first, and then the constants, with equal ones side by side.
    let mut order: Vec<(Option<i64>, usize)> = terms.iter().map(Expr::as_constant).zip(0..).collect();
    order.sort_unstable();
    for (at, &(a, first)) in order.iter().enumerate() {
        for &(_, second) in order[at + 1..].iter().take_while(|&&(b, _)| a.is_none() || a == b) {
            visit(first, second, terms[first].clone().differs(&terms[second]));
        }
    }
}

impl Constraint for AllDifferent {
    fn scope(&self) -> Vec<IntVar> {
        match &self.0 {
            Items::Terms(terms) => scope_of(terms),
            Items::Lists(lists) => scope_of(lists.iter().flatten()),
            Items::Present(terms, present) => scope_of(terms.iter().chain(present)),
        }
    }

    fn is_satisfied(&self, values: &[i64]) -> bool {
        let mut reader = Reader::new(values);
        match &self.0 {
            Items::Terms(terms) => reader.values(terms).is_some_and(are_distinct),
            Items::Lists(lists) => {
                lists.iter().map(|list| reader.values(list)).collect::<Option<_>>().is_some_and(are_distinct)
            }
            Items::Present(terms, present) => reader.values(terms).is_some_and(|mut values| {
                let mut present = present.iter();
                values.retain(|_| present.next().is_some_and(|condition| reader.value(condition) == Some(1)));
                are_distinct(values)
            }),
        }
    }

    fn post(&self, post: &mut Post) {
        match &self.0 {
            Items::Terms(terms) => post.distinct(terms),
            Items::Lists(lists) => {
                let lists = lists.iter().map(|list| list.iter().map(|term| post.int(term)).collect()).collect();
                post_distinct_lists(post, lists);
            }
            Items::Present(terms, present) if terms.len() != present.len() => {
                post.reject(format!(
                    "there should be {} conditions, one for each term, not {}",
                    terms.len(),
                    present.len()
                ));
            }
            Items::Present(terms, present) => {
                let terms: Vec<Expr> = terms.iter().map(|term| post.int(term).into()).collect();
                let present: Vec<BoolVar> = present.iter().map(|condition| post.bool(condition)).collect();
                rivals(&terms, |first, second, differ| {
                    let differ = post.bool(&differ);
                    post.clause([differ, !present[first], !present[second]]);
                });
            }
        }
    }

    fn automaton(&self, order: &mut Order) -> Option<Box<dyn Automaton>> {
        match &self.0 {
            Items::Terms(terms) => used::distinct(order, terms),
            Items::Present(terms, present)
                if terms.len() == present.len() && terms.iter().all(|term| term.as_variable().is_some()) =>
            {
                rivals(terms, |first, second, differ| order.require(differ | !&present[first] | !&present[second]));
                Some(Box::new(()))
            }
            _ => None,
        }
    }
}
