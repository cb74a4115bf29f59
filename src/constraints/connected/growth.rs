//! A piece of bounded size: clears the nodes that are too far from it, and has the search grow it
//! a neighbour at a time, so that it is never in two parts.

use super::cuts::Cuts;
use crate::constraints::flood::Flood;
use crate::graph::Graph;
use crate::kernel::{BoolVar, Conflict, Priority, Propagator, Reversible, State, Store, Wake};
use crate::model::Post;

pub(super) struct Growth {
    cuts: Cuts,
    most: usize,
    /// The first few were reported true, in that order.
    chosen: Vec<usize>,
    chosen_count: Reversible,
    /// The first few include every node that is not false.
    candidates: Vec<usize>,
    candidate_count: Reversible,
    flood: Flood,
    ring: Vec<usize>,
}

impl Growth {
    pub fn post(post: &mut Post, graph: Graph, nodes: Vec<BoolVar>, most: usize) {
        let growth = Self {
            cuts: Cuts::new(graph, nodes.clone()),
            most,
            chosen: vec![0; nodes.len()],
            chosen_count: post.reversible(0),
            candidates: (0..nodes.len()).collect(),
            candidate_count: post.reversible(nodes.len() as u64),
            flood: Flood::new(nodes.len()),
            ring: Vec::new(),
        };
        let mut watches = post.propagator(growth);
        watches.watch_for(nodes.iter().map(|&node| !node)).priority(Priority::Costly).advises();
        nodes.iter().enumerate().for_each(|(index, &node)| _ = watches.listen_for(node, index));
    }

    /// Floods all that choosing `budget` more nodes can join to the first. Gives the size of its own piece.
    fn flood_within(&mut self, store: &Store, budget: usize) -> usize {
        let Self { cuts: Cuts { graph, nodes, .. }, flood, ring, .. } = self;
        flood.clear();
        flood.add(self.chosen[0]);
        let (mut next, mut piece) = (0, 0);
        for spent in 0..=budget {
            ring.clear();
            while let Some(&node) = flood.reached().get(next) {
                next += 1;
                for far in graph.neighbours(node) {
                    if flood.has(far) || store.is_false(nodes[far]) {
                    } else if store.is_true(nodes[far]) {
                        flood.add(far);
                    } else {
                        ring.push(far);
                    }
                }
            }
            piece = if spent == 0 { next } else { piece };
            if spent == budget || ring.is_empty() {
                break;
            }
            for &node in ring.iter() {
                if !flood.has(node) {
                    flood.add(node);
                }
            }
        }
        piece
    }
}

impl Propagator for Growth {
    fn changed(&mut self, store: &mut Store, node: usize) -> Result<Wake, Conflict> {
        let count = store.read(self.chosen_count);
        self.chosen[count as usize] = node;
        store.write(self.chosen_count, count + 1);
        Ok(Wake::Later)
    }

    fn propagate(&mut self, store: &mut Store) -> Result<(), Conflict> {
        let chosen = store.read(self.chosen_count) as usize;
        if chosen == 0 {
            return Ok(());
        }
        let piece = self.flood_within(store, self.most.saturating_sub(chosen));
        let mut count = store.read(self.candidate_count) as usize;
        for at in (0..count).rev() {
            if !self.flood.has(self.candidates[at]) {
                store.set(!self.cuts.nodes[self.candidates[at]])?;
                count -= 1;
                self.candidates.swap(at, count);
            }
        }
        store.write(self.candidate_count, count as u64);
        if piece < chosen { self.cuts.pass(store).map(drop) } else { Ok(()) }
    }

    fn advise(&mut self, store: &Store) -> Option<BoolVar> {
        let chosen = &self.chosen[..store.read(self.chosen_count) as usize];
        let beside = chosen.iter().flat_map(|&node| self.cuts.graph.neighbours(node));
        beside.map(|node| self.cuts.nodes[node]).find(|&node| store.is_open(node))
    }
}
