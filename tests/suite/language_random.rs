//! Random conditions against a separate evaluator, and random damage to real definitions.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use pleiad::definition::{Definition, Registry, Source};
use pleiad::{Limits, Solver};

use crate::language::count;

/// `PLEIAD_TRIALS` multiplies the number of cases.
fn seeded(cases: u32) -> Config {
    let cases = cases * std::env::var("PLEIAD_TRIALS").map_or(1, |factor| factor.parse().unwrap());
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// The values of `i` and `j`, which are `Int`s, and of `m` and `n`, which are `OneOf`s.
const VALUES: [[i64; 3]; 4] = [[-1, 0, 1], [0, 1, 2], [2, -1, 0], [1, 3, 0]];
const FIELDS: &str = r#"variables: {"i": Int(min: -1, max: 1), "j": Int(min: 0, max: 2),
    "m": OneOf(values: [2, -1, 0]), "n": OneOf(values: [1, 3, 0])}"#;

/// An expression as text, and its value under each assignment. `None` is undefined.
#[derive(Clone)]
struct Written(String, Vec<Option<i64>>);

impl std::fmt::Debug for Written {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

fn written(text: String, value: impl Fn(usize) -> Option<i64>) -> Written {
    Written(text, (0..81).map(value).collect())
}

fn variable() -> impl Strategy<Value = Written> {
    (0..4usize).prop_map(|which| {
        written("ijmn"[which..=which].into(), |at| Some(VALUES[which][at / 3usize.pow(which as u32) % 3]))
    })
}

fn comparison(a: &Written, symbol: &str, b: &Written) -> Written {
    let holds = |a: i64, b: i64| match symbol {
        "==" => a == b,
        "!=" => a != b,
        "<" => a < b,
        ">=" => a >= b,
        "in" => a == b || a == 1,
        _ => a != b && a != 1,
    };
    let right = if symbol.ends_with("in") { format!("[{}, 1]", b.0) } else { b.0.clone() };
    let value = |at: usize| match (a.1[at], b.1[at], symbol) {
        (Some(1), None, "in") => true,
        (a, b, _) => a.zip(b).is_some_and(|(a, b)| holds(a, b)),
    };
    written(format!("({} {symbol} {right})", a.0), |at| Some(value(at).into()))
}

fn compared(term: impl Strategy<Value = Written> + Clone) -> impl Strategy<Value = Written> {
    (term.clone(), select(&["==", "!=", "<", ">=", "in", "not in"][..]), term)
        .prop_map(|(a, symbol, b)| comparison(&a, symbol, &b))
}

fn term() -> BoxedStrategy<Written> {
    let constant = (-2..4i64).prop_map(|value| written(format!("({value})"), |_| Some(value)));
    let deeper = |term: BoxedStrategy<Written>| {
        let arithmetic = (term.clone(), 0..5usize, term.clone()).prop_map(|(a, which, b)| {
            let text = ["(A + B)", "(A - B)", "(A * B)", "min(A, B)", "max([A, abs(B)])"][which];
            let value = |a: i64, b: i64| [a + b, a - b, a * b, a.min(b), a.max(b.abs())][which];
            written(text.replace('A', &a.0).replace('B', &b.0), |at| Some(value(a.1[at]?, b.1[at]?)))
        });
        let division = (term.clone(), any::<bool>(), variable()).prop_map(|(a, is_remainder, b)| {
            written(format!("({} {} {})", a.0, if is_remainder { "%" } else { "//" }, b.0), |at| {
                let (a, b) = (a.1[at]?, b.1[at].filter(|&b| b != 0)?);
                let quotient = (a as f64 / b as f64).floor() as i64;
                Some(if is_remainder { a - quotient * b } else { quotient })
            })
        });
        let element = (term.clone(), term.clone(), variable(), any::<bool>()).prop_map(|(a, b, index, as_points)| {
            let text = if as_points { "[A, B][[point(0, 1), point(0, 0)][I].col]" } else { "[B, A][I]" };
            let text = text.replace('I', &index.0).replace('A', &a.0).replace('B', &b.0);
            written(text, |at| [&b, &a].get(usize::try_from(index.1[at]?).ok()?)?.1[at])
        });
        let conditional = (term.clone(), compared(term.clone()), term.clone()).prop_map(|(a, test, b)| {
            written(format!("({} if {} else {})", a.0, test.0, b.0), |at| {
                if test.1[at] == Some(1) { a.1[at] } else { b.1[at] }
            })
        });
        prop_oneof![3 => arithmetic, 1 => division, 2 => element, 1 => conditional, 1 => compared(term)]
    };
    prop_oneof![1 => constant, 2 => variable()].prop_recursive(3, 12, 3, deeper).boxed()
}

fn condition() -> impl Strategy<Value = Written> {
    compared(term()).prop_recursive(2, 4, 2, |inner| {
        (inner.clone(), 0..4usize, inner).prop_map(|(a, which, b)| {
            let text = ["(A and B)", "(A or not B)", "any([A, B])", "(leading([A, B]) == 1)"][which];
            let value = |a: bool, b: bool| [a && b, a || !b, a || b, a && !b][which];
            written(text.replace('A', &a.0).replace('B', &b.0), |at| {
                Some(value(a.1[at] == Some(1), b.1[at] == Some(1)).into())
            })
        })
    })
}

/// Replaces a few stretches of `text` by pieces that mean something in a definition or an instance.
fn damaged(text: &str, edits: &[(Index, usize, &str)]) -> String {
    let mut chars: Vec<char> = text.chars().collect();
    for (place, removed, piece) in edits {
        let start = place.index(chars.len() + 1);
        chars.splice(start..chars.len().min(start + removed), piece.chars());
    }
    chars.into_iter().collect()
}

fn edits() -> impl Strategy<Value = Vec<(Index, usize, &'static str)>> {
    const PIECES: &[&str] = &[
        "",
        "",
        "",
        "\"",
        "'",
        "\\",
        "\\n",
        "\\u{e9}",
        "(",
        ")",
        "[",
        "]",
        "{",
        "}",
        ",",
        ":",
        ";",
        "\t",
        "\n",
        " ",
        "-",
        "0",
        "1",
        "99999999999",
        "é",
        "/*",
        "//",
        "...",
        "?",
        " for ",
        " in ",
        " if ",
        "not ",
        "none",
        "cells",
        " + ",
        " * ",
        "[0]",
        "r#",
    ];
    prop::collection::vec((any::<Index>(), 0..4usize, select(PIECES)), 0..3)
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_condition_has_the_solutions_that_evaluating_it_finds(condition in condition()) {
        let expected = condition.1.iter().filter(|value| **value == Some(1)).count() as u64;
        prop_assert_eq!(count(&format!(r#"{FIELDS}, rules: [Require("{}")]"#, condition.0)), expected);
    }

    #[test]
    fn a_damaged_puzzle_gives_an_answer_or_a_located_error(puzzle: Index, ours in edits(), theirs in edits()) {
        let registry = Registry::standard();
        let text = damaged(puzzle.get(&registry.puzzles()).source.text(), &ours);
        let limits = Limits { memory: Some(1 << 20), ..Limits::default() };
        let outcome = Definition::parse(&registry, Source::new("damaged.ron", text)).and_then(|definition| {
            let Some(example) = definition.examples().first() else { return Ok(()) };
            let input = example.input.as_ref().map(|input| Source::new("input", damaged(input.text(), &theirs)));
            let input = input.or(Some(Source::new("input", ""))).filter(|_| definition.takes_input());
            let instance = definition.instantiate(&example.params, input.as_ref(), &limits)?;
            // The clock only cuts a long search short; any outcome passes.
            let deadline = Some(std::time::Instant::now() + std::time::Duration::from_millis(20));
            match Solver::new(instance.model()).limits(Limits { deadline, ..limits }).any() {
                Ok(outcome) => outcome.found().map_or(Ok(()), |solution| instance.answer(&solution).map(drop)),
                Err(error) => Err(instance.locate(error)),
            }
        });
        if let Some(error) = outcome.err().filter(|error| error.stopped().is_none()) {
            let is_located = error.location().is_some_and(|(source, range)| source.text().get(range).is_some());
            prop_assert!(is_located, "{}", error);
        }
    }
}
