//! Cutting an expression into tokens.

use crate::definition::fault::{Fault, Result};
use crate::definition::file::pasted::{curly_quote, is_invisible, plain};
use crate::definition::file::tree::Text;
use crate::definition::phrases::quoted;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Number,
    /// Its text includes the quotes.
    Text,
    Symbol,
    /// Always the last token.
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
}

const KEYWORDS: [&str; 10] = ["and", "or", "not", "in", "if", "else", "for", "true", "false", "none"];

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Whether an expression could refer to something by this name.
pub(in crate::definition) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(is_word) && !KEYWORDS.contains(&text)
}

/// The tokens of `rest`, a tail of `whole`, up to and including the first `}` that closes nothing.
pub(super) fn tokens<'a>(whole: &Text, mut rest: &'a str) -> Result<Vec<Token<'a>>> {
    let (mut tokens, mut braces) = (Vec::with_capacity(16), 0);
    loop {
        rest = if braces < 0 {
            &rest[..0]
        } else {
            rest.trim_start_matches(|c: char| c.is_whitespace() || is_invisible(c))
        };
        let (kind, length) = match rest.as_bytes() {
            [] => (Kind::End, 0),
            [b'#', ..] => {
                rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
                continue;
            }
            [quote @ (b'\'' | b'"'), after @ ..] => match after.iter().position(|byte| byte == quote) {
                Some(inside) => (Kind::Text, inside + 2),
                None => {
                    let unclosed = || Fault::new("this quote is never closed").at(whole.span_of(&rest[..1]));
                    return Err(curly(whole, rest).unwrap_or_else(unclosed));
                }
            },
            [b'.', b'.', b'.', ..] => (Kind::Symbol, 3),
            [b'-' | b'=', b'>', ..] | [b'*', b'*', ..] | [b'/', b'/', ..] | [b'=' | b'!' | b'<' | b'>', b'=', ..] => {
                (Kind::Symbol, 2)
            }
            [symbol, ..] if b"+-*%<>()[]{},:.?".contains(symbol) => (Kind::Symbol, 1),
            [first, ..] => match rest.find(|c| !is_word(c)).unwrap_or(rest.len()) {
                0 => return Err(stray(whole, rest)),
                length => (if first.is_ascii_digit() { Kind::Number } else { Kind::Word }, length),
            },
        };
        let text;
        (text, rest) = rest.split_at(length);
        braces += i32::from(text == "{") - i32::from(text == "}");
        tokens.push(Token { kind, text });
        if kind == Kind::End {
            return Ok(tokens);
        }
    }
}

#[cold]
fn curly(whole: &Text, part: &str) -> Option<Fault> {
    let fault = ['\'', '"'].into_iter().find_map(|straight| curly_quote(part, straight, |quote| whole.span_of(quote)));
    Some(fault?.help("write a straight one, `'`"))
}

#[cold]
fn stray(whole: &Text, rest: &str) -> Fault {
    let stray = &rest[..rest.chars().next().map_or(0, char::len_utf8)];
    if let Some(fault) = curly(whole, stray) {
        return fault;
    }
    let typed: String = stray.chars().map(plain).collect();
    let fault = Fault::new(format!("{} means nothing in an expression", quoted(stray))).at(whole.span_of(stray));
    let meant = match stray {
        "=" => "==",
        "/" => "//",
        "&" => "and",
        "|" => "or",
        "!" | "~" => "not",
        "^" => return fault.help("did you mean `**` for a power, or `!=` for exclusive or?"),
        "\u{2260}" => "!=",
        "\u{2264}" => "<=",
        "\u{2265}" => ">=",
        "\u{d7}" => "*",
        "\u{f7}" => "//",
        _ if typed != stray => &typed,
        _ => return fault,
    };
    fault.help(format!("did you mean `{meant}`?"))
}
