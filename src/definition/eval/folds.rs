//! The functions that reduce many values to one, and work on variables as on constants.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::builtin::{Builtin, Run};
use super::{Flow, GO_ON, Machine, Purpose};
use crate::definition::budget;
use crate::definition::fault::{At, Result, fail};
use crate::definition::limits::ITEMS;
use crate::definition::syntax::{Node, Op};
use crate::definition::value::{Operator, Value};
use crate::expr::Expr;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fold {
    Sum,
    Product,
    Min,
    Max,
    Any,
    All,
    Leading,
}

pub(super) const FOLDS: &[Builtin] = &[
    Builtin::new("sum", "values", Run::Fold(Fold::Sum)),
    Builtin::new("product", "values", Run::Fold(Fold::Product)),
    Builtin::new("min", "values, ...", Run::Fold(Fold::Min)),
    Builtin::new("max", "values, ...", Run::Fold(Fold::Max)),
    Builtin::new("any", "values", Run::Fold(Fold::Any)),
    Builtin::new("all", "values", Run::Fold(Fold::All)),
    Builtin::new("leading", "values", Run::Fold(Fold::Leading)),
];

impl Fold {
    fn is_logical(self) -> bool {
        matches!(self, Self::Any | Self::All | Self::Leading)
    }

    /// Whether it has a value that changes nothing, to stand in for one that a filter drops.
    fn can_skip(self) -> bool {
        matches!(self, Self::Sum | Self::Product | Self::Any | Self::All)
    }

    /// `value` where `guard` holds, and elsewhere what changes nothing.
    fn only_if(self, guard: &Expr, value: &Value) -> Result<Value> {
        Ok(Value::from(match self {
            Self::Any => guard & value.condition()?,
            Self::All => !guard | value.condition()?,
            _ => Expr::select(guard, value.expr()?, self == Self::Product),
        }))
    }
}

/// A fold that is under way. The constants are folded at once, and the rest at the end.
struct Folding {
    fold: Fold,
    constant: Option<Value>,
    open: SmallVec<[Expr; 8]>,
}

impl Folding {
    fn new(fold: Fold) -> Self {
        Self { fold, constant: None, open: SmallVec::new() }
    }

    #[inline]
    fn add(&mut self, value: &Value) -> Flow {
        let term = match value {
            // `any` and `all` take the truth of a term themselves.
            Value::Expr(term) if self.fold != Fold::Leading => term.clone(),
            _ if self.fold.is_logical() => match value.truth()? {
                Value::Expr(term) => term,
                truth => return self.add_constant(truth),
            },
            Value::Choice(choice) => choice.expr()?,
            _ => return self.add_constant(value.clone()),
        };
        self.open.push(term);
        budget::need(self.open.len() * size_of::<Expr>());
        ITEMS.check(self.open.len()).and(GO_ON)
    }

    fn add_constant(&mut self, value: Value) -> Flow {
        let so_far = |start: i64| self.constant.as_ref().and_then(Value::as_int).unwrap_or(start);
        let is_true = matches!(value, Value::Bool(true));
        self.constant = Some(match self.fold {
            Fold::Sum => Value::Int(Operator::Add.on_ints(so_far(0), value.int()?)?),
            Fold::Product => Value::Int(Operator::Multiply.on_ints(so_far(1), value.int()?)?),
            Fold::Min | Fold::Max => {
                let best = self.constant.as_ref().unwrap_or(&value);
                let order = value.constant()?.order(best)?;
                if order.is_lt() == (self.fold == Fold::Min) { value } else { best.clone() }
            }
            Fold::Leading if is_true && self.open.is_empty() => Value::Int(so_far(0) + 1),
            Fold::Leading if is_true => {
                return ITEMS.check(self.open.len()).map(|_| self.open.push(true.into())).and(GO_ON);
            }
            Fold::Leading => return Ok(ControlFlow::Break(())),
            _ if is_true == (self.fold == Fold::All) => return GO_ON,
            _ => {
                (self.constant, self.open) = (Some(value), SmallVec::new());
                return Ok(ControlFlow::Break(()));
            }
        });
        GO_ON
    }

    fn finish(&mut self) -> Result<Value> {
        let (fold, constant, open) = (self.fold, self.constant.take(), &mut self.open);
        if open.is_empty() {
            return Ok(match (constant, fold) {
                (Some(value), _) => value,
                (None, Fold::Sum | Fold::Leading) => Value::Int(0),
                (None, Fold::Product) => Value::Int(1),
                (None, Fold::Any | Fold::All) => Value::Bool(fold == Fold::All),
                (None, Fold::Min | Fold::Max) => fail!("there is no least or greatest of no values"),
            });
        }
        if fold == Fold::Leading {
            *open = smallvec::smallvec![Expr::leading(open.drain(..))];
        }
        open.extend(constant.map(|value| value.expr()).transpose()?);
        let open = open.iter();
        Ok(Value::from(match fold {
            Fold::Sum | Fold::Leading => Expr::sum(open),
            Fold::Product => Expr::product(open),
            Fold::Min => Expr::min(open),
            Fold::Max => Expr::max(open),
            Fold::Any => Expr::any(open),
            Fold::All => Expr::all(open),
        }))
    }
}

impl Machine<'_> {
    pub(super) fn fold(&mut self, fold: Fold, arguments: &[Node]) -> Result<Value> {
        let mut folding = Folding::new(fold);
        let purpose = if fold.is_logical() { Purpose::Search } else { Purpose::Total };
        if let [Node { op: Op::ListFor, operands, .. }] = arguments
            && let [clauses @ .., item] = &operands[..]
            && fold.can_skip()
        {
            self.for_purpose(purpose, clauses, Some(&true.into()), &mut |machine, guard| {
                let value = machine.eval(item)?;
                match guard.filter(|guard| guard.as_constant() != Some(1)) {
                    Some(guard) => fold.only_if(guard, &value).and_then(|value| folding.add(&machine.made(value)?)),
                    None => folding.add(&value),
                }
                .at(item.span)
            })?;
        } else if let [values] = arguments {
            if let Some(other) = self.each_value_for(purpose, values, &mut |value| folding.add(value))? {
                return fold_chosen(fold, &other).at(values.span);
            }
        } else {
            for argument in arguments {
                _ = folding.add(&self.eval(argument)?).at(argument.span)?;
            }
        }
        self.made(folding.finish()?)
    }
}

/// Folds a list that variables choose.
fn fold_chosen(fold: Fold, list: &Value) -> Result<Value> {
    if let Value::Choice(choice) = list {
        return choice.map(|list| fold_chosen(fold, list));
    }
    let mut folding = Folding::new(fold);
    for value in list.value_list()?.items() {
        budget::poll(1)?;
        if folding.add(value)?.is_break() {
            break;
        }
    }
    folding.finish()
}
