//! Warnings about what is allowed in a definition, but most likely a mistake.

use pleiad::Limits;
use pleiad::definition::{Definition, Registry};

use crate::command::Folder;
use crate::language::{culprit, load};

const CLUES: &str = r#"input: [Row(["{clue:ab}", "-"])], rules: [
    Require(each: "k in clue", that: true),
    Require(each: "k in clue if clue[k] == 'A'", that: true),
]"#;

#[test]
fn a_rule_is_idle_only_if_it_is_in_every_example_too() {
    let idle = |examples: &str, input| {
        let instance = load(&format!("{CLUES}, examples: [{examples}]"), Some(input)).unwrap();
        instance.idle_rules().iter().map(|warning| culprit(warning).to_owned()).collect::<Vec<_>>()
    };
    let slip = "k in clue if clue[k] == 'A'";
    assert_eq!(idle(r#"Example(input: "-"), Example(input: "a b")"#, "- -"), [slip]);
    assert_eq!(idle("", "a"), [slip]);
    assert_eq!(idle("", "-"), ["k in clue", slip]);
}

#[test]
fn no_built_in_puzzle_has_a_slip() {
    let registry = Registry::standard();
    for entry in registry.puzzles() {
        let definition = Definition::open(&registry, &entry.name).unwrap();
        let example = &definition.examples()[0];
        let instance = definition.instantiate(&example.params, example.input.as_ref(), &Limits::default()).unwrap();
        let warnings = [instance.idle_rules(), instance.stray_texts()].concat();
        assert!(warnings.is_empty(), "{}", warnings[0]);
    }
}

const HUES: &str = r#"params: {"hues": ["red", "blue"]},
    variables: {"hue": OneOf("hues"), "wall": OneOf(over: "k in range(2)", values: "hues + ['gold'] * k")}"#;

fn strays(rest: &str) -> Vec<String> {
    let instance = load(&format!("{HUES}, {rest}"), None).unwrap();
    instance.stray_texts().iter().map(|warning| culprit(warning).to_owned()).collect()
}

#[test]
fn a_text_that_a_one_of_never_is_gets_a_warning() {
    for condition in ["hue == 'rde'", "'rde' != wall[k]", "wall[k] in ['red', 'rde']", "(wall == 'rde')[k]"] {
        assert_eq!(strays(&format!(r#"rules: [Require(each: "k in wall", that: "{condition}")]"#)), ["'rde'"]);
    }
    assert_eq!(strays(r#"define: {"is_red(k)": "wall[k] == 'Red'"}"#), ["'Red'"]);
}

#[test]
fn a_text_that_some_variable_or_some_example_allows_gets_none() {
    let none = Vec::<String>::new();
    assert_eq!(strays(r#"rules: [Require(each: "k in wall", that: "wall[k] != 'gold'")]"#), none);
    assert_eq!(strays(r#"rules: [Require("hue[0] == 'r' or 'e' in hue")]"#), none);
    assert_eq!(strays(r#"rules: [Require("hue != 'pink'")], examples: [Example(params: {"hues": ["pink"]})]"#), none);
}

#[test]
fn every_command_that_solves_warns_of_a_stray_text() {
    let folder = Folder::new().with("p.ron", format!(r#"Puzzle({HUES}, rules: [Require("hue == 'rde'")])"#));
    folder.run("count p.ron").exits(0).prints("0\n").says("warning: `hue` is never `rde`").says("did you mean `red`?");
}
