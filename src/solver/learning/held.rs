//! Learned facts that are set above the level at which they follow.
//!
//! On a large, loose board a conflict seldom involves the thousands of decisions just before it. Going
//! back past them all, only to take them again, would make a search quadratic. So it goes back one
//! level, and sets the fact again whenever it is undone for as long as its reasons stand.

use super::analysis::Lesson;
use crate::kernel::{BoolVar, Reason};

/// A jump of more levels than this is not made.
const FAR: usize = 100;

/// A lesson that spans more levels than this is about much of the board, and is worth the jump.
const LOCAL_GLUE: u32 = 4;

/// If so many facts in a row lead straight to a conflict, the cause does lie far back.
const MOST_IN_A_ROW: u32 = 3;

#[derive(Clone, Copy)]
pub(super) struct Fact {
    pub literal: BoolVar,
    pub reason: Reason,
    /// The level at which it follows.
    pub level: usize,
}

#[derive(Default)]
pub(super) struct Held {
    /// Each with the level at which it is set, in rising order of that.
    set: Vec<(Fact, usize)>,
    undone: Vec<Fact>,
    in_a_row: u32,
    /// How many decisions there had been at the latest conflict.
    decisions: u64,
}

impl Held {
    /// The level to go back to with `lesson`, after so many `decisions` in all.
    pub fn landing(&mut self, &Lesson { level, top, glue }: &Lesson, decisions: u64) -> usize {
        let is_in_a_row = std::mem::replace(&mut self.decisions, decisions) == decisions;
        self.in_a_row = if is_in_a_row { self.in_a_row + 1 } else { 0 };
        if top > level + FAR && glue <= LOCAL_GLUE && self.in_a_row < MOST_IN_A_ROW { top - 1 } else { level }
    }

    /// Notes that `fact` is being set at the level `now`.
    pub fn hold(&mut self, fact: Fact, now: usize) {
        self.set.extend((now > fact.level).then_some((fact, now)));
    }

    #[inline]
    pub fn backtrack(&mut self, level: usize) {
        while let Some((fact, _)) = self.set.pop_if(|(_, set_at)| *set_at > level) {
            self.undone.push(fact);
        }
        self.undone.retain(|fact| fact.level <= level);
    }

    /// A fact that has to be set again.
    #[inline]
    pub fn next_undone(&mut self) -> Option<Fact> {
        self.undone.pop()
    }

    pub fn has_undone(&self) -> bool {
        !self.undone.is_empty()
    }
}
