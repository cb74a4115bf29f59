//! The assignment that came nearest to a solution, for a long search to return to.
//!
//! Saved phases follow each conflict, which suits a proof. Where solutions are many and yet hard to hit, it is
//! better to restart often and rebuild the longest trail that had no conflict. A search takes turns at the two.

use crate::kernel::Store;

/// The conflicts in each turn. A search that ends within the first never aims.
const TURN: u64 = 4000;
/// The conflicts between restarts while aiming.
const BURST: u64 = 16;

#[derive(Default)]
pub(super) struct Target {
    /// By slot: its value on the longest trail, or 0.
    words: Vec<u64>,
    longest: usize,
    conflicts: u64,
    last_restart: u64,
}

impl Target {
    fn is_aiming(&self) -> bool {
        self.conflicts / TURN % 2 == 1
    }

    /// The store has just met a conflict, above its root.
    pub fn observe(&mut self, store: &Store) {
        self.conflicts += 1;
        let sound = &store.trail[..store.level_end(store.level() - 1)];
        if !self.is_aiming() {
            self.longest = 0;
        } else if sound.len() > self.longest {
            self.longest = sound.len();
            self.words.resize(store.words.len(), 0);
            let slots = sound.iter().filter(|change| change.is_on_word()).map(|change| change.slot as usize);
            for slot in slots.filter(|&slot| store.words[slot].is_power_of_two()) {
                self.words[slot] = store.words[slot];
            }
        }
    }

    /// The value to give `slot`, which may be any of `word`.
    pub fn value(&self, slot: u32, word: u64) -> Option<u64> {
        self.words.get(slot as usize).map(|aim| aim & word).filter(|&value| value != 0 && self.is_aiming())
    }

    /// Whether to restart now.
    pub fn takes_restart(&mut self, level: usize) -> bool {
        let is_due = self.is_aiming() && self.conflicts > self.last_restart + super::restart_gap(BURST, level);
        if is_due {
            self.last_restart = self.conflicts;
        }
        is_due
    }
}
