//! How many conditions are true.

use super::bounds::{Bounds, bounds_methods};
use super::terms::{Reader, conditions, scope_of};
use crate::expr::Expr;
use crate::kernel::IntVar;
use crate::model::{Automaton, Constraint, Order, Post};

/// The number of true terms meets its bounds, which may be variables.
///
/// ```
/// use pleiad::prelude::*;
///
/// let mut model = Model::new();
/// let chosen = [(); 5].map(|()| model.bool());
/// model.add(Cardinality::of(chosen).eq(2));
/// assert_eq!(Solver::new(&model).count()?.complete(), Some(10u32.into()));
/// # Ok::<(), pleiad::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Cardinality {
    conditions: Vec<Expr>,
    bounds: Bounds,
}

impl Cardinality {
    /// The number of `terms` that are not 0, with no bounds yet.
    pub fn of<T: Into<Expr>>(terms: impl IntoIterator<Item = T>) -> Self {
        Self { conditions: conditions(terms), bounds: Bounds::default() }
    }

    bounds_methods!();
}

impl Constraint for Cardinality {
    fn scope(&self) -> Vec<IntVar> {
        scope_of(self.conditions.iter().chain(self.bounds.limits()))
    }

    fn is_satisfied(&self, values: &[i64]) -> bool {
        let mut reader = Reader::new(values);
        let count = self.conditions.iter().filter(|condition| reader.value(condition) == Some(1)).count();
        self.bounds.admit(count as i128, &mut reader)
    }

    fn post(&self, post: &mut Post) {
        match self.bounds.constant_range() {
            Some((at_least, at_most)) => post.count(&self.conditions, at_least, at_most),
            None => {
                self.bounds.limits().for_each(|limit| post.check_range(limit));
                self.bounds.post(Expr::sum(&self.conditions), post);
            }
        }
    }

    fn automaton(&self, order: &mut Order) -> Option<Box<dyn Automaton>> {
        self.bounds.conditions(Expr::sum(&self.conditions)).for_each(|condition| order.require(condition));
        Some(Box::new(()))
    }
}
