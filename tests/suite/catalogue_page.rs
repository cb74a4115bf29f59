//! `docs/catalogue.md` and its pictures are made from the definitions.
//! `PLEIAD_BLESS=1 cargo test catalogue_page` rewrites them.

use std::collections::BTreeSet;
use std::fmt::Write;

use pleiad::Goal;
use pleiad::picture::{Picture, Sheet};
use pleiad::prelude::*;

use crate::project::{self, keep_current};

const INTRODUCTION: &str = "\
# The catalogue

Every built-in puzzle is one file under `puzzles/`, and has no Rust of its own. `pleiad show NAME` gives its rules, its
input and an example, and `pleiad show NAME --source` prints the file for you to copy and change. The
[pictures](pictures.md) show each puzzle's first example, unsolved and solved.

<!-- Made from the definitions by `PLEIAD_BLESS=1 cargo test catalogue_page`. -->
";

/// How many marks are asked for, to make a solution worth looking at.
const WISHES: usize = 24;

fn code<'a>(items: impl Iterator<Item = &'a str>) -> String {
    items.map(|item| format!("`{item}`")).collect::<Vec<_>>().join(" ")
}

fn page() -> String {
    let registry = Registry::standard();
    let mut page = INTRODUCTION.to_owned();
    for family in registry.puzzles().chunk_by(|a, b| a.family == b.family) {
        let folder = &family[0].family;
        let title = if folder.is_empty() { "founding" } else { folder };
        let columns = "| Puzzle | Picture | What it asks | Parameters | Rules |\n|---|---|---|---|---|";
        writeln!(page, "\n## {}{}\n\n{columns}", title[..1].to_uppercase(), &title[1..]).unwrap();
        for entry in family {
            let definition = Definition::parse(&registry, entry.source.clone()).unwrap();
            let path = format!("../puzzles/{folder}/{}.ron", entry.name).replace("//", "/");
            let picture = format!(r#"<img src="catalogue/{0}.svg" alt="{0}" width="280">"#, entry.name);
            let about = definition.about().replace('*', "\\*").replace('|', "\\|");
            let params = code(definition.params().map(|(name, _)| name));
            let rules = code(definition.rules().map(|(rule, _)| rule).collect::<BTreeSet<_>>().into_iter());
            writeln!(page, "| [{}]({path}) | {picture} | {about} | {params} | {rules} |", entry.name).unwrap();
        }
    }
    page
}

/// The first example, unsolved and solved. Which solution it shows does not depend on how the search goes.
fn picture(definition: &Definition, family: &str) -> String {
    let example = &definition.examples()[0];
    let load = |wishes: &[Expr]| {
        let mut instance = definition.instantiate(&example.params, example.input.as_ref(), &Limits::default()).unwrap();
        wishes.iter().for_each(|wish| _ = instance.model_mut().require(wish));
        instance
    };
    // The least solution of a puzzle with no clues is all but empty.
    let mut wishes = Vec::new();
    if family == "counting" {
        let mut terms = load(&[]).drawing(&Limits::default()).unwrap().terms().to_vec();
        fastrand::Rng::with_seed(1).shuffle(&mut terms);
        for term in terms.into_iter().take(WISHES) {
            wishes.push(term);
            if Solver::new(load(&wishes).model()).any().unwrap().found().is_none() {
                wishes.pop();
            }
        }
    }
    let instance = load(&wishes);
    let mut solver = Solver::new(instance.model());
    let solutions = match instance.goal() {
        Goal::Minimize(objective) => vec![solver.minimize(objective.clone()).unwrap().found().unwrap().solution],
        // A few hard solutions are quicker to list than the least is to find.
        _ if example.count.as_ref().is_some_and(|count| *count < 20u8.into()) => {
            solver.solutions().map(Result::unwrap).collect()
        }
        _ => vec![solver.first().unwrap().found().unwrap()],
    };
    let (drawing, mut sheet) = (instance.drawing(&Limits::default()).unwrap(), Sheet::default());
    sheet.add("", &drawing.unsolved());
    sheet
        .add("", &solutions.iter().map(|solution| drawing.solved(solution).unwrap()).min_by_key(Picture::svg).unwrap());
    sheet.svg()
}

#[test]
fn the_page_matches_the_definitions() {
    keep_current("docs/catalogue.md", &page());
}

#[test]
fn the_pictures_match_the_definitions() {
    let registry = Registry::standard();
    for entry in registry.puzzles() {
        let definition = Definition::parse(&registry, entry.source).unwrap();
        keep_current(&format!("docs/catalogue/{}.svg", entry.name), &picture(&definition, &entry.family));
    }
    assert_eq!(project::files(&project::path("docs/catalogue"), "svg").len(), registry.puzzles().len());
}
