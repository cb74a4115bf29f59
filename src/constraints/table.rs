//! The terms equal one of some rows.

use super::terms::{Reader, collect, scope_of};
use crate::expr::Expr;
use crate::kernel::IntVar;
use crate::model::{Constraint, Post};

/// The terms equal one of the listed rows.
///
/// ```
/// use pleiad::prelude::*;
///
/// let mut model = Model::new();
/// let [a, b] = [(); 2].map(|()| model.int(1..=3));
/// model.add(Table::new([a, b], vec![vec![1, 2], vec![2, 3], vec![3, 4]]));
/// assert_eq!(Solver::new(&model).count()?.complete(), Some(2u32.into()));
/// # Ok::<(), pleiad::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Table {
    terms: Vec<Expr>,
    /// Sorted.
    rows: Vec<Vec<i64>>,
}

impl Table {
    /// Each row needs a value for each term.
    pub fn new<T: Into<Expr>>(terms: impl IntoIterator<Item = T>, mut rows: Vec<Vec<i64>>) -> Self {
        rows.sort_unstable();
        rows.dedup();
        Self { terms: collect(terms), rows }
    }
}

impl Constraint for Table {
    fn scope(&self) -> Vec<IntVar> {
        scope_of(&self.terms)
    }

    fn is_satisfied(&self, values: &[i64]) -> bool {
        Reader::new(values).values(&self.terms).is_some_and(|row| self.rows.binary_search(&row).is_ok())
    }

    fn post(&self, post: &mut Post) {
        if let Some(row) = self.rows.iter().find(|row| row.len() != self.terms.len()) {
            return post.reject(format!("the row {row:?} should have {} values, one for each term", self.terms.len()));
        }
        let columns: Vec<IntVar> = self.terms.iter().map(|term| post.int(term)).collect();
        post.table(&columns, self.rows.iter().map(Vec::as_slice));
    }
}
