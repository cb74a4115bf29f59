//! The names of `input` as a link sees them: filled from a URL, or used up to make one.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::address::Size;
use super::packing::{Clue, Packing};
use crate::definition::eval::{Machine, World};
use crate::definition::fault::{At, Fault, Result, Span, fail};
use crate::definition::file::tree::Ron;
use crate::definition::input::{Clues, Field, Holds, Input};
use crate::definition::phrases::one_of;
use crate::definition::program::globals::Globals;
use crate::definition::value::{Absent, Table, Value};

/// Looks up the names that a codec's arguments give.
pub(super) struct Names<'p> {
    pub input: &'p Input,
    pub globals: &'p Globals,
}

/// One value of a table, which stands for a symbol of the site's.
#[derive(Clone)]
pub(super) struct Mark {
    pub global: usize,
    value: Letter,
    /// Whether the table's values all mean the same, so that only its keys matter.
    is_any: bool,
}

#[derive(Clone, Copy)]
enum Letter {
    Char(char),
    Number(i64),
}

impl Names<'_> {
    pub fn field(&self, name: &str, span: Span) -> Result<Field> {
        let known = self.input.names().map(|global| &*self.globals[global].name);
        let found = self.globals.find(name).and_then(|global| self.input.field(global));
        found.ok_or_else(|| Fault::unknown("name of the input", name, known).at(span))
    }

    fn holding(&self, name: &str, holds: Holds, span: Span) -> Result<Field> {
        let field = self.field(name, span)?;
        if field.holds != holds {
            fail!(at span, "expected {}, but `{name}` is {}", holds.describe(), field.holds.describe());
        }
        Ok(field)
    }

    /// A name whose values are numbers, or the rooms of a `Regions`.
    pub fn plain(&self, ron: &Ron, holds: Holds) -> Result<usize> {
        let field = self.holding(ron.string()?, holds, ron.span)?;
        if !field.is_plain {
            fail!(at ron.span, "expected a name that holds numbers, but `{}` holds text", ron.string()?);
        }
        Ok(field.global)
    }

    /// `name` for any value of that table, or `name:value` for just one.
    pub fn mark(&self, ron: &Ron) -> Result<Mark> {
        let written = ron.string()?;
        let (name, value) = written.split_once(':').map_or((written, None), |(name, value)| (name, Some(value)));
        let Field { global, letters, is_plain, .. } = self.holding(name, Holds::Grid, ron.span)?;
        let letter = letters.iter().find(|letter| value.is_none_or(|value| value.chars().eq([**letter])));
        let number = value.filter(|_| is_plain).and_then(|value| value.parse().ok());
        match letter.copied().map(Letter::Char).or(number.map(Letter::Number)) {
            Some(letter) => Ok(Mark { global, value: letter, is_any: value.is_none() }),
            None if letters.is_empty() => {
                fail!(at ron.span, "expected a number that `{name}` may hold, as in `{name}:1`")
            }
            None => fail!(at ron.span, "`{name}` can only be {}", one_of(letters.iter().map(char::to_string))),
        }
    }

    /// A list of `N` marks.
    pub fn marks<const N: usize>(&self, ron: &Ron) -> Result<[Mark; N]> {
        let marks: Vec<Mark> = ron.list()?.iter().map(|mark| self.mark(mark)).collect::<Result<_>>()?;
        marks.try_into().map_err(|_| Fault::new(format!("expected a list of {N}")).at(ron.span))
    }
}

impl Mark {
    fn value(&self) -> Value {
        match self.value {
            Letter::Char(letter) => letter.into(),
            Letter::Number(number) => Value::Int(number),
        }
    }
}

/// The values that the codecs have read so far.
pub(super) struct Reading<'w> {
    pub world: &'w World,
    pub size: Size,
    /// The first cell of each room, once there are borders.
    pub rooms: Vec<Value>,
    tables: FxHashMap<usize, Vec<(Value, Value, Span)>>,
}

impl<'w> Reading<'w> {
    pub fn new(world: &'w World, size: Size) -> Self {
        Self { world, size, rooms: Vec::new(), tables: FxHashMap::default() }
    }

    pub fn put(&mut self, global: usize, key: Value, value: Value, span: Span) {
        self.tables.entry(global).or_default().push((key, value, span));
    }

    pub fn put_mark(&mut self, mark: &Mark, key: Value, span: Span) {
        self.put(mark.global, key, mark.value(), span);
    }

    /// Stores the tables, with their keys in the order in which the text of an instance would give them.
    pub fn finish(self) -> Result<Clues> {
        let (mut clues, mut tables) = (Clues::default(), Vec::from_iter(self.tables));
        tables.sort_by_key(|&(global, _)| global);
        for (global, mut entries) in tables {
            entries.sort_by_key(|(key, ..)| (key.as_point(), key.as_int()));
            if let Some([_, (key, _, span)]) = entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
                fail!(at * span, "the link has two clues at {}, and the puzzle's input has room for one", key.brief());
            }
            let pairs = entries.iter().map(|(key, value, _)| (key.clone(), value.clone()));
            let table = Rc::new(Table::of(pairs, Absent::None));
            clues.add(table.clone(), entries.iter().map(|entry| entry.2).collect());
            self.world.set(global, Value::Table(table));
        }
        Ok(clues)
    }
}

/// The values of an instance, and which of them the codecs have taken. One that none takes would be lost.
pub(super) struct Writing<'w> {
    pub size: Size,
    /// The cells of each room, once there are borders.
    pub rooms: Vec<Value>,
    globals: &'w Globals,
    clues: &'w Clues,
    values: Vec<Value>,
    /// A global, and the position of an entry in its table. Without one, all of it.
    taken: FxHashSet<(usize, Option<usize>)>,
}

impl<'w> Writing<'w> {
    /// `values` has an item for each global.
    pub fn new(machine: &Machine<'w>, clues: &'w Clues, values: Vec<Value>, size: Size) -> Self {
        Self { size, rooms: Vec::new(), globals: machine.globals, clues, values, taken: FxHashSet::default() }
    }

    pub fn take_whole(&mut self, global: usize) -> Value {
        self.taken.insert((global, None));
        self.values[global].clone()
    }

    fn take_if(&mut self, global: usize, key: &Value, wanted: impl Fn(&Value) -> bool) -> Option<Value> {
        let table = self.values[global].table().ok()?;
        let position = table.keys().position(key)?;
        let value = Some(&table.values().items()[position]).filter(|value| wanted(value))?;
        self.taken.insert((global, Some(position)));
        Some(value.clone())
    }

    pub fn take(&mut self, global: usize, key: &Value) -> Option<Value> {
        self.take_if(global, key, |_| true)
    }

    /// Takes the number at `key` if it is one that is `wanted`.
    pub fn take_number(&mut self, global: usize, key: &Value, wanted: impl Fn(i64) -> bool) -> Option<i64> {
        self.take_if(global, key, |value| value.as_int().is_some_and(&wanted))?.as_int()
    }

    pub fn take_mark(&mut self, mark: &Mark, key: &Value) -> bool {
        self.take_if(mark.global, key, |value| mark.is_any || *value == mark.value()).is_some()
    }

    /// Packs `places`, or points at the `key` of the first one that the packing has no word for.
    pub fn pack(
        &self,
        packing: &Packing,
        places: &[Option<Clue>],
        key: impl Fn(usize) -> Value,
        out: &mut String,
    ) -> Result<()> {
        packing.write(places, out).map_err(|place| self.refuse("the clue", &key(place)))
    }

    /// Says that the site cannot hold `what`, which stands at `key`.
    #[cold]
    pub fn refuse(&self, what: &str, key: &Value) -> Fault {
        let fault = Fault::new(format!("a link of this genre cannot hold {what} at {}", key.brief()));
        self.clues.find(None, key).into_iter().fold(fault, Fault::at)
    }

    /// Says that the site cannot hold the value of a whole name.
    #[cold]
    pub fn refuse_whole(&self, global: usize) -> Fault {
        let (name, value) = (&self.globals[global].name, self.values[global].brief());
        Fault::new(format!("a link of this genre cannot say that `{name}` is {value}"))
    }

    /// Fails unless all that `global` holds has been taken.
    pub fn check_taken(&self, global: usize) -> Result<()> {
        match &self.values[global] {
            _ if self.taken.contains(&(global, None)) => Ok(()),
            Value::None => Ok(()),
            Value::List(list) if list.items().is_empty() => Ok(()),
            Value::Table(table) => {
                let mut left = table.entries().zip(0..).filter(|&(_, at)| !self.taken.contains(&(global, Some(at))));
                let Some(((key, value), _)) = left.next() else { return Ok(()) };
                let refusal = Err(self.refuse(&format!("`{}` = {}", self.globals[global].name, value.brief()), key));
                self.clues.find(Some(table), key).into_iter().fold(refusal, At::at)
            }
            _ => Err(self.refuse_whole(global)),
        }
    }
}
