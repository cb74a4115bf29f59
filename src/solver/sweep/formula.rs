//! Values that the sweep works out from the variables themselves: the terms of automata, and whatever has none.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::expr::Expr;
use crate::kernel::IntVar;
use crate::model::Constraint;

pub(super) enum Formula {
    /// A term, and what stands in for it where it is undefined.
    Term(Expr, i64),
    /// 1 if the constraint holds or its guard is false, else 0.
    Meaning { guard: Expr, constraint: Arc<dyn Constraint>, scope: Vec<IntVar> },
}

impl Formula {
    /// When each of its open variables is fixed, in order.
    pub fn times(&self, times: &[usize]) -> SmallVec<[usize; 4]> {
        let mut found = SmallVec::new();
        let mut note = |x: IntVar| found.extend(Some(times[x.slot as usize]).filter(|&time| time > 0));
        match self {
            Self::Term(term, _) => term.for_each_variable(&mut note),
            Self::Meaning { guard, scope, .. } => {
                guard.for_each_variable(&mut note);
                scope.iter().copied().for_each(note);
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Roughly the work of one [`evaluate`](Self::evaluate).
    pub fn cost(&self) -> u64 {
        match self {
            Self::Term(term, _) => term.node().map_or(1, |node| 8 + 4 * u64::from(node.size)),
            Self::Meaning { scope, .. } => 16 + 4 * scope.len() as u64,
        }
    }

    /// `values` has the value of each underlying variable, by slot.
    pub fn evaluate(&self, values: &[i64]) -> i64 {
        let mut value_of = |x: IntVar| x.seen_as(values[x.slot as usize]);
        match self {
            Self::Term(term, otherwise) => term.evaluate(&mut value_of).unwrap_or(*otherwise),
            Self::Meaning { guard, constraint, scope } => {
                let is_off = guard.evaluate(&mut value_of) != Some(1);
                let scope: SmallVec<[i64; 32]> = scope.iter().copied().map(value_of).collect();
                (is_off || constraint.is_satisfied(&scope)).into()
            }
        }
    }
}
