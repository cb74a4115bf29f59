//! Integer expressions, as variables.

use smallvec::SmallVec;

use super::Post;
use super::logic::Literals;
use crate::expr::{Binary, Expr, Interval, Node, Op};
use crate::kernel::{BoolVar, Event, IntVar, MAX_VALUE, Priority, Ranges, State, Variable};
use crate::propagators::BinaryFunction;

pub(super) const UNBOUNDED: Interval = (i128::MIN, i128::MAX);

pub(super) fn fits((low, high): Interval) -> bool {
    -i128::from(MAX_VALUE) <= low && high <= i128::from(MAX_VALUE)
}

impl Post<'_> {
    /// A variable that equals `term`. This also requires `term` to be defined.
    #[inline]
    pub fn int(&mut self, term: &Expr) -> IntVar {
        self.require_defined(term);
        self.value(term)
    }

    /// Fills `options` with the values that `term` can take, each with the Boolean that says that
    /// it does, or gives `None` if they are more than a few hundred. This also requires `term` to be defined.
    ///
    /// A choice among constants needs no variable for this, however far apart they are.
    pub fn options(&mut self, term: &Expr, options: &mut Vec<(i64, BoolVar)>) -> Option<()> {
        options.clear();
        if let Some(node) = term.node().filter(|node| node.op == Op::Cases) {
            options.extend(node.cases().filter_map(|(when, value)| value.as_constant().zip(when.as_literal())));
            options.sort_unstable();
            if 2 * options.len() == node.args.len() && options.windows(2).all(|pair| pair[0].0 != pair[1].0) {
                options.retain(|option| !self.store().is_false(option.1));
                self.clause(options.iter().map(|option| option.1));
                return Some(());
            }
            options.clear();
        }
        let x = self.int(term);
        let values: SmallVec<[i64; 16]> = (self.store().size(x) <= 256).then(|| self.store().values(x).collect())?;
        options.extend(values.into_iter().map(|value| (value, self.equals(x, value))));
        Some(())
    }

    /// Makes it an [`Error::Overflow`](crate::Error::Overflow) if `term` can pass [`MAX_VALUE`], as [`int`](Self::int) would.
    pub fn check_range(&mut self, term: &Expr) {
        if !fits(self.bounds(term)) {
            self.overflow();
        }
    }

    #[inline]
    pub(super) fn require_defined(&mut self, term: &Expr) {
        if term.node().is_some_and(|node| !node.total) {
            self.require(&term.defined());
        }
    }

    /// A variable that equals `term` wherever that is defined.
    #[inline]
    pub(in crate::model) fn value(&mut self, term: &Expr) -> IntVar {
        self.value_within(term, UNBOUNDED)
    }

    pub(super) fn bounds(&self, term: &Expr) -> Interval {
        term.bounds(&|x| self.bounds_of(x))
    }

    pub(super) fn bounds_of(&self, x: IntVar) -> Interval {
        self.store().interval(x)
    }

    /// As [`value`](Self::value), for a term that every solution keeps within `implied`.
    pub(super) fn value_within(&mut self, term: &Expr, implied: Interval) -> IntVar {
        let node = match (term.as_variable(), term.node()) {
            (Some(x), _) => return if fits(self.bounds_of(x)) { x } else { self.overflow() },
            (_, Some(node)) if !node.op.is_boolean() => node,
            _ => return self.bool(term).view(),
        };
        if self.is_settled() {
            return IntVar::constant(0);
        }
        if let Some(&known) = self.shared.get(term) {
            return known;
        }
        let result = self.tabulate_function(term).unwrap_or_else(|| self.define(term, node, implied));
        self.shared.insert(term.clone(), result);
        result
    }

    fn define(&mut self, term: &Expr, node: &Node, implied: Interval) -> IntVar {
        match node.op {
            Op::Linear { .. } => {
                let sum = self.flatten(term, implied);
                self.total_of(sum, implied)
            }
            Op::Binary(op) => self.define_binary(op, node, implied),
            Op::Abs => {
                let x = self.value(&node.args[0]);
                let negated = self.value(&-x);
                let bounds = self.bounds(&Expr::from(x).abs());
                self.define_extreme(&[x, negated], true, bounds)
            }
            Op::Min | Op::Max => {
                let args: SmallVec<[IntVar; 8]> = node.args.iter().map(|arg| self.value(arg)).collect();
                let is_max = node.op == Op::Max;
                let bounds = self.bounds(&if is_max { Expr::max(args.clone()) } else { Expr::min(args.clone()) });
                self.define_extreme(&args, is_max, bounds)
            }
            Op::Leading => self.define_leading(&node.args),
            Op::Cases => self.define_cases(node),
            _ => self.bool(term).view(),
        }
    }

    /// A variable over a range, cut down to `implied` so that it need not overflow.
    pub(super) fn declare_within(&mut self, bounds: Interval, implied: Interval) -> IntVar {
        let (low, high) = (bounds.0.max(implied.0), bounds.1.min(implied.1));
        if low > high {
            self.network.refuted = true;
            return IntVar::constant(0);
        }
        if fits((low, high)) { self.declare(Ranges::between(low as i64, high as i64)) } else { self.overflow() }
    }

    fn define_binary(&mut self, op: Binary, node: &Node, implied: Interval) -> IntVar {
        let [a, b] = [0, 1].map(|index| self.value(&node.args[index]));
        let result = self.declare_within(crate::expr::binary_bounds(op, self.bounds_of(a), self.bounds_of(b)), implied);
        let variables = [a, b, result];
        self.guarded_propagator(BoolVar::TRUE, BinaryFunction { op, variables })
            .watch(variables, Event::Bounds)
            .priority(Priority::Cheap);
        result
    }

    fn define_extreme(&mut self, args: &[IntVar], is_max: bool, bounds: Interval) -> IntVar {
        let result = self.declare_within(bounds, UNBOUNDED);
        if result.word().is_some() {
            // The greatest reaches a value exactly when some argument does, and the least when all do.
            let values: SmallVec<[i64; 16]> = self.store().values(result).skip(1).collect();
            for value in values {
                let reached = args.iter().map(|&x| self.at_least(x, value).is(is_max)).collect();
                let target = self.at_least(result, value).is(is_max);
                self.disjunction(reached, Some(target));
            }
        } else {
            let beyond = |x: IntVar| if is_max { result - x } else { x - result };
            self.enforce(BoolVar::TRUE, &Expr::all(args.iter().map(|&x| beyond(x).at_least(0))), true);
            self.enforce(BoolVar::TRUE, &Expr::any(args.iter().map(|&x| beyond(x).at_most(0))), true);
        }
        result
    }

    /// The count passes a place only if its condition is true, and stops there only if it is false.
    fn define_leading(&mut self, conditions: &[Expr]) -> IntVar {
        let literals: Literals = conditions.iter().map(|condition| self.bool(condition)).collect();
        let least = literals.iter().take_while(|&&literal| self.store().is_true(literal)).count();
        let most = literals.iter().take_while(|&&literal| !self.store().is_false(literal)).count();
        let result = self.declare(Ranges::between(least as i64, most as i64));
        for (&literal, place) in literals[least..most].iter().zip(least as i64..) {
            let (passes, stops) = (self.at_least(result, place + 1), self.equals(result, place));
            self.guarded_clause(passes, [literal]);
            self.guarded_clause(stops, [!literal]);
        }
        result
    }

    fn define_cases(&mut self, node: &Node) -> IntVar {
        let mut cases: Vec<(BoolVar, IntVar)> = Vec::with_capacity(node.args.len() / 2 + 1);
        for (condition, value) in node.cases() {
            let condition = self.bool(condition);
            if !self.store().is_false(condition) {
                cases.push((condition, self.value(value)));
            }
        }
        let Some(least) = cases.iter().map(|case| self.store().min(case.1)).min() else { return IntVar::constant(0) };
        let none = !self.disjunction(cases.iter().map(|case| case.0).collect(), None);
        cases.push((none, IntVar::constant(least)));

        if cases.iter().all(|case| self.store().is_fixed(case.1)) {
            let mut cases: Vec<(i64, BoolVar)> = cases.iter().map(|case| (self.store().min(case.1), case.0)).collect();
            cases.sort_unstable();
            let result = self.declare(Ranges::of_values(cases.iter().map(|case| case.0)));
            for same_value in cases.chunk_by(|a, b| a.0 == b.0) {
                let target = self.equals(result, same_value[0].0);
                self.disjunction(same_value.iter().map(|case| case.1).collect::<Literals>(), Some(target));
            }
            return result;
        }
        let greatest = cases.iter().map(|case| self.store().max(case.1)).fold(least, i64::max);
        let result = self.declare(Ranges::between(least, greatest));
        for (condition, value) in cases {
            self.enforce(condition, &Expr::from(result).equals(value), true);
        }
        result
    }
}
