//! The programs in `examples/`. The docs run them too.

#[path = "../../examples/thermometer/rule.rs"]
mod thermometer;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::command::{Folder, PLEIAD, Ran};
use crate::project;

/// Where the programs are. A plain `cargo test` has built them already, but one that names this target has not.
pub static PROGRAMS: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(PLEIAD).parent().unwrap();
    let profile = folder.file_name().filter(|&name| name != "debug").unwrap_or("dev".as_ref());
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(project::path("")).args(["build", "--frozen", "--examples", "--profile"]).arg(profile);
    Ran::from(cargo.output().unwrap()).exits(0);
    folder.join("examples")
});

fn run(example: &str, arguments: &str) -> Ran {
    let folder = Folder::new();
    folder.program(PROGRAMS.join(example).to_str().unwrap()).args(arguments.split(' ')).output().unwrap().into()
}

#[test]
fn princesses_counts_as_the_definition_does() {
    run("princesses", "YYYYY SYSYS YYYYY YSYYS YYYYY").exits(0).prints("2\n");
    run("princesses", "SSSSS SSSSS SSSSS SSSSS SSSSS").exits(0).prints("3546\n");
    run("princesses", "SS Y").exits(1).says("rows of one length");
}

#[test]
fn a_plugin_has_the_whole_command_line() {
    assert!(run("thermometer", "list").exits(0).stdout.contains("thermo-sudoku"));
    run("thermometer", "count queens").exits(0).prints("92\n");
    for method in pleiad::Method::ALL.iter().filter(|&&method| method != pleiad::Method::Sweep) {
        run("thermometer", &format!("test thermo-sudoku --method {method}")).exits(0);
    }
    run("thermometer", "count thermo-sudoku --example --threads 2 --method depth-first").exits(0).prints("1\n");
}

#[test]
fn the_guide_shows_what_the_kit_prints() {
    use pleiad::prelude::*;

    /// Prunes as the guide's does with `+ 2` for `+ 1`.
    struct Thermometer(thermometer::Thermometer);

    impl Constraint for Thermometer {
        fn scope(&self) -> Vec<IntVar> {
            self.0.scope()
        }
        fn is_satisfied(&self, values: &[i64]) -> bool {
            self.0.is_satisfied(values)
        }
        fn post(&self, post: &mut Post) {
            self.0.of.windows(2).for_each(|pair| post.require(&pair[1].at_least(pair[0] + 2)));
        }
    }

    let failure = pleiad::testing::check(|case| Thermometer(thermometer::Thermometer { of: case.ints(0..=5, -3..=9) }));
    let report = format!("Error: {:?}", failure.unwrap_err());
    assert!(include_str!("../../docs/constraints.md").contains(&report), "{report}");
}
