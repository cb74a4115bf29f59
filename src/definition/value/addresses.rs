//! Numbering a set of values, by arithmetic where they lie close together and by hashing otherwise.

use rustc_hash::FxHashMap;

use super::{Frame, Point, Value};

/// Gives each value of a set its own number below [`len`](Self::len). Other values may have one too.
pub(super) enum Addresses {
    Ints {
        least: i64,
        greatest: i64,
    },
    Points(Frame),
    /// Edges between points that touch, by their first point and their direction.
    Edges(Frame),
    Hashed(FxHashMap<Value, u32>),
}

/// The directions in which a point touches a later one.
const DIRECTIONS: usize = 4;

#[inline]
fn direction([from, to]: [Point; 2]) -> Option<usize> {
    match (to.row - from.row, to.col - from.col) {
        (0, 1) => Some(0),
        (1, across @ -1..=1) => Some((across + 2) as usize),
        _ => None,
    }
}

impl Addresses {
    pub fn of(values: impl Iterator<Item = Value> + Clone) -> Self {
        Self::dense(values.clone()).unwrap_or_else(|| {
            let mut numbers = FxHashMap::with_capacity_and_hasher(values.size_hint().0.min(1024), Default::default());
            for value in values {
                let next = numbers.len() as u32;
                numbers.entry(value).or_insert(next);
            }
            Self::Hashed(numbers)
        })
    }

    fn dense(mut values: impl Iterator<Item = Value>) -> Option<Self> {
        let mut count = 1;
        let mut rest = values.by_ref().inspect(|_| count += 1).peekable();
        let (addresses, len) = match *rest.peek()? {
            Value::Point(first) => {
                let frame = rest.try_fold(Frame::at(first), |frame, value| match value {
                    Value::Point(point) => Some(frame.including(point)),
                    _ => None,
                })?;
                (Self::Points(frame), frame.area())
            }
            Value::Edge([first, _]) => {
                let frame = rest.try_fold(Frame::at(first), |frame, value| match value {
                    Value::Edge(ends) => direction(ends).map(|_| frame.including(ends[0])),
                    _ => None,
                })?;
                (Self::Edges(frame), frame.area().saturating_mul(DIRECTIONS as u64))
            }
            _ => {
                let (least, greatest) = rest.try_fold((i64::MAX, i64::MIN), |(least, greatest), value| {
                    value.as_int().map(|value| (least.min(value), greatest.max(value)))
                })?;
                (Self::Ints { least, greatest }, greatest.abs_diff(least))
            }
        };
        // Filling a few dozen empty places costs less than hashing one value.
        (len <= 32 * count + 256).then_some(addresses)
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Ints { least, greatest } => greatest.abs_diff(*least) as usize + 1,
            Self::Points(frame) => frame.area() as usize,
            Self::Edges(frame) => frame.area() as usize * DIRECTIONS,
            Self::Hashed(numbers) => numbers.len(),
        }
    }

    pub fn bytes(&self) -> usize {
        if let Self::Hashed(numbers) = self { numbers.capacity() * size_of::<(Value, u32)>() } else { 0 }
    }

    /// Nearly all that is looked up is a point on a board, so that takes no call.
    #[inline(always)]
    pub fn get(&self, value: &Value) -> Option<usize> {
        match (self, value) {
            (Self::Points(frame), &Value::Point(point)) => frame.position(point),
            _ => self.get_other(value),
        }
    }

    fn get_other(&self, value: &Value) -> Option<usize> {
        match (self, value) {
            (Self::Points(frame), _) => frame.position(value.as_coordinates()?),
            (Self::Edges(frame), Value::Edge(ends)) => Some(frame.position(ends[0])? * DIRECTIONS + direction(*ends)?),
            (Self::Ints { least, greatest }, _) => value
                .as_int()
                .filter(|value| (*least..=*greatest).contains(value))
                .map(|value| (value - least) as usize),
            (Self::Hashed(numbers), _) => numbers.get(value).map(|&number| number as usize),
            _ => None,
        }
    }
}
