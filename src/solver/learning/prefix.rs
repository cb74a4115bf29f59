//! The first decisions of a search, a level each: a caller's assumptions, or the place reached in an enumeration.
//!
//! An enumeration takes each decision one way and then the other, as backtracking does. It needs
//! no clause for each solution, so its memory does not grow with their number.

use crate::kernel::BoolVar;

#[derive(Default)]
pub(super) struct Prefix {
    /// Each with whether its negation is still to be searched.
    decisions: Vec<(BoolVar, bool)>,
}

impl Prefix {
    pub fn len(&self) -> usize {
        self.decisions.len()
    }

    /// The decision that leaves `level`.
    #[inline]
    pub fn at(&self, level: usize) -> Option<BoolVar> {
        self.decisions.get(level).map(|decision| decision.0)
    }

    /// Replaces the decisions, and gives the number at the start that stay the same.
    pub fn assume(&mut self, assumptions: &[BoolVar]) -> usize {
        let shared = self.decisions.iter().zip(assumptions).take_while(|(old, new)| old.0 == **new).count();
        self.decisions = assumptions.iter().map(|&assumption| (assumption, false)).collect();
        shared
    }

    /// Adds decisions whose negations are still to be searched.
    pub fn extend(&mut self, decisions: impl IntoIterator<Item = BoolVar>) {
        self.decisions.extend(decisions.into_iter().map(|decision| (decision, true)));
    }

    /// Moves past all that lies under the first `depth` decisions, and gives the number that stay the same.
    /// `None` if nothing is left.
    pub fn skip(&mut self, depth: usize) -> Option<usize> {
        let turn = self.decisions[..depth].iter().rposition(|decision| decision.1)?;
        self.decisions.truncate(turn + 1);
        self.decisions[turn] = (!self.decisions[turn].0, false);
        Some(turn)
    }
}
