//! Backtracking with propagation, and branch and bound.
//!
//! The answers are fixed first. Whatever is still open then need only have some value, so its
//! branches are dropped at the first solution, and no two solutions have the same answers.

mod divide;

use num_bigint::BigUint;

use super::bookmark::Divisible;
use super::branching::{Branches, Decision};
use super::free::fix_free;
use super::objective::Objective;
use super::search::{Progress, Search, Stage, Step, Task};
use super::{Method, Stats};
use crate::kernel::{BoolVar, Engine, Halt, Meter, Network, State, Stop};
use crate::model::{Hint, Layout, Pick, Strategy, Try};

/// Everything before this place in the phases is fixed.
#[derive(Clone, Copy, Default)]
struct Cursor {
    phase: usize,
    start: usize,
}

struct Node {
    branches: Branches,
    /// How many of them have been begun.
    begun: u32,
    /// The latest of those.
    taken: Decision,
    cursor: Cursor,
    /// The objective's bar that the domains at this node reflect.
    bar: i64,
}

pub(super) struct DepthFirst {
    engine: Engine,
    /// The node at each level.
    path: Vec<Node>,
    phases: Vec<Hint>,
    strategy: Option<Strategy>,
    /// The phase in which propagators are asked for advice.
    advised_phase: Option<usize>,
    /// From this phase on, one way to go on is enough.
    existence_phase: usize,
    objective: Option<Objective>,
    stage: Stage,
    /// Whether it has been resumed at domains that are not a node yet.
    stands: bool,
    /// Whether resuming it has found that the root holds no more solutions.
    is_refuted: bool,
    is_counting: bool,
    multiplicity: BigUint,
    stats: Stats,
}

impl DepthFirst {
    pub fn new(network: Network, layout: Layout, task: Task, meter: Meter) -> Self {
        let engine = Engine::new(network, meter);
        let Layout { answers, mut hints, helper_hints, strategy, objective, is_determined, .. } = layout;
        let ordered = matches!(task, Task::Ordered);
        if ordered {
            hints.clear();
        }
        let advised_phase = (!ordered && is_determined).then_some(hints.len());
        let mut others = vec![true; engine.store.words.len()];
        answers.iter().for_each(|x| others[x.slot as usize] = false);
        let others = (0..).zip(others).filter(|other| other.1).filter_map(|(slot, _)| engine.store.variable_at(slot));

        let mut phases = hints;
        phases.push(Hint { on: answers, pick: if ordered { Pick::InOrder } else { Pick::Smallest }, value: Try::Min });
        let existence_phase = if objective.is_some() { usize::MAX } else { phases.len() };
        phases.extend(helper_hints);
        phases.push(Hint { on: others.collect(), pick: Pick::Smallest, value: Try::Min });
        Self {
            engine,
            path: Vec::new(),
            phases,
            strategy: strategy.filter(|_| !ordered),
            advised_phase,
            existence_phase,
            objective: task.objective(objective),
            stage: Stage::Unstarted,
            stands: false,
            is_refuted: false,
            is_counting: matches!(task, Task::Count),
            multiplicity: 1u32.into(),
            stats: Stats { method: Method::DepthFirst, ..Stats::default() },
        }
    }

    fn start(&mut self) -> Result<(), Halt> {
        self.engine.start()?;
        if self.is_counting {
            self.multiplicity = fix_free(&mut self.engine, &self.phases[self.existence_phase - 1].on)?;
        }
        self.phases.iter_mut().for_each(|phase| phase.on.retain(|&x| !self.engine.store.is_fixed(x)));
        self.demand_improvement()
    }

    /// Makes a node of the current domains, unless they are a solution.
    #[inline]
    fn expand(&mut self) -> bool {
        let mut cursor = self.path.last().map_or(Cursor::default(), |parent| parent.cursor);
        if let Some(strategy) = &self.strategy
            && let Some(branches) =
                strategy(&self.engine.store).and_then(|guess| Branches::of_guess(&self.engine.store, guess))
        {
            self.push(branches, cursor);
            return true;
        }
        while let Some(phase) = self.phases.get(cursor.phase) {
            let advice = if Some(cursor.phase) == self.advised_phase { self.engine.advice() } else { None };
            let store = &self.engine.store;
            let chosen = || Some(Branches::of(store, phase.select(store, &mut cursor.start)?, phase.value));
            if let Some(branches) = advice.map(Branches::Both).or_else(chosen) {
                self.push(branches, cursor);
                return true;
            }
            cursor = Cursor { phase: cursor.phase + 1, start: 0 };
        }
        false
    }

    #[inline]
    fn bar(&self) -> i64 {
        self.objective.as_ref().map_or(0, Objective::bar)
    }

    #[inline]
    fn push(&mut self, branches: Branches, cursor: Cursor) {
        let taken = Decision::Literal(BoolVar::TRUE);
        self.path.push(Node { branches, begun: 0, taken, cursor, bar: self.bar() });
    }

    /// Takes the next branch of the deepest node, or drops that node. `Ok(true)` means that the branch stands.
    #[inline]
    fn step(&mut self) -> Result<bool, Halt> {
        let level = self.path.len() - 1;
        self.engine.backtrack(level);
        if self.path[level].bar != self.bar() {
            self.path[level].bar = self.bar();
            self.demand_improvement().inspect_err(|_| self.path.truncate(level))?;
        }
        let Some(decision) = self.path[level].branches.next(&self.engine.store) else {
            self.path.pop();
            return Ok(false);
        };
        self.path[level].begun += 1;
        self.path[level].taken = decision;
        self.stats.nodes += 1;
        self.engine.open_level();
        decision.apply(&mut self.engine.store)?;
        self.engine.propagate().map(|()| true)
    }

    fn demand_improvement(&mut self) -> Result<(), Halt> {
        if let Some(objective) = &self.objective {
            objective.demand(&mut self.engine.store)?;
        }
        self.engine.propagate()
    }

    /// Leaves the current solution. `Ok(true)` means that the search has been put back to a root that stands.
    fn leave_solution(&mut self) -> Result<bool, Halt> {
        while self.path.last().is_some_and(|node| node.cursor.phase >= self.existence_phase) {
            self.path.pop();
        }
        let Some(objective) = self.objective.as_mut().filter(|_| !self.path.is_empty()) else { return Ok(false) };
        objective.record(&self.engine.store);
        if objective.improvements != Objective::PATIENCE {
            return Ok(false);
        }
        let objective = *objective;
        self.halve_objective_first(objective);
        self.path.clear();
        self.engine.backtrack(0);
        self.demand_improvement().map(|()| true)
    }

    fn halve_objective_first(&mut self, objective: Objective) {
        self.phases.insert(0, Hint { on: vec![objective.x], pick: Pick::InOrder, value: objective.order() });
        self.advised_phase = self.advised_phase.map(|phase| phase + 1);
    }
}

impl Search for DepthFirst {
    fn advance(&mut self, conflict_limit: u64) -> Result<Step, Stop> {
        let mut stands = match std::mem::replace(&mut self.stage, Stage::Searching) {
            Stage::Unstarted => self.start().map(|()| true),
            Stage::Searching => Ok(std::mem::take(&mut self.stands)),
            Stage::AtSolution => self.leave_solution(),
        };
        loop {
            match stands {
                Ok(true) if !self.expand() => {
                    self.stage = Stage::AtSolution;
                    return Ok(Step::Solution);
                }
                Ok(_) => {}
                Err(Halt::Conflict) => self.stats.conflicts += 1,
                Err(Halt::Stopped(stop)) => return Err(stop),
            }
            if self.path.is_empty() {
                return Ok(Step::Exhausted);
            }
            if self.stats.conflicts >= conflict_limit {
                return Ok(Step::Paused);
            }
            stands = self.step();
        }
    }

    fn words(&mut self) -> &[u64] {
        &self.engine.store.words
    }

    fn stats(&self) -> Stats {
        self.stats
    }

    fn progress(&self) -> Progress {
        Progress::along(
            self.path.iter().map(|node| (node.begun, node.begun + node.branches.left())),
            self.engine.meter.work,
        )
    }

    fn outdo(&mut self, value: i64) {
        self.objective.iter_mut().for_each(|objective| objective.outdo(value));
    }

    fn multiplicity(&self) -> BigUint {
        self.multiplicity.clone()
    }

    fn divisible(&mut self) -> Option<&mut dyn Divisible> {
        Some(self)
    }

    fn running(&self) -> Option<usize> {
        self.engine.running()
    }
}
