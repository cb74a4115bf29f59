//! The trait through which a constraint prunes.

use super::{BoolVar, Past, Store, Why};

/// Proof that the current domains hold no solution. Only the [`Store`] makes one.
#[derive(Debug)]
pub struct Conflict(pub(super) ());

/// A kind of change to a variable. Each includes the ones after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Event {
    /// Any value was removed.
    Domain,
    /// The least or the greatest value was removed.
    Bounds,
    /// One value is left.
    Fixed,
}

/// What [`Propagator::changed`] asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wake {
    /// Run [`Propagator::propagate`] once cheaper work is done.
    Later,
    /// The change needs no more work.
    No,
}

/// When a propagator runs: only once every waiting one of an earlier kind has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    /// A pass over a few variables.
    Cheap,
    /// A pass over many variables, or a table.
    Normal,
    /// A pass over a whole graph.
    Costly,
}

/// How a constraint prunes. [`Constraint::post`](crate::Constraint::post) makes one for each search,
/// so it need be neither `Clone` nor `Send`.
///
/// A propagator must never remove a value that belongs to a solution, must fail when all its
/// variables are fixed to a non-solution, and must watch every variable that it reads. State that
/// has to follow the search back belongs in a [`Reversible`](super::Reversible).
pub trait Propagator {
    /// Prunes the domains. It runs once at the start, and then after each watched change.
    fn propagate(&mut self, store: &mut Store) -> Result<(), Conflict>;

    /// Hears of a change that was asked for with [`Watches::listen`](super::Watches::listen) or
    /// [`Watches::listen_for`](super::Watches::listen_for), under the `index` given there.
    ///
    /// A variable becoming fixed, or a Boolean true, is reported exactly once, even if it was so
    /// from the start. The store may already hold later changes that have not been reported yet.
    fn changed(&mut self, store: &mut Store, index: usize) -> Result<Wake, Conflict> {
        let _ = (store, index);
        Ok(Wake::Later)
    }

    /// Says which facts forced one of this propagator's prunings or failures, for clause learning.
    ///
    /// `past` is the store as it was just before, and `note` is what was last given to
    /// [`Store::note`]. The default blames everything watched, which is always right.
    fn explain(&mut self, past: &Past, note: u32, why: &mut Why) {
        let _ = (past, note);
        why.whole_scope();
    }

    /// An undecided Boolean that is worth trying next. It is asked for only after
    /// [`Watches::advises`](super::Watches::advises), and never changes a result.
    fn advise(&mut self, store: &Store) -> Option<BoolVar> {
        let _ = store;
        None
    }
}
