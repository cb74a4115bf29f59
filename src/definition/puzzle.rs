//! A puzzle's definition, ready to take instances.

use std::path::Path;
use std::sync::Arc;

use super::fault::Sources;
use super::file::extends::{Origin, descend, is_path};
use super::link::{find_genre, is_link};
use super::program::Program;
use super::{Diagnostic, Drafter, Example, Instance, Registry, Source, Symmetry};
use crate::kernel::Limits;

/// A parsed and checked puzzle. It is cheap to clone, and threads may share it.
#[derive(Clone)]
pub struct Definition {
    source: Source,
    pub(super) program: Arc<Program>,
}

impl Definition {
    /// Opens a puzzle of the registry by its name, a `.ron` file by its path, or the genre of a puzz.link URL.
    pub fn open(registry: &Registry, puzzle: &str) -> Result<Self, Diagnostic> {
        if is_link(puzzle) {
            return find_genre(registry, puzzle);
        }
        if is_path(puzzle) || puzzle.contains(std::path::is_separator) {
            return Self::parse(registry, Source::open(puzzle)?);
        }
        match registry.find_puzzle(puzzle) {
            Ok(source) => Self::load(registry, Origin { source, path: None }),
            // Notepad saves `mine.ron` as `mine.ron.txt`.
            Err(_) if Path::new(puzzle).file_stem().is_some_and(|stem| is_path(&stem.to_string_lossy())) => {
                Self::parse(registry, Source::open(puzzle)?)
            }
            Err(fault) => Err(Sources::default().diagnose(fault)),
        }
    }

    /// Parses a definition. A file that it `extends` is looked for as if its name were its path.
    pub fn parse(registry: &Registry, source: Source) -> Result<Self, Diagnostic> {
        Self::load(registry, Origin { path: Some(source.name().into()), source })
    }

    fn load(registry: &Registry, origin: Origin) -> Result<Self, Diagnostic> {
        let mut sources = Sources::default();
        match descend(registry, &origin, &[], &mut sources, |layers, sources| {
            Program::compile(layers, registry, sources)
        }) {
            Ok(program) => Ok(Self { source: origin.source, program: Arc::new(program) }),
            Err(fault) => Err(sources.diagnose(fault)),
        }
    }

    /// Its `name`, or else the name of its file.
    pub fn name(&self) -> &str {
        let stem = || Path::new(self.source.name()).file_stem()?.to_str();
        self.program.name.as_deref().or_else(stem).unwrap_or_default()
    }

    /// Its `about`, which may be empty.
    pub fn about(&self) -> &str {
        &self.program.about
    }

    /// Its own text, without what it extends.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The name of each parameter, and its default as it was written.
    pub fn params(&self) -> impl Iterator<Item = (&str, &str)> {
        self.program.params.iter().map(|param| (&*param.name, &*param.default))
    }

    /// Whether an instance has a text.
    pub fn takes_input(&self) -> bool {
        self.program.input.is_taken()
    }

    /// What the text of an instance holds, as a line for each section.
    pub fn describe_input(&self) -> Vec<String> {
        self.program.input.describe(&self.program.globals, &self.program.sources)
    }

    /// The name of each rule, and its `says` as it was written.
    pub fn rules(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        self.program.rules.iter().map(|rule| (rule.name(), rule.says.as_ref().map(|says| &*says.written)))
    }

    /// Its own examples. Those of a puzzle that it extends are not its own.
    pub fn examples(&self) -> &[Example] {
        &self.program.examples
    }

    /// Checks the names and the kinds of `params` as [`instantiate`](Self::instantiate) does, before there is an instance.
    #[cfg(feature = "cli")]
    pub(crate) fn check_params(&self, params: &[(String, String)]) -> Result<(), Diagnostic> {
        self.program.read_params(params).map(drop)
    }

    /// Reads an instance and builds its model, within `limits`.
    ///
    /// Each of `params` is a name and a value: a number, `true` or `false`, RON data, or else text.
    pub fn instantiate(
        &self,
        params: &[(String, String)],
        input: Option<&Source>,
        limits: &Limits,
    ) -> Result<Instance, Diagnostic> {
        Instance::new(&self.program, &self.program.read_params(params)?, input, limits)
    }

    /// The name and the default of each parameter of its `generate` field, if it has one that suits it.
    pub fn generator_params(&self) -> Option<impl Iterator<Item = (&str, &str)>> {
        let recipe = self.program.recipe.as_ref()?.as_ref().ok()?;
        Some(recipe.params.iter().map(|param| (&*param.name, &*param.default)))
    }

    pub(crate) fn drafter(
        &self,
        params: &[(String, String)],
        symmetry: Option<Symmetry>,
        limits: Limits,
    ) -> Result<Drafter<'_>, Diagnostic> {
        let Some(recipe) = &self.program.recipe else {
            let refusal = Diagnostic::new(format!("{} has no `generate` field", self.name()));
            return Err(refusal.with_help("`pleiad new` prints one to start from"));
        };
        let recipe = recipe.as_ref().map_err(|fault| {
            fault.clone().with_help("this `generate` is inherited; write one that suits the variant")
        })?;
        Drafter::new(&self.program, recipe, params, symmetry, limits)
            .map_err(|fault| self.program.sources.diagnose(fault))
    }
}

impl std::fmt::Debug for Definition {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Definition").field("name", &self.name()).finish_non_exhaustive()
    }
}
