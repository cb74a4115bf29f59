//! The path data of SVG: symbols, and runs of segments.

use std::fmt::{self, Write};

use super::{Line, Spot, Symbol};

/// A length in cells, which is written in the document's units, 40 to the cell, to one decimal place.
#[derive(Clone, Copy)]
pub struct Units(pub f64);

impl fmt::Display for Units {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let tenths = (self.0 * 400.0).round() as i64;
        if tenths % 10 == 0 {
            write!(formatter, "{}", tenths / 10)
        } else {
            write!(formatter, "{}", tenths as f64 / 10.0)
        }
    }
}

impl fmt::Display for Spot {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", Units(self.x), Units(self.y))
    }
}

/// Appends a line through `spots`.
pub fn polyline(out: &mut String, spots: impl IntoIterator<Item = Spot>) {
    let mut previous: Option<(i64, i64)> = None;
    for spot in spots {
        _ = match previous.replace(spot.key()) {
            None => write!(out, "M{spot}"),
            Some((_, y)) if y == spot.key().1 => write!(out, "H{}", Units(spot.x)),
            Some((x, _)) if x == spot.key().0 => write!(out, "V{}", Units(spot.y)),
            Some(_) => write!(out, "L{spot}"),
        };
    }
}

pub fn polygon(out: &mut String, corners: impl IntoIterator<Item = Spot>) {
    polyline(out, corners);
    out.push('Z');
}

/// Appends `segments`, with those that meet along a row or a column as one, so that dashes run on evenly.
pub fn merged(out: &mut String, mut segments: Vec<[Spot; 2]>) {
    let track = |[a, b]: &[Spot; 2]| match (a.key(), b.key()) {
        ((_, y), (_, other)) if y == other => Some((false, y)),
        ((x, _), (other, _)) if x == other => Some((true, x)),
        _ => None,
    };
    segments.iter_mut().for_each(|ends| ends.sort_by_key(|end| end.key()));
    segments.sort_by_cached_key(|ends| (track(ends), ends[0].key()));
    segments.dedup_by(|next, run| {
        let joins = track(run).is_some() && track(run) == track(next) && next[0].key() <= run[1].key();
        if joins && next[1].key() > run[1].key() {
            run[1] = next[1];
        }
        joins
    });
    segments.into_iter().for_each(|ends| polyline(out, ends));
}

/// The segments that draw `path` as `line`: its strands and its arrowhead.
pub fn strands(path: &[Spot], line: Line, into: &mut Vec<[Spot; 2]>) {
    let width = f64::from(line.width) / 100.0;
    for strand in 0..line.strands {
        let offset = (f64::from(strand) - f64::from(line.strands - 1) / 2.0) * (width + 0.1);
        into.extend(path.windows(2).map(|ends| {
            let aside = (ends[1] - ends[0]).direction().turned() * offset;
            [ends[0] + aside, ends[1] + aside]
        }));
    }
    if let ([.., before, tip], true) = (path, line.has_arrow) {
        let back = (*before - *tip).direction() * (0.16 + width);
        into.extend([0.8, -0.8].map(|side| [*tip, *tip + back + back.turned() * side]));
    }
}

/// Whether the symbol is drawn with a pen, and has no inside.
pub fn is_stroked(symbol: Symbol) -> bool {
    matches!(symbol, Symbol::Cross | Symbol::Chevron | Symbol::Diagonal)
}

/// Appends a symbol that is `size` across and points along the unit step `facing`.
pub fn symbol(out: &mut String, symbol: Symbol, centre: Spot, size: f64, facing: Spot) {
    let radius = size / 2.0;
    let place = move |(x, y): (f64, f64)| centre + (facing.turned() * x - facing * y) * radius;
    let half_circle = |to: f64| format!("A{0} {0} 0 0 1 {1}", Units(radius), place((to, 0.0)));
    match symbol {
        Symbol::Circle => _ = write!(out, "M{}{}{}Z", place((-1.0, 0.0)), half_circle(1.0), half_circle(-1.0)),
        Symbol::Cap => {
            polyline(out, [(1.0, 0.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, 0.0)].map(place));
            _ = write!(out, "{}Z", half_circle(1.0));
        }
        Symbol::Square => polygon(out, [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(place)),
        Symbol::Diamond => polygon(out, [(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)].map(place)),
        Symbol::Triangle => polygon(out, [(0.0, -0.95), (1.0, 0.85), (-1.0, 0.85)].map(place)),
        Symbol::Star => {
            let corner = |step: u8| Spot::towards(f64::from(step) / 10.0) * [1.1, 0.45][usize::from(step % 2)];
            polygon(out, (0..10).map(corner).map(|corner| place((corner.x, corner.y + 0.1))));
        }
        Symbol::Arrow => {
            let half = [(0.32, -0.35), (0.08, -0.35), (0.08, 1.0)];
            let mirrored = half.iter().rev().map(|&(x, y)| (-x, y));
            polygon(out, [(0.0, -1.0)].into_iter().chain(half).chain(mirrored).map(place));
        }
        Symbol::Cross => [1.0, -1.0].into_iter().for_each(|x| polyline(out, [(-x, -1.0), (x, 1.0)].map(place))),
        Symbol::Chevron => polyline(out, [(-1.0, 0.55), (0.0, -0.55), (1.0, 0.55)].map(place)),
        Symbol::Diagonal => polyline(out, [(-1.0, -1.0), (1.0, 1.0)].map(place)),
    }
}
