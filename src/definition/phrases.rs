//! Pieces of sentences, for messages and hints.

use std::fmt::Display;

/// Text from a user, cut short and with its invisible characters escaped.
pub(super) fn visible(text: &str) -> String {
    const LONGEST: usize = 60;
    let mut shown = String::new();
    for c in text.chars().take(LONGEST) {
        if matches!(c, '\'' | '"' | '\\') { shown.push(c) } else { shown.extend(c.escape_debug()) }
    }
    if text.chars().nth(LONGEST).is_some() { shown + "..." } else { shown }
}

pub(super) fn quoted(text: &str) -> String {
    format!("`{}`", visible(text))
}

/// "`a`, `b` or `c`".
pub(super) fn one_of(options: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    either(&options.into_iter().map(|option| quoted(option.as_ref())).collect::<Vec<_>>())
}

/// "a, b or c".
pub(super) fn either(options: &[String]) -> String {
    joined(options, "or")
}

/// "a, b and c", with any conjunction.
pub(super) fn joined(items: &[String], conjunction: &str) -> String {
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} {conjunction} {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// "1 row", "2 rows".
pub(crate) fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
