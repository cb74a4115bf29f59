//! Going through whatever has items: lists, ranges, shapes, text and tables.

use std::rc::Rc;
use std::{slice, str};

use super::{List, Point, Value};
use crate::definition::budget;
use crate::definition::fault::{Result, fail};

/// Evenly spaced numbers, which are not stored.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::definition) struct Range {
    start: i64,
    step: i64,
    len: usize,
}

impl Range {
    pub fn new(start: i64, end: i64, step: i64) -> Result<Self> {
        if step == 0 {
            fail!("a step cannot be 0");
        }
        let distance = if (step > 0) == (start < end) { start.abs_diff(end) } else { 0 };
        let Ok(len) = isize::try_from(distance.div_ceil(step.unsigned_abs())) else {
            fail!("overflow: the range has too many items");
        };
        // Equal lists of numbers must be equal ranges.
        Ok(Self { start: if len == 0 { 0 } else { start }, step: if len < 2 { 1 } else { step }, len: len as usize })
    }

    pub fn items(&self) -> Items<'static> {
        Items::Range(*self)
    }

    #[inline]
    fn at(&self, position: usize) -> i64 {
        self.start.wrapping_add(self.step.wrapping_mul(position as i64))
    }

    /// The least and the greatest item, if every number between them is one too.
    pub fn as_interval(&self) -> Option<(i64, i64)> {
        (self.step == 1 && self.len > 0).then(|| (self.start, self.at(self.len - 1)))
    }

    /// The range that holds just `items`, if there is one.
    pub fn of(items: &[Value]) -> Option<Self> {
        let (start, second) = (items.first()?.as_int()?, items.get(1)?.as_int()?);
        let range = Self { start, step: second.checked_sub(start)?, len: items.len() };
        range.items().eq(items.iter().cloned()).then_some(range)
    }

    pub fn contains(&self, value: i64) -> bool {
        let (offset, step) = (i128::from(value) - i128::from(self.start), i128::from(self.step));
        offset % step == 0 && (0..self.len as i128).contains(&(offset / step))
    }
}

#[derive(Clone)]
pub(in crate::definition) enum Items<'a> {
    Values(slice::Iter<'a, Value>),
    Points(slice::Iter<'a, Point>),
    Range(Range),
    Chars(str::Chars<'a>),
}

impl Iterator for Items<'_> {
    type Item = Value;

    #[inline]
    fn next(&mut self) -> Option<Value> {
        match self {
            Self::Values(values) => values.next().cloned(),
            Self::Points(points) => points.next().copied().map(Value::Point),
            _ => self.nth(0),
        }
    }

    #[inline]
    fn nth(&mut self, skipped: usize) -> Option<Value> {
        match self {
            Self::Values(values) => values.nth(skipped).cloned(),
            Self::Points(points) => points.nth(skipped).copied().map(Value::Point),
            Self::Chars(chars) => chars.nth(skipped).map(Value::from),
            Self::Range(range) => {
                let item = (skipped < range.len).then(|| Value::Int(range.at(skipped)));
                let passed = skipped.saturating_add(1);
                *range = Range { start: range.at(passed), len: range.len.saturating_sub(passed), ..*range };
                item
            }
        }
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = match self {
            Self::Values(values) => values.len(),
            Self::Points(points) => points.len(),
            Self::Range(range) => range.len,
            Self::Chars(chars) => chars.clone().count(),
        };
        (len, Some(len))
    }
}

impl ExactSizeIterator for Items<'_> {}

impl Value {
    /// What `for` and `in` see: the keys of a table.
    #[inline]
    pub fn items(&self) -> Result<Items<'_>> {
        Ok(match self {
            Self::List(list) => Items::Values(list.items().iter()),
            Self::Edge(ends) => Items::Points(ends.iter()),
            Self::Shape(shape) => Items::Points(shape.points().iter()),
            Self::Table(table) => Items::Values(table.keys().items().iter()),
            Self::Range(range) => range.items(),
            Self::Text(text) => {
                budget::note(text.len() / size_of::<Self>());
                Items::Chars(text.chars())
            }
            _ => return Err(self.expected_constant("a list")),
        })
    }

    /// What `sum` and `of:` see: the values of a table.
    #[inline]
    pub fn values(&self) -> Result<Items<'_>> {
        match self {
            Self::Table(table) => Ok(Items::Values(table.values().items().iter())),
            _ => self.items(),
        }
    }

    /// The members of a shape or a list. Anything else has none.
    #[inline]
    pub fn members(&self) -> Items<'_> {
        match self {
            Self::List(list) => Items::Values(list.items().iter()),
            _ => Items::Points(self.as_shape().unwrap_or_default().iter()),
        }
    }

    /// The points that it is or holds.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.as_point().into_iter().chain(self.members().filter_map(|member| member.as_point()))
    }

    /// Those of a table. Anything else is one value, with no key.
    pub fn keys_and_values(&self) -> (&[Self], &[Self]) {
        match self {
            Self::Table(table) => (table.keys().items(), table.values().items()),
            single => (&[], std::slice::from_ref(single)),
        }
    }

    pub fn is_sequence(&self) -> bool {
        matches!(self, Self::List(_) | Self::Range(_) | Self::Edge(_) | Self::Shape(_))
    }

    /// The [`items`](Self::items) as a list, shared where there is one already.
    pub fn item_list(&self) -> Result<Rc<List>> {
        match self {
            Self::List(list) => Ok(list.clone()),
            Self::Table(table) => Ok(table.keys().clone()),
            _ => List::try_from_iter(self.items()?.map(Ok)).map(Rc::new),
        }
    }

    /// The [`values`](Self::values) as a list, shared where there is one already.
    pub fn value_list(&self) -> Result<Rc<List>> {
        match self {
            Self::Table(table) => Ok(table.values().clone()),
            _ => self.item_list(),
        }
    }

    /// How many values it takes to write this one out.
    #[inline]
    pub fn unfolded(&self) -> usize {
        match self {
            Self::List(list) => list.bulk().unfolded,
            Self::Table(table) => table.keys().bulk().unfolded + table.values().bulk().unfolded,
            Self::Range(range) => range.len,
            Self::Shape(shape) => shape.points().len(),
            Self::Text(text) => 1 + text.len() / size_of::<Self>(),
            _ => 1,
        }
    }

    /// The work of one pass over the value, not counting what its items hold.
    #[inline]
    pub fn extent(&self) -> usize {
        match self {
            Self::List(list) => list.len(),
            Self::Table(table) => table.keys().len(),
            Self::Shape(shape) => shape.points().len(),
            Self::Choice(choice) => choice.values().len(),
            Self::Text(text) => text.len(),
            Self::Expr(expr) => expr.node().map_or(1, |node| node.args.len()),
            _ => 1,
        }
    }
}
