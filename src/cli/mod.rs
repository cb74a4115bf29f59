//! The `pleiad` command line, as a function, so that a program with rules of its own can offer it too.

mod args;
mod bar;
mod batch;
mod commands;
mod console;
mod input;
mod interrupt;
mod params;
mod question;

use std::ffi::OsString;
use std::io;
use std::process::ExitCode;

use clap::Parser;
use clap::error::{ContextKind, ContextValue};

use self::args::{Arguments, Command, Format};
use self::commands::{catalogue, examples, generate, merge, shell};
use self::console::{Abort, Console, Status};
use self::question::Question;
use self::question::explain::Tool;
use crate::authoring::Effort;
use crate::definition::{Diagnostic, Registry, is_link};
use crate::render::printable;

/// Does what the process's arguments ask, with the rules and puzzles of `registry`.
///
/// The exit code is 0 for an answer, 1 for no solution or a failed check, 2 for an error, and 3
/// when a limit or an interrupt stopped the search. The commands that search handle `SIGINT`.
/// If a step of loading runs past `--timeout`, this ends the process in place of waiting for it.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     pleiad::cli::run(&pleiad::definition::Registry::standard())
/// }
/// ```
pub fn run(registry: &Registry) -> ExitCode {
    shell::serve_completion(registry);
    execute(registry, Arguments::try_parse(), true)
}

/// As [`run`], with these arguments in place of the process's. They start with the command. It always returns.
///
/// ```
/// let status = pleiad::cli::run_with(&pleiad::definition::Registry::standard(), ["count", "queens", "-p", "n=6"]);
/// assert_eq!(status, std::process::ExitCode::SUCCESS);
/// ```
pub fn run_with(registry: &Registry, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
    let arguments = arguments.into_iter().map(Into::into);
    execute(registry, Arguments::try_parse_from([env!("CARGO_PKG_NAME").into()].into_iter().chain(arguments)), false)
}

fn execute(registry: &Registry, arguments: Result<Arguments, clap::Error>, may_exit: bool) -> ExitCode {
    let mut console = Console::new(arguments.as_ref().map_or(Format::Text, Arguments::format));
    console.may_exit = may_exit;
    let written = match arguments.map(|arguments| dispatch(arguments, registry, &mut console)) {
        Ok(Ok(())) => Ok(()),
        Ok(Err(Abort::Refused(diagnostic))) => console.fail(diagnostic),
        Ok(Err(Abort::Output(error))) => Err(error),
        Err(usage) => print_usage(usage, registry, &mut console),
    };
    // A reader that has closed the pipe has all that it wants.
    if let Err(error) = written.and_then(|()| console.finish())
        && error.kind() != io::ErrorKind::BrokenPipe
    {
        console.error(&Diagnostic::new(format!("cannot write the output: {error}")).into());
    }
    ExitCode::from(console.status() as u8)
}

/// Prints the help, the version or a mistake in the arguments.
fn print_usage(mut usage: clap::Error, registry: &Registry, console: &mut Console) -> io::Result<()> {
    if let Some(ContextValue::String(word)) = usage.get(ContextKind::InvalidSubcommand)
        && (word.ends_with(".ron") || is_link(word) || registry.puzzles().iter().any(|entry| entry.name == *word))
    {
        let tip = format!("a command comes first, as in 'pleiad run {}'", printable(word));
        usage.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    if usage.use_stderr() {
        console.raise(Status::Error);
    }
    usage.print()
}

fn dispatch(arguments: Arguments, registry: &Registry, console: &mut Console) -> Result<(), Abort> {
    arguments.check_format()?;
    let (job, question) = match arguments.command {
        Command::Run(job) => (job, Question::OwnGoal),
        Command::Solve { job, random: true, seed, .. } => {
            (job, Question::Random { seed: seed.unwrap_or_else(args::new_seed) })
        }
        Command::Solve { job, all: false, limit: None, .. } => (job, Question::One),
        Command::Solve { job, limit, .. } => (job, Question::Each { limit }),
        Command::Count(job) => (job, Question::Count),
        Command::Check { job, redundant: false } => (job, Question::Check),
        Command::Check { job, redundant: true } => (job, Question::Redundant),
        Command::Deduce { job, exhaustive } => (job, Question::Explain(Tool::Deduce(effort(exhaustive)))),
        Command::Hint { job, all, limit } => {
            (job, Question::Explain(Tool::Hint { steps: if all { usize::MAX } else { limit.get() } }))
        }
        Command::Why { job, exhaustive } => (job, Question::Explain(Tool::Why(effort(exhaustive)))),
        Command::Generate(order) => return generate::generate(registry, &order, console),
        Command::Merge { files } => return merge::merge(&files, console),
        Command::Completions { shell } => return Ok(shell::print_script(&shell)?),
        Command::Man => return Ok(shell::print_manual()?),
        Command::List => return catalogue::list(registry, console),
        Command::Show { job, link: true, .. } => (job, Question::Link),
        Command::Show { job, source: false, text, .. } if text || (is_link(&job.puzzle) && !console.format.draws()) => {
            (job, Question::Text)
        }
        Command::Show { job, source: false, .. } if job.names_instance() || console.format.draws() => {
            console.expect_pictures()?;
            (job, Question::Show)
        }
        Command::Show { job, source, .. } => return catalogue::show(registry, &job.puzzle, source, console),
        Command::New { name } => return catalogue::template(&name, console),
        Command::Test { puzzles, search } => return examples::test(registry, &puzzles, &search, console),
    };
    batch::answer(registry, &job, question, console)
}

fn effort(is_exhaustive: bool) -> Effort {
    if is_exhaustive { Effort::Exhaustive } else { Effort::Bounded }
}
