//! Each anchor's claims form one piece of the right size.
//!
//! Two passes over one anchor's claims do the work: one drops the claims that are too far away for
//! the size, and one takes those without which the piece would be cut or too small.

use std::collections::VecDeque;
use std::ops::Range;

use super::claims::Claims;
use super::pending::Pending;
use crate::constraints::note::rules;
use crate::graph::Graph;
use crate::kernel::{
    BoolVar, Conflict, Event, IntVar, Past, Priority, Propagator, Reversible, State, Store, Wake, Why,
};
use crate::model::Post;

const FAR: u32 = u32::MAX;

/// A territory with more claims than this waits until the cheaper propagators are done.
const SMALL: usize = 64;

#[derive(Clone)]
struct Territory {
    /// The anchor's own claim is the first.
    claims: Range<usize>,
    size: Option<IntVar>,
}

rules! {
    /// This claim cannot be joined to its anchor within the size.
    TooFar,
    /// Without this claim, a taken one is cut off or too few are left.
    Needed,
    /// The size of this anchor is at least the number of its taken claims.
    AtLeastTaken,
    /// The size of this anchor is at most the number of claims that reach it.
    AtMostReached,
}

/// What the low-link pass knows of a claim.
#[derive(Clone, Copy, Default)]
struct Visit {
    /// When it was first reached, from 1; 0 if it has not been.
    order: u32,
    /// The earliest claim that its subtree touches.
    low: u32,
    /// How many claims reach the anchor only through it.
    behind: u32,
    subtree_has_taken: bool,
    has_taken_behind: bool,
}

pub(super) struct Territories {
    /// Its nodes are the claims of all anchors, and only those of one anchor are adjacent.
    graph: Graph,
    claims: Vec<BoolVar>,
    territory_of: Vec<u32>,
    territories: Vec<Territory>,
    pending: Pending,
    /// For each claim, the run that last dropped it. News of that needs no second look.
    dropped_in: Vec<u64>,
    latest_run: Reversible,
    runs: u64,
    outward: Distances,
    inward: Distances,
    visits: Vec<Visit>,
    /// The path from the anchor: each claim, and how many of its arcs have been followed.
    path: Vec<(usize, usize)>,
}

impl Territories {
    pub fn post(post: &mut Post, graph: &Graph, all: impl Iterator<Item = (Claims, Option<IntVar>)>) {
        let (small, large): (Vec<_>, Vec<_>) = all.partition(|(claims, _)| claims.len() <= SMALL);
        for (some, priority) in [(small, Priority::Normal), (large, Priority::Costly)] {
            if !some.is_empty() {
                Self::post_at(post, graph, some, priority);
            }
        }
    }

    fn post_at(post: &mut Post, graph: &Graph, all: Vec<(Claims, Option<IntVar>)>, priority: Priority) {
        let count = all.iter().map(|(claims, _)| claims.len()).sum();
        let (mut claims, mut territory_of) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let (mut territories, mut edges) = (Vec::with_capacity(all.len()), Vec::with_capacity(2 * count));
        let mut latest_claim = vec![usize::MAX; graph.node_count()];
        for (own, size) in all {
            let first = claims.len();
            for (node, claim) in own {
                let earlier = graph.neighbours(node).map(|next| latest_claim[next]);
                edges.extend(
                    earlier.filter(|next| (first..claims.len()).contains(next)).map(|next| (next, claims.len())),
                );
                latest_claim[node] = claims.len();
                claims.push(claim);
                territory_of.push(territories.len() as u32);
            }
            territories.push(Territory { claims: first..claims.len(), size });
        }
        let open: Vec<_> = claims.iter().copied().enumerate().filter(|claim| post.store().is_open(claim.1)).collect();
        let sized: Vec<_> = territories.iter().filter_map(|it| Some((it.size?, it.claims.start))).collect();
        let this = Self {
            graph: Graph::new(count, edges),
            claims,
            territory_of,
            pending: Pending::new(territories.len()),
            territories,
            dropped_in: vec![u64::MAX; count],
            latest_run: post.reversible(0),
            runs: 0,
            outward: Distances::new(count),
            inward: Distances::new(count),
            visits: vec![Visit::default(); count],
            path: Vec::new(),
        };
        let mut watches = post.propagator(this);
        watches.priority(priority);
        open.into_iter().for_each(|(index, claim)| _ = watches.listen(claim, Event::Fixed, index));
        sized.into_iter().for_each(|(size, anchor)| _ = watches.listen(size, Event::Bounds, anchor));
    }

    fn territory_around(&self, claim: usize) -> Territory {
        self.territories[self.territory_of[claim] as usize].clone()
    }

    fn taken(&self, state: &impl State, claims: Range<usize>) -> impl Iterator<Item = BoolVar> {
        self.claims[claims].iter().copied().filter(|&claim| state.is_true(claim))
    }

    fn drop_claim(&mut self, store: &mut Store, claim: usize) -> Result<(), Conflict> {
        if store.is_false(self.claims[claim]) {
            return Ok(());
        }
        self.dropped_in[claim] = self.runs;
        Rule::TooFar.note(store, claim);
        store.set(!self.claims[claim])
    }

    /// Drops the claims that the untaken part of `size` cannot join to the anchor.
    fn drop_far_claims(&mut self, store: &mut Store, range: Range<usize>, size: IntVar) -> Result<(), Conflict> {
        let taken = self.taken(store, range.clone()).count() as i64;
        Rule::AtLeastTaken.note(store, range.start);
        store.set_min(size, taken)?;
        let (budget, Self { graph, claims, outward, .. }) = (as_distance(store.max(size) - taken), &mut *self);
        let is_free = |claim: usize| store.is_true(claims[claim]);
        outward.measure(graph, range.clone(), range.start, is_free, |claim, distance| {
            distance <= budget && !store.is_false(claims[claim])
        });
        for claim in range {
            if self.outward.to[claim] > budget {
                self.drop_claim(store, claim)?;
            }
        }
        Ok(())
    }

    /// Fills `visits`, and gives the number of claims that reach the anchor.
    fn find_cuts(&mut self, store: &Store, range: Range<usize>) -> u32 {
        let Self { graph, claims, visits, path, .. } = self;
        visits[range.clone()].fill(Visit::default());
        let mut clock = 1;
        visits[range.start] = Visit { order: 1, low: 1, ..Visit::default() };
        path.push((range.start, 0));
        while let Some((claim, followed)) = path.last_mut() {
            let claim = *claim;
            if let Some((far, _)) = graph.arc(claim, *followed) {
                *followed += 1;
                if visits[far].order > 0 {
                    visits[claim].low = visits[claim].low.min(visits[far].order);
                } else if !store.is_false(claims[far]) {
                    clock += 1;
                    let subtree_has_taken = store.is_true(claims[far]);
                    visits[far] = Visit { order: clock, low: clock, subtree_has_taken, ..Visit::default() };
                    path.push((far, 0));
                }
                continue;
            }
            path.pop();
            let Some(&(parent, _)) = path.last() else { break };
            let (below, above) = (visits[claim], &mut visits[parent]);
            if below.low >= above.order {
                above.behind += clock + 1 - below.order;
                above.has_taken_behind |= below.subtree_has_taken;
            }
            above.low = above.low.min(below.low);
            above.subtree_has_taken |= below.subtree_has_taken;
        }
        clock
    }

    fn prune(&mut self, store: &mut Store, Territory { claims: range, size }: Territory) -> Result<(), Conflict> {
        size.map_or(Ok(()), |size| self.drop_far_claims(store, range.clone(), size))?;
        let reached = self.find_cuts(store, range.clone());
        Rule::AtMostReached.note(store, range.start);
        size.map_or(Ok(()), |size| store.set_max(size, reached.into()))?;
        let spare = size.map_or(i64::MAX, |size| i64::from(reached) - store.min(size));
        for claim in range.skip(1) {
            let visit = self.visits[claim];
            if visit.order == 0 {
                self.drop_claim(store, claim)?;
            } else if visit.has_taken_behind || i64::from(visit.behind) >= spare {
                Rule::Needed.note(store, claim);
                store.set(self.claims[claim])?;
            }
        }
        Ok(())
    }

    /// Measures from the anchor around the dropped claims and `avoided`.
    fn measure_outward(&mut self, past: &Past, range: Range<usize>, avoided: Option<usize>) {
        let claims = &self.claims;
        let is_free = |claim: usize| past.is_true(claims[claim]);
        let passes = |claim: usize, _| Some(claim) != avoided && !past.is_false(claims[claim]);
        self.outward.measure(&self.graph, range.clone(), range.start, is_free, passes);
    }

    /// Cites every dropped claim that the last measure ran into.
    fn cite_surround(&self, past: &Past, range: Range<usize>, why: &mut Why) {
        let met = range.filter(|&claim| self.outward.to[claim] != FAR).map(|claim| self.claims[claim]);
        met.filter(|&claim| past.is_false(claim)).for_each(|claim| why.because(!claim));
    }

    /// Says why the last measure found no path to `target`, or none that fits the size.
    /// A dropped claim is cited only if a short enough path would lead through it.
    fn cite_detour(&mut self, past: &Past, target: usize, avoided: Option<usize>, why: &mut Why) {
        let Territory { claims: range, size } = self.territory_around(target);
        let mut budget = FAR - 1;
        if let Some(size) = size.filter(|_| self.outward.to[target] != FAR) {
            why.max(size);
            let taken = self.taken(past, range.clone()).inspect(|&claim| why.because(claim)).count();
            budget = as_distance(past.max(size) - taken as i64);
        }
        let Self { graph, claims, outward, inward, .. } = self;
        let is_free = |claim: usize| past.is_true(claims[claim]);
        inward.measure(graph, range, target, is_free, |claim, distance| {
            if Some(claim) == avoided || distance > budget {
                return false;
            }
            let blocks = past.is_false(claims[claim]) && outward.to[claim].saturating_add(distance - 1) <= budget;
            if blocks {
                why.because(!claims[claim]);
            }
            !blocks
        });
    }
}

impl Propagator for Territories {
    fn changed(&mut self, store: &mut Store, claim: usize) -> Result<Wake, Conflict> {
        if self.dropped_in[claim] == store.read(self.latest_run) {
            return Ok(Wake::No);
        }
        self.pending.insert(self.territory_of[claim] as usize);
        Ok(Wake::Later)
    }

    fn propagate(&mut self, store: &mut Store) -> Result<(), Conflict> {
        if store.read(self.latest_run) == 0 {
            (0..self.territories.len()).for_each(|territory| self.pending.insert(territory));
        }
        self.runs += 1;
        store.write(self.latest_run, self.runs);
        while let Some(territory) = self.pending.pop() {
            self.prune(store, self.territories[territory].clone())?;
        }
        Ok(())
    }

    fn explain(&mut self, past: &Past, note: u32, why: &mut Why) {
        let (rule, claim) = Rule::of_note(note);
        let Territory { claims: range, size } = self.territory_around(claim);
        match rule {
            Rule::AtLeastTaken => self.taken(past, range).for_each(|claim| why.because(claim)),
            Rule::AtMostReached => {
                self.measure_outward(past, range.clone(), None);
                self.cite_surround(past, range, why);
            }
            Rule::TooFar => {
                self.measure_outward(past, range, None);
                self.cite_detour(past, claim, None, why);
            }
            Rule::Needed => {
                self.measure_outward(past, range.clone(), Some(claim));
                let is_cut_off = |&other: &usize| self.outward.to[other] == FAR && past.is_true(self.claims[other]);
                if let Some(cut_off) = range.clone().find(is_cut_off) {
                    why.because(self.claims[cut_off]);
                    self.cite_detour(past, cut_off, Some(claim), why);
                } else {
                    size.into_iter().for_each(|size| why.min(size));
                    self.cite_surround(past, range, why);
                }
            }
        }
    }
}

fn as_distance(count: i64) -> u32 {
    count.clamp(0, i64::from(FAR) - 1) as u32
}

/// For each claim, the fewest claims that are not free on a path to it, both ends included.
struct Distances {
    to: Vec<u32>,
    queue: VecDeque<usize>,
}

impl Distances {
    fn new(claims: usize) -> Self {
        Self { to: vec![FAR; claims], queue: VecDeque::new() }
    }

    /// `passes` is asked once for each claim that is met, with its distance, whether paths go on from it.
    #[inline]
    fn measure(
        &mut self,
        graph: &Graph,
        range: Range<usize>,
        start: usize,
        is_free: impl Fn(usize) -> bool,
        mut passes: impl FnMut(usize, u32) -> bool,
    ) {
        self.to[range].fill(FAR);
        self.to[start] = u32::from(!is_free(start));
        self.queue.push_back(start);
        while let Some(near) = self.queue.pop_front() {
            for far in graph.neighbours(near) {
                if self.to[far] == FAR {
                    let is_free = is_free(far);
                    self.to[far] = self.to[near] + u32::from(!is_free);
                    match passes(far, self.to[far]) {
                        true if is_free => self.queue.push_front(far),
                        true => self.queue.push_back(far),
                        false => {}
                    }
                }
            }
        }
    }
}
