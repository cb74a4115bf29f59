//! Standard output, standard error and the exit status.

use std::io::{self, Write};

use serde::Serialize;

use super::args::Format;
use crate::definition::Diagnostic;
use crate::render::text::Layout;
use crate::render::{Finding, Problem, Report, Severity, Verdict, json, printable};

/// The exit status. In a batch the highest wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Answered = 0,
    /// No solution, more than one under `check`, or an example that fails.
    Negative = 1,
    Error = 2,
    Stopped = 3,
}

/// Why a command ended before it had done all that it was asked.
pub enum Abort {
    /// The usage or the definition is wrong.
    Refused(Diagnostic),
    /// Standard output takes no more.
    Output(io::Error),
}

impl From<Diagnostic> for Abort {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Refused(diagnostic)
    }
}

impl From<io::Error> for Abort {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

/// Each result is built in memory and leaves in one write, so none waits behind a long search.
pub struct Console {
    pub format: Format,
    pub layout: Layout,
    status: Status,
}

impl Console {
    pub fn new(format: Format) -> Self {
        Self { format, layout: Layout::default(), status: Status::Answered }
    }

    pub fn status(&self) -> Status {
        self.status
    }

    pub fn raise(&mut self, status: Status) {
        self.status = self.status.max(status);
    }

    pub fn report(&mut self, report: &Report) -> io::Result<()> {
        match &report.finding {
            Finding::Solved(_) | Finding::Optimal(_) | Finding::Counted(_) | Finding::Checked(Verdict::Unique(_)) => {}
            Finding::NoSolution | Finding::Checked(_) => self.raise(Status::Negative),
            Finding::Failed(problem) => self.error(problem),
            Finding::Stopped(..) => self.raise(Status::Stopped),
        }
        print(self.format, report, |report| self.layout.render(report))
    }

    /// Reports an error that belongs to no one instance.
    pub fn fail(&mut self, diagnostic: Diagnostic) -> io::Result<()> {
        self.report(&Report { case: Default::default(), finding: Finding::Failed(diagnostic.into()), seconds: 0.0 })
    }

    /// Prints `data` as a line of JSON, or else as `text` words it.
    pub fn print<T: Serialize>(&self, data: &T, text: impl FnOnce(&T) -> String) -> io::Result<()> {
        print(self.format, data, text)
    }

    pub fn error(&mut self, problem: &Problem) {
        self.raise(Status::Error);
        self.explain(problem, Severity::Error);
    }

    /// Shows a problem on standard error, and leaves the status as it is.
    pub fn explain(&self, problem: &Problem, severity: Severity) {
        to_standard_error(&problem.styled(severity));
    }

    /// Says something on standard error.
    pub fn remark(&self, text: &str) {
        to_standard_error(&printable(text));
    }
}

fn print<T: Serialize>(format: Format, data: &T, text: impl FnOnce(&T) -> String) -> io::Result<()> {
    match format {
        Format::Text => io::stdout().write_all(printable(&text(data)).as_bytes()),
        Format::Json => io::stdout().write_all(&json::line(data)?),
    }
}

/// Colour is dropped for a pipe or under `NO_COLOR`.
fn to_standard_error(text: &str) {
    // If this fails there is nowhere left to say so.
    let _ = anstream::stderr().write_all(format!("{text}\n").as_bytes());
}
