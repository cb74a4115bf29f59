//! From one instance's text to all that is printed about it. Any thread can do this.

use std::time::{Duration, Instant};
use std::{io, iter};

use xxhash_rust::xxh3::Xxh3;

use super::overtime::Overtime;
use crate::cli::args::{Format, Job};
use crate::cli::console::{Entry, Prepared};
use crate::cli::input::Input;
use crate::cli::interrupt::Interrupt;
use crate::cli::params::{Choice, Params};
use crate::cli::question::{Inquiry, Question};
use crate::definition::{Definition, Diagnostic, Drawing, Instance};
use crate::kernel::{Limits, Stop};
use crate::render::{Case, Finding, Problem, Report, ShardMark, text};
use crate::solver::{Shard, Snapshot, Solver, Stats};

/// One instance under one choice of parameters.
pub struct Request<'a> {
    input: Input,
    name: Option<String>,
    choice: Choice<'a>,
}

impl<'a> Request<'a> {
    /// One for each choice of `params`, or one in all if the input could not be read.
    pub fn each(mut input: Input, params: &Params<'a>) -> impl Iterator<Item = Self> {
        let is_readable = input.source.is_ok();
        params.choices().take(if is_readable { usize::MAX } else { 1 }).map(move |choice| {
            let choice = if is_readable { choice } else { Vec::new() };
            let request = Self { input: input.clone(), name: input.name(), choice };
            input.reading = Duration::ZERO;
            request
        })
    }

    fn case(&self) -> Case<'_> {
        Case { instance: self.name.as_deref(), params: &self.choice }
    }

    /// When its clock would have started, had it been read just now.
    pub fn start_clock(&self) -> Instant {
        let now = Instant::now();
        now.checked_sub(self.input.reading).unwrap_or(now)
    }
}

/// What one attempt at a request may use.
pub struct Means<'a> {
    pub started: Instant,
    pub limits: Limits,
    pub threads: usize,
    /// Whether entries are printed as they come. If not, a stream of solutions is declined.
    pub is_live: bool,
    pub watch: &'a (dyn Fn(&Snapshot) + Sync),
}

/// How an attempt ended.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Answered,
    Stopped(Stop),
    Declined,
}

pub struct Examiner<'a> {
    pub definition: &'a Definition,
    pub job: &'a Job,
    pub question: Question,
    pub params: &'a Params<'a>,
    pub interrupt: &'a Interrupt,
    pub format: Format,
    pub is_batch: bool,
    /// The time that parsing the definition took, as far as that counts towards an instance's limit.
    pub opening: Duration,
    /// Whether nothing is lost by ending the process while an instance loads.
    pub may_exit: bool,
}

impl Examiner<'_> {
    pub fn limits(&self, started: Instant) -> Limits {
        self.job.search.limits(started.checked_sub(self.opening).unwrap_or(started), self.interrupt)
    }

    pub fn answer(
        &self,
        request: &Request,
        means: Means,
        print: &mut dyn FnMut(Entry) -> io::Result<()>,
    ) -> io::Result<Ending> {
        let Means { started, limits, threads, is_live, watch } = means;
        let report =
            |result: Result<Finding, Diagnostic>, fingerprint, print: &mut dyn FnMut(Entry) -> io::Result<()>| {
                let finding = result.unwrap_or_else(|diagnostic| match diagnostic.stopped() {
                    Some(why) => Finding::stopped(why, 0),
                    None => Finding::Failed(self.problem(diagnostic, request)),
                });
                let ending = finding.stop().map_or(Ending::Answered, Ending::Stopped);
                let shard = self.job.shard.map(|part| ShardMark { part, fingerprint });
                let report = Report { case: request.case(), finding, shard, seconds: started.elapsed().as_secs_f64() };
                print(Entry::Result(Prepared::new(report, self.format)?)).map(|()| ending)
            };

        let settings = self.params.settings(&request.choice);
        let load = |source: Option<_>| self.definition.instantiate(&settings, source.as_ref(), &limits);
        let overtime = Overtime { started, format: self.format, case: request.case(), shard: self.job.shard };
        let deadline = limits.deadline.filter(|_| self.may_exit);
        let instance = match overtime.guard(deadline, || request.input.source.clone().and_then(load)) {
            Ok(instance) => instance,
            Err(diagnostic) => return report(Err(diagnostic), None, print),
        };
        if !is_live && self.question.is_listing(instance.goal()) {
            return Ok(Ending::Declined);
        }
        let idle_rules = if matches!(self.question, Question::Check | Question::Redundant) {
            instance.idle_rules()
        } else {
            Vec::new()
        };
        for warning in instance.stray_texts().into_iter().chain(idle_rules) {
            print(Entry::Warning { key: warning.to_string(), problem: self.problem(warning, request) })?;
        }

        match self.question {
            Question::Text => return report(instance.text().map(Finding::Text), None, print),
            Question::Link => return report(instance.link().map(Finding::Link), None, print),
            _ => {}
        }
        let drawing = match self.drawing(&instance, &limits) {
            Ok(Some(drawing)) if self.question == Question::Show && self.job.shard.is_none() => {
                return report(Ok(Finding::Unsolved(drawing.unsolved())), None, print);
            }
            Ok(drawing) => drawing,
            Err(diagnostic) => return report(Err(diagnostic), None, print),
        };

        let loaded = Instant::now();
        let solver = Solver::new(instance.model()).limits(limits.clone()).method(self.job.search.method);
        let mut solver = solver.threads(threads).on_progress(watch);
        let shard = match self.shard(&instance, &solver) {
            Ok(shard) => shard,
            Err(diagnostic) => return report(Err(diagnostic), None, print),
        };
        let fingerprint = shard.as_ref().map(|shard| self.fingerprint(&instance, &settings, shard));
        let inquiry = Inquiry {
            instance: &instance,
            shard: shard.as_ref(),
            with_values: self.format == Format::Json,
            drawing: drawing.as_ref(),
        };
        let (mut ending, mut own_stats) = (Ending::Answered, None);
        let findings = match self.question {
            Question::Explain(tool) => {
                Box::new(iter::once(inquiry.explain(tool, &request.input, &limits, own_stats.insert(Stats::default()))))
            }
            Question::Redundant => Box::new(iter::once(inquiry.redundant(&mut solver, &request.input, &limits))),
            question => inquiry.ask(question, &mut solver),
        };
        for finding in findings {
            let is_skewed = matches!(finding, Ok(Finding::Drawn { is_uniform: false, .. }));
            ending = report(finding, fingerprint, print)?;
            if is_skewed {
                print(self.remark(request, text::NOT_UNIFORM))?;
            }
        }
        if self.job.stats {
            let stats = own_stats.unwrap_or_else(|| solver.stats());
            print(self.remark(request, &text::stats(&stats, loaded - started, loaded.elapsed())))?;
        }
        Ok(ending)
    }

    fn drawing<'i>(&self, instance: &'i Instance, limits: &Limits) -> Result<Option<Drawing<'i>>, Diagnostic> {
        if self.format.draws() && self.question.is_counting(instance.goal()) {
            return Err(self.format.refusal("this puzzle's goal is a count, which"));
        }
        self.format.draws().then(|| instance.drawing(limits)).transpose()
    }

    fn shard(&self, instance: &Instance, solver: &Solver) -> Result<Option<Shard>, Diagnostic> {
        let Some(part) = self.job.shard else { return Ok(None) };
        if !self.question.is_listing(instance.goal()) && !self.question.is_counting(instance.goal()) {
            let refusal = Diagnostic::new("only a count, or a list of all solutions, can be split with --shard");
            return Err(refusal.with_help("use `pleiad count` or `pleiad solve --all`"));
        }
        solver.shard(part).map(Some).map_err(|error| instance.locate(error))
    }

    /// The shard's own fingerprint cannot see the numbers in a rule, so this takes in all the text that made the model.
    fn fingerprint(&self, instance: &Instance, settings: &[(String, String)], shard: &Shard) -> u64 {
        let values = self.definition.params().map(|(name, default)| {
            settings.iter().rfind(|setting| setting.0 == name).map_or(default, |setting| &setting.1).trim()
        });
        let texts = instance.sources().map(|source| source.text().trim_end());
        let mut hasher = Xxh3::with_seed(shard.fingerprint());
        for text in [env!("CARGO_PKG_VERSION")].into_iter().chain(values).chain(texts) {
            hasher.update(&(text.len() as u64).to_le_bytes());
            hasher.update(text.as_bytes());
        }
        hasher.digest()
    }

    /// The diagnostic, made to say which member of the batch it is about.
    fn problem(&self, diagnostic: Diagnostic, request: &Request) -> Problem {
        let (mut problem, input, case) = (Problem::from(diagnostic), &request.input, request.case());
        if let (Some(file), Some(line)) = (&input.file, input.line) {
            problem.move_to_line(file, line);
        }
        let names_itself = input.source.is_err() || input.file.as_ref().is_some_and(|file| problem.is_in(file));
        let label = Case { instance: case.instance.filter(|_| self.is_batch && !names_itself), ..case }.label();
        if !label.is_empty() {
            problem.set_note(format!("for {label}"));
        }
        problem
    }

    fn remark(&self, request: &Request, text: &str) -> Entry {
        Entry::Remark(self.heading(request) + text)
    }

    /// Such as `board.txt n=4: `; empty outside a batch.
    pub fn heading(&self, request: &Request) -> String {
        let case = request.case();
        let label = Case { instance: case.instance.filter(|_| self.is_batch), ..case }.label();
        if label.is_empty() { label } else { label + ": " }
    }
}
