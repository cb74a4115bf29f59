//! The whole `pleiad` command, with a rule, a function and a puzzle of its own.
//!
//! Try `cargo run --example thermometer -- solve thermo-sudoku --example`.

mod rule;

use std::process::ExitCode;

use pleiad::prelude::*;
use rule::Thermometer;

fn main() -> Result<ExitCode, RegistryError> {
    let mut registry = Registry::standard();
    registry
        .constraint::<Thermometer>("Thermometer")?
        .function("cell", cell)?
        .puzzle("thermo-sudoku", include_str!("thermo-sudoku.ron"))?;
    Ok(pleiad::cli::run(&registry))
}

/// 23 is the cell in row 2 and column 3, counting from 1.
fn cell(number: i64) -> Result<(i64, i64), String> {
    match (number / 10, number % 10) {
        (row @ 1..=9, col @ 1..=9) => Ok((row - 1, col - 1)),
        _ => Err(format!("{number} is not a row and a column, each from 1 to 9")),
    }
}
