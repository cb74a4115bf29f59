//! Pictures of what a walk and a clash are about.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::switched::slots_of;
use super::{Clash, Premise, Step, Walk};
use crate::definition::{Content, Drawing, Fact, Instance, Place, Statement};
use crate::expr::Expr;
use crate::kernel::{IntVar, State, Store};
use crate::picture::Picture;

/// A picture has no room for more candidates.
const MOST_CANDIDATES: u64 = 64;

impl Walk {
    /// The puzzle with all the steps filled in, and the last highlighted. `drawing` is that of `instance`.
    pub fn picture(&self, instance: &Instance, drawing: &Drawing) -> Picture {
        let declared = &instance.model().store;
        let mut known = Knowledge { declared, store: declared.clone(), defined: FxHashMap::default() };
        instance.model().givens.iter().for_each(|&(x, value)| _ = known.store.fix(x, value));
        let (earlier, last) = self.steps.split_at(self.steps.len().saturating_sub(1));
        let [before, after] = [earlier, last].map(|steps: &[Step]| {
            steps.iter().flat_map(|step| &step.concludes).for_each(|fact| known.add(fact));
            drawing.terms().iter().map(|term| known.candidates(term)).collect::<Vec<_>>()
        });
        let changed: Vec<usize> = (0..after.len()).filter(|&term| before[term] != after[term]).collect();
        drawing.progress(&after, &changed)
    }
}

impl Clash {
    /// The unsolved puzzle, with its clashing clues highlighted, and more faintly the cells of the other premises.
    /// `drawing` is that of `instance`.
    pub fn picture(&self, instance: &Instance, drawing: &Drawing) -> Picture {
        let (mut clues, mut others, places) = (Vec::new(), Vec::new(), instance.places());
        for (position, citation) in self.citations.iter().enumerate() {
            let cells = if citation.clue.is_some() { &mut clues } else { &mut others };
            match self.premises.get(position) {
                Some(Premise::Rule(statement)) if citation.points.is_empty() => {
                    cells.extend(cells_of(statement, instance, &places));
                }
                _ => cells.extend(&citation.points),
            }
        }
        if clues.is_empty() { drawing.highlighted(&others, &[]) } else { drawing.highlighted(&clues, &others) }
    }
}

/// The cells whose variables a statement is about, such as a row, unless they are most of the board.
fn cells_of(statement: &Statement, instance: &Instance, places: &[Rc<Place>]) -> Vec<(i64, i64)> {
    let slots = slots_of(instance.model(), statement);
    let in_cell = |place: &Rc<Place>| match (place.terms(), &place.points()[..]) {
        ([term], &[cell]) => Some((cell, term.as_variable()?.slot)),
        _ => None,
    };
    let (own, others): (Vec<_>, Vec<_>) = places.iter().filter_map(in_cell).partition(|(_, slot)| slots.contains(slot));
    if own.len() > others.len() { Vec::new() } else { own.into_iter().map(|(cell, _)| cell).collect() }
}

struct Knowledge<'i> {
    declared: &'i Store,
    store: Store,
    /// What is known of conditions that are no variables.
    defined: FxHashMap<Expr, i64>,
}

impl Knowledge<'_> {
    /// The facts all hold in one solution, so they never conflict.
    fn add(&mut self, fact: &Fact) {
        match &fact.place.content {
            Content::Truth(term) | Content::Number(term) => match term.as_variable() {
                Some(x) => _ = self.store.restrict(x, &fact.values),
                None => self.defined.extend(fact.value().map(|value| (term.clone(), value))),
            },
            Content::Options(options) => {
                let gone = fact.place.domain.without(&fact.values);
                let gone = gone.0.iter().flat_map(|&(low, high)| &options[low as usize..=high as usize]);
                gone.filter_map(Expr::as_literal).for_each(|option| _ = self.store.set(!option));
                let chosen = fact.value().and_then(|value| options[value as usize].as_literal());
                chosen.into_iter().for_each(|option| _ = self.store.set(option));
            }
        }
    }

    /// None, and so no pencil marks, where no step has narrowed anything.
    fn candidates(&self, term: &Expr) -> Vec<i64> {
        let is_narrowed = |&x: &IntVar| self.store.size(x) < self.declared.size(x).min(MOST_CANDIDATES + 1);
        if let Some(x) = term.as_variable().filter(is_narrowed) {
            return self.store.values(x).collect();
        }
        let mut is_fixed = true;
        term.for_each_variable(&mut |x| is_fixed &= self.store.is_fixed(x));
        let bounded = || {
            let (low, high) = term.bounds(&|x| self.store.interval(x));
            i64::try_from(low).ok().filter(|_| low == high)
        };
        let evaluated = if is_fixed { term.evaluate(&mut |x| self.store.min(x)) } else { bounded() };
        self.defined.get(term).copied().or(evaluated).into_iter().collect()
    }
}
