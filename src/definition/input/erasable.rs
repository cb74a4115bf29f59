//! Which entries of the input are clues: those without which its text can still be written.

use super::Input;
use super::pattern::Captures;
use super::section::{Section, Tokens};
use crate::definition::eval::World;
use crate::definition::value::{Table, Value};

impl Input {
    /// Each entry that can be taken out of its token, and each token that can only be blanked whole, as fields and a key.
    pub fn erasable(&self, world: &World) -> Vec<(Vec<usize>, Value)> {
        let (mut erasable, mut seen) = (Vec::new(), Vec::new());
        for section in self.forms.iter().flatten().filter(|section| section.is_of_tables()) {
            if section.fields.iter().any(|field| !seen.contains(field)) {
                seen.extend(&section.fields);
                section.find_erasable(world, &mut erasable);
            }
        }
        erasable
    }
}

impl Section {
    fn find_erasable(&self, world: &World, erasable: &mut Vec<(Vec<usize>, Value)>) {
        let can_write = |values: &[Value]| match &self.tokens {
            Tokens::Patterns { patterns, blank } => {
                self.write_token(patterns, blank.as_deref(), values, &mut String::new())
            }
            Tokens::Symbols { blank, .. } => !blank.is_empty(),
            Tokens::Labels { .. } | Tokens::Numbers => false,
        };
        // What the blank token says, such as that a cell is white, is no clue.
        let mut in_blank = Captures::new();
        self.tokens.read("", &mut in_blank);
        let tables: Vec<Option<&Table>> =
            self.fields.iter().map(|&field| world.get(field)?.table().ok().map(|table| &**table)).collect();
        for (field, table) in
            tables.iter().enumerate().filter(|(field, _)| in_blank.iter().all(|read| read.0 != *field))
        {
            for key in table.iter().flat_map(|table| table.keys().items()) {
                let mut values: Vec<Value> = tables
                    .iter()
                    .map(|table| table.and_then(|table| table.get(key)).cloned().unwrap_or_default())
                    .collect();
                let present: Vec<usize> =
                    (0..values.len()).filter(|&field| !matches!(values[field], Value::None)).collect();
                values[field] = Value::None;
                if can_write(&values) {
                    erasable.push((vec![self.fields[field]], key.clone()));
                } else if present[0] == field && can_write(&vec![Value::None; values.len()]) {
                    erasable.push((present.iter().map(|&field| self.fields[field]).collect(), key.clone()));
                }
            }
        }
    }
}
