//! Codecs for clues on the board: numbers and symbols, arrows, and dots.

use super::address::{Body, Size};
use super::codec::{Codec, inexpressible};
use super::names::{Mark, Names, Reading, Writing};
use super::packing::{ARROWS, Clue, DOTS, Packing};
use crate::definition::fault::{Result, Span, fail};
use crate::definition::file::tree::Ron;
use crate::definition::input::Holds;
use crate::definition::value::{Point, Value};

/// What the site's `?` is in the instance.
enum Unknown {
    Refused,
    /// A place that is in no table.
    Nothing,
    Marked(Mark),
}

impl Unknown {
    fn parse(ron: Option<&Ron>, names: &Names) -> Result<Self> {
        Ok(match ron {
            None => Self::Refused,
            Some(ron) if ron.string()?.is_empty() => Self::Nothing,
            Some(ron) => Self::Marked(names.mark(ron)?),
        })
    }

    fn read(&self, key: Value, span: Span, reading: &mut Reading) -> Result<()> {
        match self {
            Self::Refused => return Err(inexpressible("a `?`", &key, span)),
            Self::Nothing => {}
            Self::Marked(mark) => reading.put_mark(mark, key, span),
        }
        Ok(())
    }

    fn take(&self, key: &Value, writing: &mut Writing) -> Option<Clue> {
        matches!(self, Self::Marked(mark) if writing.take_mark(mark, key)).then_some(Clue::UNKNOWN)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Places {
    Cells,
    Corners,
    Rooms,
}

/// A number, a symbol, a `?` or a blank at each place.
pub(super) struct Symbols {
    packing: &'static Packing,
    places: Places,
    numbers: Option<usize>,
    marks: Vec<(i64, Mark)>,
    unknown: Unknown,
    blank: Option<Mark>,
    is_optional: bool,
}

impl Symbols {
    pub fn parse(ron: &Ron, packing: &'static Packing, has_rooms: bool, names: &Names) -> Result<Self> {
        let ([], [of, marks, unknown, blank, at, optional]) =
            ron.fields([], ["of?", "marks?", "unknown?", "blank?", "at?", "optional?"])?;
        let position = at.map_or(Ok(0), |at| at.variant("kind of place", &["Cells", "Corners", "Rooms"]))?;
        let places = [Places::Cells, Places::Corners, Places::Rooms][position];
        if places == Places::Rooms && !has_rooms {
            fail!(at at.unwrap_or(ron).span, "`Rooms` needs a `Borders` before it");
        }
        let marks = marks.map_or(Ok(&[][..]), Ron::map)?.iter();
        Ok(Self {
            packing,
            places,
            numbers: of.map(|of| names.plain(of, Holds::Grid)).transpose()?,
            marks: marks.map(|(number, mark)| Ok((number.int()?, names.mark(mark)?))).collect::<Result<_>>()?,
            unknown: Unknown::parse(unknown, names)?,
            blank: blank.map(|blank| names.mark(blank)).transpose()?,
            is_optional: optional.map_or(Ok(false), Ron::bool)?,
        })
    }

    fn keys(&self, size: Size, rooms: &[Value]) -> Vec<Value> {
        let size = size.grown(usize::from(self.places == Places::Corners));
        if self.places == Places::Rooms { rooms.to_vec() } else { (0..size.area()).map(|at| size.key(at)).collect() }
    }

    fn mark(&self, number: i64) -> Option<&Mark> {
        self.marks.iter().find(|(other, _)| *other == number).map(|(_, mark)| mark)
    }

    fn take(&self, key: &Value, writing: &mut Writing) -> Result<Option<Clue>> {
        if self.blank.as_ref().is_some_and(|blank| writing.take_mark(blank, key)) {
            return Ok(None);
        }
        let number = self.numbers.and_then(|of| writing.take_number(of, key, |number| self.mark(number).is_none()));
        let number =
            number.or_else(|| self.marks.iter().find(|(_, mark)| writing.take_mark(mark, key)).map(|mark| mark.0));
        match (number.map(Clue::of).or_else(|| self.unknown.take(key, writing)), &self.blank, &self.unknown) {
            (None, Some(_), Unknown::Nothing) => Ok(Some(Clue::UNKNOWN)),
            (None, Some(_), _) => Err(writing.refuse("what stands", key)),
            (clue, ..) => Ok(clue),
        }
    }

    /// A room's clue may stand in any of its cells.
    fn take_in(&self, room: &Value, writing: &mut Writing) -> Result<Option<Clue>> {
        let mut first = None;
        for cell in room.members() {
            if self.take(&cell, writing)?.is_some_and(|clue| *first.get_or_insert(clue) != clue) {
                return Err(writing.refuse("a room's second clue", &cell));
            }
        }
        Ok(first)
    }
}

impl Codec for Symbols {
    fn read(&self, body: &mut Body, reading: &mut Reading) -> Result<()> {
        body.is_blank |= self.is_optional && body.rest.is_empty();
        let (start, keys) = (body.rest, self.keys(reading.size, &reading.rooms));
        let mut found = self.packing.read(body, keys.len())?.into_iter().peekable();
        let all = body.since(start);
        for (place, key) in keys.into_iter().enumerate() {
            let Some((_, clue, span)) = found.next_if(|found| found.0 == place) else {
                self.blank.iter().for_each(|blank| reading.put_mark(blank, key.clone(), all));
                continue;
            };
            match clue.number.map(|number| (number, self.mark(number), self.numbers)) {
                None => self.unknown.read(key, span, reading)?,
                Some((_, Some(mark), _)) => reading.put_mark(mark, key, span),
                Some((number, _, Some(of))) => reading.put(of, key, Value::Int(number), span),
                Some((number, ..)) => return Err(inexpressible(&format!("symbol number {number}"), &key, span)),
            }
        }
        Ok(())
    }

    fn write(&self, writing: &mut Writing, out: &mut String) -> Result<()> {
        let keys = self.keys(writing.size, &writing.rooms);
        let take =
            |key| if self.places == Places::Rooms { self.take_in(key, writing) } else { self.take(key, writing) };
        let places: Vec<_> = keys.iter().map(take).collect::<Result<_>>()?;
        if self.is_optional && places.iter().all(Option::is_none) {
            return Ok(());
        }
        writing.pack(self.packing, &places, |place| keys[place].clone(), out)
    }

    fn packing(&self) -> Option<&'static Packing> {
        Some(self.packing)
    }
}

/// A number with a direction in each cell.
pub(super) struct Arrows {
    numbers: usize,
    /// Up, down, left and right.
    directions: [Mark; 4],
    unknown: Unknown,
}

impl Arrows {
    pub fn parse(ron: &Ron, names: &Names) -> Result<Self> {
        let ([of, directions], [unknown]) = ron.fields(["of", "directions"], ["unknown?"])?;
        let (numbers, directions) = (names.plain(of, Holds::Grid)?, names.marks(directions)?);
        Ok(Self { numbers, directions, unknown: Unknown::parse(unknown, names)? })
    }
}

impl Codec for Arrows {
    fn read(&self, body: &mut Body, reading: &mut Reading) -> Result<()> {
        for (place, clue, span) in ARROWS.read(body, reading.size.area())? {
            let key = reading.size.key(place);
            match (clue.number, clue.tag.checked_sub(1)) {
                (None, _) => self.unknown.read(key, span, reading)?,
                (Some(_), None) => return Err(inexpressible("a number with no arrow", &key, span)),
                (Some(number), Some(direction)) => {
                    reading.put(self.numbers, key.clone(), Value::Int(number), span);
                    reading.put_mark(&self.directions[direction], key, span);
                }
            }
        }
        Ok(())
    }

    fn write(&self, writing: &mut Writing, out: &mut String) -> Result<()> {
        let size = writing.size;
        let take = |key: Value| {
            let Some(number) = writing.take_number(self.numbers, &key, |_| true) else {
                return Ok(self.unknown.take(&key, writing));
            };
            match self.directions.iter().position(|direction| writing.take_mark(direction, &key)) {
                Some(direction) => Ok(Some(Clue { number: Some(number), tag: direction + 1 })),
                None => Err(writing.refuse("the direction", &key)),
            }
        };
        let places: Vec<_> = (0..size.area()).map(|place| size.key(place)).map(take).collect::<Result<_>>()?;
        writing.pack(&ARROWS, &places, |place| size.key(place), out)
    }

    fn packing(&self) -> Option<&'static Packing> {
        Some(&ARROWS)
    }
}

/// Dots on cells, inner sides and inner corners. Their colour means nothing.
pub(super) struct Dots {
    /// A dot at a cell's centre, right side, bottom side and bottom right corner.
    spots: [Mark; 4],
}

impl Dots {
    pub fn parse(ron: &Ron, names: &Names) -> Result<Self> {
        Ok(Self { spots: names.marks(ron.fields(["spots"], [])?.0[0])? })
    }

    /// The grid of all the places for a dot, at half a cell's distance.
    fn fine(size: Size) -> Size {
        Size { rows: 2 * size.rows - 1, cols: 2 * size.cols - 1 }
    }

    fn spot(&self, size: Size, place: usize) -> (&Mark, Value) {
        let Point { row, col } = Self::fine(size).point(place);
        (&self.spots[(row % 2 * 2 + col % 2) as usize], Value::Point(Point { row: row / 2, col: col / 2 }))
    }
}

impl Codec for Dots {
    fn read(&self, body: &mut Body, reading: &mut Reading) -> Result<()> {
        for (place, _, span) in DOTS.read(body, Self::fine(reading.size).area())? {
            let (mark, cell) = self.spot(reading.size, place);
            reading.put_mark(mark, cell, span);
        }
        Ok(())
    }

    fn write(&self, writing: &mut Writing, out: &mut String) -> Result<()> {
        let size = writing.size;
        let spots = (0..Self::fine(size).area()).map(|place| self.spot(size, place));
        let places: Vec<_> = spots.map(|(mark, cell)| writing.take_mark(mark, &cell).then_some(Clue::of(1))).collect();
        writing.pack(&DOTS, &places, |place| self.spot(size, place).1, out)
    }

    fn packing(&self) -> Option<&'static Packing> {
        Some(&DOTS)
    }
}
