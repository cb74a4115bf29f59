//! What a definition can refer to by name: rules, and other puzzles.

use std::sync::Arc;

use include_dir::{Dir, DirEntry, File, include_dir};

use super::fault::{Fault, Result};
use super::{Args, Diagnostic, Source};
use crate::model::Constraint;

static CATALOGUE: Dir = include_dir!("$CARGO_MANIFEST_DIR/puzzles");

/// The rules that definitions may use, and the puzzles that may be opened or extended by name.
#[derive(Clone)]
pub struct Registry {
    rules: Vec<Arc<RuleKind>>,
    added: Vec<Entry>,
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
    pub build: Box<Build>,
}

impl Registry {
    /// The built-in rules and the catalogue.
    pub fn standard() -> Self {
        let mut registry = Self { rules: Vec::new(), added: Vec::new() };
        super::standard::register(&mut registry);
        registry
    }

    /// Adds a rule, or replaces the one of that name. An argument whose name ends in `?` may be
    /// left out. `each`, `when` and `says` come with every rule.
    ///
    /// ```
    /// use pleiad::definition::{Definition, Registry, Source};
    /// use pleiad::prelude::*;
    ///
    /// let mut registry = Registry::standard();
    /// registry.rule("Rising", &["of", "by?"], |args| {
    ///     let terms = args.terms("of")?;
    ///     let gap = if args.has("by") { args.int("by")? } else { 1 };
    ///     Ok(Require::new(Expr::all(terms.windows(2).map(|pair| (pair[0].clone() + gap).at_most(&pair[1])))))
    /// });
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
    ) -> &mut Self {
        let build = Box::new(move |args: &mut Args| build(args).and_then(|constraint| args.add(constraint)));
        self.rules.retain(|rule| rule.name != name);
        self.rules.push(Arc::new(RuleKind { name: name.into(), arguments: arguments.into(), build }));
        self
    }

    /// Adds a puzzle, or replaces the one of that name.
    pub fn puzzle(&mut self, name: &str, source: Source) -> &mut Self {
        self.added.retain(|entry| entry.name != name);
        self.added.push(Entry { name: name.into(), family: String::new(), source });
        self
    }

    /// Every puzzle, in order of family and then of name.
    pub fn puzzles(&self) -> Vec<Entry> {
        let built_in = catalogue().into_iter().filter(|(name, _)| self.added.iter().all(|added| added.name != *name));
        let mut entries: Vec<Entry> = built_in.map(entry).chain(self.added.iter().cloned()).collect();
        entries.sort_by(|a, b| (&a.family, &a.name).cmp(&(&b.family, &b.name)));
        entries
    }

    pub(super) fn find_puzzle(&self, name: &str) -> Result<Source> {
        if let Some(added) = self.added.iter().find(|added| added.name == name) {
            return Ok(added.source.clone());
        }
        let catalogue = catalogue();
        let known = catalogue.iter().map(|(name, _)| *name).chain(self.added.iter().map(|added| &*added.name));
        let found = catalogue.iter().find(|(other, _)| *other == name);
        found.map(|&found| entry(found).source).ok_or_else(|| {
            Fault::unknown("puzzle", name, known)
                .or_help("`pleiad list` shows the built-in puzzles; the path of a file ends in `.ron`")
        })
    }

    pub(super) fn rule_kind(&self, name: &str) -> Result<Arc<RuleKind>> {
        let found = self.rules.iter().find(|rule| rule.name == name).cloned();
        found.ok_or_else(|| Fault::unknown("rule", name, self.rules.iter().map(|rule| &*rule.name)))
    }
}

type Embedded = (&'static str, &'static File<'static>);

/// Every file of the catalogue, with its name.
fn catalogue() -> Vec<Embedded> {
    let (mut files, mut folders) = (Vec::with_capacity(64), vec![&CATALOGUE]);
    while let Some(folder) = folders.pop() {
        for entry in folder.entries() {
            match entry {
                DirEntry::Dir(inner) => folders.push(inner),
                DirEntry::File(file) => {
                    let name = file.path().file_name().and_then(|name| name.to_str()?.strip_suffix(".ron"));
                    files.extend(name.map(|name| (name, file)));
                }
            }
        }
    }
    files
}

fn entry((name, file): Embedded) -> Entry {
    let family = file.path().parent().map(|folder| folder.to_string_lossy().into_owned()).unwrap_or_default();
    let source = Source::new(format!("{name}.ron"), String::from_utf8_lossy(file.contents()));
    Entry { name: name.into(), family, source }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_reference_has_every_rule_with_its_arguments() {
        let reference = include_str!("../../docs/language.md");
        for rule in super::Registry::standard().rules {
            let signature = format!("`{}({})`", rule.name, rule.arguments.join(", "));
            assert!(reference.contains(&signature), "docs/language.md lacks {signature}");
        }
    }
}
