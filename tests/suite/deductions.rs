//! `deduce`, `hint` and `why`, each checked by plain searches of models that hold only what it names.

use std::collections::BTreeSet;

use fastrand::Rng;
use pleiad::authoring::{Effort, Grade, Premise, Step, deduce, deduce_terms, grade, hints, why};
use pleiad::definition::{Fact, Instance};
use pleiad::prelude::*;

use crate::maker::trials;

/// Some variables of every kind, and a few rules about them.
fn random_definition(rng: &mut Rng) -> String {
    let (mut rules, mut givens) = (Vec::new(), Vec::new());
    for _ in 0..rng.usize(2..9) {
        let mut order = [0, 1, 2, 3];
        rng.shuffle(&mut order);
        let ([i, j, k, _], n) = (order, rng.i64(1..5));
        let choices = [
            format!(r#"AllDifferent(of: "x[[{i}, {j}, {k}]]")"#),
            r#"AllDifferent(of: "x")"#.into(),
            format!(r#"Sum(of: "x[[{i}, {j}, {k}]]", eq: {})"#, n + 4),
            format!(r#"Sum(of: "x[[{i}, {j}]]", eq: {}, distinct: true, when: "b[{k}]")"#, n + 2),
            format!(r#"Cardinality(of: "b[[{i}, {j}, {k}]]", eq: {})"#, 1 + n % 2),
            format!(r#"Require("x[{i}] < x[{j}] or b[{k}]")"#),
            format!(r#"Require("x[{i}] < x[{j}]")"#),
            // These two alone forbid most givens.
            format!(r#"Require("x[{i}] == {n}")"#),
            format!(r#"Require(each: "m in [{i}, {j}]", that: "x[m] > x[{k}]")"#),
            format!(r#"Require("rise[{i}] != b[{j}]")"#),
            format!(r#"Require(each: "m in [{i}, {j}]", that: "rise[m] or x[m] == {n}")"#),
            format!(r#"Require("wide == 30 * x[{i}] + x[{j}] * b[{k}]")"#),
            format!(r#"Require("wide % 4 == x[{i}] - 1")"#),
            format!(r#"Require("(tone == 'mid') == b[{i}]")"#),
            format!(r#"Require("(seat.col >= 64) == (x[{i}] > {n})")"#),
            format!(r#"Require("seat.col % 4 == x[{i}] - 1")"#),
            format!(r#"Require("x[{i}] + x[{j}] == 2 * half")"#),
            format!(r#"Unequal(left: "x[{i}] + x[{j}]", right: "x[{k}] + 2")"#),
            format!(r#"Unequal(left: "x[0] + x[1]", right: "{n} + b[{k}]")"#),
        ];
        rules.extend(rng.choice(choices));
    }
    for i in 0..4 {
        givens.extend((rng.u8(..5) == 0).then(|| format!("{i}: {}", rng.i64(1..5))));
    }
    format!(
        r#"Puzzle(
            variables: {{
                "x": Int(over: "range(4)", min: 1, max: 4, given: "{{{}}}"),
                "b": Bool(over: "range(4)"),
                "wide": Int(min: 0, max: 150),
                "tone": OneOf(values: "['low', 'mid']", given: "{}"),
                "seat": OneOf(values: "[point(0, i) for i in range(70)]"),
            }},
            helpers: {{"half": Int(min: 0, max: 4)}},
            define: {{"rise": "{{i: x[i] < x[(i + 1) % 4] for i in x}}"}},
            rules: [
                Require("wide // 2 == 15 * x[0] or wide == 0 and b[0]"), Require("seat.col in [0, 1, 66, 67]"),
                {}
            ],
        )"#,
        givens.join(", "),
        if rng.bool() { "none" } else { "'mid'" },
        rules.join(",\n")
    )
}

/// A plugin with no propagator, whose fields need variables that stand for expressions.
#[derive(serde::Deserialize)]
struct Unequal {
    left: IntVar,
    right: IntVar,
}

impl Constraint for Unequal {
    fn scope(&self) -> Vec<IntVar> {
        vec![self.left, self.right]
    }

    fn is_satisfied(&self, values: &[i64]) -> bool {
        values[0] != values[1]
    }
}

fn load(definition: &str) -> Instance {
    let mut registry = Registry::standard();
    registry.constraint::<Unequal>("Unequal").unwrap();
    let definition = Definition::parse(&registry, Source::new("test.ron", definition)).unwrap();
    definition.instantiate(&[], None, &Limits::default()).unwrap()
}

fn random_instances(count: u64) -> impl Iterator<Item = (String, Instance)> {
    (0..trials(count)).map(|seed| {
        let definition = random_definition(&mut Rng::with_seed(seed));
        let instance = load(&definition);
        (definition, instance)
    })
}

/// The examples of the built-in puzzles that read an instance, each followed by drafts that differ in one token.
fn catalogue(drafts: usize) -> Vec<(String, Instance)> {
    let (registry, mut rng, mut instances) = (Registry::standard(), Rng::with_seed(1), Vec::new());
    for entry in registry.puzzles() {
        let definition = Definition::open(&registry, &entry.name).unwrap();
        let Some((params, input)) =
            definition.examples().first().and_then(|own| Some((&own.params, own.input.as_ref()?)))
        else {
            continue;
        };
        let rows: Vec<Vec<&str>> = input.text().lines().map(|line| line.split(' ').collect()).collect();
        for draft in 0..=if rows.len() > 1 { drafts } else { 0 } {
            let mut rows = rows.clone();
            if draft > 0 {
                let row = rng.usize(1..rows.len());
                let [from, to] = [(); 2].map(|()| rng.usize(..rows[row].len()));
                rows[row][to] = rows[row][from];
            }
            let text = rows.iter().map(|row| row.join(" ") + "\n").collect::<String>();
            let instance = definition.instantiate(params, Some(&Source::new("draft", &text)), &Limits::default());
            instances.extend(instance.ok().map(|instance| (format!("{}\n{text}", entry.name), instance)));
        }
    }
    instances
}

/// Whether anything meets the premises that are `kept` and the `conditions`.
fn is_possible(
    instance: &Instance,
    kept: &[Premise],
    conditions: impl IntoIterator<Item = Expr>,
    method: Method,
) -> bool {
    let dropped: Vec<Premise> = Premise::all(instance).filter(|premise| !kept.contains(premise)).collect();
    let mut model = Premise::model_without(instance, &dropped);
    conditions.into_iter().for_each(|condition| _ = model.require(condition));
    Solver::new(&model).method(method).any().unwrap().complete().unwrap().is_some()
}

fn check_deduction(name: &str, instance: &Instance) {
    const MOST: usize = 3000;
    let solutions: Vec<Solution> = Solver::new(instance.model()).solutions().take(MOST).map(Result::unwrap).collect();
    if solutions.len() == MOST {
        return;
    }
    let deduction = deduce(instance, Effort::Bounded, &Limits::default()).unwrap().complete().unwrap();
    assert_eq!((deduction.facts.is_empty(), &deduction.inexact[..]), (solutions.is_empty(), &[][..]), "{name}");
    for fact in &deduction.facts {
        let term = fact.term();
        let seen: BTreeSet<i64> = solutions.iter().map(|solution| solution.evaluate(&term).unwrap()).collect();
        assert_eq!(fact.values().flatten().collect::<BTreeSet<_>>(), seen, "{fact} in {name}");
    }
}

#[test]
fn a_deduction_agrees_with_the_list_of_all_solutions() {
    random_instances(80).chain(catalogue(4)).for_each(|(name, instance)| check_deduction(&name, &instance));
}

#[test]
fn shortcuts_hide_no_candidate() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..40 {
        let (height, width) = (rng.usize(3..=5), rng.usize(4..=6));
        let mut cells = vec!["-"; height * width];
        let ends = 2 * rng.usize(2..=3);
        cells[..ends].copy_from_slice(&["1", "1", "2", "2", "3", "3"][..ends]);
        rng.shuffle(&mut cells);
        let rows: Vec<String> = cells.chunks(width).map(|row| row.join(" ")).collect();
        let text = format!("{height} {width}\n{}\n", rows.join("\n"));
        check_deduction(&text, &draft("numberlink", &text));
    }
}

#[test]
fn a_deduction_is_the_same_with_hints_for_the_search() {
    for (definition, _) in random_instances(30) {
        let hinted = definition.replacen("rules: [", r#"search: [Branch(on: "x")], rules: ["#, 1);
        check_deduction(&hinted, &load(&hinted));
    }
}

#[test]
fn a_loose_board_has_exact_candidates_and_a_large_one_its_grade() {
    let open_row = format!("2 40\n{}\n{}\n", "- ".repeat(40), "? ".repeat(38) + "0 0");
    let deduction = deduce(&draft("minesweeper", &open_row), Effort::Bounded, &Limits::default()).unwrap();
    let values: Vec<Option<i64>> = deduction.complete().unwrap().facts.iter().map(Fact::value).collect();
    assert_eq!(values, [vec![None; 37], vec![Some(0); 3]].concat());

    // Each pair takes a supposition, and there are more than one survey makes.
    let pairs = load(
        r#"Puzzle(
            variables: {"x": Bool(over: "range(700)"), "y": Bool(over: "range(700)")},
            rules: [Require(each: "i in x", that: "x[i] == y[i]"), Require(each: "i in x", that: "x[i] or y[i]")],
        )"#,
    );
    assert_eq!(grade(&pairs, Grade::Medium, &Limits::default()).unwrap(), Some(Grade::Medium));
    assert_eq!(steps(&pairs).iter().map(|step| step.concludes.len()).sum::<usize>(), 1400);
}

#[test]
fn terms_may_be_settled_where_their_variables_are_not() {
    let mut instance =
        load(r#"Puzzle(variables: {"x": Int(over: "range(2)", min: 0, max: 3)}, rules: [Sum(of: "x", eq: 3)])"#);
    let x: Vec<IntVar> = instance.lookup("x").unwrap();
    let terms = [x[0].equals(x[1]), x[0] - x[1], x[0].div_floor(x[1])];
    let deduction = deduce_terms(&instance, &terms, Effort::Bounded, &Limits::default()).unwrap().complete().unwrap();
    assert_eq!(deduction.terms, [vec![0], vec![-3, -1, 1, 3], vec![]]);
}

#[test]
fn a_huge_range_has_exact_ends_and_a_sparse_one_exact_values() {
    let instance = load(
        r#"Puzzle(
            variables: {"many": Int(min: 0, max: "10 ** 15"), "few": Int(min: 0, max: "10 ** 15")},
            rules: [Require("3 * many > 100 and 2 * many < 10 ** 12"), Require("few == 5 or few == 10 ** 14")],
        )"#,
    );
    let deduction = deduce(&instance, Effort::Bounded, &Limits::default()).unwrap().complete().unwrap();
    let facts: Vec<String> = deduction.facts.iter().map(Fact::to_string).collect();
    assert_eq!(facts, ["many is 34 to 499999999999", "few is 5 or 100000000000000"]);
    assert_eq!(deduction.inexact, [0]);
}

fn check_step(name: &str, instance: &Instance, step: &Step, told: &[Expr], method: Method) {
    let rules: Vec<Premise> = step.rules.iter().map(|(statement, _)| Premise::Rule(statement.clone())).collect();
    let facts = || step.facts.iter().map(Fact::condition);
    let denial = !Expr::all(step.concludes.iter().map(Fact::condition));
    assert!(!is_possible(instance, &rules, facts().chain([denial]), method), "{step:?} does not follow in {name}");
    assert_eq!(step.supposes.is_some(), step.grade > Grade::Easy);
    if step.grade == Grade::Easy {
        let givens: Vec<Premise> = (0..instance.givens().count()).map(Premise::Given).collect();
        let doubt = told.iter().cloned().chain([!Expr::all(facts())]);
        assert!(!is_possible(instance, &givens, doubt, Method::Auto), "{step:?} leans on what was not told in {name}");
    }
}

/// The grade, if there is one solution.
fn check_walk(name: &str, instance: &Instance, method: Method) -> Option<Grade> {
    let limits = &Limits::default();
    let walk = hints(instance, usize::MAX, limits).unwrap().complete().unwrap();
    let all: Vec<Premise> = Premise::all(instance).collect();
    let mut told = Vec::new();
    for step in &walk.steps {
        check_step(name, instance, step, &told, method);
        told.extend(step.concludes.iter().map(Fact::condition));
    }
    let facts = walk.steps.iter().flat_map(|step| &step.facts).map(Fact::condition);
    assert!(!is_possible(instance, &all, [!Expr::all(facts.chain(told.clone()))], method), "a fact is false in {name}");

    let deduction = deduce(instance, Effort::Bounded, limits).unwrap().complete().unwrap();
    let is_piece = |fact: &Fact| ["box[", "ship["].iter().any(|name| fact.place().starts_with(name));
    let is_owed = |fact: &&Fact| fact.value().is_some_and(|value| value == 1 || !is_piece(fact));
    let settled = deduction.facts.iter().filter(is_owed).map(Fact::condition);
    let doubt = told.into_iter().chain([!Expr::all(settled)]);
    assert!(
        !is_possible(instance, &all[..instance.givens().count()], doubt, Method::Auto),
        "steps are missing in {name}"
    );

    let first = hints(instance, 1, limits).unwrap().complete().unwrap();
    assert_eq!(format!("{:?}", first.steps.first()), format!("{:?}", walk.steps.first()), "{name}");
    let hardest = walk.grade.filter(|_| matches!(walk.verdict, Verdict::Unique(_)));
    for ceiling in Grade::ALL {
        assert_eq!(grade(instance, ceiling, limits).unwrap(), hardest.filter(|&grade| grade <= ceiling), "{name}");
    }
    hardest
}

#[test]
fn each_hint_follows_from_what_it_names() {
    for (name, instance) in random_instances(80) {
        check_walk(&name, &instance, Method::DepthFirst);
    }
    let grades = catalogue(1).into_iter().filter_map(|(name, instance)| check_walk(&name, &instance, Method::Auto));
    assert!(grades.collect::<BTreeSet<_>>().len() >= 3);
}

#[test]
fn each_grade_needs_its_kind_of_reasoning() {
    let grade_of = |size: usize, rules: &str| {
        let variables =
            format!(r#""x": Int(over: "range({size})", min: 0, max: 1), "y": Int(over: "range(5)", min: 1, max: 4)"#);
        let definition =
            format!(r#"Puzzle(variables: {{{variables}}}, rules: [Require("not x[0] or all(y == 1)"), {rules}])"#);
        check_walk(&definition, &load(&definition), Method::DepthFirst)
    };
    let chain = r#"Require(each: "a, b in slide(x, 2)", that: "x[a] == x[b]"), Require("x[0] or x[len(x) - 1]")"#;
    assert_eq!(grade_of(1, r#"Require("x[0]")"#), Some(Grade::Easy));
    assert_eq!(grade_of(3, chain), Some(Grade::Medium));
    assert_eq!(grade_of(9, chain), Some(Grade::Hard));
    let pigeons = r#"Require(each: "a, b in pairs(y)", that: "x[0] or y[a] != y[b]")"#;
    assert_eq!(grade_of(1, pigeons), Some(Grade::Expert));
}

fn draft(puzzle: &str, text: &str) -> Instance {
    let definition = Definition::open(&Registry::standard(), puzzle).unwrap();
    definition.instantiate(&[], Some(&Source::new("draft", text)), &Limits::default()).unwrap()
}

fn steps(instance: &Instance) -> Vec<Step> {
    hints(instance, usize::MAX, &Limits::default()).unwrap().complete().unwrap().steps
}

#[test]
fn two_different_numbers_are_not_half_of_their_sum() {
    let instance = load(
        r#"Puzzle(variables: {"x": Int(min: 1, max: 2), "y": Int(min: 1, max: 3)},
                  rules: [Sum(of: "[x, y]", eq: 4, distinct: true)])"#,
    );
    assert_eq!(grade(&instance, Grade::Easy, &Limits::default()).unwrap(), Some(Grade::Easy));
}

#[test]
fn a_piece_is_struck_out_only_where_a_step_needs_that() {
    let told = steps(&draft("shikaku", "2 3\n2 - -\n- - 4\n"));
    assert!(told.iter().flat_map(|step| &step.concludes).all(|fact| fact.value() == Some(1)), "{told:?}");
    assert_eq!(told.iter().map(|step| step.concludes.len()).sum::<usize>(), 2);
}

#[test]
fn what_the_clues_say_of_their_own_cells_is_one_step() {
    let told = steps(&draft("kuromasu", "4 4\n- - - -\n- 2 - -\n- - - -\n4 - - -\n"));
    assert_eq!(format!("{:?}", told[0].concludes), "[(1, 1) is not shaded, (3, 0) is not shaded]");
}

#[test]
fn more_variables_than_values_clash_at_once() {
    let instance = load(
        r#"Puzzle(variables: {"x": Int(over: "range(21)", min: 1, max: 20)}, rules: [AllDifferent("x"), Require("x[0] < x[1]")])"#,
    );
    let diagnosis = why(&instance, Effort::Bounded, &Limits::default()).unwrap().complete().unwrap();
    assert!(diagnosis.stats.conflicts < 10 && diagnosis.clash.is_some_and(|clash| clash.premises.len() == 1));
}

#[test]
fn a_clash_shows_its_clues_its_lines_and_nothing_of_the_answer() {
    let picture = |puzzle, text| {
        let instance = draft(puzzle, text);
        let clash = why(&instance, Effort::Bounded, &Limits::default()).unwrap().complete().unwrap().clash.unwrap();
        clash.picture(&instance, &instance.drawing(&Limits::default()).unwrap()).text()
    };
    let twins = picture("sudoku", "4 4\n1 - 1 -\n- - - -\n- - - -\n- - - -\n");
    assert_eq!(twins.lines().nth(1), Some("┃[1]│   ┃[1]│   ┃"));
    assert_eq!(picture("nonogram", "2 2\n1\n1\n3\n1\n").matches('*').count(), 2);
    assert!(!picture("lits", "2 3\na a b\na a b\n").contains('█'));
}

#[test]
fn a_hidden_single_is_easy() {
    let mut cells = ['.'; 81];
    [(1, 3), (2, 6), (3, 1), (6, 2)].into_iter().for_each(|(row, col)| cells[9 * row + col] = '7');
    let instance = draft("sudoku", &String::from_iter(cells));
    let walk = hints(&instance, 1, &Limits::default()).unwrap().complete().unwrap();
    assert_eq!((walk.steps[0].grade, walk.steps[0].concludes[0].to_string().as_str()), (Grade::Easy, "(0, 0) is 7"));
}

#[test]
fn each_clash_is_one_and_is_minimal() {
    let random = random_instances(150).map(|(name, instance)| (name, instance, Method::DepthFirst));
    let mut clashes = 0;
    for (name, instance, method) in random.chain(catalogue(6).into_iter().map(|(name, own)| (name, own, Method::Auto)))
    {
        let diagnosis = why(&instance, Effort::Exhaustive, &Limits::default()).unwrap().complete().unwrap();
        let all: Vec<Premise> = Premise::all(&instance).collect();
        assert_eq!(diagnosis.solution.is_some(), is_possible(&instance, &all, [], method), "{name}");
        let Some(clash) = diagnosis.clash else { continue };
        assert!(clash.is_minimal && !is_possible(&instance, &clash.premises, [], method), "{name}");
        for dropped in 0..clash.premises.len() {
            let mut others = clash.premises.clone();
            others.remove(dropped);
            assert!(
                is_possible(&instance, &others, [], method),
                "{:?} is spare in {name}",
                clash.citations[dropped].says
            );
        }
        clashes += 1;
    }
    assert!(clashes > 40, "{clashes}");
}

#[test]
fn a_clash_names_the_rule_that_forbids_a_given_outright() {
    let instance = load(
        r#"Puzzle(
            variables: {"x": Int(over: "range(3)", min: 1, max: 3, given: "{0: 3}")},
            rules: [Require(that: "x[0] < x[1]", says: "it rises"), Require("x[1] != x[2]"), Require("x[0] != x[2]")],
        )"#,
    );
    let clash = why(&instance, Effort::Bounded, &Limits::default()).unwrap().complete().unwrap().clash.unwrap();
    assert_eq!(Vec::from_iter(clash.citations.iter().map(|citation| &citation.says)), ["x[0] is 3", "it rises"]);
}

#[test]
fn a_clash_points_only_at_clues_that_its_rules_read() {
    let definition = r#"Puzzle(
        input: [Grid(["{given}", "-"]), Lines("sums")],
        board: Square(rows: 1, cols: 2),
        variables: {"x": Int(over: "cells", min: 0, max: 3, given: "given")},
        rules: [Sum(each: "line in sums", of: "x", eq: "line[0]"), Require(each: "a, b in edges", that: "x[a] < x[b]")],
    )"#;
    let definition = Definition::parse(&Registry::standard(), Source::new("test.ron", definition)).unwrap();
    let cited_lines = |text: &str| {
        let instance = definition.instantiate(&[], Some(&Source::new("draft", text)), &Limits::default()).unwrap();
        let clash = why(&instance, Effort::Bounded, &Limits::default()).unwrap().complete().unwrap().clash.unwrap();
        let clues = clash.citations.into_iter().map(|citation| citation.clue);
        Vec::from_iter(clues.map(|clue| clue.map(|(source, range)| source.line_and_column(range.start).0)))
    };
    assert_eq!(cited_lines("- -\n1\n7\n"), [Some(3)]);
    assert_eq!(cited_lines("3 -\n"), [Some(1), None]);
}
