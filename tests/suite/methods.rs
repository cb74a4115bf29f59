//! What small audits do not reach: restarts, forgetting clauses, handing over between methods, and assumptions.

use fastrand::Rng;
use pleiad::prelude::*;
use pleiad::{Assuming, Method};

/// Random clauses of three literals, near the point where they stop having solutions.
fn clauses(variables: usize, ratio: f64, rng: &mut Rng) -> (Model, Vec<BoolVar>) {
    let mut model = Model::new();
    let bools: Vec<BoolVar> = (0..variables).map(|_| model.bool()).collect();
    for _ in 0..(variables as f64 * ratio) as usize {
        model.require(Expr::any([(); 3].map(|()| bools[rng.usize(..variables)].is(rng.bool()))));
    }
    (model, bools)
}

fn pigeons(count: usize, holes: usize) -> Model {
    let mut model = Model::new();
    let sits: Vec<Vec<BoolVar>> = (0..count).map(|_| (0..holes).map(|_| model.bool()).collect()).collect();
    sits.iter().for_each(|pigeon| _ = model.add(Cardinality::of(pigeon.iter().copied()).eq(1)));
    (0..holes).for_each(|hole| _ = model.add(Cardinality::of(sits.iter().map(|pigeon| pigeon[hole])).at_most(1)));
    model
}

#[test]
fn a_long_proof_survives_forgetting() {
    let model = pigeons(9, 8);
    let mut solver = Solver::new(&model).method(Method::Learning);
    assert_eq!(solver.any(), Ok(Outcome::Complete(None)));
    assert!(solver.stats().conflicts > 5000, "too easy to reduce the clauses");
}

#[test]
fn an_enumeration_survives_restarts_and_forgetting() {
    let mut model = Model::new();
    let files = [(); 11].map(|()| model.int(0..11));
    for slope in [-1, 0, 1] {
        model.add(AllDifferent::of((0..).zip(files).map(|(rank, file)| file + slope * rank)));
    }
    let mut solver = Solver::new(&model).method(Method::Learning);
    assert_eq!(solver.count(), Ok(Outcome::Complete(2680u32.into())));
    assert!(solver.stats().conflicts > 5000, "too easy to reduce the clauses");
}

#[test]
fn handing_over_to_learning_neither_loses_nor_repeats_a_solution() {
    // Two solutions come before a long stretch of dead ends, and one after it.
    let mut model = Model::new();
    let branch = model.bool() * 2 + model.bool();
    let padding = [(); 16].map(|()| model.bool());
    let [a, b] = [(); 2].map(|()| model.bool());
    let is_dead_end = branch.clone().equals(2);
    model.add(Cardinality::of(padding).at_most(14));
    model.add_when(!&is_dead_end, Cardinality::of(padding.into_iter().chain([a, b])).eq(0));
    for (x, y) in [(a, b), (a, !b), (!a, b), (!a, !b)] {
        model.add_when(&is_dead_end, Require::new(x | y));
    }
    let mut solver = Solver::new(&model);
    let mut branches: Vec<i64> =
        solver.solutions().map(|solution| solution.unwrap().evaluate(&branch).unwrap()).collect();
    branches.sort_unstable();
    assert_eq!((branches, solver.stats().method), (vec![0, 1, 3], Method::Learning));
}

#[test]
fn learning_and_backtracking_agree_on_larger_models() {
    for seed in 0..20 {
        let (model, bools) = clauses(50, 4.1, &mut Rng::with_seed(seed));
        let [learning, backtracking] = [Method::Learning, Method::DepthFirst].map(|method| {
            let mut solver = Solver::new(&model).method(method);
            let most = solver.maximize(Expr::sum(bools.iter().copied())).unwrap().found().map(|best| best.objective);
            (solver.count(), solver.first(), most)
        });
        assert_eq!(learning, backtracking, "seed {seed}");
    }
}

#[test]
fn assumptions_agree_with_givens_and_a_clash_is_one() {
    for seed in 0..30 {
        let mut rng = Rng::with_seed(seed);
        let (model, bools) = clauses(25, 3.0, &mut rng);
        let is_possible = |literals: &[BoolVar]| {
            let mut given = model.clone();
            literals.iter().for_each(|&literal| given.fix(literal, true));
            Solver::new(&given).method(Method::DepthFirst).any().unwrap().found().is_some()
        };
        let mut solver = Solver::new(&model).incremental().unwrap();
        let mut assumptions = Vec::new();
        for _ in 0..30 {
            assumptions.truncate(rng.usize(..=assumptions.len()));
            assumptions.extend((0..rng.u8(..5)).map(|_| bools[rng.usize(..bools.len())].is(rng.bool())));
            match solver.solve(&assumptions).unwrap().complete().unwrap() {
                Assuming::Solved(solution) => assert!(assumptions.iter().all(|&literal| solution.get(literal))),
                Assuming::Clash(clash) => assert!(!is_possible(&clash), "seed {seed}"),
                Assuming::Unknown => unreachable!("there is no limit"),
            }
        }
    }
}

#[test]
fn counting_needs_no_memory_for_each_solution() {
    let mut model = Model::new();
    let chosen = [(); 20].map(|()| model.bool());
    model.add(Cardinality::of(chosen).eq(10));
    for method in Method::ALL {
        let limits = Limits { memory: Some(4 << 20), ..Limits::default() };
        assert_eq!(Solver::new(&model).method(method).limits(limits).count(), Ok(Outcome::Complete(184_756u32.into())));
    }
}
