//! One backtracking search on many threads, with the results of one thread.
//!
//! A *piece* is the branches left at one node. A worker searches a piece for one turn, and hands back
//! a piece for each node at which it has branches left. Those take its place in a list that is in the
//! order of the search, and the first pieces of the list are always the next to go out. So no tree is
//! too lopsided to share, and solutions come in their usual order with little to hold back.
//!
//! A better bound changes the tree from there on. So workers only find where the next improvement is,
//! and the caller's own search takes up from there.

mod agenda;
mod board;
mod pace;
mod worker;

use std::panic::resume_unwind;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::vec;

use super::bookmark::Bookmark;
use super::search::{Job, Tally};
use crate::kernel::{Cancel, Limits};
use crate::model::{Error, Solution};
use agenda::Find;
use board::{Board, Bulletin};
use worker::Brief;

pub(crate) use pace::Pace;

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

pub(super) struct Crew {
    board: Arc<Board>,
    workers: Vec<JoinHandle<()>>,
    /// The solutions that come next.
    ready: vec::IntoIter<Solution>,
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
        let (threads, dismissal) = (shares as usize - 1, Cancel::default());
        let board = Arc::new(Board::new(threads * pace.most_listed as usize));
        let own = Limits { memory: Some(cap / shares - held_back), cancel: Some(dismissal.clone()), deadline: None };
        let brief = Arc::new(Brief::new(job, own, pace));
        let spawn = |_| {
            let (brief, board) = (Arc::clone(&brief), Arc::clone(&board));
            worker_thread().spawn(move || brief.serve(&board)).ok()
        };
        let (workers, limits) = ((0..threads).map_while(spawn).collect(), limits.clone());
        let crew = Self { board, workers, ready: Default::default(), dismissal, limits, pace, tally: Tally::default() };
        Some(crew).filter(|crew| crew.workers.len() > 1)
    }

    /// Takes on all that `bookmark` has left.
    pub fn take_over(&self, bookmark: Bookmark) {
        self.board.post(bookmark);
    }

    /// The share of the tree that is done, unless the crew has no work.
    pub fn share_done(&self) -> Option<f64> {
        self.board.share_done()
    }

    pub fn wait(&mut self) -> Result<News, Error> {
        self.limits.check(0)?;
        if let Some(solution) = self.ready.next() {
            return Ok(News::Solution(solution));
        }
        let visit = self.board.visit(self.pace.turn.max(self.tally.work / 16));
        let Bulletin { find, is_exhausted, tally } = visit.unwrap_or_else(|panic| resume_unwind(panic))?;
        self.tally = tally;
        match find {
            Some(Find::Improvement(bookmark)) => return Ok(News::Improvement(bookmark)),
            Some(Find::Solutions(solutions)) => self.ready = solutions.into_iter(),
            None => {}
        }
        Ok(if is_exhausted { News::Exhausted } else { News::Nothing })
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        self.dismissal.cancel();
        self.board.dismiss();
        // A worker catches its own panics, so there is nothing to learn from how it ended.
        self.workers.drain(..).for_each(|worker| drop(worker.join()));
    }
}
