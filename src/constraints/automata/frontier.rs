//! The nodes of a graph that a sweep has begun on and not yet finished.

use crate::expr::Expr;
use crate::graph::Graph;
use crate::model::Order;

/// Gives each node a slot in the state for as long as it is on the frontier.
pub struct Frontier {
    slots: Vec<Option<usize>>,
    free: Vec<usize>,
    /// The most slots that have been in use at once.
    pub width: usize,
}

impl Frontier {
    pub fn new(nodes: usize) -> Self {
        Self { slots: vec![None; nodes], free: Vec::new(), width: 0 }
    }

    pub fn slot(&self, node: usize) -> Option<usize> {
        self.slots[node]
    }

    pub fn enter(&mut self, node: usize) -> usize {
        let slot = self.free.pop().unwrap_or(self.width);
        self.width = self.width.max(slot + 1);
        *self.slots[node].insert(slot)
    }

    pub fn leave(&mut self, node: usize) {
        self.free.extend(self.slots[node].take());
    }
}

/// Tells `order` where `terms` lie, which belong to the edges of `graph` or else to its nodes.
pub fn place(order: &mut Order, graph: &Graph, terms: &[Expr], on_edges: bool) {
    let Some(positions) = graph.positions() else { return };
    for (index, term) in terms.iter().enumerate() {
        let (a, b) = if on_edges { graph.ends(index) } else { (index, index) };
        order.place(term, positions[a]);
        order.place(term, positions[b]);
    }
}

/// How many bits hold any number up to `largest`.
pub fn bits_for(largest: usize) -> u32 {
    usize::BITS - largest.leading_zeros()
}
