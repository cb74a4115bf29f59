//! Which chosen nodes on the frontier are joined behind it: a label for each, numbered as first met.
//!
//! Nodes that are always chosen are merged in advance into *hubs*, which no step reads.

use smallvec::SmallVec;

use super::super::flood::Flood;
use super::frontier::{Frontier, bits_for};
use crate::expr::Expr;
use crate::graph::Graph;
use crate::model::{Automaton, Order};

/// More slots than this cannot fit a state.
const SLOTS: usize = 32;

/// What the chosen nodes have to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    /// In at most one piece.
    Connected,
}

/// The automaton for the nodes of `graph` for which `chosen` is true.
pub fn automaton(order: &mut Order, graph: &Graph, chosen: &[Expr], rule: Rule) -> Option<Box<dyn Automaton>> {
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

    // A hub that nothing can join is a piece of its own.
    if hubs.iter().any(|&hub| unread[hub] == 0) {
        order.require(Expr::from(hubs.len() == 1) & !Expr::any(open.iter().map(|&node| &chosen[node])));
        return Some(Box::new(()));
    }
    let (mut frontier, mut steps) = (Frontier::new(chosen.len()), Vec::new());
    for input in order.read(open.iter().map(|&node| &chosen[node])) {
        let node = open[input.index];
        let mut step = Step::default();
        for far in near(node) {
            if settled[far].is_some() && frontier.slot(far).is_none() {
                step.entering.push(frontier.enter(far) as u8);
            }
            step.joined.extend(frontier.slot(far).map(|slot| slot as u8));
            unread[far] -= 1;
        }
        for far in near(node).filter(|&far| unread[far] == 0) {
            step.leaving.extend(frontier.slot(far).map(|slot| slot as u8));
            frontier.leave(far);
        }
        step.own = (unread[node] > 0).then(|| frontier.enter(node) as u8);
        steps.push(step);
    }
    let pieces = Pieces { steps, rule, slots: frontier.width, label_bits: bits_for(frontier.width) };
    (pieces.slots < SLOTS).then(|| Box::new(pieces) as _)
}

/// Each list is of slots.
#[derive(Default)]
struct Step {
    /// Hubs that are met for the first time.
    entering: SmallVec<[u8; 8]>,
    /// The neighbours on the frontier.
    joined: SmallVec<[u8; 8]>,
    /// Those for which this is the last neighbour.
    leaving: SmallVec<[u8; 8]>,
    /// Where the node goes, if it has neighbours to come.
    own: Option<u8>,
}

struct Pieces {
    steps: Vec<Step>,
    rule: Rule,
    slots: usize,
    label_bits: u32,
}

impl Pieces {
    /// The state once a piece is complete, so that nothing more may be chosen.
    fn done(&self) -> u128 {
        1 << (self.slots as u32 * self.label_bits)
    }
}

impl Automaton for Pieces {
    fn bits(&self) -> u32 {
        self.slots as u32 * self.label_bits + 1
    }

    fn step(&self, state: u128, step: usize, chosen: i64) -> Option<u128> {
        let step = &self.steps[step];
        if state == self.done() {
            return (chosen == 0 && step.entering.is_empty()).then_some(state);
        }
        // Old labels are below `SLOTS`. A hub's new one is `SLOTS` plus its slot, and the node's is the last.
        const OWN: u8 = 2 * SLOTS as u8 - 1;
        let (mut labels, mut rest) = ([0u8; SLOTS], state);
        for label in &mut labels[..self.slots] {
            (*label, rest) = (rest as u8 & ((1 << self.label_bits) - 1), rest >> (self.label_bits % 8));
        }
        step.entering.iter().for_each(|&slot| labels[usize::from(slot)] = SLOTS as u8 + slot);
        let set_of = |slots: &[u8]| slots.iter().fold(0u64, |set, &slot| set | 1 << labels[usize::from(slot)]) & !1;
        let joined = if chosen == 0 { 0 } else { set_of(&step.joined) | 1 << OWN };
        // The pieces that may have lost their last node on the frontier.
        let mut ended = set_of(&step.leaving) & !joined | joined & 1 << OWN;
        step.leaving.iter().for_each(|&slot| labels[usize::from(slot)] = 0);
        if let Some(slot) = step.own {
            labels[usize::from(slot)] = OWN * chosen as u8;
        }
        let (mut next, mut names, mut met, mut count) = (0, [0u8; 2 * SLOTS], 1u64, 0);
        for &label in &labels[..self.slots] {
            let label = if joined >> label & 1 == 1 { OWN } else { label } % (2 * SLOTS as u8);
            let is_new = u8::from(met >> label & 1 == 0);
            count += is_new;
            met |= 1 << label;
            names[usize::from(label)] |= count * is_new;
            next |= u128::from(names[usize::from(label)]);
            next = next.rotate_right(self.label_bits % 8);
        }
        ended &= !met;
        match self.rule {
            Rule::Connected if ended != 0 => (ended.is_power_of_two() && count == 0).then(|| self.done()),
            _ => Some(next.rotate_left(self.slots as u32 * self.label_bits)),
        }
    }
}
