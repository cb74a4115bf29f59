//! Terms that are the sizes of their own groups, seen through variables of one word.
//!
//! Such a term may have as many values as the graph has nodes, yet few of them matter. So each node
//! gets a *kind*: one of the *named* sizes, which are the small and the given ones, or *other*.
//! [`Patches`] prunes the kinds, and [`Tally`] works out the rare groups of another size.

use super::patches::Patches;
use super::tally::{Division, Tally};
use crate::constraints::note::rules;
use crate::graph::Graph;
use crate::kernel::{BoolVar, Conflict, Event, IntVar, Past, Propagator, State, Store, Wake, Why, WordVar, set_bits};
use crate::model::Post;

/// The sizes up to this one are always named. A learning search does best to rule out all greater ones at once.
const SMALL_IF_LEARNING: i64 = 9;
const SMALL: i64 = 48;

/// With "other", the kinds fill all but one bit of a word.
const MOST_NAMED: usize = 62;

/// Requires each of `terms` to be the size of its group.
pub(super) fn post(post: &mut Post, graph: &Graph, terms: Vec<IntVar>) {
    let is_learning = post.is_learning();
    let small = if is_learning { SMALL_IF_LEARNING } else { SMALL }.min(terms.len() as i64 + 1);
    let given = terms.iter().filter_map(|&term| post.store().value(term));
    let mut named: Vec<i64> = (0..=small).chain(given.filter(|&size| size > small)).collect();
    named.sort_unstable();
    named.dedup();
    named.truncate(MOST_NAMED);
    let least_other = (0..).zip(&named).take_while(|(size, named)| size == *named).count() as i64;
    let other = 1 << named.len();

    let mut kinds = Vec::with_capacity(terms.len());
    for &term in &terms {
        let kind = post.derived_int(0..=named.len() as i64).word().expect("the kinds fit a word");
        let is_size = post.at_least(term, 0);
        post.clause([is_size]);
        post.clause([kind.among(kinds_of(post.store(), term, &named, least_other))]);
        kinds.push(kind);
    }
    let inside: Vec<BoolVar> = kinds.iter().map(|kind| kind.among(other)).collect();
    let mut joined = vec![BoolVar::FALSE; graph.edge_count()];
    for ((a, b), joined) in graph.edges().zip(&mut joined) {
        if a != b && !post.store().is_false(inside[a]) && !post.store().is_false(inside[b]) {
            *joined = post.derived_bool();
            post.clause([!*joined, inside[a]]);
            post.clause([!*joined, inside[b]]);
        }
    }
    let division = Division { graph: graph.clone(), inside, joined };
    let sizes =
        terms.iter().zip(&division.inside).map(|(&term, &inside)| (!post.store().is_false(inside)).then_some(term));
    let sizes = sizes.collect();

    Patches::post(
        post,
        graph.clone(),
        kinds.clone(),
        named.iter().chain([&least_other]).map(|&size| size as usize).collect(),
    );
    Tally::post_sizes(post, division.clone(), sizes);
    let mut watches =
        post.propagator(Kinds { division, terms: terms.clone(), kinds: kinds.clone(), named, least_other });
    for (node, (term, kind)) in terms.into_iter().zip(kinds).enumerate() {
        watches.listen(term, Event::Domain, 2 * node);
        // While learning, each hole in a wide term costs a Boolean.
        let event = if is_learning && term.word().is_none() { Event::Fixed } else { Event::Domain };
        watches.listen(kind, event, 2 * node + 1);
    }
}

/// The kinds that `term` still allows.
fn kinds_of(state: &impl State, term: IntVar, named: &[i64], least_other: i64) -> u64 {
    let other = 1 << named.len();
    if let Some(size) = state.value(term) {
        return named.binary_search(&size).map_or(other, |kind| 1 << kind);
    }
    let allowed = (0..named.len()).filter(|&kind| state.contains(term, named[kind]));
    allowed.fold(if state.max(term) >= least_other { other } else { 0 }, |kinds, kind| kinds | 1 << kind)
}

rules! {
    /// This node's kind follows from its term.
    Term,
    /// This node's term follows from its kind.
    Kind,
    /// The terms at both ends of this edge are fixed.
    Ends,
}

/// Keeps the terms, the kinds and the edges within groups of another size in step.
struct Kinds {
    division: Division,
    terms: Vec<IntVar>,
    kinds: Vec<WordVar>,
    named: Vec<i64>,
    least_other: i64,
}

impl Kinds {
    fn follow_term(&self, store: &mut Store, node: usize) -> Result<(), Conflict> {
        let (term, kind) = (self.terms[node], self.kinds[node]);
        Rule::Term.note(store, node);
        store.set(kind.among(kinds_of(store, term, &self.named, self.least_other)))?;
        let Some(size) = store.value(term).filter(|_| store.is_true(self.division.inside[node])) else { return Ok(()) };
        for (far, edge) in self.division.graph.arcs(node).filter(|&(far, _)| far != node) {
            if let Some(beside) = store.value(self.terms[far]) {
                Rule::Ends.note(store, edge);
                store.set(self.division.joined[edge].is(size == beside))?;
            }
        }
        Ok(())
    }

    fn follow_kind(&self, store: &mut Store, node: usize) -> Result<(), Conflict> {
        let (term, kinds) = (self.terms[node], store.bits(self.kinds[node]));
        let size_of = |kind: u32| self.named.get(kind as usize).copied();
        let (least, most) = match (size_of(kinds.trailing_zeros()), size_of(kinds.ilog2())) {
            (Some(least), Some(most)) => (least, most),
            (least, _) => (least.map_or(self.least_other, |least| least.min(self.least_other)), i64::MAX),
        };
        Rule::Kind.note(store, node);
        store.set_bounds(term, least, most)?;
        let lost = set_bits(!kinds).map_while(size_of);
        lost.filter(|size| (least..most).contains(size)).try_for_each(|size| store.remove(term, size))
    }
}

impl Propagator for Kinds {
    fn changed(&mut self, store: &mut Store, index: usize) -> Result<Wake, Conflict> {
        let follow = if index.is_multiple_of(2) { Self::follow_term } else { Self::follow_kind };
        follow(self, store, index / 2).map(|()| Wake::No)
    }

    fn propagate(&mut self, _: &mut Store) -> Result<(), Conflict> {
        Ok(())
    }

    fn explain(&mut self, _: &Past, note: u32, why: &mut Why) {
        let (rule, place) = Rule::of_note(note);
        match rule {
            Rule::Term => why.domain(self.terms[place]),
            Rule::Kind => why.domain(self.kinds[place]),
            Rule::Ends => {
                let (a, b) = self.division.graph.ends(place);
                why.domain(self.terms[a]);
                why.domain(self.terms[b]);
            }
        }
    }
}
