//! The integration tests, as modules of one binary so that the library is linked once.

mod catalogue_page;
mod cli_batches;
mod cli_commands;
mod cli_failures;
mod cli_parallel;
mod command;
mod constraints;
mod docs;
mod first_drafts;
mod generate;
mod groups;
mod input;
mod kit;
mod language;
mod language_errors;
mod language_random;
mod language_rules;
mod layers;
mod library;
mod lines;
mod methods;
mod pitfalls;
mod plugins;
mod project;
mod sweep;
mod threads;
