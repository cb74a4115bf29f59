//! One low-link pass: clears the nodes that cannot be reached, and chooses those that cannot be avoided.

use crate::constraints::flood::Flood;
use crate::graph::Graph;
use crate::kernel::{BoolVar, Conflict, Past, State, Store, Why};

/// What the pass knows of a node.
#[derive(Clone, Copy, Default)]
struct Visit {
    /// When it was first reached, from 1; 0 if it has not been.
    order: u32,
    /// The earliest node that its subtree touches.
    low: u32,
    parent: u32,
    /// How many nodes its subtree has, and a chosen one among them.
    size: u32,
    chosen: Option<u32>,
}

/// Why a node has a value.
#[derive(Clone, Copy, Default)]
struct Proof {
    node: u32,
    truth: bool,
    /// On the smaller side of the cut: a chosen node, or the cleared node itself.
    witness: u32,
}

pub(super) struct Cuts {
    pub graph: Graph,
    pub nodes: Vec<BoolVar>,
    visits: Vec<Visit>,
    root: usize,
    /// The path from the root: each node, and how many of its arcs have been followed.
    path: Vec<(usize, usize)>,
    /// The tops of the subtrees that hold a chosen node and hang by an open one.
    hanging: Vec<usize>,
    /// By node, and then one for a failure.
    proofs: Vec<Proof>,
    side: Flood,
    nearby: Flood,
}

impl Cuts {
    pub fn new(graph: Graph, nodes: Vec<BoolVar>) -> Self {
        let count = nodes.len();
        Self {
            graph,
            nodes,
            visits: vec![Visit::default(); count],
            root: 0,
            path: Vec::new(),
            hanging: Vec::new(),
            proofs: vec![Proof::default(); count + 1],
            side: Flood::new(count),
            nearby: Flood::new(count),
        }
    }

    fn search(&mut self, store: &Store) {
        let root = self.root;
        self.visits.fill(Visit::default());
        self.hanging.clear();
        let mut clock = 1;
        self.visits[root] = Visit { order: 1, low: 1, parent: root as u32, size: 1, chosen: Some(root as u32) };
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
                    self.visits[far] = Visit { order: clock, low: clock, parent: node as u32, size: 1, chosen };
                    self.path.push((far, 0));
                }
                continue;
            }
            self.path.pop();
            let Some(&(parent, _)) = self.path.last() else { break };
            let (Visit { low, size, chosen, .. }, above) = (self.visits[node], &mut self.visits[parent]);
            if chosen.is_some() && low >= above.order && !store.is_true(self.nodes[parent]) {
                self.hanging.push(node);
            }
            (above.low, above.size, above.chosen) = (above.low.min(low), above.size + size, above.chosen.or(chosen));
        }
    }

    /// Whether the latest pass reached `node`.
    #[inline]
    pub fn reached(&self, node: usize) -> bool {
        self.visits[node].order > 0
    }

    /// Prunes all that a whole pass finds. There is none until a node is chosen, and this says whether there was.
    pub fn pass(&mut self, store: &mut Store) -> Result<bool, Conflict> {
        let Some(root) = self.nodes.iter().position(|&node| store.is_true(node)) else { return Ok(false) };
        self.root = root;
        self.search(store);
        let (count, reached) = (self.nodes.len(), self.visits[root].size as usize);
        let is_lost = |node: &usize| !self.reached(*node) && !store.is_false(self.nodes[*node]);
        let is_root_with_fewer = reached < (0..count).filter(is_lost).count();
        if let Some(lost) = (0..count).filter(is_lost).find(|&node| store.is_true(self.nodes[node])) {
            let enclosed = if is_root_with_fewer { root } else { lost };
            self.conclude(store, enclosed, false, enclosed)?;
        }
        for node in 0..count {
            if !self.reached(node) {
                self.conclude(store, node, false, if is_root_with_fewer { root } else { node })?;
            }
        }
        (0..self.hanging.len()).try_for_each(|at| self.choose_parent(store, self.hanging[at])).map(|()| true)
    }

    /// Chooses what `node`, chosen since the latest pass, cannot avoid on its way to the root.
    /// All that was false in that pass still is.
    pub fn join_to_root(&mut self, store: &mut Store, mut node: usize) -> Result<(), Conflict> {
        let chosen = Some(node as u32);
        while self.reached(node) && self.visits[node].chosen.is_none() {
            self.visits[node].chosen = chosen;
            let Visit { low, parent, .. } = self.visits[node];
            if low >= self.visits[parent as usize].order {
                self.choose_parent(store, node)?;
            }
            node = parent as usize;
        }
        Ok(())
    }

    fn choose_parent(&mut self, store: &mut Store, top: usize) -> Result<(), Conflict> {
        let Visit { parent, size, chosen, .. } = self.visits[top];
        let is_smaller = 2 * size <= self.visits[self.root].size;
        let witness = chosen.filter(|_| is_smaller).map_or(self.root, |chosen| chosen as usize);
        self.conclude(store, parent as usize, true, witness)
    }

    /// Gives `node` its `truth`, because of the wall around `witness`.
    pub fn conclude(&mut self, store: &mut Store, node: usize, truth: bool, witness: usize) -> Result<(), Conflict> {
        let literal = self.nodes[node].is(truth);
        if !store.is_true(literal) {
            // A failure must not overwrite the proof of the value that the node has.
            let place = if store.is_false(literal) { self.nodes.len() } else { node };
            self.proofs[place] = Proof { node: node as u32, truth, witness: witness as u32 };
            store.note(place as u32);
            store.set(literal)?;
        }
        Ok(())
    }

    /// Cites the wall around the witness, and on each side that needs one the chosen node nearest to the pruned one.
    pub fn explain(&mut self, past: &Past, note: u32, why: &mut Why) {
        let Self { graph, nodes, side, nearby, .. } = self;
        let Proof { node, truth, witness } = self.proofs[note as usize];
        let (pruned, witness) = (node as usize, witness as usize);
        side.from(graph, witness, |node, _| node != pruned && !past.is_false(nodes[node]));
        for wall in side.reached().iter().flat_map(|&node| graph.neighbours(node)) {
            let parts = || graph.neighbours(wall).any(|beyond| !side.has(beyond));
            if !side.has(wall) && wall != pruned && parts() {
                why.because(!nodes[wall]);
            }
        }
        // Outside the wall, and inside. A node that is cleared stands for its own side.
        let mut lacking = [truth || witness == pruned, witness != pruned];
        let mut offer = |node: usize| {
            let lacks = &mut lacking[usize::from(side.has(node))];
            if *lacks && node != pruned && past.is_true(nodes[node]) {
                why.because(nodes[node]);
                *lacks = false;
            }
            lacking.contains(&true)
        };
        let mut is_searching = true;
        nearby.from(graph, pruned, |node, _| {
            is_searching = is_searching && offer(node);
            is_searching
        });
        // The graph itself may be in pieces.
        _ = is_searching && (0..nodes.len()).all(offer);
    }
}
