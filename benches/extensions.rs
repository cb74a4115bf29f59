//! What each step of a custom constraint buys, and what using the library from outside costs.
//!
//! `cargo bench --profile tuning --bench extensions` prints the tables of `docs/constraints.md` and `docs/library.md`.
//! A word after that keeps only the rows that hold it.

#[path = "../examples/thermometer/rule.rs"]
mod rule;

/// The source of the built-in constraints, compiled here as a user's would be.
#[path = "../src/constraints/mod.rs"]
pub mod constraints;

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use fastrand::Rng;
use pleiad::prelude::*;
// The modules that `constraints` imports from.
use rule::{Mercury, Thermometer};
use {pleiad as expr, pleiad as graph, pleiad as kernel, pleiad as model};

/// A thermometer with only its first so many steps.
struct UpTo(u8, Thermometer);

impl Constraint for UpTo {
    fn scope(&self) -> Vec<IntVar> {
        self.1.scope()
    }

    fn is_satisfied(&self, values: &[i64]) -> bool {
        self.1.is_satisfied(values)
    }

    fn post(&self, post: &mut Post) {
        match self.0 {
            1 => post.by_checking(),
            2 => {
                let mercury = Mercury { cells: self.scope(), start: post.reversible(0) };
                post.propagator(Unexplained(mercury)).watch(self.scope(), Event::Bounds).priority(Priority::Cheap);
            }
            _ => self.1.post(post),
        }
    }

    fn automaton(&self, order: &mut Order) -> Option<Box<dyn Automaton>> {
        if self.0 < 4 { None } else { self.1.automaton(order) }
    }
}

struct Unexplained(Mercury);

impl Propagator for Unexplained {
    fn propagate(&mut self, store: &mut Store) -> Result<(), Conflict> {
        self.0.propagate(store)
    }
}

fn square(model: &mut Model, size: usize, most: i64) -> Vec<IntVar> {
    (0..size * size).map(|_| model.int(1..=most)).collect()
}

/// The rows and then the columns.
fn lines(cells: &[IntVar]) -> Vec<Vec<IntVar>> {
    let size = cells.len().isqrt();
    let cols = (0..size).map(|col| cells[col..].iter().step_by(size).copied().collect());
    cells.chunks(size).map(<[_]>::to_vec).chain(cols).collect()
}

/// A Sudoku with no givens, and thermometers of one length drawn at random on one of its solutions.
fn thermo_sudoku(side: usize, count: usize, length: usize, step: u8, seed: u64) -> Model {
    let (size, mut rng, mut model) = (side * side, Rng::with_seed(seed), Model::new());
    let cells = square(&mut model, size, size as i64);
    let boxed =
        |b: usize| (0..size).map(|i| cells[(b / side * side + i / side) * size + b % side * side + i % side]).collect();
    lines(&cells).into_iter().chain((0..size).map(boxed)).for_each(|unit| _ = model.add(AllDifferent::of(unit)));

    let mut digits: Vec<usize> = (0..size).collect();
    rng.shuffle(&mut digits);
    let digit = |cell: usize| digits[(cell / size % side * side + cell / size / side + cell % size) % size];
    let touch = |a: usize, b: usize| (a / size).abs_diff(b / size) <= 1 && (a % size).abs_diff(b % size) <= 1;
    let mut walk = || {
        let first = rng.usize(..cells.len());
        let rise = |&last: &usize| {
            rng.choice(Vec::from_iter((0..cells.len()).filter(|&next| touch(last, next) && digit(next) > digit(last))))
        };
        std::iter::successors(Some(first), rise).take(length).map(|cell| cells[cell]).collect::<Vec<_>>()
    };
    for of in std::iter::repeat_with(&mut walk).filter(|path| path.len() == length).take(count) {
        model.add(UpTo(step, Thermometer { of }));
    }
    model
}

/// Each job visits every machine in an order of its own, for one unit of time. The term is when the last is done.
fn timetable(jobs: usize, machines: usize, step: u8, seed: u64) -> (Model, Expr) {
    let (mut rng, mut model) = (Rng::with_seed(seed), Model::new());
    let (mut visits, mut ends) = (vec![Vec::new(); machines], Vec::new());
    for _ in 0..jobs {
        let of: Vec<IntVar> = (0..machines).map(|_| model.int(1..=60)).collect();
        rng.shuffle(&mut visits);
        visits.iter_mut().zip(&of).for_each(|(times, &time)| times.push(time));
        ends.push(of[machines - 1]);
        model.add(UpTo(step, Thermometer { of }));
    }
    visits.into_iter().for_each(|times| _ = model.add(AllDifferent::of(times)));
    (model, Expr::max(ends))
}

/// A square whose rows and columns all rise.
fn tableau(size: usize, most: i64, step: u8) -> Model {
    let mut model = Model::new();
    let cells = square(&mut model, size, most);
    lines(&cells).into_iter().for_each(|of| _ = model.add(UpTo(step, Thermometer { of })));
    model
}

fn magic_square<C: Constraint>(size: usize, sum: impl Fn(Vec<IntVar>, i64) -> C) -> Model {
    let (mut model, most) = (Model::new(), (size * size) as i64);
    let cells = square(&mut model, size, most);
    let diagonal = |first: usize, stride: usize| cells[first..].iter().step_by(stride).take(size).copied().collect();
    model.add(AllDifferent::of(&cells));
    for line in lines(&cells).into_iter().chain([diagonal(0, size + 1), diagonal(size - 1, size - 1)]) {
        model.add(sum(line, size as i64 * (most + 1) / 2));
    }
    model
}

fn queens(n: i64) -> Model {
    let mut model = Model::new();
    let files: Vec<IntVar> = (0..n).map(|_| model.int(0..n)).collect();
    for slope in [0, -1, 1] {
        model.add(AllDifferent::of(files.iter().zip(0i64..).map(|(&file, rank)| file + slope * rank)));
    }
    model
}

fn princesses() -> Model {
    let mut model = Model::new();
    let chosen = [(); 25].map(|()| model.bool());
    model.add(Cardinality::of(chosen).eq(7));
    model.add(Cardinality::of(chosen).at_least(4));
    model.add(Connected::nodes(Graph::grid(5, 5), chosen));
    model
}

fn independent_sets(size: usize) -> Model {
    let mut model = Model::new();
    let marked: Vec<BoolVar> = (0..size * size).map(|_| model.bool()).collect();
    marked.iter().zip(0..).for_each(|(cell, at)| model.place(cell, (at / size as i64, at % size as i64)));
    Graph::grid(size, size).edges().for_each(|(a, b)| _ = model.require(!(marked[a] & marked[b])));
    model
}

const PATIENCE: Duration = Duration::from_secs(10);

/// Whether it was done in time.
type Job<'j> = &'j dyn Fn(&Limits) -> Result<bool, Box<dyn Error>>;

/// Prints the least CPU time of each job. They take turns, so that all meet the same machine.
fn row(title: &str, jobs: &[Job]) -> Result<(), Box<dyn Error>> {
    if std::env::args().skip(1).any(|word| !word.starts_with('-') && !title.contains(&word)) {
        return Ok(());
    }
    let mut best = vec![Some(Duration::MAX); jobs.len()];
    let started = ProcessTime::now();
    for round in 0..200 {
        for (job, best) in
            jobs.iter().zip(&mut best).filter(|(_, best)| best.is_some_and(|best| round == 0 || best < PATIENCE / 10))
        {
            let start = ProcessTime::now();
            let is_done = job(&Limits { deadline: Some(Instant::now() + PATIENCE), ..Limits::default() })?;
            *best = best.filter(|_| is_done).map(|best| best.min(start.elapsed()));
        }
        if round >= 4 && started.elapsed() > PATIENCE / 4 {
            break;
        }
    }
    let shown =
        best.iter().map(|best| best.map_or("stopped".into(), |best| format!("{:.2} ms", best.as_secs_f64() * 1e3)));
    println!("| {title} | {} |", shown.collect::<Vec<_>>().join(" | "));
    Ok(())
}

fn count(model: &Model, limits: &Limits) -> Result<bool, Box<dyn Error>> {
    Ok(black_box(Solver::new(model).limits(limits.clone()).count()?).complete().is_some())
}

fn check(model: &Model, limits: &Limits) -> Result<bool, Box<dyn Error>> {
    Ok(black_box(Solver::new(model).limits(limits.clone()).check()?).complete().is_some())
}

fn by_step(title: &str, job: impl Fn(u8, &Limits) -> Result<bool, Box<dyn Error>>) -> Result<(), Box<dyn Error>> {
    let job = &job;
    let jobs = [1, 2, 3, 4].map(|step| move |limits: &Limits| job(step, limits));
    row(title, &jobs.each_ref().map(|job| job as Job))
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("| Task | Meaning | Propagator | Explanations | Automaton |\n|---|---|---|---|---|");
    for (thermometers, length) in [(24, 4), (12, 6)] {
        let title = format!("`check` 50 Sudokus with {thermometers} thermometers of {length}");
        by_step(&title, |step, limits| {
            let mut models = (0..50).map(|seed| thermo_sudoku(3, thermometers, length, step, seed));
            models.try_fold(true, |in_time, model| Ok(in_time && check(&model, limits)?))
        })?;
    }
    by_step("`minimize` 10 timetables of 10 jobs, each a thermometer of 20", |step, limits| {
        (0..10).map(|seed| timetable(10, 20, step, seed)).try_fold(true, |in_time, (model, end)| {
            Ok(in_time && Solver::new(&model).limits(limits.clone()).minimize(end)?.complete().is_some())
        })
    })?;
    for (size, most) in [(4, 12), (6, 16)] {
        let title = format!("`count` {size} by {size} squares of 1 to {most} whose rows and columns rise");
        by_step(&title, |step, limits| count(&tableau(size, most, step), limits))?;
    }

    println!("\n| Task | Built-in `Sum` | Its copy outside the crate |\n|---|---|---|");
    let (built_in, own) = (
        |size| magic_square(size, |line, total| Sum::of(line).eq(total)),
        |size| magic_square(size, |line, total| constraints::Sum::of(line).eq(total)),
    );
    row("`count` magic squares of side 4", &[&|limits| count(&built_in(4), limits), &|limits| count(&own(4), limits)])?;
    row("`check` magic squares of side 5", &[&|limits| check(&built_in(5), limits), &|limits| check(&own(5), limits)])?;

    println!("\n| Task | Loaded from RON | Built in Rust |\n|---|---|---|");
    let loaded = |name: &str, params: &[(&str, &str)], input: Option<&str>, limits: &Limits| {
        let params: Vec<_> = params.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        let input = input.map(|text| Source::new("input", text));
        count(
            Definition::open(&Registry::standard(), name)?.instantiate(&params, input.as_ref(), limits)?.model(),
            limits,
        )
    };
    let seats = "SSSSS\n".repeat(5);
    row(
        "`count` Seven Princesses, all `S`",
        &[&|limits| loaded("seven-princesses", &[], Some(&seats), limits), &|limits| count(&princesses(), limits)],
    )?;
    row(
        "`count` 10 queens",
        &[&|limits| loaded("queens", &[("n", "10")], None, limits), &|limits| count(&queens(10), limits)],
    )?;
    row(
        "`count` independent sets, 8 by 8",
        &[&|limits| loaded("independent-sets", &[], None, limits), &|limits| count(&independent_sets(8), limits)],
    )
}
