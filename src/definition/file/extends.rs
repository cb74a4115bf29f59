//! Following `extends` from a definition down to its base.

use std::path::{Component, Path, PathBuf};

use super::pasted;
use super::tree::Ron;
use crate::definition::fault::{At, Fault, Result, Sources, fail};
use crate::definition::limits::{DEFINITION_BYTES, EXTENDS_DEPTH};
use crate::definition::phrases::quoted;
use crate::definition::{Registry, Source};

/// The fields of `Puzzle`, in the order in which they are usually written.
const FIELDS: [&str; 17] = [
    "name?",
    "about?",
    "extends?",
    "params?",
    "input?",
    "board?",
    "variables?",
    "helpers?",
    "define?",
    "rules?",
    "search?",
    "goal?",
    "output?",
    "draw?",
    "generate?",
    "link?",
    "examples?",
];

/// One file of a chain of `extends`.
#[derive(Clone)]
pub(in crate::definition) struct Fields<'r>(Vec<Option<&'r Ron<'r>>>);

impl<'r> Fields<'r> {
    pub fn field(&self, name: &str) -> Option<&'r Ron<'r>> {
        self.0[FIELDS.iter().position(|field| field.trim_end_matches('?') == name)?]
    }
}

/// A definition's text, and the file that it is from unless it is the registry's.
#[derive(Clone, PartialEq)]
pub(in crate::definition) struct Origin {
    pub source: Source,
    pub path: Option<PathBuf>,
}

/// Parses `origin` and all that it extends, and hands `finish` their fields, base first.
///
/// The trees borrow from the texts, so each file is a frame of this recursion.
pub(in crate::definition) fn descend<T>(
    registry: &Registry,
    origin: &Origin,
    above: &[(&Origin, Fields)],
    sources: &mut Sources,
    finish: impl FnOnce(&[Fields], &Sources) -> Result<T>,
) -> Result<T> {
    let text = origin.source.text();
    DEFINITION_BYTES.check(text.len()).map_err(|fault| fault.help(format!("{} is too large", origin.source.name())))?;
    let start = sources.add(&origin.source);
    let ron = match Ron::parse(text, start) {
        Ok(ron) => ron,
        // RON takes only plain spaces between its tokens. Where a web page has changed those, it has
        // changed the ones in strings too.
        Err(fault) => {
            let source =
                pasted::with_plain_spaces(&origin.source).ok_or_else(|| pasted::explain(fault, text, start))?;
            return descend(registry, &Origin { source, path: origin.path.clone() }, above, sources, finish);
        }
    };
    if !ron.structure("`Puzzle(...)`")?.0.text.is_empty() {
        ron.variant("kind of definition", &["Puzzle"])?;
    }
    let layer = Fields(ron.arguments(&FIELDS)?);
    let extends = layer.field("extends");
    let chain = [above, &[(origin, layer)]].concat();
    let Some(extends) = extends else {
        return finish(&chain.into_iter().rev().map(|(_, layer)| layer).collect::<Vec<_>>(), sources);
    };
    EXTENDS_DEPTH.check(chain.len()).at(extends.span)?;
    let base = origin.resolve(extends.string()?, registry).at(extends.span)?;
    if let Some(start) = chain.iter().position(|(other, _)| other.is(&base)) {
        let names = chain[start..].iter().map(|(other, _)| *other).chain([&base]).map(|origin| origin.source.name());
        fail!(at extends.span, "`extends` goes round in a circle: {}", names.collect::<Vec<_>>().join(" -> "));
    }
    descend(registry, &base, &chain, sources, finish)
}

/// Whether `name` is the path of a definition, and not the name of a puzzle.
pub(in crate::definition) fn is_path(name: &str) -> bool {
    Path::new(name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"))
}

impl Origin {
    fn is(&self, other: &Self) -> bool {
        let real = |origin: &Self| origin.path.as_ref().and_then(|path| path.canonicalize().ok());
        self.source.text() == other.source.text() && real(self) == real(other)
    }

    fn resolve(&self, name: &str, registry: &Registry) -> Result<Self> {
        if !is_path(name) {
            return Ok(Self { source: registry.find_puzzle(name)?, path: None });
        }
        let Some(own) = &self.path else { fail!("a built-in puzzle can only extend another built-in one") };
        let folder = own.parent().unwrap_or(Path::new(""));
        let path = folder.join(name);
        let goes_down =
            Path::new(name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        // A link may lead out of the folder too.
        let leaves = matches!((path.canonicalize(), folder.join(".").canonicalize()), (Ok(file), Ok(folder)) if !file.starts_with(&folder));
        if !goes_down || leaves {
            return Err(Fault::new(format!("{} is not in or below this definition's folder", quoted(name))));
        }
        Ok(Self { source: Source::open(&path)?, path: Some(path) })
    }
}
