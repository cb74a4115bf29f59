//! `test`: running the examples that definitions carry.

use std::num::NonZeroU64;
use std::time::Instant;

use serde::Serialize;

use crate::cli::args::Search;
use crate::cli::console::{Abort, Console, Status};
use crate::cli::interrupt::Interrupt;
use crate::cli::question::{Inquiry, Question};
use crate::definition::counted;
use crate::definition::{Definition, Diagnostic, Example, Instance, Registry, Source};
use crate::kernel::Limits;
use crate::model::Goal;
use crate::render::{Answer, Finding, Problem, Severity, section};
use crate::solver::Solver;

/// How many solutions are searched for an expected answer. Rules that are too weak may have no end of them.
const OTHER_SOLUTIONS: u64 = 10_000;

#[derive(Serialize)]
struct Tally<'a> {
    puzzle: &'a str,
    passed: usize,
    failed: usize,
    messages: Vec<String>,
}

impl Tally<'_> {
    fn text(&self) -> String {
        let result = match (self.passed, self.failed) {
            (0, 0) => "no examples".to_owned(),
            (passed, 0) => format!("{} passed", counted(passed, "example")),
            (passed, failed) => format!("{failed} of {} failed", counted(passed + failed, "example")),
        };
        format!("{}: {result}\n", self.puzzle)
    }
}

pub fn test(registry: &Registry, puzzles: &[String], search: &Search, console: &mut Console) -> Result<(), Abort> {
    let interrupt = Interrupt::install()?;
    let puzzles = match puzzles {
        [] => registry.puzzles().into_iter().map(|entry| entry.name).collect(),
        named => named.to_vec(),
    };
    for puzzle in &puzzles {
        match interrupt.waiting(|| Definition::open(registry, puzzle)) {
            Ok(definition) => {
                let tally = test_one(puzzle, &definition, search, &interrupt, console);
                console.print(&tally, Tally::text)?;
            }
            Err(diagnostic) => console.fail(diagnostic)?,
        }
        if interrupt.is_pressed() {
            console.raise(Status::Stopped);
            break;
        }
    }
    Ok(())
}

fn test_one<'a>(
    puzzle: &'a str,
    definition: &Definition,
    search: &Search,
    interrupt: &Interrupt,
    console: &mut Console,
) -> Tally<'a> {
    let mut messages = Vec::new();
    let (mut links, examples) = (Links::default(), definition.examples());
    for (example, number) in examples.iter().zip(1..) {
        let limits = search.limits(Instant::now(), interrupt);
        let tested = definition.instantiate(&example.params, example.input.as_ref(), &limits).and_then(|instance| {
            let is_last = number == examples.len();
            let found = mismatch(&instance, example, &limits, search)?;
            found.map_or_else(|| links.mismatch(definition, &instance, is_last, &limits), |found| Ok(Some(found)))
        });
        let (status, diagnostic) = match tested {
            Ok(None) => continue,
            Ok(Some(mismatch)) => (Status::Negative, mismatch),
            Err(diagnostic) if diagnostic.stopped().is_some() => (Status::Stopped, diagnostic),
            Err(diagnostic) => (Status::Error, diagnostic),
        };
        let (source, range) = &example.location;
        let problem = Problem::from(if diagnostic.location().is_some() {
            diagnostic
        } else {
            diagnostic.at(source, range.clone())
        });
        console.raise(status);
        console.explain(&problem, Severity::Error);
        messages.push(problem.to_string());
    }
    Tally { puzzle, passed: definition.examples().len() - messages.len(), failed: messages.len(), messages }
}

/// Takes each example that a URL can hold there and back.
#[derive(Default)]
struct Links {
    /// Without one that a URL holds, the definition's `link` would go untested.
    has_tested: bool,
}

impl Links {
    fn mismatch(
        &mut self,
        definition: &Definition,
        instance: &Instance,
        is_last: bool,
        limits: &Limits,
    ) -> Result<Option<Diagnostic>, Diagnostic> {
        let url = match instance.link() {
            Ok(url) => url,
            Err(refusal) => {
                let is_untested = is_last && !self.has_tested && definition.link_names().next().is_some();
                return Ok(is_untested.then(|| refusal.with_help("a `link` needs an example that a URL can hold")));
            }
        };
        self.has_tested = true;
        // By way of the text, since a `link` could give values that `input` never would.
        let text = definition.instantiate(&[], Some(&Source::link(&url)), limits)?.text()?;
        let again = definition.instantiate(&[], Some(&Source::new(&url, text)), limits)?.link()?;
        let both = || section("written", [&url]) + &section("read and written again", [&again]);
        Ok((again != url).then(|| Diagnostic::new("this example changes as a link").with_help(both().trim_end())))
    }
}

/// Makes the example's pictures, to bring out any fault in `draw`.
fn draw(instance: &Instance, solver: &mut Solver, limits: &Limits) -> Result<(), Diagnostic> {
    let drawing = instance.drawing(limits)?;
    if drawing.needs_solution()
        && let Some(solution) = solver.any().map_err(|error| instance.locate(error))?.found()
    {
        drawing.solved(&solution)?;
    }
    Ok(())
}

/// How the example's results differ from those that it states. With none stated, it must have a solution.
fn mismatch(
    instance: &Instance,
    example: &Example,
    limits: &Limits,
    search: &Search,
) -> Result<Option<Diagnostic>, Diagnostic> {
    let mut solver =
        Solver::new(instance.model()).limits(limits.clone()).method(search.method).threads(search.threads());
    let inquiry = Inquiry { instance, shard: None, with_values: false, drawing: None };

    if instance.has_own_draw() {
        draw(instance, &mut solver, limits)?;
    }
    if let Some(expected) = &example.count {
        match inquiry.count(&mut solver)? {
            Finding::Stopped(why, _) => return Err(why.into()),
            Finding::Counted(count) if count != *expected => {
                return Ok(Some(Diagnostic::new(format!(
                    "this example has {}, not {expected}",
                    counted(count, "solution")
                ))));
            }
            _ if example.answer.is_none() => return Ok(None),
            _ => {}
        }
    }
    let found = match inquiry.one(&mut solver)? {
        Finding::Solved(found) | Finding::Optimal(found) => found,
        Finding::Stopped(why, _) => return Err(why.into()),
        _ => return Ok(Some(Diagnostic::new("this example has no solution"))),
    };
    let Some(expected) = &example.answer else { return Ok(None) };
    let is_expected = |answer: &Answer| {
        answer.objective == found.objective && answer.text.split_whitespace().eq(expected.split_whitespace())
    };
    if is_expected(&found) {
        return Ok(None);
    }
    // Only `First` fixes which solution is found, so under any other goal one that is as good will do.
    if !matches!(instance.goal(), Goal::First) {
        for finding in inquiry.ask(Question::Each { limit: NonZeroU64::new(OTHER_SOLUTIONS) }, &mut solver) {
            match finding? {
                Finding::Solved(other) if is_expected(&other) => return Ok(None),
                Finding::Stopped(why, _) => return Err(why.into()),
                _ => {}
            }
        }
    }
    let both = section("expected", [expected]) + &section("found", [&found.text]);
    Ok(Some(Diagnostic::new("this example has a different answer").with_help(both.trim_end())))
}
