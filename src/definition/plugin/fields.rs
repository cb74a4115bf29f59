//! The arguments of a rule as the fields of a struct.

use serde::de::value::StrDeserializer;
use serde::de::{DeserializeOwned, DeserializeSeed, Deserializer, Error, MapAccess, Visitor, value};

use super::reader::{Host, Refusal};
use crate::definition::fault::{At, Result};
use crate::definition::syntax::Node;

/// The names of the fields of `T`, if it is a struct that has named ones.
pub(in crate::definition) fn field_names<T: DeserializeOwned>() -> Option<&'static [&'static str]> {
    let mut names = None;
    // The probe has no data to give, so this always fails.
    _ = T::deserialize(Probe(&mut names));
    names
}

/// Notes which fields it is asked for.
struct Probe<'p>(&'p mut Option<&'static [&'static str]>);

impl<'de> Deserializer<'de> for Probe<'_> {
    type Error = value::Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(Error::custom("no data"))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        *self.0 = Some(names);
        self.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

/// Evaluates `arguments` into a struct. A fault in one of them points at it.
pub(in crate::definition) fn read_struct<T: DeserializeOwned>(host: &Host, arguments: &[(&str, Node)]) -> Result<T> {
    T::deserialize(value::MapAccessDeserializer::new(Fields { host, arguments })).map_err(|refusal| refusal.0)
}

struct Fields<'f, 'h, 'a> {
    host: &'f Host<'h, 'a>,
    /// Those whose values have not been read.
    arguments: &'f [(&'f str, Node)],
}

impl<'de> MapAccess<'de> for Fields<'_, '_, '_> {
    type Error = Refusal;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Refusal> {
        self.arguments.first().map(|(name, _)| seed.deserialize(StrDeserializer::new(name))).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Refusal> {
        let (_, node) = self.arguments.split_off_first().expect("a value is asked for after its key");
        let value = self.host.machine().eval(node).at(node.span)?;
        seed.deserialize(self.host.reader(value)).map_err(|refusal| refusal.0.at(node.span).into())
    }
}
