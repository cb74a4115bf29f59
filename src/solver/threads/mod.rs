//! One backtracking search on many threads, with the results of one thread.
//!
//! A *piece* is the branches left at one node. A worker searches a piece for one turn, and hands back
//! a piece for each node at which it has branches left. Those take its place in a list that is in the
//! order of the search, and the first pieces of the list are always the next to go out. So no tree is
//! too lopsided to share, and solutions come in their usual order with little to hold back.
//!
//! A better bound changes the tree from there on. So workers only find where the next improvement is,
//! and the caller's own search takes up from there.

mod pace;
mod worker;

use std::collections::VecDeque;
use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, unbounded};

use super::bookmark::Bookmark;
use super::search::{Job, Tally};
use crate::kernel::{Cancel, Limits};
use crate::model::{Error, Solution};
use worker::{Assignment, Brief, Report};

pub(crate) use pace::Pace;

/// How soon a wait for the workers notices an interrupt.
const PATIENCE: Duration = Duration::from_millis(10);

/// A search is allowed to grow to this many times its size when the threads start.
const GROWTH: u64 = 4;

/// How many threads `asked` stands for: 0 is one for each core.
pub(crate) fn thread_count(asked: usize) -> usize {
    if asked == 0 { thread::available_parallelism().map_or(1, usize::from) } else { asked }
}

/// It has the stack of a main thread, so that what runs on one thread runs on all.
pub(crate) fn worker_thread() -> thread::Builder {
    thread::Builder::new().stack_size(8 << 20)
}

/// What waiting for the workers came to.
pub(super) enum News {
    Solution(Solution),
    /// The way to the next improvement. All other work has been dropped.
    Improvement(Bookmark),
    /// Some work was done, or some time passed.
    Nothing,
    Exhausted,
}

struct Piece {
    bookmark: Arc<Bookmark>,
    depth: usize,
    state: State,
}

enum State {
    Waiting,
    Assigned(u64),
    /// What is held back until all before it is done.
    Listed(VecDeque<Solution>),
    Improved(Bookmark),
}

pub(super) struct Crew {
    pieces: VecDeque<Piece>,
    assignments: Option<Sender<Assignment>>,
    reports: Receiver<thread::Result<Result<Report, Error>>>,
    workers: Vec<JoinHandle<()>>,
    /// How many assignments have been made, and how many of those are out.
    assigned: u64,
    out: usize,
    /// The assignments before this one are no longer wanted.
    first_wanted: Arc<AtomicU64>,
    dismissal: Cancel,
    limits: Limits,
    pace: Pace,
    /// What the workers have done.
    pub tally: Tally,
}

impl Crew {
    /// Starts as many of `threads` as the memory limit and the system allow, unless that is too few to help.
    /// One search of `job` holds `search_bytes`.
    pub fn start(job: Job, threads: usize, search_bytes: usize, limits: &Limits, pace: Pace) -> Option<Self> {
        let held_back = 4 * pace.most_listed * job.solution_bytes();
        let cap = limits.memory_cap();
        // The caller's own search keeps a share too.
        let shares = (cap / (GROWTH * search_bytes as u64 + held_back).max(1)).min((threads as u64).saturating_add(1));
        if shares < 3 {
            return None;
        }
        let (first_wanted, dismissal) = (Arc::default(), Cancel::default());
        let own = Limits { memory: Some(cap / shares - held_back), cancel: Some(dismissal.clone()), deadline: None };
        let brief = Arc::new(Brief::new(job, own, pace, Arc::clone(&first_wanted)));
        let ((assignments, inbox), (outbox, reports)) = (unbounded(), unbounded());
        let spawn = |_| {
            let (brief, inbox, outbox) = (Arc::clone(&brief), inbox.clone(), outbox.clone());
            worker_thread().spawn(move || brief.serve(&inbox, &outbox)).ok()
        };
        let crew = Self {
            workers: (1..shares).map_while(spawn).collect(),
            pieces: VecDeque::new(),
            assignments: Some(assignments),
            reports,
            assigned: 0,
            out: 0,
            first_wanted,
            dismissal,
            limits: limits.clone(),
            pace,
            tally: Tally::default(),
        };
        Some(crew).filter(|crew| crew.workers.len() > 1)
    }

    /// Takes on all that `bookmark` has left.
    pub fn take_over(&mut self, bookmark: Bookmark) {
        self.insert(0, bookmark, 0);
        self.assign();
    }

    /// The share of the tree that is done, unless the crew has no work.
    pub fn share_done(&self) -> Option<f64> {
        self.pieces.front().map(|piece| piece.bookmark.share_before(piece.depth))
    }

    pub fn wait(&mut self) -> Result<News, Error> {
        self.limits.check(0)?;
        while let Ok(report) = self.reports.try_recv() {
            self.accept(report)?;
        }
        self.assign();
        match self.pieces.front_mut().map(|piece| &mut piece.state) {
            None => return Ok(News::Exhausted),
            Some(State::Listed(solutions)) => match solutions.pop_front() {
                Some(solution) => return Ok(News::Solution(solution)),
                None => drop(self.pieces.pop_front()),
            },
            Some(State::Improved(bookmark)) => {
                let news = News::Improvement(bookmark.clone());
                self.pieces.clear();
                self.first_wanted.store(self.assigned, Ordering::Relaxed);
                return Ok(news);
            }
            Some(State::Waiting | State::Assigned(_)) => match self.reports.recv_timeout(PATIENCE) {
                Ok(report) => self.accept(report).map(|()| self.assign())?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => unreachable!("a worker reports why it ends"),
            },
        }
        Ok(News::Nothing)
    }

    /// Hands out the first waiting pieces, enough to keep the workers busy while the caller is.
    fn assign(&mut self) {
        let most_out = 3 * self.workers.len();
        let mut room = self.pace.most_listed as usize * self.workers.len();
        for piece in &mut self.pieces {
            if self.out >= most_out || room == 0 {
                break;
            }
            match &piece.state {
                State::Waiting => {
                    let assignment =
                        Assignment { number: self.assigned, bookmark: Arc::clone(&piece.bookmark), depth: piece.depth };
                    piece.state = State::Assigned(self.assigned);
                    (self.assigned, self.out) = (self.assigned + 1, self.out + 1);
                    // This fails only when every worker has ended, and then their reports say why.
                    let _ = self.assignments.as_ref().map(|assignments| assignments.send(assignment));
                }
                // A short list weighs more than its length, to keep this loop short.
                State::Listed(solutions) => room = room.saturating_sub(solutions.len() + 64),
                State::Assigned(_) => {}
                State::Improved(_) => break,
            }
        }
    }

    fn accept(&mut self, report: thread::Result<Result<Report, Error>>) -> Result<(), Error> {
        let Report { number, tally, solutions, mut rest } = report.unwrap_or_else(|panic| resume_unwind(panic))?;
        (self.tally, self.out) = (self.tally + tally, self.out - 1);
        let is_its_piece = |piece: &Piece| matches!(piece.state, State::Assigned(assigned) if assigned == number);
        let Some(at) = self.pieces.iter().position(is_its_piece) else { return Ok(()) };
        let piece = self.pieces.remove(at).expect("it has just been found");
        // The worker was not told what is left above its piece.
        rest.forks.iter_mut().zip(&piece.bookmark.forks[..piece.depth]).for_each(|(fork, known)| *fork = *known);
        if rest.is_at_solution {
            self.pieces.insert(at, Piece { state: State::Improved(rest), ..piece });
            return Ok(());
        }
        self.insert(at, rest, piece.depth);
        if !solutions.is_empty() {
            self.pieces.insert(at, Piece { state: State::Listed(solutions.into()), ..piece });
        }
        Ok(())
    }

    /// Puts in at `at` a piece for each depth of `bookmark` from `top` down.
    fn insert(&mut self, at: usize, bookmark: Bookmark, top: usize) {
        let bookmark = Arc::new(bookmark);
        for (at, depth) in (at..).zip(bookmark.open_depths().take_while(|&depth| depth >= top)) {
            self.pieces.insert(at, Piece { bookmark: Arc::clone(&bookmark), depth, state: State::Waiting });
        }
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        self.dismissal.cancel();
        self.first_wanted.store(u64::MAX, Ordering::Relaxed);
        self.assignments = None;
        // A worker catches its own panics, so there is nothing to learn from how it ended.
        self.workers.drain(..).for_each(|worker| drop(worker.join()));
    }
}
