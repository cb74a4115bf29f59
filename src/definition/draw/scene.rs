//! Layers once they are evaluated: what stands where, with the variables still unknown.

use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::layer::{Kind, Paint, Style};
use super::regions::Regions;
use super::stage::Stage;
use crate::definition::budget::Budget;
use crate::definition::fault::{Result, fail};
use crate::definition::limits::PICTURE_MARKS;
use crate::definition::program::board::hex_columns;
use crate::definition::program::variables::Fixing;
use crate::definition::value::{Point, Value};
use crate::expr::Expr;
use crate::kernel::Form;
use crate::picture::{Anchor, Colour, Path};

/// What the items of one layer share.
pub(super) struct Series {
    pub style: Style,
    /// What the layer shows, as it was written.
    pub name: String,
    /// Whether it reads variables. If so even a constant in it may give the answer away.
    pub is_answer: bool,
}

/// One place of one layer.
pub(super) struct Item {
    pub series: Rc<Series>,
    pub key: Value,
    pub path: Path,
    pub content: Content,
}

pub(super) enum Content {
    Clue(Value),
    /// Part of every answer.
    Answer(Value),
    /// The value of the term with this number.
    Term(usize),
    /// The value beside whichever of these terms is true.
    Cases(Vec<(usize, Value)>),
}

#[derive(Default)]
pub(super) struct Scene {
    pub items: Vec<Item>,
    pub terms: Vec<Expr>,
    /// For each term, the first item that shows it.
    pub owners: Vec<usize>,
    /// How much there may be to draw.
    size: usize,
    numbers: FxHashMap<Expr, usize>,
    /// The value of each slot that `given` fixes.
    givens: FxHashMap<u32, i64>,
    /// A number for each value that has a colour of its own, by the value's hash.
    tints: FxHashMap<u64, usize>,
}

impl Scene {
    pub fn new(givens: &[Fixing]) -> Self {
        let raw = |Fixing { variable, value, .. }: &Fixing| match variable.form {
            Form::Flag => (if *value == 1 { variable.data } else { !variable.data }).trailing_zeros().into(),
            Form::Word | Form::Wide => value - variable.data,
        };
        Self { givens: givens.iter().map(|given| (given.variable.slot, raw(given))).collect(), ..Self::default() }
    }

    /// Forgets all but the first `count` items.
    pub fn truncate(&mut self, count: usize) {
        self.items.truncate(count);
        self.owners.truncate(self.owners.partition_point(|&owner| owner < count));
        self.terms.drain(self.owners.len()..).for_each(|term| _ = self.numbers.remove(&term));
    }

    /// Adds the items of a layer whose `of` is `value`.
    pub fn add(&mut self, series: Series, value: &Value, stage: &Stage, budget: &mut Budget) -> Result<()> {
        let series = Rc::new(series);
        let mut shown: Vec<(Value, Path, Value)> = Vec::new();
        let Style { kind, on_corners, .. } = series.style;
        if let Kind::Regions | Kind::Cages = kind {
            let regions = match value {
                Value::Table(table) if table.keys().items().iter().all(|key| key.as_coordinates().is_some()) => {
                    Regions::Labels(table)
                }
                _ => Regions::Shapes(entries(value)?),
            };
            let borders =
                if kind == Kind::Cages { regions.cages(stage, budget) } else { regions.borders(stage, budget) }?;
            shown.extend(borders.into_iter().map(|border| (border.between, border.path, border.condition)));
        } else {
            let entries = match kind {
                Kind::Margin(side) => margin(value, side, stage)?,
                Kind::Lines(_) if is_one_path(value, stage) => vec![(value.clone(), Value::Bool(true))],
                Kind::Text if !matches!(value, Value::Table(_) | Value::None) => {
                    return Err(value.expected("a table from places to what is written there"));
                }
                _ => entries(value)?,
            };
            for (key, value) in entries {
                budget.spend(key.extent())?;
                shown.push((key.clone(), stage.path(&key, on_corners)?, value));
            }
        }
        for (key, path, value) in shown.into_iter().filter(|(_, path, _)| !path.is_empty()) {
            budget.hold(size_of::<Item>() + size_of_val(&path[..]));
            budget.spend(value.extent())?;
            self.size = PICTURE_MARKS.check(self.size + stage.cells_along(&path))?;
            let content = self.content(value, &series)?;
            self.items.push(Item { series: series.clone(), key, path, content });
        }
        Ok(())
    }

    /// The value of `term`, if `given` fixes its one variable. What follows from several givens is left to the solver.
    pub fn given(&self, term: &Expr) -> Option<i64> {
        let (mut slot, mut is_single) = (None, true);
        term.for_each_variable(&mut |x| is_single &= *slot.get_or_insert(x.slot) == x.slot);
        let raw = *self.givens.get(&slot.filter(|_| is_single)?)?;
        term.evaluate(&mut |x| x.seen_as(raw))
    }

    fn content(&mut self, value: Value, series: &Series) -> Result<Content> {
        Ok(match value {
            Value::Expr(term) => match self.given(&term) {
                Some(value) => Content::Clue(Value::Int(value)),
                None => Content::Term(self.number(term)),
            },
            Value::Choice(choice) => {
                let mut cases = Vec::new();
                for (condition, value) in choice.cases() {
                    self.note_tint(value.constant()?, series);
                    match (self.given(condition), condition.as_constant()) {
                        (Some(1), _) => return Ok(Content::Clue(value.clone())),
                        (_, Some(1)) => return Ok(Content::Answer(value.clone())),
                        (None, None) => cases.push((condition.clone(), value.clone())),
                        _ => {}
                    }
                }
                Content::Cases(cases.into_iter().map(|(condition, value)| (self.number(condition), value)).collect())
            }
            _ => {
                self.note_tint(value.constant()?, series);
                if series.is_answer { Content::Answer(value) } else { Content::Clue(value) }
            }
        })
    }

    fn number(&mut self, term: Expr) -> usize {
        *self.numbers.entry(term).or_insert_with_key(|term| {
            self.terms.push(term.clone());
            self.owners.push(self.items.len());
            self.terms.len() - 1
        })
    }

    fn note_tint(&mut self, value: &Value, series: &Series) {
        if series.style.paint == Paint::Various && !value.is_number() {
            let next = self.tints.len();
            self.tints.entry(FxBuildHasher.hash_one(value)).or_insert(next);
        }
    }

    pub fn colour(&self, paint: Paint, value: &Value) -> Colour {
        match (paint, value.as_int()) {
            (Paint::One(colour), _) => colour,
            (Paint::Various, Some(number)) => Colour::pale(number.wrapping_sub(1) as usize),
            (Paint::Various, None) => {
                Colour::pale(self.tints.get(&FxBuildHasher.hash_one(value)).map_or(0, |&tint| tint))
            }
        }
    }
}

/// The places of a table with their values, or those of a list with whether each is chosen.
fn entries(value: &Value) -> Result<Vec<(Value, Value)>> {
    let places = match value {
        Value::Table(table) => return Ok(table.entries().map(|(key, value)| (key.clone(), value.clone())).collect()),
        _ if value.is_sequence() && value.as_coordinates().is_none() => value.item_list()?.items().to_vec(),
        _ => vec![value.clone()],
    };
    let mut entries = Vec::with_capacity(places.len());
    for place in places {
        match place {
            Value::Choice(choice) => {
                entries.extend(choice.cases().map(|(condition, place)| (place.clone(), condition.clone().into())));
            }
            _ => entries.push((place, Value::Bool(true))),
        }
    }
    entries.retain(|(place, _)| !matches!(place, Value::None));
    Ok(entries)
}

/// Whether `value` is itself a line, and not a list of lines.
fn is_one_path(value: &Value, stage: &Stage) -> bool {
    let is_spot = |part: Value| stage.path(&part, false).is_ok_and(|path| path.len() == 1) && part.as_shape().is_none();
    value.is_sequence() && value.items().is_ok_and(|mut parts| parts.all(is_spot))
}

/// The clues beyond one side of the board, at the points where they stand. A list is read from the top or the left.
fn margin(value: &Value, side: Anchor, stage: &Stage) -> Result<Vec<(Value, Value)>> {
    let Some(frame) = stage.frame else { fail!("a `Margin` needs a board of rows and columns") };
    let lines: Vec<(i64, Value)> = match value {
        Value::None => Vec::new(),
        Value::Table(table) => {
            table.entries().map(|(line, clues)| Ok((line.int()?, clues.clone()))).collect::<Result<_>>()?
        }
        _ => (0..).zip(value.item_list()?.items().iter().cloned()).collect(),
    };
    let is_row = side.down == 0;
    let mut entries = Vec::new();
    for (line, clues) in lines {
        let (mut first, mut last) =
            if is_row { (frame.first.col, frame.last.col) } else { (frame.first.row, frame.last.row) };
        if stage.lattice.is_hex {
            let cells = hex_columns(last as usize + 1, line.clamp(0, last.into()) as usize);
            (first, last) = (cells.start as i32, cells.end as i32 - 1);
        }
        let clues = if clues.is_sequence() { clues.item_list()?.items().to_vec() } else { vec![clues] };
        let start =
            if side.across + side.down < 0 { i64::from(first) - clues.len() as i64 } else { i64::from(last) + 1 };
        for (along, clue) in (start..).zip(clues) {
            let point = if is_row { Point::new(line, along) } else { Point::new(along, line) }?;
            entries.push((Value::Point(point), clue));
        }
    }
    Ok(entries)
}
