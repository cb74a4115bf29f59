//! Rules, functions and puzzles from another crate, and Rust constraints on a loaded definition.

use std::collections::BTreeMap;

use pleiad::definition::{Diagnostic, Instance};
use pleiad::prelude::*;
use serde::Deserialize;

/// Each is at least `by` more, or less, than the one before.
#[derive(Deserialize)]
struct Steps {
    of: Vec<IntVar>,
    by: Option<u8>,
    #[serde(default)]
    going: Going,
}

#[derive(Clone, Copy, Default, Deserialize)]
enum Going {
    #[default]
    Up = 1,
    Down = -1,
}

impl Constraint for Steps {
    fn scope(&self) -> Vec<IntVar> {
        self.of.clone()
    }
    fn is_satisfied(&self, values: &[i64]) -> bool {
        values.windows(2).all(|pair| (pair[1] - pair[0]) * self.going as i64 >= self.by.unwrap_or(1).into())
    }
}

/// As many edges join two chosen nodes as `count` says.
#[derive(Deserialize)]
struct Touching {
    on: Graph,
    of: Vec<BoolVar>,
    count: Expr,
}

impl Constraint for Touching {
    fn scope(&self) -> Vec<IntVar> {
        let mut scope: Vec<IntVar> = self.of.iter().map(Variable::view).collect();
        self.count.variables(&mut scope);
        scope
    }
    fn is_satisfied(&self, values: &[i64]) -> bool {
        let mut rest = values[self.of.len()..].iter();
        let count = self.count.evaluate(&mut |_| *rest.next().unwrap());
        count == Some(self.on.edges().map(|(a, b)| values[a] * values[b]).sum())
    }
}

fn registry() -> Result<Registry, RegistryError> {
    let mut registry = Registry::standard();
    registry
        .constraint::<Steps>("Steps")?
        .constraint::<Touching>("Touching")?
        .function("gap", |a: Expr, b: Expr| (a - b).abs())?
        .function("mirror", |(row, col): (i64, i64)| (col, row))?
        .function("parse", |text: String| text.parse::<i64>())?
        .function("odd", |numbers: Vec<i64>| numbers.into_iter().filter(|n| n % 2 == 1).collect::<Vec<_>>())?
        .function("is_square", |n: i64| n.isqrt().pow(2) == n)?
        .puzzle("dice", r#"Puzzle(variables: {"x": Int(over: "range(3)", min: 1, max: 6)})"#)?;
    Ok(registry)
}

fn load(fields: &str) -> Result<Instance, Diagnostic> {
    let source = Source::new("own.ron", format!("Puzzle({fields})"));
    Definition::parse(&registry().unwrap(), source)?.instantiate(&[], None, &Limits::default())
}

fn dice(rule: &str) -> String {
    format!(r#"extends: "dice", rules: [{rule}]"#)
}

/// The count on which every method agrees.
#[track_caller]
fn count(instance: &Instance) -> u64 {
    let counts = Method::ALL.map(|method| Solver::new(instance.model()).method(method).count().unwrap());
    assert!(counts.iter().all(|count| *count == counts[0]), "{counts:?}");
    counts[0].clone().complete().unwrap().try_into().unwrap()
}

#[track_caller]
fn same_count(base: &str, plugin: &str, built_in: &str) {
    let [plugin, built_in] = [plugin, built_in].map(|rule| count(&load(&format!("{base}, rules: [{rule}]")).unwrap()));
    assert!(plugin == built_in && plugin > 0, "{plugin} and {built_in}");
}

#[track_caller]
fn refused(rule: &str, culprit: &str, message: &str) -> Diagnostic {
    let error = load(&dice(rule)).unwrap_err();
    let (source, range) = error.location().unwrap();
    assert_eq!(&source.text()[range], culprit, "{error}");
    assert!(error.message().contains(message), "{error}");
    error
}

const DICE: &str = r#"extends: "dice""#;

#[test]
fn fields_are_arguments() {
    same_count(DICE, r#"Steps(of: "x")"#, r#"Require(that: "x[0] < x[1] < x[2]")"#);
    same_count(DICE, r#"Steps(going: "'Down'", by: 2, of: ["x[0]", 3])"#, r#"Require(that: "x[0] >= 5")"#);
    same_count(
        DICE,
        r#"Steps(each: "i in range(2)", when: "x[2] > 4", of: ["x[i]", "x[2]"], by: "i + 1")"#,
        r#"Require(that: "x[2] <= 4 or x[0] < x[2] and x[1] + 1 < x[2]")"#,
    );
}

#[test]
fn an_expression_can_stand_where_a_variable_is_wanted() {
    same_count(DICE, r#"Steps(of: "[x[0] * x[1], 2 * x[2], 9]")"#, r#"Require(that: "x[0] * x[1] < 2 * x[2] < 9")"#);
    same_count(
        DICE,
        r#"Steps(when: "x[2] > 2", of: "[1, x[0] // (x[1] - 1)]")"#,
        r#"Require(when: "x[2] > 2", that: "1 < x[0] // (x[1] - 1)")"#,
    );
    same_count(
        r#"variables: {"a": OneOf(values: [2, 30, 500])}, helpers: {"h": Int(min: 0, max: 9)}"#,
        r#"Steps(of: "[a, h * h]")"#,
        r#"Require(that: "a < h * h")"#,
    );
    same_count(
        r#"board: Square(rows: 2, cols: 2), variables: {"v": Int(over: "cells", min: 0, max: 2), "n": Int(min: 0, max: 1)}"#,
        r#"Touching(on: "v", of: "[v[c] > n for c in cells]", count: "2 * n")"#,
        r#"Require(that: "sum(v[a] > n and v[b] > n for a, b in edges) == 2 * n")"#,
    );
}

#[test]
fn a_plugin_says_what_it_asks_for() {
    let instance =
        load(&dice(r#"Steps(each: "i in range(2)", of: "[x[i] * 2, x[2]]", says: "die {i} is small")"#)).unwrap();
    let last = instance.model().constraint_count() - 1;
    assert_eq!([0, last].map(|constraint| instance.says(constraint, None)), ["die 0 is small", "die 1 is small"]);
}

#[test]
fn a_wrong_argument_is_located() {
    assert_eq!(refused(r#"Steps(off: "x")"#, "off", "unknown").help(), Some("did you mean `of`?"));
    refused("Steps(by: 1)", "Steps", "`Steps` needs `of`");
    refused(r#"Steps(each: "i in []", by: 1, going: "'Up'")"#, "Steps", "`Steps` needs `of`");
    refused(r#"Touching(each: "i in []", on: "x", of: "x")"#, "Touching", "`Touching` needs `count`");
    refused(r#"Steps(of: "x[0]")"#, "x[0]", "expected a list or a table");
    refused(r#"Steps(of: "['a']")"#, "['a']", "expected a number, found the text 'a'");
    refused(r#"Steps(of: "x", by: "x[1]")"#, "x[1]", "expected a number that is constant");
    refused(r#"Steps(of: "x", by: -1)"#, "-1", "expected u8");
    refused(r#"Steps(of: "range(2000000000)")"#, "range(2000000000)", "over the limit");
    refused(r#"Steps(of: "[x[0] ** 60]")"#, "[x[0] ** 60]", "overflow");
    assert_eq!(
        refused(r#"Steps(of: "x", going: "'down'")"#, "'down'", "unknown option").help(),
        Some("did you mean `Down`?")
    );
    assert_eq!(
        refused(r#"Steps(each: "i in [1, 300]", of: "x", by: "i")"#, "i", "300").labels()[0].text,
        "where i = 300"
    );
}

#[test]
fn functions_take_constants_variables_and_choices() {
    same_count(DICE, r#"Require(that: "gap(x[0], x[1]) == parse('4')")"#, r#"Require(that: "abs(x[0] - x[1]) == 4")"#);
    same_count(DICE, r#"Require(that: "x[0] in odd(range(4))")"#, r#"Require(that: "x[0] in [1, 3]")"#);
    same_count(
        r#"board: Square(rows: 3, cols: 3), variables: {"n": OneOf(values: "range(30)"), "p": OneOf(values: "cells")}"#,
        r#"Require(that: "is_square(n) and mirror(p) == p")"#,
        r#"Require(that: "n in [0, 1, 4, 9, 16, 25] and p.row == p.col")"#,
    );
    let instance = load(r#"extends: "dice", output: [Line("{gap(x[0], 5)}")]"#).unwrap();
    let first = Solver::new(instance.model()).first().unwrap().found().unwrap();
    assert_eq!(instance.answer(&first).unwrap(), "4\n");
}

#[test]
fn a_wrong_call_is_located() {
    refused(r#"Require(that: "x[0] == parse('four')")"#, "parse('four')", "invalid digit");
    refused(r#"Require(that: "is_square(x[0])")"#, "is_square(x[0])", "expected a number that is constant");
    refused(r#"Require(that: "is_square(-1)")"#, "is_square(-1)", "the function `is_square` panicked");
    assert!(load(&dice(r#"Require(that: "gap(1)")"#)).unwrap_err().message().contains("takes 2 arguments, not 1"));
    assert_eq!(load(&dice(r#"Require(that: "miror(1)")"#)).unwrap_err().help(), Some("did you mean `mirror`?"));
}

#[test]
fn a_clash_of_names_is_an_error() {
    #[derive(Deserialize)]
    struct Guarded {
        when: IntVar,
    }
    #[derive(Deserialize)]
    struct Unnamed(IntVar);
    impl Constraint for Guarded {
        fn scope(&self) -> Vec<IntVar> {
            vec![self.when]
        }
        fn is_satisfied(&self, values: &[i64]) -> bool {
            values[0] > 0
        }
    }
    impl Constraint for Unnamed {
        fn scope(&self) -> Vec<IntVar> {
            vec![self.0]
        }
        fn is_satisfied(&self, values: &[i64]) -> bool {
            values[0] > 0
        }
    }

    let mut registry = registry().unwrap();
    let message = |result: Result<&mut Registry, RegistryError>| result.err().unwrap().to_string();
    assert_eq!(message(registry.constraint::<Steps>("Sum")), "there is already a rule called `Sum`");
    assert_eq!(message(registry.constraint::<Steps>("Steps")), "there is already a rule called `Steps`");
    assert_eq!(message(registry.function("abs", |n: i64| n)), "there is already a function called `abs`");
    assert_eq!(message(registry.function("gap", |n: i64| n)), "there is already a function called `gap`");
    assert_eq!(message(registry.puzzle("sudoku", "Puzzle()")), "there is already a puzzle called `sudoku`");
    assert_eq!(message(registry.puzzle("dice", "Puzzle()")), "there is already a puzzle called `dice`");
    assert_eq!(
        message(registry.constraint::<Guarded>("Guarded")),
        "there is already a built-in argument called `when`"
    );
    assert_eq!(message(registry.function("if", |n: i64| n)), "`if` cannot be used as a name");
    assert_eq!(message(registry.puzzle("mine.ron", "Puzzle()")), "`mine.ron` cannot be used as a name");
    assert_eq!(registry.constraint::<Unnamed>("Unnamed").err(), Some(RegistryError::NoFields("Unnamed".into())));
}

#[test]
fn a_variable_cannot_be_read_from_other_data() {
    assert!(
        serde_json::from_str::<IntVar>("null").unwrap_err().to_string().contains("only straight from a definition")
    );
}

#[test]
fn rust_constraints_join_a_loaded_definition() {
    let mut instance = load(
        r#"board: Square(rows: 1, cols: 2), params: {"most": 50}, goal: Minimize("sum(v)"),
           variables: {"v": OneOf(over: "cells", values: [1, 10, 100])}"#,
    )
    .unwrap();
    let v: BTreeMap<(i64, i64), IntVar> = instance.lookup("v").unwrap();
    let most: i64 = instance.lookup("most").unwrap();
    instance
        .model_mut()
        .add(Predicate::new([v[&(0, 0)], v[&(0, 1)]], move |both| both[0] < both[1] && both[1] <= most));
    assert_eq!(count(&instance), 1);
    let solution = Solver::new(instance.model()).any().unwrap().found().unwrap();
    assert_eq!(serde_json::to_string(&instance.values(&solution)).unwrap(), r#"{"v":{"0,0":1,"0,1":10}}"#);

    assert_eq!(instance.lookup::<i64>("mots").unwrap_err().help(), Some("did you mean `most`?"));
    assert!(instance.lookup::<Vec<i64>>("v").unwrap_err().location().is_some());
    instance.model_mut().add(Table::new([v[&(0, 0)]], vec![vec![1, 2]]));
    assert!(instance.locate(Solver::new(instance.model()).count().unwrap_err()).location().is_none());
}
