//! `deduce`, `hint`, `why` and `check --redundant`: from what the authoring layer finds to findings.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Inquiry;
use crate::authoring::{self, Deduction, Diagnosis, Effort, Grade, Premise, Solved, Step, Walk};
use crate::cli::input::Input;
use crate::definition::{Citation, Diagnostic, Drawing, InputClue, Source};
use crate::kernel::{Limits, Stop};
use crate::render::explanation::{Agreement, Cause, Clash, Explanation, Hint, Hints, Location};
use crate::render::{Answer, Finding, Redundancy, SpareClue};
use crate::solver::{Outcome, Solver, Stats, Verdict};

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Deduce(Effort),
    Hint { steps: usize },
    Why(Effort),
}

type Found = Result<Finding, Diagnostic>;

impl Inquiry<'_> {
    /// `stats` is set to what the searches did.
    pub fn explain(&self, tool: Tool, input: &Input, limits: &Limits, stats: &mut Stats) -> Found {
        let instance = self.instance;
        match tool {
            Tool::Deduce(effort) => {
                let terms = self.drawing.map_or(&[][..], Drawing::terms);
                let (deduction, stop) =
                    self.located(authoring::deduce_terms(instance, terms, effort, limits))?.into_parts();
                *stats = deduction.stats;
                self.agreement(deduction, stop)
            }
            Tool::Hint { steps } => {
                let (walk, stop) = self.located(authoring::hints(instance, steps, limits))?.into_parts();
                *stats = walk.stats;
                self.hints(walk, stop)
            }
            Tool::Why(effort) => {
                let (diagnosis, stop) = self.located(authoring::why(instance, effort, limits))?.into_parts();
                *stats = diagnosis.stats;
                self.clash(diagnosis, stop, input)
            }
        }
    }

    pub fn redundant(&self, solver: &mut Solver, input: &Input, limits: &Limits) -> Found {
        let solution = match self.located(solver.check())? {
            Outcome::Complete(Verdict::Unique(solution)) => solution,
            other => return self.verdict(other),
        };
        let (answer, (clue_set, groups)) = (self.answer(&solution)?, self.instance.clue_set());
        let solved = Solved { clue_set: &clue_set, instance: self.instance, solution: &solution, groups: &groups };
        let (clues, stop) = authoring::spare_clues(solved, limits)?.into_parts();
        let cells: Vec<(i64, i64)> = clues.iter().filter_map(|clue| clue.point).collect();
        let picture = self.drawing.map(|drawing| drawing.highlighted(&cells, &[]));
        let spare = |InputClue { name, value, source, range, .. }| {
            let Location { line, column, .. } = locate_clue((source, range), input);
            SpareClue { name, value, line, column }
        };
        let clues = clues.into_iter().map(spare).collect();
        let has_optional_clues = !groups.is_empty();
        Ok(Finding::Redundant(Box::new(Redundancy { answer, clues, has_optional_clues, picture, stop })))
    }

    fn agreement(&self, Deduction { verdict, facts, inexact, terms, .. }: Deduction, stop: Option<Stop>) -> Found {
        if stop.is_some() || verdict == Verdict::None {
            return Ok(unexplained(&verdict, stop));
        }
        let inexact = inexact.into_iter().map(|position| facts[position].place()).collect();
        let answer = self.only_answer(&verdict)?;
        let picture = self.drawing.filter(|_| answer.is_none()).map(|drawing| drawing.partial(&terms));
        Ok(Explanation::Agreed(Agreement { answer, facts, inexact, picture }).into())
    }

    fn hints(&self, walk: Walk, stop: Option<Stop>) -> Found {
        if walk.steps.is_empty() && walk.grade.is_none() {
            return Ok(unexplained(&walk.verdict, stop));
        }
        let answer = if walk.grade.is_some() { self.only_answer(&walk.verdict)? } else { None };
        let picture = self.drawing.filter(|_| answer.is_none()).map(|drawing| walk.picture(self.instance, drawing));
        let hint = |Step { grade, concludes, supposes, rules, facts }| {
            let mut seen = FxHashSet::default();
            let rules = rules.into_iter().map(|(_, says)| says).filter(|says| seen.insert(says.clone())).collect();
            Hint { grade: grade.name(), concludes, supposes, rules, facts }
        };
        let hints = Hints {
            is_unique: matches!(walk.verdict, Verdict::Unique(_)),
            steps: walk.steps.into_iter().map(hint).collect(),
            grade: walk.grade.map(Grade::name),
            answer,
            stop,
            picture,
        };
        Ok(Explanation::Hints(hints).into())
    }

    fn clash(&self, Diagnosis { solution, clash, .. }: Diagnosis, stop: Option<Stop>, input: &Input) -> Found {
        if let Some(solution) = solution {
            return Ok(Explanation::Solvable(self.answer(&solution)?).into());
        }
        let Some(clash) = clash else { return Ok(unexplained(&Verdict::None, stop)) };
        let picture = self.drawing.map(|drawing| clash.picture(self.instance, drawing));
        let cause = |(position, Citation { says, definition, clue, .. })| Cause {
            kind: match clash.premises.get(position) {
                Some(Premise::Given(_)) => "given",
                Some(Premise::Rule(_)) => "rule",
                None => "variable",
            },
            says,
            definition: locate(definition),
            clue: clue.map(|clue| locate_clue(clue, input)),
        };
        let causes = clash.citations.into_iter().enumerate().map(cause).collect();
        Ok(Explanation::Clash(Clash { causes, is_minimal: clash.is_minimal, stop, picture }).into())
    }

    fn only_answer(&self, verdict: &Verdict) -> Result<Option<Answer>, Diagnostic> {
        if let Verdict::Unique(solution) = verdict { self.answer(solution).map(Some) } else { Ok(None) }
    }
}

/// What is left to say where there is no solution, or a stop came before anything else was known.
fn unexplained(seen: &Verdict, stop: Option<Stop>) -> Finding {
    let solutions = match seen {
        Verdict::None => 0,
        Verdict::Unique(_) => 1,
        Verdict::Multiple(..) => 2,
    };
    stop.map_or_else(|| Explanation::Unsolvable.into(), |why| Finding::stopped(why, solutions))
}

fn locate((source, range): (Source, Range<usize>)) -> Location {
    let (line, column) = source.line_and_column(range.start);
    Location { file: source.name().into(), line, column }
}

/// Under `--lines`, the instance's text is one line of its file.
fn locate_clue(clue: (Source, Range<usize>), input: &Input) -> Location {
    let location = locate(clue);
    Location { line: input.line.unwrap_or(location.line), ..location }
}
