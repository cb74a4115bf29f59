//! The integration tests, as modules of one binary so that the library is linked once.

mod cli_batches;
mod cli_commands;
mod cli_failures;
mod command;
mod constraints;
mod docs;
mod generate;
mod layers;
mod pitfalls;
mod project;
