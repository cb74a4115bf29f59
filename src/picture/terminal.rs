//! A picture in characters. A cell is two rows high, and as wide as the longest text in any cell needs.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthChar;

use super::canvas::{Canvas, Position, Weight};
use super::mark::DOT;
use super::{Anchor, Colour, Figure, Ink, Line, Mark, Pen, Picture, Spot, Symbol};
use crate::escape::printable;

/// Longer lists of candidates would make every cell too wide.
const LONGEST_PENCIL: i64 = 9;

pub fn draw(picture: &Picture) -> Canvas {
    let places = places(&picture.marks);
    let widest = places.values().map(Place::width).max().unwrap_or(0);
    let pitch = picture.lattice.pitch;
    let has_grid = picture.marks.iter().any(|mark| matches!(mark.figure, Figure::Stroke(_, Pen::Grid)));
    // Narrow columns interlock, as on a star, and so need less room.
    let share = if has_grid { 1.0 } else { (pitch.x / pitch.y).min(1.0) };
    // Even, so that a cell has a middle column.
    let columns = 2 * (((widest + 2).max(4) / 2) as f64 * share).round().max(1.0) as i64;
    let mut painter = Painter { canvas: Canvas::default(), pitch, columns, has_grid, cages: FxHashMap::default() };
    painter.note_cages(&picture.marks);
    for mark in &picture.marks {
        match &mark.figure {
            Figure::Fill(centre) => painter.fill(*centre, mark),
            // The sides of a hexagon have no likeness among the characters.
            Figure::Stroke(_, pen) if picture.lattice.is_hex && !matches!(pen, Pen::Line(_)) => {}
            Figure::Stroke(path, pen) => painter.stroke(path, *pen, mark.ink),
            _ => {}
        }
    }
    if picture.lattice.is_hex {
        painter.hexagons(&picture.marks);
    }
    places.values().for_each(|place| painter.place(place));
    painter.canvas
}

fn width(text: &str) -> i64 {
    text.chars().filter_map(UnicodeWidthChar::width).sum::<usize>() as i64
}

/// All the symbols and texts at one spot, which have to share a row.
#[derive(Default)]
struct Place {
    at: Spot,
    text: Option<(String, Ink)>,
    glyph: Option<(char, Ink)>,
    /// Text that does not stand at the centre, and whether it is a label.
    notes: Vec<(Anchor, String, Ink, bool)>,
    is_open: bool,
    is_in_focus: bool,
}

fn places(marks: &[Mark]) -> BTreeMap<(i64, i64), Place> {
    let mut places = BTreeMap::new();
    for mark in marks {
        let at = match &mark.figure {
            Figure::Symbol { at, .. } | Figure::Text { at, .. } | Figure::Pencil(at, _) => *at,
            _ if matches!(mark.ink, Ink::Clue | Ink::Answer | Ink::Context) => continue,
            Figure::Fill(at) => *at,
            Figure::Stroke(path, _) => Spot::middle(path),
        };
        let place = places.entry(at.key()).or_insert(Place { at, ..Place::default() });
        place.is_open |= mark.ink == Ink::Open;
        place.is_in_focus |= mark.ink == Ink::Focus;
        match &mark.figure {
            Figure::Symbol { .. } if matches!(mark.ink, Ink::Open | Ink::Focus) => {}
            Figure::Symbol { symbol, size, facing, .. } => {
                place.glyph = Some((glyph(*symbol, *size, *facing, mark.colour), mark.ink));
            }
            Figure::Text { text, anchor: Anchor::CENTRE, .. } => place.text = Some((printable(text).into(), mark.ink)),
            Figure::Text { text, anchor, is_label, .. } => {
                place.notes.push((*anchor, printable(text).into(), mark.ink, *is_label));
            }
            Figure::Pencil(_, options) => {
                let text = options.join(if options.iter().all(|option| width(option) == 1) { "" } else { "," });
                place.text = (width(&text) <= LONGEST_PENCIL).then(|| (printable(&text).into(), mark.ink));
            }
            Figure::Fill(_) | Figure::Stroke(..) => {}
        }
    }
    places
}

fn glyph(symbol: Symbol, size: f64, facing: Spot, colour: Colour) -> char {
    let eighths = (facing.x.atan2(-facing.y) / std::f64::consts::FRAC_PI_4).round().rem_euclid(8.0) as usize;
    let turned = |glyphs: [char; 4]| glyphs[eighths / 2];
    let [solid, hollow] = match symbol {
        Symbol::Circle if size < DOT => ['·'; 2],
        Symbol::Circle => ['●', '○'],
        Symbol::Square => ['■', '□'],
        Symbol::Diamond => ['◆', '◇'],
        Symbol::Star => ['★', '☆'],
        Symbol::Triangle | Symbol::Cap => [turned(['▲', '▶', '▼', '◀']), turned(['△', '▷', '▽', '◁'])],
        Symbol::Cross => ['×'; 2],
        Symbol::Arrow => [['↑', '↗', '→', '↘', '↓', '↙', '←', '↖'][eighths]; 2],
        Symbol::Chevron => [turned(['^', '>', 'v', '<']); 2],
        Symbol::Diagonal => [turned(['╲', '╱', '╲', '╱']); 2],
    };
    if colour.is_dark() { solid } else { hollow }
}

impl Place {
    /// A diagonal keeps the text of its two halves beside it. Other text in a corner is written on the cell's side.
    fn is_split(&self) -> bool {
        matches!(self.glyph, Some(('╲' | '╱', _)))
    }

    /// What stands in the middle, piece by piece.
    fn middle(&self) -> Vec<(String, Ink)> {
        let text = self.text.clone().or_else(|| self.is_open.then(|| ("?".into(), Ink::Open)));
        let pieces = match (text, self.glyph) {
            (Some(text), Some(('○' | '●', ink))) => vec![("(".into(), ink), text, (")".into(), ink)],
            (text, glyph) => text.into_iter().chain(glyph.map(|(glyph, ink)| (glyph.into(), ink))).collect(),
        };
        if pieces.is_empty() && self.is_in_focus { vec![("*".into(), Ink::Focus)] } else { pieces }
    }

    fn middle_width(&self) -> i64 {
        self.middle().iter().map(|(text, _)| width(text)).sum()
    }

    fn width(&self) -> i64 {
        let notes = self.notes.iter().filter(|(.., is_label)| !is_label).map(|(anchor, text, ..)| {
            if self.is_split() || anchor.down == 0 { 2 * width(text) + self.middle_width() } else { width(text) }
        });
        notes.fold(self.middle_width(), i64::max)
    }
}

/// The middle of a row or a column of cells.
#[derive(PartialEq, Eq, Hash)]
enum Lane {
    Row(i64),
    Column(i64),
}

impl Lane {
    /// The one that the side of a cell crosses, and where it does.
    fn across(from: Position, to: Position) -> (Self, i64) {
        if from.1 == to.1 {
            (Self::Row((from.0 + to.0) / 2), from.1)
        } else {
            (Self::Column((from.1 + to.1) / 2), from.0)
        }
    }
}

struct Painter {
    canvas: Canvas,
    pitch: Spot,
    /// From one cell to the next.
    columns: i64,
    has_grid: bool,
    /// Along each row and each column of cells, where the side of a cage crosses it, in order.
    cages: FxHashMap<Lane, Vec<i64>>,
}

impl Painter {
    fn position(&self, spot: Spot) -> Position {
        ((spot.y / self.pitch.y * 2.0).round() as i64, (spot.x / self.pitch.x * self.columns as f64).round() as i64)
    }

    fn positions(&self, path: &[Spot], pen: Pen) -> Vec<Position> {
        // A cage is drawn just inside its cells' sides, and here there is room only on them.
        let on_side = |length: f64, pitch: f64| (length / pitch).round() * pitch;
        let snapped = |spot: Spot| Spot::new(on_side(spot.x, self.pitch.x), on_side(spot.y, self.pitch.y));
        path.iter().map(|&spot| self.position(if pen == Pen::Cage { snapped(spot) } else { spot })).collect()
    }

    fn note_cages(&mut self, marks: &[Mark]) {
        for mark in marks {
            if let Figure::Stroke(path, Pen::Cage) = &mark.figure
                && let [from, to] = self.positions(path, Pen::Cage)[..]
            {
                let (lane, at) = Lane::across(from, to);
                self.cages.entry(lane).or_default().push(at);
            }
        }
        self.cages.values_mut().for_each(|sides| sides.sort_unstable());
    }

    /// Whether the side of a cell lies within a cage: after a side that enters one, and before the side that leaves it.
    fn is_caged(&self, from: Position, to: Position) -> bool {
        let (lane, at) = Lane::across(from, to);
        self.cages.get(&lane).is_some_and(|sides| sides.binary_search(&at).is_err_and(|earlier| earlier % 2 == 1))
    }

    /// The positions inside the cell at `centre`.
    fn inside(&self, (row, col): Position) -> impl Iterator<Item = Position> + use<> {
        (1 - self.columns / 2..self.columns / 2).map(move |offset| (row, col + offset))
    }

    fn fill(&mut self, centre: Spot, mark: &Mark) {
        if matches!(mark.ink, Ink::Clue | Ink::Answer) && mark.colour != Colour::WHITE {
            let shade = if mark.colour.is_dark() { '█' } else { '░' };
            self.inside(self.position(centre)).for_each(|at| self.canvas.put(at, shade, mark.ink));
        }
    }

    /// A dot for each corner of each hexagon would be noise, so the lattice shows only as its upright sides.
    fn hexagons(&mut self, marks: &[Mark]) {
        for mark in marks {
            if let Figure::Stroke(path, pen @ (Pen::Grid | Pen::Border)) = &mark.figure
                && path[0].key().0 == path[1].key().0
            {
                let side = if *pen == Pen::Grid { '│' } else { '┃' };
                self.canvas.put(self.position(Spot::middle(path)), side, mark.ink);
            }
        }
    }

    fn stroke(&mut self, path: &[Spot], pen: Pen, ink: Ink) {
        if !matches!(ink, Ink::Clue | Ink::Answer) {
            return;
        }
        let ends = self.positions(path, pen);
        for pair in ends.windows(2).chain((ends.len() == 1).then_some(&ends[..])) {
            let (from, to) = (pair[0], pair[pair.len() - 1]);
            match pen {
                Pen::Line(line) if line.is_broad() => {
                    let along = between(from, to).flat_map(|at| self.inside(at)).collect::<Vec<_>>();
                    along.into_iter().for_each(|at| self.canvas.put(at, '█', ink));
                }
                Pen::DashedGrid => [from, to].into_iter().for_each(|at| self.dot(at, ink)),
                Pen::Grid if !self.cages.is_empty() => [from, to].into_iter().for_each(|at| self.dot(at, ink)),
                _ if from.0 == to.0 || from.1 == to.1 => self.straight(from, to, pen, ink),
                _ => self.slanted(from, to, ink),
            }
        }
    }

    fn dot(&mut self, at: Position, ink: Ink) {
        if self.canvas.is_free(at) {
            self.canvas.put(at, '·', ink);
        }
    }

    fn straight(&mut self, from: Position, to: Position, pen: Pen, ink: Ink) {
        let weight = match pen {
            Pen::Line(line) if line.width >= 8 => Weight::Heavy,
            Pen::Border if self.has_grid || ink == Ink::Answer => Weight::Heavy,
            _ => Weight::Light,
        };
        let along: Vec<Position> = between(from, to).collect();
        along.windows(2).for_each(|step| self.canvas.join(step[0], step[1], weight, ink));
        let inner = along.get(1..along.len() - 1).unwrap_or_default();
        let special = match pen {
            // A border would hide that a cage goes on across it.
            Pen::Border if self.is_caged(from, to) => ['╍', '╏'],
            Pen::Line(Line { strands: 2.., .. }) => ['═', '║'],
            Pen::Line(Line { is_dashed: true, .. }) => ['╌', '╎'],
            _ => return,
        };
        inner.iter().for_each(|&at| self.canvas.put(at, special[usize::from(from.1 == to.1)], ink));
    }

    fn slanted(&mut self, from: Position, to: Position, ink: Ink) {
        let slash = if (to.0 > from.0) == (to.1 > from.1) { '╲' } else { '╱' };
        let rows = (to.0 - from.0).abs();
        // At any other slope than a cell's diagonal, it would only wreck the grid.
        if self.has_grid && rows * self.columns != 2 * (to.1 - from.1).abs() {
            return;
        }
        for row in 1..rows {
            self.canvas.put(part_way(from, to, row, rows), slash, ink);
        }
    }

    fn place(&mut self, place: &Place) {
        let centre @ (row, col) = self.position(place.at);
        let middle = place.middle();
        if let [(dot, ink)] = &middle[..]
            && dot == "·"
        {
            self.dot(centre, *ink);
        } else {
            let start = (row, col - place.middle_width() / 2);
            middle.iter().fold(start, |at, (text, ink)| self.canvas.print(at, text, *ink));
        }
        for (anchor, text, ink, _) in &place.notes {
            let start = match anchor.across {
                -1 if place.is_split() => col - width(text),
                1 if place.is_split() => col + 1,
                -1 => col + 1 - self.columns / 2,
                1 => col + self.columns / 2 - width(text),
                _ => col - width(text) / 2,
            };
            self.canvas.print((if place.is_split() { row } else { row + i64::from(anchor.down) }, start), text, *ink);
        }
        if place.is_in_focus {
            self.inside(centre).for_each(|at| self.canvas.highlight(at));
            let (before, after) = (col - place.middle_width() / 2 - 1, col + (place.middle_width() + 1) / 2);
            for (at, bracket) in [((row, before), '['), ((row, after), ']')] {
                if self.canvas.is_free(at) && place.text.is_some() {
                    self.canvas.put(at, bracket, Ink::Focus);
                }
            }
        }
    }
}

/// The position `done` steps of `steps` along the way.
fn part_way(from: Position, to: Position, done: i64, steps: i64) -> Position {
    let part = |from: i64, to: i64| from + ((to - from) as f64 * done as f64 / steps.max(1) as f64).round() as i64;
    (part(from.0, to.0), part(from.1, to.1))
}

/// Every position along the way, with both ends.
fn between(from: Position, to: Position) -> impl Iterator<Item = Position> {
    let steps = (to.0 - from.0).abs().max((to.1 - from.1).abs());
    (0..=steps).map(move |done| part_way(from, to, done, steps))
}
