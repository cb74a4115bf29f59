//! Facts by name and key, for the grids and the JSON of `deduce`.

use std::rc::Rc;

use super::{Content, Fact, Place};
use crate::definition::Values;
use crate::definition::value::{Absent, Table, Value};

impl Fact {
    /// The settled values of `facts` by name, with `none` for the others.
    pub(crate) fn settled(facts: &[Self]) -> Values {
        Self::tabulate(facts, |fact| Some(fact.value().map_or(Value::None, |value| fact.place.constant(value))))
    }

    /// The candidates of those of `facts` that have several, by name.
    pub(crate) fn candidates(facts: &[Self]) -> Values {
        Self::tabulate(facts, |fact| fact.value().is_none().then(|| fact.listed()))
    }

    fn tabulate(facts: &[Self], entry: impl Fn(&Self) -> Option<Value>) -> Values {
        let value = |facts: &[Self]| {
            let entries = facts.iter().filter_map(|fact| fact.place.key.clone().zip(entry(fact)));
            if facts[0].place.key.is_some() { Some(Table::of(entries, Absent::None).into()) } else { entry(&facts[0]) }
        };
        Values(Self::by_name(facts).filter_map(|(name, facts)| Some((name.to_owned(), value(facts)?))).collect())
    }

    /// The runs of `facts` that are about one name.
    pub(crate) fn by_name(facts: &[Self]) -> impl Iterator<Item = (&str, &[Self])> {
        let runs = facts.chunk_by(|a, b| Rc::ptr_eq(&a.place.family, &b.place.family));
        runs.map(|facts| (facts[0].place.family.name.as_str(), facts))
    }

    /// The values with no spaces, for a grid: `1,3..6`. `shorten` gets each that is not a number.
    pub(crate) fn terse(&self, mut shorten: impl FnMut(String) -> String) -> String {
        let words: Vec<String> = match self.place.content {
            Content::Number(_) => self.place.words(&self.values, ".."),
            _ => self.values().flatten().map(|value| shorten(self.place.word(value))).collect(),
        };
        words.join(",")
    }
}

impl Place {
    /// The rows and columns of one of its values, if that is a shape.
    pub fn shape(&self, value: i64) -> Option<Vec<(i64, i64)>> {
        self.constant(value).as_shape().map(|shape| shape.iter().map(|&point| point.into()).collect())
    }
}
