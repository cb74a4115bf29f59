//! Errors and warnings, with the lines that they point at.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::printable;
use crate::definition::{Diagnostic, Source};

#[derive(Clone, Copy)]
pub enum Severity {
    Error,
    Warning,
}

/// A diagnostic that is ready to be shown. It displays on one line, with its place and its help.
pub struct Problem {
    message: String,
    place: Option<Excerpt>,
    related: Vec<Excerpt>,
    note: Option<String>,
    help: Option<String>,
}

/// One line of a source, with a part of it marked.
struct Excerpt {
    file: String,
    line: usize,
    column: usize,
    text: String,
    marked: Range<usize>,
    label: Option<String>,
}

impl Excerpt {
    /// A range that runs on is marked to the end of its first line.
    fn new(source: &Source, range: Range<usize>, label: Option<&str>) -> Self {
        let (line, column) = source.line_and_column(range.start);
        let (before, rest) = source.text().split_at_checked(range.start).unwrap_or((source.text(), ""));
        let before = before.rsplit_once('\n').map_or(before, |(_, own)| own);
        let rest = rest.split_once('\n').map_or(rest, |(own, _)| own);
        let (marked, after) = rest.split_at_checked(range.len()).unwrap_or((rest, ""));
        let [before, marked, after] = [before, marked, after].map(printable);
        Self {
            file: source.name().to_owned(),
            line,
            column,
            text: format!("{before}{marked}{after}\n"),
            marked: before.len()..before.len() + marked.len(),
            label: label.map(String::from),
        }
    }
}

impl From<Diagnostic> for Problem {
    fn from(diagnostic: Diagnostic) -> Self {
        let labels = diagnostic.labels().iter();
        Self {
            message: diagnostic.message().to_owned(),
            place: diagnostic.location().map(|(source, range)| Excerpt::new(source, range, None)),
            related: labels.map(|label| Excerpt::new(&label.source, label.range.clone(), Some(&label.text))).collect(),
            note: None,
            help: diagnostic.help().map(String::from),
        }
    }
}

impl Problem {
    /// Whether the problem's own place is in `file`.
    pub fn is_in(&self, file: &str) -> bool {
        self.place.as_ref().is_some_and(|place| place.file == file)
    }

    /// Renumbers the places in `file`, whose source held only the line `line` of it.
    pub fn move_to_line(&mut self, file: &str, line: usize) {
        for excerpt in self.place.iter_mut().chain(&mut self.related).filter(|excerpt| excerpt.file == file) {
            excerpt.line = line;
        }
    }

    pub fn set_note(&mut self, note: String) {
        self.note = Some(note);
    }

    /// The problem with its source lines and carets, in colour.
    pub fn styled(&self, severity: Severity) -> String {
        let level = match severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let place = self.place.iter().map(|excerpt| (excerpt, AnnotationKind::Primary));
        let related = self.related.iter().map(|excerpt| (excerpt, AnnotationKind::Context));
        let snippets = place.chain(related).map(|(excerpt, kind)| {
            let mark = kind.span(excerpt.marked.clone()).label(excerpt.label.as_deref().map(printable));
            Snippet::source(&excerpt.text).path(printable(&excerpt.file)).line_start(excerpt.line).annotation(mark)
        });
        let group = Group::with_title(level.primary_title(printable(&self.message)))
            .elements(snippets)
            .elements(self.note.iter().map(|note| Level::NOTE.message(printable(note))))
            .elements(self.help.iter().map(|help| Level::HELP.message(printable(help))));
        Renderer::styled().render(&[group])
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if let Some(Excerpt { file, line, column, .. }) = &self.place {
            write!(formatter, "{file}:{line}:{column}: ")?;
        }
        formatter.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(formatter, " ({help})"))
    }
}
