//! How large a definition may make things.

use super::fault::{Fault, Result, fail};

/// The most of something that there may be.
#[derive(Clone, Copy)]
pub(super) struct Limit {
    pub most: u64,
    what: &'static str,
}

pub(super) const DEFINITION_BYTES: Limit = Limit { most: 16 << 20, what: "bytes in a definition" };
pub(super) const INSTANCE_BYTES: Limit = Limit { most: super::Source::MAX_BYTES as u64, what: "bytes in an instance" };
pub(super) const EXTENDS_DEPTH: Limit = Limit { most: 64, what: "levels of `extends`" };
pub(super) const EXPRESSION_DEPTH: Limit = Limit { most: 200, what: "levels of nesting in an expression" };
pub(super) const EVALUATION_DEPTH: Limit =
    Limit { most: 400, what: "levels of nesting in an expression and the definitions that it uses" };
pub(super) const VALUE_DEPTH: Limit = Limit { most: 64, what: "levels of nesting in a value" };
pub(super) const PATTERN_PARTS: Limit = Limit { most: 16, what: "fields in a pattern" };
pub(super) const CELLS: Limit = Limit { most: 4_000_000, what: "cells on a board" };
pub(super) const STEPS: Limit = Limit { most: 1_000_000_000, what: "steps of evaluation" };
pub(super) const ITEMS: Limit = Limit { most: 10_000_000, what: "items in a list" };
pub(super) const NESTED_ITEMS: Limit = Limit { most: 100_000_000, what: "items in a list and the lists within it" };
pub(super) const TEXT_BYTES: Limit = Limit { most: 1 << 20, what: "bytes in a text" };
pub(super) const ANSWER_BYTES: Limit = Limit { most: 256 << 20, what: "bytes in an answer" };
pub(super) const PICTURE_REACH: Limit = Limit { most: 1_000, what: "rows, columns or keys on a ring in a picture" };
pub(super) const PICTURE_MARKS: Limit = Limit { most: 4_000_000, what: "marks and cells of line in a picture" };
pub(super) const VARIABLES: Limit = Limit { most: 10_000_000, what: "variables in a model" };
pub(super) const CONSTRAINTS: Limit = Limit { most: 10_000_000, what: "constraints in a model" };
pub(super) const TERMS: Limit = Limit { most: 100_000_000, what: "terms in the constraints of a model" };

impl Limit {
    /// Passes `amount` on if it is within the limit.
    #[inline]
    pub fn check(self, amount: impl TryInto<u64>) -> Result<usize> {
        match amount.try_into() {
            Ok(amount) if amount <= self.most => Ok(amount as usize),
            _ => Err(self.exceeded()),
        }
    }

    #[cold]
    pub fn exceeded(self) -> Fault {
        Fault::new(format!("this goes over the limit of {} {}", self.most, self.what))
    }
}

/// The cells of a `rows` by `cols` grid, if there may be that many.
pub(super) fn area(rows: usize, cols: usize) -> Result<usize> {
    match CELLS.check(rows.max(1).saturating_mul(cols.max(1))) {
        Ok(_) => Ok(rows * cols),
        Err(_) => fail!("{rows} by {cols} goes over the limit of {} {}", CELLS.most, CELLS.what),
    }
}
