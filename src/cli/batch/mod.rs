//! `run`, `solve`, `count` and `check`: one question about each instance, under each choice of parameters.

mod examiner;
mod overtime;
mod pool;

use std::io::{self, IsTerminal};
use std::iter;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use self::examiner::{Examiner, Request};
use self::overtime::Overtime;
use super::args::Job;
use super::console::{Abort, Console};
use super::input::{self, Arrival, Input};
use super::interrupt::Interrupt;
use super::params::Params;
use super::question::Question;
use crate::definition::{Definition, Diagnostic, Example, Registry, is_link};
use crate::render::text::{self, Layout};

pub fn answer(registry: &Registry, job: &Job, question: Question, console: &mut Console) -> Result<(), Abort> {
    let started = Instant::now();
    let lean = (question.needs_only_rules() && !console.format.draws()).then(|| registry.lean_for(&job.puzzle));
    let definition = &open(lean.as_ref().unwrap_or(registry), job, started, console)?;
    let opening = started.elapsed();
    if job.example && is_link(&job.puzzle) {
        return Err(Diagnostic::new("a link is an instance already, so it does not take --example").into());
    }
    let example = job.example.then(|| first_example(definition)).transpose()?;
    let paths = if job.example { Vec::new() } else { paths(definition, job)? };
    let params = Params::new(&job.params, example.map_or(&[], |example| &example.params));
    params.choices().take(1).try_for_each(|choice| definition.check_params(&params.settings(&choice)))?;
    if paths.iter().any(|path| input::is_standard_input(path)) && io::stdin().is_terminal() {
        console.remark(&text::prompt(definition.name(), &definition.describe_input()));
    }

    let is_batch = paths.len() > 1 || job.lines;
    // `run` prints exactly the answers, and `--link` the URLs, unless a range would leave it unclear whose they are.
    let names_instances = is_batch && (!matches!(question, Question::OwnGoal | Question::Link) || params.has_ranges());
    console.layout = Layout::new(names_instances, params.column_widths());

    let interrupt = &Interrupt::install()?;
    let inputs: Box<dyn Iterator<Item = Arrival<Input>>> = if paths.is_empty() {
        Box::new(iter::once(Arrival::Ready(Input::built_in(example.and_then(|example| example.input.clone())))))
    } else if job.lines {
        Box::new(paths.iter().flat_map(|path| input::lines(path, interrupt)))
    } else {
        Box::new(paths.iter().flat_map(|path| input::whole(path, interrupt)))
    };
    let requests = inputs.flat_map(|arrival| -> Box<dyn Iterator<Item = Arrival<Request>>> {
        match arrival {
            Arrival::Ready(input) => Box::new(Request::each(input, &params).map(Arrival::Ready)),
            Arrival::Pause => Box::new(iter::once(Arrival::Pause)),
        }
    });

    let format = console.format;
    let is_alone = !is_batch && !params.has_ranges();
    if !is_alone {
        keep_freed_memory();
    }
    let (opening, may_exit) = (if is_alone { opening } else { Duration::ZERO }, is_alone && console.may_exit);
    let examiner =
        Examiner { definition, job, question, params: &params, interrupt, format, is_batch, opening, may_exit };
    // A stream of solutions cannot be held back, and a draw depends on the memory that it has.
    let may_overlap = !is_alone && !matches!(question, Question::Each { .. } | Question::Random { .. });
    Ok(pool::answer(&examiner, requests, if may_overlap { job.search.threads() } else { 1 }, console)?)
}

/// glibc hands the memory of each instance back to the system, only to ask for it again, until it has seen a block this large.
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(4 << 20)));
}

/// Opens the puzzle within the time limit, which only a file can be long enough to need.
fn open(registry: &Registry, job: &Job, started: Instant, console: &Console) -> Result<Definition, Diagnostic> {
    let timeout = job.search.timeout.filter(|_| console.may_exit && Path::new(&job.puzzle).is_file());
    let overtime = Overtime { started, format: console.format, case: Default::default(), shard: job.shard };
    overtime.guard(timeout.and_then(|timeout| started.checked_add(timeout)), || Definition::open(registry, &job.puzzle))
}

fn first_example(definition: &Definition) -> Result<&Example, Diagnostic> {
    definition.examples().first().ok_or_else(|| {
        Diagnostic::new(format!("{} has no example", definition.name()))
            .with_help("add one to the `examples` of its definition")
    })
}

/// The files to read: none for a puzzle that has only parameters.
fn paths(definition: &Definition, job: &Job) -> Result<Vec<PathBuf>, Diagnostic> {
    if is_link(&job.puzzle) {
        Ok(iter::once(PathBuf::from(&job.puzzle)).chain(job.instances.iter().cloned()).collect())
    } else if definition.takes_input() {
        Ok(if job.instances.is_empty() { vec![input::STANDARD_INPUT.into()] } else { job.instances.clone() })
    } else if job.instances.is_empty() && !job.lines {
        Ok(Vec::new())
    } else {
        let refusal = Diagnostic::new(format!("{} reads no instance", definition.name()));
        Err(match definition.params().find(|(_, default)| !default.contains(char::is_whitespace)) {
            Some((name, default)) => {
                refusal.with_help(format!("set its parameters with -p, as in `-p {name}={default}`"))
            }
            None => refusal,
        })
    }
}
