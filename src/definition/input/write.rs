//! The reverse of reading: from the values of the input's names to a text that reads as them.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::Input;
use super::pattern::{Captures, Pattern};
use super::section::{Section, Shape, Size, Tokens};
use crate::definition::eval::Machine;
use crate::definition::fault::{Fault, Result, fail};
use crate::definition::limits::area;
use crate::definition::program::board::hex_columns;
use crate::definition::value::{Point, Table, Value};

impl Input {
    /// The instance that `machine`'s world holds, in the first form that can say it all.
    pub fn write(&self, machine: &mut Machine) -> Result<String> {
        let world = machine.world();
        let is_said = |global: &&usize| world.get(**global).is_some_and(|value| !is_nothing(value));
        let said: Vec<usize> =
            self.forms.iter().flatten().flat_map(|own| &own.fields).filter(is_said).copied().collect();
        let mut refusal = None;
        for form in &self.forms {
            if said.iter().all(|global| form.iter().any(|section| section.globals().any(|own| own == *global))) {
                let mut text = String::new();
                match form.iter().try_for_each(|section| section.write(machine, &mut text)) {
                    Ok(()) => return Ok(text),
                    Err(fault) => _ = refusal.get_or_insert(fault),
                }
            }
        }
        Err(refusal.unwrap_or_else(|| Fault::new("no one form of the `input` holds all of these clues")))
    }
}

fn is_nothing(value: &Value) -> bool {
    matches!(value, Value::None) || value.items().is_ok_and(|items| items.len() == 0)
}

impl Section {
    fn write(&self, machine: &mut Machine, out: &mut String) -> Result<()> {
        let world = machine.world();
        let values: Vec<Value> =
            self.fields.iter().map(|&field| world.get(field).cloned().unwrap_or_default()).collect();
        match (&self.shape, &self.tokens) {
            (Shape::Line, Tokens::Patterns { patterns, .. }) => {
                let mut tokens = Vec::new();
                for pattern in patterns {
                    let written = pattern.write_all(&values);
                    tokens.extend(written.ok_or_else(|| self.unwritable(machine, &values, "the header"))?);
                }
                tokens.retain(|token| !token.is_empty());
                if !tokens.is_empty() {
                    _ = writeln!(out, "{}", tokens.join(" "));
                }
            }
            (Shape::Line, _) => {}
            (Shape::Lines { .. }, _) => {
                for line in values[0].values()? {
                    let line = line.value_list()?;
                    let numbers = line.items().iter().map(|number| number.int().map(|number| number.to_string()));
                    match numbers.collect::<Result<Vec<_>>>()?.join(" ") {
                        line if line.is_empty() => fail!("a line of `{}` has no number", self.name(machine, 0)),
                        line => _ = writeln!(out, "{line}"),
                    }
                }
            }
            (Shape::Row { count }, _) => {
                let count = match count {
                    Some(count) => machine.size(count)?,
                    None => extent(&values, Value::as_int)?.max(1),
                };
                area(1, count)?;
                self.write_rows(machine, &values, (count > 0).then(|| (0..count).map(Value::from)), out)?;
            }
            (Shape::Grid { sizes: [rows, cols], is_hex }, _) => {
                let height = rows.find(machine, &values, |point| point.row)?;
                let width = cols.find(machine, &values, |point| point.col)?;
                area(height, width)?;
                let columns = |row| if *is_hex { hex_columns(width, row) } else { 0..width };
                let rows = (0..height).map(|row| columns(row).map(move |col| Value::Point(Point::of_grid(row, col))));
                self.write_rows(machine, &values, rows, out)?;
            }
        }
        Ok(())
    }

    fn write_rows(
        &self,
        machine: &mut Machine,
        tables: &[Value],
        rows: impl IntoIterator<Item = impl Iterator<Item = Value>>,
        out: &mut String,
    ) -> Result<()> {
        let tables = tables.iter().map(|table| table.table().map(|table| &**table)).collect::<Result<Vec<&Table>>>()?;
        let (mut labels, mut written, mut values) = (FxHashMap::default(), vec![0; tables.len()], Vec::new());
        for row in rows {
            for (position, key) in row.enumerate() {
                machine.budget.spend(1)?;
                values.clear();
                values.extend(tables.iter().map(|table| table.get(&key).cloned().unwrap_or_default()));
                tables
                    .iter()
                    .zip(&mut written)
                    .for_each(|(table, count)| *count += usize::from(table.get(&key).is_some()));
                out.extend((position > 0 && !self.cutting.by_char).then_some(' '));
                let is_written = match &self.tokens {
                    Tokens::Patterns { patterns, blank } => self.write_token(patterns, blank.as_deref(), &values, out),
                    Tokens::Labels { blank } => write_label(&values[0], blank.as_deref(), &mut labels, out),
                    Tokens::Symbols { .. } => self.write_symbol(&values[0], is_hole(machine, &key), out),
                    Tokens::Numbers => false,
                };
                if !is_written {
                    return Err(self.unwritable(machine, &values, &key.brief()));
                }
            }
            out.push('\n');
        }
        match tables.iter().zip(written).position(|(table, count)| table.keys().len() > count) {
            Some(field) => fail!("`{}` has a key that is outside its grid", self.name(machine, field)),
            None => Ok(()),
        }
    }

    /// Writes the first token that reads back as `values`.
    pub(super) fn write_token(
        &self,
        patterns: &[Pattern],
        blank: Option<&str>,
        values: &[Value],
        out: &mut String,
    ) -> bool {
        let mut captures = Captures::new();
        let mut reads_back = |token: &str| {
            let is_meant = |captures: &Captures, field: usize| match captures.iter().find(|read| read.0 == field) {
                Some((_, read)) => {
                    matches!(values[field], Value::Bool(true)) || token_text(read) == token_text(&values[field])
                }
                None => matches!(values[field], Value::None | Value::Bool(false)),
            };
            !token.is_empty()
                && self.tokens.read(token, &mut captures)
                && (0..values.len()).all(|field| is_meant(&captures, field))
        };
        if let Some(blank) = blank.filter(|blank| reads_back(blank)) {
            out.push_str(blank);
            return true;
        }
        let token = patterns.iter().filter_map(|pattern| pattern.write(values)).find(|token| reads_back(token));
        token.map(|token| out.push_str(&token)).is_some()
    }

    fn write_symbol(&self, value: &Value, is_hole: bool, out: &mut String) -> bool {
        let Tokens::Symbols { symbols, first, blank } = &self.tokens else { return false };
        let symbol = match (value, first) {
            (Value::None, _) if is_hole && blank.contains('.') => Some('.'),
            (Value::None, _) => blank.chars().next(),
            (_, Some(first)) => value
                .as_int()
                .and_then(|number| symbols.get(usize::try_from(number.checked_sub(*first)?).ok()?))
                .map(|symbol| symbol.0),
            (_, None) => {
                token_text(value).parse().ok().filter(|&c| symbols.is_empty() || symbols.iter().any(|own| own.0 == c))
            }
        };
        symbol.map(|symbol| out.push(symbol)).is_some()
    }

    fn name<'m>(&self, machine: &Machine<'m>, field: usize) -> &'m str {
        &machine.globals[self.fields[field]].name
    }

    #[cold]
    fn unwritable(&self, machine: &Machine, values: &[Value], place: &str) -> Fault {
        let named = values
            .iter()
            .enumerate()
            .map(|(field, value)| format!("{} = {}", self.name(machine, field), value.brief()));
        Fault::new(format!("the `input` has no way to write {} at {place}", named.collect::<Vec<_>>().join(", ")))
    }
}

impl Size {
    fn find(&self, machine: &mut Machine, tables: &[Value], coordinate: fn(Point) -> i32) -> Result<usize> {
        match (&self.expected, self.sets.and_then(|global| machine.world().get(global))) {
            (Some(expected), _) => machine.size(expected),
            (None, Some(size)) if size.is_number() => size.size(),
            (None, _) => extent(tables, |key| key.as_point().map(|point| coordinate(point).into())),
        }
    }
}

/// One more than the greatest coordinate of any key.
fn extent(tables: &[Value], coordinate: impl Fn(&Value) -> Option<i64>) -> Result<usize> {
    let last = tables.iter().flat_map(Value::items).flatten().filter_map(|key| coordinate(&key)).max();
    Value::Int(last.map_or(0, |last| last.saturating_add(1))).size()
}

fn is_hole(machine: &mut Machine, key: &Value) -> bool {
    matches!((machine.board_if_any(), key), (Ok(Some(board)), Value::Point(point)) if !board.has(*point))
}

/// Equal values get one number, from 1 in order of first appearance.
fn write_label(value: &Value, blank: Option<&str>, labels: &mut FxHashMap<Value, usize>, out: &mut String) -> bool {
    if matches!(value, Value::None) {
        return blank.map(|blank| out.push_str(blank)).is_some();
    }
    // The blank may itself be a number.
    let taken = blank.and_then(|blank| blank.parse().ok()).unwrap_or(0);
    let next = labels.len() + 1;
    let label = *labels.entry(value.clone()).or_insert(next);
    write!(out, "{}", label + usize::from((1..=label).contains(&taken))).is_ok()
}

/// A number or a text as it stands in a token.
pub(super) fn token_text(value: &Value) -> String {
    match value {
        Value::Text(text) => text.to_string(),
        other => other.as_int().map_or_else(String::new, |number| number.to_string()),
    }
}
