//! The cases of `pitfalls`, written as definitions and put to the command line under every method.

use std::process::ExitCode;

use pleiad::Method;
use pleiad::definition::Registry;

use crate::command::{Folder, PLEIAD, Ran};
use crate::pitfalls::Broken;

fn puzzle(fields: &str) -> Folder {
    Folder::new().with("p.ron", format!("Puzzle({fields})"))
}

/// Variables with one-letter names, all over one range.
fn ints(names: &str, min: &str, max: &str) -> String {
    names.chars().map(|name| format!(r#""{name}": Int(min: "{min}", max: "{max}"), "#)).collect()
}

fn by_each_method(variables: &str, rest: &str, command: &str) -> [Ran; Method::ALL.len()] {
    let folder = puzzle(&format!("variables: {{{variables}}}, {rest}"));
    Method::ALL.map(|method| folder.run(&format!("{command} p.ron --method {method}")))
}

#[track_caller]
fn assert_count(variables: &str, rest: &str, count: u32) {
    by_each_method(variables, rest, "count").into_iter().for_each(|ran| _ = ran.exits(0).prints(&format!("{count}\n")));
}

#[track_caller]
fn assert_only(variables: &str, rest: &str, answer: &str) {
    assert_count(variables, rest, 1);
    by_each_method(variables, rest, "solve").into_iter().for_each(|ran| _ = ran.exits(0).prints(answer));
}

#[test]
fn models_that_other_solvers_got_wrong() {
    assert_count(&ints("xy", "1", "10"), r#"rules: [Require("214748365 * x - y >= 2147483650")]"#, 0);
    assert_only(
        &ints("xyz", "-2 ** 31", "2 ** 31 - 1"),
        r#"rules: [Require("x * y == z"), Require("x == 12"), Require("z == 144")]"#,
        "x = 12\ny = 12\nz = 144\n",
    );
    assert_only(
        r#""b": OneOf([1, 3]), "c": Int(2, 3)"#,
        r#"rules: [Table("[3, c, c, b]", [[3, 3, 2, 1], [3, 2, 2, 3], [4, 4, 3, 1]])]"#,
        "b = 3\nc = 2\n",
    );
    assert_count(&ints("ab", "-5", "5"), r#"rules: [Require("a % b == b")]"#, 0);
    let implied = r#"rules: [Sum(when: "p", of: "[2 * x, 3 * y, 5 * z]", eq: 12)]"#;
    assert_count(&(ints("xyz", "0", "2") + r#""p": Bool()"#), implied, 29);
    assert_count(
        r#""q": Int(over: "range(8)", min: 0, max: 7)"#,
        r#"helpers: {"d": Int(over: "s in [-1, 1] for i in range(8)", min: "-2 ** 61", max: "2 ** 61")},
        rules: [
            AllDifferent("q"),
            Require(each: "s, i in d", that: "d[s, i] == q[i] + s * i"),
            AllDifferent(each: "s in [-1, 1]", of: "[d[s, i] for i in q]"),
        ]"#,
        92,
    );
    let triangle = r#"board: Graph([[1, 2], [2, 3], [3, 1]]), rules: [Connected("on"), Require("all(on)")]"#;
    assert_count(r#""on": Bool("cells")"#, triangle, 1);
    assert_count(&ints("ab", "-1", "1"), r#"rules: [Sum("[a, b]", 0)]"#, 3);
    assert_count(&ints("pqrs", "0", "3"), r#"rules: [AllDifferent("[p, q, r, s]"), Require("3 * s + p + r <= 1")]"#, 0);
}

#[test]
fn overflow_is_a_located_error() {
    for term in ["9223372036854775808", "2 ** 62 * 2", "x + 2 ** 61", "x + x + x", "x * x", "x ** 3"] {
        let rule = format!(r#"rules: [AllDifferent("[{term}, 0]")]"#);
        for ran in by_each_method(&ints("x", "0", "2 ** 61"), &rule, "solve") {
            ran.exits(2).prints("").says("overflow").says("p.ron:1:");
        }
    }
}

#[test]
fn repeated_free_and_absent_variables() {
    assert_count(&ints("x", "0", "9"), r#"rules: [AllDifferent("[x, x]")]"#, 0);
    assert_only(&ints("x", "0", "9"), r#"rules: [Sum("[x + 1, 2 * x, -x]", 9)]"#, "x = 4\n");
    assert_count(&ints("xy", "1", "5"), r#"rules: [Require("x < 3")]"#, 10);
    assert_count("", "", 1);
}

#[test]
fn empty_scopes() {
    let none = r#""on": Bool(over: [])"#;
    assert_count(none, r#"rules: [Sum("on", 0), Require("all(on) and not any(on)"), Connected("on")]"#, 1);
    assert_count(none, r#"rules: [Loop("on")]"#, 0);
    for fold in ["min", "max"] {
        let folder = puzzle(&format!(r#"variables: {{{none}}}, rules: [Require("{fold}(on) == 0")]"#));
        folder.run("count p.ron").exits(2).says("no values").says("p.ron:1:");
    }
}

#[test]
fn what_is_undefined_is_false_for_a_variable_and_an_error_for_a_constant() {
    let variables = ints("id", "0", "3");
    assert_count(&variables, r#"rules: [Require("[5, 6][i] != 5 and 6 // d != 6")]"#, 2);
    assert_count(&variables, r#"rules: [Require("not [5, 6][i] == 5 and not 6 // d == 6")]"#, 9);
    puzzle(r#"rules: [Require("[5, 6][2] == 5")]"#).run("count p.ron").exits(2).says("out of range").says("p.ron:1:25");
    let blank = puzzle(r#"input: [Grid(["{clue}", "-"])], rules: [Require("clue[E] + 1 > 0")]"#);
    blank.feed("count p.ron", "1 -").exits(2).says("a missing clue").says("p.ron:1:57");
}

#[test]
fn a_given_outside_its_domain_is_an_error_and_a_clash_is_not() {
    let folder = puzzle(
        r#"input: [Row(["{clue}"])], variables: {"x": Int(over: "clue", min: 1, max: 3, given: "clue")},
        rules: [AllDifferent("x")]"#,
    );
    folder.feed("solve p.ron", "1 4").exits(2).says("from 1 to 3").says("<stdin>:1:3");
    assert_eq!(folder.feed("solve p.ron --format json", "2 2").exits(1).json()[0]["status"], "none");
}

#[test]
fn a_misspelt_or_repeated_word_is_located_with_a_suggestion() {
    for (fields, says) in [
        ("rulse: []", "`rules`"),
        ("rules: [], rules: []", "twice"),
        ("rules: [Requier(true)]", "`Require`"),
        (r#"params: {"size": 1}, rules: [Require("sise")]"#, "`size`"),
        (r#"params: {"size": 1}, define: {"size": 2}"#, "twice"),
    ] {
        puzzle(fields).run("count p.ron").exits(2).says(says).says("p.ron:1:");
    }
    puzzle(r#"params: {"size": 1}"#).run("count p.ron -p sise=2").exits(2).says("did you mean `size`?");
}

#[test]
fn a_broken_grid_is_located_with_what_was_expected() {
    let folder = puzzle(r#"input: [Line("{height} {width}"), Grid(["{clue}", "-"])]"#);
    for (input, place, says) in [
        ("2 2\n1 -\n1", "3:2", "expected 2 tokens"),
        ("2 2\n1 -", "2:4", "expected 1 more row"),
        ("2 2\n1 -\n- x", "3:3", "expected a number or `-`"),
        ("2 2\n1 -\n- 1\nthe end", "4:1", "expected the end"),
    ] {
        folder.feed("count p.ron", input).exits(2).says(says).says(&format!("<stdin>:{place}"));
    }
}

#[test]
fn a_propagation_that_creeps_is_stopped() {
    let (variables, rules) = (ints("xy", "0", "10 ** 18"), r#"rules: [Require("x < y"), Require("y < x")]"#);
    for command in ["solve", "count", "check"] {
        for ran in by_each_method(&variables, rules, &format!("{command} --timeout 0.02 --format json")) {
            assert_eq!(ran.exits(3).json()[0]["status"], "stopped");
        }
    }
    // Only above the root does creeping take memory.
    let rules = r#"rules: [Require("x < y"), Require("y < x or p"), Require("y < x or not p")]"#;
    let folder = puzzle(&format!(r#"variables: {{{variables} "p": Bool()}}, {rules}"#));
    assert_eq!(folder.run("solve p.ron --memory 4M --timeout 60 --format json").exits(3).json()[0]["by"], "memory");
}

#[test]
fn a_second_solve_and_one_after_a_stop_are_as_good_as_the_first() {
    let folder = puzzle(
        r#"input: [Line("{top}")], variables: {"x": Int(0, "top"), "y": Int(0, "top"), "p": Bool()},
        rules: [Require("x < y"), Require(each: "side in [p, not p]", when: "top > 9", that: "y < x or side")]"#,
    );
    let batch = format!("5\n5\n{}\n5\n", 10i64.pow(18));
    let records = folder.feed("solve p.ron --lines --memory 4M --threads 1 --format json", batch).exits(3).json();
    let [first, second, stopped, last] = &records[..] else { panic!("{records:?}") };
    assert_eq!([&first["status"], &stopped["by"]], ["solved", "memory"]);
    assert_eq!([&second["answer"], &last["answer"]], [&first["answer"]; 2]);
}

#[cfg(unix)]
#[test]
fn a_million_cell_snake_needs_no_deep_stack() {
    let folder = puzzle(
        r#"board: Square(1000, 1000),
        variables: {"on": Bool(over: "c in cells if c.row % 2 == 0 or c.col == (999 if c.row % 4 == 1 else 0)",
                               given: "{point(0, 0): true, point(999, 0): true}")},
        rules: [Connected("on")]"#,
    );
    let script = r#"ulimit -s 2048 && exec "$0" count p.ron"#;
    Ran::from(folder.program("sh").args(["-c", script, PLEIAD]).output().unwrap()).exits(0).prints("1\n");
}

/// To read what a program with the rule `Broken` prints, the test runs itself again as that program.
#[test]
fn a_wrong_or_panicking_propagator_is_named() {
    const ARGUMENTS: &str = "PLEIAD_WITH_BROKEN";
    if let Ok(arguments) = std::env::var(ARGUMENTS) {
        let mut registry = Registry::standard();
        let status = pleiad::cli::run_with(registry.constraint::<Broken>("Broken").unwrap(), arguments.split(' '));
        std::process::exit((0..=3).find(|&code| ExitCode::from(code) == status).unwrap().into());
    }
    for panics in [false, true] {
        let folder = puzzle(&format!(r#"variables: {{"x": Int(0, 1)}}, rules: [Broken(x: "x", panics: {panics})]"#));
        for arguments in ["count --method depth-first --threads 2", "check --method learning", "solve --all", "deduce"]
        {
            let mut itself = folder.program(std::env::current_exe().unwrap().to_str().unwrap());
            itself.args(["--exact", "cli_pitfalls::a_wrong_or_panicking_propagator_is_named", "--nocapture"]);
            let ran = Ran::from(itself.env(ARGUMENTS, format!("{arguments} p.ron --format json")).output().unwrap());
            let stdout = ran.exits(2).says("`Broken`").says("p.ron:1:").stdout;
            assert!(stdout.contains(r#""status":"error""#) && !stdout.contains(r#""count""#), "{stdout}");
        }
    }
}
