//! `-p` settings, and the cases that their ranges stand for.

use std::iter;
use std::str::FromStr;

use crate::render::text::Layout;

/// One `-p NAME=VALUE`.
#[derive(Clone)]
pub struct Param {
    name: String,
    value: Value,
}

#[derive(Clone)]
enum Value {
    Text(String),
    Range { first: i64, last: i64 },
}

impl FromStr for Param {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE, such as n=8 or n=4..12")?;
        let number = |end: &str| end.trim().parse::<i64>().ok();
        let ends =
            value.split_once("..").and_then(|(first, last)| number(first).zip(number(last.trim_start_matches('='))));
        let value = match ends {
            Some((first, last)) if first > last => return Err(format!("a range runs upward, as in {last}..{first}")),
            Some((first, last)) => Value::Range { first, last },
            None => Value::Text(value.to_owned()),
        };
        Ok(Self { name: name.trim().to_owned(), value })
    }
}

/// A value for each parameter that has a range.
pub type Choice<'a> = Vec<(&'a str, i64)>;

/// The settings of a whole batch.
pub struct Params<'a> {
    fixed: Vec<(&'a str, &'a str)>,
    ranges: Vec<(&'a str, i64, i64)>,
}

impl<'a> Params<'a> {
    /// `given`, and those of `fallbacks` that it does not set.
    pub fn new(given: &'a [Param], fallbacks: &'a [(String, String)]) -> Self {
        let unset = fallbacks.iter().filter(|(name, _)| given.iter().all(|param| param.name != *name));
        let mut fixed: Vec<_> = unset.map(|(name, value)| (name.as_str(), value.as_str())).collect();
        let mut ranges = Vec::new();
        for Param { name, value } in given {
            match value {
                Value::Text(text) => fixed.push((name, text)),
                &Value::Range { first, last } => ranges.push((name.as_str(), first, last)),
            }
        }
        Self { fixed, ranges }
    }

    pub fn has_ranges(&self) -> bool {
        !self.ranges.is_empty()
    }

    /// Every combination of the ranges' values, the last range turning fastest. Without ranges, one empty choice.
    pub fn choices(&self) -> impl Iterator<Item = Choice<'a>> {
        let start: Choice = self.ranges.iter().map(|&(name, first, _)| (name, first)).collect();
        iter::successors(Some(start.clone()), move |choice| {
            let turning = choice.iter().zip(&self.ranges).rposition(|(&(_, value), &(_, _, last))| value < last)?;
            let mut next = [&choice[..=turning], &start[turning + 1..]].concat();
            next[turning].1 += 1;
            Some(next)
        })
    }

    /// Every setting under `choice`, as text.
    pub fn settings(&self, choice: &[(&str, i64)]) -> Vec<(String, String)> {
        let fixed = self.fixed.iter().map(|&(name, value)| (name.to_owned(), value.to_owned()));
        fixed.chain(choice.iter().map(|&(name, value)| (name.to_owned(), value.to_string()))).collect()
    }

    /// For each range, the width of a column that fits its name and its values.
    pub fn column_widths(&self) -> Vec<usize> {
        let width = |&(name, first, last)| Layout::column_width(name, first).max(Layout::column_width(name, last));
        self.ranges.iter().map(width).collect()
    }
}
