//! An instance as the values of its input's names, from which clues can be taken away.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::definition::eval::{Machine, World};
use crate::definition::fault::Result;
use crate::definition::instance::answers;
use crate::definition::program::Program;
use crate::definition::value::{Absent, List, Table, Value};
use crate::definition::{Diagnostic, Instance, Source};
use crate::kernel::Limits;

/// One entry of a table of the input.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Clue {
    pub(in crate::definition) table: usize,
    pub(in crate::definition) key: Value,
}

impl Clue {
    pub fn is_in_table_of(&self, other: &Self) -> bool {
        self.table == other.table
    }

    pub(in crate::definition) fn all_of(table: usize, value: &Value) -> impl Iterator<Item = Self> {
        value.items().into_iter().flatten().map(move |key| Self { table, key })
    }
}

/// A clue, and where it stands in the text of its instance.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct InputClue {
    /// As in `given[(0, 4)]`.
    pub name: String,
    /// As an expression would write it.
    pub value: String,
    /// Its row and column, unless it is in a margin.
    pub point: Option<(i64, i64)>,
    /// The instance.
    pub source: Source,
    /// The bytes of its token.
    pub range: Range<usize>,
}

#[derive(Clone)]
pub(crate) struct ClueSet {
    program: Arc<Program>,
    params: Vec<(usize, Value)>,
    values: Vec<(usize, Value)>,
}

impl ClueSet {
    pub(in crate::definition) fn new(
        program: &Arc<Program>,
        params: Vec<(usize, Value)>,
        values: Vec<(usize, Value)>,
    ) -> Self {
        Self { program: program.clone(), params, values }
    }

    pub fn without<'c>(&self, clues: impl Iterator<Item = &'c Clue>) -> Self {
        let mut clue_set = self.clone();
        without_keys(&mut clue_set.values, clues);
        clue_set
    }

    pub fn text(&self, limits: &Limits) -> Result<String, Diagnostic> {
        let Program { globals, input, sources, .. } = &*self.program;
        let world = World::new(globals);
        self.values.iter().chain(&self.params).for_each(|(global, value)| world.set(*global, value.clone()));
        let machine = &mut Machine::new(globals, &world, limits.clone());
        input.fill_in(machine);
        input.write(machine).map_err(|fault| sources.diagnose(fault))
    }

    /// It is read from the text, so that what is judged is what will be printed.
    pub fn instance(&self, limits: &Limits) -> Result<Instance, Diagnostic> {
        self.read(&self.text(limits)?, limits)
    }

    /// As [`instance`](Self::instance), from the `text` that it has written.
    pub fn read(&self, text: &str, limits: &Limits) -> Result<Instance, Diagnostic> {
        Instance::new(&self.program, &self.params, Some(&Source::new("draft", text)), limits)
    }
}

impl Instance {
    /// Its input as it was read, and the clues that could be taken out of that text.
    pub(crate) fn clue_set(&self) -> (ClueSet, Vec<Vec<Clue>>) {
        let Program { globals, input, params, .. } = &*self.program;
        let valued = |global: usize| Some((global, self.world.get(global)?.clone()));
        let values = (0..globals.len()).filter(|&global| input.reads(global)).filter_map(valued).collect();
        let clue_set =
            ClueSet::new(&self.program, params.iter().filter_map(|param| valued(param.global)).collect(), values);
        let clues = |(tables, key): (Vec<usize>, Value)| {
            tables.into_iter().map(|table| Clue { table, key: key.clone() }).collect()
        };
        (clue_set, input.erasable(&self.world).into_iter().map(clues).collect())
    }

    pub(crate) fn describe_clue(&self, Clue { table, key }: &Clue) -> InputClue {
        let read = self.world.get(*table).and_then(|value| value.table().ok());
        let span = self.built.builder.clues.find(read, key).unwrap_or_default();
        let (source, range) = self.sources.find(span);
        InputClue {
            name: answers::place(&self.program.globals[*table].name, key),
            value: read.and_then(|read| read.get(key)).map(Value::brief).unwrap_or_default(),
            point: key.as_point().map(Into::into),
            source: source.clone(),
            range,
        }
    }
}

/// A table, or a list of its keys, as the input would hold it: with no entry that is false or `none`.
pub(in crate::definition) fn clue_table(value: &Value) -> Result<Value> {
    let (keys, values): (Vec<Value>, Vec<Value>) = match value.constant()? {
        Value::Table(table) => {
            let said = table.entries().filter(|(_, value)| !matches!(value, Value::None | Value::Bool(false)));
            said.map(|(key, value)| (key.clone(), value.clone())).unzip()
        }
        keys => keys.item_list()?.items().iter().map(|key| (key.clone(), Value::Bool(true))).unzip(),
    };
    Ok(Table::with_repeats(List::new(keys.into()), List::new(values.into()), Absent::None).into())
}

pub(in crate::definition) fn without_keys<'c>(values: &mut [(usize, Value)], clues: impl Iterator<Item = &'c Clue>) {
    let gone: FxHashSet<(usize, &Value)> = clues.map(|clue| (clue.table, &clue.key)).collect();
    for (global, value) in values.iter_mut().filter(|(global, _)| gone.iter().any(|clue| clue.0 == *global)) {
        let Value::Table(table) = value else { continue };
        let kept = table.entries().filter(|&(key, _)| !gone.contains(&(*global, key)));
        *value = Table::of(kept.map(|(key, value)| (key.clone(), value.clone())), Absent::None).into();
    }
}
