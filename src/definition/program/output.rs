//! The sections of `output`: a solution as text.

use std::fmt::Write;

use super::board::{Kind, hex_columns};
use super::globals::Global;
use crate::definition::eval::Machine;
use crate::definition::fault::{At, Result, fail};
use crate::definition::file::tree::{Data, Ron};
use crate::definition::limits::{ANSWER_BYTES, area};
use crate::definition::syntax::{Node, Scope, Template};
use crate::definition::value::{Frame, List, Point, Table, Value};

pub(in crate::definition) enum Section {
    Line(Template),
    Lines(Node),
    Grid { of: Node, size: Box<[Option<Node>; 2]>, style: Style, numbers_regions: bool },
}

/// How the cells of a grid are written.
pub(in crate::definition) struct Style {
    /// What stands for `first`, for the number after it, and so on.
    symbols: Vec<String>,
    first: i64,
    blank: String,
    spaced: bool,
}

impl Section {
    pub fn parse(ron: &Ron, scope: &mut Scope) -> Result<Self> {
        const KINDS: [&str; 5] = ["Line", "Lines", "Grid", "Chars", "Regions"];
        let kind = KINDS[ron.variant("output section", &KINDS)?];
        let ([of], [symbols, first, blank, rows, cols]) = match kind {
            "Line" => return Ok(Self::Line(scope.template(ron.fields(["template"], [])?.0[0])?)),
            "Lines" => return Ok(Self::Lines(scope.expression(ron.fields(["of"], [])?.0[0])?)),
            "Regions" => {
                let (of, [blank, rows, cols]) = ron.fields(["of"], ["blank?", "rows?", "cols?"])?;
                (of, [None, None, blank, rows, cols])
            }
            _ => ron.fields(["of"], ["symbols?", "first?", "blank?", "rows?", "cols?"])?,
        };
        let symbols = parse_symbols(symbols)?;
        let spaced = kind != "Chars";
        let blank = blank.map_or(Ok(if spaced { "-" } else { "." }), Ron::string)?.into();
        let style = Style { symbols, first: first.map_or(Ok(0), Ron::int)?, blank, spaced };
        let size = Box::new([scope.optional(rows)?, scope.optional(cols)?]);
        Ok(Self::Grid { of: scope.expression(of)?, size, style, numbers_regions: kind == "Regions" })
    }

    pub fn nodes(&self) -> Vec<&Node> {
        match self {
            Self::Line(template) => template.nodes().collect(),
            Self::Lines(of) => vec![of],
            Self::Grid { of, size, .. } => size.iter().flatten().chain([of]).collect(),
        }
    }

    pub fn write(&self, machine: &mut Machine, out: &mut String) -> Result<()> {
        match self {
            Self::Line(template) => machine.fill(template, out).map(|()| end_line(out)),
            Self::Lines(of) => machine.eval(of)?.value_list().at(of.span)?.items().iter().try_for_each(|line| {
                let is_many = line.is_sequence() || matches!(line, Value::Table(_));
                if is_many { line.write_spread(out) } else { line.write_present(out) }
                    .map(|()| end_line(out))
                    .at(of.span)
            }),
            Self::Grid { of, size, style, numbers_regions } => {
                let [rows, cols] = &**size;
                let cells = machine.eval(of)?;
                let mut size = |node: &Option<Node>| node.as_ref().map(|node| machine.size(node)).transpose();
                let size = [size(rows)?, size(cols)?];
                let numbered =
                    numbers_regions.then(|| cells.table().map(|table| numbered(table))).transpose().at(of.span)?;
                write_grid(numbered.as_ref().unwrap_or(cells.table().at(of.span)?), size, style, machine, out)
                    .at(of.span)
            }
        }
    }
}

/// The strings of a list, or the characters of a string.
pub(in crate::definition) fn parse_symbols(ron: Option<&Ron>) -> Result<Vec<String>> {
    match ron {
        Some(Ron { data: Data::List(words), .. }) => words.iter().map(|word| Ok(word.string()?.into())).collect(),
        Some(characters) => Ok(characters.string()?.chars().map(String::from).collect()),
        None => Ok(Vec::new()),
    }
}

fn end_line(out: &mut String) {
    out.truncate(out.trim_end_matches(' ').len());
    out.push('\n');
}

/// The table in reading order, with its values numbered from 1 as they first appear.
fn numbered(table: &Table) -> Table {
    let mut entries: Vec<_> = table.entries().filter(|(_, value)| !matches!(value, Value::None)).collect();
    entries.sort_by_key(|(key, _)| key.as_point());
    let labels: List = entries.iter().map(|(_, value)| (*value).clone()).collect();
    let (mut numbers, mut regions) = (Vec::<Value>::with_capacity(labels.len()), 0);
    for first in labels.first_positions() {
        regions += i64::from(first == numbers.len());
        numbers.push(numbers.get(first).cloned().unwrap_or(Value::Int(regions)));
    }
    let keys: List = entries.iter().map(|(key, _)| (*key).clone()).collect();
    Table::new(keys.into(), List::new(numbers.into()), crate::definition::value::Absent::Error)
}

fn write_grid(
    table: &Table,
    size: [Option<usize>; 2],
    style: &Style,
    machine: &mut Machine,
    out: &mut String,
) -> Result<()> {
    let keys = table.keys().items();
    if let Some(key) = keys.iter().find(|key| key.as_point().is_none()) {
        return Err(key.expected("a table whose keys are points"));
    }
    let board = machine.board_if_any()?.filter(|board| !matches!(board.kind, Kind::Graph(_)));
    let (height, width) = match board {
        Some(board) => board.size()?,
        None => {
            let last = Frame::around(keys.iter().filter_map(Value::as_point)).map(|frame| frame.last);
            let extent = |coordinate: i32| usize::try_from(coordinate + 1).unwrap_or(0);
            last.map_or((0, 0), |last| (extent(last.row), extent(last.col)))
        }
    };
    let is_hex = size == [None, None] && board.is_some_and(|board| matches!(board.kind, Kind::Hex));
    let (height, width) = (size[0].unwrap_or(height), size[1].unwrap_or(width));
    out.reserve(2 * area(height, width)?);
    for row in 0..height {
        let columns = if is_hex { hex_columns(width, row) } else { 0..width };
        out.extend(std::iter::repeat_n(' ', if style.spaced { width - columns.len() } else { 0 }));
        for col in columns {
            let position = table.keys().position_of_point(Point::of_grid(row, col));
            style.write(position.map_or(&Value::None, |position| &table.values().items()[position]), out)?;
            out.extend(style.spaced.then_some(' '));
        }
        end_line(out);
    }
    Ok(())
}

impl Style {
    #[inline]
    fn write(&self, value: &Value, out: &mut String) -> Result<()> {
        let text = match (value, value.as_int()) {
            (Value::None, _) => &self.blank,
            (_, Some(number)) if !self.symbols.is_empty() => {
                let position = number.checked_sub(self.first).and_then(|position| usize::try_from(position).ok());
                let Some(symbol) = position.and_then(|position| self.symbols.get(position)) else {
                    fail!("`symbols` has nothing for {number}; its first stands for {}", self.first);
                };
                symbol
            }
            _ => return value.write_present(out),
        };
        out.push_str(text);
        ANSWER_BYTES.check(out.len()).map(drop)
    }
}

/// What a definition with no `output` prints: a grid for each table of cells, and a line for anything else.
pub(in crate::definition) fn write_default(answers: &[usize], machine: &mut Machine, out: &mut String) -> Result<()> {
    let style = Style { symbols: Vec::new(), first: 0, blank: "-".into(), spaced: true };
    let board = machine.board_if_any()?.filter(|board| !matches!(board.kind, Kind::Graph(_)));
    for &global in answers {
        let (Global { name, span, .. }, value) = (&machine.globals[global], machine.global(global)?);
        let span = *span;
        let is_cell = |key: &Value| board.zip(key.as_point()).is_some_and(|(board, point)| board.has(point));
        match value {
            Value::Table(table) if table.keys().items().iter().all(is_cell) && board.is_some() => {
                if answers.len() > 1 {
                    _ = writeln!(out, "{name}:");
                }
                write_grid(table, [None, None], &style, machine, out).at(span)?;
            }
            Value::Table(table) => {
                table.entries().try_for_each(|(key, value)| write_variable(name, Some(key), value, out)).at(span)?;
            }
            _ => write_variable(name, None, value, out).at(span)?,
        }
    }
    Ok(())
}

/// A line such as `x[2] = 5`.
fn write_variable(name: &str, key: Option<&Value>, value: &Value, out: &mut String) -> Result<()> {
    out.push_str(name);
    if let Some(key) = key {
        out.push('[');
        key.append(out)?;
        out.push(']');
    }
    out.push_str(" = ");
    value.append(out).map(|()| out.push('\n'))
}
