//! Where things are: the position of each place, and the sides of cells.

use std::rc::Rc;

use super::layer::{BoardLayer, BoardStyle, Placing};
use crate::definition::eval::Machine;
use crate::definition::fault::{At, Result, fail};
use crate::definition::limits::{PICTURE_MARKS, PICTURE_REACH};
use crate::definition::program::board::Kind;
use crate::definition::program::globals::BOARD;
use crate::definition::value::{Frame, List, Point, Value};
use crate::picture::{Colour, Figure, Ink, Lattice, Line, Mark, Path, Pen, Spot, Symbol};

/// The steps across the sides of a cell, in the order of [`Lattice::corners`].
const SQUARE_SIDES: [Point; 4] = [Point::NORTH, Point::EAST, Point::SOUTH, Point::WEST];
const HEX_SIDES: [Point; 6] =
    [Point { row: -1, col: 1 }, Point::EAST, Point::SOUTH, Point { row: 1, col: -1 }, Point::WEST, Point::NORTH];

/// About what its lines take, as marks and then as characters.
const BYTES_FOR_A_CELL: usize = 800;

/// From one key of a ring to the next.
const RING_STEP: f64 = 2.2;

pub(super) struct Stage {
    pub lattice: Lattice,
    pub style: BoardStyle,
    holes: Option<Colour>,
    /// The points that are drawn as cells.
    pub cells: Rc<List>,
    /// The rectangle that margins lie around.
    pub frame: Option<Frame>,
    /// Keys that have positions of their own. Later ones win.
    placed: Vec<(Rc<List>, Vec<Spot>)>,
}

impl Stage {
    pub fn new(look: &BoardLayer, placings: &[Placing], machine: &mut Machine) -> Result<Self> {
        let board = machine.board_if_any()?;
        let span = machine.globals[BOARD].span;
        let is_hex = board.is_some_and(|board| matches!(board.kind, Kind::Hex));
        let pitch = look.spacing.unwrap_or(Spot::new(1.0, if is_hex { 0.75f64.sqrt() } else { 1.0 }));
        let mut stage = Self {
            lattice: Lattice { pitch, is_hex },
            style: look.style,
            holes: look.holes,
            cells: Rc::new(List::from_iter([])),
            frame: None,
            placed: Vec::new(),
        };
        if let Some(node) = &look.cells {
            let points = machine.constant_items(node)?;
            let points = points.items().iter().map(|cell| within_reach(cell.point()?).map(Value::Point));
            stage.cells = Rc::new(List::try_from_iter(points).at(node.span)?).distinct();
            stage.frame = Frame::around(stage.points());
        } else if let Some(board) = board {
            match board.size() {
                Ok((height, width)) => {
                    stage.cells = board.cells.clone();
                    let last = within_reach(Point { row: height as i32 - 1, col: width as i32 - 1 }).at(span)?;
                    stage.frame = Some(Frame { first: Point::of_grid(0, 0), last });
                }
                Err(_) if board.points().count() < board.cells.len() => stage.ring(board.cells.clone()).at(span)?,
                Err(_) => {}
            }
        }
        for placing in placings {
            match placing {
                Placing::Ring(of) => stage.ring(machine.constant_items(of)?).at(of.span)?,
                Placing::Place(of) => stage.place(&machine.eval(of)?).at(of.span)?,
            }
        }
        Ok(stage)
    }

    /// Clockwise from the top.
    fn ring(&mut self, keys: Rc<List>) -> Result<()> {
        let count = PICTURE_REACH.check(keys.len())?;
        let radius = RING_STEP * self.lattice.pitch.x / 2.0 / (std::f64::consts::PI / count.max(2) as f64).sin();
        self.placed.push((keys, (0..count).map(|step| Spot::towards(step as f64 / count as f64) * radius).collect()));
        Ok(())
    }

    fn place(&mut self, table: &Value) -> Result<()> {
        let table = table.constant()?.table()?;
        let spots = table.values().items().iter().map(|place| match (self.path(place, false), place.pair()) {
            (Ok(path), _) => Ok(Spot::middle(&path)),
            (Err(_), Ok([a, b])) => crossing(&self.path(&a, false)?, &self.path(&b, false)?, place),
            (Err(fault), _) => Err(fault),
        });
        let spots = spots.collect::<Result<_>>()?;
        self.placed.push((table.keys().clone(), spots));
        Ok(())
    }

    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.cells.items().iter().filter_map(Value::as_point)
    }

    pub fn has(&self, cell: Point) -> bool {
        self.cells.position_of_point(cell).is_some()
    }

    /// Whether the side between two points is one that the board itself draws as a border.
    pub fn is_framed(&self, a: Point, b: Point) -> bool {
        matches!(self.style, BoardStyle::Grid | BoardStyle::Dashed)
            && self.holes.is_none()
            && self.has(a) != self.has(b)
    }

    /// About how many cells a path passes.
    pub fn cells_along(&self, path: &[Spot]) -> usize {
        let length: f64 = path.windows(2).map(|ends| (ends[1] - ends[0]).length()).sum();
        path.len().max((length / self.lattice.pitch.x.min(self.lattice.pitch.y)) as usize)
    }

    /// Where a step leads.
    pub fn step(&self, step: Point) -> Spot {
        let (row, col) = (f64::from(step.row), f64::from(step.col));
        let Lattice { pitch, is_hex } = self.lattice;
        Spot::new((col + if is_hex { row / 2.0 } else { 0.0 }) * pitch.x, row * pitch.y)
    }

    pub fn centre(&self, cell: Point) -> Spot {
        self.step(cell) + self.lattice.pitch * 0.5
    }

    fn own_spot(&self, key: &Value) -> Option<Spot> {
        self.placed.iter().rev().find_map(|(keys, spots)| Some(spots[keys.position(key)?]))
    }

    /// The position of a key that was placed, or of a point.
    pub fn spot(&self, place: &Value, on_corners: bool) -> Result<Spot> {
        match (self.own_spot(place.constant()?), place.as_coordinates()) {
            (Some(spot), _) => Ok(spot),
            (None, Some(point)) if on_corners => Ok(self.step(within_reach(point)?)),
            (None, Some(point)) => Ok(self.centre(within_reach(point)?)),
            (None, None) => Err(place
                .expected("a place to draw at")
                .help("a place is a point, a key of a `Ring` or a `Place`, or an edge, shape or list of them")),
        }
    }

    /// The positions that a place is made of.
    pub fn path(&self, place: &Value, on_corners: bool) -> Result<Path> {
        // On a graph of numbers, `[1, 2]` is an edge and not a point.
        let has_parts = place.is_sequence()
            && self.own_spot(place).is_none()
            && (place.as_coordinates().is_none() || place.items()?.all(|part| self.own_spot(&part).is_some()));
        if has_parts {
            place.items()?.map(|part| self.spot(&part, on_corners)).collect()
        } else {
            Ok(Path::from_elem(self.spot(place, on_corners)?, 1))
        }
    }

    /// The steps across the sides of a cell, clockwise.
    pub fn steps(&self) -> &'static [Point] {
        if self.lattice.is_hex { &HEX_SIDES } else { &SQUARE_SIDES }
    }

    /// The ends of the side that the step numbered `side` crosses, clockwise.
    pub fn side(&self, cell: Point, side: usize) -> [Spot; 2] {
        [side, side + 1]
            .map(|corner| self.lattice.corners(self.centre(cell)).nth(corner % self.steps().len()).unwrap_or_default())
    }

    /// The marks of the board itself.
    pub fn marks(&self, machine: &mut Machine) -> Result<Vec<Mark>> {
        let area = self.frame.map_or(0, |frame| frame.area() as usize);
        machine.budget.spend_with(area, area * BYTES_FOR_A_CELL)?;
        let mut marks = Vec::new();
        let mut cells = self.cells.clone();
        if let (Some(colour), Some(Frame { first, last })) = (self.holes, self.frame) {
            let all = (first.row..=last.row).flat_map(|row| (first.col..=last.col).map(move |col| Point { row, col }));
            let fill = |hole| Mark { colour, ..Mark::new(Figure::Fill(self.centre(hole)), Ink::Clue) };
            marks.extend(all.clone().filter(|&point| !self.has(point)).map(fill));
            cells = Rc::new(all.map(Value::Point).collect());
        }
        self.grid(&cells, self.style, &mut marks);
        if let Some(board) = machine.board_if_any()?
            && let (Kind::Graph(edges), false) = (&board.kind, self.style == BoardStyle::Blank)
        {
            let pen = Pen::Line(Line { width: 4, is_dashed: self.style != BoardStyle::Grid, ..Line::PLAIN });
            let mut length = 0;
            for edge in edges.items() {
                let path = self.path(edge, false)?;
                length = PICTURE_MARKS.check(length + self.cells_along(&path)).at(machine.globals[BOARD].span)?;
                marks.push(Mark::new(Figure::Stroke(path, pen), Ink::Clue));
            }
            for node in board.cells.items() {
                let circle = Mark::symbol(self.spot(node, false)?, Symbol::Circle, 0.9, Ink::Clue);
                marks.push(Mark { colour: Colour::WHITE, ..circle });
            }
        }
        Ok(marks)
    }

    /// Adds the lines between `cells`, and the border around them.
    pub fn grid(&self, cells: &List, style: BoardStyle, marks: &mut Vec<Mark>) {
        let (mut borders, mut dotted) = (Vec::new(), rustc_hash::FxHashSet::default());
        for cell in cells.items().iter().filter_map(Value::as_point) {
            for (side, &step) in self.steps().iter().enumerate() {
                let ends = self.side(cell, side);
                let stroke = |pen| Mark::new(Figure::Stroke(ends.into(), pen), Ink::Clue);
                match style {
                    BoardStyle::Dots if dotted.insert(ends[0].key()) => {
                        marks.push(Mark::symbol(ends[0], Symbol::Circle, 0.13, Ink::Clue));
                    }
                    BoardStyle::Dots | BoardStyle::Blank => {}
                    _ if cells.position_of_point(cell.step(step)).is_none() => borders.push(stroke(Pen::Border)),
                    _ if cell.step(step) < cell => {}
                    BoardStyle::Grid => marks.push(stroke(Pen::Grid)),
                    BoardStyle::Dashed => marks.push(stroke(Pen::DashedGrid)),
                }
            }
        }
        marks.append(&mut borders);
    }
}

pub(super) fn within_reach(point: Point) -> Result<Point> {
    PICTURE_REACH.check(point.row.unsigned_abs().max(point.col.unsigned_abs())).map(|_| point)
}

/// Where two lines cross, each of which runs through the ends of a path.
fn crossing(a: &[Spot], b: &[Spot], place: &Value) -> Result<Spot> {
    if let ([a, .., a_end], [b, .., b_end]) = (a, b) {
        let cross = |u: Spot, v: Spot| u.x * v.y - u.y * v.x;
        let spot = *a + (*a_end - *a) * (cross(*b - *a, *b_end - *b) / cross(*a_end - *a, *b_end - *b));
        if spot.length() <= PICTURE_REACH.most as f64 {
            return Ok(spot);
        }
    }
    fail!("{} is not two lines that cross", place.brief())
}
