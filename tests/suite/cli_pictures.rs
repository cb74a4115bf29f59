//! `--format svg`, `--pretty`, and `show` with an instance.

use roxmltree::Document;

use crate::command::{Folder, Ran, run};

/// How many pictures the document on standard output holds.
fn pictures(ran: &Ran) -> usize {
    let document = Document::parse(&ran.stdout).unwrap();
    document.descendants().filter(|node| node.has_attribute("transform")).count().max(1)
}

#[test]
fn a_solution_or_a_puzzle_is_one_document() {
    for command in ["run", "solve", "show"] {
        let ran = run(&format!("{command} magic-star --example --format svg")).exits(0);
        assert_eq!((pictures(&ran), &*ran.stderr), (1, ""));
        assert_eq!(ran.stdout.matches("<text").count(), if command == "show" { 3 } else { 12 });
    }
}

#[test]
fn several_pictures_make_one_sheet() {
    assert_eq!(pictures(&run("solve queens -p n=6 --all --format svg").exits(0)), 4);
    let ran = run("solve queens -p n=3..5 --format svg").exits(1).says("n=3: no solution");
    assert!(pictures(&ran) == 2 && ran.stdout.contains(">n=5</text>"));
    let folder = Folder::new().with("a&b.txt", "1 1\n-").with("bad.txt", "1 1\n?").with("c.txt", "1 1\n1");
    let ran = folder.run("show sudoku a&b.txt bad.txt c.txt --format svg").exits(2).says("bad.txt:2:1");
    assert!(pictures(&ran) == 2 && ran.stdout.contains(">a&amp;b.txt</text>"));
}

#[test]
fn a_verdict_goes_beside_the_document() {
    assert_eq!(pictures(&run("check sudoku --example --format svg").exits(0).says("unique")), 1);
    let both = run("check queens --format svg").exits(1).says("multiple");
    assert!(pictures(&both) == 2 && both.stdout.contains(">solution 1<") && both.stdout.contains(">solution 2<"));
    run("check queens -p n=3 --format svg").exits(1).says("none").prints("");
}

#[test]
fn an_endless_list_of_pictures_is_refused() {
    run("solve independent-sets -p height=4 -p width=4 --all --format svg").exits(2).says("at most 1000").prints("");
}

#[test]
fn what_has_no_picture_says_so() {
    for command in ["count queens", "run queens", "list", "new", "test queens", "merge", "show queens --source"] {
        for option in ["--format svg", "--pretty"] {
            run(&format!("{command} {option}")).exits(2).says("has no picture").says(option).prints("");
        }
    }
    run("solve queens --pretty --format json").exits(2).says("no other --format");
    run("show sudoku --example --format json").exits(2).says("not written as JSON");
}

#[test]
fn show_draws_an_instance_as_text() {
    let picture = "┏━━━┯━━━┓\n┃ 2 │   ┃\n┗━━━┷━━━┛\n";
    Folder::new().feed("show nurikabe -", "1 2\n2 -").exits(0).prints(picture);
    Folder::new().feed("show nurikabe --pretty", "1 2\n2 -").exits(0).prints(picture);
}

#[test]
fn colour_is_only_for_a_terminal_that_wants_it() {
    let is_coloured = |variables: &[&str]| {
        let folder = Folder::new();
        let mut command = folder.command("solve sudoku --example --pretty");
        command.envs(variables.iter().map(|name| (name, "1")));
        Ran::from(command.output().unwrap()).exits(0).stdout.contains('\u{1b}')
    };
    assert_eq!([&[][..], &["CLICOLOR_FORCE"], &["CLICOLOR_FORCE", "NO_COLOR"]].map(is_coloured), [false, true, false]);
}

#[test]
fn a_files_name_does_not_act_on_a_terminal() {
    let folder = Folder::new().with("\u{1b}[2J", "1 1\n-").with("b", "1 1\n-");
    let ran = Ran::from(folder.command("show sudoku \u{1b}[2J b").env("CLICOLOR_FORCE", "1").output().unwrap());
    assert!(ran.exits(0).stdout.starts_with("␛[2J:\n"));
}

#[test]
fn test_draws_each_example() {
    // The second fault shows only in a solution.
    for of in ["{c: 1 // 0 for c in cells}", "{c: 1 // n[c] for c in where(n == 0)}"] {
        let definition = format!(
            r#"Puzzle(board: Square(1, 1), variables: {{"n": Int(0, 0, "cells")}}, draw: [Text("{of}")],
                      examples: [Example(count: 1)])"#
        );
        let folder = Folder::new().with("mine.ron", definition);
        folder.run("solve mine.ron").exits(0);
        folder.run("test mine.ron").exits(2).says("mine.ron:1:");
    }
}
