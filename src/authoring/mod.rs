//! The setter's tools. Each is written once, and works for every definition.

mod candidates;
mod deduce;
mod effort;
mod hint;
mod sketch;
mod switched;
mod why;

pub use deduce::{Deduction, deduce, deduce_terms};
pub use effort::Effort;
pub use hint::{Grade, Step, Walk, grade, hints};
pub use switched::{Premise, Switched};
pub use why::{Clash, Diagnosis, why};

pub(crate) use hint::Grader;
