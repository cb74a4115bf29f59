//! Telling a title above an instance from a first line with a mistake in it.

use super::Input;
use super::lines::Lines;
use super::pattern::Captures;
use super::section::{Section, Shape};
use crate::definition::fault::Fault;

/// How many lines may stand above an instance.
pub(super) const MOST_LINES: usize = 8;

impl Input {
    /// Moves past the next line if it can only be a title: it is words, every form stumbled on
    /// it, having `reached` no further, more follows, and it does not look like a row with a slip in it.
    pub(super) fn skip_title(&self, lines: &mut Lines, reached: u32, is_first: bool) -> bool {
        let title = self.words_above(lines, reached, is_first);
        let title = title.filter(|title| !self.forms.iter().any(|form| form[0].resembles(title.clone())));
        title.map(|title| *lines = title).is_some()
    }

    /// Adds help to the `fault` that was met at `reached`, if that is in what may be meant as a title.
    pub(super) fn suspect_title(&self, fault: Fault, lines: &Lines, reached: u32) -> Fault {
        match self.words_above(lines, reached, true) {
            Some(title) if title.span(title.current).start <= reached && !self.forms[0][0].has_one_slip(&title) => {
                fault.or_help("if this line is a title, remove it: it looks too like a row to be skipped")
            }
            _ => fault,
        }
    }

    fn words_above<'t>(&self, lines: &Lines<'t>, reached: u32, is_first: bool) -> Option<Lines<'t>> {
        let mut title = lines.clone();
        let is_above = title.advance(self.forms[0][0].cutting)
            && (is_words(title.current) || (!is_first && is_caption(title.current)))
            && reached <= title.line_end().end
            && self.end_of_next_line(&title).is_some();
        is_above.then_some(title)
    }

    pub(super) fn end_of_next_line(&self, lines: &Lines) -> Option<u32> {
        let mut after = lines.clone();
        after.advance(self.forms[0][0].cutting).then(|| after.line_end().end)
    }
}

/// Whether a line is a comment or has letters, and if it starts like a header, such as `5 x`, a whole word of them.
fn is_words(line: &str) -> bool {
    // In bytes, since one character of Korean or Chinese can be a word.
    let shortest = if line.trim_start().starts_with(|c: char| c.is_ascii_digit()) { 3 } else { 1 };
    line.trim_start().starts_with('#') || line.split(|c: char| !c.is_alphabetic()).any(|word| word.len() >= shortest)
}

/// Whether a line with no words may still belong to a title, as a date or an underline does.
fn is_caption(line: &str) -> bool {
    let mut words = line.split(|c: char| c.is_whitespace() || ",;\"".contains(c)).filter(|word| !word.is_empty());
    words.next().is_some_and(|word| word.chars().skip(2).any(|c| "-=/.".contains(c)))
}

/// What a line is made of, as a section sees it.
struct Makeup {
    tokens: usize,
    readable: usize,
    words: usize,
}

impl Section {
    fn makeup(&self, lines: &Lines) -> Makeup {
        let mut tokens = Vec::new();
        // An empty field makes the line no less like a row, and no more.
        _ = lines.cut(self.cutting, None, &mut tokens);
        tokens.retain(|token| !token.is_empty());
        let readable = tokens.iter().filter(|token| self.tokens.read(token, &mut Captures::new())).count();
        let words = lines.current.split(|c: char| c.is_whitespace() || c == ',' || c == ';');
        Makeup { tokens: tokens.len(), readable, words: words.filter(|word| !word.is_empty()).count() }
    }

    fn has_one_slip(&self, lines: &Lines) -> bool {
        let own = self.makeup(lines);
        own.tokens <= own.readable + 1
    }

    /// Whether the current line could be this section's first, mistyped.
    fn resembles(&self, mut lines: Lines) -> bool {
        let own = self.makeup(&lines);
        lines.advance(self.cutting);
        let next = self.makeup(&lines);
        match &self.shape {
            Shape::Line => false,
            // All its rows have to follow, so the line could only be a whole instance of its own.
            Shape::Grid { sizes: [rows, _], .. } if rows.expected.is_some() => {
                4 * own.readable >= 3 * own.tokens && 8 * own.tokens.abs_diff(next.tokens) <= next.tokens
            }
            Shape::Grid { .. } => 2 * own.readable > own.tokens || (own.tokens, own.words) == (next.tokens, next.words),
            _ => 2 * own.readable >= own.tokens,
        }
    }
}
