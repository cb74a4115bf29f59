//! `merge`: adds up the parts that `--shard` wrote, if they make a whole.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Instant;

use num_bigint::BigUint;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::cli::console::{Abort, Console};
use crate::cli::input::{self, Arrival, Input};
use crate::cli::interrupt::Interrupt;
use crate::definition::Diagnostic;
use crate::render::text::Layout;
use crate::render::{Case, Finding, Problem, Report};
use crate::solver::Part;

/// How many missing parts an error names.
const MOST_NAMED: usize = 20;

/// A line of `--format json`, as far as it matters here.
#[derive(Deserialize)]
struct Line {
    instance: Option<String>,
    #[serde(default)]
    params: Map<String, Value>,
    status: String,
    count: Option<String>,
    shard: Option<Mark>,
}

#[derive(Deserialize)]
struct Mark {
    index: u32,
    of: u32,
    fingerprint: Option<String>,
}

/// The parts of one instance under one choice of parameters.
#[derive(Default)]
struct Whole {
    instance: Option<String>,
    params: Vec<(String, i64)>,
    /// The first part with a count, its fingerprint and where it was read.
    first: Option<(Part, String, String)>,
    /// Where each part was read.
    places: BTreeMap<u32, String>,
    total: BigUint,
    fault: Option<Diagnostic>,
}

pub fn merge(files: &[PathBuf], console: &mut Console) -> Result<(), Abort> {
    let (started, interrupt) = (Instant::now(), Interrupt::default());
    let mut wholes: Vec<Whole> = Vec::new();
    let mut positions = BTreeMap::new();
    for arrival in files.iter().flat_map(|path| input::lines(path, &interrupt)) {
        let Arrival::Ready(input) = arrival else { continue };
        let place = input.name().unwrap_or_default();
        let (line, part) = parse(input, &place)?;
        let params = line.params.iter().map(|(name, value)| Some((name.clone(), value.as_i64()?)));
        let params: Vec<_> = params.collect::<Option<_>>().ok_or_else(|| no_part(&place))?;
        let position = *positions.entry((line.instance.clone(), params.clone())).or_insert_with(|| {
            wholes.push(Whole { instance: line.instance.clone(), params, ..Whole::default() });
            wholes.len() - 1
        });
        if let Err(fault) = wholes[position].add(line, part, place) {
            wholes[position].fault.get_or_insert(fault);
        }
    }

    let names_instances = wholes.iter().any(|whole| whole.instance != wholes[0].instance);
    console.layout = layout(&wholes, names_instances);
    for whole in &wholes {
        let params: Vec<_> = whole.params.iter().map(|(name, value)| (name.as_str(), *value)).collect();
        let case = Case { instance: whole.instance.as_deref(), params: &params };
        let finding = whole.total().map_or_else(
            |fault| {
                let mut problem = Problem::from(fault);
                (wholes.len() > 1).then(|| problem.set_note(format!("for {}", case.label())));
                Finding::Failed(problem)
            },
            Finding::Counted,
        );
        console.report(Report { case, finding, shard: None, seconds: started.elapsed().as_secs_f64() })?;
    }
    Ok(())
}

fn parse(input: Input, place: &str) -> Result<(Line, Part), Diagnostic> {
    let source = input.source.map_err(|error| match input.is_empty {
        true => Diagnostic::new(format!("{place} holds no part")).with_help("run the part that was to write it again"),
        false => error,
    })?;
    let line: Line = serde_json::from_str(source.as_ref().map_or("", |source| source.text())).map_err(|error| {
        if error.is_eof() { Diagnostic::new(format!("{place} is cut short")) } else { no_part(place) }
    })?;
    let part = line.shard.as_ref().and_then(|mark| Part::new(mark.index, mark.of).ok());
    Ok((line, part.ok_or_else(|| no_part(place))?))
}

fn no_part(place: &str) -> Diagnostic {
    Diagnostic::new(format!("{place} is not the result of a part"))
        .with_help("write each part with `--shard I/N --format json`")
}

/// Counts make a table if they are all over the same parameters.
fn layout(wholes: &[Whole], names_instances: bool) -> Layout {
    let mut columns = Vec::new();
    for whole in wholes {
        columns.resize(columns.len().max(whole.params.len()), 0);
        for (width, (name, value)) in columns.iter_mut().zip(&whole.params) {
            *width = Layout::column_width(name, *value).max(*width);
        }
    }
    Layout::new(names_instances, columns)
}

impl Whole {
    fn add(&mut self, line: Line, part: Part, place: String) -> Result<(), Diagnostic> {
        let unfinished = |what| Diagnostic::new(format!("part {part} in {place} {what}")).with_help("run it again");
        match line.status.as_str() {
            "counted" => {}
            // A list of solutions ends with its count.
            "solved" => return Ok(()),
            "stopped" => return Err(unfinished("was stopped before its end")),
            "error" => return Err(unfinished("ended in an error")),
            _ => return Err(no_part(&place)),
        }
        let count = line.count.and_then(|count| count.parse::<BigUint>().ok());
        let (count, fingerprint) =
            count.zip(line.shard.and_then(|mark| mark.fingerprint)).ok_or_else(|| no_part(&place))?;
        let (first, expected, there) = self.first.get_or_insert_with(|| (part, fingerprint.clone(), place.clone()));
        if (first.of(), &*expected) != (part.of(), &fingerprint) {
            let message = format!("part {part} in {place} does not belong with part {first} in {there}");
            let help = "all parts need the same definition, instance, parameters, N and version of pleiad";
            return Err(Diagnostic::new(message).with_help(help));
        }
        if let Some(there) = self.places.insert(part.index(), place.clone()) {
            return Err(Diagnostic::new(format!("part {part} is repeated, in {there} and in {place}")));
        }
        self.total += count;
        Ok(())
    }

    fn total(&self) -> Result<BigUint, Diagnostic> {
        self.fault.clone().map_or(Ok(()), Err)?;
        let of = self.first.as_ref().ok_or_else(|| Diagnostic::new("no part has come to its end"))?.0.of();
        let missing: Vec<u32> = (1..=of).filter(|index| !self.places.contains_key(index)).collect();
        let named: Vec<String> = missing.iter().take(MOST_NAMED).map(u32::to_string).collect();
        let more = if missing.len() > MOST_NAMED { ", ..." } else { "" };
        match missing[..] {
            [] => Ok(self.total.clone()),
            [index] => Err(Diagnostic::new(format!("part {index}/{of} is missing"))),
            _ => {
                Err(Diagnostic::new(format!("{} of {of} parts are missing: {}{more}", missing.len(), named.join(", "))))
            }
        }
    }
}
