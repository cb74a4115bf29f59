//! Handles to variables. A handle is plain data; the values live in a [`Store`](super::Store).

use std::ops::Not;

/// The largest magnitude a variable may take. It leaves room to add or subtract two values in an `i64`.
pub const MAX_VALUE: i64 = 1 << 61;

/// A typed handle: a [`BoolVar`] reads as `bool`, an [`IntVar`] as `i64`, and yours as whatever you like.
///
/// ```
/// use pleiad::prelude::*;
///
/// #[derive(Clone, Copy, Debug, PartialEq)]
/// enum Colour { Red, Green }
///
/// #[derive(Clone, Copy)]
/// struct ColourVar(IntVar);
///
/// impl Variable for ColourVar {
///     type Value = Colour;
///     fn view(self) -> IntVar { self.0 }
///     fn encode(colour: Colour) -> i64 { colour as i64 }
///     fn decode(raw: i64) -> Colour { [Colour::Red, Colour::Green][raw as usize] }
/// }
///
/// let mut model = Model::new();
/// let door = ColourVar(model.int(0..=1));
/// model.fix(door, Colour::Green);
/// assert_eq!(Solver::new(&model).any()?.found().unwrap().get(door), Colour::Green);
/// # Ok::<(), pleiad::Error>(())
/// ```
pub trait Variable: Copy {
    /// What the variable reads as.
    type Value;
    /// The integer variable underneath.
    fn view(self) -> IntVar;
    /// The integer that stands for `value`.
    fn encode(value: Self::Value) -> i64;
    /// The value that `raw` stands for.
    fn decode(raw: i64) -> Self::Value;
}

/// So that a list of variables can be lent wherever it can be given.
impl<V: Variable> Variable for &V {
    type Value = V::Value;
    fn view(self) -> IntVar {
        (*self).view()
    }
    fn encode(value: V::Value) -> i64 {
        V::encode(value)
    }
    fn decode(raw: i64) -> V::Value {
        V::decode(raw)
    }
}

/// How an [`IntVar`] reads its slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u32)]
pub(crate) enum Form {
    /// Bit `i` of the word stands for the value `data + i`.
    Word,
    /// 1 if the word's value is in the mask `data`, else 0.
    Flag,
    /// The wide variable at the slot, plus `data`.
    Wide,
}

/// An integer variable, or a view of one: a shift by a constant, or a Boolean as 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct IntVar {
    pub(crate) slot: u32,
    pub(crate) form: Form,
    pub(crate) data: i64,
}

impl IntVar {
    /// A variable that is always `value`, for a place that takes a variable.
    pub const fn constant(value: i64) -> Self {
        Self { slot: 0, form: Form::Word, data: value }
    }

    /// The same variable with direct access to its bits, if it fits one word.
    pub fn word(self) -> Option<WordVar> {
        (self.form == Form::Word).then_some(WordVar { slot: self.slot, base: self.data })
    }

    /// Whether the two handles are views of one variable, so that pruning one prunes the other.
    pub fn aliases(self, other: Self) -> bool {
        self.slot == other.slot && self.slot != 0
    }

    pub(crate) fn as_constant(self) -> Option<i64> {
        match self.form {
            _ if self.slot != 0 => None,
            Form::Flag => Some(self.data & 1),
            _ => Some(self.data),
        }
    }

    pub(crate) fn as_flag(self) -> Option<BoolVar> {
        (self.form == Form::Flag).then_some(BoolVar { slot: self.slot, mask: self.data as u64 })
    }

    /// The view `self + offset`, unless that needs a variable of its own or could overflow.
    pub(crate) fn shifted(self, offset: i64) -> Option<Self> {
        let data = self.data.checked_add(offset).filter(|data| data.unsigned_abs() <= MAX_VALUE as u64)?;
        (self.form != Form::Flag).then_some(Self { data, ..self })
    }

    /// What the view reads when the variable [underneath](Self::underlying) is `raw`.
    #[inline]
    pub(crate) fn seen_as(self, raw: i64) -> i64 {
        if self.form == Form::Flag { self.data >> raw & 1 } else { self.data + raw }
    }

    /// The variable that this is a view of.
    pub(crate) fn underlying(self) -> Self {
        Self { slot: self.slot, form: if self.form == Form::Wide { Form::Wide } else { Form::Word }, data: 0 }
    }
}

impl Variable for IntVar {
    type Value = i64;
    fn view(self) -> IntVar {
        self
    }
    fn encode(value: i64) -> i64 {
        value
    }
    fn decode(raw: i64) -> i64 {
        raw
    }
}

/// A Boolean variable, or a free view such as `!b` or "x is 2, 3 or 5".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BoolVar {
    pub(crate) slot: u32,
    pub(crate) mask: u64,
}

impl BoolVar {
    /// Always true.
    pub const TRUE: Self = Self { slot: 0, mask: 1 };
    /// Always false.
    pub const FALSE: Self = Self { slot: 0, mask: !1 };

    /// [`TRUE`](Self::TRUE) or [`FALSE`](Self::FALSE).
    pub const fn constant(value: bool) -> Self {
        if value { Self::TRUE } else { Self::FALSE }
    }

    /// `self` if `truth`, else `!self`.
    pub fn is(self, truth: bool) -> Self {
        if truth { self } else { !self }
    }
}

impl Not for BoolVar {
    type Output = Self;
    fn not(self) -> Self {
        Self { slot: self.slot, mask: !self.mask }
    }
}

impl Variable for BoolVar {
    type Value = bool;
    fn view(self) -> IntVar {
        IntVar { slot: self.slot, form: Form::Flag, data: self.mask as i64 }
    }
    fn encode(value: bool) -> i64 {
        value.into()
    }
    fn decode(raw: i64) -> bool {
        raw != 0
    }
}

/// An integer variable whose domain is one word: bit `i` stands for the value `base + i`.
///
/// Propagators get one from [`IntVar::word`], read it with [`State::bits`](super::State::bits), and
/// prune it with `store.set(x.among(mask))`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WordVar {
    pub(crate) slot: u32,
    pub(crate) base: i64,
}

impl WordVar {
    /// The value of bit 0.
    pub fn base(self) -> i64 {
        self.base
    }

    /// True when the variable's bit is one of those in `mask`.
    pub fn among(self, mask: u64) -> BoolVar {
        BoolVar { slot: self.slot, mask }
    }

    /// True when the variable is `value`.
    pub fn equals(self, value: i64) -> BoolVar {
        self.between(value, value)
    }

    /// True when the variable is in `low..=high`.
    pub fn between(self, low: i64, high: i64) -> BoolVar {
        self.among(bits_between(low.saturating_sub(self.base), high.saturating_sub(self.base)))
    }
}

impl Variable for WordVar {
    type Value = i64;
    fn view(self) -> IntVar {
        IntVar { slot: self.slot, form: Form::Word, data: self.base }
    }
    fn encode(value: i64) -> i64 {
        value
    }
    fn decode(raw: i64) -> i64 {
        raw
    }
}

/// The positions of the set bits of `word`, lowest first.
#[inline]
pub fn set_bits(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        (word != 0).then(|| {
            let bit = word.trailing_zeros();
            word &= word - 1;
            bit
        })
    })
}

/// The mask of the positions in `low..=high` that a word has.
#[inline]
pub(crate) fn bits_between(low: i64, high: i64) -> u64 {
    let (low, high) = (low.max(0), high.min(63));
    if low > high { 0 } else { (!0 << low) & (!0 >> (63 - high)) }
}
