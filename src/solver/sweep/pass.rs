//! One sweep in one order: from each layer to the next, keeping only those two.

use fastrand::Rng;
use num_bigint::BigUint;

use super::counts::Counts;
use super::expand::{Batch, Expander, Failure, Sink};
use super::key::MOST_WORDS;
use super::layer::{Index, Layer};
use super::plan::Plan;
use super::sample;
use super::tally::Run;
use crate::kernel::{Meter, Stop};

/// A [`Pass`] with keys of any length.
pub(super) trait AnyPass {
    /// Expands one batch of states.
    fn advance(&mut self, meter: &mut Meter) -> Result<(), Failure>;

    /// The count, once the pass is over.
    fn count(&self) -> Option<BigUint>;

    fn plan(&self) -> &Plan;

    fn position(&self) -> Position;

    /// The value of each step in a solution, each equally likely. The pass is over, and there is one.
    fn sample(&mut self, rng: &mut Rng, meter: &mut Meter) -> Result<Vec<i64>, Failure>;

    /// The constraint whose code ran last.
    fn running(&self) -> Option<usize>;
}

/// How far a pass has got.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub stage: usize,
    /// The size of the layer before the stage.
    pub states: usize,
    /// How many of those have been expanded, and to how many states.
    pub expanded: usize,
    pub reached: usize,
    pub limbs: usize,
}

/// `values` are by slot. Only a pass that `keeps_checkpoints` can [`sample`](AnyPass::sample) quickly.
pub(super) fn start(plan: Plan, values: Vec<i64>, keeps_checkpoints: bool) -> Box<dyn AnyPass> {
    match plan.words {
        0..=1 => Box::new(Pass::<1>::new(plan, values, keeps_checkpoints)),
        2 => Box::new(Pass::<2>::new(plan, values, keeps_checkpoints)),
        3..=4 => Box::new(Pass::<4>::new(plan, values, keeps_checkpoints)),
        5..=8 => Box::new(Pass::<8>::new(plan, values, keeps_checkpoints)),
        _ => Box::new(Pass::<MOST_WORDS>::new(plan, values, keeps_checkpoints)),
    }
}

/// A key takes `W` words.
pub(super) struct Pass<const W: usize> {
    pub plan: Plan,
    pub expander: Expander<W>,
    pub stage: usize,
    /// The layer before the stage.
    pub layer: Layer<W>,
    expanded: usize,
    next: Layer<W>,
    index: Index,
    /// The tally's runs for each assignment of the stage, as they are needed.
    runs: Vec<Option<Vec<Run>>>,
    /// Earlier layers with their stages, rising: the first, and then every `period`th.
    pub checkpoints: Vec<(usize, Layer<W>)>,
    pub period: usize,
    checkpoint_memory: usize,
}

impl<const W: usize> Pass<W> {
    /// Keys that are expanded together. They and their by-products fit the first-level cache.
    pub const BATCH: usize = 512;

    fn new(plan: Plan, values: Vec<i64>, keeps_checkpoints: bool) -> Self {
        let mut pass = Self {
            period: if keeps_checkpoints { plan.stages.len().isqrt() } else { usize::MAX },
            plan,
            expander: Expander::new(values),
            stage: 0,
            layer: Layer::first(),
            expanded: 0,
            next: Layer::first(),
            index: Index::default(),
            runs: Vec::new(),
            checkpoints: Vec::new(),
            checkpoint_memory: 0,
        };
        pass.enter(0);
        pass
    }

    /// Begins `stage`, for which `layer` is ready.
    pub fn enter(&mut self, stage: usize) {
        self.stage = stage;
        if stage < self.plan.stages.len() {
            if stage.is_multiple_of(self.period) {
                self.checkpoints.push((stage, self.layer.clone()));
                self.checkpoint_memory = self.checkpoints.iter().map(|(_, layer)| layer.memory()).sum();
            }
            self.runs.clear();
            self.runs.resize(self.plan.fan_out(stage), None);
            self.restart(self.layer.counts.limbs);
        }
    }

    fn restart(&mut self, limbs: usize) {
        self.expanded = 0;
        self.next.keys.clear();
        self.next.counts.reset(limbs, self.plan.tally.widths[self.plan.stages[self.stage].end]);
        self.index.reset(self.layer.keys.len());
    }
}

impl<const W: usize> AnyPass for Pass<W> {
    fn advance(&mut self, meter: &mut Meter) -> Result<(), Failure> {
        // A sweep pauses only between batches, so one has to be little work.
        let actions: usize =
            self.plan.steps[self.plan.stages[self.stage].clone()].iter().map(|step| step.actions.len()).sum();
        let work_each = self.runs.len() * (1 + actions + self.next.counts.row_len() / 4);
        let size = ((1 << 16) / work_each).clamp(1, Self::BATCH);
        let parents = self.expanded..self.layer.keys.len().min(self.expanded + size);
        self.expanded = parents.end;
        let mut merge = Merge {
            plan: &self.plan,
            stage: self.stage,
            source: &self.layer.counts,
            next: &mut self.next,
            index: &mut self.index,
            runs: &mut self.runs,
            held: self.layer.memory() + self.checkpoint_memory,
            fits: true,
        };
        self.expander.expand(&self.plan, self.stage, (&self.layer.keys, parents), &mut merge, meter)?;
        if !merge.fits {
            self.restart(self.next.counts.limbs + 1);
        } else if self.expanded == self.layer.keys.len() {
            std::mem::swap(&mut self.layer, &mut self.next);
            self.enter(if self.layer.keys.is_empty() { self.plan.stages.len() } else { self.stage + 1 });
        }
        Ok(())
    }

    fn count(&self) -> Option<BigUint> {
        // Every automaton has ended, so there is at most one state.
        let count = || (0..self.layer.keys.len()).map(|row| self.layer.counts.get(row, 0)).sum();
        (self.stage == self.plan.stages.len()).then(count)
    }

    fn plan(&self) -> &Plan {
        &self.plan
    }

    fn position(&self) -> Position {
        let (states, reached) = (self.layer.keys.len(), self.next.keys.len());
        Position { stage: self.stage, states, expanded: self.expanded, reached, limbs: self.next.counts.limbs }
    }

    fn sample(&mut self, rng: &mut Rng, meter: &mut Meter) -> Result<Vec<i64>, Failure> {
        sample::draw(self, rng, meter)
    }

    fn running(&self) -> Option<usize> {
        self.expander.running
    }
}

/// Adds what comes through a stage to the next layer.
struct Merge<'p, const W: usize> {
    plan: &'p Plan,
    stage: usize,
    source: &'p Counts,
    next: &'p mut Layer<W>,
    index: &'p mut Index,
    runs: &'p mut [Option<Vec<Run>>],
    /// The memory that does not change during the stage.
    held: usize,
    /// Whether the counts still fit their limbs.
    fits: bool,
}

impl<const W: usize> Sink<W> for Merge<'_, W> {
    fn take(&mut self, batch: &mut Batch<W>, choices: &[usize], meter: &mut Meter) -> Result<u64, Stop> {
        let stage = self.plan.stages[self.stage].clone();
        let steps = self.plan.steps[stage.clone()].iter().zip(choices);
        let assignment = steps.fold(0, |assignment, (step, choice)| assignment * step.values.len() + choice);
        let runs = self.runs[assignment].get_or_insert_with(|| self.plan.tally.runs(stage, choices));
        let moved: usize = runs.iter().map(|run| run.len).sum();
        if moved < self.source.width {
            batch.retain_parents(|parent| !self.source.is_zero(parent, runs));
        }
        self.index.insert(&mut self.next.keys, &batch.keys, self.held, meter)?;
        self.next.counts.grow(self.next.keys.len());
        self.fits &= self.next.counts.add(&self.index.places, self.source, &batch.parents, runs);
        Ok(32 + (batch.keys.len() * (2 + W + moved * self.next.counts.limbs / 4)) as u64)
    }

    fn memory(&self) -> usize {
        self.held + self.next.memory() + self.index.memory()
    }
}
