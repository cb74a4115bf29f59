//! An instance as lines of tokens, however it was typed or saved.

use super::quotes::Quoting;
use crate::definition::fault::{Fault, Result, Span};
use crate::definition::file::pasted::is_invisible;
use crate::definition::limits::ITEMS;

/// Which of the comma and the semicolon part tokens in a section: those that it has no other use for.
#[derive(Clone, Copy)]
pub(super) struct Separators {
    comma: bool,
    semicolon: bool,
}

impl Separators {
    pub fn except(is_used: impl Fn(char) -> bool) -> Self {
        Self { comma: !is_used(','), semicolon: !is_used(';') }
    }

    #[inline]
    fn has(self, c: char) -> bool {
        (c == ',' && self.comma) || (c == ';' && self.semicolon)
    }
}

/// How a section cuts its lines.
#[derive(Clone, Copy)]
pub(super) struct Cutting {
    pub separators: Separators,
    /// Whether each character is a token.
    pub by_char: bool,
    /// Whether an empty field is a blank cell, and not an error.
    pub has_blank: bool,
}

#[inline]
pub(super) fn is_space(c: char) -> bool {
    c.is_whitespace() || is_invisible(c)
}

/// Whether a line is empty, or an empty row of a spreadsheet.
pub(crate) fn is_blank_line(line: &str) -> bool {
    let is_empty = |field: &str| matches!(field.trim_matches(is_space), "" | "\"\"");
    line.split([',', ';', '\t']).all(is_empty)
}

/// Whether a line has separators and nothing else, as an empty row of a spreadsheet does.
pub(super) fn is_empty_row(line: &str) -> bool {
    line.contains([',', ';', '\t']) && is_blank_line(line)
}

#[derive(Clone)]
pub(super) struct Lines<'t> {
    text: &'t str,
    base: u32,
    rest: &'t str,
    /// The line that was read last.
    pub current: &'t str,
    /// Whether tabs part the fields of this text. If not, they are only spaces.
    tabbed: bool,
    /// How many empty fields the header is indented by, and so the other lines too.
    margin: usize,
    /// If there is none, a quote is a character like any other.
    pub quoting: Option<Quoting>,
    /// Whether a line of nothing but separators is a row of blank cells. If not, it is an empty line.
    pub keeps_empty_rows: bool,
}

impl<'t> Lines<'t> {
    pub fn new(text: &'t str, base: u32) -> Self {
        let tabbed = text.contains('\t') && text.lines().any(|line| line.trim_matches(is_space).contains('\t'));
        Self { text, base, rest: text, current: &text[..0], tabbed, margin: 0, quoting: None, keeps_empty_rows: false }
    }

    pub fn span(&self, part: &str) -> Span {
        Span::of_part(self.base, self.text, part)
    }

    /// The place just after what the current line holds.
    pub fn line_end(&self) -> Span {
        let line = self.current.trim_end_matches(is_space);
        self.span(&line[line.len()..])
    }

    pub fn line_span(&self) -> Span {
        self.span(self.current.trim_matches(is_space))
    }

    #[inline]
    fn is_separator(&self, c: char, cutting: Cutting) -> bool {
        cutting.separators.has(c) || (c == '\t' && self.tabbed) || self.delimiter() == Some(c)
    }

    fn delimiter(&self) -> Option<char> {
        self.quoting?.delimiter
    }

    /// Whether `c` may be part of a token, unless it is a separator.
    #[inline]
    fn is_ink(&self, c: char) -> bool {
        !is_space(c) && (c != '"' || self.quoting.is_none())
    }

    /// Moves to the next line that is not empty, if there is one.
    pub fn advance(&mut self, cutting: Cutting) -> bool {
        while !self.rest.is_empty() {
            let line;
            (line, self.rest) = self.rest.split_once('\n').unwrap_or((self.rest, &self.rest[self.rest.len()..]));
            let is_row = self.keeps_empty_rows && cutting.has_blank && line.contains(|c| self.is_separator(c, cutting));
            if is_row || line.contains(|c| self.is_ink(c) && !self.is_separator(c, cutting)) {
                self.current = line;
                return true;
            }
        }
        false
    }

    /// The next line that has anything on it, if that is a row of blank cells.
    pub fn empty_row_ahead(&self) -> Option<&'t str> {
        let is_bare = |line: &&str| line.chars().all(|c| is_space(c) && !(c == '\t' && self.tabbed));
        self.keeps_empty_rows.then(|| self.rest.lines().find(|line| !is_bare(line)))?.filter(|line| is_empty_row(line))
    }

    /// Whether every line from `line` to the current one is empty.
    pub fn is_blank_since(&self, line: &str) -> bool {
        let [from, to] = [line, self.rest].map(|part| (self.span(part).start - self.base) as usize);
        self.text[from..to.max(from)].lines().all(is_blank_line)
    }

    /// Notes how far the current line, a header, is indented by separators.
    pub fn set_margin(&mut self, cutting: Cutting) {
        let indent = self.current.chars().take_while(|&c| !self.is_ink(c) || self.is_separator(c, cutting));
        if self.margin == 0 {
            self.margin = indent.filter(|&c| self.is_separator(c, cutting)).count();
        }
    }

    /// The tokens of the current line, of which `expected` are wanted if that is known. An empty
    /// token is a blank cell.
    pub fn cut(&self, cutting: Cutting, expected: Option<usize>, tokens: &mut Vec<&'t str>) -> Result<()> {
        tokens.clear();
        let (line, mut start, mut is_quoted) = (self.current, None, false);
        // Whether the field that is being read holds a token, and whether any field has been empty.
        let (mut filled, mut has_gaps, mut has_separators) = (false, false, false);
        let mut chars = line.char_indices();
        while let Some((at, c)) = chars.next() {
            ITEMS.check(tokens.len()).map_err(|fault| fault.at(self.line_span()))?;
            let is_separator = self.is_separator(c, cutting) && !is_quoted;
            let mut is_ink = !is_separator && self.is_ink(c);
            if c == '"' && self.delimiter().is_some() {
                // Within quotes, two stand for one.
                is_ink = is_quoted && chars.as_str().starts_with('"') && chars.next().is_some();
                is_quoted ^= !is_ink;
            }
            if is_ink {
                filled = true;
                if cutting.by_char {
                    tokens.push(&line[at..at + c.len_utf8()])
                } else {
                    start = start.or(Some(at))
                }
                continue;
            }
            tokens.extend(start.take().map(|start| &line[start..at]));
            if is_separator && !std::mem::take(&mut filled) {
                tokens.push(&line[at..at]);
                has_gaps = true;
            }
            has_separators |= is_separator;
        }
        tokens.extend(start.map(|start| &line[start..]));
        if has_separators && !filled {
            tokens.push(&line[line.len()..]);
            has_gaps = true;
        }
        if tokens.get(..self.margin).is_some_and(|indent| indent.iter().all(|token| token.is_empty())) {
            tokens.drain(..self.margin);
        }
        if has_gaps { self.settle_gaps(cutting, expected, tokens) } else { Ok(()) }
    }

    /// Makes one token of those that share a field, such as `Room 1`, if that leaves the `expected` number.
    pub fn join_words(&self, cutting: Cutting, expected: usize, tokens: &mut Vec<&'t str>) {
        let offset = |token: &str| (self.span(token).start - self.base) as usize;
        let mut joined = tokens.clone();
        joined.dedup_by(|word, field| {
            let between = &self.text[offset(field) + field.len()..offset(word)];
            let is_same = !field.is_empty() && between.chars().all(|c| is_space(c) && !self.is_separator(c, cutting));
            if is_same {
                *field = &self.text[offset(field)..offset(word) + word.len()];
            }
            is_same
        });
        if joined.len() == expected && expected > 1 {
            *tokens = joined;
        }
    }

    /// Decides which empty fields are blank cells and which are only padding.
    fn settle_gaps(&self, cutting: Cutting, expected: Option<usize>, tokens: &mut Vec<&'t str>) -> Result<()> {
        let solid = tokens.iter().filter(|token| !token.is_empty()).count();
        if cutting.has_blank && expected != Some(solid) {
            while tokens.len() > expected.unwrap_or(usize::MAX) && tokens.pop_if(|token| token.is_empty()).is_some() {}
            return Ok(());
        }
        // Tabs may be doubled to line columns up. Two commas always have a field between them.
        let inner = tokens.iter().skip_while(|token| token.is_empty()).copied().collect::<Vec<_>>();
        let inner = &inner[..inner.iter().rposition(|token| !token.is_empty()).unwrap_or(0)];
        let ends_in_tab = |gap: &str| self.text.as_bytes()[(self.span(gap).start - self.base) as usize] == b'\t';
        match inner.iter().find(|token| token.is_empty() && !ends_in_tab(token)) {
            Some(gap) if cutting.has_blank => {
                Err(Fault::new("this empty field makes the row too long").at(self.span(gap)))
            }
            Some(gap) => Err(Fault::new("this field is empty").at(self.span(gap))),
            None => {
                tokens.retain(|token| !token.is_empty());
                Ok(())
            }
        }
    }
}
