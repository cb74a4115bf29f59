//! A puzzle as a person works on it: all that the rules force one at a time, with the reasons kept.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use super::notation::{Mark, Notation};
use super::trace::{Grounds, Tracer};
use crate::authoring::{Premise, Switched};
use crate::definition::{Instance, Place, Standing, Statement};
use crate::expr::Expr;
use crate::kernel::{BoolVar, Engine, IntVar, Limits, Meter, Reason, State, Stop, stands};
use crate::model::{Error, Lowering, Model};

/// A survey makes at least so many suppositions, which is all that there are on a small board.
const SHORTEST_SURVEY: u64 = 1000;

/// An instance with its givens set aside and a switch on each statement, so that a reason names both.
pub(super) struct Rulebook {
    pub model: Model,
    pub statements: Vec<Statement>,
    pub switches: Vec<BoolVar>,
    pub givens: Vec<(IntVar, i64)>,
    pub places: Vec<Rc<Place>>,
}

impl Rulebook {
    pub fn new(instance: &Instance) -> Self {
        let statements: Vec<Statement> = instance.statements().collect();
        let premises: Vec<Premise> = statements.iter().cloned().map(Premise::Rule).collect();
        let Switched { mut model, switches } = Switched::new(instance, &premises);
        Self { givens: std::mem::take(&mut model.givens), model, statements, switches, places: instance.places() }
    }

    pub fn terms(&self) -> Vec<Expr> {
        self.places.iter().flat_map(|place| place.terms()).cloned().collect()
    }

    /// Runs `work`, and blames a panic in it on the constraint that was running.
    pub fn guard<T>(
        &self,
        sheet: &mut Worksheet,
        work: impl FnOnce(&mut Worksheet) -> Result<T, Error>,
    ) -> Result<T, Error> {
        catch_unwind(AssertUnwindSafe(|| work(sheet)))
            .map_err(|panic| self.model.blame(panic, sheet.engine.running()))?
    }
}

/// The root holds no rule. Level 1 holds all that is known, and level 2 what is only supposed.
pub(super) struct Worksheet {
    pub engine: Engine,
    pub notation: Notation,
    tracer: Tracer,
    /// The answers come first among the places.
    pub answers: usize,
    /// By slot: the values that have been reached from some supposition with no conflict.
    survivors: Vec<u64>,
    /// Where among the places the next survey starts.
    surveyed: usize,
    pub suppositions: u64,
    pub refutations: u64,
}

impl Worksheet {
    pub fn new(book: &Rulebook, limits: &Limits) -> Result<Self, Error> {
        let mut meter = Meter::new(limits.clone());
        let lowering = Lowering { learning: true, objective: None, shown: &book.terms() };
        let (mut network, layout) = book.model.lower(lowering, &mut meter)?;
        network.require_scarce_values();
        Ok(Self {
            notation: Notation::new(&book.places, &layout.shown, &network.store),
            engine: Engine::new(network, meter),
            tracer: Tracer::new(book.model.switches.clone()),
            answers: book.places.partition_point(|place| place.standing() == Standing::Answer),
            survivors: Vec::new(),
            surveyed: 0,
            suppositions: 0,
            refutations: 0,
        })
    }

    /// Propagates what holds with no rule. False if there is no solution even so.
    pub fn start(&mut self) -> Result<bool, Stop> {
        stands(self.engine.start())
    }

    /// Sets the switches and the givens on a sheet that has just started. False if that leads to a conflict.
    ///
    /// The rules wake first, so that what follows straight from the givens comes before what follows from that.
    pub fn begin(&mut self, switches: &[BoolVar], givens: &[(IntVar, i64)]) -> Result<bool, Stop> {
        self.engine.open_level();
        if !self.write(switches)? {
            return Ok(false);
        }
        let givens: Vec<BoolVar> = givens.iter().map(|&(x, value)| self.engine.store.equals(x, value)).collect();
        self.write(&givens)
    }

    /// Writes down `facts`, and all that the rules force from them. False if that leads to a conflict.
    pub fn write(&mut self, facts: &[BoolVar]) -> Result<bool, Stop> {
        self.engine.store.reason = Reason::GIVEN;
        let is_open = facts.iter().all(|&fact| self.engine.store.set(fact).is_ok());
        Ok(is_open && stands(self.engine.propagate())?)
    }

    /// As [`write`](Self::write), for facts about places.
    pub fn write_marks(&mut self, marks: &[Mark]) -> Result<bool, Stop> {
        self.engine.store.reason = Reason::GIVEN;
        let store = &mut self.engine.store;
        let is_open = marks.iter().all(|(place, values)| self.notation.handles[*place].restrict(values, store).is_ok());
        Ok(is_open && self.write(&[])?)
    }

    pub fn is_solved(&self) -> bool {
        self.notation.handles[..self.answers].iter().all(|handle| handle.is_settled(&self.engine.store))
    }

    /// The grounds on which `supposed` is false, if the rules lead from it to a conflict.
    pub fn refute(&mut self, supposed: BoolVar) -> Result<Option<Grounds>, Stop> {
        let start = self.engine.store.trail.len();
        let grounds = (!self.suppose(supposed)?).then(|| self.conflict(start));
        if grounds.is_none() {
            let words = &self.engine.store.words;
            self.survivors.resize(words.len(), 0);
            for change in self.engine.store.trail[start..].iter().filter(|change| change.is_on_word()) {
                let word = words[change.slot as usize];
                self.survivors[change.slot as usize] |= if word.is_power_of_two() { word } else { 0 };
            }
        }
        self.engine.backtrack(1);
        Ok(grounds)
    }

    /// How much the rules force from `supposed`.
    pub fn reach(&mut self, supposed: BoolVar) -> Result<usize, Stop> {
        let reach = if self.suppose(supposed)? { self.engine.store.trail.len() } else { usize::MAX };
        self.engine.backtrack(1);
        Ok(reach)
    }

    fn suppose(&mut self, supposed: BoolVar) -> Result<bool, Stop> {
        self.engine.open_level();
        let stands = self.write(&[supposed])?;
        self.suppositions += 1;
        self.refutations += u64::from(!stands);
        Ok(stands)
    }

    /// The suppositions that the rules refute. On a large board it ends early once one of them `suffices`, and the
    /// next survey goes on from there.
    pub fn survey(&mut self, suffices: impl Fn(&Grounds) -> bool) -> Result<Vec<(BoolVar, Grounds)>, Stop> {
        let (owners, views) = (self.notation.owners.len(), self.notation.views.len());
        let (mut refuted, mut suppositions, mut is_enough) = (Vec::new(), Vec::new(), false);
        let end = self.suppositions + SHORTEST_SURVEY;
        self.survivors.clear();
        for position in (self.surveyed..owners + views).chain(0..self.surveyed) {
            if is_enough && self.suppositions >= end {
                self.surveyed = position;
                break;
            }
            let place = self.notation.owners.get(position).unwrap_or_else(|| &self.notation.views[position - owners]);
            self.notation.handles[*place].suppositions(&mut self.engine.store, &mut suppositions);
            for supposed in suppositions.drain(..) {
                // What follows from a supposition that stands cannot lead to a conflict either.
                let survives = self.survivors.get(supposed.slot as usize).is_some_and(|word| word & supposed.mask != 0);
                if !survives
                    && self.engine.store.is_open(supposed)
                    && let Some(grounds) = self.refute(supposed)?
                {
                    is_enough |= suffices(&grounds);
                    refuted.push((supposed, grounds));
                }
            }
        }
        Ok(refuted)
    }

    /// The grounds for the conflict that has just been met. Places that changed before `start` are facts.
    pub fn conflict(&mut self, start: usize) -> Grounds {
        self.tracer.conflict(&mut self.engine, &self.notation, start)
    }

    /// The grounds for the change at a position of the trail.
    pub fn grounds(&mut self, position: usize) -> Grounds {
        self.tracer.change(&mut self.engine, &self.notation, position)
    }
}

/// The positions among all premises of some that clash, if the rules lead straight to a conflict.
///
/// All of them apply at once here, so the conflict is one of the nearest to them. A search takes one at a time.
pub(in crate::authoring) fn shallow_clash(
    switched: &Switched,
    givens: usize,
    limits: &Limits,
) -> Result<Option<Vec<usize>>, Error> {
    let Switched { model, switches } = switched;
    let (statements, places) = (Vec::new(), Vec::new());
    let book = Rulebook { model: model.clone(), statements, switches: Vec::new(), givens: Vec::new(), places };
    book.guard(&mut Worksheet::new(&book, limits)?, |sheet| {
        if !sheet.start()? {
            return Ok(Some(Vec::new()));
        }
        let stands = sheet.begin(&switches[givens..], &[])? && sheet.write(&switches[..givens])?;
        Ok((!stands).then(|| sheet.conflict(0).rules))
    })
}
