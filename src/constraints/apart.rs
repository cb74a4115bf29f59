//! No two chosen nodes are neighbours.

use super::terms::{Reader, conditions, has_one_each, scope_of};
use crate::expr::Expr;
use crate::graph::Graph;
use crate::kernel::{BoolVar, IntVar};
use crate::model::{Automaton, Constraint, Order, Post};

/// No edge of a graph joins two chosen nodes.
///
/// ```
/// use pleiad::prelude::*;
///
/// let mut model = Model::new();
/// let cells = [(); 9].map(|()| model.bool());
/// model.add(Apart::new(Graph::grid(3, 3), cells));
/// assert_eq!(Solver::new(&model).count()?.complete(), Some(63u32.into()));
/// # Ok::<(), pleiad::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Apart {
    graph: Graph,
    chosen: Vec<Expr>,
}

impl Apart {
    /// There is a term for each node, which is true if the node is chosen.
    pub fn new<T: Into<Expr>>(graph: Graph, chosen: impl IntoIterator<Item = T>) -> Self {
        Self { graph, chosen: conditions(chosen) }
    }
}

impl Constraint for Apart {
    fn scope(&self) -> Vec<IntVar> {
        scope_of(&self.chosen)
    }

    fn is_satisfied(&self, values: &[i64]) -> bool {
        let chosen = Reader::new(values).truths(&self.chosen);
        !self.graph.edges().any(|(a, b)| chosen[a] && chosen[b])
    }

    fn post(&self, post: &mut Post) {
        if !has_one_each(post, &self.chosen, self.graph.node_count(), "node") {
            return;
        }
        let chosen: Vec<BoolVar> = self.chosen.iter().map(|condition| post.bool(condition)).collect();
        self.graph.edges().for_each(|(a, b)| post.clause([!chosen[a], !chosen[b]]));
    }

    fn automaton(&self, order: &mut Order) -> Option<Box<dyn Automaton>> {
        self.graph.edges().for_each(|(a, b)| order.require(!&self.chosen[a] | !&self.chosen[b]));
        Some(Box::new(()))
    }
}
