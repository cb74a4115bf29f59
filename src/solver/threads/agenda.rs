//! The pieces of a search that are still to do or to report, in the order of the search.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::model::Solution;
use crate::solver::bookmark::Bookmark;

/// The branches that `bookmark` has left at `depth`.
#[derive(Clone)]
pub(super) struct Piece {
    pub bookmark: Arc<Bookmark>,
    pub depth: usize,
}

/// What a piece held, which is kept back until all before it is done.
pub(super) enum Find {
    Solutions(Vec<Solution>),
    /// The way to a better solution.
    Improvement(Bookmark),
}

enum State {
    Waiting,
    Assigned(u64),
    Found(Find),
}

#[derive(Default)]
pub(super) struct Agenda {
    entries: VecDeque<(Piece, State)>,
    /// How many assignments have been made. That numbers the next.
    pub assigned: u64,
}

impl Agenda {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn share_done(&self) -> Option<f64> {
        self.entries.front().map(|(piece, _)| piece.bookmark.share_before(piece.depth))
    }

    /// Puts in at `at` a piece for each depth of `bookmark` from `top` down.
    pub fn insert(&mut self, at: usize, bookmark: Bookmark, top: usize) {
        let bookmark = Arc::new(bookmark);
        for (at, depth) in (at..).zip(bookmark.open_depths().take_while(|&depth| depth >= top)) {
            self.entries.insert(at, (Piece { bookmark: Arc::clone(&bookmark), depth }, State::Waiting));
        }
    }

    /// The first waiting piece, unless it lies past an improvement or past `room` solutions that are kept back.
    pub fn assign(&mut self, mut room: usize) -> Option<(u64, Piece)> {
        for (piece, state) in &mut self.entries {
            match state {
                State::Waiting => {
                    *state = State::Assigned(self.assigned);
                    self.assigned += 1;
                    return Some((self.assigned - 1, piece.clone()));
                }
                State::Assigned(_) => {}
                // A short list weighs more than its length, to keep this loop short.
                State::Found(Find::Solutions(solutions)) => room = room.checked_sub(solutions.len() + room / 64)?,
                State::Found(Find::Improvement(_)) => break,
            }
        }
        None
    }

    /// Replaces the piece of an assignment, if that is still wanted, by what was found in it and what is left of it.
    pub fn settle(&mut self, number: u64, solutions: Vec<Solution>, mut rest: Bookmark) {
        let is_its_own =
            |(_, state): &(Piece, State)| matches!(*state, State::Assigned(assigned) if assigned == number);
        let Some(at) = self.entries.iter().position(is_its_own) else { return };
        let (piece, _) = self.entries.remove(at).expect("it has just been found");
        // The worker was not told what is left above its piece.
        rest.forks.iter_mut().zip(&piece.bookmark.forks[..piece.depth]).for_each(|(fork, known)| *fork = *known);
        if rest.is_at_solution {
            return self.entries.insert(at, (piece, State::Found(Find::Improvement(rest))));
        }
        self.insert(at, rest, piece.depth);
        if !solutions.is_empty() {
            self.entries.insert(at, (piece, State::Found(Find::Solutions(solutions))));
        }
    }

    /// Whether there is something to report: the next find, or that there is no more.
    pub fn has_news(&self) -> bool {
        self.entries.front().is_none_or(|(_, state)| matches!(state, State::Found(_)))
    }

    /// The next find, if nothing before it is left to do. An improvement makes all the rest out of date.
    pub fn take_find(&mut self) -> Option<Find> {
        let (_, state) = self.has_news().then(|| self.entries.pop_front())??;
        let State::Found(find) = state else { return None };
        if matches!(find, Find::Improvement(_)) {
            self.entries.clear();
        }
        Some(find)
    }
}
