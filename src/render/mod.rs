//! Text and JSON from plain data. Nothing here searches, reads or writes.

mod description;
pub mod explanation;
pub mod json;
mod panels;
mod problem;
mod report;
mod setting;
pub mod text;

pub use description::{Description, Listing, Rule, Sample, Settings, section};
pub use panels::Panels;
pub use problem::{Problem, Severity};
pub use report::{Answer, Case, Finding, Progress, Report, ShardMark, Verdict};
pub use setting::{NewPuzzle, NoPuzzle, Redundancy, SpareClue};

pub use crate::escape::printable;
