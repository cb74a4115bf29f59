//! `--threads`, `--shard`, `merge` and `--random`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::json;

use crate::cli_commands::pair;
use crate::command::{Folder, run};

/// A folder in which `1`, `2` and `3` hold the parts of `command`.
fn parts(command: &str) -> Folder {
    let folder = pair().with("four", "4").with("six", "6");
    for index in 1..=3 {
        folder.write(
            index.to_string(),
            folder.run(&format!("{command} --shard {index}/3 --format json")).exits(0).stdout,
        );
    }
    folder
}

#[test]
fn threads_change_nothing_that_is_printed() {
    let totals: String =
        (0..400).map(|line| if line % 97 == 5 { "x\n".into() } else { format!("{}\n", line % 9) }).collect();
    let folder = pair().with("totals", totals);
    for command in [
        "solve queens -p n=11 --all",
        "run golomb -p n=9",
        "count costas -p n=1..10",
        "count queens -p n=1..9 --memory 1M",
        "check pair.ron --lines totals",
    ] {
        let [one, three] = [1, 3].map(|threads| folder.run(&format!("{command} --threads {threads}")));
        assert!(!one.stdout.is_empty(), "{command}: {}", one.stderr);
        assert_eq!((one.status, one.stdout, one.stderr), (three.status, three.stdout, three.stderr), "{command}");
    }
}

#[test]
fn a_row_is_printed_while_later_counts_go_on() {
    let folder = Folder::new();
    let mut child = folder.command("count queens -p n=1..40 --threads 2").spawn().unwrap();
    let row = BufReader::new(child.stdout.as_mut().unwrap()).lines().nth(11).unwrap().unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(row, "11  2680");
}

#[test]
fn a_batch_on_threads_answers_all_that_has_arrived_before_it_waits() {
    let folder = pair();
    let mut child = folder.command("count pair.ron --lines --threads 2").stdin(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for round in 1..=2 {
        child.stdin.as_ref().unwrap().write_all(("4\n".repeat(500) + "\n \n").as_bytes()).unwrap();
        assert_eq!(answers.nth(499).unwrap().unwrap(), format!("<stdin>:{}: 2", 502 * round - 2));
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_time_limit_stops_each_member_of_a_batch_on_threads() {
    let records = run("count queens -p n=30..32 --threads 2 --timeout 0.2 --format json").exits(3).json();
    assert_eq!(records.len(), 3);
    assert!(records.iter().all(|record| record["by"] == "timeout" && record.get("count").is_none()));
}

#[test]
fn parts_add_up_in_any_order() {
    let folder = parts("count queens -p n=7..9");
    folder.run("merge 3 1 2").exits(0).prints("n  count\n7  40\n8  92\n9  352\n");
    let records = folder.run("merge 1 2 3 --format json").json();
    assert_eq!(records[1], json!({"params": {"n": 8}, "status": "counted", "count": "92"}));
    parts("count pair.ron four six").run("merge 1 2 3").exits(0).prints("four: 2\nsix: 1\n");
}

#[test]
fn a_sweep_counts_a_part() {
    let folder = parts("run domino-tilings -p height=8 -p width=10");
    folder.run("merge 1 2 3").exits(0).prints("1031151241\n");
}

#[test]
fn parts_of_a_list_hold_each_solution_once_and_end_with_their_count() {
    parts("solve queens --all").run("merge 1 2 3").exits(0).prints("92\n");
    let answers = |options: &str| {
        let records = run(&format!("solve queens -p n=6 --all --format json{options}")).exits(0).json();
        records.iter().filter_map(|record| record["answer"].as_str().map(String::from)).collect::<Vec<_>>()
    };
    let (mut whole, mut joined) = (answers(""), [1, 2].map(|index| answers(&format!(" --shard {index}/2"))).concat());
    [&mut whole, &mut joined].into_iter().for_each(|answers| answers.sort());
    assert_eq!((whole.len(), &whole), (4, &joined));
    run("solve queens -p n=3 --all --shard 2/2").exits(0).prints("0 in part 2/2\n");
}

#[test]
fn merge_refuses_what_makes_no_whole() {
    let folder = parts("count queens");
    let save =
        |name: &str, options: &str| folder.write(name, folder.run(&format!("count {options} --format json")).stdout);
    save("other-size", "queens -p n=9 --shard 3/3");
    save("other-split", "queens --shard 3/4");
    save("stopped", "queens -p n=30 --shard 3/3 --timeout 0.01");
    save("failed", "queens -p n=x --shard 3/3");
    save("whole", "queens");
    save("same", "queens -p n=8 --shard 3/3 --method learning --threads 2");
    for (name, text) in [("empty", ""), ("cut", "{\"status\":\"coun"), ("text", "31 in part 3/3\n")] {
        folder.write(name, text);
    }
    for (files, reason) in [
        ("1 2", "part 3/3 is missing"),
        ("2", "2 of 3 parts are missing: 1, 3"),
        ("1 2 3 same", "part 3/3 is repeated, in 3:1 and in same:1"),
        ("1 2 other-size", "does not belong with part 1/3"),
        ("1 2 other-split", "does not belong with part 1/3"),
        ("1 2 stopped", "was stopped"),
        ("1 2 failed", "failed:1"),
        ("1 2 3 whole", "whole:1 is not the result of a part"),
        ("1 2 text", "--format json"),
        ("1 2 cut", "cut:1 is cut short"),
        ("1 2 empty", "empty holds no part"),
        ("1 2 absent", "cannot read absent"),
    ] {
        folder.run(&format!("merge {files}")).exits(2).prints("").says(reason);
    }
    folder.run("merge 1 2 same").exits(0).prints("92\n");
}

#[test]
fn a_number_in_the_instance_makes_a_part_foreign() {
    let folder = pair();
    let part =
        |index, total: &str| folder.feed(&format!("count pair.ron --shard {index}/2 --format json"), total).stdout;
    folder.feed("merge", part(1, "4") + &part(2, "4\r\n").replace('\n', "\r\n")).exits(0).prints("2\n");
    folder.feed("merge", part(1, "40") + &part(2, "41")).exits(2).says("does not belong");
}

#[test]
fn only_counts_and_full_lists_have_parts() {
    for command in ["solve queens", "check queens", "run golomb", "solve queens --limit 3", "solve queens --random"] {
        run(&format!("{command} --shard 1/2")).exits(2).prints("").says("--shard");
    }
    run("count queens --shard 0/2").exits(2).says("from 1 to N");
}

#[test]
fn a_seed_repeats_a_draw() {
    let draw = |options: &str| run(&format!("solve queens --random --format json{options}")).exits(0).json().remove(0);
    let first = draw("");
    assert_eq!(first, draw(&format!(" --seed {}", first["seed"])));
    assert_eq!(first["uniform"], true);
    assert_ne!(draw(" --seed 1")["answer"], draw(" --seed 2")["answer"]);
    run("solve queens -p n=3 --random").exits(1).prints("no solution\n");
}

#[test]
fn a_draw_that_is_not_uniform_says_so() {
    let ran = run("solve queens -p n=12 --random --method learning --format json").exits(0).says("not uniform");
    assert_eq!(ran.json()[0]["uniform"], false);
}

#[test]
fn a_merged_table_lines_up_under_a_name_in_wide_characters() {
    let shard = json!({"index": 1, "of": 1, "fingerprint": "0"});
    let part = json!({"params": {"크기": 4}, "status": "counted", "count": "2", "shard": shard});
    Folder::new().feed("merge", part.to_string()).exits(0).prints("크기  count\n   4  2\n");
}
