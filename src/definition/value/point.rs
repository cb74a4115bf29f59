//! Points, sets of points, and the rectangles that hold them.

use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::Value;
use crate::definition::fault::{Fault, Result, fail};

/// Ordered as text is read: by row, then by column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::definition) struct Point {
    pub row: i32,
    pub col: i32,
}

impl Hash for Point {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_i64(self.rank());
    }
}

/// The row and the column, as the other layers take them.
impl From<Point> for (i64, i64) {
    fn from(point: Point) -> Self {
        (point.row.into(), point.col.into())
    }
}

pub(in crate::definition) type Points = SmallVec<[Point; 6]>;

impl Point {
    pub const NORTH: Self = Self { row: -1, col: 0 };
    pub const EAST: Self = Self { row: 0, col: 1 };
    pub const SOUTH: Self = Self { row: 1, col: 0 };
    pub const WEST: Self = Self { row: 0, col: -1 };

    /// Small enough that two coordinates add up within an `i32`.
    const FARTHEST: u64 = 1_000_000_000;

    #[inline]
    pub fn new(row: i64, col: i64) -> Result<Self> {
        if row.unsigned_abs().max(col.unsigned_abs()) > Self::FARTHEST {
            return Err(Fault::new(format!("overflow: a coordinate goes beyond {}", Self::FARTHEST)));
        }
        Ok(Self { row: row as i32, col: col as i32 })
    }

    /// One number that orders points as they are ordered, and is quicker to compare.
    #[inline]
    pub fn rank(self) -> i64 {
        (i64::from(self.row) << 32) + i64::from(self.col)
    }

    /// The row and the column.
    #[inline]
    pub fn coordinates(self) -> [Value; 2] {
        [self.row, self.col].map(|coordinate| Value::Int(coordinate.into()))
    }

    /// A cell of a grid, whose size has been checked.
    pub const fn of_grid(row: usize, col: usize) -> Self {
        Self { row: row as i32, col: col as i32 }
    }

    /// `self + step`, for looking something up: the sum may be out of range.
    #[inline]
    pub fn step(self, step: Self) -> Self {
        Self { row: self.row + step.row, col: self.col + step.col }
    }

    #[inline]
    pub fn plus(self, other: Self) -> Result<Self> {
        let sum = self.step(other);
        Self::new(sum.row.into(), sum.col.into())
    }

    #[inline]
    pub fn reversed(self) -> Self {
        Self { row: -self.row, col: -self.col }
    }

    pub fn times(self, factor: i64) -> Result<Self> {
        Self::new(factor.saturating_mul(self.row.into()), factor.saturating_mul(self.col.into()))
    }
}

/// A sorted set of points. The digest comes first, so that most unequal shapes differ at once.
#[derive(PartialEq, Eq)]
pub(in crate::definition) struct Shape {
    digest: u64,
    points: Points,
}

impl Shape {
    /// The shape of any points, in any order.
    pub fn of(mut points: Points) -> Value {
        points.sort_unstable_by_key(|point| point.rank());
        points.dedup();
        Self::of_sorted(points)
    }

    pub fn of_sorted(points: Points) -> Value {
        match points[..] {
            [a, b] => Value::Edge([a, b]),
            _ => Value::Shape(Rc::new(Self { digest: FxBuildHasher.hash_one(&points[..]), points })),
        }
    }

    #[inline]
    pub fn edge(a: Point, b: Point) -> Result<Value> {
        if a == b {
            fail!("an edge joins two different points, but both are {}", Value::Point(a).brief());
        }
        Ok(Value::Edge([a.min(b), a.max(b)]))
    }

    #[inline]
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    pub fn digest(&self) -> u64 {
        self.digest
    }
}

/// A rectangle of points, numbered in reading order.
#[derive(Clone, Copy)]
pub(in crate::definition) struct Frame {
    pub first: Point,
    pub last: Point,
}

impl Frame {
    pub fn at(point: Point) -> Self {
        Self { first: point, last: point }
    }

    /// The least rectangle that holds all of `points`.
    pub fn around(points: impl IntoIterator<Item = Point>) -> Option<Self> {
        let mut points = points.into_iter();
        let first = Self::at(points.next()?);
        Some(points.fold(first, Self::including))
    }

    #[inline]
    pub fn including(self, point: Point) -> Self {
        Self {
            first: Point { row: self.first.row.min(point.row), col: self.first.col.min(point.col) },
            last: Point { row: self.last.row.max(point.row), col: self.last.col.max(point.col) },
        }
    }

    pub fn area(self) -> u64 {
        (u64::from(self.last.row.abs_diff(self.first.row)) + 1) * self.width()
    }

    #[inline]
    fn width(self) -> u64 {
        u64::from(self.last.col.abs_diff(self.first.col)) + 1
    }

    #[inline]
    pub fn position(self, point: Point) -> Option<usize> {
        let Self { first, last } = self;
        let inside = (first.row..=last.row).contains(&point.row) && (first.col..=last.col).contains(&point.col);
        inside.then(|| (point.row - first.row) as usize * self.width() as usize + (point.col - first.col) as usize)
    }
}
