//! What is wrong with a definition or an instance, and where.

use std::fmt;
use std::ops::Range;

use super::Source;
use crate::kernel::Stop;

/// An error in a definition or an instance. It displays as `name:line:column: message`.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    message: String,
    location: Option<(Source, Range<usize>)>,
    labels: Vec<Label>,
    help: Option<String>,
    stopped: Option<Stop>,
}

/// A further place that bears on a [`Diagnostic`].
#[derive(Clone, Debug)]
pub struct Label {
    /// The text that the place is in.
    pub source: Source,
    /// The bytes of that text.
    pub range: Range<usize>,
    /// What the place has to do with the error.
    pub text: String,
}

impl Diagnostic {
    /// An error with no location.
    pub fn new(message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details { message, location: None, labels: Vec::new(), help: None, stopped: None }))
    }

    /// Points the error at some bytes of `source`.
    #[must_use]
    pub fn at(mut self, source: &Source, range: Range<usize>) -> Self {
        self.0.location = Some((source.clone(), range));
        self
    }

    /// Adds advice on how to put the error right.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Adds a further place.
    #[must_use]
    pub fn with_label(mut self, label: Label) -> Self {
        self.0.labels.push(label);
        self
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The source and the bytes of it that are at fault.
    pub fn location(&self) -> Option<(&Source, Range<usize>)> {
        self.0.location.as_ref().map(|(source, range)| (source, range.clone()))
    }

    /// Further places, such as the rule that was being applied.
    pub fn labels(&self) -> &[Label] {
        &self.0.labels
    }

    /// Advice, such as the name that was probably meant.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The limit that stopped loading, if nothing is wrong but that.
    pub fn stopped(&self) -> Option<Stop> {
        self.0.stopped
    }
}

impl From<Stop> for Diagnostic {
    fn from(why: Stop) -> Self {
        let mut diagnostic = Self::new(format!("stopped by {why}"));
        diagnostic.0.stopped = Some(why);
        diagnostic
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if let Some((source, range)) = self.location() {
            let (line, column) = source.line_and_column(range.start);
            write!(formatter, "{}:{line}:{column}: ", source.name())?;
        }
        formatter.write_str(self.message())
    }
}

impl std::error::Error for Diagnostic {}
