//! From a pruning or a conflict back to the rules, and the facts about places, that it rests on.

use std::ops::Range;

use super::notation::Notation;
use crate::kernel::{BoolVar, Engine};

/// What something follows from.
#[derive(Clone, Default)]
pub(super) struct Grounds {
    /// The statements, by position, in the order in which they first applied.
    pub rules: Vec<usize>,
    /// Booleans about places.
    pub facts: Vec<BoolVar>,
    /// How many places are narrowed on the way.
    pub notes: usize,
}

pub(super) struct Tracer {
    /// The slots of the statements' switches.
    switches: Range<u32>,
    /// By trail position.
    is_met: Vec<bool>,
    met: Vec<usize>,
    reasons: Vec<BoolVar>,
}

impl Tracer {
    pub fn new(switches: Range<u32>) -> Self {
        Self { switches, is_met: Vec::new(), met: Vec::new(), reasons: Vec::new() }
    }

    /// The grounds for the conflict that the engine has just met. Only places that changed before `start` are facts.
    pub fn conflict(&mut self, engine: &mut Engine, notation: &Notation, start: usize) -> Grounds {
        let (reason, refused, end) = (engine.store.reason, engine.store.refused, engine.store.trail.len());
        engine.history.extend(&engine.store);
        self.reasons.push(!refused);
        engine.explain(reason, end, refused, &mut self.reasons);
        // Tracing ends at a switch, but one that could not be set was turned off by other rules.
        if self.switches.contains(&refused.slot) {
            let turned_off = engine.history.changes(refused.slot).next();
            turned_off.into_iter().for_each(|position| self.explain(engine, position));
        }
        self.follow(engine, notation, start, end)
    }

    /// The nearest grounds for the change at `position`.
    pub fn change(&mut self, engine: &mut Engine, notation: &Notation, position: usize) -> Grounds {
        engine.history.extend(&engine.store);
        self.explain(engine, position);
        self.follow(engine, notation, position, position)
    }

    fn explain(&mut self, engine: &mut Engine, position: usize) {
        let change = engine.store.trail[position];
        engine.explain(change.reason, position, change.conclusion(), &mut self.reasons);
    }

    /// Trades the reasons of the change at `consumer` for their own, up to the switches and the facts.
    fn follow(&mut self, engine: &mut Engine, notation: &Notation, start: usize, mut consumer: usize) -> Grounds {
        self.is_met.resize(self.is_met.len().max(engine.store.trail.len()), false);
        let (mut uses, mut facts, mut noted) = (Vec::new(), Vec::new(), Vec::new());
        for next in 0.. {
            while let Some(BoolVar { slot, mask }) = self.reasons.pop() {
                if self.switches.contains(&slot) {
                    uses.push((consumer, (slot - self.switches.start) as usize));
                    continue;
                }
                let (place, mut needed, mut known) = (notation.place_at(slot, &engine.store), !mask, 0);
                for position in engine.history.changes(slot) {
                    let change = &engine.store.trail[position];
                    if place.is_some() && position < start {
                        known |= change.lost() & needed;
                    } else if change.lost() & needed != 0 {
                        needed &= change.kept;
                        if !std::mem::replace(&mut self.is_met[position], true) {
                            self.met.push(position);
                            noted.extend(place);
                        }
                    }
                }
                facts.extend((known != 0).then_some(BoolVar { slot, mask: !known }));
            }
            let Some(&position) = self.met.get(next) else { break };
            consumer = position;
            self.explain(engine, position);
        }
        self.met.drain(..).for_each(|position| self.is_met[position] = false);

        uses.sort_unstable_by_key(|&(position, rule)| (rule, position));
        uses.dedup_by_key(|&mut (_, rule)| rule);
        uses.sort_unstable();
        noted.sort_unstable();
        noted.dedup();
        facts.sort_unstable();
        facts.dedup();
        Grounds { rules: uses.into_iter().map(|(_, rule)| rule).collect(), facts, notes: noted.len() }
    }
}
