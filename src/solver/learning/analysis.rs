//! From a conflict to a clause: resolution to the first unique implication point, then minimisation.
//!
//! A conflict is held as the values of each word whose loss it rests on. The clause says that some
//! word takes one of those values, so one literal can cover many values of a variable.

use crate::kernel::{BoolVar, Cause, Engine};

/// How deep minimisation follows reasons. It recurses, so this also bounds the stack.
const MOST_DEPTH: u32 = 24;

#[derive(Clone, Copy, Default)]
struct Blame {
    values: u64,
    /// One more than the position of the last change that took one of them, or 0 if there are none.
    end: u32,
    is_listed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Unknown,
    Implied,
    Needed,
}

#[derive(Default)]
pub(super) struct Analysis {
    blames: Vec<Blame>,
    /// Every slot that the latest conflict touched.
    pub involved: Vec<u32>,
    /// The learned clauses that the latest conflict used.
    pub used_clauses: Vec<u32>,
    /// The asserted literal first, and one from the level to go back to second.
    pub clause: Vec<BoolVar>,
    facts: Vec<BoolVar>,
    /// By trail position.
    verdicts: Vec<Verdict>,
    judged: Vec<usize>,
    /// By level: whether the clause has a literal from it.
    levels: Vec<bool>,
    kept_levels: Vec<usize>,
}

/// What a learned clause asks of the search.
pub(super) struct Lesson {
    pub level: usize,
    /// The level of the conflict.
    pub top: usize,
    /// How many levels the clause spans. Fewer is better.
    pub glue: u32,
}

/// The latest change that took one of `values` from a word.
#[inline]
fn last_loss(engine: &Engine, slot: u32, values: u64) -> Option<usize> {
    engine.history.changes(slot).find(|&position| engine.store.trail[position].lost() & values != 0)
}

impl Analysis {
    /// Analyses the conflict that the engine has just met. `None` if it rests on the root alone.
    pub fn learn(&mut self, engine: &mut Engine) -> Option<Lesson> {
        self.begin(engine);
        let (reason, refused) = (engine.store.reason, engine.store.refused);
        self.facts.push(!refused);
        engine.explain(reason, engine.store.trail.len(), refused, &mut self.facts);
        self.blame_facts(engine, usize::MAX);

        let mut position = self.involved.iter().map(|&slot| self.blames[slot as usize].end as usize).max()?;
        let level_start = engine.store.level_end(engine.history.level(position - 1) - 1);
        let mut pending =
            self.involved.iter().filter(|&&slot| self.blames[slot as usize].end as usize > level_start).count();
        loop {
            position = self.previous_blamed(engine, position);
            if pending == 1 {
                return Some(self.conclude(engine, engine.store.trail[position].slot));
            }
            pending -= usize::from(self.resolve(engine, position) <= level_start);
            pending += self.blame_facts(engine, level_start);
        }
    }

    /// The decisions that make `fact` true.
    pub fn decisions_behind(&mut self, engine: &mut Engine, fact: BoolVar) -> Vec<BoolVar> {
        self.begin(engine);
        self.facts.push(fact);
        self.blame_facts(engine, usize::MAX);
        let mut decisions = Vec::new();
        for position in (0..engine.store.trail.len()).rev() {
            let change = engine.store.trail[position];
            if self.blames[change.slot as usize].end as usize == position + 1 {
                decisions.extend(matches!(change.reason.cause(), Cause::Given).then_some(change.conclusion()));
                self.resolve(engine, position);
                self.blame_facts(engine, usize::MAX);
            }
        }
        decisions
    }

    fn begin(&mut self, engine: &mut Engine) {
        engine.history.extend(&engine.store);
        self.involved.drain(..).for_each(|slot| self.blames[slot as usize] = Blame::default());
        self.blames.resize(engine.store.words.len(), Blame::default());
        self.used_clauses.clear();
    }

    #[inline]
    fn previous_blamed(&self, engine: &Engine, end: usize) -> usize {
        let is_blamed =
            |&position: &usize| self.blames[engine.store.trail[position].slot as usize].end as usize == position + 1;
        (0..end).rev().find(is_blamed).expect("a blamed change is on the trail")
    }

    /// Trades a change for the facts behind it, and gives the new end of its word's blame.
    #[inline]
    fn resolve(&mut self, engine: &mut Engine, position: usize) -> usize {
        let change = engine.store.trail[position];
        if let Cause::Clause(clause) = change.reason.cause() {
            self.used_clauses.push(clause);
        }
        engine.explain(change.reason, position, change.conclusion(), &mut self.facts);
        let blame = &mut self.blames[change.slot as usize];
        blame.values &= change.kept;
        blame.end = last_loss(engine, change.slot, blame.values).map_or(0, |position| position as u32 + 1);
        blame.end as usize
    }

    /// Blames the gathered facts, and counts the words whose blame now first ends after `level_start`.
    #[inline]
    fn blame_facts(&mut self, engine: &Engine, level_start: usize) -> usize {
        let mut newly_pending = 0;
        for fact in self.facts.drain(..) {
            let blame = &mut self.blames[fact.slot as usize];
            let Some(position) = last_loss(engine, fact.slot, !fact.mask & !blame.values) else { continue };
            newly_pending += usize::from(blame.end as usize <= level_start && position >= level_start);
            (blame.values, blame.end) = (blame.values | !fact.mask, blame.end.max(position as u32 + 1));
            if !std::mem::replace(&mut blame.is_listed, true) {
                self.involved.push(fact.slot);
            }
        }
        newly_pending
    }

    fn conclude(&mut self, engine: &mut Engine, asserted: u32) -> Lesson {
        self.verdicts.resize(self.verdicts.len().max(engine.store.trail.len()), Verdict::Unknown);
        self.levels.clear();
        self.levels.resize(engine.store.level() + 1, false);
        self.clause.clear();
        self.clause.push(BoolVar { slot: asserted, mask: self.blames[asserted as usize].values });
        for &slot in &self.involved {
            let Blame { values, end, .. } = self.blames[slot as usize];
            if end > 0 && slot != asserted {
                self.levels[engine.history.level(end as usize - 1)] = true;
                self.clause.push(BoolVar { slot, mask: values });
            }
        }

        let (mut kept, mut latest) = (1, 0);
        for index in 1..self.clause.len() {
            let BoolVar { slot, mut mask } = self.clause[index];
            // A loss that follows from the other losses can go. Reasons only look back, so this is never circular.
            while let Some(position) = last_loss(engine, slot, mask) {
                if !self.is_implied(engine, position, 0) {
                    self.kept_levels.push(engine.history.level(position));
                    self.clause[kept] = BoolVar { slot, mask };
                    if position >= latest {
                        latest = position;
                        self.clause.swap(1, kept);
                    }
                    kept += 1;
                    break;
                }
                mask &= !engine.store.trail[position].lost();
            }
        }
        self.clause.truncate(kept);
        self.judged.drain(..).for_each(|position| self.verdicts[position] = Verdict::Unknown);
        let glue =
            1 + self.kept_levels.drain(..).filter(|&level| std::mem::take(&mut self.levels[level])).count() as u32;
        let top = engine.history.level(self.blames[asserted as usize].end as usize - 1);
        Lesson { level: if kept > 1 { engine.history.level(latest) } else { 0 }, top, glue }
    }

    /// Whether the change at `position` follows from blamed losses.
    fn is_implied(&mut self, engine: &mut Engine, position: usize, depth: u32) -> bool {
        if self.verdicts[position] != Verdict::Unknown {
            return self.verdicts[position] == Verdict::Implied;
        }
        let change = engine.store.trail[position];
        let mut implied = depth < MOST_DEPTH
            && self.levels[engine.history.level(position)]
            && engine.is_cheap_to_explain(change.reason);
        if implied {
            let start = self.facts.len();
            engine.explain(change.reason, position, change.conclusion(), &mut self.facts);
            for index in start..self.facts.len() {
                let fact = self.facts[index];
                let mut unblamed = !fact.mask & !self.blames[fact.slot as usize].values;
                while implied && let Some(earlier) = last_loss(engine, fact.slot, unblamed) {
                    implied = self.is_implied(engine, earlier, depth + 1);
                    unblamed &= !engine.store.trail[earlier].lost();
                }
            }
            self.facts.truncate(start);
        }
        self.verdicts[position] = if implied { Verdict::Implied } else { Verdict::Needed };
        self.judged.push(position);
        implied
    }
}
