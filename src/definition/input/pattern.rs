//! Patterns such as `{clue}{arrow:nsew}`, which match one token and capture its fields.

use std::sync::Arc;

use smallvec::SmallVec;

use super::write::token_text;
use crate::definition::fault::{At, Result, Span, fail};
use crate::definition::file::pasted::plain;
use crate::definition::file::tree::Text;
use crate::definition::limits::{PATTERN_PARTS, TEXT_BYTES};
use crate::definition::phrases::quoted;
use crate::definition::syntax::is_name;
use crate::definition::value::Value;

pub(super) struct Pattern {
    pub written: String,
    parts: Vec<Part>,
    /// Whether it is a lone field that takes all the remaining tokens of its line.
    pub repeats: bool,
}

enum Part {
    Literal(char),
    Field { column: usize, kind: Kind, optional: bool },
}

enum Kind {
    Number,
    Word,
    OneOf(Vec<(char, Arc<str>)>),
}

/// The values of a token's fields, each with its field's position in the section.
pub(super) type Captures = SmallVec<[(usize, Value); 2]>;

impl Pattern {
    /// Reads `written`, a slice of `text`. The names of new fields are added to `fields`.
    pub fn parse<'t>(text: &Text, written: &'t str, fields: &mut Vec<(&'t str, Span)>) -> Result<Self> {
        let mut pattern = Self { written: written.into(), parts: Vec::new(), repeats: false };
        let (mut rest, mut columns) = (written, Vec::new());
        while let Some(c) = rest.chars().next() {
            let here = text.span_of(&rest[..c.len_utf8()]);
            rest = &rest[c.len_utf8()..];
            if c.is_whitespace() {
                fail!(at here, "a pattern matches one token, so it cannot hold a space");
            } else if c != '{' || rest.starts_with('{') {
                rest = rest.strip_prefix(|next| next == c && matches!(c, '{' | '}')).unwrap_or(rest);
                pattern.parts.push(Part::Literal(c));
                continue;
            }
            let Some((field, after)) = rest.split_once('}') else { fail!(at here, "this brace is never closed") };
            let (name, kind, optional, repeats) = parse_field(field).at(text.span_of(field))?;
            let column = fields.iter().position(|&(other, _)| other == name).unwrap_or_else(|| {
                fields.push((name, text.span_of(name)));
                fields.len() - 1
            });
            if columns.contains(&column) {
                fail!(at text.span_of(name), "{} is in this pattern twice", quoted(name));
            }
            columns.push(column);
            PATTERN_PARTS.check(columns.len()).at(here)?;
            pattern.parts.push(Part::Field { column, kind, optional });
            pattern.repeats |= repeats;
            rest = after;
        }
        if pattern.repeats && pattern.parts.len() > 1 {
            fail!(at text.span_of(written), "a field with `...` stands on its own");
        }
        Ok(pattern)
    }

    pub fn columns(&self) -> impl Iterator<Item = usize> {
        self.parts.iter().filter_map(|part| if let Part::Field { column, .. } = part { Some(*column) } else { None })
    }

    fn kind(&self, wanted: usize) -> Option<&Kind> {
        self.parts.iter().find_map(|part| match part {
            Part::Field { column, kind, .. } if *column == wanted => Some(kind),
            _ => None,
        })
    }

    pub fn reads_number(&self, column: usize) -> bool {
        matches!(self.kind(column), Some(Kind::Number))
    }

    /// The characters that are listed for a field.
    pub fn letters(&self, column: usize) -> impl Iterator<Item = char> {
        let options = if let Some(Kind::OneOf(options)) = self.kind(column) { &options[..] } else { &[] };
        options.iter().map(|option| option.0)
    }

    pub fn uses(&self, c: char) -> bool {
        self.parts.iter().any(|part| match part {
            Part::Literal(literal) => *literal == c,
            Part::Field { kind: Kind::OneOf(options), .. } => options.iter().any(|option| option.0 == c),
            Part::Field { .. } => false,
        })
    }

    /// Whether all of `token` matches, with letters in either case if `folded`.
    #[inline]
    pub fn matches(&self, token: &str, folded: bool, captures: &mut Captures) -> bool {
        captures.clear();
        matches(&self.parts, token, folded, captures)
    }

    /// Reads its share of the `tokens` of a line into `values`, and says whether it is met.
    pub fn take(&self, tokens: &mut &[&str], values: &mut [Value]) -> bool {
        let mut next = || {
            let (token, mut captures) = (tokens.first()?, Captures::new());
            let matches =
                |token: &str| [false, true].into_iter().any(|folded| self.matches(token, folded, &mut captures));
            as_typed_or_plain(token, matches).then_some(())?;
            *tokens = &tokens[1..];
            Some(captures)
        };
        if self.repeats {
            let items: Value = std::iter::from_fn(next).flatten().map(|(_, value)| value).collect();
            self.columns().for_each(|column| values[column] = items.clone());
            return true;
        }
        let Some(captures) = next() else { return self.matches("", false, &mut Captures::new()) };
        captures.into_iter().for_each(|(column, value)| values[column] = value);
        true
    }

    /// The token for the `values` of the section's fields, unless one that it needs is missing or of the wrong kind.
    /// For a field that is one of some characters, true stands for the first and false for `none`.
    pub fn write(&self, values: &[Value]) -> Option<String> {
        let mut token = String::new();
        for part in &self.parts {
            let (value, kind, optional) = match part {
                Part::Field { column, kind, optional } => (&values[*column], kind, *optional),
                Part::Literal(literal) => {
                    token.push(*literal);
                    continue;
                }
            };
            match (value, kind) {
                (Value::None, _) | (Value::Bool(false), Kind::OneOf(_)) => optional.then_some(())?,
                (Value::Bool(true), Kind::OneOf(options)) => token.push(options[0].0),
                _ => token += &Some(token_text(value)).filter(|text| !text.is_empty())?,
            }
        }
        (token.is_empty() || self.matches(&token, false, &mut Captures::new())).then_some(token)
    }

    /// The reverse of [`take`](Self::take).
    pub fn write_all(&self, values: &[Value]) -> Option<Vec<String>> {
        let Some(column) = self.columns().next().filter(|_| self.repeats) else {
            return Some(vec![self.write(values)?]);
        };
        let mut alone = values.to_vec();
        let write = |item: Value| {
            alone[column] = item;
            self.write(&alone)
        };
        values[column].members().map(write).collect()
    }

    /// What the pattern matches, for people.
    pub fn describe(&self) -> String {
        match &self.parts[..] {
            [Part::Field { kind: Kind::Number, .. }] => "a number".into(),
            [Part::Field { kind: Kind::Word, .. }] => "a word".into(),
            [Part::Field { kind: Kind::OneOf(options), .. }] => {
                options.iter().map(|(_, text)| quoted(text)).collect::<Vec<_>>().join(", ")
            }
            _ => quoted(&self.written),
        }
    }
}

/// `name`, then perhaps `*`, then perhaps `?` or `...`, then perhaps `:characters`.
fn parse_field(field: &str) -> Result<(&str, Kind, bool, bool)> {
    fn without<'a>(text: &'a str, suffix: &str) -> (&'a str, bool) {
        text.strip_suffix(suffix).map_or((text, false), |shorter| (shorter, true))
    }
    let (name, options) = field.split_once(':').map_or((field, None), |(name, options)| (name, Some(options)));
    let (name, repeats) = without(name, "...");
    let (name, optional) = without(name, "?");
    let (name, is_word) = without(name, "*");
    let kind = match options {
        _ if !is_name(name) => fail!("expected the name of a field, found {}", quoted(name)),
        None if is_word => Kind::Word,
        None => Kind::Number,
        Some("") => fail!("expected the characters that the field may be after `:`"),
        Some(options) => Kind::OneOf(options.chars().map(|c| (c, c.to_string().into())).collect()),
    };
    Ok((name, kind, optional, repeats))
}

/// Whether `read` takes `token`, or failing that, the token as it was before a program changed it: with plain
/// characters for such as `–` and `５`, or without the `.0` that a table of numbers with gaps is saved with.
#[inline]
pub(super) fn as_typed_or_plain(token: &str, mut read: impl FnMut(&str) -> bool) -> bool {
    read(token)
        || (!token.is_ascii() && read(&token.chars().map(plain).collect::<String>()))
        || token.strip_suffix(".0").is_some_and(|whole| whole.parse::<i64>().is_ok() && read(whole))
}

/// The option that is `c`, or failing that and if `folded`, the one that is `c` in the other case.
#[inline]
pub(super) fn find_letter(options: impl Iterator<Item = char> + Clone, c: char, folded: bool) -> Option<usize> {
    let other_case = || options.clone().position(|option| option.to_lowercase().eq(c.to_lowercase()));
    options.clone().position(|option| option == c).or_else(|| folded.then(other_case).flatten())
}

/// A number at the start of `token`, and its length.
#[inline]
fn leading_number(token: &str) -> Option<(i64, usize)> {
    let sign = usize::from(token.starts_with('-'));
    let length = sign + token.bytes().skip(sign).take_while(u8::is_ascii_digit).count();
    (length > sign).then(|| token[..length].parse().ok().map(|number| (number, length))).flatten()
}

fn matches(mut parts: &[Part], mut token: &str, folded: bool, captures: &mut Captures) -> bool {
    while let Some((part, later)) = parts.split_first() {
        let first = token.chars().next();
        parts = later;
        let (column, kind, optional) = match part {
            Part::Field { column, kind, optional } => (*column, kind, *optional),
            Part::Literal(literal) => match first.filter(|&c| find_letter([*literal].into_iter(), c, folded).is_some())
            {
                Some(c) => {
                    token = &token[c.len_utf8()..];
                    continue;
                }
                None => return false,
            },
        };
        let found = match kind {
            Kind::Number => leading_number(token).map(|(number, length)| (Value::Int(number), length)),
            Kind::OneOf(options) => first.and_then(|c| {
                let option = find_letter(options.iter().map(|option| option.0), c, folded)?;
                Some((Value::Text(options[option].1.clone()), c.len_utf8()))
            }),
            Kind::Word => {
                let stop = if let [Part::Literal(next), ..] = later { token.find(*next) } else { None };
                let word = &token[..stop.unwrap_or(token.len())];
                (!word.is_empty() && TEXT_BYTES.check(word.len()).is_ok()).then(|| (word.into(), word.len()))
            }
        };
        let kept = captures.len();
        if let Some((value, length)) = found {
            captures.push((column, value));
            if matches(later, &token[length..], folded, captures) {
                return true;
            }
        }
        captures.truncate(kept);
        if !optional {
            return false;
        }
    }
    token.is_empty()
}
