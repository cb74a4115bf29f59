//! Keeps lines from closing too early, at constant cost for each edge.
//!
//! The chosen edges form strands, and each end of a strand knows the other. A third edge at a node
//! is ignored here, since [`Degrees`](super::degrees::Degrees) fails on it.

use std::rc::Rc;

use crate::constraints::flood::Flood;
use crate::graph::Graph;
use crate::kernel::{BoolVar, Conflict, Past, Propagator, Reversible, Store, Wake, Why};
use crate::model::Post;

/// What a node knows of its strand. One with no edge is a strand by itself.
#[derive(Clone, Copy)]
struct Tip {
    degree: usize,
    /// While the node is an end: the other end, and the number of nodes.
    mate: usize,
    length: usize,
}

impl Tip {
    const INNER: Self = Self { degree: 2, mate: 0, length: 0 };

    #[inline]
    fn pack(self) -> u64 {
        (self.mate as u64) << 32 | (self.length as u64) << 2 | self.degree as u64
    }

    #[inline]
    fn unpack(word: u64) -> Self {
        Self { degree: word as usize & 3, mate: (word >> 32) as usize, length: (word as u32 >> 2) as usize }
    }
}

pub(super) struct Strands {
    graph: Graph,
    edges: Rc<[BoolVar]>,
    tips: Vec<Reversible>,
    /// Each node's arcs on its strand, as the far node and the edge, in the order in which they came.
    /// An entry lasts as long as its edge stays chosen, so explanations can follow them.
    links: Vec<[(u32, u32); 2]>,
    /// The nodes that a loop must take in. Empty if no loop is allowed.
    used: Rc<[BoolVar]>,
    /// The first few were reported used, in that order.
    arrivals: Vec<usize>,
    arrival_count: Reversible,
    strand: Flood,
}

impl Strands {
    /// With `used`, a loop may close if it takes in every used node. Without, none may.
    pub fn post(post: &mut Post, graph: &Graph, edges: &Rc<[BoolVar]>, used: Option<&Rc<[BoolVar]>>) {
        let (nodes, used) = (graph.node_count(), used.cloned().unwrap_or_default());
        let strands = Self {
            graph: graph.clone(),
            edges: edges.clone(),
            tips: (0..nodes).map(|mate| post.reversible(Tip { degree: 0, mate, length: 1 }.pack())).collect(),
            links: vec![[(0, 0); 2]; nodes],
            used: used.clone(),
            arrivals: vec![0; used.len()],
            arrival_count: post.reversible(0),
            strand: Flood::new(nodes),
        };
        let mut watches = post.propagator(strands);
        for (index, &b) in edges.iter().chain(used.iter()).enumerate() {
            watches.listen_for(b, index);
        }
    }

    fn join(&mut self, store: &mut Store, edge: usize) -> Result<(), Conflict> {
        let (a, b) = self.graph.ends(edge);
        let [near, far] = [a, b].map(|node| Tip::unpack(store.read(self.tips[node])));
        if near.degree == 2 || far.degree == 2 || (a == b && near.degree > 0) {
            return Ok(());
        }
        if near.mate == b {
            return self.close(store, edge, near.length);
        }
        let length = near.length + far.length;
        for (node, tip, next, mate) in [(a, near, b, far.mate), (b, far, a, near.mate)] {
            self.links[node][tip.degree] = (next as u32, edge as u32);
            if tip.degree == 1 {
                store.write(self.tips[node], Tip::INNER.pack());
            }
            store.write(self.tips[tip.mate], Tip { degree: 1, mate, length }.pack());
        }
        if self.must_stay_open(store, length) {
            for (_, closer) in self.graph.arcs(near.mate).filter(|&(node, other)| node == far.mate && other != edge) {
                store.note(closer as u32);
                store.set(!self.edges[closer])?;
            }
        }
        Ok(())
    }

    #[inline]
    fn must_stay_open(&self, store: &Store, length: usize) -> bool {
        self.used.is_empty() || store.read(self.arrival_count) as usize > length
    }

    fn close(&mut self, store: &mut Store, closer: usize, length: usize) -> Result<(), Conflict> {
        if self.must_stay_open(store, length) {
            store.note(closer as u32);
            return store.set(!self.edges[closer]);
        }
        self.trace(closer, |_| ());
        store.note((self.edges.len() + closer) as u32);
        (0..self.used.len()).filter(|&node| !self.strand.has(node)).try_for_each(|node| store.set(!self.used[node]))
    }

    /// Marks the strand whose ends `closer` joins, and shows `visit` its edges.
    fn trace(&mut self, closer: usize, mut visit: impl FnMut(BoolVar)) {
        let ((mut node, last), mut came_by) = (self.graph.ends(closer), u32::MAX);
        self.strand.clear();
        self.strand.add(node);
        while node != last {
            let links = self.links[node];
            let (next, edge) = links[usize::from(links[0].1 == came_by)];
            visit(self.edges[edge as usize]);
            (node, came_by) = (next as usize, edge);
            self.strand.add(node);
        }
    }
}

impl Propagator for Strands {
    fn propagate(&mut self, _: &mut Store) -> Result<(), Conflict> {
        Ok(())
    }

    fn changed(&mut self, store: &mut Store, index: usize) -> Result<Wake, Conflict> {
        if let Some(node) = index.checked_sub(self.edges.len()) {
            let count = store.read(self.arrival_count);
            self.arrivals[count as usize] = node;
            store.write(self.arrival_count, count + 1);
        } else {
            self.join(store, index)?;
        }
        Ok(Wake::No)
    }

    /// Cites the strand, and either the edge that closed it or the earliest used node outside it.
    fn explain(&mut self, _: &Past, note: u32, why: &mut Why) {
        let closer = note as usize % self.edges.len();
        self.trace(closer, |edge| why.because(edge));
        if note as usize != closer {
            why.because(self.edges[closer]);
        } else if let Some(&outside) = self.arrivals.iter().find(|&&node| !self.strand.has(node)) {
            why.because(self.used[outside]);
        }
    }
}
