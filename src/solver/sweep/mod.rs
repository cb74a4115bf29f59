//! Exact counts by frontier dynamic programming.
//!
//! The variables are fixed one by one, in every way at once. Of a partial solution only the states
//! of the constraints' automata matter, and the values that some formula still needs; those that
//! agree on all that are counted together. The sweep reads constraints, never their propagators.

mod counts;
mod expand;
mod forecast;
mod formula;
mod guard;
mod key;
mod layer;
mod orders;
mod parts;
mod pass;
mod plan;
mod root;
mod sample;
mod tally;
mod total;
mod width;

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use num_bigint::BigUint;

use super::search::Progress;
use super::{Method, Stats};
use crate::kernel::{Limits, Meter, Stop};
use crate::model::{Error, Model, Solution, Verifier};
use expand::Failure;
use forecast::Forecast;
use parts::Parts;
use pass::AnyPass;
use plan::Plan;
use root::Root;

pub(super) use root::random_value;

/// An order is on trial until it has this many states, which is enough for a forecast.
const TRIAL_STATES: usize = 1500;

/// How much work a sweep may do before it pauses.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    /// It may go on until its work in all comes to this.
    pub free: u64,
    /// Past that, only while it expects to need less than this, and within its memory.
    pub to_finish: u64,
}

impl Budget {
    pub const UNLIMITED: Self = Self { free: u64::MAX, to_finish: u64::MAX };
}

pub(super) struct Sweep<'m> {
    /// `None` if propagation leaves no solution.
    root: Option<Root<'m>>,
    /// Passes in rival orders, until one has been chosen.
    passes: Vec<Box<dyn AnyPass>>,
    meter: Meter,
    forecast: Forecast,
    /// The work at which the forecast is out of date.
    next_forecast: u64,
    states: u64,
}

impl<'m> Sweep<'m> {
    /// Only one that is `for_sampling` keeps the layers that make [`sample`](Self::sample) quick.
    pub fn new(model: &'m Model, limits: &Limits, for_sampling: bool) -> Result<Self, Error> {
        let meter = Meter::new(limits.clone());
        let mut sweep =
            Self { root: None, passes: Vec::new(), meter, forecast: Forecast::default(), next_forecast: 0, states: 0 };
        let meter = &mut sweep.meter;
        let root = match Root::of(model, meter)? {
            Some(root) if root.suits_a_sweep(limits) => root,
            root => return Ok(Self { root, ..sweep }),
        };
        let mut declared = Some(Parts::of(&root, &root.open, meter)?);
        for order in orders::finalists(&root, declared.as_ref().expect("it has just been made"), meter)? {
            let parts = declared.take_if(|_| order == root.open).map_or_else(|| Parts::of(&root, &order, meter), Ok)?;
            let plan = Plan::new(&root, &order, parts, meter)?;
            sweep.passes.extend(plan.map(|plan| pass::start(plan, root.least_values(), for_sampling)));
        }
        drop(declared);
        Ok(Self { root: Some(root), ..sweep })
    }

    /// The count, unless the budget runs out, the model does not suit a sweep or it reaches the memory cap.
    pub fn run(&mut self, budget: Budget) -> Result<Option<BigUint>, Error> {
        self.run_watched(budget, &mut |_| ())
    }

    /// Like [`run`](Self::run), and calls `watch` before each batch of states.
    pub fn run_watched(&mut self, budget: Budget, watch: &mut dyn FnMut(&Self)) -> Result<Option<BigUint>, Error> {
        let Some(root) = &self.root else { return Ok(Some(BigUint::ZERO)) };
        let (model, multiplicity) = (root.model, root.multiplicity());
        loop {
            let Some(on_trial) = self.next_pass() else { return Ok(None) };
            if let Some(count) = self.passes[on_trial].count() {
                self.passes = vec![self.passes.swap_remove(on_trial)];
                return Ok(Some(count * multiplicity));
            }
            if self.meter.work >= self.next_forecast {
                let pass = &self.passes[on_trial];
                self.forecast = Forecast::of(pass.plan(), pass.position());
                self.next_forecast = self.meter.work + 256 * pass.plan().stages.len() as u64;
            }
            if !self.may_go_on(budget) {
                return Ok(None);
            }
            watch(self);
            let (pass, meter) = (&mut *self.passes[on_trial], &mut self.meter);
            let before = pass.position();
            match guarded(model, pass, |pass| pass.advance(meter)) {
                Err(Error::Stopped(Stop::Memory)) => self.passes.clear(),
                result => {
                    result?;
                    self.states += if pass.position().stage > before.stage { before.states as u64 } else { 0 };
                }
            }
        }
    }

    /// The first pass that is still on trial or, once none is, the most promising, which is then the only one.
    fn next_pass(&mut self) -> Option<usize> {
        let is_on_trial = |position: pass::Position| position.states.max(position.reached) < TRIAL_STATES;
        if self.passes.len() > 1 {
            if let Some(on_trial) = self.passes.iter().position(|pass| is_on_trial(pass.position())) {
                return Some(on_trial);
            }
            self.passes.sort_by_cached_key(|pass| Forecast::of(pass.plan(), pass.position()).work.to_bits());
            self.passes.truncate(1);
            self.next_forecast = 0;
        }
        (!self.passes.is_empty()).then_some(0)
    }

    fn may_go_on(&self, budget: Budget) -> bool {
        // A forecast can be well out, so only one that is far past the cap rules a sweep out.
        let may_fit = || self.meter.limits.check((self.forecast.memory / 8.0) as usize) != Err(Stop::Memory);
        // Work already done counts for a little, lest a forecast that creeps up be followed for ever.
        let progress = self.progress();
        let expected = progress.work_left().saturating_add(progress.work / 4);
        progress.work < budget.free || (expected < budget.to_finish && may_fit())
    }

    /// A solution, each equally likely. [`run`](Self::run) has given a count other than 0.
    pub fn sample(&mut self, rng: &mut Rng) -> Result<Solution, Error> {
        let root = self.root.as_ref().expect("a model with a solution is not refuted");
        let pass = &mut *self.passes[0];
        let drawn = guarded(root.model, pass, |pass| pass.sample(rng, &mut self.meter))?;
        let mut values = root.least_values();
        pass.plan().steps.iter().zip(drawn).for_each(|(step, value)| values[step.variable.slot as usize] = value);
        let solution = root.solution(values, rng);
        let reason = "its automaton accepted values that `is_satisfied` rejects";
        Verifier::default()
            .first_broken(root.model, &solution)?
            .map_or(Ok(solution), |index| Err(root.model.fault(index, reason.into())))
    }

    /// By the latest forecast, which [`run`](Self::run) renews as it goes.
    pub fn progress(&self) -> Progress {
        let work = self.meter.work;
        Progress { work, share_done: work as f64 / (work as f64 + self.forecast.work).max(1.0) }
    }

    pub fn stats(&self) -> Stats {
        Stats { method: Method::Sweep, nodes: self.states, ..Stats::default() }
    }
}

/// Runs code that calls on constraints, and blames any fault on the one that was running.
fn guarded<T>(
    model: &Model,
    pass: &mut dyn AnyPass,
    run: impl FnOnce(&mut dyn AnyPass) -> Result<T, Failure>,
) -> Result<T, Error> {
    let result = catch_unwind(AssertUnwindSafe(|| run(pass))).map_err(|panic| model.blame(panic, pass.running()))?;
    result.map_err(|failure| match failure {
        Failure::Stopped(stop) => stop.into(),
        Failure::Oversized => oversized(model, pass.running()),
    })
}

fn oversized(model: &Model, origin: Option<usize>) -> Error {
    let origin = origin.expect("the solver's own automata keep to their bits");
    model.fault(origin, "its automaton gave a state that takes more than its `bits`".into())
}
