//! The answer variables of a solution, as plain data.

use serde::ser::{Error, SerializeMap};
use serde::{Serialize, Serializer};

use crate::definition::limits::NESTED_ITEMS;
use crate::definition::value::Value;

/// The answer variables of one solution, by name.
///
/// It serializes as a map. A table is a map too, whose keys are text: the point (2, 3) is `"2,3"`,
/// and a shape, an edge or a list has spaces between its parts. As a value, a point is `[2, 3]`.
#[derive(Clone, PartialEq, Eq)]
pub struct Values(pub(in crate::definition) Vec<(String, Value)>);

impl Values {
    /// The variables that differ from those of `other`, a solution of the same instance, named as in `shaded[(0, 1)]`.
    pub fn differences(&self, other: &Self) -> Vec<String> {
        let mut names = Vec::new();
        for ((name, ours), (_, theirs)) in self.0.iter().zip(&other.0) {
            if let (Value::Table(ours), Value::Table(theirs)) = (ours, theirs) {
                let differing = ours.entries().zip(theirs.entries()).filter(|(ours, theirs)| ours.1 != theirs.1);
                names.extend(differing.map(|((key, _), _)| place(name, key)));
            } else if ours != theirs {
                names.push(name.clone());
            }
        }
        names
    }
}

/// The name of the variable at `key` in the table called `name`.
pub(in crate::definition) fn place(name: &str, key: &Value) -> String {
    const LONGEST: usize = 1 << 12;
    let mut place = format!("{name}[");
    key.write(&mut place, LONGEST);
    place + "]"
}

/// As [`place`], for a variable that may stand alone.
pub(in crate::definition) fn variable(name: &str, key: Option<&Value>) -> String {
    key.map_or_else(|| name.into(), |key| place(name, key))
}

impl std::fmt::Debug for Values {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_map().entries(self.0.iter().map(|(name, value)| (name, value.brief()))).finish()
    }
}

impl Serialize for Values {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let items = self.0.iter().map(|(_, value)| value.unfolded()).fold(0, usize::saturating_add);
        NESTED_ITEMS.check(items).map_err(|fault| S::Error::custom(fault.message()))?;
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::None | Self::Expr(_) | Self::Choice(_) => serializer.serialize_none(),
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Int(value) => serializer.serialize_i64(*value),
            Self::Text(text) => serializer.serialize_str(text),
            Self::Point(point) => [point.row, point.col].serialize(serializer),
            Self::Range(range) => serializer.collect_seq(range.items()),
            Self::Edge(_) | Self::Shape(_) | Self::List(_) => serializer.collect_seq(self.members()),
            Self::Table(table) => {
                let (mut map, mut text) = (serializer.serialize_map(Some(table.keys().len()))?, String::new());
                for (key, value) in table.entries() {
                    text.clear();
                    write_key(key, &mut text);
                    map.serialize_entry(&text, value)?;
                }
                map.end()
            }
        }
    }
}

fn write_key(key: &Value, out: &mut String) {
    match key {
        Value::Point(point) => {
            Value::Int(point.row.into()).write(out, usize::MAX);
            out.push(',');
            Value::Int(point.col.into()).write(out, usize::MAX);
        }
        Value::Edge(_) | Value::Shape(_) | Value::List(_) => {
            for (position, part) in key.members().enumerate() {
                out.extend((position > 0).then_some(' '));
                write_key(&part, out);
            }
        }
        _ => key.write(out, usize::MAX),
    }
}
