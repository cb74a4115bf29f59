//! Counts by the sweep, and random solutions. Every audit tries the sweep too; these go past brute force.

use std::collections::HashMap;
use std::time::Instant;

use fastrand::Rng;
use pleiad::prelude::*;
use pleiad::testing::{Fault, audit};
use pleiad::{BigUint, Cancel, Error, Method, Stop};

use crate::maker::audit_many;

/// The count, which `method` has to make by a sweep.
fn swept_by(method: Method, model: &Model) -> BigUint {
    let mut solver = Solver::new(model).method(method);
    let count = solver.count().unwrap().complete().unwrap();
    assert_eq!(solver.stats().method, Method::Sweep);
    count
}

fn swept(model: &Model) -> BigUint {
    swept_by(Method::Sweep, model)
}

fn searched(model: &Model) -> BigUint {
    Solver::new(model).method(Method::DepthFirst).count().unwrap().complete().unwrap()
}

fn booleans(model: &mut Model, count: usize) -> Vec<BoolVar> {
    (0..count).map(|_| model.bool()).collect()
}

fn dominoes(rows: usize, cols: usize) -> Model {
    let (mut model, grid) = (Model::new(), Graph::grid(rows, cols));
    let laid = booleans(&mut model, grid.edge_count());
    for cell in 0..grid.node_count() {
        model.add(Cardinality::of(grid.arcs(cell).map(|(_, edge)| laid[edge])).eq(1));
    }
    model
}

fn connected_cells(rows: usize, cols: usize) -> (Model, Vec<BoolVar>) {
    let mut model = Model::new();
    let cells = booleans(&mut model, rows * cols);
    model.add(Connected::nodes(Graph::grid(rows, cols), cells.clone()));
    (model, cells)
}

#[test]
fn counts_pass_any_number_of_words() {
    let fibonacci = (0..600).fold((BigUint::from(1u32), BigUint::from(1u32)), |(a, b), _| (b.clone(), a + b)).0;
    assert_eq!(swept_by(Method::Auto, &dominoes(2, 600)), fibonacci);

    let mut model = Model::new();
    let coins = booleans(&mut model, 400);
    model.add(Cardinality::of(coins).eq(200));
    let product = |range: std::ops::RangeInclusive<u32>| range.map(BigUint::from).product::<BigUint>();
    assert_eq!(swept_by(Method::Auto, &model), product(201..=400) / product(1..=200));
}

#[test]
fn a_wide_board_takes_about_as_many_states_as_a_tall_one() {
    let boards: [fn(usize, usize) -> Model; 2] = [dominoes, |rows, cols| connected_cells(rows, cols).0];
    for board in boards {
        let [wide, tall] = [board(6, 40), board(40, 6)].map(|model| {
            let mut solver = Solver::new(&model).method(Method::Sweep);
            (solver.count().unwrap(), solver.stats().nodes)
        });
        assert_eq!(wide.0, tall.0);
        assert!(wide.1 <= 2 * tall.1 && tall.1 <= 2 * wide.1, "{} and {} states", wide.1, tall.1);
    }
}

#[test]
fn distinct_terms_need_only_the_set_of_values() {
    let mut model = Model::new();
    let terms: Vec<IntVar> = (0..14).map(|_| model.int(1..=14)).collect();
    model.add(AllDifferent::of(terms));
    assert_eq!(swept_by(Method::Auto, &model), (1..=14u64).product::<u64>().into());
}

#[test]
fn guards_and_logic_keep_a_total_compact() {
    let mut model = Model::new();
    let (coins, [guard, premise]) = (booleans(&mut model, 100), [model.bool(), model.bool()]);
    model.add_when(guard, Cardinality::of(coins[..50].to_vec()).at_most(1));
    model.require(Expr::from(premise).implies(Expr::any(coins[50..].to_vec())));
    assert_eq!(swept(&model), (((1u128 << 50) + 51) * ((1 << 51) - 1)).into());
}

#[test]
fn agrees_with_search_on_boards_with_givens_and_totals() {
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let (mut model, cells) = connected_cells(rng.usize(3..6), rng.usize(3..6));
        (0..rng.usize(..5)).for_each(|_| model.fix(cells[rng.usize(..cells.len())], rng.bool()));
        model.add(Cardinality::of(cells.iter().copied()).at_most(rng.i64(3..9)));
        model.add(Cardinality::of(cells.iter().copied().filter(|_| rng.bool())).at_least(rng.i64(0..4)));
        assert_eq!(swept(&model), searched(&model), "seed {seed}");
    }
}

/// A constraint with no automaton keeps its whole scope in the key.
#[test]
fn long_keys() {
    for length in [20, 40, 70, 150, 300] {
        let mut model = Model::new();
        let digits: Vec<IntVar> = (0..length).map(|_| model.int(0..8)).collect();
        digits.windows(2).for_each(|pair| _ = model.require(Expr::from(pair[0]).equals(pair[1])));
        model.add(Rising { terms: digits, strictly: false, flaw: Flaw::NoAutomaton });
        assert_eq!(swept(&model), 8u32.into());
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    None,
    NoAutomaton,
    Forgets,
    TooFewBits,
    Panics,
}

/// A user's constraint, whose automaton reads in turn and remembers the latest digit.
#[derive(Clone)]
struct Rising {
    terms: Vec<IntVar>,
    strictly: bool,
    flaw: Flaw,
}

impl Constraint for Rising {
    fn scope(&self) -> Vec<IntVar> {
        self.terms.clone()
    }

    fn is_satisfied(&self, values: &[i64]) -> bool {
        values.windows(2).all(|pair| pair[0] + i64::from(self.strictly) <= pair[1])
    }

    fn automaton(&self, order: &mut Order) -> Option<Box<dyn Automaton>> {
        order.read_in_turn(self.scope());
        (self.flaw != Flaw::NoAutomaton).then(|| Box::new(self.clone()) as _)
    }
}

impl Automaton for Rising {
    fn bits(&self) -> u32 {
        if self.flaw == Flaw::TooFewBits { 1 } else { 4 }
    }

    fn step(&self, least: u128, step: usize, value: i64) -> Option<u128> {
        assert!(self.flaw != Flaw::Panics || step < 2, "lost my place");
        let next = if self.flaw == Flaw::Forgets && step == 1 { 0 } else { value as u128 + u128::from(self.strictly) };
        (value as u128 >= least).then_some(next)
    }
}

fn rising(length: usize, flaw: Flaw) -> Model {
    let mut model = Model::new();
    let terms = (0..length).map(|_| model.int(0..=9)).collect();
    model.add(Rising { terms, strictly: false, flaw });
    model
}

#[test]
fn a_users_automaton_holds_in_any_order_and_under_guards() {
    audit_many(200, |maker| {
        maker.ints = (0..4).map(|_| maker.model.int(0..maker.rng.i64(1..5))).collect();
        maker.booleans(1);
        for _ in 0..2 {
            let rising =
                Rising { terms: maker.many(4, |maker| maker.int()), strictly: maker.rng.bool(), flaw: Flaw::None };
            maker.add(rising);
        }
    });
    // 109 choose 9.
    assert_eq!(swept(&rising(100, Flaw::None)), 4_263_421_511_271u64.into());
}

#[test]
fn the_audit_catches_a_wrong_automaton() {
    let fault = |flaw| audit(&rising(4, flaw), 0).unwrap_err();
    assert!(matches!(fault(Flaw::Forgets), Fault::WrongAutomaton { .. }));
    for (flaw, words) in [(Flaw::TooFewBits, "more than its `bits`"), (Flaw::Panics, "lost my place")] {
        let fault = fault(flaw);
        assert!(matches!(fault, Fault::Error(Error::Faulty { constraint: 0, .. })), "{fault}");
        assert!(fault.to_string().contains(words), "{fault}");
    }
}

#[test]
fn an_open_helper_leaves_the_count_to_a_search() {
    let mut model = Model::new();
    let [answer, helper] = [(); 2].map(|()| model.int(0..5));
    model.mark_helper(helper);
    model.require(Expr::from(answer).less(helper));
    let mut solver = Solver::new(&model).method(Method::Sweep);
    assert_eq!(solver.count().unwrap().complete(), Some(4u32.into()));
    assert_ne!(solver.stats().method, Method::Sweep);
}

fn queens(n: i64) -> Model {
    let mut model = Model::new();
    let files: Vec<IntVar> = (0..n).map(|_| model.int(0..n)).collect();
    for slope in [-1, 0, 1] {
        model.add(AllDifferent::of((0..).zip(&files).map(|(rank, &file)| file + slope * rank)));
    }
    model
}

#[test]
fn the_memory_cap_leaves_the_count_to_a_search() {
    let model = queens(10);
    assert_eq!(swept(&model), 724u32.into());
    let mut solver =
        Solver::new(&model).method(Method::Sweep).limits(Limits { memory: Some(100_000), ..Limits::default() });
    assert_eq!(solver.count().unwrap().complete(), Some(724u32.into()));
    assert_ne!(solver.stats().method, Method::Sweep);
}

#[test]
fn a_search_keeps_what_suits_it() {
    let model = queens(11);
    let mut solver = Solver::new(&model);
    assert_eq!(solver.count().unwrap().complete(), Some(2680u32.into()));
    assert_ne!(solver.stats().method, Method::Sweep);
}

/// Its automaton cancels the run, well into the sweep.
struct Interrupting(Vec<BoolVar>, Cancel);

impl Constraint for Interrupting {
    fn scope(&self) -> Vec<IntVar> {
        self.0.iter().map(|b| b.view()).collect()
    }

    fn is_satisfied(&self, _values: &[i64]) -> bool {
        true
    }

    fn automaton(&self, order: &mut Order) -> Option<Box<dyn Automaton>> {
        order.read(self.scope());
        Some(Box::new(Self(Vec::new(), self.1.clone())))
    }
}

impl Automaton for Interrupting {
    fn bits(&self) -> u32 {
        64
    }

    fn step(&self, state: u128, step: usize, value: i64) -> Option<u128> {
        assert!(step < 18, "the sweep went on");
        (step == 16).then(|| self.1.cancel());
        Some(2 * state + value as u128)
    }
}

#[test]
fn a_stopped_sweep_claims_no_count() {
    let (mut model, cancel) = (Model::new(), Cancel::default());
    let coins = booleans(&mut model, 60);
    model.add(Interrupting(coins, cancel.clone()));
    let cancelled = (Limits { cancel: Some(cancel), ..Limits::default() }, Stop::Cancelled);
    for (limits, why) in [cancelled, (Limits { deadline: Some(Instant::now()), ..Limits::default() }, Stop::Time)] {
        let outcome = Solver::new(&model).method(Method::Sweep).limits(limits).count().unwrap();
        assert_eq!(outcome, Outcome::Stopped { why, so_far: BigUint::ZERO });
    }
}

/// How often each solution is drawn in 60 draws for each.
fn draws(model: &Model, method: Method, is_uniform: bool, read: impl Fn(&Solution) -> Vec<i64>) -> Vec<f64> {
    let count = u64::try_from(searched(model)).unwrap();
    let mut drawn = HashMap::new();
    for seed in 0..60 * count {
        let sample = Solver::new(model).method(method).random(seed).unwrap().found().unwrap();
        assert_eq!(sample.is_uniform, is_uniform);
        *drawn.entry(read(&sample.solution)).or_insert(0.0) += 1.0;
    }
    assert_eq!(drawn.len() as u64, count);
    drawn.into_values().collect()
}

#[test]
fn random_solutions_are_uniform() {
    let (mut model, cells) = connected_cells(3, 3);
    model.add(Cardinality::of(cells.clone()).at_least(2).at_most(3));
    let free = model.int([-5, 700]);
    for method in [Method::Sweep, Method::Auto] {
        let read =
            |solution: &Solution| cells.iter().map(|b| b.view()).chain([free]).map(|x| solution.get(x)).collect();
        let draws = draws(&model, method, true, read);
        let chi_squared: f64 = draws.iter().map(|drawn| (drawn - 60.0).powi(2) / 60.0).sum();
        // The 99.9th percentile for 68 solutions.
        assert!(chi_squared < 109.0, "{chi_squared} by {method}");
    }
}

#[test]
fn a_random_solution_depends_only_on_its_seed() {
    let mut helped = queens(30);
    let [wide, helper] = [(); 2].map(|()| helped.int(0..1_000_000));
    helped.mark_helper(helper);
    helped.require(Expr::from(wide).less(helper));
    for (model, is_uniform) in [(dominoes(8, 30), true), (helped, false)] {
        let [one, again, other] = [1, 1, 2].map(|seed| Solver::new(&model).random(seed).unwrap().found().unwrap());
        assert_eq!(one.is_uniform, is_uniform);
        assert_eq!(one, again);
        assert_ne!(one, other);
    }
    for method in Method::ALL {
        assert_eq!(Solver::new(&dominoes(5, 5)).method(method).random(0).unwrap(), Outcome::Complete(None));
    }
}

/// A grid's edges, some of them given, and with its nodes shuffled now and then so that no order is tidy.
fn lines(rng: &mut Rng, model: &mut Model) -> (Graph, Vec<BoolVar>) {
    let mut graph = Graph::grid(rng.usize(3..5), rng.usize(3..6));
    if rng.bool() {
        let mut names: Vec<usize> = (0..graph.node_count()).collect();
        rng.shuffle(&mut names);
        graph = Graph::new(names.len(), graph.edges().map(|(a, b)| (names[a], names[b])).chain([(0, 1), (2, 2)]));
    }
    let edges = booleans(model, graph.edge_count());
    (0..rng.usize(..6)).for_each(|_| model.fix(edges[rng.usize(..edges.len())], rng.bool()));
    (graph, edges)
}

#[test]
fn lines_agree_with_search() {
    for seed in 0..200 {
        let (mut rng, mut model) = (Rng::with_seed(seed), Model::new());
        let (graph, edges) = lines(&mut rng, &mut model);
        let mut node = || rng.usize(..graph.node_count());
        let ends: Vec<_> = (0..=seed / 4 % 3).map(|_| (node(), node())).collect();
        match seed % 4 {
            0 | 1 => model.add(Loop::new(graph, edges)),
            _ => model.add(Paths::new(graph, edges, ends)),
        };
        assert_eq!(swept(&model), searched(&model), "seed {seed}");
    }
}

#[test]
fn spanning_trees_by_either_rule() {
    let grid = Graph::grid(6, 6);
    for is_forest in [false, true] {
        let mut model = Model::new();
        let edges = booleans(&mut model, grid.edge_count());
        model.add(Cardinality::of(edges.clone()).eq(35));
        match is_forest {
            true => model.add(Acyclic::new(grid.clone(), edges)),
            false => model.add(Connected::edges(grid.clone(), edges)),
        };
        assert_eq!(swept(&model), 32_565_539_635_200u64.into());
    }
}

/// Short loops have few states, so the frontier can be too wide for one word.
#[test]
fn a_wide_frontier_of_lines() {
    let (mut model, grid) = (Model::new(), Graph::grid(17, 17));
    let edges = booleans(&mut model, grid.edge_count());
    model.add(Cardinality::of(edges.clone()).at_most(6));
    model.add(Loop::new(grid, edges));
    assert_eq!(swept(&model), (16 * 16 + 2 * 16 * 15u32).into());
}

#[test]
fn runs_need_only_their_place_in_the_line() {
    let mut model = Model::new();
    let cells = booleans(&mut model, 200);
    model.add(Runs::new(cells.iter().rev().copied(), [3, 1, 4, 1, 5]));
    // 187 choose 5.
    assert_eq!(swept(&model), ((183..=187).product::<u64>() / 120).into());
}

/// The first branch of each early decision fails at once, so by its tree the search looks all but done.
#[test]
fn a_search_that_looks_nearly_done_still_makes_way() {
    let mut model = Model::new();
    let (forced, coins) = (booleans(&mut model, 120), booleans(&mut model, 60));
    for forced in forced {
        model.require(forced | coins[0]);
        model.require(forced | !coins[0]);
    }
    model.add(Cardinality::of(coins).at_least(1));
    assert_eq!(swept_by(Method::Auto, &model), ((1u64 << 60) - 1).into());
}
