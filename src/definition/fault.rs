//! Errors as they travel inside this layer. They point at spans, and become diagnostics on the way out.

use std::ops::Range;

use super::phrases::{one_of, quoted};
use super::{Diagnostic, Label, Source};
use crate::kernel::Stop;

pub(super) type Result<T, E = Fault> = std::result::Result<T, E>;

/// Returns a [`Fault`] with a formatted message, at a span if one is given.
macro_rules! fail {
    (at $span:expr, $($message:tt)+) => {
        return Err($crate::definition::fault::Fault::new(format!($($message)+)).at($span))
    };
    ($($message:tt)+) => {
        return Err($crate::definition::fault::Fault::new(format!($($message)+)))
    };
}
pub(super) use fail;

/// Some bytes of the [`Sources`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The bytes `range` of the source that starts at `base`.
    pub fn new(base: u32, range: Range<usize>) -> Self {
        Self { start: base + range.start as u32, end: base + range.end as u32 }
    }

    /// The bytes of `part`, a slice of `whole`, which starts at `base`.
    pub fn of_part(base: u32, whole: &str, part: &str) -> Self {
        let start = part.as_ptr().addr() - whole.as_ptr().addr();
        Self::new(base, start..start + part.len())
    }

    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }
}

#[derive(Debug)]
pub(super) struct Fault(Box<Details>);

#[derive(Debug)]
struct Details {
    diagnostic: Diagnostic,
    span: Option<Span>,
    labels: Vec<(Span, String)>,
    undefined: bool,
}

impl Fault {
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Diagnostic::new(message).into()
    }

    /// A missing key or a division by zero: an error in a constant, but no more than a case that
    /// cannot hold where a variable leads to it.
    #[cold]
    pub fn undefined(message: String) -> Self {
        let mut fault = Self::new(message);
        fault.0.undefined = true;
        fault
    }

    /// Says that there is no such `kind` of thing, and which of the `known` ones may be meant.
    #[cold]
    pub fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self::new(format!("unknown {kind} {}", quoted(name))).suggest(name, known.into_iter().collect())
    }

    /// Says which of the `known` names may be meant by `name`.
    pub fn suggest(self, name: &str, known: Vec<&str>) -> Self {
        const MOST_LISTED: usize = 16;
        match closest(name, &known) {
            Some(meant) => self.help(format!("did you mean {}?", quoted(meant))),
            None if (1..=MOST_LISTED).contains(&known.len()) => self.help(format!("expected {}", one_of(known))),
            None => self,
        }
    }

    /// Locates the fault, unless something closer to its cause already has.
    #[cold]
    pub fn at(mut self, span: Span) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.diagnostic = self.0.diagnostic.with_help(help);
        self
    }

    /// Adds `help`, unless there is some already.
    pub fn or_help(self, help: &str) -> Self {
        if self.0.diagnostic.help().is_some() { self } else { self.help(help) }
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.0.labels.push((span, text.into()));
        self
    }

    pub fn message(&self) -> &str {
        self.0.diagnostic.message()
    }

    pub fn span(&self) -> Option<Span> {
        self.0.span
    }

    pub fn is_undefined(&self) -> bool {
        self.0.undefined
    }

    pub fn is_stop(&self) -> bool {
        self.0.diagnostic.stopped().is_some()
    }
}

impl From<Diagnostic> for Fault {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(Box::new(Details { diagnostic, span: None, labels: Vec::new(), undefined: false }))
    }
}

impl From<Stop> for Fault {
    fn from(why: Stop) -> Self {
        Diagnostic::from(why).into()
    }
}

/// Locates the error of a result.
pub(super) trait At {
    fn at(self, span: Span) -> Self;
}

impl<T> At for Result<T> {
    #[inline]
    fn at(self, span: Span) -> Self {
        self.map_err(|fault| fault.at(span))
    }
}

/// Sources laid end to end, so that one number names both a source and a place in it.
#[derive(Clone, Debug, Default)]
pub(super) struct Sources(Vec<(u32, Source)>);

impl Sources {
    /// Adds a source, and gives the place at which it starts.
    pub fn add(&mut self, source: &Source) -> u32 {
        let base = self.0.last().map_or(0, |(base, last)| base + last.text().len() as u32 + 1);
        self.0.push((base, source.clone()));
        base
    }

    pub fn iter(&self) -> impl Iterator<Item = &Source> {
        self.0.iter().map(|(_, source)| source)
    }

    pub fn find(&self, span: Span) -> (&Source, Range<usize>) {
        let (base, source) = &self.0[self.0.partition_point(|(base, _)| *base <= span.start) - 1];
        (source, (span.start - base) as usize..(span.end - base) as usize)
    }

    pub fn text(&self, span: Span) -> &str {
        let (source, range) = self.find(span);
        &source.text()[range]
    }

    #[cold]
    pub fn diagnose(&self, fault: Fault) -> Diagnostic {
        let Details { mut diagnostic, span, labels, .. } = *fault.0;
        if let Some(span) = span.filter(|_| diagnostic.location().is_none()) {
            let (source, range) = self.find(span);
            diagnostic = diagnostic.at(source, range);
        }
        labels.into_iter().fold(diagnostic, |diagnostic, (span, text)| {
            let (source, range) = self.find(span);
            diagnostic.with_label(Label { source: source.clone(), range, text })
        })
    }
}

fn closest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    const LONGEST_COMPARED: usize = 64;
    let name = name.to_lowercase();
    let comparable = known.iter().filter(|other| name.len().max(other.len()) <= LONGEST_COMPARED);
    let distances = comparable.map(|&other| (strsim::osa_distance(&name, &other.to_lowercase()), other));
    let length = name.chars().count();
    let near = distances.filter(|&(distance, _)| distance <= length.div_ceil(3) && distance < length);
    near.min_by_key(|&(distance, _)| distance).map(|(_, other)| other)
}
