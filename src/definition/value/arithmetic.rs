//! `+ - * // % **`, on numbers and on the other values that have them.

use num_integer::Integer;

use super::{List, Point, Shape, Value};
use crate::definition::budget;
use crate::definition::fault::{Fault, Result, fail};
use crate::definition::limits::{ITEMS, TEXT_BYTES};
use crate::expr::Expr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::definition) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

impl Operator {
    fn symbol(self) -> &'static str {
        ["+", "-", "*", "//", "%", "**"][self as usize]
    }

    #[inline]
    pub fn apply(self, a: &Value, b: &Value) -> Result<Value> {
        match (self, a, b) {
            (_, Value::Int(a), Value::Int(b)) => self.on_ints(*a, *b).map(Value::Int),
            (Self::Add, Value::Point(a), Value::Point(b)) => a.plus(*b).map(Value::Point),
            (Self::Subtract, Value::Point(a), Value::Point(b)) => a.plus(b.reversed()).map(Value::Point),
            _ => self.on_others(a, b),
        }
    }

    #[inline]
    pub fn on_ints(self, a: i64, b: i64) -> Result<i64> {
        let result = match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide | Self::Remainder if b == 0 => return Err(Fault::undefined("division by zero".into())),
            Self::Divide => a.checked_div(b).map(|_| Integer::div_floor(&a, &b)),
            Self::Remainder => Some(if b == -1 { 0 } else { a.mod_floor(&b) }),
            Self::Power if b < 0 => return Err(Fault::undefined(format!("the exponent {b} is negative"))),
            // Past 64, all that matters of an exponent is whether it is odd.
            Self::Power => a.checked_pow(b.min(64 + b % 2) as u32),
        };
        result.ok_or_else(|| self.overflow(a, b))
    }

    #[cold]
    fn overflow(self, a: i64, b: i64) -> Fault {
        Fault::new(format!("overflow: {a} {} {b} does not fit in 64 bits", self.symbol()))
    }

    fn on_exprs(self, a: Expr, b: Expr) -> Result<Value> {
        if matches!(self, Self::Divide | Self::Remainder | Self::Power)
            && let Some(b) = b.as_constant()
        {
            // A constant that is wrong for every value of `a` is an error, as it is beside a constant.
            self.on_ints(1, b)?;
        }
        Ok(Value::from(match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a.div_floor(b),
            Self::Remainder => a.rem_floor(b),
            Self::Power => a.pow(b),
        }))
    }

    fn on_others(self, a: &Value, b: &Value) -> Result<Value> {
        if let (Some(a), Some(b)) = (a.as_int(), b.as_int()) {
            return self.on_ints(a, b).map(Value::Int);
        }
        match (self, a, b) {
            (_, Value::Choice(choice), _) if !(b.is_variable() && a.is_number() && b.is_number()) => {
                if b.is_variable() {
                    choice.cross(b)?.map(|a| self.apply(a, b))
                } else {
                    choice.map_all(|a| self.apply(a, b))
                }
            }
            (_, _, Value::Choice(choice)) if !(a.is_variable() && b.is_number()) => choice.map(|b| self.apply(a, b)),
            _ if a.is_number() && b.is_number() => self.on_exprs(a.expr()?, b.expr()?),
            (Self::Add, Value::Text(a), Value::Text(b)) => {
                TEXT_BYTES.check(a.len() + b.len()).map(|_| Value::from(&*format!("{a}{b}")))
            }
            (Self::Add, Value::Table(a), Value::Table(b)) => a.merge(b),
            (Self::Add | Self::Subtract, Value::Point(_) | Value::Edge(_) | Value::Shape(_), Value::List(_))
                if b.as_coordinates().is_some() =>
            {
                self.apply(a, &Value::Point(b.point()?))
            }
            (Self::Add | Self::Subtract, Value::List(_), Value::Point(_)) if a.as_coordinates().is_some() => {
                self.apply(&Value::Point(a.point()?), b)
            }
            (Self::Add, Value::Point(by), shape) | (Self::Add, shape, Value::Point(by))
                if shape.as_shape().is_some() =>
            {
                shift(shape, *by)
            }
            (Self::Subtract, shape, Value::Point(by)) if shape.as_shape().is_some() => shift(shape, by.reversed()),
            (Self::Add, ..) if a.is_sequence() && b.is_sequence() => {
                List::try_from_iter(a.items()?.chain(b.items()?).map(Ok)).map(Value::from)
            }
            (Self::Subtract, ..) if a.is_sequence() && (b.is_sequence() || matches!(b, Value::Table(_))) => {
                let removed = b.item_list()?;
                Value::List(removed.clone()).constant()?;
                let all = a.constant()?.items()?;
                budget::poll(ITEMS.check(all.len())?)?;
                List::try_from_iter(all.filter(|item| removed.position(item).is_none()).map(Ok)).map(Value::from)
            }
            (Self::Multiply, ..) => match (a.as_int(), b.as_int()) {
                (Some(times), _) => repeat(b, times),
                (_, Some(times)) => repeat(a, times),
                _ => None,
            }
            .unwrap_or_else(|| self.mismatch(a, b)),
            _ => self.mismatch(a, b),
        }
    }

    #[cold]
    fn mismatch(self, a: &Value, b: &Value) -> Result<Value> {
        if matches!(a, Value::None) || matches!(b, Value::None) {
            return Err(Value::None.expected("a number"));
        }
        fail!("`{}` does not apply to {} and {}", self.symbol(), a.describe(), b.describe())
    }
}

fn shift(shape: &Value, by: Point) -> Result<Value> {
    let points = shape.as_shape().unwrap_or_default().iter().map(|point| point.plus(by));
    points.collect::<Result<_>>().map(Shape::of_sorted)
}

/// `value * times`, if that means anything.
fn repeat(value: &Value, times: i64) -> Option<Result<Value>> {
    let copies = usize::try_from(times).unwrap_or(0);
    let len = value.extent().saturating_mul(copies);
    Some(match value {
        Value::Point(point) => point.times(times).map(Value::Point),
        Value::Text(text) => TEXT_BYTES.check(len).map(|_| Value::from(&*text.repeat(copies))),
        Value::List(list) => ITEMS
            .check(len)
            .and_then(|len| List::try_from_iter(list.items().iter().cycle().take(len).cloned().map(Ok)))
            .map(Value::from),
        _ => return None,
    })
}

impl Value {
    pub fn negated(&self) -> Result<Self> {
        match self {
            Self::Point(point) => Ok(Self::Point(point.reversed())),
            Self::Expr(expr) => Ok((-expr.clone()).into()),
            Self::Choice(choice) => choice.map(Self::negated),
            _ => Operator::Subtract.on_ints(0, self.int()?).map(Self::Int),
        }
    }
}
