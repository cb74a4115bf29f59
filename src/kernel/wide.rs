//! Variables of more than 64 values: two bounds, the holes between them, and Booleans made on demand.
//!
//! Invariant: both bounds are values of the domain. A linked Boolean stands for "at least v" or
//! "within a..=b"; the store sets it when the variable decides it, and the engine calls
//! [`Store::follow_link`] when something else does.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::state::{Words, shift};
use super::store::{Reason, Role};
use super::{BoolVar, Conflict, Domain, Event, Form, IntVar, Ranges, Store, bits_between, set_bits};

/// Up to this span the holes are a bit set. Beyond it they are a list of ranges.
const DENSE_SPAN: i64 = 4096;

/// A bound. The high one is stored negated, so that tightening either one raises it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Low,
    High,
}

impl Side {
    /// Converts between a value and this side's stored form.
    #[inline]
    fn orient(self, value: i64) -> i64 {
        if self == Self::Low { value } else { -value }
    }

    fn opposite(self) -> Self {
        if self == Self::Low { Self::High } else { Self::Low }
    }
}

/// The slots of a wide variable, counted from its first: the bounds, then the holes.
const HOLES: u32 = 2;

#[derive(Clone, Debug)]
pub(super) struct Wide {
    pub slot: u32,
    declared: Ranges,
    /// The declared least value, which is bit 0 of the bit set.
    origin: i64,
    /// The number of words in the bit set, or 0 if the holes are listed.
    blocks: u32,
    /// Only the first few are current; a trailed word says how many.
    listed_holes: Vec<(i64, i64)>,
    /// Keys are declared values.
    at_least: BTreeMap<i64, u32>,
    within: BTreeMap<(i64, i64), u32>,
}

/// What a linked Boolean says of the wide variable at `slot`: that it is at least `low` and, if
/// `high` is given, at most that.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    slot: u32,
    low: i64,
    high: Option<i64>,
}

fn link_at(slot: u32) -> BoolVar {
    BoolVar { slot, mask: 0b10 }
}

impl Wide {
    #[inline]
    fn bound(words: &impl Words, slot: u32, side: Side) -> i64 {
        words.word(slot + side as u32) as i64
    }

    #[inline]
    fn min(words: &impl Words, slot: u32) -> i64 {
        Self::bound(words, slot, Side::Low)
    }

    #[inline]
    pub fn max(words: &impl Words, slot: u32) -> i64 {
        -Self::bound(words, slot, Side::High)
    }

    #[inline]
    fn block(&self, words: &impl Words, index: i64) -> u64 {
        if (0..i64::from(self.blocks)).contains(&index) { words.word(self.slot + HOLES + index as u32) } else { 0 }
    }

    fn has_links(&self) -> bool {
        !(self.at_least.is_empty() && self.within.is_empty())
    }

    fn holes(&self, words: &impl Words) -> &[(i64, i64)] {
        &self.listed_holes[..words.word(self.slot + HOLES) as usize]
    }

    /// The bit set from `first` on, whatever the bounds.
    #[inline]
    fn dense_window(&self, words: &impl Words, first: i64) -> u64 {
        let position = first - self.origin;
        let (low, high) = (self.block(words, position >> 6), self.block(words, (position >> 6) + 1));
        ((u128::from(high) << 64 | u128::from(low)) >> (position & 63)) as u64
    }

    #[inline]
    pub fn window(&self, words: &impl Words, first: i64) -> u64 {
        let (min, max) = (Self::min(words, self.slot), Self::max(words, self.slot));
        let inside = bits_between(min.saturating_sub(first), max.saturating_sub(first));
        match self.blocks {
            _ if inside == 0 => 0,
            0 => self.holes(words).iter().fold(inside & self.declared.window(first), |left, &(low, high)| {
                left & !bits_between(low.saturating_sub(first), high.saturating_sub(first))
            }),
            _ => inside & self.dense_window(words, first),
        }
    }

    /// Whether a value within the bounds is no hole.
    #[inline]
    fn has(&self, words: &impl Words, value: i64) -> bool {
        self.next_from(words, value) == value
    }

    /// The first value from `from` on that is no hole. There is one, since `from` is within the bounds.
    #[inline]
    pub fn next_from(&self, words: &impl Words, from: i64) -> i64 {
        self.skip_holes(words, Side::Low, from)
    }

    /// As [`next_from`](Self::next_from), inward from either side and in that side's stored form.
    #[inline]
    fn skip_holes(&self, words: &impl Words, side: Side, from: i64) -> i64 {
        let mut bound = from;
        loop {
            if self.blocks == 0 {
                bound = self.skip_declared_gap(side, bound).expect("the far bound is a value");
                let Some(hole) = self.hole_at(words, side.orient(bound)) else { return bound };
                bound = Self::past_hole(side, hole);
            } else {
                let skipped = match side {
                    Side::Low => self.dense_window(words, bound).trailing_zeros(),
                    Side::High => self.dense_window(words, -bound - 63).leading_zeros(),
                };
                bound += i64::from(skipped);
                if skipped < 64 {
                    return bound;
                }
            }
        }
    }

    fn skip_declared_gap(&self, side: Side, bound: i64) -> Option<i64> {
        match side {
            Side::Low => self.declared.next_from(bound),
            Side::High => self.declared.previous_from(-bound).map(|value| -value),
        }
    }

    /// The removed range that holds a declared value.
    fn hole_at(&self, words: &impl Words, value: i64) -> Option<(i64, i64)> {
        if self.blocks == 0 {
            self.holes(words).iter().copied().find(|hole| hole.0 <= value && value <= hole.1)
        } else {
            (self.dense_window(words, value) & 1 == 0).then_some((value, value))
        }
    }

    fn past_hole(side: Side, (low, high): (i64, i64)) -> i64 {
        if side == Side::Low { high + 1 } else { 1 - low }
    }

    /// The slot of the link of a hole that was made while learning, or the constant one if the root made it.
    fn hole_slot(&self, hole: (i64, i64)) -> u32 {
        self.within.get(&hole).copied().unwrap_or(BoolVar::TRUE.slot)
    }

    pub fn run_end(&self, words: &impl Words, member: i64) -> i64 {
        let max = Self::max(words, self.slot);
        if self.blocks > 0 {
            return (member..max).find(|&value| !self.has(words, value + 1)).unwrap_or(max);
        }
        let starts = self.holes(words).iter().map(|hole| hole.0 - 1).filter(|&end| end >= member);
        starts.fold(max.min(self.declared.run_end(member)), i64::min)
    }

    pub fn size(&self, words: &impl Words) -> u64 {
        let (mut from, max) = (Self::min(words, self.slot), Self::max(words, self.slot));
        if self.blocks > 0 {
            return (from..=max).step_by(64).map(|first| u64::from(self.window(words, first).count_ones())).sum();
        }
        let mut size = 0;
        while from <= max {
            let start = self.next_from(words, from);
            from = self.run_end(words, start) + 1;
            size += (from - start) as u64;
        }
        size
    }

    /// The Boolean for a bound in its stored form, or the declared value that it has to be made for.
    fn find_bound_link(&self, side: Side, bound: i64) -> Result<BoolVar, i64> {
        let least = if side == Side::Low { bound } else { 1i64.saturating_sub(bound) };
        let at_least = match self.declared.next_from(least) {
            None => BoolVar::FALSE,
            Some(value) if value == self.origin => BoolVar::TRUE,
            Some(value) => link_at(*self.at_least.get(&value).ok_or(value)?),
        };
        Ok(at_least.is(side == Side::Low))
    }

    /// The true Boolean behind a bound that was reached while learning. Only the root's may have no link.
    pub fn bound_fact(&self, words: &impl Words, side: Side) -> BoolVar {
        self.find_bound_link(side, Self::bound(words, self.slot, side)).unwrap_or(BoolVar::TRUE)
    }

    /// The true Booleans behind the holes, made while learning, that meet `low..=high`.
    pub fn hole_facts(&self, words: &impl Words, low: i64, high: i64) -> SmallVec<[BoolVar; 4]> {
        let fact = |hole: &(i64, i64)| self.within.get(hole).map(|&slot| !link_at(slot));
        if self.blocks == 0 {
            self.holes(words).iter().filter(|hole| hole.0 <= high && low <= hole.1).filter_map(fact).collect()
        } else {
            let linked = self.within.range((low, low)..=(high, high)).map(|(hole, _)| hole);
            linked.filter(|hole| self.hole_at(words, hole.0).is_some()).filter_map(fact).collect()
        }
    }
}

impl Store {
    pub(super) fn new_wide(&mut self, declared: Ranges) -> u32 {
        let (min, max) = declared.bounds().expect("a domain has a value");
        let role = Role::Wide(self.wides.len() as u32);
        let slot = self.new_slot(min as u64, role);
        self.new_slot(-max as u64, role);
        let blocks = if max - min < DENSE_SPAN { (max - min) / 64 + 1 } else { 0 };
        for first in (0..blocks).map(|block| min + 64 * block) {
            self.new_slot(declared.window(first), role);
        }
        if blocks == 0 {
            self.new_slot(0, role);
        }
        let (at_least, within) = Default::default();
        let blocks = blocks as u32;
        self.wides.push(Wide { slot, declared, origin: min, blocks, listed_holes: Vec::new(), at_least, within });
        slot
    }

    #[inline]
    fn wide_index(&self, slot: u32) -> usize {
        match self.roles[slot as usize] {
            Role::Wide(index) => index as usize,
            _ => panic!("the variable belongs to another model"),
        }
    }

    #[inline]
    pub(super) fn wide(&self, slot: u32) -> &Wide {
        &self.wides[self.wide_index(slot)]
    }

    fn wide_mut(&mut self, slot: u32) -> &mut Wide {
        let index = self.wide_index(slot);
        &mut self.wides[index]
    }

    /// Whether reading 64 values of `x` takes the same time however many holes it has.
    pub(crate) fn is_dense(&self, x: IntVar) -> bool {
        x.form != Form::Wide || self.wide(x.slot).blocks > 0
    }

    pub(super) fn has_links(&self, slot: u32) -> bool {
        matches!(self.roles[slot as usize], Role::Wide(_)) && self.wide(slot).has_links()
    }

    /// The slot of the wide variable that `b` is linked to, if it is, and the values for which `b` is true.
    pub(crate) fn linked_values(&self, b: BoolVar) -> Option<(u32, Ranges)> {
        let Role::Link(index) = self.roles[b.slot as usize] else { return None };
        let Link { slot, low, high } = self.links[index as usize];
        let values = Ranges::between(low, high.unwrap_or(i64::MAX));
        Some((slot, if b.mask & 0b10 != 0 { values } else { values.complement() }))
    }

    /// Whether a change has to go through a link, for learning to cite. One at the root is never cited.
    #[inline]
    fn needs_links(&self) -> bool {
        self.learning && self.level() > 0
    }

    fn new_link(&mut self, link: Link) -> u32 {
        self.links.push(link);
        self.new_slot(0b11, Role::Link(self.links.len() as u32 - 1))
    }

    /// A new link starts undecided, so `bound` has to lie between the bounds.
    pub(super) fn bound_link(&mut self, slot: u32, side: Side, bound: i64) -> BoolVar {
        self.wide(slot).find_bound_link(side, bound).unwrap_or_else(|low| {
            let linked = self.new_link(Link { slot, low, high: None });
            self.wide_mut(slot).at_least.insert(low, linked);
            link_at(linked).is(side == Side::Low)
        })
    }

    pub(super) fn range_link(&mut self, slot: u32, low: i64, high: i64) -> BoolVar {
        let wide = self.wide(slot);
        if wide.declared.next_from(low).is_none_or(|value| value > high) {
            return BoolVar::FALSE;
        }
        link_at(wide.within.get(&(low, high)).copied().unwrap_or_else(|| {
            let linked = self.new_link(Link { slot, low, high: Some(high) });
            self.wide_mut(slot).within.insert((low, high), linked);
            linked
        }))
    }

    /// Brings a wide variable in line with the Boolean at `linked`, if that is a link. It is decided.
    pub(super) fn follow_link(&mut self, linked: u32) -> Result<(), Conflict> {
        let Role::Link(index) = self.roles[linked as usize] else { return Ok(()) };
        let Link { slot, low, high } = self.links[index as usize];
        self.reason = Reason::fixed(linked, 0);
        match (self.word(linked) == 0b10, high) {
            (true, None) => self.tighten(slot, Side::Low, low),
            (false, None) => self.tighten(slot, Side::High, 1 - low),
            (true, Some(high)) => {
                self.tighten(slot, Side::Low, low).and_then(|()| self.tighten(slot, Side::High, -high))
            }
            (false, Some(high)) => self.punch(slot, low, high),
        }
    }

    /// Raises one side to `bound`, which is in that side's stored form.
    #[inline]
    pub(super) fn tighten(&mut self, slot: u32, side: Side, bound: i64) -> Result<(), Conflict> {
        if bound <= Wide::bound(self, slot, side) {
            return Ok(());
        }
        let reason = self.reason;
        if self.needs_links() {
            self.tighten_by_links(slot, side, bound)?;
        } else if bound > -Wide::bound(self, slot, side.opposite()) {
            return self.fail();
        } else {
            self.move_bound(slot, side, self.wide(slot).skip_holes(self, side, bound))?;
        }
        let value = Wide::min(self, slot);
        let fixed = value == Wide::max(self, slot);
        if fixed && let Some(&equal) = self.wide(slot).within.get(&(value, value)) {
            if self.needs_links() {
                let [low, high] = [Side::Low, Side::High].map(|side| self.wide(slot).bound_fact(self, side).slot);
                self.reason = Reason::fixed(low, high);
            }
            self.set(link_at(equal))?;
        }
        self.reason = reason;
        self.wide_events.push((slot, if fixed { Event::Fixed } else { Event::Bounds }, reason));
        Ok(())
    }

    /// Steps over one hole at a time, so that each new bound has a reason of two Booleans.
    fn tighten_by_links(&mut self, slot: u32, side: Side, mut bound: i64) -> Result<(), Conflict> {
        let beyond = 1 - Wide::bound(self, slot, side.opposite());
        loop {
            if bound >= beyond {
                return self.set(!self.wide(slot).bound_fact(self, side.opposite()));
            }
            let link = self.bound_link(slot, side, bound);
            self.set(link)?;
            bound = self.wide(slot).skip_declared_gap(side, bound).expect("the link was not false");
            self.reason = Reason::fixed(link.slot, 0);
            self.move_bound(slot, side, bound)?;
            let wide = self.wide(slot);
            let Some(hole) = wide.hole_at(self, side.orient(bound)) else { return Ok(()) };
            self.reason = Reason::fixed(link.slot, wide.hole_slot(hole));
            bound = Wide::past_hole(side, hole);
        }
    }

    /// Stores a bound, and decides the links that it passes.
    #[inline]
    fn move_bound(&mut self, slot: u32, side: Side, bound: i64) -> Result<(), Conflict> {
        let old = Wide::bound(self, slot, side);
        self.overwrite(slot + side as u32, bound as u64);
        let wide = self.wide(slot);
        if !wide.has_links() {
            return Ok(());
        }
        let (low, high) = if side == Side::Low { (old, bound - 1) } else { (1 - bound, -old) };
        let shifted = i64::from(side == Side::Low);
        let bounds =
            wide.at_least.range(low + shifted..=high + shifted).map(|(_, &at)| link_at(at).is(side == Side::Low));
        let passed = wide.within.range((low, low)..=(high, high)).filter(|(range, _)| range.1 <= high);
        let decided: SmallVec<[BoolVar; 8]> = bounds.chain(passed.map(|(_, &at)| !link_at(at))).collect();
        decided.into_iter().try_for_each(|link| self.set(link))
    }

    /// Removes `low..=high`.
    pub(super) fn exclude(&mut self, slot: u32, low: i64, high: i64) -> Result<(), Conflict> {
        let (low, high) = (low.max(Wide::min(self, slot)), high.min(Wide::max(self, slot)));
        if low > high {
            return Ok(());
        }
        if self.wide(slot).blocks == 0 {
            return self.exclude_by_link(slot, low, high);
        }
        (low..=high).step_by(64).try_for_each(|first| self.exclude_window(slot, first, bits_between(0, high - first)))
    }

    /// Removes `first + i` for each bit `i` of `mask`.
    #[inline]
    pub(super) fn exclude_window(&mut self, slot: u32, first: i64, mask: u64) -> Result<(), Conflict> {
        let wide = self.wide(slot);
        let removed = mask & wide.window(self, first);
        if removed == 0 {
            return Ok(());
        }
        if self.needs_links() || wide.blocks == 0 || !wide.within.is_empty() {
            let mut values = set_bits(removed).map(|bit| first + i64::from(bit));
            return values.try_for_each(|value| self.exclude_by_link(slot, value, value));
        }
        // The bounds stay in the bit set until they have moved, so that skipping holes always ends.
        let (min, max) = (Wide::min(self, slot), Wide::max(self, slot));
        let [low_bit, high_bit] = [min, max].map(|bound| removed & shift(1, bound - first));
        let inner = removed & !(low_bit | high_bit);
        if inner != 0 {
            self.clear_bits(slot, first, inner);
            self.wide_events.push((slot, Event::Domain, self.reason));
        }
        if low_bit != 0 {
            self.tighten(slot, Side::Low, min + 1)?;
        }
        if high_bit != 0 { self.tighten(slot, Side::High, 1 - max) } else { Ok(()) }
    }

    /// Removes a range within the bounds, and makes its link false first.
    fn exclude_by_link(&mut self, slot: u32, low: i64, high: i64) -> Result<(), Conflict> {
        let wide = self.wide(slot);
        if low > Wide::max(self, slot) || wide.next_from(self, low.max(Wide::min(self, slot))) > high {
            return Ok(());
        }
        if self.needs_links() {
            let link = self.range_link(slot, low, high);
            self.set(!link)?;
        } else {
            let inside = wide.within.range((low, low)..=(high, high)).filter(|(range, _)| range.1 <= high);
            let links: SmallVec<[u32; 4]> = inside.map(|(_, &at)| at).collect();
            links.into_iter().try_for_each(|at| self.set(!link_at(at)))?;
        }
        self.punch(slot, low, high)
    }

    /// Makes a hole of a range whose link is false, and moves a bound that it takes away.
    fn punch(&mut self, slot: u32, low: i64, high: i64) -> Result<(), Conflict> {
        let (min, max) = (Wide::min(self, slot), Wide::max(self, slot));
        if low > max || self.wide(slot).next_from(self, low.max(min)) > high {
            return Ok(());
        }
        let reason = self.reason;
        if let Some((side, _)) =
            [(Side::Low, min), (Side::High, max)].into_iter().find(|end| (low..=high).contains(&end.1))
        {
            if self.needs_links() {
                let wide = self.wide(slot);
                self.reason = Reason::fixed(wide.bound_fact(self, side).slot, wide.within[&(low, high)]);
            }
            self.tighten(slot, side, Wide::past_hole(side, (low, high)))?;
            self.reason = reason;
            return Ok(());
        }
        if self.wide(slot).blocks > 0 {
            self.clear_bits(slot, low, 1);
        } else {
            let count = self.word(slot + HOLES);
            let holes = &mut self.wide_mut(slot).listed_holes;
            holes.truncate(count as usize);
            holes.push((low, high));
            self.overwrite(slot + HOLES, count + 1);
        }
        self.wide_events.push((slot, Event::Domain, reason));
        Ok(())
    }

    #[inline]
    fn clear_bits(&mut self, slot: u32, first: i64, mask: u64) {
        let position = first - self.wide(slot).origin;
        for block in [position >> 6, (position >> 6) + 1] {
            let cleared = shift(mask, position - 64 * block);
            if cleared != 0 {
                let at = slot + HOLES + block as u32;
                self.overwrite(at, self.word(at) & !cleared);
            }
        }
    }
}
