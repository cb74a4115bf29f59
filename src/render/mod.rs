//! Text and JSON from plain data. Nothing here searches, reads or writes.

mod description;
pub mod explanation;
pub mod json;
mod new_puzzle;
mod panels;
mod problem;
mod redundancy;
mod report;
pub mod text;

pub use description::{Description, Listing, Rule, Sample, Settings, section};
pub use new_puzzle::{NewPuzzle, NoPuzzle};
pub use panels::Panels;
pub use problem::{Problem, Severity};
pub use redundancy::{Redundancy, SpareClue};
pub use report::{Answer, Case, Finding, Progress, Report, ShardMark, Verdict};

pub use crate::escape::printable;
