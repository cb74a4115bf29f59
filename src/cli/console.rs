//! Standard output, standard error and the exit status.

use std::collections::HashSet;
use std::io::{self, Write};
use std::sync::Arc;

use serde::Serialize;

use super::args::Format;
use super::bar::Bar;
use crate::definition::Diagnostic;
use crate::picture::{Picture, Sheet};
use crate::render::text::{Layout, Passage};
use crate::render::{Finding, NoPuzzle, Panels, Problem, Report, Severity, Verdict, json, printable};

/// A list of all solutions may have no end, and a document has to be held until it does.
const MOST_PICTURES: usize = 1000;

/// The exit status. In a batch the highest wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Answered = 0,
    /// No solution, more than one under `check`, or an example that fails.
    Negative = 1,
    Error = 2,
    Stopped = 3,
}

impl Status {
    fn of(finding: &Finding) -> Self {
        match finding {
            Finding::Stopped(..) | Finding::NotGenerated(NoPuzzle::GivenUp | NoPuzzle::Stopped(_), _) => Self::Stopped,
            _ if finding.stop().is_some() => Self::Stopped,
            Finding::Failed(_) => Self::Error,
            Finding::NoSolution | Finding::Checked(Verdict::None | Verdict::Multiple { .. }) => Self::Negative,
            Finding::NotGenerated(NoPuzzle::Impossible, _) => Self::Negative,
            Finding::Explained(explanation) if !explanation.has_solution() => Self::Negative,
            Finding::Solved(_) | Finding::Optimal(_) | Finding::Drawn { .. } | Finding::Counted(_) => Self::Answered,
            Finding::Checked(Verdict::Unique(_)) | Finding::Redundant(_) | Finding::Explained(_) => Self::Answered,
            Finding::Unsolved(_) | Finding::Text(_) | Finding::Link(_) | Finding::Generated(_) => Self::Answered,
        }
    }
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

/// Something to print. Unlike a [`Report`], it can pass from one thread to another.
pub enum Entry {
    Result(Prepared),
    /// It is given only the first time that its `key` comes up.
    Warning {
        key: String,
        problem: Problem,
    },
    Remark(String),
}

/// A report that has been put into words.
pub struct Prepared {
    status: Status,
    problem: Option<Box<Problem>>,
    /// What would spoil standard output.
    remark: Option<String>,
    output: Output,
}

enum Output {
    Json(Vec<u8>),
    Text(Option<Passage>),
    Svg(Panels),
}

impl Prepared {
    pub fn new(report: Report, format: Format) -> io::Result<Self> {
        let output = match format {
            Format::Json => Output::Json(json::line(&report)?),
            Format::Text | Format::Pretty => Output::Text(Passage::of(&report)),
            Format::Svg => Output::Svg(Panels::of(&report)),
        };
        let remark = if let Finding::Generated(puzzle) = &report.finding { puzzle.remark() } else { None };
        let status = Status::of(&report.finding);
        let problem = match report.finding {
            Finding::Failed(problem) | Finding::NotGenerated(_, problem) => Some(Box::new(problem)),
            _ => None,
        };
        Ok(Self { status, problem, remark, output })
    }
}

/// Each result is built in memory and leaves in one write, so none waits behind a long search.
pub struct Console {
    pub format: Format,
    pub layout: Layout,
    pub bar: Arc<Bar>,
    /// Whether the process has nothing to do but this command.
    pub may_exit: bool,
    status: Status,
    /// One warning about the definition is not repeated for every instance.
    warned: HashSet<String>,
    /// Standard output can hold only one SVG document, so the pictures wait here until the end.
    sheet: Sheet,
}

impl Console {
    pub fn new(format: Format) -> Self {
        Self {
            format,
            layout: Layout::default(),
            bar: Arc::default(),
            may_exit: false,
            status: Status::Answered,
            warned: HashSet::new(),
            sheet: Sheet::default(),
        }
    }

    pub fn status(&self) -> Status {
        self.status
    }

    pub fn raise(&mut self, status: Status) {
        self.status = self.status.max(status);
    }

    pub fn emit(&mut self, entry: Entry) -> io::Result<()> {
        self.bar.clear();
        match entry {
            Entry::Result(Prepared { status, problem, remark, output }) => {
                self.raise(status);
                problem.inspect(|problem| self.explain(problem, Severity::Error));
                remark.inspect(|remark| self.remark(remark));
                match output {
                    Output::Json(line) => io::stdout().write_all(&line)?,
                    Output::Svg(Panels { pictures, remark }) => {
                        remark.inspect(|remark| self.remark(remark));
                        pictures.iter().try_for_each(|(caption, picture)| self.add_to_sheet(caption, picture))?;
                    }
                    Output::Text(Some(passage)) if self.format.draws() => self.print_drawn(&passage)?,
                    Output::Text(Some(passage)) => print_text(&self.layout.render(&passage))?,
                    Output::Text(None) => {}
                }
            }
            Entry::Warning { key, problem } => {
                if self.warned.insert(key) {
                    self.explain(&problem, Severity::Warning);
                }
            }
            Entry::Remark(text) => self.remark(&text),
        }
        Ok(())
    }

    pub fn report(&mut self, report: Report) -> io::Result<()> {
        self.emit(Entry::Result(Prepared::new(report, self.format)?))
    }

    /// Reports an error that belongs to no one instance.
    pub fn fail(&mut self, diagnostic: Diagnostic) -> io::Result<()> {
        let finding = Finding::Failed(diagnostic.into());
        self.report(Report { case: Default::default(), finding, shard: None, seconds: 0.0 })
    }

    /// Prints `data` as a line of JSON, or else as `text` words it.
    pub fn print<T: Serialize>(&self, data: &T, text: impl FnOnce(&T) -> String) -> io::Result<()> {
        match self.format {
            Format::Text | Format::Pretty | Format::Svg => print_text(&text(data)),
            Format::Json => io::stdout().write_all(&json::line(data)?),
        }
    }

    /// For a command whose only result is a picture: as text, that is the pretty kind.
    pub fn expect_pictures(&mut self) -> Result<(), Diagnostic> {
        match self.format {
            Format::Json => {
                return Err(
                    Diagnostic::new("a picture is not written as JSON").with_help("use --format svg or --pretty")
                );
            }
            Format::Text => self.format = Format::Pretty,
            Format::Svg | Format::Pretty => {}
        }
        Ok(())
    }

    fn add_to_sheet(&mut self, caption: &str, picture: &Picture) -> io::Result<()> {
        if self.sheet.len() == MOST_PICTURES {
            return Err(io::Error::other(format!(
                "one SVG document takes at most {MOST_PICTURES} pictures; ask for fewer"
            )));
        }
        self.sheet.add(caption, picture);
        Ok(())
    }

    /// Colour is dropped for a pipe or under `NO_COLOR`.
    fn print_drawn(&mut self, passage: &Passage) -> io::Result<()> {
        anstream::stdout().write_all(self.layout.render(passage).as_bytes())
    }

    /// Writes what has been held back.
    pub fn finish(&mut self) -> io::Result<()> {
        if !self.sheet.is_empty() {
            io::stdout().write_all(self.sheet.svg().as_bytes())?;
        }
        io::stdout().flush()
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

fn print_text(text: &str) -> io::Result<()> {
    io::stdout().write_all(printable(text).as_bytes())
}

/// Colour is dropped for a pipe or under `NO_COLOR`.
fn to_standard_error(text: &str) {
    // If this fails there is nowhere left to say so.
    let _ = anstream::stderr().write_all(format!("{text}\n").as_bytes());
}
