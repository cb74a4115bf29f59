//! The test kit, on a constraint with one flaw at a time, and on the built-in constraints.

use pleiad::prelude::*;
use pleiad::testing::{Case, Failure, Fault, check, check_seeds};

#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    None,
    PrunesTooMuch,
    NeverFails,
    ExplainsTooLittle,
    KeepsPlainState,
    ForgetsInAutomaton,
    ClaimsIdempotence,
    Panics,
}

/// `a < b`.
#[derive(Clone)]
struct Less {
    a: IntVar,
    b: IntVar,
    flaw: Flaw,
    greatest_min: i64,
}

impl Constraint for Less {
    fn scope(&self) -> Vec<IntVar> {
        vec![self.a, self.b]
    }

    fn is_satisfied(&self, values: &[i64]) -> bool {
        values[0] < values[1]
    }

    fn post(&self, post: &mut Post) {
        let mut watches = post.propagator(self.clone());
        watches.watch(self.scope(), Event::Bounds);
        if self.flaw == Flaw::ClaimsIdempotence {
            watches.idempotent();
        }
    }

    fn automaton(&self, order: &mut Order) -> Option<Box<dyn Automaton>> {
        order.require(if self.flaw == Flaw::ForgetsInAutomaton { self.a.at_most(self.b) } else { self.a.less(self.b) });
        Some(Box::new(()))
    }
}

impl Propagator for Less {
    fn propagate(&mut self, store: &mut Store) -> Result<(), Conflict> {
        assert!(self.flaw != Flaw::Panics || store.min(self.a) < 3, "out of its depth");
        self.greatest_min =
            store.min(self.a).max(if self.flaw == Flaw::KeepsPlainState { self.greatest_min } else { i64::MIN });
        let gap = match self.flaw {
            Flaw::PrunesTooMuch => 2,
            Flaw::NeverFails => 0,
            _ => 1,
        };
        store.note(0);
        store.set_min(self.b, self.greatest_min + gap)?;
        store.note(1);
        store.set_max(self.a, store.max(self.b) - gap)
    }

    fn explain(&mut self, _: &Past, note: u32, why: &mut Why) {
        match note {
            _ if self.flaw == Flaw::ExplainsTooLittle => {}
            0 => why.min(self.a),
            _ => why.max(self.b),
        }
    }
}

fn less(flaw: Flaw) -> impl Fn(&mut Case) -> Less {
    move |case| Less { a: case.int(-5..=5), b: case.int(-5..=5), flaw, greatest_min: i64::MIN }
}

fn fault(flaw: Flaw) -> Fault {
    check(less(flaw)).unwrap_err().fault
}

#[test]
fn a_sound_constraint_passes() -> Result<(), Failure> {
    check(less(Flaw::None))
}

#[test]
fn it_finds_a_lost_solution() {
    assert!(
        matches!(fault(Flaw::PrunesTooMuch), Fault::LostSolution(values) if values.iter().all(|value| value.abs() <= 1))
    );
}

#[test]
fn it_finds_an_accepted_non_solution() {
    assert!(matches!(fault(Flaw::NeverFails), Fault::AcceptedNonSolution(_)));
}

#[test]
fn it_finds_an_unsound_explanation() {
    assert!(matches!(fault(Flaw::ExplainsTooLittle), Fault::UnsoundExplanation(_)));
}

#[test]
fn it_finds_state_that_is_not_restored() {
    assert!(matches!(fault(Flaw::KeepsPlainState), Fault::StateNotRestored(_)));
}

#[test]
fn it_finds_a_wrong_automaton() {
    assert!(matches!(fault(Flaw::ForgetsInAutomaton), Fault::WrongAutomaton { swept, searched } if swept > searched));
}

#[test]
fn it_finds_a_fault_that_needs_a_repeated_variable() {
    let failure = check(less(Flaw::ClaimsIdempotence)).unwrap_err();
    assert!(matches!(failure.fault, Fault::RepeatedVariable(_)), "{failure}");
    assert!(failure.case.contains("scope: x0, x0"), "{failure}");
}

#[test]
fn it_names_a_constraint_that_panics() {
    assert_eq!(fault(Flaw::Panics).to_string(), "the constraint `Less` is faulty: it panicked: out of its depth");
}

#[test]
fn a_failure_is_shrunk_and_its_seed_repeats_it() {
    /// Says that the total is at most a limit, but prunes for less than it.
    struct AtMost(Vec<IntVar>, i64);

    impl Constraint for AtMost {
        fn scope(&self) -> Vec<IntVar> {
            self.0.clone()
        }
        fn is_satisfied(&self, values: &[i64]) -> bool {
            values.iter().sum::<i64>() <= self.1
        }
        fn post(&self, post: &mut Post) {
            post.require(&Expr::sum(&self.0).less(self.1));
        }
    }

    let make = |case: &mut Case| AtMost(case.ints(1..=6, 1..=9), case.number(1..=30));
    let failure = check(make).unwrap_err();
    assert!(failure.case.ends_with("  numbers: 1\n"), "{failure}");
    assert!(failure.to_string().starts_with(&format!("`AtMost` fails with seed {}: propagation lost", failure.seed)));
    assert_eq!(check_seeds(failure.seed..failure.seed + 1, make), Err(failure));
}

#[test]
fn the_built_in_constraints_on_numbers_pass() -> Result<(), Failure> {
    let seeds = || 0..150;
    check_seeds(seeds(), |case| Sum::of(case.ints(0..=5, -99..=99)).at_most(case.int(-99..=99)))?;
    check_seeds(seeds(), |case| Sum::of(case.ints(0..=5, 0..=6)).eq(case.number(0..=15)).distinct())?;
    check_seeds(seeds(), |case| Cardinality::of(case.bools(0..=8)).eq(case.int(0..=5)))?;
    check_seeds(seeds(), |case| AllDifferent::of(case.ints(0..=5, -2..=4)))?;
    check_seeds(seeds(), |case| Require::new((case.int(-5..=5) * case.int(-5..=5)).less(case.int(-200..=200))))?;
    check_seeds(seeds(), |case| {
        Table::new(case.ints(3..=3, 0..=3), case.list(0..=30, |case| case.list(3..=3, |case| case.number(0..=3))))
    })?;
    check_seeds(seeds(), |case| Runs::new(case.bools(0..=9), case.list(0..=3, |case| case.number(1..=3) as usize)))?;
    check_seeds(seeds(), |case| {
        let terms = case.list(0..=3, |case| case.int(-9..=9).div_floor(case.int(0..=1)));
        Predicate::new(terms, |values| values.is_sorted())
    })
}

#[test]
fn the_built_in_constraints_on_graphs_pass() -> Result<(), Failure> {
    fn on<C: Constraint>(count: fn(&Graph) -> usize, make: fn(Graph, Vec<BoolVar>) -> C) -> Result<(), Failure> {
        check_seeds(0..60, |case| {
            let graph = case.graph(7);
            let chosen = case.bools(count(&graph)..=count(&graph));
            make(graph, chosen)
        })
    }
    on(Graph::node_count, Connected::nodes)?;
    on(Graph::node_count, Apart::new)?;
    on(Graph::node_count, |graph, chosen| {
        let nodes = graph.node_count();
        Groups::new(graph, chosen).anchors(0..nodes.min(1))
    })?;
    on(Graph::edge_count, Connected::edges)?;
    on(Graph::edge_count, Loop::new)?;
    on(Graph::edge_count, Acyclic::new)?;
    on(Graph::edge_count, |graph, chosen| {
        let ends = (graph.node_count() > 1).then(|| (0, graph.node_count() - 1));
        Paths::new(graph, chosen, ends)
    })
}
