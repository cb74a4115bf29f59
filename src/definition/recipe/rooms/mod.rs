//! `Rooms`: the board cut at random into connected areas.

mod plan;

use std::rc::Rc;

use fastrand::Rng;

use super::draft::Turn;
use super::names::Names;
use crate::definition::eval::Machine;
use crate::definition::fault::{At, Result, Span, fail};
use crate::definition::file::tree::Ron;
use crate::definition::program::globals::Role;
use crate::definition::syntax::{Node, Op, Scope, Target};
use crate::definition::value::{List, Value};
use plan::{Plan, Room};

/// How often a room is tried before a neighbour has to make way.
const TRIES: usize = 8;
/// For each cell: how many rooms may be placed before giving up, and how many times rooms that were given are stirred.
const PLACINGS: usize = 20;
const STIRS: usize = 4;

pub(super) struct Rooms {
    global: usize,
    origin: Origin,
    /// The global that has the sizes, the shapes or the rooms to start from, and where those are written.
    pub options: usize,
    span: Span,
    /// A condition on one room, which is its only local name.
    fits: Option<Node>,
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Sizes,
    Shapes,
    Start,
}

impl Rooms {
    /// Also gives the expression for its options.
    pub fn parse(ron: &Ron, names: &mut Names) -> Result<(Self, Node)> {
        let ([name], [sizes, shapes, start, fits]) = ron.fields(["name"], ["sizes?", "shapes?", "start?", "fits?"])?;
        let (origin, options) = match (sizes, shapes, start) {
            (Some(sizes), None, None) => (Origin::Sizes, sizes),
            (None, Some(shapes), None) => (Origin::Shapes, shapes),
            (None, None, Some(start)) => (Origin::Start, start),
            _ => fail!(at ron.span, "`Rooms` needs just one of `sizes`, `shapes` and `start`"),
        };
        let scope = &mut Scope::new(names.globals);
        let options = scope.expression(options)?;
        scope.bind(&[(name.string()?, name.span)])?;
        let fits = scope.optional(fits)?;
        let (global, span) = (names.assign(name)?, options.span);
        Ok((Self { global, origin, options: names.globals.add_unnamed(span, Role::Input), span, fits }, options))
    }

    pub fn nodes(&self) -> Vec<&Node> {
        self.fits.iter().collect()
    }

    /// `None` if no way to cut the board was found.
    pub fn run(&self, machine: &mut Machine, turn: &mut Turn) -> Result<Option<(usize, Value)>> {
        let options = machine.constant_items(&Node::leaf(Op::Global(self.options), self.span))?;
        let is_sound = |option: &Value| match self.origin {
            Origin::Sizes => option.size().map(drop),
            _ => option.items()?.try_for_each(|cell| cell.point().map(drop)),
        };
        options.items().iter().try_for_each(is_sound).at(self.span)?;
        let (earlier, spot) = (turn.earlier(self.global).cloned(), turn.spot);
        let plan = Plan::new(machine.board()?)?;
        let mut cutter = Cutter { rooms: self, options, plan, machine, rng: turn.rng };
        let is_cut = match earlier {
            Some(earlier) => {
                cutter.adopt(&earlier.value_list()?.distinct())?;
                let spot = spot.and_then(|spot| cutter.plan.position(&Value::Point(spot)));
                cutter.refill()? && spot.map_or(Ok(true), |cell| cutter.change(cell))?
            }
            None if self.origin == Origin::Start => cutter.start()?,
            None => cutter.refill()?,
        };
        Ok(is_cut.then(|| (self.global, cutter.plan.table())))
    }
}

struct Cutter<'c, 'm> {
    rooms: &'c Rooms,
    options: Rc<List>,
    plan: Plan,
    machine: &'c mut Machine<'m>,
    rng: &'c mut Rng,
}

impl Cutter<'_, '_> {
    fn fits(&mut self, room: &[usize]) -> Result<bool> {
        self.machine.budget.spend(room.len())?;
        if room.is_empty()
            || (self.rooms.origin == Origin::Sizes && self.options.position(&room.len().into()).is_none())
        {
            return Ok(false);
        }
        let Some(fits) = &self.rooms.fits else { return Ok(true) };
        self.machine.bind(&Target::Slot(0), self.plan.shape(room))?;
        self.machine.eval(fits)?.is_true().at(fits.span)
    }

    /// Places those of `shapes` that are free and that fit.
    fn adopt(&mut self, shapes: &List) -> Result<()> {
        for shape in shapes.items() {
            if let Some(room) = self.plan.free_room(shape)
                && self.fits(&room)?
            {
                self.plan.add(room);
            }
        }
        Ok(())
    }

    /// Spreads the rooms that were given over the rest of the board, and stirs them until nothing is left of their shapes.
    fn start(&mut self) -> Result<bool> {
        for shape in self.options.clone().items() {
            let Some(room) = self.plan.free_room(shape) else {
                fail!(at self.rooms.span, "the rooms to start from have to be on the board, and may not overlap");
            };
            self.plan.add(room);
        }
        if !self.plan.spread(self.rng) {
            return Ok(false);
        }
        for _ in 0..STIRS * self.plan.cell_count() {
            let cell = self.rng.usize(..self.plan.cell_count());
            self.recombine(cell)?;
        }
        for room in self.plan.rooms() {
            if !self.fits(&room)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Covers the free cells with new rooms. Where none fits, a neighbouring room makes way.
    fn refill(&mut self) -> Result<bool> {
        for _ in 0..PLACINGS * self.plan.cell_count() {
            let Some(cell) = self.plan.first_free().filter(|_| self.rooms.origin != Origin::Start) else { break };
            match self.new_room(cell)? {
                Some(room) => self.plan.add(room),
                None => self.plan.dissolve_beside(cell, self.rng),
            }
        }
        Ok(self.plan.first_free().is_none())
    }

    fn new_room(&mut self, cell: usize) -> Result<Option<Room>> {
        let rooms: Vec<Room> = if self.rooms.origin == Origin::Shapes {
            let shapes =
                self.options.holders(self.plan.cell(cell)).iter().map(|&at| &self.options.items()[at as usize]);
            let mut rooms: Vec<Room> = shapes.filter_map(|shape| self.plan.free_room(shape)).collect();
            // A ticket for each cell. Small shapes fit wherever large ones do not, and would else take over.
            rooms.sort_by_cached_key(|room| room.iter().map(|_| self.rng.u32(..)).min());
            rooms
        } else {
            let sizes: Vec<_> = (0..TRIES).filter_map(|_| self.rng.choice(self.options.items())?.size().ok()).collect();
            sizes.into_iter().filter_map(|size| self.plan.grow(cell, size, self.rng)).collect()
        };
        for room in rooms {
            if self.fits(&room)? {
                return Ok(Some(room));
            }
        }
        Ok(None)
    }

    /// Changes the room of `cell`, as little as its kind of room allows.
    fn change(&mut self, cell: usize) -> Result<bool> {
        let origin = self.rooms.origin;
        for _ in 0..TRIES {
            if origin != Origin::Shapes && self.rng.u8(..4) > 0 && self.hand_over(cell)? {
                return Ok(true);
            }
            if origin == Origin::Start && self.rng.u8(..4) == 0 && self.recombine(cell)? {
                return Ok(true);
            }
        }
        if origin != Origin::Start {
            self.plan.dissolve_beside(cell, self.rng);
            self.plan.dissolve(cell);
        }
        Ok(origin != Origin::Start && self.refill()?)
    }

    /// Moves `cell` to another room, or a cell that is next to it into its own.
    fn hand_over(&mut self, cell: usize) -> Result<bool> {
        let Some(other) = self.plan.neighbour_outside(cell, self.rng) else { return Ok(false) };
        let (moved, host) = if self.rng.u8(..4) > 0 { (cell, other) } else { (other, cell) };
        let rooms = self.plan.after_moving(moved, host, self.rng);
        self.replace([moved, host], rooms)
    }

    /// Joins the room of `cell` to one beside it, and cuts the two apart along a new line.
    fn recombine(&mut self, cell: usize) -> Result<bool> {
        let Some(other) = self.plan.beside_room(cell, self.rng) else { return Ok(false) };
        for rooms in self.plan.cuts([cell, other], self.rng) {
            if self.replace([cell, other], rooms)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Puts `rooms` in the place of those of two cells, if they fit.
    fn replace(&mut self, cells: [usize; 2], rooms: [Room; 2]) -> Result<bool> {
        let fits = self.fits(&rooms[0])? && self.fits(&rooms[1])?;
        if fits {
            cells.into_iter().for_each(|cell| self.plan.dissolve(cell));
            rooms.into_iter().for_each(|room| self.plan.add(room));
        }
        Ok(fits)
    }
}
