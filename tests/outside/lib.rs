//! The built-in constraints, compiled outside the crate. This builds only while they use nothing but
//! the public API, which is what lets a user's constraint do all that they do.

// Their imports name the crate's private modules, whose public items are all at its root.
use pleiad as expr;
use pleiad as graph;
use pleiad as kernel;
use pleiad as model;

#[path = "../../src/constraints/mod.rs"]
pub mod constraints;
