//! The chosen part of a graph is in one piece.

mod bypass;
mod cuts;
mod faces;
mod growth;
mod planar;

use super::automata::{frontier, pieces};
use super::flood::Flood;
use super::terms::{Reader, conditions, has_one_each, scope_of};
use crate::expr::Expr;
use crate::graph::Graph;
use crate::kernel::{BoolVar, IntVar};
use crate::model::{Automaton, Constraint, Order, Post};
use bypass::Bypass;
use faces::Faces;
use growth::Growth;
use planar::Planar;

/// The chosen nodes of a graph are in at most one piece, or its chosen edges join all its nodes.
///
/// ```
/// use pleiad::prelude::*;
///
/// let mut model = Model::new();
/// let cells = [(); 9].map(|()| model.bool());
/// model.add(Connected::nodes(Graph::grid(3, 3), cells));
/// model.add(Cardinality::of(cells).eq(3));
/// assert_eq!(Solver::new(&model).count()?.complete(), Some(22u32.into()));
/// # Ok::<(), pleiad::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Connected {
    graph: Graph,
    chosen: Vec<Expr>,
    on_edges: bool,
    roots: Option<Vec<usize>>,
}

impl Connected {
    /// The nodes whose terms are true form at most one piece. There is a term for each node.
    pub fn nodes<T: Into<Expr>>(graph: Graph, chosen: impl IntoIterator<Item = T>) -> Self {
        Self { graph, chosen: conditions(chosen), on_edges: false, roots: None }
    }

    /// The edges whose terms are true join all the nodes. There is a term for each edge.
    pub fn edges<T: Into<Expr>>(graph: Graph, chosen: impl IntoIterator<Item = T>) -> Self {
        Self { graph, chosen: conditions(chosen), on_edges: true, roots: None }
    }

    /// Allows any number of pieces, so long as each holds one of `roots`.
    pub fn to(self, roots: impl IntoIterator<Item = usize>) -> Self {
        Self { roots: Some(roots.into_iter().collect()), ..self }
    }

    /// The same question about nodes alone: an edge becomes a node between its ends, and the
    /// roots are joined to one more node. What is added is always chosen.
    fn on_nodes<T: Clone>(&self, chosen: Vec<T>, always: T) -> (Graph, Vec<T>) {
        if !self.on_edges && self.roots.is_none() {
            return (self.graph.clone(), chosen);
        }
        let count = self.graph.node_count();
        let (mut edges, mut nodes): (Vec<(usize, usize)>, Vec<T>) = if self.on_edges {
            let halves = self.graph.edges().zip(count..).flat_map(|((a, b), middle)| [(a, middle), (middle, b)]);
            (halves.collect(), std::iter::repeat_n(always.clone(), count).chain(chosen).collect())
        } else {
            (self.graph.edges().collect(), chosen)
        };
        if let Some(roots) = &self.roots {
            edges.extend(roots.iter().map(|&root| (root, nodes.len())));
            nodes.push(always);
        }
        (Graph::new(nodes.len(), edges), nodes)
    }
}

impl Constraint for Connected {
    fn scope(&self) -> Vec<IntVar> {
        scope_of(&self.chosen)
    }

    fn is_satisfied(&self, values: &[i64]) -> bool {
        let (graph, chosen) = self.on_nodes(Reader::new(values).truths(&self.chosen), true);
        let Some(first) = chosen.iter().position(|&chosen| chosen) else { return true };
        let piece = Flood::new(chosen.len()).from(&graph, first, |node, _| chosen[node]).len();
        piece == chosen.iter().filter(|&&chosen| chosen).count()
    }

    fn post(&self, post: &mut Post) {
        let (needed, kind) =
            if self.on_edges { (self.graph.edge_count(), "edge") } else { (self.graph.node_count(), "node") };
        if !has_one_each(post, &self.chosen, needed, kind) {
            return;
        }
        if let Some(root) = self.roots.iter().flatten().find(|&&root| root >= self.graph.node_count()) {
            return post.reject(format!("the root {root} is not a node of the graph"));
        }
        let chosen = self.chosen.iter().map(|condition| post.bool(condition)).collect();
        let (graph, nodes) = self.on_nodes(chosen, BoolVar::TRUE);
        let drawn = (!self.on_edges).then(|| self.graph.clone());
        post.defer(move |post| match post.most_true(&nodes).filter(|_| !post.is_learning()) {
            Some(most) => Growth::post(post, graph, nodes, most),
            None => match drawn.and_then(|drawn| Faces::new(&graph, drawn.positions()?)) {
                Some(faces) => Planar::post(post, graph, nodes, faces),
                None => Bypass::post(post, graph, nodes),
            },
        });
    }

    fn automaton(&self, order: &mut Order) -> Option<Box<dyn Automaton>> {
        frontier::place(order, &self.graph, &self.chosen, self.on_edges);
        let (graph, chosen) = self.on_nodes(self.chosen.clone(), true.into());
        pieces::connected(order, &graph, &chosen)
    }
}
