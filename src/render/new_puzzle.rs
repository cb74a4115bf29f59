//! What `generate` has to say.

use super::Answer;
use super::text::drawn;
use crate::kernel::Stop;
use crate::picture::Picture;

pub struct NewPuzzle {
    pub text: String,
    /// This and the picture are made only if they are to be shown, which they then are in place of the text.
    pub link: Option<String>,
    pub picture: Option<Picture>,
    /// Left out where nothing shows it.
    pub answer: Option<Answer>,
    pub seed: u64,
    pub is_minimal: bool,
    /// The limit that ended the erasing of clues.
    pub stop: Option<Stop>,
}

impl NewPuzzle {
    pub(super) fn text(&self) -> String {
        let plain = || self.link.as_ref().unwrap_or(&self.text).trim_end_matches('\n').to_owned();
        self.picture.as_ref().map_or_else(plain, drawn)
    }

    pub fn remark(&self) -> Option<String> {
        self.stop.map(|why| format!("best so far: unique, but some clues may be spare (stopped by {why})"))
    }
}

/// Why a seed gave no puzzle.
#[derive(Clone, Copy)]
pub enum NoPuzzle {
    Impossible,
    GivenUp,
    Stopped(Stop),
}
