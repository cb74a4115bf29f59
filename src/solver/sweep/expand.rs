//! Takes a batch of keys through the steps of one stage, for every assignment of its variables.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::key::Field;
use super::plan::{Action, Feed, Plan};
use crate::kernel::{Meter, Stop};
use crate::model::{Automaton, REJECTED};

/// An automaton with at most this many bits is asked once for each state in a batch, not once for each key.
const SMALL_BITS: u32 = 5;

/// A formula's results are kept if the values that it needs take at most this many bits.
const MEMO_BITS: u32 = 10;

/// Why a sweep cannot go on.
pub(super) enum Failure {
    Stopped(Stop),
    /// The running automaton gave a state that does not fit its bits.
    Oversized,
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// Keys on their way through a stage, each with the place in its layer of the key that it comes from.
#[derive(Default)]
pub(super) struct Batch<const W: usize> {
    pub keys: Vec<[u64; W]>,
    pub parents: Vec<u32>,
}

impl<const W: usize> Batch<W> {
    pub fn retain_parents(&mut self, mut keeps: impl FnMut(usize) -> bool) {
        let stays: Vec<bool> = self.parents.iter().map(|&parent| keeps(parent as usize)).collect();
        self.sift(|index, key| (key, stays[index]));
    }

    /// Changes each key, and keeps those for which `change` says so. It does not branch on that.
    #[inline]
    fn sift(&mut self, mut change: impl FnMut(usize, [u64; W]) -> ([u64; W], bool)) {
        let (keys, mut kept) = (&mut self.keys[..], 0);
        let parents = &mut self.parents[..keys.len()];
        for index in 0..keys.len() {
            let (key, stays) = change(index, keys[index]);
            (keys[kept], parents[kept]) = (key, parents[index]);
            kept += usize::from(stays);
        }
        self.keys.truncate(kept);
        self.parents.truncate(kept);
    }
}

/// Takes the keys that come through a stage, and the index of the value that each of its variables took.
pub(super) trait Sink<const W: usize> {
    /// Returns the work done.
    fn take(&mut self, batch: &mut Batch<W>, choices: &[usize], meter: &mut Meter) -> Result<u64, Stop>;

    /// The bytes that the sweep holds.
    fn memory(&self) -> usize;
}

pub(super) struct Expander<const W: usize> {
    /// By slot, for formulas.
    values: Vec<i64>,
    /// For a step, an action and a value, the formula's results by the values that it needs.
    memos: FxHashMap<(usize, usize, usize), Vec<Option<i64>>>,
    memo_stage: usize,
    spare: Vec<Batch<W>>,
    choices: Vec<usize>,
    terms: Vec<i64>,
    states: Vec<u128>,
    /// The constraint whose code ran last.
    pub running: Option<usize>,
}

impl<const W: usize> Expander<W> {
    pub fn new(values: Vec<i64>) -> Self {
        let (memos, spare, choices, terms, states) = Default::default();
        Self { values, memos, memo_stage: 0, spare, choices, terms, states, running: None }
    }

    /// Expands `keys[parents]`.
    pub fn expand(
        &mut self,
        plan: &Plan,
        stage: usize,
        (keys, parents): (&[[u64; W]], Range<usize>),
        sink: &mut impl Sink<W>,
        meter: &mut Meter,
    ) -> Result<(), Failure> {
        if std::mem::replace(&mut self.memo_stage, stage) != stage {
            self.memos.clear();
        }
        let mut batch = self.spare.pop().unwrap_or_default();
        keys[parents.clone()].clone_into(&mut batch.keys);
        batch.parents.clear();
        batch.parents.extend(parents.start as u32..parents.end as u32);
        self.choices.clear();
        self.descend(plan, plan.stages[stage].clone(), &mut batch, sink, meter)?;
        self.spare.push(batch);
        Ok(())
    }

    fn descend(
        &mut self,
        plan: &Plan,
        mut times: Range<usize>,
        above: &mut Batch<W>,
        sink: &mut impl Sink<W>,
        meter: &mut Meter,
    ) -> Result<(), Failure> {
        let Some(time) = times.next() else {
            let work = sink.take(above, &self.choices, meter)?;
            return Ok(meter.spend(work, || sink.memory())?);
        };
        let step = &plan.steps[time];
        let forgets = step.actions.iter().any(|action| !action.needs.is_empty());
        let mut batch = self.spare.pop().unwrap_or_default();
        for (choice, &value) in step.values.iter().enumerate() {
            self.values[step.variable.slot as usize] = value;
            batch.keys.clone_from(&above.keys);
            batch.parents.clone_from(&above.parents);
            for (index, action) in step.actions.iter().enumerate() {
                if !batch.keys.is_empty() {
                    let work = self.act(plan, (time, index, choice), action, &mut batch)?;
                    meter.spend(work, || sink.memory())?;
                }
            }
            if forgets || step.window.is_some() {
                let window = step.window.map_or([0; W], |field| field.with([0; W], choice as u64));
                let update = |key: &[u64; W]| std::array::from_fn(|word| key[word] & step.kept[word] | window[word]);
                batch.keys.iter_mut().for_each(|key| *key = update(key));
            }
            if !batch.keys.is_empty() {
                self.choices.push(choice);
                self.descend(plan, times.clone(), &mut batch, sink, meter)?;
                self.choices.pop();
            }
        }
        self.spare.push(batch);
        Ok(())
    }

    /// Returns the work done.
    fn act(
        &mut self,
        plan: &Plan,
        id: (usize, usize, usize),
        action: &Action,
        batch: &mut Batch<W>,
    ) -> Result<u64, Failure> {
        self.running = action.origin;
        let count = batch.keys.len() as u64;
        let evaluations = self.evaluate(plan, id, action, &batch.keys);
        match action.feed {
            None => batch.sift(|index, key| (key, self.terms[index] == 1)),
            Some(feed) if action.needs.is_empty() && feed.field.bits <= SMALL_BITS && count >> feed.field.bits > 0 => {
                feed_by_table(&*plan.automata[feed.automaton], feed, self.terms[0], batch)?;
            }
            Some(feed) => self.feed(&*plan.automata[feed.automaton], feed, batch)?,
        }
        Ok(32 + count * action.cost(W) + evaluations * action.formula.cost())
    }

    /// Puts the formula's value for each key in `terms`, and returns how often it had to be evaluated.
    fn evaluate(&mut self, plan: &Plan, id: (usize, usize, usize), action: &Action, keys: &[[u64; W]]) -> u64 {
        self.terms.clear();
        if action.needs.is_empty() {
            self.terms.resize(keys.len(), action.formula.evaluate(&self.values));
            return 1;
        }
        let needed = action.needs.iter().map(|&time| (&plan.steps[time], plan.steps[time].window.unwrap_or_default()));
        let mut evaluations = 0;
        let mut evaluate = |key: &[u64; W]| {
            evaluations += 1;
            for (step, field) in needed.clone() {
                self.values[step.variable.slot as usize] = step.values[field.get(key) as usize];
            }
            action.formula.evaluate(&self.values)
        };
        let bits: u32 = needed.clone().map(|(_, field)| field.bits).sum();
        if bits > MEMO_BITS || keys.len() < (1 << bits) / 8 {
            self.terms.extend(keys.iter().map(evaluate));
            return evaluations;
        }
        self.terms.resize(keys.len(), 0);
        for (_, field) in needed.clone() {
            self.terms
                .iter_mut()
                .zip(keys)
                .for_each(|(place, key)| *place = *place << field.bits | field.get(key) as i64);
        }
        let memo = self.memos.entry(id).or_insert_with(|| vec![None; 1 << bits]);
        for (term, key) in self.terms.iter_mut().zip(keys) {
            *term = *memo[*term as usize].get_or_insert_with(|| evaluate(key));
        }
        evaluations
    }

    fn feed(&mut self, automaton: &dyn Automaton, feed: Feed, batch: &mut Batch<W>) -> Result<(), Failure> {
        let field = feed.field;
        let [low, high] = if field.is_wide() { field.halves() } else { [field, Field::default()] };
        self.states.clear();
        match field.is_wide() {
            true => self
                .states
                .extend(batch.keys.iter().map(|key| u128::from(high.get(key)) << 64 | u128::from(low.get(key)))),
            false => self.states.extend(batch.keys.iter().map(|key| u128::from(low.get(key)))),
        }
        automaton.step_each(&mut self.states, feed.step, &self.terms);
        let states = &mut self.states[..batch.keys.len()];
        let mut seen = 0;
        if feed.is_last {
            for state in states.iter_mut().filter(|state| **state != REJECTED) {
                seen |= *state;
                *state = if automaton.accepts(*state) { 0 } else { REJECTED };
            }
        }
        let mut next = |index: usize| {
            let stays = (states[index] as i128) >= 0;
            seen |= if stays { states[index] } else { 0 };
            (states[index], stays)
        };
        match field.is_wide() {
            true => batch.sift(|index, key| {
                let (state, stays) = next(index);
                (high.with(low.with(key, state as u64), (state >> 64) as u64), stays)
            }),
            false => batch.sift(|index, key| {
                let (state, stays) = next(index);
                (low.with(key, state as u64), stays)
            }),
        }
        if seen >> field.bits == 0 { Ok(()) } else { Err(Failure::Oversized) }
    }
}

/// Asks only about the states that occur, as no other need make sense to the automaton.
fn feed_by_table<const W: usize>(
    automaton: &dyn Automaton,
    feed: Feed,
    term: i64,
    batch: &mut Batch<W>,
) -> Result<(), Failure> {
    const DEAD: u8 = u8::MAX;
    const STATES: usize = 1 << SMALL_BITS;
    let field = feed.field;
    let mut occurs = [false; STATES];
    batch.keys.iter().for_each(|key| occurs[field.get(key) as usize % STATES] = true);
    let (mut table, mut changes) = ([DEAD; STATES], false);
    for state in (0..STATES).filter(|&state| occurs[state]) {
        table[state] = match automaton.step(state as u128, feed.step, term) {
            Some(next) if next >> field.bits != 0 => return Err(Failure::Oversized),
            Some(next) if !feed.is_last => next as u8,
            Some(next) if automaton.accepts(next) => 0,
            _ => DEAD,
        };
        changes |= usize::from(table[state]) != state;
    }
    if changes {
        batch.sift(|_, key| {
            let next = table[field.get(&key) as usize % STATES];
            (field.with(key, next.into()), next != DEAD)
        });
    }
    Ok(())
}
