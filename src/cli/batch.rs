//! `run`, `solve`, `count` and `check`: one question about each instance, under each choice of parameters.

use std::collections::HashSet;
use std::io::{self, IsTerminal};
use std::iter;
use std::path::PathBuf;
use std::time::Instant;

use super::args::{Format, Job};
use super::console::{Abort, Console};
use super::input::{self, Input};
use super::interrupt::Interrupt;
use super::params::Params;
use super::question::{Inquiry, Question};
use crate::definition::{Definition, Diagnostic, Example, Instance, Registry, Source};
use crate::kernel::Stop;
use crate::render::text::{self, Layout};
use crate::render::{Case, Finding, Problem, Report, Severity};
use crate::solver::Solver;

pub fn answer(registry: &Registry, job: &Job, question: Question, console: &mut Console) -> Result<(), Abort> {
    let definition = &Definition::open(registry, &job.puzzle)?;
    let example = job.example.then(|| first_example(definition)).transpose()?;
    let paths = if job.example { Vec::new() } else { paths(definition, job)? };
    let params = Params::new(&job.params, example.map_or(&[], |example| &example.params));
    params.choices().take(1).try_for_each(|choice| definition.check_params(&params.settings(&choice)))?;
    if paths.iter().any(|path| input::is_standard_input(path)) && io::stdin().is_terminal() {
        console.remark(&text::prompt(definition.name(), &definition.describe_input()));
    }

    let is_batch = paths.len() > 1 || job.lines;
    // `run` prints exactly the answers, unless a range would leave it unclear whose they are.
    let names_instances = is_batch && (question != Question::OwnGoal || params.has_ranges());
    console.layout = Layout::new(names_instances, params.column_widths());

    let interrupt = &Interrupt::install()?;
    let inputs: Box<dyn Iterator<Item = Input>> = if paths.is_empty() {
        Box::new(iter::once(Input::built_in(example.and_then(|example| example.input.clone()))))
    } else if job.lines {
        Box::new(paths.iter().flat_map(|path| input::lines(path, interrupt)))
    } else {
        Box::new(paths.iter().map(|path| input::whole(path, interrupt)))
    };

    let mut batch = Batch {
        definition,
        job,
        question,
        params: &params,
        interrupt,
        console,
        is_batch,
        warned: HashSet::new(),
        was_interrupted: false,
    };
    for input in inputs {
        batch.answer_each_choice(input)?;
        if batch.was_interrupted {
            break;
        }
    }
    Ok(())
}

fn first_example(definition: &Definition) -> Result<&Example, Diagnostic> {
    definition.examples().first().ok_or_else(|| {
        Diagnostic::new(format!("{} has no example", definition.name()))
            .with_help("add one to the `examples` of its definition")
    })
}

/// The files to read: none for a puzzle that has only parameters.
fn paths(definition: &Definition, job: &Job) -> Result<Vec<PathBuf>, Diagnostic> {
    if definition.takes_input() {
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

struct Batch<'a> {
    definition: &'a Definition,
    job: &'a Job,
    question: Question,
    params: &'a Params<'a>,
    interrupt: &'a Interrupt,
    console: &'a mut Console,
    is_batch: bool,
    /// The warnings given so far. One about the definition is not repeated for every instance.
    warned: HashSet<String>,
    was_interrupted: bool,
}

impl Batch<'_> {
    fn answer_each_choice(&mut self, mut input: Input) -> io::Result<()> {
        let name = input.name();
        for choice in self.params.choices() {
            let case = Case { instance: name.as_deref(), params: &choice };
            match &input.source {
                Ok(source) => self.answer(&input, source.as_ref(), case)?,
                Err(unreadable) => return self.report(&input, Case { params: &[], ..case }, Err(unreadable.clone())),
            }
            if self.was_interrupted {
                break;
            }
            input.started = Instant::now();
        }
        Ok(())
    }

    fn answer(&mut self, input: &Input, source: Option<&Source>, case: Case) -> io::Result<()> {
        let limits = self.job.search.limits(input.started, self.interrupt);
        let instance = match self.definition.instantiate(&self.params.settings(case.params), source, &limits) {
            Ok(instance) => instance,
            Err(diagnostic) => return self.report(input, case, Err(diagnostic)),
        };
        if self.question == Question::Check {
            self.point_out_idle_rules(&instance, input, case);
        }

        let loaded = Instant::now();
        let mut solver = Solver::new(instance.model()).limits(limits).method(self.job.search.method);
        let inquiry = Inquiry { instance: &instance, with_values: self.console.format == Format::Json };
        for finding in inquiry.ask(self.question, &mut solver) {
            self.report(input, case, finding)?;
        }
        if self.job.stats {
            let label = self.label(case).map(|label| label + ": ").unwrap_or_default();
            self.console.remark(&(label + &text::stats(&solver.stats(), loaded - input.started, loaded.elapsed())));
        }
        Ok(())
    }

    fn point_out_idle_rules(&mut self, instance: &Instance, input: &Input, case: Case) {
        for warning in instance.idle_rules() {
            if self.warned.insert(warning.to_string()) {
                self.console.explain(&self.problem(warning, input, case), Severity::Warning);
            }
        }
    }

    fn report(&mut self, input: &Input, case: Case, result: Result<Finding, Diagnostic>) -> io::Result<()> {
        let finding = result.unwrap_or_else(|diagnostic| match diagnostic.stopped() {
            Some(why) => Finding::stopped(why, 0),
            None => Finding::Failed(self.problem(diagnostic, input, case)),
        });
        self.was_interrupted = matches!(finding, Finding::Stopped(Stop::Cancelled, _));
        self.console.report(&Report { case, finding, seconds: input.started.elapsed().as_secs_f64() })
    }

    /// The diagnostic, made to say which member of the batch it is about.
    fn problem(&self, diagnostic: Diagnostic, input: &Input, case: Case) -> Problem {
        let mut problem = Problem::from(diagnostic);
        if let (Some(file), Some(line)) = (&input.file, input.line) {
            problem.move_to_line(file, line);
        }
        let names_itself = input.source.is_err() || input.file.as_ref().is_some_and(|file| problem.is_in(file));
        if let Some(label) = self.label(Case { instance: case.instance.filter(|_| !names_itself), ..case }) {
            problem.set_note(format!("for {label}"));
        }
        problem
    }

    fn label(&self, case: Case) -> Option<String> {
        Some(Case { instance: case.instance.filter(|_| self.is_batch), ..case }.label())
            .filter(|label| !label.is_empty())
    }
}
