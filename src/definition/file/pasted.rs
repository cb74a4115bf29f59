//! Definitions that have passed through a web page or a word processor.

use crate::definition::Source;
use crate::definition::fault::{Fault, Span};

/// Whether the character takes no room, and so was not put there on purpose.
#[inline]
pub(in crate::definition) fn is_invisible(c: char) -> bool {
    matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}')
}

/// `source` with plain spaces for all others, if it has any. Its lines and visible columns stay as they are.
pub(super) fn with_plain_spaces(source: &Source) -> Option<Source> {
    let is_odd = |c: char| !c.is_ascii() && c.is_whitespace();
    let plain = source.text().chars().filter(|&c| !is_invisible(c)).map(|c| if is_odd(c) { ' ' } else { c });
    source
        .text()
        .contains(|c| is_odd(c) || is_invisible(c))
        .then(|| Source::new(source.name(), String::from_iter(plain)))
}

/// The plain character that a word processor or an East Asian keyboard has replaced with `c`.
pub(in crate::definition) fn plain(c: char) -> char {
    const FULL_WIDTH: u32 = 0xff01 - '!' as u32;
    match c {
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        '\u{d7}' => 'x',
        '\u{f7}' => '/',
        '\u{ff01}'..='\u{ff5e}' => char::from((c as u32 - FULL_WIDTH) as u8),
        _ => c,
    }
}

/// A fault at the first curly quote in `text`, which `span_of` locates. `straight` is what it should be.
pub(in crate::definition) fn curly_quote(
    text: &str,
    straight: char,
    span_of: impl FnOnce(&str) -> Span,
) -> Option<Fault> {
    let curly = if straight == '"' { ['“', '”', '„'] } else { ['‘', '’', '‚'] };
    let fault =
        Fault::new("this is a curly quote, as a word processor types it").at(span_of(text.matches(curly).next()?));
    Some(fault.help(format!("write a straight one, `{straight}`")))
}

/// A better account of the `fault` in the RON `text`, which starts at `base`, if pasting may be its cause.
#[cold]
pub(super) fn explain(fault: Fault, text: &str, base: u32) -> Fault {
    let place = fault.span().map_or(0, |span| (span.start - base) as usize);
    let (before, after) = text.split_at_checked(place).unwrap_or((text, ""));
    let span_of = |part: &str| Span::of_part(base, text, part);
    let culprit = &after[..after.chars().next().map_or(0, char::len_utf8)];
    // A string that a curly quote was meant to close runs on past the end of its line.
    let unclosed = text.lines().take(before.lines().count().max(1)).filter(|line| line.matches('"').count() % 2 == 1);
    let suspects = [culprit].into_iter().chain(unclosed.map(|line| line.rsplit('"').next().unwrap_or(line)));
    let mut suspects = suspects.filter_map(|suspect| curly_quote(suspect, '"', span_of));
    let opening = text.find("Puzzle(").filter(|&opening| place <= opening && !text.trim_start().starts_with("Puzzle"));
    match suspects.next() {
        Some(curly) => curly,
        None if opening.is_some() => fault.help("only comments, which start with `//`, can stand above `Puzzle(`"),
        None if culprit == "#" => fault.help("a comment starts with `//`"),
        None => fault,
    }
}
