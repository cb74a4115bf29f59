//! Tables as graphs, for the rules that speak of connection.

use std::rc::Rc;

use crate::definition::fault::Result;
use crate::definition::program::board::{Board, Kind, adjacent, end_positions, ends};
use crate::definition::value::{List, Value};
use crate::graph::Graph;

/// The graph of a table's keys, from [`Args::network`](crate::definition::Args::network).
///
/// A table keyed by edges is its own graph, and its values belong to the edges, in order. One keyed
/// by cells has the board's adjacency, and its values belong to the nodes, in order.
#[derive(Clone)]
pub struct Network {
    graph: Graph,
    nodes: Rc<List>,
    has_edge_keys: bool,
}

impl Network {
    /// `if_empty` says whether no keys at all count as edges.
    pub(super) fn of_keys(keys: &Rc<List>, board: Option<&Board>, if_empty: bool) -> Result<Self> {
        let is_node = |key: &Value| {
            board.is_some_and(|board| matches!(board.kind, Kind::Graph(_)) && board.cells.position(key).is_some())
        };
        let has_edge_keys = keys.items().first().map_or(if_empty, |key| key.is_sequence() && !is_node(key));
        let (graph, nodes) = if has_edge_keys {
            of_edges(keys)?
        } else {
            (placed(Graph::new(keys.len(), adjacent(board, keys)?), keys), keys.clone())
        };
        Ok(Self { graph, nodes, has_edge_keys })
    }

    /// Whether it was made from this very list of cells.
    pub(super) fn is_of_cells(&self, keys: &Rc<List>) -> bool {
        keys.len() > 0 && Rc::ptr_eq(&self.nodes, keys)
    }

    /// The graph, with positions if its nodes are points.
    pub fn graph(&self) -> Graph {
        self.graph.clone()
    }

    /// Whether the table's keys are the edges, and not the nodes.
    pub fn has_edge_keys(&self) -> bool {
        self.has_edge_keys
    }

    pub(in crate::definition) fn find(&self, node: &Value) -> Option<usize> {
        self.nodes.position(node)
    }

    pub(in crate::definition) fn node(&self, node: &Value) -> Result<usize> {
        let wanted = if self.has_edge_keys { "an end of one of the edges" } else { "one of the table's cells" };
        self.find(node).ok_or_else(|| node.expected(wanted))
    }
}

/// The graph of `edges`, and its nodes in order.
pub(in crate::definition) fn of_edges(edges: &List) -> Result<(Graph, Rc<List>)> {
    if let Some(other) = edges.items().iter().find(|edge| edge.pair().is_err()) {
        return Err(other.expected("an edge"));
    }
    let nodes = Rc::new(ends(edges)?);
    Ok((placed(Graph::new(nodes.len(), end_positions(edges, &nodes)), &nodes), nodes))
}

fn placed(graph: Graph, nodes: &List) -> Graph {
    let positions = nodes.items().iter().map(|node| node.as_point().map(Into::into));
    match positions.collect() {
        Some(positions) => graph.with_positions(positions),
        None => graph,
    }
}
