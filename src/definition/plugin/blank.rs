//! Which fields a struct needs, found by reading it from blank values.

use std::fmt;

use serde::de::value::{MapDeserializer, SeqDeserializer, StrDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Visitor};

use super::handles::Handle;

/// A field that `T` needs and that is not among `given`. `None` also if `T` refuses a blank before that shows.
pub(in crate::definition) fn missing_field<T: DeserializeOwned>(given: &[&str]) -> Option<&'static str> {
    T::deserialize(MapDeserializer::new(given.iter().map(|&name| (name, Blank)))).err()?.0
}

/// The field that was missing, if that was the trouble.
#[derive(Debug, thiserror::Error)]
#[error("no blank value fits")]
struct Lack(Option<&'static str>);

impl de::Error for Lack {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self(None)
    }

    fn missing_field(field: &'static str) -> Self {
        Self(Some(field))
    }
}

/// The plainest value of whatever type is asked for.
#[derive(Clone, Copy)]
struct Blank;

impl IntoDeserializer<'_, Lack> for Blank {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// Defines methods that each visit one constant.
macro_rules! constants {
    ($($($method:ident)* => $visit:ident($($value:expr)?);)*) => {$(
        constants!(@each [$($method)*] $visit ($($value)?));
    )*};
    (@each [$($method:ident)*] $visit:ident $arguments:tt) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Lack> {
            visitor.$visit $arguments
        }
    )*};
}

impl<'de> Deserializer<'de> for Blank {
    type Error = Lack;

    constants! {
        deserialize_any => visit_i64(1);
        deserialize_bool => visit_bool(false);
        deserialize_char deserialize_str deserialize_string => visit_str("a");
        deserialize_option => visit_none();
        deserialize_seq => visit_seq(SeqDeserializer::new(std::iter::empty::<Self>()));
        deserialize_map => visit_map(MapDeserializer::new(std::iter::empty::<(Self, Self)>()));
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Lack> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, name: &str, visitor: V) -> Result<V::Value, Lack> {
        Handle::blank(name).into_iter().for_each(Handle::hand_over);
        visitor.visit_unit()
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Lack> {
        visitor.visit_seq(SeqDeserializer::new(std::iter::repeat_n(self, length)))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(self, _: &str, length: usize, visitor: V) -> Result<V::Value, Lack> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, variants: &[&str], visitor: V) -> Result<V::Value, Lack> {
        visitor.visit_enum(StrDeserializer::new(variants.first().unwrap_or(&"")))
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 bytes byte_buf unit struct identifier ignored_any
    }
}
