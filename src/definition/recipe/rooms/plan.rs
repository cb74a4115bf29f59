//! A board that is partly cut into rooms, and random ways to go on.

use std::collections::BTreeSet;
use std::rc::Rc;

use fastrand::Rng;
use rustc_hash::FxHashSet;

use crate::definition::fault::Result;
use crate::definition::program::board::{Board, adjacent};
use crate::definition::value::{Absent, List, Shape, Table, Value};

/// Cells, by their positions on the board.
pub(super) type Room = Vec<usize>;

pub(super) struct Plan {
    cells: Rc<List>,
    neighbours: Vec<Vec<usize>>,
    /// By cell.
    rooms: Vec<Option<Rc<Room>>>,
    free: BTreeSet<usize>,
}

impl Plan {
    pub fn new(board: &Board) -> Result<Self> {
        board.size()?;
        let count = board.cells.len();
        let mut neighbours = vec![Vec::new(); count];
        for (a, b) in adjacent(Some(board), &board.cells)? {
            neighbours[a].push(b);
            neighbours[b].push(a);
        }
        Ok(Self { cells: board.cells.clone(), neighbours, rooms: vec![None; count], free: (0..count).collect() })
    }

    pub fn cell_count(&self) -> usize {
        self.cells.len()
    }

    pub fn cell(&self, position: usize) -> &Value {
        &self.cells.items()[position]
    }

    pub fn position(&self, cell: &Value) -> Option<usize> {
        self.cells.position(cell)
    }

    pub fn first_free(&self) -> Option<usize> {
        self.free.first().copied()
    }

    pub fn shape(&self, room: &[usize]) -> Value {
        Shape::of(room.iter().filter_map(|&cell| self.cell(cell).as_point()).collect())
    }

    /// Each room once.
    pub fn rooms(&self) -> Vec<Rc<Room>> {
        self.rooms.iter().enumerate().filter_map(|(cell, room)| room.clone().filter(|room| room[0] == cell)).collect()
    }

    /// From each cell to the shape of its room.
    pub fn table(&self) -> Value {
        let mut shapes = vec![Value::None; self.cell_count()];
        for room in self.rooms() {
            let shape = self.shape(&room);
            room.iter().for_each(|&cell| shapes[cell] = shape.clone());
        }
        Table::new(self.cells.clone(), List::new(shapes.into()), Absent::None).into()
    }

    /// The cells of `shape`, if they are all on the board and in no room.
    pub fn free_room(&self, shape: &Value) -> Option<Room> {
        shape.members().map(|cell| self.position(&cell).filter(|&cell| self.rooms[cell].is_none())).collect()
    }

    pub fn add(&mut self, room: Room) {
        let room = Rc::new(room);
        for &cell in room.iter() {
            self.rooms[cell] = Some(room.clone());
            self.free.remove(&cell);
        }
    }

    /// Frees the room of `cell`.
    pub fn dissolve(&mut self, cell: usize) {
        for &member in self.rooms[cell].take().iter().flat_map(|room| room.iter()) {
            self.rooms[member] = None;
            self.free.insert(member);
        }
    }

    pub fn dissolve_beside(&mut self, cell: usize, rng: &mut Rng) {
        self.beside_room(cell, rng).into_iter().for_each(|other| self.dissolve(other));
    }

    fn room(&self, cell: usize) -> &[usize] {
        self.rooms[cell].as_ref().map_or(&[], |room| room)
    }

    /// The neighbours of `cell` that are in other rooms.
    fn outside(&self, cell: usize) -> impl Iterator<Item = usize> {
        let is_other =
            move |other: &usize| self.room(*other).first().is_some_and(|first| Some(first) != self.room(cell).first());
        self.neighbours[cell].iter().copied().filter(is_other)
    }

    pub fn neighbour_outside(&self, cell: usize, rng: &mut Rng) -> Option<usize> {
        rng.choice(self.outside(cell).collect::<Vec<_>>())
    }

    /// A cell of another room that is next to `cell`, or failing that next to its room.
    pub fn beside_room(&self, cell: usize, rng: &mut Rng) -> Option<usize> {
        let around =
            |rng: &mut Rng| rng.choice(self.room(cell).iter().flat_map(|&own| self.outside(own)).collect::<Vec<_>>());
        self.neighbour_outside(cell, rng).or_else(|| around(rng))
    }

    /// A random tree from `root` over at most `most` of the cells that are `open`: each, after its parent, with the position of that.
    fn tree(&self, root: usize, most: usize, is_open: impl Fn(usize) -> bool, rng: &mut Rng) -> Vec<(usize, usize)> {
        let (mut tree, mut frontier, mut seen) = (Vec::new(), vec![(root, 0)], FxHashSet::default());
        while tree.len() < most && !frontier.is_empty() {
            let (cell, parent) = frontier.swap_remove(rng.usize(..frontier.len()));
            if seen.insert(cell) {
                frontier.extend(
                    self.neighbours[cell].iter().filter(|&&next| is_open(next)).map(|&next| (next, tree.len())),
                );
                tree.push((cell, parent));
            }
        }
        tree
    }

    /// A random room of `size` free cells that holds `cell`.
    pub fn grow(&self, cell: usize, size: usize, rng: &mut Rng) -> Option<Room> {
        let tree = self.tree(cell, size, |cell| self.rooms[cell].is_none(), rng);
        (tree.len() == size).then(|| tree.into_iter().map(|(cell, _)| cell).collect())
    }

    /// Lets the rooms take the free cells, and says whether they reached them all.
    pub fn spread(&mut self, rng: &mut Rng) -> bool {
        let mut rooms: Vec<Room> = self.rooms().iter().map(|room| room.to_vec()).collect();
        let mut frontier: Vec<(usize, usize)> = Vec::new();
        for (number, room) in rooms.iter().enumerate() {
            frontier.extend(room.iter().flat_map(|&cell| &self.neighbours[cell]).map(|&next| (next, number)));
        }
        while !frontier.is_empty() {
            let (cell, number) = frontier.swap_remove(rng.usize(..frontier.len()));
            if self.free.remove(&cell) {
                rooms[number].push(cell);
                frontier.extend(self.neighbours[cell].iter().map(|&next| (next, number)));
            }
        }
        rooms.into_iter().for_each(|room| self.add(room));
        self.free.is_empty()
    }

    /// The rooms of two neighbours once `moved` has gone over to `host`, with all that it cuts off from its own room.
    pub fn after_moving(&self, moved: usize, host: usize, rng: &mut Rng) -> [Room; 2] {
        let own = self.room(moved);
        let is_rest = |cell: usize| cell != moved && self.room(cell).first() == own.first();
        let roots: Vec<usize> = self.neighbours[moved].iter().copied().filter(|&cell| is_rest(cell)).collect();
        let pieces = roots.into_iter().map(|root| self.tree(root, own.len(), is_rest, rng));
        let stays: Room = pieces.max_by_key(Vec::len).into_iter().flatten().map(|(cell, _)| cell).collect();
        let gone = own.iter().filter(|cell| !stays.contains(cell));
        let grown = self.room(host).iter().chain(gone).copied().collect();
        [stays, grown]
    }

    /// In random order, the ways to cut the rooms of two neighbours apart at one edge of a random tree through both.
    pub fn cuts(&self, cells: [usize; 2], rng: &mut Rng) -> impl Iterator<Item = [Room; 2]> + use<> {
        let firsts = cells.map(|cell| self.room(cell).first());
        let tree = self.tree(cells[0], usize::MAX, |cell| firsts.contains(&self.room(cell).first()), rng);
        let mut sizes = vec![1; tree.len()];
        (1..tree.len()).rev().for_each(|branch| sizes[tree[branch].1] += sizes[branch]);
        // Most branches are twigs, and to cut at each as often would leave one room with nearly all.
        let mut branches: Vec<(usize, usize)> = (1..tree.len())
            .map(|branch| (rng.usize(..=sizes[branch].min(tree.len() - sizes[branch])), branch))
            .collect();
        branches.sort_unstable_by(|a, b| b.cmp(a));
        branches.into_iter().map(move |(_, branch)| {
            let (mut is_above, mut rooms) = (Vec::with_capacity(tree.len()), [Room::new(), Room::new()]);
            for (position, &(cell, parent)) in tree.iter().enumerate() {
                is_above.push(position == branch || (position > 0 && is_above[parent]));
                rooms[usize::from(is_above[position])].push(cell);
            }
            rooms
        })
    }
}
