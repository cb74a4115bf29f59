//! From the sheet's trail to the steps that a person would be told, easiest first.
//!
//! The trail holds every candidate that was struck out. A person wants to hear where a place is settled. So those are
//! the goals, and a narrowing is told only if a goal needs it and it takes more than a look at settled places.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Grade;
use super::notation::Mark;
use super::trace::Grounds;
use super::worksheet::{Rulebook, Worksheet};
use crate::authoring::switched::slots_of;
use crate::definition::Standing;
use crate::kernel::{Ranges, Stop};

/// A step that would take more rules has the candidates that it strikes out told first.
const MOST_RULES: usize = 8;

/// Why something holds.
#[derive(Clone, Default)]
pub(super) struct Reason {
    pub grade: Grade,
    /// Statements, by position.
    pub rules: Vec<usize>,
    pub facts: Vec<Mark>,
}

impl Reason {
    pub fn of(grade: Grade, grounds: Grounds, sheet: &Worksheet) -> Self {
        let facts = grounds.facts.iter().filter_map(|&fact| sheet.notation.mark(fact, &sheet.engine.store)).collect();
        Self { grade, rules: grounds.rules, facts }
    }

    fn add(&mut self, other: Self) {
        self.rules.extend(other.rules);
        self.facts.extend(other.facts);
    }

    /// Leaves each rule once, and one fact for each place.
    pub fn tidy(&mut self) {
        let mut seen = FxHashSet::default();
        self.rules.retain(|&rule| seen.insert(rule));
        self.facts.sort_by_key(|&(place, _)| place);
        self.facts.dedup_by(|next, kept| {
            if next.0 == kept.0 {
                kept.1 = kept.1.intersection(&next.1);
            }
            next.0 == kept.0
        });
    }
}

/// One step.
#[derive(Clone)]
pub(super) struct Telling {
    pub concludes: Vec<Mark>,
    /// What is supposed, unless the step is easy.
    pub supposes: Option<Mark>,
    pub reason: Reason,
}

/// A change on the trail that narrowed a place.
struct Event {
    position: usize,
    allows: Ranges,
    lost: Ranges,
}

struct Goal {
    mark: Mark,
    /// The position on the trail of the first settling that needs it.
    due: usize,
    /// How many other goals it waits for, and which ones wait for it.
    blockers: usize,
    waiting: Vec<usize>,
    ready: Option<Telling>,
}

/// The order in which steps that are ready are told.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Settles {
        rules: usize,
        is_denial: bool,
        facts: usize,
    },
    /// It follows from what a `define` means.
    Restates,
    Narrows,
    Supposes(Grade),
}

/// What the steps that are told together have in common.
#[derive(PartialEq, Eq, Hash)]
enum Theme {
    Statement(Option<usize>),
    RuleAndFacts(usize, Vec<Mark>),
}

pub(super) struct Story<'b> {
    book: &'b Rulebook,
    /// By place: what has been told, what the sheet has left, and how it came to that.
    told: Vec<Ranges>,
    left: Vec<Ranges>,
    events: Vec<Vec<Event>>,
    /// How much of the trail has been read.
    read: usize,
    /// By position on the trail: the reasons for what no rule forced.
    leaps: FxHashMap<usize, Reason>,
    goals: Vec<Goal>,
    by_mark: FxHashMap<Mark, usize>,
    /// The goals that have to be looked at.
    stirred: Vec<usize>,
    ready: BinaryHeap<Reverse<(Rank, usize, usize)>>,
    themes: FxHashMap<Theme, Vec<usize>>,
    /// By statement: how many variables it is about.
    breadths: Vec<Option<usize>>,
}

impl<'b> Story<'b> {
    /// The sheet has just started.
    pub fn new(book: &'b Rulebook, sheet: &mut Worksheet) -> Self {
        let store = &mut sheet.engine.store;
        let left: Vec<Ranges> = sheet.notation.handles.iter().map(|handle| handle.values(store)).collect();
        let mut told = left.clone();
        for &(x, value) in &book.givens {
            if let Some((place, values)) = sheet.notation.mark(store.equals(x, value), store) {
                told[place] = told[place].intersection(&values);
            }
        }
        Self {
            book,
            events: left.iter().map(|_| Vec::new()).collect(),
            told,
            left,
            read: 0,
            leaps: FxHashMap::default(),
            goals: Vec::new(),
            by_mark: FxHashMap::default(),
            stirred: Vec::new(),
            ready: BinaryHeap::new(),
            themes: FxHashMap::default(),
            breadths: vec![None; book.statements.len()],
        }
    }

    fn is_told(&self, place: usize) -> bool {
        self.told[place].single().is_some()
    }

    /// Whether the place is settled, and no step is owed for that.
    pub fn is_done_with(&self, place: usize) -> bool {
        self.is_told(place) || self.left[place].single().is_some_and(|value| !self.book.places[place].is_told_of(value))
    }

    /// Gives the reason for the next change on the trail.
    pub fn expect_leap(&mut self, reason: Reason) {
        self.leaps.insert(self.read, reason);
    }

    /// Takes in what is new on the trail. With `insists`, its first change is told even if nothing needs it.
    pub fn read(&mut self, sheet: &mut Worksheet, insists: bool) {
        let (store, first) = (&sheet.engine.store, self.read);
        for (position, change) in store.trail.iter().enumerate().skip(first).filter(|(_, change)| change.is_on_word()) {
            let Some((place, allows)) = sheet.notation.mark(change.conclusion(), store) else { continue };
            let lost = self.left[place].without(&allows);
            if lost.is_empty() {
                continue;
            }
            self.left[place] = self.left[place].intersection(&allows);
            if self.left[place].single().is_some_and(|value| self.book.places[place].is_told_of(value)) {
                self.goal((place, self.left[place].clone()), position);
            } else if insists && position == first {
                self.goal((place, allows.clone()), position);
            }
            self.events[place].push(Event { position, allows, lost });
        }
        self.read = store.trail.len();
    }

    /// The easiest step that has not been told, if the sheet has got any further.
    pub fn next(&mut self, sheet: &mut Worksheet) -> Result<Option<Telling>, Stop> {
        loop {
            while let Some(goal) = self.stirred.pop() {
                sheet.engine.meter.spend(256, || 0)?;
                self.plan(goal, sheet);
            }
            let Some(Reverse((_, _, goal))) = self.ready.pop() else { return Ok(None) };
            let Some(mut telling) = self.take(goal) else { continue };
            for theme in self.themes_of(&telling.reason) {
                for other in self.themes.remove(&theme).unwrap_or_default() {
                    if let Some(other) = self.take(other) {
                        telling.concludes.extend(other.concludes);
                        telling.reason.add(other.reason);
                    }
                }
            }
            telling.reason.tidy();
            telling.concludes.sort_by_key(|&(place, _)| place);
            return Ok(Some(telling));
        }
    }

    fn goal(&mut self, mark: Mark, due: usize) -> usize {
        let goal = *self.by_mark.entry(mark).or_insert_with_key(|mark| {
            self.stirred.push(self.goals.len());
            self.goals.push(Goal { mark: mark.clone(), due, blockers: 0, waiting: Vec::new(), ready: None });
            self.goals.len() - 1
        });
        self.goals[goal].due = self.goals[goal].due.min(due);
        goal
    }

    fn is_known(&self, (place, values): &Mark) -> bool {
        self.told[*place].is_within(values)
    }

    /// Counts a goal that is ready as told, and gives its step unless others have told it all.
    fn take(&mut self, goal: usize) -> Option<Telling> {
        let mut telling = self.goals[goal].ready.take()?;
        self.finish(goal);
        let (place, values) = telling.concludes.pop().filter(|mark| !self.is_known(mark))?;
        let before = std::mem::take(&mut self.told[place]);
        self.told[place] = before.intersection(&values);
        // A narrowing that leaves one value is told as that value.
        let settles = self.is_told(place) && values.intersection(&self.book.places[place].domain).single().is_none();
        telling.reason.facts.extend(settles.then_some((place, before)));
        telling.concludes.push((place, if settles { self.told[place].clone() } else { values }));
        Some(telling)
    }

    fn finish(&mut self, goal: usize) {
        for waiting in std::mem::take(&mut self.goals[goal].waiting) {
            self.goals[waiting].blockers -= 1;
            self.stirred.extend((self.goals[waiting].blockers == 0).then_some(waiting));
        }
    }

    /// Makes a goal ready, or has it wait for those that it needs.
    fn plan(&mut self, goal: usize, sheet: &mut Worksheet) {
        let (mark, due) = (self.goals[goal].mark.clone(), self.goals[goal].due);
        if self.is_known(&mark) {
            return self.finish(goal);
        }
        match self.telling(&mark, sheet) {
            Ok(telling) => {
                let rank = self.rank(&mark, &telling.reason);
                // What only restates a `define` is told once a step needs it.
                let is_idle = rank == Rank::Restates && self.book.places[mark.0].standing() == Standing::Defined;
                if is_idle && self.goals[goal].waiting.is_empty() {
                    self.by_mark.remove(&mark);
                    return;
                }
                self.ready.push(Reverse((rank, due, goal)));
                for theme in self.themes_of(&telling.reason) {
                    self.themes.entry(theme).or_default().push(goal);
                }
                self.goals[goal].ready = Some(telling);
            }
            Err(needs) => {
                self.goals[goal].blockers = needs.len();
                for need in needs {
                    let blocker = self.goal(need, due);
                    self.goals[blocker].waiting.push(goal);
                }
            }
        }
    }

    /// The step to `mark`, or else what has to be told before it.
    fn telling(&self, mark: &Mark, sheet: &mut Worksheet) -> Result<Telling, Vec<Mark>> {
        let (mut reason, supposes) = self.nearest_reason(mark, sheet)?;
        let (mut needs, mut struck_out, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
        let mut unread = VecDeque::from(std::mem::take(&mut reason.facts));
        while let Some(fact) = unread.pop_front() {
            if self.is_known(&fact) {
                reason.facts.push(fact);
                continue;
            }
            if !seen.insert(fact.clone()) {
                continue;
            }
            let own = self.nearest_reason(&fact, sheet).ok().map(|(own, _)| own).filter(|own| own.grade == Grade::Easy);
            let is_plain = |own: &Reason| own.facts.iter().all(|fact| self.is_known(fact));
            match own {
                Some(own) if is_plain(&own) && !own.rules.is_empty() && self.is_news(&fact) => needs.push(fact),
                // Beside a supposition, a pencil mark is clearer than the rule that made it.
                Some(own) if is_plain(&own) && supposes.is_some() => reason.facts.push(fact),
                Some(own) if is_plain(&own) => {
                    struck_out.extend((!own.rules.is_empty()).then_some(fact));
                    reason.add(own);
                }
                // A candidate that goes by definition is no step.
                Some(own) if own.rules.is_empty() && !self.is_news(&fact) => unread.extend(own.facts),
                _ => needs.push(fact),
            }
        }
        for (place, values) in reason.facts.iter_mut().filter(|(place, _)| self.is_told(*place)) {
            values.clone_from(&self.told[*place]);
        }
        reason.tidy();
        if needs.is_empty() && reason.rules.len() > MOST_RULES {
            needs = struck_out;
        }
        if needs.is_empty() { Ok(Telling { concludes: vec![mark.clone()], supposes, reason }) } else { Err(needs) }
    }

    /// What the changes behind `mark` lean on, and what was supposed. A supposition is a step of its own.
    fn nearest_reason(&self, mark: &Mark, sheet: &mut Worksheet) -> Result<(Reason, Option<Mark>), Vec<Mark>> {
        let (place, values) = mark;
        let mut unexplained = self.book.places[*place].domain.without(values);
        let mut events = Vec::new();
        for event in self.events[*place].iter().rev() {
            if !event.lost.intersection(&unexplained).intersection(&self.told[*place]).is_empty() {
                unexplained = unexplained.intersection(&event.allows);
                events.push(event);
            }
        }
        let leaps = events.iter().filter_map(|event| Some((event, self.leaps.get(&event.position)?)));
        let (mut reason, supposes) = match leaps.clone().next() {
            Some((event, reason)) if events.len() == 1 => (reason.clone(), Some((*place, event.allows.complement()))),
            Some(_) => return Err(leaps.map(|(event, _)| (*place, event.allows.clone())).collect()),
            None => {
                let mut reason = Reason::default();
                for event in events {
                    let grounds = sheet.grounds(event.position);
                    reason.add(Reason::of(Grade::Easy, grounds, sheet));
                }
                (reason, None)
            }
        };
        reason.facts.extend((!unexplained.is_empty()).then(|| (*place, unexplained.complement())));
        reason.tidy();
        reason
            .facts
            .iter_mut()
            .for_each(|(place, values)| *values = values.intersection(&self.book.places[*place].domain));
        Ok((reason, supposes))
    }

    /// Whether `mark` settles its place, other than by striking out one of many pieces.
    fn is_news(&self, (place, values): &Mark) -> bool {
        let value = values.intersection(&self.told[*place]).single();
        value.is_some_and(|value| self.book.places[*place].is_told_of(value))
    }

    fn rank(&self, mark: &Mark, reason: &Reason) -> Rank {
        match reason.grade {
            Grade::Easy if !self.is_news(mark) => Rank::Narrows,
            Grade::Easy if reason.rules.is_empty() => Rank::Restates,
            Grade::Easy => Rank::Settles {
                rules: reason.rules.len(),
                is_denial: self.book.places[mark.0].is_truth() && mark.1.single() == Some(0),
                facts: reason.facts.len(),
            },
            grade => Rank::Supposes(grade),
        }
    }

    /// Only steps of one statement each, or none, are told together, so that each conclusion has a plain reason.
    fn themes_of(&mut self, reason: &Reason) -> Vec<Theme> {
        match reason.rules[..] {
            [] if reason.grade == Grade::Easy => vec![Theme::Statement(None)],
            [only] if reason.grade == Grade::Easy => {
                // All that a statement about few variables forces is seen at a glance.
                let breadth = self.breadth(only);
                let is_local = breadth <= 16.max((self.book.model.variables.len() - self.book.switches.len()) / 4);
                let shared = Theme::RuleAndFacts(self.book.statements[only].rule, reason.facts.clone());
                let shared = (!reason.facts.is_empty() || !is_local || breadth == 1).then_some(shared);
                is_local.then_some(Theme::Statement(Some(only))).into_iter().chain(shared).collect()
            }
            _ => Vec::new(),
        }
    }

    fn breadth(&mut self, statement: usize) -> usize {
        *self.breadths[statement]
            .get_or_insert_with(|| slots_of(&self.book.model, &self.book.statements[statement]).len())
    }
}
