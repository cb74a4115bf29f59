//! Facts as sentences.

use rustc_hash::FxHashMap;

use super::{Content, Fact, Place, Standing};
use crate::definition::phrases::{either, joined};
use crate::definition::value::{Frame, Point, Value};
use crate::kernel::Ranges;

/// What is said of a subject: that it is, or is not, something.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Predicate {
    /// What it is at the subject that is meant, as in "the galaxy at (0, 1)".
    quantity: Option<String>,
    holds: bool,
    complement: String,
}

impl Predicate {
    fn said_of(&self, subjects: &[String]) -> String {
        let Self { quantity, holds, complement } = self;
        let (verb, all) = (if *holds { "is" } else { "is not" }, joined(subjects, "and"));
        match (quantity, subjects) {
            (Some(quantity), [only]) => format!("the {quantity} at {only} {verb} {complement}"),
            (Some(quantity), _) => format!("at each of {all}, the {quantity} {verb} {complement}"),
            (None, [only]) => format!("{only} {verb} {complement}"),
            _ if *holds => format!("each of {all} is {complement}"),
            (None, [first, second]) => format!("neither {first} nor {second} is {complement}"),
            _ => format!("none of {all} is {complement}"),
        }
    }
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
            groups[position].1.push(fact.place.spot().unwrap_or_else(|| fact.place.name()));
        }
        groups.into_iter().map(|(predicate, subjects)| predicate.said_of(&subjects)).collect()
    }

    fn predicate(&self) -> Predicate {
        let place = &self.place;
        if let (Content::Truth(_), Some(value)) = (&place.content, self.value())
            && place.spot().is_some()
        {
            return Predicate { quantity: None, holds: value == 1, complement: place.noun().into() };
        }
        let [(left, for_it), (gone, against)] =
            [self.values.clone(), place.domain.without(&self.values)].map(|values| {
                (place.words(&values, " to "), values.0.iter().map(|run| run.0.abs_diff(run.1) + 1).sum::<u64>())
            });
        let holds = for_it == 1 || gone.is_empty() || (left.len(), for_it) <= (gone.len(), against);
        Predicate { quantity: place.quantity(), holds, complement: either(if holds { &left } else { &gone }) }
    }
}

impl Place {
    fn noun(&self) -> &str {
        self.family.called.as_ref().unwrap_or(&self.family.name)
    }

    /// What to call its value, unless its spot is name enough.
    fn quantity(&self) -> Option<String> {
        let is_plain = match self.content {
            Content::Truth(_) => true,
            Content::Number(_) => self.family.is_alone && self.family.called.is_none(),
            Content::Options(_) => false,
        };
        (!is_plain && self.spot().is_some()).then(|| self.noun().into())
    }

    /// Where on the board it is, if its key says.
    fn spot(&self) -> Option<String> {
        let key = self.key.as_ref()?;
        match key.as_shape() {
            Some([first, _, _, ..]) if self.family.starts_differ && !self.is_truth() => {
                Some(text(&Value::Point(*first)))
            }
            Some(_) => Some(text(key)),
            None if key.as_point().is_some() => Some(text(key)),
            // Two variables may have the same points in lists of their own order, so only a `define` is named so.
            None => {
                let points: Vec<Point> = key.items().ok()?.map(|item| item.as_point()).collect::<Option<_>>()?;
                span(&points).filter(|_| self.standing() == Standing::Defined)
            }
        }
    }

    /// One of its values.
    pub(crate) fn word(&self, value: i64) -> String {
        text(&self.constant(value))
    }

    /// Each of `values`, or of its longer runs of numbers.
    pub(super) fn words(&self, values: &Ranges, up_to: &str) -> Vec<String> {
        let is_number = matches!(self.content, Content::Number(_));
        let words = values.0.iter().flat_map(|&(low, high)| match is_number && high - low > 2 {
            true => vec![format!("{low}{up_to}{high}")],
            false => (low..=high).map(|value| self.word(value)).collect(),
        });
        words.collect()
    }
}

fn text(value: &Value) -> String {
    if let Value::Bool(truth) = value {
        return truth.to_string();
    }
    value.as_shape().and_then(span).unwrap_or_else(|| {
        let mut text = String::new();
        value.write(&mut text, usize::MAX);
        text
    })
}

/// An edge or a rectangle as its two far points.
fn span(points: &[Point]) -> Option<String> {
    let is_rectangle = Frame::around(points.iter().copied())?.area() == points.len() as u64 && points.is_sorted();
    match *points {
        [only] => Some(text(&Value::Point(only))),
        [first, .., last] if points.len() == 2 || is_rectangle => {
            Some([first, last].map(|end| text(&Value::Point(end))).join("-"))
        }
        _ => None,
    }
}
