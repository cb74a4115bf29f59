//! The propagators that expressions and [`Post`](crate::Post)'s shorthands come down to.

mod at_most;
mod binary;
mod checking;
mod differences;
mod distinct;
mod linear;
mod long_sum;
mod table;
mod word_sum;

pub(crate) use at_most::AtMost;
pub(crate) use binary::BinaryFunction;
pub(crate) use checking::Checking;
pub(crate) use differences::{Difference, DistinctDifferences};
pub(crate) use distinct::{DistinctValues, ScarceValues};
pub(crate) use linear::Linear;
pub(crate) use long_sum::LongSum;
pub(crate) use table::CompactTable;
pub(crate) use word_sum::WordSum;
