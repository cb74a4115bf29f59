//! Reports as text, for people.

use std::time::Duration;

use unicode_width::UnicodeWidthStr;

use super::{Answer, Case, Finding, Progress, Report, Verdict, printable, section};
use crate::definition::counted;
use crate::kernel::Stop;
use crate::picture::Picture;
use crate::solver::Stats;

pub const NOT_UNIFORM: &str = "note: this draw is not uniform, since the solutions could be neither listed nor swept";

/// A report in words, before it is laid out among the others.
pub struct Passage {
    instance: Option<String>,
    params: Vec<(String, i64)>,
    body: String,
    is_count: bool,
    is_solution: bool,
}

impl Passage {
    /// A failure has none, since problems go to standard error.
    pub fn of(report: &Report) -> Option<Self> {
        let (mut body, is_solution) = (body(&report.finding)?, matches!(report.finding, Finding::Solved(_)));
        // A list of solutions ends with a count, which says so for them all.
        if let Some(shard) = report.shard.filter(|_| !is_solution) {
            body += &format!(" in part {}", shard.part);
        }
        Some(Self {
            instance: report.case.instance.map(String::from),
            params: report.case.params.iter().map(|&(name, value)| (name.to_owned(), value)).collect(),
            body,
            is_count: matches!(report.finding, Finding::Counted(_)),
            is_solution,
        })
    }
}

/// Lays out the reports of one batch. A result of one line follows its label; longer ones stand
/// under theirs, between empty lines; counts over a range of parameters make a table.
#[derive(Default)]
pub struct Layout {
    names_instances: bool,
    /// The width of each ranged parameter's column.
    columns: Vec<usize>,
    previous: Option<Shape>,
    has_table: bool,
    /// The count that ends a part's list of solutions is no row of a table.
    has_solutions: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Line,
    Block,
}

impl Layout {
    pub fn new(names_instances: bool, columns: Vec<usize>) -> Self {
        Self { names_instances, columns, ..Self::default() }
    }

    /// The width of a column that fits a parameter's name and one of its values.
    pub fn column_width(name: &str, value: i64) -> usize {
        name.width().max(value.to_string().len())
    }

    pub fn render(&mut self, passage: &Passage) -> String {
        let Passage { instance, params, body, is_count, is_solution } = passage;
        self.has_solutions |= is_solution;
        let params: Vec<_> = params.iter().map(|(name, value)| (name.as_str(), *value)).collect();
        let case = Case { instance: instance.as_deref().filter(|_| self.names_instances), params: &params };
        let shape = if body.contains('\n') { Shape::Block } else { Shape::Line };
        let previous = self.previous.replace(shape);
        let gap = if previous.is_some_and(|previous| [previous, shape].contains(&Shape::Block)) { "\n" } else { "" };

        let label = printable(&case.label()).into_owned();
        if label.is_empty() {
            format!("{gap}{body}\n")
        } else if case.instance.is_none() && !self.has_solutions && (self.has_table || *is_count) {
            self.table_row(case, body)
        } else {
            format!("{gap}{label}:{}{body}\n", if shape == Shape::Block { '\n' } else { ' ' })
        }
    }

    fn table_row(&mut self, case: Case, count: &str) -> String {
        let row = |cell: fn(&(&str, i64)) -> String, last: &str| {
            let cells = case.params.iter().zip(&self.columns).map(|(param, width)| {
                let cell = cell(param);
                format!("{}{cell}  ", " ".repeat(width.saturating_sub(cell.width())))
            });
            format!("{}{last}\n", cells.collect::<String>())
        };
        let heading = if self.has_table { String::new() } else { row(|&(name, _)| name.to_owned(), "count") };
        let text = heading + &row(|(_, value)| value.to_string(), count);
        self.has_table = true;
        text
    }
}

/// The finding, with no final line end.
pub(super) fn body(finding: &Finding) -> Option<String> {
    Some(match finding {
        Finding::Solved(answer) | Finding::Optimal(answer) | Finding::Drawn { answer, .. } => lines(answer),
        Finding::Unsolved(picture) => drawn(picture),
        Finding::Text(text) | Finding::Link(text) => text.trim_end_matches('\n').to_owned(),
        Finding::NoSolution => "no solution".to_owned(),
        Finding::Counted(count) => count.to_string(),
        Finding::Checked(Verdict::None) => "none".to_owned(),
        Finding::Checked(Verdict::Unique(answer)) if answer.picture.is_some() => format!("unique\n\n{}", lines(answer)),
        Finding::Checked(Verdict::Unique(_)) => "unique".to_owned(),
        Finding::Checked(Verdict::Multiple { first, other, places }) => {
            format!("multiple\n\n{}\n\n{}\n\n{}", lines(first), lines(other), differences(places))
        }
        Finding::Stopped(why, Progress::AtLeast(count)) => {
            format!("at least {} (stopped by {why})", counted(count, "solution"))
        }
        Finding::Stopped(why, Progress::Best(answer)) => format!("{}\n{}", lines(answer), best_so_far(answer, *why)),
        Finding::Explained(explanation) => explanation.text(),
        Finding::Redundant(redundancy) => redundancy.text(),
        Finding::Generated(puzzle) => puzzle.text(),
        Finding::Failed(_) | Finding::NotGenerated(..) => return None,
    })
}

pub(super) fn best_so_far(answer: &Answer, why: Stop) -> String {
    let objective = answer.objective.map(|objective| format!(": {objective}")).unwrap_or_default();
    format!("best so far{objective} (stopped by {why})")
}

pub(super) fn lines(answer: &Answer) -> String {
    answer.picture.as_deref().map_or_else(|| answer.text.strip_suffix('\n').unwrap_or(&answer.text).to_owned(), drawn)
}

/// A picture brings escape sequences of its own, so whatever is printed with one has to be made printable first.
pub(super) fn drawn(picture: &Picture) -> String {
    picture.coloured_text().trim_end_matches('\n').to_owned()
}

fn differences(places: &[String]) -> String {
    const LISTED: usize = 20;
    let (listed, rest) = places.split_at(places.len().min(LISTED));
    let mut lines = vec![format!("They differ in {}:", counted(places.len(), "place"))];
    lines.extend(listed.iter().map(|place| format!("  {}", printable(place))));
    if !rest.is_empty() {
        lines.push(format!("  and {} more", rest.len()));
    }
    lines.join("\n")
}

/// For someone whose terminal is about to be read as an instance.
pub fn prompt(puzzle: &str, input: &[String]) -> String {
    let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
    let expected = section(&format!("{puzzle} reads an instance from standard input"), input);
    format!("{expected}Type or paste one and press {end}. Or press Ctrl-C, and run again with a file or --example.")
}

pub fn stats(stats: &Stats, loading: Duration, searching: Duration) -> String {
    let (nodes, conflicts) = (counted(stats.nodes, "node"), counted(stats.conflicts, "conflict"));
    format!("{}, {nodes}, {conflicts}, load {loading:.1?}, search {searching:.1?}", stats.method)
}
