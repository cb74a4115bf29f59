//! The commands that are not one question about each instance of a batch.

pub mod catalogue;
pub mod examples;
pub mod generate;
pub mod merge;
pub mod shell;
