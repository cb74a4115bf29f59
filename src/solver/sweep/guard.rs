//! An automaton that has to accept only if a guard is true.

use crate::model::Automaton;

/// Reads the guard as one more input. A state is one more than the inner one, or 0 once that no longer matters.
pub(super) struct Guard {
    pub inner: Box<dyn Automaton>,
    /// The step that reads the guard.
    pub at: usize,
}

impl Guard {
    /// Before the guard is read it means that the inner automaton has failed; after it, that the guard is false.
    const OFF: u128 = 0;
}

impl Automaton for Guard {
    fn bits(&self) -> u32 {
        self.inner.bits() + 1
    }

    fn step(&self, state: u128, step: usize, value: i64) -> Option<u128> {
        let state = if step == 0 { 1 } else { state };
        if step == self.at {
            return if value == 0 { Some(Self::OFF) } else { Some(state).filter(|&state| state != Self::OFF) };
        }
        if state == Self::OFF {
            return Some(Self::OFF);
        }
        let next = self.inner.step(state - 1, step - usize::from(step > self.at), value);
        next.map(|next| next + 1).or((step < self.at).then_some(Self::OFF))
    }

    fn accepts(&self, state: u128) -> bool {
        state == Self::OFF || self.inner.accepts(state - 1)
    }
}
