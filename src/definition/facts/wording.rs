//! Facts as sentences.

use rustc_hash::FxHashMap;

use super::{Content, Fact, Place};
use crate::definition::fault::{either, joined};
use crate::definition::value::{Frame, Value};
use crate::kernel::Ranges;

/// What is said of a subject: that it is, or is not, something.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Predicate {
    holds: bool,
    complement: String,
}

impl Fact {
    /// A sentence for each thing that `facts` say, about all the places that they say it of.
    pub(crate) fn sentences<'f>(facts: impl IntoIterator<Item = &'f Self>) -> Vec<String> {
        let (mut groups, mut positions) = (Vec::<(Predicate, Vec<String>)>::new(), FxHashMap::default());
        for fact in facts {
            let position = *positions.entry(fact.predicate()).or_insert_with_key(|predicate| {
                groups.push((predicate.clone(), Vec::new()));
                groups.len() - 1
            });
            groups[position].1.push(fact.place.subject());
        }
        let sentence =
            |(Predicate { holds, complement }, subjects): (Predicate, Vec<String>)| match (&subjects[..], holds) {
                ([only], true) => format!("{only} is {complement}"),
                ([only], false) => format!("{only} is not {complement}"),
                ([first, second], false) => format!("neither {first} nor {second} is {complement}"),
                (_, true) => format!("each of {} is {complement}", joined(&subjects, "and")),
                (_, false) => format!("none of {} is {complement}", joined(&subjects, "and")),
            };
        groups.into_iter().map(sentence).collect()
    }

    /// The values with no spaces, for a grid: `1,3..6`. `shorten` gets each that is not a number.
    pub(crate) fn terse(&self, mut shorten: impl FnMut(String) -> String) -> String {
        let words: Vec<String> = match self.place.content {
            Content::Number(_) => self.place.words(&self.values, ".."),
            _ => self.values().flatten().map(|value| shorten(self.place.word(value))).collect(),
        };
        words.join(",")
    }

    fn predicate(&self) -> Predicate {
        let place = &self.place;
        if let (Content::Truth(_), Some(value)) = (&place.content, self.value())
            && place.spot().is_some()
        {
            return Predicate { holds: value == 1, complement: place.noun().into() };
        }
        let [(left, for_it), (gone, against)] =
            [self.values.clone(), place.domain.without(&self.values)].map(|values| {
                (place.words(&values, " to "), values.0.iter().map(|run| run.0.abs_diff(run.1) + 1).sum::<u64>())
            });
        let holds = for_it == 1 || gone.is_empty() || (left.len(), for_it) <= (gone.len(), against);
        Predicate { holds, complement: either(if holds { &left } else { &gone }) }
    }
}

impl Place {
    fn noun(&self) -> &str {
        self.family.called.as_ref().unwrap_or(&self.family.name)
    }

    fn subject(&self) -> String {
        match (self.spot(), &self.content) {
            (None, _) => self.name(),
            (Some(spot), Content::Truth(_)) => spot,
            (Some(spot), Content::Number(_)) if self.family.is_alone && self.family.called.is_none() => spot,
            (Some(spot), _) => format!("the {} at {spot}", self.noun()),
        }
    }

    /// Where on the board it is, if its key says.
    fn spot(&self) -> Option<String> {
        let key = self.key.as_ref()?;
        match key.as_shape() {
            Some([first, _, _, ..]) if self.family.starts_differ && !self.is_truth() => {
                Some(text(&Value::Point(*first)))
            }
            Some(_) => Some(text(key)),
            None => key.as_point().map(|_| text(key)),
        }
    }

    /// One of its values.
    pub(crate) fn word(&self, value: i64) -> String {
        text(&self.constant(value))
    }

    /// Each of `values`, or of its longer runs of numbers.
    fn words(&self, values: &Ranges, up_to: &str) -> Vec<String> {
        let is_number = matches!(self.content, Content::Number(_));
        let words = values.0.iter().flat_map(|&(low, high)| match is_number && high - low > 2 {
            true => vec![format!("{low}{up_to}{high}")],
            false => (low..=high).map(|value| self.word(value)).collect(),
        });
        words.collect()
    }
}

/// An edge or a rectangle is written as its two far points.
fn text(value: &Value) -> String {
    let is_rectangle =
        |points: &[_]| Frame::around(points.iter().copied()).is_some_and(|frame| frame.area() == points.len() as u64);
    match (value, value.as_shape()) {
        (Value::Bool(truth), _) => truth.to_string(),
        (_, Some([only])) => text(&Value::Point(*only)),
        (_, Some(points @ [first, .., last])) if points.len() == 2 || is_rectangle(points) => {
            [first, last].map(|&end| text(&Value::Point(end))).join("-")
        }
        _ => {
            let mut text = String::new();
            value.write(&mut text, usize::MAX);
            text
        }
    }
}
