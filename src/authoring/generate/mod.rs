//! New instances with exactly one solution: draft, repair, and then erase the clues that can be spared.

mod ambiguity;
mod repair;

use fastrand::Rng;

use super::Grade;
use super::uniqueness::eraser::{Eraser, Need, Solved};
use super::uniqueness::probe::Probe;
use crate::definition::{Clue, ClueSet, Definition, Diagnostic, Drafter, Instance, Memory, Symmetry};
use crate::kernel::Limits;
use crate::model::Solution;
use crate::solver::{Assuming, Outcome, Solver, Verdict};
use repair::{Repairer, Trial, graded};

/// It gives up after so many drafts, or so many with a solution that it could not make into the puzzle that was asked for.
const MOST_DRAFTS: usize = 512;
const MOST_ATTEMPTS: usize = 64;
/// A clue stays if it takes more dead ends than this to show that it can be spared. Each time, the next check gets half as many.
const MOST_CONFLICTS: u64 = 3_000;
const LEAST_CONFLICTS: u64 = 50;

const UNSOUND: &str = "the generated puzzle failed its final check, so a rule's propagator is faulty";

/// Makes new instances of a puzzle by the steps in its `generate` field.
///
/// ```
/// use pleiad::authoring::{Generation, Generator};
/// use pleiad::prelude::*;
///
/// let sudoku = Definition::open(&Registry::standard(), "sudoku")?;
/// let generator = Generator::new(&sudoku).params(&[("height".into(), "6".into())]);
/// let Some(Generation::Made(puzzle)) = generator.generate(7)?.complete() else { panic!("it gave up") };
/// assert!(puzzle.text.starts_with("6 6\n"));
/// assert_eq!(Solver::new(puzzle.instance.model()).count()?.complete(), Some(1u32.into()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Generator<'d> {
    definition: &'d Definition,
    params: Vec<(String, String)>,
    symmetry: Option<Symmetry>,
    grade: Option<Grade>,
    limits: Limits,
}

/// What came of one seed.
#[derive(Debug)]
pub enum Generation {
    /// A puzzle with exactly one solution.
    Made(Box<Generated>),
    /// No seed can give a puzzle, for this reason.
    Impossible(Diagnostic),
    /// No puzzle was found, though there may be one.
    GivenUp(Diagnostic),
}

/// A new instance.
#[derive(Debug)]
#[non_exhaustive]
pub struct Generated {
    /// In the form of the definition's `input`.
    pub text: String,
    /// That text, loaded.
    pub instance: Instance,
    /// Its only solution.
    pub solution: Solution,
    /// Whether each clue that might have been erased, with its images under the symmetry, was shown to be needed,
    /// for uniqueness or for the grade.
    pub is_minimal: bool,
}

impl<'d> Generator<'d> {
    /// A generator with the definition's own sizes and symmetry, and no deadline.
    pub fn new(definition: &'d Definition) -> Self {
        Self { definition, params: Vec::new(), symmetry: None, grade: None, limits: Limits::default() }
    }

    /// Sets parameters of the puzzle, or of its `generate` field, as for [`Definition::instantiate`].
    pub fn params(self, params: &[(String, String)]) -> Self {
        Self { params: params.to_vec(), ..self }
    }

    /// Asks for a symmetry of the clues and the walls.
    pub fn symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry: Some(symmetry), ..self }
    }

    /// Asks for a puzzle of just this grade, as [`grade`](super::grade) judges it.
    pub fn difficulty(self, grade: Grade) -> Self {
        Self { grade: Some(grade), ..self }
    }

    /// Sets when to give up.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// The puzzle that `seed` stands for. If a limit stops it while it is erasing clues, what it has so far is unique too.
    pub fn generate(&self, seed: u64) -> Result<Outcome<Generation>, Diagnostic> {
        let drafter = self.definition.drafter(&self.params, self.symmetry, self.limits.clone())?;
        let mut so_far = None;
        match self.search(&drafter, &mut Rng::with_seed(seed), &mut so_far) {
            Ok(generation) => Ok(Outcome::Complete(generation)),
            Err(error) => {
                let Some(why) = error.stopped() else { return Err(error) };
                Ok(Outcome::Stopped { why, so_far: so_far.map_or(Generation::GivenUp(error), Generation::Made) })
            }
        }
    }

    fn search(
        &self,
        drafter: &Drafter,
        rng: &mut Rng,
        so_far: &mut Option<Box<Generated>>,
    ) -> Result<Generation, Diagnostic> {
        let mut repairer = Repairer::new(drafter, &self.limits);
        let (mut drafts, mut attempts) = (0_usize, 0);
        loop {
            drafts += 1;
            // On a small board a new draft is likelier to have a solution than a mended one, and on a large one the
            // reverse. So every other draft gets 1 change, every fourth 2, every eighth 4, and so on.
            let reason = match repairer.draft(drafts & drafts.wrapping_neg(), rng)? {
                Err(setback) if setback.is_final => return Ok(Generation::Impossible(setback.diagnostic)),
                Err(setback) => setback.diagnostic,
                Ok(trial) => {
                    attempts += 1;
                    match self.finish(trial, &mut repairer, rng, so_far)? {
                        Ok(puzzle) => return Ok(Generation::Made(puzzle)),
                        Err(reason) => drafter.diagnose(&reason),
                    }
                }
            };
            if drafts == MOST_DRAFTS || attempts == MOST_ATTEMPTS {
                return Ok(Generation::GivenUp(
                    reason.with_help("it gave up; another size, symmetry or difficulty may work"),
                ));
            }
        }
    }

    /// The puzzle that `trial` can be made into, or else why it cannot.
    fn finish(
        &self,
        trial: Trial,
        repairer: &mut Repairer,
        rng: &mut Rng,
        so_far: &mut Option<Box<Generated>>,
    ) -> Result<Result<Box<Generated>, String>, Diagnostic> {
        let Some(trial) = repairer.repair(trial, rng)? else {
            return Ok(Err("its drafts could not be made unique".into()));
        };
        let Some(wanted) = self.grade else { return self.thin(trial, rng, so_far).map(Ok) };
        // Erasing clues only makes a puzzle harder.
        let has_removable = trial.draft.has_removable();
        let easiest = if has_removable { Grade::Easy } else { wanted };
        if let Some(trial) = repairer.regrade(trial, easiest..=wanted, rng)? {
            // What a stop leaves is of no known grade.
            let puzzle = self.thin(trial, rng, &mut None)?;
            if !has_removable || graded(&puzzle.instance, wanted, &self.limits)? == Some(wanted) {
                return Ok(Ok(puzzle));
            }
        }
        Ok(Err(format!("none of its drafts came out {wanted}")))
    }

    /// Whether the instance of `clue_set`, which is unique, is no harder than was asked for.
    fn is_easy_enough(&self, clue_set: impl FnOnce() -> ClueSet) -> Result<bool, Diagnostic> {
        let Some(ceiling) = self.grade.filter(|&grade| grade < Grade::Expert) else { return Ok(true) };
        Ok(graded(&clue_set().instance(&self.limits)?, ceiling, &self.limits)?.is_some())
    }

    fn thin(
        &self,
        trial: Trial,
        rng: &mut Rng,
        so_far: &mut Option<Box<Generated>>,
    ) -> Result<Box<Generated>, Diagnostic> {
        let Trial { draft, mut clue_set, instance, ambiguity } = trial;
        let memory = instance.unknowns().memorise(&ambiguity.solution);
        let mut puzzle =
            Box::new(Generated { text: instance.text()?, instance, solution: ambiguity.solution, is_minimal: false });
        let mut budget = Budget { conflicts: MOST_CONFLICTS, is_enough: true };
        // Step by step, since clues that shape the model would keep all the others from sharing a solver.
        let erased = draft.removable(rng).iter().try_for_each(|groups| {
            let (Generated { instance, solution, .. }, mut gone) = (&*puzzle, Vec::new());
            let erased = self.erase(Solved { clue_set: &clue_set, instance, solution, groups }, &mut budget, &mut gone);
            clue_set = clue_set.without(gone.into_iter());
            puzzle = Generated::load(&clue_set, &memory)?;
            erased
        });
        puzzle.is_minimal = budget.is_enough && erased.is_ok();
        match erased.and_then(|()| puzzle.confirm(&self.limits)) {
            Ok(()) => Ok(puzzle),
            Err(error) => {
                *so_far = Some(puzzle);
                Err(error)
            }
        }
    }

    /// Adds to `gone` the clues of each group in turn that can be spared.
    fn erase<'s>(&self, solved: Solved<'s>, budget: &mut Budget, gone: &mut Vec<&'s Clue>) -> Result<(), Diagnostic> {
        Eraser::with(solved, &self.limits, |eraser| {
            for (group, clues) in solved.groups.iter().enumerate() {
                let need = eraser.need(group, budget.conflicts)?;
                if need == Need::Unknown {
                    *budget = Budget { conflicts: LEAST_CONFLICTS.max(budget.conflicts / 2), is_enough: false };
                }
                let goes = need == Need::Spare
                    && self.is_easy_enough(|| solved.clue_set.without(gone.iter().copied().chain(clues)))?;
                eraser.settle(group, !goes);
                gone.extend(clues.iter().filter(|_| goes));
            }
            Ok(())
        })
    }
}

/// The dead ends that the check of one clue may take, and whether every check so far has made do with its share.
struct Budget {
    conflicts: u64,
    is_enough: bool,
}

impl Generated {
    /// Its solution is in `memory`, so this takes no search, and no limit need stop it.
    fn load(clue_set: &ClueSet, memory: &Memory) -> Result<Box<Self>, Diagnostic> {
        let limits = &Limits::default();
        let text = clue_set.text(limits)?;
        let instance = clue_set.read(&text, limits)?;
        let mut probe = Probe::new(&instance, instance.model(), limits)?;
        probe.recall(&[memory]);
        let Assuming::Solved(solution) = probe.solve(&[], u64::MAX)? else { return Err(Diagnostic::new(UNSOUND)) };
        drop(probe);
        Ok(Box::new(Self { text, instance, solution, is_minimal: false }))
    }

    /// Checks it as a user would, with nothing carried over from its making.
    fn confirm(&self, limits: &Limits) -> Result<(), Diagnostic> {
        let verdict = Solver::new(self.instance.model()).limits(limits.clone()).check();
        match verdict.and_then(Outcome::or_stop).map_err(|error| self.instance.locate(error))? {
            Verdict::Unique(_) => Ok(()),
            _ => Err(Diagnostic::new(UNSOUND)),
        }
    }
}
