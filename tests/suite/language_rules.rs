//! Variables and rules: what each one means, by the number of solutions that it leaves.

use pleiad::constraints::Require;
use pleiad::definition::{Definition, Diagnostic, Registry, Source};
use pleiad::{Expr, Goal, Limits, Solver};

use crate::language::{answer, count, culprit, load, solutions};

#[track_caller]
fn assert_counts(fields: &str, cases: &[(&str, u64)]) {
    for (rules, expected) in cases {
        assert_eq!(count(&format!("{fields}, rules: [{rules}]")), *expected, "{rules}");
    }
}

#[track_caller]
fn assert_required(fields: &str, cases: &[(&str, u64)]) {
    for (condition, expected) in cases {
        assert_counts(fields, &[(&format!("Require(\"{condition}\")"), *expected)]);
    }
}

const DICE: &str = r#"variables: {"x": Int(over: "range(3)", min: 0, max: 2)}"#;

#[test]
fn every_answer_variable_multiplies_the_count_and_no_helper_does() {
    assert_eq!(count(""), 1);
    assert_eq!(count(r#"variables: {"a": Bool(), "b": Int(min: -1, max: 1), "c": OneOf(values: "'xyzzy'")}"#), 18);
    assert_eq!(count(r#"variables: {"a": Int(min: 1, max: 0)}"#), 0);
    assert_eq!(count(r#"variables: {"a": OneOf(values: [])}, rules: [Require("a.row == 1")]"#), 0);
    let helpers = r#"helpers: {"h": Int(min: 0, max: 9), "o": OneOf(values: "range(200)"), "b": Bool(over: [1, 2])}"#;
    assert_counts(&format!(r#"variables: {{"a": Int(min: 0, max: 20)}}, {helpers}"#), &[(r#"Require("a < h")"#, 9)]);
}

#[test]
fn over_may_name_filter_and_combine_keys() {
    assert_eq!(count(r#"variables: {"x": Int(over: "k in range(5) if k % 2", min: 0, max: "k")}"#), 8);
    assert_eq!(count(r#"variables: {"x": Int(over: "a, b in [[1, 2], [3, 6]]", min: "a", max: "b")}"#), 8);
    assert_eq!(count(r#"variables: {"x": Bool(over: [1, 1, 2])}"#), 4);
    let grid = r#"variables: {"x": Int(over: "i in range(2) for j in range(2)", min: 0, max: "i + j")}"#;
    assert_required(
        grid,
        &[("true", 12), ("x[1, 1] == 2", 4), ("sum(x[[[0, 1], [1, 0]]]) == 2", 3), ("x[1, x[0, 1]] == 1", 5)],
    );
}

#[test]
fn first_goes_by_declaration_and_then_by_key() {
    let variables = r#"variables: {"z": Int(over: [2, 1], min: 0, max: 1), "a": OneOf(values: "['q', 'p']")}"#;
    let fields = format!(r#"{variables}, rules: [Require("sum(z) == 1")], output: [Line("{{z[1]}} {{z[2]}} {{a}}")]"#);
    assert_eq!(answer(&fields, None).unwrap(), "1 0 q\n");
    let backwards = r#"variables: {"a": Bool(over: "keys(b)"), "b": Bool(over: [1])}"#;
    assert_eq!(count(backwards), 4);
    assert_eq!(culprit(&load(&format!("{backwards}, goal: First"), None).unwrap_err()), "\"b\"");
}

#[test]
fn givens_fix_variables_of_each_kind() {
    let variables = r#"variables: {"b": Bool(given: true), "x": Int(over: "range(3)", min: 0, max: 2, given: {0: 2, 1: None}),
        "o": OneOf(over: "['k']", values: "'abc'", given: "{'k': 'b'}")}"#;
    let instance = load(variables, None).unwrap();
    assert_eq!(solutions(&instance), 9);
    let givens: Vec<_> = instance.givens().map(|given| (given.name, given.value)).collect();
    assert_eq!(givens, [("b".into(), 1), ("x[0]".into(), 2), ("o[k]".into(), 1)]);
    assert_counts(variables, &[(r#"Require("o['k'] == 'a'")"#, 0)]);
}

#[test]
fn sums_and_cardinalities_meet_their_bounds() {
    assert_counts(
        DICE,
        &[
            (r#"Sum(of: "x", eq: 3)"#, 7),
            (r#"Sum(of: "x", eq: 3, distinct: true)"#, 6),
            (r#"Sum(of: "x", at_least: 1, at_most: 2)"#, 9),
            (r#"Sum(of: ["x[0]", "x[0]", 1], eq: "x[1]")"#, 3),
            (r#"Cardinality(of: "x", eq: 2)"#, 12),
            (r#"Cardinality(of: "x == 2", at_least: "x[0]")"#, 19),
            (r#"Cardinality(of: "(x > 0)[[0, 1]] + [none, 7]", eq: 1)"#, 3),
        ],
    );
}

#[test]
fn empty_scopes_and_repeated_variables() {
    assert_counts(
        DICE,
        &[
            ("Sum(of: [], eq: 0)", 27),
            ("Sum(of: [], at_least: 1)", 0),
            ("AllDifferent(of: [])", 27),
            (r#"AllDifferent(of: "[x[0], x[0]]")"#, 0),
            (r#"AllDifferent(of: "[x[0], x[0] + 1]")"#, 27),
            (r#"Require("all([]) and not any([]) and product([]) == 1")"#, 27),
            ("Connected(of: {})", 27),
            ("Table(of: [], allowed: [[]])", 27),
            (r#"Table(of: "x", allowed: [])"#, 0),
        ],
    );
}

#[test]
fn when_means_implies() {
    assert_counts(
        DICE,
        &[
            (r#"AllDifferent(when: "x[0] == 0", of: "x")"#, 20),
            (r#"Require(when: "x[0]", that: false)"#, 9),
            (r#"Require(each: "k in range(9)", when: "k < 2", that: "x[k] == 1")"#, 3),
        ],
    );
}

#[test]
fn functions_and_lists_work_on_variables() {
    assert_required(
        DICE,
        &[
            ("leading(x) == 2", 4),
            ("leading([1, x[0], 1, 0, x[1]]) == 3", 18),
            ("max(x) - min(x[0], x[1], 1) == 2", 9),
            ("product(x) == 4", 3),
            ("values(x) == [0, 1, 2]", 1),
            ("values(x) != range(3)", 26),
            ("values(x) < [1, 1, 0]", 12),
            ("values(x) >= [2, 2]", 3),
            ("[x[0]] == [x[1], x[2]]", 0),
            ("2 in values(x)", 19),
            ("x[0] not in [x[1], x[2]]", 12),
            ("x[0] in range(1, 10 ** 18) and x[1] not in range(1, 10 ** 18)", 6),
            ("0 < x[0] < x[1] <= x[2]", 1),
            ("x[0] + x[1] + 1 - x[2] - 1 + x[2] == 4", 3),
        ],
    );
}

#[test]
fn long_lists_of_variables_have_an_order() {
    let bits = r#"variables: {"x": Bool(over: "range(2000)")}"#;
    assert_required(bits, &[("values(x) < [0] * 1997 + [1, 0, 1]", 5)]);
}

#[test]
fn what_is_undefined_makes_the_nearest_comparison_false() {
    assert_required(
        r#"variables: {"i": Int(min: -1, max: 3)}"#,
        &[
            ("[5, 6, 5][i] == 5", 2),
            ("[5, 6, 5][i] != 5", 1),
            ("not [5, 6, 5][i] == 5", 3),
            ("'aba'[i] != 'a'", 1),
            ("'aba'[i] not in 'a'", 1),
            ("[true, false][i] == false", 1),
            ("{-1: 'x', 3: 'y'}[i] != 'z'", 2),
            ("6 // i != 6", 3),
            ("[[1, 2], [3]][i][1] >= 0", 1),
            ("sum([[1, 2], [3], [4]][i]) == 3", 2),
        ],
    );
}

#[test]
fn a_one_of_may_hold_anything() {
    let fields = r#"board: Square(rows: 2, cols: 3), define: {"mirror(c)": "point(1, 2) - c", "weight": "{c: c.col for c in rows[0]}",
        "is_light(c)": "weight[c] < 1 or c.row == 1"},
        variables: {"p": OneOf(values: "cells"), "q": OneOf(values: "cells"), "s": OneOf(values: "placements('##')")}"#;
    assert_required(
        fields,
        &[
            ("p == q", 42),
            ("p != q and p.row == q.row", 84),
            ("q == mirror(p) and mirror(q) == p", 42),
            ("p < q", 105),
            ("point(0, 1) in s", 108),
            ("point(0, 1) not in s", 144),
            ("p in s and q in s", 28),
            ("q in neighbours(p)", 98),
            ("p + E == q", 28),
            ("weight[p] != 1", 84),
            ("is_light(p)", 168),
            ("(p if p.row else q).row == 0", 63),
            ("s[0] == p and len(options(s)) == 7", 42),
        ],
    );
    assert_counts(fields, &[(r#"AllDifferent(of: "[p, q, point(0, 0)]")"#, 140)]);
}

#[test]
fn a_one_of_may_have_more_values_than_a_word_has_bits() {
    let fields = r#"variables: {"n": OneOf(over: [0, 1], values: "range(0, 300, 2)")}"#;
    assert_required(
        fields,
        &[("n[0] % 3 == 0 and n[1] == 298", 50), ("n[0] + n[1] == 200", 101), ("n[0] != 4 and n[1] < 2", 149)],
    );
}

#[test]
fn a_table_rule_takes_numbers_or_names() {
    assert_counts(DICE, &[(r#"Table(of: "x", allowed: [[0, 1, 2], [2, 2, 2], [3, 0, 0]])"#, 2)]);
    let hues = r#"variables: {"hue": OneOf(over: [0, 1], values: "['red', 'blue']")}"#;
    assert_counts(hues, &[(r#"Table(of: "hue", allowed: "[['red', 'blue'], ['red', 'pink'], ['red', 1]]")"#, 1)]);
}

#[test]
fn a_table_of_variables_reads_0_past_the_rim() {
    let fields = r#"board: Square(rows: 1, cols: 2), variables: {"on": Bool(over: "cells"), "link": Bool(over: "[]")},
        define: {"off": "{c: not on[c] for c in cells}", "never": "{c: on[c] and false for c in cells}"}"#;
    assert_required(
        fields,
        &[
            ("all(on[c] == on[c + E] for c in cells)", 1),
            ("off[N] == 0 and never[N] == 0 and (on == 0)[N] == 0 and (not on)[N] == 0", 4),
            ("link[edges[0]] == 0 and sum(link[edges[0]]) == 0", 4),
        ],
    );
    assert_eq!(answer(&format!(r#"{fields}, output: [Line("{{off[N]}} {{on[N]}}")]"#), None).unwrap(), "0 0\n");
}

#[test]
fn connected_takes_cells_roots_or_edges_on_any_board() {
    let cells = r#"variables: {"on": Bool(over: "cells")}"#;
    assert_counts(
        &format!("board: Square(rows: 2, cols: 2), {cells}"),
        &[
            (r#"Connected(of: "on")"#, 14),
            (r#"Connected(of: "not on")"#, 14),
            (r#"Connected(of: "on", to: "[point(0, 0), point(9, 9)]")"#, 8),
            (r#"Connected(of: "on", to: [])"#, 1),
        ],
    );
    assert_counts(
        &format!("board: Hex(side: 2), {cells}"),
        &[(r#"Connected(of: "on"), Cardinality(of: "on", eq: 2)"#, 12)],
    );
    let triangle = "board: Graph(edges: [[1, 2], [2, 3], [3, 1], [3, 4]])";
    assert_counts(&format!("{triangle}, {cells}"), &[(r#"Connected(of: "on")"#, 13)]);
    let links = r#"variables: {"on": Bool(over: "edges")}"#;
    assert_counts(
        &format!("{triangle}, {links}"),
        &[(r#"Connected(of: "on")"#, 4), (r#"Sum(of: "on[at(on, 3)]", eq: 1)"#, 6)],
    );
    assert_counts(&format!("board: Square(rows: 2, cols: 2), {links}"), &[(r#"Connected(of: "on")"#, 5)]);
}

#[test]
fn the_background_of_groups_is_0_but_no_value_of_a_one_of() {
    let strip = |kind: &str| format!(r#"board: Square(rows: 1, cols: 3), variables: {{"v": {kind}}}"#);
    let anchored = r#"Groups(of: "v", anchors: "cells[:1]")"#;
    assert_counts(&strip(r#"Int(over: "cells", min: 0, max: 1)"#), &[(anchored, 3)]);
    assert_counts(&strip(r#"OneOf(over: "cells", values: [0, 1])"#), &[(anchored, 2)]);
    assert_counts(
        &strip(r#"OneOf(over: "cells", values: "'ab'")"#),
        &[(r#"Groups(of: "v", size: "{cells[0]: 2}")"#, 2)],
    );
}

#[test]
fn runs_drop_zeros() {
    let fields = r#"variables: {"on": Bool(over: "range(5)")}"#;
    assert_counts(fields, &[(r#"Runs(of: "on", lengths: [2, 0, 1])"#, 3), (r#"Runs(of: "on", lengths: [0])"#, 1)]);
}

#[test]
fn hints_change_no_count() {
    let variables = r#"variables: {"x": Int(over: "range(3)", min: 0, max: 2), "o": OneOf(values: "'ab'")}"#;
    let search = r#"search: [Branch(on: "o", value: Max), Branch(on: "x", pick: InOrder, value: Split)]"#;
    assert_counts(&format!("{variables}, {search}"), &[(r#"AllDifferent(of: "x")"#, 12)]);
}

#[test]
fn a_goal_carries_its_objective() {
    let instance =
        load(&format!(r#"{DICE}, rules: [AllDifferent("x")], goal: Maximize("x[0] * 10 - x[1]")"#), None).unwrap();
    let Goal::Maximize(objective) = instance.goal() else { panic!("the goal is {:?}", instance.goal()) };
    assert_eq!(Solver::new(instance.model()).maximize(objective).unwrap().found().unwrap().objective, 20);
}

#[test]
fn each_constraint_can_say_what_it_is_for() {
    let rules = r#"rules: [
        Require(each: "k in []", that: false),
        Require(each: "k, v in zip(x, values(x))", when: "k > 0", that: "v > 0", says: "die {k} shows {v}, of {sum(x)}"),
        Require(each: "k in [2]", that: "x[k] == 2"),
        Sum(of: "x", eq: 3, says: "{len(x)} dice make 3")]"#;
    let instance = load(&format!("{DICE}, {rules}"), None).unwrap();
    let solution = Solver::new(instance.model()).any().unwrap().found().unwrap();
    let said: Vec<_> = (0..4).map(|constraint| instance.says(constraint, Some(&solution))).collect();
    assert_eq!(said, ["die 1 shows 1, of 3", "die 2 shows 2, of 3", "Require where k = 2", "3 dice make 3"]);
    assert_eq!(instance.says(0, None), "Require where k = 1, v = ?");
    assert_eq!(instance.idle_rules().iter().map(culprit).collect::<Vec<_>>(), ["k in []"]);
}

#[test]
fn a_registered_rule_is_used_like_a_built_in_one() {
    let mut registry = Registry::standard();
    registry
        .rule("Spells", &["of", "digits", "base?"], |args| {
            let (terms, base) = (args.terms("of")?, if args.has("base") { args.int("base")? } else { 10 });
            let number = i64::from_str_radix(&args.text("digits")?, base as u32)
                .map_err(|error| args.error("digits", error.to_string()))?;
            Ok(Require::new(terms.into_iter().fold(Expr::from(0), |total, digit| total * base + digit).equals(number)))
        })
        .unwrap();
    let count = |rule: &str| -> Result<u64, Diagnostic> {
        let definition =
            Definition::parse(&registry, Source::new("own.ron", format!("Puzzle({DICE}, rules: [{rule}])")))?;
        Ok(solutions(&definition.instantiate(&[], None, &Limits::default())?))
    };
    assert_eq!(count(r#"Spells(of: "x", digits: "'100'", base: 2, when: "x[2] == 0")"#).unwrap(), 20);
    assert_eq!(culprit(&count(r#"Spells(of: "x", digits: "'two'")"#).unwrap_err()), "'two'");
    assert_eq!(count(r#"Spells(of: "x", digit: 1)"#).unwrap_err().help(), Some("did you mean `digits`?"));
}

#[test]
fn a_rule_reads_tables_as_graphs() {
    let mut registry = Registry::standard();
    // These report what they read as an error, and so need no constraint of their own.
    registry
        .rule("Edges", &["of", "ends"], |args| -> Result<Require, _> {
            let network = args.edge_network("of")?;
            let (graph, ends) = (network.graph(), args.node_pairs("ends", &network)?);
            Err(Diagnostic::new(format!("{:?} {:?} {ends:?}", graph.positions(), graph.edges().collect::<Vec<_>>())))
        })
        .unwrap();
    registry
        .rule("Cells", &["of", "nodes", "sizes"], |args| -> Result<Require, _> {
            let network = args.cell_network("of")?;
            let labels: Vec<_> = args.labels_or_background("of")?.iter().map(Expr::as_constant).collect();
            let sized: Vec<_> =
                args.node_terms("sizes", &network)?.iter().map(|(node, size)| (*node, size.as_constant())).collect();
            Err(Diagnostic::new(format!("{labels:?} {:?} {sized:?}", args.nodes("nodes", &network)?)))
        })
        .unwrap();
    let read = |rule: &str| {
        let fields = format!("Puzzle(rules: [{rule}])");
        let definition = Definition::parse(&registry, Source::new("own.ron", fields)).unwrap();
        definition.instantiate(&[], None, &Limits::default()).unwrap_err().message().to_owned()
    };
    let edges = r#"Edges(of: "{edge(S, E): 1, edge(N, S): 0}", ends: "[[S, N]]")"#;
    assert_eq!(read(edges), "Some([(-1, 0), (0, 1), (1, 0)]) [(1, 2), (0, 2)] [(2, 0)]");
    assert_eq!(
        read(&edges.replace("[S, N]", "[S, W]")),
        "expected an end of one of the edges, found the point (0, -1)"
    );
    assert_eq!(read(r#"Edges(of: "{N: 1}", ends: [])"#), "expected a table whose keys are edges");
    let cells = r#"Cells(of: "{N: 'b', E: 0, S: 'a', W: none}", nodes: "[S, N, S]", sizes: "{W: 4}")"#;
    assert_eq!(read(cells), "[Some(1), Some(0), Some(2), Some(0)] [2, 0] [(3, Some(4))]");
}
