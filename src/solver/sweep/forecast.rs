//! What the rest of a pass will cost, judged from the layers so far.
//!
//! The shape of the model says how the frontier widens and narrows, and the latest layer says how
//! many states a given width makes.

use super::pass::Position;
use super::plan::{Plan, Step};

#[derive(Clone, Copy, Default)]
pub(super) struct Forecast {
    /// In the units of the meter.
    pub work: f64,
    /// The most bytes held at once.
    pub memory: f64,
}

impl Forecast {
    pub fn of(plan: &Plan, Position { stage, states, expanded, reached, limbs }: Position) -> Self {
        let width_before = |stage: usize| f64::from(plan.widths[plan.stages[stage].start.saturating_sub(1)]);
        // The next layer is known in part. Its later states are ever more likely to have been reached already.
        let next = reached as f64 * (states as f64 / expanded.max(1) as f64).sqrt();
        let mut forecast = Self::default();
        for later in stage..plan.stages.len() {
            let like = |known: usize, states: f64| states.powf(width_before(later) / width_before(known).max(1.0));
            let states = match later == stage {
                true => (states - expanded) as f64,
                false => like(stage, states as f64).max(like(stage + 1, next)).min(1e100),
            };
            let steps = &plan.steps[plan.stages[later].clone()];
            let row = plan.tally.widths[plan.stages[later].start] * limbs;
            let cost = |step: &Step| step.actions.iter().map(|action| action.cost(plan.words)).sum::<u64>() as usize;
            let tries: usize = steps.iter().map(|step| step.values.len() * (2 + cost(step) + row / 4)).sum();
            forecast.work += (states + 16.0) * tries as f64;
            forecast.memory = forecast.memory.max(states * (16 * (plan.words + row) + 12) as f64);
        }
        // Values that are kept in full merge less than the early layers suggest.
        let keeps_values = plan.steps.iter().any(|step| step.window.is_some_and(|field| field.bits > 2));
        Self { work: forecast.work * if keeps_values { 8.0 } else { 1.0 }, ..forecast }
    }
}
