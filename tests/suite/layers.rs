//! The architecture's rules about who may import whom. That `constraints` uses only the public API is
//! left to the compiler, in `tests/outside`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::project;

/// From the bottom up. Modules that share a row may not import each other.
const LAYERS: &[&[&str]] = &[
    &["kernel", "graph", "escape"],
    &["expr", "picture"],
    &["propagators"],
    &["model"],
    &["constraints", "solver"],
    &["definition", "testing"],
    &["authoring", "render"],
    &["cli"],
];

fn height(module: &str) -> Option<usize> {
    LAYERS.iter().position(|row| row.contains(&module))
}

/// A file of the library.
struct File {
    path: PathBuf,
    /// The top-level module that the file belongs to.
    module: String,
    /// How many `super`s lead to the crate's root.
    depth: usize,
    /// The text, less comments and unit tests.
    code: String,
}

impl File {
    fn new(path: &Path, text: &str) -> Self {
        let modules = path.with_extension("");
        let modules: Vec<_> = modules.iter().filter(|&name| name != "mod").collect();
        let text = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        Self {
            path: path.to_owned(),
            module: modules[0].to_string_lossy().into_owned(),
            depth: modules.len(),
            code: text.lines().map(|line| line.split("//").next().unwrap()).collect::<Vec<_>>().join("\n"),
        }
    }

    /// The first name of each path from the crate's root: `a` and `b` in `crate::{a::X, b::{Y, Z}}`.
    fn imports(&self) -> BTreeSet<&str> {
        let roots = ["crate::".to_owned(), "super::".repeat(self.depth)];
        let paths = roots.iter().flat_map(|root| self.code.split(root.as_str()).skip(1));
        paths.flat_map(heads).collect()
    }
}

fn heads(path: &str) -> Vec<&str> {
    let Some(group) = path.strip_prefix('{') else { return words(path).take(1).collect() };
    let mut starts = vec![0];
    let mut depth = 0;
    for (at, character) in group.char_indices() {
        match character {
            '{' => depth += 1,
            '}' if depth == 0 => {
                return starts.into_iter().filter_map(|start| words(&group[start..at]).next()).collect();
            }
            '}' => depth -= 1,
            ',' if depth == 0 => starts.push(at),
            _ => {}
        }
    }
    panic!("a `use` group is not closed");
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|character: char| !character.is_alphanumeric() && character != '_').filter(|word| !word.is_empty())
}

fn library() -> Vec<File> {
    let root = project::path("src");
    let read = |path: &PathBuf| File::new(path.strip_prefix(&root).unwrap(), &fs::read_to_string(path).unwrap());
    let is_library = |file: &File| !["lib", "main"].contains(&file.module.as_str()) && !file.path.ends_with("tests.rs");
    project::files(&root, "rs").iter().map(read).filter(is_library).collect()
}

#[test]
fn the_scan_finds_every_form_of_import() {
    let text = "use crate::{a::X, b::{Y, Z},};\nuse super::own;\nuse super::super::c::W; // crate::d\ncrate::e::f()";
    assert_eq!(File::new(Path::new("solver/search.rs"), text).imports(), BTreeSet::from(["a", "b", "c", "e"]));
}

#[test]
fn imports_go_only_downward() {
    let mut faults = Vec::new();
    for file in library() {
        let own = height(&file.module).unwrap_or_else(|| panic!("`{}` is in no layer", file.module));
        for import in file.imports() {
            // A name that is not a layer is a re-export at the root, which would hide where it comes from.
            if import != file.module && height(import).is_none_or(|other| other >= own) {
                faults.push(format!("{} imports crate::{import}", file.path.display()));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
