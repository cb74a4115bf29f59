//! Threads, shards and progress reports in the library.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, ThreadId};

use fastrand::Rng;
use pleiad::prelude::*;
use pleiad::testing::audit_division;
use pleiad::{BigUint, Cancel, Error, Method, Part, Pick, Stop, Try};

use crate::maker::Maker;

fn divide_many(trials: u64, build: impl Fn(&mut Maker)) {
    let factor = std::env::var("PLEIAD_TRIALS").map_or(1, |factor| factor.parse().unwrap());
    for seed in 0..trials * factor {
        let mut maker = Maker { rng: Rng::with_seed(seed), model: Model::new(), ints: Vec::new(), bools: Vec::new() };
        build(&mut maker);
        let objective = Expr::sum(maker.ints.clone().into_iter().map(|x| x * maker.rng.i64(-2..3)));
        if let Err(fault) = audit_division(&maker.model, objective) {
            panic!("seed {seed}: {fault}");
        }
    }
}

fn queens(n: i64) -> (Model, Vec<IntVar>) {
    let mut model = Model::new();
    let files: Vec<IntVar> = (0..n).map(|_| model.int(0..n)).collect();
    for slope in -1..=1 {
        model.add(AllDifferent::of(files.iter().zip(0..).map(|(&file, rank)| file + slope * rank)));
    }
    (model, files)
}

#[test]
fn random_models_give_the_same_results_however_they_are_divided() {
    divide_many(60, |maker| {
        maker.variables(4, 2);
        for _ in 0..maker.rng.usize(1..=2) {
            [Maker::require, Maker::sum, Maker::cardinality, Maker::all_different, Maker::hint][maker.rng.usize(..5)](
                maker,
            );
        }
        if maker.rng.bool() {
            let helper = maker.int();
            maker.model.mark_helper(helper);
        }
    });
}

#[test]
fn colourings_give_the_same_results_however_they_are_divided() {
    divide_many(20, |maker| {
        let colours = maker.rng.i64(2..=3);
        maker.ints = (0..6).map(|_| maker.model.int(0..colours)).collect();
        for _ in 0..maker.rng.usize(4..10) {
            let pair = [maker.int() + 0, maker.int() + maker.rng.i64(0..2)];
            maker.model.add(AllDifferent::of(pair));
        }
        // With dead ends among the helpers, a search pauses where it must not be divided.
        for helper in maker.ints.iter().skip(if maker.rng.bool() { 3 } else { 6 }) {
            maker.model.mark_helper(*helper);
        }
    });
}

#[test]
fn the_best_of_many_equals_is_the_same_on_any_number_of_threads() {
    let (model, files) = queens(7);
    assert_eq!(audit_division(&model, Expr::sum([files[1] - files[4], (files[2] - files[6]).abs()])), Ok(()));
}

#[test]
fn solutions_with_the_same_values_are_equal_however_they_were_reached() {
    let mut model = Model::new();
    let x = model.int(vec![-3, -1, 1, 200]);
    let mut solver = Solver::new(&model).method(Method::DepthFirst);
    let greatest = solver.maximize(x).unwrap().found().unwrap().solution;
    assert_eq!(solver.solutions().last(), Some(Ok(greatest.clone())));
    assert_eq!(solver.method(Method::Learning).maximize(x).unwrap().found().unwrap().solution, greatest);
}

#[test]
fn a_long_climb_is_the_same_on_any_number_of_threads() {
    let mut model = Model::new();
    let (height, [a, b, c]) = (model.int(0..330), [(); 3].map(|()| model.int(0..3)));
    model.require((a * a + b * c + height).rem_floor(7).equals(6) | (a + b + c).equals(6) & (a * b).equals(c * 2));
    model.branch(Branch { on: vec![height.into()], pick: Pick::InOrder, value: Try::Min });
    assert_eq!(audit_division(&model, height), Ok(()));
}

#[test]
fn a_long_search_is_shared_and_takes_the_same_steps() {
    let (model, _) = queens(11);
    for method in [Method::Cover, Method::DepthFirst] {
        let [mut alone, mut shared] = [1, 3].map(|threads| Solver::new(&model).method(method).threads(threads));
        assert_eq!(shared.count().unwrap().complete(), Some(2680u32.into()));
        assert!(alone.solutions().eq(shared.solutions()));
        assert_eq!(alone.stats(), shared.stats());
    }
}

/// Holds always, and calls a function on any thread but the one that made it.
#[derive(Clone)]
struct Abroad(Vec<IntVar>, ThreadId, fn());

impl Constraint for Abroad {
    fn scope(&self) -> Vec<IntVar> {
        self.0.clone()
    }

    fn is_satisfied(&self, _: &[i64]) -> bool {
        true
    }

    fn post(&self, post: &mut Post) {
        post.propagator(self.clone()).watch(self.0.iter().copied(), Event::Fixed);
    }
}

impl Propagator for Abroad {
    fn propagate(&mut self, _: &mut Store) -> Result<(), Conflict> {
        if thread::current().id() != self.1 {
            self.2();
        }
        Ok(())
    }
}

fn queens_and_abroad(n: i64, abroad: fn()) -> Model {
    let (mut model, files) = queens(n);
    model.add(Abroad(files, thread::current().id(), abroad));
    model
}

#[test]
fn a_worker_that_panics_yields_no_count() {
    let model = queens_and_abroad(12, || panic!("homesick"));
    let mut solver = Solver::new(&model).threads(2);
    assert!(matches!(solver.count(), Err(Error::Faulty { constraint: 3, reason, .. }) if reason.contains("homesick")));
    assert!(matches!(solver.solutions().last(), Some(Err(Error::Faulty { .. }))));
}

#[test]
fn a_short_search_or_a_tight_memory_limit_starts_no_threads() {
    static WENT_ABROAD: AtomicBool = AtomicBool::new(false);
    for (n, memory, count) in [(8, None, 92u32), (11, Some(200_000), 2680)] {
        let model = queens_and_abroad(n, || WENT_ABROAD.store(true, Ordering::Relaxed));
        let mut solver = Solver::new(&model).threads(4).limits(Limits { memory, ..Limits::default() });
        assert_eq!(solver.solutions().map(Result::unwrap).count(), count as usize);
    }
    assert!(!WENT_ABROAD.load(Ordering::Relaxed));
}

#[test]
fn progress_is_reported_until_a_cancel_stops_every_thread() {
    let (model, _) = queens(17);
    for threads in [1, 3] {
        let (cancel, seen) = (Cancel::default(), Mutex::new(Vec::new()));
        let limits = Limits { cancel: Some(cancel.clone()), ..Limits::default() };
        let solver = Solver::new(&model).method(Method::Cover).threads(threads).limits(limits);
        let outcome = solver
            .on_progress(|now| {
                let mut seen = seen.lock().unwrap();
                seen.push(now.clone());
                if seen.len() == 3 {
                    cancel.cancel();
                }
            })
            .count();
        let seen = seen.into_inner().unwrap();
        assert!(seen.iter().all(|now| now.share_done.is_some_and(|share| 0.0 < share && share < 0.5)));
        assert!(seen[0].solutions < seen[2].solutions);
        assert!(
            matches!(outcome, Ok(Outcome::Stopped { why: Stop::Cancelled, so_far }) if so_far >= seen[2].solutions)
        );
    }
}

#[test]
fn an_iterator_can_be_dropped_while_its_threads_work() {
    let (model, _) = queens(16);
    let [alone, shared] = [1, 3].map(|threads| Solver::new(&model).threads(threads).solutions().nth(6000));
    assert_eq!(alone.unwrap().unwrap(), shared.unwrap().unwrap());
}

#[test]
fn shards_are_balanced_and_add_little_work() {
    let (model, _) = queens(11);
    let mut solver = Solver::new(&model).method(Method::Cover);
    let (whole, whole_nodes) = (solver.count().unwrap().complete().unwrap(), solver.stats().nodes);
    let (mut total, mut nodes) = (BigUint::ZERO, Vec::new());
    for index in 1..=8 {
        let shard = solver.shard(Part::new(index, 8).unwrap()).unwrap();
        total += solver.count_in(&shard).unwrap().complete().unwrap();
        nodes.push(solver.stats().nodes);
    }
    let all: u64 = nodes.iter().sum();
    assert_eq!(total, whole);
    assert!(all * 5 <= whole_nodes * 6 && nodes.iter().all(|&own| own * 8 <= all * 2), "{nodes:?} of {whole_nodes}");
}

#[test]
fn a_fingerprint_tells_models_and_splits_apart() {
    let fingerprint = |n, part: &str| Solver::new(&queens(n).0).shard(part.parse().unwrap()).unwrap().fingerprint();
    assert_eq!(fingerprint(8, "1/4"), fingerprint(8, "3/4"));
    assert_ne!(fingerprint(8, "1/4"), fingerprint(8, "1/5"));
    assert_ne!(fingerprint(8, "1/4"), fingerprint(9, "1/4"));
    assert!(["0/4", "5/4", "4", "1/65537", "-1/4", "a/b"].iter().all(|text| text.parse::<Part>().is_err()));
}
