//! Parameters, and the values that a user gives them in place of their defaults.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::definition::fault::{Fault, Result, Span, fail};
use crate::definition::file::tree::{Data, Ron};
use crate::definition::limits::TEXT_BYTES;
use crate::definition::phrases::quoted;
use crate::definition::value::{Absent, List, Table, Value};

#[derive(Clone)]
pub(in crate::definition) struct Param {
    pub name: String,
    pub global: usize,
    /// The default as it was written, and where.
    pub default: String,
    pub span: Span,
    /// What kind of value it takes, unless its default is `None`.
    pub kind: Option<Kind>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::definition) enum Kind {
    Bool,
    Int,
    Text,
    List,
    Map,
}

impl Kind {
    pub fn of(ron: &Ron) -> Option<Self> {
        Some(match &ron.data {
            Data::Bool(_) => Self::Bool,
            Data::Int(_) => Self::Int,
            Data::Struct(name, _) if name.text == "None" => return None,
            Data::Struct(name, _) if name.text.is_empty() => Self::List,
            Data::Text(_) | Data::Struct(..) => Self::Text,
            Data::List(_) => Self::List,
            Data::Map(_) => Self::Map,
        })
    }

    fn describe(self) -> &'static str {
        ["`true` or `false`", "a whole number", "text", "a list in brackets", "a map in braces"][self as usize]
    }
}

/// A definition's parameters, in order.
#[derive(Default)]
pub(in crate::definition) struct Params {
    all: Vec<Param>,
    by_name: FxHashMap<String, usize>,
}

impl Params {
    pub fn push(&mut self, param: Param) {
        self.by_name.entry(param.name.clone()).or_insert(self.all.len());
        self.all.push(param);
    }

    pub fn iter(&self) -> impl Iterator<Item = &Param> {
        self.all.iter()
    }

    pub fn named(&self, name: &str) -> Result<&Param> {
        self.by_name.get(name).map(|&position| &self.all[position]).ok_or_else(|| {
            let fault = Fault::unknown("parameter", name, self.iter().map(|param| &*param.name));
            if self.all.is_empty() { fault.help("this puzzle has no parameters") } else { fault }
        })
    }

    /// The global and the value of each parameter that is `given`.
    pub fn read(&self, given: &[(String, String)]) -> Result<Vec<(usize, Value)>> {
        let mut seen = FxHashSet::default();
        let read = |(name, text): &(String, String)| match self.named(name)? {
            param if seen.insert(param.global) => Ok((param.global, param.read(text)?)),
            _ => fail!("the parameter `{name}` is given twice"),
        };
        given.iter().map(read).collect()
    }
}

impl Param {
    /// What `text` means as a value of this parameter.
    pub fn read(&self, text: &str) -> Result<Value> {
        // Other languages capitalise their Booleans.
        let trimmed =
            ["true", "false"].into_iter().find(|word| word.eq_ignore_ascii_case(text.trim())).unwrap_or(text.trim());
        let parsed = TEXT_BYTES.check(text.len()).ok().and_then(|_| Ron::parse(trimmed, 0).ok());
        let fits = |ron: &&Ron| match self.kind {
            Some(Kind::Text) => matches!(ron.data, Data::Text(_)),
            kind => kind.is_none() || kind == Kind::of(ron),
        };
        match (parsed.as_ref().filter(fits).and_then(data), self.kind) {
            (Some(value), _) => Ok(value),
            (None, None | Some(Kind::Text)) => TEXT_BYTES.check(text.len()).map(|_| text.into()),
            (None, Some(kind)) => {
                let message = format!("the parameter `{}` takes {}, not {}", self.name, kind.describe(), quoted(text));
                Err(Fault::new(message).label(self.span, "its default"))
            }
        }
    }
}

/// RON as a constant. A bare word is text, since a shell takes the quotes away.
fn data(ron: &Ron) -> Option<Value> {
    let list = |items: &mut dyn Iterator<Item = &Ron>| items.map(data).collect::<Option<List>>();
    Some(match &ron.data {
        Data::Bool(value) => Value::Bool(*value),
        Data::Int(value) => Value::Int(*value),
        Data::Text(text) => (*text.text).into(),
        Data::List(items) => list(&mut items.iter())?.into(),
        Data::Map(entries) => {
            let keys = list(&mut entries.iter().map(|(key, _)| key))?;
            let table = Table::with_repeats(keys, list(&mut entries.iter().map(|(_, value)| value))?, Absent::Error);
            (table.keys().len() == entries.len()).then_some(table)?.into()
        }
        Data::Struct(name, items) => match (name.text, &items[..]) {
            ("None", []) => Value::None,
            ("", _) if items.iter().all(|(name, _)| name.is_none()) => {
                list(&mut items.iter().map(|(_, item)| item))?.into()
            }
            (word, []) => word.into(),
            _ => return None,
        },
    })
}
