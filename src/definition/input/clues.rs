//! Where each clue stands in the text of an instance, so that a message can point at it.

use std::rc::Rc;

use crate::definition::fault::{Fault, Span};
use crate::definition::value::{Table, Value};

/// The tables that were read, each with the place of every entry in the instance.
#[derive(Default)]
pub(in crate::definition) struct Clues(Vec<(Rc<Table>, Vec<Span>)>);

impl Clues {
    /// `spans` has the place of each entry of `table`.
    pub fn add(&mut self, table: Rc<Table>, spans: Vec<Span>) {
        self.0.push((table, spans));
    }

    /// Where `table` was given its value at `key`, or failing that where any clue stands at that point.
    pub fn find(&self, table: Option<&Rc<Table>>, key: &Value) -> Option<Span> {
        let own = self.0.iter().filter(|(read, _)| table.is_some_and(|table| Rc::ptr_eq(table.keys(), read.keys())));
        let any = self.0.iter().filter(|_| key.as_point().is_some());
        own.chain(any).find_map(|(read, spans)| Some(spans[read.keys().position(key)?]))
    }

    /// Where the entry at `key` stands, or the first at any of several keys, if `read` is a part of the input.
    /// Of lines, `key` is a position or one of them.
    pub fn entry(&self, read: &Value, key: &Value) -> Option<Span> {
        let values = match read {
            Value::Table(table) => table.values(),
            Value::List(lines) => lines,
            _ => return None,
        };
        let (table, spans) = self.0.iter().find(|(table, _)| Rc::ptr_eq(table.values(), values))?;
        let position = table.keys().position(key).or_else(|| match read {
            Value::List(lines) => lines.position(key),
            _ => key.members().find_map(|key| table.keys().position(&key)),
        });
        Some(spans[position?])
    }

    /// Where a clue stands at a point, or where a room's first label does.
    pub fn near(&self, place: &Value) -> Option<Span> {
        let Some(&[first, ..]) = place.as_shape() else { return self.find(None, place) };
        let first = Value::Point(first);
        let (rooms, _) = self.0.iter().find(|(table, _)| table.get(&first) == Some(place))?;
        self.find(Some(rooms), &first)
    }

    /// The fault in the instance, if `ends` are clues and too few or too many for the pair that `wanted` asks for.
    pub fn blame_unpaired(&self, ends: &Value, wanted: Span) -> Option<Fault> {
        let spans: Vec<Span> = ends.members().map(|end| self.find(None, &end)).collect::<Option<_>>()?;
        let (&last, others) = spans.split_last()?;
        let fault = Fault::new(match others.len() {
            0 => "this clue has no partner".into(),
            _ => format!("this clue is one of {} that go together, and they have to be a pair", spans.len()),
        });
        let fault = others.iter().take(2).fold(fault.at(last), |fault, &other| fault.label(other, "another of them"));
        Some(fault.label(wanted, "this asks for pairs"))
    }
}
