//! The `pleiad` command.

use std::process::ExitCode;

use pleiad::definition::Registry;

fn main() -> ExitCode {
    pleiad::cli::run(&Registry::standard())
}
