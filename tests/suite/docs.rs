//! Runs the examples in the README and in `docs/`.
//!
//! A page runs from top to bottom in a folder of its own, which starts with a copy of `puzzles/`.
//!
//! - In a `console` block, each `$ ` line runs in `sh`, and must print the lines that follow it. There,
//!   `...` stands for any lines when it is alone on its line, and otherwise for any text within the line.
//! - A `ron` block that is a whole `Puzzle(...)` must pass `pleiad test`, unless it is marked `broken`.
//!   With `program=NAME`, that program from `examples/` stands for `pleiad`. A console may run those too.
//! - A block marked `file=NAME` is saved under that name.
//! - A picture in the folder named as the page is the one that its commands write under that name.
//! - A `rust` block is a doctest, through `src/lib.rs`. An `rs` block is lines from a file in `examples/`.

use std::path::{Path, PathBuf};
use std::{env, fs, iter};

use crate::command::{Folder, PLEIAD, Ran};
use crate::examples::PROGRAMS;
use crate::project;

/// A fenced block.
struct Block<'a> {
    /// Of the opening fence, from 1.
    line: usize,
    /// The language, then any marks.
    info: Vec<&'a str>,
    lines: Vec<&'a str>,
}

fn blocks(page: &str) -> Vec<Block<'_>> {
    let mut lines = page.lines().zip(1..);
    let mut blocks = Vec::new();
    while let Some((fence, line)) = lines.find(|(text, _)| text.trim_start().starts_with("```")) {
        let (indent, info) = fence.split_once("```").unwrap();
        let body = lines.by_ref().map(|(text, _)| text.strip_prefix(indent).unwrap_or(text));
        let lines = body.take_while(|text| !text.starts_with("```")).collect();
        blocks.push(Block { line, info: info.split_whitespace().collect(), lines });
    }
    blocks
}

fn lines_match(expected: &[&str], actual: &[&str]) -> bool {
    match (expected, actual) {
        (["...", rest @ ..], _) => (0..=actual.len()).any(|skipped| lines_match(rest, &actual[skipped..])),
        ([pattern, rest @ ..], [line, others @ ..]) => line_matches(pattern, line) && lines_match(rest, others),
        _ => expected.is_empty() && actual.is_empty(),
    }
}

/// A picture of an answer holds runs of dots too, so a wildcard is exactly three.
fn line_matches(pattern: &str, line: &str) -> bool {
    match pattern.split_once("...").filter(|(_, rest)| !rest.starts_with('.')) {
        None => pattern == line,
        Some((start, rest)) => line.strip_prefix(start).is_some_and(|line| {
            (0..=line.len()).filter_map(|skipped| line.get(skipped..)).any(|end| line_matches(rest, end))
        }),
    }
}

fn trimmed<'a>(lines: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let mut lines: Vec<_> = lines.into_iter().map(str::trim_end).collect();
    while lines.pop_if(|last| last.is_empty()).is_some() {}
    lines
}

/// Whether one file has all the lines of `block` in order, but for `pub`.
fn is_from_an_example(block: &Block) -> bool {
    project::files(&project::path("examples"), "rs").into_iter().any(|file| {
        let text = fs::read_to_string(file).unwrap().replace("pub ", "");
        let mut lines = text.lines();
        block.lines.iter().all(|wanted| lines.any(|line| line == *wanted))
    })
}

/// One page's folder, and what has gone wrong in it.
struct Reader<'a> {
    page: &'a Path,
    folder: Folder,
    last_status: i32,
    faults: Vec<String>,
}

impl Reader<'_> {
    fn follow(&mut self, block: &Block) {
        let text = block.lines.join("\n") + "\n";
        let file = block.info.iter().find_map(|mark| mark.strip_prefix("file="));
        if let Some(file) = file {
            self.folder.write(file, &text);
        }
        let code = block.lines.iter().find(|line| !line.is_empty() && !line.starts_with("//"));
        match block.info.first() {
            Some(&"rs") => {
                assert!(is_from_an_example(block), "{}:{} is in no example", self.page.display(), block.line)
            }
            Some(&"console") => self.run_commands(block),
            Some(&"ron") if code.is_some_and(|line| line.starts_with("Puzzle(")) => {
                let file = file.unwrap_or("block.ron");
                self.folder.write(file, &text);
                let program = block.info.iter().find_map(|mark| mark.strip_prefix("program="));
                let program = program.map_or(PLEIAD.into(), |name| PROGRAMS.join(name));
                let ran =
                    Ran::from(self.folder.program(program.to_str().unwrap()).args(["test", file]).output().unwrap());
                if (ran.status == Some(0)) == block.info.contains(&"broken") {
                    self.fault(block, &format!("pleiad test {file}"), &ran);
                }
            }
            _ => {}
        }
    }

    fn run_commands(&mut self, block: &Block) {
        let folders = [Path::new(PLEIAD).parent().unwrap().to_owned(), PROGRAMS.clone()].into_iter();
        let path = env::join_paths(folders.chain(env::split_paths(&env::var_os("PATH").unwrap()))).unwrap();
        for exchange in block.lines.chunk_by(|_, next| !next.starts_with("$ ")) {
            let command = exchange[0].strip_prefix("$ ").expect("a console block starts with `$ `");
            let script = format!("exec 2>&1; (exit {}); {command}", self.last_status);
            let ran = Ran::from(self.folder.program("sh").env("PATH", &path).args(["-c", &script]).output().unwrap());
            self.last_status = ran.status.unwrap();
            if !lines_match(&trimmed(exchange[1..].iter().copied()), &trimmed(ran.stdout.lines())) {
                self.fault(block, command, &ran);
            }
        }
    }

    fn keep_pictures_current(&self) {
        for picture in project::files(self.folder.path(), "svg") {
            let kept = self.page.with_extension("").join(picture.file_name().unwrap());
            if kept.exists() {
                project::keep_current(kept.to_str().unwrap(), &fs::read_to_string(picture).unwrap());
            }
        }
    }

    fn fault(&mut self, block: &Block, command: &str, ran: &Ran) {
        self.faults.push(format!("{}:{}: $ {command}\n{}{}", self.page.display(), block.line, ran.stdout, ran.stderr));
    }
}

fn pages() -> Vec<PathBuf> {
    iter::once(project::path("README.md")).chain(project::files(&project::path("docs"), "md")).collect()
}

#[test]
fn wildcards_match_lines_and_parts_of_lines() {
    assert!(lines_match(&["a", "...", "took ... ms"], &["a", "b", "c", "took 3 ms"]));
    assert!(!lines_match(&["a", "..."], &["b", "a"]));
    assert!(!lines_match(&["a"], &["a", "b"]));
    assert!(!lines_match(&["....F...."], &["....G...."]));
}

#[test]
fn every_example_does_what_its_page_says() {
    let mut faults = Vec::new();
    for page in pages() {
        let mut reader = Reader { page: &page, folder: Folder::new(), last_status: 0, faults: Vec::new() };
        for puzzle in project::files(&project::path("puzzles"), "ron") {
            reader.folder.write(puzzle.strip_prefix(project::path("")).unwrap(), fs::read(&puzzle).unwrap());
        }
        blocks(&fs::read_to_string(&page).unwrap()).iter().for_each(|block| reader.follow(block));
        reader.keep_pictures_current();
        faults.append(&mut reader.faults);
    }
    assert!(faults.is_empty(), "these commands printed something else:\n\n{}", faults.join("\n"));
}

#[test]
fn every_link_within_the_project_leads_to_a_file() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let prose = text.split("```").step_by(2).flat_map(|part| part.split('`').step_by(2));
        let targets = prose.flat_map(|part| part.split("](").skip(1)).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.contains("://")) {
            assert!(page.parent().unwrap().join(target).exists(), "{} links to {target}", page.display());
        }
    }
}
