//! A used node has just so many chosen edges.

use std::rc::Rc;

use crate::constraints::note::rules;
use crate::graph::Graph;
use crate::kernel::{BoolVar, Conflict, Past, Propagator, State, Store, Wake, Why};
use crate::model::Post;

rules! {
    /// This node has more chosen edges than its degree.
    Overfull,
    /// This node has all its edges, so the rest are ruled out.
    Full,
    /// This node has too few edges left to be used.
    Starved,
    /// This node is used, and needs every edge that it has left.
    Tight,
}

/// One propagator for the whole graph, which takes far less setting up than eight clauses a node.
pub(super) struct Degrees {
    graph: Graph,
    edges: Rc<[BoolVar]>,
    /// Follows from any chosen edge at the node.
    used: Rc<[BoolVar]>,
    degrees: Vec<u8>,
}

impl Degrees {
    pub fn post(post: &mut Post, graph: &Graph, edges: &Rc<[BoolVar]>, used: &Rc<[BoolVar]>, degrees: Vec<u8>) {
        let mut watches =
            post.propagator(Self { graph: graph.clone(), edges: edges.clone(), used: used.clone(), degrees });
        for (index, &edge) in edges.iter().enumerate() {
            watches.listen_for(edge, index).listen_for(!edge, index);
        }
        for (node, &used) in used.iter().enumerate() {
            watches.listen_for(used, edges.len() + node);
        }
    }

    #[inline]
    fn exits(&self, node: usize) -> impl Iterator<Item = BoolVar> {
        self.graph.arcs(node).map(|(_, edge)| self.edges[edge])
    }

    #[inline]
    fn settle(&self, store: &mut Store, node: usize) -> Result<(), Conflict> {
        let (mut chosen, mut possible) = (0, 0);
        for exit in self.exits(node) {
            chosen += usize::from(store.is_true(exit));
            possible += usize::from(!store.is_false(exit));
        }
        let degree = usize::from(self.degrees[node]);
        let rule = match () {
            () if chosen > degree => Rule::Overfull,
            () if possible < degree => Rule::Starved,
            () if chosen == possible => return Ok(()),
            () if chosen == degree => Rule::Full,
            () if possible == degree && store.is_true(self.used[node]) => Rule::Tight,
            () => return Ok(()),
        };
        rule.note(store, node);
        match rule {
            Rule::Overfull => store.fail(),
            Rule::Starved => store.set(!self.used[node]),
            _ => self.exits(node).try_for_each(|exit| match store.is_open(exit) {
                true => store.set(exit.is(rule == Rule::Tight)),
                false => Ok(()),
            }),
        }
    }
}

impl Propagator for Degrees {
    fn propagate(&mut self, store: &mut Store) -> Result<(), Conflict> {
        (0..self.used.len()).try_for_each(|node| self.settle(store, node))
    }

    fn changed(&mut self, store: &mut Store, index: usize) -> Result<Wake, Conflict> {
        if let Some(node) = index.checked_sub(self.edges.len()) {
            self.settle(store, node)?;
        } else {
            let (a, b) = self.graph.ends(index);
            self.settle(store, a)?;
            self.settle(store, b)?;
        }
        Ok(Wake::No)
    }

    fn explain(&mut self, past: &Past, note: u32, why: &mut Why) {
        let (rule, node) = Rule::of_note(note);
        let (exits, degree) = (self.graph.arcs(node).len(), usize::from(self.degrees[node]));
        let (truth, needed) = match rule {
            Rule::Overfull => (true, degree + 1),
            Rule::Full => (true, degree),
            Rule::Starved => (false, (exits + 1).saturating_sub(degree)),
            _ => (false, exits - degree),
        };
        if rule == Rule::Tight {
            why.because(self.used[node]);
        }
        let facts = self.exits(node).map(|exit| exit.is(truth)).filter(|&fact| past.is_true(fact));
        facts.take(needed).for_each(|fact| why.because(fact));
    }
}
