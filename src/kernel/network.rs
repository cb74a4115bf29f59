//! What the constraints of a model declare, gathered before an engine is built from it.

use std::cmp::Ordering;
use std::ops::Range;
use std::rc::Rc;

use smallvec::SmallVec;

use super::{BoolVar, Conflict, Event, IntVar, Priority, Propagator, State, Store, Variable, WordVar, set_bits};

/// What a propagator waits for.
#[derive(Clone, Copy)]
pub(super) enum Trigger {
    Change(IntVar, Event),
    Truth(BoolVar),
}

impl Trigger {
    pub fn variable(self) -> IntVar {
        match self {
            Self::Change(x, _) => x,
            Self::Truth(b) => b.view(),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Subscription {
    pub trigger: Trigger,
    pub listener: Listener,
}

#[derive(Clone, Copy)]
pub(super) struct Listener {
    pub propagator: u32,
    /// What to pass to `changed`, or [`Listener::WAKE_ONLY`].
    pub index: u32,
}

impl Listener {
    pub const WAKE_ONLY: u32 = u32::MAX;
}

pub(super) struct Posted {
    pub propagator: Box<dyn Propagator>,
    pub subscriptions: Range<usize>,
    /// The propagator sleeps until this is true.
    pub guard: BoolVar,
    pub priority: Priority,
    pub idempotent: bool,
    pub advises: bool,
    /// The constraint that posted it.
    pub origin: usize,
}

/// At most `bound` of some Booleans are true, whatever else holds.
pub(crate) struct Cap {
    pub members: Rc<[BoolVar]>,
    pub bound: usize,
}

pub(crate) struct Network {
    pub store: Store,
    /// Whether the root is already known to hold no solution.
    pub refuted: bool,
    clause_literals: Vec<BoolVar>,
    clause_ends: Vec<u32>,
    /// Groups of variables that all differ.
    pub distinct: Vec<Vec<WordVar>>,
    /// Each is enforced by one propagator, and listed here for what can use the bare fact.
    pub caps: Vec<Cap>,
    pub(super) propagators: Vec<Posted>,
    pub(super) subscriptions: Vec<Subscription>,
}

impl Network {
    pub fn new(store: Store) -> Self {
        Self {
            store,
            refuted: false,
            clause_literals: Vec::new(),
            clause_ends: vec![0],
            distinct: Vec::new(),
            caps: Vec::new(),
            propagators: Vec::new(),
            subscriptions: Vec::new(),
        }
    }

    /// Prunes the root.
    pub fn prune(&mut self, prune: impl FnOnce(&mut Store) -> Result<(), Conflict>) {
        // After a conflict a wide variable may be half changed, so nothing more is pruned.
        self.refuted = self.refuted || prune(&mut self.store).is_err();
    }

    /// Requires one of `literals` to be true.
    pub fn add_clause(&mut self, literals: impl IntoIterator<Item = BoolVar>) {
        let Self { clause_literals: all, store, .. } = self;
        let (start, mut is_met) = (all.len(), false);
        literals.into_iter().for_each(|literal| {
            is_met |= store.is_true(literal);
            if !store.is_false(literal) {
                all.push(literal);
            }
        });
        // Most clauses come in the order of their words, one way or the other, and have nothing to merge.
        let is_ordered = |order| all[start..].windows(2).all(|pair| pair[0].slot.cmp(&pair[1].slot) == order);
        if !(is_met || is_ordered(Ordering::Less) || is_ordered(Ordering::Greater)) {
            let mut clause = SmallVec::from_slice(&all[start..]);
            store.simplify(&mut clause);
            all.truncate(start);
            all.extend_from_slice(&clause);
        }
        match all[start..] {
            _ if is_met => {}
            [] => self.refuted = true,
            [unit] => self.prune(|store| store.set(unit)),
            _ => return self.clause_ends.push(all.len() as u32),
        }
        self.clause_literals.truncate(start);
    }

    pub fn clauses(&self) -> impl Iterator<Item = &[BoolVar]> + Clone {
        self.clause_ends.windows(2).map(|ends| &self.clause_literals[ends[0] as usize..ends[1] as usize])
    }

    /// For each value left to a group of distinct variables, the Booleans that say who takes it;
    /// and whether there are no values to spare, so that each has to be taken.
    pub fn takers_of_each_value(&self, group: &[WordVar]) -> (Vec<Vec<BoolVar>>, bool) {
        let values_of =
            |&x: &WordVar| set_bits(self.store.bits(x)).map(move |bit| (x.base + i64::from(bit), x.among(1 << bit)));
        let mut values: Vec<(i64, BoolVar)> = group.iter().flat_map(values_of).collect();
        values.sort_by_key(|taker| taker.0);
        let takers: Vec<Vec<BoolVar>> =
            values.chunk_by(|a, b| a.0 == b.0).map(|same| same.iter().map(|taker| taker.1).collect()).collect();
        let all_needed = takers.len() <= group.len();
        (takers, all_needed)
    }

    /// Adds the clauses that each value is taken, for each group of distinct variables with none to spare.
    pub fn require_scarce_values(&mut self) {
        let groups = std::mem::take(&mut self.distinct);
        groups.iter().for_each(|group| self.require_scarce_values_of(group, BoolVar::TRUE));
        self.distinct = groups;
    }

    /// The same for one group, whose variables are distinct under `guard`. With too few values, that cannot be.
    ///
    /// Every learning search starts with this, so it counts the values in one word and lists no takers beforehand.
    pub fn require_scarce_values_of(&mut self, group: &[WordVar], guard: BoolVar) {
        let base = group.iter().map(|x| x.base).min().unwrap_or(0);
        if group.len() > 2 && group.iter().all(|&x| self.store.max(x.view()) - base < 64) {
            let values = group.iter().fold(0, |values, &x| values | self.store.window(x.view(), base));
            if (values.count_ones() as usize) < group.len() {
                self.add_clause([!guard]);
            } else if values.count_ones() as usize == group.len() {
                for value in set_bits(values).map(|bit| base + i64::from(bit)) {
                    self.add_clause(group.iter().map(|x| x.equals(value)).chain([!guard]));
                }
            }
        }
    }

    pub fn propagator_count(&self) -> usize {
        self.propagators.len()
    }

    /// Roughly the bytes held.
    pub fn memory(&self) -> usize {
        self.clause_literals.len() * 64 + self.subscriptions.len() * 64 + self.store.words.len() * 64
    }

    pub fn add_propagator(&mut self, propagator: Box<dyn Propagator>, guard: BoolVar, origin: usize) -> Watches<'_> {
        let subscriptions = self.subscriptions.len()..self.subscriptions.len();
        let priority = Priority::Normal;
        self.propagators.push(Posted {
            propagator,
            subscriptions,
            guard,
            priority,
            idempotent: false,
            advises: false,
            origin,
        });
        Watches { network: self }
    }
}

/// Says what a newly posted propagator waits for, and how it likes to be run.
pub struct Watches<'n> {
    network: &'n mut Network,
}

impl Watches<'_> {
    /// Runs the propagator after each `event` on any of `variables`.
    pub fn watch<V: Variable>(&mut self, variables: impl IntoIterator<Item = V>, event: Event) -> &mut Self {
        for x in variables {
            self.subscribe_to_change(x.view(), event, Listener::WAKE_ONLY);
        }
        self
    }

    /// Runs the propagator when any of `booleans` becomes true. Negate one to wait for it to become false.
    pub fn watch_for(&mut self, booleans: impl IntoIterator<Item = BoolVar>) -> &mut Self {
        for b in booleans {
            self.subscribe(Trigger::Truth(b), Listener::WAKE_ONLY);
        }
        self
    }

    /// Calls [`Propagator::changed`] with `index` after each `event` on `x`.
    pub fn listen(&mut self, x: impl Variable, event: Event, index: usize) -> &mut Self {
        self.subscribe_to_change(x.view(), event, index as u32);
        self
    }

    /// Calls [`Propagator::changed`] with `index` when `b` becomes true.
    pub fn listen_for(&mut self, b: BoolVar, index: usize) -> &mut Self {
        self.subscribe(Trigger::Truth(b), index as u32);
        self
    }

    /// Sets when the propagator runs. The default is [`Priority::Normal`].
    pub fn priority(&mut self, priority: Priority) -> &mut Self {
        self.posted().priority = priority;
        self
    }

    /// Promises that a second run straight after a first would prune nothing, so that the
    /// propagator is not woken by its own changes. Mind variables that it holds twice.
    pub fn idempotent(&mut self) -> &mut Self {
        self.posted().idempotent = true;
        self
    }

    /// Has the default branching ask [`Propagator::advise`] first.
    pub fn advises(&mut self) -> &mut Self {
        self.posted().advises = true;
        self
    }

    fn posted(&mut self) -> &mut Posted {
        self.network.propagators.last_mut().expect("watches follow their propagator")
    }

    fn subscribe_to_change(&mut self, x: IntVar, event: Event, index: u32) {
        match x.as_flag() {
            Some(b) => [b, !b].into_iter().for_each(|b| self.subscribe(Trigger::Truth(b), index)),
            None => self.subscribe(Trigger::Change(x, event), index),
        }
    }

    fn subscribe(&mut self, trigger: Trigger, index: u32) {
        let listener = Listener { propagator: self.network.propagators.len() as u32 - 1, index };
        self.network.subscriptions.push(Subscription { trigger, listener });
        self.posted().subscriptions.end += 1;
    }
}
