//! Which method a task gets. The choice goes by counted work, never by the clock, so results repeat.

use fastrand::Rng;
use num_bigint::BigUint;

use super::bookmark::Divisible;
use super::depth_first::DepthFirst;
use super::learning::Learning;
use super::search::{Job, Progress, Search, Step, Task};
use super::turns::Turns;
use super::{Method, Stats, cover};
use crate::kernel::{Limits, Meter, Network, State, Stop};
use crate::model::{Error, Layout, Lowering, Solution};

/// Backtracking that meets this many dead ends with no more than [`FEW`] solutions hands over to learning.
const TRIAL: u64 = 20_000;
const FEW: usize = 16;

/// A dive into a long permutation tends to succeed at once or never. So this many are tried, of so many dead ends each.
const DIVES: u64 = 12;
const DIVE: u64 = 300;

pub(super) fn search<'m>(job: Job<'m>, limits: &Limits) -> Result<Box<dyn Search + 'm>, Error> {
    let Job { model, task, method, .. } = job;
    let method = if method == Method::Sweep { Method::Auto } else { method };
    let is_hinted = model.has_hints() && !matches!(task, Task::Ordered);
    let learns_at_once = match method {
        Method::Auto => matches!(task, Task::Find | Task::Improve { .. }) && !is_hinted,
        _ => method == Method::Learning,
    };
    if learns_at_once {
        return starting_to_learn(Job { method, ..job }, limits);
    }
    let mut meter = Meter::new(limits.clone());
    let (network, layout) = lower(job, false, &mut meter)?;
    let may_cover = matches!(task, Task::Find | Task::List | Task::Count) && layout.is_determined;
    let wants_cover = method == Method::Cover || (method == Method::Auto && !is_hinted);
    // Learning seldom pays on an exhaustive search of a few large domains, or where the author chose the order.
    let may_learn = match task {
        Task::Find | Task::Ordered => true,
        _ => !is_hinted && is_mostly_boolean(&network, &layout),
    };
    let cover =
        if may_cover && wants_cover { cover::search(&network, matches!(task, Task::Count), &meter) } else { None };
    let first = cover.unwrap_or_else(|| Box::new(DepthFirst::new(network, layout, task, meter)));
    if method != Method::Auto || !may_learn {
        return Ok(first);
    }
    Ok(Box::new(Trial::new(first, job, limits, 0)))
}

/// Learning, with the help of backtracking where that is often the quicker.
fn starting_to_learn<'m>(job: Job<'m>, limits: &Limits) -> Result<Box<dyn Search + 'm>, Error> {
    let mut meter = Meter::new(limits.clone());
    let (network, layout) = lower(job, true, &mut meter)?;
    let is_auto = job.method == Method::Auto;
    if is_auto && matches!(job.task, Task::Find) && layout.has_long_permutation {
        return Ok(Box::new(Trial::new(backtracking(job, limits, None)?, job, limits, DIVES)));
    }
    let may_take_turns = is_auto && matches!(job.task, Task::Improve { .. }) && !is_mostly_boolean(&network, &layout);
    let (learning, limits) = (Box::new(Learning::new(network, layout, job.task, meter, Vec::new())), limits.clone());
    Ok(match job.task {
        Task::Improve { objective, .. } if may_take_turns => {
            Box::new(Turns::new(learning, Box::new(move || backtracking(job, &limits, None)), objective))
        }
        _ => learning,
    })
}

fn is_mostly_boolean(network: &Network, layout: &Layout) -> bool {
    2 * layout.answers.iter().filter(|&&x| network.store.size(x) <= 2).count() > layout.answers.len()
}

/// With a `seed`, it breaks ties between variables at random.
fn backtracking(job: Job, limits: &Limits, seed: Option<u64>) -> Result<Box<dyn Search>, Error> {
    let mut meter = Meter::new(limits.clone());
    let (network, mut layout) = lower(job, false, &mut meter)?;
    seed.into_iter().for_each(|seed| Rng::with_seed(seed).shuffle(&mut layout.answers));
    Ok(Box::new(DepthFirst::new(network, layout, job.task, meter)))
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
    /// How often it may start afresh, if it has found nothing.
    dives: u64,
    earlier: Stats,
    earlier_work: u64,
    job: Job<'m>,
    limits: Limits,
}

impl<'m> Trial<'m> {
    fn new(search: Box<dyn Search>, job: Job<'m>, limits: &Limits, dives: u64) -> Self {
        let (seen, earlier) = (Some(Vec::new()), Stats::default());
        Self { search, seen, dives, earlier, earlier_work: 0, job, limits: limits.clone() }
    }

    fn hand_over(&mut self, next: Result<Box<dyn Search>, Error>) -> Result<(), Stop> {
        match next {
            Ok(next) => (self.earlier, self.earlier_work, self.search) = (self.stats(), self.progress().work, next),
            Err(Error::Stopped(stop)) => return Err(stop),
            // Backtracking took the model, so it can go on with it.
            Err(_) => {}
        }
        Ok(())
    }
}

impl Search for Trial<'_> {
    fn advance(&mut self, conflict_limit: u64) -> Result<Step, Stop> {
        let own_limit = conflict_limit.saturating_sub(self.earlier.conflicts);
        let Some(mut seen) = self.seen.take() else { return self.search.advance(own_limit) };
        let is_diving = self.dives > 0 && seen.is_empty();
        let length = if is_diving { DIVE } else { TRIAL };
        let step = self.search.advance(own_limit.min(length))?;
        if step == Step::Paused && own_limit > length {
            if is_diving && self.dives > 1 {
                (self.dives, self.seen) = (self.dives - 1, Some(seen));
                self.hand_over(backtracking(self.job, &self.limits, Some(self.dives)))?;
            } else if self.search.multiplicity() == 1u32.into() {
                self.hand_over(learning(self.job, &self.limits, seen).map(|learning| Box::new(learning) as _))?;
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
