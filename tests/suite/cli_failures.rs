//! Bad usage, limits, interrupts, and output that cannot be written.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

use crate::cli_commands::{PAIR, pair};
use crate::command::{Folder, Ran, run};

#[test]
fn bad_usage_exits_2_and_names_the_cause() {
    for (arguments, cause) in [
        ("queens", "pleiad run queens"),
        ("count quens", "queens"),
        ("count missing.ron", "cannot read missing.ron"),
        ("count queens 8", "-p n=8"),
        ("count queens --lines", "reads no instance"),
        ("count queens -p n", "NAME=VALUE"),
        ("count queens -p n=9..4", "4..9"),
        ("count queens -p m=4", "`m`"),
        ("count queens -p n=4 -p n=5", "`n`"),
        ("count queens --timeout -1", "above 0"),
        ("count queens --memory 512", "500M"),
        ("solve queens --limit 0", "--limit"),
        ("run magic-star board.txt --example", "--example"),
    ] {
        run(arguments).exits(2).prints("").says(cause);
    }
}

#[test]
fn an_error_shows_the_line_a_caret_and_a_suggestion() {
    let folder = Folder::new().with("pair.ron", PAIR.replace(r#"eq: "total""#, r#"eq: "totl""#));
    let ran = folder.feed("run pair.ron", "4").exits(2).prints("").says("pair.ron:8:32").says("^^^^").says("`total`");
    assert!(!ran.stderr.contains('\x1b'), "a pipe got colour");

    let record = &folder.feed("run pair.ron --format json", "4").exits(2).json()[0];
    assert_eq!(record["status"], "error");
    assert!(record["message"].as_str().unwrap().starts_with("pair.ron:8:32: "));
}

#[test]
fn users_text_cannot_act_on_the_terminal() {
    const ACTIVE: &str = "\x1b]0;\x07\u{9b}\u{202e}";
    let definition = PAIR.replace("{a} + {b}", ACTIVE).replace("Split", ACTIVE).replace("the parts", ACTIVE);
    let folder = Folder::new().with("pair.ron", definition).with("bad", format!("{ACTIVE}4"));
    for arguments in
        ["run pair.ron --example", "show pair.ron", "show pair.ron --source", "test pair.ron", "run pair.ron bad"]
    {
        for format in ["text", "json"] {
            let mut command = folder.command(&format!("{arguments} --format {format}"));
            let ran = Ran::from(command.env("CLICOLOR_FORCE", "1").output().unwrap());
            let shown = ran.stdout + &ran.stderr.replace("\x1b[", "");
            assert!(shown.contains("]0;") && !shown.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']), "{shown:?}");
        }
    }
    assert_eq!(folder.run("run pair.ron --example --format json").json()[0]["answer"], format!("{ACTIVE}\n"));
}

#[test]
fn a_stopped_search_claims_no_result() {
    let ran = run("count queens -p n=30 --timeout 0.05").exits(3);
    assert!(ran.stdout.starts_with("at least ") && ran.stdout.ends_with("(stopped by the time limit)\n"), "{ran:?}");

    for command in ["count queens -p n=30", "solve queens -p n=30 --all", "run golomb -p n=20"] {
        let records = run(&format!("{command} --timeout 0.05 --format json")).exits(3).json();
        let last = records.last().unwrap();
        assert_eq!(
            (last["status"].as_str(), last["by"].as_str(), last.get("count")),
            (Some("stopped"), Some("timeout"), None)
        );
    }
    assert_eq!(run("count queens -p n=30 --memory 1K --format json").exits(3).json()[0]["by"], "memory");
}

#[test]
fn the_time_limit_covers_loading() {
    let slow = PAIR.replace("a <= b", "a <= sum(i * j % 7 for i in range(20000) for j in range(20000))");
    let ran = Folder::new().with("slow.ron", slow).feed("check slow.ron --timeout 0.01", "4");
    ran.exits(3).prints("at least 0 solutions (stopped by the time limit)\n");
}

/// Starts a command, and waits for its first line.
fn under_way(folder: &Folder, arguments: &str, input: &str) -> Child {
    let mut child = folder.command(arguments).stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.as_ref().unwrap().write_all(input.as_bytes()).unwrap();
    BufReader::with_capacity(1, child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    child
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::new();
    let mut child = under_way(&folder, "solve queens -p n=20 --all", "");
    drop(child.stdout.take());
    assert_eq!(Ran::from(child.wait_with_output().unwrap()).exits(0).stderr, "");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported() {
    for arguments in ["count queens", "list", "new", "--help", "count queens --format json"] {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        Ran::from(Folder::new().command(arguments).stdout(full).output().unwrap())
            .exits(2)
            .says("cannot write the output");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_is_told_what_to_type() {
    let (folder, terminal) = (pair(), std::fs::File::open("/dev/ptmx").unwrap());
    let mut child = folder.command("run pair.ron").stdin(terminal).spawn().unwrap();
    let prompt: Vec<_> = BufReader::new(child.stderr.take().unwrap()).lines().take(3).map(Result::unwrap).collect();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(prompt[1].contains("total") && prompt[2].contains("--example"), "{prompt:?}");
}

#[cfg(unix)]
mod interrupts {
    use std::os::unix::process::ExitStatusExt;

    use super::*;

    fn interrupt(folder: &Folder, child: &Child) {
        assert!(folder.program("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    }

    #[test]
    fn a_search_says_how_far_it_got_and_the_batch_ends() {
        let folder = Folder::new();
        let child = under_way(&folder, "solve queens -p n=20..21 --all", "");
        interrupt(&folder, &child);
        let ran = Ran::from(child.wait_with_output().unwrap()).exits(3);
        assert!(ran.stdout.ends_with("(stopped by an interrupt)\n") && !ran.stdout.contains("n=21"));
    }

    #[test]
    fn a_wait_for_input_ends_as_in_any_program() {
        let folder = pair();
        let mut child = under_way(&folder, "run pair.ron --lines", "2  \n");
        // The first signal may come just before the wait begins.
        let status = loop {
            interrupt(&folder, &child);
            if let Some(status) = child.try_wait().unwrap() {
                break status;
            }
        };
        assert_eq!(status.signal(), Some(signal_hook::consts::SIGINT));
    }
}
