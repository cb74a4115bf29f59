//! `list`, `show` and `new`: looking at definitions, and starting one.

use serde::Serialize;

use crate::cli::console::{Abort, Console};
use crate::definition::{Definition, Diagnostic, Registry};
use crate::render::{Description, Listing, Rule, Sample, Settings};

const TEMPLATE: &str = include_str!("template.ron");

pub fn list(registry: &Registry, console: &mut Console) -> Result<(), Abort> {
    let entries = registry.puzzles();
    let width = entries.iter().map(|entry| entry.name.chars().count()).max().unwrap_or(0);
    let mut previous_family = None;
    for entry in &entries {
        let definition = Definition::parse(registry, entry.source.clone())?;
        let listing =
            Listing { puzzle: &entry.name, family: &entry.family, name: definition.name(), about: definition.about() };
        console.print(&listing, |listing| listing.text(previous_family, width))?;
        previous_family = Some(&entry.family);
    }
    Ok(())
}

pub fn show(registry: &Registry, puzzle: &str, as_source: bool, console: &mut Console) -> Result<(), Abort> {
    let definition = Definition::open(registry, puzzle)?;
    if as_source {
        return print_source(definition.source().text(), console);
    }
    let description = Description {
        name: definition.name(),
        about: definition.about(),
        params: definition.params().collect(),
        generate: definition.generator_params().map(|params| Settings(params.collect())),
        input: definition.describe_input(),
        rules: definition.rules().map(|(rule, says)| Rule { rule, says }).collect(),
        example: definition.examples().first().map(|example| Sample {
            params: &example.params,
            input: example.input.as_ref().map(|input| input.text()),
            answer: example.answer.as_deref(),
            count: example.count.as_ref().map(ToString::to_string),
        }),
    };
    Ok(console.print(&description, Description::text)?)
}

pub fn template(name: &str, console: &mut Console) -> Result<(), Abort> {
    let quoted = ron::to_string(name).map_err(|error| Diagnostic::new(error.to_string()))?;
    print_source(&TEMPLATE.replacen("\"My Puzzle\"", &quoted, 1), console)
}

fn print_source(source: &str, console: &Console) -> Result<(), Abort> {
    #[derive(Serialize)]
    struct Text<'a> {
        source: &'a str,
    }
    Ok(console.print(&Text { source }, |text| text.source.to_owned())?)
}
