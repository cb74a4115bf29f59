//! Whether a count is made by a search or by a sweep.
//!
//! Either can be hopeless where the other is instant, so they take turns, by counted work. The
//! search goes first. The sweep gets a small share of the work, and all that it needs once it
//! expects to end well before the search does.

use std::cell::OnceCell;

use num_bigint::BigUint;

use super::run::Run;
use super::search::{Progress, Task};
use super::shard::{AnyOf, Subproblem};
use super::sweep::{Budget, Sweep};
use super::{Method, Snapshot, Solver};
use crate::kernel::State;
use crate::model::{Error, Model};

/// The solutions, or the dead ends, of the search's first turn. Each turn is half as long again.
const FIRST_TURN: u64 = 64;

/// Costs in the sweep's units of work: of a search's unit, of a node's propagation besides, and of
/// setting up a sweep, in all and for each variable and constraint.
const SEARCH_UNIT: u64 = 3;
const NODE: u64 = 200;
const SETUP: u64 = 80_000;
const SETUP_EACH: u64 = 1500;

/// A sweep that is unlikely to help may cost one part in this many of the search.
const SMALL_SHARE: u64 = 128;

/// A search that has found this many solutions will have to find every one. Until then, it may end at any moment.
const PLENTY: u64 = 32;

/// A sweep of some subproblems, which is set up when it is first needed.
struct LazySweep<'m> {
    subproblems: &'m [Subproblem],
    /// The model, with the constraint to lie in one of them.
    narrowed: &'m OnceCell<Model>,
    sweep: Option<Sweep<'m>>,
}

impl<'m> Solver<'m> {
    /// Leaves the count in `total` or, after an error, the solutions found so far.
    pub(super) fn count_into(&mut self, total: &mut BigUint, subproblems: &[Subproblem]) -> Result<(), Error> {
        let narrowed = &OnceCell::new();
        let mut sweep = LazySweep { subproblems, narrowed, sweep: None };
        if self.method == Method::Sweep && self.sweep_into(total, &mut sweep, Budget::UNLIMITED)? {
            return Ok(());
        }
        let mut search = Run::new(self, Task::Count, subproblems);
        let mut turn = if self.method == Method::Auto { FIRST_TURN } else { u64::MAX };
        let mut earlier = cost(&search);
        loop {
            let is_over = search.count(turn);
            (*total, self.stats) = (search.total(), search.stats());
            if is_over? {
                return Ok(());
            }
            let now = cost(&search);
            if let Some(budget) = self.budget(std::mem::replace(&mut earlier, now), now, search.tally().found)
                && self.sweep_into(total, &mut sweep, budget)?
            {
                return Ok(());
            }
            turn = turn.saturating_add(turn / 2);
        }
    }

    /// Starts or resumes the sweep, and says whether it has finished.
    fn sweep_into<'s>(&mut self, total: &mut BigUint, lazy: &mut LazySweep<'s>, budget: Budget) -> Result<bool, Error>
    where
        'm: 's,
    {
        let narrow = || {
            let mut model = self.model.clone();
            model.add(AnyOf(lazy.subproblems.to_vec()));
            model
        };
        let model =
            if lazy.subproblems.iter().any(Vec::is_empty) { self.model } else { lazy.narrowed.get_or_init(narrow) };
        let sweep = match &mut lazy.sweep {
            Some(sweep) => sweep,
            sweep => sweep.insert(Sweep::new(model, &self.limits, false)?),
        };
        let mut reporter = self.reporter();
        let watch = &mut |sweep: &Sweep| {
            let Progress { work, share_done } = sweep.progress();
            if reporter.is_due(work) {
                let (solutions, stats) = (total.clone(), sweep.stats());
                reporter.tell(&Snapshot { share_done: Some(share_done), solutions, objective: None, stats });
            }
        };
        let count = sweep.run_watched(budget, watch);
        if self.method == Method::Sweep || matches!(count, Ok(Some(_))) {
            self.stats = sweep.stats();
        }
        Ok(count?.map(|count| *total = count).is_some())
    }

    /// What the sweep may have spent by now, if it is worth setting up, given the search before and after its turn.
    fn budget(&self, earlier: Progress, now: Progress, found: u64) -> Option<Budget> {
        let (work, left) = (now.work, now.work_left());
        let setup = SETUP + SETUP_EACH * (self.model.variables.len() + self.model.constraint_count()) as u64;
        // The search's estimate can be far too gloomy, so the sweep never gets much more than the search has had.
        let trust = if found < PLENTY { work / 2 } else { work.saturating_mul(32) };
        let small_share = work / SMALL_SHARE;
        if found >= PLENTY && self.is_mostly_small() {
            // First branches that fail at once make a search look nearly done for ever, so its latest pace counts too.
            let turn = work.saturating_sub(earlier.work) as f64;
            let left = left.max((turn * (1.0 - now.share_done) / (now.share_done - earlier.share_done).abs()) as u64);
            let budget = Budget { free: small_share.max(trust.min(8 * setup)), to_finish: trust.min(left) };
            return (trust.min(work.saturating_add(left)) > 2 * setup).then_some(budget);
        }
        // Elsewhere the sweep seldom wins, so it has to promise a wide margin, and its setup must not show.
        let left = left.max(work / 8);
        let budget = Budget { free: small_share, to_finish: trust.min(left / 3) };
        (left / SMALL_SHARE > setup && trust > 8 * setup).then_some(budget)
    }

    /// A model of many small variables is usually a board, where a sweep is at its best.
    fn is_mostly_small(&self) -> bool {
        let Model { variables, store, .. } = self.model;
        2 * variables.iter().filter(|&&x| store.size(x) <= 3).count() > variables.len()
    }
}

/// The search's progress, in the sweep's units of work.
fn cost(search: &Run) -> Progress {
    let (progress, stats) = (search.progress(), search.stats());
    let per_node = if stats.method == Method::Cover { 0 } else { NODE };
    Progress { work: SEARCH_UNIT * progress.work + per_node * stats.nodes, ..progress }
}
