//! Which chosen nodes on the frontier are joined behind it: each is labelled by the first slot of its piece.
//!
//! Nodes that are always chosen are merged in advance into *hubs*, which no step reads.

use std::hint::select_unpredictable;

use smallvec::SmallVec;

use super::frontier::{Frontier, place};
use super::slots::{Slots, Slotted, Word};
use crate::constraints::flood::Flood;
use crate::expr::Expr;
use crate::graph::Graph;
use crate::model::{Automaton, Order};

/// The automaton for the `chosen` nodes being in at most one piece.
pub fn connected(order: &mut Order, graph: &Graph, chosen: &[Expr]) -> Option<Box<dyn Automaton>> {
    automaton(order, graph, chosen, Rule::Connected)
}

/// The automaton for the `chosen` edges holding no cycle. Each becomes a node between its ends.
pub fn acyclic(order: &mut Order, graph: &Graph, chosen: &[Expr]) -> Option<Box<dyn Automaton>> {
    place(order, graph, chosen, true);
    let halves = graph.edges().zip(graph.node_count()..).flat_map(|((a, b), middle)| [(a, middle), (middle, b)]);
    let nodes: Vec<Expr> = std::iter::repeat_n(true.into(), graph.node_count()).chain(chosen.iter().cloned()).collect();
    automaton(order, &Graph::new(nodes.len(), halves), &nodes, Rule::Acyclic)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Rule {
    Connected,
    Acyclic,
}

fn automaton(order: &mut Order, graph: &Graph, chosen: &[Expr], rule: Rule) -> Option<Box<dyn Automaton>> {
    let settled: Vec<Option<i64>> = chosen.iter().map(|term| order.value(term)).collect();
    let open: Vec<usize> = (0..chosen.len()).filter(|&node| settled[node].is_none()).collect();
    let (mut hub_of, mut hubs, mut flood) = (Vec::from_iter(0..chosen.len()), Vec::new(), Flood::new(chosen.len()));
    for node in 0..chosen.len() {
        if settled[node] == Some(1) && hub_of[node] == node {
            flood.from(graph, node, |far, _| settled[far] == Some(1)).iter().for_each(|&member| hub_of[member] = node);
            hubs.push(node);
        }
    }
    let (settled, hub_of) = (&settled, &hub_of);
    let near = |node: usize| {
        graph.neighbours(node).filter(move |&far| far != node && settled[far] != Some(0)).map(|far| hub_of[far])
    };
    let mut unread = vec![Vec::new(); chosen.len()];
    open.iter().for_each(|&node| near(node).for_each(|far| unread[far].push(node)));
    for &node in &open {
        unread[node].iter().filter(|&&far| far > node).for_each(|&far| order.link([&chosen[node], &chosen[far]]));
    }
    hubs.iter().for_each(|&hub| order.link(unread[hub].iter().map(|&node| &chosen[node])));
    let mut unread: Vec<usize> = unread.iter().map(Vec::len).collect();

    if rule == Rule::Acyclic {
        let is_chosen = |node: &usize| settled[*node] == Some(1);
        let inner_edges = graph.edges().filter(|(a, b)| is_chosen(a) && is_chosen(b)).count();
        order.require(inner_edges + hubs.len() == (0..chosen.len()).filter(is_chosen).count());
    } else if hubs.iter().any(|&hub| unread[hub] == 0) {
        // A hub that nothing can join is a piece of its own.
        order.require(Expr::from(hubs.len() == 1) & !Expr::any(open.iter().map(|&node| &chosen[node])));
        return Some(Box::new(()));
    }
    let (mut frontier, mut visits) = (Frontier::new(chosen.len()), Vec::new());
    for input in order.read(open.iter().map(|&node| &chosen[node])) {
        let node = open[input.index];
        let mut visit = Visit::default();
        for far in near(node) {
            if settled[far].is_some() && frontier.slot(far).is_none() {
                visit.entering.push(frontier.enter(far));
            }
            visit.joined.extend(frontier.slot(far));
            unread[far] -= 1;
        }
        for far in near(node).filter(|&far| unread[far] == 0) {
            visit.leaving.extend(frontier.slot(far));
            frontier.leave(far);
        }
        visit.own = (unread[node] > 0).then(|| frontier.enter(node));
        visits.push(visit);
    }
    let narrow = Slots::<u64>::new(frontier.width, 0).map(|slots| Pieces::new(&visits, slots, rule).boxed());
    narrow.or_else(|| Some(Pieces::new(&visits, Slots::<u128>::new(frontier.width, 0)?, rule).boxed()))
}

/// What happens to the slots at one node.
#[derive(Clone, Default)]
struct Visit {
    /// Hubs that are met for the first time.
    entering: SmallVec<[usize; 4]>,
    /// The neighbours on the frontier.
    joined: SmallVec<[usize; 4]>,
    /// Those for which this is the last neighbour.
    leaving: SmallVec<[usize; 4]>,
    /// Where the node goes, if it has neighbours to come.
    own: Option<usize>,
}

struct Step<W> {
    visit: Visit,
    entering: W,
    /// A 1 in each slot that does not leave.
    staying: W,
    own: W,
}

struct Pieces<W> {
    steps: Vec<Step<W>>,
    slots: Slots<W>,
    /// The label of a piece, by the lowest bit of its slots.
    labels: [u8; 256],
    rule: Rule,
}

impl<W: Word> Pieces<W> {
    fn new(visits: &[Visit], slots: Slots<W>, rule: Rule) -> Self {
        let step = |visit: &Visit| Step {
            visit: visit.clone(),
            entering: visit.entering.iter().fold(W::zero(), |state, &slot| state | slots.put(slot, slot + 1)),
            staying: visit.leaving.iter().fold(slots.ones, |staying, &slot| staying ^ slots.put(slot, 1)),
            own: visit.own.map_or(W::zero(), |slot| slots.put(slot, 1)),
        };
        let labels = std::array::from_fn(|bit| (bit / slots.bits + 1) as u8);
        Self { steps: visits.iter().map(step).collect(), slots, labels, rule }
    }

    /// A 1 in each slot of the piece that `slot` is in, if it is in one.
    #[inline]
    fn piece(&self, state: W, slot: usize) -> W {
        let slots = &self.slots;
        slots.occupied(state) & !slots.occupied(state ^ slots.fill(slots.ones, slots.get(state, slot)))
    }

    /// Clears the slots of `old`, and makes one piece of those of `new`.
    #[inline]
    fn replace(&self, state: W, old: W, new: W) -> W {
        let label = self.labels[usize::from(new.trailing_zeros() as u8)];
        state & !self.slots.fill(old, self.slots.mask()) | self.slots.fill(new, label.into())
    }
}

impl<W: Word> Slotted for Pieces<W> {
    type Word = W;

    fn slots(&self) -> &Slots<W> {
        &self.slots
    }

    #[inline(always)]
    fn next(&self, state: W, step: usize, is_chosen: bool) -> W {
        let (step, none) = (&self.steps[step], W::zero());
        if state == self.slots.done() {
            return if is_chosen || step.entering != none { W::max_value() } else { state };
        }
        // A piece ends when it loses its last node on the frontier.
        let (mut state, mut ended, mut closes_cycle) = (state | step.entering, 0, false);
        if is_chosen {
            let mut joined = none;
            for &slot in &step.visit.joined {
                let piece = self.piece(state, slot);
                closes_cycle |= piece & joined != none;
                joined = joined | piece;
            }
            let rest = joined & step.staying | step.own;
            (state, ended) = (self.replace(state, joined, rest), u32::from(rest == none));
        } else {
            for &slot in &step.visit.leaving {
                let piece = self.piece(state, slot);
                ended += u32::from((piece != none) & (piece & step.staying == none));
                state = self.replace(state, piece, piece & step.staying);
            }
        }
        match self.rule {
            Rule::Connected if (ended == 1) & (state == none) => self.slots.done(),
            Rule::Connected => select_unpredictable(ended == 0, state, W::max_value()),
            Rule::Acyclic => select_unpredictable(closes_cycle, W::max_value(), state),
        }
    }

    fn must_be_done(&self) -> bool {
        false
    }
}
