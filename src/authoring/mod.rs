//! The setter's tools. Each is written once, and works for every definition.

mod deduce;
mod effort;
mod generate;
mod hint;
mod pictures;
mod switched;
mod uniqueness;
mod why;

pub use deduce::{Deduction, deduce, deduce_terms};
pub use effort::Effort;
pub use generate::{Generated, Generation, Generator};
pub use hint::{Grade, Step, Walk, grade, hints};
pub use switched::{Premise, Switched};
pub use uniqueness::redundant::redundant_clues;
pub use why::{Clash, Diagnosis, why};

#[cfg(feature = "cli")]
pub(crate) use uniqueness::{eraser::Solved, redundant::spare_clues};
