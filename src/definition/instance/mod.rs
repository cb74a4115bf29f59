//! One instance of a puzzle: its model, and the way back from the model to the definition's terms.

pub(super) mod answers;
pub(super) mod slips;

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::de::DeserializeOwned;

use super::budget::Budget;
use super::editing::unknowns::Unknowns;
use super::eval::{Machine, World};
use super::fault::{Fault, Result, Sources, fail};
use super::input::Clues;
use super::limits::INSTANCE_BYTES;
use super::plugin::Host;
use super::program::Program;
use super::program::goal::Aim;
use super::program::output;
use super::program::rule::Rule;
use super::program::variables::Builder;
use super::value::Value;
use super::{Diagnostic, Source, Values, link};
use crate::kernel::{IntVar, Limits};
use crate::model::{Error, Goal, Model, Solution};

/// A definition with its parameters and its input.
///
/// It stays on the thread that made it. Other threads may share its [`model`](Self::model).
pub struct Instance {
    pub(super) program: Arc<Program>,
    pub(super) sources: Sources,
    pub(super) world: World,
    pub(super) built: Built,
    /// Those that it was loaded within.
    pub(super) limits: Limits,
    /// By rule: the local names under each of its first bindings, as far as they have been asked for.
    replayed: RefCell<FxHashMap<usize, Vec<Box<[Value]>>>>,
}

pub(super) struct Built {
    pub(super) builder: Builder,
    goal: Goal,
    /// How much work it took.
    work: usize,
    /// For each rule, how many constraints there were after it, and whether its `each` matched anything.
    pub(super) rules: Vec<(usize, bool)>,
    /// For each constraint, which binding of its rule's `each` made it. That is enough to find the names again.
    pub(super) bindings: Vec<u32>,
}

/// A variable that the instance fixes, through `given`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Given {
    /// As in `digit[(0, 4)]`.
    pub name: String,
    /// The variable. For a `OneOf`, the Boolean of the given value.
    pub variable: IntVar,
    /// What it is fixed to.
    pub value: i64,
}

impl Instance {
    pub(super) fn new(
        program: &Arc<Program>,
        params: &[(usize, Value)],
        input: Option<&Source>,
        limits: &Limits,
    ) -> Result<Self, Diagnostic> {
        let mut sources = program.sources.clone();
        let loaded = read(program, params, input, &mut sources, limits).and_then(|(world, clues)| {
            let mut machine = Machine::new(&program.globals, &world, limits.clone());
            machine.builder.clues = clues;
            Ok((build(program, machine, &sources)?, world))
        });
        let (built, world) = loaded.map_err(|fault| sources.diagnose(fault))?;
        Ok(Self {
            program: program.clone(),
            sources,
            world,
            built,
            limits: limits.clone(),
            replayed: RefCell::default(),
        })
    }

    /// The variables and the constraints.
    pub fn model(&self) -> &Model {
        &self.built.builder.model
    }

    /// The model, to add constraints of your own to it. [`lookup`](Self::lookup) gives its variables.
    pub fn model_mut(&mut self) -> &mut Model {
        &mut self.built.builder.model
    }

    /// What the definition calls `name`: variables, a parameter, a part of the input or a `define`.
    ///
    /// `T` may be any type that a field of a [plugin](super::Registry::constraint) may have.
    ///
    /// ```
    /// use pleiad::prelude::*;
    ///
    /// let definition = Definition::open(&Registry::standard(), "seven-princesses")?;
    /// let seats = Source::new("seats", "SSYY\nYSSY\n");
    /// let mut instance = definition.instantiate(&[], Some(&seats), &Limits::default())?;
    /// let chosen: Vec<BoolVar> = instance.lookup("chosen")?;
    /// instance.model_mut().require(chosen[3] & chosen[4]);
    /// assert_eq!(Solver::new(instance.model()).count()?.complete(), Some(2u32.into()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn lookup<T: DeserializeOwned>(&mut self, name: &str) -> Result<T, Diagnostic> {
        let globals = &self.program.globals;
        let Some(global) = globals.find(name).filter(|&global| globals[global].arity.is_none()) else {
            return Err(self.sources.diagnose(Fault::unknown("name", name, globals.names(false))));
        };
        let mut machine = Machine::new(globals, &self.world, Limits::default());
        std::mem::swap(&mut machine.builder, &mut self.built.builder);
        let read = machine.global(global).and_then(|value| Host::new(&mut machine, Some(true.into())).read(value));
        self.built.builder = machine.builder;
        read.map_err(|fault| self.sources.diagnose(fault.at(globals[global].span)))
    }

    /// The texts that it was made from: the definition, those that it extends, and the input.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.sources.iter()
    }

    /// The instance in the form of the definition's `input`, whatever it was read from. Every line ends in `\n`.
    pub fn text(&self) -> Result<String, Diagnostic> {
        let text = if self.program.input.is_taken() {
            self.program.input.write(&mut self.writing_machine())
        } else {
            Ok(String::new())
        };
        text.map_err(|fault| self.sources.diagnose(fault))
    }

    /// What the definition asks for.
    pub fn goal(&self) -> &Goal {
        &self.built.goal
    }

    /// A machine to write an answer or a `says` with. One that was found in time has to be written, so the limits apply only
    /// once that has taken more work than loading did.
    pub(super) fn writing_machine(&self) -> Machine<'_> {
        const SURELY_QUICK: usize = 1 << 21;
        let budget = Budget::new(self.limits.clone(), SURELY_QUICK + self.built.work);
        Machine::with_budget(&self.program.globals, &self.world, budget)
    }

    /// A machine with no limit on time, for work that loading has done once already.
    pub(super) fn machine(&self) -> Machine<'_> {
        Machine::new(&self.program.globals, &self.world, Limits::default())
    }

    /// Runs `run` with each variable a constant.
    pub(super) fn evaluate<T>(&self, machine: Machine, solution: &Solution, run: impl FnOnce(&mut Machine) -> T) -> T {
        let (scratch, mut machine) = (World::new(&self.program.globals), machine);
        machine.take_solution(solution, &scratch);
        run(&mut machine)
    }

    /// A solution of the model as the definition's `output` prints it. Every line ends in `\n`.
    ///
    /// An `output` that takes far more work than the rules did is held to the limits that the instance was loaded within.
    pub fn answer(&self, solution: &Solution) -> Result<String, Diagnostic> {
        let mut text = String::new();
        let written = self.evaluate(self.writing_machine(), solution, |machine| match &self.program.output {
            Some(sections) => sections.iter().try_for_each(|section| section.write(machine, &mut text)),
            None => output::write_default(&self.program.answers, machine, &mut text),
        });
        written.map(|()| text).map_err(|fault| self.sources.diagnose(fault))
    }

    /// The answer variables in a solution of the model.
    pub fn values(&self, solution: &Solution) -> Values {
        self.evaluate(self.machine(), solution, |machine| {
            let named = |&global: &usize| {
                (machine.globals[global].name.clone(), machine.global(global).cloned().unwrap_or_default())
            };
            Values(self.program.answers.iter().map(named).collect())
        })
    }

    /// The rule that made a constraint, and a machine with the names of its `each` bound as they were then.
    pub(super) fn origin(&self, constraint: usize) -> Option<(&Rule, Machine<'_>)> {
        let position = self.built.rules.partition_point(|&(end, _)| end <= constraint);
        let (rule, binding) = (self.program.rules.get(position)?, *self.built.bindings.get(constraint)? as usize);
        let (mut machine, mut replayed) = (self.writing_machine(), self.replayed.borrow_mut());
        let known = replayed.entry(position).or_default();
        if binding >= known.len() {
            // Going twice as far as is needed keeps the cost of asking for every binding linear.
            *known = rule.first_bindings(2 * binding + 1, &mut machine);
        }
        machine.set_locals(known.get(binding)?);
        Some((rule, machine))
    }

    /// What the constraint numbered `constraint` asks for: its rule's `says`, or else the rule's name
    /// and bindings. A `says` that mentions variables needs a solution.
    pub fn says(&self, constraint: usize, solution: Option<&Solution>) -> String {
        let scratch = World::new(&self.program.globals);
        let Some((rule, mut machine)) = self.origin(constraint) else { return format!("constraint {constraint}") };
        solution.into_iter().for_each(|solution| machine.take_solution(solution, &scratch));
        rule.sentence(&mut machine)
    }

    /// Points an error from the solver at the rule, or the objective, that it is about.
    pub fn locate(&self, error: Error) -> Diagnostic {
        if let Error::Stopped(why) = error {
            return why.into();
        }
        let fault = || Fault::new(error.to_string());
        self.sources.diagnose(match error.constraint().and_then(|constraint| self.origin(constraint)) {
            Some((rule, machine)) => rule.blame(fault().at(rule.span), &machine, &self.built.builder.clues),
            None if error.constraint().is_some() => fault(),
            None => {
                let mut others =
                    self.program.goal.objective().into_iter().chain(self.program.search.iter().map(|hint| &hint.on));
                others.next().map_or_else(fault, |node| fault().at(node.span))
            }
        })
    }

    /// Its answer variables, by name and key.
    pub(crate) fn unknowns(&self) -> Unknowns<'_> {
        Unknowns::new(&self.program.globals, &self.world, &self.program.answers)
    }

    /// The variables that `given` fixed, in the order in which the model did.
    pub fn givens(&self) -> impl Iterator<Item = Given> {
        self.built.builder.givens.iter().map(|fixing| {
            let name = answers::variable(&self.program.globals[fixing.global].name, fixing.key.as_ref());
            Given { name, variable: fixing.variable, value: fixing.value }
        })
    }
}

impl std::fmt::Debug for Instance {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("Instance")
            .field("constraints", &self.model().constraint_count())
            .finish_non_exhaustive()
    }
}

/// The world in which the parameters and the input have their values.
fn read(
    program: &Program,
    params: &[(usize, Value)],
    input: Option<&Source>,
    sources: &mut Sources,
    limits: &Limits,
) -> Result<(World, Clues)> {
    let new_world = || {
        let world = World::new(&program.globals);
        params.iter().for_each(|(global, value)| world.set(*global, value.clone()));
        world
    };
    match input {
        None if program.input.is_taken() => fail!("this puzzle needs an instance"),
        None => Ok((new_world(), Clues::default())),
        Some(source) => {
            INSTANCE_BYTES.check(source.text().len())?;
            link::read_instance(program, source.text(), sources.add(source), new_world, limits)
        }
    }
}

fn build(program: &Program, mut machine: Machine, sources: &Sources) -> Result<Built> {
    machine.builder.expected = [&program.answers[..], &program.helpers].concat();
    for &global in program.answers.iter().chain(&program.helpers) {
        machine.global(global)?;
    }
    // A board that only the output uses has to be sound too.
    machine.board_if_any()?;
    check_order(program, &machine.builder.declared)?;
    let (mut rules, mut bindings) = (Vec::with_capacity(program.rules.len()), Vec::new());
    for rule in &program.rules {
        let matched = rule.apply(&mut machine, sources, &mut bindings)? > 0;
        rules.push((bindings.len(), matched));
    }
    for hint in &program.search {
        let branch = hint.evaluate(&mut machine)?;
        machine.builder.model.branch(branch);
    }
    let goal = program.goal.evaluate(&mut machine)?;
    Ok(Built { work: machine.budget.work(), builder: machine.builder, goal, rules, bindings })
}

/// `First` goes by the order in which variables are made, and one is made early if another is declared in its terms.
fn check_order(program: &Program, declared: &[usize]) -> Result<()> {
    if !matches!(program.goal, Aim::First) {
        return Ok(());
    }
    let helpers: FxHashSet<&usize> = program.helpers.iter().collect();
    let made = declared.iter().filter(|global| !helpers.contains(global));
    match program.answers.iter().zip(made).find(|(wanted, made)| wanted != made) {
        Some((&wanted, &made)) => {
            let (wanted, made) = (&program.globals[wanted], &program.globals[made]);
            fail!(at made.span, "with the goal `First`, `{}` has to be declared before `{}`, which needs it", made.name, wanted.name)
        }
        None => Ok(()),
    }
}
