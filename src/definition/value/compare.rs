//! Comparisons and `in`. Each gives a `Bool` or a Boolean `Expr`, and maps over a table's values.

use std::cmp::Ordering;

use super::Value;
use crate::definition::budget;
use crate::definition::fault::{Fault, Result, fail};
use crate::expr::Expr;
use crate::kernel::Ranges;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::definition) enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
}

impl Comparison {
    #[inline]
    pub fn apply(self, a: &Value, b: &Value) -> Result<Value> {
        match (self, a, b) {
            (Self::In | Self::NotIn, ..) => membership(a, b, self == Self::In),
            (_, Value::Int(a), Value::Int(b)) => Ok(Value::Bool(self.holds(a.cmp(b)))),
            (_, Value::Point(a), Value::Point(b)) => Ok(Value::Bool(self.holds(a.cmp(b)))),
            (_, Value::Table(_), Value::Table(_)) => fail!("two tables cannot be compared; compare them key by key"),
            (_, Value::Table(table), _) => table.map(|a| self.apply(a, b)),
            (_, _, Value::Table(table)) => table.map(|b| self.apply(a, b)),
            // This could only ever be false, so it is a slip: most often a missing clue.
            (_, Value::Expr(_), other) | (_, other, Value::Expr(_)) if !other.is_number() && !other.is_variable() => {
                Err(other.expected("a number"))
            }
            (_, list @ Value::List(_), other) | (_, other, list @ Value::List(_))
                if !list.is_constant() && (other.is_number() || matches!(other, Value::Text(_))) =>
            {
                let message = format!("{} cannot be compared with {}", list.describe(), other.describe());
                Err(Fault::new(message).help("compare its items, as in `all(x != 1 for x in xs)`"))
            }
            _ => self.relate(a, b),
        }
    }

    /// About how many steps [`apply`](Self::apply) takes.
    #[inline]
    pub fn work(self, a: &Value, b: &Value) -> usize {
        let is_indexed = matches!(self, Self::In | Self::NotIn) && a.is_constant() && !matches!(b, Value::Text(_));
        if is_indexed && (b.is_constant() || !matches!(b, Value::List(_))) { 1 } else { a.extent().max(b.extent()) }
    }

    #[inline]
    fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Equal | Self::In => order.is_eq(),
            Self::Unequal | Self::NotIn => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }

    fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::Unequal)
    }

    fn relate(self, a: &Value, b: &Value) -> Result<Value> {
        if a.is_constant() && b.is_constant() {
            let equal = self == Self::Equal;
            return Ok(Value::Bool(if self.is_equality() { (a == b) == equal } else { self.holds(a.order(b)?) }));
        }
        match (a, b) {
            (Value::Choice(choice), other) | (other, Value::Choice(choice))
                if self.is_equality() && other.is_constant() && choice.values().bulk().constant =>
            {
                choice.is(other, self == Self::Equal)
            }
            (Value::Choice(choice), _) if !(b.is_variable() && a.is_number() && b.is_number()) => {
                if self.is_equality() { choice } else { choice.cross(b)? }.test(|a| self.relate(a, b))
            }
            (_, Value::Choice(choice)) if !(a.is_variable() && b.is_number()) => choice.test(|b| self.relate(a, b)),
            _ if a.is_number() && b.is_number() => {
                // The comparison holds a copy of each sum.
                budget::hold((a.extent() + b.extent()).saturating_sub(2) * size_of::<Value>());
                Ok(self.on_exprs(a.expr()?, b.expr()?).into())
            }
            (Value::List(_) | Value::Range(_), Value::List(_) | Value::Range(_)) => self.on_lists(a, b),
            (Value::Point(point), Value::List(_)) => self.on_lists(&point.coordinates().into_iter().collect(), b),
            (Value::List(_), Value::Point(point)) => self.on_lists(a, &point.coordinates().into_iter().collect()),
            (Value::Table(_), Value::Table(_)) => self.apply(a, b),
            _ if self.is_equality() => Ok(Value::Bool(self == Self::Unequal)),
            _ => Err(unordered(a, b)),
        }
    }

    fn on_exprs(self, a: Expr, b: Expr) -> Expr {
        match self {
            Self::Equal | Self::In => a.equals(b),
            Self::Unequal | Self::NotIn => a.differs(b),
            Self::Less => a.less(b),
            Self::AtMost => a.at_most(b),
            Self::Greater => a.greater(b),
            Self::AtLeast => a.at_least(b),
        }
    }

    /// Lists are ordered as in a dictionary.
    fn on_lists(self, a: &Value, b: &Value) -> Result<Value> {
        let (a, b) = (a.items()?, b.items()?);
        let by_length = Expr::from(self.holds(a.len().cmp(&b.len())));
        let each = |test: Self| a.clone().zip(b.clone()).map(move |(a, b)| test.relate(&a, &b)?.charged()?.expr());
        let all = |test: Self| each(test).collect::<Result<Vec<Expr>>>();
        Ok(Value::from(match self {
            Self::Equal => by_length & Expr::all(all(self)?),
            Self::Unequal => by_length | Expr::any(all(self)?),
            _ => {
                let strictly = if self.holds(Ordering::Less) { Self::Less } else { Self::Greater };
                let pairs: Vec<_> = all(strictly)?.into_iter().zip(all(Self::Equal)?).collect();
                let (decides, ties) = lexicographic(&pairs);
                decides | (by_length & ties)
            }
        }))
    }
}

/// `item in within` if `wanted`, else `item not in within`. Both are false where either side is undefined.
#[inline]
fn membership(item: &Value, within: &Value, wanted: bool) -> Result<Value> {
    let found = match (item, within) {
        (Value::Int(_) | Value::Expr(_), Value::Table(table))
            if table.keys().items().iter().all(|key| key.as_point().is_some()) && table.keys().len() > 0 =>
        {
            return Err(item.expected("a point").help("`in` sees the keys of a table; `values(t)` lists its values"));
        }
        (_, Value::Table(table)) if item.is_constant() => table.keys().position(item).is_some(),
        (_, Value::List(list)) if item.is_constant() && list.bulk().constant => list.position(item).is_some(),
        (Value::Point(point), Value::Shape(shape)) => shape.points().binary_search(point).is_ok(),
        (Value::Point(point), Value::Edge(ends)) => ends.contains(point),
        (Value::Text(part), Value::Text(text)) => text.contains(&**part),
        (_, Value::Range(range)) if item.is_constant() => item.as_int().is_some_and(|value| range.contains(value)),
        _ => return other_membership(item, within, wanted),
    };
    Ok(Value::Bool(found == wanted))
}

fn other_membership(item: &Value, within: &Value, wanted: bool) -> Result<Value> {
    match (item, within) {
        (Value::Point(_), Value::Choice(choice)) if wanted && choice.is_shape() => return Ok(choice.covers(item)),
        (_, Value::Choice(choice)) => return choice.test(|within| membership(item, within, wanted)),
        (Value::Choice(choice), _) => return choice.test(|item| membership(item, within, wanted)),
        (Value::Expr(expr), Value::Range(range)) => {
            if let Some((low, high)) = range.as_interval() {
                let outside = || expr.clone().less(low) | expr.clone().greater(high);
                return Ok(if wanted { expr.clone().among(low..=high) } else { outside() }.into());
            }
        }
        _ => {}
    }
    let options = within.item_list()?;
    let numbers: Option<Vec<i64>> = options.items().iter().map(Value::as_int).collect();
    if let (Value::Expr(expr), Some(numbers), true) = (item, numbers, wanted) {
        return Ok(expr.clone().among(Ranges::of_values(numbers)).into());
    }
    let test = if wanted { Comparison::Equal } else { Comparison::Unequal };
    let tests = options
        .items()
        .iter()
        .map(|option| test.relate(item, option)?.charged()?.expr())
        .collect::<Result<Vec<_>>>()?;
    Ok(if wanted { Expr::any(tests) } else { Expr::all(tests) }.into())
}

#[cold]
fn unordered(a: &Value, b: &Value) -> Fault {
    match (a, b) {
        (Value::None, _) | (_, Value::None) => Value::None.expected("a number"),
        _ => Fault::new(format!("{} and {} have no order", a.describe(), b.describe())),
    }
}

/// Whether the first of two lists comes strictly before the second, and whether they tie, given
/// the same of each two items. Halving keeps the expression shallow.
fn lexicographic(pairs: &[(Expr, Expr)]) -> (Expr, Expr) {
    match pairs {
        [] => (false.into(), true.into()),
        [only] => only.clone(),
        _ => {
            let (front, back) = pairs.split_at(pairs.len() / 2);
            let ((decides, ties), (decides_later, ties_later)) = (lexicographic(front), lexicographic(back));
            (decides | (&ties & decides_later), ties & ties_later)
        }
    }
}

impl Value {
    /// The order of two constants of one kind.
    pub fn order(&self, other: &Self) -> Result<Ordering> {
        let mut fault = None;
        let order = self.order_or_note(other, &mut fault);
        fault.map_or(Ok(order), Err)
    }

    /// An order of all values, as sorting needs. Where it means nothing, that is noted in `fault`.
    pub fn order_or_note(&self, other: &Self, fault: &mut Option<Fault>) -> Ordering {
        budget::note(1);
        match (self, other) {
            (Self::Bool(_) | Self::Int(_), Self::Bool(_) | Self::Int(_)) => self.as_int().cmp(&other.as_int()),
            (Self::Point(a), Self::Point(b)) => a.cmp(b),
            (Self::Point(point), list) if list.as_coordinates().is_some() => Some(*point).cmp(&list.as_coordinates()),
            (list, Self::Point(point)) if list.as_coordinates().is_some() => list.as_coordinates().cmp(&Some(*point)),
            (Self::Text(a), Self::Text(b)) => a.cmp(b),
            (Self::Shape(a), Self::Shape(b)) if a == b => Ordering::Equal,
            (Self::Range(a), Self::Range(b)) => {
                // Two items settle how ranges go on.
                let key = |range: &super::Range| {
                    let mut items = range.items().map(|item| item.as_int());
                    (items.next(), items.next(), items.len())
                };
                key(a).cmp(&key(b))
            }
            _ => match (self.items(), other.items()) {
                (Ok(a), Ok(b)) if self.is_sequence() && other.is_sequence() => {
                    let by_length = a.len().cmp(&b.len());
                    a.zip(b).map(|(a, b)| a.order_or_note(&b, fault)).find(|order| order.is_ne()).unwrap_or(by_length)
                }
                _ => {
                    fault.get_or_insert_with(|| unordered(self, other));
                    let kind = |value: &Self| {
                        (
                            value.as_int().is_some(),
                            value.as_point().is_some(),
                            matches!(value, Self::Text(_)),
                            value.is_sequence(),
                        )
                    };
                    kind(self).cmp(&kind(other))
                }
            },
        }
    }
}
