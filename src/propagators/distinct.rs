//! All different, where exclusion rows cannot serve: under a guard, or on variables that are not words.

use crate::kernel::{Conflict, IntVar, Past, Propagator, State, Store, Wake, Why};

/// Listens for each variable to be fixed, and takes its value from the others.
pub(crate) struct DistinctValues(pub Vec<IntVar>);

impl Propagator for DistinctValues {
    fn propagate(&mut self, _store: &mut Store) -> Result<(), Conflict> {
        Ok(())
    }

    fn changed(&mut self, store: &mut Store, index: usize) -> Result<Wake, Conflict> {
        let value = store.min(self.0[index]);
        store.note(index as u32);
        for &other in self.0[..index].iter().chain(&self.0[index + 1..]) {
            store.remove(other, value)?;
        }
        Ok(Wake::No)
    }

    fn explain(&mut self, _past: &Past, index: u32, why: &mut Why) {
        why.domain(self.0[index as usize]);
    }
}
