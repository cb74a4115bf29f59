//! Reading the sections of one form from the text of an instance.

use std::rc::Rc;

use super::Clues;
use super::lines::{Cutting, Lines, Separators};
use super::pattern::{Captures, Pattern, as_typed_or_plain};
use super::section::{Section, Shape, Size, Tokens};
use crate::definition::eval::{MANY, Machine};
use crate::definition::fault::{At, Fault, Result, Span, fail};
use crate::definition::file::tree::overflows;
use crate::definition::limits::{ITEMS, area};
use crate::definition::phrases::{counted, one_of, quoted};
use crate::definition::program::board::{areas, hex_columns};
use crate::definition::syntax::Node;
use crate::definition::value::{Absent, List, ListItems, Point, Table, Value};

pub(super) struct Reader<'t, 'a> {
    pub lines: Lines<'t>,
    machine: Machine<'a>,
    tokens: Vec<&'t str>,
    captures: Captures,
    /// What an empty field of the current section may stand for.
    unwritten: Vec<String>,
    pub clues: Clues,
}

/// One field's table as it is read.
#[derive(Clone, Default)]
struct Column {
    keys: ListItems,
    values: ListItems,
    spans: Vec<Span>,
}

impl<'t, 'a> Reader<'t, 'a> {
    pub fn new(lines: Lines<'t>, machine: Machine<'a>) -> Self {
        let (tokens, captures) = (Vec::with_capacity(32), Captures::new());
        Self { lines, machine, tokens, captures, unwritten: Vec::new(), clues: Clues::default() }
    }

    pub fn read(&mut self, sections: &[Section]) -> Result<()> {
        let mut spacer = None;
        for section in sections {
            if section.cutting.has_blank {
                spacer = spacer.or(self.lines.empty_row_ahead());
            } else {
                self.check_spacer(spacer.take())?;
            }
            self.unwritten.clone_from(&section.empty);
            match (&section.shape, &section.tokens) {
                (Shape::Line, Tokens::Patterns { patterns, .. }) => self.line(section, patterns)?,
                (Shape::Lines { count }, _) => self.number_lines(section, count.as_ref())?,
                (Shape::Grid { sizes, is_hex }, _) => self.grid(section, sizes, *is_hex)?,
                (Shape::Row { count }, _) => self.row(section, count.as_ref())?,
                (Shape::Line, _) => {}
            }
        }
        let doubt = self.check_spacer(spacer);
        if self.lines.advance(Cutting { separators: Separators::except(|_| false), by_char: false, has_blank: false }) {
            fail!(at self.lines.line_span(), "expected the end of the instance, found more text");
        }
        doubt
    }

    /// The empty row `spacer` was read as blank cells. If one is left over, the rows between could as well move up.
    fn check_spacer(&self, spacer: Option<&str>) -> Result<()> {
        match spacer.zip(self.lines.empty_row_ahead()) {
            Some((above, below)) if !self.lines.is_blank_since(above) => {
                let fault = Fault::new("one of these two empty rows is part of the grid, but it could be either");
                Err(fault
                    .at(self.lines.span(below))
                    .label(self.lines.span(above), "the other")
                    .help("remove the one that is not"))
            }
            _ => Ok(()),
        }
    }

    fn set(&self, global: usize, value: Value) {
        self.machine.world().set(global, value);
    }

    /// How many of something the definition expects. What makes that absurd is most often the header.
    fn expected(&mut self, node: Option<&Node>) -> Result<Option<usize>> {
        let Some(node) = node else { return Ok(None) };
        let size = self.machine.eval(node)?.size().and_then(|size| ITEMS.check(size));
        size.map(Some).map_err(|fault| self.blame_header(fault, node.span))
    }

    fn blame_header(&self, fault: Fault, size: Span) -> Fault {
        if self.lines.current.is_empty() {
            return fault.at(size);
        }
        fault.at(self.lines.line_span()).label(size, "the size of this section")
    }

    /// Cuts the next line into tokens, if there is one.
    fn next_line(&mut self, cutting: Cutting, expected: Option<usize>) -> Result<bool> {
        if !self.lines.advance(cutting) {
            return Ok(false);
        }
        self.machine.budget.spend(self.lines.current.len())?;
        self.lines.cut(cutting, expected, &mut self.tokens)?;
        ITEMS.check(self.tokens.len()).at(self.lines.line_span()).map(|_| true)
    }

    #[cold]
    fn ended(&self, wanted: &str) -> Fault {
        let ending = if self.lines.current.is_empty() { "is empty" } else { "ends here" };
        Fault::new(format!("expected {wanted}, but the instance {ending}")).at(self.lines.line_end())
    }

    #[cold]
    fn unmatched(&self, token: &str, wanted: &str) -> Fault {
        let aside = if overflows(token) { ", which does not fit in 64 bits" } else { "" };
        Fault::new(format!("expected {wanted}, found {}{aside}", quoted(token))).at(self.lines.span(token))
    }

    fn line(&mut self, section: &Section, patterns: &[Pattern]) -> Result<()> {
        let before = self.lines.clone();
        let has_line = self.next_line(section.cutting, None)?;
        let tokens = if has_line { &self.tokens[..] } else { &[] };
        let (mut rest, mut values) = (tokens, vec![Value::None; section.fields.len()]);
        let unmet = patterns.iter().find(|pattern| !pattern.take(&mut rest, &mut values));
        let form = || format!("a line of the form {}", section.template());
        match (unmet, rest.first()) {
            (Some(_), _) if !has_line => return Err(self.ended(&form())),
            (Some(_), None) => fail!(at self.lines.line_end(), "expected {}, but the line ends here", form()),
            // A line whose fields are all optional may be left out.
            (None, _) if rest.len() == tokens.len() => self.lines = before,
            (None, None) => self.lines.set_margin(section.cutting),
            (_, Some(token)) => {
                let wanted = unmet.map_or("the end of the line".into(), Pattern::describe);
                return Err(self.unmatched(token, &wanted).help(format!("expected {}", form())));
            }
        }
        section.fields.iter().zip(values).for_each(|(&global, value)| self.set(global, value));
        Ok(())
    }

    fn number_lines(&mut self, section: &Section, count: Option<&Node>) -> Result<()> {
        let (count, mut lists, mut spans) = (self.expected(count)?, ListItems::new(), Vec::new());
        let mut captures = Captures::new();
        while Some(lists.len()) != count && self.next_line(section.cutting, None)? {
            let number = |token: &&str| match section.tokens.read(token, &mut captures).then(|| captures.pop()) {
                Some(Some((_, number))) => Ok(number),
                _ => Err(self.unmatched(token, "a number")),
            };
            lists.push(List::try_from_iter(self.tokens.iter().map(number))?.into());
            spans.push(self.lines.line_span());
            if count.is_none() && lists.len() == MANY {
                let mut ahead = self.lines.clone();
                let left = (0..ITEMS.most).take_while(|_| ahead.advance(section.cutting)).count();
                ITEMS.check(MANY + left).at(ahead.line_span())?;
            }
        }
        if let Some(count) = count.filter(|&count| lists.len() < count) {
            let fault = self.ended(&format!("{} of numbers", counted(count - lists.len(), "more line")));
            return Err(fault.help("an empty line is skipped, so each of these needs a number"));
        }
        let table = Table::new(Rc::new((0..lists.len()).map(Value::from).collect()), List::new(lists), Absent::None);
        self.set(section.fields[0], Value::List(table.values().clone()));
        self.clues.add(table.into(), spans);
        Ok(())
    }

    /// Adds the fields of the current tokens to `columns`.
    fn capture(&mut self, section: &Section, columns: &mut [Column], key: impl Fn(usize) -> Value) -> Result<()> {
        let entries = columns.iter().map(|column| column.keys.len()).sum::<usize>() + self.tokens.len();
        self.machine.budget.spend_with(self.tokens.len(), entries * size_of::<(Value, Value, Span)>())?;
        for (position, token) in self.tokens.iter().enumerate() {
            let meant = match (*token, &self.unwritten[..]) {
                ("", [only]) => only,
                ("", _) if !section.empty.is_empty() => {
                    let fault = Fault::new(format!("this empty field could be {}", one_of(&section.empty)));
                    return Err(fault
                        .at(self.lines.span(token))
                        .help("leave empty all the cells of one kind, or none"));
                }
                _ => *token,
            };
            if !section.tokens.read(meant, &mut self.captures) {
                let fault = self.unmatched(token, &section.tokens.describe());
                return Err(match [',', ';'].into_iter().find(|&c| token.matches(c).count() > 1) {
                    Some(c) if self.lines.quoting.is_none() => fault.help(format!(
                        "`{c}` is part of a token here, so it parts tokens only if those that hold it are in quotes"
                    )),
                    _ => fault,
                });
            }
            while let Some((column, value)) = self.captures.pop() {
                columns[column].keys.push(key(position));
                columns[column].values.push(value);
                columns[column].spans.push(self.lines.span(token));
            }
        }
        Ok(())
    }

    fn check_count(&self, expected: usize, noun: &str) -> Result<()> {
        if self.tokens.len() == expected {
            return Ok(());
        }
        let place = self.tokens.get(expected).map_or(self.lines.line_end(), |extra| self.lines.span(extra));
        let fault =
            Fault::new(format!("expected {} in this row, found {}", counted(expected, noun), self.tokens.len()));
        Err(match self.tokens.len() < expected && self.tokens.contains(&"") {
            true => fault.at(place).help("the empty cells at the end of a row need their separators too"),
            false => fault.at(place),
        })
    }

    fn store(&mut self, global: usize, keys: Rc<List>, values: List, spans: Vec<Span>) {
        let table = Rc::new(Table::new(keys, values, Absent::None));
        self.clues.add(table.clone(), spans);
        self.set(global, Value::Table(table));
    }

    fn store_columns(&mut self, section: &Section, columns: Vec<Column>) {
        for (&global, Column { keys, values, spans }) in section.fields.iter().zip(columns) {
            self.store(global, Rc::new(List::new(keys)), List::new(values), spans);
        }
    }

    fn row(&mut self, section: &Section, count: Option<&Node>) -> Result<()> {
        let (count, mut columns) = (self.expected(count)?, vec![Column::default(); section.fields.len()]);
        if count != Some(0) {
            if !self.next_line(section.cutting, count)? {
                return Err(self.ended(&format!("a row in which each token is {}", section.tokens.describe())));
            }
            self.capture(section, &mut columns, Value::from)?;
            self.check_count(count.unwrap_or(self.tokens.len()), "token")?;
        }
        self.store_columns(section, columns);
        Ok(())
    }

    fn grid(&mut self, section: &Section, [rows, cols]: &[Size; 2], is_hex: bool) -> Result<()> {
        let (height, mut width) = (self.expected(rows.expected.as_ref())?, self.expected(cols.expected.as_ref())?);
        if let (Some(height), Some(width), Some(node)) = (height, width, &rows.expected) {
            area(height, width).map_err(|fault| self.blame_header(fault, node.span))?;
        }
        self.drop_written(section.cutting, height);
        let (mut columns, mut labels) = (vec![Column::default(); section.fields.len()], Vec::new());
        let noun = if section.cutting.by_char { "symbol" } else { "token" };
        let mut row = if width == Some(0) { height.unwrap_or(0) } else { 0 };
        while Some(row) != height {
            let range = width.map(|width| if is_hex { hex_columns(width, row) } else { 0..width });
            if !self.next_line(section.cutting, range.as_ref().map(ExactSizeIterator::len))? {
                match height {
                    Some(height) if row == 0 && !self.tokens.contains(&"") => {
                        return Err(self.ended(&format!("a grid of {}", counted(height, "row"))));
                    }
                    Some(height) if self.tokens.contains(&"") => {
                        let fault = self.ended(&counted(height - row, "more row"));
                        return Err(
                            fault.help("a spreadsheet does not save empty rows at its end: type a blank in the last")
                        );
                    }
                    Some(height) => return Err(self.ended(&counted(height - row, "more row"))),
                    None if row == 0 => return Err(self.ended("a grid")),
                    None => break,
                }
            }
            let range = range.unwrap_or(0..self.tokens.len());
            let across = *width.get_or_insert(range.len());
            // A grid of characters whose size is known may be written on one line.
            let whole = height.filter(|_| row == 0 && section.cutting.by_char && !is_hex && cols.expected.is_some());
            let rows_here = whole.filter(|height| self.tokens.len() == height * across).unwrap_or(1);
            let point = |position: usize| match rows_here {
                1 => Point::of_grid(row, range.start + position),
                _ => Point::of_grid(position / across, position % across),
            };
            if let Tokens::Labels { blank } = &section.tokens {
                if self.tokens.len() > range.len() {
                    self.lines.join_words(section.cutting, range.len(), &mut self.tokens);
                }
                let present = |(_, token): &(usize, &&str)| !token.is_empty() && Some(**token) != blank.as_deref();
                labels.extend(
                    self.tokens.iter().enumerate().filter(present).map(|(position, &token)| (point(position), token)),
                );
            } else {
                self.capture(section, &mut columns, |position| Value::Point(point(position)))?;
            }
            self.check_count(rows_here * range.len(), noun).map_err(|fault| match whole {
                Some(height @ 2..) => fault.help(format!("all {} may also stand on one line", height * across)),
                _ => fault,
            })?;
            row += rows_here;
            area(row, across).at(self.lines.line_span())?;
        }
        for (size, found) in [(rows, row), (cols, width.unwrap_or(0))] {
            size.sets.into_iter().for_each(|global| self.set(global, found.into()));
        }
        match section.tokens {
            Tokens::Labels { .. } => self.regions(section.fields[0], &labels, is_hex)?,
            _ => self.store_columns(section, columns),
        }
        Ok(())
    }

    /// A token that the next `rows` spell out is not what their empty fields stand for.
    fn drop_written(&mut self, cutting: Cutting, rows: Option<usize>) {
        if self.unwritten.len() < 2 {
            return;
        }
        let mut ahead = self.lines.clone();
        for _ in 0..rows.unwrap_or(usize::MAX) {
            if !ahead.advance(cutting) || ahead.cut(cutting, None, &mut self.tokens).is_err() {
                break;
            }
            let is_written =
                |meant: &str| self.tokens.iter().any(|token| as_typed_or_plain(token, |token| token == meant));
            self.unwritten.retain(|meant| !is_written(meant));
        }
    }

    fn regions(&mut self, global: usize, labels: &[(Point, &str)], is_hex: bool) -> Result<()> {
        let cells: Rc<List> = Rc::new(labels.iter().map(|&(point, _)| Value::Point(point)).collect());
        let board = is_hex.then(|| self.machine.board()).transpose()?;
        let shapes = areas(board, &cells, |a, b| labels[a].1 == labels[b].1)?;
        self.store(global, cells, shapes, labels.iter().map(|(_, token)| self.lines.span(token)).collect());
        Ok(())
    }
}
