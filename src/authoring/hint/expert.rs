//! A step where no single supposition is refuted: a search shows that some answer has no other value.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::Grade;
use super::notation::{Handle, Mark};
use super::story::Reason;
use super::worksheet::{Rulebook, Worksheet};
use crate::kernel::{BoolVar, Domain, Limits, Ranges};
use crate::model::Error;
use crate::solver::{Assuming, Incremental, Solver};

/// How many answers are tried, and the dead ends that are allowed for each, in each round.
const ROUNDS: [(usize, u64); 2] = [(6, 50), (1, 500)];

pub(super) struct Expert<'b> {
    book: &'b Rulebook,
    pub solver: Incremental<'b>,
    handles: Vec<Handle>,
}

impl<'b> Expert<'b> {
    pub fn new(book: &'b Rulebook, limits: &Limits) -> Result<Self, Error> {
        let (solver, variables) = Solver::new(&book.model).limits(limits.clone()).incremental_showing(&book.terms())?;
        Ok(Self { book, solver, handles: Handle::all(&book.places, &variables) })
    }

    /// One of `forced`, which lists open answers with their only values, and the reason for it.
    pub fn step(&mut self, sheet: &mut Worksheet, forced: &[(usize, i64)]) -> Result<(BoolVar, Reason), Error> {
        // The more a wrong value forces, the shorter the search that refutes it tends to be.
        let mut candidates = Vec::with_capacity(forced.len());
        for &(place, value) in forced {
            let fact = sheet.notation.handles[place].equals(value, &mut sheet.engine.store);
            candidates.push((Reverse(sheet.reach(!fact)?), place, value, fact));
        }
        candidates.sort_unstable();

        // Facts come before rules, or else the search would derive them again.
        let known = self.known(sheet);
        let mut assumptions: Vec<BoolVar> =
            known.iter().map(|&(fact, _)| fact).chain(self.book.switches.clone()).collect();
        for (tried, patience) in ROUNDS {
            let mut clashes = Vec::new();
            for &(_, place, value, fact) in candidates.iter().take(tried) {
                assumptions.push(!self.equals(place, value));
                if let Assuming::Clash(clash) = self.solver.solve_within(&assumptions, patience)?.or_stop()? {
                    clashes.push((fact, clash));
                }
                assumptions.pop();
            }
            if let Some((fact, clash)) = clashes.into_iter().min_by_key(|(_, clash)| clash.len()) {
                return Ok((fact, self.reason(&clash, known.into_iter().collect())));
            }
        }
        // The answer is forced, so all that is known is a reason for it.
        Ok((candidates[0].3, self.reason(&assumptions, known.into_iter().collect())))
    }

    fn equals(&mut self, place: usize, value: i64) -> BoolVar {
        match &self.handles[place] {
            Handle::Number(x) => self.solver.equals(*x, value),
            Handle::Options(options) => options[value as usize],
        }
    }

    /// What the sheet knows, as this solver's Booleans. Of a wide variable that is only its bounds.
    fn known(&mut self, sheet: &Worksheet) -> Vec<(BoolVar, Mark)> {
        let mut known = Vec::new();
        for &place in &sheet.notation.owners {
            let (left, domain) =
                (sheet.notation.handles[place].values(&sheet.engine.store), &self.book.places[place].domain);
            let Some((low, high)) = left.bounds().filter(|_| left != *domain) else { continue };
            match self.handles[place] {
                _ if low == high => known.push((self.equals(place, low), (place, left))),
                Handle::Number(x) => match x.word() {
                    Some(word) => known.push((word.among(left.window(word.base())), (place, left))),
                    None => {
                        let sides =
                            [(low, i64::MAX), (i64::MIN, high)].map(|(low, high)| (place, Ranges::between(low, high)));
                        known.extend(self.solver.between(x, low, high).into_iter().zip(sides));
                    }
                },
                Handle::Options(ref options) => {
                    let gone = (0..).zip(options).filter(|&(at, _)| !left.contains(at));
                    known.extend(gone.map(|(at, &option)| (!option, (place, Ranges::between(at, at).complement()))));
                }
            }
        }
        known
    }

    fn reason(&self, clash: &[BoolVar], mut known: FxHashMap<BoolVar, Mark>) -> Reason {
        let switches = &self.book.model.switches;
        let rules = clash.iter().filter(|b| switches.contains(&b.slot)).map(|b| (b.slot - switches.start) as usize);
        Reason {
            grade: Grade::Expert,
            rules: rules.collect(),
            facts: clash.iter().filter_map(|b| known.remove(b)).collect(),
        }
    }
}
