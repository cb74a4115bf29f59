//! Comparisons, all of which come down to "a weighted sum is in a set".

use num_integer::Integer;
use smallvec::SmallVec;

use super::Post;
use super::integers::{UNBOUNDED, fits};
use crate::expr::{Expr, Interval, Node, Op};
use crate::kernel::{BoolVar, Event, Form, IntVar, Priority, Ranges, State, Variable, WordVar};
use crate::propagators::{Linear, LongSum, WordSum};

/// No term is fixed or has weight 0, no variable comes twice but as different Booleans, and the
/// sizes of all the parts add up to less than [`WeightedSum::LIMIT`].
#[derive(Clone, Default)]
pub(super) struct WeightedSum {
    pub terms: SmallVec<[(i64, IntVar); 8]>,
    pub constant: i128,
}

impl WeightedSum {
    const LIMIT: i128 = 1 << 125;
}

/// Up to this many pairs of values, a relation between two words is cheaper as clauses.
const SMALL_RELATION: u64 = 256;

/// The ends of `i64` in a comparison stand for no limit.
fn widen((low, high): (i64, i64)) -> Interval {
    (if low == i64::MIN { i128::MIN } else { low.into() }, if high == i64::MAX { i128::MAX } else { high.into() })
}

fn scale(weight: i64, (low, high): Interval) -> Interval {
    let [a, b] = [low, high].map(|end| end.saturating_mul(weight.into()));
    (a.min(b), a.max(b))
}

/// The `x` for which `weight * x` is in a range. An end past [`WeightedSum::LIMIT`] stands for no limit.
fn unscale(weight: i64, range: Interval) -> Interval {
    let ((low, high), size) = (scale(weight.signum(), range), i128::from(weight).abs());
    (
        if low <= -WeightedSum::LIMIT { i128::MIN } else { Integer::div_ceil(&low, &size) },
        if high >= WeightedSum::LIMIT { i128::MAX } else { Integer::div_floor(&high, &size) },
    )
}

impl Post<'_> {
    /// `term` as a sum of variables. Every solution keeps it within `implied`.
    pub(super) fn flatten(&mut self, term: &Expr, implied: Interval) -> WeightedSum {
        let Some(Node { op: Op::Linear { weights, constant }, args, .. }) = term.node() else {
            let x = self.value_within(term, implied);
            return self.normalise([(1, x)].into_iter().collect(), 0);
        };
        let mut terms = SmallVec::with_capacity(args.len());
        for (index, (&weight, arg)) in weights.iter().zip(args).enumerate() {
            let needs_narrowing = weight != 0 && arg.node().is_some() && !fits(self.bounds(arg));
            let implied = if needs_narrowing {
                let others = weights.iter().zip(args).enumerate().filter(|&(other, _)| other != index);
                let (low, high) = self.bounds(&(Expr::weighted_sum(others.map(|(_, (&w, arg))| (w, arg))) + *constant));
                let known = -WeightedSum::LIMIT < low && high < WeightedSum::LIMIT;
                if known {
                    unscale(weight, (implied.0.saturating_sub(high), implied.1.saturating_sub(low)))
                } else {
                    UNBOUNDED
                }
            } else {
                UNBOUNDED
            };
            terms.push((weight, self.value_within(arg, implied)));
        }
        self.normalise(terms, (*constant).into())
    }

    /// The one place where repeated variables are merged.
    pub(super) fn normalise(&mut self, mut terms: SmallVec<[(i64, IntVar); 8]>, mut constant: i128) -> WeightedSum {
        let size = |&(weight, x): &(i64, IntVar)| {
            let reach = self.store().min(x).unsigned_abs().max(self.store().max(x).unsigned_abs());
            i128::from(weight).abs() * i128::from(reach)
        };
        let mut overflows = terms.iter().map(size).fold(constant.abs(), i128::saturating_add) >= WeightedSum::LIMIT / 4;
        if overflows {
            terms.clear();
        }
        terms.retain(|(weight, x)| {
            let value = self.store().value(*x);
            constant += i128::from(*weight) * i128::from(value.unwrap_or(0));
            value.is_none()
        });
        terms.sort_unstable_by_key(|term| term.1);
        terms.dedup_by(|(weight, x), (total, kept)| {
            let same = x == kept || (x.aliases(*kept) && x.form == kept.form && x.form != Form::Flag);
            if same {
                constant += i128::from(*weight) * i128::from(if x == kept { 0 } else { x.data - kept.data });
                overflows |= total.checked_add(*weight).is_none();
                *total = total.saturating_add(*weight);
            }
            same
        });
        terms.retain(|term| term.0 != 0);
        if overflows {
            self.overflow();
            return WeightedSum::default();
        }
        WeightedSum { terms, constant }
    }

    pub(super) fn range_of(&self, sum: &WeightedSum) -> Interval {
        let terms = sum.terms.iter().map(|&(weight, x)| scale(weight, self.bounds_of(x)));
        terms.fold((sum.constant, sum.constant), |total, term| (total.0 + term.0, total.1 + term.1))
    }

    /// A variable that equals `sum`.
    pub(super) fn total_of(&mut self, mut sum: WeightedSum, implied: Interval) -> IntVar {
        let range = self.range_of(&sum);
        if let [(1, x)] = sum.terms[..]
            && fits(range)
            && let Some(view) = x.shifted(sum.constant as i64)
        {
            return view;
        }
        let total = self.declare_within(range, implied);
        sum.terms.push((-1, total));
        let sum = self.normalise(sum.terms, sum.constant);
        self.enforce_sum(BoolVar::TRUE, &sum, &Ranges::between(0, 0));
        total
    }

    /// Under `guard`, keeps `term` in `set`.
    pub(super) fn enforce_among(&mut self, guard: BoolVar, term: &Expr, set: &Ranges) {
        let hull = set.0.first().zip(set.0.last()).map(|(first, last)| widen((first.0, last.1)));
        let sum = self.flatten(term, hull.filter(|_| self.store().is_true(guard)).unwrap_or(UNBOUNDED));
        self.enforce_sum(guard, &sum, set);
    }

    /// A Boolean that says whether `term`, where it is defined, is in `set`.
    pub(super) fn reify_among(&mut self, term: &Expr, set: &Ranges) -> BoolVar {
        let sum = self.flatten(term, UNBOUNDED);
        self.reify_sum(&sum, set)
    }

    fn reify_sum(&mut self, sum: &WeightedSum, set: &Ranges) -> BoolVar {
        let (range, runs) = self.reachable(sum, set);
        match (&sum.terms[..], &runs[..]) {
            (_, []) => BoolVar::FALSE,
            (_, &[run]) if run == range => BoolVar::TRUE,
            (&[(weight, x)], _) => self.member(x, &values_of_term(weight, sum.constant, &runs)),
            _ => {
                let result = self.network.store.new_bool();
                self.enforce_sum(result, sum, set);
                self.enforce_sum(!result, sum, &set.complement());
                result
            }
        }
    }

    /// The range of `sum`, and the parts of `set` within that.
    fn reachable(&self, sum: &WeightedSum, set: &Ranges) -> (Interval, SmallVec<[Interval; 2]>) {
        let range = self.range_of(sum);
        let clipped = set.0.iter().map(|&run| widen(run)).map(|run| (run.0.max(range.0), run.1.min(range.1)));
        (range, clipped.filter(|run| run.0 <= run.1).collect())
    }

    pub(super) fn enforce_sum(&mut self, guard: BoolVar, sum: &WeightedSum, set: &Ranges) {
        let (range, runs) = self.reachable(sum, set);
        match (&sum.terms[..], &runs[..]) {
            _ if self.is_settled() || self.store().is_false(guard) => {}
            (_, []) => self.guarded_clause(guard, []),
            (_, &[run]) if run == range => {}
            (&[(weight, x)], _) => self.enforce_member(guard, x, &values_of_term(weight, sum.constant, &runs)),
            (&[first, second], _) if self.relate_pair(guard, [first, second], sum.constant, set) => {}
            (_, &[(low, high)]) => self.bound_sum(guard, sum, low - sum.constant, high - sum.constant),
            _ if runs.len() > 3 && fits(range) => {
                let total = self.total_of(sum.clone(), UNBOUNDED);
                self.enforce_member(guard, total, set);
            }
            _ => {
                for (low, high) in set.complement().0 {
                    let sides =
                        [low.checked_sub(1).map(|end| (i64::MIN, end)), high.checked_add(1).map(|end| (end, i64::MAX))];
                    let mut beside = |(low, high)| self.reify_sum(sum, &Ranges::between(low, high));
                    let sides = sides.map(|side| side.map_or(BoolVar::FALSE, &mut beside));
                    self.guarded_clause(guard, sides);
                }
            }
        }
    }

    /// Posts a sum of two terms as an exclusion or as clauses, if they are small enough for that.
    fn relate_pair(&mut self, guard: BoolVar, terms: [(i64, IntVar); 2], constant: i128, set: &Ranges) -> bool {
        let [(x_weight, x), (y_weight, y)] = terms;
        if let ([(i64::MIN, before), (after, i64::MAX)], 1, 0) =
            (&set.0[..], x_weight.unsigned_abs(), x_weight.wrapping_add(y_weight))
            && before.abs_diff(*after) == 2
            && let Ok(offset) = i64::try_from((i128::from(before + 1) - constant) * i128::from(x_weight))
            && let Some(shifted) = y.shifted(offset)
            && self.store().is_true(guard)
        {
            self.distinct_variables(guard, smallvec::smallvec![x, shifted]);
            return true;
        }
        let [x_word, y_word] = [x, y].map(IntVar::underlying);
        let (Some(first), Some(second)) = (x_word.word(), y_word.word()) else { return false };
        let is_small = self.store().size(x_word) * self.store().size(y_word) <= SMALL_RELATION;
        if is_small {
            self.relation(guard, first, second, |a, b| {
                let [a, b] =
                    [(x_weight, x.seen_as(a)), (y_weight, y.seen_as(b))].map(|(w, v)| i128::from(w) * i128::from(v));
                set.0.iter().map(|&run| widen(run)).any(|run| (run.0..=run.1).contains(&(a + b + constant)))
            });
        }
        is_small
    }

    /// Under `guard`, keeps the terms of `sum`, without its constant, within `low..=high`.
    fn bound_sum(&mut self, guard: BoolVar, sum: &WeightedSum, low: i128, high: i128) {
        let terms = &sum.terms;
        if self.store().is_true(guard) {
            self.note_budgets(terms, low, high);
        }
        let unweighted = terms.iter().all(|term| term.0.unsigned_abs() == 1);
        if unweighted && terms.iter().all(|term| term.1.form == Form::Flag) {
            let negated = terms.iter().filter(|term| term.0 < 0).count() as i64;
            let literals = terms.iter().filter_map(|&(weight, x)| Some(x.as_flag()?.is(weight > 0)));
            return self.count_literals(guard, literals, low as i64 + negated, high as i64 + negated);
        }
        let reach = |&(weight, x): &(i64, IntVar)| scale(weight, self.bounds_of(x));
        if terms.len() >= LongSum::FEWEST_TERMS
            && fits((0, terms.iter().map(reach).map(|(least, most)| most.max(-least)).sum()))
        {
            let linear = Linear { terms: terms.to_vec(), low, high, condition: guard };
            let propagator = LongSum::new(&mut self.network.store, linear);
            let mut watches = self.guarded_propagator(BoolVar::TRUE, propagator);
            terms.iter().enumerate().for_each(|(index, term)| _ = watches.listen(term.1, Event::Bounds, index));
            watches.watch_for([guard]);
            return;
        }
        let words: Vec<(WordVar, bool)> =
            terms.iter().map_while(|&(weight, x)| Some((x.word()?, weight > 0))).collect();
        let variables = terms.iter().map(|term| term.1);
        let priority = if terms.len() <= 8 { Priority::Cheap } else { Priority::Normal };
        if unweighted
            && words.len() == terms.len()
            && (self.store().is_true(guard) || self.model.switches.contains(&guard.slot))
        {
            let event = match low == high {
                true if !self.is_learning() && self.are_excluded(&words) => Event::Fixed,
                true => Event::Domain,
                false => Event::Bounds,
            };
            self.guarded_propagator(guard, WordSum::new(words, low, high))
                .watch(variables, event)
                .idempotent()
                .priority(priority);
        } else {
            let linear = Linear { terms: terms.to_vec(), low, high, condition: guard };
            // Against one limit, each term moves at the end that the others do not depend on.
            let range = self.range_of(sum);
            let is_one_sided = low + sum.constant <= range.0 || high + sum.constant >= range.1;
            let has_repeats = terms.windows(2).any(|pair| pair[0].1.aliases(pair[1].1))
                || terms.iter().any(|term| term.1.aliases(guard.view()));
            let mut watches = self.guarded_propagator(BoolVar::TRUE, linear);
            watches.watch(variables, Event::Bounds).watch_for([guard]).priority(priority);
            if is_one_sided && !has_repeats {
                watches.idempotent();
            }
        }
    }

    /// Whether the terms are in a recent, large group of distinct variables. Each decision there takes a
    /// value from all of them, and to run every sum for that costs a backtracking search more than it prunes.
    fn are_excluded(&self, terms: &[(WordVar, bool)]) -> bool {
        let mut groups = self.network.distinct.iter().rev().take(4).filter(|group| group.len() > 2 * terms.len());
        groups.any(|group| terms.iter().all(|term| group.iter().any(|x| x.slot == term.0.slot)))
    }
}

/// The `x` for which `weight * x + constant` is in one of `runs`, which the term can reach.
fn values_of_term(weight: i64, constant: i128, runs: &[Interval]) -> Ranges {
    let values = runs.iter().map(|run| unscale(weight, (run.0 - constant, run.1 - constant)));
    Ranges::of_runs(values.filter(|run| run.0 <= run.1).map(|run| (run.0 as i64, run.1 as i64)))
}
