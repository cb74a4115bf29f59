//! The table of built-in functions.

use super::folds::{FOLDS, Fold};
use super::{Machine, functions, geometry};
use crate::definition::budget::Budget;
use crate::definition::fault::Result;
use crate::definition::program::board::Board;
use crate::definition::syntax::Node;
use crate::definition::value::Value;

pub(in crate::definition) struct Builtin {
    pub name: &'static str,
    /// As a message shows them. One that ends in `?` may be left out, and `...` allows more.
    pub parameters: &'static str,
    pub(super) run: Run,
}

pub(super) enum Run {
    /// Takes about as long as its result is large.
    Quick(fn(&[Value]) -> Result<Value>),
    /// Also goes through its arguments.
    Scan(fn(&[Value]) -> Result<Value>),
    /// Makes many lists, and spends from the budget as it goes.
    Build(fn(&[Value], &mut Budget) -> Result<Value>),
    /// Spends from the budget for whatever else it does.
    Board(fn(&Board, &[Value], &mut Budget) -> Result<Value>),
    Fold(Fold),
    /// Evaluates only as much of its arguments as it needs. It needs a board.
    Lazy(fn(&mut Machine, &[Node]) -> Result<Value>),
    /// Is given a choice as it is, and not case by case.
    Whole(fn(&[Value]) -> Result<Value>),
}

impl Builtin {
    pub(super) const fn new(name: &'static str, parameters: &'static str, run: Run) -> Self {
        Self { name, parameters, run }
    }

    pub fn all() -> impl Iterator<Item = &'static Self> {
        [FOLDS, functions::FUNCTIONS, geometry::FUNCTIONS].into_iter().flatten()
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|builtin| builtin.name == name)
    }

    pub fn takes(&self, arguments: usize) -> bool {
        let parameters = self.parameters.split(", ");
        let least = parameters.clone().filter(|parameter| !parameter.ends_with(['?', '.'])).count();
        arguments >= least && (arguments <= parameters.count() || self.parameters.ends_with("..."))
    }

    pub fn needs_board(&self) -> bool {
        matches!(self.run, Run::Board(_) | Run::Lazy(_))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_reference_has_every_function() {
        let reference = include_str!("../../../docs/language.md");
        for builtin in super::Builtin::all() {
            assert!(reference.contains(&format!("`{}(", builtin.name)), "docs/language.md lacks `{}`", builtin.name);
        }
    }
}
