//! Refusing a loop that is sure to pass a limit, before it takes the time and the memory to get there.

use std::ops::ControlFlow;

use super::{Flow, GO_ON, Machine};
use crate::definition::fault::{At, Result};
use crate::definition::limits::Limit;
use crate::definition::syntax::{Node, Op};
use crate::definition::value::{Comparison, Value};
use crate::expr::Expr;

/// A loop that has made this many things is worth a count of how many it will make.
pub(in crate::definition) const MANY: usize = 1 << 18;

/// What is done with the values of a loop.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::definition) enum Purpose {
    /// Any of them may end the loop.
    Search,
    /// All of them are looked at.
    Total,
    /// All of them are kept.
    Keep,
}

type Size<'s, 'a> = dyn Fn(&mut Machine<'a>) -> Result<usize> + 's;

impl<'a> Machine<'a> {
    /// As [`for_each_where`](Self::for_each_where). Unless it is a search, each binding of the first few `for`s
    /// is sure to take a step, whatever the filters after them say.
    #[inline]
    pub(in crate::definition) fn for_purpose(
        &mut self,
        purpose: Purpose,
        clauses: &[Node],
        guard: Option<&Expr>,
        body: &mut impl FnMut(&mut Self, Option<&Expr>) -> Flow,
    ) -> Result<()> {
        let ([Node { op: Op::For(target), operands, .. }, inner @ ..], false) = (clauses, purpose == Purpose::Search)
        else {
            return self.for_each_where(clauses, guard, body).map(drop);
        };
        let (first, span) = (self.operand(&operands[0])?, operands[0].span);
        let items = first.items().at(span)?;
        let mut steps = items.len() as u64;
        for clause in inner {
            let (Op::For(_), Op::Global(global), 1..) = (&clause.op, &clause.operands[0].op, steps) else { break };
            let length = self.global(*global).and_then(|list| Ok(list.items()?.len())).at(clause.operands[0].span)?;
            steps = steps.saturating_mul(length as u64);
        }
        self.budget.afford(steps).at(span)?;
        self.for_items(target, items, span, inner, guard, body).map(drop)
    }

    /// How many terms `node` has, as a list or as an expression, or 0 if only making it would tell.
    pub(in crate::definition) fn least_length(&mut self, node: &Node) -> Result<usize> {
        match (&node.op, &node.operands[..]) {
            (Op::ListFor, [Node { op: Op::For(_), operands, .. }, _]) => self.least_length(&operands[0]),
            (Op::Global(_) | Op::Local(_), _) => Ok(match &*self.operand(node)? {
                Value::Expr(term) => term.node().map_or(1, |node| node.size as usize),
                other => other.items().map_or(0, |items| items.len()),
            }),
            (Op::Compare(comparisons), [a, b]) if !matches!(comparisons[0], Comparison::In | Comparison::NotIn) => {
                let mut is_term = |side: &Node| {
                    matches!(side.op, Op::Global(_)) && matches!(self.operand(side).as_deref(), Ok(Value::Expr(_)))
                };
                [a, b].into_iter().find(|side| is_term(side)).map_or(Ok(0), |side| self.least_length(side))
            }
            (Op::Subscript, [base, keys]) if matches!(keys.op, Op::Global(_) | Op::Local(_)) => {
                let (base, keys) = (self.operand(base)?, self.operand(keys)?);
                Ok(if base.gathers(&keys) { keys.items()?.len() } else { 0 })
            }
            _ => Ok(0),
        }
    }

    /// Fails if `earlier` and the `size` of each binding of `clauses` come to more than `limit`. Without `size`,
    /// each counts one. The loop may be under way: its names keep their values.
    #[cold]
    pub(in crate::definition) fn foresee(
        &mut self,
        clauses: &[Node],
        limit: Limit,
        earlier: usize,
        size: Option<&Size<'_, 'a>>,
    ) -> Result<()> {
        let (stack, mut total) = (self.stack.clone(), earlier);
        let (outer, last) = match (clauses, size) {
            ([outer @ .., Node { op: Op::For(_), operands, .. }], None) => (outer, Some(&operands[0])),
            _ => (clauses, None),
        };
        let budget = self.budget.rehearsal();
        let budget = std::mem::replace(&mut self.budget, budget);
        let counted = self.for_each(outer, &mut |machine| {
            total = total.saturating_add(match (last, size) {
                (Some(list), _) => machine.operand(list)?.items()?.len(),
                (None, size) => size.map_or(Ok(1), |size| size(machine))?,
            });
            if limit.check(total).is_ok() { GO_ON } else { Ok(ControlFlow::Break(())) }
        });
        (self.stack, self.budget) = (stack, budget);
        match counted {
            Err(fault) if fault.is_stop() => Err(fault),
            // The loop itself will come to any other fault, and can say more about it.
            _ => limit.check(total).map(drop),
        }
    }
}
