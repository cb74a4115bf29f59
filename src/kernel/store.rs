//! The trailed store: every domain, and the way back to every earlier level.

use smallvec::SmallVec;

use super::state::{Words, shift};
use super::wide::{Link, Side, Wide};
use super::{BoolVar, Conflict, Domain, Event, Form, IntVar, Ranges, State, Variable, WordVar, bits_between};

/// Why a word changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Reason {
    who: u32,
    note: u32,
}

/// A [`Reason`], unpacked.
pub(crate) enum Cause {
    /// A decision, a fact at the root, or bookkeeping that no explanation refers to.
    Given,
    Propagator {
        id: u32,
        note: u32,
    },
    Clause(u32),
    Implication(u32),
    /// The values to which these two words are fixed.
    Fixed(u32, u32),
}

impl Reason {
    pub const GIVEN: Self = Self { who: u32::MAX, note: 0 };
    const CLAUSE: u32 = u32::MAX - 1;
    const IMPLICATION: u32 = u32::MAX - 2;
    const FIXED: u32 = 1 << 31;

    pub fn propagator(id: u32) -> Self {
        Self { who: id, note: 0 }
    }

    pub fn clause(clause: u32) -> Self {
        Self { who: Self::CLAUSE, note: clause }
    }

    pub fn implication(index: u32) -> Self {
        Self { who: Self::IMPLICATION, note: index }
    }

    /// Slot 0, which is constant, stands in where one word is reason enough.
    pub fn fixed(first: u32, second: u32) -> Self {
        Self { who: Self::FIXED | first, note: second }
    }

    #[inline]
    pub fn is_propagator(self, id: u32) -> bool {
        self.who == id
    }

    pub fn cause(self) -> Cause {
        match self.who {
            u32::MAX => Cause::Given,
            Self::CLAUSE => Cause::Clause(self.note),
            Self::IMPLICATION => Cause::Implication(self.note),
            who if who >= Self::FIXED => Cause::Fixed(who - Self::FIXED, self.note),
            id => Cause::Propagator { id, note: self.note },
        }
    }
}

/// One step of the trail: the word at `slot` went from `before` to `before & kept`.
/// The bounds of a wide variable are numbers, not masks, and leave `kept` unused.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    pub before: u64,
    pub kept: u64,
    pub slot: u32,
    pub reason: Reason,
}

impl Change {
    #[inline]
    pub fn lost(&self) -> u64 {
        self.before & !self.kept
    }

    /// The Boolean that was made true.
    #[inline]
    pub fn conclusion(&self) -> BoolVar {
        BoolVar { slot: self.slot, mask: self.kept }
    }

    /// Whether the slot is a set of values, and not a part of a wide variable.
    #[inline]
    pub fn is_on_word(&self) -> bool {
        self.kept != 0
    }
}

/// What a slot is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Word,
    /// A Boolean that stands for a fact about a wide variable.
    Link(u32),
    /// A part of a wide variable.
    Wide(u32),
}

/// A number that goes back to its earlier value when the search backtracks.
#[derive(Clone, Copy, Debug)]
pub struct Reversible(u32);

/// The domains of all variables during a search. Read it through [`State`].
///
/// Every pruning method returns a [`Conflict`] if it would leave a variable with no value; pass it on with `?`.
#[derive(Clone, Debug)]
pub struct Store {
    pub(crate) words: Vec<u64>,
    pub(super) roles: Vec<Role>,
    pub(crate) trail: Vec<Change>,
    /// The lengths of the two trails at each decision.
    levels: Vec<(usize, usize)>,
    cells: Vec<u64>,
    cell_trail: Vec<(Reversible, u64)>,
    /// The reason recorded for the next change.
    pub(crate) reason: Reason,
    /// The Boolean that the last conflict tried to make true.
    pub(crate) refused: BoolVar,
    /// While learning, every change to a wide variable above the root goes through a linked Boolean.
    pub(crate) learning: bool,
    pub(super) wides: Vec<Wide>,
    pub(super) links: Vec<Link>,
    pub(super) wide_events: Vec<(u32, Event, Reason)>,
}

impl Words for Store {
    #[inline]
    fn word(&self, slot: u32) -> u64 {
        self.words[slot as usize]
    }
    #[inline]
    fn store(&self) -> &Store {
        self
    }
}

impl State for Store {}

impl Store {
    /// Makes `b` true.
    #[inline]
    pub fn set(&mut self, b: BoolVar) -> Result<(), Conflict> {
        let word = &mut self.words[b.slot as usize];
        let before = *word;
        if before & !b.mask == 0 {
            return Ok(());
        }
        if before & b.mask == 0 {
            self.refused = b;
            return Err(Conflict(()));
        }
        *word = before & b.mask;
        self.trail.push(Change { before, kept: b.mask, slot: b.slot, reason: self.reason });
        Ok(())
    }

    /// Reports that the current domains hold no solution.
    pub fn fail<T>(&mut self) -> Result<T, Conflict> {
        self.refused = BoolVar::FALSE;
        Err(Conflict(()))
    }

    /// Leaves `x` only `value`.
    #[inline]
    pub fn fix<V: Variable>(&mut self, x: V, value: V::Value) -> Result<(), Conflict> {
        let value = V::encode(value);
        self.set_bounds(x.view(), value, value)
    }

    /// Takes `value` from `x`.
    #[inline]
    pub fn remove<V: Variable>(&mut self, x: V, value: V::Value) -> Result<(), Conflict> {
        let value = V::encode(value);
        self.remove_range(x.view(), value, value)
    }

    /// Takes from `x` the values below `min`.
    #[inline]
    pub fn set_min(&mut self, x: IntVar, min: i64) -> Result<(), Conflict> {
        self.set_bounds(x, min, i64::MAX)
    }

    /// Takes from `x` the values above `max`.
    #[inline]
    pub fn set_max(&mut self, x: IntVar, max: i64) -> Result<(), Conflict> {
        self.set_bounds(x, i64::MIN, max)
    }

    /// Takes from `x` the values outside `min..=max`.
    #[inline]
    pub fn set_bounds(&mut self, x: IntVar, min: i64, max: i64) -> Result<(), Conflict> {
        if let Some(within) = narrow_between(x, min, max) {
            return self.set(within);
        }
        self.tighten(x.slot, Side::Low, min.saturating_sub(x.data))?;
        self.tighten(x.slot, Side::High, x.data.saturating_sub(max))
    }

    /// Takes from `x` the values in `low..=high`.
    #[inline]
    pub fn remove_range(&mut self, x: IntVar, low: i64, high: i64) -> Result<(), Conflict> {
        match narrow_between(x, low, high) {
            Some(within) => self.set(!within),
            None => self.exclude(x.slot, low.saturating_sub(x.data), high.saturating_sub(x.data)),
        }
    }

    /// Takes from `x` the value `first + i` for each bit `i` of `mask`.
    #[inline]
    pub fn remove_window(&mut self, x: IntVar, first: i64, mask: u64) -> Result<(), Conflict> {
        match x.form {
            Form::Word => self.set(BoolVar { slot: x.slot, mask: !shift(mask, first.saturating_sub(x.data)) }),
            Form::Flag => {
                let values = shift(mask, first);
                (0..2).filter(|value| values >> value & 1 == 1).try_for_each(|value| self.remove(x, value))
            }
            Form::Wide => self.exclude_window(x.slot, first.saturating_sub(x.data), mask),
        }
    }

    /// Takes from `x` the values that are not in `domain`.
    pub fn restrict(&mut self, x: IntVar, domain: &impl Domain) -> Result<(), Conflict> {
        let (min, max) = (self.min(x), self.max(x));
        let kept = Ranges(Ranges::walk(domain, min).take_while(|run| run.0 <= max).collect());
        let Some((low, high)) = kept.bounds() else { return self.fail() };
        self.set_bounds(x, low, high)?;
        kept.gaps().try_for_each(|(low, high)| self.remove_range(x, low, high))
    }

    /// Takes from `x` the values that `keeps` refuses. It is asked about each one that is left.
    pub fn retain(&mut self, x: IntVar, mut keeps: impl FnMut(i64) -> bool) -> Result<(), Conflict> {
        let mut from = i64::MIN;
        while let Some(value) = self.next_from(x, from) {
            if !keeps(value) {
                self.remove(x, value)?;
            }
            from = value + 1;
        }
        Ok(())
    }

    /// Tags the prunings that follow, so that [`explain`](super::Propagator::explain) can tell them apart.
    #[inline]
    pub fn note(&mut self, note: u32) {
        self.reason.note = note;
    }

    /// The current value of `cell`.
    #[inline]
    pub fn read(&self, cell: Reversible) -> u64 {
        self.cells[cell.0 as usize]
    }

    /// Sets `cell` until the search backtracks past this point.
    #[inline]
    pub fn write(&mut self, cell: Reversible, value: u64) {
        let before = std::mem::replace(&mut self.cells[cell.0 as usize], value);
        self.cell_trail.push((cell, before));
    }
}

/// The Boolean "`x` is in `low..=high`", where that is a free view.
#[inline]
fn narrow_between(x: IntVar, low: i64, high: i64) -> Option<BoolVar> {
    match x.form {
        Form::Word => Some(WordVar { slot: x.slot, base: x.data }.between(low, high)),
        Form::Flag => {
            let mask = [0, !x.data as u64, x.data as u64, !0][bits_between(low, high) as usize & 3];
            Some(BoolVar { slot: x.slot, mask })
        }
        Form::Wide => None,
    }
}

/// What the layers above do to a store: declare, decide and backtrack.
impl Store {
    /// A cell that always reads 1.
    pub(super) const ALWAYS: Reversible = Reversible(0);

    pub(crate) fn new() -> Self {
        Self {
            words: vec![1],
            roles: vec![Role::Word],
            trail: Vec::new(),
            levels: Vec::new(),
            cells: vec![1],
            cell_trail: Vec::new(),
            reason: Reason::GIVEN,
            refused: BoolVar::FALSE,
            learning: false,
            wides: Vec::new(),
            links: Vec::new(),
            wide_events: Vec::new(),
        }
    }

    pub(super) fn new_slot(&mut self, word: u64, role: Role) -> u32 {
        self.words.push(word);
        self.roles.push(role);
        self.words.len() as u32 - 1
    }

    pub(crate) fn new_bool(&mut self) -> BoolVar {
        BoolVar { slot: self.new_slot(0b11, Role::Word), mask: 0b10 }
    }

    /// `domain` is not empty and lies within [`MAX_VALUE`](super::MAX_VALUE).
    pub(crate) fn new_int(&mut self, domain: Ranges) -> IntVar {
        let (min, max) = domain.bounds().expect("a domain has a value");
        if max - min >= 64 {
            return IntVar { slot: self.new_wide(domain), form: Form::Wide, data: 0 };
        }
        IntVar { slot: self.new_slot(domain.window(min), Role::Word), form: Form::Word, data: min }
    }

    pub(crate) fn new_reversible(&mut self, value: u64) -> Reversible {
        self.cells.push(value);
        Reversible(self.cells.len() as u32 - 1)
    }

    /// The bounds of `x`, with room for arithmetic on them.
    #[inline]
    pub(crate) fn interval(&self, x: IntVar) -> (i128, i128) {
        (self.min(x).into(), self.max(x).into())
    }

    pub(crate) fn has_wide_variables(&self) -> bool {
        !self.wides.is_empty()
    }

    /// Drops false literals from a clause and merges those about one word. A true one leaves only [`BoolVar::TRUE`].
    pub(crate) fn simplify(&self, clause: &mut SmallVec<[BoolVar; 16]>) {
        clause.retain(|literal| !self.is_false(*literal));
        clause.sort_unstable_by_key(|literal| literal.slot);
        clause.dedup_by(|next, kept| {
            let same = next.slot == kept.slot;
            kept.mask |= if same { next.mask } else { 0 };
            same
        });
        if clause.iter().any(|&literal| self.is_true(literal)) {
            clause.truncate(1);
            clause[0] = BoolVar::TRUE;
        }
    }

    /// The variable whose first slot is `slot`.
    pub(crate) fn variable_at(&self, slot: u32) -> Option<IntVar> {
        match self.roles[slot as usize] {
            Role::Word | Role::Link(_) => Some(IntVar { slot, form: Form::Word, data: 0 }),
            Role::Wide(_) => (self.wide(slot).slot == slot).then_some(IntVar { slot, form: Form::Wide, data: 0 }),
        }
    }

    /// The Boolean "`x` is at least `min`". For a wide variable it is made on demand.
    /// It is a constant if the current domain decides it, so it holds only at this level and below.
    pub(crate) fn at_least(&mut self, x: IntVar, min: i64) -> BoolVar {
        if min <= self.min(x) || min > self.max(x) {
            return BoolVar::constant(min <= self.min(x));
        }
        narrow_between(x, min, i64::MAX).unwrap_or_else(|| self.bound_link(x.slot, Side::Low, min - x.data))
    }

    /// The Boolean "`x` is `value`", on the same terms as [`at_least`](Self::at_least).
    pub(crate) fn equals(&mut self, x: IntVar, value: i64) -> BoolVar {
        if !self.contains(x, value) || self.is_fixed(x) {
            return BoolVar::constant(self.contains(x, value));
        }
        narrow_between(x, value, value).unwrap_or_else(|| self.range_link(x.slot, value - x.data, value - x.data))
    }

    /// Overwrites a word that holds a part of a wide variable.
    #[inline]
    pub(super) fn overwrite(&mut self, slot: u32, word: u64) {
        let before = std::mem::replace(&mut self.words[slot as usize], word);
        self.trail.push(Change { before, kept: 0, slot, reason: Reason::GIVEN });
    }

    #[inline]
    pub(crate) fn level(&self) -> usize {
        self.levels.len()
    }

    /// Where on the trail the decision that opened `level + 1` stands.
    #[inline]
    pub(crate) fn level_end(&self, level: usize) -> usize {
        self.levels.get(level).map_or(self.trail.len(), |lengths| lengths.0)
    }

    #[inline]
    pub(super) fn open_level(&mut self) {
        self.levels.push((self.trail.len(), self.cell_trail.len()));
    }

    #[inline]
    pub(super) fn backtrack(&mut self, level: usize) {
        let Some(&(changes, writes)) = self.levels.get(level) else { return };
        for change in self.trail[changes..].iter().rev() {
            self.words[change.slot as usize] = change.before;
        }
        for &(cell, before) in self.cell_trail[writes..].iter().rev() {
            self.cells[cell.0 as usize] = before;
        }
        self.trail.truncate(changes);
        self.cell_trail.truncate(writes);
        self.levels.truncate(level);
        self.wide_events.clear();
    }

    /// Drops the trail of the root, which is never undone.
    pub(super) fn forget_root_trail(&mut self) {
        debug_assert_eq!(self.level(), 0);
        self.trail.clear();
        self.cell_trail.clear();
    }

    /// Roughly the bytes held by what grows during a search.
    pub(super) fn memory(&self) -> usize {
        const PER_LINK: usize = 256;
        self.trail.capacity() * size_of::<Change>() + self.cell_trail.capacity() * 16 + self.links.len() * PER_LINK
    }
}
