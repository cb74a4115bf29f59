//! The commands and their options. The doc comments are the help text.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::builder::PossibleValue;
use clap::{Args, Parser, Subcommand, ValueEnum};

use super::input::STANDARD_INPUT;
use super::interrupt::Interrupt;
use super::params::Param;
use crate::authoring::Grade;
use crate::definition::{Diagnostic, Symmetry, is_link};
use crate::kernel::Limits;
use crate::solver::{Method, Part};

const EXAMPLES: &str = "\
Examples:
  pleiad run magic-star --example
  pleiad count queens -p n=4..12
  pleiad check sudoku mine.txt
  pleiad show sudoku mine.txt --format svg > mine.svg
  pleiad generate slitherlink -p height=10 --seed 1
  pleiad new > mine.ron

Exit status: 0 answered, 1 no solution or not unique, 2 error, 3 stopped early.";

/// Solves, counts and checks puzzles that are defined in RON files.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// How to print results
    #[arg(long, global = true, value_enum, default_value_t = Format::Text, display_order = 100)]
    format: Format,
    /// Draw grids, regions and loops with box-drawing characters
    #[arg(long, global = true, display_order = 101)]
    pretty: bool,
}

impl Arguments {
    pub fn format(&self) -> Format {
        if self.pretty && self.format == Format::Text { Format::Pretty } else { self.format }
    }

    /// Refuses a format that the command cannot write.
    pub fn check_format(&self) -> Result<(), Diagnostic> {
        if self.pretty && self.format != Format::Text {
            return Err(Diagnostic::new("--pretty is a kind of text, and goes with no other --format"));
        }
        if self.format().draws() && !self.command.has_picture() {
            return Err(self.format().refusal("this command"));
        }
        Ok(())
    }
}

impl Command {
    fn has_picture(&self) -> bool {
        !matches!(
            self,
            Self::Count(_)
                | Self::Generate(Order { link: true, .. })
                | Self::Merge { .. }
                | Self::List
                | Self::Completions { .. }
                | Self::Man
                | Self::Show { source: true, .. }
                | Self::Show { link: true, .. }
                | Self::Show { text: true, .. }
                | Self::New { .. }
                | Self::Test { .. }
        )
    }
}

// Only the command that is used has its arguments built, which saves start-up time.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Pursue the puzzle's own goal, and print exactly the answer
    Run(Job),
    /// Find one solution, the best if the puzzle has an objective
    Solve {
        #[command(flatten)]
        job: Job,
        /// Print every solution, as it is found
        #[arg(long)]
        all: bool,
        /// Print up to N solutions, as they are found
        #[arg(long, value_name = "N", conflicts_with = "shard")]
        limit: Option<NonZeroU64>,
        /// Draw a solution at random; a note says so if they were not all equally likely
        #[arg(long, conflicts_with_all = ["all", "limit", "shard"])]
        random: bool,
        /// Repeat the draw that this number stands for [default: a new one each time]
        #[arg(long, value_name = "N", requires = "random")]
        seed: Option<u64>,
    },
    /// Count the solutions exactly
    Count(Job),
    /// Say whether the solution is unique; if not, show two and where they differ
    Check {
        #[command(flatten)]
        job: Job,
        /// If it is unique, list the clues that can each be dropped
        #[arg(long)]
        redundant: bool,
    },
    /// Show what all solutions agree on, and the candidates left elsewhere
    #[command(mut_args(hide_search_options))]
    Deduce {
        #[command(flatten)]
        job: Job,
        /// Try every candidate, however long that takes
        #[arg(long)]
        exhaustive: bool,
    },
    /// Explain the easiest next deduction
    #[command(mut_args(hide_search_options))]
    Hint {
        #[command(flatten)]
        job: Job,
        /// Go on to the solution, and grade the puzzle by its hardest step
        #[arg(long)]
        all: bool,
        /// Explain the first N steps
        #[arg(long, value_name = "N", default_value = "1", conflicts_with = "all")]
        limit: NonZeroUsize,
    },
    /// Find a minimal set of givens and rules that leave no solution
    #[command(mut_args(hide_search_options))]
    Why {
        #[command(flatten)]
        job: Job,
        /// Prove the set minimal, however long that takes
        #[arg(long)]
        exhaustive: bool,
    },
    /// Make a new instance that has exactly one solution
    #[command(mut_args(hide_search_options))]
    Generate(Order),
    /// Add up the parts that --shard wrote as JSON
    Merge {
        /// Files that hold the parts; `-` is standard input
        #[arg(value_name = "FILE", default_value = STANDARD_INPUT)]
        files: Vec<PathBuf>,
    },
    /// List the built-in puzzles
    List,
    /// Describe a puzzle's rules, parameters and input, or draw or convert an instance of it
    #[command(mut_args(|arg| if ["shard", "stats", "method", "threads"].contains(&arg.get_id().as_str()) { arg.hide(true) } else { arg }))]
    Show {
        #[command(flatten)]
        job: Job,
        /// Print the definition itself, to copy and change
        #[arg(long, conflicts_with_all = ["instances", "params", "example", "lines"])]
        source: bool,
        /// Print the instance as a puzz.link URL
        #[arg(long, conflicts_with = "source")]
        link: bool,
        /// Print the instance in the puzzle's own text [default: if PUZZLE is a URL]
        #[arg(long, conflicts_with_all = ["source", "link"])]
        text: bool,
    },
    /// Print a commented definition to start a puzzle from
    New {
        /// The new puzzle's name
        #[arg(default_value = "My Puzzle")]
        name: String,
    },
    /// Run the examples in definitions
    Test {
        /// Built-in names, or paths of .ron files [default: every built-in puzzle]
        #[arg(value_name = "PUZZLE")]
        puzzles: Vec<String>,
        #[command(flatten)]
        search: Search,
    },
    /// Print the script that has a shell complete commands, options and puzzles
    Completions {
        /// The shell that will run the script
        #[arg(value_parser = super::commands::shell::shells())]
        shell: String,
    },
    /// Print the manual page, as roff
    Man,
}

// A puzzle, and the instances of it to answer. A doc comment here would replace the help of each command.
#[derive(Args)]
pub struct Job {
    /// A built-in name (see `pleiad list`), the path of a .ron file, or a puzz.link URL, which is the instance too
    pub puzzle: String,
    /// Files that each hold an instance, or puzz.link URLs; `-` is standard input [default: -]
    #[arg(value_name = "INSTANCE")]
    pub instances: Vec<PathBuf>,
    /// Set a parameter; a range such as n=4..12 answers for each value in turn
    #[arg(short, long = "param", value_name = "NAME=VALUE")]
    pub params: Vec<Param>,
    /// Use the definition's first example as the instance
    #[arg(long, conflicts_with_all = ["instances", "lines"])]
    pub example: bool,
    /// Read each line of a file as an instance of its own
    #[arg(long)]
    pub lines: bool,
    /// Count or list only part I of N, for `pleiad merge` to add up
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Part>,
    /// Print the method, nodes, conflicts and time on standard error
    #[arg(long)]
    pub stats: bool,
    #[command(flatten)]
    pub search: Search,
}

impl Job {
    /// Whether it says anything about an instance.
    pub fn names_instance(&self) -> bool {
        self.example || self.lines || !self.instances.is_empty() || !self.params.is_empty() || is_link(&self.puzzle)
    }
}

// The puzzles that `generate` is to make.
#[derive(Args)]
pub struct Order {
    /// A built-in name (see `pleiad list`), or the path of a .ron file
    pub puzzle: String,
    /// Set a size or another parameter (see `pleiad show PUZZLE`); a range such as height=5..8 takes each value in turn
    #[arg(short, long = "param", value_name = "NAME=VALUE")]
    pub params: Vec<Param>,
    /// Make the puzzle that this number stands for; further ones have the next numbers [default: a new one each time]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Make N different puzzles
    #[arg(long, value_name = "N", default_value = "1")]
    pub limit: NonZeroU64,
    /// Give the places of the clues and walls a symmetry [default: the puzzle's own]
    #[arg(long, value_enum, ignore_case = true)]
    pub symmetry: Option<Symmetry>,
    /// Make a puzzle of this grade, as `pleiad hint --all` judges it [default: as few clues as can be]
    #[arg(long, value_enum, ignore_case = true, value_name = "GRADE")]
    pub difficulty: Option<Grade>,
    /// Print a puzz.link URL in place of the text
    #[arg(long)]
    pub link: bool,
    #[command(flatten)]
    pub search: Search,
}

// How to search, and when to give up.
#[derive(Args)]
pub struct Search {
    /// Give up on an instance after this long, loading included
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    pub timeout: Option<Duration>,
    /// Give up at this much memory, such as 500M or 2G [default: half of the machine's]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    pub memory: Option<u64>,
    /// How to search
    #[arg(long, value_enum, default_value_t = Method::Auto)]
    pub method: Method,
    /// Use this many threads; the results are the same [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(..=4096))]
    threads: Option<u16>,
}

impl Search {
    /// With 0, there is one for each core.
    pub fn threads(&self) -> usize {
        self.threads.map_or(0, usize::from)
    }

    /// The limits on an instance whose clock started at `started`.
    pub fn limits(&self, started: Instant, interrupt: &Interrupt) -> Limits {
        let deadline = self.timeout.and_then(|timeout| started.checked_add(timeout));
        Limits { deadline, memory: self.memory, cancel: Some(interrupt.cancel()) }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Svg,
    #[value(skip)]
    Pretty,
}

impl Format {
    pub fn draws(self) -> bool {
        matches!(self, Self::Svg | Self::Pretty)
    }

    /// Says that `what` has no picture to write in this format.
    pub fn refusal(self, what: &str) -> Diagnostic {
        let option = if self == Self::Svg { "--format svg" } else { "--pretty" };
        Diagnostic::new(format!("{what} has no picture, so it does not take {option}"))
            .with_help("`pleiad solve` draws a solution, and `pleiad show` the unsolved puzzle")
    }
}

/// Lets an option take any of a library type's `ALL` by its `name`.
macro_rules! named_values {
    ($($kind:ty),*) => {$(
        impl ValueEnum for $kind {
            fn value_variants<'a>() -> &'a [Self] {
                &Self::ALL
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                Some(self.name().into())
            }
        }
    )*};
}
named_values!(Method, Symmetry, Grade);

/// Small enough for any reader of JSON, and to type again.
pub fn new_seed() -> u64 {
    fastrand::u32(..).into()
}

/// For a command that chooses its own searches.
fn hide_search_options(argument: clap::Arg) -> clap::Arg {
    if ["shard", "method"].contains(&argument.get_id().as_str()) { argument.hide(true) } else { argument }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.strip_suffix('s').unwrap_or(text).parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    let seconds = seconds.ok_or("expected a number of seconds above 0, such as 10 or 0.5")?;
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

/// A unit is required: a bare `512` is bytes to some tools and mebibytes to others.
fn bytes(text: &str) -> Result<u64, &'static str> {
    const EXPECTED: &str = "expected a size with a unit of K, M, G or T, such as 500M or 1.5G";
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).ok_or(EXPECTED)?);
    let number = number.trim().parse().ok().filter(|&number: &f64| number > 0.0).ok_or(EXPECTED)?;
    let power = match unit.to_lowercase().as_str() {
        "k" | "kb" | "kib" => 1,
        "m" | "mb" | "mib" => 2,
        "g" | "gb" | "gib" => 3,
        "t" | "tb" | "tib" => 4,
        _ => return Err(EXPECTED),
    };
    Ok((number * 1024_f64.powi(power)) as u64)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn the_options_are_consistent() {
        Arguments::command().debug_assert();
    }

    #[test]
    fn sizes_need_a_unit() {
        assert_eq!(["64k", "500 MiB", "1.5G"].map(bytes), [Ok(64 << 10), Ok(500 << 20), Ok(3 << 29)]);
        assert!(["512", "G", "0M", "-1G", "2X", ""].map(bytes).iter().all(Result::is_err));
    }

    #[test]
    fn times_are_positive() {
        assert_eq!(
            ["0.5", "2s", "1e300"].map(seconds),
            [Duration::from_millis(500), Duration::from_secs(2), Duration::MAX].map(Ok)
        );
        assert!(["0", "-1", "NaN", "5m", ""].map(seconds).iter().all(Result::is_err));
    }
}
