//! The sections of `input`, as a definition writes them.

use std::sync::Arc;

use super::lines::{Cutting, Separators};
use super::pattern::{Captures, Pattern, as_typed_or_plain, find_letter};
use crate::definition::fault::{Fault, Result, Span, fail};
use crate::definition::file::tree::{Data, Ron};
use crate::definition::phrases::{either, quoted};
use crate::definition::program::globals::Role;
use crate::definition::syntax::{Node, Scope, is_name};
use crate::definition::value::Value;

pub(super) struct Section {
    pub shape: Shape,
    pub tokens: Tokens,
    /// The globals that it reads into, in the order of the tokens' columns.
    pub fields: Vec<usize>,
    pub cutting: Cutting,
    /// The tokens that an empty field may stand for, if the definition lists them.
    pub empty: Vec<String>,
}

pub(super) enum Shape {
    /// One line, with a pattern for each token.
    Line,
    Row {
        count: Option<Node>,
    },
    Lines {
        count: Option<Node>,
    },
    Grid {
        sizes: [Size; 2],
        is_hex: bool,
    },
}

/// The rows, or the columns, of a grid.
pub(super) struct Size {
    /// How many there have to be. Without it, the text decides.
    pub expected: Option<Node>,
    /// `height` or `width`, if this section is the one to give it a value.
    pub sets: Option<usize>,
}

pub(super) enum Tokens {
    /// `blank` is the token that an empty field stands for.
    Patterns {
        patterns: Vec<Pattern>,
        blank: Option<String>,
    },
    /// No symbols means any character.
    Symbols {
        symbols: Vec<(char, Arc<str>)>,
        first: Option<i64>,
        blank: String,
    },
    Labels {
        blank: Option<String>,
    },
    Numbers,
}

impl Tokens {
    /// Whether `token` is one of these. If so, `captures` holds its fields.
    #[inline]
    pub fn read(&self, token: &str, captures: &mut Captures) -> bool {
        as_typed_or_plain(token, |token| self.read_as_typed(token, captures))
    }

    #[inline]
    fn read_as_typed(&self, token: &str, captures: &mut Captures) -> bool {
        captures.clear();
        match self {
            Self::Patterns { patterns, blank } => {
                let token = if token.is_empty() { blank.as_deref().unwrap_or(token) } else { token };
                [false, true]
                    .into_iter()
                    .any(|folded| patterns.iter().any(|pattern| pattern.matches(token, folded, captures)))
            }
            Self::Symbols { symbols, first, blank } => {
                let Some(c) = token.chars().next() else { return true };
                let options = symbols.iter().map(|symbol| symbol.0).chain(blank.chars());
                let value = match (find_letter(options, c, !symbols.is_empty()), first) {
                    (Some(position), _) if position >= symbols.len() => return true,
                    (Some(position), Some(first)) => Value::Int(first + position as i64),
                    (Some(position), None) => Value::Text(symbols[position].1.clone()),
                    (None, _) if symbols.is_empty() => c.into(),
                    (None, _) => return false,
                };
                captures.push((0, value));
                true
            }
            Self::Labels { .. } => true,
            Self::Numbers => token.parse().map(|number| captures.push((0, Value::Int(number)))).is_ok(),
        }
    }

    /// What a token may be, for people.
    pub fn describe(&self) -> String {
        let options: Vec<String> = match self {
            Self::Patterns { patterns, .. } => patterns.iter().map(Pattern::describe).collect(),
            Self::Symbols { symbols, .. } if symbols.is_empty() => vec!["any character".into()],
            Self::Symbols { symbols, blank, .. } => {
                let symbols = format!("one of {}", quoted(&symbols.iter().map(|symbol| symbol.0).collect::<String>()));
                std::iter::once(symbols).chain(blank.chars().map(|c| quoted(&c.to_string()))).collect()
            }
            Self::Labels { .. } => vec!["the label of a region".into()],
            Self::Numbers => vec!["a number".into()],
        };
        either(&options)
    }

    fn uses(&self, c: char) -> bool {
        match self {
            Self::Patterns { patterns, .. } => patterns.iter().any(|pattern| pattern.uses(c)),
            Self::Symbols { symbols, blank, .. } => symbols.iter().any(|symbol| symbol.0 == c) || blank.contains(c),
            Self::Labels { blank } => blank.as_ref().is_some_and(|blank| blank.contains(c)),
            Self::Numbers => false,
        }
    }

    fn has_blank(&self) -> bool {
        match self {
            Self::Patterns { blank, .. } | Self::Labels { blank } => blank.is_some(),
            Self::Symbols { blank, .. } => !blank.is_empty(),
            Self::Numbers => false,
        }
    }
}

/// Parses the sections of one form, and declares the names that they read.
pub(super) struct FormParser<'p, 'g> {
    pub scope: &'p mut Scope<'g>,
    pub layer: usize,
    pub board: Option<&'p Ron<'p>>,
    /// What the form's sections so far read, and where they say so.
    pub read: Vec<(usize, Span)>,
}

impl FormParser<'_, '_> {
    pub fn section(&mut self, ron: &Ron) -> Result<Section> {
        const KINDS: [&str; 6] = ["Line", "Row", "Lines", "Grid", "Chars", "Regions"];
        let (mut names, mut empty) = (Vec::new(), Vec::new());
        let (shape, tokens) = match KINDS[ron.variant("input section", &KINDS)?] {
            "Line" => (Shape::Line, line_patterns(ron.fields(["template"], [])?.0[0], &mut names)?),
            "Row" => {
                let ([tokens], [count]) = ron.fields(["tokens"], ["count?"])?;
                (Shape::Row { count: self.scope.optional(count)? }, token_patterns(tokens, &mut names)?)
            }
            "Lines" => {
                let ([name], [count]) = ron.fields(["name"], ["count?"])?;
                names.push(field_name(name)?);
                (Shape::Lines { count: self.scope.optional(count)? }, Tokens::Numbers)
            }
            "Grid" => {
                let ([tokens], [rows, cols, listed]) = ron.fields(["tokens"], ["rows?", "cols?", "empty?"])?;
                let (shape, tokens) = (self.grid(rows, cols, ron.span)?, token_patterns(tokens, &mut names)?);
                for token in listed.map_or(Ok(&[][..]), Ron::list)? {
                    if !tokens.read(token.string()?, &mut Captures::new()) {
                        fail!(at token.span, "expected a token of this grid: {}", tokens.describe());
                    }
                    empty.push(token.string()?.to_owned());
                }
                (shape, tokens)
            }
            "Chars" => {
                let ([name], [symbols, first, blank, rows, cols]) =
                    ron.fields(["name"], ["symbols?", "first?", "blank?", "rows?", "cols?"])?;
                names.push(field_name(name)?);
                (self.grid(rows, cols, ron.span)?, symbol_tokens(symbols, first, blank)?)
            }
            _ => {
                let ([name], [blank, rows, cols]) = ron.fields(["name"], ["blank?", "rows?", "cols?"])?;
                names.push(field_name(name)?);
                let blank = blank.map(Ron::string).transpose()?.map(str::to_owned);
                (self.grid(rows, cols, ron.span)?, Tokens::Labels { blank })
            }
        };
        let fields = names.iter().map(|&(name, span)| self.declare(name, span)).collect::<Result<_>>()?;
        let (separators, by_char) = (Separators::except(|c| tokens.uses(c)), matches!(tokens, Tokens::Symbols { .. }));
        let has_blank = tokens.has_blank() || !empty.is_empty();
        Ok(Section { shape, fields, cutting: Cutting { separators, by_char, has_blank }, tokens, empty })
    }

    fn declare(&mut self, name: &str, span: Span) -> Result<usize> {
        let globals = &mut *self.scope.globals;
        let global = match globals.find(name).filter(|&global| matches!(globals[global].role, Role::Input)) {
            Some(global) => global,
            None => globals.declare(name, span, self.layer, Role::Input)?,
        };
        if let Some(&(_, first)) = self.read.iter().find(|(other, _)| *other == global) {
            return Err(Fault::new(format!("`{name}` is read twice")).at(span).label(first, "first read here"));
        }
        self.read.push((global, span));
        Ok(global)
    }

    fn grid(&mut self, rows: Option<&Ron>, cols: Option<&Ron>, span: Span) -> Result<Shape> {
        let is_hex = rows.is_none() && cols.is_none() && self.board_kind() == "Hex";
        Ok(Shape::Grid {
            sizes: [self.size(rows, "height", "rows", span)?, self.size(cols, "width", "cols", span)?],
            is_hex,
        })
    }

    fn board_kind(&self) -> &str {
        self.board.and_then(|board| board.structure("").ok()).map_or("", |(name, _)| name.text)
    }

    fn size(&mut self, given: Option<&Ron>, name: &str, field: &str, span: Span) -> Result<Size> {
        let is_known = |global: usize| {
            !matches!(self.scope.globals[global].role, Role::Input) || self.read.iter().any(|read| read.0 == global)
        };
        let is_named = self.scope.globals.find(name).is_some_and(is_known);
        let is_the_boards = matches!(self.board_kind(), "Picture" | "Hex");
        let expected = match given {
            Some(given) => Some(self.scope.expression(given)?),
            None if is_the_boards => self.scope.board_value(name, span),
            None if is_named => Some(self.scope.value(name, span)?),
            // The board's own size counts, unless it is in terms of the very name that is to be set.
            None => self.board_argument(field).and_then(|size| self.scope.expression(size).ok()),
        };
        // A grid of corners, say, is not the size of a board that has its own.
        let is_other =
            given.is_some() && self.board_argument(field).is_some() && self.scope.globals.find(name).is_none();
        let sets = (!is_named && !is_the_boards && !is_other).then(|| self.declare(name, span)).transpose()?;
        Ok(Size { expected, sets })
    }
}

impl<'p> FormParser<'p, '_> {
    fn board_argument(&self, field: &str) -> Option<&'p Ron<'p>> {
        let ([], [rows, cols, _]) = self.board?.fields([], ["rows?", "cols?", "only?"]).ok()?;
        if self.board_kind() != "Square" {
            None
        } else if field == "rows" {
            rows
        } else {
            cols
        }
    }
}

fn field_name<'r>(ron: &'r Ron) -> Result<(&'r str, Span)> {
    match ron.string()? {
        name if is_name(name) => Ok((name, ron.span)),
        other => fail!(at ron.span, "expected a name, found {}", quoted(other)),
    }
}

fn line_patterns<'r>(ron: &'r Ron, names: &mut Vec<(&'r str, Span)>) -> Result<Tokens> {
    let (text, mut patterns) = (ron.text()?, Vec::<Pattern>::new());
    for written in text.text.split_whitespace() {
        let earlier = names.len();
        let pattern = Pattern::parse(text, written, names)?;
        if let Some(column) = pattern.columns().find(|&column| column < earlier) {
            fail!(at text.span_of(written), "`{}` is read twice", names[column].0);
        }
        patterns.push(pattern);
    }
    Ok(Tokens::Patterns { patterns, blank: None })
}

fn token_patterns<'r>(ron: &'r Ron, names: &mut Vec<(&'r str, Span)>) -> Result<Tokens> {
    let listed = if let Data::Text(_) = ron.data { std::slice::from_ref(ron) } else { ron.list()? };
    let mut patterns = Vec::new();
    for item in listed {
        let text = item.text()?;
        let pattern = Pattern::parse(text, &text.text, names)?;
        if pattern.repeats {
            fail!(at item.span, "only a `Line` can have a field with `...`");
        }
        patterns.push(pattern);
    }
    if patterns.is_empty() {
        fail!(at ron.span, "expected at least one pattern");
    }
    let is_read = |token: &&str| patterns.iter().any(|pattern| pattern.matches(token, false, &mut Captures::new()));
    let plain = patterns.iter().rev().filter(|pattern| pattern.columns().next().is_none());
    let blank = ["-", "."].into_iter().chain(plain.map(|pattern| &*pattern.written)).find(is_read).map(str::to_owned);
    Ok(Tokens::Patterns { patterns, blank })
}

fn symbol_tokens(symbols: Option<&Ron>, first: Option<&Ron>, blank: Option<&Ron>) -> Result<Tokens> {
    let [listed, blanks] = [symbols, blank].map(|ron| ron.map_or(Ok(""), Ron::string));
    let (listed, blanks) = (listed?, blanks?);
    let mut all: Vec<char> = listed.chars().chain(blanks.chars()).collect();
    all.sort_unstable();
    if let (Some(twice), Some(ron)) = (all.windows(2).find(|pair| pair[0] == pair[1]), symbols.or(blank)) {
        fail!(at ron.span, "{} is listed twice", quoted(&twice[0].to_string()));
    }
    let first = match first {
        Some(ron) if listed.is_empty() => fail!(at ron.span, "`first` needs `symbols` to number"),
        Some(ron) if ron.int()?.checked_add(listed.len() as i64).is_none() => {
            fail!(at ron.span, "overflow: `first` is too large")
        }
        _ => first.map(Ron::int).transpose()?,
    };
    Ok(Tokens::Symbols {
        symbols: listed.chars().map(|c| (c, c.to_string().into())).collect(),
        first,
        blank: blanks.into(),
    })
}
