//! Prunes as [`Cuts`] does on any graph, but keeps a pass for as long as it stays true.
//!
//! A chosen node only has to walk up the pass's tree. A cleared one changes nothing if there are
//! two ways round it that share no open node, and a small flood usually finds them.

use smallvec::SmallVec;

use super::cuts::Cuts;
use crate::constraints::flood::Flood;
use crate::graph::Graph;
use crate::kernel::{BoolVar, Conflict, Past, Priority, Propagator, Reversible, State, Store, Wake, Why};
use crate::model::Post;

/// While learning, how many nodes of passes each fixed node pays for. A pass that has to wait
/// finds the same cut later, and the clause learned from it takes the search back.
const CREDIT: usize = 32;

pub(super) struct Bypass {
    cuts: Cuts,
    /// The nodes fixed since the latest run.
    news: Vec<usize>,
    open_count: Reversible,
    /// The number of the latest run, and of the latest on this branch. They differ once the search has gone back.
    run: u64,
    run_here: Reversible,
    has_pass: bool,
    /// How many nodes of passes have been paid for, and what each fixed node adds.
    credit: usize,
    income: usize,
    /// The nodes cleared since the pass, as far as they have been bypassed.
    gone: Flood,
    /// The open nodes of the first way round.
    taken: Flood,
    flood: Flood,
    /// For each node of the flood, the one before it.
    steps: Vec<usize>,
    /// How many more nodes this run may flood before a whole pass is cheaper.
    allowance: usize,
}

impl Bypass {
    pub fn post(post: &mut Post, graph: Graph, nodes: Vec<BoolVar>) {
        let [gone, taken, flood] = [(); 3].map(|()| Flood::new(nodes.len()));
        let watched = || nodes.iter().copied().enumerate().filter(|&(_, node)| node != BoolVar::TRUE);
        let bypass = Self {
            cuts: Cuts::new(graph, nodes.clone()),
            news: Vec::new(),
            open_count: post.reversible(watched().count() as u64),
            run: 0,
            run_here: post.reversible(0),
            has_pass: false,
            credit: nodes.len(),
            income: if post.is_learning() { CREDIT } else { nodes.len() },
            gone,
            taken,
            flood,
            steps: vec![0; nodes.len()],
            allowance: 0,
        };
        let mut watches = post.propagator(bypass);
        watches.priority(Priority::Costly);
        for (index, node) in watched() {
            watches.listen_for(node, index).listen_for(!node, index);
        }
    }

    #[inline]
    fn has(&self, node: usize) -> bool {
        self.cuts.reached(node) && !self.gone.has(node)
    }

    /// Finds a way that avoids what is taken, and takes its open nodes.
    fn take_way(&mut self, store: &Store, from: usize, to: usize) -> bool {
        self.flood.clear();
        self.flood.add(from);
        let mut next = 0;
        while !self.flood.has(to) {
            let Some(&node) = self.flood.reached().get(next).filter(|_| next < self.allowance) else { return false };
            next += 1;
            for far in self.cuts.graph.neighbours(node) {
                if self.has(far) && !self.flood.has(far) && !self.taken.has(far) {
                    self.flood.add(far);
                    self.steps[far] = node;
                }
            }
        }
        self.allowance -= next;
        let way = std::iter::successors(Some(to), |&node| Some(self.steps[node])).take_while(|&node| node != from);
        way.skip(1).filter(|&node| !store.is_true(self.cuts.nodes[node])).for_each(|node| self.taken.add(node));
        true
    }

    /// Whether taking `node` away is sure to cut nothing off and to make no new cut.
    fn bypass(&mut self, store: &Store, node: usize) -> bool {
        self.gone.add(node);
        let around: SmallVec<[usize; 8]> = self.cuts.graph.neighbours(node).filter(|&far| self.has(far)).collect();
        // Each neighbour to the next, in a ring, so that the rest hold together without any one of them.
        let pairs = if around.len() > 2 { around.len() } else { around.len().saturating_sub(1) };
        (0..pairs).all(|at| {
            let (from, to) = (around[at], around[(at + 1) % around.len()]);
            self.taken.clear();
            self.take_way(store, from, to) && (self.taken.reached().is_empty() || self.take_way(store, from, to))
        })
    }

    fn keeps_pass(&mut self, store: &Store) -> bool {
        self.allowance = self.cuts.nodes.len() / 2;
        (0..self.news.len()).all(|at| {
            let node = self.news[at];
            !store.is_false(self.cuts.nodes[node]) || !self.has(node) || self.bypass(store, node)
        })
    }
}

impl Propagator for Bypass {
    fn changed(&mut self, store: &mut Store, node: usize) -> Result<Wake, Conflict> {
        store.write(self.open_count, store.read(self.open_count) - 1);
        self.credit = self.credit.saturating_add(self.income);
        // Failures elsewhere may leave news behind, so that it could pile up.
        if self.news.len() == self.steps.len() {
            self.news.clear();
            self.has_pass = false;
        }
        self.news.push(node);
        Ok(Wake::Later)
    }

    fn propagate(&mut self, store: &mut Store) -> Result<(), Conflict> {
        let is_kept = self.has_pass && store.read(self.run_here) == self.run && self.keeps_pass(store);
        self.run += 1;
        store.write(self.run_here, self.run);
        if !is_kept {
            self.news.clear();
            self.has_pass = false;
            if self.credit >= self.steps.len() || store.read(self.open_count) == 0 {
                self.credit = 0;
                self.gone.clear();
                self.has_pass = self.cuts.pass(store)?;
            }
        }
        while let Some(node) = self.news.pop() {
            if store.is_true(self.cuts.nodes[node]) {
                self.cuts.join_to_root(store, node)?;
            }
        }
        Ok(())
    }

    fn explain(&mut self, past: &Past, note: u32, why: &mut Why) {
        self.cuts.explain(past, note, why);
    }
}
