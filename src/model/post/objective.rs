//! The objective as a variable, and the bounds that linear constraints put on it.
//!
//! By itself, a sum of profits is bounded as if every item fitted. Charging each item for its weight, at the
//! price that the linear relaxation sets, gives an implied constraint that is as tight as that relaxation.

use std::collections::BTreeMap;

use super::Post;
use super::integers::UNBOUNDED;
use super::linear::WeightedSum;
use crate::expr::{Expr, Node, Op};
use crate::kernel::{BoolVar, IntVar, Ranges, State};

/// The most implied constraints. Each is as long as the objective.
const MOST_CUTS: usize = 16;

/// Weights and values are kept within this, so that no product of them overflows.
const LARGEST: u64 = 1 << 30;

/// A constraint that always holds: the terms add up to at most `capacity`.
pub(super) struct Budget {
    terms: Vec<(i64, IntVar)>,
    capacity: i128,
}

struct Item {
    x: IntVar,
    profit: i64,
    weight: i64,
}

impl Post<'_> {
    /// Remembers that `terms` always add up to within `low..=high`, if there is an objective to bound.
    pub(super) fn note_budgets(&mut self, terms: &[(i64, IntVar)], low: i128, high: i128) {
        if let Some(budgets) = &mut self.budgets {
            budgets.extend([(1, high), (-1, -low)].map(|(sign, capacity)| Budget {
                terms: terms.iter().map(|&(weight, x)| (weight.saturating_mul(sign), x)).collect(),
                capacity,
            }));
        }
    }

    /// Makes [`objective`](Self::objective) take account of the sums that are posted from now on.
    pub(in crate::model) fn expect_objective(&mut self) {
        self.budgets = Some(Vec::new());
    }

    /// A variable that equals `objective`.
    pub(in crate::model) fn objective(&mut self, objective: &Expr) -> IntVar {
        let budgets = self.budgets.take().unwrap_or_default();
        let total = self.int(objective);
        if self.is_settled() || !matches!(objective.node(), Some(Node { op: Op::Linear { .. }, .. })) {
            return total;
        }
        let profits = self.flatten(objective, UNBOUNDED);
        // A short constraint says little about a long objective.
        let relevant = budgets.iter().filter(|budget| 2 * budget.terms.len() >= profits.terms.len());
        let cuts = relevant.flat_map(|budget| [1, -1].map(|sign| self.cut(total, &profits, sign, budget)));
        for cut in cuts.flatten().take(MOST_CUTS).collect::<Vec<_>>() {
            self.enforce_sum(BoolVar::TRUE, &cut, &Ranges::between(i64::MIN, 0));
        }
        total
    }

    /// A sum that is never positive, and bounds `sign * total` from above. `total` equals `profits`.
    fn cut(&mut self, total: IntVar, profits: &WeightedSum, sign: i64, budget: &Budget) -> Option<WeightedSum> {
        let is_modest = |&(weight, x): &(i64, IntVar)| {
            [weight, self.store().min(x), self.store().max(x)].iter().all(|number| number.unsigned_abs() <= LARGEST)
        };
        if !profits.terms.iter().chain(&budget.terms).all(is_modest) {
            return None;
        }
        let mut merged: BTreeMap<IntVar, (i64, i64)> = BTreeMap::new();
        profits.terms.iter().for_each(|&(profit, x)| merged.entry(x).or_default().0 = sign * profit);
        budget.terms.iter().for_each(|&(weight, x)| merged.entry(x).or_default().1 = weight);
        let items: Vec<Item> = merged.into_iter().map(|(x, (profit, weight))| Item { x, profit, weight }).collect();
        let (price, unit) = self.price(&items, budget.capacity)?;
        // This is `unit * sign * (total - profits) + price * (weights - capacity)`.
        let charged = items.iter().map(|item| (price * item.weight - unit * item.profit, item.x));
        let constant = -i128::from(unit * sign) * profits.constant - i128::from(price) * budget.capacity;
        Some(self.normalise(charged.chain([(unit * sign, total)]).collect(), constant))
    }

    /// The least price of weight, as a fraction, at which the items that still pay fit. `None` if they fit for free.
    fn price(&self, items: &[Item], capacity: i128) -> Option<(i64, i64)> {
        let load = |item: &Item, takes_most: bool| {
            i128::from(item.weight * if takes_most { self.store().max(item.x) } else { self.store().min(item.x) })
        };
        let pays_at_first = |item: &Item| item.profit > 0 || (item.profit == 0 && item.weight < 0);
        let mut excess = items.iter().map(|item| load(item, pays_at_first(item))).sum::<i128>() - capacity;
        let mut turning: Vec<&Item> = items.iter().filter(|item| item.profit * item.weight > 0).collect();
        turning.sort_by(|a, b| (a.profit * b.weight).abs().cmp(&(b.profit * a.weight).abs()));
        turning.into_iter().find_map(|item| {
            let was_over = excess > 0;
            excess -= (load(item, true) - load(item, false)).abs();
            (was_over && excess <= 0).then_some((item.profit.abs(), item.weight.abs()))
        })
    }
}
