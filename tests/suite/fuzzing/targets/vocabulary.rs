//! The words of a target, and mutations that go by whole words, so that most of them get past the lexer.

use std::collections::BTreeSet;
use std::ops::Range;

use fastrand::Rng;

use super::{Target, expressions};

pub const REFERENCE: &str = include_str!("../../../../docs/language.md");

/// The pages whose definitions are seeds.
pub const MANUAL: [&str; 3] =
    [REFERENCE, include_str!("../../../../docs/pictures.md"), include_str!("../../../../docs/links.md")];

/// Each side of the limits of the machine's integers, and of our own.
const NUMBERS: &str = "0 1 2 3 -1 -2 63 64 65 255 1000 1999 4097 65536 999999 9999999 2147483647 -2147483648 4294967295 \
    4294967296 2305843009213693952 -2305843009213693952 9223372036854775807 -9223372036854775808 18446744073709551616";

const MARKS: &str =
    "\"|'|\\|\\n|\\u{e9}|(|)|[|]|{|}|,|:|;|\t|\n|\r| |-|.|/|?|*|#|é|칸|\u{a0}|\u{feff}|\u{301}|\0|/*|//|...|r#";

/// Each `_` is an operand.
const FORMS: &str = "_ + _|_ - _|_ * _|_ // _|_ % _|_ ** _|-_|_ == _|_ != _|_ < _|_ <= _ < _|_ in _|_ not in _|_ and _|\
    _ or _|not _|_ if _ else _|_[_]|_[_:_]|_[::_]|_[_, _]|_.row|[_]|[_, _]|[]|{_: _}|[_ for c in _]|[c for c in _ if _]|\
    {c: _ for c in _}|[_ for c, d in _]|sum(_ for c in _ if _)|range(_)|[_] * _";

pub struct Vocabulary {
    pub words: Vec<String>,
    /// [`FORMS`] and a call of each function. Empty if the text has no expressions.
    forms: Vec<String>,
    atoms: Vec<&'static str>,
}

impl Vocabulary {
    pub fn of(target: &Target) -> Self {
        let mut words: BTreeSet<String> = NUMBERS.split(' ').chain(MARKS.split('|')).map(String::from).collect();
        for seed in (target.seeds)() {
            let short = tokens(&seed[2..]).into_iter().filter(|token| token.len() < 16);
            words.extend(short.map(|token| String::from_utf8_lossy(&seed[2..][token]).into_owned()));
        }
        let call = |signature: &str| {
            let (name, parameters) = signature.strip_suffix(')')?.split_once('(')?;
            let operands = vec!["_"; parameters.split(',').count()].join(", ");
            name.bytes().all(|letter| letter.is_ascii_lowercase()).then(|| format!("{name}({operands})"))
        };
        let calls: BTreeSet<String> = REFERENCE.split('`').filter_map(call).collect();
        let forms = FORMS.split('|').map(String::from).chain(calls).filter(|_| target.has_expressions).collect();
        let constants = "cells edges rows S E none true 'ab' ''".split(' ').chain(NUMBERS.split(' '));
        let variables = expressions::ATOMS.repeat(4);
        Self { words: words.into_iter().collect(), forms, atoms: constants.chain(variables).collect() }
    }

    pub fn mutate(&self, input: &[u8], rng: &mut Rng) -> Vec<u8> {
        let Some((choices, text)) = input.split_first_chunk::<2>() else { return vec![0, 0] };
        let (mut choices, tokens) = (*choices, tokens(text));
        if rng.bool() {
            choices[usize::from(rng.u8(..8) > 0)] = rng.u8(..);
        }
        let is_number = |token: &&Range<usize>| text[token.start].is_ascii_digit();
        let numbers: Vec<_> = tokens.iter().filter(is_number).collect();
        let token = |rng: &mut Rng| rng.choice(&tokens).cloned().unwrap_or(0..0);
        let (place, other) = (token(rng), token(rng));
        let word = rng.choice(&self.words).unwrap().as_bytes();
        let (place, new) = match rng.u8(..if self.forms.is_empty() { 7 } else { 14 }) {
            0 => (place, Vec::new()),
            1 => (place.start..place.start, word.to_vec()),
            2 => (place, word.to_vec()),
            3 => (group(text, place), text[group(text, other)].to_vec()),
            4 => (place.start..place.start, text[place.start..other.end.max(place.start)].to_vec()),
            5 => {
                // Within a word, since a URL is little more than one.
                let at = rng.usize(place.start..=place.end);
                (at..place.end.min(at + rng.usize(..3)), vec![rng.alphanumeric().to_ascii_lowercase() as u8])
            }
            6 => {
                let number = rng.choice(NUMBERS.split(' ').collect::<Vec<_>>()).unwrap();
                (rng.choice(numbers).cloned().unwrap_or(place), number.into())
            }
            _ => {
                let place = group(text, place);
                let new = self.expression(&String::from_utf8_lossy(&text[place.clone()]), rng.u8(..3), rng);
                (place, new.into())
            }
        };
        [&choices, &text[..place.start], &new, &text[place.end..]].concat()
    }

    /// An expression that may well have `old` among its operands.
    fn expression(&self, old: &str, depth: u8, rng: &mut Rng) -> String {
        if depth == 0 {
            return if rng.u8(..3) == 0 { old } else { rng.choice(&self.atoms).unwrap() }.into();
        }
        let pieces = rng.choice(&self.forms).unwrap().split('_').map(String::from);
        let filled = pieces.reduce(|text, piece| text + &self.expression(old, rng.u8(..depth), rng) + &piece);
        format!("({})", filled.unwrap_or_default())
    }
}

/// Each run of letters and digits, and each other byte but a space.
fn tokens(text: &[u8]) -> Vec<Range<usize>> {
    let is_inner = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii() || *byte == b'_';
    let mut end = 0;
    let runs = text.chunk_by(|a, b| is_inner(a) && is_inner(b)).map(|run| {
        end += run.len();
        end - run.len()..end
    });
    runs.filter(|run| text[run.start] != b' ').collect()
}

/// A token, with the brackets that it opens or that follow it and all that they hold.
fn group(text: &[u8], token: Range<usize>) -> Range<usize> {
    let opens = |at: &usize| text.get(*at).is_some_and(|byte| b"([{".contains(byte));
    let Some(start) = [token.start, token.end].into_iter().find(opens) else { return token };
    let mut depth = 0;
    let length = text[start..].iter().position(|byte| {
        depth += i32::from(b"([{".contains(byte)) - i32::from(b")]}".contains(byte));
        depth == 0
    });
    length.map_or(token.clone(), |length| token.start..start + length + 1)
}
