//! `goal` and `search`: what to look for, and where to look first.

use crate::definition::eval::Machine;
use crate::definition::fault::{At, Result};
use crate::definition::file::tree::Ron;
use crate::definition::syntax::{Node, Scope};
use crate::definition::value::Value;
use crate::expr::Expr;
use crate::model::{Branch, Goal, Pick, Try};

/// A goal whose objective is still an expression.
pub(in crate::definition) enum Aim {
    Any,
    First,
    All,
    Count,
    Minimize(Node),
    Maximize(Node),
}

pub(in crate::definition) struct Hint {
    pub on: Node,
    pick: Pick,
    value: Try,
}

impl Aim {
    pub(super) fn parse(ron: &Ron, scope: &mut Scope) -> Result<Self> {
        const KINDS: [&str; 6] = ["Any", "First", "All", "Count", "Minimize", "Maximize"];
        let mut objective = || scope.expression(ron.fields(["of"], [])?.0[0]);
        let plain = match KINDS[ron.variant("goal", &KINDS)?] {
            "Minimize" => return objective().map(Self::Minimize),
            "Maximize" => return objective().map(Self::Maximize),
            "First" => Self::First,
            "All" => Self::All,
            "Count" => Self::Count,
            _ => Self::Any,
        };
        ron.fields([], []).map(|_| plain)
    }

    pub fn evaluate(&self, machine: &mut Machine) -> Result<Goal> {
        let mut objective = |node: &Node| machine.eval(node)?.expr().at(node.span);
        Ok(match self {
            Self::Any => Goal::Any,
            Self::First => Goal::First,
            Self::All => Goal::All,
            Self::Count => Goal::Count,
            Self::Minimize(node) => Goal::Minimize(objective(node)?),
            Self::Maximize(node) => Goal::Maximize(objective(node)?),
        })
    }

    pub fn objective(&self) -> Option<&Node> {
        if let Self::Minimize(objective) | Self::Maximize(objective) = self { Some(objective) } else { None }
    }
}

impl Hint {
    pub(super) fn parse(ron: &Ron, scope: &mut Scope) -> Result<Self> {
        ron.variant("search hint", &["Branch"])?;
        let ([on], [pick, value]) = ron.fields(["on"], ["pick?", "value?"])?;
        let pick = pick.map_or(Ok(0), |pick| pick.variant("way to pick", &["InOrder", "Smallest"]))?;
        let value = value.map_or(Ok(0), |value| value.variant("value to try", &["Min", "Max", "Split"]))?;
        let (pick, value) = ([Pick::InOrder, Pick::Smallest][pick], [Try::Min, Try::Max, Try::Split][value]);
        Ok(Self { on: scope.expression(on)?, pick, value })
    }

    pub fn evaluate(&self, machine: &mut Machine) -> Result<Branch> {
        Ok(Branch { on: branches(&self.on, machine)?, pick: self.pick, value: self.value })
    }
}

/// What a hint branches on. A `OneOf` of other things than numbers stands for the position of its value.
fn branches(node: &Node, machine: &mut Machine) -> Result<Vec<Expr>> {
    let term = |value: &Value| match value {
        Value::Choice(choice) if !choice.is_number() => {
            Ok(Expr::cases(choice.cases().map(|(condition, _)| condition).zip(0i64..)))
        }
        _ => value.expr(),
    };
    match machine.eval(node)? {
        single if single.is_variable() || single.is_number() => term(&single).map(|term| vec![term]),
        many => many.value_list().and_then(|values| values.items().iter().map(term).collect()),
    }
    .at(node.span)
}
