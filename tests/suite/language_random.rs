//! Random conditions against a separate evaluator.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::language::count;
use crate::maker::trials;

fn seeded(cases: u64) -> Config {
    Config { cases: trials(cases) as u32, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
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

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_condition_has_the_solutions_that_evaluating_it_finds(condition in condition()) {
        let expected = condition.1.iter().filter(|value| **value == Some(1)).count() as u64;
        prop_assert_eq!(count(&format!(r#"{FIELDS}, rules: [Require("{}")]"#, condition.0)), expected);
    }
}
