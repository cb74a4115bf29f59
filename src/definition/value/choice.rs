//! Values that variables choose among. An operation on a choice is that operation on each of its cases.

use std::cell::OnceCell;
use std::rc::Rc;

use smallvec::SmallVec;

use super::{List, NODE_BYTES, Value};
use crate::definition::budget;
use crate::definition::fault::Result;
use crate::definition::limits::ITEMS;
use crate::expr::Expr;
use crate::model::Solution;

/// Distinct values, each with the condition under which it is the one. No two conditions hold at once.
pub(in crate::definition) struct Choice {
    conditions: Vec<Expr>,
    values: Rc<List>,
    /// Whether one of the conditions always holds. Where none does, the choice is undefined.
    total: bool,
    expr: OnceCell<Expr>,
    is_number: OnceCell<bool>,
    is_shape: OnceCell<bool>,
}

impl Choice {
    /// The choice among distinct `values` by `conditions`, of which exactly one holds.
    pub fn among(conditions: Vec<Expr>, values: Rc<List>) -> Value {
        Self::value(conditions, values, true)
    }

    fn value(conditions: Vec<Expr>, values: Rc<List>, total: bool) -> Value {
        let (expr, is_number, is_shape) = Default::default();
        Value::Choice(Rc::new(Self { conditions, values, total, expr, is_number, is_shape }))
    }

    /// The simplest value that is each case's value under that case's condition.
    pub fn of_cases(cases: Vec<(Expr, Value)>, mut total: bool) -> Result<Value> {
        let mut flat = Vec::with_capacity(cases.len());
        for (condition, value) in cases {
            match value {
                _ if condition.as_constant() == Some(0) => {}
                Value::Choice(inner) => {
                    total &= inner.total;
                    budget::need(ITEMS.check(flat.len() + inner.values.len())? * NODE_BYTES);
                    budget::poll(inner.values.len())?;
                    flat.extend(inner.cases().map(|(also, value)| (condition.clone() & also.clone(), value.clone())));
                }
                _ => flat.push((condition, value)),
            }
        }
        let is_boolean = |value: &Value| match value {
            Value::Expr(expr) => expr.is_boolean(),
            _ => matches!(value, Value::Bool(_)),
        };
        let values = || flat.iter().map(|(_, value)| value);
        if total && values().any(is_boolean) && values().all(|value| is_boolean(value) || *value == Value::Int(0)) {
            return any_case(flat.iter().map(|(condition, value)| Ok((condition, value.truth()?))), true);
        }
        if values().any(Value::is_variable) && values().all(Value::is_number) {
            return cases_expr(flat.iter().map(|(condition, value)| (condition, value))).map(Value::from);
        }
        let written = Rc::new(List::try_from_iter(values().cloned().map(Ok))?);
        let values = written.distinct();
        if let ([only], true) = (values.items(), total) {
            return Ok(only.clone());
        }
        let conditions = if values.len() == flat.len() {
            flat.into_iter().map(|(condition, _)| condition).collect()
        } else {
            let mut ways = vec![SmallVec::<[Expr; 4]>::new(); values.len()];
            for (condition, value) in flat {
                values.position(&value).into_iter().for_each(|position| ways[position].push(condition.clone()));
            }
            ways.into_iter().map(Expr::any).collect()
        };
        Ok(Self::value(conditions, values, total))
    }

    /// Charges, before it is done, for an operation on each case of this with each case of `other`.
    pub fn cross(&self, other: &Value) -> Result<&Self> {
        if let Value::Choice(other) = other {
            let cases = ITEMS.check(self.values.len() * other.values.len())?;
            budget::need(cases * NODE_BYTES);
            budget::poll(cases)?;
        }
        Ok(self)
    }

    pub fn values(&self) -> &Rc<List> {
        &self.values
    }

    pub fn cases(&self) -> impl Iterator<Item = (&Expr, &Value)> {
        budget::note(self.conditions.len());
        self.conditions.iter().zip(self.values.items())
    }

    pub fn is_number(&self) -> bool {
        *self.is_number.get_or_init(|| self.values.items().iter().all(Value::is_number))
    }

    pub fn is_total(&self) -> bool {
        self.total
    }

    pub fn is_shape(&self) -> bool {
        *self.is_shape.get_or_init(|| self.values.items().iter().all(|value| value.as_shape().is_some()))
    }

    pub fn expr(&self) -> Result<Expr> {
        match self.expr.get() {
            Some(expr) => Ok(expr.clone()),
            None => cases_expr(self.cases()).map(|expr| self.expr.get_or_init(|| expr).clone()),
        }
    }

    /// Maps every case. An error in any of them is the result.
    pub fn map_all(&self, mut map: impl FnMut(&Value) -> Result<Value>) -> Result<Value> {
        let cases = self.cases().map(|(condition, value)| Ok((condition.clone(), map(value)?.charged()?)));
        Self::of_cases(cases.collect::<Result<_>>()?, self.total)
    }

    /// Maps the cases, and is undefined in those for which `map` is.
    pub fn map(&self, mut map: impl FnMut(&Value) -> Result<Value>) -> Result<Value> {
        let mut cases = Vec::with_capacity(self.conditions.len());
        for (condition, value) in self.cases() {
            match map(value) {
                Ok(value) => cases.push((condition.clone(), value.charged()?)),
                Err(fault) if fault.is_undefined() => {}
                Err(fault) => return Err(fault),
            }
        }
        let total = self.total && cases.len() == self.conditions.len();
        Self::of_cases(cases, total)
    }

    /// Whether the chosen value passes `test`, which gives a Boolean. False where the choice is undefined.
    pub fn test(&self, mut test: impl FnMut(&Value) -> Result<Value>) -> Result<Value> {
        any_case(self.cases().map(|(condition, value)| Ok((condition, test(value)?.charged()?))), self.total)
    }

    /// Whether the choice is, or is not, the constant `value`. Its own values must be constants.
    pub fn is(&self, value: &Value, wanted: bool) -> Result<Value> {
        if !wanted && !self.total {
            return self.test(|other| Ok(Value::Bool(other != value)));
        }
        let equal = self.values.position(value).map_or(Value::Bool(false), |case| self.conditions[case].clone().into());
        if wanted { Ok(equal) } else { equal.not() }
    }

    /// Whether the chosen shape holds `point`. Its own values must be shapes.
    pub fn covers(&self, point: &Value) -> Value {
        Expr::any(self.values.holders(point).iter().map(|&case| self.conditions[case as usize].clone())).into()
    }
}

impl Value {
    /// The constant that this is in `solution`. What is undefined there is `none`.
    pub fn in_solution(&self, solution: &Solution) -> Result<Self> {
        match self {
            Self::Expr(expr) => Ok(solution.evaluate(expr).map_or(Self::None, Self::Int)),
            Self::Choice(choice) => {
                let chosen = choice.cases().find(|(condition, _)| solution.evaluate(condition) == Some(1));
                chosen.map_or(Ok(Self::None), |(_, value)| value.in_solution(solution))
            }
            _ if self.is_constant() => Ok(self.clone()),
            Self::Table(table) => table.map(|value| value.in_solution(solution)),
            _ => List::try_from_iter(self.members().map(|item| item.in_solution(solution))).map(Self::from),
        }
    }
}

fn cases_expr<'a>(cases: impl Iterator<Item = (&'a Expr, &'a Value)>) -> Result<Expr> {
    let cases = cases.map(|(condition, value)| Ok((condition.clone(), value.expr()?)));
    Ok(Expr::cases(cases.collect::<Result<Vec<_>>>()?))
}

/// Whether some case's condition and Boolean both hold.
fn any_case<'a>(cases: impl Iterator<Item = Result<(&'a Expr, Value)>>, total: bool) -> Result<Value> {
    let (mut ways, mut always) = (SmallVec::<[Expr; 8]>::new(), total);
    for case in cases {
        let (condition, holds) = case?;
        always &= matches!(holds, Value::Bool(true));
        match holds {
            Value::Bool(true) => ways.push(condition.clone()),
            Value::Expr(also) => ways.push(condition.clone() & also),
            _ => {}
        }
    }
    Ok(if always { Value::Bool(true) } else { Expr::any(&ways).into() })
}
