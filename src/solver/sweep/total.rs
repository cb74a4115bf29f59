//! The automaton of a weighted total that has to end in a set.

use crate::expr::saturate;
use crate::kernel::{Domain, Ranges};
use crate::model::{Automaton, Input};

/// A state is the total so far, less the least that can still end well.
pub(super) struct Total {
    steps: Vec<Step>,
    set: Ranges,
}

#[derive(Clone, Copy)]
struct Step {
    weight: i128,
    /// The total that the state 0 stands for, before the step.
    base: i128,
    /// The totals after the step that can still end well.
    live: (i128, i128),
    /// Those that end well whatever follows, which are all one state.
    safe: (i128, i128),
}

impl Total {
    /// No sum of terms within this can overflow.
    pub const LARGEST_TERM: i128 = 1 << 90;

    /// `weights` go by [`Input::index`]. The ends of `i64` in `set` stand for no limit.
    pub fn new(inputs: &[Input], weights: &[i64], constant: i64, set: Ranges) -> Self {
        const NO_LIMIT: i128 = 1 << 125;
        let range = |input: &Input| {
            let [a, b] = [input.min, input.max].map(|end| i128::from(end) * i128::from(weights[input.index]));
            (a.min(b), a.max(b))
        };
        let (low, high) = set.bounds().unwrap_or((1, 0));
        let low = if low == i64::MIN { -NO_LIMIT } else { low.into() };
        let high = if high == i64::MAX { NO_LIMIT } else { high.into() };
        let mut rest = inputs.iter().map(range).fold((0, 0), |sum, term| (sum.0 + term.0, sum.1 + term.1));
        let mut live = (i128::from(constant), i128::from(constant));
        let mut steps = Vec::with_capacity(inputs.len() + 1);
        for input in inputs {
            let (base, term) = (live.0, range(input));
            rest = (rest.0 - term.0, rest.1 - term.1);
            live = ((live.0 + term.0).max(low - rest.1), (live.1 + term.1).min(high - rest.0));
            let safe = if set.0.len() == 1 { (live.0.max(low - rest.0), live.1.min(high - rest.1)) } else { (1, 0) };
            let step = Step { weight: weights[input.index].into(), base, live, safe };
            if safe.0 <= safe.1 {
                live = (step.canonical(live.0), step.canonical(live.1));
            }
            steps.push(step);
        }
        steps.push(Step { weight: 0, base: live.0, live, safe: (1, 0) });
        Self { steps, set }
    }
}

impl Step {
    /// The safe totals all become the one that is nearest to the others.
    #[inline]
    fn canonical(&self, total: i128) -> i128 {
        let chosen = if self.safe.0 == self.live.0 { self.safe.1 } else { self.safe.0 };
        if self.safe.0 <= total && total <= self.safe.1 { chosen } else { total }
    }
}

impl Automaton for Total {
    fn bits(&self) -> u32 {
        let spans = self.steps.windows(2).map(|pair| pair[0].canonical(pair[0].live.1) - pair[1].base);
        i128::BITS - spans.fold(0, i128::max).leading_zeros()
    }

    #[inline]
    fn step(&self, state: u128, step: usize, value: i64) -> Option<u128> {
        let (step, next) = (&self.steps[step], &self.steps[step + 1]);
        let total = step.base + state as i128 + step.weight * i128::from(value);
        (step.live.0 <= total && total <= step.live.1).then(|| (step.canonical(total) - next.base) as u128)
    }

    fn accepts(&self, state: u128) -> bool {
        let total = self.steps[self.steps.len() - 1].base + state as i128;
        self.set.contains(saturate(total))
    }
}
