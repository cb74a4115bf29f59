//! Models that other solvers have got wrong, and required behaviour at the edges, under every method.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use pleiad::prelude::*;
use pleiad::{BigUint, Cancel, Error, MAX_VALUE, Method, Stop};

#[track_caller]
fn assert_count(model: &Model, expected: impl Into<BigUint>) {
    let expected = Some(expected.into());
    for method in Method::ALL {
        assert_eq!(Solver::new(model).method(method).count().unwrap().complete(), expected, "by {method}");
    }
}

#[track_caller]
fn assert_only(model: &Model, expected: &[(IntVar, i64)]) {
    for method in Method::ALL {
        let Some(Verdict::Unique(solution)) = Solver::new(model).method(method).check().unwrap().complete() else {
            panic!("not unique by {method}");
        };
        expected.iter().for_each(|&(x, value)| assert_eq!(solution.get(x), value, "by {method}"));
    }
}

#[track_caller]
fn assert_error(model: &Model, is_expected: impl Fn(&Error) -> bool) {
    for method in Method::ALL {
        let error = Solver::new(model).method(method).count().unwrap_err();
        assert!(is_expected(&error), "{error:?} by {method}");
    }
}

fn ints<const N: usize>(model: &mut Model, low: i64, high: i64) -> [IntVar; N] {
    [(); N].map(|()| model.int(low..=high))
}

#[test]
fn a_weight_that_passes_32_bits() {
    let mut model = Model::new();
    let [x, y] = ints(&mut model, 1, 10);
    model.require((x * 214_748_365 - y).at_least(2_147_483_650i64));
    assert_count(&model, 0u32);
}

#[test]
fn a_product_over_all_32_bit_integers() {
    for as_givens in [false, true] {
        let mut model = Model::new();
        let [x, y, z] = ints(&mut model, i32::MIN.into(), i32::MAX.into());
        model.require((x * y).equals(z));
        for (variable, value) in [(x, 12), (z, 144)] {
            if as_givens { model.fix(variable, value) } else { _ = model.require(Expr::from(variable).equals(value)) }
        }
        assert_only(&model, &[(y, 12)]);
    }
}

#[test]
fn a_table_with_a_constant_and_a_repeated_variable() {
    let mut model = Model::new();
    let (b, c) = (model.int([1, 3]), model.int(2..=3));
    model.add(Table::new([IntVar::constant(3), c, c, b], vec![vec![3, 3, 2, 1], vec![3, 2, 2, 3], vec![4, 4, 3, 1]]));
    assert_only(&model, &[(b, 3), (c, 2)]);
}

#[test]
fn a_remainder_never_equals_its_divisor() {
    let mut model = Model::new();
    let [a, b] = ints(&mut model, -5, 5);
    model.require(Expr::from(a).rem_floor(b).equals(b));
    assert_count(&model, 0u32);
}

#[test]
fn an_implied_equation() {
    let mut model = Model::new();
    let ([x, y, z], p) = (ints(&mut model, 0, 2), model.bool());
    model.add_when(p, Sum::of([x * 2, y * 3, z * 5]).eq(12));
    assert_count(&model, 29u32);
}

#[test]
fn queens_with_very_wide_helpers() {
    let mut model = Model::new();
    let files: [IntVar; 8] = ints(&mut model, 0, 7);
    model.add(AllDifferent::of(files));
    for slope in [-1, 1] {
        let diagonals: [IntVar; 8] = ints(&mut model, -MAX_VALUE, MAX_VALUE);
        for (rank, (file, diagonal)) in (0..).zip(files.into_iter().zip(diagonals)) {
            model.mark_helper(diagonal);
            model.require((file + slope * rank).equals(diagonal));
        }
        model.add(AllDifferent::of(diagonals));
    }
    assert_count(&model, 92u32);
}

#[test]
fn a_whole_triangle_is_connected() {
    let mut model = Model::new();
    model.add(Connected::nodes(Graph::new(3, [(0, 1), (1, 2), (2, 0)]), [true; 3]));
    assert_count(&model, 1u32);
}

#[test]
fn a_sum_of_zero_across_zero() {
    let mut model = Model::new();
    let pair: [IntVar; 2] = ints(&mut model, -1, 1);
    model.add(Sum::of(pair).eq(0));
    assert_count(&model, 3u32);
}

#[test]
fn a_weighted_sum_of_different_values() {
    let mut model = Model::new();
    let [p, q, r, s] = ints(&mut model, 0, 3);
    model.add(AllDifferent::of([p, q, r, s]));
    model.require((s * 3 + p + r).at_most(1));
    assert_count(&model, 0u32);
}

#[test]
fn overflow_is_an_error_that_names_its_constraint() {
    let terms: [fn(IntVar) -> Expr; 6] = [
        |x| x + MAX_VALUE,
        |x| x * 4,
        |x| x * x,
        |x| Expr::sum([x; 3]),
        |x| Expr::from(x).pow(3),
        |x| Expr::from(i64::MAX) * 2 + x,
    ];
    for term in terms {
        let mut model = Model::new();
        let [x, y] = ints(&mut model, 0, MAX_VALUE);
        model.require(true);
        model.add(AllDifferent::of([term(x), y.into()]));
        assert_error(&model, |error| *error == Error::Overflow { constraint: Some(1) });
    }
    let mut model = Model::new();
    model.int(0..=MAX_VALUE + 1);
    assert_error(&model, |error| *error == Error::Overflow { constraint: None });
}

#[test]
fn sums_at_the_limit_are_exact() {
    let mut model = Model::new();
    let terms: [IntVar; 5] = ints(&mut model, -MAX_VALUE, MAX_VALUE);
    model.require(Expr::sum(terms).at_least(Expr::sum(terms[..4].iter().copied()) + MAX_VALUE));
    terms[..4].iter().for_each(|&x| model.fix(x, MAX_VALUE));
    assert_only(&model, &[(terms[4], MAX_VALUE)]);
}

#[test]
fn an_expression_too_deep_is_an_error_and_a_long_chain_is_not() {
    let mut model = Model::new();
    let [x, y] = ints(&mut model, 0, 1);
    model.require((0..100_000).fold(Expr::from(x), |chain, _| chain + y).equals(100_001));
    assert_only(&model, &[(x, 1), (y, 1)]);
    model.require((0..100_000).fold(Expr::from(x), |nest, _| (nest - y).abs()).equals(0));
    assert_error(&model, |error| *error == Error::TooLarge { constraint: Some(1) });
}

#[test]
fn a_variable_twice() {
    let mut model = Model::new();
    let [x] = ints(&mut model, 0, 9);
    model.add(Sum::of([x + 1, x * 2, -x]).eq(9));
    assert_only(&model, &[(x, 4)]);
    model.add(AllDifferent::of([x, x]));
    assert_count(&model, 0u32);
}

#[test]
fn free_variables_multiply_the_count() {
    let mut model = Model::new();
    assert_count(&model, 1u32);
    model.int(1..=5);
    assert_count(&model, 5u32);
    let _: [IntVar; 3] = ints(&mut model, 1, 1 << 60);
    assert_count(&model, BigUint::from(5u32) << 180);
}

#[test]
fn empty_scopes() {
    let none = std::iter::empty::<IntVar>;
    let mut model = Model::new();
    model.add(Sum::of(none()).eq(0));
    model.require(Expr::all(none()) & !Expr::any(none()));
    model.add(Connected::nodes(Graph::new(0, []), none()));
    assert_count(&model, 1u32);
}

#[test]
fn what_is_undefined_fails_the_nearest_comparison() {
    let mut model = Model::new();
    let [index, divisor] = ints(&mut model, 0, 3);
    let (item, quotient) = (Expr::element(index, [(0, 5), (1, 6)]), Expr::from(6).div_floor(divisor));
    let mut negated = model.clone();
    model.require(item.clone().differs(5) & quotient.clone().differs(6));
    assert_count(&model, 2u32);
    negated.require(!item.equals(5) & !quotient.equals(6));
    assert_count(&negated, 9u32);
}

#[test]
fn an_objective_over_a_huge_range() {
    let mut model = Model::new();
    let [x, y] = ints(&mut model, 0, 1 << 59);
    model.require(Expr::from(x).less(y));
    for method in Method::ALL {
        let best = Solver::new(&model).method(method).maximize(x + y).unwrap().found().unwrap();
        assert_eq!(best.objective, (1 << 60) - 1, "by {method}");
    }
}

fn endless() -> Model {
    let mut model = Model::new();
    let [x, y] = ints(&mut model, 0, 10i64.pow(18));
    model.require(Expr::from(x).less(y) & Expr::from(y).less(x));
    model
}

#[test]
fn limits_stop_a_propagation_that_creeps() {
    let cancel = Cancel::default();
    cancel.cancel();
    for method in Method::ALL {
        let deadline = Some(Instant::now() + Duration::from_millis(20));
        for (limits, why) in [
            (Limits { deadline, ..Limits::default() }, Stop::Time),
            (Limits { cancel: Some(cancel.clone()), ..Limits::default() }, Stop::Cancelled),
        ] {
            let outcome = Solver::new(&endless()).method(method).limits(limits).any();
            assert_eq!(outcome, Ok(Outcome::Stopped { why, so_far: None }), "by {method}");
        }
    }
    // Only above the root does creeping take memory.
    let mut model = Model::new();
    let ([x, y], side) = (ints(&mut model, 0, 10i64.pow(18)), model.bool());
    for side in [side, !side] {
        model.add_when(side, Require::new(Expr::from(x).less(y) & Expr::from(y).less(x)));
    }
    let limits =
        Limits { memory: Some(4 << 20), deadline: Some(Instant::now() + Duration::from_secs(60)), cancel: None };
    let outcome = Solver::new(&model).method(Method::Learning).limits(limits).any();
    assert_eq!(outcome, Ok(Outcome::Stopped { why: Stop::Memory, so_far: None }));
}

#[test]
fn a_solve_after_a_stop_is_as_good_as_a_fresh_one() {
    let mut model = Model::new();
    let all: [IntVar; 5] = ints(&mut model, 1, 5);
    model.add(AllDifferent::of(all));
    let mut solver = Solver::new(&model).limits(Limits { deadline: Some(Instant::now()), ..Limits::default() });
    assert!(matches!(solver.count(), Ok(Outcome::Stopped { .. })));
    assert_eq!(solver.solutions().collect::<Vec<_>>(), [Err(Error::Stopped(Stop::Time))]);
    let mut solver = solver.limits(Limits::default());
    for _ in 0..2 {
        assert_eq!(solver.count(), Ok(Outcome::Complete(120u32.into())));
    }
}

/// Says that its variable is 1, with a propagator that does nothing or panics.
#[derive(serde::Deserialize)]
pub struct Broken {
    x: IntVar,
    panics: bool,
}

impl Propagator for Broken {
    fn propagate(&mut self, _: &mut Store) -> Result<(), Conflict> {
        assert!(!self.panics, "on purpose");
        Ok(())
    }
}

impl Constraint for Broken {
    fn scope(&self) -> Vec<IntVar> {
        vec![self.x]
    }

    fn is_satisfied(&self, values: &[i64]) -> bool {
        values == [1]
    }

    fn post(&self, post: &mut Post) {
        post.propagator(Self { ..*self }).watch([self.x], Event::Fixed);
    }
}

#[test]
fn a_wrong_or_panicking_propagator_is_named() {
    for panics in [false, true] {
        let mut model = Model::new();
        let x = model.int(0..=1);
        model.add(Broken { x, panics });
        for method in Method::ALL {
            match Solver::new(&model).method(method).count() {
                // A sweep reads only the meaning, so a propagator that prunes too little cannot mislead it.
                Ok(count) if method == Method::Sweep && !panics => assert_eq!(count.complete(), Some(1u32.into())),
                result => assert!(matches!(result, Err(Error::Faulty { constraint: 0, name, .. }) if name == "Broken")),
            }
        }
    }
}

#[test]
fn a_wrong_propagator_is_caught_in_a_later_solution_whether_its_values_or_only_its_guard_changed() {
    let mut model = Model::new();
    let (on, x) = (model.bool(), model.bool());
    model.add_when(on, Broken { x: x.view(), panics: false });
    for earlier in [[on, x], [!on, !x]] {
        let mut solver = Solver::new(&model).incremental().unwrap();
        assert!(matches!(solver.solve(&earlier).unwrap().complete(), Some(pleiad::Assuming::Solved(_))));
        assert!(matches!(solver.solve(&[on, !x]), Err(Error::Faulty { constraint: 0, .. })));
    }
}

#[test]
fn a_million_cell_snake_needs_no_deep_stack() {
    const SIDE: usize = 1000;
    let solve = || {
        let mut model = Model::new();
        let on_snake = |cell: usize| {
            (cell / SIDE).is_multiple_of(2) || cell % SIDE == (cell / SIDE % 4 == 1) as usize * (SIDE - 1)
        };
        let cells: Vec<BoolVar> =
            (0..SIDE * SIDE).map(|cell| if on_snake(cell) { model.bool() } else { BoolVar::FALSE }).collect();
        model.fix(cells[0], true);
        model.fix(cells[SIDE * (SIDE - 1)], true);
        model.add(Connected::nodes(Graph::grid(SIDE, SIDE), cells));
        assert_count(&model, 1u32);
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(solve).unwrap().join().unwrap();
}

#[test]
fn a_sum_of_a_wide_variable_and_a_test_of_it() {
    for values in [vec![-1, 0, 1, 2, 4200], (-1..200).collect()] {
        let mut model = Model::new();
        let x = model.int(values);
        model.require((x + 3).equals(x.at_least(3) * 2));
        assert_count(&model, 0u32);
    }
}

/// Fails as soon as its variable is fixed, and cancels the search at its hundredth failure.
#[derive(Clone)]
struct Refuser {
    x: IntVar,
    cancel: Cancel,
    failures: Arc<AtomicU64>,
}

impl Propagator for Refuser {
    fn propagate(&mut self, _: &mut Store) -> Result<(), Conflict> {
        Ok(())
    }

    fn changed(&mut self, store: &mut Store, _: usize) -> Result<Wake, Conflict> {
        if self.failures.fetch_add(1, Ordering::Relaxed) == 100 {
            self.cancel.cancel();
        }
        store.fail()
    }
}

impl Constraint for Refuser {
    fn scope(&self) -> Vec<IntVar> {
        vec![self.x]
    }

    fn is_satisfied(&self, _: &[i64]) -> bool {
        false
    }

    fn post(&self, post: &mut Post) {
        post.propagator(self.clone()).listen(self.x, Event::Fixed, 0);
    }
}

#[test]
fn a_run_of_immediate_conflicts_is_stopped_promptly() {
    let mut model = Model::new();
    let refuser = Refuser { x: model.int(0..1_000_000), cancel: Cancel::default(), failures: Arc::default() };
    model.add(refuser.clone());
    let limits = Limits { cancel: Some(refuser.cancel), ..Limits::default() };
    let outcome = Solver::new(&model).method(Method::DepthFirst).limits(limits).any();
    assert_eq!(outcome, Ok(Outcome::Stopped { why: Stop::Cancelled, so_far: None }));
    assert!(refuser.failures.load(Ordering::Relaxed) < 1000);
}

#[test]
fn nested_sums_with_huge_weights_lose_no_solution() {
    let mut model = Model::new();
    let [x] = ints(&mut model, 1 << 60, (1 << 60) + 2);
    model.require((x * (1i64 << 53) * (1i64 << 53)).abs().at_least(0));
    assert_error(&model, |error| matches!(error, Error::Overflow { .. }));
}

#[test]
fn a_hint_on_a_term_of_far_apart_values_still_ends() {
    let terms: [fn(IntVar, IntVar, IntVar) -> Expr; 3] =
        [|a, b, _| Expr::from(a).rem_floor(b), |a, b, c| a - b + c, |a, b, c| Expr::max([a + b, b + c])];
    for (term, value) in terms.into_iter().flat_map(|term| [(term, pleiad::Try::Min), (term, pleiad::Try::Split)]) {
        let mut model = Model::new();
        let [a, b, c] = [(); 3].map(|()| model.int([3, 1 << 50, (1 << 59) + 1]));
        model.branch(Branch { on: vec![term(a, b, c)], pick: pleiad::Pick::InOrder, value });
        assert_count(&model, 27u32);
    }
}

#[test]
fn the_gaps_in_several_hinted_terms_do_not_multiply() {
    let mut model = Model::new();
    let mut quotient = || Expr::from(model.int([-9000, 1, 9000])).div_floor(model.int([-1, 1, 2]));
    let on = (0..3).map(|_| quotient()).collect();
    model.branch(Branch { on, pick: pleiad::Pick::InOrder, value: pleiad::Try::Min });
    let mut solver = Solver::new(&model).method(Method::DepthFirst);
    assert_eq!(solver.solutions().map(Result::unwrap).count(), 729);
    assert!(solver.stats().nodes < 2000, "{:?}", solver.stats());
}
