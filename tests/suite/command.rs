//! Running the `pleiad` binary in a folder of its own.

use std::fs;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const PLEIAD: &str = env!("CARGO_BIN_EXE_pleiad");

/// An empty working folder, removed afterwards.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with(self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Self {
        self.write(name, contents);
        self
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// `program` in this folder, with no input, its output captured, and no say from the environment on colour.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path()).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// `pleiad` with arguments that are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(PLEIAD);
        command.args(arguments.split(' '));
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    /// Runs with `input` as standard input.
    pub fn feed(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
        self.write(".input", input);
        self.command(arguments).stdin(fs::File::open(self.path().join(".input")).unwrap()).output().unwrap().into()
    }
}

/// Runs a command that needs no files.
pub fn run(arguments: &str) -> Ran {
    Folder::new().run(arguments)
}

/// A finished process.
#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: status.code(), stdout: text(stdout), stderr: text(stderr) }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, stdout: &str) -> Self {
        assert_eq!(self.stdout, stdout, "\n{}", self.stderr);
        self
    }

    /// Standard error holds `part`.
    #[track_caller]
    pub fn says(self, part: &str) -> Self {
        assert!(self.stderr.contains(part), "`{part}` is not in:\n{}", self.stderr);
        self
    }

    /// Each line of standard output, less its `seconds`.
    #[track_caller]
    pub fn json(&self) -> Vec<Value> {
        let parse = |line| {
            let mut value: Value = serde_json::from_str(line).unwrap();
            let record = value.as_object_mut().unwrap();
            let is_about_an_instance = ["status", "instance"].iter().any(|&key| record.contains_key(key));
            assert_eq!(record.remove("seconds").is_some_and(|seconds| seconds.is_f64()), is_about_an_instance);
            value
        };
        self.stdout.lines().map(parse).collect()
    }
}
