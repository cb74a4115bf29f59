//! The codec for rooms, which the site keeps as a bit for each side between two cells.

use super::address::{Body, Size};
use super::codec::{Codec, inexpressible};
use super::names::{Names, Reading, Writing};
use super::packing::{BITS, Clue, Packing};
use crate::definition::fault::Result;
use crate::definition::file::tree::Ron;
use crate::definition::input::Holds;
use crate::definition::program::board::areas;
use crate::definition::value::{List, Value};

pub(super) struct Borders {
    rooms: usize,
    /// Whether a border with one room on both sides means nothing to the rules.
    is_loose: bool,
}

/// The upright sides and then the level ones, each as the places of its two cells.
fn sides(size: Size) -> [Vec<(usize, usize)>; 2] {
    let upright = (0..size.area()).filter(|cell| (cell + 1) % size.cols != 0).map(|cell| (cell, cell + 1));
    [upright.collect(), (size.cols..size.area()).map(|below| (below - size.cols, below)).collect()]
}

/// Each room once, in the order of their first cells.
fn listed(rooms: &[Value], size: Size) -> impl Iterator<Item = &Value> {
    let is_first =
        move |&(place, room): &(usize, &Value)| room.as_shape().and_then(<[_]>::first) == Some(&size.point(place));
    rooms.iter().enumerate().filter(is_first).map(|(_, room)| room)
}

impl Borders {
    pub fn parse(ron: &Ron, names: &Names) -> Result<Self> {
        let ([of], [loose]) = ron.fields(["of"], ["loose?"])?;
        Ok(Self { rooms: names.plain(of, Holds::Regions)?, is_loose: loose.map_or(Ok(false), Ron::bool)? })
    }
}

impl Codec for Borders {
    fn read(&self, body: &mut Body, reading: &mut Reading) -> Result<()> {
        let (start, size) = (body.rest, reading.size);
        // For each cell, whether there is a border on its right and whether there is one below it.
        let (mut is_walled, mut borders) = (vec![[false; 2]; size.area()], Vec::new());
        for (axis, sides) in sides(size).iter().enumerate() {
            for (place, _, span) in BITS.read(body, sides.len())? {
                is_walled[sides[place].0][axis] = true;
                borders.push((sides[place], span));
            }
        }
        let cells: List = (0..size.area()).map(|place| size.key(place)).collect();
        let rooms = areas(None, &cells, |a, b| !is_walled[a.min(b)][usize::from(a.abs_diff(b) == size.cols)])?;
        let rooms = rooms.items();
        if !self.is_loose
            && let Some(&((cell, _), span)) = borders.iter().find(|((a, b), _)| rooms[*a] == rooms[*b])
        {
            return Err(inexpressible("a border inside the room", &size.key(cell), span));
        }
        // The site writes a room's clue at the top of its leftmost column.
        let corner = |room: &Value| room.as_shape()?.iter().min_by_key(|cell| cell.col).copied().map(Value::Point);
        reading.rooms = listed(rooms, size).filter_map(corner).collect();
        let all = body.since(start);
        cells
            .items()
            .iter()
            .zip(rooms)
            .for_each(|(cell, room)| reading.put(self.rooms, cell.clone(), room.clone(), all));
        Ok(())
    }

    fn write(&self, writing: &mut Writing, out: &mut String) -> Result<()> {
        let size = writing.size;
        let room = |cell: Value| writing.take(self.rooms, &cell).ok_or_else(|| writing.refuse("the hole", &cell));
        let rooms: Vec<Value> = (0..size.area()).map(|place| size.key(place)).map(room).collect::<Result<_>>()?;
        for sides in sides(size) {
            let places: Vec<_> = sides.iter().map(|&(a, b)| (rooms[a] != rooms[b]).then_some(Clue::of(1))).collect();
            writing.pack(&BITS, &places, |place| size.key(sides[place].0), out)?;
        }
        writing.rooms = listed(&rooms, size).cloned().collect();
        Ok(())
    }

    fn packing(&self) -> Option<&'static Packing> {
        Some(&BITS)
    }
}
