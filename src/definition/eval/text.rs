//! Filling in templates.

use super::Machine;
use crate::definition::budget;
use crate::definition::fault::{At, Result};
use crate::definition::limits::ANSWER_BYTES;
use crate::definition::syntax::{Piece, Style, Template};
use crate::definition::value::Value;

impl Machine<'_> {
    /// Appends `template`, with the value of each of its expressions.
    pub fn fill(&mut self, template: &Template, out: &mut String) -> Result<()> {
        for piece in &template.pieces {
            match piece {
                Piece::Literal(text) => out.push_str(text),
                Piece::Value(node, style) => match (self.eval(node)?, style) {
                    (Value::None, Style::Optional) => {}
                    (values, Style::Spread) => values.write_spread(out).at(node.span)?,
                    (value, _) => value.write_present(out).at(node.span)?,
                },
            }
        }
        Ok(())
    }
}

impl Value {
    /// Appends the value to an answer, in which neither `none` nor a variable has a place.
    #[inline]
    pub fn write_present(&self, out: &mut String) -> Result<()> {
        if matches!(self, Self::None) {
            return Err(self.expected("something to write").help("`{x?}` writes nothing when `x` is `none`"));
        }
        self.constant()?.append(out)
    }

    /// Appends the value to an answer, within the limits.
    #[inline]
    pub fn append(&self, out: &mut String) -> Result<()> {
        // An item and its comma take three bytes or more.
        let least = self.unfolded().saturating_mul(3);
        budget::need(ANSWER_BYTES.check(out.len().saturating_add(least))?);
        budget::poll(least)?;
        self.write(out, ANSWER_BYTES.most as usize);
        ANSWER_BYTES.check(out.len()).map(drop)
    }

    /// Appends the values of a list or a table, with spaces between them.
    pub fn write_spread(&self, out: &mut String) -> Result<()> {
        self.value_list()?.items().iter().enumerate().try_for_each(|(position, value)| {
            out.push_str(if position == 0 { "" } else { " " });
            value.write_present(out)
        })
    }
}
