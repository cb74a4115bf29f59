//! `generate`: new puzzles for seed after seed, made side by side and printed in order.

use std::collections::HashSet;
use std::io;
use std::thread;
use std::time::Instant;

use xxhash_rust::xxh3::xxh3_128;

use crate::authoring::{Generated, Generation, Generator};
use crate::cli::args::{Format, Order, new_seed};
use crate::cli::console::{Abort, Console, Entry, Prepared};
use crate::cli::interrupt::Interrupt;
use crate::cli::params::{Choice, Params};
use crate::cli::question::Inquiry;
use crate::definition::{Definition, Diagnostic, Registry, counted};
use crate::kernel::{Limits, Stop};
use crate::render::text::Layout;
use crate::render::{Case, Finding, NewPuzzle, NoPuzzle, Report};
use crate::solver::{self, Outcome};

/// When so many seeds in a row give puzzles that were printed before, there are taken to be no others.
const MOST_REPEATS: usize = 200;
/// How many puzzles each thread may be ahead of the printing.
const AHEAD: usize = 16;

pub fn generate(registry: &Registry, order: &Order, console: &mut Console) -> Result<(), Abort> {
    let interrupt = &Interrupt::install()?;
    let definition = &interrupt.waiting(|| Definition::open(registry, &order.puzzle))?;
    if order.link && definition.link_names().next().is_none() {
        return Err(
            Diagnostic::new(format!("{} has no `link` field, so its puzzles have no URL", definition.name())).into()
        );
    }
    let (params, seed) = (Params::new(&order.params, &[]), order.seed.unwrap_or_else(new_seed));
    console.layout = Layout::new(false, params.column_widths());
    if order.seed.is_none() && console.format != Format::Json {
        console.remark(&format!("seed {seed}"));
    }
    for choice in params.choices() {
        let mut generator = Generator::new(definition).params(&params.settings(&choice));
        generator = order.symmetry.into_iter().fold(generator, Generator::symmetry);
        generator = order.difficulty.into_iter().fold(generator, Generator::difficulty);
        let maker = Maker { order, generator, choice, interrupt, format: console.format };
        maker.print_series(seed, console)?;
        if interrupt.is_pressed() {
            break;
        }
    }
    Ok(())
}

/// Makes the puzzles for one choice of parameters. Any thread can use it.
struct Maker<'a> {
    order: &'a Order,
    generator: Generator<'a>,
    choice: Choice<'a>,
    interrupt: &'a Interrupt,
    format: Format,
}

/// What came of one seed, and if that is a finished puzzle, a digest of its text.
type Product = (Prepared, Option<u128>);

impl Maker<'_> {
    /// Prints as many different puzzles as were asked for, or up to the first seed that fails.
    fn print_series(&self, mut seed: u64, console: &mut Console) -> io::Result<()> {
        let (mut printed, mut repeats, mut has_failed) = (HashSet::new(), 0, false);
        while !has_failed && let wanted @ 1.. = self.order.limit.get() - printed.len() as u64 {
            self.make_each(seed, wanted, |(prepared, digest)| {
                if digest.is_some_and(|digest| !printed.insert(digest)) {
                    repeats += 1;
                } else {
                    (repeats, has_failed) = (0, digest.is_none());
                    console.emit(Entry::Result(prepared))?;
                }
                has_failed |= repeats == MOST_REPEATS;
                Ok(!has_failed)
            })?;
            seed = seed.wrapping_add(wanted);
        }
        if repeats < MOST_REPEATS {
            return Ok(());
        }
        let message = format!("gave up: there seem to be only {} like this", counted(printed.len(), "puzzle"));
        let finding = Finding::NotGenerated(NoPuzzle::GivenUp, Diagnostic::new(message).into());
        console.report(Report { case: self.case(), finding, shard: None, seconds: 0.0 })
    }

    /// Hands `take` the products of `count` seeds in order, for as long as it says to go on.
    fn make_each(&self, first: u64, count: u64, mut take: impl FnMut(Product) -> io::Result<bool>) -> io::Result<()> {
        let threads =
            if count == 1 { 1 } else { (solver::thread_count(self.order.search.threads()) as u64).min(count) };
        let mut take_all = |products: &mut dyn Iterator<Item = io::Result<Product>>| {
            products
                .map(|product| product.and_then(&mut take))
                .find(|goes_on| !matches!(goes_on, Ok(true)))
                .transpose()
                .map(drop)
        };
        let share = |worker: u64| {
            (worker..count).step_by(threads as usize).map(move |offset| self.make(first.wrapping_add(offset), threads))
        };
        if threads == 1 {
            return take_all(&mut share(0));
        }
        thread::scope(|scope| {
            let start = |worker: u64| {
                let (sender, receiver) = crossbeam_channel::bounded(AHEAD);
                let work = move || share(worker).try_for_each(|product| sender.send(product).ok());
                solver::worker_thread().spawn_scoped(scope, work).map(|_| receiver)
            };
            let receivers: Vec<_> = (0..threads).map(start).collect::<io::Result<_>>()?;
            take_all(&mut receivers.iter().cycle().map_while(|receiver| receiver.recv().ok()))
        })
    }

    fn make(&self, seed: u64, threads: u64) -> io::Result<Product> {
        let started = Instant::now();
        let mut limits = self.order.search.limits(started, self.interrupt);
        limits.memory = if threads > 1 { Some(limits.memory_cap() / threads) } else { limits.memory };
        let made = self.generator.clone().limits(limits).generate(seed).map(Outcome::into_parts);
        let mut digest = None;
        let finding = made.and_then(|(generation, stop)| match generation {
            Generation::Made(puzzle) => {
                digest = stop.is_none().then(|| xxh3_128(puzzle.text.as_bytes()));
                self.present(*puzzle, seed, stop).map(|puzzle| Finding::Generated(puzzle.into()))
            }
            Generation::Impossible(reason) => Ok(Finding::NotGenerated(NoPuzzle::Impossible, reason.into())),
            Generation::GivenUp(reason) => {
                Ok(Finding::NotGenerated(stop.map_or(NoPuzzle::GivenUp, NoPuzzle::Stopped), reason.into()))
            }
        });
        let digest = digest.filter(|_| finding.is_ok());
        let finding = finding.unwrap_or_else(|diagnostic| Finding::Failed(diagnostic.into()));
        let report = Report { case: self.case(), finding, shard: None, seconds: started.elapsed().as_secs_f64() };
        Ok((Prepared::new(report, self.format)?, digest))
    }

    fn present(&self, puzzle: Generated, seed: u64, stop: Option<Stop>) -> Result<NewPuzzle, Diagnostic> {
        let Generated { text, instance, solution, is_minimal } = puzzle;
        let inquiry = Inquiry { instance: &instance, shard: None, with_values: true, drawing: None };
        let drawing = self.format.draws().then(|| instance.drawing(&Limits::default())).transpose()?;
        Ok(NewPuzzle {
            text,
            link: self.order.link.then(|| instance.link()).transpose()?,
            picture: drawing.map(|drawing| drawing.unsolved()),
            answer: (self.format == Format::Json).then(|| inquiry.answer(&solution)).transpose()?,
            seed,
            is_minimal,
            stop,
        })
    }

    fn case(&self) -> Case<'_> {
        Case { instance: None, params: &self.choice }
    }
}
