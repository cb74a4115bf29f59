//! One low-link pass: clears the nodes that cannot be reached, and chooses those that cannot be avoided.

use crate::constraints::flood::Flood;
use crate::graph::Graph;
use crate::kernel::{BoolVar, Conflict, Event, Past, Priority, Propagator, State, Store, Why};
use crate::model::Post;

/// What the pass knows of a node.
#[derive(Clone, Copy, Default)]
struct Visit {
    /// When it was first reached, from 1; 0 if it has not been.
    order: u32,
    /// The earliest node that its subtree touches.
    low: u32,
    /// A chosen node in its subtree.
    chosen: Option<u32>,
}

pub(super) struct Cuts {
    pub graph: Graph,
    pub nodes: Vec<BoolVar>,
    visits: Vec<Visit>,
    /// The path from the root: each node, and how many of its arcs have been followed.
    path: Vec<(usize, usize)>,
    /// Nodes to choose, each with a chosen node that only it can join to the root.
    unavoidable: Vec<(usize, usize)>,
    /// For each pruned node, a node on the side that is cut off: itself if it was cleared.
    witnesses: Vec<usize>,
    flood: Flood,
}

impl Cuts {
    pub fn new(graph: Graph, nodes: Vec<BoolVar>) -> Self {
        let count = nodes.len();
        let (visits, witnesses) = (vec![Visit::default(); count], vec![0; count]);
        Self { graph, nodes, visits, path: Vec::new(), unavoidable: Vec::new(), witnesses, flood: Flood::new(count) }
    }

    pub fn post(post: &mut Post, graph: Graph, nodes: Vec<BoolVar>) {
        post.propagator(Self::new(graph, nodes.clone())).watch(nodes, Event::Fixed).priority(Priority::Costly);
    }

    fn search(&mut self, store: &Store, root: usize) {
        self.visits.fill(Visit::default());
        self.unavoidable.clear();
        let mut clock = 1;
        self.visits[root] = Visit { order: 1, low: 1, chosen: Some(root as u32) };
        self.path.push((root, 0));
        while let Some((node, followed)) = self.path.last_mut() {
            let node = *node;
            if let Some((far, _)) = self.graph.arc(node, *followed) {
                *followed += 1;
                if self.visits[far].order > 0 {
                    self.visits[node].low = self.visits[node].low.min(self.visits[far].order);
                } else if !store.is_false(self.nodes[far]) {
                    clock += 1;
                    let chosen = store.is_true(self.nodes[far]).then_some(far as u32);
                    self.visits[far] = Visit { order: clock, low: clock, chosen };
                    self.path.push((far, 0));
                }
                continue;
            }
            self.path.pop();
            let Some(&(parent, _)) = self.path.last() else { break };
            let (Visit { low, chosen, .. }, above) = (self.visits[node], &mut self.visits[parent]);
            if let Some(chosen) = chosen.filter(|_| low >= above.order && !store.is_true(self.nodes[parent])) {
                self.unavoidable.push((parent, chosen as usize));
            }
            (above.low, above.chosen) = (above.low.min(low), above.chosen.or(chosen));
        }
    }

    /// Chooses `node` for the sake of `witness`, or clears it if it is its own.
    pub fn conclude(&mut self, store: &mut Store, node: usize, witness: usize) -> Result<(), Conflict> {
        let literal = self.nodes[node].is(node != witness);
        if !store.is_true(literal) {
            self.witnesses[node] = witness;
            store.note(node as u32);
            store.set(literal)?;
        }
        Ok(())
    }
}

impl Propagator for Cuts {
    fn propagate(&mut self, store: &mut Store) -> Result<(), Conflict> {
        let Some(root) = self.nodes.iter().position(|&node| store.is_true(node)) else { return Ok(()) };
        self.search(store, root);
        if let Some(lost) =
            (0..self.nodes.len()).find(|&node| self.visits[node].order == 0 && store.is_true(self.nodes[node]))
        {
            // A node is true for the rest of this branch, so a note of a failure must not overwrite its witness.
            store.note((self.nodes.len() + lost) as u32);
            return store.set(!self.nodes[lost]);
        }
        for node in 0..self.nodes.len() {
            if self.visits[node].order == 0 {
                self.conclude(store, node, node)?;
            }
        }
        (0..self.unavoidable.len())
            .try_for_each(|at| self.conclude(store, self.unavoidable[at].0, self.unavoidable[at].1))
    }

    /// Cites the wall around the witness, and a chosen node on either side of it.
    fn explain(&mut self, past: &Past, note: u32, why: &mut Why) {
        let Self { graph, nodes, flood, witnesses, .. } = self;
        let pruned = note as usize % nodes.len();
        let witness = if note as usize == pruned { witnesses[pruned] } else { pruned };
        flood.from(graph, witness, |node, _| node != pruned && !past.is_false(nodes[node]));
        if witness != pruned {
            why.because(nodes[witness]);
        }
        for wall in flood.reached().iter().flat_map(|&node| graph.neighbours(node)) {
            let parts = || graph.neighbours(wall).any(|beyond| !flood.has(beyond));
            if !flood.has(wall) && wall != pruned && parts() {
                why.because(!nodes[wall]);
            }
        }
        let outside = (0..nodes.len()).find(|&node| !flood.has(node) && node != pruned && past.is_true(nodes[node]));
        why.because(nodes[outside.expect("the root is beyond the wall")]);
    }
}
