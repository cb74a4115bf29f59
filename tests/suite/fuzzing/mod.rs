//! A seeded slice of what the fuzzers in `tests/fuzz` do.

mod targets;

use std::cell::RefCell;

use fastrand::Rng;

use self::targets::{TARGETS, Vocabulary};
use crate::command::Folder;
use crate::maker::trials;

fn fuzz(name: &str, cases: u64) {
    let target = TARGETS.iter().find(|target| target.name == name).unwrap();
    let (seeds, vocabulary, folder) = ((target.seeds)(), Vocabulary::of(target), Folder::new());
    for case in 0..trials(cases) {
        let mut rng = Rng::with_seed(case);
        let seed = rng.choice(&seeds).unwrap().clone();
        let input = (0..rng.u8(1..4)).fold(seed, |input, _| vocabulary.mutate(&input, &mut rng));
        println!("{case}: {}", input.escape_ascii());
        target.attempt(&input, folder.path(), &|arguments| {
            let ran = folder.run(arguments);
            assert!(matches!(ran.status, Some(0..=3)) && !ran.stderr.contains("panicked"), "{arguments}: {ran:?}");
        });
    }
}

/// A fuzzer whose seeds are all refused never gets past the parser.
#[test]
fn most_seeds_are_answered() {
    let folder = Folder::new();
    for target in TARGETS {
        let (seeds, refusals) = ((target.seeds)(), RefCell::new(Vec::new()));
        for mut seed in seeds.iter().cloned() {
            seed[1] = 1;
            target.attempt(&seed, folder.path(), &|arguments| {
                refusals.borrow_mut().extend(Some(folder.run(arguments)).filter(|ran| ran.status == Some(2)));
            });
        }
        assert!(refusals.borrow().len() < seeds.len() / 4, "{}: {:#?}", target.name, refusals.borrow());
    }
}

#[test]
fn definitions() {
    fuzz("definitions", 500);
}

#[test]
fn expressions() {
    fuzz("expressions", 1000);
}

#[test]
fn instances() {
    fuzz("instances", 500);
}

#[test]
fn links() {
    fuzz("links", 500);
}

#[test]
fn shards() {
    fuzz("shards", 150);
}
