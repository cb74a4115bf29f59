//! Lines that neither branch nor cross: for each node on the frontier, where the strand that ends there leads.
//!
//! A slot holds 0 while its node has no edge, the code of the slot at the other end of its strand,
//! or its own code once it can take no more edges. The end of a path starts out with a strand to
//! its pair, and a pair has a code after those of the slots.

use std::hint::select_unpredictable;

use super::frontier::{Frontier, place};
use super::slots::{CODE_BITS, Slots, Slotted, Word};
use crate::expr::Expr;
use crate::graph::Graph;
use crate::model::{Automaton, Order};

/// The automaton for the `chosen` edges being one path for each of `pairs` or, with `None`, one loop.
pub fn automaton(
    order: &mut Order,
    graph: &Graph,
    chosen: &[Expr],
    pairs: Option<&[(usize, usize)]>,
) -> Option<Box<dyn Automaton>> {
    let settled: Vec<Option<i64>> = chosen.iter().map(|term| order.value(term)).collect();
    let open: Vec<usize> = (0..chosen.len()).filter(|&edge| settled[edge].is_none()).collect();
    let open_at = |node: usize| graph.arcs(node).map(|(_, edge)| edge).filter(|&edge| settled[edge].is_none());
    (0..graph.node_count()).for_each(|node| order.link(open_at(node).map(|edge| &chosen[edge])));
    place(order, graph, chosen, true);

    let mut unread: Vec<usize> = (0..graph.node_count()).map(|node| open_at(node).count()).collect();
    let drawn = graph.edges().zip(&settled).filter_map(|(ends, &value)| (value == Some(1)).then_some(ends));
    let strands = Strands::of(graph.node_count(), pairs, drawn);
    let is_stuck =
        |strands: &Strands, node: usize| strands.ends[node].is_loose() && (strands.is_closed || unread[node] == 0);
    let strands = strands.filter(|strands| !(0..graph.node_count()).any(|node| is_stuck(strands, node)));
    let Some(Strands { ends, is_closed: false }) = strands else {
        order.require(
            Expr::from(strands.is_some() && pairs.is_none()) & !Expr::any(open.iter().map(|&edge| &chosen[edge])),
        );
        return Some(Box::new(()));
    };

    let (mut frontier, mut visits) = (Frontier::new(graph.node_count()), Vec::new());
    for input in order.read(open.iter().map(|&edge| &chosen[edge])) {
        let nodes = <[usize; 2]>::from(graph.ends(open[input.index]));
        let mut entering = Vec::new();
        for node in nodes {
            if frontier.slot(node).is_none() {
                let slot = frontier.enter(node);
                entering.extend(match ends[node] {
                    End::Node(mate) => {
                        let far = frontier.enter(mate);
                        vec![(slot, End::Node(far)), (far, End::Node(slot))]
                    }
                    end => vec![(slot, end)],
                });
            }
            unread[node] -= 1;
        }
        visits.push(Visit {
            ends: nodes.map(|node| (frontier.slot(node).expect("it has entered"), unread[node])),
            entering,
        });
        nodes.into_iter().filter(|&node| unread[node] == 0).for_each(|node| frontier.leave(node));
    }
    let (slots, codes, is_loop) = (frontier.width, pairs.map_or(0, <[_]>::len), pairs.is_none());
    let narrow = Slots::<u64>::new(slots, codes).map(|slots| Mates::new(&visits, slots, is_loop).boxed());
    narrow.or_else(|| Some(Mates::new(&visits, Slots::<u128>::new(slots, codes)?, is_loop).boxed()))
}

/// Where the strand that ends at a node leads.
#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    Unused,
    Full,
    Node(usize),
    Pair(usize),
}

impl End {
    fn is_loose(self) -> bool {
        matches!(self, Self::Node(_) | Self::Pair(_))
    }
}

/// The edges that are drawn before the sweep begins.
struct Strands {
    ends: Vec<End>,
    is_closed: bool,
}

impl Strands {
    /// `None` if they already break the rule.
    fn of(nodes: usize, pairs: Option<&[(usize, usize)]>, drawn: impl Iterator<Item = (usize, usize)>) -> Option<Self> {
        let (mut ends, mut is_closed) = (vec![End::Unused; nodes], false);
        for (pair, &(a, b)) in pairs.into_iter().flatten().enumerate() {
            (ends.get(a) == Some(&End::Unused) && ends.get(b) == Some(&End::Unused)).then_some(())?;
            ends[a] = End::Pair(pair);
            ends[b] = if a == b { End::Full } else { End::Pair(pair) };
        }
        for (a, b) in drawn {
            let [far_a, far_b] =
                [a, b].map(|node| if ends[node] == End::Unused { End::Node(node) } else { ends[node] });
            let closes = far_a == End::Node(b);
            let clashes = matches!((far_a, far_b), (End::Pair(one), End::Pair(other)) if one != other);
            if is_closed || clashes || far_a == End::Full || far_b == End::Full || (a == b && !closes) {
                return None;
            }
            (ends[a], ends[b], is_closed) = (End::Full, End::Full, closes);
            for (far, other) in [(far_a, far_b), (far_b, far_a)] {
                if let (End::Node(far), false) = (far, closes) {
                    ends[far] = other;
                }
            }
        }
        Some(Self { ends, is_closed })
    }
}

/// What happens to the frontier at one edge.
struct Visit {
    /// For each of its nodes, the slot and how many edges are to come.
    ends: [(usize, usize); 2],
    /// The slots that come into use, with what they hold. A node there is a slot too.
    entering: Vec<(usize, End)>,
}

struct Step<W> {
    ends: [Node<W>; 2],
    entering: W,
    brings_loose_ends: bool,
}

/// One node of an edge. Each word is in the place of its slot.
struct Node<W> {
    slot: usize,
    full: W,
    /// The slot's bits if the node has one edge to come or none, and else 0. A line cannot pass
    /// through it any more, so having no edge is then the same as being full.
    sealed: W,
    /// What either becomes.
    at_rest: W,
    may_be_loose: bool,
}

struct Mates<W> {
    steps: Vec<Step<W>>,
    slots: Slots<W>,
    /// For each code, a 1 in its slot. A pair has no slot.
    slot_of: [W; 1 << CODE_BITS],
    all_full: W,
    is_loop: bool,
}

impl<W: Word> Mates<W> {
    fn new(visits: &[Visit], slots: Slots<W>, is_loop: bool) -> Self {
        let holding = |slot: usize, end: End| match end {
            End::Unused => W::zero(),
            End::Full => slots.put(slot, slot + 1),
            End::Node(mate) => slots.put(slot, mate + 1),
            End::Pair(pair) => slots.put(slot, slots.count + 1 + pair),
        };
        let node = |(slot, unread): (usize, usize)| Node {
            slot,
            full: holding(slot, End::Full),
            sealed: slots.put(slot, if unread <= 1 { slots.mask() } else { 0 }),
            at_rest: holding(slot, if unread == 1 { End::Full } else { End::Unused }),
            may_be_loose: unread > 0,
        };
        let step = |visit: &Visit| Step {
            ends: visit.ends.map(node),
            entering: visit.entering.iter().fold(W::zero(), |state, &(slot, end)| state | holding(slot, end)),
            brings_loose_ends: visit.entering.iter().any(|(_, end)| end.is_loose()),
        };
        let slot_of = |code: usize| if (1..=slots.count).contains(&code) { slots.put(code - 1, 1) } else { W::zero() };
        let all_full = (0..slots.count).fold(W::zero(), |all, slot| all | holding(slot, End::Full));
        Self {
            steps: visits.iter().map(step).collect(),
            slots,
            slot_of: std::array::from_fn(slot_of),
            all_full,
            is_loop,
        }
    }

    /// Flips the bits of `flip` in the slot with this code, if there is one.
    #[inline]
    fn flip(&self, state: W, code: usize, flip: usize) -> W {
        state ^ self.slots.fill(self.slot_of[code % self.slot_of.len()], flip)
    }

    #[inline]
    fn has_loose_ends(&self, state: W) -> bool {
        self.slots.occupied(state) & self.slots.occupied(state ^ self.all_full) != W::zero()
    }
}

impl<W: Word> Slotted for Mates<W> {
    type Word = W;

    fn slots(&self) -> &Slots<W> {
        &self.slots
    }

    #[inline(always)]
    fn next(&self, state: W, step: usize, is_chosen: bool) -> W {
        let Step { ends: [one, other], entering, brings_loose_ends } = &self.steps[step];
        if state == self.slots.done() {
            return if is_chosen || *brings_loose_ends { W::max_value() } else { state };
        }
        let (mut state, mut holds) = (state | *entering, true);
        if is_chosen {
            let (a, at_a) = (one.slot + 1, self.slots.get(state, one.slot));
            let (b, at_b) = (other.slot + 1, self.slots.get(state, other.slot));
            let (far_a, far_b) = (select_unpredictable(at_a == 0, a, at_a), select_unpredictable(at_b == 0, b, at_b));
            holds = (at_a != a) & (at_b != b);
            state = self.flip(self.flip(state, a, at_a ^ a), b, at_b ^ b);
            if self.is_loop && holds & (far_a == b) & !self.has_loose_ends(state) {
                return self.slots.done();
            }
            holds &= (a != b) & (far_a != b) & ((far_a.min(far_b) <= self.slots.count) | (far_a == far_b));
            // Either far end now holds the code of the near one, be it the same node or another.
            state = self.flip(self.flip(state, far_a, a ^ far_b), far_b, b ^ far_a);
        }
        for node in [one, other] {
            let held = state & node.sealed;
            let is_idle = (held == W::zero()) | (held == node.full);
            holds &= is_idle | node.may_be_loose;
            state = select_unpredictable(is_idle, state ^ held ^ node.at_rest, state);
        }
        select_unpredictable(holds, state, W::max_value())
    }

    fn must_be_done(&self) -> bool {
        self.is_loop
    }
}
