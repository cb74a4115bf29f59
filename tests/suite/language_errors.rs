//! Each error in a definition says what is wrong and points at it, and each limit holds.

use std::time::Instant;

use pleiad::definition::{Definition, Registry, Source};
use pleiad::{Cancel, Limits, Stop};

use crate::language::{answer, count, culprit, load, parse};

/// `marked` is a definition's fields with `«` and `»` around the fault. `says` is part of the message or the help.
#[track_caller]
fn assert_fails(marked: &str, says: &str) {
    let (start, end) = (marked.find('«').unwrap(), marked.find('»').unwrap() - '«'.len_utf8());
    let error = answer(&marked.replace(['«', '»'], ""), None).expect_err(marked);
    let said = format!("{}; {}", error.message(), error.help().unwrap_or_default());
    assert!(said.contains(says), "{marked}\nsays: {said}");
    let prefix = "Puzzle(".len();
    assert_eq!(error.location().map(|(_, range)| range), Some(prefix + start..prefix + end), "{marked}\n{error}");
}

#[track_caller]
fn assert_expressions_fail(cases: &[(&str, &str)]) {
    let fields = r#"board: Square(rows: 2, cols: 2), define: {"half(n)": "n // 2"},
        variables: {"shaded": Bool(over: "cells"), "x": Int(min: 0, max: 3), "hue": OneOf(values: "['red', 'blue']")}"#;
    for (expression, says) in cases {
        assert_fails(&format!(r#"{fields}, rules: [Require("{expression}")]"#), says);
    }
}

#[test]
fn faults_in_the_ron() {
    for (marked, says) in [
        (r#"name: "a" «about»: "b""#, "expected comma"),
        ("«nmae»: 1", "did you mean `name`?"),
        (r#"name: "a", /* a /* nested */ comment */ «name»: "b""#, "`name` is given twice"),
        ("name: «7»", "expected a string, found a number"),
        ("name: «'»a'", "double quotes"),
        (r#"params: {"n": «1».5}"#, "whole numbers"),
        (r#"params: {"n": {"a": 1, «"a"»: 2}}"#, "given twice"),
        (r#"params: {"n": 1, «"n"»: 2}"#, "`n` is defined twice"),
        (r#"params: {"n": 1}, define: {«"n(x)"»: 2}"#, "`n` is defined twice"),
        (r#"define: {"two «words»": 2}"#, "expected the end"),
        (r#"define: {"f(a, «a»)": 2}"#, "bound twice"),
        (r#"define: {"«in»": 2}"#, "expected a name"),
        (r#"variables: {«"x(k)"»: Bool()}"#, "only `define`"),
        (r#"variables: {"x": «Boolean»()}"#, "`Bool`"),
        (r#"variables: {"x": «Int»(min: 1)}"#, "`Int` needs `max`"),
        (r#"rules: [«AllDiferent»(of: [])]"#, "did you mean `AllDifferent`?"),
        (r#"rules: [Sum(of: [], «atleast»: 1)]"#, "did you mean `at_least`?"),
        (r#"rules: [«Sum»(of: [])]"#, "needs `eq`, `at_least` or `at_most`"),
        (r#"rules: [Sum(of: «cells», eq: 1)]"#, "double quotes"),
        (r#"rules: «Require(true)»"#, "expected a list"),
        ("goal: «Minimise»(1)", "did you mean `Minimize`?"),
        ("goal: Count(«1»)", "too many arguments"),
        ("search: [Branch(on: [], pick: «Smalest»)]", "did you mean `Smallest`?"),
        (r#"extends: «"magic-stra"»"#, "did you mean `magic-star`?"),
        ("board: «Square()»", "needs `rows`, or a name `height`"),
        (r#"board: Picture(["ab", «"a"»])"#, "the first has 2"),
        (r#"board: Square(rows: 1, cols: 1, only: "«[S]»")"#, "a cell of the 1 by 1 board"),
        (r#"board: Square(rows: "«-1»", cols: 1), define: {"n": "len(cells)"}, output: [Line("{n}")]"#, "not negative"),
        (r#"define: {"n": "len(«cells»)"}"#, "needs a `board`"),
        (r#"board: Graph(edges: [[1, 2]]), output: [Line("{«rows»}")]"#, "only `cells`, `edges` and `neighbours`"),
        (r#"params: {"size": 1}, examples: [Example(params: {«"sise"»: 2})]"#, "did you mean `size`?"),
        (r#"examples: [Example(count: «-1»)]"#, "a number of solutions"),
        (r#"input: [Grid(tokens: ["«{»clue"])]"#, "never closed"),
        (r#"input: [Grid(tokens: ["{«a b»}"])]"#, "the name of a field"),
        (r#"input: [Line("{n}"), Row(["{«n»}"])]"#, "`n` is read twice"),
        (r#"input: [Chars(name: "c", symbols: «"ab"», blank: "a")]"#, "`a` is listed twice"),
        (r#"output: [Line("a «}»")]"#, "closes nothing"),
        (r#"output: [Line("{1«»")]"#, "expected `}`"),
        (r#"output: [Line("{«none»}")]"#, "`{x?}`"),
        (r#"output: [Grid(of: "«{N: 1, E: 2}»", symbols: "ab")]"#, "nothing for 2"),
        (r#"output: [Grid(of: "«{1: 1}»")]"#, "keys are points"),
    ] {
        assert_fails(marked, says);
    }
}

#[test]
fn faults_in_the_syntax_of_an_expression() {
    assert_expressions_fail(&[
        ("x «=» 1", "did you mean `==`?"),
        ("x «/» 2", "did you mean `//`?"),
        ("(x + 1«»", "expected `,` or `)`"),
        ("x +«»", "expected an expression"),
        ("x «x»", "expected the end"),
        ("1 if x«»", "expected `else`"),
        ("hue == «'»red", "never closed"),
        ("«2x»", "neither a number nor a name"),
        ("1.«5»", "whole numbers"),
        ("N.«rwo»", "did you mean `row`?"),
        ("any(«shadde»)", "did you mean `shaded`?"),
        ("«True»", "did you mean `true`?"),
        ("«neighbors»(N)", "did you mean `neighbours`?"),
        ("«shaded»(N)", "`shaded[...]`"),
        ("«half» > 1", "is a function"),
        ("«half»(1, 2)", "takes 1 argument, not 2"),
        ("«ray»(N)", "`ray(point, step)`"),
        ("any(c for c in cells) and «c»", "unknown name `c`"),
    ]);
}

#[test]
fn an_error_is_located_through_escapes() {
    assert_expressions_fail(&[
        (r#"\"é\\\" == '\u{1F600}\x41'\t and\n «nothing»"#, "unknown name"),
        ("true and \\\n      «nothing»", "unknown name"),
        (r"1 + «\x61bc»", "unknown name `abc`"),
    ]);
    assert_fails(r###"name: r#"a "quoted" \ name"#, about: "\"", define: {"x": r##"1 + «y»"##}"###, "unknown name");
    let error =
        Definition::parse(&Registry::standard(), Source::new("a.ron", "\u{feff}Puzzle(\r\n  é: 1)")).unwrap_err();
    assert_eq!(error.to_string(), "a.ron:2:3: unknown field `é`");
}

#[test]
fn faults_in_evaluation() {
    assert_expressions_fail(&[
        ("«[1, 2][2]»", "index 2 is out of range for 2 items"),
        ("«hue[9]» == 'x'", "index 9 is out of range"),
        ("«{1: 2}[3]»", "no key 3"),
        ("«shaded['a']»", "no key 'a'"),
        ("«1 // 0»", "division by zero"),
        ("«x % 0» == 1", "division by zero"),
        ("«hue + 1» == 1", "does not apply"),
        ("«none + 1»", "a missing clue"),
        ("«x == none»", "a missing clue"),
        ("«x == 'a'»", "expected a number"),
        ("«1 < 'a'»", "no order"),
        ("«min([])»", "no values"),
        ("«shaded[cells]»", "`all(...)`"),
        ("«shaded == 1»", "`all(...)`"),
        ("«shaded[cells]» and x", "`all(...)`"),
        ("len(c for c in cells if «shaded[c]»)", "use `when`"),
        ("any(c for c in «x»)", "constant"),
        ("any(a for «a, b» in [[1]])", "does not unpack into 2 names"),
        ("len(«range(x)»)", "constant"),
        ("len({«x»: 1})", "a constant key"),
        ("len(«where(shaded)»)", "a constant condition"),
        ("len(«sorted([1, 'a'])»)", "no order"),
        ("len(«ray(N, point(0, 0))»)", "goes somewhere"),
        ("len(«walk([edge(N, E), edge(S, W)])»)", "one path or one loop"),
        ("len(«marked('a')»)", "`Picture`"),
    ]);
    let cells = r#"board: Square(rows: 1, cols: 2), variables: {"on": Bool(over: "cells")}"#;
    assert_fails(&format!(r#"{cells}, rules: [Connected(of: "«values(on)»")]"#), "expected a table");
    assert_fails(&format!(r#"{cells}, rules: [Sum(of: "«on[N]»", eq: 1)]"#), "a list or a table");
    assert_fails(&format!(r#"{cells}, rules: [Table(of: "on", allowed: [«[1]»])]"#), "a list of 2");
    assert_fails(r#"variables: {"x": Int(min: 1, max: 2, given: «3»)}"#, "from 1 to 2");
}

#[test]
fn a_fault_in_a_rule_names_the_binding_and_the_clue() {
    let fields =
        r#"input: [Grid(tokens: ["{clue}", "-"])], rules: [Require(each: "c in clue", that: "clue[c + E] > 0")]"#;
    let error = load(fields, Some("- -\n4 -")).unwrap_err();
    let labels: Vec<_> =
        error.labels().iter().map(|label| (&label.source.text()[label.range.clone()], &*label.text)).collect();
    assert_eq!(
        (culprit(&error), labels),
        ("clue[c + E] > 0", vec![("c in clue", "where c = (1, 0)"), ("4", "this is (1, 0)")])
    );
}

#[test]
fn a_cycle_is_shown_even_if_nothing_uses_it() {
    assert_fails(r#"define: {"a": "b + 1", "b": "f(1)", "f(x)": "x + «a»"}"#, "a -> b -> f -> a");
    assert_fails(r#"define: {"f(x)": "«f(x - 1)» if x else 0"}"#, "f -> f");
    assert_fails(r#"variables: {"x": Bool(over: "keys(«x»)")}"#, "x -> x");
    assert_fails(r#"board: Square(rows: "len(«cells»)", cols: 1)"#, "cells -> board -> cells");
}

#[test]
fn overflow_is_an_error_wherever_it_happens() {
    assert_expressions_fail(&[
        ("«9223372036854775808» > 0", "overflow"),
        ("«9223372036854775807 + 1» > 0", "overflow"),
        ("«4294967296 * 4294967296» > 0", "overflow"),
        ("«2 ** 63» > 0", "overflow"),
        ("«(-9223372036854775807 - 1) // -1» > 0", "overflow"),
        ("«abs(-9223372036854775807 - 1)» > 0", "overflow"),
        ("sum([2 ** 62, «2 ** 62»]) > 0", "overflow"),
        ("«N * 10 ** 10» == N", "overflow"),
    ]);
    assert_fails(r#"params: {"n": «99999999999999999999»}"#, "overflow");
    assert_fails(r#"variables: {"x": Int(min: 0, max: "«2 ** 62»")}"#, "overflow");
    let wide = r#"variables: {"x": Int(min: 0, max: "2 ** 61")}"#;
    assert_fails(
        &format!(r#"{wide}, rules: [Require(true), «Require»(each: "k in [1, 3]", that: "x ** k != 5")]"#),
        "overflow",
    );
}

#[test]
fn sizes_are_checked_before_they_are_allocated() {
    assert_expressions_fail(&[
        ("len(«[0] * 10 ** 12»)", "10000000 items in a list"),
        ("len(«range(10 ** 12) + [1]»)", "10000000 items in a list"),
        ("len(«pairs(range(10000))»)", "10000000 items in a list"),
        ("len(«zip(range(10 ** 9), range(10 ** 9))»)", "10000000 items in a list"),
        ("len(«flatten([range(10 ** 18)] * 99)»)", "10000000 items in a list"),
        ("len(«[[0] * 20000] * 20000»)", "the lists within it"),
        ("len(«slide(range(30000), 15000)»)", "the lists within it"),
        ("len(«'ab' * 10 ** 12»)", "1048576 bytes in a text"),
        ("len(«join([range(10 ** 18)])»)", "1048576 bytes in a text"),
    ]);
    let cells = r#"variables: {"on": Bool(over: "cells")}"#;
    assert_fails(&format!("board: «Square(rows: 2001, cols: 2000)», {cells}"), "4000000 cells");
    assert_fails(&format!("board: «Hex(side: 9000000000000000000)», {cells}"), "4000000 cells");
    assert_fails(r#"variables: {"x": Bool(over: "«range(10 ** 8)»")}"#, "10000000 items");
    assert_fails(r#"variables: {«"x"»: OneOf(over: "range(4000)", values: "range(4000)")}"#, "10000000 variables");
    assert!(parse(&" ".repeat(16 << 20)).unwrap_err().message().contains("bytes in a definition"));
    assert!(Source::read("endless", std::io::repeat(b' ')).unwrap_err().message().contains("64 MiB"));
}

#[test]
fn nesting_is_limited_but_a_chain_is_flat() {
    let require =
        |condition: String| format!(r#"variables: {{"x": Int(min: 0, max: 1)}}, rules: [Require("{condition}")]"#);
    let nest = move |open: &str, close: &str, depth: usize| {
        require(format!("{}x{} == 1", open.repeat(depth), close.repeat(depth)))
    };
    let through_defines = move |depth: usize| {
        let links: String = (0..depth).map(|n| format!(r#""f{n}(x)": "sum(f{}(y) for y in [x])", "#, n + 1)).collect();
        format!(r#"define: {{{links} "f{depth}(x)": "x"}}, {}"#, require("f0(x) == 1".into()))
    };
    let checks = move || {
        for (open, close) in [("(", ")"), ("abs(", ")"), ("[0, 1][", "]"), ("sum(y for y in [", "])"), ("- -", "")] {
            let deepest = (1..).take_while(|&depth| parse(&nest(open, close, depth)).is_ok()).last().unwrap();
            assert!(deepest >= 65, "{open} nests only {deepest} deep");
            assert_eq!(count(&nest(open, close, deepest)), 1);
            assert!(parse(&nest(open, close, 100_000)).unwrap_err().message().contains("200 levels"));
        }
        for joint in [" + ", " or ", " and "] {
            assert_eq!(count(&require(format!("({}) > 0", ["x"; 20_000].join(joint)))), 1);
        }
        assert_eq!(count(&through_defines(95)), 1);
        assert!(parse(&through_defines(5000)).unwrap_err().message().contains("400 levels"));
        assert!(parse(&format!("params: {}", "[".repeat(100_000))).unwrap_err().message().contains("recursion limit"));
        let wrapped = r#"define: {"a(x)": "[[[[x]]]]", "b(x)": "a(a(a(a(x))))"}, output: [Line("{b(b(b(b(b(1)))))}")]"#;
        assert!(answer(wrapped, None).unwrap_err().message().contains("64 levels"));
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(checks).unwrap().join().unwrap();
}

#[test]
fn loading_stops_at_a_limit() {
    let fields = r#"board: Square(rows: 30, cols: 30),
        variables: {"x": Int(min: 0, max: 999), "p": OneOf(values: "cells"), "q": OneOf(values: "cells")}"#;
    let stop = |condition: &str, limits: Limits| {
        let definition = parse(&format!(r#"{fields}, rules: [Require("{condition}")]"#)).unwrap();
        definition.instantiate(&[], None, &limits).unwrap_err().stopped()
    };
    let (endless, cancel) = ("all(a >= 0 for a in range(10 ** 18))", Cancel::default());
    assert_eq!(stop(endless, Limits { deadline: Some(Instant::now()), ..Limits::default() }), Some(Stop::Time));
    cancel.cancel();
    assert_eq!(stop(endless, Limits { cancel: Some(cancel), ..Limits::default() }), Some(Stop::Cancelled));
    for large in [
        "len([[k] * 1000 for k in range(10000)])",
        "len(pairs(range(4000)))",
        "len([x * k * x for k in range(10 ** 6)])",
        "sum(x * k == x for k in range(10 ** 6))",
        "p + q == p",
    ] {
        assert_eq!(stop(large, Limits { memory: Some(8 << 20), ..Limits::default() }), Some(Stop::Memory), "{large}");
    }
}

#[test]
fn evaluation_ends_after_a_billion_steps() {
    // Searching a text is charged by its length, which makes the steps quick to use up.
    let fields = r#"define: {"long": "'a' * 1000000"}, rules: [Require("all(c in long for c in long)")]"#;
    let error = load(fields, None).unwrap_err();
    assert!(error.message().contains("1000000000 steps") && error.location().is_some(), "{error}");
}
