//! What `check --redundant` has to say.

use serde::Serialize;

use super::text::drawn;
use super::{Answer, printable};
use crate::definition::counted;
use crate::kernel::Stop;
use crate::picture::Picture;

/// The clues that a unique instance does not need.
pub struct Redundancy {
    pub answer: Answer,
    pub clues: Vec<SpareClue>,
    /// Whether the input can leave any of its clues out at all.
    pub has_optional_clues: bool,
    /// The unsolved puzzle, with those clues highlighted.
    pub picture: Option<Picture>,
    pub stop: Option<Stop>,
}

#[derive(Serialize)]
pub struct SpareClue {
    pub name: String,
    pub value: String,
    pub line: usize,
    pub column: usize,
}

impl Redundancy {
    pub(super) fn text(&self) -> String {
        let picture = self.picture.as_ref().map(|picture| format!("\n\n{}", drawn(picture)));
        self.words() + &picture.unwrap_or_default()
    }

    pub(super) fn words(&self) -> String {
        let count = counted(self.clues.len(), "clue");
        let mut lines = vec![match (self.stop, self.clues.len()) {
            (Some(why), _) => format!("unique, and at least {count} can each be dropped (stopped by {why})"),
            (None, 0) if !self.has_optional_clues => "unique, and its input has no clue that could be left out".into(),
            (None, 0) => "unique, and every clue is needed".into(),
            (None, 1) => "unique, and 1 clue can be dropped:".into(),
            (None, _) => format!("unique, and {count} can each be dropped:"),
        }];
        for SpareClue { name, value, line, column } in &self.clues {
            lines.push(printable(&format!("  {name} = {value}, at line {line}, column {column}")).into());
        }
        lines.join("\n")
    }
}
