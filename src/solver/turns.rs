//! Optimising by learning and by backtracking in turn, since either can be hopeless where the other is quick.

use super::Stats;
use super::search::{Progress, Search, Step};
use crate::expr::Expr;
use crate::kernel::Stop;
use crate::model::{Error, Solution};

/// Learning goes alone for this many dead ends, and after that a turn is this many.
const HEAD_START: u64 = 4000;
const TURN: u64 = 500;

/// While backtracking expects to need more than this many times the work that it has had, it gets a small share.
const HOPELESS: u64 = 1000;
const SMALL_SHARE: u64 = 16;

type Start<'m> = Box<dyn FnOnce() -> Result<Box<dyn Search>, Error> + 'm>;

/// Each search improves on the solutions of both. Whichever ends first has shown that the latest is optimal.
pub(super) struct Turns<'m> {
    /// Learning, and then backtracking once it has been started.
    searches: Vec<Box<dyn Search>>,
    start_backtracking: Option<Start<'m>>,
    current: usize,
    objective: &'m Expr,
    best: Option<i64>,
}

impl<'m> Turns<'m> {
    pub fn new(learning: Box<dyn Search>, start_backtracking: Start<'m>, objective: &'m Expr) -> Self {
        let (searches, start_backtracking) = (vec![learning], Some(start_backtracking));
        Self { searches, start_backtracking, current: 0, objective, best: None }
    }

    fn choose(&mut self) -> Result<usize, Stop> {
        if self.searches[0].stats().conflicts >= HEAD_START {
            match self.start_backtracking.take().map(|start| start()) {
                Some(Ok(mut backtracking)) => {
                    self.best.into_iter().for_each(|best| backtracking.outdo(best));
                    self.searches.push(backtracking);
                }
                Some(Err(Error::Stopped(stop))) => return Err(stop),
                // Learning took the model, so it can go on with it.
                _ => {}
            }
        }
        let [learning, backtracking] = &self.searches[..] else { return Ok(0) };
        let own = backtracking.progress();
        let weight = if own.work_left() / HOPELESS > own.work { SMALL_SHARE } else { 1 };
        Ok(usize::from(own.work * weight < learning.progress().work))
    }

    /// Tells the other search of the solution that the current one is at.
    fn share(&mut self) {
        self.best = Solution::of_words(self.searches[self.current].words()).evaluate(self.objective);
        if let Some((other, best)) = self.searches.get_mut(1 - self.current).zip(self.best) {
            other.outdo(best);
        }
    }
}

impl Search for Turns<'_> {
    fn advance(&mut self, conflict_limit: u64) -> Result<Step, Stop> {
        loop {
            self.current = self.choose()?;
            let left = conflict_limit.saturating_sub(self.stats().conflicts);
            let search = &mut self.searches[self.current];
            match search.advance(search.stats().conflicts + left.min(TURN))? {
                Step::Solution => {
                    self.share();
                    return Ok(Step::Solution);
                }
                Step::Paused if left > TURN => {}
                step => return Ok(step),
            }
        }
    }

    fn words(&mut self) -> &[u64] {
        self.searches[self.current].words()
    }

    fn stats(&self) -> Stats {
        let total = |part: fn(Stats) -> u64| self.searches.iter().map(|search| part(search.stats())).sum();
        Stats { nodes: total(|own| own.nodes), conflicts: total(|own| own.conflicts), ..self.searches[0].stats() }
    }

    fn progress(&self) -> Progress {
        Progress { work: self.searches.iter().map(|search| search.progress().work).sum(), share_done: 0.0 }
    }

    fn running(&self) -> Option<usize> {
        self.searches[self.current].running()
    }
}
