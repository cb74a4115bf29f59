//! Seven Princesses in plain Rust: count the connected groups of seven seats that hold at least four `S`.
//!
//! Give the rows as arguments: `cargo run --example princesses YYYYY SYSYS YYYYY YSYYS YYYYY`.

use pleiad::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rows: Vec<String> = std::env::args().skip(1).collect();
    let (seats, width) = (rows.concat(), rows.first().map_or(0, String::len));
    if width == 0 || rows.iter().any(|row| row.len() != width) || seats.contains(|seat| !matches!(seat, 'S' | 'Y')) {
        return Err("give rows of one length, made of S and Y".into());
    }

    let mut model = Model::new();
    let chosen: Vec<BoolVar> = seats.chars().map(|_| model.bool()).collect();
    let allies = chosen.iter().zip(seats.chars()).filter_map(|(chosen, seat)| (seat == 'S').then_some(chosen));
    model.add(Cardinality::of(&chosen).eq(7));
    model.add(Cardinality::of(allies).at_least(4));
    model.add(Connected::nodes(Graph::grid(rows.len(), width), &chosen));

    let count = Solver::new(&model).count()?.complete().ok_or("out of memory")?;
    println!("{count}");
    Ok(())
}
