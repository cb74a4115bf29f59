//! What was found out about one instance.

use num_bigint::BigUint;

use super::explanation::Explanation;
use super::{NewPuzzle, NoPuzzle, Problem, Redundancy};
use crate::definition::Values;
use crate::kernel::Stop;
use crate::picture::Picture;
use crate::solver::Part;

/// One unit of output: a line of JSON, or a block of text.
pub struct Report<'a> {
    pub case: Case<'a>,
    pub finding: Finding,
    pub shard: Option<ShardMark>,
    pub seconds: f64,
}

/// Says that a finding is about one part of the solutions.
#[derive(Clone, Copy)]
pub struct ShardMark {
    pub part: Part,
    /// Absent if the run ended before the model was split.
    pub fingerprint: Option<u64>,
}

/// What tells the members of a batch apart.
#[derive(Clone, Copy, Default)]
pub struct Case<'a> {
    /// The instance's file, and under `--lines` its line.
    pub instance: Option<&'a str>,
    /// The value of each parameter that runs over a range.
    pub params: &'a [(&'a str, i64)],
}

impl Case<'_> {
    /// Such as `board.txt n=4`; empty when there is nothing to tell.
    pub fn label(&self) -> String {
        let params = self.params.iter().map(|(name, value)| format!("{name}={value}"));
        self.instance.map(String::from).into_iter().chain(params).collect::<Vec<_>>().join(" ")
    }
}

pub enum Finding {
    Solved(Answer),
    Optimal(Answer),
    Drawn {
        answer: Answer,
        seed: u64,
        is_uniform: bool,
    },
    /// The puzzle as it is set.
    Unsolved(Picture),
    /// The instance, in the form of the definition's `input`.
    Text(String),
    /// The instance, as a URL.
    Link(String),
    NoSolution,
    Counted(BigUint),
    Checked(Verdict),
    Explained(Box<Explanation>),
    Redundant(Box<Redundancy>),
    Generated(Box<NewPuzzle>),
    NotGenerated(NoPuzzle, Problem),
    Stopped(Stop, Progress),
    Failed(Problem),
}

impl Finding {
    /// A stop after `found` solutions.
    pub fn stopped(why: Stop, found: u64) -> Self {
        Self::Stopped(why, Progress::AtLeast(found.into()))
    }

    /// The limit that cut it short, if one did.
    pub fn stop(&self) -> Option<Stop> {
        match self {
            Self::Stopped(why, _) => Some(*why),
            Self::Explained(explanation) => explanation.stop(),
            Self::Redundant(redundancy) => redundancy.stop,
            Self::Generated(puzzle) => puzzle.stop,
            _ => None,
        }
    }
}

impl From<Explanation> for Finding {
    fn from(explanation: Explanation) -> Self {
        Self::Explained(Box::new(explanation))
    }
}

pub enum Verdict {
    None,
    Unique(Answer),
    /// Two solutions, and the names of the variables in which they differ.
    Multiple {
        first: Answer,
        other: Answer,
        places: Vec<String>,
    },
}

/// What a stopped search had established.
pub enum Progress {
    /// A lower bound on the number of solutions.
    AtLeast(BigUint),
    /// A solution that may not be the best.
    Best(Answer),
}

/// One solution.
pub struct Answer {
    /// As the definition's `output` prints it.
    pub text: String,
    /// Left out where nothing shows them, because they cost as much as the text.
    pub values: Option<Values>,
    /// Made only if it is to be shown, which it then is in place of the text.
    pub picture: Option<Box<Picture>>,
    pub objective: Option<i64>,
}
