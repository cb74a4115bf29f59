//! libFuzzer's side of the targets in `tests/suite/fuzzing`. `FUZZ_TARGET` names one, and `run` starts it.

#![no_main]

#[path = "../suite/fuzzing/targets/mod.rs"]
mod targets;

use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, fs};

use cpu_time::ProcessTime;
use fastrand::Rng;
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

use targets::{REGISTRY, TARGETS, Target, Vocabulary};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("FUZZ_TARGET").expect("FUZZ_TARGET names a target");
    TARGETS.iter().find(|target| target.name == name).expect("FUZZ_TARGET names a target")
});

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| Vocabulary::of(&TARGET));

/// Writes the seeds into `corpus`, and the dictionary beside it.
fn prepare() {
    fs::create_dir_all("corpus").unwrap();
    for (number, seed) in (TARGET.seeds)().iter().enumerate() {
        fs::write(format!("corpus/seed-{number}"), seed).unwrap();
    }
    let entry = |word: &String| format!("\"{}\"\n", word.bytes().map(|b| format!("\\x{b:02x}")).collect::<String>());
    fs::write("dictionary", VOCABULARY.words.iter().map(entry).collect::<String>()).unwrap();
}

fn run_here(arguments: &str) {
    pleiad::cli::run_with(&REGISTRY, arguments.split(' '));
}

/// Every step has a time limit of a few milliseconds, so a run that takes this long has ignored one.
const MOST_CPU_TIME: Duration = Duration::from_secs(2);

fuzz_target!(init: prepare(), |input: &[u8]| {
    let started = ProcessTime::now();
    TARGET.attempt(input, Path::new("."), &run_here);
    assert!(started.elapsed() < MOST_CPU_TIME, "it took {:?}", started.elapsed());
});

fuzz_mutator!(|input: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut rng = Rng::with_seed(seed.into());
    if rng.u8(..3) == 0 {
        return fuzzer_mutate(input, size, most);
    }
    let changed = VOCABULARY.mutate(&input[..size], &mut rng);
    let size = changed.len().min(most);
    input[..size].copy_from_slice(&changed[..size]);
    size
});
