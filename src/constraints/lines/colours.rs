//! Which path each node is on. This keeps different pairs apart, and lets a learned clause say
//! "this path passes here" without saying how it got there.

use std::rc::Rc;

use crate::constraints::note::rules;
use crate::graph::Graph;
use crate::kernel::{BoolVar, Conflict, Event, Past, Propagator, State, Store, Wake, Why, WordVar};
use crate::model::Post;

/// Bit 0 of a node's word says that no path visits it, and each other bit is a colour.
const UNUSED: u64 = 1;
const COLOURS: usize = 63;

rules! {
    /// This edge is chosen, so its second end takes a colour of its first.
    Forward,
    /// The same, the other way round.
    Backward,
    /// The ends of this edge share no colour.
    Apart,
}

pub(super) struct Colours {
    graph: Graph,
    edges: Rc<[BoolVar]>,
    colours: Vec<WordVar>,
}

impl Colours {
    /// With more pairs than a word has colours, each digit of a pair's number gets words of its own.
    pub fn post(post: &mut Post, graph: &Graph, edges: &Rc<[BoolVar]>, used: &[BoolVar], ends: &[(usize, usize)]) {
        let places = std::iter::successors(Some(1), |place| Some(place * COLOURS));
        for place in places.take_while(|&place| place < ends.len()) {
            let count = ends.len().div_ceil(place).min(COLOURS) as i64;
            let mut colour_of = |&used: &BoolVar| {
                let colour = post.derived_int(0..=count).word().expect("64 values fit a word");
                post.clause([used, colour.among(UNUSED)]);
                post.clause([!used, colour.among(!UNUSED)]);
                colour
            };
            let colours: Vec<WordVar> = used.iter().map(&mut colour_of).collect();
            for (pair, &(a, b)) in ends.iter().enumerate() {
                for end in [a, b] {
                    post.clause([colours[end].among(2 << (pair / place % COLOURS))]);
                }
            }
            let mut watches =
                post.propagator(Self { graph: graph.clone(), edges: edges.clone(), colours: colours.clone() });
            for (index, &edge) in edges.iter().enumerate() {
                watches.listen_for(edge, index);
            }
            for (node, &colour) in colours.iter().enumerate() {
                watches.listen(colour, Event::Domain, edges.len() + node);
            }
        }
    }

    /// The ends of a chosen edge have one colour.
    #[inline]
    fn match_ends(&self, store: &mut Store, edge: usize) -> Result<(), Conflict> {
        if store.is_false(self.edges[edge]) {
            return Ok(());
        }
        let (a, b) = self.graph.ends(edge);
        let (a, b) = (self.colours[a], self.colours[b]);
        if store.bits(a) & store.bits(b) & !UNUSED == 0 {
            Rule::Apart.note(store, edge);
            store.set(!self.edges[edge])?;
        } else if store.is_true(self.edges[edge]) {
            for (from, to, rule) in [(a, b, Rule::Forward), (b, a, Rule::Backward)] {
                rule.note(store, edge);
                store.set(to.among(!surplus(store, to, from)))?;
            }
        }
        Ok(())
    }
}

/// The colours that `own` has and `other` lacks.
#[inline]
fn surplus(state: &impl State, own: WordVar, other: WordVar) -> u64 {
    state.bits(own) & !state.bits(other) & !UNUSED
}

impl Propagator for Colours {
    fn propagate(&mut self, _: &mut Store) -> Result<(), Conflict> {
        Ok(())
    }

    fn changed(&mut self, store: &mut Store, index: usize) -> Result<Wake, Conflict> {
        match index.checked_sub(self.edges.len()) {
            Some(node) => self.graph.arcs(node).try_for_each(|(_, edge)| self.match_ends(store, edge))?,
            None => self.match_ends(store, index)?,
        }
        Ok(Wake::No)
    }

    fn explain(&mut self, past: &Past, note: u32, why: &mut Why) {
        let (rule, edge) = Rule::of_note(note);
        let (a, b) = self.graph.ends(edge);
        let (a, b) = (self.colours[a], self.colours[b]);
        if rule == Rule::Apart {
            let (a, b) = if past.bits(a).count_ones() <= past.bits(b).count_ones() { (a, b) } else { (b, a) };
            why.because(a.among(past.bits(a) | UNUSED));
            why.because(b.among(!past.bits(a) | UNUSED));
        } else {
            let (from, to) = if rule == Rule::Forward { (a, b) } else { (b, a) };
            why.because(self.edges[edge]);
            why.because(from.among(!surplus(past, to, from)));
        }
    }
}
