//! What a picture is made of. Lengths are in cells, and `y` grows downward.

use std::ops::{Add, Mul, Sub};

use smallvec::SmallVec;

use super::Colour;

/// A symbol that is smaller than this is a dot, which lines run over.
pub(super) const DOT: f64 = 0.15;

/// A position, or the step from one to another.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Spot {
    pub x: f64,
    pub y: f64,
}

pub(crate) type Path = SmallVec<[Spot; 2]>;

impl Spot {
    pub const UP: Self = Self::new(0.0, -1.0);

    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// The unit step that lies `turns` of a whole turn clockwise from straight up.
    pub fn towards(turns: f64) -> Self {
        let (sin, cos) = (turns * std::f64::consts::TAU).sin_cos();
        Self::new(sin, -cos)
    }

    pub fn middle(spots: &[Self]) -> Self {
        spots.iter().fold(Self::default(), |sum, &spot| sum + spot) * (1.0 / spots.len().max(1) as f64)
    }

    pub fn length(self) -> f64 {
        self.x.hypot(self.y)
    }

    /// The unit step in its direction, or up if it has none.
    pub fn direction(self) -> Self {
        if self.length() > 0.0 { self * (1.0 / self.length()) } else { Self::UP }
    }

    /// The step after a quarter turn clockwise.
    pub fn turned(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// Equal for positions that only rounding errors part.
    pub fn key(self) -> (i64, i64) {
        ((self.x * 400.0).round() as i64, (self.y * 400.0).round() as i64)
    }
}

impl Add for Spot {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Spot {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Spot {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// The shape of the cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lattice {
    /// From one column to the next, and from one row to the next.
    pub pitch: Spot,
    pub is_hex: bool,
}

impl Lattice {
    /// Clockwise, from the top left corner of a rectangle or the top of a hexagon.
    pub fn corners(self, centre: Spot) -> impl Iterator<Item = Spot> {
        const THIRD: f64 = 1.0 / 3.0;
        let corners: &[(f64, f64)] = if self.is_hex {
            &[(0.0, -2.0 * THIRD), (0.5, -THIRD), (0.5, THIRD), (0.0, 2.0 * THIRD), (-0.5, THIRD), (-0.5, -THIRD)]
        } else {
            &[(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]
        };
        corners.iter().map(move |&(x, y)| centre + Spot::new(x * self.pitch.x, y * self.pitch.y))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mark {
    pub figure: Figure,
    pub ink: Ink,
    /// Black stands for the ink's own colour.
    pub colour: Colour,
}

/// What a mark means to the reader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Ink {
    #[default]
    Clue,
    Answer,
    /// This place is not decided.
    Open,
    /// Look here.
    Focus,
    /// This bears on what is in focus. A terminal has no shade for it.
    Context,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Figure {
    /// The cell with this centre.
    Fill(Spot),
    Stroke(Path, Pen),
    Symbol {
        at: Spot,
        symbol: Symbol,
        size: f64,
        /// The unit step along which it points.
        facing: Spot,
        anchor: Anchor,
    },
    Text {
        at: Spot,
        text: String,
        size: f64,
        anchor: Anchor,
        /// Whether it may run on past its cell, and so is never shrunk.
        is_label: bool,
    },
    /// What a cell may still hold.
    Pencil(Spot, Vec<String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pen {
    /// A broad band behind a place that is not a cell.
    Glow,
    Grid,
    DashedGrid,
    Cage,
    Line(Line),
    Border,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Line {
    /// In hundredths of a cell.
    pub width: u32,
    /// How many run side by side.
    pub strands: u32,
    pub is_dashed: bool,
    pub has_arrow: bool,
}

impl Line {
    pub const PLAIN: Self = Self { width: 12, strands: 1, is_dashed: false, has_arrow: false };

    /// Whether it is more a body that fills cells than a line between them.
    pub fn is_broad(self) -> bool {
        self.width >= 50
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Symbol {
    Circle,
    Square,
    Diamond,
    Triangle,
    Star,
    Cross,
    Arrow,
    Chevron,
    /// A square with one round end.
    Cap,
    /// From the top left corner to the bottom right one.
    Diagonal,
}

/// Where in its cell a mark stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Anchor {
    /// -1 for the left, 0 or 1.
    pub across: i8,
    /// -1 for the top, 0 or 1.
    pub down: i8,
}

impl Anchor {
    pub const CENTRE: Self = Self { across: 0, down: 0 };
    pub const TOP_LEFT: Self = Self { across: -1, down: -1 };
    pub const TOP: Self = Self { across: 0, down: -1 };
    pub const RIGHT: Self = Self { across: 1, down: 0 };
}

impl Mark {
    pub fn new(figure: Figure, ink: Ink) -> Self {
        Self { figure, ink, colour: Colour::BLACK }
    }

    /// A symbol that stands upright at `at`.
    pub fn symbol(at: Spot, symbol: Symbol, size: f64, ink: Ink) -> Self {
        Self::new(Figure::Symbol { at, symbol, size, facing: Spot::UP, anchor: Anchor::CENTRE }, ink)
    }

    /// Marks are stacked by kind, so that a layer which a variant adds hides no number.
    pub(super) fn depth(&self) -> u8 {
        match (&self.figure, self.ink) {
            (Figure::Fill(_) | Figure::Stroke(_, Pen::Glow), Ink::Open) | (_, Ink::Context) => 0,
            (Figure::Fill(_) | Figure::Stroke(_, Pen::Glow), Ink::Focus) => 1,
            (Figure::Fill(_) | Figure::Stroke(_, Pen::Glow), _) => 2,
            (Figure::Stroke(_, Pen::Grid | Pen::DashedGrid | Pen::Cage), _) => 3,
            (Figure::Symbol { size, .. }, Ink::Clue) if *size < DOT => 3,
            (Figure::Stroke(_, Pen::Line(_)), _) => 4,
            (Figure::Stroke(_, Pen::Border), Ink::Clue) => 6,
            (Figure::Stroke(_, Pen::Border), _) => 5,
            (Figure::Symbol { .. }, _) => 7,
            (Figure::Text { .. } | Figure::Pencil(..), _) => 8,
        }
    }

    pub(super) fn paint(&self) -> Colour {
        let is_area = matches!(self.figure, Figure::Fill(_) | Figure::Stroke(_, Pen::Glow));
        match (self.ink, &self.figure) {
            (Ink::Focus, _) => Colour::FOCUS,
            (Ink::Context, _) => Colour::CONTEXT,
            (Ink::Open, _) if is_area => Colour::OPEN_SHADE,
            (Ink::Open, _) => Colour::OPEN,
            _ if self.colour != Colour::BLACK => self.colour,
            (Ink::Answer, _) if is_area => Colour::ANSWER_SHADE,
            (Ink::Answer, _) => Colour::ANSWER,
            (Ink::Clue, Figure::Stroke(_, Pen::Grid | Pen::DashedGrid)) => Colour::GRID,
            (Ink::Clue, _) => Colour::BLACK,
        }
    }
}
