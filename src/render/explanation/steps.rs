//! Hints as text.

use super::{Hint, Hints};
use crate::definition::{Fact, counted};

/// Nobody reads a longer list. JSON has it all.
const MOST_RULES: usize = 12;
const MOST_FACTS: usize = 24;

impl Hints {
    pub(super) fn text(&self) -> String {
        self.steps.iter().zip(1..).map(|(step, number)| step.text(number)).collect::<Vec<_>>().join("\n")
    }

    pub(super) fn ending(&self) -> String {
        let count = counted(self.steps.len(), "step");
        match (self.stop, self.grade, self.is_unique) {
            (Some(why), ..) => format!("at least {count} (stopped by {why})"),
            (_, Some(grade), true) => format!("{grade}: solved in {count}{}", self.tally()),
            (_, Some(grade), false) => {
                let so_far = if self.steps.is_empty() { String::new() } else { format!("{grade} so far, and ") };
                format!(
                    "{so_far}nothing more is forced: there are several solutions, and `pleiad deduce` shows where they differ"
                )
            }
            (_, None, _) => String::new(),
        }
    }

    /// How many steps there are of each grade, if there are several grades.
    fn tally(&self) -> String {
        let mut counts: Vec<(&str, usize)> = Vec::new();
        for step in &self.steps {
            match counts.iter_mut().find(|(grade, _)| *grade == step.grade) {
                Some((_, count)) => *count += 1,
                None => counts.push((step.grade, 1)),
            }
        }
        let counts: Vec<String> = counts.iter().map(|(grade, count)| format!("{count} {grade}")).collect();
        if counts.len() > 1 { format!(" ({})", counts.join(", ")) } else { String::new() }
    }
}

impl Hint {
    fn text(&self, number: usize) -> String {
        let label = format!("{number}. ");
        let mut lines = vec![Fact::sentences(&self.concludes).join("; ")];
        lines.push(format!(
            "{}: {}",
            self.grade,
            match (&self.supposes, &self.rules[..]) {
                (None, []) => "by definition".into(),
                (None, [only]) => only.clone(),
                (None, _) => "these rules force it".into(),
                (Some(supposed), []) => format!("it cannot be that {supposed}, by definition"),
                (Some(supposed), [_]) => format!("if {supposed}, this rule fails"),
                (Some(supposed), _) => format!("if {supposed}, these rules clash"),
            }
        ));
        if self.rules.len() > 1 || self.supposes.is_some() {
            lines.extend(self.rules.iter().take(MOST_RULES).map(|rule| format!("- {rule}")));
            lines.extend(rest(self.rules.len(), MOST_RULES, "more rule").map(|rest| format!("- {rest}")));
        }
        let mut known = Fact::sentences(self.facts.iter().take(MOST_FACTS));
        known.extend(rest(self.facts.len(), MOST_FACTS, "more fact"));
        lines.extend((!known.is_empty()).then(|| format!("known: {}", known.join("; "))));
        let indent = format!("\n{}", " ".repeat(label.len()));
        label + &lines.join(&indent)
    }
}

fn rest(count: usize, listed: usize, noun: &str) -> Option<String> {
    (count > listed).then(|| format!("and {}", counted(count - listed, noun)))
}
