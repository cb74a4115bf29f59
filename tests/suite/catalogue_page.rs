//! `docs/catalogue.md` is made from the definitions. `PLEIAD_BLESS=1 cargo test catalogue_page` rewrites it.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::{env, fs};

use pleiad::definition::{Definition, Registry};

use crate::project;

const INTRODUCTION: &str = "\
# The catalogue

Every built-in puzzle is one file under `puzzles/`, and has no Rust of its own. `pleiad show NAME` gives its rules, its
input and an example, and `pleiad show NAME --source` prints the file for you to copy and change.

<!-- Made from the definitions by `PLEIAD_BLESS=1 cargo test catalogue_page`. -->
";

fn code<'a>(items: impl Iterator<Item = &'a str>) -> String {
    items.map(|item| format!("`{item}`")).collect::<Vec<_>>().join(" ")
}

fn page() -> String {
    let registry = Registry::standard();
    let mut page = INTRODUCTION.to_owned();
    for family in registry.puzzles().chunk_by(|a, b| a.family == b.family) {
        let folder = &family[0].family;
        let title = if folder.is_empty() { "founding" } else { folder };
        let columns = "| Puzzle | What it asks | Parameters | Rules |\n|---|---|---|---|";
        writeln!(page, "\n## {}{}\n\n{columns}", title[..1].to_uppercase(), &title[1..]).unwrap();
        for entry in family {
            let definition = Definition::parse(&registry, entry.source.clone()).unwrap();
            let path = format!("../puzzles/{folder}/{}.ron", entry.name).replace("//", "/");
            let about = definition.about().replace('*', "\\*").replace('|', "\\|");
            let params = code(definition.params().map(|(name, _)| name));
            let rules = code(definition.rules().map(|(rule, _)| rule).collect::<BTreeSet<_>>().into_iter());
            writeln!(page, "| [{}]({path}) | {about} | {params} | {rules} |", entry.name).unwrap();
        }
    }
    page
}

#[test]
fn the_page_matches_the_definitions() {
    let path = project::path("docs/catalogue.md");
    if env::var_os("PLEIAD_BLESS").is_some() {
        fs::write(&path, page()).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == page(), "run `PLEIAD_BLESS=1 cargo test catalogue_page`");
}
