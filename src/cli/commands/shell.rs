//! `completions` and `man`, both made from the definitions of the arguments.

use std::ffi::OsStr;
use std::io::{self, Write};
use std::path::Path;

use clap::builder::PossibleValuesParser;
use clap::{Command, CommandFactory};
use clap_complete::engine::{ArgValueCompleter, CompletionCandidate, PathCompleter, ValueCompleter};
use clap_complete::env::{CompleteEnv, Shells};
use clap_mangen::Man;

use crate::cli::args::Arguments;
use crate::definition::Registry;

/// A shell's script sets this when it calls the program back for the words that could come next.
const VARIABLE: &str = "PLEIAD_COMPLETE";

pub fn shells() -> PossibleValuesParser {
    Shells::builtins().names().collect::<Vec<_>>().into()
}

/// Prints the script that has `shell` complete this program's arguments.
pub fn print_script(shell: &str) -> io::Result<()> {
    let program = program_name();
    let shells = Shells::builtins();
    let shell = shells.completer(shell).ok_or(io::ErrorKind::InvalidInput)?;
    shell.write_registration(VARIABLE, &program, &program, &program, &mut io::stdout())
}

/// If a shell has started the program to complete a word, prints the candidates and exits.
pub fn serve_completion(registry: &Registry) {
    if std::env::var_os(VARIABLE).is_some() {
        CompleteEnv::with_factory(|| completing(registry)).var(VARIABLE).complete();
    }
}

/// A program with plugins has a name of its own.
fn program_name() -> String {
    let path = std::env::args_os().next().unwrap_or_default();
    Path::new(&path).file_stem().and_then(OsStr::to_str).unwrap_or(env!("CARGO_PKG_NAME")).into()
}

/// The commands, in which a puzzle completes to the names of `registry` and to `.ron` files.
fn completing(registry: &Registry) -> Command {
    let names: Vec<String> = registry.puzzles().into_iter().map(|entry| entry.name).collect();
    let puzzles = ArgValueCompleter::new(move |typed: &OsStr| {
        let named = names.iter().filter(|name| typed.to_str().is_some_and(|typed| name.starts_with(typed)));
        let files = PathCompleter::any().filter(|path| path.extension().is_some_and(|own| own == "ron"));
        named.map(CompletionCandidate::new).chain(files.complete(typed)).collect()
    });
    let mut command = Arguments::command();
    command.build();
    command.mut_subcommands(|subcommand| {
        subcommand
            .mut_args(|arg| if arg.get_id().as_str().starts_with("puzzle") { arg.add(puzzles.clone()) } else { arg })
    })
}

/// Prints one page of roff, with a subsection for each command.
pub fn print_manual() -> io::Result<()> {
    let mut command = Arguments::command().disable_help_subcommand(true);
    command.build();
    let whole = Man::new(command.clone());
    let mut page = Vec::new();
    for section in [Man::render_title, Man::render_name_section, Man::render_synopsis_section] {
        section(&whole, &mut page)?;
    }
    whole.render_options_section(&mut page)?;
    writeln!(page, ".SH COMMANDS")?;
    for subcommand in command.get_subcommands() {
        let (own, mut text) = (Man::new(subcommand.clone()), Vec::new());
        for section in [Man::render_description_section, Man::render_synopsis_section, Man::render_options_section] {
            section(&own, &mut text)?;
        }
        writeln!(page, ".SS {}", subcommand.get_name())?;
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            page.extend(if line.starts_with(b".SH") { b".PP\n" } else { line });
        }
    }
    whole.render_extra_section(&mut page)?;
    io::stdout().write_all(&page)
}
