//! A total within bounds.

use super::automata::used;
use super::bounds::{Bounds, bounds_methods};
use super::distinct_sum::post_by_sets;
use super::terms::{Reader, are_distinct, collect, scope_of};
use crate::expr::Expr;
use crate::kernel::IntVar;
use crate::model::{Automaton, Constraint, Order, Post};

/// The total of some terms meets its bounds, which may be variables.
///
/// ```
/// use pleiad::prelude::*;
///
/// let mut model = Model::new();
/// let [fives, twos] = [(); 2].map(|()| model.int(0..=10));
/// model.add(Sum::of([fives * 5, twos * 2]).eq(21));
/// assert_eq!(Solver::new(&model).count()?.complete(), Some(2u32.into()));
/// # Ok::<(), pleiad::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sum {
    terms: Vec<Expr>,
    bounds: Bounds,
    distinct: bool,
}

impl Sum {
    /// The total of `terms`, with no bounds yet.
    pub fn of<T: Into<Expr>>(terms: impl IntoIterator<Item = T>) -> Self {
        Self { terms: collect(terms), bounds: Bounds::default(), distinct: false }
    }

    bounds_methods!();

    /// Requires the terms to be all different too, which prunes more than two constraints would.
    pub fn distinct(self) -> Self {
        Self { distinct: true, ..self }
    }

    /// Posts the total of distinct terms in a way that knows that they differ, if there is one.
    fn post_fused(&self, post: &mut Post) -> bool {
        let variables: Option<Vec<IntVar>> = self.terms.iter().map(Expr::as_variable).collect();
        let Some((terms, (low, high))) = variables.zip(self.bounds.constant_range()) else { return false };
        // A sum of two is pruned exactly as it is, once neither can be half of it.
        if terms.len() == 2 && low == high && low % 2 == 0 {
            terms.iter().for_each(|x| post.require(&!Expr::from(*x).equals(low / 2)));
        }
        terms.len() > 2 && post_by_sets(post, &terms, low, high)
    }
}

impl Constraint for Sum {
    fn scope(&self) -> Vec<IntVar> {
        scope_of(self.terms.iter().chain(self.bounds.limits()))
    }

    fn is_satisfied(&self, values: &[i64]) -> bool {
        let mut reader = Reader::new(values);
        reader.values(&self.terms).is_some_and(|terms| {
            let total = terms.iter().map(|&term| i128::from(term)).sum();
            self.bounds.admit(total, &mut reader) && (!self.distinct || are_distinct(terms))
        })
    }

    fn post(&self, post: &mut Post) {
        // A weighted variable is no variable of its own, but it has to be in range like one.
        self.terms.iter().chain(self.bounds.limits()).for_each(|term| post.check_range(term));
        if self.distinct {
            post.distinct(&self.terms);
            if self.post_fused(post) {
                return;
            }
        }
        self.bounds.post(Expr::sum(&self.terms), post);
    }

    fn automaton(&self, order: &mut Order) -> Option<Box<dyn Automaton>> {
        let total = Expr::sum(&self.terms);
        self.bounds.conditions(total).for_each(|condition| order.require(condition));
        if self.distinct { used::distinct(order, &self.terms) } else { Some(Box::new(())) }
    }
}
