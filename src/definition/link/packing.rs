//! How the site packs a row of places, most of them blank, into characters.
//!
//! A packing is a table of the words that it has. Reading and writing both go by that one table.

use super::address::Body;
use crate::definition::fault::{Result, Span};

pub(super) const BASE_36: &str = "0123456789abcdefghijklmnopqrstuvwxyz";

/// The digits of a base up to 36.
pub(super) const fn base(radix: usize) -> &'static str {
    BASE_36.split_at(radix).0
}

const fn from_letter(letter: u8) -> &'static str {
    BASE_36.split_at((letter - b'a') as usize + 10).1
}

/// What stands at a place that is not blank.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Clue {
    /// Absent for a `?`.
    pub number: Option<i64>,
    /// A second number, such as the direction of an arrow. It is 0 if there is none.
    pub tag: usize,
}

impl Clue {
    pub const UNKNOWN: Self = Self { number: None, tag: 0 };

    pub fn of(number: i64) -> Self {
        Self { number: Some(number), tag: 0 }
    }
}

/// A clue that was read: the number of its place, and where the link says it.
pub(super) type Found = (usize, Clue, Span);

/// One way to write a clue: a prefix, then perhaps a character for the tag, then the rest.
pub(super) struct Word {
    prefix: &'static str,
    tags: &'static str,
    rest: Rest,
}

enum Rest {
    /// These characters, for a `?`.
    Unknown(&'static str),
    /// So many digits, which count from `least`.
    Number { digits: &'static str, length: usize, least: i64 },
    /// One digit for both a number, of so many `kinds` from `least`, and the blanks that follow it.
    Spaced { digits: &'static str, kinds: usize, least: i64, stops_at_end: bool },
}

const fn unknown(tags: &'static str, text: &'static str) -> Word {
    Word { prefix: "", tags, rest: Rest::Unknown(text) }
}

const fn number(prefix: &'static str, tags: &'static str, digits: &'static str, length: usize, least: i64) -> Word {
    Word { prefix, tags, rest: Rest::Number { digits, length, least } }
}

const fn spaced(radix: usize, kinds: usize, least: i64, stops_at_end: bool) -> Word {
    Word { prefix: "", tags: "", rest: Rest::Spaced { digits: base(radix), kinds, least, stops_at_end } }
}

pub(super) enum Packing {
    /// The first of `words` that fits each clue, and the nth character of `gaps` for n blanks.
    Words { words: &'static [Word], gaps: &'static str },
    /// Every place as a digit, 0 if it is blank, and `each` of them to a character.
    Groups { radix: usize, each: u32 },
}

pub(super) const NUMBERS: Packing = Packing::Words {
    words: &[
        unknown("", "."),
        number("", "", base(16), 1, 0),
        number("-", "", base(16), 2, 0),
        number("+", "", base(16), 3, 0),
        number("=", "", base(16), 3, 4096),
        number("@", "", base(16), 3, 8192),
        number("*", "", base(16), 4, 12_240),
        number("$", "", base(16), 5, 77_776),
    ],
    gaps: from_letter(b'g'),
};

pub(super) const DENSE: Packing = Packing::Words {
    words: &[unknown("", "@"), number("", "", BASE_36, 1, 0), number("-", "", BASE_36, 2, 0)],
    gaps: ".",
};

pub(super) const ARROWS: Packing = Packing::Words {
    words: &[
        unknown("01234", "."),
        number("", "01234", base(16), 1, 0),
        number("", "56789", base(16), 2, 0),
        number("-", "01234", base(16), 3, 0),
    ],
    gaps: from_letter(b'a'),
};

/// The digits of a sum up to 45, after `-` for none.
pub(super) const SUM_DIGITS: &str = "-0123456789abcdefghijABCDEFGHIJKLMNOPQRSTUVWXYZ";

pub(super) const SUMS: Packing =
    Packing::Words { words: &[unknown("", "."), number("", SUM_DIGITS, SUM_DIGITS, 1, 0)], gaps: from_letter(b'k') };

pub(super) const COUNTS: Packing =
    Packing::Words { words: &[unknown("", "."), spaced(15, 5, 0, false)], gaps: from_letter(b'g') };
pub(super) const DOTS: Packing = Packing::Words { words: &[spaced(16, 2, 1, false)], gaps: from_letter(b'g') };
pub(super) const MARKS: Packing = Packing::Words { words: &[spaced(18, 1, 1, true)], gaps: from_letter(b'i') };
pub(super) const CIRCLES: Packing = Packing::Groups { radix: 3, each: 3 };
pub(super) const BITS: Packing = Packing::Groups { radix: 2, each: 5 };

/// Appends `number` as `length` digits of `alphabet`.
pub(super) fn push_digits(number: usize, alphabet: &str, length: usize, out: &mut String) {
    let digit = |place: usize| number / alphabet.len().pow(place as u32) % alphabet.len();
    out.extend((0..length).rev().map(|place| char::from(alphabet.as_bytes()[digit(place)])));
}

impl Word {
    /// The clue and the blanks after it, if this word comes next.
    fn read(&self, body: &mut Body) -> Result<Option<(Clue, usize)>> {
        let mut after = *body;
        let tag = if !after.skip(self.prefix) {
            None
        } else if self.tags.is_empty() {
            Some(0)
        } else {
            after.among(self.tags)
        };
        let Some(tag) = tag else { return Ok(None) };
        let is_begun = after.rest.len() < body.rest.len();
        let read = match self.rest {
            Rest::Unknown(text) => after.skip(text).then_some((None, 0)),
            Rest::Number { digits, length, least } if is_begun => {
                Some((Some(least + after.number(digits, length)? as i64), 0))
            }
            Rest::Number { digits, least, .. } => after.among(digits).map(|digit| (Some(least + digit as i64), 0)),
            Rest::Spaced { digits, kinds, least, .. } => {
                after.among(digits).map(|digit| (Some(least + (digit % kinds) as i64), digit / kinds))
            }
        };
        Ok(read.map(|(number, blanks)| (Clue { number, tag }, blanks)).inspect(|_| *body = after))
    }

    /// Writes `clue` if this word can, and gives how many of the places `after` it took too.
    fn write(&self, clue: Clue, after: &[Option<Clue>], out: &mut String) -> Option<usize> {
        let tag =
            if self.tags.is_empty() { (clue.tag == 0).then_some("") } else { self.tags.get(clue.tag..=clue.tag) }?;
        let code = |least: i64, count: usize| {
            usize::try_from(clue.number?.checked_sub(least)?).ok().filter(|&code| code < count)
        };
        let (code, digits, length, blanks) = match self.rest {
            Rest::Unknown(text) => clue.number.is_none().then_some((0, text, 1, 0))?,
            Rest::Number { digits, length, least } => {
                (code(least, digits.len().pow(length as u32))?, digits, length, 0)
            }
            Rest::Spaced { digits, kinds, least, stops_at_end } => {
                let most = digits.len() / kinds - 1;
                let at_end = if stops_at_end { most.min(after.len()) } else { most };
                let blanks = after.iter().take(most).position(Option::is_some).unwrap_or(at_end);
                (code(least, kinds)? + kinds * blanks, digits, 1, blanks)
            }
        };
        out.extend([self.prefix, tag]);
        push_digits(code, digits, length, out);
        Some(blanks)
    }
}

impl Packing {
    /// The clues among the next `count` places. As on the site, the last blanks may run past the end.
    pub fn read(&self, body: &mut Body, count: usize) -> Result<Vec<Found>> {
        let (mut found, mut place) = (Vec::new(), 0);
        while place < count && !body.is_blank {
            let start = body.rest;
            match *self {
                Self::Words { words, gaps } => {
                    if let Some(gap) = body.among(gaps) {
                        place += gap + 1;
                        continue;
                    }
                    let read = words.iter().find_map(|word| word.read(body).transpose());
                    let (clue, blanks) = read.unwrap_or_else(|| Err(body.stuck()))?;
                    found.push((place, clue, body.since(start)));
                    place += 1 + blanks;
                }
                Self::Groups { radix, each } => {
                    let group = body.number(base(radix.pow(each)), 1)?;
                    let digits = (place..count).zip((0..each).rev().map(|power| group / radix.pow(power) % radix));
                    let clues = digits.filter(|&(_, digit)| digit > 0);
                    found.extend(clues.map(|(place, digit)| (place, Clue::of(digit as i64), body.since(start))));
                    place += each as usize;
                }
            }
        }
        Ok(found)
    }

    /// Appends `places`, or gives the number of the first one that has no word.
    pub fn write(&self, places: &[Option<Clue>], out: &mut String) -> Result<(), usize> {
        let mut place = 0;
        while let Some(ahead @ [next, after @ ..]) = places.get(place..) {
            place += match (self, next) {
                (Self::Words { words, .. }, Some(clue)) => {
                    1 + words.iter().find_map(|word| word.write(*clue, after, out)).ok_or(place)?
                }
                (Self::Words { gaps, .. }, None) => {
                    let gap = ahead.iter().take(gaps.len()).take_while(|place| place.is_none()).count();
                    out.push_str(&gaps[gap - 1..gap]);
                    gap
                }
                (&Self::Groups { radix, each }, _) => {
                    let digit = |offset: usize| match ahead.get(offset).copied().flatten() {
                        None => Ok(0),
                        Some(Clue { number: Some(digit @ 1..), .. }) if digit < radix as i64 => Ok(digit as usize),
                        Some(_) => Err(place + offset),
                    };
                    let group =
                        (0..each as usize).try_fold(0, |high, offset| digit(offset).map(|low| high * radix + low))?;
                    push_digits(group, BASE_36, 1, out);
                    each as usize
                }
            };
        }
        Ok(())
    }

    /// Whether `text` would only add blanks.
    pub fn is_padding(&self, text: &str) -> bool {
        text.chars().all(|c| if let Self::Words { gaps, .. } = self { gaps.contains(c) } else { c == '0' })
    }
}

#[cfg(test)]
mod tests {
    use super::super::address::{SITE, Url};
    use super::*;

    #[test]
    fn every_packing_reads_what_it_writes() {
        let packings = [
            (NUMBERS, 0..1_126_352, 1, true),
            (DENSE, 0..1296, 1, true),
            (ARROWS, 0..4096, 5, true),
            (SUMS, 0..47, 47, false),
            (COUNTS, 0..5, 1, true),
            (DOTS, 1..3, 1, false),
            (MARKS, 1..2, 1, false),
            (CIRCLES, 1..3, 1, false),
            (BITS, 1..2, 1, false),
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for (packing, numbers, tags, has_unknown) in packings {
            for round in 0..300 {
                let mut clue = |_| {
                    let number = (random.i64(numbers.clone()) >> random.u32(..20)).max(numbers.start);
                    let number = (!has_unknown || random.u8(..9) > 0).then_some(number);
                    (random.usize(..=round % 40) == 0).then_some(Clue { number, tag: random.usize(..tags) })
                };
                let places: Vec<_> = (0..=round).map(&mut clue).collect();
                let mut text = format!("{SITE}genre/1/1/");
                packing.write(&places, &mut text).unwrap();
                let url = Url::new(&(text + "!"), 0);
                let (.., mut body) = url.size(&url.head().unwrap()).unwrap();
                let mut read = vec![None; places.len()];
                packing
                    .read(&mut body, places.len())
                    .unwrap()
                    .into_iter()
                    .for_each(|(at, clue, _)| read[at] = Some(clue));
                assert_eq!((read, body.rest), (places, "!"));
            }
            for outside in [numbers.start - 1, numbers.end, i64::MIN, i64::MAX] {
                assert_eq!(packing.write(&[None, Some(Clue::of(outside))], &mut String::new()), Err(1));
            }
        }
    }
}
