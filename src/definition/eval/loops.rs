//! Comprehensions, and going through the values of an expression without making a list of them.

use std::borrow::{Borrow, Cow};
use std::ops::ControlFlow;
use std::rc::Rc;

use super::Machine;
use super::geometry::meeting;
use super::operations::Indexed;
use crate::definition::fault::{At, Result, counted, fail};
use crate::definition::limits::{Budget, ITEMS};
use crate::definition::syntax::{Node, Op, Target};
use crate::definition::value::{Absent, Bulk, List, ListItems, Table, Value};
use crate::expr::Expr;

pub(in crate::definition) type Flow = Result<ControlFlow<()>>;
pub(in crate::definition) const GO_ON: Flow = Ok(ControlFlow::Continue(()));

impl Machine<'_> {
    /// Runs `body` for each binding of the names in `clauses`.
    pub fn for_each(&mut self, clauses: &[Node], body: &mut dyn FnMut(&mut Self) -> Flow) -> Flow {
        self.for_each_where(clauses, None, &mut |machine, _| body(machine))
    }

    /// As [`for_each`](Self::for_each). Given a `guard`, filters may depend on variables: they are
    /// added to it, and `body` is told under what condition its binding counts.
    #[inline]
    pub(super) fn for_each_where(
        &mut self,
        clauses: &[Node],
        guard: Option<&Expr>,
        body: &mut impl FnMut(&mut Self, Option<&Expr>) -> Flow,
    ) -> Flow {
        let Some((clause, inner)) = clauses.split_first() else { return body(self, guard) };
        let operand = &clause.operands[0];
        let value = self.operand(operand)?;
        let Op::For(target) = &clause.op else {
            return match (value.truth().at(operand.span)?, guard) {
                (Value::Bool(true), _) => self.for_each_where(inner, guard, body),
                (Value::Bool(false), _) => GO_ON,
                (Value::Expr(filter), Some(guard)) => self.for_each_where(inner, Some(&(guard & filter)), body),
                (other, _) => Err(other.expected("a constant filter").at(operand.span).help(
                    "to filter on variables, use `when`, or put the loop straight in `sum`, `product`, `any` or `all`",
                )),
            };
        };
        for item in value.items().at(operand.span)? {
            self.budget.spend(1).at(operand.span)?;
            self.bind(target, item)?;
            let flow = if inner.is_empty() { body(self, guard) } else { self.for_each_where(inner, guard, body) };
            if flow?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        GO_ON
    }

    #[inline]
    pub fn bind(&mut self, target: &Target, value: Value) -> Result<()> {
        match target {
            Target::Slot(slot) => {
                let slot = self.base + slot;
                if slot >= self.stack.len() {
                    self.stack.resize(slot + 1, Value::None);
                }
                self.stack[slot] = value;
                Ok(())
            }
            Target::Unpack(parts, span) => self.unpack(parts, &value).at(*span),
        }
    }

    fn unpack(&mut self, parts: &[Target], value: &Value) -> Result<()> {
        if let (Value::Point(point), [_, _]) = (value, parts) {
            return parts.iter().zip(point.coordinates()).try_for_each(|(part, item)| self.bind(part, item));
        }
        match value.items() {
            Ok(items) if items.len() == parts.len() => {
                parts.iter().zip(items).try_for_each(|(part, item)| self.bind(part, item))
            }
            _ => fail!("{} does not unpack into {}", value.describe(), counted(parts.len(), "name")),
        }
    }

    /// Hands `sink` each value of the list or table that `node` stands for. If that is neither,
    /// it is given back untouched.
    pub fn each_value(&mut self, node: &Node, sink: &mut dyn FnMut(&Value) -> Flow) -> Result<Option<Value>> {
        let whole = match (&node.op, &node.operands[..]) {
            (Op::ListFor, [clauses @ .., item]) => {
                return self.for_each(clauses, &mut |machine| sink(&machine.eval(item)?).at(item.span)).map(|_| None);
            }
            (Op::List, items) => {
                for item in items {
                    if sink(&self.eval(item)?).at(item.span)?.is_break() {
                        break;
                    }
                }
                return Ok(None);
            }
            (Op::Subscript, [base, subscript]) => {
                let indexed = self.indexed(base)?;
                if let Some(table) = indexed.as_table()
                    && let Some(place) = self.place_among(table, subscript)?
                {
                    let met = meeting(table.keys(), &place).at(subscript.span)?;
                    return self.pour(met.iter().map(|&key| &table.values().items()[key as usize]), sink).at(node.span);
                }
                let keys = self.operand(subscript)?;
                if indexed.base.gathers(&keys) && keys.is_constant() {
                    return self.gather(&indexed, &keys, sink).map(|()| None).at(node.span);
                }
                Cow::Owned(self.look_up(&indexed, &keys).at(node.span)?)
            }
            _ => self.operand(node)?,
        };
        match &*whole {
            Value::List(list) => self.pour(list.items().iter(), sink),
            Value::Table(table) => self.pour(table.values().items().iter(), sink),
            Value::Edge(_) | Value::Shape(_) | Value::Range(_) | Value::Text(_) => self.pour(whole.items()?, sink),
            _ => Ok(Some(whole.into_owned())),
        }
        .at(node.span)
    }

    /// The `p` of `table[at(table, p)]`, whose values are found by position, with no key looked up.
    fn place_among(&mut self, table: &Table, subscript: &Node) -> Result<Option<Value>> {
        if let (Op::Builtin(builtin, _), [Node { op: Op::Global(shapes), .. }, place]) =
            (&subscript.op, &subscript.operands[..])
            && builtin.name == "at"
            && self.global(*shapes)?.item_list().is_ok_and(|shapes| Rc::ptr_eq(&shapes, table.keys()))
        {
            return self.eval(place).map(|place| Some(place).filter(Value::is_constant));
        }
        Ok(None)
    }

    fn gather(&mut self, indexed: &Indexed, keys: &Value, sink: &mut dyn FnMut(&Value) -> Flow) -> Result<()> {
        let table = indexed.as_table();
        for key in keys.items()? {
            self.budget.spend(1)?;
            let flow = match table.and_then(|table| table.get(&key)) {
                Some(value) => sink(value),
                None => sink(&indexed.get(&key)?),
            };
            if flow?.is_break() {
                break;
            }
        }
        Ok(())
    }

    #[inline]
    fn pour(
        &mut self,
        values: impl Iterator<Item = impl Borrow<Value>>,
        sink: &mut dyn FnMut(&Value) -> Flow,
    ) -> Result<Option<Value>> {
        for value in values {
            self.budget.spend(1)?;
            if sink(value.borrow())?.is_break() {
                break;
            }
        }
        Ok(None)
    }

    pub(super) fn list_comprehension(&mut self, operands: &[Node]) -> Result<Value> {
        let (clauses, item) = operands.split_at(operands.len() - 1);
        let mut list = Growing::default();
        _ = self.for_each(clauses, &mut |machine| list.push(machine.eval(&item[0])?, &mut machine.budget))?;
        Ok(list.finish().into())
    }

    pub(super) fn table_comprehension(&mut self, operands: &[Node], absent: Absent) -> Result<Value> {
        let (clauses, entry) = operands.split_at(operands.len() - 2);
        if let ([clause], Op::Local(key)) = (clauses, &entry[0].op)
            && matches!(clause.op, Op::For(Target::Slot(slot)) if slot == *key)
        {
            let keys = self.constant_items(&clause.operands[0])?.distinct();
            return self.tabulate(keys, &Target::Slot(*key), &entry[1], absent);
        }
        let (mut keys, mut values) = (Growing::default(), Growing::default());
        _ = self.for_each(clauses, &mut |machine| {
            _ = keys.push(machine.key(&entry[0])?, &mut machine.budget)?;
            values.push(machine.eval(&entry[1])?, &mut machine.budget)
        })?;
        Ok(Table::with_repeats(keys.finish(), values.finish(), absent).into())
    }

    /// `{k: value for k in keys}`, which shares the list of keys and so its index.
    fn tabulate(&mut self, keys: Rc<List>, target: &Target, value: &Node, absent: Absent) -> Result<Value> {
        let mut values = Growing::with_capacity(keys.len());
        for key in keys.items() {
            self.bind(target, key.clone())?;
            _ = values.push(self.eval(value)?, &mut self.budget)?;
        }
        Ok(Table::new(keys, values.finish(), absent).into())
    }
}

/// A list that is checked against the limits as it grows.
#[derive(Default)]
pub(super) struct Growing {
    items: ListItems,
    bulk: Bulk,
}

impl Growing {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { items: ListItems::with_capacity(capacity), bulk: Bulk::default() }
    }

    #[inline]
    pub fn push(&mut self, item: Value, budget: &mut Budget) -> Flow {
        self.bulk.add(&item);
        self.items.push(item);
        ITEMS.check(self.items.len())?;
        self.bulk.check()?;
        let headers = if self.bulk.has_lists { self.items.len() * size_of::<List>() } else { 0 };
        budget.spend_with(1, self.bulk.size * size_of::<Value>() + headers)?;
        GO_ON
    }

    pub fn finish(self) -> List {
        List::with_bulk(self.items, self.bulk)
    }
}
