//! Rules as a setter first writes them: they mean what they seem to, or fail with a message, and are not slow.

use pleiad::definition::{Definition, Diagnostic, Instance, Registry, Source};
use pleiad::prelude::*;
use pleiad::{Limits, Method};

use crate::language::{count, load, solutions};
use crate::maker::{Maker, audit_many};

fn grid(condition: &str) -> Result<Instance, Diagnostic> {
    let fields = r#"input: [Grid(tokens: ["{clue}", "{unused:x}", "-"])], board: Square(),
        params: {"cage": [(0, 0), (1, 2)]}, helpers: {"line": Bool(over: "edges")},
        variables: {"d": Int(over: "cells", min: 0, max: 2)}"#;
    load(&format!(r#"{fields}, rules: [Require("{condition}")]"#), Some("1 - -\n- - 2"))
}

#[track_caller]
fn assert_same(draft: &str, plain: &str) {
    let [found, wanted] = [draft, plain].map(|text| solutions(&grid(text).unwrap_or_else(|error| panic!("{error}"))));
    assert_eq!(found, wanted, "{draft}");
    assert!(0 < wanted && wanted < 3u64.pow(6), "{plain} tests nothing");
}

#[test]
fn two_numbers_stand_for_a_point() {
    assert_same("d[1, 2] < d[(0, 1)]", "d[cells[5]] < d[cells[1]]");
    assert_same("sum(d[cage]) == 3", "d[cells[0]] + d[cells[5]] == 3");
    assert_same("all(d[c] for c in cells if c != (0, 1))", "all(d[cells - [E]])");
    assert_same("all(d[cells - cage])", "all(d[cells - clue])");
    assert_same("d[d[0, 0], 1] == 2", "d[cells[0]] == 0 and d[E] == 2 or d[cells[0]] == 1 and d[S + E] == 2");
    assert_same("(d[0, 0], d[0, 1]) in clue", "[d[cells[0]], d[E]] in [[0, 0], [1, 2]]");
    for fact in [
        "(1, 2) in clue and (1, 2) in cells and (2, 1) not in cells and (0, 1) in shape(rows[0])",
        "clue[1, 2] == 2 and clue[0, 1] == none and unused[0, 1] == none and d[5, 5] == 0",
        "S + (0, 1) == (1, 1) - S + S and shape([S]) + (0, 1) == shape([(1, 1)]) and S[0] == 1",
        "neighbours((0, 0)) == [E, S] and at(edges, (0, 0)) == edges[:2] and sides((0, 1)) == sides(E)",
        "edge((0, 0), E) == edge((0, 1), (0, 0)) == edges[0] and (0, 1) < S",
        "len(distinct(cells + cage + ['a'])) == 7 and {(r, c): r for r, c in cells}[S] == 1",
    ] {
        assert_eq!(solutions(&grid(fact).unwrap()), 3u64.pow(6), "{fact}");
    }
}

#[test]
fn a_fold_may_filter_on_variables() {
    assert_same("sum(1 for c in cells if d[c] == 1) == 2", "sum(d == 1) == 2");
    assert_same("sum(d[c] for c in cells if d[c] > 1 if c.row) == 4", "sum((d == 2)[rows[1]]) == 2");
    assert_same("product(d[c] for c in cells if d[c]) == 4", "sum(d == 2) == 2");
    assert_same("any(d[c] > d[E] for c in cells if d[c] < 2)", "d[E] == 0 and any(d == 1)");
    assert_same("all(d[b] for a in cols[0] if d[a] for b in ray(a, E))", "all(not d[r[0]] or all(d[r]) for r in rows)");
    // What a filter drops may be undefined.
    assert_same("sum(2 // d[c] for c in rows[0] if d[c]) == 2", "sum([0, 2, 1][d[c]] for c in rows[0]) == 2");
}

#[test]
fn slips_get_advice() {
    for (slip, advice) in [
        ("d[rows[0]] != 1", "compare its items"),
        ("1 in d", "`values(t)`"),
        ("max(d[c] for c in cells if d[c]) == 1", "`sum`, `product`, `any` or `all`"),
        ("count(d) == 1", "add up conditions"),
        ("any(v for k, v in d.items())", "zip(keys(t), values(t))"),
        ("clue[E] is none", "`x == none`"),
        ("d[E] -> d[S]", "`not a or b`"),
        ("d[E] in {1, 2}", "a list in brackets"),
        ("d[E] \u{2264} 1", "`<=`"),
    ] {
        let error = grid(slip).unwrap_err();
        assert!(error.help().is_some_and(|help| help.contains(advice)), "{slip}: {error:?}");
    }
}

#[test]
fn a_board_that_no_rule_uses_is_checked() {
    let error = load("board: Square(rows: -1, cols: 2)", None).unwrap_err();
    assert!(error.message().contains("not negative"), "{error}");
    assert_eq!(count("board: Square(rows: 0, cols: 2)"), 1);
}

#[test]
fn a_clue_that_is_not_one_of_a_pair_is_found_in_the_instance() {
    let numberlink = Definition::open(&Registry::standard(), "numberlink").unwrap();
    for (text, wanted) in [
        ("2 3\n1 - 1\n- 2 -", "input:3:3: this clue has no partner"),
        ("2 3\n1 - 1\n- - 1", "input:3:5: this clue is one of 3"),
    ] {
        let error = numberlink.instantiate(&[], Some(&Source::new("input", text)), &Limits::default()).unwrap_err();
        assert!(error.to_string().starts_with(wanted), "{error}");
    }
}

fn plain_term(maker: &mut Maker) -> Expr {
    let x = maker.int();
    if maker.rng.u8(..4) == 0 { x.at_least(maker.small()) } else { x + maker.small() }
}

#[test]
fn choices_among_equations_agree_with_brute_force() {
    audit_many(400, |maker| {
        maker.variables(4, 2);
        let shared = plain_term(maker);
        let mut choices = maker.many(4, |maker| {
            let weights = [(); 2].map(|()| maker.rng.choice([1, 1, -1, 2]).unwrap());
            (&shared * weights[0]).equals(plain_term(maker) * weights[1])
        });
        choices.extend(maker.many(1, |maker| maker.condition(1)));
        choices.extend(maker.many(1, |maker| shared.clone().equals(maker.small())));
        maker.add(Require::new(Expr::any(choices)));
    });
}

#[test]
fn a_choice_among_equations_prunes_before_any_has_failed() {
    let mut model = Model::new();
    let x = model.int((0..100).map(|half| 2 * half).collect::<Vec<i64>>());
    let others = [(); 3].map(|()| model.int((0..100).map(|half| 2 * half).collect::<Vec<i64>>()));
    model.require(Expr::any(others.map(|other| other.equals(x + 1))) | x.equals(8));
    let mut solver = Solver::new(&model).method(Method::Learning);
    assert_eq!(solver.any().unwrap().found().unwrap().get(x), 8);
    assert_eq!(solver.stats().conflicts, 0);
}

#[test]
fn linear_programs_agree_with_brute_force() {
    for seed in 0..400 {
        let (mut rng, mut model) = (fastrand::Rng::with_seed(seed), Model::new());
        let lows = [(); 5].map(|()| rng.i64(-2..2));
        let xs = lows.map(|low| model.int(low..=low + rng.i64(0..3)));
        let terms: Vec<Expr> = xs.iter().map(|&x| x.into()).chain([xs[0].at_least(1), model.bool().into()]).collect();
        let sum = |rng: &mut fastrand::Rng| Expr::weighted_sum(terms.iter().map(|term| (rng.i64(-3..8), term)));
        for _ in 0..rng.usize(1..3) {
            let low = rng.i64(-20..15);
            let row = Require::new(sum(&mut rng).among(low..=low + rng.i64(0..25)));
            model.add_when(if rng.u8(..4) == 0 { terms[6].clone() } else { true.into() }, row);
        }
        let objective = sum(&mut rng) + rng.i64(-9..9);
        let all: Vec<i64> =
            Solver::new(&model).solutions().filter_map(|solution| solution.unwrap().evaluate(&objective)).collect();
        for method in Method::ALL {
            let mut solver = Solver::new(&model).method(method);
            let optima = [solver.minimize(&objective), solver.maximize(&objective)];
            let optima = optima.map(|outcome| outcome.unwrap().found().map(|best| best.objective));
            assert_eq!(optima, [all.iter().min().copied(), all.iter().max().copied()], "seed {seed} by {method}");
        }
    }
}

#[test]
fn a_knapsack_of_sixty_items_takes_few_conflicts() {
    const CAPACITY: usize = 1200;
    let (mut rng, mut model) = (fastrand::Rng::with_seed(1), Model::new());
    let items = [(); 60].map(|()| (rng.usize(1..100), rng.i64(1..100), model.bool()));
    model.require(Expr::weighted_sum(items.map(|(weight, _, taken)| (weight as i64, taken))).at_most(CAPACITY as i64));
    let mut best = [0; CAPACITY + 1];
    for (weight, profit, _) in items {
        (weight..=CAPACITY).rev().for_each(|room| best[room] = best[room].max(best[room - weight] + profit));
    }
    let mut solver = Solver::new(&model);
    let found = solver.maximize(Expr::weighted_sum(items.map(|(_, profit, taken)| (profit, taken)))).unwrap();
    assert_eq!(found.found().unwrap().objective, best[CAPACITY]);
    assert!(solver.stats().conflicts < 10_000, "{:?}", solver.stats());
}

/// Nine pigeons in eight holes, as clauses: the proof spans turns with and without a target.
#[test]
fn a_search_that_is_long_enough_to_aim_stays_right() {
    let mut model = Model::new();
    let holes = [(); 9].map(|()| [(); 8].map(|()| model.bool()));

    for (first, pigeon) in holes.iter().enumerate() {
        model.require(Expr::any(*pigeon));
        for (a, b) in holes[..first].iter().flat_map(|other| pigeon.iter().zip(other)) {
            model.require(!(*a & *b));
        }
    }
    let mut solver = Solver::new(&model).method(Method::Learning);
    assert!(solver.any().unwrap().complete().unwrap().is_none());
    assert!(solver.stats().conflicts > 8000, "{:?}", solver.stats());
}

#[test]
fn named_and_unnamed_arguments_are_told_not_to_mix() {
    for mixed in [r#"Require("true", says: "it holds")"#, r#"Require(that: "true", "it holds")"#] {
        let source = Source::new("test.ron", format!("Puzzle(rules: [{mixed}])"));
        let error = Definition::parse(&Registry::standard(), source).unwrap_err();
        assert!(error.help().unwrap().contains("name all the arguments or none"));
    }
}

#[test]
fn a_variant_may_make_the_clues_variables() {
    let variant = r#"Puzzle(
        extends: "minesweeper",
        input: [Line("{height} {width} {total?}")],
        variables: {"clue": Int(over: "[point(0, 0)]", min: 0, max: 2)},
    )"#;
    let definition = Definition::parse(&Registry::standard(), Source::new("test.ron", variant)).unwrap();
    let instance = definition.instantiate(&[], Some(&Source::new("size", "2 2")), &Limits::default()).unwrap();
    assert_eq!(Solver::new(instance.model()).count().unwrap().complete(), Some(7u32.into()));
}
