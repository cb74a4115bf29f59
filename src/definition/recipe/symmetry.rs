//! The symmetries that a pattern of clues may have.

use std::fmt;

use crate::definition::eval::Machine;
use crate::definition::fault::{Result, fail};
use crate::definition::file::tree::Ron;
use crate::definition::program::board::Kind;
use crate::definition::value::{Point, Points, Value};

/// What leaves the places of a generated puzzle's clues, or of its walls, unchanged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Symmetry {
    /// Nothing need.
    #[default]
    None,
    /// A turn by 180 degrees, as in most published puzzles.
    HalfTurn,
    /// A turn by 90 degrees. The board has to be square.
    QuarterTurn,
    /// Swapping left and right.
    Mirror,
    /// Swapping rows and columns. The board has to be square.
    Diagonal,
}

impl Symmetry {
    pub(crate) const ALL: [Self; 5] = [Self::None, Self::HalfTurn, Self::QuarterTurn, Self::Mirror, Self::Diagonal];

    pub(crate) fn name(self) -> &'static str {
        ["none", "half-turn", "quarter-turn", "mirror", "diagonal"][self as usize]
    }

    pub(super) fn parse(ron: Option<&Ron>) -> Result<Option<Self>> {
        const NAMES: [&str; 5] = ["None", "HalfTurn", "QuarterTurn", "Mirror", "Diagonal"];
        ron.map(|ron| ron.variant("symmetry", &NAMES).map(|position| Self::ALL[position])).transpose()
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// A symmetry of one grid.
pub(super) struct Orbits {
    symmetry: Symmetry,
    last: Point,
    /// The rows of a hexagon are sheared, so each has a middle of its own.
    is_hexagon: bool,
}

impl Orbits {
    /// The grid is the board's, or larger if `keys` reach further, as corners do.
    pub fn new<'k>(symmetry: Symmetry, keys: impl Iterator<Item = &'k Value>, machine: &mut Machine) -> Result<Self> {
        let board = if symmetry == Symmetry::None { None } else { machine.board_if_any()? };
        let (height, width) = board.map_or(Ok((1, 1)), |board| board.size())?;
        let is_hexagon = board.is_some_and(|board| matches!(board.kind, Kind::Hex));
        if is_hexagon && symmetry == Symmetry::QuarterTurn {
            fail!("a hexagon has no {symmetry} symmetry");
        }
        let corner = Point::of_grid(height.saturating_sub(1), width.saturating_sub(1));
        let further = |last: Point, key: Point| Point { row: last.row.max(key.row), col: last.col.max(key.col) };
        let last = keys.filter_map(Value::as_point).fold(corner, further);
        if matches!(symmetry, Symmetry::QuarterTurn | Symmetry::Diagonal) && last.row != last.col {
            fail!("{symmetry} symmetry needs a square board, and this one is {height} by {width}");
        }
        Ok(Self { symmetry, last, is_hexagon })
    }

    /// `point` and its images, in reading order.
    pub fn of(&self, point: Point) -> Points {
        let image = |&Point { row, col }: &Point| {
            let (flipped_row, flipped_col) = (self.last.row.wrapping_sub(row), self.last.col.wrapping_sub(col));
            let (row, col) = match self.symmetry {
                Symmetry::None => (row, col),
                Symmetry::HalfTurn => (flipped_row, flipped_col),
                Symmetry::QuarterTurn => (col, flipped_row),
                Symmetry::Mirror if self.is_hexagon => {
                    (row, flipped_col.wrapping_add(self.last.row / 2).wrapping_sub(row))
                }
                Symmetry::Mirror => (row, flipped_col),
                Symmetry::Diagonal => (col, row),
            };
            Some(Point { row, col }).filter(|&image| image != point)
        };
        let mut orbit: Points = std::iter::successors(Some(point), image).collect();
        orbit.sort_unstable();
        orbit
    }

    /// The key that stands for all the images of `key`. Only points have any.
    pub fn leader(&self, key: &Value) -> Value {
        key.as_point().map_or_else(|| key.clone(), |point| Value::Point(self.of(point)[0]))
    }
}
