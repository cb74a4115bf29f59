//! A small puzzle with a name of every kind, and each place in it where an expression can stand.

use super::seed;
use super::vocabulary::REFERENCE;

const NAMES: &str = r#"
    board: Picture(["abc", "de."]),
    input: [Grid(tokens: ["{clue}", "-"], rows: 2, cols: 3)],
    params: {"t": {"a": 1, "b": 0, "c": 1}},
    helpers: {"h": Int(min: -1, max: 1)},
    examples: [Example(input: ["1 - 0", "- 2 -"])],
"#;

const VARIABLES: &str = r#""i": Int(min: -1, max: 2), "b": Bool(over: "cells[:3]"), "on": Bool(over: "edges[:2]"),
    "spot": OneOf("cells[1:4]"), "word": OneOf("['a', 'bc']"), "piece": OneOf("placements('#/#')")"#;

/// The names of [`NAMES`] and [`VARIABLES`], for a mutation to use.
pub const ATOMS: &[&str] = &["clue", "t", "h", "i", "b", "on", "spot", "word", "piece", "b[E]", "b[spot]", "c"];

/// `@` stands for the expression, and `$` for [`VARIABLES`]. Each comes with an expression that suits it.
const PLACES: &[(&str, &str)] = &[
    (r#"rules: [Require("@")]"#, "i * h < sum(b) or spot in piece"),
    (r#"rules: [Require(each: "c in cells", that: "@", says: "{@}")]"#, "b[c] == (spot.col > i)"),
    (r#"rules: [Require(each: "@", that: "b[c]")]"#, "c in cells if c in clue for d in [S, E]"),
    (r#"rules: [Sum(of: "b", eq: "i", when: "@")]"#, "word == 'a' and not h"),
    (r#"rules: [Sum(of: "@", at_least: "i", distinct: true)]"#, "[i // h, spot.row, 3 * i % 2]"),
    (r#"rules: [Cardinality(of: "@", at_most: "h")]"#, "(b == 1)[neighbours(spot)]"),
    (r#"rules: [AllDifferent("@")]"#, "[[i, h], [b[E], abs(i)], [2 ** i, min(i, h)]]"),
    (r#"rules: [AllDifferent(of: "[i, h, 1]", only: "@")]"#, "values(b)"),
    (r#"rules: [Table(of: "[i, word]", allowed: "@")]"#, "zip(range(2), options(word))"),
    (r#"rules: [Runs(of: "b", lengths: "@")]"#, "values(clue)[:1]"),
    (r#"rules: [Connected("@")]"#, "{c: b[c] or c == spot for c in cells}"),
    (r#"rules: [Apart("@")]"#, "not b"),
    (r#"rules: [Loop("@")]"#, "{e: on[e] if e in on else i > 0 for e in edges}"),
    (r#"rules: [Acyclic("@")]"#, "{e: b[e[0]] for e in sides(cells)}"),
    (r#"rules: [Paths(of: "on", ends: "@")]"#, "[[E, S]]"),
    (r#"rules: [Groups(of: "@", size: "clue")]"#, "{c: i if c.row else b[c] for c in cells}"),
    (r#"rules: [Groups(of: "b", size: "@", anchors: "[E]")]"#, "{E: i}"),
    (r#"variables: {$, "x": OneOf("@")}, rules: [Require("x != spot")]"#, "windows(1, 2)"),
    (r#"variables: {$, "x": Bool(over: "@", given: "clue")}"#, "c in cells if c in clue"),
    (r#"variables: {$, "x": Int(min: 0, max: "@")}, rules: [Require("x * i < 3")]"#, "len(rim) ** 2"),
    (r#"define: {"f(c)": "@"}, rules: [Require("f(spot) != f(E)")]"#, "c.col + i"),
    (r#"goal: Minimize("@")"#, "max(i, h) - leading(b)"),
    (r#"search: [Branch("@")]"#, "[piece, i - h]"),
    (r#"output: [Line("{@}")]"#, "join([word] * 2, '-')"),
    (r#"output: [Lines("@")]"#, "pairs(where(not b))"),
    (r#"output: [Grid(of: "@", symbols: "-o")]"#, "b"),
    (r#"output: [Regions("@")]"#, "regions(b)"),
    (r#"draw: [Text("@")]"#, "clue + {spot: i for spot in cells[:2]}"),
    (r#"draw: [Shade(of: "@", colour: "various"), Arrows("@")]"#, "{c: S if b[c] else E for c in cells}"),
    (r#"draw: [Lines(of: "@", arrow: true)]"#, "on"),
    (r#"draw: [Regions("@"), Cages("@")]"#, "[piece]"),
    (r#"draw: [Margin(top: "@", right: "@")]"#, "[[1, 2], i, word]"),
    (r#"draw: [Ring("@"), Lines("[@]")]"#, "keys(t)"),
    (r#"draw: [Place("@"), Circles("t")]"#, "{'a': S, 'c': [[N, S], [E, W]]}"),
    (r#"draw: [Board(cells: "@"), Text(of: "clue", size: "len(@)")]"#, "rows[0]"),
    (r#"link: Link("test", [Numbers("clue")], only: "@")"#, "len(clue) < 9"),
    (r#"generate: [Solve(), Clues({"clue": "@"})]"#, "{c: b[c] + i for c in cells}"),
    (r#"generate: [Let({"n": "@"}), Require("n", "no"), Clues({"clue": "n"})]"#, "{E: 1}"),
    (r#"generate: [Pick(name: "clue", from: "@", over: "c in cells", symmetry: HalfTurn)]"#, "[none, c.col]"),
    (r#"generate: [Pick(name: "clue", from: "[1]", over: "@")]"#, "cells"),
    (r#"generate: [Rooms(name: "room", sizes: "@")]"#, "range(1, 4)"),
    (r#"generate: [Rooms(name: "room", start: "@", fits: "len(room) > 1")]"#, "rows"),
    (r#"generate: [Sketch([Require("@")], {"s": Bool("cells")}), Clues({"clue": "s"})]"#, "s[E] != s[S]"),
];

/// The whole definition, with `expression` in the place numbered `place`.
pub fn definition(place: usize, expression: &str) -> String {
    let place = PLACES[place % PLACES.len()].0;
    let variables = if place.contains('$') { "" } else { "variables: {$}," };
    let quoted = expression.replace('\\', "\\\\").replace('"', "\\\"");
    format!("Puzzle({NAMES} {variables} {place})").replace('$', VARIABLES).replace('@', &quoted)
}

/// The examples in the tables of the reference.
fn documented() -> impl Iterator<Item = &'static str> {
    let rows = REFERENCE.lines().map(|row| row.split(" | ").collect::<Vec<_>>());
    rows.filter(|cells| cells.len() == 3).filter_map(|cells| cells[1].strip_prefix('`')?.strip_suffix('`'))
}

pub fn seeds() -> Vec<Vec<u8>> {
    let printed = PLACES.iter().position(|place| place.0.starts_with("output")).unwrap();
    let own = PLACES.iter().enumerate().map(|(number, place)| seed(number, place.1));
    own.chain(documented().map(|expression| seed(printed, expression))).collect()
}
