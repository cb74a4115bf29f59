//! The distinct states between two stages, each with the number of ways to reach it.

use std::hint::{black_box, select_unpredictable};

use super::counts::Counts;
use crate::kernel::{Meter, Stop};

/// The keys are dense, in the order in which they were first reached, so no result depends on the hash.
#[derive(Clone)]
pub(super) struct Layer<const W: usize> {
    pub keys: Vec<[u64; W]>,
    pub counts: Counts,
}

impl<const W: usize> Layer<W> {
    /// Before any variable is fixed.
    pub fn first() -> Self {
        Self { keys: vec![[0; W]], counts: Counts::one() }
    }

    pub fn memory(&self) -> usize {
        size_of_val(&self.keys[..]) + self.counts.memory()
    }
}

/// Finds keys in a layer that is being filled, by open addressing.
#[derive(Default)]
pub(super) struct Index {
    /// One more than the place of a key, or 0. The length is a power of two.
    slots: Vec<u32>,
    /// Where each key of the latest batch is in the layer.
    pub places: Vec<u32>,
}

impl Index {
    /// Collisions cost a mispredicted branch, so a table that fits a cache is kept very sparse.
    const CACHED_SLOTS: usize = 1 << 20;

    fn slots_for(keys: usize) -> usize {
        (4 * keys).min(Self::CACHED_SLOTS).max(2 * keys).max(2).next_power_of_two()
    }

    pub fn memory(&self) -> usize {
        size_of_val(&self.slots[..])
    }

    /// Empties it, with room for about so many keys.
    pub fn reset(&mut self, keys: usize) {
        let slots = Self::slots_for(keys);
        self.slots.clear();
        if slots > 16 * Self::CACHED_SLOTS {
            // Fresh pages are zeroed as they are touched, so that the limits are still looked at often.
            self.slots = vec![0; slots];
        }
        self.slots.resize(slots, 0);
    }

    /// Finds each of `batch` in `keys`, where it is added if it is new. `held` is the memory in use besides.
    pub fn insert<const W: usize>(
        &mut self,
        keys: &mut Vec<[u64; W]>,
        batch: &[[u64; W]],
        held: usize,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let most = keys.len() + batch.len();
        if most > self.slots.len() / 2 {
            if most > u32::MAX as usize / 4 {
                return Err(Stop::Memory);
            }
            self.reset(most);
            let mut len = 0;
            while len < keys.len() {
                let again: Vec<_> = keys[len..].iter().take(1024).copied().collect();
                meter.spend(again.len() as u64, || held + self.memory())?;
                len = self.find(keys, len, &again);
            }
        }
        let len = keys.len();
        keys.resize(most, [0; W]);
        let len = self.find(keys, len, batch);
        keys.truncate(len);
        Ok(())
    }

    /// The first `len` of `keys` are indexed, and there is room for the batch after them. Returns the new length.
    #[inline]
    fn find<const W: usize>(&mut self, keys: &mut [[u64; W]], mut len: usize, batch: &[[u64; W]]) -> usize {
        let (mask, slots) = (self.slots.len() - 1, &mut self.slots[..]);
        let shift = (mask as u64).leading_zeros();
        self.places.clear();
        self.places.extend(batch.iter().map(|key| (hash(key) >> shift) as u32));
        if mask >= Self::CACHED_SLOTS {
            // Loads that wait on nothing overlap, which safe code can use as a prefetch.
            black_box(self.places.iter().fold(0, |any, &slot| any | slots[slot as usize]));
        }
        for (key, place) in batch.iter().zip(&mut self.places) {
            // With the key put at the end in advance, an empty slot is just one more match.
            keys[len] = *key;
            let mut slot = *place as usize;
            let found = loop {
                let found = select_unpredictable(slots[slot] == 0, len, (slots[slot] as usize).wrapping_sub(1));
                if keys[found].iter().zip(key).fold(0, |differences, (a, b)| differences | a ^ b) == 0 {
                    break found;
                }
                slot = (slot + 1) & mask;
            };
            slots[slot] = found as u32 + 1;
            *place = found as u32;
            len += usize::from(found == len);
        }
        len
    }
}

/// Its top bits are the good ones.
#[inline]
fn hash<const W: usize>(key: &[u64; W]) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let fold = |hash: u64, &word: &u64| {
        let product = u128::from(hash ^ word) * u128::from(ODD);
        product as u64 ^ (product >> 64) as u64
    };
    key.iter().fold(0, fold).wrapping_mul(ODD)
}
