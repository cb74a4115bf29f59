//! A sum of different one-word variables, each added or taken away.

use super::linear::Squeeze;
use crate::kernel::{Conflict, Past, Propagator, State, Store, Variable, Why, WordVar, set_bits, shift};

/// Prunes bounds, and the values of the last three open terms of an equation. It is idempotent.
///
/// It counts in bit positions, from the top for a term that is taken away, so every term is 0 to 63.
pub(crate) struct WordSum {
    /// Each with whether it is added.
    terms: Vec<(WordVar, bool)>,
    low: i64,
    high: i64,
}

/// Marks the note of a pruning by the values of the other terms, and not just their bounds.
const EXACT: u32 = 1 << 31;

impl WordSum {
    pub fn new(terms: Vec<(WordVar, bool)>, low: i128, high: i128) -> Self {
        let first = |&(x, added): &(WordVar, bool)| i128::from(if added { x.base() } else { -(x.base() + 63) });
        let (offset, most) = (terms.iter().map(first).sum::<i128>(), 64 * terms.len() as i128);
        let [low, high] = [low, high].map(|limit| (limit - offset).clamp(-1, most) as i64);
        Self { terms, low, high }
    }

    #[inline]
    fn ends(bits: u64, added: bool) -> (i64, i64) {
        let (below, above) = (i64::from(bits.trailing_zeros()), i64::from(bits.leading_zeros()));
        if added { (below, 63 - above) } else { (above, 63 - below) }
    }

    /// Keeps each term within `slack` of its least value, or of its greatest.
    #[inline]
    fn squeeze(&self, store: &mut Store, slack: i64, from_above: bool) -> Result<(), Conflict> {
        if slack < 0 {
            store.note(Squeeze { term: self.terms.len(), from_above }.note());
            return store.fail();
        }
        for (term, &(x, added)) in self.terms.iter().enumerate() {
            let bits = store.bits(x);
            let kept = if added == from_above {
                !0 >> (63 - slack - i64::from(bits.trailing_zeros())).max(0)
            } else {
                !0 << (63 - slack - i64::from(bits.leading_zeros())).max(0)
            };
            store.note(Squeeze { term, from_above }.note());
            store.set(x.among(kept))?;
        }
        Ok(())
    }

    /// The values of a term, as positions that count toward the total.
    #[inline]
    fn counted(&self, store: &Store, term: usize) -> u64 {
        let (x, added) = self.terms[term];
        if added { store.bits(x) } else { store.bits(x).reverse_bits() }
    }

    /// Leaves `term` the values that make `total` with one of `totals`, whose bit 0 stands for `least`.
    #[inline]
    fn complete(&self, store: &mut Store, term: usize, totals: u64, least: i64, total: i64) -> Result<(), Conflict> {
        let (x, added) = self.terms[term];
        let kept =
            if added { shift(totals.reverse_bits(), total - least - 63) } else { shift(totals, 63 - total + least) };
        store.note(EXACT | term as u32);
        store.set(x.among(kept))
    }

    /// Prunes three open terms that span less than a word between them.
    #[inline]
    fn triple(&self, store: &mut Store, open: [usize; 3], total: i64) -> Result<(), Conflict> {
        for [term, a, b] in [open, [open[1], open[2], open[0]], [open[2], open[0], open[1]]] {
            let [a, b] = [a, b].map(|other| self.counted(store, other));
            let (a_least, b_least) = (a.trailing_zeros(), b.trailing_zeros());
            let totals = set_bits(a >> a_least).fold(0, |totals, bit| totals | b >> b_least << bit);
            self.complete(store, term, totals, (a_least + b_least).into(), total)?;
        }
        Ok(())
    }
}

impl Propagator for WordSum {
    fn propagate(&mut self, store: &mut Store) -> Result<(), Conflict> {
        loop {
            let (mut least, mut most, mut widest, mut fixed_total) = (0, 0, 0, 0);
            let (mut open, mut last_open) = (0, [0; 3]);
            for (term, &(x, added)) in self.terms.iter().enumerate() {
                let (min, max) = Self::ends(store.bits(x), added);
                (least, most, widest) = (least + min, most + max, widest.max(max - min));
                fixed_total += if min == max { min } else { 0 };
                last_open = if min == max { last_open } else { [term, last_open[0], last_open[1]] };
                open += u32::from(min != max);
            }
            let ([a, b, _], total) = (last_open, self.low - fixed_total);
            match open {
                _ if self.low != self.high => {}
                2 => {
                    self.complete(store, a, self.counted(store, b), 0, total)?;
                    return self.complete(store, b, self.counted(store, a), 0, total);
                }
                3 if most - least < 64 => return self.triple(store, last_open, total),
                _ => {}
            }
            let (room_above, room_below) = (self.high - least, most - self.low);
            if room_above >= widest && room_below >= widest {
                return Ok(());
            }
            if room_above < widest {
                self.squeeze(store, room_above, true)?;
            }
            if room_below < widest {
                self.squeeze(store, room_below, false)?;
            }
        }
    }

    fn explain(&mut self, _past: &Past, note: u32, why: &mut Why) {
        if note & EXACT == 0 {
            return Squeeze::explain(note, self.terms.iter().map(|&(x, added)| (added, x.view())), why);
        }
        let others = self.terms.iter().enumerate().filter(|&(term, _)| term as u32 != note & !EXACT);
        others.for_each(|(_, &(x, _))| why.domain(x));
    }
}
