//! Random pruning and backtracking, with each step of propagation checked.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::Fault;
use super::brute_force::values;
use crate::kernel::{
    BoolVar, Cause, Conflict, Engine, Halt, IntVar, Limits, Meter, Past, Reason, State, Store, stands,
};
use crate::model::{Error, Lowering, Model, Solution};

const STEPS: usize = 60;

/// Keeps a variable inside a range, or outside it.
#[derive(Clone, Copy)]
struct Pruning {
    x: IntVar,
    low: i64,
    high: i64,
    inside: bool,
}

impl Pruning {
    fn random(store: &Store, x: IntVar, rng: &mut Rng) -> Self {
        let value = rng.choice(store.values(x).collect::<Vec<_>>()).expect("a variable has a value");
        let (low, high) = [(value, value), (value, value), (i64::MIN, value), (value, i64::MAX)][rng.usize(..4)];
        Self { x, low, high, inside: low != high || rng.bool() }
    }

    fn apply(self, store: &mut Store) -> Result<(), Conflict> {
        if self.inside {
            store.set_bounds(self.x, self.low, self.high)
        } else {
            store.remove_range(self.x, self.low, self.high)
        }
    }

    fn keeps(self, solution: &Solution) -> bool {
        (self.low..=self.high).contains(&solution.get(self.x)) == self.inside
    }
}

struct Dives<'a> {
    model: &'a Model,
    solutions: &'a [Solution],
    is_determined: bool,
    engine: Engine,
    /// What was decided at each level.
    levels: Vec<Vec<Pruning>>,
    /// Sets of facts that the explanations say cannot all hold.
    nogoods: FxHashSet<Vec<BoolVar>>,
}

pub(super) fn check(model: &Model, solutions: &[Solution], learning: bool, rng: &mut Rng) -> Result<(), Fault> {
    let mut dives = Dives::new(model, solutions, learning)?;
    match dives.guarded(|dives| dives.run(rng)) {
        Err(fault @ (Fault::LostSolution(_) | Fault::AcceptedNonSolution(_))) => {
            let afresh = Dives::new(model, solutions, learning)?.guarded(|fresh| fresh.follow(dives.levels));
            Err(afresh.err().unwrap_or_else(|| Fault::StateNotRestored(Box::new(fault))))
        }
        result => result,
    }
}

impl<'a> Dives<'a> {
    fn new(model: &'a Model, solutions: &'a [Solution], learning: bool) -> Result<Self, Error> {
        let mut meter = Meter::new(Limits::default());
        let (network, layout) = model.lower(Lowering { learning, ..Lowering::default() }, &mut meter)?;
        let (engine, is_determined) = (Engine::new(network, meter), layout.is_determined);
        Ok(Self { model, solutions, is_determined, engine, levels: Vec::new(), nogoods: FxHashSet::default() })
    }

    fn guarded(&mut self, run: impl FnOnce(&mut Self) -> Result<(), Fault>) -> Result<(), Fault> {
        let result = catch_unwind(AssertUnwindSafe(|| run(self)));
        result.map_err(|panic| self.model.blame(panic, self.engine.running()))?
    }

    /// Opens a level with these decisions, and says whether it stands.
    fn descend(&mut self, prunings: Vec<Pruning>) -> Result<bool, Error> {
        self.engine.open_level();
        let applied = prunings.iter().try_for_each(|pruning| pruning.apply(&mut self.engine.store));
        self.levels.push(prunings);
        stands(applied.map_err(Halt::from).and_then(|()| self.engine.propagate())).map_err(Error::from)
    }

    fn backtrack(&mut self, level: usize) {
        self.levels.truncate(level);
        self.engine.backtrack(level);
    }

    /// Goes straight down through `levels`.
    fn follow(&mut self, levels: Vec<Vec<Pruning>>) -> Result<(), Fault> {
        let mut goes_on = stands(self.engine.start()).map_err(Error::from)?;
        for prunings in levels {
            goes_on = goes_on && self.descend(prunings)?;
        }
        self.check_domains(goes_on)
    }

    fn run(&mut self, rng: &mut Rng) -> Result<(), Fault> {
        let has_root = stands(self.engine.start()).map_err(Error::from)?;
        self.check_domains(has_root)?;
        for _ in (0..STEPS).filter(|_| has_root) {
            let store = &self.engine.store;
            let open: Vec<IntVar> = self.model.variables.iter().copied().filter(|&x| !store.is_fixed(x)).collect();
            let mut goes_on = false;
            if let Some(x) = rng.choice(open) {
                goes_on = self.descend(vec![Pruning::random(store, x, rng)])?;
                self.check_domains(goes_on)?;
                self.gather_explanations(goes_on)?;
            }
            if !goes_on || rng.u8(..10) == 0 {
                self.backtrack(rng.usize(..self.levels.len().max(1)));
            }
        }
        self.solutions.iter().try_for_each(|solution| self.check_explanations(solution))
    }

    fn check_domains(&self, stands: bool) -> Result<(), Fault> {
        let (store, variables) = (&self.engine.store, &self.model.variables);
        let mut expected = self
            .solutions
            .iter()
            .filter(|solution| self.levels.iter().flatten().all(|pruning| pruning.keeps(solution)));
        let is_lost = |solution: &&Solution| !stands || variables.iter().any(|&x| !store.contains(x, solution.get(x)));
        if let Some(lost) = expected.clone().find(is_lost) {
            return Err(Fault::LostSolution(values(self.model, lost)));
        }
        let mut everything = (0..store.words.len() as u32).filter_map(|slot| store.variable_at(slot));
        if stands && self.is_determined && everything.all(|x| store.is_fixed(x)) && expected.next().is_none() {
            return Err(Fault::AcceptedNonSolution(variables.iter().map(|&x| store.min(x)).collect()));
        }
        Ok(())
    }

    fn gather_explanations(&mut self, stands: bool) -> Result<(), Fault> {
        let engine = &mut self.engine;
        if !engine.store.learning {
            return Ok(());
        }
        engine.history.extend(&engine.store);
        let store = &engine.store;
        let changes = store.trail.iter().zip(0..).skip(store.level_end(store.level() - 1));
        let mut steps: Vec<(Reason, usize, BoolVar)> =
            changes.map(|(change, at)| (change.reason, at, change.conclusion())).collect();
        steps.extend((!stands).then_some((store.reason, store.trail.len(), store.refused)));
        for (reason, position, conclusion) in steps.into_iter().filter(|step| !matches!(step.0.cause(), Cause::Given)) {
            let mut facts = Vec::new();
            engine.explain(reason, position, conclusion, &mut facts);
            let past = Past::new(&engine.store, &engine.history, position);
            if !facts.iter().all(|&fact| past.is_true(fact)) {
                return Err(Fault::EarlyExplanation);
            }
            facts.push(!conclusion);
            self.nogoods.insert(facts);
        }
        Ok(())
    }

    fn check_explanations(&mut self, solution: &Solution) -> Result<(), Fault> {
        self.backtrack(0);
        let fix = |&x| Pruning { x, low: solution.get(x), high: solution.get(x), inside: true };
        if !self.descend(self.model.variables.iter().map(fix).collect())? {
            return Err(Fault::LostSolution(values(self.model, solution)));
        }
        if self.nogoods.iter().any(|nogood| nogood.iter().all(|&fact| self.engine.store.is_true(fact))) {
            return Err(Fault::UnsoundExplanation(values(self.model, solution)));
        }
        Ok(())
    }
}
