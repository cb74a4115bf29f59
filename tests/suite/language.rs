//! Constant expressions, boards, answers, parameters and `extends`. The helpers here serve the
//! other tests of the language too.

use std::fs;

use pleiad::definition::{Definition, Diagnostic, Instance, Registry, Source};
use pleiad::{Limits, Solver};

use crate::project;

pub fn parse(fields: &str) -> Result<Definition, Diagnostic> {
    Definition::parse(&Registry::standard(), Source::new("test.ron", format!("Puzzle({fields})")))
}

pub fn load(fields: &str, input: Option<&str>) -> Result<Instance, Diagnostic> {
    parse(fields)?.instantiate(&[], input.map(|text| Source::new("input", text)).as_ref(), &Limits::default())
}

pub fn solutions(instance: &Instance) -> u64 {
    Solver::new(instance.model()).count().unwrap().complete().unwrap().try_into().unwrap()
}

#[track_caller]
pub fn count(fields: &str) -> u64 {
    solutions(&load(fields, None).unwrap_or_else(|error| panic!("{error}\nin {fields}")))
}

/// The first solution as it prints, or the first error on the way there.
pub fn first_answer(instance: &Instance) -> Result<String, Diagnostic> {
    let solution = Solver::new(instance.model()).first().map_err(|error| instance.locate(error))?;
    solution.found().map_or(Ok("no solution".into()), |solution| instance.answer(&solution))
}

pub fn answer(fields: &str, input: Option<&str>) -> Result<String, Diagnostic> {
    first_answer(&load(fields, input)?)
}

/// The text that an error points at.
pub fn culprit(error: &Diagnostic) -> &str {
    let (source, range) = error.location().unwrap_or_else(|| panic!("`{error}` has no location"));
    &source.text()[range]
}

/// The value of `expression`, written as a literal.
#[track_caller]
fn value(fields: &str, expression: &str) -> String {
    let fields = format!(r#"{fields} define: {{"it": {expression:?}}}, output: [Line("{{[it]}}")]"#);
    let text = answer(&fields, None).unwrap_or_else(|error| panic!("{expression}: {error}"));
    text[1..text.len() - 2].into()
}

#[track_caller]
fn assert_values(fields: &str, cases: &[(&str, &str)]) {
    for (expression, expected) in cases {
        assert_eq!(value(fields, expression), *expected, "{expression}");
    }
}

#[test]
fn the_references_examples_give_what_it_says() {
    let page = fs::read_to_string(project::path("docs/language.md")).unwrap();
    let fields = r#"board: Picture(["abc", "def"]), params: {"t": {"a": 1, "b": 0, "c": 1}},"#;
    let rows = page.lines().map(|line| line.split(" | ").map(|cell| cell.trim_matches(['|', ' '])).collect::<Vec<_>>());
    let (mut in_examples, mut run) = (false, 0);
    for row in rows {
        match row[..] {
            [.., "Example", "Gives"] => in_examples = true,
            [.., example, gives] if in_examples => {
                assert_values(fields, &[(example.trim_matches('`'), gives.trim_matches('`'))]);
                run += 1;
            }
            _ => in_examples &= row[0].starts_with('-'),
        }
    }
    assert!(run > 50, "only {run} examples were found");
}

#[test]
fn the_catalogue_is_embedded_and_the_founding_puzzles_pass_their_examples() {
    let registry = Registry::standard();
    assert_eq!(registry.puzzles().len(), project::files(&project::path("puzzles"), "ron").len());
    for name in ["magic-star", "seven-princesses"] {
        let definition = Definition::open(&registry, name).unwrap();
        for example in definition.examples() {
            let instance = definition.instantiate(&example.params, example.input.as_ref(), &Limits::default()).unwrap();
            assert!(example.count.iter().all(|count| *count == solutions(&instance).into()));
            assert!(example.answer.iter().all(|answer| *answer == first_answer(&instance).unwrap()));
        }
    }
}

#[test]
fn operators_follow_python() {
    assert_values(
        "",
        &[
            ("[-7 // 2, -7 % 2, 7 // -2, 7 % -2]", "[-4, 1, -4, -1]"),
            ("[-2 ** 2, 2 ** 3 ** 2, (-1) ** 101, 0 ** 0, 1 ** 10000000000]", "[-4, 512, -1, 1, 1]"),
            ("10 - 3 - 2 + 1 * 2 * 3 // 4", "6"),
            ("[not 1 == 2, not 0 and 5, 0 or '' or 'x', 0 and 1 // 0]", "[true, 5, 'x', 0]"),
            ("1 if 0 else 2 if 0 else 3", "3"),
            ("[1 < 2 < 3, 1 < 3 < 2, 2 < 1 < 1 // 0]", "[true, false, false]"),
            ("[true + true, true == 1, {1: 'a'}[true]]", "[2, true, 'a']"),
            ("[1 == 'a', none == none, [1, 2] < [1, 2, 0], 'b' > 'ab']", "[false, true, true, true]"),
            ("1_000 # a comment\n + 1", "1001"),
            ("[(1), (1,), (1, 2), ()]", "[1, [1], [1, 2], []]"),
            ("-9223372036854775807 - 1", "-9223372036854775808"),
        ],
    );
}

#[test]
fn slices_follow_python() {
    let letters = ["a", "b", "c", "d"];
    let bounds = || (-6..=6i64).map(Some).chain([None]);
    let (mut written, mut expected) = (Vec::new(), Vec::new());
    for (start, end) in bounds().flat_map(|start| bounds().map(move |end| (start, end))) {
        for step in [-3i64, -1, 1, 2] {
            let place = |bound: i64| if bound < 0 { bound + 4 } else { bound };
            let mut order: Vec<i64> = if step > 0 { (0..4).collect() } else { (0..4).rev().collect() };
            order.retain(|at| start.is_none_or(|start| (at - place(start)) * step >= 0));
            order.retain(|at| end.is_none_or(|end| (at - place(end)) * step < 0));
            let picked: String =
                order.iter().step_by(step.unsigned_abs() as usize).map(|&at| letters[at as usize]).collect();
            let [start, end] = [start, end].map(|bound| bound.map_or(String::new(), |bound| bound.to_string()));
            written.push(format!("'abcd'[{start}:{end}:{step}]"));
            expected.push(format!("'{picked}'"));
        }
    }
    assert_eq!(value("", &format!("[{}]", written.join(", "))), format!("[{}]", expected.join(", ")));
}

#[test]
fn ranges_are_lazy_and_equal_their_lists() {
    assert_values(
        "",
        &[
            (
                "[len(range(10 ** 18)), range(10 ** 18)[-1], 10 ** 17 in range(10 ** 18)]",
                "[1000000000000000000, 999999999999999999, true]",
            ),
            ("any(x == 3 for x in range(10 ** 18))", "true"),
            ("range(10 ** 18)[:3]", "[0, 1, 2]"),
            (
                "[range(9, 0, -4), range(3, 3), range(5, 1), 5 in range(9, 0, -4), 4 in range(9, 0, -4)]",
                "[[9, 5, 1], [], [], true, false]",
            ),
            (
                "[range(3) == [0, 1, 2], range(1, 2) == range(1, 5, 7), distinct([range(2), [0, 1]])]",
                "[true, true, [[0, 1]]]",
            ),
        ],
    );
}

#[test]
fn names_have_scopes() {
    assert_values(
        "",
        &[
            ("[[x for x in range(x)] for x in range(3)]", "[[], [0], [0, 1]]"),
            ("[max(a, sum(b for b in range(a)), len([c for c in range(2)])) for a in range(5)]", "[2, 2, 2, 3, 6]"),
            ("[zip([a], [b for b in [a + 1]], [a + 2]) for a in [1]]", "[[[1, 2, 3]]]"),
            ("[a + b + c for (a, b), c in [[[1, 2], 3]]]", "[6]"),
            ("[len(len) for len in ['ab']]", "[2]"),
            ("[1 // 0 for _ in []]", "[]"),
            ("{k % 2: k for k in range(5)}", "{0: 4, 1: 3}"),
        ],
    );
    let fields = r#"define: {"a": "twice(b) + N", "b": "sum(1)", "N": 100, "sum(x)": "x + 2", "twice(x)": "2 * x"}"#;
    assert_eq!(answer(&format!(r#"{fields}, output: [Line("{{a}}")]"#), None).unwrap(), "106\n");
}

#[test]
fn keys_of_every_kind_are_found_near_together_or_far_apart() {
    for spread in [1, 100_000] {
        for key in [
            "k",
            "point(k, -k)",
            "edge(point(0, k), point(1, k))",
            "edge(point(0, k), point(5, k))",
            "[k, 0]",
            "join([k])",
        ] {
            let table = format!("{{{key}: k for k in range(0, 9 * {spread}, {spread})}}");
            let found = format!(
                "[t[{key}] // {spread} for t in [{table}] for k in range(-{spread}, 11 * {spread}, {spread}) if {key} in t]"
            );
            assert_eq!(value("", &found), "[0, 1, 2, 3, 4, 5, 6, 7, 8]", "{key}");
        }
    }
}

#[test]
fn holes_are_not_cells() {
    assert_values(
        r#"board: Picture(["aa.a", "aaaa", "..aa"]),"#,
        &[
            ("[len(cells), len(edges), len(rim), height, width]", "[9, 10, 9, 3, 4]"),
            ("[ray(point(0, 0), E), ray(point(0, 2), E)]", "[[(0, 1)], [(0, 3)]]"),
            ("[len(line) for line in straights]", "[3, 4, 2, 2, 2, 2, 3]"),
            ("[w[0] for w in windows(2, 2)]", "[(0, 0), (1, 2)]"),
            ("[len(windows(1, 2, c)) for c in rows[1]]", "[1, 2, 2, 1]"),
            ("[windows(1, 1, point(-5, 9)), windows(10 ** 9, 10 ** 9)]", "[[], []]"),
            ("around(point(1, 1))", "[(0, 0), (0, 1), (1, 0), (1, 2), (2, 2)]"),
        ],
    );
    assert_values(
        r#"board: Square(rows: 2, cols: 2, only: "[point(1, 1), point(0, 1)]"),"#,
        &[("cols", "[[], [(0, 1), (1, 1)]]")],
    );
}

#[test]
fn placements_are_every_turn_and_flip_once() {
    assert_values(
        "board: Square(rows: 5, cols: 5),",
        &[
            (
                "[len(placements(p)) for p in ['#', '##', '##/##', '###/#..', '.##/##./.#.', '.#./###/.#.']]",
                "[25, 40, 16, 96, 72, 9]",
            ),
            (
                "sorted(placements('##/#.', windows(2, 3)[0])) == sorted(p for p in placements('##/#.') if not p - windows(2, 3)[0])",
                "true",
            ),
        ],
    );
    assert_values("board: Hex(side: 2),", &[("[len(placements(p)) for p in ['##', '###', '##/#.']]", "[12, 3, 6]")]);
}

#[test]
fn a_hexagon_has_three_directions() {
    assert_values(
        "board: Hex(side: 3),",
        &[
            ("[len(cells), len(edges), len(rim)]", "[19, 42, 12]"),
            ("join(len(line) for line in straights)", "'345433454334543'"),
            ("neighbours(point(2, 2))", "[(1, 2), (1, 3), (2, 1), (2, 3), (3, 1), (3, 2)]"),
        ],
    );
    let fields = r#"board: Hex(side: 2), input: [Grid(tokens: "{n}")], output: [Grid(of: "n")]"#;
    assert_eq!(answer(fields, Some("1 2\n3 4 5\n6 7")).unwrap(), " 1 2\n3 4 5\n 6 7\n");
}

#[test]
fn a_graph_has_nodes_of_any_kind() {
    assert_values(
        r#"board: Graph(edges: "[['c', 'a'], ['a', 'b'], ['a', 'c']]"),"#,
        &[
            ("[cells, edges]", "[['a', 'b', 'c'], [['a', 'c'], ['a', 'b']]]"),
            ("[neighbours('a'), at(edges, 'b'), edge('c', 'a') in edges]", "[['c', 'b'], [['a', 'b']], true]"),
            ("walk(edges)", "['b', 'a', 'c']"),
        ],
    );
    assert_values(
        r#"board: Graph(edges: [[1, 2]], nodes: [3, 2, 1]),"#,
        &[("[cells, neighbours(3)]", "[[3, 2, 1], []]")],
    );
}

#[test]
fn output_sections_write_what_they_are_given() {
    let written =
        |section: &str| answer(&format!("board: Square(rows: 2, cols: 2), output: [{section}]"), None).unwrap();
    assert_eq!(written(r#"Line("{{{1 + 1}}} {range(3)...} {'}'} {true} {none?}")"#), "{2} 0 1 2 } 1\n");
    assert_eq!(written(r#"Lines(of: "[[1, 2], [], 'ab']")"#), "1 2\n\nab\n");
    assert_eq!(
        written(r#"Grid(of: "{c: c.col + 5 for c in cells[1:]}", symbols: ["lo", "hi"], first: 5)"#),
        "- hi\nlo hi\n"
    );
    assert_eq!(written(r#"Chars(of: "{point(0, 2): 'x'}", rows: 1, cols: 4)"#), "..x.\n");
    assert_eq!(written(r#"Regions(of: "{c: 9 - c.col for c in cells[::-1]}")"#), "1 2\n1 2\n");
}

#[test]
fn without_output_each_variable_is_written() {
    let variables = r#"variables: {"n": Int(min: 3, max: 4), "on": Bool(over: "cells"), "hue": OneOf(over: [7], values: "['red']")}"#;
    let fields = format!(r#"board: Picture(["a.", "aa"]), {variables}, helpers: {{"hidden": Bool()}}"#);
    assert_eq!(answer(&fields, None).unwrap(), "n = 3\non:\n0 -\n0 0\nhue[7] = red\n");
}

#[test]
fn values_are_plain_data() {
    let variables =
        r#"{"on": Bool(over: "edges"), "n": Int(min: 1, max: 1), "at": OneOf(over: "['k']", values: "cells")}"#;
    let instance = load(&format!("board: Square(rows: 1, cols: 2), variables: {variables}"), None).unwrap();
    let mut solver = Solver::new(instance.model());
    let first = instance.values(&solver.first().unwrap().found().unwrap());
    assert_eq!(ron::to_string(&first).unwrap(), r#"{"on":{"0,0 0,1":false},"n":1,"at":{"k":(0,0)}}"#);
    let mut differences: Vec<String> =
        solver.solutions().map(|other| first.differences(&instance.values(&other.unwrap())).join(" ")).collect();
    differences.sort();
    assert_eq!(differences, ["", "at[k]", "on[{(0, 0), (0, 1)}]", "on[{(0, 0), (0, 1)}] at[k]"]);
}

#[test]
fn parameters_keep_the_kind_of_their_default() {
    let params = r#"params: {"size": 1, "on": false, "word": "n + 1", "list": [], "map": {}, "any": None}"#;
    let definition = parse(&format!(r#"{params}, output: [Line("{{[size, on, word, list, map, any]}}")]"#)).unwrap();
    let with = |given: &[(&str, &str)]| {
        let given: Vec<_> = given.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        first_answer(&definition.instantiate(&given, None, &Limits::default())?)
    };
    assert_eq!(definition.params().nth(2), Some(("word", "\"n + 1\"")));
    assert_eq!(with(&[]).unwrap(), "[1, false, 'n + 1', [], {}, none]\n");
    let all = [
        ("size", "-4"),
        ("on", "True"),
        ("word", "12"),
        ("list", "[AB, (1, 2)]"),
        ("map", r#"{"k": 1}"#),
        ("any", "a b"),
    ];
    assert_eq!(with(&all).unwrap(), "[-4, true, '12', ['AB', [1, 2]], {'k': 1}, 'a b']\n");
    for (name, value) in [
        ("size", "four"),
        ("size", "1.5"),
        ("size", "99999999999999999999"),
        ("on", "1"),
        ("list", "1, 2"),
        ("map", "{1: 1, 1: 2}"),
    ] {
        assert!(with(&[(name, value)]).unwrap_err().message().starts_with(&format!("the parameter `{name}` takes")));
    }
    assert_eq!(with(&[("sise", "2")]).unwrap_err().help(), Some("did you mean `size`?"));
    assert_eq!(with(&[("size", "2"), ("size", "3")]).unwrap_err().message(), "the parameter `size` is given twice");
}

/// Opens `top.ron` among `files`.
fn open_among(files: &[(&str, &str)]) -> Result<Definition, Diagnostic> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("own/below")).unwrap();
    for (name, fields) in files {
        fs::write(folder.path().join("own").join(name), format!("Puzzle({fields})")).unwrap();
    }
    Definition::open(&Registry::standard(), folder.path().join("own/top.ron").to_str().unwrap())
}

#[test]
fn extends_merges_names_appends_rules_and_replaces_the_rest() {
    let base = r#"name: "Base", params: {"top": 3}, variables: {"x": Int(min: 0, max: "top"), "y": Bool()},
        define: {"least": 1}, rules: [Require("x >= least")], output: [Line("base")], examples: [Example(count: 6)]"#;
    let top = r#"extends: "below/base.ron", input: [Line("{top}")], variables: {"z": Bool(), "y": Int(min: 5, max: 6)},
        define: {"least": 2}, rules: [Require("y + z == 6")], output: [Line("{x} {y} {z}")]"#;
    let definition = open_among(&[("top.ron", top), ("below/base.ron", base)]).unwrap();
    assert_eq!((definition.name(), definition.params().count(), definition.examples().len()), ("top", 0, 0));
    let instance = definition.instantiate(&[], Some(&Source::new("input", "4")), &Limits::default()).unwrap();
    assert_eq!((solutions(&instance), first_answer(&instance).unwrap()), (6, "2 5 1\n".into()));
}

#[test]
fn extends_stays_in_its_folder_and_shows_a_circle() {
    let outside = open_among(&[("top.ron", r#"extends: "../other.ron""#), ("../other.ron", "")]).unwrap_err();
    assert!(outside.message().contains("not in or below"), "{outside}");
    let circle = open_among(&[("top.ron", r#"extends: "a.ron""#), ("a.ron", r#"extends: "./top.ron""#)]).unwrap_err();
    assert_eq!((circle.message().matches(" -> ").count(), culprit(&circle)), (2, r#""./top.ron""#));
    let faulty = open_among(&[("top.ron", r#"extends: "a.ron""#), ("a.ron", r#"define: {"x": "1 +"}"#)]).unwrap_err();
    assert!(faulty.location().unwrap().0.name().ends_with("a.ron"));
    assert!(open_among(&[("top.ron", r#"extends: "gone.ron""#)]).unwrap_err().message().starts_with("cannot read"));
}

#[cfg(unix)]
#[test]
fn extends_follows_no_link_out_of_its_folder() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir(path("own")).unwrap();
    fs::write(path("other.ron"), "Puzzle()").unwrap();
    fs::write(path("own/top.ron"), r#"Puzzle(extends: "link.ron")"#).unwrap();
    std::os::unix::fs::symlink(path("other.ron"), path("own/link.ron")).unwrap();
    let error = Definition::open(&Registry::standard(), path("own/top.ron").to_str().unwrap()).unwrap_err();
    assert!(error.message().contains("not in or below"), "{error}");
}

#[test]
fn extends_goes_64_deep_and_no_further() {
    let chain = |length: usize| {
        let mut registry = Registry::standard();
        registry.puzzle("p1", "Puzzle()").unwrap();
        for link in 2..=length {
            let name = format!("p{link}");
            registry.puzzle(&name, &format!(r#"Puzzle(extends: "p{}")"#, link - 1)).unwrap();
        }
        Definition::open(&registry, &format!("p{length}"))
    };
    assert!(chain(65).is_ok());
    assert!(chain(66).unwrap_err().message().contains("64 levels of `extends`"));
}

#[test]
fn threads_can_share_a_definition() {
    let definition = Definition::open(&Registry::standard(), "seven-princesses").unwrap();
    let count =
        |text| solutions(&definition.instantiate(&[], Some(&Source::new("seats", text)), &Limits::default()).unwrap());
    std::thread::scope(|scope| {
        let counts = ["SSSSSSS", "SSSSSSSS"].map(|text| scope.spawn(move || count(text)));
        assert_eq!(counts.map(|thread| thread.join().unwrap()), [1, 2]);
    });
}
