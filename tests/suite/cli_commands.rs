//! Each command's text, JSON and exit status.

use serde_json::json;

use crate::command::{Folder, run};

const STAR: &str = "....x....\n.A.I.D.x.\n..x...x..\n.x.x.x.x.\n....x....\n";

/// Reads a total, and has one solution for each way to make it from `a <= b` in 1 to `top`.
pub const PAIR: &str = r#"Puzzle(
    name: "Pair",
    about: "Split a total in two.",
    params: {"top": 3},
    input: [Line("{total}")],
    variables: {"a": Int(min: 1, max: "top"), "b": Int(min: 1, max: "top")},
    rules: [
        Sum(of: "[a, b]", eq: "total", says: "the parts make the total"),
        Require(that: "a <= b"),
    ],
    goal: First,
    output: [Line("{a} + {b}")],
    examples: [Example(params: {"top": 4}, input: "5", answer: "1 + 4", count: 2)],
)"#;

pub fn pair() -> Folder {
    Folder::new().with("pair.ron", PAIR)
}

fn pair_with(old: &str, new: &str) -> Folder {
    assert!(PAIR.contains(old));
    Folder::new().with("pair.ron", PAIR.replace(old, new))
}

#[test]
fn run_prints_exactly_the_answer() {
    let folder = Folder::new();
    let ran = folder.feed("run magic-star", STAR).exits(0);
    assert_eq!(ran.prints("....F....\n.A.I.D.L.\n..H...E..\n.C.J.B.K.\n....G....\n").stderr, "");
    folder.feed("run seven-princesses", "YYYYY\nSYSYS\nYYYYY\nYSYYS\nYYYYY\n").exits(0).prints("2\n");
    folder.feed("run seven-princesses -", "SSSSS\n".repeat(5)).exits(0).prints("3546\n");
}

#[test]
fn no_solution_exits_1_but_a_count_of_0_is_an_answer() {
    for command in ["run pair.ron", "solve pair.ron", "solve pair.ron --all"] {
        pair().feed(command, "7").exits(1).prints("no solution\n");
        assert_eq!(pair().feed(&format!("{command} --format json"), "7").exits(1).json()[0]["status"], "none");
    }
    pair().feed("count pair.ron", "7").exits(0).prints("0\n");
}

#[test]
fn json_holds_the_answer_the_values_and_the_count() {
    let solved = json!({"instance": "<stdin>", "status": "solved", "answer": "1 + 3\n", "values": {"a": 1, "b": 3}});
    assert_eq!(pair().feed("run pair.ron --format json", "4").exits(0).json(), [solved]);
    let counted = json!({"instance": "<stdin>", "status": "counted", "count": "2"});
    assert_eq!(pair().feed("--format json count pair.ron", "4").exits(0).json(), [counted]);
}

#[test]
fn solve_finds_the_optimum() {
    for (goal, answer, objective) in [(r#"Maximize("a * b")"#, "4 + 4\n", 16), (r#"Minimize("a * b")"#, "1 + 7\n", 7)] {
        let folder = pair_with("First", goal);
        folder.feed("solve pair.ron -p top=9", "8").exits(0).prints(answer);
        let record = &folder.feed("run pair.ron -p top=9 --format json", "8").json()[0];
        assert_eq!((&record["status"], &record["objective"]), (&json!("optimal"), &json!(objective)));
    }
}

#[test]
fn solutions_stream_up_to_the_limit() {
    let sorted = |folder: Folder, arguments| {
        let mut lines: Vec<_> = folder.feed(arguments, "6").exits(0).stdout.lines().map(String::from).collect();
        lines.sort();
        lines
    };
    let all = ["1 + 5", "2 + 4", "3 + 3"];
    assert_eq!(sorted(pair(), "solve pair.ron -p top=9 --all"), all);
    assert_eq!(sorted(pair(), "solve pair.ron -p top=9 --limit 4"), all);
    assert_eq!(sorted(pair_with("First", "All"), "run pair.ron -p top=9"), all);
    assert_eq!(sorted(pair(), "solve pair.ron -p top=9 --limit 2").len(), 2);
    assert_eq!(run("solve queens -p n=6 --all --format json").json().len(), 4);
    assert_eq!(run("solve queens -p n=6 --all").stdout.split("\n\n").count(), 4);
}

#[test]
fn check_tells_unique_from_multiple_and_none() {
    pair().feed("check pair.ron", "2").exits(0).prints("unique\n");
    pair().feed("check pair.ron", "7").exits(1).prints("none\n");

    let text = pair().feed("check pair.ron", "4").exits(1).stdout;
    let both = |first, other| format!("multiple\n\n{first}\n\n{other}\n\nThey differ in 2 places:\n  a\n  b\n");
    assert!([both("1 + 3", "2 + 2"), both("2 + 2", "1 + 3")].contains(&text), "{text}");

    let record = &pair().feed("check pair.ron --format json", "4").exits(1).json()[0];
    assert_eq!((&record["status"], &record["differences"]), (&json!("multiple"), &json!(["a", "b"])));
    assert_ne!(record["values"], record["other"]["values"]);
}

#[test]
fn check_points_out_an_idle_rule_once() {
    let folder = pair_with("Require(that", r#"Require(each: "i in range(0)", that"#);
    let ran = folder.feed("check pair.ron --lines", "2\n6\n").exits(0).says("warning").says("pair.ron:9:");
    assert_eq!(ran.stderr.matches("warning").count(), 1);
    assert_eq!(folder.feed("solve pair.ron", "2").stderr, "");
}

#[test]
fn the_example_brings_its_parameters_and_p_overrides_them() {
    pair().run("run pair.ron --example").exits(0).prints("1 + 4\n");
    pair().run("run pair.ron --example -p top=3").exits(0).prints("2 + 3\n");
}

#[test]
fn stats_go_to_standard_error() {
    run("count queens --stats --method depth-first").prints("92\n").says("depth-first").says("nodes").says("conflicts");
}

#[test]
fn show_describes_a_definition_and_prints_its_source() {
    let text = pair().run("show pair.ron").exits(0).stdout;
    for part in ["Split a total in two.", "the parts make the total", "top = 3", "Input:", "Example answer:\n  1 + 4"] {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
    assert_eq!(pair().run("show pair.ron --format json").json()[0]["params"], json!({"top": "3"}));

    let edited = run("show queens --source").stdout.replace(r#""n": 8"#, r#""n": 6"#);
    Folder::new().with("mine.ron", edited).run("run mine.ron").exits(0).prints("4\n");
}

#[test]
fn the_template_does_what_its_comments_say() {
    let template = run(r#"new "Mine"\"#).exits(0).stdout;
    let folder = Folder::new().with("mine.ron", &template);
    assert_eq!(folder.run("show mine.ron --format json").json()[0]["name"], r#""Mine"\"#);
    let commands: Vec<_> = template.lines().filter_map(|line| line.strip_prefix("//   pleiad ")).collect();
    let printed: Vec<_> = commands.iter().map(|command| folder.run(command).exits(0).stdout).collect();
    assert_eq!(printed[..2], ["1 2 3\n2 3 1\n3 1 2\n", "unique\n"]);
    assert_eq!(printed[2].lines().nth(1), Some("┃ 1 │   │   ┃"));
    assert_eq!(printed.last().unwrap(), "mine.ron: 1 example passed\n");
    folder.feed("count mine.ron -p diagonal=true", "3 3\n- - -\n- - -\n- - -").prints("6\n");
}

#[test]
fn test_points_at_an_example_that_fails() {
    let failing = |old, new| {
        pair_with(old, new)
            .run("test pair.ron")
            .exits(1)
            .prints("pair.ron: 1 of 1 example failed\n")
            .says("pair.ron:13:")
    };
    failing("count: 2", "count: 3").says("has 2 solutions, not 3");
    failing("1 + 4", "2 + 3").says("a different answer").says("1 + 4");
    failing(r#""5", answer: "1 + 4", count: 2"#, r#""9""#).says("no solution");
}

#[test]
fn test_takes_any_solution_that_meets_the_goal() {
    let status = |goal, answer| {
        let definition = PAIR.replace("First", goal).replace("1 + 4", answer);
        Folder::new().with("pair.ron", definition).run("test pair.ron").status.unwrap()
    };
    assert_eq!(["1 + 4", "2 + 3", "3 + 2"].map(|answer| status("Any", answer)), [0, 0, 1]);
    assert_eq!(["1 + 4", "2 + 3"].map(|answer| status(r#"Maximize("a")"#, answer)), [1, 0]);
}

#[test]
fn every_listed_puzzle_has_examples_and_passes_them() {
    let (listed, tested) = (run("list --format json").exits(0).json(), run("test --format json").exits(0).json());
    assert_eq!(listed.len(), crate::project::files(&crate::project::path("puzzles"), "ron").len());
    assert_eq!(listed.len(), tested.len());
    for (listing, tally) in listed.iter().zip(&tested) {
        assert_eq!(listing["puzzle"], tally["puzzle"]);
        assert_ne!(listing["about"], "", "{listing}");
        assert_ne!(tally["passed"], 0, "{tally}");
    }
}
