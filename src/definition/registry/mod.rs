//! What a definition can refer to by name: rules, functions and other puzzles.

pub(super) mod args;
mod catalogue;
mod standard;
pub(super) mod table_graph;

use std::fmt;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use self::catalogue::BuiltIn;
use super::eval::Builtin;
use super::fault::{Fault, Result};
use super::file::extends::is_path;
use super::plugin::{Function, IntoFunction, field_names, missing_field};
use super::program::rule::COMMON;
use super::syntax::is_name;
use super::{Args, Diagnostic, Source};
use crate::model::Constraint;

/// The rules and functions that definitions may use, and the puzzles that may be opened or extended by name.
#[derive(Clone)]
pub struct Registry {
    rules: Vec<Arc<RuleKind>>,
    pub(super) functions: Vec<Arc<Function>>,
    added: Vec<Entry>,
    /// How a built-in puzzle is read.
    read: fn(BuiltIn) -> Source,
}

/// Why something could not be added to a [`Registry`].
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RegistryError {
    /// The name is taken.
    #[error("there is already a {kind} called `{name}`")]
    Clash {
        /// What has it, such as a "rule".
        kind: &'static str,
        /// The name.
        name: String,
    },
    /// No definition or command could use this name.
    #[error("`{0}` cannot be used as a name")]
    BadName(String),
    /// The rule of this name has a type whose arguments cannot be listed.
    #[error("the rule `{0}` has to be a struct with named fields, none of them flattened")]
    NoFields(String),
}

/// The message, since this is what a `main` that returns the error prints.
impl fmt::Debug for RegistryError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

fn check_name(kind: &'static str, name: &str, is_valid: bool, is_taken: bool) -> Result<(), RegistryError> {
    match (is_valid, is_taken) {
        (false, _) => Err(RegistryError::BadName(name.into())),
        (_, true) => Err(RegistryError::Clash { kind, name: name.into() }),
        _ => Ok(()),
    }
}

/// A puzzle that a [`Registry`] knows by name.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// The name that opens it.
    pub name: String,
    /// Its folder in the catalogue. It is empty at the top level.
    pub family: String,
    /// Its definition.
    pub source: Source,
}

type Build = dyn Fn(&mut Args) -> Result<(), Diagnostic> + Send + Sync;

pub(super) struct RuleKind {
    pub name: String,
    pub arguments: Vec<&'static str>,
    /// The arguments of a struct. Only reading it shows which may be left out.
    pub fields: &'static [&'static str],
    /// One of those that is needed, and is not among the given ones.
    pub missing: fn(&[&str]) -> Option<&'static str>,
    pub build: Box<Build>,
}

impl Registry {
    /// The built-in rules and the catalogue.
    pub fn standard() -> Self {
        let mut registry = Self { rules: Vec::new(), functions: Vec::new(), added: Vec::new(), read: BuiltIn::source };
        self::standard::register(&mut registry).expect("the built-in rules have names of their own");
        registry
    }

    /// Adds a rule whose arguments are the fields of `C`. `each`, `when` and `says` come with every rule.
    ///
    /// | Field | Argument |
    /// |---|---|
    /// | [`IntVar`](crate::IntVar), [`BoolVar`](crate::BoolVar) | A number or a condition. An expression gets a variable of its own |
    /// | [`Expr`](crate::Expr) | A number or a condition, as it is |
    /// | An integer, `bool`, `String`, `char` | A constant |
    /// | An enum of unit variants | The name of one, as text |
    /// | `Vec`, an array, a tuple | A list, a table's values, or a point's row and column |
    /// | A map | A table |
    /// | [`Graph`](crate::Graph) | A table, whose keys are the graph's nodes or its edges |
    /// | `Option`, `#[serde(default)]` | May be left out |
    ///
    /// ```
    /// use pleiad::prelude::*;
    ///
    /// #[derive(serde::Deserialize)]
    /// struct Spread { of: Vec<IntVar>, within: i64 }
    ///
    /// impl Constraint for Spread {
    ///     fn scope(&self) -> Vec<IntVar> { self.of.clone() }
    ///     fn is_satisfied(&self, values: &[i64]) -> bool {
    ///         values.iter().all(|a| values.iter().all(|b| a - b <= self.within))
    ///     }
    /// }
    ///
    /// let text = r#"Puzzle(variables: {"x": Int(over: "range(2)", min: 1, max: 6)}, rules: [Spread(of: "x", within: 1)])"#;
    /// let definition = Definition::parse(Registry::standard().constraint::<Spread>("Spread")?, Source::new("x.ron", text))?;
    /// let instance = definition.instantiate(&[], None, &Limits::default())?;
    /// assert_eq!(Solver::new(instance.model()).count()?.complete(), Some(16u32.into()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn constraint<C: Constraint + DeserializeOwned>(&mut self, name: &str) -> Result<&mut Self, RegistryError> {
        let fields = field_names::<C>().ok_or_else(|| RegistryError::NoFields(name.into()))?;
        let build = Box::new(|args: &mut Args| args.fields::<C>().and_then(|constraint| args.add(constraint)));
        self.add_rule(RuleKind { name: name.into(), arguments: Vec::new(), fields, missing: missing_field::<C>, build })
    }

    /// Adds a rule that `build` makes from its arguments, as the built-in ones are made. An argument
    /// whose name ends in `?` may be left out.
    ///
    /// ```
    /// use pleiad::prelude::*;
    ///
    /// let mut registry = Registry::standard();
    /// registry.rule("Rising", &["of", "by?"], |args| {
    ///     let terms = args.terms("of")?;
    ///     let gap = if args.has("by") { args.int("by")? } else { 1 };
    ///     Ok(Require::new(Expr::all(terms.windows(2).map(|pair| (&pair[0] + gap).at_most(&pair[1])))))
    /// })?;
    /// let text = r#"Puzzle(variables: {"x": Int(over: "range(3)", min: 1, max: 6)}, rules: [Rising(of: "x", by: 2)])"#;
    /// let definition = Definition::parse(&registry, Source::new("rising.ron", text))?;
    /// let instance = definition.instantiate(&[], None, &Limits::default())?;
    /// assert_eq!(Solver::new(instance.model()).count()?.complete(), Some(4u32.into()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn rule<C: Constraint>(
        &mut self,
        name: &str,
        arguments: &[&'static str],
        build: impl Fn(&mut Args) -> Result<C, Diagnostic> + Send + Sync + 'static,
    ) -> Result<&mut Self, RegistryError> {
        let build = Box::new(move |args: &mut Args| build(args).and_then(|constraint| args.add(constraint)));
        self.add_rule(RuleKind {
            name: name.into(),
            arguments: arguments.into(),
            fields: &[],
            missing: |_| None,
            build,
        })
    }

    fn add_rule(&mut self, rule: RuleKind) -> Result<&mut Self, RegistryError> {
        check_name("rule", &rule.name, is_name(&rule.name), self.rules.iter().any(|other| other.name == rule.name))?;
        for argument in rule.arguments.iter().chain(rule.fields).map(|argument| argument.trim_end_matches('?')) {
            let is_common = COMMON.iter().any(|common| common.strip_suffix('?') == Some(argument));
            check_name("built-in argument", argument, true, is_common)?;
        }
        self.rules.push(Arc::new(rule));
        Ok(self)
    }

    /// Adds a function to the expression language. It has to give the same result for the same arguments.
    ///
    /// Its parameters have the types that the fields of a [`constraint`](Self::constraint) may have. One
    /// that may depend on variables is an [`Expr`](crate::Expr); a `OneOf` is taken case by case for any other.
    ///
    /// ```
    /// use pleiad::prelude::*;
    ///
    /// let mut registry = Registry::standard();
    /// registry.function("divisors", |n: i64| (1..=n).filter(|d| n % d == 0).collect::<Vec<_>>())?;
    /// registry.function("near", |a: Expr, b: Expr| (a - b).abs().at_most(1))?;
    /// let text = r#"Puzzle(variables: {"x": OneOf(values: "divisors(12)")}, rules: [Require(that: "near(x, 5)")])"#;
    /// let instance = Definition::parse(&registry, Source::new("x.ron", text))?.instantiate(&[], None, &Limits::default())?;
    /// assert_eq!(Solver::new(instance.model()).count()?.complete(), Some(2u32.into()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn function<P>(&mut self, name: &str, function: impl IntoFunction<P>) -> Result<&mut Self, RegistryError> {
        let is_taken = Builtin::named(name).is_some() || self.functions.iter().any(|other| other.name == name);
        check_name("function", name, is_name(name), is_taken)?;
        self.functions.push(Arc::new(Function::new(name, function)));
        Ok(self)
    }

    /// Adds a puzzle to the catalogue, given the text of its definition.
    pub fn puzzle(&mut self, name: &str, text: &str) -> Result<&mut Self, RegistryError> {
        let is_valid = !name.is_empty() && !is_path(name) && !name.contains(std::path::is_separator);
        check_name("puzzle", name, is_valid, self.find_puzzle(name).is_ok())?;
        self.added.push(Entry {
            name: name.into(),
            family: String::new(),
            source: Source::new(format!("{name}.ron"), text),
        });
        Ok(self)
    }

    /// Every puzzle, in order of family and then of name.
    pub fn puzzles(&self) -> Vec<Entry> {
        let entry = |own: BuiltIn| Entry { name: own.name.into(), family: own.family.into(), source: own.source() };
        let mut entries: Vec<Entry> = BuiltIn::all().into_iter().map(entry).chain(self.added.iter().cloned()).collect();
        entries.sort_by(|a, b| (&a.family, &a.name).cmp(&(&b.family, &b.name)));
        entries
    }

    pub(super) fn find_puzzle(&self, name: &str) -> Result<Source> {
        if let Some(added) = self.added.iter().find(|added| added.name == name) {
            return Ok(added.source.clone());
        }
        let catalogue = BuiltIn::all();
        let known = catalogue.iter().map(|own| own.name).chain(self.added.iter().map(|added| &*added.name));
        let found = catalogue.iter().find(|own| own.name == name);
        found.map(|&found| (self.read)(found)).ok_or_else(|| {
            Fault::unknown("puzzle", name, known)
                .or_help("`pleiad list` shows the built-in puzzles; the path of a file ends in `.ron`")
        })
    }

    /// A registry in which `puzzle`, if it is built in, opens faster but has no picture and no recipe.
    #[cfg(feature = "cli")]
    pub(crate) fn lean_for(&self, puzzle: &str) -> Self {
        let is_built_in = BuiltIn::all().iter().any(|own| own.name == puzzle);
        Self { read: if is_built_in { BuiltIn::lean_source } else { self.read }, ..self.clone() }
    }

    /// The names of the puzzles whose definitions hold `text`, those that were added first.
    pub(super) fn mentioning<'r>(&'r self, text: &'r str) -> impl Iterator<Item = &'r str> {
        let added = self.added.iter().map(|added| (&*added.name, added.source.text()));
        let built_in = BuiltIn::all().into_iter().map(|own| (own.name, own.text()));
        added.chain(built_in).filter(move |(_, own)| own.contains(text)).map(|(name, _)| name)
    }

    pub(super) fn rule_kind(&self, name: &str) -> Result<Arc<RuleKind>> {
        let found = self.rules.iter().find(|rule| rule.name == name).cloned();
        found.ok_or_else(|| Fault::unknown("rule", name, self.rules.iter().map(|rule| &*rule.name)))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_reference_has_every_rule_with_its_arguments() {
        let reference = include_str!("../../../docs/language.md");
        for rule in super::Registry::standard().rules {
            let signature = format!("`{}({})`", rule.name, rule.arguments.join(", "));
            assert!(reference.contains(&signature), "docs/language.md lacks {signature}");
        }
    }
}
