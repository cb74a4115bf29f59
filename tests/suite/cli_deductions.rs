//! `deduce`, `hint` and `why` on the command line: statuses, words and limits.

use serde_json::json;

use crate::command::Folder;

/// No search refutes the pigeons in time. With `shut`, two rules clash at once, but the first may yet do so alone.
const PIGEONS: &str = r#"Puzzle(
    params: {"n": 14, "shut": false},
    variables: {"hole": Int(over: "range(n + 1)", min: 1, max: "n")},
    rules: [
        Require("all(hole[a] < hole[b] or hole[a] > hole[b] for a, b in pairs(hole))"),
        Require(when: "shut", that: "hole[0] == 1 and hole[1] == 1"),
    ],
)"#;

fn boards() -> Folder {
    Folder::new().with("one", "1 2\n1 -\n").with("two", "1 3\n- 1 -\n").with("none", "1 2\n2 -\n")
}

#[test]
fn each_verdict_has_its_status() {
    for (command, statuses) in [
        ("deduce", ["unique", "multiple", "none"]),
        ("hint", ["unique", "multiple", "none"]),
        ("why", ["solved", "solved", "none"]),
    ] {
        let folder = boards();
        folder.run(&format!("{command} minesweeper one two")).exits(0);
        let records = folder.run(&format!("{command} minesweeper one two none --format json")).exits(1).json();
        assert_eq!(records.iter().map(|record| record["status"].as_str().unwrap()).collect::<Vec<_>>(), statuses);
    }
}

#[test]
fn a_clash_points_at_its_clue() {
    let record = &boards().run("why minesweeper none --format json").exits(1).json()[0];
    assert_eq!(record["clash"][0]["says"], "the mines around (0, 0) number 2");
    assert_eq!(record["clash"][0]["clue"], json!({"file": "none", "line": 2, "column": 1}));
    assert_eq!(record["minimal"], true);
}

#[test]
fn places_that_share_a_value_share_a_sentence() {
    let definition = r#"Puzzle(board: Square(rows: 1, cols: 2), rules: [Sum(of: "x", eq: 4, says: "they make 4")],
                               variables: {"x": Int(over: "cells", min: 1, max: 2, called: "height")})"#;
    let ran = Folder::new().with("flats.ron", definition).run("hint flats.ron").exits(0);
    assert!(
        ran.stdout.starts_with("1. at each of (0, 0) and (0, 1), the height is 2\n   easy: they make 4\n"),
        "{ran:?}"
    );
}

#[test]
fn a_stop_claims_no_verdict() {
    for command in ["deduce", "hint", "why"] {
        let folder = Folder::new().with("pigeons.ron", PIGEONS);
        let record = &folder.run(&format!("{command} pigeons.ron --timeout 0.1 --format json")).exits(3).json()[0];
        assert_eq!(record, &json!({"status": "stopped", "by": "timeout", "at_least": "0"}));
    }
}

#[test]
fn a_clash_that_is_cut_short_is_not_called_minimal() {
    let folder = Folder::new().with("pigeons.ron", PIGEONS);
    let bounded = &folder.run("why pigeons.ron -p shut=true --format json").exits(1).json()[0];
    assert_eq!(bounded["minimal"], false);
    let stopped = folder.run("why pigeons.ron -p shut=true --exhaustive --timeout 0.5").exits(3);
    assert!(
        stopped.stdout.contains("(stopped by the time limit)") && !stopped.stdout.contains("needed"),
        "{stopped:?}"
    );
}
