//! At most so many of some Booleans are true.

use std::rc::Rc;

use crate::kernel::{BoolVar, Conflict, Past, Propagator, Reversible, State, Store, Wake, Why};

/// Listens for each member to become true, and watches for the condition. The bound is at least 1.
pub(crate) struct AtMost {
    pub members: Rc<[BoolVar]>,
    pub bound: u64,
    /// The bound holds if this does. It is made false when the bound is passed.
    pub condition: BoolVar,
    /// How many members have been reported true.
    pub count: Reversible,
}

/// The notes are how many true members beyond the bound an explanation cites.
const FULL: u32 = 0;
const OVERFULL: u32 = 1;

impl Propagator for AtMost {
    #[inline]
    fn propagate(&mut self, store: &mut Store) -> Result<(), Conflict> {
        if store.read(self.count) > self.bound {
            store.note(OVERFULL);
            store.set(!self.condition)?;
        } else if store.read(self.count) == self.bound && store.is_true(self.condition) {
            store.note(FULL);
            for &member in &*self.members {
                // One that is true but not yet reported fails when it is.
                if !store.is_true(member) {
                    store.set(!member)?;
                }
            }
        }
        Ok(())
    }

    fn changed(&mut self, store: &mut Store, _index: usize) -> Result<Wake, Conflict> {
        store.write(self.count, store.read(self.count) + 1);
        self.propagate(store).map(|()| Wake::No)
    }

    fn explain(&mut self, past: &Past, note: u32, why: &mut Why) {
        if note == FULL {
            why.because(self.condition);
        }
        let true_members = self.members.iter().filter(|&&member| past.is_true(member));
        true_members.take(self.bound as usize + note as usize).for_each(|&member| why.because(member));
    }
}
