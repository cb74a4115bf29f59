//! What is past a limit is refused before it takes the memory, and no step escapes the time limit or the memory cap.

use std::time::Instant;

use pleiad::authoring::{Effort, Generator, why};
use pleiad::definition::{Definition, Diagnostic, Instance, Registry, Source};
use pleiad::{BigUint, Cancel, Error, Limits, Method, Solver, Stop};

use crate::command::{Folder, PLEIAD, Ran};
use crate::language::{count, first_answer, load, parse};

const VARIABLES: &str = r#"board: Square(rows: 70, cols: 70),
    variables: {"x": Int(min: 0, max: 9), "v": Bool(over: "range(1000)"), "p": OneOf("cells"), "q": OneOf("cells")}"#;

fn capped(mebibytes: u64) -> Limits {
    Limits { memory: Some(mebibytes << 20), ..Limits::default() }
}

fn load_within(fields: &str, limits: &Limits) -> Result<Instance, Diagnostic> {
    parse(fields).unwrap().instantiate(&[], None, limits)
}

fn required(condition: &str) -> String {
    format!(r#"{VARIABLES}, rules: [Require("{condition}")]"#)
}

/// Definitions past a limit, and the words for that limit.
fn too_large() -> Vec<(String, &'static str)> {
    const CONSTRAINTS: &str = "10000000 constraints";
    const TERMS: &str = "100000000 terms";
    const STEPS: &str = "1000000000 steps";
    const ITEMS: &str = "10000000 items";
    let rule = |rule: &str| format!("{VARIABLES}, rules: [{rule}]");
    vec![
        (rule(r#"Require(each: "i in range(10 ** 7 + 1)", that: true)"#), CONSTRAINTS),
        (rule(r#"Require(each: "i in range(5000) for j in range(i)", that: "x != j")"#), CONSTRAINTS),
        (rule(r#"Require(each: "i in range(2 * 10 ** 7)", when: "i", that: "x != i")"#), CONSTRAINTS),
        (rule(r#"Sum(each: "i in range(10 ** 5 + 1)", of: "v", at_most: "i")"#), TERMS),
        (rule(r#"Sum(each: "i in range(10 ** 6)", of: "[v[k] * i for k in v]", at_most: 5)"#), TERMS),
        (rule(r#"Require(each: "i in range(10 ** 6)", that: "sum(v) <= i")"#), TERMS),
        (required("sum(1 for a in range(10 ** 18)) > 0"), STEPS),
        (required("sum(range(10 ** 18)) > 0"), STEPS),
        (required("sum(1 for a in range(10 ** 5) for b in range(10 ** 5) if a == b) > 0"), STEPS),
        (required("len([a for a in range(10 ** 8)]) > 0"), ITEMS),
        (required("len({(a, b): 1 for a in range(4000) for b in range(4000)}) > 0"), ITEMS),
        (rule(r#"AllDifferent("range(10 ** 8)")"#), ITEMS),
        (required("range(10 ** 8)[x] > 0"), ITEMS),
        (required("p < q"), ITEMS),
        (required("p < q < p"), ITEMS),
        (required("[p] < [q]"), ITEMS),
        (required("len(holding(regions({c: 0 for c in cells}) + {N: [range(10 ** 9)]}, S)) > 0"), "100000000 items"),
        (r#"variables: {"x": OneOf(over: "range(4000)", values: "range(4000)")}"#.into(), "10000000 variables"),
        (
            r#"variables: {"x": OneOf(over: "range(2000)", values: "range(3000)"), "y": Bool("range(9)")},
            helpers: {"z": OneOf(over: "range(2000)", values: "range(3000)")}"#
                .into(),
            "10000000 variables",
        ),
        (r#"board: Square(2001, 2000), variables: {"x": Bool("cells")}"#.into(), "4000000 cells"),
    ]
}

#[test]
fn what_is_past_a_limit_is_refused_in_little_memory() {
    for (fields, limit) in too_large() {
        let error = load_within(&fields, &capped(96)).unwrap_err();
        assert!(error.message().contains(limit) && error.location().is_some(), "{error}\nin {fields}");
    }
}

/// Runs `pleiad` with an address space of 400 MB.
#[cfg(target_os = "linux")]
fn confined(folder: &Folder, arguments: &str) -> Ran {
    let script = format!(r#"ulimit -v 400000 && exec "$0" {arguments} --threads 1"#);
    folder.program("sh").args(["-c", &script, PLEIAD]).output().unwrap().into()
}

#[cfg(target_os = "linux")]
#[test]
fn the_command_line_names_the_limit_and_the_line() {
    let folder = Folder::new();
    for (fields, limit) in too_large().into_iter().step_by(3) {
        folder.write("p.ron", format!("Puzzle({fields})"));
        confined(&folder, "count p.ron").exits(2).says(limit).says("p.ron:");
    }
    let tables: String = (0..12).map(|name| format!(r#""x{name}": Bool("range(10 ** 6)"),"#)).collect();
    folder.write("p.ron", format!("Puzzle(variables: {{{tables}}})"));
    confined(&folder, "count p.ron").exits(2).says("10000000 variables").says("p.ron:");
    confined(&folder, "count sudoku /dev/zero").exits(2).says("64 MiB");
}

#[cfg(target_os = "linux")]
#[test]
fn the_default_memory_cap_heeds_the_limit_of_the_process() {
    let fields = required("sum(x * a * x for a in range(9 * 10 ** 6)) > 0");
    let folder = Folder::new().with("p.ron", format!("Puzzle({fields})"));
    confined(&folder, "count p.ron").exits(3).prints("at least 0 solutions (stopped by the memory limit)\n");
}

#[test]
fn no_genre_starts_to_generate_a_board_that_is_too_large() {
    let (registry, mut refused) = (Registry::standard(), 0);
    for entry in registry.puzzles().into_iter().filter(|entry| entry.source.text().contains(r#"Params({"height""#)) {
        let definition = Definition::open(&registry, &entry.name).unwrap();
        let generator = Generator::new(&definition).params(&[("height".into(), "2500".into())]).limits(capped(8));
        let error = generator.generate(1).unwrap_err();
        assert!(error.message().contains("4000000 cells") && error.location().is_some(), "{}: {error}", entry.name);
        refused += 1;
    }
    assert!(refused > 20);
}

#[test]
fn no_step_of_a_recipe_lists_a_range_that_is_too_long() {
    for (input, step, limit) in [
        (r#"Row(["{clue}", "-"])"#, r#"Clues({"clue": "range(2 ** 32)"})"#, "10000000 items"),
        (r#"Row(["{clue}", "-"])"#, r#"Let({"clue": "range(2 ** 32)"})"#, "10000000 items"),
        (r#"Row(tokens: ["{clue}", "-"], count: "2 ** 29")"#, r#"Let({"clue": "{0: 1}"})"#, "4000000 cells"),
        (r#"Lines(name: "clue", count: 1)"#, r#"Let({"clue": "[range(2 ** 32)]"})"#, "10000000 items"),
    ] {
        let definition = parse(&format!("input: [{input}], generate: [{step}]")).unwrap();
        let error = Generator::new(&definition).limits(capped(96)).generate(1).unwrap_err();
        assert!(error.message().contains(limit), "{error}\nin {step}");
    }
}

#[test]
fn a_permutation_of_thousands_is_stopped_between_short_steps() {
    // A propagation that read all 400 million values would take minutes here.
    let folder = Folder::new().with("room.txt", "https://puzz.link/p?suguru/5000/4/");
    folder.run("check suguru room.txt room.txt --timeout 0.2 --threads 1").exits(3);
}

#[test]
fn a_link_or_a_picture_past_a_limit_is_refused() {
    let folder = Folder::new()
        .with("far.ron", r#"Puzzle(draw: [Text("{point(10 ** 6, 0): 1}")])"#)
        .with("many.ron", r#"Puzzle(draw: [Lines("[[point(0, 0), point(999, 999)]] * 5000")])"#);
    for (arguments, limit, place) in [
        ("solve https://puzz.link/p?slither/3000/3000", "4000000 cells", "<link>:1:"),
        ("show far.ron --format svg", "1000 rows", "far.ron:1:"),
        ("show many.ron --pretty", "4000000 marks", "many.ron:1:"),
    ] {
        folder.run(&format!("{arguments} --memory 64M")).exits(2).says(limit).says(place);
    }
}

#[test]
fn a_loop_that_is_only_nearly_too_long_is_not_refused() {
    let holds = |condition: &str| count(&format!(r#"rules: [Require("{condition}")]"#)) == 1;
    assert!(holds("any(a == 5 for a in range(10 ** 18))"));
    assert!(holds("sum(1 for a in range(10 ** 5) if a < 2 for b in range(10 ** 5)) == 200000"));
    // Looking ahead must leave the names of the loop as they were.
    assert!(holds("[[a + b + c for a in range(600) for b in range(600)][2 ** 18] for c in [1]] == [436 + 544 + 1]"));
    let guarded = r#"rules: [Require(each: "i in range(270000)", when: "i != 7", that: "i != 7")]"#;
    assert_eq!(load(guarded, None).unwrap().model().constraint_count(), 269_999);
}

#[test]
fn the_memory_cap_holds_within_a_step() {
    for large in [
        "len([0] * 9999999) > 0",
        "len(sorted(range(9999999))) > 0",
        "len(range(9999999) - [1]) > 0",
        "len(range(p.row, 10 ** 5)[1:]) > 0",
        "len(['a' * 10 ** 5 + end for end in 'z' * 4000]) > 0",
        "len(cells[[range(4900)] * 9000]) > 0",
        "range(10 ** 6)[x] > 0",
        "p in [q + point(0, k) for k in range(1000)]",
    ] {
        assert_eq!(load_within(&required(large), &capped(8)).unwrap_err().stopped(), Some(Stop::Memory), "{large}");
    }
    let grid = parse(r#"input: [Grid(["{clue}"])]"#).unwrap();
    let input = Source::new("grid", ("1 ".repeat(500) + "\n").repeat(500));
    assert_eq!(grid.instantiate(&[], Some(&input), &capped(8)).unwrap_err().stopped(), Some(Stop::Memory));
}

#[test]
fn a_long_range_is_a_key_at_no_cost_and_still_equals_its_list() {
    let holds = |condition: &str| count(&format!(r#"rules: [Require("{condition}")]"#)) == 1;
    assert!(holds("len(distinct([range(k, 10 ** 7) for k in range(10000)])) == 10000"));
    assert!(holds("all(len(distinct([range(k), [a for a in range(k)]] * 3)) == 1 for k in range(20))"));
}

#[test]
fn an_answer_is_written_after_a_stop_unless_that_is_long_work() {
    let written = |output: &str| {
        let cancel = Cancel::default();
        let limits = Limits { cancel: Some(cancel.clone()), ..Limits::default() };
        let instance = load_within(&format!(r#"output: [Line("{{{output}}}")]"#), &limits).unwrap();
        cancel.cancel();
        first_answer(&instance).map_err(|error| error.stopped())
    };
    assert_eq!(written("sum(range(1000))"), Ok("499500\n".into()));
    for long in ["sum(a * b % 3 for a in range(20000) for b in range(20000))", "range(10 ** 7)"] {
        assert_eq!(written(long), Err(Some(Stop::Cancelled)), "{long}");
    }
}

#[test]
fn a_says_that_is_long_work_gives_way_to_the_name_after_a_stop() {
    let cancel = Cancel::default();
    let limits = Limits { cancel: Some(cancel.clone()), ..Limits::default() };
    let rules = r#"rules: [Require(that: false, says: "{sum(a * b % 3 for a in range(9000) for b in range(9000))}")]"#;
    let instance = load_within(rules, &limits).unwrap();
    cancel.cancel();
    let diagnosis = why(&instance, Effort::Bounded, &Limits::default()).unwrap().complete().unwrap();
    assert_eq!([&instance.says(0, None), &diagnosis.clash.unwrap().citations[0].says], ["Require"; 2]);
}

#[test]
fn a_value_too_long_to_write_is_refused() {
    let folder = Folder::new()
        .with("plain.ron", r#"Puzzle(variables: {"x": OneOf("[range(10 ** 18)]")})"#)
        .with("quiet.ron", r#"Puzzle(variables: {"x": Bool("[range(10 ** 18)]")}, output: [])"#);
    folder.run("solve plain.ron").exits(2).says("bytes in an answer").says("plain.ron:1:");
    folder.run("solve quiet.ron --format json").exits(2).says("over the limit");
    folder.run("check quiet.ron").exits(1);
}

#[test]
fn a_stream_of_solutions_stops_at_the_next_one() {
    let (instance, cancel) = (load(r#"variables: {"v": Bool("range(9)")}"#, None).unwrap(), Cancel::default());
    let mut solver = Solver::new(instance.model()).limits(Limits { cancel: Some(cancel.clone()), ..Limits::default() });
    let found: Vec<_> = solver.solutions().inspect(|_| cancel.cancel()).map(Result::err).collect();
    assert_eq!(found, [None, Some(Error::Stopped(Stop::Cancelled))]);
}

#[test]
fn one_large_constraint_is_stopped_while_it_is_posted() {
    let fields = r#"variables: {"v": Int(over: "range(20000)", min: 0, max: 60)}, goal: Minimize("max(v)")"#;
    let instance = load(fields, None).unwrap();
    let pleiad::Goal::Minimize(objective) = instance.goal() else { unreachable!() };
    for (limits, why) in
        [(capped(8), Stop::Memory), (Limits { deadline: Some(Instant::now()), ..Limits::default() }, Stop::Time)]
    {
        let outcome = Solver::new(instance.model()).limits(limits).minimize(objective);
        assert_eq!(outcome, Ok(pleiad::Outcome::Stopped { why, so_far: None }));
    }
}

#[test]
fn very_many_free_variables_are_counted_at_once() {
    let instance = load(r#"variables: {"v": Int(over: "range(50000)", min: 1, max: 3)}"#, None).unwrap();
    for method in Method::ALL {
        let count = Solver::new(instance.model()).method(method).count().unwrap().complete();
        assert_eq!(count, Some(BigUint::from(3u32).pow(50_000)), "by {method}");
    }
}

#[test]
fn the_time_limit_covers_parsing_the_definition() {
    let folder = Folder::new().with("p.ron", format!(r#"Puzzle(params: {{"a": [{}]}})"#, "1,".repeat(4_000_000)));
    let record = &folder.run("count p.ron --timeout 0.001 --format json").exits(3).json()[0];
    assert_eq!((record["status"].as_str(), record["by"].as_str()), (Some("stopped"), Some("timeout")));
}
