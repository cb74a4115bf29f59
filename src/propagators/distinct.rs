//! All different, where exclusion rows cannot serve: under a guard, or on variables that are not words.

use crate::kernel::{Conflict, IntVar, Past, Propagator, State, Store, Wake, Why, set_bits};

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

/// Of distinct variables with no value to spare: gives each value to the only variable that can take it.
pub(crate) struct ScarceValues {
    pub variables: Vec<IntVar>,
    /// There is a value for each variable, from this one up.
    pub least: i64,
}

impl Propagator for ScarceValues {
    fn propagate(&mut self, store: &mut Store) -> Result<(), Conflict> {
        for start in (0..self.variables.len()).step_by(64) {
            let first = self.least + start as i64;
            let (mut once, mut twice) = (0, 0);
            for &x in &self.variables {
                let values = store.window(x, first);
                // A value that has been taken needs no more attention.
                twice |= if store.is_fixed(x) { values } else { once & values };
                once |= values;
            }
            for bit in set_bits(!twice).take_while(|&bit| start + (bit as usize) < self.variables.len()) {
                let value = first + i64::from(bit);
                store.note(start as u32 + bit);
                match self.variables.iter().find(|&&x| store.contains(x, value)) {
                    Some(&x) => store.fix(x, value)?,
                    None => store.fail()?,
                }
            }
        }
        Ok(())
    }

    fn explain(&mut self, past: &Past, offset: u32, why: &mut Why) {
        let value = self.least + i64::from(offset);
        self.variables.iter().filter(|&&x| !past.contains(x, value)).for_each(|&x| why.lacks(x, value));
    }
}
