//! A value of the expression language as any type that implements `Deserialize`.

use std::cell::RefCell;
use std::fmt;

use serde::de::value::{MapDeserializer, SeqDeserializer, StrDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Visitor};

use super::handles::{BOOL_VAR, EXPR, GRAPH, Handle, INT_VAR};
use crate::definition::eval::Machine;
use crate::definition::fault::{Fault, Result, fail};
use crate::definition::limits::ITEMS;
use crate::definition::value::Value;
use crate::expr::Expr;
use crate::kernel::IntVar;
use crate::model::Error;

/// What reading needs beyond the value itself.
pub(in crate::definition) struct Host<'h, 'a> {
    machine: RefCell<&'h mut Machine<'a>>,
    /// The condition under which an expression that is read as a variable has to be defined.
    /// Without one, no variable may be made.
    guard: Option<Expr>,
}

impl<'h, 'a> Host<'h, 'a> {
    pub fn new(machine: &'h mut Machine<'a>, guard: Option<Expr>) -> Self {
        Self { machine: RefCell::new(machine), guard }
    }

    pub fn read<T: DeserializeOwned>(&self, value: &Value) -> Result<T> {
        T::deserialize(self.reader(value.clone())).map_err(|refusal| refusal.0)
    }

    pub(super) fn reader(&self, value: Value) -> Reader<'_, 'h, 'a> {
        Reader { host: self, value }
    }

    pub(super) fn machine(&self) -> std::cell::RefMut<'_, &'h mut Machine<'a>> {
        self.machine.borrow_mut()
    }

    /// Holds a list to the limits. Those of a model apply only to what a constraint may keep.
    fn count(&self, items: usize) -> Result<()> {
        ITEMS.check(items)?;
        if self.guard.is_some() { self.machine().count_terms(items) } else { self.machine().budget.spend(items) }
    }

    fn variable(&self, term: &Expr) -> Result<IntVar> {
        let Some(guard) = &self.guard else {
            let fault = || Fault::new("expected a plain variable").help("a function has to take an `Expr` for this");
            return term.as_variable().ok_or_else(fault);
        };
        match self.machine().builder.model.define_when(guard, term) {
            Some(x) => Ok(x),
            None => fail!("{}", Error::Overflow { constraint: None }),
        }
    }
}

/// A [`Fault`] as serde's error.
#[derive(Debug)]
pub(super) struct Refusal(pub Fault);

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.0.message())
    }
}

impl std::error::Error for Refusal {}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        Self(fault)
    }
}

impl de::Error for Refusal {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self(Fault::new(message.to_string()))
    }

    fn missing_field(field: &'static str) -> Self {
        Self::custom(format_args!("this needs `{field}`"))
    }

    fn unknown_variant(variant: &str, known: &'static [&'static str]) -> Self {
        Self(Fault::unknown("option", variant, known.iter().copied()))
    }
}

pub(super) struct Reader<'r, 'h, 'a> {
    host: &'r Host<'h, 'a>,
    value: Value,
}

impl Reader<'_, '_, '_> {
    fn visit_items<'de, V: Visitor<'de>>(
        &self,
        items: impl ExactSizeIterator<Item = Value>,
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        self.host.count(items.len())?;
        SeqDeserializer::new(items.map(|item| self.host.reader(item))).deserialize_any(visitor)
    }
}

impl<'de> IntoDeserializer<'de, Refusal> for Reader<'_, '_, '_> {
    type Deserializer = Self;
    fn into_deserializer(self) -> Self {
        self
    }
}

/// Defines methods that all do the same with a reader and a visitor.
macro_rules! alike {
    ($($method:ident)* => |$reader:ident, $visitor:ident| $body:expr) => {$(
        fn $method<V: Visitor<'de>>(self, $visitor: V) -> Result<V::Value, Refusal> {
            let $reader = self;
            $body
        }
    )*};
}

impl<'de> Deserializer<'de> for Reader<'_, '_, '_> {
    type Error = Refusal;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        match &self.value {
            Value::None => visitor.visit_unit(),
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::Int(value) => visitor.visit_i64(*value),
            Value::Text(text) => visitor.visit_str(text),
            Value::Table(_) => self.deserialize_map(visitor),
            Value::Expr(_) | Value::Choice(_) => Err(self.value.expected("a constant").into()),
            _ => self.deserialize_seq(visitor),
        }
    }

    alike!(deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
        => |reader, visitor| visitor.visit_i64(reader.value.int()?));

    alike!(deserialize_char deserialize_str deserialize_string => |reader, visitor| visitor.visit_str(reader.value.text()?));

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_bool(self.value.as_int().ok_or_else(|| self.value.expected("a constant condition"))? != 0)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        if matches!(self.value, Value::None) { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, name: &str, visitor: V) -> Result<V::Value, Refusal> {
        let Self { host, value } = &self;
        let handle = match name {
            INT_VAR => Handle::IntVar(host.variable(&value.expr()?)?),
            BOOL_VAR if value.is_sequence() || matches!(value, Value::Text(_)) => {
                return Err(value.expected("a condition").into());
            }
            BOOL_VAR => {
                let literal = Expr::from(host.variable(&value.condition()?)?).as_literal();
                Handle::BoolVar(literal.expect("the variable of a condition is a Boolean"))
            }
            EXPR => Handle::Expr(value.expr()?),
            GRAPH => Handle::Graph(host.machine().network(value, false)?.graph()),
            _ => return self.deserialize_any(visitor),
        };
        handle.hand_over();
        visitor.visit_unit()
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        match &self.value {
            Value::Point(point) => self.visit_items(point.coordinates().into_iter(), visitor),
            Value::Expr(_) => Err(self.value.expected("a list or a table").into()),
            other => self.visit_items(other.values()?, visitor),
        }
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Refusal> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(self, _: &str, _: usize, visitor: V) -> Result<V::Value, Refusal> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        let table = self.value.table()?;
        self.host.count(table.keys().len())?;
        let reader = |value: &Value| self.host.reader(value.clone());
        MapDeserializer::new(table.entries().map(|(key, value)| (reader(key), reader(value)))).deserialize_any(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_enum(StrDeserializer::new(self.value.text()?))
    }

    serde::forward_to_deserialize_any!(f32 f64 bytes byte_buf unit struct identifier ignored_any);
}
