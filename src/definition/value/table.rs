//! Ordered tables. Tables over the same keys share the list of them, and so its index.

use std::rc::Rc;

use super::{List, ListItems, Value};
use crate::definition::fault::{Fault, Result};

/// What a table reads at a key that it lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::definition) enum Absent {
    Error,
    /// A table of clues reads `none` at a point or a number.
    None,
    /// A table of variables reads 0 at a point or an edge.
    Zero,
}

pub(in crate::definition) struct Table {
    keys: Rc<List>,
    values: Rc<List>,
    absent: Absent,
}

impl Table {
    /// `keys` are distinct constants, one for each value.
    pub fn new(keys: Rc<List>, values: List, absent: Absent) -> Self {
        let absent = if values.bulk().constant { absent } else { Absent::Zero };
        Self { keys, values: Rc::new(values), absent }
    }

    /// The keys of `entries` are distinct constants.
    pub fn of(entries: impl IntoIterator<Item = (Value, Value)>, absent: Absent) -> Self {
        let (keys, values): (ListItems, ListItems) = entries.into_iter().unzip();
        Self::new(Rc::new(List::new(keys)), List::new(values), absent)
    }

    /// A repeated key keeps its first place and its last value.
    pub fn with_repeats(keys: List, values: List, absent: Absent) -> Self {
        let written = Rc::new(keys);
        let keys = written.distinct();
        if keys.len() == written.len() {
            return Self::new(keys, values, absent);
        }
        let mut latest: ListItems = smallvec::smallvec![Value::None; keys.len()];
        for (position, value) in written.items().iter().filter_map(|key| keys.position(key)).zip(values.items()) {
            latest[position] = value.clone();
        }
        Self::new(keys, List::new(latest), absent)
    }

    #[inline]
    pub fn keys(&self) -> &Rc<List> {
        &self.keys
    }

    #[inline]
    pub fn values(&self) -> &Rc<List> {
        &self.values
    }

    pub fn entries(&self) -> impl Iterator<Item = (&Value, &Value)> {
        self.keys.items().iter().zip(self.values.items())
    }

    #[inline]
    pub fn get(&self, key: &Value) -> Option<&Value> {
        self.keys.position(key).map(|position| &self.values.items()[position])
    }

    /// What the table reads at `key`, which it lacks.
    pub fn read_absent(&self, key: &Value) -> Result<Value> {
        match (self.absent, key) {
            (_, Value::List(_)) if self.may_hold_points() => self.read_absent(&Value::Point(key.point()?)),
            (Absent::Zero, Value::Point(_) | Value::Edge(_)) => Ok(Value::Int(0)),
            (Absent::None, Value::Point(_) | Value::Int(_)) => Ok(Value::None),
            _ => Err(self.no_key(key)),
        }
    }

    /// Whether its keys are points, or it has none to tell by.
    #[inline]
    fn may_hold_points(&self) -> bool {
        matches!(self.keys.items().first(), None | Some(Value::Point(_)))
    }

    #[cold]
    fn no_key(&self, key: &Value) -> Fault {
        let keys = Value::List(self.keys.clone());
        Fault::undefined(format!("the table has no key {}", key.brief())).help(format!("its keys are {}", keys.brief()))
    }

    /// Whether `subscript` lists several keys and is not one itself.
    #[inline]
    pub fn gathers(&self, subscript: &Value) -> bool {
        match subscript {
            Value::Edge(_) | Value::Shape(_) => !self.keys.bulk().has_shapes,
            Value::List(list)
                if list.len() == 2 && list.items().iter().all(Value::is_number) && self.may_hold_points() =>
            {
                false
            }
            Value::List(_) | Value::Range(_) if !self.keys.bulk().has_lists => true,
            Value::List(list) => (list.len() == 0 || list.bulk().has_lists) && self.keys.position(subscript).is_none(),
            _ => false,
        }
    }

    pub fn map(&self, mut map: impl FnMut(&Value) -> Result<Value>) -> Result<Value> {
        let values = List::try_from_iter(self.values.items().iter().map(|value| map(value).inspect(Value::hold)))?;
        Ok(Self::new(self.keys.clone(), values, self.absent).into())
    }

    /// The entries of both tables. Where they share a key, `other` wins.
    pub fn merge(&self, other: &Self) -> Result<Value> {
        let join = |a: &List, b: &List| List::try_from_iter(a.items().iter().chain(b.items()).cloned().map(Ok));
        let (keys, values) = (join(&self.keys, &other.keys)?, join(&self.values, &other.values)?);
        Ok(Self::with_repeats(keys, values, self.absent.max(other.absent)).into())
    }
}
