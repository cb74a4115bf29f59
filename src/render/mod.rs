//! Text and JSON from plain data. Nothing here searches, reads or writes.

mod description;
mod escape;
pub mod json;
mod problem;
mod report;
pub mod text;

pub use description::{Description, Listing, Rule, Sample, section};
pub use escape::printable;
pub use problem::{Problem, Severity};
pub use report::{Answer, Case, Finding, Progress, Report, ShardMark, Verdict};
