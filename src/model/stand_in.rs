//! Variables that stand for expressions, for constraints that take only variables.
//!
//! A stand-in is a function of its expression's variables, and comes after them. So it changes no
//! count and no order of solutions, provided that it is a helper whenever one of them is.

use super::Model;
use crate::expr::Expr;
use crate::kernel::{IntVar, MAX_VALUE, State, Variable};

impl Model {
    /// A variable for `term`, and, if it is new, the condition that the caller has to require of it.
    /// Where `term` is undefined, the variable has its least value. `None` if `term` can overflow.
    pub(crate) fn stand_in(&mut self, term: &Expr) -> Option<(IntVar, Option<Expr>)> {
        if let Some(x) = term.as_variable().or_else(|| self.stand_ins.get(term).copied()) {
            let is_in_range =
                [self.store.min(x), self.store.max(x)].iter().all(|end| end.unsigned_abs() <= MAX_VALUE as u64);
            return is_in_range.then_some((x, None));
        }
        let (low, high) = term.bounds(&|x| self.store.interval(x));
        let narrow = |end: i128| i64::try_from(end).ok().filter(|end| end.unsigned_abs() <= MAX_VALUE as u64);
        let (low, high) = if low > high { (0, 0) } else { (narrow(low)?, narrow(high)?) };
        let x = if term.is_boolean() { self.bool().view() } else { self.int(low..=high) };
        self.stand_ins.insert(term.clone(), x);
        if self.mentions_helper(term) {
            self.helpers.grow_and_insert(x.slot as usize);
        } else {
            term.for_each_variable(&mut |used| self.dependents.entry(used.slot).or_default().push(x.slot));
        }
        Some((x, Some(x.equals(term) | (!term.defined() & x.equals(low)))))
    }

    /// Whether a constraint only gives a stand-in its value, and so rules nothing out.
    pub(crate) fn is_definition(&self, constraint: usize) -> bool {
        self.definitions.binary_search(&constraint).is_ok()
    }

    /// Makes helpers of the stand-ins that depend on the helper at `slot`.
    pub(super) fn spread_helper(&mut self, slot: u32) {
        let mut pending = self.dependents.remove(&slot).unwrap_or_default();
        while let Some(slot) = pending.pop() {
            self.helpers.grow_and_insert(slot as usize);
            pending.extend(self.dependents.remove(&slot).unwrap_or_default());
        }
    }

    pub(crate) fn mentions_helper(&self, term: &Expr) -> bool {
        let mut found = false;
        term.for_each_variable(&mut |x| found |= self.is_helper(x));
        found
    }
}
