//! A state as a row of equal slots in one integer, which are all worked on at once.

use num_traits::PrimInt;

use super::frontier::bits_for;
use crate::model::{Automaton, Order};

/// An integer that holds a state. Most frontiers fit a `u64`, which is faster.
pub trait Word: PrimInt + 'static {
    fn truncate(state: u128) -> Self;

    /// Repeats the top bit, which no state uses, so that all ones stay all ones.
    fn widen(self) -> u128;
}

impl Word for u64 {
    fn truncate(state: u128) -> Self {
        state as u64
    }

    fn widen(self) -> u128 {
        self as i64 as u128
    }
}

impl Word for u128 {
    fn truncate(state: u128) -> Self {
        state
    }

    fn widen(self) -> u128 {
        self
    }
}

/// The most bits that a slot may have.
pub const CODE_BITS: u32 = 7;

/// Each slot holds a code: 0, or one more than the number of a slot, or one past those.
#[derive(Clone, Copy)]
pub struct Slots<W> {
    pub count: usize,
    pub bits: usize,
    /// The lowest bit of every slot.
    pub ones: W,
    /// The highest bit of every slot.
    tops: W,
}

impl<W: Word> Slots<W> {
    /// `None` unless the slots, and the bit for [`done`](Self::done), fit.
    pub fn new(count: usize, other_codes: usize) -> Option<Self> {
        let bits = bits_for(count + other_codes).max(1) as usize;
        let room = (W::zero().count_zeros() - 1).min(Order::MOST_BITS) as usize;
        (bits <= CODE_BITS as usize && count * bits < room).then(|| {
            let ones = (0..count).fold(W::zero(), |ones, slot| ones | W::one() << (slot * bits));
            Self { count, bits, ones, tops: ones << (bits - 1) }
        })
    }

    /// The largest code.
    #[inline]
    pub fn mask(&self) -> usize {
        (1 << self.bits) - 1
    }

    /// The state in which only `slot` holds anything.
    pub fn put(&self, slot: usize, code: usize) -> W {
        W::truncate(code as u128) << (slot * self.bits)
    }

    #[inline]
    pub fn get(&self, state: W, slot: usize) -> usize {
        (state >> (slot * self.bits)).widen() as usize & self.mask()
    }

    /// `code` in each slot in which `slots` has a 1.
    #[inline]
    pub fn fill(&self, slots: W, code: usize) -> W {
        slots * W::truncate(code as u128)
    }

    /// A 1 in each slot that does not hold 0.
    #[inline]
    pub fn occupied(&self, state: W) -> W {
        let lows = self.tops - self.ones;
        ((((state & lows) + lows) | state) & self.tops) >> (self.bits - 1)
    }

    /// A state apart from all others, for when the shape is complete and nothing more may be chosen.
    #[inline]
    pub fn done(&self) -> W {
        self.put(self.count, 1)
    }
}

/// An automaton on [`Slots`]. What they hold is as good as random, so its steps should seldom branch on it.
pub trait Slotted: 'static {
    type Word: Word;

    fn slots(&self) -> &Slots<Self::Word>;

    /// The next state, or all ones if the rule is broken.
    fn next(&self, state: Self::Word, step: usize, is_chosen: bool) -> Self::Word;

    /// Whether the last state has to be [`Slots::done`].
    fn must_be_done(&self) -> bool;

    fn boxed(self) -> Box<dyn Automaton>
    where
        Self: Sized,
    {
        Box::new(Packed(self))
    }
}

struct Packed<S>(S);

impl<S: Slotted> Automaton for Packed<S> {
    fn bits(&self) -> u32 {
        self.0.slots().done().trailing_zeros() + 1
    }

    fn step(&self, state: u128, step: usize, value: i64) -> Option<u128> {
        let mut states = [state];
        self.step_each(&mut states, step, &[value]);
        Some(states[0]).filter(|&next| next != u128::MAX)
    }

    fn step_each(&self, states: &mut [u128], step: usize, values: &[i64]) {
        for (state, &value) in states.iter_mut().zip(values) {
            *state = self.0.next(Word::truncate(*state), step, value != 0).widen();
        }
    }

    fn accepts(&self, state: u128) -> bool {
        !self.0.must_be_done() || state == self.0.slots().done().widen()
    }
}
