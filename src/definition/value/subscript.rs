//! `base[subscript]` and `base[start:end:step]`.

use super::{Choice, List, NODE_BYTES, Range, Value};
use crate::definition::budget;
use crate::definition::fault::{Fault, Result};
use crate::definition::limits::ITEMS;
use crate::definition::phrases::counted;
use crate::expr::Expr;

impl Value {
    #[inline]
    pub fn subscript(&self, subscript: &Self) -> Result<Self> {
        match (self, subscript) {
            (Self::Table(table), Self::Point(point)) => match table.keys().position_of_point(*point) {
                Some(position) => Ok(table.values().items()[position].clone()),
                None => table.read_absent(subscript),
            },
            (Self::Table(table), Self::Edge(_) | Self::Int(_) | Self::Shape(_)) => match table.get(subscript) {
                Some(value) => Ok(value.clone()),
                None => self.subscript_generally(subscript),
            },
            _ => self.subscript_generally(subscript),
        }
    }

    fn subscript_generally(&self, subscript: &Self) -> Result<Self> {
        match (self, subscript) {
            (Self::Choice(choice), _) => match choice.cross(subscript)?.map(|base| base.subscript(subscript))? {
                // A constant that fits no case is out of range, as it would be for a constant.
                Self::Choice(left) if left.values().len() == 0 => choice.map_all(|base| base.subscript(subscript)),
                item => Ok(item),
            },
            // Only a constant counts from the end.
            (_, Self::Choice(choice)) => choice.map(|key| match (self, key) {
                (Self::Table(_), _) | (_, Self::Int(0..)) => self.subscript(key),
                (_, Self::Int(_)) => Err(Fault::undefined(String::new())),
                _ => self.subscript(key),
            }),
            (_, Self::Expr(index)) => self.element(index),
            // With no keys to go by, an edge on its own is taken for one key.
            (Self::Table(table), Self::Edge(_)) if table.keys().len() == 0 => table.read_absent(subscript),
            _ if self.gathers(subscript) => {
                List::try_from_iter(subscript.items()?.map(|key| self.subscript(&key))).map(Self::from)
            }
            (Self::Table(_), Self::List(key)) if !key.bulk().constant => self.subscript_by_parts(key.items()),
            (Self::Point(point), _) => point.coordinates().into_iter().collect::<Self>().subscript(subscript),
            (Self::Table(table), _) => table.get(subscript).cloned().map_or_else(|| table.read_absent(subscript), Ok),
            _ => {
                let mut items = self.items().map_err(|_| self.expected("a list or a table"))?;
                let (index, len) = (subscript.int()?, items.len());
                let position = usize::try_from(if index < 0 { index + len as i64 } else { index });
                position.ok().and_then(|position| items.nth(position)).ok_or_else(|| {
                    Fault::undefined(format!("index {index} is out of range for {}", counted(len, "item")))
                })
            }
        }
    }

    /// About how many steps [`subscript`](Self::subscript) takes.
    #[inline]
    pub fn subscript_work(&self, subscript: &Self) -> usize {
        match subscript {
            Self::Point(_) => 1,
            _ if matches!(self, Self::Text(_) | Self::Choice(_)) => self.extent(),
            Self::Expr(_) | Self::List(_) if !subscript.is_constant() => self.extent() + subscript.extent(),
            _ => subscript.extent(),
        }
    }

    /// Whether `self[subscript]` is the list of `self[key]` for each key in `subscript`.
    #[inline]
    pub fn gathers(&self, subscript: &Self) -> bool {
        match self {
            Self::Table(table) => table.gathers(subscript),
            Self::Choice(_) => false,
            _ => matches!(subscript, Self::List(_) | Self::Range(_)),
        }
    }

    /// The item at a number that depends on variables.
    fn element(&self, index: &Expr) -> Result<Self> {
        let len = self.values().map_err(|_| self.expected("a list or a table"))?.len();
        budget::need(ITEMS.check(len)? * NODE_BYTES);
        budget::poll(len)?;
        let values = self.value_list()?;
        let entries: Vec<(i64, &Self)> = match self {
            Self::Table(table) => table.entries().map(|(key, value)| Ok((key.int()?, value))).collect::<Result<_>>()?,
            _ => (0..).zip(values.items()).collect(),
        };
        if entries.iter().all(|(_, value)| value.is_number()) {
            let entries = entries.into_iter().map(|(key, value)| Ok((key, value.expr()?)));
            return Ok(Expr::element(index.clone(), entries.collect::<Result<Vec<_>>>()?).into());
        }
        let cases = entries.into_iter().map(|(key, value)| (index.clone().equals(key), value.clone()));
        Choice::of_cases(cases.collect(), false)
    }

    /// The value of a table at a list that holds variables, as in `cost[x, y]`.
    fn subscript_by_parts(&self, parts: &[Self]) -> Result<Self> {
        let wanted: Self = parts.iter().cloned().collect();
        let cases = self
            .table()?
            .entries()
            .map(|(key, value)| Ok((super::Comparison::Equal.apply(&wanted, key)?.charged()?.expr()?, value.clone())));
        Choice::of_cases(cases.collect::<Result<_>>()?, false)
    }

    /// A slice, as in Python.
    pub fn slice(&self, start: Option<i64>, end: Option<i64>, step: i64) -> Result<Self> {
        let items = match self {
            Self::Choice(choice) => return choice.map(|base| base.slice(start, end, step)),
            Self::Table(_) => return Err(self.expected("a list").help("slice its `keys(...)` or its `values(...)`")),
            Self::Text(text) => {
                let chars = Self::List(self.item_list()?).slice(start, end, step)?;
                let mut sliced = String::with_capacity(text.len());
                chars.items()?.for_each(|c| c.write(&mut sliced, usize::MAX));
                return Ok(Self::from(&*sliced));
            }
            _ => self.items()?,
        };
        let len = items.len() as i64;
        let (first, last) = if step < 0 { (len - 1, -1) } else { (0, len) };
        let place = |index: i64| if index < 0 { index + len } else { index }.clamp(first.min(last), first.max(last));
        let positions = Range::new(start.map_or(first, place), end.map_or(last, place), step)?;
        if let (Self::List(list), Some(positions)) = (self, positions.as_interval()) {
            return Ok(List::new(list.items()[positions.0 as usize..=positions.1 as usize].into()).into());
        }
        let picked = positions.items().map(|position| Ok(items.clone().nth(position.size()?).unwrap_or_default()));
        List::try_from_iter(picked).map(Self::from)
    }
}
