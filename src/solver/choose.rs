//! Which method a task gets. The choice goes by counted work, never by the clock, so results repeat.

use num_bigint::BigUint;

use super::bookmark::Divisible;
use super::depth_first::DepthFirst;
use super::learning::Learning;
use super::search::{Job, Progress, Search, Step, Task};
use super::{Method, Stats, cover};
use crate::kernel::{Limits, Meter, Network, Stop};
use crate::model::{Error, Layout, Lowering, Solution};

/// Backtracking that meets this many dead ends with no more than [`FEW`] solutions hands over to learning.
const TRIAL: u64 = 20_000;
const FEW: usize = 16;

pub(super) fn search<'m>(job: Job<'m>, limits: &Limits) -> Result<Box<dyn Search + 'm>, Error> {
    let Job { model, task, method, .. } = job;
    let method = if method == Method::Sweep { Method::Auto } else { method };
    let is_hinted = model.has_hints() && !matches!(task, Task::Ordered);
    let learns_at_once = match method {
        Method::Auto => matches!(task, Task::Find | Task::Improve { .. }) && !is_hinted,
        _ => method == Method::Learning,
    };
    if learns_at_once {
        return Ok(Box::new(learning(job, limits, Vec::new())?));
    }
    let mut meter = Meter::new(limits.clone());
    let (network, layout) = lower(job, false, &mut meter)?;
    let may_cover = matches!(task, Task::Find | Task::List | Task::Count) && layout.is_determined;
    let wants_cover = method == Method::Cover || (method == Method::Auto && !is_hinted);
    // Learning seldom pays on an exhaustive search of a few large domains, or where the author chose the order.
    let may_learn = match task {
        Task::Find | Task::Ordered => true,
        _ => {
            !is_hinted
                && 2 * layout.answers.iter().filter(|&&x| crate::kernel::State::size(&network.store, x) <= 2).count()
                    > layout.answers.len()
        }
    };
    let cover =
        if may_cover && wants_cover { cover::search(&network, matches!(task, Task::Count), &meter) } else { None };
    let first = cover.unwrap_or_else(|| Box::new(DepthFirst::new(network, layout, task, meter)));
    if method != Method::Auto || !may_learn {
        return Ok(first);
    }
    Ok(Box::new(Trial {
        search: first,
        seen: Some(Vec::new()),
        earlier: Stats::default(),
        earlier_work: 0,
        job,
        limits: limits.clone(),
    }))
}

fn lower(job: Job, learning: bool, meter: &mut Meter) -> Result<(Network, Layout), Error> {
    let (mut network, layout) =
        job.model.lower(Lowering { learning, objective: job.task.expression(), shown: &[] }, meter)?;
    for atom in job.within {
        network.prune(|store| store.set_bounds(atom.x, atom.low, atom.high));
    }
    Ok((network, layout))
}

fn learning(job: Job, limits: &Limits, seen: Vec<Solution>) -> Result<Learning, Error> {
    let mut meter = Meter::new(limits.clone());
    let (network, layout) = lower(job, true, &mut meter)?;
    Ok(Learning::new(network, layout, job.task, meter, seen))
}

/// Backtracks at first, and learns if solutions turn out to be scarce.
struct Trial<'m> {
    search: Box<dyn Search>,
    /// The solutions so far, until the trial is over.
    seen: Option<Vec<Solution>>,
    earlier: Stats,
    earlier_work: u64,
    job: Job<'m>,
    limits: Limits,
}

impl Search for Trial<'_> {
    fn advance(&mut self, conflict_limit: u64) -> Result<Step, Stop> {
        let Some(mut seen) = self.seen.take() else {
            return self.search.advance(conflict_limit.saturating_sub(self.earlier.conflicts));
        };
        let step = self.search.advance(conflict_limit.min(TRIAL))?;
        if step == Step::Paused && conflict_limit > TRIAL {
            if self.search.multiplicity() == 1u32.into() {
                match learning(self.job, &self.limits, seen) {
                    Ok(learning) => {
                        let earlier = std::mem::replace(&mut self.search, Box::new(learning));
                        (self.earlier, self.earlier_work) = (earlier.stats(), earlier.progress().work);
                    }
                    Err(Error::Stopped(stop)) => return Err(stop),
                    // Backtracking took the model, so it can go on with it.
                    Err(_) => {}
                }
            }
            return self.advance(conflict_limit);
        }
        seen.extend((step == Step::Solution).then(|| Solution::new(self.job.model, self.search.words())));
        self.seen = Some(seen).filter(|seen| seen.len() <= FEW);
        Ok(step)
    }

    fn words(&mut self) -> &[u64] {
        self.search.words()
    }

    fn stats(&self) -> Stats {
        let now = self.search.stats();
        Stats { nodes: now.nodes + self.earlier.nodes, conflicts: now.conflicts + self.earlier.conflicts, ..now }
    }

    fn progress(&self) -> Progress {
        let now = self.search.progress();
        Progress { work: now.work + self.earlier_work, ..now }
    }

    fn multiplicity(&self) -> BigUint {
        self.search.multiplicity()
    }

    fn divisible(&mut self) -> Option<&mut dyn Divisible> {
        self.search.divisible().filter(|_| self.seen.is_none())
    }

    fn running(&self) -> Option<usize> {
        self.search.running()
    }
}
