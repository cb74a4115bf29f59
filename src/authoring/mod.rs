//! The setter's tools. Each is written once, and works for every definition.

mod candidates;
mod deduce;
mod effort;
mod eraser;
mod generate;
mod hint;
mod probe;
mod redundant;
mod sketch;
mod switched;
mod why;

pub use deduce::{Deduction, deduce, deduce_terms};
pub use effort::Effort;
pub use generate::{Generated, Generation, Generator};
pub use hint::{Grade, Step, Walk, grade, hints};
pub use redundant::redundant_clues;
pub use switched::{Premise, Switched};
pub use why::{Clash, Diagnosis, why};
