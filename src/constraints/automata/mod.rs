//! What the built-in constraints remember during a sweep.

pub(super) mod frontier;
pub(super) mod mates;
pub(super) mod pieces;
pub(super) mod runs;
mod slots;
pub(super) mod used;
