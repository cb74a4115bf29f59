//! `flood(start, through)`: the cells that can be reached from some points.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use super::Machine;
use super::geometry::points;
use crate::definition::fault::{At, Result};
use crate::definition::syntax::{Node, Op, Target};
use crate::definition::value::{Shape, Value};

/// `start`, and the cells of `through` that a path within `through` joins to it.
///
/// If `through` is written `[c for c in cells if ...]`, its filters are tried only on the cells that
/// the flood meets, so a small flood is cheap on a large board.
pub(super) fn flood(machine: &mut Machine, arguments: &[Node]) -> Result<Value> {
    let mut reached = points(&machine.eval(&arguments[0])?).at(arguments[0].span)?;
    let (source, filtering) =
        as_filter(&arguments[1]).map_or((&arguments[1], None), |(source, rest)| (source, Some(rest)));
    let candidates = machine.constant_items(source)?;
    let board = machine.board()?;
    board.size()?;
    let steps = board.steps();
    let mut met = FxHashSet::with_capacity_and_hasher(56, Default::default());
    met.extend(reached.iter().copied());
    let mut next = 0;
    while let Some(&near) = reached.get(next) {
        next += 1;
        machine.budget.spend(steps.len())?;
        for far in steps.iter().map(|&step| near.step(step)) {
            if candidates.position_of_point(far).is_none() || !met.insert(far) {
                continue;
            }
            let passes = match filtering {
                Some((name, filters)) => {
                    machine.bind(name, Value::Point(far))?;
                    machine.for_each(filters, &mut |_| Ok(ControlFlow::Break(())))?.is_break()
                }
                None => true,
            };
            reached.extend(passes.then_some(far));
        }
    }
    Ok(Shape::of(reached))
}

/// The list, the name and the filters of a comprehension that only picks items from one list.
fn as_filter(node: &Node) -> Option<(&Node, (&Target, &[Node]))> {
    let (Op::ListFor, [first, filters @ .., item]) = (&node.op, &node.operands[..]) else { return None };
    let Op::For(name @ Target::Slot(slot)) = &first.op else { return None };
    let only_picks = matches!(item.op, Op::Local(read) if read == *slot)
        && filters.iter().all(|clause| matches!(clause.op, Op::Filter));
    only_picks.then(|| (&first.operands[0], (name, filters)))
}
