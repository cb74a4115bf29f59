//! Constraints on the lines that the chosen edges of a graph draw.

mod acyclic;
mod colours;
mod degrees;
mod detours;
mod faces;
mod paths;
mod reach;
mod single_loop;
mod strands;

pub use acyclic::Acyclic;
pub use paths::Paths;
pub use single_loop::Loop;

use std::rc::Rc;

use super::terms::{Reader, conditions, has_one_each, scope_of};
use crate::expr::Expr;
use crate::graph::Graph;
use crate::kernel::{BoolVar, IntVar};
use crate::model::Post;

/// A graph with a condition for each edge.
#[derive(Clone, Debug)]
struct Lines {
    graph: Graph,
    chosen: Vec<Expr>,
}

impl Lines {
    fn new<T: Into<Expr>>(graph: Graph, chosen: impl IntoIterator<Item = T>) -> Self {
        Self { graph, chosen: conditions(chosen) }
    }

    fn scope(&self) -> Vec<IntVar> {
        scope_of(&self.chosen)
    }

    /// The graph of the edges that `values` choose.
    fn drawn(&self, values: &[i64]) -> Graph {
        let edges = self.graph.edges().zip(Reader::new(values).truths(&self.chosen));
        Graph::new(self.graph.node_count(), edges.filter_map(|(ends, is_chosen)| is_chosen.then_some(ends)))
    }

    /// A Boolean for each edge, or `None` if the constraint had to be rejected.
    fn edges(&self, post: &mut Post) -> Option<Rc<[BoolVar]>> {
        has_one_each(post, &self.chosen, self.graph.edge_count(), "edge")
            .then(|| self.chosen.iter().map(|condition| post.bool(condition)).collect())
    }

    /// Whether a line touches `node`.
    fn is_used(&self, node: usize) -> Expr {
        Expr::any(self.graph.arcs(node).map(|(_, edge)| &self.chosen[edge]))
    }

    /// That for each node. A model that says the same `any` gets the same Boolean.
    fn used(&self, post: &mut Post) -> Rc<[BoolVar]> {
        (0..self.graph.node_count()).map(|node| post.bool(&self.is_used(node))).collect()
    }
}
