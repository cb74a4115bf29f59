//! RON as a tree that knows where each of its parts was written.
//!
//! `ron::Value` drops the names of structs and has no locations. So this reads the text once
//! through `ron`'s deserializer, with a cursor that follows along and looks one token ahead to ask
//! for the right kind of value.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, EnumAccess, Error, MapAccess, SeqAccess, VariantAccess, Visitor};

use crate::definition::fault::{Fault, Result, Span, fail};

#[derive(Debug)]
pub(in crate::definition) struct Ron<'a> {
    pub span: Span,
    pub data: Data<'a>,
}

#[derive(Debug)]
pub(in crate::definition) enum Data<'a> {
    Bool(bool),
    Int(i64),
    Text(Text<'a>),
    List(Vec<Ron<'a>>),
    Map(Vec<(Ron<'a>, Ron<'a>)>),
    /// `Name`, `Name(a, b)` or `Name(x: a, y: b)`. A tuple has an empty name.
    Struct(Name<'a>, Vec<Argument<'a>>),
}

pub(in crate::definition) type Argument<'a> = (Option<Name<'a>>, Ron<'a>);

#[derive(Clone, Copy, Debug)]
pub(in crate::definition) struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
}

/// A string, and the way back from a place in it to a place in the source.
#[derive(Debug)]
pub(in crate::definition) struct Text<'a> {
    pub text: Cow<'a, str>,
    start: u32,
    /// After each escape: the offset in `text`, and the offset in what was written.
    escapes: Vec<(usize, usize)>,
}

impl Text<'_> {
    pub fn span(&self, range: std::ops::Range<usize>) -> Span {
        let written = |offset: usize| match self.escapes[..self.escapes.partition_point(|e| e.0 <= offset)].last() {
            Some(&(read, written)) => written + offset - read,
            None => offset,
        };
        Span::new(self.start, written(range.start)..written(range.end))
    }

    /// The span of `part`, a slice of the text.
    pub fn span_of(&self, part: &str) -> Span {
        let Span { start, end } = Span::of_part(0, &self.text, part);
        self.span(start as usize..end as usize)
    }
}

impl<'a> Ron<'a> {
    /// Reads `text`, the source that starts at `base`.
    pub fn parse(text: &'a str, base: u32) -> Result<Self> {
        const MIXED_ARGUMENTS: &str = "in one pair of parentheses, name all the arguments or none";
        let locate = |error: &ron::Error, rest: &str| {
            let start = text.len() - rest.len();
            let mut message = error.to_string();
            message.get_mut(..1).map(str::make_ascii_lowercase);
            let word = rest.find(|c: char| !is_word(c)).filter(|&length| length > 0);
            let length = word.or(rest.chars().next().map(char::len_utf8)).unwrap_or(0);
            let fault = Fault::new(message).at(Span::new(base, start..start + length));
            match error {
                ron::Error::ExpectedComma if rest.starts_with(':') => fault.help(MIXED_ARGUMENTS),
                ron::Error::ExpectedIdentifier => fault.help(MIXED_ARGUMENTS),
                _ => fault,
            }
        };
        let mut reader = ron::Deserializer::from_str(text).map_err(|error| locate(&error.code, text))?;
        let cursor = Cursor { text, base, at: Cell::new(text.len() - reader.remainder().len()) };
        let tree = (&cursor).deserialize(&mut reader).and_then(|tree| reader.end().map(|()| tree));
        tree.map_err(|error| locate(&error, reader.remainder()))
    }

    pub fn text(&self) -> Result<&Text<'a>> {
        match &self.data {
            Data::Text(text) => Ok(text),
            _ => Err(self.expected("a string")),
        }
    }

    pub fn string(&self) -> Result<&str> {
        Ok(&self.text()?.text)
    }

    pub fn int(&self) -> Result<i64> {
        match self.data {
            Data::Int(value) => Ok(value),
            _ => Err(self.expected("a number")),
        }
    }

    pub fn bool(&self) -> Result<bool> {
        match self.data {
            Data::Bool(value) => Ok(value),
            _ => Err(self.expected("`true` or `false`")),
        }
    }

    pub fn list(&self) -> Result<&[Self]> {
        match &self.data {
            Data::List(items) => Ok(items),
            _ => Err(self.expected("a list, `[...]`")),
        }
    }

    pub fn map(&self) -> Result<&[(Self, Self)]> {
        match &self.data {
            Data::Map(entries) => Ok(entries),
            _ => Err(self.expected("a map, `{\"name\": ...}`")),
        }
    }

    #[cold]
    pub fn expected(&self, wanted: &str) -> Fault {
        let found = match &self.data {
            Data::Bool(_) => "a Boolean".into(),
            Data::Int(_) => "a number".into(),
            Data::Text(_) => "a string".into(),
            Data::List(_) => "a list".into(),
            Data::Map(_) => "a map".into(),
            Data::Struct(Name { text: "", .. }, _) => "parentheses".into(),
            Data::Struct(name, _) => format!("`{}`", name.text),
        };
        Fault::new(format!("expected {wanted}, found {found}")).at(self.span)
    }

    /// The name and the arguments of a struct. `kind` says what it should have been.
    pub fn structure(&self, kind: &str) -> Result<(Name<'a>, &[Argument<'a>])> {
        match &self.data {
            Data::Struct(name, arguments) => Ok((*name, arguments)),
            _ => Err(self.expected(kind)),
        }
    }

    /// The position in `known` of this struct's name.
    pub fn variant(&self, kind: &str, known: &[&str]) -> Result<usize> {
        let Data::Struct(name, _) = &self.data else {
            return Err(self.expected(&crate::definition::phrases::one_of(known)));
        };
        let position = known.iter().position(|&other| other == name.text);
        position.ok_or_else(|| Fault::unknown(kind, name.text, known.iter().copied()).at(name.span))
    }

    /// This struct's arguments in the order of `known`. Arguments without names are taken in that order.
    pub fn arguments(&self, known: &[&str]) -> Result<Vec<Option<&Self>>> {
        let (owner, arguments) = self.structure("a name with arguments in parentheses")?;
        let mut found: Vec<Option<&Self>> = vec![None; known.len()];
        let names = known.iter().map(|name| name.trim_end_matches('?'));
        for (position, (name, value)) in arguments.iter().enumerate() {
            let slot = match name {
                Some(name) => match names.clone().position(|other| other == name.text) {
                    Some(slot) => slot,
                    None => return Err(Fault::unknown("field", name.text, names).at(name.span)),
                },
                None if position < known.len() => position,
                None => fail!(at value.span, "`{}` has too many arguments", owner.text),
            };
            if let (Some(first), Some(name)) = (found[slot].replace(value), name) {
                let fault = Fault::new(format!("`{}` is given twice", name.text));
                return Err(fault.at(name.span).label(first.span, "first given here"));
            }
        }
        match known.iter().zip(&found).find(|(name, value)| value.is_none() && !name.ends_with('?')) {
            Some((name, _)) => fail!(at owner.span, "`{}` needs `{name}`", owner.text),
            None => Ok(found),
        }
    }

    /// The arguments that a struct must have and those that it may, whose names end in `?`.
    pub fn fields<const R: usize, const O: usize>(
        &self,
        required: [&str; R],
        optional: [&str; O],
    ) -> Result<([&Self; R], [Option<&Self>; O])> {
        let found = self.arguments(&[&required[..], &optional[..]].concat())?;
        Ok((std::array::from_fn(|i| found[i].unwrap_or(self)), std::array::from_fn(|i| found[R + i])))
    }
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The end of the last token that the deserializer has read.
struct Cursor<'a> {
    text: &'a str,
    base: u32,
    at: Cell<usize>,
}

impl<'a> Cursor<'a> {
    fn rest(&self) -> &'a str {
        self.text.get(self.at.get()..).unwrap_or_default()
    }

    fn advance(&self, bytes: usize) {
        self.at.set(self.at.get() + bytes);
    }

    /// Moves past commas, colons, blanks and comments, and gives the text from the next token on.
    fn next_token(&self) -> &'a str {
        let mut rest = skip_blanks(self.rest());
        while let Some(after) = rest.strip_prefix([',', ':']) {
            rest = skip_blanks(after);
        }
        self.at.set(self.text.len() - rest.len());
        rest
    }

    fn close_bracket(&self) {
        self.next_token();
        self.advance(1);
    }

    /// Moves past `part`, a slice of the text.
    fn pass(&self, part: &str) -> Span {
        let span = Span::of_part(self.base, self.text, part);
        self.at.set((span.end - self.base) as usize);
        span
    }

    /// Reads the parentheses that come next, with `named` if their contents have names.
    fn parentheses<T, A, E>(
        &self,
        access: A,
        named: impl FnOnce(A) -> Result<T, E>,
        unnamed: impl FnOnce(A) -> Result<T, E>,
    ) -> Result<T, E> {
        self.advance(1);
        let inside = self.next_token();
        let after_word = inside.trim_start_matches(is_word);
        let has_names = after_word.len() < inside.len() && skip_blanks(after_word).starts_with(':');
        let contents = if has_names { named(access) } else { unnamed(access) }?;
        self.close_bracket();
        Ok(contents)
    }
}

/// Whether `word` is a whole number that is too large.
pub(in crate::definition) fn overflows(word: &str) -> bool {
    let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) && word.parse::<i64>().is_err()
}

fn skip_blanks(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200e}' | '\u{200f}'));
        if text.starts_with("//") {
            text = text.split_once('\n').map_or("", |(_, rest)| rest);
        } else if text.starts_with("/*") {
            let (mut open, mut at) = (1, 2);
            while open > 0 && at < text.len() {
                (open, at) = match &text.as_bytes()[at..] {
                    [b'/', b'*', ..] => (open + 1, at + 2),
                    [b'*', b'/', ..] => (open - 1, at + 2),
                    _ => (open, at + 1),
                };
            }
            text = &text[at..];
        } else {
            return text;
        }
    }
}

impl<'a> DeserializeSeed<'a> for &Cursor<'a> {
    type Value = Ron<'a>;

    fn deserialize<D: Deserializer<'a>>(self, reader: D) -> Result<Ron<'a>, D::Error> {
        let rest = self.next_token();
        let start = self.at.get();
        let word = &rest[..rest.len() - rest.trim_start_matches(|c| is_word(c) || "+-.".contains(c)).len()];
        let data = match rest.as_bytes() {
            [b'[', ..] | [b'{', ..] => {
                self.advance(1);
                let data =
                    if rest.starts_with('[') { reader.deserialize_seq(self) } else { reader.deserialize_map(self) }?;
                self.close_bracket();
                data
            }
            [b'(', ..] => {
                let name = Name { text: "", span: Span::new(self.base, start..start + 1) };
                let named = |reader: D| reader.deserialize_struct("", &[], Arguments(self));
                Data::Struct(
                    name,
                    self.parentheses(reader, named, |reader| reader.deserialize_tuple(0, Arguments(self)))?,
                )
            }
            [b'"', ..] | [b'r', b'"' | b'#', ..] => reader.deserialize_str(self)?,
            [b'\'', ..] => return Err(D::Error::custom("a string is written in double quotes")),
            [b'0'..=b'9' | b'+' | b'-' | b'.', ..] if word.contains('.') => {
                return Err(D::Error::custom("only whole numbers can be used"));
            }
            [b'0'..=b'9' | b'+' | b'-', ..] if overflows(word) => {
                return Err(D::Error::custom("overflow: this number does not fit in 64 bits"));
            }
            [b'0'..=b'9' | b'+' | b'-', ..] => {
                self.advance(word.len());
                Data::Int(serde::Deserialize::deserialize(reader)?)
            }
            _ if matches!(word, "true" | "false") => {
                self.advance(word.len());
                Data::Bool(serde::Deserialize::deserialize(reader)?)
            }
            _ if rest.starts_with(is_word) => reader.deserialize_enum("", &[], self)?,
            _ => return Err(D::Error::custom("expected a value")),
        };
        Ok(Ron { span: Span::new(self.base, start..self.at.get()), data })
    }
}

impl<'a> Visitor<'a> for &Cursor<'a> {
    type Value = Data<'a>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a value")
    }

    fn visit_borrowed_str<E>(self, text: &'a str) -> Result<Data<'a>, E> {
        let opening = self.at.get();
        let span = self.pass(text);
        // A raw string closes with what it opened with, less the `r`.
        self.advance((((span.start - self.base) as usize - opening) - 1).max(1));
        Ok(Data::Text(Text { text: text.into(), start: span.start, escapes: Vec::new() }))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Data<'a>, E> {
        self.advance(1);
        let (written, start) = (self.rest(), self.base + self.at.get() as u32);
        let (mut escapes, mut read, mut at) = (Vec::new(), 0, 0);
        while let Some(plain) = written[at..].find(['\\', '"']) {
            (read, at) = (read + plain, at + plain);
            let meant = text.get(read..).and_then(|rest| rest.chars().next()).map_or(0, char::len_utf8);
            let (length, meant) = match &written.as_bytes()[at..] {
                [b'"', ..] => break,
                [_, b'u', ..] => (written[at..].find('}').map_or(2, |end| end + 1), meant),
                [_, b'x', ..] => (4, 1),
                [_, b'\n', rest @ ..] => (2 + rest.iter().take_while(|byte| b" \t\n".contains(byte)).count(), 0),
                _ => (2, meant),
            };
            (read, at) = (read + meant, at + length);
            escapes.push((read, at));
        }
        self.advance(at + 1);
        Ok(Data::Text(Text { text: text.to_owned().into(), start, escapes }))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<Data<'a>, A::Error> {
        std::iter::from_fn(|| items.next_element_seed(self).transpose()).collect::<Result<_, _>>().map(Data::List)
    }

    fn visit_map<A: MapAccess<'a>>(self, mut entries: A) -> Result<Data<'a>, A::Error> {
        std::iter::from_fn(|| entries.next_entry_seed(self, self).transpose()).collect::<Result<_, _>>().map(Data::Map)
    }

    fn visit_enum<A: EnumAccess<'a>>(self, access: A) -> Result<Data<'a>, A::Error> {
        let (name, contents) = access.variant_seed(Identifier(self))?;
        let arguments = if skip_blanks(self.rest()).starts_with('(') {
            self.next_token();
            let named = |contents: A::Variant| contents.struct_variant(&[], Arguments(self));
            self.parentheses(contents, named, |contents| contents.tuple_variant(0, Arguments(self)))?
        } else {
            contents.unit_variant().map(|()| Vec::new())?
        };
        Ok(Data::Struct(name, arguments))
    }
}

/// Reads what stands between a struct's parentheses.
struct Arguments<'c, 'a>(&'c Cursor<'a>);

impl<'a> Visitor<'a> for Arguments<'_, 'a> {
    type Value = Vec<Argument<'a>>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("arguments")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let values = std::iter::from_fn(|| items.next_element_seed(self.0).transpose());
        values.map(|value| Ok((None, value?))).collect()
    }

    fn visit_map<A: MapAccess<'a>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
        let entries = std::iter::from_fn(|| entries.next_entry_seed(Identifier(self.0), self.0).transpose());
        entries.map(|entry| entry.map(|(name, value)| (Some(name), value))).collect()
    }
}

struct Identifier<'c, 'a>(&'c Cursor<'a>);

impl<'a> DeserializeSeed<'a> for Identifier<'_, 'a> {
    type Value = Name<'a>;

    fn deserialize<D: Deserializer<'a>>(self, reader: D) -> Result<Name<'a>, D::Error> {
        reader.deserialize_identifier(self)
    }
}

impl<'a> Visitor<'a> for Identifier<'_, 'a> {
    type Value = Name<'a>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a name")
    }

    fn visit_borrowed_str<E>(self, text: &'a str) -> Result<Name<'a>, E> {
        Ok(Name { text, span: self.0.pass(text) })
    }
}
