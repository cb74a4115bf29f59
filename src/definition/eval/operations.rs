//! What each kind of node evaluates to.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::Machine;
use crate::definition::fault::{At, Result};
use crate::definition::syntax::{Mentions, Node, Op};
use crate::definition::value::{Absent, Choice, Comparison, List, Operator, Table, Value};
use crate::expr::Expr;

impl<'a> Machine<'a> {
    /// Each arm is a call, to keep the frame of this recursion small.
    pub(super) fn eval_operation(&mut self, node: &Node) -> Result<Value> {
        self.budget.spend(1)?;
        let operands = &node.operands[..];
        match &node.op {
            Op::Bool(value) => Ok(Value::Bool(*value)),
            Op::Int(_) | Op::Point(_) | Op::Local(_) => self.eval(node),
            Op::Text(text) => Ok(Value::Text(text.clone())),

            Op::Global(global) => self.global(*global).cloned(),
            Op::List => self.list(operands),
            Op::Table(mentions) => self.table(operands, mentions),
            Op::ListFor => self.list_comprehension(operands),
            Op::TableFor(mentions) => self.table_comprehension(operands, self.absent(mentions)),
            Op::Negate | Op::Not | Op::Row | Op::Col => self.unary(&node.op, &operands[0]),
            Op::Arithmetic(operators) => self.arithmetic(operators, operands),
            Op::Compare(comparisons) => self.compare(comparisons, operands),
            Op::And => self.logic(operands, false),
            Op::Or => self.logic(operands, true),
            Op::If => self.conditional(&operands[1], &operands[0], &operands[2]),
            Op::Subscript => self.subscript(&operands[0], &operands[1]),
            Op::Slice => self.slice(operands),
            Op::Call(function, slots) => self.call(*function, operands, *slots),
            Op::Plugin(function, slots) => self.call_plugin(function, operands, *slots),
            Op::Builtin(builtin, slots) => self.call_builtin(builtin, operands, *slots),
            // A clause has no value of its own.
            Op::None | Op::For(_) | Op::Filter => Ok(Value::None),
        }
    }

    fn list(&mut self, items: &[Node]) -> Result<Value> {
        List::try_from_iter(items.iter().map(|item| self.eval(item))).map(Value::from)
    }

    fn absent(&self, mentions: &Mentions) -> Absent {
        if mentions.0.iter().any(|&global| self.globals[global].varies) { Absent::Zero } else { Absent::Error }
    }

    fn table(&mut self, operands: &[Node], mentions: &Mentions) -> Result<Value> {
        let keys = List::try_from_iter(operands.iter().step_by(2).map(|key| self.key(key)))?;
        let values = List::try_from_iter(operands.iter().skip(1).step_by(2).map(|value| self.eval(value)))?;
        Ok(Table::with_repeats(keys, values, self.absent(mentions)).into())
    }

    pub(super) fn key(&mut self, node: &Node) -> Result<Value> {
        let key = self.eval(node)?;
        if key.is_constant() { Ok(key) } else { Err(key.expected("a constant key").at(node.span)) }
    }

    fn unary(&mut self, op: &Op, operand: &Node) -> Result<Value> {
        fn coordinate(value: &Value, is_row: bool) -> Result<Value> {
            match value {
                Value::Choice(choice) => choice.map(|value| coordinate(value, is_row)),
                _ => value.point().map(|point| Value::Int(if is_row { point.row } else { point.col }.into())),
            }
        }
        let value = self.operand(operand)?;
        let result = match op {
            Op::Negate => value.negated(),
            Op::Not => value.not(),
            _ => coordinate(&value, matches!(op, Op::Row)),
        };
        self.made(result?)
    }

    /// Charges for a value that an operation has made.
    #[inline]
    pub(super) fn made(&mut self, value: Value) -> Result<Value> {
        value.hold();
        self.budget.spend(value.extent()).map(|()| value)
    }

    fn arithmetic(&mut self, operators: &[Operator], operands: &[Node]) -> Result<Value> {
        let mut total = self.with_operands([&operands[0], &operands[1]], |a, b, _| operators[0].apply(a, b))?;
        for (done, (&operator, operand)) in operators.iter().zip(&operands[1..]).enumerate().skip(1) {
            let (left, right) = (self.made(total)?, self.operand(operand)?);
            total = operator.apply(&left, &right).at(operands[0].span.to(operand.span))?;
            if matches!((&total, operator), (Value::Expr(_), Operator::Add | Operator::Subtract)) {
                return self.long_sum(total.expr()?, &operators[done + 1..], &operands[done + 2..]);
            }
        }
        self.made(total)
    }

    /// Adds many terms in one go, which takes linear time.
    fn long_sum(&mut self, first: Expr, signs: &[Operator], operands: &[Node]) -> Result<Value> {
        if signs.is_empty() {
            return self.made(first.into());
        }
        let mut terms = vec![(1, first)];
        for (&sign, operand) in signs.iter().zip(operands) {
            terms.push((if sign == Operator::Add { 1 } else { -1 }, self.eval(operand)?.expr().at(operand.span)?));
        }
        self.made(Expr::weighted_sum(terms).into())
    }

    fn compare(&mut self, comparisons: &[Comparison], operands: &[Node]) -> Result<Value> {
        if let ([comparison], [a, b]) = (comparisons, operands) {
            let holds = self.with_operands([a, b], |a, b, budget| {
                budget.spend(comparison.work(a, b))?;
                comparison.apply(a, b)
            })?;
            return if holds.is_variable() { self.made(holds) } else { Ok(holds) };
        }
        let (mut left, mut holds) = (self.operand(&operands[0])?, Value::Bool(true));
        for (&comparison, operand) in comparisons.iter().zip(&operands[1..]) {
            let right = self.operand(operand)?;
            self.budget.spend(comparison.work(&left, &right))?;
            let result = comparison.apply(&left, &right)?;
            holds = match holds {
                Value::Bool(true) => result,
                _ => (holds.condition()? & result.condition()?).into(),
            };
            if matches!(holds, Value::Bool(false)) {
                break;
            }
            left = right;
        }
        self.made(holds)
    }

    /// `or` if `decisive` is true, else `and`.
    fn logic(&mut self, operands: &[Node], decisive: bool) -> Result<Value> {
        let mut open = SmallVec::<[Expr; 4]>::new();
        for (position, operand) in operands.iter().enumerate() {
            let value = self.eval(operand)?;
            if open.is_empty() && position + 1 == operands.len() {
                return Ok(value);
            }
            match value.truth().at(operand.span)? {
                Value::Expr(condition) => open.push(condition),
                Value::Bool(truth) if truth == decisive => {
                    return Ok(if open.is_empty() { value } else { Value::Bool(truth) });
                }
                _ => {}
            }
        }
        self.made(if decisive { Expr::any(&open) } else { Expr::all(&open) }.into())
    }

    fn conditional(&mut self, condition: &Node, then: &Node, otherwise: &Node) -> Result<Value> {
        let condition = match self.eval(condition)?.truth().at(condition.span)? {
            Value::Expr(condition) => condition,
            Value::Bool(true) => return self.eval(then),
            _ => return self.eval(otherwise),
        };
        let (then, otherwise) = (self.eval(then)?, self.eval(otherwise)?);
        if then.is_number() && otherwise.is_number() {
            return self.made(Expr::select(condition, then.expr()?, otherwise.expr()?).into());
        }
        self.made(Choice::of_cases(vec![(condition.clone(), then), (!condition, otherwise)], true)?)
    }

    #[inline]
    pub(super) fn indexed(&mut self, node: &Node) -> Result<Indexed<'a>> {
        if let Op::Compare(comparisons) = &node.op
            && let [comparison] = comparisons[..]
            && !matches!(comparison, Comparison::In | Comparison::NotIn)
        {
            let (base, other) = (self.operand(&node.operands[0])?, self.eval(&node.operands[1])?);
            if matches!(*base, Value::Table(_)) && !matches!(other, Value::Table(_)) {
                return Ok(Indexed { base, test: Some((comparison, other)) });
            }
        }
        Ok(Indexed { base: self.operand(node)?, test: None })
    }

    fn subscript(&mut self, base: &Node, subscript: &Node) -> Result<Value> {
        if !matches!(base.op, Op::Compare(_)) {
            return self.with_operands([base, subscript], |base, key, budget| {
                budget.spend(base.subscript_work(key))?;
                if key.is_variable() {
                    budget.hold(base.extent() * 2 * size_of::<Expr>());
                }
                base.subscript(key)
            });
        }
        let (indexed, key) = (self.indexed(base)?, self.eval(subscript)?);
        self.look_up(&indexed, &key)
    }

    #[inline]
    pub(super) fn look_up(&mut self, indexed: &Indexed, key: &Value) -> Result<Value> {
        self.budget.spend(indexed.base.subscript_work(key))?;
        indexed.get(key)
    }

    fn slice(&mut self, operands: &[Node]) -> Result<Value> {
        let base = self.operand(&operands[0])?;
        let mut bound = |node: &Node| match self.eval(node)? {
            Value::None => Ok(None),
            value => value.int().map(Some).at(node.span),
        };
        let sliced = base.slice(bound(&operands[1])?, bound(&operands[2])?, bound(&operands[3])?.unwrap_or(1))?;
        self.made(sliced)
    }
}

/// What is being indexed. In `(table == k)[keys]`, only the values that are asked for are compared.
pub(super) struct Indexed<'a> {
    pub base: Cow<'a, Value>,
    test: Option<(Comparison, Value)>,
}

impl Indexed<'_> {
    /// The table, if it is read as it stands.
    pub fn as_table(&self) -> Option<&Table> {
        match (&self.test, &*self.base) {
            (None, Value::Table(table)) => Some(table),
            _ => None,
        }
    }
    #[inline]
    pub fn get(&self, key: &Value) -> Result<Value> {
        match (&self.test, &*self.base) {
            (Some((comparison, other)), Value::Table(table)) if key.is_constant() => {
                if table.gathers(key) && table.keys().len() > 0 {
                    return List::try_from_iter(key.items()?.map(|key| self.get(&key))).map(Value::from);
                }
                table.get(key).map_or_else(|| self.base.subscript(key), |value| comparison.apply(value, other))
            }
            (Some((comparison, other)), base) => comparison.apply(base, other)?.subscript(key),
            (None, base) => base.subscript(key),
        }
    }
}
