//! What can be said about an instance: the places that its definition names, and the values left to them.

mod citation;
mod place;
mod statement;
#[cfg(feature = "cli")]
mod tables;
mod wording;

use std::fmt;
use std::ops::RangeInclusive;
use std::rc::Rc;

use serde::{Serialize, Serializer};

pub use citation::Citation;
pub(crate) use place::{Content, Place, Standing};
pub use statement::Statement;

use super::value::Value;
use crate::expr::Expr;
use crate::kernel::{IntVar, Ranges};

/// The values that one place may still take. A place is a variable, or an entry of a `define` that depends on some.
///
/// It displays as a sentence, such as `(0, 4) is 1 or 7`.
#[derive(Clone)]
pub struct Fact {
    pub(crate) place: Rc<Place>,
    /// Within the place's domain.
    pub(crate) values: Ranges,
}

impl Fact {
    pub(crate) fn new(place: &Rc<Place>, values: &Ranges) -> Self {
        Self { place: place.clone(), values: values.intersection(&place.domain) }
    }

    /// The fact that `x` is `value`, if `x` is one of the place's terms.
    pub(super) fn given(place: &Rc<Place>, x: IntVar, value: i64) -> Option<Self> {
        let position = place.terms().iter().position(|term| term.as_variable() == Some(x))?;
        let value = if matches!(place.content, Content::Options(_)) { position as i64 } else { value };
        Some(Self::new(place, &Ranges::between(value, value)))
    }

    /// The name of the place, as in `digit[(0, 4)]`.
    pub fn place(&self) -> String {
        self.place.name()
    }

    /// The values, as rising runs. A Boolean is 0 or 1, and a `OneOf` the position of its value.
    pub fn values(&self) -> impl Iterator<Item = RangeInclusive<i64>> {
        self.values.0.iter().map(|&(low, high)| low..=high)
    }

    /// The value, if just one is left.
    pub fn value(&self) -> Option<i64> {
        self.values.single()
    }

    /// The place as an expression over the instance's variables.
    pub fn term(&self) -> Expr {
        match &self.place.content {
            Content::Truth(term) | Content::Number(term) => term.clone(),
            Content::Options(options) => Expr::cases(options.iter().zip(0i64..)),
        }
    }

    /// The fact as a condition on the instance's variables.
    pub fn condition(&self) -> Expr {
        match &self.place.content {
            Content::Truth(term) | Content::Number(term) => term.clone().among(self.values.clone()),
            Content::Options(options) => Expr::any(self.values().flatten().map(|option| &options[option as usize])),
        }
    }

    /// The values as the definition writes them. A long run of numbers is the list of its two ends.
    fn listed(&self) -> Value {
        const LONGEST_LISTED: i64 = 1000;
        let is_number = matches!(self.place.content, Content::Number(_));
        let runs = self.values.0.iter().flat_map(|&(low, high)| match is_number && high - low >= LONGEST_LISTED {
            true => vec![[low, high].map(Value::Int).into_iter().collect()],
            false => (low..=high).map(|value| self.place.constant(value)).collect(),
        });
        runs.collect()
    }
}

impl fmt::Display for Fact {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&Self::sentences([self]).concat())
    }
}

impl fmt::Debug for Fact {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// As the `place`, its `values` and the sentence that `says` so.
impl Serialize for Fact {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Record {
            place: String,
            values: Value,
            says: String,
        }
        Record { place: self.place(), values: self.listed(), says: self.to_string() }.serialize(serializer)
    }
}
