//! Which variable a depth-first search splits next, and into what.

use crate::kernel::{BoolVar, Conflict, IntVar, State, Store, WordVar};
use crate::model::{Guess, Hint, Pick, Try};

/// How far past the first open variable to look for a smaller one, so that a node never costs a pass over a huge model.
const LOOKAHEAD: usize = 1024;

/// A wide variable with a greater span than this is halved and not run through.
const LONGEST_RUN: i64 = 256;

/// The branches of a node that have not been tried.
#[derive(Clone, Copy)]
pub(super) enum Branches {
    Values { x: WordVar, left: u64, falling: bool },
    ValuesFrom { x: IntVar, from: i64, left: u32 },
    Both(BoolVar),
    Last(BoolVar),
    Halves { x: IntVar, middle: i64, upper_first: bool },
    LastHalf { x: IntVar, middle: i64, upper: bool },
    None,
}

/// One branch.
#[derive(Clone, Copy)]
pub(super) enum Decision {
    Literal(BoolVar),
    Range(IntVar, i64, i64),
}

impl Decision {
    #[inline]
    pub fn apply(self, store: &mut Store) -> Result<(), Conflict> {
        match self {
            Self::Literal(literal) => store.set(literal),
            Self::Range(x, low, high) => store.set_bounds(x, low, high),
        }
    }
}

impl Branches {
    /// `x` is open.
    #[inline]
    pub fn of(store: &Store, x: IntVar, order: Try) -> Self {
        if let Some(x) = x.word().filter(|_| order != Try::Split) {
            return Self::Values { x, left: store.bits(x), falling: order == Try::Max };
        }
        let (min, max) = (store.min(x), store.max(x));
        match order {
            Try::Min if max - min <= LONGEST_RUN => Self::ValuesFrom { x, from: min, left: store.size(x) as u32 },
            _ => Self::Halves { x, middle: min + (max - min) / 2, upper_first: order == Try::Max },
        }
    }

    /// `guess` and then its opposite, unless it is decided already.
    pub fn of_guess(store: &Store, guess: Guess) -> Option<Self> {
        let (x, middle, upper_first) = match guess {
            Guess::Equal(x, value) if store.is_fixed(x) || !store.contains(x, value) => return None,
            Guess::Equal(x, value) => match x.word() {
                Some(word) => return Some(Self::Both(word.equals(value))),
                // No Boolean says this of a wide variable, so it takes a step for each bound.
                None if value > store.min(x) => (x, value - 1, true),
                None => (x, value, false),
            },
            Guess::AtMost(x, max) => (x, max, false),
            Guess::AtLeast(x, min) => (x, min.saturating_sub(1), true),
        };
        (store.min(x)..store.max(x)).contains(&middle).then_some(Self::Halves { x, middle, upper_first })
    }

    /// How many there are.
    pub fn left(self) -> u32 {
        match self {
            Self::Values { left, .. } => left.count_ones(),
            Self::ValuesFrom { left, .. } => left,
            Self::Both(_) | Self::Halves { .. } => 2,
            Self::Last(_) | Self::LastHalf { .. } => 1,
            Self::None => 0,
        }
    }

    /// Takes the next branch. The store is back at the node.
    #[inline]
    pub fn next(&mut self, store: &Store) -> Option<Decision> {
        let half = |x, middle: i64, upper| match upper {
            true => Decision::Range(x, middle + 1, i64::MAX),
            false => Decision::Range(x, i64::MIN, middle),
        };
        let (decision, rest) = match *self {
            Self::Values { left: 0, .. } | Self::None => return None,
            Self::Values { x, left, falling } => {
                let bit = if falling { 1 << left.ilog2() } else { left & left.wrapping_neg() };
                (Decision::Literal(x.among(bit)), Self::Values { x, left: left & !bit, falling })
            }
            Self::ValuesFrom { x, from, left } => {
                let value = store.next_from(x, from)?;
                (
                    Decision::Range(x, value, value),
                    Self::ValuesFrom { x, from: value + 1, left: left.saturating_sub(1) },
                )
            }
            Self::Both(literal) => (Decision::Literal(literal), Self::Last(!literal)),
            Self::Last(literal) => (Decision::Literal(literal), Self::None),
            Self::Halves { x, middle, upper_first } => {
                (half(x, middle, upper_first), Self::LastHalf { x, middle, upper: !upper_first })
            }
            Self::LastHalf { x, middle, upper } => (half(x, middle, upper), Self::None),
        };
        *self = rest;
        Some(decision)
    }
}

impl Hint {
    /// The variable to branch on. All before `start` are fixed, and it moves past any more that are.
    #[inline]
    pub(super) fn select(&self, store: &Store, start: &mut usize) -> Option<IntVar> {
        *start += self.on[*start..].iter().position(|&x| !store.is_fixed(x))?;
        let mut best = self.on[*start];
        if self.pick == Pick::Smallest {
            let mut least = store.size(best);
            for &x in self.on[*start + 1..].iter().take(LOOKAHEAD) {
                if least == 2 {
                    break;
                }
                let size = store.size(x);
                (best, least) = if size > 1 && size < least { (x, size) } else { (best, least) };
            }
        }
        Some(best)
    }
}
