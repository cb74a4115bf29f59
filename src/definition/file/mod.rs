//! From the text of a definition, and of those that it extends, to trees of RON.

pub(super) mod extends;
pub(super) mod pasted;
pub(super) mod tree;
