//! Models large enough to take the paths that keep a search from growing quadratically.

use fastrand::Rng;
use pleiad::Goal;
use pleiad::prelude::*;

use crate::language::load;

const METHODS: [Method; 3] = [Method::Auto, Method::DepthFirst, Method::Learning];

#[test]
fn a_long_sum_counts_as_its_open_terms_do() {
    for seed in 0..40 {
        let (mut rng, mut model) = (Rng::with_seed(seed), Model::new());
        let open = [(); 5].map(|()| (rng.i64(-4..=4), model.int(-1..=2)));
        // The other terms all copy one variable, so only the search fixes them.
        let copies: Vec<_> = (0..150).map(|_| (rng.i64(-2..=2), model.int(0..=1))).collect();
        copies.windows(2).for_each(|pair| _ = model.require(pair[0].1.equals(pair[1].1)));
        let (low, high, is_met) = (rng.i64(-8..=2), rng.i64(0..=8), model.bool());
        let sum = Expr::weighted_sum(open.iter().chain(&copies).copied());
        let within = sum.clone().at_least(low) & sum.at_most(high);
        model.require(if seed % 2 == 0 { within.equals(is_met) } else { within });
        model.fix(is_met, seed % 4 > 0);

        let total = |code: i64| {
            let own = (0..).zip(open).map(|(place, (weight, _))| weight * ((code >> (2 * place) & 3) - 1));
            own.sum::<i64>() + (code >> 10) * copies.iter().map(|term| term.0).sum::<i64>()
        };
        let expected = (0..2 << 10).filter(|&code| (low..=high).contains(&total(code)) == (seed % 4 > 0)).count();
        for method in METHODS {
            let count = Solver::new(&model).method(method).count().unwrap().complete();
            assert_eq!(count, Some(expected.into()), "seed {seed}, {method}");
        }
    }
}

#[test]
fn a_long_permutation_counts_as_its_open_places_do() {
    const LENGTH: i64 = 70;
    for seed in 0..30 {
        let (mut rng, mut model) = (Rng::with_seed(seed), Model::new());
        let values = [0, 9, 31, 63, 64, 66, 69];
        let allowed = values.map(|own| values.map(|value| value == own || rng.u8(..3) > 0));
        let mut all =
            Vec::from_iter((0..LENGTH).filter(|value| !values.contains(value)).map(|value| model.int(value..=value)));
        for row in allowed {
            let x = model.int(0..LENGTH);
            values
                .iter()
                .zip(row)
                .filter(|(_, is_allowed)| !is_allowed)
                .for_each(|(&value, _)| _ = model.require(x.differs(value)));
            all.push(x);
        }
        model.add(AllDifferent::of(all));

        fn permanent(rows: &[[bool; 7]], taken: u32) -> u32 {
            let Some((row, rest)) = rows.split_first() else { return 1 };
            (0..7).filter(|&col| row[col] && taken >> col & 1 == 0).map(|col| permanent(rest, taken | 1 << col)).sum()
        }
        for method in METHODS {
            let count = Solver::new(&model).method(method).count().unwrap().complete();
            assert_eq!(count, Some(permanent(&allowed, 0).into()), "seed {seed}, {method}");
        }
    }
}

/// Hundreds of small puzzles that share nothing, of which the last has `last` values for four distinct variables.
fn islands(count: usize, last: i64) -> Model {
    let mut model = Model::new();
    for _ in 0..count {
        let [a, b, c] = [(); 3].map(|()| model.bool());
        // The first value that a search tries for `a` fails, and only after a further decision.
        for (x, y) in [(b, c), (!b, c), (b, !c), (!b, !c)] {
            model.require(a | x | y);
        }
    }
    let pigeons = [(); 4].map(|()| model.int(1..=last));
    (0..4).for_each(|i| (0..i).for_each(|j| _ = model.require(pigeons[i].differs(pigeons[j]))));
    model
}

#[test]
fn learning_does_not_redo_its_decisions_after_each_lesson() {
    // Enough conflicts for the earliest to fade from the variables' activity.
    let model = islands(12_000, 4);
    let mut solver = Solver::new(&model);
    assert!(matches!(solver.check().unwrap().complete(), Some(Verdict::Multiple(..))));
    assert!(solver.stats().nodes < 40 * solver.stats().conflicts, "{:?}", solver.stats());
    assert_eq!(Solver::new(&islands(1000, 3)).any().unwrap().complete(), Some(None));
}

/// Adds random clauses over new variables until they leave just `wanted` solutions.
fn add_island(model: &mut Model, wanted: usize, rng: &mut Rng) {
    const SIZE: usize = 8;
    let variables = [(); SIZE].map(|()| model.bool());
    let mut solutions: Vec<usize> = (0..1 << SIZE).collect();
    while solutions.len() > wanted {
        let clause = [(); 4].map(|()| (rng.usize(..SIZE), rng.bool()));
        let holds = |solution: &usize| clause.iter().any(|&(bit, value)| (solution >> bit & 1 == 1) == value);
        if solutions.iter().copied().filter(holds).count() >= wanted {
            solutions.retain(holds);
            model.require(Expr::any(clause.map(|(bit, value)| variables[bit].is(value))));
        }
    }
}

#[test]
fn lessons_held_above_their_level_lose_no_solution() {
    for seed in 0..12 {
        let (mut rng, mut model, wanted) = (Rng::with_seed(seed), Model::new(), seed as usize % 3);
        let odd_one = rng.usize(..150);
        (0..150).for_each(|island| add_island(&mut model, if island == odd_one { wanted } else { 1 }, &mut rng));
        let found = match Solver::new(&model).check().unwrap().complete().unwrap() {
            Verdict::None => 0,
            Verdict::Unique(_) => 1,
            Verdict::Multiple(..) => 2,
        };
        assert_eq!(found, wanted, "seed {seed}");
    }
}

#[test]
fn a_random_solution_does_not_start_again_for_each_wish_that_fails() {
    let mut model = Model::new();
    for _ in 0..2000 {
        let trio = [(); 3].map(|()| model.int(1..=3));
        model.add(AllDifferent::of(trio));
    }
    let mut solver = Solver::new(&model).method(Method::Learning);
    let [one, other] = [1, 2].map(|seed| solver.random(seed).unwrap().found().unwrap().solution);
    assert!(one != other && solver.stats().nodes < 50_000, "{:?}", solver.stats());
}

#[test]
fn hundreds_of_queens_take_few_nodes() {
    let queens = Definition::open(&Registry::standard(), "queens").unwrap();
    for n in [88, 200] {
        let instance = queens.instantiate(&[("n".into(), n.to_string())], None, &Limits::default()).unwrap();
        let mut solver = Solver::new(instance.model());
        assert!(solver.any().unwrap().found().is_some());
        assert!(solver.stats().nodes < 20 * n, "{n}: {:?}", solver.stats());
    }
}

#[test]
fn taking_turns_finds_the_shortest_tour() {
    const CITIES: usize = 10;
    let mut rng = Rng::with_seed(1);
    let distance = [(); CITIES].map(|()| [(); CITIES].map(|()| rng.i64(10..100)));
    fn shortest(distance: &[[i64; CITIES]], at: usize, seen: u32) -> i64 {
        let unseen = (0..CITIES).filter(|next| seen >> next & 1 == 0);
        unseen
            .map(|next| distance[at][next] + shortest(distance, next, seen | 1 << next))
            .min()
            .unwrap_or(distance[at][0])
    }
    let length = format!("sum(far[stop[i]][stop[(i + 1) % {CITIES}]] for i in stop)");
    for (goal, sign) in [(format!("Minimize(\"{length}\")"), 1), (format!("Maximize(\"-{length}\")"), -1)] {
        let fields = format!(
            r#"params: {{"far": {distance:?}}}, variables: {{"stop": Int(over: "range({CITIES})", min: 0, max: "{CITIES} - 1")}},
            rules: [AllDifferent("stop")], goal: {goal}"#
        );
        let instance = load(&fields, None).unwrap();
        let mut solver = Solver::new(instance.model());
        let best = match instance.goal().clone() {
            Goal::Minimize(objective) => solver.minimize(objective),
            Goal::Maximize(objective) => solver.maximize(objective),
            _ => unreachable!(),
        };
        assert_eq!(best.unwrap().found().unwrap().objective, sign * shortest(&distance, 0, 1));
        assert!(solver.stats().conflicts > 5000, "learning finished alone");
    }
}

#[test]
fn every_binding_of_a_long_rule_can_be_put_into_words() {
    let fields =
        r#"variables: {"x": Bool(over: "range(30000)")}, rules: [Require(each: "i in x", that: "x[i]", says: "{i}")]"#;
    let instance = load(fields, None).unwrap();
    (0..30_000)
        .chain([7, 0])
        .for_each(|constraint| assert_eq!(instance.says(constraint, None), constraint.to_string()));
}

#[test]
fn a_place_is_found_far_into_a_source() {
    let source = Source::new("long", "가나\n".repeat(1000));
    for line in [0, 146, 147, 999] {
        assert_eq!(source.line_and_column(7 * line + 3), (line + 1, 2));
    }
    assert_eq!(source.line_and_column(usize::MAX), (1001, 1));
}
