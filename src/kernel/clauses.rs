//! Clauses over Booleans: implications for pairs, and two watched literals for the rest.
//!
//! A clause names each word at most once, so a literal is a whole set of values.

use super::store::{Change, Reason};
use super::{BoolVar, Conflict, Lists, State, Store};

/// Which of a word's two lists waits for `literal` to become false. Splitting on bit 0 gives a
/// Boolean variable one list for each polarity.
#[inline]
pub(super) fn list_of(literal: BoolVar) -> usize {
    2 * literal.slot as usize + (literal.mask & 1) as usize
}

impl Change {
    /// The first and last of the lists that may hold a literal which this change made false.
    #[inline]
    pub(super) fn lists(&self) -> (usize, usize) {
        let first = 2 * self.slot as usize;
        let lost_only_bit_0 = self.before & !self.kept == 1;
        let lacks_bit_0 = self.before & self.kept & 1 == 0;
        (first + usize::from(lost_only_bit_0), first + usize::from(lacks_bit_0))
    }

    /// Whether this change took the last of the values in `mask`.
    #[inline]
    pub(super) fn empties(&self, mask: u64) -> bool {
        (self.before & self.kept & mask == 0) & (self.before & mask != 0)
    }
}

/// When the values `gone` have left the word `source`, the word `target` keeps only `kept`.
#[derive(Clone, Copy)]
struct Implication {
    gone: u64,
    kept: u64,
    source: u32,
    target: u32,
}

#[derive(Clone, Copy)]
struct Watch {
    /// The watched literal's mask.
    mask: u64,
    /// Another literal of the clause. While it is true the clause need not be read.
    blocker_mask: u64,
    blocker_slot: u32,
    clause: u32,
}

impl Watch {
    fn new(watched: BoolVar, blocker: BoolVar, clause: u32) -> Self {
        Self { mask: watched.mask, blocker_mask: blocker.mask, blocker_slot: blocker.slot, clause }
    }
}

#[derive(Clone, Copy)]
struct Header {
    start: u32,
    len: u32,
    /// Where the last search for a new watch ended. Going on from there keeps long clauses linear.
    resume: u32,
}

pub(crate) struct Clauses {
    implications: Lists<Implication>,
    literals: Vec<BoolVar>,
    headers: Vec<Header>,
    watches: Vec<Vec<Watch>>,
    /// How many watches have been looked at.
    pub visits: u64,
}

impl Clauses {
    pub(super) fn new<'c>(slots: usize, clauses: impl Iterator<Item = &'c [BoolVar]> + Clone) -> Self {
        let pairs = clauses
            .clone()
            .filter(|clause| clause.len() == 2)
            .flat_map(|pair| [(pair[0], pair[1]), (pair[1], pair[0])]);
        let implications = pairs
            .map(|(a, b)| (list_of(a), Implication { gone: a.mask, kept: b.mask, source: a.slot, target: b.slot }));
        let implications = Lists::new(2 * slots, implications);
        let mut this = Self { implications, literals: Vec::new(), headers: Vec::new(), watches: Vec::new(), visits: 0 };
        for clause in clauses.filter(|clause| clause.len() > 2) {
            this.add(clause);
        }
        this
    }

    /// Watches the first two literals.
    pub fn add(&mut self, literals: &[BoolVar]) -> u32 {
        let clause = self.headers.len() as u32;
        self.headers.push(Header { start: self.literals.len() as u32, len: literals.len() as u32, resume: 2 });
        self.literals.extend_from_slice(literals);
        let lists = 2 * literals.iter().map(|literal| literal.slot as usize + 1).max().unwrap_or(0);
        if self.watches.len() < lists {
            self.watches.resize_with(lists, Vec::new);
        }
        self.watches[list_of(literals[0])].push(Watch::new(literals[0], literals[1], clause));
        self.watches[list_of(literals[1])].push(Watch::new(literals[1], literals[0], clause));
        clause
    }

    /// Keeps the clauses that `is_kept` accepts and the root does not satisfy, and gives their old numbers.
    /// The store is at its root, with nothing to propagate.
    pub fn retain(&mut self, store: &Store, is_kept: impl Fn(u32) -> bool) -> Vec<u32> {
        let (headers, literals) = (std::mem::take(&mut self.headers), std::mem::take(&mut self.literals));
        self.watches.iter_mut().for_each(Vec::clear);
        let (mut survivors, mut open) = (Vec::new(), Vec::new());
        for (clause, Header { start, len, .. }) in (0..).zip(headers).filter(|&(clause, _)| is_kept(clause)) {
            let literals = &literals[start as usize..][..len as usize];
            if !literals.iter().any(|&literal| store.is_true(literal)) {
                open.clear();
                open.extend(literals.iter().filter(|&&literal| !store.is_false(literal)));
                self.add(&open);
                survivors.push(clause);
            }
        }
        survivors
    }

    pub fn literals(&self, clause: u32) -> &[BoolVar] {
        let Header { start, len, .. } = self.headers[clause as usize];
        &self.literals[start as usize..][..len as usize]
    }

    /// The true Boolean that fired an implication.
    pub(super) fn premise(&self, implication: u32) -> BoolVar {
        let Implication { source, gone, .. } = self.implications.items()[implication as usize];
        BoolVar { slot: source, mask: !gone }
    }

    pub(super) fn memory(&self) -> usize {
        self.literals.capacity() * size_of::<BoolVar>()
            + self.headers.len() * (size_of::<Header>() + 4 * size_of::<Watch>())
    }

    #[inline]
    pub(super) fn propagate(&mut self, store: &mut Store, change: &Change) -> Result<(), Conflict> {
        let (first, last) = change.lists();
        let span = self.implications.span(first, last);
        for (implication, index) in self.implications.items()[span.clone()].iter().zip(span) {
            if change.empties(implication.gone) {
                store.reason = Reason::implication(index as u32);
                store.set(BoolVar { slot: implication.target, mask: implication.kept })?;
            }
        }
        for list in first..last + 1 {
            if self.watches.get(list).is_some_and(|watches| !watches.is_empty()) {
                let mut watches = std::mem::take(&mut self.watches[list]);
                let result = self.visit(store, change, &mut watches);
                self.watches[list] = watches;
                result?;
            }
        }
        Ok(())
    }

    fn visit(&mut self, store: &mut Store, change: &Change, watches: &mut Vec<Watch>) -> Result<(), Conflict> {
        self.visits += watches.len() as u64;
        let mut index = 0;
        while let Some(watch) = watches.get_mut(index) {
            index += 1;
            if store.is_true(BoolVar { slot: watch.blocker_slot, mask: watch.blocker_mask })
                || !change.empties(watch.mask)
            {
                continue;
            }
            let header = &mut self.headers[watch.clause as usize];
            let literals = &mut self.literals[header.start as usize..][..header.len as usize];
            let own = usize::from(literals[1].slot == change.slot);
            let other = literals[1 - own];
            (watch.blocker_slot, watch.blocker_mask) = (other.slot, other.mask);
            if store.is_true(other) {
                continue;
            }
            let resume = header.resume as usize;
            let alive = |&at: &usize| !store.is_false(literals[at]);
            if let Some(found) = (resume..literals.len()).find(alive).or_else(|| (2..resume).find(alive)) {
                header.resume = found as u32;
                literals.swap(own, found);
                self.watches[list_of(literals[own])].push(Watch::new(literals[own], other, watch.clause));
                index -= 1;
                watches.swap_remove(index);
            } else {
                store.reason = Reason::clause(watch.clause);
                store.set(other)?;
            }
        }
        Ok(())
    }
}
