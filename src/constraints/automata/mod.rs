//! What the built-in constraints remember during a sweep.

pub(super) mod frontier;
pub(super) mod pieces;
pub(super) mod runs;
pub(super) mod used;
