//! Lists, which build an index of their items the first time that one is looked for.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use smallvec::SmallVec;

use super::addresses::Addresses;
use super::{Point, Shape, Value};
use crate::definition::budget::{self, Lease};
use crate::definition::fault::Result;
use crate::definition::limits::{ITEMS, NESTED_ITEMS, VALUE_DEPTH};

pub(in crate::definition) type ListItems = SmallVec<[Value; 4]>;

pub(in crate::definition) struct List {
    items: ListItems,
    bulk: Bulk,
    index: OnceCell<Box<Index>>,
    holders: OnceCell<Box<Holders>>,
    _lease: Lease,
}

/// What a list holds, at any depth. It bounds the memory, the time and the recursion of a walk over it.
#[derive(Clone, Copy)]
pub(in crate::definition) struct Bulk {
    size: usize,
    /// The size with each range and each shared shape written out.
    pub unfolded: usize,
    depth: u8,
    pub constant: bool,
    /// Whether an item is itself a shape, or itself a list.
    pub has_shapes: bool,
    pub has_lists: bool,
}

impl Default for Bulk {
    fn default() -> Self {
        Self { size: 0, unfolded: 0, depth: 1, constant: true, has_shapes: false, has_lists: false }
    }
}

impl Bulk {
    #[inline]
    fn add(&mut self, item: &Value) {
        self.size += 1;
        self.unfolded += 1;
        match item {
            Value::None | Value::Bool(_) | Value::Int(_) | Value::Point(_) => {}
            Value::Expr(_) => self.constant = false,
            Value::Edge(_) => self.has_shapes = true,
            _ => self.add_compound(item),
        }
    }

    fn add_compound(&mut self, item: &Value) {
        match item {
            Value::Text(text) => self.grow(text.len() / size_of::<Value>(), text.len() / size_of::<Value>()),
            Value::Shape(shape) => {
                self.has_shapes = true;
                self.grow(own_bytes(item) / size_of::<Value>(), shape.points().len());
            }
            Value::Range(range) => {
                self.has_lists = true;
                self.grow(0, range.items().len());
            }
            Value::List(list) => {
                self.has_lists = true;
                self.nest(list.bulk);
            }
            Value::Table(table) => {
                [table.keys().bulk, table.values().bulk].into_iter().for_each(|bulk| self.nest(bulk))
            }
            Value::Choice(choice) => {
                self.constant = false;
                self.nest(choice.values().bulk);
            }
            _ => {}
        }
    }

    fn grow(&mut self, size: usize, unfolded: usize) {
        self.size = (self.size + size).min(usize::MAX / 4);
        self.unfolded = (self.unfolded + unfolded).min(usize::MAX / 4);
    }

    fn nest(&mut self, inner: Self) {
        self.grow(inner.size, inner.unfolded);
        self.depth = self.depth.max(inner.depth.saturating_add(1));
        self.constant &= inner.constant;
    }

    #[inline]
    fn check(self) -> Result<()> {
        VALUE_DEPTH.check(self.depth).and(NESTED_ITEMS.check(self.size)).map(drop)
    }
}

/// The bytes of a text or a shape that only `item` has. A room that all of its cells share takes its memory once.
#[inline]
fn own_bytes(item: &Value) -> usize {
    match item {
        Value::Text(text) if Arc::strong_count(text) == 1 => text.len() + size_of::<Value>(),
        Value::Shape(shape) if Rc::strong_count(shape) == 1 => size_of::<Shape>() + size_of_val(shape.points()),
        _ => 0,
    }
}

/// Items that hold nothing more are charged for so many at a time.
const PLAIN_RUN: usize = 64;

/// A list that is being made.
#[derive(Default)]
pub(in crate::definition) struct Growing {
    items: ListItems,
    bulk: Bulk,
    own_bytes: usize,
}

impl Growing {
    /// Fails, before it takes any memory, if there is no room for so many items.
    #[inline]
    pub fn with_capacity(capacity: usize) -> Result<Self> {
        budget::need(ITEMS.check(capacity)? * size_of::<Value>());
        budget::poll(capacity)?;
        Ok(Self { items: ListItems::with_capacity(capacity), ..Self::default() })
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.items.len()
    }

    #[inline]
    fn weigh(&mut self, item: &Value) {
        self.bulk.add(item);
        self.own_bytes += own_bytes(item);
    }

    #[inline]
    fn bytes(&self) -> usize {
        size_of::<List>()
            + if self.items.spilled() { self.items.capacity() * size_of::<Value>() } else { 0 }
            + self.own_bytes
    }

    /// Adds an item within the limits.
    #[inline]
    pub fn push(&mut self, item: Value) -> Result<()> {
        let earlier = self.bulk.size;
        self.weigh(&item);
        self.items.push(item);
        let (len, is_plain) = (ITEMS.check(self.items.len())?, self.bulk.size == earlier + 1 && self.bulk.depth == 1);
        if is_plain && !len.is_multiple_of(PLAIN_RUN) {
            Ok(())
        } else {
            self.charge(if is_plain { PLAIN_RUN } else { 1 })
        }
    }

    fn charge(&self, items: usize) -> Result<()> {
        self.bulk.check()?;
        budget::need(self.bytes());
        budget::poll(items)
    }

    #[inline]
    pub fn finish(self) -> List {
        let _lease = Lease::new(self.bytes());
        List { items: self.items, bulk: self.bulk, index: OnceCell::new(), holders: OnceCell::new(), _lease }
    }
}

/// Where each value first occurs.
struct Index {
    addresses: Addresses,
    first: Vec<u32>,
    distinct: usize,
    _lease: Lease,
}

const NOWHERE: u32 = u32::MAX;

/// A list this short is quicker to scan than to index.
const LONGEST_SCANNED: usize = 4;

/// For each member of any item, the positions of the items that hold it.
struct Holders {
    addresses: Addresses,
    starts: Vec<u32>,
    positions: Vec<u32>,
    _lease: Lease,
}

impl List {
    pub fn new(items: ListItems) -> Self {
        budget::note(items.len());
        let mut list = Growing::default();
        items.iter().for_each(|item| list.weigh(item));
        Growing { items, ..list }.finish()
    }

    /// The list of `items`, unless one of them is an error or they are too many.
    #[inline]
    pub fn try_from_iter(mut items: impl Iterator<Item = Result<Value>>) -> Result<Self> {
        let mut list = Growing::with_capacity(items.size_hint().0)?;
        items.try_for_each(|item| list.push(item?))?;
        Ok(list.finish())
    }

    /// The items, for a walk over them that cannot stop halfway.
    #[inline]
    pub fn walked(&self) -> &[Value] {
        budget::note(self.len());
        &self.items
    }

    #[inline]
    pub fn items(&self) -> &[Value] {
        &self.items
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.items.len()
    }

    #[inline]
    pub fn bulk(&self) -> Bulk {
        self.bulk
    }

    #[inline]
    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let addresses = Addresses::of(self.walked().iter().cloned());
            let (mut first, mut distinct) = (vec![NOWHERE; addresses.len()], 0);
            for (position, item) in self.items.iter().enumerate() {
                if let Some(address) = addresses.get(item).filter(|&address| first[address] == NOWHERE) {
                    first[address] = position as u32;
                    distinct += 1;
                }
            }
            let _lease = Lease::new(addresses.bytes() + size_of_val(&first[..]));
            Box::new(Index { addresses, first, distinct, _lease })
        })
    }

    /// Where `value` first occurs.
    #[inline]
    pub fn position(&self, value: &Value) -> Option<usize> {
        if self.len() <= LONGEST_SCANNED {
            return self.items.iter().position(|item| item == value);
        }
        let index = self.index();
        index.at(index.addresses.get(value)?)
    }

    #[inline]
    pub fn position_of_point(&self, point: Point) -> Option<usize> {
        let index = self.index();
        index.at(index.addresses.get(&Value::Point(point))?)
    }

    /// For each item, where it first occurs.
    pub fn first_positions(&self) -> impl Iterator<Item = usize> {
        self.items.iter().filter_map(|item| self.position(item))
    }

    /// The list without its repeats.
    pub fn distinct(self: &Rc<Self>) -> Rc<Self> {
        let firsts = || self.first_positions().enumerate().filter(|(position, first)| position == first);
        let distinct = if self.len() <= LONGEST_SCANNED { firsts().count() } else { self.index().distinct };
        if distinct == self.len() {
            return self.clone();
        }
        Rc::new(firsts().map(|(position, _)| self.items[position].clone()).collect())
    }

    pub fn sorted(&self) -> Result<Self> {
        // The copy, and the room that sorting it takes.
        budget::need(size_of_val(self.items()) * 3 / 2);
        budget::poll(self.len())?;
        let (mut items, mut fault) = (self.items.clone(), None);
        items.sort_by(|a, b| a.order_or_note(b, &mut fault));
        fault.map_or(Ok(Self::new(items)), Err)
    }

    /// The positions, in order, of the shapes and lists that hold `member`.
    #[inline]
    pub fn holders(&self, member: &Value) -> &[u32] {
        let Holders { addresses, starts, positions, .. } = &**self.holders.get_or_init(|| Box::new(Holders::of(self)));
        addresses.get(member).map_or(&[], |address| &positions[starts[address] as usize..starts[address + 1] as usize])
    }
}

impl Index {
    #[inline]
    fn at(&self, address: usize) -> Option<usize> {
        Some(self.first[address]).filter(|&position| position != NOWHERE).map(|position| position as usize)
    }
}

impl Holders {
    fn of(list: &List) -> Self {
        let addresses = Addresses::of(list.items.iter().flat_map(Value::members));
        // Each pair is a member's address and its holder. A counting sort groups them.
        let mut pairs = Vec::with_capacity(2 * list.len());
        let mut starts = vec![0; addresses.len() + 2];
        let mut latest = vec![NOWHERE; addresses.len()];
        for (position, item) in (0..).zip(&list.items) {
            for address in item.members().filter_map(|member| addresses.get(&member)) {
                if std::mem::replace(&mut latest[address], position) != position {
                    pairs.push((address as u32, position));
                    starts[address + 2] += 1;
                }
            }
        }
        (2..starts.len()).for_each(|address| starts[address] += starts[address - 1]);
        let mut positions = vec![0; pairs.len()];
        for (address, position) in pairs {
            let next = &mut starts[address as usize + 1];
            positions[*next as usize] = position;
            *next += 1;
        }
        budget::note(positions.len());
        let _lease = Lease::new(addresses.bytes() + size_of_val(&starts[..]) + size_of_val(&positions[..]));
        Self { addresses, starts, positions, _lease }
    }
}

impl FromIterator<Value> for List {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        let items = items.into_iter();
        let mut list = Growing { items: ListItems::with_capacity(items.size_hint().0), ..Growing::default() };
        items.for_each(|item| {
            list.weigh(&item);
            list.items.push(item);
        });
        budget::note(list.len());
        list.finish()
    }
}
