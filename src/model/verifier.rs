//! Checking solutions against what the constraints mean, whatever their propagators did.

use std::ops::Range;

use super::{Error, Guarded, Model, Solution};

/// Checks solutions of one model in turn. It passes over a constraint that held in the last one with the same values.
#[derive(Default)]
pub(crate) struct Verifier {
    last: Option<Solution>,
    /// By constraint: where `slots` has its scope, once it has been checked.
    scopes: Vec<Range<usize>>,
    slots: Vec<u32>,
    values: Vec<i64>,
}

impl Verifier {
    /// Checks what a search takes for a solution.
    pub fn verify(&mut self, model: &Model, solution: &Solution) -> Result<(), Error> {
        let reason = "its propagator accepted values that `is_satisfied` rejects";
        self.first_broken(model, solution)?.map_or(Ok(()), |index| Err(model.fault(index, reason.into())))
    }

    /// The first constraint whose meaning `candidate` goes against.
    pub fn first_broken(&mut self, model: &Model, candidate: &Solution) -> Result<Option<usize>, Error> {
        self.scopes.resize(model.constraints.len(), 0..0);
        for (index, Guarded { guard, constraint }) in model.constraints.iter().enumerate() {
            let applies = |solution: &Solution| solution.evaluate(guard) == Some(1);
            let known = &mut self.scopes[index];
            let is_as_in = |last: &Solution| {
                let is_same = |&slot: &u32| last.words[slot as usize] == candidate.words[slot as usize];
                self.slots[known.clone()].iter().all(is_same) && applies(last)
            };
            if !applies(candidate) || self.last.as_ref().is_some_and(is_as_in) {
                continue;
            }
            let is_broken = || {
                let scope = constraint.scope();
                if Range::is_empty(known) {
                    *known = self.slots.len()..self.slots.len() + scope.len();
                    self.slots.extend(scope.iter().map(|x| x.slot));
                }
                self.values.clear();
                self.values.extend(scope.into_iter().map(|x| candidate.get(x)));
                !constraint.is_satisfied(&self.values)
            };
            if model.blame_panic(is_broken, || Some(index))? {
                return Ok(Some(index));
            }
        }
        self.last = Some(candidate.clone());
        Ok(None)
    }
}
