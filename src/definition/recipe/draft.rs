//! Running a recipe: from the start, or again from one step with a change at one spot.

use std::rc::Rc;
use std::sync::Arc;

use fastrand::Rng;

use super::{Action, Recipe, Step, Symmetry};
use crate::definition::Diagnostic;
use crate::definition::editing::clue_set::{Clue, ClueSet, clue_table};
use crate::definition::editing::unknowns::{Memory, Spot};
use crate::definition::eval::{Machine, World};
use crate::definition::fault::{At, Fault, Result};
use crate::definition::limits::area;
use crate::definition::phrases::visible;
use crate::definition::program::Program;
use crate::definition::program::params::Params;
use crate::definition::value::{Point, Value};
use crate::kernel::Limits;

/// The names that one step gave values to.
pub(super) type Made = Vec<(usize, Value)>;

/// What a step is run with.
pub(super) struct Turn<'t> {
    pub rng: &'t mut Rng,
    pub limits: &'t Limits,
    /// What it made the last time, if anything. It keeps as much of that as it can.
    pub earlier: &'t [(usize, Value)],
    /// Where it has to make a change.
    pub spot: Option<Point>,
    asked: Option<Symmetry>,
}

impl<'t> Turn<'t> {
    pub fn earlier(&self, global: usize) -> Option<&'t Value> {
        self.earlier.iter().find(|made| made.0 == global).map(|made| &made.1)
    }

    /// A symmetry that is asked for replaces a step's `own`, if it has one.
    pub fn symmetry(&self, own: Option<Symmetry>) -> Symmetry {
        own.map_or(Symmetry::None, |own| self.asked.unwrap_or(own))
    }
}

/// One run of a recipe: an instance with all its clues, which may have any number of solutions.
#[derive(Clone, Default)]
pub(crate) struct Draft {
    /// By step.
    made: Vec<Rc<Made>>,
    /// By step: the groups of clues that may be taken away.
    clues: Vec<Rc<Vec<Vec<Clue>>>>,
}

impl Draft {
    /// For each step that has any, the groups of clues that may be taken away, in random order.
    pub fn removable(&self, rng: &mut Rng) -> Vec<Vec<Vec<Clue>>> {
        let shuffled = |groups: &Rc<Vec<Vec<Clue>>>| {
            let mut groups = groups.to_vec();
            rng.shuffle(&mut groups);
            groups
        };
        self.clues.iter().filter(|groups| !groups.is_empty()).map(shuffled).collect()
    }

    pub fn has_removable(&self) -> bool {
        self.clues.iter().any(|groups| !groups.is_empty())
    }

    /// How many steps it has been through.
    pub fn steps(&self) -> usize {
        self.made.len()
    }

    /// The values that its steps gave to variables, which are meant to be its solution.
    pub fn intention(&self) -> Memory {
        Memory(self.made.iter().rev().flat_map(|made| made.iter().cloned()).collect())
    }
}

/// A draft that has no solution, or that ends at a step which found nothing.
pub(crate) struct Setback {
    pub draft: Draft,
    /// Where some rules clash, if that is known.
    pub spots: Vec<Spot>,
    pub diagnostic: Diagnostic,
    /// Whether no other random choices can help.
    pub is_final: bool,
}

/// What came of one step.
pub(super) enum Taken {
    Made(Made),
    /// Its rules have no solution, because of those at these places.
    Impossible(Vec<Spot>),
    /// A `Require` failed, and this is what it says.
    Refused(String),
    GivenUp,
}

pub(crate) struct Drafter<'d> {
    program: &'d Arc<Program>,
    recipe: &'d Recipe,
    /// The parameters that were set: the puzzle's, and the recipe's.
    own_params: Made,
    recipe_params: Made,
    symmetry: Option<Symmetry>,
    limits: Limits,
}

impl<'d> Drafter<'d> {
    pub(in crate::definition) fn new(
        program: &'d Arc<Program>,
        recipe: &'d Recipe,
        params: &[(String, String)],
        symmetry: Option<Symmetry>,
        limits: Limits,
    ) -> Result<Self> {
        if symmetry.is_some_and(|symmetry| symmetry != Symmetry::None)
            && !recipe.steps.iter().any(|step| step.action.takes_symmetry())
        {
            let refusal = Fault::new("the clues of this puzzle cannot be placed symmetrically").at(recipe.span);
            return Err(refusal.help("that needs a `Clues` step, or a step with a `symmetry`"));
        }
        let mut known = Params::default();
        recipe.params.iter().chain(program.params.iter()).for_each(|param| known.push(param.clone()));
        let is_recipes = |set: &(usize, Value)| recipe.params.iter().any(|param| param.global == set.0);
        let (recipe_params, own_params) = known.read(params)?.into_iter().partition(is_recipes);
        Ok(Self { program, recipe, own_params, recipe_params, symmetry, limits })
    }

    /// The steps that can be told to make a change.
    pub fn random_steps(&self) -> Vec<usize> {
        (0..self.recipe.steps.len()).filter(|&step| self.recipe.steps[step].action.is_random()).collect()
    }

    pub fn draft(&self, rng: &mut Rng) -> Result<Result<Draft, Setback>, Diagnostic> {
        self.run(&Draft::default(), 0, None, rng)
    }

    /// `draft`, with `step` changed at `spot` and the later steps changed no more than they have to be.
    pub fn revise(
        &self,
        draft: &Draft,
        step: usize,
        spot: Spot,
        rng: &mut Rng,
    ) -> Result<Result<Draft, Setback>, Diagnostic> {
        self.run(draft, step, Some(spot.0), rng)
    }

    /// A message that points at the recipe.
    pub fn diagnose(&self, message: &str) -> Diagnostic {
        self.program.sources.diagnose(Fault::new(message).at(self.recipe.span))
    }

    pub fn clue_set(&self, draft: &Draft) -> ClueSet {
        let is_input = |made: &&(usize, Value)| self.program.input.reads(made.0);
        let mut values: Made = draft.made.iter().rev().flat_map(|made| made.iter().filter(is_input).cloned()).collect();
        // The sort is stable, so the latest value of each name stays.
        values.sort_by_key(|made| made.0);
        values.dedup_by_key(|made| made.0);
        ClueSet::new(self.program, self.own_params.clone(), values)
    }

    fn run(
        &self,
        earlier: &Draft,
        first: usize,
        spot: Option<Point>,
        rng: &mut Rng,
    ) -> Result<Result<Draft, Setback>, Diagnostic> {
        let mut draft = Draft { made: earlier.made[..first].to_vec(), clues: earlier.clues[..first].to_vec() };
        for (number, step) in self.recipe.steps.iter().enumerate().skip(first) {
            let earlier = earlier.made.get(number).map_or(&[][..], |made| made);
            let (spot, asked) = (spot.filter(|_| number == first), self.symmetry);
            let turn = &mut Turn { rng, limits: &self.limits, earlier, spot, asked };
            let diagnose = |fault: Fault| self.program.sources.diagnose(fault.at(step.span));
            let is_first = || !self.recipe.steps[..number].iter().any(|earlier| earlier.action.is_random());
            let (message, spots, is_final) = match self.take(step, &mut draft, turn).map_err(diagnose)? {
                Taken::Made(made) => {
                    draft.made.push(made.into());
                    draft.clues.resize_with(number + 1, Rc::default);
                    continue;
                }
                Taken::Impossible(spots) => ("the rules of this step have no solution".into(), spots, is_first()),
                // With nothing random before it, the fault is in the parameters.
                Taken::Refused(says) if is_first() => return Err(diagnose(Fault::new(says))),
                Taken::Refused(says) => (says, Vec::new(), false),
                Taken::GivenUp => ("this step found nothing".into(), Vec::new(), false),
            };
            return Ok(Err(Setback { draft, spots, diagnostic: diagnose(Fault::new(message)), is_final }));
        }
        Ok(Ok(draft))
    }

    fn take(&self, step: &Step, draft: &mut Draft, turn: &mut Turn) -> Result<Taken> {
        let world = self.world(draft, matches!(&step.action, Action::Sketch(sketch) if sketch.is_whole));
        let machine = &mut Machine::new(&self.program.globals, &world, self.limits.clone());
        self.program.input.fill_in(machine);
        let made = match &step.action {
            Action::Sketch(sketch) => return sketch.run(self.program, machine, turn),
            Action::Clues(clues) => {
                let (made, groups) = clues.run(&self.program.input, machine, turn)?;
                draft.clues.push(groups.into());
                return Ok(Taken::Made(made));
            }
            Action::Require(that, says) => {
                let holds = machine.eval(that)?.is_true().at(that.span)?;
                return Ok(if holds { Taken::Made(Made::new()) } else { Taken::Refused(visible(says)) });
            }
            Action::Pick(pick) => pick.run(machine, turn)?,
            Action::Rooms(rooms) => rooms.run(machine, turn)?,
            Action::Let(global, node) => Some((*global, machine.eval(node)?.constant().at(node.span)?.clone())),
            Action::Param(global, default) => match self.recipe_params.iter().find(|set| set.0 == *global) {
                Some(set) => Some(set.clone()),
                None => Some((*global, machine.eval(default)?.constant().at(default.span)?.clone())),
            },
        };
        let Some((global, value)) = made else { return Ok(Taken::GivenUp) };
        if matches!(step.action, Action::Param(..)) {
            self.check_size(|other| if other == global { Some(&value) } else { world.get(other) })?;
        }
        Ok(Taken::Made(vec![(
            global,
            if self.program.input.reads_table(global) { clue_table(&value)? } else { value },
        )]))
    }

    /// Refuses a board that is too large before any step walks over it.
    fn check_size<'v>(&self, value_of: impl Fn(usize) -> Option<&'v Value>) -> Result<()> {
        let size = |name| value_of(self.program.globals.find(name)?)?.size().ok();
        size("height").zip(size("width")).map_or(Ok(()), |(height, width)| area(height, width).map(drop))
    }

    /// The world that the steps so far have made. Where the puzzle is to be solved, its variables are open again.
    fn world(&self, draft: &Draft, reopens: bool) -> World {
        let Program { globals, answers, helpers, .. } = &**self.program;
        let is_reopened = |global: &usize| reopens && (answers.contains(global) || helpers.contains(global));
        let world = World::new(globals);
        let made = draft.made.iter().rev().flat_map(|made| made.iter()).filter(|made| !is_reopened(&made.0));
        made.chain(&self.recipe_params)
            .chain(&self.own_params)
            .for_each(|(global, value)| world.set(*global, value.clone()));
        world
    }
}
