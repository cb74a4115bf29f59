//! The store as it was at an earlier point of the trail, and explanations drawn from it.

use super::network::Subscription;
use super::state::Words;
use super::wide::Side;
use super::{BoolVar, Form, IntVar, State, Store, Variable};

/// Chains each word's changes together. It is built only when an explanation is wanted, so a
/// search that never explains pays nothing.
#[derive(Default)]
pub(crate) struct History {
    /// For each slot, one more than the position of its last change, or 0.
    latest: Vec<u32>,
    /// For each position, what `latest` was before it.
    earlier: Vec<u32>,
    levels: Vec<u32>,
}

impl History {
    /// Covers the whole trail.
    pub fn extend(&mut self, store: &Store) {
        self.latest.resize(store.words.len(), 0);
        let mut level = self.levels.last().map_or(0, |&level| level as usize);
        for (position, change) in store.trail.iter().enumerate().skip(self.earlier.len()) {
            while position >= store.level_end(level) {
                level += 1;
            }
            self.earlier.push(std::mem::replace(&mut self.latest[change.slot as usize], position as u32 + 1));
            self.levels.push(level as u32);
        }
    }

    #[inline]
    pub(super) fn rewind(&mut self, store: &Store, length: usize) {
        if self.earlier.len() > length {
            for (change, &earlier) in store.trail[length..].iter().zip(&self.earlier[length..]).rev() {
                self.latest[change.slot as usize] = earlier;
            }
            self.earlier.truncate(length);
            self.levels.truncate(length);
        }
    }

    /// The positions of the changes to a word, latest first.
    #[inline]
    pub fn changes(&self, slot: u32) -> impl Iterator<Item = usize> {
        let position = |link: u32| (link as usize).checked_sub(1);
        std::iter::successors(position(self.latest[slot as usize]), move |&later| position(self.earlier[later]))
    }

    #[inline]
    pub fn level(&self, position: usize) -> usize {
        self.levels[position] as usize
    }
}

/// The domains just before a pruning that is being explained. Read it through [`State`].
///
/// The current domains are out of reach on purpose: an explanation that leans on a later fact is unsound.
#[derive(Clone, Copy)]
pub struct Past<'e> {
    store: &'e Store,
    history: &'e History,
    position: usize,
}

impl<'e> Past<'e> {
    pub(crate) fn new(store: &'e Store, history: &'e History, position: usize) -> Self {
        Self { store, history, position }
    }
}

impl Words for Past<'_> {
    #[inline]
    fn word(&self, slot: u32) -> u64 {
        let first_undone = self.history.changes(slot).take_while(|&position| position >= self.position).last();
        first_undone.map_or_else(|| self.store.word(slot), |position| self.store.trail[position].before)
    }
    #[inline]
    fn store(&self) -> &Store {
        self.store
    }
}

impl State for Past<'_> {}

/// Collects the facts that forced a pruning. Each must have held in the [`Past`].
pub struct Why<'e> {
    past: Past<'e>,
    conclusion: BoolVar,
    scope: &'e [Subscription],
    facts: &'e mut Vec<BoolVar>,
}

impl<'e> Why<'e> {
    pub(super) fn new(
        past: Past<'e>,
        conclusion: BoolVar,
        scope: &'e [Subscription],
        facts: &'e mut Vec<BoolVar>,
    ) -> Self {
        Self { past, conclusion, scope, facts }
    }

    /// What was made true, or [`BoolVar::FALSE`] for a plain failure. The facts have to imply it.
    pub fn conclusion(&self) -> BoolVar {
        self.conclusion
    }

    /// Whether the conclusion rules out `b`, a Boolean about the same word.
    pub fn concludes_not(&self, b: BoolVar) -> bool {
        self.conclusion.slot == b.slot && self.conclusion.mask & b.mask == 0
    }

    /// Because `b` was true.
    #[inline]
    pub fn because(&mut self, b: BoolVar) {
        debug_assert!(self.past.is_true(b), "an explanation cites a fact that did not hold yet");
        self.facts.push(b);
    }

    /// Because `x` was at least `min`.
    pub fn at_least(&mut self, x: IntVar, min: i64) {
        self.lacks_range(x, i64::MIN, min.saturating_sub(1));
    }

    /// Because `x` was at most `max`.
    pub fn at_most(&mut self, x: IntVar, max: i64) {
        self.lacks_range(x, max.saturating_add(1), i64::MAX);
    }

    /// Because of the least value that `x` had.
    pub fn min(&mut self, x: IntVar) {
        self.at_least(x, self.past.min(x));
    }

    /// Because of the greatest value that `x` had.
    pub fn max(&mut self, x: IntVar) {
        self.at_most(x, self.past.max(x));
    }

    /// Because `x` could not be `value`.
    pub fn lacks(&mut self, x: IntVar, value: i64) {
        self.lacks_range(x, value, value);
    }

    /// Because of all that was known of `x`: its value, if it was fixed.
    pub fn domain(&mut self, x: impl Variable) {
        let x = x.view();
        match x.word() {
            Some(word) => self.because(word.among(self.past.bits(word))),
            None => self.cite_losses(x, i64::MIN, i64::MAX),
        }
    }

    /// Because of all that was known of every watched variable.
    pub fn whole_scope(&mut self) {
        for subscription in self.scope {
            self.domain(subscription.trigger.variable());
        }
    }

    fn lacks_range(&mut self, x: IntVar, low: i64, high: i64) {
        match x.word() {
            Some(word) => self.because(!word.between(low, high)),
            None => self.cite_losses(x, low, high),
        }
    }

    /// Cites whatever took values in `low..=high` from a flag or a wide variable.
    fn cite_losses(&mut self, x: IntVar, low: i64, high: i64) {
        let (min, max) = (self.past.min(x), self.past.max(x));
        if x.form == Form::Flag {
            if min == max && (low..=high).contains(&(1 - min)) {
                self.because(BoolVar { slot: x.slot, mask: x.data as u64 }.is(min == 1));
            }
            return;
        }
        let wide = self.past.store.wide(x.slot);
        self.facts.extend((low < min).then(|| wide.bound_fact(&self.past, Side::Low)));
        self.facts.extend((high > max).then(|| wide.bound_fact(&self.past, Side::High)));
        if low.max(min) <= high.min(max) {
            self.facts.extend(wide.hole_facts(&self.past, low.max(min) - x.data, high.min(max) - x.data));
        }
    }
}
