//! What the workers and their caller share.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::agenda::{Agenda, Find, Piece};
use crate::model::{Error, Solution};
use crate::solver::bookmark::Bookmark;
use crate::solver::search::Tally;

/// How soon a wait for the workers ends, so that the caller can look at the limits.
const PATIENCE: Duration = Duration::from_millis(10);

/// The workers rest once the caller has been busy elsewhere for this long, as with a sweep.
const ABSENCE: Duration = Duration::from_millis(100);

/// What came of one turn.
pub(super) struct Report {
    pub tally: Tally,
    pub solutions: Vec<Solution>,
    pub rest: Bookmark,
}

pub(super) struct Board {
    state: Mutex<State>,
    has_work: Condvar,
    has_news: Condvar,
    /// The assignments before this one are no longer wanted.
    first_wanted: AtomicU64,
    /// The solutions that may be kept back.
    room: usize,
}

struct State {
    agenda: Agenda,
    tally: Tally,
    /// The error or the panic that first ended a worker.
    failure: Option<thread::Result<Error>>,
    /// When the caller last looked in, and the work at which it wants to be woken.
    visited: Instant,
    alarm: u64,
}

/// Where the workers have got to.
pub(super) struct Bulletin {
    pub find: Option<Find>,
    pub is_exhausted: bool,
    pub tally: Tally,
}

impl Board {
    const DISMISSED: u64 = u64::MAX;

    pub fn new(room: usize) -> Self {
        let (agenda, tally) = Default::default();
        let state = Mutex::new(State { agenda, tally, failure: None, visited: Instant::now(), alarm: 0 });
        Self { state, has_work: Condvar::new(), has_news: Condvar::new(), first_wanted: AtomicU64::new(0), room }
    }

    /// No constraint's code runs under the lock, and a panic there is passed on as any other.
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn post(&self, bookmark: Bookmark) {
        self.lock().agenda.insert(0, bookmark, 0);
    }

    pub fn share_done(&self) -> Option<f64> {
        self.lock().agenda.share_done()
    }

    /// Waits a moment for news, or until `work` more has been done.
    pub fn visit(&self, work: u64) -> thread::Result<Result<Bulletin, Error>> {
        let mut state = self.lock();
        (state.visited, state.alarm) = (Instant::now(), state.tally.work + work);
        self.has_work.notify_one();
        if !state.agenda.has_news() && state.failure.is_none() {
            state = self.has_news.wait_timeout(state, PATIENCE).unwrap_or_else(PoisonError::into_inner).0;
        }
        if let Some(failure) = state.failure.take() {
            return failure.map(Err);
        }
        let (is_exhausted, find) = (state.agenda.is_empty(), state.agenda.take_find());
        if matches!(find, Some(Find::Improvement(_))) {
            self.first_wanted.store(state.agenda.assigned, Ordering::Relaxed);
        }
        Ok(Ok(Bulletin { find, is_exhausted, tally: state.tally }))
    }

    pub fn dismiss(&self) {
        let _no_worker_is_about_to_wait = self.lock();
        self.first_wanted.store(Self::DISMISSED, Ordering::Relaxed);
        self.has_work.notify_all();
    }

    /// Waits for a piece and the number of its assignment, unless the workers are dismissed.
    pub fn assign(&self) -> Option<(u64, Piece)> {
        let mut state = self.lock();
        while self.first_wanted.load(Ordering::Relaxed) != Self::DISMISSED {
            if state.visited.elapsed() < ABSENCE
                && let Some(assignment) = state.agenda.assign(self.room)
            {
                // Each worker that finds a piece wakes one more.
                self.has_work.notify_one();
                return Some(assignment);
            }
            state = self.has_work.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }

    pub fn is_wanted(&self, number: u64) -> bool {
        number >= self.first_wanted.load(Ordering::Relaxed)
    }

    pub fn settle(&self, number: u64, Report { tally, solutions, rest }: Report) {
        let mut state = self.lock();
        state.tally = state.tally + tally;
        state.agenda.settle(number, solutions, rest);
        if state.agenda.has_news() || state.tally.work >= state.alarm {
            self.has_news.notify_one();
        }
    }

    /// The worker's piece stays on the agenda, so the search can never seem complete.
    pub fn fail(&self, failure: thread::Result<Error>) {
        self.lock().failure.get_or_insert(failure);
        self.has_news.notify_one();
    }
}
