//! Several instances, ranges of parameters and `--lines`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::json;

use crate::cli_commands::pair;
use crate::command::{Folder, run};

fn instances() -> Folder {
    pair().with("two", "2").with("four", "4").with("seven", "7").with("bad", "x")
}

#[test]
fn a_bad_instance_does_not_stop_the_rest() {
    let ran = instances().run("count pair.ron two bad missing four").exits(2).prints("two: 1\nfour: 2\n");
    ran.says("bad:1:").says("cannot read missing");

    let records = instances().run("solve pair.ron bad seven two --format json").exits(2).json();
    assert_eq!(records.iter().map(|record| &record["status"]).collect::<Vec<_>>(), ["error", "none", "solved"]);
    assert!(records[0]["message"].as_str().unwrap().starts_with("bad:1:"));
}

#[test]
fn the_highest_status_wins() {
    instances().run("solve pair.ron seven two").exits(1).prints("seven: no solution\ntwo: 1 + 1\n");
}

#[test]
fn run_prints_only_the_answers_of_a_batch() {
    instances().run("run pair.ron two four").exits(0).prints("1 + 1\n1 + 3\n");
}

#[test]
fn counts_over_ranges_make_a_table() {
    run("count queens -p n=8..10").exits(0).prints(" n  count\n 8  92\n 9  352\n10  724\n");
    let table = "size  majority  count\n   1         0  2\n   1         1  1\n   2         0  1\n   2         1  1\n";
    Folder::new().feed("run seven-princesses -p size=1..2 -p majority=0..=1", "SY").exits(0).prints(table);
    let records = run("count queens -p n=4..5 --format json").json();
    assert_eq!(records[1], json!({"params": {"n": 5}, "status": "counted", "count": "10"}));
}

#[test]
fn other_results_over_a_range_are_labelled() {
    pair().feed("run pair.ron -p top=1..2", "4").exits(1).prints("top=1: no solution\ntop=2: 2 + 2\n");
    instances().run("count pair.ron two four -p top=3..3").prints("two top=3: 1\nfour top=3: 2\n");
}

#[test]
fn lines_are_instances_however_the_file_was_saved() {
    let text = "2\n\n \u{a0}\n4\nx\n7";
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms = [text.into(), text.replace('\n', "\r\n"), text.replace('\n', "\r"), format!("\u{feff}{text}\n")];
    for saved in forms.map(String::into_bytes).into_iter().chain([utf16]) {
        let ran = pair().with("all", saved).run("count pair.ron --lines all").exits(2);
        ran.prints("all:1: 1\nall:4: 2\nall:6: 0\n").says("all:5:");
    }
}

#[test]
fn a_line_that_is_not_text_spoils_only_itself() {
    pair()
        .feed("count pair.ron --lines", b"2\n\xff\n4\n")
        .exits(2)
        .prints("<stdin>:1: 1\n<stdin>:3: 2\n")
        .says("<stdin>:2:1");
}

#[test]
fn a_file_with_no_lines_is_an_error() {
    pair().feed("check pair.ron --lines", "\n").exits(2).says("holds no instance");
    pair().run("check pair.ron --lines missing").exits(2).says("cannot read missing");
}

#[test]
fn each_line_is_answered_before_the_next_is_read() {
    let folder = pair();
    let mut child = folder.command("run pair.ron --lines").stdin(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (total, answer) in [("2 ", "1 + 1"), ("6", "3 + 3")] {
        writeln!(child.stdin.as_ref().unwrap(), "{total}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), answer);
    }
    assert!(child.wait().unwrap().success());
}
