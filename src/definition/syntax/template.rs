//! Text with expressions in braces, as in `says` and in the lines of an answer.

use super::parser::Parser;
use super::{Node, Scope};
use crate::definition::fault::{Result, Span, fail};
use crate::definition::file::tree::Ron;

pub(in crate::definition) struct Template {
    pub pieces: Vec<Piece>,
    pub written: String,
}

pub(in crate::definition) enum Piece {
    Literal(String),
    Value(Node, Style),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::definition) enum Style {
    Plain,
    /// `{x...}`: the values, with spaces between them.
    Spread,
    /// `{x?}`: nothing for `none`.
    Optional,
}

impl Scope<'_> {
    pub fn template(&mut self, ron: &Ron) -> Result<Template> {
        let text = ron.text()?;
        let (mut pieces, mut rest) = (Vec::new(), &*text.text);
        while let Some(brace) = rest.find(['{', '}']) {
            let (before, after) = (&rest[..brace], &rest[brace + 1..]);
            if after.starts_with(&rest[brace..=brace]) {
                pieces.push(Piece::Literal(rest[..=brace].into()));
                rest = &after[1..];
                continue;
            }
            if rest[brace..].starts_with('}') {
                fail!(at text.span_of(&rest[brace..=brace]), "this brace closes nothing; write `}}}}` for a brace");
            }
            let mut parser = Parser::new(self, text, after)?;
            let node = parser.expression()?;
            let marks = [("...", Style::Spread), ("?", Style::Optional)];
            let style = marks.into_iter().find(|(mark, _)| parser.eat(mark)).map_or(Style::Plain, |(_, style)| style);
            rest = &after[Span::of_part(0, after, parser.expect("}")?).end as usize..];
            pieces.extend([Piece::Literal(before.into()), Piece::Value(node, style)]);
        }
        pieces.push(Piece::Literal(rest.into()));
        Ok(Template { pieces, written: text.text.to_string() })
    }
}

impl Template {
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.pieces.iter().filter_map(|piece| if let Piece::Value(node, _) = piece { Some(node) } else { None })
    }
}
