//! `draw`, through the library. A picture is read back from its SVG or its text, as a reader would see it.

use std::collections::BTreeMap;

use pleiad::definition::{Diagnostic, Instance};
use pleiad::picture::{Picture, Sheet};
use pleiad::prelude::*;
use roxmltree::Document;

const ANSWER_COLOURS: [&str; 2] = ["#1d5bbf", "#56709c"];

fn parse(text: &str) -> Result<Definition, Diagnostic> {
    Definition::parse(&Registry::standard(), Source::new("mine.ron", text))
}

fn load(definition: &Definition, input: &str) -> Instance {
    let input = definition.takes_input().then(|| Source::new("input", input));
    definition.instantiate(&[], input.as_ref(), &Limits::default()).unwrap()
}

fn built_in(name: &str, input: &str) -> Instance {
    load(&Definition::open(&Registry::standard(), name).unwrap(), input)
}

fn example(name: &str) -> Instance {
    let definition = Definition::open(&Registry::standard(), name).unwrap();
    let example = &definition.examples()[0];
    definition.instantiate(&example.params, example.input.as_ref(), &Limits::default()).unwrap()
}

/// A board of 2 by 3 with no variables, and these layers.
fn layers(layers: &str) -> Result<Picture, Diagnostic> {
    let definition = parse(&format!("Puzzle(board: Square(2, 3), draw: [{layers}])"))?;
    Ok(load(&definition, "").drawing(&Limits::default())?.unsolved())
}

fn solution(instance: &Instance) -> Solution {
    Solver::new(instance.model()).first().unwrap().found().unwrap()
}

fn unsolved(instance: &Instance) -> Picture {
    instance.drawing(&Limits::default()).unwrap().unsolved()
}

fn solved(instance: &Instance) -> Picture {
    instance.drawing(&Limits::default()).unwrap().solved(&solution(instance)).unwrap()
}

/// Each text in the SVG with its position, in cells.
fn texts(picture: &Picture) -> Vec<(String, f64, f64)> {
    let svg = picture.svg();
    let document = Document::parse(&svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    let at = |node: roxmltree::Node, name: &str| node.attribute(name).unwrap().parse::<f64>().unwrap() / 40.0;
    texts.map(|node| (node.text().unwrap().to_owned(), at(node, "x"), at(node, "y"))).collect()
}

/// The character at a row and a column of the text.
fn characters(picture: &Picture) -> impl Fn(usize, usize) -> char + use<> {
    let rows: Vec<Vec<char>> = picture.text().lines().map(|line| line.chars().collect()).collect();
    move |row, col| rows[row].get(col).copied().unwrap_or(' ')
}

/// The words of an answer below its header, by row and column.
fn answer_grid(instance: &Instance) -> BTreeMap<(usize, usize), String> {
    let answer = instance.answer(&solution(instance)).unwrap();
    let rows = answer.lines().skip(1).enumerate();
    rows.flat_map(|(row, line)| line.split(' ').enumerate().map(move |(col, word)| ((row, col), word.to_owned())))
        .collect()
}

#[track_caller]
fn assert_draws(picture: &Picture, lines: &[&str]) {
    assert_eq!(picture.text(), lines.join("\n") + "\n", "\n{}", picture.text());
}

#[test]
fn every_puzzle_has_a_well_formed_picture_that_keeps_its_answer_back() {
    for entry in Registry::standard().puzzles() {
        let instance = example(&entry.name);
        let drawing = instance.drawing(&Limits::default()).unwrap();
        let solution = Solver::new(instance.model()).any().unwrap().found().unwrap();
        let [before, after] = [drawing.unsolved(), drawing.solved(&solution).unwrap()].map(|picture| picture.svg());
        for svg in [&before, &after] {
            let document = Document::parse(svg).unwrap();
            assert!(document.root_element().has_attribute("viewBox"), "{}", entry.name);
            assert!(document.descendants().any(|node| node.has_tag_name("path")), "{} is blank", entry.name);
        }
        assert!(ANSWER_COLOURS.iter().all(|colour| !before.contains(colour)), "{} shows an answer", entry.name);
        assert!(!drawing.terms().is_empty() || drawing.needs_solution(), "{} never shows one", entry.name);
        // Knowing every term is the same as having the solution.
        let known: Vec<Vec<i64>> = drawing.terms().iter().map(|term| Vec::from_iter(solution.evaluate(term))).collect();
        assert!(drawing.needs_solution() || drawing.partial(&known).svg() == after, "{}", entry.name);
    }
}

#[test]
fn two_solutions_have_two_pictures() {
    for name in ["queens", "costas", "langford", "magic-polygram", "colouring", "domino-tilings", "seven-princesses"] {
        let instance = example(name);
        let drawing = instance.drawing(&Limits::default()).unwrap();
        let mut solver = Solver::new(instance.model());
        let pictures: Vec<String> =
            solver.solutions().take(20).map(|solution| drawing.solved(&solution.unwrap()).unwrap().svg()).collect();
        assert!(pictures.len() > 1 && (1..pictures.len()).all(|at| !pictures[..at].contains(&pictures[at])), "{name}");
    }
}

#[test]
fn numbers_stand_in_the_cells_of_the_answer() {
    for name in ["sudoku", "jigsaw-sudoku", "suguru", "binairo", "fillomino"] {
        let instance = example(name);
        let written = texts(&solved(&instance)).into_iter().map(|(text, x, y)| ((y as usize, x as usize), text));
        assert_eq!(written.collect::<BTreeMap<_, _>>(), answer_grid(&instance), "{name}");
    }
}

#[test]
fn shading_and_stars_stand_in_the_cells_of_the_answer() {
    for (name, mark) in [("nurikabe", '█'), ("norinori", '█'), ("kuromasu", '█'), ("star-battle", '★')] {
        let instance = example(name);
        let (at, top) = (characters(&solved(&instance)), usize::from(name == "star-battle"));
        for ((row, col), word) in answer_grid(&instance) {
            assert_eq!(at(top + 2 * row + 1, 4 * col + 2) == mark, word == "x", "{name} at {row}, {col}");
        }
    }
}

#[test]
fn borders_part_the_regions_of_the_answer() {
    for name in ["shikaku", "galaxies"] {
        let instance = example(name);
        let (at, grid) = (characters(&solved(&instance)), answer_grid(&instance));
        for (&(row, col), region) in &grid {
            let differs = |other| grid.get(&other).map(|other| other != region);
            assert!(differs((row, col + 1)).is_none_or(|parted| parted == (at(2 * row + 1, 4 * col + 4) == '┃')));
            assert!(differs((row + 1, col)).is_none_or(|parted| parted == (at(2 * row + 2, 4 * col + 2) == '━')));
        }
    }
}

#[test]
fn a_loop_leaves_each_cell_as_the_answer_says() {
    let instance = example("masyu");
    let at = characters(&solved(&instance));
    for ((row, col), exits) in answer_grid(&instance) {
        assert_eq!(at(2 * row + 1, 4 * col + 3) == '━', exits.contains('e'));
        assert_eq!(at(2 * row + 2, 4 * col + 2) == '┃', exits.contains('s'));
    }
}

#[test]
fn what_is_forced_is_still_no_clue() {
    // A room of four cells has one tetromino, and the dots alone settle these galaxies.
    assert!(!unsolved(&built_in("lits", "1 4\na a a a")).text().contains('█'));
    assert_draws(&unsolved(&built_in("galaxies", "1 2\n0 0")), &["┌───────┐", "│ ○   ○ │", "└───────┘"]);
    assert_draws(&unsolved(&built_in("fillomino", "1 3\n1 2 -")), &["┌───────────┐", "│ 1   2     │", "└───────────┘"]);
    assert_eq!(texts(&unsolved(&built_in("suguru", "1 1\n-\na"))), []);
}

#[test]
fn a_given_is_a_clue_for_every_kind_of_variable() {
    let definition = parse(
        r#"Puzzle(board: Square(1, 2), variables: {
            "word": OneOf(over: "cells", values: "['a', 'b']", given: "{cells[0]: 'b'}"),
            "wide": Int(over: "cells", min: -5, max: 1000, given: "{cells[1]: 700}"),
            "flag": Bool(over: "cells", given: "{cells[0]: false}"),
        }, draw: [Text("word"), Text("wide"), Shade("not flag"), Stars("flag"), Lines("[c for c in keys(flag)]")])"#,
    );
    assert_draws(&unsolved(&load(&definition.unwrap(), "")), &["┏━━━┯━━━┓", "┃█b━┿700┃", "┗━━━┷━━━┛"]);
}

#[test]
fn magic_star_is_a_regular_hexagram() {
    let letters = texts(&solved(&example("magic-star")));
    let apart = |a: &(String, f64, f64), b: &(String, f64, f64)| (a.1 - b.1).hypot(a.2 - b.2);
    let pairs = letters.iter().flat_map(|a| letters.iter().map(move |b| apart(a, b)));
    // Each of its six lines has three steps, all of one length.
    assert_eq!(pairs.filter(|length| (length - 1.8).abs() < 0.01).count(), 2 * 6 * 3);
}

#[test]
fn partial_knowledge_shows_candidates_and_what_is_ruled_out() {
    let definition = parse(
        r#"Puzzle(board: Square(1, 4), variables: {"n": Int(over: "cells[:2]", min: 1, max: 9), "on": Bool("cells[2:]")},
                  draw: [Text("n"), Shade("on")])"#,
    );
    let instance = load(&definition.unwrap(), "");
    let drawing = instance.drawing(&Limits::default()).unwrap();
    let names: Vec<String> = (0..drawing.terms().len()).map(|term| drawing.term_name(term)).collect();
    assert_eq!(names, ["n[(0, 0)]", "n[(0, 1)]", "on[(0, 2)]", "on[(0, 3)]"]);
    let candidates = [vec![4], vec![1, 5, 9], vec![0], vec![0, 1]];
    assert_eq!(drawing.partial(&candidates).text().lines().nth(1), Some("┃ 4 │159│   │ ? ┃"));
    assert_eq!(drawing.progress(&candidates, &[0]).text().lines().nth(1), Some("┃[4]│159│ · │   ┃"));
}

#[test]
fn a_variant_adds_layers_or_clears_them() {
    let variant = |draw: &str| {
        let definition = parse(&format!(r#"Puzzle(extends: "latin-square", params: {{"n": 1}}, draw: [{draw}])"#));
        solved(&load(&definition.unwrap(), "")).text()
    };
    assert_eq!(variant(r#"Shade(of: "cells", colour: "silver")"#), "┌───┐\n│░1░│\n└───┘\n");
    assert_eq!(variant(r#"Clear, Stars("cells")"#), "┌───┐\n│ ★ │\n└───┘\n");
}

#[test]
fn an_inherited_layer_that_lost_its_name_is_left_out() {
    let definition = parse(r#"Puzzle(extends: "magic-polygram", params: {"span": 1})"#).unwrap();
    assert!(Solver::new(load(&definition, "").model()).any().unwrap().found().is_some());
}

#[test]
fn a_layer_that_needs_values_waits_for_a_solution() {
    let definition = parse(
        r#"Puzzle(board: Square(1, 2), variables: {"on": Bool("cells")}, rules: [Require("on[cells[1]]")],
                  draw: [Stars("where(on)")])"#,
    );
    let instance = load(&definition.unwrap(), "");
    assert!(!unsolved(&instance).text().contains('★'));
    assert_eq!(solved(&instance).text().lines().nth(1), Some("┃   │ ★ ┃"));
}

#[test]
fn a_definition_with_no_draw_gets_a_plain_picture() {
    let definition = parse(
        r#"Puzzle(input: [Grid(["{clue}", "-"])], board: Square(),
                  variables: {"n": Int(over: "cells", min: 1, max: 9, given: "clue"), "on": Bool("cells"), "k": Int(7, 8)},
                  rules: [Require("on[cells[1]]")])"#,
    );
    let picture = solved(&load(&definition.unwrap(), "5 -"));
    assert_draws(&picture, &[" ┏━━━┯━━━┓", " ┃ 5 │░1░┃", " ┗━━━┷━━━┛", "", " ┏━━━┓", "k┃ 7 ┃", " ┗━━━┛"]);
}

#[test]
fn a_border_is_dashed_only_where_a_cage_runs_across_it() {
    let picture = layers(r#"Regions("cols"), Cages("[cells[:2]]")"#).unwrap();
    assert_draws(&picture, &["┏━━━┳━━━┳━━━┓", "┃   ╏   ┃   ┃", "┠───╂───┨   ┃", "┃   ┃   ┃   ┃", "┗━━━┻━━━┻━━━┛"]);
}

#[test]
fn a_plain_graph_has_the_names_of_its_nodes() {
    let definition = parse(r#"Puzzle(board: Graph("[['a', 'b']]"), variables: {"used": Bool("edges")})"#).unwrap();
    assert_draws(&unsolved(&load(&definition, "")), &["(a)", " │", " │", " │", "(b)"]);
}

#[test]
fn wide_characters_line_up() {
    let picture = layers(r#"Text("{cells[0]: '한글', cells[4]: 'e\u{301}'}")"#).unwrap();
    let lines = ["┏━━━━━┯━━━━━┯━━━━━┓", "┃한글 │     │     ┃", "┠─────┼─────┼─────┨", "┃     │  e\u{301}  │     ┃"];
    assert!(picture.text().starts_with(&lines.join("\n")), "{}", picture.text());
}

#[test]
fn a_users_text_stays_text() {
    let definition = parse(
        r#"Puzzle(name: "</title><script>", params: {"word": "<a href='x'>&amp;]]>\u{1b}[2J\u{ffff}\u{202e}\n."},
                  board: Square(1, 1), draw: [Text("{cells[0]: word}")])"#,
    );
    let picture = unsolved(&load(&definition.unwrap(), ""));
    assert_eq!(texts(&picture)[0].0, "<a href='x'>&amp;]]>␛[2J�� .");
    assert!(!picture.coloured_text().contains("\u{1b}[2J"));
    let mut sheet = Sheet::default();
    (0..2).for_each(|_| sheet.add("<b>\0", &picture));
    let svg = sheet.svg();
    let document = Document::parse(&svg).unwrap();
    let mut elements = document.descendants().filter(|node| node.is_element());
    assert!(elements.all(|node| ["svg", "title", "rect", "g", "path", "text"].contains(&node.tag_name().name())));
    assert_eq!(
        document.descendants().find(|node| node.has_tag_name("title")).unwrap().text(),
        Some("</title><script>")
    );
}

#[test]
fn colours_are_names_or_digits() {
    for (written, meant) in [("#0aF", "#00aaff"), ("#123456", "#123456"), ("Grey", "#999999")] {
        assert!(layers(&format!(r#"Shade(of: "cells", colour: "{written}")"#)).unwrap().svg().contains(meant));
    }
}

#[test]
fn a_faulty_layer_is_an_error_at_its_cause() {
    for (layer, message, cause) in [
        (r#"Shade(of: "cells", colour: "red\" onload=\"x")"#, "unknown colour", r#""red\" onload=\"x""#),
        (r##"Shade(of: "cells", colour: "#+12")"##, "unknown colour", r##""#+12""##),
        (r#"Circle("cells")"#, "unknown layer", "Circle"),
        (r#"Text("cells")"#, "expected a table", "cells"),
        (r#"Text("nothing")"#, "unknown name", "nothing"),
        (r#"Stars("['a']")"#, "expected a place to draw at", "['a']"),
        (r#"Stars(of: "cells", size: 0)"#, "from 1 to 1000", "0"),
        (r#"Stars("[point(0, 5000)]")"#, "over the limit", "[point(0, 5000)]"),
        (r#"Ring("range(5000)")"#, "over the limit", "range(5000)"),
        (r#"Place("{1: [rows[0], rows[1]]}")"#, "not two lines that cross", "{1: [rows[0], rows[1]]}"),
        (r#"Lines(of: "edges", arrow: 1)"#, "`true` or `false`", "1"),
    ] {
        let error = layers(layer).unwrap_err();
        let (source, range) = error.location().unwrap();
        assert!(error.message().contains(message), "{layer}: {error}");
        assert_eq!(&source.text()[range], cause);
    }
}

#[test]
fn a_picture_grows_as_its_board_does() {
    let bytes = |side: usize| {
        let definition = parse(&format!(
            r#"Puzzle(board: Square({side}, {side}), draw: [Cages("blocks(2, 2)"), Text("{{c: 7 for c in cells}}")])"#
        ));
        let picture = unsolved(&load(&definition.unwrap(), ""));
        picture.svg().len() + picture.text().len()
    };
    assert!(bytes(100) < 5 * bytes(50));
}
