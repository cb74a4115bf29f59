//! Comprehensions, and going through the values of an expression without making a list of them.

use std::borrow::{Borrow, Cow};
use std::ops::ControlFlow;
use std::rc::Rc;

use super::geometry::meeting;
use super::operations::Indexed;
use super::{MANY, Machine, Purpose};
use crate::definition::fault::{At, Result, Span, fail};
use crate::definition::limits::ITEMS;
use crate::definition::phrases::counted;
use crate::definition::syntax::{Node, Op, Target};
use crate::definition::value::{Absent, Growing, Items, List, Table, Value};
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
        self.for_items(target, value.items().at(operand.span)?, operand.span, inner, guard, body)
    }

    /// Binds `target` to each of `items`, which stand at `span`, and goes on with the `inner` clauses.
    #[inline]
    pub(super) fn for_items(
        &mut self,
        target: &Target,
        items: Items,
        span: Span,
        inner: &[Node],
        guard: Option<&Expr>,
        body: &mut impl FnMut(&mut Self, Option<&Expr>) -> Flow,
    ) -> Flow {
        for item in items {
            self.budget.spend(1).at(span)?;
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
        self.each_value_for(Purpose::Search, node, sink)
    }

    /// As [`each_value`](Self::each_value), and refuses at once what is too long for the `purpose`.
    pub fn each_value_for(
        &mut self,
        purpose: Purpose,
        node: &Node,
        sink: &mut dyn FnMut(&Value) -> Flow,
    ) -> Result<Option<Value>> {
        let whole = match (&node.op, &node.operands[..]) {
            (Op::ListFor, [clauses @ .., item]) => {
                let mut made = 0..;
                let mut body = |machine: &mut Self, _: Option<&Expr>| {
                    if purpose == Purpose::Keep {
                        machine.expect_items(clauses, made.next().unwrap_or(0)).at(node.span)?;
                    }
                    sink(&machine.eval(item)?).at(item.span)
                };
                return self.for_purpose(purpose, clauses, None, &mut body).map(|()| None);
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
            Value::Range(range) if purpose != Purpose::Search => {
                let length = range.items().len();
                if purpose == Purpose::Keep { ITEMS.check(length).map(drop) } else { self.budget.afford(length as u64) }
                    .and_then(|()| self.pour(range.items(), sink))
            }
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
        self.for_purpose(Purpose::Keep, clauses, None, &mut |machine, _| {
            machine.expect_items(clauses, list.len())?;
            list.push(machine.eval(&item[0])?).and(GO_ON)
        })?;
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
        self.for_purpose(Purpose::Keep, clauses, None, &mut |machine, _| {
            machine.expect_items(clauses, keys.len())?;
            keys.push(machine.key(&entry[0])?)?;
            values.push(machine.eval(&entry[1])?).and(GO_ON)
        })?;
        Ok(Table::with_repeats(keys.finish(), values.finish(), absent).into())
    }

    /// Looks ahead once in a loop that makes an item for each binding, and has `made` so many.
    #[inline]
    pub(super) fn expect_items(&mut self, clauses: &[Node], made: usize) -> Result<()> {
        if made == MANY { self.foresee(clauses, ITEMS, 0, None) } else { Ok(()) }
    }

    /// `{k: value for k in keys}`, which shares the list of keys and so its index.
    fn tabulate(&mut self, keys: Rc<List>, target: &Target, value: &Node, absent: Absent) -> Result<Value> {
        let mut values = Growing::with_capacity(keys.len())?;
        for key in keys.items() {
            self.bind(target, key.clone())?;
            self.budget.spend(1)?;
            values.push(self.eval(value)?)?;
        }
        Ok(Table::new(keys, values.finish(), absent).into())
    }
}
