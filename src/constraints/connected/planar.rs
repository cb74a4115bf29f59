//! Prunes as [`Cuts`] does, but on a planar graph it need only look near what has changed.

use super::cuts::Cuts;
use super::faces::{Faces, Parting};
use crate::constraints::flood::Flood;
use crate::graph::Graph;
use crate::kernel::{BoolVar, Conflict, Past, Priority, Propagator, Reversible, State, Store, Wake, Why};
use crate::model::Post;

/// Marks a note as this propagator's own, and not one of the whole pass.
const PARTED: u32 = 1 << 31;

/// Why a node has to be chosen: it parts two chosen nodes.
#[derive(Clone, Copy, Default)]
struct Proof {
    parting: Parting,
    chosen: [u32; 2],
    /// How many nodes had been taken away.
    removed: u32,
}

pub(super) struct Planar {
    cuts: Cuts,
    faces: Faces,
    /// The first few were reported false, in that order.
    cleared: Vec<usize>,
    cleared_count: Reversible,
    /// How many of those have been taken from the faces.
    removed_count: Reversible,
    /// Reads 1 once some node is chosen, and all that are not false have been found to be in one piece.
    is_whole: Reversible,
    /// The first few include every open cut. Each had chosen nodes on only one side when it was listed.
    gates: Vec<usize>,
    gate_count: Reversible,
    suspects: Flood,
    proofs: Vec<Proof>,
    flood: Flood,
    /// How many more nodes this run may flood before a whole pass is cheaper.
    allowance: usize,
}

impl Planar {
    pub fn post(post: &mut Post, graph: Graph, nodes: Vec<BoolVar>, faces: Faces) {
        let planar = Self {
            cuts: Cuts::new(graph, nodes.clone()),
            faces,
            cleared: vec![0; nodes.len()],
            cleared_count: post.reversible(0),
            removed_count: post.reversible(0),
            is_whole: post.reversible(0),
            gates: Vec::new(),
            gate_count: post.reversible(0),
            suspects: Flood::new(nodes.len()),
            proofs: vec![Proof::default(); nodes.len()],
            flood: Flood::new(nodes.len()),
            allowance: 0,
        };
        let mut watches = post.propagator(planar);
        watches.watch_for(nodes.iter().copied()).priority(Priority::Costly);
        nodes.iter().enumerate().for_each(|(index, &node)| _ = watches.listen_for(!node, index));
    }

    /// The nearest chosen node on one side of `cut`. If there is none, the flood is that whole side.
    fn chosen_beyond(&mut self, store: &Store, cut: usize, parting: Parting, is_inner: bool) -> Option<usize> {
        let Self { cuts: Cuts { graph, nodes, .. }, faces, flood, .. } = self;
        flood.clear();
        faces.side(parting, is_inner).for_each(|node| flood.add(node));
        let mut next = 0;
        while let Some(&node) = flood.reached().get(next).filter(|&&node| !store.is_true(nodes[node])) {
            next += 1;
            for far in graph.neighbours(node) {
                if far != cut && faces.has(far) && !flood.has(far) {
                    flood.add(far);
                }
            }
        }
        self.allowance = self.allowance.saturating_sub(next);
        flood.reached().get(next).copied()
    }

    /// Chooses `node` if it parts chosen nodes, and clears what it cuts off if it is false. Says whether it is a cut.
    fn examine(&mut self, store: &mut Store, node: usize) -> Result<bool, Conflict> {
        let (partings, literal) = (self.faces.partings(node), self.cuts.nodes[node]);
        for &parting in &partings {
            if self.allowance == 0 {
                break;
            }
            let mut chosen = [None; 2];
            for (side, is_inner) in chosen.iter_mut().zip([true, false]) {
                *side = self.chosen_beyond(store, node, parting, is_inner);
                if side.is_none() && store.is_false(literal) {
                    self.flood.reached().iter().try_for_each(|&lost| self.cuts.conclude(store, lost, false, lost))?;
                }
            }
            if let [Some(inner), Some(outer)] = chosen {
                let chosen = [inner as u32, outer as u32];
                self.proofs[node] = Proof { parting, chosen, removed: self.faces.removed() as u32 };
                store.note(PARTED | node as u32);
                return store.set(literal).map(|()| true);
            }
        }
        Ok(!partings.is_empty())
    }

    fn remove_cleared(&mut self, store: &mut Store) -> Result<(), Conflict> {
        self.faces.restore(store.read(self.removed_count) as usize);
        for index in self.faces.removed()..store.read(self.cleared_count) as usize {
            self.examine(store, self.cleared[index])?;
            let Self { faces, suspects, cuts: Cuts { nodes, .. }, .. } = self;
            faces.remove(self.cleared[index], |node| {
                if store.is_open(nodes[node]) && !suspects.has(node) {
                    suspects.add(node);
                }
            });
        }
        store.write(self.removed_count, self.faces.removed() as u64);
        Ok(())
    }
}

impl Propagator for Planar {
    fn changed(&mut self, store: &mut Store, node: usize) -> Result<Wake, Conflict> {
        let count = store.read(self.cleared_count);
        self.cleared[count as usize] = node;
        store.write(self.cleared_count, count + 1);
        Ok(Wake::Later)
    }

    fn propagate(&mut self, store: &mut Store) -> Result<(), Conflict> {
        self.suspects.clear();
        self.gates.truncate(store.read(self.gate_count) as usize);
        let nodes = &self.cuts.nodes;
        if store.read(self.is_whole) == 1 {
            self.allowance = nodes.len();
            self.gates.iter().filter(|&&gate| store.is_open(nodes[gate])).for_each(|&gate| self.suspects.add(gate));
        } else if nodes.iter().any(|&node| store.is_true(node)) {
            self.allowance = 0;
            (0..nodes.len()).for_each(|node| self.suspects.add(node));
            store.write(self.is_whole, 1);
        } else {
            return Ok(());
        }
        let listed = if self.allowance == 0 { 0 } else { self.suspects.reached().len() };
        self.remove_cleared(store)?;
        for index in 0..self.suspects.reached().len() {
            let node = self.suspects.reached()[index];
            let literal = self.cuts.nodes[node];
            if store.is_open(literal) && self.examine(store, node)? && index >= listed && store.is_open(literal) {
                self.gates.push(node);
                store.write(self.gate_count, self.gates.len() as u64);
            }
        }
        if self.allowance == 0 { self.cuts.pass(store).map(drop) } else { Ok(()) }
    }

    fn explain(&mut self, past: &Past, note: u32, why: &mut Why) {
        if note & PARTED == 0 {
            return self.cuts.explain(past, note, why);
        }
        let Proof { parting, chosen, removed } = self.proofs[(note & !PARTED) as usize];
        chosen.into_iter().for_each(|node| why.because(self.cuts.nodes[node as usize]));
        self.faces.wall(parting, removed as usize).for_each(|node| why.because(!self.cuts.nodes[node]));
    }
}
