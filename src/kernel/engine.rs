//! Propagation to a fixpoint.
//!
//! The trail doubles as the queue of events. Each change first runs the clauses and exclusion
//! rows, and tells its listeners; propagators run only when no change is waiting.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;

use super::clauses::{Clauses, list_of};
use super::distinct::Exclusions;
use super::network::{Listener, Posted, Subscription, Trigger};
use super::past::History;
use super::store::{Cause, Change, Reason, Role};
use super::{
    BoolVar, Conflict, Event, Lists, Meter, Network, Past, Priority, Reversible, State, Stop, Store, Wake, Why,
};

/// Why propagation ended early.
#[derive(Debug)]
pub(crate) enum Halt {
    Conflict,
    Stopped(Stop),
}

/// Whether propagation ended with no conflict, unless it was stopped.
pub(crate) fn stands(result: Result<(), Halt>) -> Result<bool, Stop> {
    match result {
        Ok(()) => Ok(true),
        Err(Halt::Conflict) => Ok(false),
        Err(Halt::Stopped(stop)) => Err(stop),
    }
}

impl From<Conflict> for Halt {
    fn from(_: Conflict) -> Self {
        Self::Conflict
    }
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// What waits on a slot, so that a change skips the rest at the cost of one test.
mod interest {
    pub const CLAUSES: u8 = 1;
    pub const TRUTH: u8 = 2;
    pub const CHANGE: u8 = 4;
    pub const LINK: u8 = 8;
    pub const EXCLUSIONS: u8 = 16;
    pub const FIXED: u8 = 32;
    pub const ONLY_WHEN_FIXED: u8 = EXCLUSIONS | FIXED;
}

/// The propagators, and which of them are waiting to run.
struct Agenda {
    posted: Vec<Posted>,
    /// Reads 1 once a propagator's guard is true and it has caught up.
    awake: Vec<Reversible>,
    queued: Vec<bool>,
    queues: [VecDeque<u32>; 3],
}

impl Agenda {
    /// The listener index that tells a sleeping propagator that its guard is true.
    const GUARD: u32 = Listener::WAKE_ONLY - 1;

    #[inline]
    fn schedule(&mut self, id: u32) {
        if !std::mem::replace(&mut self.queued[id as usize], true) {
            self.queues[self.posted[id as usize].priority as usize].push_back(id);
        }
    }

    #[inline]
    fn next(&mut self) -> Option<u32> {
        let id = self.queues.iter_mut().find_map(VecDeque::pop_front)?;
        self.queued[id as usize] = false;
        Some(id)
    }

    #[inline(always)]
    fn tell(&mut self, store: &mut Store, listener: Listener, reason: Reason) -> Result<(), Conflict> {
        let Listener { propagator: id, index } = listener;
        let posted = &mut self.posted[id as usize];
        if index != Self::GUARD && posted.guard != BoolVar::TRUE && store.read(self.awake[id as usize]) == 0 {
            return Ok(());
        }
        if index < Self::GUARD {
            store.reason = Reason::propagator(id);
            if posted.propagator.changed(store, index as usize)? == Wake::No {
                return Ok(());
            }
        }
        if !(posted.idempotent && reason.is_propagator(id)) {
            self.schedule(id);
        }
        Ok(())
    }
}

pub(crate) struct Engine {
    pub store: Store,
    pub clauses: Clauses,
    pub meter: Meter,
    pub history: History,
    exclusions: Exclusions,
    agenda: Agenda,
    subscriptions: Vec<Subscription>,
    /// Three lists to a slot, one for each [`Event`].
    on_change: Lists<Listener>,
    /// Each with the values whose loss makes its Boolean true.
    on_truth: Lists<(u64, Listener)>,
    interests: Vec<u8>,
    /// The slots in the clauses that it started with.
    in_clauses: FixedBitSet,
    advisers: Vec<u32>,
    /// The first change on the trail that has not been dispatched.
    head: usize,
    refuted: bool,
}

impl Engine {
    /// Runs no propagator yet; [`start`](Self::start) does.
    pub fn new(mut network: Network, meter: Meter) -> Self {
        let slots = network.store.words.len();
        let clauses = Clauses::new(slots, network.clauses());
        let exclusions = Exclusions::new(slots, &network.distinct);
        let mut interests = vec![0; slots];
        let mut in_clauses = FixedBitSet::with_capacity(slots);
        in_clauses.extend(network.clauses().flatten().map(|literal| literal.slot as usize));
        in_clauses.ones().for_each(|slot| interests[slot] |= interest::CLAUSES);
        network.distinct.iter().flatten().for_each(|x| interests[x.slot as usize] |= interest::EXCLUSIONS);

        let mut awake = Vec::with_capacity(network.propagators.len());
        for (posted, propagator) in network.propagators.iter_mut().zip(0..) {
            if network.store.is_true(posted.guard) {
                posted.guard = BoolVar::TRUE;
                awake.push(Store::ALWAYS);
            } else {
                let listener = Listener { propagator, index: Agenda::GUARD };
                network.subscriptions.push(Subscription { trigger: Trigger::Truth(posted.guard), listener });
                awake.push(network.store.new_reversible(0));
            }
        }
        let Network { store, refuted, propagators: posted, subscriptions, .. } = network;
        let live = subscriptions.iter().filter(|subscription| !store.is_fixed(subscription.trigger.variable()));
        for subscription in live.clone() {
            interests[subscription.trigger.variable().slot as usize] |= match subscription.trigger {
                Trigger::Truth(_) => interest::TRUTH,
                Trigger::Change(_, Event::Fixed) => interest::FIXED,
                Trigger::Change(..) => interest::CHANGE,
            };
        }
        let on_change = live.clone().filter_map(|subscription| match subscription.trigger {
            Trigger::Change(x, event) => Some((3 * x.slot as usize + event as usize, subscription.listener)),
            Trigger::Truth(_) => None,
        });
        let on_truth = live.filter_map(|subscription| match subscription.trigger {
            Trigger::Truth(b) => Some((list_of(!b), (!b.mask, subscription.listener))),
            Trigger::Change(..) => None,
        });
        for (slot, interests) in interests.iter_mut().enumerate() {
            match store.roles[slot] {
                Role::Word if store.learning => *interests |= interest::CLAUSES,
                Role::Word => {}
                Role::Link(_) => *interests |= interest::LINK | if store.learning { interest::CLAUSES } else { 0 },
                // A wide variable reports its own events.
                Role::Wide(_) => *interests = 0,
            }
        }
        Self {
            on_change: Lists::new(3 * slots, on_change),
            on_truth: Lists::new(2 * slots, on_truth),
            advisers: (0..).zip(&posted).filter(|(_, posted)| posted.advises).map(|(id, _)| id).collect(),
            agenda: Agenda { queued: vec![false; posted.len()], posted, awake, queues: Default::default() },
            history: History::default(),
            head: 0,
            store,
            clauses,
            meter,
            exclusions,
            subscriptions,
            interests,
            in_clauses,
            refuted,
        }
    }

    /// Propagates the root.
    pub fn start(&mut self) -> Result<(), Halt> {
        if self.refuted {
            return Err(Halt::Conflict);
        }
        // Clauses hear of what was pruned while posting from the trail; propagators hear of it by catching up.
        let posted_changes = self.store.trail.len();
        self.store.wide_events.clear();
        let unguarded = (0..).zip(&self.agenda.posted).filter(|(_, posted)| posted.guard == BoolVar::TRUE);
        let unguarded: Vec<u32> = unguarded.map(|(id, _)| id).collect();
        self.catch_up(&unguarded)?;
        while self.head < posted_changes {
            let change = self.store.trail[self.head];
            self.head += 1;
            let interests = self.interests[change.slot as usize];
            self.dispatch(&change, interests & (interest::CLAUSES | interest::EXCLUSIONS | interest::LINK))?;
        }
        self.propagate()
    }

    /// Tells propagators that start now about everything they listen for that has already happened.
    fn catch_up(&mut self, ids: &[u32]) -> Result<(), Conflict> {
        // What `changed` prunes is reported through the trail, so the list is made before any call.
        let mut missed = Vec::new();
        for &id in ids {
            self.agenda.schedule(id);
            let subscriptions = &self.subscriptions[self.agenda.posted[id as usize].subscriptions.clone()];
            let listening =
                subscriptions.iter().filter(|subscription| subscription.listener.index != Listener::WAKE_ONLY);
            let happened = listening.filter(|subscription| match subscription.trigger {
                Trigger::Truth(b) => self.store.is_true(b),
                Trigger::Change(x, event) => event != Event::Fixed || self.store.is_fixed(x),
            });
            missed.extend(happened.map(|subscription| subscription.listener));
        }
        missed.into_iter().try_for_each(|listener| self.agenda.tell(&mut self.store, listener, Reason::GIVEN))
    }

    /// Opens a level. What is pruned next is a decision.
    #[inline]
    pub fn open_level(&mut self) {
        self.store.open_level();
        self.store.reason = Reason::GIVEN;
    }

    /// Undoes every level above `level`.
    #[inline]
    pub fn backtrack(&mut self, level: usize) {
        self.history.rewind(&self.store, self.store.level_end(level));
        self.store.backtrack(level);
        self.store.reason = Reason::GIVEN;
        self.head = self.head.min(self.store.trail.len());
        while self.agenda.next().is_some() {}
    }

    /// Ranges until nothing more can be pruned. After an error, backtrack before going on.
    pub fn propagate(&mut self) -> Result<(), Halt> {
        // A search may meet nothing but early conflicts for a long time.
        self.meter.tick(|| self.store.memory() + self.clauses.memory())?;
        loop {
            let first = self.head;
            while let Some(&change) = self.store.trail.get(self.head) {
                self.head += 1;
                // Slots made during the search are links, which learned clauses may watch.
                let interests =
                    self.interests.get(change.slot as usize).copied().unwrap_or(interest::LINK | interest::CLAUSES);
                self.dispatch(&change, interests)?;
            }
            if let Some((slot, event, reason)) = self.store.wide_events.pop() {
                self.tell_of_change(slot, event, reason)?;
                self.meter.tick(|| self.store.memory() + self.clauses.memory())?;
                continue;
            }
            let dispatched = self.head - first;
            if self.store.level() == 0 {
                self.history.rewind(&self.store, 0);
                self.store.forget_root_trail();
                self.head = 0;
            }
            let next = self.agenda.next();
            let work = 1 + dispatched + next.map_or(0, |id| self.agenda.posted[id as usize].subscriptions.len());
            self.meter.spend(work as u64, || self.store.memory() + self.clauses.memory())?;
            let Some(id) = next else { return Ok(()) };
            let posted = &mut self.agenda.posted[id as usize];
            if posted.guard != BoolVar::TRUE && self.store.read(self.agenda.awake[id as usize]) == 0 {
                self.store.write(self.agenda.awake[id as usize], 1);
                self.catch_up(&[id])?;
            } else {
                self.store.reason = Reason::propagator(id);
                posted.propagator.propagate(&mut self.store)?;
            }
        }
    }

    /// Most changes interest nobody, so that test is made without a call.
    #[inline(always)]
    fn dispatch(&mut self, change: &Change, interests: u8) -> Result<(), Conflict> {
        let fixed = (change.before & change.kept).is_power_of_two();
        match if fixed { interests } else { interests & !interest::ONLY_WHEN_FIXED } {
            0 => Ok(()),
            interests => self.serve(change, interests, fixed),
        }
    }

    fn serve(&mut self, change: &Change, interests: u8, fixed: bool) -> Result<(), Conflict> {
        let after = change.before & change.kept;
        let mut author = change.reason;
        if interests & interest::LINK != 0 {
            self.store.follow_link(change.slot)?;
            // A propagator that moves a wide variable decides its links unawares, so even an idempotent one is told.
            author = Reason::GIVEN;
        }
        if interests & interest::CLAUSES != 0 {
            self.clauses.propagate(&mut self.store, change)?;
        }
        if interests & interest::EXCLUSIONS != 0 {
            self.exclusions.fixed(&mut self.store, change.slot, after)?;
        }
        if interests & interest::TRUTH != 0 {
            let (first, last) = change.lists();
            for &(gone, listener) in &self.on_truth.items()[self.on_truth.span(first, last)] {
                if change.empties(gone) {
                    self.agenda.tell(&mut self.store, listener, author)?;
                }
            }
        }
        if interests & (interest::CHANGE | interest::FIXED) != 0 {
            let ends = |word: u64| (word.trailing_zeros(), word.leading_zeros());
            let moved = if ends(after) == ends(change.before) { Event::Domain } else { Event::Bounds };
            self.tell_of_change(change.slot, if fixed { Event::Fixed } else { moved }, author)?;
        }
        Ok(())
    }

    #[inline]
    fn tell_of_change(&mut self, slot: u32, event: Event, reason: Reason) -> Result<(), Conflict> {
        let first = 3 * slot as usize;
        let listeners = &self.on_change.items()[self.on_change.span(first, first + event as usize)];
        listeners.iter().try_for_each(|&listener| self.agenda.tell(&mut self.store, listener, reason))
    }

    /// An undecided Boolean that some propagator wants tried next.
    #[inline]
    pub fn advice(&mut self) -> Option<BoolVar> {
        let Self { advisers, agenda, store, .. } = self;
        let mut awake = advisers.iter().filter(|&&id| store.read(agenda.awake[id as usize]) == 1);
        awake.find_map(|&id| agenda.posted[id as usize].propagator.advise(store).filter(|&b| store.is_open(b)))
    }

    /// Roughly how many constraints the variable at `slot` is in; 0 only if it is in none.
    pub fn degree(&self, slot: u32) -> usize {
        let at = slot as usize;
        let listeners = self.on_change.span(3 * at, 3 * at + 2).len() + self.on_truth.span(2 * at, 2 * at + 1).len();
        let in_clauses = self.in_clauses.contains(at) || self.store.has_links(slot);
        listeners + self.exclusions.degree(slot) + usize::from(in_clauses)
    }

    /// Roughly the bytes that it holds.
    pub fn memory(&self) -> usize {
        self.store.memory() + self.clauses.memory()
    }

    /// The constraint whose propagator ran last.
    pub fn running(&self) -> Option<usize> {
        match self.store.reason.cause() {
            Cause::Propagator { id, .. } => Some(self.agenda.posted[id as usize].origin),
            _ => None,
        }
    }

    /// Whether [`explain`](Self::explain) has something to say, and says it without a pass over a graph.
    #[inline]
    pub fn is_cheap_to_explain(&self, reason: Reason) -> bool {
        match reason.cause() {
            Cause::Given => false,
            Cause::Propagator { id, .. } => self.agenda.posted[id as usize].priority != Priority::Costly,
            _ => true,
        }
    }

    /// Adds to `facts` true Booleans that imply `conclusion`, which `reason` drew at `position` on
    /// the trail. The history must reach that far.
    pub fn explain(&mut self, reason: Reason, position: usize, conclusion: BoolVar, facts: &mut Vec<BoolVar>) {
        match reason.cause() {
            Cause::Given => {}
            Cause::Implication(index) => facts.push(self.clauses.premise(index)),
            Cause::Clause(clause) => {
                let others = self.clauses.literals(clause).iter().filter(|literal| literal.slot != conclusion.slot);
                facts.extend(others.map(|&literal| !literal));
            }
            Cause::Fixed(first, second) => {
                let slots = [first, second].into_iter().filter(|&slot| slot != 0);
                facts.extend(slots.map(|slot| BoolVar { slot, mask: self.store.words[slot as usize] }));
            }
            Cause::Propagator { id, note } => {
                let posted = &mut self.agenda.posted[id as usize];
                facts.extend((posted.guard != BoolVar::TRUE).then_some(posted.guard));
                let past = Past::new(&self.store, &self.history, position);
                let scope = &self.subscriptions[posted.subscriptions.clone()];
                posted.propagator.explain(&past, note, &mut Why::new(past, conclusion, scope, facts));
            }
        }
    }
}
