//! The assignment that came nearest to a solution, for a long search to return to.
//!
//! Saved phases follow each conflict, and so wear away the parts of a large board that were already right. Once a
//! search has gone on for long, it rebuilds the longest trail that had no conflict instead, and restarts seldom.

use crate::kernel::Store;

/// The conflicts before a search starts to aim.
const LEAD_IN: u64 = 1000;
/// The conflicts between restarts while aiming.
const BURST: u64 = 300;
/// At each restart the longest trail counts for one part in so many less, so that a dead end is left in time.
const FADE: usize = 50;

/// A search starts with a new one at each solution, and under new assumptions.
#[derive(Default)]
pub(super) struct Target {
    /// By slot: its value on the longest trail, or 0.
    words: Vec<u64>,
    longest: usize,
    conflicts: u64,
    last_restart: u64,
}

impl Target {
    pub fn is_aiming(&self) -> bool {
        self.conflicts >= LEAD_IN
    }

    /// The store has just met a conflict, above its root.
    pub fn observe(&mut self, store: &Store) {
        self.conflicts += 1;
        let sound = &store.trail[..store.level_end(store.level() - 1)];
        if self.is_aiming() && sound.len() > self.longest {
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
        self.words.get(slot as usize).map(|aim| aim & word).filter(|&value| value != 0)
    }

    /// Whether to restart now, while aiming.
    pub fn takes_restart(&mut self, level: usize) -> bool {
        let is_due = self.conflicts > self.last_restart + super::restart_gap(BURST, level);
        if is_due {
            self.last_restart = self.conflicts;
            self.longest -= self.longest / FADE;
        }
        is_due
    }
}
