//! Changing an instance: taking clues out of it, and finding its variables again in what comes of that.

pub(super) mod clue_set;
mod separable;
pub(super) mod unknowns;
