//! The setter's tools, stopped at one moment after another, claim no more than they have shown.

use std::cell::{Cell, RefCell};

use pleiad::Cancel;
use pleiad::authoring::{Effort, Generation, Generator, Premise, deduce, hints, redundant_clues, why};
use pleiad::definition::{Fact, Instance};
use pleiad::prelude::*;

use crate::command::Folder;

thread_local! {
    /// How often a [`Tripwire`] has been looked at, and at which look it cancels the run.
    static LOOKS: Cell<usize> = const { Cell::new(0) };
    static TRAP: RefCell<(usize, Cancel)> = RefCell::default();
}

/// Always holds. It stands in for the clock, so that each stop repeats.
#[derive(serde::Deserialize)]
struct Tripwire {
    of: IntVar,
}

impl Constraint for Tripwire {
    fn scope(&self) -> Vec<IntVar> {
        vec![self.of]
    }

    fn is_satisfied(&self, _: &[i64]) -> bool {
        LOOKS.set(LOOKS.get() + 1);
        TRAP.with_borrow(|(look, cancel)| (*look == LOOKS.get()).then(|| cancel.cancel()));
        true
    }
}

/// What `run` gives if it is left alone, and all that it has at a stop, for stops spread over that run.
fn stopped<T>(run: impl Fn(&Limits) -> Outcome<T>) -> (T, Vec<T>) {
    const STOPS: usize = 12;
    let cancelled_at = |look: usize| {
        let cancel = Cancel::default();
        LOOKS.set(0);
        TRAP.set((look, cancel.clone()));
        run(&Limits { cancel: Some(cancel), ..Limits::default() })
    };
    let (whole, looks) = (cancelled_at(0).complete().unwrap(), LOOKS.get());
    let parts = (0..STOPS).filter_map(|stop| match cancelled_at(1 + looks * stop / STOPS) {
        Outcome::Stopped { so_far, .. } => Some(so_far),
        Outcome::Complete(_) => None,
    });
    let parts: Vec<T> = parts.collect();
    assert!(!parts.is_empty());
    (whole, parts)
}

fn sudoku() -> Definition {
    let mut registry = Registry::standard();
    registry.constraint::<Tripwire>("Tripwire").unwrap();
    let text = r#"Puzzle(extends: "sudoku", rules: [Tripwire(each: "c in cells", of: "digit[c]")])"#;
    Definition::parse(&registry, Source::new("wired.ron", text)).unwrap()
}

fn load(text: &str) -> Instance {
    sudoku().instantiate(&[], Some(&Source::new("draft", text)), &Limits::default()).unwrap()
}

/// A puzzle with one solution and no clue to spare, and that solution. Both are texts of the same length.
fn puzzle() -> (String, String) {
    let Some(Generation::Made(puzzle)) = Generator::new(&sudoku()).generate(1).unwrap().complete() else { panic!() };
    assert!(puzzle.is_minimal);
    (puzzle.text.clone(), puzzle.instance.answer(&puzzle.solution).unwrap())
}

fn count(model: &Model) -> usize {
    Solver::new(model).solutions().take(2).map(Result::unwrap).count()
}

#[test]
fn a_stopped_generator_keeps_the_clues_that_it_did_not_check() {
    let definition = sudoku();
    let (_, parts) = stopped(|limits| Generator::new(&definition).limits(limits.clone()).generate(1).unwrap());
    let mut with_spare_clues = 0;
    for part in parts {
        assert!(!matches!(part, Generation::Impossible(_)));
        let Generation::Made(puzzle) = part else { continue };
        assert_eq!(count(puzzle.instance.model()), 1, "{}", puzzle.text);
        let spare = redundant_clues(&puzzle.instance, &Limits::default()).unwrap().found().unwrap();
        assert!(spare.is_empty() || !puzzle.is_minimal, "{}", puzzle.text);
        with_spare_clues += usize::from(!spare.is_empty());
    }
    assert!(with_spare_clues > 0);
}

#[test]
fn a_stopped_search_for_redundant_clues_lists_only_such() {
    let (puzzle, answer) = puzzle();
    let instance = load(&format!("{}{}", &answer[..40], &puzzle[40..]));
    let (whole, parts) = stopped(|limits| redundant_clues(&instance, limits).unwrap());
    let names: Vec<String> = whole.unwrap().into_iter().map(|clue| clue.name).collect();
    assert!(parts.iter().flatten().any(|clues| !clues.is_empty() && clues.len() < names.len()));
    assert!(parts.iter().flatten().flatten().all(|clue| names.contains(&clue.name)));
}

#[test]
fn stopped_hints_hold_and_give_no_grade() {
    let instance = load(&puzzle().0);
    let solution = Solver::new(instance.model()).any().unwrap().found().unwrap();
    let (whole, parts) = stopped(|limits| hints(&instance, usize::MAX, limits).unwrap());
    assert!(whole.grade.is_some() && parts.iter().all(|walk| walk.grade.is_none()));
    let concluded: Vec<&Fact> = parts.iter().flat_map(|walk| &walk.steps).flat_map(|step| &step.concludes).collect();
    assert!(!concluded.is_empty() && concluded.iter().all(|fact| solution.evaluate(&fact.condition()) == Some(1)));
}

#[test]
fn a_stopped_deduction_settles_nothing() {
    let puzzle = puzzle().0;
    let instance = load(&format!("{}{}", &puzzle[..58], puzzle[58..].replace(|c: char| c.is_ascii_digit(), "-")));
    let (whole, parts) = stopped(|limits| deduce(&instance, Effort::Exhaustive, limits).unwrap());
    assert!(!whole.facts.is_empty() && parts.iter().all(|deduction| deduction.facts.is_empty()));
}

#[test]
fn a_stopped_clash_is_one_and_is_not_called_minimal() {
    let (puzzle, answer) = puzzle();
    // Each wrong digit in an open cell leaves no solution. The one that takes most to explain has most places to stop in.
    let at = puzzle.find('-').unwrap();
    let wrong = ('1'..='9').filter(|&digit| !answer[at..].starts_with(digit));
    let drafts = wrong.map(|digit| load(&puzzle.replacen('-', &digit.to_string(), 1)));
    let explain = |instance: &Instance, limits: &Limits| why(instance, Effort::Exhaustive, limits).unwrap();
    let size = |draft: &Instance| explain(draft, &Limits::default()).complete().unwrap().clash.unwrap().premises.len();
    let instance = drafts.max_by_key(size).unwrap();

    let (_, parts) = stopped(|limits| explain(&instance, limits));
    let clashes: Vec<_> = parts.into_iter().filter_map(|diagnosis| diagnosis.clash).collect();
    assert!(!clashes.is_empty());
    for clash in clashes {
        let others: Vec<Premise> = Premise::all(&instance).filter(|own| !clash.premises.contains(own)).collect();
        assert_eq!((count(&Premise::model_without(&instance, &others)), clash.is_minimal), (0, false));
    }
}

#[test]
fn each_command_says_that_it_was_stopped() {
    let commands = ["deduce", "hint --all", "why", "check --redundant"].map(|command| format!("{command} --example"));
    for command in commands.into_iter().chain(["generate --seed 1".into()]) {
        for (limit, by) in [("--memory 1K", "memory"), ("--timeout 1e-9", "timeout")] {
            let record = &Folder::new().run(&format!("{command} sudoku {limit} --format json")).exits(3).json()[0];
            assert_eq!((record["status"].as_str(), record["by"].as_str()), (Some("stopped"), Some(by)), "{command}");
            assert!(record["minimal"] != true && record.get("answer").is_none(), "{record}");
        }
    }
}
