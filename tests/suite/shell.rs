//! Completions, the manual page and colour.

use crate::command::{Folder, Ran, run};

/// What could complete the last of `words`, as the script for Bash asks it.
fn candidates(folder: &Folder, words: &str) -> Vec<String> {
    let mut command = folder.command(&format!("-- pleiad {words}"));
    command.env("PLEIAD_COMPLETE", "bash").env("_CLAP_COMPLETE_INDEX", words.split(' ').count().to_string());
    Ran::from(command.output().unwrap()).exits(0).stdout.lines().map(String::from).collect()
}

/// The commands that the help lists, each with what it says of it.
fn commands() -> Vec<(String, String)> {
    let help = run("--help").exits(0).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let listed = listed.map(|line| line.trim().split_once(' ').unwrap()).filter(|(name, _)| *name != "help");
    listed.map(|(name, about)| (name.to_owned(), about.trim().to_owned())).collect()
}

#[test]
fn commands_options_puzzles_and_files_complete() {
    let folder = Folder::new().with("suds.ron", "").with("sunday.txt", "");
    assert_eq!(candidates(&folder, "sol"), ["solve"]);
    assert_eq!(candidates(&folder, "solve sudoku --li"), ["--lines", "--limit"]);
    assert_eq!(candidates(&folder, "count queens --method d"), ["depth-first"]);
    for command in ["run", "check", "show", "test", "test queens"] {
        assert_eq!(candidates(&folder, &format!("{command} su")), ["sudoku", "suguru", "suds.ron"], "{command}");
    }
    assert_eq!(candidates(&folder, "check sudoku su"), ["suds.ron", "sunday.txt"]);
}

#[test]
fn each_shell_has_a_script() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        assert!(run(&format!("completions {shell}")).exits(0).stdout.contains("PLEIAD_COMPLETE"), "{shell}");
    }
    run("completions dos").exits(2).says("possible values: bash");
    run("completions bash --format svg").exits(2).says("has no picture");
}

#[test]
fn the_manual_has_every_command_and_option() {
    let page = run("man").exits(0).stdout.replace("\\-", "-");
    assert!(page.contains(".TH pleiad 1") && commands().len() > 10);
    for (name, about) in commands() {
        let section = page.split(&format!(".SS {name}\n")).nth(1).expect(&name).split(".SS").next().unwrap();
        let help = run(&format!("{name} -h")).exits(0).stdout;
        assert!(help.starts_with(&about), "the help of `{name}` starts with something else");
        let options =
            help.lines().filter_map(|line| line.get(6..)?.split(' ').next().filter(|word| word.starts_with("--")));
        options.for_each(|option| assert!(section.contains(option), "{name} lacks {option}"));
    }
}

#[test]
fn colour_follows_the_environment() {
    let folder = Folder::new().with("ragged.txt", "2 2\n- -\n-\n");
    let is_coloured = |arguments: &str, variables: &[&str]| {
        let output = folder.command(arguments).envs(variables.iter().map(|name| (name, "1"))).output().unwrap();
        [output.stdout, output.stderr].map(|stream| stream.contains(&0x1b))
    };
    for (arguments, when_forced) in [
        ("--help", [true, false]),
        ("solve --nothing", [false, true]),
        ("run nothing", [false, true]),
        ("run nothing --format json", [false, true]),
        ("check akari ragged.txt", [false, true]),
        ("solve sudoku --example --stats", [false, false]),
        ("solve sudoku --example --pretty", [true, false]),
    ] {
        assert_eq!(is_coloured(arguments, &["CLICOLOR_FORCE"]), when_forced, "{arguments}");
        assert_eq!(is_coloured(arguments, &[]), [false; 2], "{arguments}, to a pipe");
        assert_eq!(is_coloured(arguments, &["CLICOLOR_FORCE", "NO_COLOR"]), [false; 2], "{arguments}");
    }
}
