//! Terms that all differ.

use smallvec::SmallVec;

use super::Post;
use super::integers::{UNBOUNDED, fits};
use super::linear::WeightedSum;
use crate::expr::{Expr, Node};
use crate::kernel::{BoolVar, Event, Form, IntVar, Priority, State};
use crate::propagators::{Difference, DistinctDifferences, DistinctValues, ScarceValues};

/// A run of [`ScarceValues`] reads every value of every variable, and no time limit can stop it halfway.
const MOST_SCARCE: usize = 4096;

impl Post<'_> {
    /// Requires `terms` to be all different.
    pub fn distinct(&mut self, terms: &[Expr]) {
        terms.iter().for_each(|term| self.require_defined(term));
        if !self.distinct_differences(terms) {
            let variables = terms.iter().map(|term| self.value(term)).collect();
            self.distinct_variables(self.guard, variables);
        }
    }

    pub(super) fn distinct_variables(&mut self, guard: BoolVar, mut variables: SmallVec<[IntVar; 16]>) {
        if variables.len() > 64 {
            self.require_scarce_values(guard, &variables);
        }
        if self.store().is_true(guard) {
            let mut known: SmallVec<[i64; 16]> = variables.iter().filter_map(|&x| self.store().value(x)).collect();
            variables.retain(|x| !self.store().is_fixed(*x));
            known.sort_unstable();
            self.network.prune(|store| {
                if known.windows(2).any(|pair| pair[0] == pair[1]) {
                    return store.fail();
                }
                for &x in variables.iter().filter(|_| !known.is_empty()) {
                    let (min, max) = (store.min(x), store.max(x));
                    let within = &known
                        [known.partition_point(|&value| value < min)..known.partition_point(|&value| value <= max)];
                    match x.word() {
                        Some(word) => {
                            store.set(!word.among(within.iter().map(|value| 1 << (value - word.base())).sum()))?
                        }
                        None => within.iter().try_for_each(|&value| store.remove(x, value))?,
                    }
                }
                Ok(())
            });
            if variables.iter().all(|x| x.word().is_some()) {
                let mut words = Vec::with_capacity(variables.len());
                words.extend(variables.iter().filter_map(|x| x.word()));
                self.network.distinct.extend((words.len() > 1).then_some(words));
                return;
            }
        }
        if self.is_learning()
            && let Some(words) = variables.iter().map(|x| x.word()).collect::<Option<Vec<_>>>()
        {
            self.network.require_scarce_values_of(&words, guard);
        }
        let mut watches = self.guarded_propagator(guard, DistinctValues(variables.to_vec()));
        variables.iter().enumerate().for_each(|(index, &x)| _ = watches.listen(x, Event::Fixed, index));
    }

    /// If the distinct `variables` have just as many values between them, each value is taken.
    fn require_scarce_values(&mut self, guard: BoolVar, variables: &[IntVar]) {
        let ends = variables.iter().map(|&x| (self.store().min(x), self.store().max(x)));
        let (least, greatest) = ends.fold((i64::MAX, i64::MIN), |all, own| (all.0.min(own.0), all.1.max(own.1)));
        if greatest.abs_diff(least) == variables.len() as u64 - 1 {
            self.has_long_permutation = true;
            if variables.len() > MOST_SCARCE || !variables.iter().all(|&x| self.store().is_dense(x)) {
                return;
            }
            let mut watches = self.guarded_propagator(guard, ScarceValues { variables: variables.to_vec(), least });
            watches.watch(variables.iter().copied(), Event::Domain).priority(Priority::Costly);
        }
    }

    /// Posts the terms with no variables of their own, if they are differences of a modest span.
    fn distinct_differences(&mut self, terms: &[Expr]) -> bool {
        let is_pair = |node: &Node| node.args.len() == 2 && node.is_plain_sum();
        // Learning does better with a Boolean for each value of each difference.
        if self.is_learning()
            || terms.iter().all(|term| term.node().is_none())
            || !terms.iter().filter_map(Expr::node).all(is_pair)
        {
            return false;
        }
        let sums: Vec<WeightedSum> = terms.iter().map(|term| self.flatten(term, UNBOUNDED)).collect();
        let ranges = sums.iter().map(|sum| self.range_of(sum));
        let (least, greatest) =
            ranges.fold((i128::MAX, i128::MIN), |all, range| (all.0.min(range.0), all.1.max(range.1)));
        let is_modest = fits((least, greatest)) && greatest - least < DistinctDifferences::SPAN.into();
        let Some(differences) = sums.iter().map(as_difference).collect::<Option<Vec<_>>>().filter(|_| is_modest) else {
            return false;
        };
        let propagator = DistinctDifferences::new(&mut self.network.store, differences, least as i64, greatest as i64);
        let variables = propagator.variables.clone();
        let mut watches = self.propagator(propagator);
        watches.priority(Priority::Normal);
        variables.iter().enumerate().for_each(|(index, &x)| _ = watches.listen(x, Event::Fixed, index));
        true
    }
}

fn as_difference(sum: &WeightedSum) -> Option<Difference> {
    let zero = IntVar::constant(0);
    let (plus, minus) = match sum.terms[..] {
        [(1, plus)] => (plus, zero),
        [(-1, minus)] => (zero, minus),
        [(1, plus), (-1, minus)] | [(-1, minus), (1, plus)] => (plus, minus),
        _ => return None,
    };
    let plus = plus.shifted(sum.constant.try_into().ok()?)?;
    (minus.form != Form::Flag).then_some(Difference { plus, minus })
}
