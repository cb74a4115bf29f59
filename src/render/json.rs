//! Reports as JSON, for programs.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::ser::Formatter;

use super::explanation::Explanation;
use super::redundancy::SpareClue;
use super::{Answer, Finding, NoPuzzle, Progress, Report, ShardMark, Verdict};
use crate::definition::Values;
use crate::escape::is_active;
use crate::kernel::Stop;

/// `value` as one line of JSON, with its line end.
pub fn line(value: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut line, TerminalSafe))?;
    line.push(b'\n');
    Ok(line)
}

/// Compact JSON that also escapes the active characters which JSON itself allows in a string.
struct TerminalSafe;

impl Formatter for TerminalSafe {
    fn write_string_fragment<W: Write + ?Sized>(&mut self, writer: &mut W, fragment: &str) -> io::Result<()> {
        // The characters below a space have been escaped already, and most text has none past `~`.
        if fragment.bytes().all(|byte| byte <= b'~') {
            return writer.write_all(fragment.as_bytes());
        }
        let mut rest = fragment;
        while let Some((at, active)) = rest.char_indices().find(|&(_, character)| is_active(character)) {
            write!(writer, "{}\\u{:04x}", &rest[..at], u32::from(active))?;
            rest = &rest[at + active.len_utf8()..];
        }
        writer.write_all(rest.as_bytes())
    }
}

#[derive(Serialize)]
struct Record<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    instance: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty", serialize_with = "as_map")]
    params: &'a [(&'a str, i64)],
    #[serde(flatten)]
    status: Status<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shard: Option<Shard>,
    seconds: f64,
}

#[derive(Serialize)]
struct Shard {
    index: u32,
    of: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    fingerprint: Option<String>,
}

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "lowercase")]
enum Status<'a> {
    Solved(Solution<'a>),
    Optimal(Solution<'a>),
    #[serde(rename = "solved")]
    Drawn {
        #[serde(flatten)]
        solution: Solution<'a>,
        seed: u64,
        uniform: bool,
    },
    Counted {
        count: String,
    },
    Unique(Solution<'a>),
    Multiple {
        #[serde(flatten)]
        first: Solution<'a>,
        other: Solution<'a>,
        differences: &'a [String],
    },
    None,
    Stopped {
        by: &'static str,
        #[serde(skip_serializing_if = "Option::is_none")]
        at_least: Option<String>,
        #[serde(flatten)]
        best: Option<Solution<'a>>,
    },
    Error {
        message: String,
    },
    /// It has no status, like all that `show` prints.
    #[serde(untagged)]
    Text {
        input: &'a str,
    },
    #[serde(untagged)]
    Link {
        link: &'a str,
    },
    /// It writes its own status.
    #[serde(untagged)]
    Explained(&'a Explanation),
    #[serde(untagged)]
    Redundant {
        #[serde(flatten)]
        ending: Ending,
        #[serde(flatten)]
        solution: Solution<'a>,
        redundant: &'a [SpareClue],
    },
    #[serde(untagged)]
    Generated {
        #[serde(flatten)]
        ending: Ending,
        input: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        link: Option<&'a str>,
        #[serde(flatten)]
        solution: Option<Solution<'a>>,
        seed: u64,
        minimal: bool,
    },
    #[serde(untagged)]
    NotGenerated {
        #[serde(flatten)]
        ending: Ending,
        message: String,
    },
}

/// The status of a finding that has the same keys however it ended.
#[derive(Serialize)]
#[serde(tag = "status", rename_all = "lowercase")]
enum Ending {
    Unique,
    None,
    Stopped { by: &'static str },
}

impl Ending {
    fn unique_unless(stop: Option<Stop>) -> Self {
        stop.map_or(Self::Unique, |why| Self::Stopped { by: limit_name(why) })
    }
}

#[derive(Serialize)]
struct Solution<'a> {
    answer: &'a str,
    values: Option<&'a Values>,
    #[serde(skip_serializing_if = "Option::is_none")]
    objective: Option<i64>,
}

impl Serialize for Report<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (instance, params) = (self.case.instance, self.case.params);
        let shard = self.shard.map(|ShardMark { part, fingerprint }| Shard {
            index: part.index(),
            of: part.of(),
            fingerprint: fingerprint.map(|fingerprint| format!("{fingerprint:016x}")),
        });
        Record { instance, params, status: status(&self.finding), shard, seconds: self.seconds }.serialize(serializer)
    }
}

fn status(finding: &Finding) -> Status<'_> {
    match finding {
        Finding::Solved(answer) => Status::Solved(solution(answer)),
        Finding::Optimal(answer) => Status::Optimal(solution(answer)),
        &Finding::Drawn { ref answer, seed, is_uniform } => {
            Status::Drawn { solution: solution(answer), seed, uniform: is_uniform }
        }
        Finding::Counted(count) => Status::Counted { count: count.to_string() },
        Finding::NoSolution | Finding::Checked(Verdict::None) => Status::None,
        Finding::Checked(Verdict::Unique(answer)) => Status::Unique(solution(answer)),
        Finding::Checked(Verdict::Multiple { first, other, places }) => {
            Status::Multiple { first: solution(first), other: solution(other), differences: places }
        }
        Finding::Stopped(why, progress) => {
            let by = limit_name(*why);
            match progress {
                Progress::AtLeast(count) => Status::Stopped { by, at_least: Some(count.to_string()), best: None },
                Progress::Best(answer) => Status::Stopped { by, at_least: None, best: Some(solution(answer)) },
            }
        }
        Finding::Text(input) => Status::Text { input },
        Finding::Link(link) => Status::Link { link },
        Finding::Unsolved(_) => Status::Error { message: "a picture is not written as JSON".into() },
        Finding::Explained(explanation) => Status::Explained(explanation),
        Finding::Redundant(found) => Status::Redundant {
            ending: Ending::unique_unless(found.stop),
            solution: solution(&found.answer),
            redundant: &found.clues,
        },
        Finding::Generated(puzzle) => Status::Generated {
            ending: Ending::unique_unless(puzzle.stop),
            input: &puzzle.text,
            link: puzzle.link.as_deref(),
            solution: puzzle.answer.as_ref().map(solution),
            seed: puzzle.seed,
            minimal: puzzle.is_minimal,
        },
        Finding::NotGenerated(reason, problem) => {
            let ending = match *reason {
                NoPuzzle::Impossible => Ending::None,
                NoPuzzle::GivenUp => Ending::Stopped { by: "attempts" },
                NoPuzzle::Stopped(why) => Ending::Stopped { by: limit_name(why) },
            };
            Status::NotGenerated { ending, message: problem.to_string() }
        }
        Finding::Failed(problem) => Status::Error { message: problem.to_string() },
    }
}

pub(super) fn limit_name(why: Stop) -> &'static str {
    match why {
        Stop::Time => "timeout",
        Stop::Memory => "memory",
        Stop::Cancelled => "interrupt",
    }
}

fn solution(answer: &Answer) -> Solution<'_> {
    Solution { answer: &answer.text, values: answer.values.as_ref(), objective: answer.objective }
}

/// Writes pairs as an object, in their order.
pub fn as_map<S: Serializer>(pairs: &[(impl Serialize, impl Serialize)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(key, value)| (key, value)))
}
