//! What the fuzzers try. Any outcome passes but a panic, an error with no place, or methods that disagree.
//!
//! An input is two bytes that choose what to do, and then a text.

mod expressions;
mod library;
mod vocabulary;

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use pleiad::Limits;
use pleiad::definition::{Definition, Example, Registry, Source, is_link};

pub use vocabulary::Vocabulary;

pub static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::standard);

/// The built-in puzzles that read an instance, by name.
static GENRES: LazyLock<Vec<(String, Definition)>> = LazyLock::new(|| {
    let open = |name: String| (name.clone(), Definition::open(&REGISTRY, &name).unwrap());
    REGISTRY.puzzles().into_iter().map(|entry| open(entry.name)).filter(|genre| genre.1.takes_input()).collect()
});

const COMMANDS: &[&str] = &[
    "run",
    "run --format json",
    "check",
    "check --format json",
    "check --redundant",
    "count --shard 2/3 --format json",
    "solve --limit 3",
    "solve --random --seed 1",
    "check --format svg",
    "solve --pretty",
    "show",
    "show --format svg",
    "show --link",
    "show --text",
    "deduce",
    "deduce --format svg",
    "hint --all",
    "hint --pretty",
    "why --format json",
    "why --pretty",
];

const GENERATE_OPTIONS: &[&str] =
    &["--limit 2", "--format svg", "-p height=4 --link", "-p height=3 --symmetry half-turn", "--difficulty easy"];

const LIMITS: &str = "--timeout 0.02 --memory 16M --threads 1";

pub struct Target {
    pub name: &'static str,
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// Whether the text is in the definition language.
    has_expressions: bool,
    body: fn(&Attempt),
}

pub static TARGETS: &[Target] = &[
    Target { name: "definitions", seeds: definition_seeds, has_expressions: true, body: definition },
    Target { name: "expressions", seeds: expressions::seeds, has_expressions: true, body: expression },
    Target { name: "instances", seeds: instance_seeds, has_expressions: false, body: instance },
    Target { name: "links", seeds: link_seeds, has_expressions: false, body: link },
    Target { name: "shards", seeds: shard_seeds, has_expressions: false, body: shards },
];

impl Target {
    /// `run` runs `pleiad` in `folder`, with arguments that are split at spaces.
    pub fn attempt(&self, input: &[u8], folder: &Path, run: &dyn Fn(&str)) {
        if let [subject, way, text @ ..] = input {
            (self.body)(&Attempt { subject: (*subject).into(), way: (*way).into(), text, folder, run });
        }
    }
}

struct Attempt<'a> {
    /// Which genre, or which place for an expression.
    subject: usize,
    /// Even for the library, and odd for one of the commands.
    way: usize,
    text: &'a [u8],
    folder: &'a Path,
    run: &'a dyn Fn(&str),
}

impl Attempt<'_> {
    fn command(&self) -> Option<&'static str> {
        (self.way % 2 == 1).then(|| COMMANDS[self.way / 2 % COMMANDS.len()])
    }

    fn run_on(&self, file: &str, contents: &[u8], arguments: &str) {
        fs::write(self.folder.join(file), contents).unwrap();
        (self.run)(arguments);
    }

    fn try_definition(&self, text: &[u8]) {
        match self.command() {
            Some(_) if self.way > 240 => self.run_on("puzzle.ron", text, "show puzzle.ron"),
            Some(_) if self.way > 224 => self.run_on("puzzle.ron", text, &format!("test puzzle.ron {LIMITS}")),
            Some(_) if self.way > 192 => {
                let option = GENERATE_OPTIONS[self.way / 2 % GENERATE_OPTIONS.len()];
                self.run_on("puzzle.ron", text, &format!("generate puzzle.ron --seed 1 {option} {LIMITS}"));
            }
            Some(command) => self.run_on("puzzle.ron", text, &format!("{command} puzzle.ron --example {LIMITS}")),
            None if self.way >= 192 => library::generate(text),
            None => library::examples(text),
        }
    }
}

fn seed(subject: usize, text: &str) -> Vec<u8> {
    [&[subject as u8, 0], text.as_bytes()].concat()
}

fn definition(attempt: &Attempt) {
    attempt.try_definition(attempt.text);
}

fn definition_seeds() -> Vec<Vec<u8>> {
    let blocks = vocabulary::MANUAL.iter().flat_map(|page| page.split("```ron").skip(1));
    let manual = blocks.filter_map(|rest| rest.split_once('\n')?.1.split("```").next());
    let catalogue = REGISTRY.puzzles().into_iter().map(|entry| seed(0, entry.source.text()));
    catalogue.chain(manual.map(|text| seed(0, text))).collect()
}

fn expression(attempt: &Attempt) {
    attempt.try_definition(expressions::definition(attempt.subject, &String::from_utf8_lossy(attempt.text)).as_bytes());
}

fn instance(attempt: &Attempt) {
    let (name, definition) = &GENRES[attempt.subject % GENRES.len()];
    let lines = if attempt.way > 224 { " --lines" } else { "" };
    match attempt.command() {
        Some(command) => attempt.run_on("input", attempt.text, &format!("{command} {name} input {LIMITS}{lines}")),
        None => library::located(
            Source::decode("input", attempt.text).and_then(|input| library::solve(definition, &[], Some(&input))),
        ),
    }
}

fn instance_seeds() -> Vec<Vec<u8>> {
    let examples = |(number, (_, definition)): (usize, &'static (String, Definition))| {
        definition.examples().iter().filter_map(move |example| Some(seed(number, example.input.as_ref()?.text())))
    };
    GENRES.iter().enumerate().flat_map(examples).collect()
}

fn link(attempt: &Attempt) {
    let url = String::from_utf8_lossy(attempt.text);
    // Anything else would be taken for the path of a file.
    if !is_link(&url) {
        return;
    }
    match attempt.command() {
        Some(command) if !url.contains([' ', '\0']) => (attempt.run)(&format!("{command} {url} {LIMITS}")),
        _ => library::link(&url),
    }
}

fn link_seeds() -> Vec<Vec<u8>> {
    let link = |definition: &Definition, example: &Example| {
        definition.instantiate(&example.params, example.input.as_ref(), &Limits::default()).ok()?.link().ok()
    };
    let links = GENRES.iter().flat_map(|(_, genre)| genre.examples().iter().filter_map(|example| link(genre, example)));
    links.map(|url| seed(0, &url)).collect()
}

fn shards(attempt: &Attempt) {
    attempt.run_on("parts", attempt.text, ["merge parts", "merge parts --format json"][attempt.way % 2]);
}

fn shard_seeds() -> Vec<Vec<u8>> {
    let part = |case: &str, result: &str, index: u32| {
        format!(r#"{{{case}{result},"shard":{{"index":{index},"of":2,"fingerprint":"0f3a"}},"seconds":0.01}}"#) + "\n"
    };
    let cases = ["", r#""params":{"n":8},"#, r#""instance":"a.txt:2","params":{"n":9,"k":-1},"#];
    let endings = [
        r#""status":"counted","count":"46""#,
        r#""status":"solved","answer":"1 2\n","values":{"x":[1,2]}"#,
        r#""status":"stopped","by":"timeout","at_least":"3""#,
        r#""status":"error","message":"no""#,
    ];
    let whole = |case: &str, ending: &str| part(case, endings[0], 1) + &part(case, ending, 2);
    let [counted, solved, stopped, failed] = endings;
    let sound = cases.map(|case| whole(case, counted));
    let listed = cases.map(|case| part(case, solved, 1) + &whole(case, counted));
    let others = [sound.concat(), listed.concat(), whole("", stopped) + &part("", failed, 1)];
    sound.iter().chain(&listed).chain(&others).map(|text| seed(0, text)).collect()
}
