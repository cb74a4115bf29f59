//! The text of an instance: the forms that it may take, and reading it into the definition's names.

mod clues;
mod erasable;
mod fields;
mod lines;
mod pattern;
mod quotes;
mod reader;
mod section;
mod title;
mod write;

pub(super) use clues::Clues;
pub(super) use fields::{Field, Holds};
#[cfg(feature = "cli")]
pub(crate) use lines::is_blank_line;
use lines::{Lines, is_empty_row};
use quotes::Quoting;
use reader::Reader;
use section::{FormParser, Section, Shape, Size, Tokens};

use super::eval::{Machine, World};
use super::fault::{Fault, Result, Sources, fail};
use super::file::tree::{Data, Ron};
use super::phrases::{counted, quoted};
use super::program::board::{Layout, Part};
use super::program::globals::{Globals, Role};
use super::syntax::{Node, Op, Scope};
use super::value::{Absent, Table, Value};
use crate::kernel::Limits;

const EMPTY_ROWS: &str =
    "empty rows are either all skipped or all rows of blank cells: remove those that only make room";

/// The forms that an instance may take. A puzzle with none takes no input.
#[derive(Default)]
pub(super) struct Input {
    forms: Vec<Vec<Section>>,
}

impl Input {
    pub fn parse(ron: &Ron, layer: usize, board: Option<&Ron>, scope: &mut Scope) -> Result<Self> {
        let listed = ron.list()?;
        let forms = match listed.first().map(|first| &first.data) {
            Some(Data::List(_)) => listed,
            Some(_) => std::slice::from_ref(ron),
            None => &[],
        };
        let forms = forms.iter().map(|form| {
            if form.list()?.is_empty() {
                fail!(at form.span, "a form of input needs at least one section");
            }
            let mut parser = FormParser { scope, layer, board, read: Vec::new() };
            form.list()?.iter().map(|section| parser.section(section)).collect()
        });
        Ok(Self { forms: forms.collect::<Result<_>>()? })
    }

    pub fn is_taken(&self) -> bool {
        !self.forms.is_empty()
    }

    /// Whether some form gives `global` a value.
    pub fn reads(&self, global: usize) -> bool {
        self.names().any(|own| own == global)
    }

    pub fn reads_table(&self, global: usize) -> bool {
        self.section_of_table(global).is_some()
    }

    /// The number of the first section that reads `global` as a table.
    pub fn section_of_table(&self, global: usize) -> Option<usize> {
        self.forms.iter().flatten().position(|section| section.is_of_tables() && section.fields.contains(&global))
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        let sizes = self.forms.iter().flatten().flat_map(|section| match &section.shape {
            Shape::Line => [None, None],
            Shape::Row { count } | Shape::Lines { count } => [count.as_ref(), None],
            Shape::Grid { sizes, .. } => [0, 1].map(|axis| sizes[axis].expected.as_ref()),
        });
        sizes.flatten()
    }

    /// Reads `text`, the source that starts at `base`, into a world from `new_world`.
    ///
    /// The first form that reads it wins. If none does, the error is that of the one that got furthest.
    pub fn read(
        &self,
        text: &str,
        base: u32,
        globals: &Globals,
        new_world: impl Fn() -> World,
        limits: &Limits,
    ) -> Result<(World, Clues)> {
        let mut furthest: Option<(u32, Fault)> = None;
        let mut start = Lines::new(text, base);
        let has_empty_rows = text.contains([',', ';', '\t']) && text.lines().any(is_empty_row);
        let quoting = Quoting::of(text);
        // What quotes and empty rows stand for shows only in whether the text can be read.
        let quotings = quoting.map(Some).into_iter().chain([None]);
        let readings = quotings
            .flat_map(|quoting| has_empty_rows.then_some((quoting, true)).into_iter().chain([(quoting, false)]));
        start.quoting = quoting;
        for titles in 0..=title::MOST_LINES {
            let reached = furthest.as_ref().map(|(place, _)| *place);
            if titles > 0 && !reached.is_some_and(|place| self.skip_title(&mut start, place, titles == 1)) {
                break;
            }
            // If the line after a title does not read either, the title is as likely to be a faulty header.
            let opening = if titles > 0 { self.end_of_next_line(&start).unwrap_or(0) } else { 0 };
            for (form, reading) in self.forms.iter().flat_map(|form| std::iter::repeat(form).zip(readings.clone())) {
                let (world, mut lines) = (new_world(), start.clone());
                (lines.quoting, lines.keeps_empty_rows) = reading;
                self.leave_out_other_forms(form, &world);
                let mut reader = Reader::new(lines, Machine::new(globals, &world, limits.clone()));
                let fault = match reader.read(form) {
                    Ok(()) => return Ok(reader.clues).map(|clues| (world, clues)),
                    Err(fault) if fault.is_stop() => return Err(fault),
                    Err(fault) => fault,
                };
                let place = fault.span().filter(|span| span.start >= base).unwrap_or(reader.lines.line_end()).start;
                if furthest.as_ref().is_none_or(|(reached, _)| place > (*reached).max(opening)) {
                    let has_skipped = has_empty_rows && !reading.1 && place == reader.lines.line_end().start;
                    furthest = Some((place, if has_skipped { fault.help(EMPTY_ROWS) } else { fault }));
                }
            }
        }
        let Some((place, fault)) = furthest else { fail!("this puzzle takes no input") };
        let fault = self.suspect_title(fault, &start, place);
        Err(if has_empty_rows { fault.or_help(EMPTY_ROWS) } else { fault })
    }

    /// Gives the names that only other forms read their empty values.
    fn leave_out_other_forms(&self, form: &[Section], world: &World) {
        if self.forms.len() == 1 {
            return;
        }
        let is_own = |global: usize| form.iter().flat_map(Section::globals).any(|own| own == global);
        self.fill_in_but(world, is_own);
    }

    /// As [`fill_in_but`](Self::fill_in_but) for every name, with the sizes that the first form's grids have to be.
    pub fn fill_in(&self, machine: &mut Machine) {
        let sizes = self.forms.iter().take(1).flatten().flat_map(Section::sizes);
        let fixed: Vec<(usize, &Node)> = sizes.filter_map(|size| size.sets.zip(size.expected.as_ref())).collect();
        self.fill_in_but(machine.world(), |global| fixed.iter().any(|size| size.0 == global));
        for (global, expected) in fixed {
            // It may be in terms of a name that has no value yet.
            let size = machine.eval(expected).unwrap_or_default();
            machine.world().set(global, size);
        }
    }

    /// Gives each name that `world` lacks, unless it `is_to_come`, the value that it has where an instance says nothing.
    pub fn fill_in_but(&self, world: &World, is_to_come: impl Fn(usize) -> bool) {
        for section in self.forms.iter().flatten() {
            let lacking = section.globals().filter(|&global| world.get(global).is_none() && !is_to_come(global));
            lacking.for_each(|global| world.set(global, section.nothing(global)));
        }
    }

    /// A line for each section, for people.
    pub fn describe(&self, globals: &Globals, sources: &Sources) -> Vec<String> {
        let mut described = Vec::new();
        for (position, form) in self.forms.iter().enumerate() {
            described.extend((position > 0).then(|| "or else:".to_owned()));
            described.extend(form.iter().map(|section| section.describe(globals, sources)));
        }
        described
    }
}

impl Section {
    /// Every name that it gives a value to.
    fn globals(&self) -> impl Iterator<Item = usize> {
        self.fields.iter().copied().chain(self.sizes().iter().filter_map(|size| size.sets))
    }

    fn sizes(&self) -> &[Size] {
        if let Shape::Grid { sizes, .. } = &self.shape { sizes } else { &[] }
    }

    fn is_of_tables(&self) -> bool {
        matches!(self.shape, Shape::Row { .. } | Shape::Grid { .. })
    }

    /// What its name `global` is where an instance says nothing: `none`, or an empty list or table.
    fn nothing(&self, global: usize) -> Value {
        match self.shape {
            _ if !self.fields.contains(&global) => Value::None,
            Shape::Line => Value::None,
            Shape::Lines { .. } => Value::from_iter([]),
            Shape::Row { .. } | Shape::Grid { .. } => Table::of([], Absent::None).into(),
        }
    }

    /// The patterns of a `Line`, as written.
    fn template(&self) -> String {
        let patterns = if let Tokens::Patterns { patterns, .. } = &self.tokens { &patterns[..] } else { &[] };
        quoted(&patterns.iter().map(|pattern| &*pattern.written).collect::<Vec<_>>().join(" "))
    }

    fn describe(&self, globals: &Globals, sources: &Sources) -> String {
        let amount = |node: &Option<Node>, noun: &str| match (node, globals.layout()) {
            (Some(Node { op: Op::Global(global), .. }), layout) => match (&globals[*global].role, layout) {
                (Role::BoardPart(Part::Height), Some(Layout::Picture(lines))) => counted(lines.len(), noun),
                (Role::BoardPart(Part::Width), Some(Layout::Picture(lines))) => {
                    counted(lines.first().map_or(0, Vec::len), noun)
                }
                _ => counted(&globals[*global].name, noun),
            },
            (Some(node), _) => counted(sources.text(node.span), noun),
            (None, _) => format!("{noun}s"),
        };
        let names = self.fields.iter().map(|&global| &*globals[global].name).collect::<Vec<_>>().join(", ");
        let (noun, each) = (if self.cutting.by_char { "character" } else { "token" }, self.tokens.describe());
        match &self.shape {
            Shape::Line => format!("a line: {}", self.template()),
            Shape::Row { count } => format!("a line of {} ({names}), each {each}", amount(count, noun)),
            Shape::Lines { count } => format!("{} of numbers ({names})", amount(count, "line")),
            Shape::Grid { sizes: [rows, cols], .. } => {
                format!("{} of {} ({names}), each {each}", amount(&rows.expected, "line"), amount(&cols.expected, noun))
            }
        }
    }
}
