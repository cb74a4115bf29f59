//! Conflict-driven clause learning, over the same propagators as depth-first search.

mod activity;
mod analysis;
mod database;
mod held;
mod prefix;
mod target;

use num_bigint::BigUint;

use super::free::fix_free;
use super::objective::Objective;
use super::search::{Progress, Search, Stage, Step, Task};
use super::{Method, Stats};
use crate::kernel::{BoolVar, Engine, Halt, IntVar, Meter, Network, Ranges, Reason, Reversible, State, Stop, Store};
use crate::model::{Layout, Solution, Try};
use activity::Activity;
use analysis::Analysis;
use database::Database;
use held::{Fact, Held};
use prefix::Prefix;
use target::Target;

pub(super) struct Learning {
    engine: Engine,
    analysis: Analysis,
    activity: Activity,
    database: Database,
    /// By slot: the value that it last had.
    phases: Vec<u64>,
    /// If so, a phase that is ruled out gives way to the next value round, since the least would skew random solutions.
    has_suggestions: bool,
    target: Target,
    held: Held,
    answers: Vec<IntVar>,
    wide: Vec<IntVar>,
    /// How many at the start of `answers`, and of `wide`, are known to be fixed.
    fixed: [Reversible; 2],
    is_determined: bool,
    is_ordered: bool,
    objective: Option<Objective>,
    /// Whether the root has yet to hear of a solution that another search found.
    is_outdone: bool,
    is_enumerating: bool,
    is_counting: bool,
    multiplicity: BigUint,
    prefix: Prefix,
    /// The assumptions that were found to clash.
    pub clash: Vec<BoolVar>,
    /// Solutions to rule out at the start.
    seen: Vec<Solution>,
    /// Sets of facts that may not hold together, for the next step to add.
    forbidden: Vec<Vec<BoolVar>>,
    stage: Stage,
    /// Whether the root holds no more solutions.
    is_refuted: bool,
    stats: Stats,
}

impl Learning {
    /// No solution will have the same answers as one of `seen`.
    pub fn new(mut network: Network, layout: Layout, task: Task, meter: Meter, seen: Vec<Solution>) -> Self {
        network.require_scarce_values();
        let fixed = [0; 2].map(|count| network.store.new_reversible(count));
        let engine = Engine::new(network, meter);
        let slots = engine.store.words.len();
        let variables = (0..slots as u32).filter_map(|slot| engine.store.variable_at(slot));
        Self {
            wide: variables.filter(|x| x.word().is_none()).collect(),
            engine,
            analysis: Analysis::default(),
            activity: Activity::with_capacity(slots),
            database: Database::new(),
            phases: Vec::new(),
            has_suggestions: false,
            target: Target::default(),
            held: Held::default(),
            fixed,
            answers: layout.answers,
            is_determined: layout.is_determined,
            is_ordered: matches!(task, Task::Ordered),
            objective: task.objective(layout.objective),
            is_outdone: false,
            is_enumerating: matches!(task, Task::List | Task::Count),
            is_counting: matches!(task, Task::Count),
            multiplicity: 1u32.into(),
            prefix: Prefix::default(),
            clash: Vec::new(),
            seen,
            forbidden: Vec::new(),
            stage: Stage::Unstarted,
            is_refuted: false,
            stats: Stats { method: Method::Learning, ..Stats::default() },
        }
    }

    /// Starts over under other assumptions, keeping all that was learned. The latest solution is not ruled out.
    pub fn assume(&mut self, assumptions: &[BoolVar]) {
        let shared = self.prefix.assume(assumptions);
        self.backtrack(shared);
        self.clash.clear();
        self.target = Target::default();
        if self.stage == Stage::AtSolution {
            self.stage = Stage::Searching;
        }
    }

    /// Has the next search start with these decisions. Conflicts lead it away from them.
    pub fn suggest(&mut self, decisions: &[BoolVar]) {
        self.backtrack(0);
        self.has_suggestions = true;
        for &BoolVar { slot, mask } in decisions.iter().rev() {
            let values = mask & self.engine.store.words[slot as usize];
            self.phases[slot as usize] = values & values.wrapping_neg();
        }
        self.activity.promote(decisions.iter().map(|decision| decision.slot));
    }

    /// Adds a clause, for good.
    pub fn require_any(&mut self, literals: &[BoolVar]) {
        self.backtrack(0);
        match *literals {
            [fact] => self.is_refuted |= self.engine.store.set(fact).is_err(),
            _ => self.forbidden.push(literals.iter().map(|&literal| !literal).collect()),
        }
    }

    /// Takes `low..=high` from `x`, for good.
    pub fn exclude(&mut self, x: IntVar, low: i64, high: i64) {
        self.backtrack(0);
        self.is_refuted |= self.engine.store.remove_range(x, low, high).is_err();
    }

    /// The Boolean "`x` is `value`", which is made now if `x` is wide.
    pub fn equals(&mut self, x: IntVar, value: i64) -> BoolVar {
        self.backtrack(0);
        self.engine.store.equals(x, value)
    }

    /// The Boolean "`x` is at least `min`", which is made now if `x` is wide.
    pub fn at_least(&mut self, x: IntVar, min: i64) -> BoolVar {
        self.backtrack(0);
        self.engine.store.at_least(x, min)
    }

    /// The values that the root leaves to `x`.
    pub fn values(&mut self, x: IntVar) -> Ranges {
        self.backtrack(0);
        Ranges::of(&self.engine.store.domain(x))
    }

    /// At a solution: the assumptions that had to be decided, since those before them did not propagate them.
    pub fn decided_assumptions(&self) -> impl Iterator<Item = BoolVar> {
        let store = &self.engine.store;
        let is_decided = move |level: &usize| store.level_end(*level) < store.level_end(level + 1);
        (0..self.prefix.len()).filter(is_decided).filter_map(|level| self.prefix.at(level))
    }

    fn backtrack(&mut self, level: usize) {
        self.meet_new_slots();
        let store = &self.engine.store;
        for change in store.trail[store.level_end(level)..].iter().filter(|change| change.is_on_word()) {
            let word = store.words[change.slot as usize];
            if word.is_power_of_two() {
                self.phases[change.slot as usize] = word;
                self.activity.insert(change.slot);
            }
        }
        self.engine.backtrack(level);
        self.held.backtrack(level);
    }

    /// The store makes Booleans for wide variables as it goes.
    fn meet_new_slots(&mut self) {
        let store = &self.engine.store;
        for slot in self.activity.slots()..store.words.len() {
            let word = store.variable_at(slot as u32).and_then(IntVar::word);
            self.activity.push(word.is_some_and(|word| !store.is_fixed(word)));
        }
        self.phases.resize(store.words.len(), 0);
    }

    /// Half of an open variable's range.
    fn half_of(&mut self, x: IntVar, order: Try) -> BoolVar {
        let store = &mut self.engine.store;
        let (min, max) = (store.min(x), store.max(x));
        let middle = if order == Try::Min && max - min <= 64 { min } else { min + (max - min) / 2 };
        store.at_least(x, middle + 1).is(order == Try::Max)
    }

    /// `None` if everything is fixed.
    fn choose(&mut self) -> Option<BoolVar> {
        let store = &self.engine.store;
        let impatient = self.objective.filter(|objective| objective.is_impatient());
        if let Some(objective) = impatient.filter(|objective| !store.is_fixed(objective.x)) {
            return Some(self.half_of(objective.x, objective.order()));
        }
        // Least values in a fixed order lead to the least solution, whatever is learned on the way.
        if self.is_ordered
            && let Some(x) = first_open(&mut self.engine.store, &self.answers, self.fixed[0])
        {
            return Some(self.half_of(x, Try::Min));
        }
        self.meet_new_slots();
        let words = &self.engine.store.words;
        if let Some(slot) = self.activity.choose(|slot| words[slot as usize].count_ones()) {
            let word = words[slot as usize];
            let saved = self.target.value(slot, word).unwrap_or(word & self.phases[slot as usize]);
            let above = if self.has_suggestions { word & self.phases[slot as usize].wrapping_neg() } else { 0 };
            let rest = if above != 0 { above } else { word };
            return Some(BoolVar { slot, mask: if saved != 0 { saved } else { rest & rest.wrapping_neg() } });
        }
        let x = first_open(&mut self.engine.store, &self.wide, self.fixed[1])?;
        Some(self.half_of(x, Try::Min))
    }

    /// Learns from a conflict and goes back, unless the conflict is at the root.
    fn learn(&mut self) -> Result<(), Halt> {
        self.stats.conflicts += 1;
        if self.engine.store.level() > 0 && !self.is_enumerating {
            self.target.observe(&self.engine.store);
        }
        let lesson = if self.engine.store.level() > 0 { self.analysis.learn(&mut self.engine) } else { None };
        let Some(lesson) = lesson else {
            self.is_refuted = true;
            return Ok(());
        };
        // The levels of a prefix stand for its decisions, and a clash is traced through them.
        let may_hold = self.prefix.len() == 0 && !self.is_enumerating;
        let landing = if may_hold { self.held.landing(&lesson, self.stats.nodes) } else { lesson.level };
        self.backtrack(landing);
        self.analysis.involved.iter().for_each(|&slot| self.activity.bump(slot));
        self.activity.decay();
        self.database.observe(lesson.glue, &self.analysis.used_clauses);
        self.engine.meter.work += 8 * self.analysis.involved.len() as u64;
        let reason = match self.analysis.clause.len() {
            1 => Reason::GIVEN,
            _ => Reason::clause(self.database.add(&mut self.engine, &self.analysis.clause, lesson.glue)),
        };
        self.establish(Fact { literal: self.analysis.clause[0], reason, level: lesson.level })
    }

    fn establish(&mut self, fact: Fact) -> Result<(), Halt> {
        self.held.hold(fact, self.engine.store.level());
        self.engine.store.reason = fact.reason;
        self.engine.store.set(fact.literal)?;
        self.engine.propagate()
    }

    fn takes_restart(&mut self) -> bool {
        let level = self.engine.store.level();
        self.database.is_reduction_due()
            || if self.target.is_aiming() { self.target.takes_restart(level) } else { self.database.is_stuck(level) }
    }

    /// Goes back to the root, and reduces the clauses there unless that has facts to take in first.
    fn restart(&mut self) {
        self.backtrack(0);
        if !self.held.has_undone() {
            self.database.restart(&mut self.engine);
        }
    }

    /// Goes back to the root, and forbids `facts` to hold together.
    fn forbid(&mut self, facts: impl IntoIterator<Item = BoolVar>) -> Result<(), Halt> {
        self.backtrack(0);
        let mut clause = facts.into_iter().map(|fact| !fact).collect();
        self.engine.store.simplify(&mut clause);
        match clause[..] {
            [] => return Err(Halt::Conflict),
            [unit] => self.engine.store.set(unit)?,
            _ => _ = self.database.add(&mut self.engine, &clause, 0),
        }
        self.engine.propagate()
    }

    /// Goes back to `level`, and says there that the answers are those of `solution`.
    fn answer_facts(&mut self, solution: &Solution, level: usize) -> Vec<BoolVar> {
        self.backtrack(level);
        let facts = self.answers.iter().map(|&x| self.engine.store.equals(x, solution.get(x)));
        facts.filter(|&fact| fact != BoolVar::TRUE).collect()
    }

    /// Moves an enumeration past all that lies under the first `depth` decisions.
    fn skip(&mut self, depth: usize) {
        match self.prefix.skip(depth) {
            Some(level) => self.backtrack(level),
            None => self.is_refuted = true,
        }
    }

    fn demand_improvement(&mut self) -> Result<(), Halt> {
        self.backtrack(0);
        self.is_outdone = false;
        self.objective.iter().try_for_each(|objective| objective.demand(&mut self.engine.store))?;
        self.engine.propagate()
    }

    fn leave_solution(&mut self) -> Result<(), Halt> {
        let store = &self.engine.store;
        if let Some(objective) = &mut self.objective {
            objective.record(store);
            return self.demand_improvement();
        }
        // With no helper the decisions lead to this solution alone, and are far fewer than its values.
        let facts = if self.is_determined {
            (self.prefix.len()..store.level()).map(|level| store.trail[store.level_end(level)].conclusion()).collect()
        } else {
            self.answer_facts(&Solution::of_words(&store.words), self.prefix.len())
        };
        if !self.is_enumerating {
            return self.forbid(facts);
        }
        self.prefix.extend(facts);
        self.skip(self.prefix.len());
        Ok(())
    }

    fn start(&mut self) -> Result<(), Halt> {
        self.engine.start()?;
        // Those that were seen have been counted one by one.
        if self.is_counting && self.seen.is_empty() {
            self.engine.store.reason = Reason::GIVEN;
            self.multiplicity = fix_free(&mut self.engine, &self.answers)?;
            self.engine.propagate()?;
        }
        std::mem::take(&mut self.seen).iter().try_for_each(|solution| {
            let facts = self.answer_facts(solution, 0);
            self.forbid(facts)
        })
    }

    fn decide(&mut self, literal: BoolVar) -> Result<(), Halt> {
        self.stats.nodes += 1;
        self.engine.open_level();
        self.engine.store.set(literal)?;
        self.engine.propagate()
    }
}

/// The conflicts between restarts: the `usual` number, or enough to pay for deciding a deep `level` again.
fn restart_gap(usual: u64, level: usize) -> u64 {
    usual.max(level as u64 / 16)
}

/// The first of `variables` that is open. `fixed` remembers how many come before it.
fn first_open(store: &mut Store, variables: &[IntVar], fixed: Reversible) -> Option<IntVar> {
    let start = store.read(fixed) as usize;
    let first = start + variables[start..].iter().position(|&x| !store.is_fixed(x))?;
    store.write(fixed, first as u64);
    Some(variables[first])
}

impl Search for Learning {
    fn advance(&mut self, conflict_limit: u64) -> Result<Step, Stop> {
        let mut result = match std::mem::replace(&mut self.stage, Stage::Searching) {
            _ if self.is_refuted => Ok(()),
            Stage::Unstarted => self.start(),
            Stage::Searching if self.is_outdone => self.demand_improvement(),
            Stage::Searching => self.engine.propagate(),
            Stage::AtSolution => self.leave_solution(),
        };
        while let Some(facts) = self.forbidden.pop().filter(|_| !self.is_refuted) {
            result = result.and_then(|()| self.forbid(facts));
        }
        loop {
            result = match result {
                Err(Halt::Stopped(stop)) => return Err(stop),
                Err(Halt::Conflict) => self.learn(),
                Ok(()) if self.is_refuted => return Ok(Step::Exhausted),
                Ok(()) if self.stats.conflicts >= conflict_limit => return Ok(Step::Paused),
                Ok(()) if self.held.has_undone() => self.held.next_undone().map_or(Ok(()), |fact| self.establish(fact)),
                Ok(()) if self.takes_restart() => {
                    self.restart();
                    Ok(())
                }
                Ok(()) => match self.prefix.at(self.engine.store.level()) {
                    Some(decision) if self.is_enumerating && self.engine.store.is_false(decision) => {
                        self.skip(self.engine.store.level() + 1);
                        Ok(())
                    }
                    Some(assumption) if self.engine.store.is_false(assumption) => {
                        self.clash = self.analysis.decisions_behind(&mut self.engine, !assumption);
                        self.clash.push(assumption);
                        return Ok(Step::Exhausted);
                    }
                    assumption => match assumption.or_else(|| self.choose()) {
                        Some(literal) => self.decide(literal),
                        None => {
                            (self.stage, self.target) = (Stage::AtSolution, Target::default());
                            return Ok(Step::Solution);
                        }
                    },
                },
            };
        }
    }

    fn words(&mut self) -> &[u64] {
        &self.engine.store.words
    }

    fn progress(&self) -> Progress {
        // Long learned clauses can take most of the time, though a look at a watch costs a fraction of a unit.
        Progress { work: self.engine.meter.work + self.engine.clauses.visits / 4, share_done: 0.0 }
    }

    fn outdo(&mut self, value: i64) {
        self.objective.iter_mut().for_each(|objective| objective.outdo(value));
        self.is_outdone = true;
    }

    fn stats(&self) -> Stats {
        self.stats
    }

    fn multiplicity(&self) -> BigUint {
        self.multiplicity.clone()
    }

    fn running(&self) -> Option<usize> {
        self.engine.running()
    }
}
