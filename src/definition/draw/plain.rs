//! The picture of a definition that has no `draw`, guessed from its board, its input and its variables.

use std::collections::BTreeMap;

use super::layer::{BoardStyle, Kind, Paint, Style};
use super::scene::{Scene, Series};
use super::stage::Stage;
use crate::definition::eval::Machine;
use crate::definition::fault::Result;
use crate::definition::program::globals::{BOARD, Role};
use crate::definition::value::{Absent, Point, Table, Value};
use crate::expr::Expr;
use crate::picture::{Anchor, Colour, Line, Mark, Symbol};

/// How many boxes stand in a row of a list, at the least.
const BOXES_IN_A_ROW: i32 = 10;

pub(super) struct Plain<'a, 'm> {
    pub scene: &'a mut Scene,
    pub stage: &'a Stage,
    pub machine: &'a mut Machine<'m>,
    pub board: &'a mut Vec<Mark>,
}

impl<'m> Plain<'_, 'm> {
    pub fn draw(mut self, answers: &[usize]) -> Result<()> {
        let (mut kinds, mut listed) = (Vec::new(), Vec::new());
        let mut numbers = None;
        for &global in answers {
            let value = self.machine.global(global)?;
            match self.guess(value).into_iter().find(|(style, _)| !kinds.contains(&style.kind)) {
                Some((style, shown)) => {
                    kinds.push(style.kind);
                    numbers = numbers.or(value.table().ok().filter(|_| style.kind == Kind::Text));
                    self.add(global, style, &shown, true)?;
                }
                None => listed.push((global, value)),
            }
        }
        let clues = self.input(&mut listed)?;
        self.clues(clues, numbers.map(|numbers| &**numbers))?;
        let mut row = match self.stage.frame {
            Some(frame) => frame.last.row + 2,
            None => self.name_nodes(numbers.is_some())?,
        };
        listed.into_iter().try_for_each(|(global, value)| self.list(global, value, &mut row))
    }

    /// Draws the regions of the input, adds to `listed` what has no place on the board, and gives the other clues.
    fn input(&mut self, listed: &mut Vec<(usize, &'m Value)>) -> Result<BTreeMap<Point, String>> {
        let globals = self.machine.globals;
        // The fields of one token, such as a number and its sign, are written together.
        let mut clues: BTreeMap<Point, String> = BTreeMap::new();
        for global in (0..globals.len()).filter(|&global| matches!(globals[global].role, Role::Input)) {
            let Some(value) = self.machine.world().get(global) else { continue };
            match value {
                Value::Table(table) if table.keys().items().iter().all(|key| key.as_point().is_some()) => {
                    if table.values().bulk().has_shapes {
                        self.add(global, Style::new(Kind::Regions), value, false)?;
                        continue;
                    }
                    // One sign in every cell is how the text says which cells there are.
                    if table.keys().items() == self.stage.cells.items()
                        && table.values().distinct().len() == 1
                        && !table.values().items()[0].is_number()
                    {
                        continue;
                    }
                    for (cell, clue) in table.entries().filter(|(_, clue)| !matches!(clue, Value::None)) {
                        let text = clues.entry(cell.point()?).or_default();
                        text.extend((!text.is_empty() && clue.is_number()).then_some(' '));
                        clue.write(text, usize::MAX);
                    }
                }
                Value::None => {}
                _ if matches!(&*globals[global].name, "height" | "width") => {}
                _ => listed.push((global, value)),
            }
        }
        Ok(clues)
    }

    /// Writes the name of each node, if the board is a graph, and gives the first row that is clear of them.
    fn name_nodes(&mut self, has_numbers: bool) -> Result<i32> {
        let Some(nodes) = self.machine.board_if_any()?.map(|board| &board.cells) else { return Ok(0) };
        let names = Table::new(nodes.clone(), nodes.items().iter().cloned().collect(), Absent::Error);
        let style = Style::new(Kind::Text);
        let style = if has_numbers { Style { size: 0.2, ..style.at(Anchor::TOP) } } else { style };
        self.add(BOARD, style, &names.into(), false)?;
        let spots = nodes.items().iter().filter_map(|node| self.stage.spot(node, false).ok());
        Ok(spots.map(|spot| (spot.y + 1.0).ceil() as i32).max().unwrap_or(0))
    }

    fn add(&mut self, global: usize, style: Style, value: &Value, is_answer: bool) -> Result<()> {
        let global = &self.machine.globals[global];
        let series = Series { style, name: global.name.clone(), is_answer };
        self.scene.add(series, value, self.stage, &mut self.machine.budget).map_err(|fault| fault.at(global.span))
    }

    /// The ways in which some variables could be shown on the board, best first.
    fn guess(&self, value: &Value) -> Vec<(Style, Value)> {
        let is_place = |place: &Value| self.stage.path(place, false).is_ok();
        let is_on_board = |place: &Value| is_place(place) && self.machine.globals.layout().is_some();
        let (keys, variables) = value.keys_and_values();
        let all_options = |test: &dyn Fn(&Value) -> bool| {
            variables
                .iter()
                .all(|variable| matches!(variable, Value::Choice(choice) if choice.values().items().iter().all(test)))
        };
        let are_flags = variables.iter().all(|variable| matches!(variable, Value::Expr(term) if term.is_boolean()));
        let keyed =
            |test: &dyn Fn(&Value) -> bool| !keys.is_empty() && keys.iter().all(|key| is_on_board(key) && test(key));
        let size = |key: &Value| self.stage.path(key, false).map_or(0, |path| path.len());
        let is_cell = |key: &Value| size(key) == 1 && !matches!(key, Value::List(_) if self.stage.frame.is_none());
        let of = |kinds: &[Kind], value: &Value| kinds.iter().map(|&kind| (Style::new(kind), value.clone())).collect();
        let pale = Style { paint: Paint::One(Colour::pale(1)), ..Style::new(Kind::Shade) };
        let places: Value = variables.iter().cloned().collect();
        if keyed(&is_cell) && are_flags {
            let shade = self.stage.frame.map(|_| (pale, value.clone()));
            let symbols: Vec<_> = of(&[Kind::Symbol(Symbol::Star), Kind::Symbol(Symbol::Cross)], value);
            shade.into_iter().chain(symbols).collect()
        } else if keyed(&is_cell) && all_options(&|option| option.as_point().is_some() || option.as_shape().is_some()) {
            of(&[Kind::Regions], value)
        } else if keyed(&is_cell) {
            of(&[Kind::Text], value)
        } else if keyed(&|key| size(key) == 2) && variables.iter().all(Value::is_number) {
            // Edges that reach past the last cell are the sides of cells.
            let is_outside = |end: Value| end.as_point().is_some_and(|end| !self.stage.has(end));
            let on_corners = self.stage.frame.is_some() && keys.iter().flat_map(Value::members).any(is_outside);
            vec![(Style { on_corners, ..Style::new(Kind::Lines(Line::PLAIN)) }, value.clone())]
        } else if keyed(&|key| key.as_shape().is_some()) && are_flags {
            of(&[Kind::Regions], value)
        } else if all_options(&|option| option.as_shape().is_some() && is_on_board(option)) {
            of(&[Kind::Regions], &places)
        } else if all_options(&|option| option.as_point().is_some() && is_on_board(option)) {
            of(&[Kind::Symbol(Symbol::Circle), Kind::Symbol(Symbol::Star)], &places)
        } else {
            Vec::new()
        }
    }

    /// A clue makes way for a number of the answer, and is left out where it only gives that number.
    fn clues(&mut self, clues: BTreeMap<Point, String>, numbers: Option<&Table>) -> Result<()> {
        let (mut alone, mut beside) = (Vec::new(), Vec::new());
        for (cell, clue) in clues {
            let is_given = |term: &Expr| self.scene.given(term).is_some();
            match numbers.and_then(|numbers| numbers.get(&Value::Point(cell))) {
                None => alone.push((cell, clue.as_str().into())),
                Some(Value::Expr(term)) if is_given(term) => {}
                Some(Value::Choice(choice)) if choice.cases().any(|(condition, _)| is_given(condition)) => {}
                Some(_) => beside.push((cell, clue.as_str().into())),
            }
        }
        self.add(BOARD, Style::new(Kind::Text), &table(alone), false)?;
        self.add(BOARD, Style::new(Kind::Text).at(Anchor::TOP_LEFT), &table(beside), false)
    }

    /// Writes what has no place on the board as a row of boxes, from `row` down.
    fn list(&mut self, global: usize, value: &Value, row: &mut i32) -> Result<()> {
        let across = self.stage.frame.map_or(0, |frame| frame.last.col + 1).max(BOXES_IN_A_ROW);
        let (keys, values) = match value {
            Value::List(list) => (&[][..], list.items()),
            _ => value.keys_and_values(),
        };
        // A long list is about as wide as it is tall.
        let across = across.max(values.len().isqrt() as i32);
        let boxes: Vec<Point> =
            (0..values.len() as i32).map(|at| Point { row: *row + at / across, col: at % across }).collect();
        let Some(last) = boxes.last() else { return Ok(()) };
        let in_boxes = |values: &[Value]| table(boxes.iter().copied().zip(values.iter().cloned()).collect());
        let label = table(vec![(Point { row: *row, col: -1 }, self.machine.globals[global].name.as_str().into())]);
        self.add(global, Style { size: 0.4, ..Style::new(Kind::Text).at(Anchor::RIGHT) }, &label, false)?;
        self.add(global, Style { size: 0.22, ..Style::new(Kind::Text).at(Anchor::TOP_LEFT) }, &in_boxes(keys), false)?;
        let first = self.scene.items.len();
        self.add(global, Style { size: 0.48, ..Style::new(Kind::Text) }, &in_boxes(values), !value.is_constant())?;
        // A term goes by its variable's key, not by its box.
        let own_keys = keys.iter().cloned().chain(std::iter::repeat(Value::None));
        self.scene.items[first..].iter_mut().zip(own_keys).for_each(|(item, key)| item.key = key);
        self.stage.grid(&boxes.iter().copied().map(Value::Point).collect(), BoardStyle::Grid, self.board);
        *row = last.row + 2;
        Ok(())
    }
}

fn table(entries: Vec<(Point, Value)>) -> Value {
    Table::of(entries.into_iter().map(|(point, value)| (Value::Point(point), value)), Absent::Error).into()
}
