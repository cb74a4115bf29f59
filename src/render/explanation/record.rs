//! Explanations as JSON.

use serde::{Serialize, Serializer};

use super::{Agreement, Cause, Clash, Explanation, Hint, Hints};
use crate::definition::{Fact, Values};
use crate::render::json::limit_name;

#[derive(Default, Serialize)]
struct Record<'a> {
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    by: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    answer: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    values: Option<Values>,
    #[serde(skip_serializing_if = "Option::is_none")]
    candidates: Option<Values>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    inexact: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    grade: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<&'a [Hint]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    clash: Option<&'a [Cause]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    minimal: Option<bool>,
}

impl Serialize for Explanation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let verdict = |is_unique| if is_unique { "unique" } else { "multiple" };
        let mut record = match self {
            Self::Unsolvable => Record { status: "none", ..Record::default() },
            Self::Solvable(_) => Record { status: "solved", ..Record::default() },
            Self::Agreed(Agreement { answer, facts, inexact, .. }) => {
                let (values, candidates) = (Some(Fact::settled(facts)), Some(Fact::candidates(facts)));
                Record { status: verdict(answer.is_some()), values, candidates, inexact, ..Record::default() }
            }
            Self::Hints(Hints { is_unique, steps, grade, .. }) => {
                Record { status: verdict(*is_unique), grade: *grade, steps: Some(steps), ..Record::default() }
            }
            Self::Clash(Clash { causes, is_minimal, .. }) => {
                Record { status: "none", clash: Some(causes), minimal: Some(*is_minimal), ..Record::default() }
            }
        };
        if let Some(answer) = self.answer() {
            (record.answer, record.values) = (Some(answer.text.as_str()), answer.values.clone());
        }
        if let Some(why) = self.stop() {
            (record.status, record.by) = ("stopped", Some(limit_name(why)));
        }
        record.serialize(serializer)
    }
}
