//! What `deduce`, `hint` and `why` found, as text and as JSON.

mod grid;
mod record;
mod steps;

use super::text::{drawn, lines};
use super::{Answer, printable};
use crate::definition::{Fact, counted};
use crate::kernel::Stop;
use crate::picture::Picture;

pub enum Explanation {
    /// `deduce` or `hint` was asked about an instance with no solution.
    Unsolvable,
    /// `why` was asked about one that has a solution.
    Solvable(Answer),
    Agreed(Agreement),
    Hints(Hints),
    Clash(Clash),
}

/// What all solutions agree on.
pub struct Agreement {
    /// The solution, if there is just one.
    pub answer: Option<Answer>,
    pub facts: Vec<Fact>,
    /// The names of the places that may list values which no solution has.
    pub inexact: Vec<String>,
    /// Made only if it is to be shown, and there are several solutions.
    pub picture: Option<Picture>,
}

pub struct Hints {
    pub is_unique: bool,
    pub steps: Vec<Hint>,
    /// The hardest step, if there are no more.
    pub grade: Option<&'static str>,
    /// The solution, if they reach it.
    pub answer: Option<Answer>,
    pub stop: Option<Stop>,
    /// Made only if it is to be shown, and the steps do not reach the solution.
    pub picture: Option<Picture>,
}

pub struct Clash {
    pub causes: Vec<Cause>,
    pub is_minimal: bool,
    pub stop: Option<Stop>,
    pub picture: Option<Picture>,
}

#[derive(serde::Serialize)]
pub struct Hint {
    pub grade: &'static str,
    pub concludes: Vec<Fact>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub supposes: Option<Fact>,
    /// No sentence is here twice.
    pub rules: Vec<String>,
    pub facts: Vec<Fact>,
}

/// A given or a rule that is part of a clash.
#[derive(serde::Serialize)]
pub struct Cause {
    pub kind: &'static str,
    pub says: String,
    pub definition: Location,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clue: Option<Location>,
}

#[derive(serde::Serialize)]
pub struct Location {
    pub file: String,
    pub line: usize,
    pub column: usize,
}

impl Explanation {
    pub fn stop(&self) -> Option<Stop> {
        match *self {
            Self::Hints(Hints { stop, .. }) | Self::Clash(Clash { stop, .. }) => stop,
            _ => None,
        }
    }

    pub fn has_solution(&self) -> bool {
        !matches!(self, Self::Unsolvable | Self::Clash(_))
    }

    pub(super) fn picture(&self) -> Option<&Picture> {
        let own = match self {
            Self::Unsolvable | Self::Solvable(_) => &None,
            Self::Agreed(Agreement { picture, .. })
            | Self::Hints(Hints { picture, .. })
            | Self::Clash(Clash { picture, .. }) => picture,
        };
        own.as_ref().or_else(|| self.answer()?.picture.as_deref())
    }

    fn answer(&self) -> Option<&Answer> {
        match self {
            Self::Solvable(answer) => Some(answer),
            Self::Agreed(Agreement { answer, .. }) | Self::Hints(Hints { answer, .. }) => answer.as_ref(),
            Self::Unsolvable | Self::Clash(_) => None,
        }
    }

    /// With no final line end.
    pub(super) fn text(&self) -> String {
        let board = match (self.picture(), self.answer(), self) {
            (Some(picture), ..) => drawn(picture),
            (_, Some(answer), _) => lines(answer),
            (_, _, Self::Agreed(agreement)) => grid::blocks(&agreement.facts).join("\n\n"),
            _ => String::new(),
        };
        self.around(board)
    }

    /// The words that go before and after `board`, which may be empty.
    pub(super) fn around(&self, board: String) -> String {
        let [before, after] = match self {
            Self::Unsolvable => ["no solution; `pleiad why` shows what clashes".into(), String::new()],
            Self::Solvable(_) => ["nothing clashes: there is a solution".into(), String::new()],
            Self::Agreed(agreement) => [agreement.heading(), agreement.caveat()],
            Self::Hints(hints) => [hints.text(), hints.ending()],
            Self::Clash(clash) => [clash.text(), String::new()],
        };
        let blocks = [printable(&before).into(), board, printable(&after).into()];
        blocks.into_iter().filter(|block| !block.is_empty()).collect::<Vec<_>>().join("\n\n")
    }
}

impl Agreement {
    fn heading(&self) -> String {
        let settled = self.facts.iter().filter(|fact| fact.value().is_some()).count();
        match self.answer {
            Some(_) => "unique".into(),
            None => format!("multiple: all solutions agree on {settled} of {}", counted(self.facts.len(), "place")),
        }
    }

    fn caveat(&self) -> String {
        let Some((first, others)) = self.inexact.split_first() else { return String::new() };
        let others = if others.is_empty() {
            String::new()
        } else {
            format!(" and {}", counted(others.len(), "other open place"))
        };
        format!("{first}{others} may list values that no solution has: they were too many or too hard to try")
    }
}

impl Clash {
    fn text(&self) -> String {
        let count = self.causes.len();
        let claim = match (count, self.is_minimal) {
            (0, _) => ", whatever the givens and the rules".into(),
            (1, _) => ": this cannot hold".into(),
            (_, true) => format!(": these {count} clash, and each of them is needed for that"),
            (_, false) => format!(": these {count} clash, and perhaps fewer of them do"),
        };
        let caveat = match self.stop {
            Some(why) => format!(" (stopped by {why})"),
            None if self.is_minimal => String::new(),
            None => " (--exhaustive goes on to find out)".into(),
        };
        let mut lines = vec![format!("no solution{claim}{caveat}")];
        let at = |Location { file, line, column }: &Location| format!("{file}:{line}:{column}");
        for Cause { kind, says, definition, clue } in &self.causes {
            let clue = clue.as_ref().map(|clue| format!(", clue at {}", at(clue))).unwrap_or_default();
            lines.push(format!("- {says}\n    {kind} at {}{clue}", at(definition)));
        }
        lines.join("\n")
    }
}
