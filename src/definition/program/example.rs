//! The instances that a definition carries, with what they should give.

use std::ops::Range;

use num_bigint::BigUint;

use super::params::Params;
use crate::definition::Source;
use crate::definition::fault::{Fault, Result, Sources};
use crate::definition::file::tree::{Data, Ron};

/// An instance that comes with a definition.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Example {
    /// Names and values, as [`Definition::instantiate`](crate::definition::Definition::instantiate) takes them.
    pub params: Vec<(String, String)>,
    /// The text of the instance.
    pub input: Option<Source>,
    /// What the definition's `output` should print.
    pub answer: Option<String>,
    /// How many solutions there should be.
    pub count: Option<BigUint>,
    /// Where the example is written.
    pub location: (Source, Range<usize>),
}

impl Example {
    /// Parses the example that is numbered `number`, counting from 1.
    pub(in crate::definition) fn parse(ron: &Ron, number: usize, params: &Params, sources: &Sources) -> Result<Self> {
        if !ron.structure("`Example(...)`")?.0.text.is_empty() {
            ron.variant("kind of example", &["Example"])?;
        }
        let ([], [given, input, answer, count]) = ron.fields([], ["params?", "input?", "answer?", "count?"])?;
        let given = given.map_or(Ok(&[][..]), Ron::map)?.iter().map(|(name, value)| {
            let param = params.named(name.string()?).map_err(|fault| fault.at(name.span))?;
            let text = sources.text(value.span);
            param.read(text).map(|_| (param.name.clone(), text.into())).map_err(|fault| fault.at(value.span))
        });
        let (source, range) = sources.find(ron.structure("")?.0.span);
        Ok(Self {
            params: given.collect::<Result<_>>()?,
            input: input
                .map(lines)
                .transpose()?
                .map(|text| Source::new(format!("{}, example {number}", source.name()), text)),
            answer: answer.map(lines).transpose()?,
            count: count.map(big_count).transpose()?,
            location: (source.clone(), range),
        })
    }
}

/// One string, or a list of lines.
fn lines(ron: &Ron) -> Result<String> {
    match &ron.data {
        Data::List(lines) => lines.iter().try_fold(String::new(), |text, line| Ok(text + line.string()? + "\n")),
        _ => ron.string().map(str::to_owned).map_err(|_| ron.expected("a string or a list of lines")),
    }
}

/// A count too large for a number is written as a string.
fn big_count(ron: &Ron) -> Result<BigUint> {
    const MOST_DIGITS: usize = 100_000;
    let count = match &ron.data {
        Data::Int(count) => BigUint::try_from(*count).ok(),
        Data::Text(text) if text.text.len() <= MOST_DIGITS => text.text.parse().ok(),
        _ => None,
    };
    count.ok_or_else(|| Fault::new("expected a number of solutions").at(ron.span))
}
