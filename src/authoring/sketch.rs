//! Pictures of what a walk and a clash are about.

use rustc_hash::FxHashMap;

use super::{Clash, Step, Walk};
use crate::definition::{Content, Drawing, Fact, Instance};
use crate::expr::Expr;
use crate::kernel::{State, Store};
use crate::picture::Picture;

/// A picture has no room for more candidates.
const MOST_CANDIDATES: u64 = 64;

impl Walk {
    /// The puzzle with all the steps filled in, and the last highlighted. `drawing` is that of `instance`.
    pub fn picture(&self, instance: &Instance, drawing: &Drawing) -> Picture {
        let mut known = Knowledge { store: instance.model().store.clone(), defined: FxHashMap::default() };
        instance.model().givens.iter().for_each(|&(x, value)| _ = known.store.fix(x, value));
        let (earlier, last) = self.steps.split_at(self.steps.len().saturating_sub(1));
        let [before, after] = [earlier, last].map(|steps: &[Step]| {
            steps.iter().flat_map(|step| &step.concludes).for_each(|fact| known.add(fact));
            drawing.terms().iter().map(|term| known.candidates(term)).collect::<Vec<_>>()
        });
        let changed: Vec<usize> = (0..after.len()).filter(|&term| before[term] != after[term]).collect();
        drawing.progress(&after, &changed, &[])
    }
}

impl Clash {
    /// The unsolved puzzle, with the cells highlighted that the premises name.
    pub fn picture(&self, drawing: &Drawing) -> Picture {
        let cells: Vec<(i64, i64)> =
            self.citations.iter().flat_map(|citation| citation.points.iter().copied()).collect();
        drawing.progress(&[], &[], &cells)
    }
}

struct Knowledge {
    store: Store,
    /// What is known of conditions that are no variables.
    defined: FxHashMap<Expr, i64>,
}

impl Knowledge {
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

    fn candidates(&self, term: &Expr) -> Vec<i64> {
        if let Some(x) = term.as_variable().filter(|&x| self.store.size(x) <= MOST_CANDIDATES) {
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
