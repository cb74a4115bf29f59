//! The chosen edges form one loop.

use super::degrees::Degrees;
use super::reach::Reach;
use super::strands::Strands;
use super::{Lines, faces};
use crate::constraints::automata::mates;
use crate::constraints::flood::Flood;
use crate::expr::Expr;
use crate::graph::Graph;
use crate::kernel::IntVar;
use crate::model::{Automaton, Constraint, Order, Post};

/// The chosen edges of a graph form exactly one simple cycle, which need not visit every node.
///
/// Two parallel edges are a cycle, and so is an edge from a node to itself. No edges at all are not.
///
/// ```
/// use pleiad::prelude::*;
///
/// let (mut model, grid) = (Model::new(), Graph::grid(4, 4));
/// let lines: Vec<_> = grid.edges().map(|_| model.bool()).collect();
/// model.add(Loop::new(grid, lines));
/// assert_eq!(Solver::new(&model).count()?.complete(), Some(213u32.into()));
/// # Ok::<(), pleiad::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Loop(Lines);

impl Loop {
    /// There is a term for each edge, which is true if the edge is chosen.
    pub fn new<T: Into<Expr>>(graph: Graph, chosen: impl IntoIterator<Item = T>) -> Self {
        Self(Lines::new(graph, chosen))
    }
}

impl Constraint for Loop {
    fn scope(&self) -> Vec<IntVar> {
        self.0.scope()
    }

    fn is_satisfied(&self, values: &[i64]) -> bool {
        let drawn = self.0.drawn(values);
        let Some((start, _)) = drawn.edges().next() else { return false };
        let mut flood = Flood::new(drawn.node_count());
        let piece = flood.from(&drawn, start, |_, _| true);
        piece.len() == drawn.edge_count() && piece.iter().all(|&node| drawn.arcs(node).len() == 2)
    }

    fn post(&self, post: &mut Post) {
        let Some(edges) = self.0.edges(post) else { return };
        let lines = self.0.clone();
        // By then another rule may have equated "this node is used" with a variable, or ruled edges out.
        post.defer(move |post| {
            let (graph, used) = (&lines.graph, lines.used(post));
            post.clause(used.iter().copied());
            Degrees::post(post, graph, &edges, &used, vec![2; used.len()]);
            Strands::post(post, graph, &edges, Some(&used));
            Reach::post(post, graph, &edges, &used);
            if post.is_learning() && faces::would_pay(&lines.chosen, &edges) {
                faces::post(post, graph, &edges);
            }
        });
    }

    fn automaton(&self, order: &mut Order) -> Option<Box<dyn Automaton>> {
        mates::automaton(order, &self.0.graph, &self.0.chosen, None)
    }
}
