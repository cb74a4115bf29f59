//! Cutting a model into many subproblems, and dealing them into parts of about the same size.
//!
//! Every process repeats this for itself, so it uses only integers and never the clock.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;

use super::{Atom, Subproblem};
use crate::kernel::{Engine, Halt, IntVar, Limits, Meter, State, Stop, stands};
use crate::model::{Error, Hint, Layout, Lowering, Model, Pick, Try};

/// Sizes cannot be foreseen, but they even out over this many subproblems.
const PER_PART: usize = 24;

/// Past this many subproblems in all, each part gets [`FEWEST_PER_PART`].
const PLENTY: usize = 1 << 15;
const FEWEST_PER_PART: usize = 4;

/// A variable with more values than this is halved.
const MOST_VALUES: u64 = 64;

pub(super) fn parts(model: &Model, count: usize, limits: &Limits) -> Result<Vec<Vec<Subproblem>>, Error> {
    let mut splitter = Splitter::new(model, limits)?;
    let wanted = if count == 1 { 1 } else { (PER_PART * count).min(PLENTY).max(FEWEST_PER_PART * count) };
    let subproblems = catch_unwind(AssertUnwindSafe(|| splitter.split(wanted)));
    let subproblems = subproblems.map_err(|panic| model.blame(panic, splitter.engine.running()))??;

    // Each round deals subproblems of like size, in a new order lest a pattern in the tree favour one part.
    let (mut parts, mut rng) = (vec![Vec::new(); count], Rng::with_seed(0));
    let mut seats: Vec<usize> = (0..count).collect();
    for (dealt, subproblem) in subproblems.into_iter().enumerate() {
        if dealt % count == 0 {
            seats.sort_by_cached_key(|_| rng.u64(..));
        }
        parts[seats[dealt % count]].push(subproblem);
    }
    Ok(parts)
}

struct Splitter {
    engine: Engine,
    /// The model's own hints as far as they name answers, and then all the answers.
    phases: Vec<Hint>,
    /// The largest first, and among equals the oldest.
    open: BTreeMap<(Reverse<u64>, usize), Subproblem>,
    made: usize,
}

impl Splitter {
    fn new(model: &Model, limits: &Limits) -> Result<Self, Error> {
        let mut meter = Meter::new(limits.clone());
        let (network, Layout { answers, hints: mut phases, .. }) = model.lower(Lowering::default(), &mut meter)?;
        phases.iter_mut().for_each(|hint| hint.on.retain(|x| (x.slot as usize) < model.store.words.len()));
        phases.push(Hint { on: answers, pick: Pick::Smallest, value: Try::Min });
        Ok(Self { engine: Engine::new(network, meter), phases, open: BTreeMap::new(), made: 0 })
    }

    /// Disjoint subproblems that hold every solution, the largest first.
    fn split(&mut self, wanted: usize) -> Result<Vec<Subproblem>, Stop> {
        if stands(self.engine.start())? {
            self.keep(Vec::new());
        }
        let mut solved = Vec::new();
        // Where most branches fail, there may never be enough.
        for _ in 0..4 * wanted {
            if self.open.len() + solved.len() >= wanted {
                break;
            }
            let Some((_, subproblem)) = self.open.pop_first() else { break };
            self.engine.backtrack(0);
            if !self.assume(&subproblem)? {
                continue;
            }
            let branches = self.branches();
            for &atom in &branches {
                self.engine.backtrack(1);
                if self.assume(&[atom])? {
                    self.keep([&subproblem[..], &[atom]].concat());
                }
            }
            solved.extend(branches.is_empty().then_some(subproblem));
        }
        Ok(std::mem::take(&mut self.open).into_values().chain(solved).collect())
    }

    /// Opens a level in which `atoms` hold, and says whether it stands.
    fn assume(&mut self, atoms: &[Atom]) -> Result<bool, Stop> {
        self.engine.open_level();
        let restricted = atoms.iter().try_for_each(|atom| self.engine.store.set_bounds(atom.x, atom.low, atom.high));
        stands(restricted.map_err(Halt::from).and_then(|()| self.engine.propagate()))
    }

    /// None if the answers are fixed.
    fn branches(&self) -> Vec<Atom> {
        let store = &self.engine.store;
        let Some(x) = self.phases.iter().find_map(|phase| phase.select(store, &mut 0)) else { return Vec::new() };
        if store.size(x) <= MOST_VALUES {
            return store.values(x).map(|value| Atom { x, low: value, high: value }).collect();
        }
        let (low, high) = (store.min(x), store.max(x));
        let middle = low + (high - low) / 2;
        vec![Atom { x, low, high: middle }, Atom { x, low: middle + 1, high }]
    }

    /// The store is at `subproblem`, whose size is taken to follow the product of the answers' domains.
    fn keep(&mut self, subproblem: Subproblem) {
        let quarter_bits = |&x: &IntVar| match self.engine.store.size(x) {
            size @ ..=0xffff => size.pow(4).ilog2(),
            size => 4 * size.ilog2(),
        };
        let answers = &self.phases[self.phases.len() - 1].on;
        let size = answers.iter().map(quarter_bits).map(u64::from).sum();
        self.open.insert((Reverse(size), self.made), subproblem);
        self.made += 1;
    }
}
