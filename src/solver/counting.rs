//! Whether a count is made by a search or by a sweep.
//!
//! Either can be hopeless where the other is instant, so they take turns, by counted work. The
//! search goes first. The sweep gets a small share of the work, and all that it needs once it
//! expects to end well before the search does.

use num_bigint::BigUint;

use super::search::{Checked, Task};
use super::sweep::{Budget, Sweep};
use super::{Method, Solver};
use crate::model::Error;

/// The solutions, or the dead ends, of the search's first turn. Each turn is half as long again.
const FIRST_TURN: u64 = 64;

/// About what setting up a sweep costs for each variable and each constraint.
const SETUP: u64 = 1500;

/// A sweep that is unlikely to help may cost one part in this many of the search.
const SMALL_SHARE: u64 = 64;

/// A search that has found this many solutions will have to find every one. Until then, it may end at any moment.
const PLENTY: u64 = 32;

impl<'m> Solver<'m> {
    /// Leaves the count in `total` or, after an error, the solutions found so far.
    pub(super) fn count_into(&mut self, total: &mut BigUint) -> Result<(), Error> {
        let mut sweep = None;
        if self.method == Method::Sweep && self.sweep_into(total, &mut sweep, Budget::UNLIMITED)? {
            return Ok(());
        }
        let mut search = self.start(Task::Count)?;
        let (mut found, mut turn) = (0, if self.method == Method::Auto { FIRST_TURN } else { u64::MAX });
        loop {
            let is_over = search.count(&mut found, turn);
            (*total, self.stats) = (search.search.multiplicity() * found, search.stats());
            if is_over? {
                return Ok(());
            }
            if let Some(budget) = self.budget(&search, found)
                && self.sweep_into(total, &mut sweep, budget)?
            {
                return Ok(());
            }
            turn = turn.saturating_add(turn / 2);
        }
    }

    /// Starts or resumes the sweep, and says whether it has finished.
    fn sweep_into(
        &mut self,
        total: &mut BigUint,
        sweep: &mut Option<Sweep<'m>>,
        budget: Budget,
    ) -> Result<bool, Error> {
        let sweep = match sweep {
            Some(sweep) => sweep,
            None => sweep.insert(Sweep::new(self.model, &self.limits, false)?),
        };
        let Some(count) = sweep.run(budget)? else { return Ok(false) };
        (*total, self.stats) = (count, sweep.stats());
        Ok(true)
    }

    /// What the sweep may have spent by now, if it is worth setting up.
    fn budget(&self, search: &Checked, found: u64) -> Option<Budget> {
        let progress = search.search.progress();
        let (work, left) = (progress.work, progress.work_left());
        let setup = SETUP * (self.model.variables.len() + self.model.constraint_count()) as u64;
        // The search's own estimate can be far too gloomy, so the sweep is never trusted with much more than it has had.
        let trust = work.saturating_mul(if found < PLENTY { 2 } else { 32 });
        (left / SMALL_SHARE > setup && trust > 2 * setup).then(|| Budget {
            free: (work / SMALL_SHARE).max(trust.min(left / SMALL_SHARE).min(8 * setup)),
            to_finish: trust.min(left / 2),
        })
    }
}
