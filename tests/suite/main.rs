//! The integration tests, as modules of one binary so that the library is linked once.

mod constraints;
mod generate;
mod layers;
mod pitfalls;
mod project;
