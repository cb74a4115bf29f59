//! Values as text: in answers, and in messages.

use std::fmt::Write;

use super::{Items, Point, Value};
use crate::definition::phrases::visible;

impl Value {
    /// Appends the value as an answer shows it. It may give up once `out` is longer than `most`.
    #[inline]
    pub fn write(&self, out: &mut String, most: usize) {
        match self {
            Self::Text(text) => out.push_str(text),
            Self::Bool(value) => out.push(if *value { '1' } else { '0' }),
            &Self::Int(number @ 0..=99) => {
                let digit = |digit: i64| char::from(b'0' + digit as u8);
                out.extend((number > 9).then(|| digit(number / 10)));
                out.push(digit(number % 10));
            }
            _ => self.write_literal(out, most),
        }
    }

    fn write_literal(&self, out: &mut String, most: usize) {
        let list = |out: &mut String, [open, close]: [char; 2], items: Items| {
            out.push(open);
            for (position, item) in items.enumerate() {
                if out.len() > most {
                    break;
                }
                out.push_str(if position == 0 { "" } else { ", " });
                item.write_literal(out, most);
                if let Self::Table(table) = self {
                    out.push_str(": ");
                    table.values().items()[position].write_literal(out, most);
                }
            }
            out.push(close);
        };
        match self {
            // Writing to a string cannot fail.
            Self::Int(value) => _ = write!(out, "{value}"),
            Self::Bool(value) => _ = write!(out, "{value}"),
            Self::Point(Point { row, col }) => _ = write!(out, "({row}, {col})"),
            Self::Text(text) => _ = write!(out, "'{text}'"),
            Self::None => out.push_str("none"),
            Self::Expr(_) | Self::Choice(_) => out.push('?'),
            Self::Edge(_) | Self::Shape(_) => list(out, ['{', '}'], self.members()),
            Self::List(_) => list(out, ['[', ']'], self.members()),
            Self::Range(range) => list(out, ['[', ']'], range.items()),
            Self::Table(table) => list(out, ['{', '}'], Items::Values(table.keys().items().iter())),
        }
    }

    /// The start of the value, for a message.
    pub fn brief(&self) -> String {
        let mut text = String::new();
        self.write_literal(&mut text, 256);
        visible(&text)
    }

    /// What kind of value this is, and which one, for a message.
    pub fn describe(&self) -> String {
        let kind = match self {
            Self::None | Self::Bool(_) => return format!("`{}`", self.brief()),
            Self::Expr(_) | Self::Choice(_) => return "a value that depends on variables".into(),
            Self::List(_) if !self.is_constant() => return "a list of variables".into(),
            Self::Table(_) if !self.is_constant() => return "a table of variables".into(),
            Self::Int(_) => "number",
            Self::Point(_) => "point",
            Self::Edge(_) => "edge",
            Self::Text(_) => "text",
            Self::Shape(_) => "shape",
            Self::List(_) | Self::Range(_) => "list",
            Self::Table(_) => "table",
        };
        format!("the {kind} {}", self.brief())
    }
}
