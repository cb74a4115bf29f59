//! A uniformly random solution, by walking back through the layers.
//!
//! A random rank below the count names one solution. Each stage back finds the state and the values
//! that the rank falls on. Only every so many layers were kept, and those between are made again.

use fastrand::Rng;
use num_bigint::BigUint;

use super::expand::{Batch, Failure, Sink};
use super::layer::Layer;
use super::pass::{AnyPass, Pass};
use super::plan::Plan;
use crate::kernel::{Meter, Stop};

/// The solution with this rank among those that reach this key and column.
struct Target<const W: usize> {
    key: [u64; W],
    column: usize,
    rank: BigUint,
}

/// The value of each step. The pass is over, and has found a solution.
pub(super) fn draw<const W: usize>(pass: &mut Pass<W>, rng: &mut Rng, meter: &mut Meter) -> Result<Vec<i64>, Failure> {
    let mut target = Target { key: pass.layer.keys[0], column: 0, rank: below(&pass.layer.counts.get(0, 0), rng) };
    let mut values = vec![0; pass.plan.steps.len()];
    pass.period = 1;
    for stage in (0..pass.plan.stages.len()).rev() {
        let (kept, layer) = pass.checkpoints.pop().expect("the first layer is always kept");
        pass.layer = layer;
        if kept < stage {
            pass.enter(kept);
            while pass.stage < stage {
                pass.advance(meter)?;
            }
            pass.checkpoints.pop();
        }
        let mut finder = Finder { plan: &pass.plan, stage, layer: &pass.layer, target, choices: None };
        let mut start = 0;
        let choices = loop {
            let parents = start..pass.layer.keys.len().min(start + Pass::<W>::BATCH);
            assert!(!parents.is_empty(), "a step gave two results for one state");
            start = parents.end;
            pass.expander.expand(&pass.plan, stage, (&pass.layer.keys, parents), &mut finder, meter)?;
            if let Some(choices) = finder.choices.take() {
                break choices;
            }
        };
        pass.plan.stages[stage]
            .clone()
            .zip(choices)
            .for_each(|(time, choice)| values[time] = pass.plan.steps[time].values[choice]);
        target = finder.target;
    }
    Ok(values)
}

/// Each number below `limit` is equally likely.
fn below(limit: &BigUint, rng: &mut Rng) -> BigUint {
    let digits = limit.bits().div_ceil(32);
    loop {
        let number = BigUint::new((0..digits).map(|_| rng.u32(..)).collect()) >> (32 * digits - limit.bits());
        if number < *limit {
            return number;
        }
    }
}

/// Moves the target from after a stage to before it.
struct Finder<'p, const W: usize> {
    plan: &'p Plan,
    stage: usize,
    layer: &'p Layer<W>,
    target: Target<W>,
    /// Set once the target has been moved.
    choices: Option<Vec<usize>>,
}

impl<const W: usize> Sink<W> for Finder<'_, W> {
    fn take(&mut self, batch: &mut Batch<W>, choices: &[usize], _meter: &mut Meter) -> Result<u64, Stop> {
        let Target { key, column, .. } = self.target;
        let mut runs = None;
        for (_, &parent) in batch.keys.iter().zip(&batch.parents).filter(|(reached, _)| **reached == key) {
            let runs = runs.get_or_insert_with(|| self.plan.tally.runs(self.plan.stages[self.stage].clone(), choices));
            for run in runs.iter().filter(|run| (run.to..run.to + run.len).contains(&column)) {
                let from = run.from + column - run.to;
                let ways = self.layer.counts.get(parent as usize, from);
                if self.choices.is_some() {
                    break;
                } else if self.target.rank < ways {
                    (self.target.key, self.target.column) = (self.layer.keys[parent as usize], from);
                    self.choices = Some(choices.to_vec());
                } else {
                    self.target.rank -= ways;
                }
            }
        }
        Ok(batch.keys.len() as u64)
    }

    fn memory(&self) -> usize {
        self.layer.memory()
    }
}
