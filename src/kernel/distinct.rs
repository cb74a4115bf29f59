//! Exclusion rows: when a member of a group is fixed, its value leaves all the others.
//!
//! This is the commonest step of a puzzle search, so it runs inside the engine and not behind a trait.

use super::state::shift;
use super::store::Reason;
use super::{BoolVar, Conflict, Lists, Store, WordVar};

#[derive(Clone, Copy)]
struct Membership {
    start: u32,
    own: u32,
    end: u32,
}

pub(super) struct Exclusions {
    /// The groups, end to end.
    members: Vec<WordVar>,
    by_slot: Lists<Membership>,
}

impl Exclusions {
    pub fn new(slots: usize, groups: &[Vec<WordVar>]) -> Self {
        let mut members = Vec::new();
        let mut memberships = Vec::new();
        for group in groups {
            let (start, end) = (members.len() as u32, (members.len() + group.len()) as u32);
            memberships
                .extend(group.iter().zip(start..).map(|(x, own)| (x.slot as usize, Membership { start, own, end })));
            members.extend(group);
        }
        Self { members, by_slot: Lists::new(slots, memberships.iter().copied()) }
    }

    pub fn degree(&self, slot: u32) -> usize {
        self.by_slot.get(slot as usize).len()
    }

    /// The word at `slot` has just become the single bit `value`.
    #[inline]
    pub fn fixed(&self, store: &mut Store, slot: u32, value: u64) -> Result<(), Conflict> {
        store.reason = Reason::fixed(slot, 0);
        for &Membership { start, own, end } in self.by_slot.get(slot as usize) {
            let base = self.members[own as usize].base;
            for (other, index) in self.members[start as usize..end as usize].iter().zip(start..) {
                let taken = if index == own { 0 } else { shift(value, base - other.base) };
                store.set(BoolVar { slot: other.slot, mask: !taken })?;
            }
        }
        Ok(())
    }
}
