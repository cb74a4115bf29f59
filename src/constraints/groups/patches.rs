//! Each connected patch of one kind has that kind's size.
//!
//! A *patch* is connected nodes that are fixed to a kind, and an *area* is connected nodes that may
//! still be of it. No flood goes further than the size, so the work of a change does not grow with the graph.

use super::pending::Pending;
use crate::constraints::flood::Flood;
use crate::constraints::note::rules;
use crate::graph::Graph;
use crate::kernel::{
    BoolVar, Conflict, Event, Past, Propagator, Reversible, State, Store, Wake, Why, WordVar, set_bits,
};
use crate::model::Post;

/// The kinds past the sizes 0 and 1, which fit anywhere.
const NEED_ROOM: u64 = !0b11;

/// No node has this many kinds.
const UNSEEN: u64 = !0;

rules! {
    /// This node's area is smaller than the size.
    AreaTooSmall,
    /// This node's patch would be larger than the size.
    PatchTooLarge,
    /// Without one end of an edge, the patch at the other has too small an area. The place is twice the
    /// edge, plus the end that is needed.
    NeededExit,
}

pub(super) struct Patches {
    graph: Graph,
    kinds: Vec<WordVar>,
    /// By kind. The first is 0, which is no group, and the last is only a least size.
    sizes: Vec<usize>,
    /// For each node, the kinds that it had when it was last looked at.
    seen: Vec<Reversible>,
    changed: Pending,
    /// Fixed nodes whose patches have grown or lost room.
    growing: Pending,
    patch: Flood,
    flood: Flood,
    exits: Vec<(usize, usize)>,
}

impl Patches {
    pub fn post(post: &mut Post, graph: Graph, kinds: Vec<WordVar>, sizes: Vec<usize>) {
        let nodes = kinds.len();
        let this = Self {
            graph,
            kinds: kinds.clone(),
            sizes,
            seen: (0..nodes).map(|_| post.reversible(UNSEEN)).collect(),
            changed: Pending::new(nodes),
            growing: Pending::new(nodes),
            patch: Flood::new(nodes),
            flood: Flood::new(nodes),
            exits: Vec::new(),
        };
        let mut watches = post.propagator(this);
        kinds.into_iter().enumerate().for_each(|(node, kind)| _ = watches.listen(kind, Event::Domain, node));
    }

    fn is(&self, node: usize, kind: u32) -> BoolVar {
        self.kinds[node].among(1 << kind)
    }

    /// Floods the area of `start` up to the size of `kind`, and says whether it gets there.
    #[inline]
    fn has_room(&mut self, state: &impl State, start: usize, kind: u32, avoided: Option<usize>) -> bool {
        let (size, kinds) = (self.sizes[kind as usize], &self.kinds);
        let enters = |node: usize| state.bits(kinds[node]) >> kind & 1 == 1 && Some(node) != avoided;
        self.flood.up_to(&self.graph, start, size, enters).len() >= size
    }

    /// Floods the patch that `start` would be in, and says whether it is larger than `kind` allows.
    #[inline]
    fn overflows(&mut self, state: &impl State, start: usize, kind: u32) -> bool {
        let (size, kinds) = (self.sizes[kind as usize], &self.kinds);
        self.flood.up_to(&self.graph, start, size + 1, |node| state.bits(kinds[node]) == 1 << kind).len() > size
    }

    fn prune_area(&mut self, store: &mut Store, start: usize, kind: u32) -> Result<(), Conflict> {
        if self.has_room(store, start, kind, None) {
            let fixed = self.flood.reached().iter().filter(|&&node| store.bits(self.kinds[node]) == 1 << kind);
            fixed.for_each(|&node| self.growing.insert(node));
            return Ok(());
        }
        self.flood.reached().iter().try_for_each(|&node| {
            Rule::AreaTooSmall.note(store, node);
            store.set(!self.is(node, kind))
        })
    }

    fn look_at(&mut self, store: &mut Store, node: usize) -> Result<(), Conflict> {
        let (before, now) = (store.read(self.seen[node]), store.bits(self.kinds[node]));
        if before == now {
            return Ok(());
        }
        store.write(self.seen[node], now);
        if now.is_power_of_two() {
            self.growing.insert(node);
        }
        if before == UNSEEN {
            return set_bits(now & NEED_ROOM).try_for_each(|kind| self.prune_area(store, node, kind));
        }
        let beside = self.graph.neighbours(node).fold(0, |beside, next| beside | store.bits(self.kinds[next]));
        for kind in set_bits(before & !now & beside & NEED_ROOM) {
            self.flood.clear();
            let mut arcs = 0..;
            while let Some((next, _)) = arcs.next().and_then(|index| self.graph.arc(node, index)) {
                if !store.is_false(self.is(next, kind)) && !self.flood.has(next) {
                    self.prune_area(store, next, kind)?;
                }
            }
        }
        Ok(())
    }

    fn grow(&mut self, store: &mut Store, start: usize) -> Result<(), Conflict> {
        let (bits, kinds) = (store.bits(self.kinds[start]), &self.kinds);
        let kind = bits.trailing_zeros();
        if !bits.is_power_of_two() || kind == 0 {
            return Ok(());
        }
        let (size, is_exact) = (self.sizes[kind as usize], kind as usize + 1 < self.sizes.len());
        let grown = self.patch.up_to(&self.graph, start, size + 1, |node| store.bits(kinds[node]) == bits).len();
        if grown > size {
            Rule::PatchTooLarge.note(store, start);
            return if is_exact { store.set(!self.is(start, kind)) } else { Ok(()) };
        }
        self.exits.clear();
        for index in 0..grown {
            let node = self.patch.reached()[index];
            self.growing.remove(node);
            for (far, edge) in self.graph.arcs(node) {
                if !self.patch.has(far) && store.bits(kinds[far]) & bits != 0 {
                    self.patch.add(far);
                    self.exits.push((far, edge));
                }
            }
        }
        for index in (0..self.exits.len()).rev().filter(|_| is_exact) {
            let exit = self.exits[index].0;
            if grown == size || self.overflows(store, exit, kind) {
                Rule::PatchTooLarge.note(store, exit);
                store.set(!self.is(exit, kind))?;
                self.exits.swap_remove(index);
            }
        }
        if grown + self.exits.len() <= size {
            for index in 0..self.exits.len() {
                let (exit, edge) = self.exits[index];
                if !store.is_true(self.is(exit, kind)) && !self.has_room(store, start, kind, Some(exit)) {
                    Rule::NeededExit.note(store, 2 * edge + usize::from(self.graph.ends(edge).0 != exit));
                    store.set(self.is(exit, kind))?;
                }
            }
        }
        Ok(())
    }

    /// Cites that the nodes around the flood, but for `exit`, cannot be of `kind`.
    fn cite_surround(&self, kind: u32, exit: Option<usize>, why: &mut Why) {
        for wall in self.flood.reached().iter().flat_map(|&node| self.graph.neighbours(node)) {
            if !self.flood.has(wall) && Some(wall) != exit {
                why.because(!self.is(wall, kind));
            }
        }
    }
}

impl Propagator for Patches {
    fn changed(&mut self, _: &mut Store, node: usize) -> Result<Wake, Conflict> {
        self.changed.insert(node);
        Ok(Wake::Later)
    }

    fn propagate(&mut self, store: &mut Store) -> Result<(), Conflict> {
        while let Some(node) = self.changed.pop() {
            self.look_at(store, node)?;
        }
        while let Some(node) = self.growing.pop() {
            self.grow(store, node)?;
        }
        Ok(())
    }

    fn explain(&mut self, past: &Past, note: u32, why: &mut Why) {
        let (rule, place) = Rule::of_note(note);
        let removed = || (0..64).find(|&kind| why.concludes_not(self.is(place, kind))).expect("a kind was removed");
        match rule {
            Rule::AreaTooSmall => {
                let kind = removed();
                self.has_room(past, place, kind, None);
                self.cite_surround(kind, None, why);
            }
            Rule::PatchTooLarge => {
                let kind = removed();
                self.overflows(past, place, kind);
                self.flood.reached()[1..].iter().for_each(|&node| why.because(self.is(node, kind)));
            }
            Rule::NeededExit => {
                let (a, b) = self.graph.ends(place / 2);
                let (exit, start) = if place.is_multiple_of(2) { (a, b) } else { (b, a) };
                let kind = past.bits(self.kinds[start]).trailing_zeros();
                why.because(self.is(start, kind));
                self.has_room(past, start, kind, Some(exit));
                self.cite_surround(kind, Some(exit), why);
            }
        }
    }
}
