//! Reports as pictures for a sheet.

use super::{Answer, Finding, Progress, Report, Verdict, text};
use crate::picture::Picture;

/// What a report adds to a sheet, and what it has to say that no picture shows.
pub struct Panels {
    /// Each with its caption.
    pub pictures: Vec<(String, Picture)>,
    pub remark: Option<String>,
}

impl Panels {
    pub fn of(report: &Report) -> Self {
        let (answers, remark): (Vec<&Answer>, _) = match &report.finding {
            Finding::Solved(answer) | Finding::Optimal(answer) | Finding::Drawn { answer, .. } => (vec![answer], None),
            Finding::Checked(Verdict::Unique(answer)) => (vec![answer], Some("unique".into())),
            Finding::Checked(Verdict::Multiple { first, other, .. }) => (vec![first, other], Some("multiple".into())),
            Finding::Stopped(why, Progress::Best(answer)) => (vec![answer], Some(text::best_so_far(answer, *why))),
            Finding::Unsolved(_) | Finding::Generated(_) => (Vec::new(), None),
            Finding::Redundant(redundancy) => (Vec::new(), Some(redundancy.words())),
            Finding::Explained(explanation) => (Vec::new(), Some(explanation.around(String::new()))),
            other => (Vec::new(), text::body(other)),
        };
        let own = match &report.finding {
            Finding::Unsolved(picture) => Some(picture),
            Finding::Explained(explanation) => explanation.picture(),
            Finding::Redundant(redundancy) => redundancy.picture.as_ref(),
            Finding::Generated(puzzle) => puzzle.picture.as_ref(),
            _ => None,
        };
        let pictures = answers.into_iter().filter_map(|answer| answer.picture.as_deref()).chain(own);
        let label = report.case.label();
        let caption = |number: usize| match &report.finding {
            Finding::Checked(Verdict::Multiple { .. }) if label.is_empty() => format!("solution {number}"),
            Finding::Checked(Verdict::Multiple { .. }) => format!("{label}: solution {number}"),
            _ => label.clone(),
        };
        Self {
            pictures: pictures.zip(1..).map(|(picture, number)| (caption(number), picture.clone())).collect(),
            remark: remark.map(|remark| if label.is_empty() { remark } else { format!("{label}: {remark}") }),
        }
    }
}
