//! A picture as SVG 1.1. It uses only paths, text and attributes, which every viewer and printer reads alike.

use std::fmt::{self, Write};

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_width::UnicodeWidthStr;

use super::outline::{self, Units};
use super::{Anchor, Colour, Figure, Ink, Lattice, Mark, Pen, Picture, Spot, Symbol};
use crate::escape::printable;

const MARGIN: f64 = 0.25;
const MILLIMETRES_PER_CELL: f64 = 10.0;
/// The width of a character and the height of a digit, as parts of the font's size.
const ADVANCE: f64 = 0.58;
const DIGIT_HEIGHT: f64 = 0.72;

/// The least rectangle that holds some marks.
#[derive(Clone, Copy)]
pub struct Frame {
    pub first: Spot,
    pub last: Spot,
}

impl Frame {
    pub fn size(self) -> Spot {
        self.last - self.first
    }
}

/// A user's text as the content of an element. Nothing else of theirs is written.
pub struct Content<'a>(pub &'a str);

impl fmt::Display for Content<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        printable(self.0).chars().try_for_each(|character| match character {
            '&' => formatter.write_str("&amp;"),
            '<' => formatter.write_str("&lt;"),
            '>' => formatter.write_str("&gt;"),
            // XML has no way to write these two.
            '\u{fffe}' | '\u{ffff}' => formatter.write_char(char::REPLACEMENT_CHARACTER),
            _ => formatter.write_char(character),
        })
    }
}

pub fn text_width(text: &str, size: f64) -> f64 {
    text.width() as f64 * ADVANCE * size
}

pub fn document(title: &str, frame: Frame, body: &str) -> String {
    let margin = Spot::new(MARGIN, MARGIN);
    let (first, size) = (frame.first - margin, frame.size() + margin * 2.0);
    let [width, height] = [size.x, size.y].map(|length| length * MILLIMETRES_PER_CELL);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.2}mm\" height=\"{height:.2}mm\" \
         viewBox=\"{first} {size}\" font-family=\"Helvetica, Arial, sans-serif\" text-anchor=\"middle\">\n\
         <title>{}</title>\n\
         <rect x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" fill=\"#ffffff\"/>\n{body}</svg>\n",
        Content(title),
        Units(first.x),
        Units(first.y),
        Units(size.x),
        Units(size.y),
    )
}

/// The elements that draw `picture`, and the room that they take.
pub fn body(picture: &Picture) -> (String, Frame) {
    let has_cages = picture.marks.iter().any(|mark| matches!(mark.figure, Figure::Stroke(_, Pen::Cage)));
    let mut writer = Writer {
        lattice: picture.lattice,
        has_cages,
        out: String::new(),
        frame: None,
        grounds: FxHashMap::default(),
        in_focus: FxHashSet::default(),
    };
    for run in picture.marks.chunk_by(|a, b| a.ink == b.ink && a.colour == b.colour && is_alike(&a.figure, &b.figure)) {
        writer.run(run);
    }
    let origin = Spot::default();
    (writer.out, writer.frame.unwrap_or(Frame { first: origin, last: origin }))
}

/// Whether the two can be parts of one element.
fn is_alike(a: &Figure, b: &Figure) -> bool {
    match (a, b) {
        (Figure::Fill(_), Figure::Fill(_)) => true,
        (Figure::Stroke(_, a), Figure::Stroke(_, b)) => a == b,
        (Figure::Symbol { symbol, size, .. }, Figure::Symbol { symbol: other, size: other_size, .. }) => {
            symbol == other && size == other_size
        }
        (Figure::Text { size, .. }, Figure::Text { size: other, .. }) => size == other,
        (Figure::Pencil(..), Figure::Pencil(..)) => true,
        _ => false,
    }
}

fn pen_width(pen: Pen) -> f64 {
    match pen {
        Pen::Glow => 0.36,
        Pen::Grid | Pen::DashedGrid | Pen::Cage => 0.025,
        Pen::Line(line) => f64::from(line.width) / 100.0,
        Pen::Border => 0.075,
    }
}

fn pen_attributes(pen: Pen, colour: Colour) -> String {
    let width = pen_width(pen);
    let ends = match pen {
        Pen::Grid => String::new(),
        // Each cell's side has whole dashes, and every corner is marked.
        Pen::DashedGrid => r#" stroke-dasharray="4 4" stroke-dashoffset="2""#.to_owned(),
        Pen::Cage => r#" stroke-dasharray="4 2.5""#.to_owned(),
        Pen::Line(line) if line.is_dashed => format!(r#" stroke-dasharray="{}""#, Units(width.max(0.05) * 2.0)),
        Pen::Glow | Pen::Line(_) | Pen::Border => r#" stroke-linecap="round""#.to_owned(),
    };
    format!(r#"fill="none" stroke="{colour}" stroke-width="{}"{ends}"#, Units(width))
}

struct Writer {
    lattice: Lattice,
    has_cages: bool,
    out: String,
    frame: Option<Frame>,
    /// The colour that lies uppermost at the centre of a cell, where that is not the paper's.
    grounds: FxHashMap<(i64, i64), Colour>,
    in_focus: FxHashSet<(i64, i64)>,
}

impl Writer {
    /// Writes marks that look alike.
    fn run(&mut self, run: &[Mark]) {
        let (first, colour) = (&run[0], run[0].paint());
        let mut data = String::new();
        let attributes = match first.figure {
            Figure::Text { size, .. } => return self.texts(run, size),
            Figure::Pencil(..) => return self.texts(run, 0.27),
            Figure::Fill(_) => {
                self.cells(run, &mut data);
                format!(r#"fill="{colour}""#)
            }
            Figure::Stroke(_, pen) => {
                self.strokes(run, pen, &mut data);
                pen_attributes(pen, colour)
            }
            Figure::Symbol { symbol, .. } => {
                self.symbols(run, &mut data);
                let ink = Mark { colour: Colour::BLACK, ..first.clone() }.paint();
                match symbol {
                    Symbol::Diagonal => format!(r#"fill="none" stroke="{colour}""#),
                    _ if outline::is_stroked(symbol) => format!(r#"fill="none" stroke="{colour}" stroke-width="2""#),
                    // Grey is for what lies behind the puzzle. Any other pale colour needs an edge to show in print.
                    _ if colour.lightness() < 170 || colour == Colour::SILVER => format!(r#"fill="{colour}""#),
                    _ => format!(r#"fill="{colour}" stroke="{ink}" stroke-width="1.6""#),
                }
            }
        };
        _ = writeln!(self.out, r#"<path {attributes} d="{data}"/>"#);
    }

    fn include(&mut self, centre: Spot, reach: Spot) {
        let (first, last) = (centre - reach, centre + reach);
        let frame = self.frame.get_or_insert(Frame { first, last });
        frame.first = Spot::new(frame.first.x.min(first.x), frame.first.y.min(first.y));
        frame.last = Spot::new(frame.last.x.max(last.x), frame.last.y.max(last.y));
    }

    fn cells(&mut self, run: &[Mark], data: &mut String) {
        for mark in run {
            let Figure::Fill(centre) = mark.figure else { continue };
            self.in_focus.extend((mark.ink == Ink::Focus).then_some(centre.key()));
            // A highlight shows as a frame round the shading that lies over it.
            let is_framed = mark.ink != Ink::Focus && self.in_focus.contains(&centre.key());
            let pitch = self.lattice.pitch * if is_framed { 0.7 } else { 1.0 };
            outline::polygon(data, Lattice { pitch, ..self.lattice }.corners(centre));
            self.lattice.corners(centre).for_each(|corner| self.include(corner, Spot::default()));
            self.grounds.insert(centre.key(), mark.paint());
        }
    }

    fn strokes(&mut self, run: &[Mark], pen: Pen, data: &mut String) {
        let mut segments = Vec::with_capacity(run.len());
        for mark in run {
            let Figure::Stroke(path, _) = &mark.figure else { continue };
            match (&path[..], pen) {
                // Not every viewer draws the round ends of a line that has no length.
                ([only], _) => segments.push([*only, *only + Spot::new(0.003, 0.0)]),
                (_, Pen::Line(line)) => outline::strands(path, line, &mut segments),
                _ => segments.extend(path.windows(2).map(|ends| [ends[0], ends[1]])),
            }
            if matches!(pen, Pen::Line(line) if line.is_broad()) {
                self.grounds.extend(path.iter().map(|spot| (spot.key(), mark.paint())));
            }
        }
        // A thin line lies within the margin, and so leaves the size a whole number of cells.
        let reach = (pen_width(pen) / 2.0 - MARGIN / 2.0).max(0.0);
        segments.iter().flatten().for_each(|&end| self.include(end, Spot::new(reach, reach)));
        outline::merged(data, segments);
    }

    fn symbols(&mut self, run: &[Mark], data: &mut String) {
        for mark in run {
            let Figure::Symbol { at, symbol, size, facing, anchor } = mark.figure else { continue };
            // An arrow is slim, and so can stand nearer the side that it runs along.
            let half = |along: f64| size / 2.0 * if symbol == Symbol::Arrow { along.abs().max(0.32) } else { 1.0 };
            let centre = self.anchored(at, anchor, Spot::new(half(facing.x) + 0.08, half(facing.y) + 0.08));
            outline::symbol(data, symbol, centre, size, facing);
            self.include(centre, Spot::new(size, size) * 0.5);
            if anchor == Anchor::CENTRE && size >= 0.5 && symbol != Symbol::Arrow && !outline::is_stroked(symbol) {
                self.grounds.insert(at.key(), mark.paint());
            }
        }
    }

    /// The point that is `inset` from those sides of the cell at which `anchor` stands.
    fn anchored(&self, at: Spot, anchor: Anchor, inset: Spot) -> Spot {
        let reach = self.lattice.pitch * 0.5 - inset;
        at + Spot::new(reach.x * f64::from(anchor.across), reach.y * f64::from(anchor.down))
    }

    fn texts(&mut self, run: &[Mark], usual: f64) {
        let (colour, weight) = (run[0].paint(), if run[0].ink == Ink::Clue { r#" font-weight="bold""# } else { "" });
        _ = writeln!(self.out, r#"<g fill="{colour}" font-size="{}"{weight}>"#, Units(usual));
        for mark in run {
            match &mark.figure {
                Figure::Text { at, text, anchor, is_label, .. } => {
                    let room = if *is_label { f64::INFINITY } else { self.lattice.pitch.x.max(1.0) * 0.8 };
                    let size = usual.min(room / text_width(text, 1.0));
                    let reach = Spot::new(text_width(text, size), DIGIT_HEIGHT * size) * 0.5;
                    let centre = self.anchored(*at, *anchor, reach + Spot::new(0.08, 0.09));
                    let ground = self.grounds.get(&at.key()).copied().unwrap_or(Colour::WHITE);
                    if self.has_cages && *anchor != Anchor::CENTRE {
                        self.clear(centre, reach + Spot::new(0.025, 0.03), ground);
                    }
                    let is_hidden = ground.is_dark() && colour.is_dark();
                    self.text(text, centre, anchor.across, [size, usual], is_hidden.then_some(Colour::WHITE));
                }
                Figure::Pencil(at, options) => self.pencil(*at, options, usual),
                _ => {}
            }
        }
        self.out.push_str("</g>\n");
    }

    /// Paints over a rectangle, to break the line of a cage.
    fn clear(&mut self, centre: Spot, reach: Spot, ground: Colour) {
        _ = write!(self.out, r#"<path fill="{ground}" d=""#);
        outline::polygon(&mut self.out, Lattice { pitch: reach * 2.0, is_hex: false }.corners(centre));
        self.out.push_str("\"/>");
    }

    /// Each of the digits 1 to 9 has a place of its own. Other options are packed into a square.
    fn pencil(&mut self, at: Spot, options: &[String], usual: f64) {
        let digit = |option: &String| option.parse::<usize>().ok().filter(|digit| (1..=9).contains(digit));
        let digits: Option<Vec<usize>> = options.iter().map(|option| Some(digit(option)? - 1)).collect();
        let across = if digits.is_some() { 3 } else { (options.len() - 1).isqrt() + 1 };
        let down = if digits.is_some() { 3 } else { options.len().div_ceil(across) };
        let step = 0.76 / across.max(2) as f64;
        for (option, slot) in options.iter().zip(digits.unwrap_or_else(|| (0..options.len()).collect())) {
            let offset = |position: usize, count: usize| (position as f64 - (count - 1) as f64 / 2.0) * step;
            let centre = at + Spot::new(offset(slot % across, across), offset(slot / across, down));
            let size = usual.min(step * 1.1).min(step * 0.9 / text_width(option, 1.0));
            self.text(option, centre, 0, [size, usual], None);
        }
    }

    /// Writes `text` about `centre`. Its width is only a guess, so it is aligned by the end at `side`.
    fn text(&mut self, text: &str, centre: Spot, side: i8, [size, usual]: [f64; 2], colour: Option<Colour>) {
        let reach = Spot::new(text_width(text, size), size) * 0.5;
        self.include(centre, reach);
        let (x, baseline) = (centre.x + reach.x * f64::from(side), centre.y + DIGIT_HEIGHT * size / 2.0);
        _ = write!(self.out, r#"<text x="{}" y="{}""#, Units(x), Units(baseline));
        self.out.push_str([r#" text-anchor="start""#, "", r#" text-anchor="end""#][(side + 1) as usize]);
        if size != usual {
            _ = write!(self.out, r#" font-size="{}""#, Units(size));
        }
        if let Some(colour) = colour {
            _ = write!(self.out, r#" fill="{colour}""#);
        }
        _ = writeln!(self.out, ">{}</text>", Content(text));
    }
}
