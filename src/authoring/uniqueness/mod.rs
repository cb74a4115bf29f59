//! Whether an instance has just one solution, asked again and again as its clues change.

pub(super) mod eraser;
pub(super) mod probe;
pub(super) mod redundant;
