//! The chosen edges form paths between given ends.

use std::rc::Rc;

use super::colours::Colours;
use super::degrees::Degrees;
use super::strands::Strands;
use super::{Lines, detours};
use crate::constraints::automata::mates;
use crate::constraints::flood::Flood;
use crate::expr::Expr;
use crate::graph::Graph;
use crate::kernel::{BoolVar, IntVar};
use crate::model::{Automaton, Constraint, Order, Post, Shortcut};

/// The chosen edges of a graph are exactly one simple path for each pair of ends, and no two paths
/// share a node. A pair that names one node twice is a path of no edges.
///
/// ```
/// use pleiad::prelude::*;
///
/// let (mut model, grid) = (Model::new(), Graph::grid(4, 4));
/// let lines: Vec<_> = grid.edges().map(|_| model.bool()).collect();
/// model.add(Paths::new(grid, lines, [(0, 15)]));
/// assert_eq!(Solver::new(&model).count()?.complete(), Some(184u32.into()));
/// # Ok::<(), pleiad::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Paths {
    lines: Lines,
    ends: Vec<(usize, usize)>,
}

impl Paths {
    /// There is a term for each edge, which is true if the edge is chosen.
    pub fn new<T: Into<Expr>>(
        graph: Graph,
        chosen: impl IntoIterator<Item = T>,
        ends: impl IntoIterator<Item = (usize, usize)>,
    ) -> Self {
        Self { lines: Lines::new(graph, chosen), ends: ends.into_iter().collect() }
    }

    /// How many edges each node has if a path visits it. `None` if two paths share an end.
    fn degrees(&self) -> Option<Vec<u8>> {
        let mut degrees = vec![2; self.lines.graph.node_count()];
        for &(a, b) in &self.ends {
            if (degrees.get(a), degrees.get(b)) != (Some(&2), Some(&2)) {
                return None;
            }
            degrees[a] -= 1;
            degrees[b] -= 1;
        }
        Some(degrees)
    }
}

impl Constraint for Paths {
    fn scope(&self) -> Vec<IntVar> {
        self.lines.scope()
    }

    fn is_satisfied(&self, values: &[i64]) -> bool {
        let Some(degrees) = self.degrees() else { return false };
        let drawn = self.lines.drawn(values);
        let mut flood = Flood::new(drawn.node_count());
        let length = |&(a, b): &(usize, usize)| {
            let piece = flood.from(&drawn, a, |_, _| true);
            let is_simple = piece.iter().all(|&node| drawn.arcs(node).len() == usize::from(degrees[node]));
            (is_simple && piece.contains(&b)).then(|| piece.len() - 1)
        };
        self.ends.iter().map(length).sum::<Option<usize>>() == Some(drawn.edge_count())
    }

    fn shortcuts(&self) -> Vec<Shortcut> {
        self.degrees().map_or_else(Vec::new, |degrees| detours::shortcuts(&self.lines, &degrees))
    }

    fn post(&self, post: &mut Post) {
        let nodes = self.lines.graph.node_count();
        if let Some(end) = self.ends.iter().map(|&(a, b)| a.max(b)).find(|&end| end >= nodes) {
            return post.reject(format!("the end {end} is not a node of the graph"));
        }
        let Some(edges) = self.lines.edges(post) else { return };
        let Some(degrees) = self.degrees() else { return post.clause([]) };
        let Self { lines, ends } = self.clone();
        // By then another rule may have equated "this node is used" with a variable.
        post.defer(move |post| {
            let or_end = |(&used, &degree): (&BoolVar, &u8)| if degree < 2 { BoolVar::TRUE } else { used };
            let used: Rc<[BoolVar]> = lines.used(post).iter().zip(&degrees).map(or_end).collect();
            Degrees::post(post, &lines.graph, &edges, &used, degrees);
            Strands::post(post, &lines.graph, &edges, None);
            Colours::post(post, &lines.graph, &edges, &used, &ends);
        });
    }

    fn automaton(&self, order: &mut Order) -> Option<Box<dyn Automaton>> {
        mates::automaton(order, &self.lines.graph, &self.lines.chosen, Some(&self.ends))
    }
}
