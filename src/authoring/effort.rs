//! How long to go on with questions that only refine an answer.

/// How hard to try for the last candidates of a deduction, or the last premises of a clash.
///
/// Such a question can be far harder than the puzzle: without one rule, a contradiction that was plain may
/// take hours to prove. The result says if any was left open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Effort {
    /// Gives up on them after 20,000 dead ends in all.
    #[default]
    Bounded,
    /// Goes on until each is answered, or a limit is reached.
    Exhaustive,
}

/// Shares out dead ends among questions, in rounds that are ever more patient, so that easy ones come first.
pub(super) struct Rounds {
    /// The solver's count of dead ends at which a bounded effort ends.
    end: u64,
    /// What each question of this round may take.
    pub patience: u64,
}

impl Rounds {
    pub fn new(conflicts: u64, effort: Effort) -> Self {
        let end = if effort == Effort::Bounded { conflicts + 20_000 } else { u64::MAX };
        Self { end, patience: 10 }
    }

    /// The dead ends that the next question may take, unless the effort is spent. `conflicts` is the count so far.
    pub fn allowance(&self, conflicts: u64) -> Option<u64> {
        (conflicts < self.end).then(|| self.patience.min(self.end - conflicts))
    }

    pub fn advance(&mut self) {
        self.patience = self.patience.saturating_mul(2);
    }
}
