//! What the sweep does at each variable, and where in the key each state is kept.

use std::ops::Range;

use smallvec::SmallVec;

use super::formula::Formula;
use super::key::{Field, MOST_WORDS, Space};
use super::parts::{Check, Machine, Parts};
use super::root::Root;
use super::tally::Tally;
use super::width::{information, profile};
use crate::kernel::{IntVar, Meter, State, Stop};
use crate::model::{Automaton, Error};

/// Variables are fixed together, with no hashing in between, while they have at most this many assignments.
const MOST_FUSED: usize = 16;

pub(super) struct Plan {
    /// By time. The first is for what is constant.
    pub steps: Vec<Step>,
    /// The steps between one layer and the next.
    pub stages: Vec<Range<usize>>,
    pub automata: Vec<Box<dyn Automaton>>,
    pub tally: Tally,
    /// By time, what [`profile`] expects the key to hold.
    pub widths: Vec<u32>,
    /// The size of a key.
    pub words: usize,
}

pub(super) struct Step {
    pub variable: IntVar,
    pub values: Vec<i64>,
    /// Where the index of the value is kept for later formulas.
    pub window: Option<Field>,
    pub actions: Vec<Action>,
    /// The bits of the key that still matter after the step.
    pub kept: [u64; MOST_WORDS],
}

/// Works out a formula, and feeds it to an automaton or else requires it to be 1.
pub(super) struct Action {
    pub formula: Formula,
    /// The earlier steps whose values the formula needs.
    pub needs: SmallVec<[usize; 4]>,
    pub feed: Option<Feed>,
    pub origin: Option<usize>,
}

impl Action {
    /// Roughly the work for each key of so many words, besides evaluating the formula.
    pub fn cost(&self, words: usize) -> u64 {
        let bits = self.feed.map_or(0, |feed| feed.field.bits);
        (1 + words / 2 + 2 * self.needs.len()) as u64 + u64::from(bits.min(64) / 24)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Feed {
    pub automaton: usize,
    pub step: usize,
    pub is_last: bool,
    pub field: Field,
}

impl Plan {
    /// `None` if the key would be too long.
    pub fn new(root: &Root, order: &[IntVar], mut parts: Parts, meter: &mut Meter) -> Result<Option<Self>, Error> {
        let step = |variable: IntVar| {
            let values = root.store.values(variable).collect();
            Step { variable, values, window: None, actions: Vec::new(), kept: [0; MOST_WORDS] }
        };
        let mut steps = Vec::new();
        for &variable in [IntVar::constant(0)].iter().chain(order) {
            meter.spend(50 + root.store.size(variable), || 0)?;
            steps.push(step(variable));
        }
        let tally = Tally::take_from(root, &mut parts, &steps, meter)?;
        let ties = parts.ties(false);
        meter.spend(16 * ties.len() as u64, || 0)?;
        let mut closes = vec![false; steps.len()];
        ties.iter().for_each(|tie| closes[tie.times[tie.times.len() - 1]] = true);
        let stages = stages(&steps, &closes);
        let widths = profile(&ties, &information(&root.store, order), |time| time);
        let mut plan = Self { steps, stages, automata: Vec::new(), tally, widths, words: 0 };
        plan.schedule(parts, meter)?;
        Ok(plan.allot_fields().map(|words| Self { words, ..plan }))
    }

    /// Cheap actions come first, so that dear ones see fewer states.
    fn schedule(&mut self, Parts { times, mut machines, checks, .. }: Parts, meter: &mut Meter) -> Result<(), Stop> {
        let mut add = |formula: Formula, time: Option<usize>, feed, origin| {
            let mut needs = formula.times(&times);
            let time = time.or(needs.last().copied()).unwrap_or(0);
            needs.retain(|need| *need < time);
            self.steps[time].actions.push(Action { formula, needs, feed, origin });
            meter.spend(32, || 0)
        };
        checks.into_iter().try_for_each(|Check { formula, origin, .. }| add(formula, None, None, origin))?;
        machines.sort_by_cached_key(|machine| machine.automaton.bits());
        for Machine { automaton, reads, origin, .. } in machines {
            let last = reads.len() - 1;
            for (step, (formula, time)) in reads.into_iter().enumerate() {
                let feed =
                    Feed { automaton: self.automata.len(), step, is_last: step == last, field: Field::default() };
                add(formula, Some(time), Some(feed), origin)?;
            }
            self.automata.push(automaton);
        }
        Ok(())
    }

    /// Gives each automaton and each remembered value a field for as long as it is needed, and returns the words used.
    fn allot_fields(&mut self) -> Option<usize> {
        let mut last_needed = vec![0; self.steps.len()];
        for (time, step) in self.steps.iter().enumerate() {
            step.actions.iter().flat_map(|action| &action.needs).for_each(|&need| last_needed[need] = time);
        }
        let mut space = Space::default();
        let mut fields = vec![Field::default(); self.automata.len()];
        let mut expiring = vec![Vec::new(); self.steps.len()];
        for (time, step) in self.steps.iter_mut().enumerate() {
            // An automaton clears its field as it ends, so one that starts later in the step can have it.
            for feed in step.actions.iter_mut().filter_map(|action| action.feed.as_mut()) {
                if feed.step == 0 {
                    fields[feed.automaton] = space.take(self.automata[feed.automaton].bits())?;
                }
                feed.field = fields[feed.automaton];
                if feed.is_last {
                    space.release(feed.field);
                }
            }
            std::mem::take(&mut expiring[time]).into_iter().for_each(|field| space.release(field));
            step.kept = space.used;
            if last_needed[time] > 0 {
                step.window = Some(space.take(step.values.len().next_power_of_two().ilog2())?);
                expiring[last_needed[time]].extend(step.window);
            }
        }
        Some(space.words)
    }

    /// How many assignments the variables of a stage have.
    pub fn fan_out(&self, stage: usize) -> usize {
        self.steps[self.stages[stage].clone()].iter().map(|step| step.values.len()).product()
    }
}

/// States merge mostly where a tie closes, so that is where a stage ends.
fn stages(steps: &[Step], closes: &[bool]) -> Vec<Range<usize>> {
    let (mut stages, mut start) = (Vec::new(), 0);
    while start < steps.len() {
        let mut fan_out = steps[start].values.len();
        let fits = |time: &usize| {
            fan_out *= steps[*time].values.len();
            fan_out <= MOST_FUSED
        };
        let furthest = (start + 1..steps.len()).take_while(fits).last().unwrap_or(start);
        let last = (start..=furthest).find(|&time| closes[time]).unwrap_or(start);
        stages.push(start..last + 1);
        start = last + 1;
    }
    stages
}
