//! The runs of true terms along a line.

mod line;

use super::automata::runs;
use super::terms::{Reader, conditions, scope_of};
use crate::expr::Expr;
use crate::kernel::IntVar;
use crate::model::{Automaton, Constraint, Order, Post};

/// The maximal runs of true terms have the given lengths, in order.
///
/// ```
/// use pleiad::prelude::*;
///
/// let mut model = Model::new();
/// let cells = [(); 5].map(|()| model.bool());
/// model.add(Runs::new(cells, [2, 1]));
/// assert_eq!(Solver::new(&model).count()?.complete(), Some(3u32.into()));
/// # Ok::<(), pleiad::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Runs {
    cells: Vec<Expr>,
    lengths: Vec<usize>,
}

impl Runs {
    /// A length of 0 is dropped, so `[0]` and `[]` both mean that no term is true.
    pub fn new<T: Into<Expr>>(terms: impl IntoIterator<Item = T>, lengths: impl IntoIterator<Item = usize>) -> Self {
        Self { cells: conditions(terms), lengths: lengths.into_iter().filter(|&length| length > 0).collect() }
    }
}

impl Constraint for Runs {
    fn scope(&self) -> Vec<IntVar> {
        scope_of(&self.cells)
    }

    fn is_satisfied(&self, values: &[i64]) -> bool {
        let truths = Reader::new(values).truths(&self.cells);
        let runs = truths.split(|&truth| !truth).map(<[bool]>::len).filter(|&length| length > 0);
        runs.eq(self.lengths.iter().copied())
    }

    fn post(&self, post: &mut Post) {
        let with_gaps =
            self.lengths.iter().fold(0usize, |total, &length| total.saturating_add(length).saturating_add(1));
        if with_gaps > self.cells.len() + 1 {
            return post.clause([]);
        }
        let cells = self.cells.iter().map(|cell| post.bool(cell)).collect();
        line::post(post, cells, &self.lengths);
    }

    fn automaton(&self, order: &mut Order) -> Option<Box<dyn Automaton>> {
        runs::automaton(order, &self.cells, &self.lengths)
    }
}
