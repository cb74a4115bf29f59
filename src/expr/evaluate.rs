//! The meaning of an expression: its value, when it is defined, and the range that it can take.

use num_integer::Integer;

use super::{Binary, Expr, Op, Tree};
use crate::kernel::{Domain, IntVar};

/// The least and the greatest value. Arithmetic on them saturates.
pub(crate) type Interval = (i128, i128);

/// The nearest `i64`. In a comparison its ends stand for no limit.
#[inline]
pub(crate) fn saturate(value: i128) -> i64 {
    value.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

pub(crate) fn apply_binary(op: Binary, a: i128, b: i128) -> Option<i128> {
    let a = a.max(-i128::MAX);
    match op {
        Binary::Times => Some(a.saturating_mul(b)),
        Binary::Quotient => (b != 0).then(|| Integer::div_floor(&a, &b)),
        Binary::Remainder => (b != 0).then(|| a.mod_floor(&b)),
        // Past 128 only the parity of the exponent tells.
        Binary::Power => (b >= 0).then(|| a.saturating_pow(b.min(128 + b % 2) as u32)),
    }
}

/// A range that holds every result, with 0 standing in for an undefined one.
pub(crate) fn binary_bounds(op: Binary, a: Interval, b: Interval) -> Interval {
    if op == Binary::Remainder {
        let of_ends = |op| [a.0, a.1].map(|end| apply_binary(op, end, b.0).unwrap_or(0));
        let [first_period, last_period] = of_ends(Binary::Quotient);
        return match b.0 == b.1 && first_period == last_period {
            true => of_ends(op).into(),
            false => (b.0.saturating_add(1).min(0), b.1.saturating_sub(1).max(0)),
        };
    }
    // Each is monotone on either side of 0, but for the sign of a power, so these are its extremes.
    let telling = |(low, high): Interval| [low, high, high.saturating_sub(1), -1, 0, 1].map(|x| x.clamp(low, high));
    let results = telling(a).into_iter().flat_map(|a| telling(b).map(|b| apply_binary(op, a, b).unwrap_or(0)));
    hull(results.map(|result| (result, result)))
}

fn hull(intervals: impl Iterator<Item = Interval>) -> Interval {
    intervals.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0, 0))
}

impl Expr {
    /// The value, or `None` if it is undefined or no `i64`.
    ///
    /// `value_of` is asked for each occurrence of a variable, in the order of [`variables`](Self::variables).
    #[inline]
    pub fn evaluate(&self, value_of: &mut impl FnMut(IntVar) -> i64) -> Option<i64> {
        match &self.0 {
            Tree::Leaf(x) => Some(x.as_constant().unwrap_or_else(|| value_of(*x))),
            Tree::Node(node) => Self::evaluate_node(&node.op, &node.args, value_of)?.try_into().ok(),
        }
    }

    #[inline]
    pub(crate) fn evaluate_wide(&self, value_of: &mut impl FnMut(IntVar) -> i64) -> Option<i128> {
        match &self.0 {
            Tree::Leaf(_) => self.evaluate(value_of).map(i128::from),
            Tree::Node(node) => Self::evaluate_node(&node.op, &node.args, value_of),
        }
    }

    /// Nothing here stops early, since every variable has to be asked for.
    #[inline(never)]
    fn evaluate_node(op: &Op, args: &[Expr], value_of: &mut impl FnMut(IntVar) -> i64) -> Option<i128> {
        let mut values = args.iter().map(|arg| arg.evaluate_wide(value_of));
        let both = |join: fn(i128, i128) -> i128| move |a: Option<i128>, b: Option<i128>| Some(join(a?, b?));
        match op {
            Op::Linear { weights, constant } => {
                let terms = values.zip(weights).map(|(value, &weight)| Some(value?.saturating_mul(weight.into())));
                terms.fold(Some((*constant).into()), both(i128::saturating_add))
            }
            Op::Binary(op) => values.reduce(|a, b| apply_binary(*op, a?, b?))?,
            Op::Abs => values.next()?.map(i128::saturating_abs),
            Op::Min => values.reduce(both(i128::min))?,
            Op::Max => values.reduce(both(i128::max))?,
            Op::Leading => {
                let is_unbroken = |unbroken: &mut i128, value: Option<i128>| {
                    *unbroken &= value.unwrap_or(0);
                    Some(*unbroken)
                };
                Some(values.scan(1, is_unbroken).sum())
            }
            Op::Cases => {
                let mut chosen = None;
                while let (Some(condition), Some(value)) = (values.next(), values.next()) {
                    chosen = if condition == Some(1) { value } else { chosen };
                }
                chosen
            }
            Op::Among(set) => {
                let value = values.next()?.map(saturate);
                Some(value.is_some_and(|value| set.contains(value)).into())
            }
            Op::Not => values.next()?.map(|value| 1 - value),
            Op::All => values.reduce(both(|a, b| a & b))?,
            Op::Any => values.reduce(both(|a, b| a | b))?,
            Op::Xor => values.reduce(both(|a, b| a ^ b))?,
            Op::TooLarge => None,
        }
    }

    /// A range that holds every value, given one for each variable.
    pub(crate) fn bounds(&self, bounds_of: &impl Fn(IntVar) -> Interval) -> Interval {
        let node = match &self.0 {
            Tree::Leaf(x) => return bounds_of(*x),
            Tree::Node(node) => node,
        };
        let mut args = node.args.iter().map(|arg| arg.bounds(bounds_of));
        let bounds = match &node.op {
            Op::Linear { weights, constant } => {
                let start = (i128::from(*constant), i128::from(*constant));
                Some(args.zip(weights).fold(start, |sum, (term, &weight)| {
                    let [a, b] = [term.0, term.1].map(|end| end.saturating_mul(weight.into()));
                    (sum.0.saturating_add(a.min(b)), sum.1.saturating_add(a.max(b)))
                }))
            }
            Op::Binary(op) => args.reduce(|a, b| binary_bounds(*op, a, b)),
            Op::Abs => {
                args.next().map(|(low, high)| (low.max(high.saturating_neg()).max(0), high.max(low.saturating_neg())))
            }
            Op::Min => args.reduce(|a, b| (a.0.min(b.0), a.1.min(b.1))),
            Op::Max => args.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1))),
            Op::Leading => Some((0, node.args.len() as i128)),
            Op::Cases => Some(hull(node.cases().map(|(_, value)| value.bounds(bounds_of)))),
            _ => None,
        };
        bounds.unwrap_or((0, 1))
    }

    /// True where the expression is defined.
    pub(crate) fn defined(&self) -> Expr {
        let Some(node) = self.node().filter(|node| !node.total) else { return true.into() };
        let own = match node.op {
            Op::Cases => return Expr::any(node.cases().map(|(condition, value)| condition & value.defined())),
            Op::Binary(Binary::Quotient | Binary::Remainder) => node.args[1].clone().differs(0),
            Op::Binary(Binary::Power) => node.args[1].clone().at_least(0),
            _ => true.into(),
        };
        Expr::all(node.args.iter().map(Expr::defined).chain([own]))
    }
}
