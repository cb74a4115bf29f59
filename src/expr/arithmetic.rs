//! Building integer expressions. Constants are folded unless that would overflow, which posting reports.

use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Binary, Expr, Node, Op, Tree, apply_binary};
use crate::kernel::{BoolVar, IntVar};

/// A weighted sum being gathered.
struct Terms(Node);

impl Terms {
    fn new() -> Self {
        Self(Node::new(Op::Linear { weights: SmallVec::new(), constant: 0 }))
    }

    /// Takes over a sum that nothing else holds, so that a chain of `+` costs no more than one sum.
    fn starting_with(first: Expr) -> Self {
        match first.0 {
            Tree::Node(node) if matches!(node.op, Op::Linear { .. }) => Self(Arc::unwrap_or_clone(node)),
            _ => Self::new().plus(1, first),
        }
    }

    fn constant(&mut self) -> &mut i64 {
        match &mut self.0.op {
            Op::Linear { constant, .. } => constant,
            _ => unreachable!("terms are a linear node"),
        }
    }

    fn add_constant(&mut self, weight: i64, value: i64) {
        match weight.checked_mul(value).and_then(|product| product.checked_add(*self.constant())) {
            Some(total) => *self.constant() = total,
            None => self.0.push_weighted(weight, value.into()),
        }
    }

    fn plus(mut self, weight: i64, term: Expr) -> Self {
        if let Some(value) = term.as_constant() {
            self.add_constant(weight, value);
        } else if let Some(Node { op: Op::Linear { weights, constant }, args, .. }) = term.node()
            && weights.iter().all(|inner| inner.checked_mul(weight).is_some())
        {
            self.add_constant(weight, *constant);
            weights.iter().zip(args).for_each(|(inner, arg)| self.0.push_weighted(inner * weight, arg.clone()));
        } else if weight != 0 || term.node().is_some_and(|node| !node.total) {
            self.0.push_weighted(weight, term);
        }
        self
    }

    fn finish(mut self) -> Expr {
        let constant = *self.constant();
        let Op::Linear { weights, .. } = &self.0.op else { unreachable!("terms are a linear node") };
        let simpler = match (&weights[..], &self.0.args[..], constant) {
            ([], ..) => Some(constant.into()),
            ([1], [term], 0) => Some(term.clone()),
            ([1], [term], _) => term.as_variable().and_then(|x| x.shifted(constant)).map(Expr::from),
            ([-1], [term], 1) if term.is_boolean() => Some(!term.clone()),
            _ => None,
        };
        simpler.unwrap_or_else(|| self.0.finish())
    }
}

impl Expr {
    /// The total of `terms`; 0 if there are none.
    pub fn sum<T: Into<Expr>>(terms: impl IntoIterator<Item = T>) -> Self {
        Self::weighted_sum(terms.into_iter().map(|term| (1, term)))
    }

    /// The total of each term times its weight.
    pub fn weighted_sum<T: Into<Expr>>(terms: impl IntoIterator<Item = (i64, T)>) -> Self {
        terms.into_iter().fold(Terms::new(), |sum, (weight, term)| sum.plus(weight, term.into())).finish()
    }

    /// The product of `factors`; 1 if there are none.
    pub fn product<T: Into<Expr>>(factors: impl IntoIterator<Item = T>) -> Self {
        // Halving keeps a long product shallow.
        fn halve(factors: &[Expr]) -> Expr {
            match factors {
                [] => 1.into(),
                [factor] => factor.clone(),
                _ => halve(&factors[..factors.len() / 2]) * halve(&factors[factors.len() / 2..]),
            }
        }
        halve(&factors.into_iter().map(Into::into).collect::<SmallVec<[Expr; 8]>>())
    }

    /// The least of `terms`; undefined if there are none.
    pub fn min<T: Into<Expr>>(terms: impl IntoIterator<Item = T>) -> Self {
        Self::extreme(Op::Min, i64::min, terms)
    }

    /// The greatest of `terms`; undefined if there are none.
    pub fn max<T: Into<Expr>>(terms: impl IntoIterator<Item = T>) -> Self {
        Self::extreme(Op::Max, i64::max, terms)
    }

    fn extreme<T: Into<Expr>>(op: Op, pick: fn(i64, i64) -> i64, terms: impl IntoIterator<Item = T>) -> Self {
        let mut terms: SmallVec<[Expr; 8]> = terms.into_iter().map(Into::into).collect();
        let constant = terms.iter().filter_map(Expr::as_constant).reduce(pick);
        terms.retain(|term| term.as_constant().is_none());
        terms.extend(constant.map(Expr::from));
        match &terms[..] {
            [] => Self::undefined(),
            [term] => term.clone(),
            _ if terms.iter().all(Expr::is_boolean) => (if op == Op::Min { Self::all } else { Self::any })(terms),
            _ => Node::of(op, terms),
        }
    }

    /// How many of `conditions` are true before the first that is false.
    pub fn leading<T: Into<Expr>>(conditions: impl IntoIterator<Item = T>) -> Self {
        let conditions = conditions.into_iter().map(|condition| condition.into().truth());
        let possible: SmallVec<[Expr; 8]> =
            conditions.take_while(|condition| condition.as_constant() != Some(0)).collect();
        if possible.len() <= 1 { Self::sum(possible) } else { Node::of(Op::Leading, possible) }
    }

    /// The distance from 0.
    pub fn abs(self) -> Self {
        match self.as_constant().and_then(i64::checked_abs) {
            Some(value) => value.into(),
            None if self.is_boolean() => self,
            None => Node::of(Op::Abs, [self]),
        }
    }

    /// The quotient, rounded down; undefined if `divisor` is 0.
    pub fn div_floor(self, divisor: impl Into<Expr>) -> Self {
        self.binary(Binary::Quotient, divisor.into())
    }

    /// The remainder, which has the sign of `divisor`; undefined if that is 0.
    pub fn rem_floor(self, divisor: impl Into<Expr>) -> Self {
        self.binary(Binary::Remainder, divisor.into())
    }

    /// The power; undefined if `exponent` is negative.
    pub fn pow(self, exponent: impl Into<Expr>) -> Self {
        self.binary(Binary::Power, exponent.into())
    }

    fn binary(self, op: Binary, right: Expr) -> Self {
        let constants = self.as_constant().zip(right.as_constant());
        let folded = constants.and_then(|(a, b)| apply_binary(op, a.into(), b.into())?.try_into().ok());
        folded.map_or_else(|| Node::of(Op::Binary(op), [self, right]), |value: i64| value.into())
    }

    /// `then` if `condition` holds, else `otherwise`.
    pub fn select(condition: impl Into<Expr>, then: impl Into<Expr>, otherwise: impl Into<Expr>) -> Self {
        let (condition, then, otherwise) = (condition.into().truth(), then.into(), otherwise.into());
        if then.is_boolean() && otherwise.is_boolean() {
            return (condition.clone() & then) | (!condition & otherwise);
        }
        let step = then.as_constant().zip(otherwise.as_constant()).and_then(|(a, b)| a.checked_sub(b));
        match step {
            Some(step) => condition * step + otherwise,
            None => Self::cases([(condition.clone(), then), (!condition, otherwise)]),
        }
    }

    /// The value whose key is `index`; undefined if there is none. The keys must differ.
    pub fn element<T: Into<Expr>>(index: impl Into<Expr>, values: impl IntoIterator<Item = (i64, T)>) -> Self {
        let index = index.into();
        Self::cases(values.into_iter().map(|(key, value)| (index.clone().equals(key), value)))
    }

    /// The value whose condition holds; undefined if none does. No two conditions may hold at once.
    pub fn cases<C: Into<Expr>, T: Into<Expr>>(cases: impl IntoIterator<Item = (C, T)>) -> Self {
        let mut node = Node::new(Op::Cases);
        for (condition, value) in cases {
            let condition = condition.into().truth();
            match condition.as_constant() {
                Some(0) => {}
                Some(_) => return value.into(),
                None => [condition, value.into()].into_iter().for_each(|arg| node.push(arg)),
            }
        }
        node.finish()
    }

    fn undefined() -> Self {
        Node::of(Op::Cases, [])
    }

    /// `self + weight * other`, without building a sum where a view will do.
    #[inline]
    fn plus(self, weight: i64, other: Expr) -> Self {
        let offset = other.as_constant().and_then(|value| value.checked_mul(weight));
        let view = self.as_variable().zip(offset).and_then(|(x, offset)| x.shifted(offset));
        view.map_or_else(|| Terms::starting_with(self).plus(weight, other).finish(), Expr::from)
    }

    fn times(self, other: Expr) -> Self {
        match (self.as_constant(), other.as_constant()) {
            (Some(weight), _) => Terms::new().plus(weight, other).finish(),
            (_, Some(weight)) => Terms::new().plus(weight, self).finish(),
            _ if self.is_boolean() && other.is_boolean() => self & other,
            _ => self.binary(Binary::Times, other),
        }
    }
}

macro_rules! arithmetic_operators {
    ($($left:ty),*) => {$(
        impl<T: Into<Expr>> Add<T> for $left {
            type Output = Expr;
            fn add(self, other: T) -> Expr {
                Expr::from(self).plus(1, other.into())
            }
        }

        impl<T: Into<Expr>> Sub<T> for $left {
            type Output = Expr;
            fn sub(self, other: T) -> Expr {
                Expr::from(self).plus(-1, other.into())
            }
        }

        impl<T: Into<Expr>> Mul<T> for $left {
            type Output = Expr;
            fn mul(self, other: T) -> Expr {
                Expr::from(self).times(other.into())
            }
        }

        impl Neg for $left {
            type Output = Expr;
            fn neg(self) -> Expr {
                Expr::from(self).times(Expr::from(-1))
            }
        }
    )*};
}

arithmetic_operators!(Expr, &Expr, IntVar, BoolVar);
