//! The setter's tools. Each is written once, and works for every definition.

mod switched;

pub use switched::{Premise, Switched};
