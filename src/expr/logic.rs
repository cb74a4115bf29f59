//! Building Boolean expressions. Any test of one small variable becomes a free view of it.

use std::ops::{BitAnd, BitOr, Not};
use std::sync::Arc;

use num_integer::Integer;
use smallvec::SmallVec;

use super::{Expr, Node, Op, Tree, saturate};
use crate::kernel::{BoolVar, Domain, Ranges};

impl Expr {
    /// True if `self` and `other` are the same number.
    pub fn equals(self, other: impl Into<Expr>) -> Self {
        self.compare(other.into(), 0, 0, true)
    }

    /// True if `self` and `other` are different numbers.
    pub fn differs(self, other: impl Into<Expr>) -> Self {
        self.compare(other.into(), 0, 0, false)
    }

    /// True if `self < other`.
    pub fn less(self, other: impl Into<Expr>) -> Self {
        self.compare(other.into(), i64::MIN, -1, true)
    }

    /// True if `self <= other`.
    pub fn at_most(self, other: impl Into<Expr>) -> Self {
        self.compare(other.into(), i64::MIN, 0, true)
    }

    /// True if `self > other`.
    pub fn greater(self, other: impl Into<Expr>) -> Self {
        self.compare(other.into(), 1, i64::MAX, true)
    }

    /// True if `self >= other`.
    pub fn at_least(self, other: impl Into<Expr>) -> Self {
        self.compare(other.into(), 0, i64::MAX, true)
    }

    /// True if the value is in `domain`.
    pub fn among(self, domain: impl Domain) -> Self {
        self.within(&Ranges::of(&domain))
    }

    /// True if the value is not 0.
    #[inline]
    pub fn truth(self) -> Self {
        if self.is_boolean() { self } else { self.differs(0) }
    }

    /// True if `self` is false or `other` is true.
    pub fn implies(self, other: impl Into<Expr>) -> Self {
        !self | other
    }

    /// True if every one of `terms` is; so also if there are none.
    pub fn all<T: Into<Expr>>(terms: impl IntoIterator<Item = T>) -> Self {
        Junction::new(Op::All).gather(terms)
    }

    /// True if at least one of `terms` is.
    pub fn any<T: Into<Expr>>(terms: impl IntoIterator<Item = T>) -> Self {
        Junction::new(Op::Any).gather(terms)
    }

    /// Whether `self - other` is inside, or else outside, `low..=high`.
    fn compare(self, other: Expr, low: i64, high: i64, inside: bool) -> Self {
        if self.is_boolean() && other.is_boolean() {
            return Self::of_booleans(self, other, |a, b| (low..=high).contains(&(a - b)) == inside);
        }
        let difference = self - other;
        if let Some(word) = difference.as_variable().and_then(|x| x.word()) {
            return word.between(low, high).is(inside).into();
        }
        let set = Ranges::between(low, high);
        difference.within(&if inside { set } else { set.complement() })
    }

    pub(crate) fn within(self, set: &Ranges) -> Self {
        if let Some(word) = self.as_variable().and_then(|x| x.word()) {
            return word.among(set.window(word.base())).into();
        }
        if self.is_boolean() {
            return self.mapped([0, 1].map(|value| set.contains(value)));
        }
        let simpler = self.node().and_then(|node| node.simplify_within(set));
        simpler.unwrap_or_else(|| Node::of(Op::Among(set.clone()), [self]))
    }

    /// A function of one Boolean, given by its results for 0 and 1.
    fn mapped(self, results: [bool; 2]) -> Self {
        match results {
            [false, true] => self,
            [true, false] => !self,
            [constant, _] => constant.into(),
        }
    }

    /// A function of two Booleans.
    fn of_booleans(a: Expr, b: Expr, function: impl Fn(i64, i64) -> bool) -> Self {
        let row = |a| [function(a, 0), function(a, 1)];
        match (a.as_constant(), b.as_constant(), row(0), row(1)) {
            (Some(a), ..) => b.mapped(row(a)),
            (_, Some(b), ..) => a.mapped([function(0, b), function(1, b)]),
            (.., without, with) if without == with => b.mapped(with),
            (.., [false, false], with) => a & b.mapped(with),
            (.., [true, true], with) => !a | b.mapped(with),
            (.., without, [false, false]) => !a & b.mapped(without),
            (.., without, [true, true]) => a | b.mapped(without),
            (.., without, _) => Node::of(Op::Xor, [a, b.mapped(without)]),
        }
    }
}

impl Node {
    /// A plainer way to say that the node's value is in `set`.
    fn simplify_within(&self, set: &Ranges) -> Option<Expr> {
        let holds = |value: i128| set.contains(saturate(value));
        let each = || self.args.iter().map(|arg| arg.clone().within(set));
        match (&self.op, &self.args[..], &set.0[..]) {
            (Op::Linear { weights, constant }, [term], _) => {
                Some(term.clone().within(&preimage(set, weights[0], *constant)?))
            }
            (Op::Linear { weights, constant }, [a, b], _) if a.is_boolean() && b.is_boolean() => {
                let total = |a: i64, b: i64| i128::from(weights[0] * a) + i128::from(weights[1] * b);
                Some(Expr::of_booleans(a.clone(), b.clone(), |a, b| holds(total(a, b) + i128::from(*constant))))
            }
            (Op::Cases, ..) => Some(Expr::any(self.cases().map(|(when, value)| when & value.clone().within(set)))),
            (Op::Max, _, [(i64::MIN, _)]) | (Op::Min, _, [(_, i64::MAX)]) => Some(Expr::all(each())),
            (Op::Max, _, [(_, i64::MAX)]) | (Op::Min, _, [(i64::MIN, _)]) if self.total => Some(Expr::any(each())),
            _ => None,
        }
    }
}

/// The `x` for which `weight * x + constant` is in `set`, if the ends of that fit an `i64`.
fn preimage(set: &Ranges, weight: i64, constant: i64) -> Option<Ranges> {
    const NO_LIMIT: i128 = 1 << 126;
    let sign = i128::from(weight.signum());
    let size = (weight != 0).then(|| i128::from(weight).abs())?;
    let widen = |end: i64| match end {
        i64::MIN | i64::MAX => NO_LIMIT * i128::from(end.signum()) * sign,
        _ => (i128::from(end) - i128::from(constant)) * sign,
    };
    let narrow = |end: i128, divide: fn(&i128, &i128) -> i128| match end.abs() {
        NO_LIMIT => Some(if end < 0 { i64::MIN } else { i64::MAX }),
        _ => i64::try_from(divide(&end, &size)).ok().filter(|end| !matches!(*end, i64::MIN | i64::MAX)),
    };
    let image = |&(first, last): &(i64, i64)| {
        let (first, last) = (widen(first), widen(last));
        Some((narrow(first.min(last), Integer::div_ceil)?, narrow(first.max(last), Integer::div_floor)?))
    };
    let runs: SmallVec<[(i64, i64); 2]> = set.0.iter().map(image).collect::<Option<_>>()?;
    Some(Ranges::of_runs(runs.into_iter().filter(|run| run.0 <= run.1)))
}

/// A conjunction or disjunction being gathered.
struct Junction {
    node: Node,
    /// The latest literal. It is held back so that tests of one variable merge.
    pending: BoolVar,
}

impl Junction {
    fn new(op: Op) -> Self {
        Self { pending: BoolVar::constant(op == Op::All), node: Node::new(op) }
    }

    /// Takes over a junction that nothing else holds, so that a chain costs no more than one.
    fn join(op: Op, first: Expr, second: Expr) -> Expr {
        match first.0 {
            Tree::Node(node) if node.op == op && second.as_constant().is_none() => {
                Self { node: Arc::unwrap_or_clone(node), ..Self::new(op) }.gather([second])
            }
            _ => Self::new(op).gather([first, second]),
        }
    }

    fn gather<T: Into<Expr>>(mut self, terms: impl IntoIterator<Item = T>) -> Expr {
        let is_all = self.node.op == Op::All;
        for term in terms {
            let term = term.into().truth();
            let Some(literal) = term.as_literal() else {
                self.node.push(term);
                continue;
            };
            if literal.slot == 0 {
                if literal != BoolVar::constant(is_all) {
                    return term;
                }
            } else if literal.slot == self.pending.slot {
                let (a, b) = (self.pending.mask, literal.mask);
                self.pending.mask = if is_all { a & b } else { a | b };
            } else if let earlier @ BoolVar { slot: 1.., .. } = std::mem::replace(&mut self.pending, literal) {
                self.node.push(earlier.into());
            }
        }
        match &self.node.args[..] {
            [] => return self.pending.into(),
            [only] if self.pending.slot == 0 => return only.clone(),
            _ if self.pending.slot == 0 => {}
            _ => self.node.push(self.pending.into()),
        }
        self.node.finish()
    }
}

impl Not for Expr {
    type Output = Expr;
    #[inline]
    fn not(self) -> Expr {
        let this = self.truth();
        match (this.as_literal(), this.node()) {
            (Some(literal), _) => (!literal).into(),
            (_, Some(Node { op: Op::Not, args, .. })) => args[0].clone(),
            _ => Node::of(Op::Not, [this]),
        }
    }
}

impl Not for &Expr {
    type Output = Expr;
    fn not(self) -> Expr {
        !self.clone()
    }
}

macro_rules! logical_operators {
    ($($left:ty),*) => {$(
        impl<T: Into<Expr>> BitAnd<T> for $left {
            type Output = Expr;
            fn bitand(self, other: T) -> Expr {
                Junction::join(Op::All, self.into(), other.into())
            }
        }

        impl<T: Into<Expr>> BitOr<T> for $left {
            type Output = Expr;
            fn bitor(self, other: T) -> Expr {
                Junction::join(Op::Any, self.into(), other.into())
            }
        }
    )*};
}

logical_operators!(Expr, &Expr, BoolVar);
