//! Reading domains, as they are now or as they were.

use super::wide::Wide;
use super::{BoolVar, Domain, Form, IntVar, Store, Variable, WordVar, bits_between};

/// Keeps [`State`] to the kernel's own types.
pub trait Words {
    fn word(&self, slot: u32) -> u64;
    fn store(&self) -> &Store;
}

/// The domains of all variables: a [`Store`] as it is, or its [`Past`](super::Past).
pub trait State: Words + Sized {
    /// Whether `b` is known to be true.
    #[inline]
    fn is_true(&self, b: BoolVar) -> bool {
        self.word(b.slot) & !b.mask == 0
    }

    /// Whether `b` is known to be false.
    #[inline]
    fn is_false(&self, b: BoolVar) -> bool {
        self.word(b.slot) & b.mask == 0
    }

    /// Whether `b` could still go either way.
    #[inline]
    fn is_open(&self, b: BoolVar) -> bool {
        let word = self.word(b.slot);
        (word & b.mask != 0) & (word & !b.mask != 0)
    }

    /// The values left to `x`, a bit each.
    #[inline]
    fn bits(&self, x: WordVar) -> u64 {
        self.word(x.slot)
    }

    /// The least value left to `x`.
    #[inline]
    fn min(&self, x: IntVar) -> i64 {
        let word = self.word(x.slot);
        match x.form {
            Form::Word => x.data + i64::from(word.trailing_zeros()),
            Form::Flag => (word & !x.data as u64 == 0).into(),
            Form::Wide => x.data + word as i64,
        }
    }

    /// The greatest value left to `x`.
    #[inline]
    fn max(&self, x: IntVar) -> i64 {
        match x.form {
            Form::Word => x.data + i64::from((self.word(x.slot) | 1).ilog2()),
            Form::Flag => (self.word(x.slot) & x.data as u64 != 0).into(),
            Form::Wide => x.data + Wide::max(self, x.slot),
        }
    }

    /// Whether `x` has one value left.
    #[inline]
    fn is_fixed(&self, x: impl Variable) -> bool {
        match x.view() {
            x @ IntVar { form: Form::Word, .. } => self.word(x.slot) & self.word(x.slot).wrapping_sub(1) == 0,
            x => self.min(x) == self.max(x),
        }
    }

    /// The value of `x`, if it has only one left.
    #[inline]
    fn value<V: Variable>(&self, x: V) -> Option<V::Value> {
        self.is_fixed(x).then(|| V::decode(self.min(x.view())))
    }

    /// Whether `x` can still be `value`.
    #[inline]
    fn contains(&self, x: IntVar, value: i64) -> bool {
        match x.word() {
            Some(word) => !self.is_false(word.equals(value)),
            None => self.next_from(x, value) == Some(value),
        }
    }

    /// The least value left to `x` that is at least `from`.
    fn next_from(&self, x: IntVar, from: i64) -> Option<i64> {
        let from = from.max(self.min(x));
        if from > self.max(x) {
            return None;
        }
        Some(match x.form {
            Form::Word => from + i64::from((self.word(x.slot) >> (from - x.data)).trailing_zeros()),
            Form::Flag => from,
            Form::Wide => x.data + self.store().wide(x.slot).next_from(self, from - x.data),
        })
    }

    /// Which of the 64 values from `first` on are left to `x`: bit `i` stands for `first + i`.
    #[inline]
    fn window(&self, x: IntVar, first: i64) -> u64 {
        match x.form {
            Form::Word => shift(self.word(x.slot), x.data.saturating_sub(first)),
            Form::Flag => shift(bits_between(self.min(x), self.max(x)), first.saturating_neg()),
            Form::Wide => self.store().wide(x.slot).window(self, first.saturating_sub(x.data)),
        }
    }

    /// How many values are left to `x`.
    #[inline]
    fn size(&self, x: IntVar) -> u64 {
        match x.form {
            Form::Word => self.word(x.slot).count_ones().into(),
            Form::Flag => (self.max(x) - self.min(x) + 1) as u64,
            Form::Wide => self.store().wide(x.slot).size(self),
        }
    }

    /// The values left to `x`, in rising order.
    fn values(&self, x: IntVar) -> Values<'_, Self> {
        Values { state: self, x, from: i64::MIN }
    }

    /// The values left to `x`, as a set.
    fn domain(&self, x: IntVar) -> CurrentDomain<'_, Self> {
        CurrentDomain { state: self, x }
    }
}

/// Moves bits up by `distance`, or down if that is negative. Those that leave the word are lost.
#[inline]
pub(crate) fn shift(word: u64, distance: i64) -> u64 {
    let moved = if distance >= 0 { word << (distance & 63) } else { word >> (distance.unsigned_abs() & 63) };
    if distance.unsigned_abs() < 64 { moved } else { 0 }
}

/// The iterator of [`State::values`].
pub struct Values<'s, S> {
    state: &'s S,
    x: IntVar,
    from: i64,
}

impl<S: State> Iterator for Values<'_, S> {
    type Item = i64;
    fn next(&mut self) -> Option<i64> {
        let value = self.state.next_from(self.x, self.from)?;
        self.from = value + 1;
        Some(value)
    }
}

/// The set of [`State::domain`].
pub struct CurrentDomain<'s, S> {
    state: &'s S,
    x: IntVar,
}

impl<S: State> Domain for CurrentDomain<'_, S> {
    fn bounds(&self) -> Option<(i64, i64)> {
        Some((self.state.min(self.x), self.state.max(self.x)))
    }
    fn contains(&self, value: i64) -> bool {
        self.state.contains(self.x, value)
    }
    fn next_from(&self, value: i64) -> Option<i64> {
        self.state.next_from(self.x, value)
    }
    fn run_end(&self, member: i64) -> i64 {
        let Self { state, x } = *self;
        match x.form {
            Form::Wide => x.data + state.store().wide(x.slot).run_end(state, member - x.data),
            _ => member + i64::from(state.window(x, member).trailing_ones()) - 1,
        }
    }
}
