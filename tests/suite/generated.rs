//! `generate` and `check --redundant`. What they claim is checked on the printed text, by other means.

use std::collections::BTreeSet;

use pleiad::authoring::{Generated, Generation, Generator, Grade, hints, redundant_clues};
use pleiad::definition::{Instance, Symmetry};
use pleiad::prelude::*;

use crate::command::{Folder, run};
use crate::maker::trials;

fn built_in(name: &str) -> Definition {
    Definition::open(&Registry::standard(), name).unwrap()
}

fn parse(text: &str) -> Definition {
    Definition::parse(&Registry::standard(), Source::new("test.ron", text)).unwrap()
}

fn sized(definition: &Definition, height: usize, width: usize) -> Generator<'_> {
    Generator::new(definition).params(&[("height".into(), height.to_string()), ("width".into(), width.to_string())])
}

#[track_caller]
fn make(generator: &Generator, seed: u64) -> Generated {
    match generator.generate(seed).unwrap().complete().unwrap() {
        Generation::Made(puzzle) => *puzzle,
        Generation::Impossible(reason) | Generation::GivenUp(reason) => panic!("seed {seed}: {reason}"),
    }
}

fn read(definition: &Definition, text: &str) -> Instance {
    definition.instantiate(&[], Some(&Source::new("new.txt", text)), &Limits::default()).unwrap()
}

/// The first two, by plain backtracking, which the generator never uses.
fn answers(definition: &Definition, text: &str) -> Vec<String> {
    let instance = read(definition, text);
    let mut solver = Solver::new(instance.model()).method(Method::DepthFirst);
    solver.solutions().take(2).map(|solution| instance.answer(&solution.unwrap()).unwrap()).collect()
}

/// The tokens below the header.
fn grid(text: &str) -> Vec<Vec<&str>> {
    text.lines().skip(1).map(|line| line.split(' ').collect()).collect()
}

fn places(text: &str, is_wanted: impl Fn(&str) -> bool) -> BTreeSet<(usize, usize)> {
    let grid = grid(text);
    let all = (0..grid.len()).flat_map(|row| (0..grid[row].len()).map(move |col| (row, col)));
    all.filter(|&(row, col)| is_wanted(grid[row][col])).collect()
}

fn numbers(text: &str) -> BTreeSet<(usize, usize)> {
    places(text, |token| token.parse::<u32>().is_ok())
}

fn with_token(text: &str, (row, col): (usize, usize), token: &str) -> String {
    let mut grid = grid(text);
    grid[row][col] = token;
    let rows: Vec<String> = grid.iter().map(|row| row.join(" ")).collect();
    format!("{}\n{}\n", text.lines().next().unwrap(), rows.join("\n"))
}

/// Genres whose clues are the numbers of one grid, with the token that is left of a clue.
const NUMBERED: [(&str, &str); 7] = [
    ("sudoku", "-"),
    ("binairo", "-"),
    ("slitherlink", "-"),
    ("akari", "x"),
    ("cave", "-"),
    ("minesweeper", "-"),
    ("kuromasu", "-"),
];

#[test]
fn every_recipe_gives_puzzles_that_read_back_and_are_unique() {
    let definitions = Registry::standard().puzzles().into_iter().map(|entry| built_in(&entry.name));
    let with_recipes: Vec<_> = definitions.filter(|definition| definition.generator_params().is_some()).collect();
    assert_eq!(with_recipes.len(), 33);
    for definition in &with_recipes {
        let has_size = definition.generator_params().unwrap().any(|(name, _)| name == "height");
        let generator = if has_size { sized(definition, 6, 6) } else { Generator::new(definition) };
        for seed in 0..trials(2) {
            let puzzle = make(&generator, seed);
            let answer = puzzle.instance.answer(&puzzle.solution).unwrap();
            assert_eq!(answers(definition, &puzzle.text), [answer], "{}\n{}", definition.name(), puzzle.text);
        }
    }
}

#[test]
fn a_seed_stands_for_one_puzzle() {
    for name in ["killer-sudoku", "nurikabe", "star-battle", "masyu"] {
        let definition = built_in(name);
        let texts = || (0..3).map(|seed| make(&sized(&definition, 6, 6), seed).text).collect::<Vec<_>>();
        let first = texts();
        assert_eq!(first, texts());
        assert_eq!(BTreeSet::from_iter(first).len(), 3, "{name}");
    }
}

#[test]
fn no_clue_of_a_minimal_puzzle_can_go() {
    for (name, blank) in NUMBERED {
        let definition = built_in(name);
        for seed in 0..trials(2) {
            let puzzle = make(&sized(&definition, 6, 6), seed);
            assert!(puzzle.is_minimal);
            let answer = answers(&definition, &puzzle.text);
            for clue in numbers(&puzzle.text) {
                assert_ne!(answers(&definition, &with_token(&puzzle.text, clue, blank)), answer, "{}", puzzle.text);
            }
        }
    }
}

#[test]
fn redundant_clues_are_those_that_can_be_dropped() {
    let mut spare_in_all = 0;
    for (name, blank) in NUMBERED {
        let definition = built_in(name);
        for seed in 0..trials(2) {
            // Clues that go only in fours leave some that could go alone.
            let text = make(&sized(&definition, 6, 6).symmetry(Symmetry::QuarterTurn), seed).text;
            let answer = answers(&definition, &text);
            let is_spare = |&clue: &(usize, usize)| answers(&definition, &with_token(&text, clue, blank)) == answer;
            let expected: Vec<_> = numbers(&text).into_iter().filter(is_spare).collect();
            let found = redundant_clues(&read(&definition, &text), &Limits::default()).unwrap().found().unwrap();
            let numbered = found.iter().filter(|clue| text[clue.range.clone()].parse::<u32>().is_ok());
            let found: Vec<_> = numbered.filter_map(|clue| clue.point).map(|(r, c)| (r as usize, c as usize)).collect();
            assert_eq!(found, expected, "{name}\n{text}");
            spare_in_all += found.len();
        }
    }
    assert!(spare_in_all > 20);
}

#[test]
fn redundant_clues_are_found_where_rules_reach_them_through_a_list() {
    let (definition, mut spare_in_all) = (built_in("skyscrapers"), 0);
    for seed in 0..trials(4) {
        // A given more leaves some of the margins spare.
        let puzzle = make(&sized(&definition, 5, 5), seed);
        let answer = answers(&definition, &puzzle.text);
        let text = with_token(&puzzle.text, (6, 2), grid(&answer[0])[2][2]);
        let is_spare = |&clue: &(usize, usize)| answers(&definition, &with_token(&text, clue, "-")) == answer;
        let expected: Vec<_> = numbers(&text).into_iter().filter(is_spare).collect();
        let found = redundant_clues(&read(&definition, &text), &Limits::default()).unwrap().found().unwrap();
        let place = |start: usize| {
            (text[..start].matches('\n').count() - 1, text[..start].rsplit('\n').next().unwrap().len() / 2)
        };
        assert_eq!(found.iter().map(|clue| place(clue.range.start)).collect::<Vec<_>>(), expected, "{text}");
        spare_in_all += expected.iter().filter(|&&(row, _)| row < 4).count();
    }
    assert!(spare_in_all > 0);
}

#[test]
fn a_pick_that_is_redone_keeps_its_other_false_values() {
    // Only a board that is all walls is unique, so each wall that is gained has to stay.
    let definition = parse(
        r#"Puzzle(
            input: [Line("{height} {width}"), Grid(["x", "{open:-}"])],
            board: Square(),
            variables: {"lit": Bool("keys(open)")},
            generate: [Params({"height": 5, "width": 5}), Pick(name: "open", over: "cells", from: "[false, true, true]")],
        )"#,
    );
    assert_eq!(make(&Generator::new(&definition), 1).text, format!("5 5\n{}", "x x x x x\n".repeat(5)));
}

#[test]
fn clues_have_the_symmetry_that_is_asked_for() {
    type Image = fn((usize, usize)) -> (usize, usize);
    let images: [(Symmetry, Image); 4] = [
        (Symmetry::HalfTurn, |(row, col)| (5 - row, 5 - col)),
        (Symmetry::QuarterTurn, |(row, col)| (col, 5 - row)),
        (Symmetry::Mirror, |(row, col)| (row, 5 - col)),
        (Symmetry::Diagonal, |(row, col)| (col, row)),
    ];
    for name in ["sudoku", "slitherlink", "akari", "masyu", "kuromasu"] {
        let definition = built_in(name);
        for (symmetry, image) in images {
            let text = make(&sized(&definition, 6, 6).symmetry(symmetry), 1).text;
            let marked = places(&text, |token| token != "-");
            assert_eq!(marked, marked.iter().copied().map(image).collect(), "{symmetry}\n{text}");
            assert_eq!(answers(&definition, &text).len(), 1);
        }
    }
}

#[test]
fn a_puzzle_has_the_grade_that_is_asked_for() {
    for (name, size) in [("sudoku", 9), ("slitherlink", 6), ("killer-sudoku", 6)] {
        let definition = built_in(name);
        for wanted in [Grade::Easy, Grade::Medium, Grade::Hard] {
            let text = make(&sized(&definition, size, size).difficulty(wanted), 1).text;
            let instance = read(&definition, &text);
            let walk = hints(&instance, usize::MAX, &Limits::default()).unwrap().complete().unwrap();
            assert_eq!(walk.grade, Some(wanted), "{text}");
        }
    }
}

#[test]
fn a_variant_inherits_the_recipe_and_its_rules_hold() {
    let variant = parse(r#"Puzzle(extends: "sudoku", rules: [AllDifferent("[digit[i, i] for i in range(size)]")])"#);
    let text = make(&sized(&variant, 6, 6), 3).text;
    assert_eq!(answers(&variant, &text).len(), 1);
    assert_eq!(answers(&built_in("sudoku"), &text).len(), 2, "its clues lean on the new rule");
}

#[test]
fn a_recipe_that_a_variant_has_no_use_for_spoils_nothing_else() {
    let variant = r#"Puzzle(extends: "slitherlink", input: [Line("{height} {width}")], define: {"clue": "{}"})"#;
    let folder = Folder::new().with("bare.ron", variant);
    folder.feed("count bare.ron", "2 2").exits(0).prints("13\n");
    folder.run("generate bare.ron").exits(2).says("a table that `input` reads");
}

#[test]
fn a_series_is_the_same_on_any_threads_and_has_no_repeats() {
    let series = |threads| run(&format!("generate sudoku -p height=4 --seed 5 --limit 30 --threads {threads}"));
    let printed = series(1).exits(0).stdout;
    assert_eq!(printed.split("\n\n").map(str::trim).collect::<BTreeSet<_>>().len(), 30);
    series(3).exits(0).prints(&printed);
}

#[test]
fn json_has_the_text_its_answer_and_its_seed() {
    for record in run("generate hashi -p height=7 --seed 8 --limit 2 --format json --link").exits(0).json() {
        let input = record["input"].as_str().unwrap();
        assert_eq!(record["status"], "unique");
        run(&format!("generate hashi -p height=7 --seed {}", record["seed"])).prints(input);
        Folder::new().feed("run hashi", input).prints(record["answer"].as_str().unwrap());
        run(&format!("show {} --text", record["link"].as_str().unwrap())).prints(input);
    }
}

#[test]
fn it_says_why_it_makes_nothing() {
    run("generate queens").exits(2).says("no `generate` field");
    run("generate sudoku -p height=9 -p width=6").exits(2).says("the board has to be square");
    run("generate sudoku -p hieght=9").exits(2).says("did you mean `height`");
    run("generate slitherlink -p height=4 -p width=6 --symmetry diagonal").exits(2).says("needs a square board");
    run("generate kenken --symmetry mirror").exits(2).says("cannot be placed symmetrically");
    run("generate kenken --link").exits(2).says("no `link` field");
    run("generate star-battle -p height=3").exits(1).says("no solution").prints("");
    run("generate sudoku -p height=4 --difficulty expert")
        .exits(3)
        .says("none of its drafts came out expert")
        .prints("");
    run("generate sudoku -p height=1 --limit 2").exits(3).says("only 1 puzzle").prints("1 1\n-\n");
}

#[test]
fn a_draft_that_fails_a_requirement_is_dropped() {
    let definition = parse(
        r#"Puzzle(
            input: [Line("{n}")],
            variables: {"root": Int(min: 0, max: 9)},
            rules: [Require("root * root == n")],
            generate: [Pick(name: "n", from: "range(30)"), Require("n > 10", "it is too small")],
        )"#,
    );
    let texts: BTreeSet<_> = (0..20).map(|seed| make(&Generator::new(&definition), seed).text).collect();
    assert_eq!(Vec::from_iter(texts), ["16\n", "25\n"]);
}

#[test]
fn check_names_the_spare_clues_and_where_they_are() {
    let folder = Folder::new();
    let spare = folder.feed("check sudoku --redundant --format json", "4 4\n1 2 3 -\n- - 1 -\n- 1 - -\n4 - - 1\n");
    let record = spare.exits(0).json().remove(0);
    assert_eq!(record["status"], "unique");
    assert_eq!(
        record["redundant"][0],
        serde_json::json!({"name": "given[(0, 0)]", "value": "1", "line": 2, "column": 1})
    );
    let loose = folder.feed("check sudoku --redundant", "4 4\n1 - - -\n- - - -\n- - - -\n- - - -\n");
    assert!(loose.exits(1).stdout.starts_with("multiple"));
}

#[test]
fn a_spare_clue_in_a_batch_of_lines_is_at_its_line_of_the_file() {
    let full: String = (0..81).map(|cell| ((cell / 9 * 3 + cell / 27 + cell) % 9 + 1).to_string()).collect();
    let ran = Folder::new().feed("check sudoku --redundant --lines --format json", format!("{full}\n\n{full}\n"));
    let lines: Vec<_> = ran.exits(0).json().iter().map(|record| record["redundant"][80]["line"].clone()).collect();
    assert_eq!(lines, [1, 3]);
}

#[test]
fn check_does_not_call_clues_needed_that_it_could_not_try() {
    run("check nonogram --example --redundant")
        .exits(0)
        .prints("unique, and its input has no clue that could be left out\n");
}

#[test]
fn the_tokens_of_two_grids_are_erased_apart() {
    let definition = parse(
        r#"Puzzle(
            input: [Grid(tokens: ["{low}", "-"]), Grid(tokens: ["{high}", "-"])],
            board: Square(rows: 1, cols: 3),
            variables: {"x": Int(over: "cells", min: 0, max: 1)},
            rules: [Require(each: "c in low", that: "x[c] >= low[c]"), Require(each: "c in high", that: "x[c] <= high[c]")],
            generate: [Solve(), Clues({"low": "x", "high": "x"})],
        )"#,
    );
    let text = make(&Generator::new(&definition), 1).text;
    assert_eq!(text.matches('-').count(), 3, "{text}");
}

#[test]
fn a_hexagon_has_a_mirror_of_its_own() {
    let definition = parse(
        r#"Puzzle(
            input: [Grid(["{clue}", "-"])],
            board: Hex(3),
            variables: {"mine": Bool("cells")},
            rules: [Cardinality(each: "c in clue", of: "mine[[c] + neighbours(c)]", eq: "clue[c]")],
            generate: [Solve(), Clues({"clue": "{c: sum(mine[[c] + neighbours(c)]) for c in cells}"})],
        )"#,
    );
    for seed in 0..4 {
        let text = make(&Generator::new(&definition).symmetry(Symmetry::Mirror), seed).text;
        for line in text.lines() {
            let blanks: Vec<bool> = line.split_whitespace().map(|token| token == "-").collect();
            assert!(blanks.iter().eq(blanks.iter().rev()), "{text}");
        }
    }
    assert!(Generator::new(&definition).symmetry(Symmetry::QuarterTurn).generate(0).is_err());
}
