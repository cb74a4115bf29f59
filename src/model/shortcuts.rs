//! Finding one solution, or two, among only those that no shortcut improves.
//!
//! Shortcuts lead from any solution to one that has none. So where just one has none, any other
//! solution leads to it, and the last step can be taken back: nothing is lost by not searching them.

use std::sync::Arc;

use fastrand::Rng;
use smallvec::SmallVec;

use super::{Constraint, Error, Guarded, Model, Post, Solution};
use crate::expr::Expr;
use crate::kernel::{BoolVar, IntVar};

/// A local change that turns one solution of a constraint into another: see [`Constraint::shortcuts`].
#[derive(Clone, Debug)]
pub struct Shortcut {
    flips: SmallVec<[Expr; 4]>,
    before: SmallVec<[Expr; 3]>,
    after: SmallVec<[Expr; 3]>,
}

impl Shortcut {
    /// Negating the conditions `flips` turns a solution in which all of `before` hold into one in
    /// which all of `after` hold, and the other way round.
    pub fn new(
        flips: impl IntoIterator<Item = Expr>,
        before: impl IntoIterator<Item = Expr>,
        after: impl IntoIterator<Item = Expr>,
    ) -> Self {
        Self {
            flips: flips.into_iter().collect(),
            before: before.into_iter().collect(),
            after: after.into_iter().collect(),
        }
    }

    fn literals(&self) -> impl Iterator<Item = BoolVar> {
        self.flips.iter().filter_map(Expr::as_literal)
    }

    fn flip(&self, model: &Model, solution: &mut Solution) {
        self.literals().for_each(|flip| solution.words[flip.slot as usize] ^= model.store.words[flip.slot as usize]);
    }
}

fn all_hold(conditions: &[Expr], solution: &Solution) -> bool {
    conditions.iter().all(|condition| solution.evaluate(condition).is_some_and(|value| value != 0))
}

/// The constraint that no shortcut can be taken.
#[derive(Clone)]
pub(crate) struct Shortcuts(Arc<[Shortcut]>);

impl Shortcuts {
    /// Those that flip only Boolean answers of which nothing else speaks, if there are any.
    pub fn of(model: &Model) -> Result<Option<Self>, Error> {
        let mut all = Vec::new();
        for (index, Guarded { guard, constraint }) in model.constraints.iter().enumerate() {
            let offered = model.blame_panic(|| constraint.shortcuts(), || Some(index))?;
            if !offered.is_empty()
                && guard.as_constant() == Some(1)
                && !constraint.scope().into_iter().any(|x| model.is_helper(x))
            {
                all.extend(offered);
            }
        }
        if all.is_empty() {
            return Ok(None);
        }
        let mut mentions = vec![0u8; model.store.words.len()];
        let mut mention = |slot: u32| mentions[slot as usize] = mentions[slot as usize].saturating_add(1);
        for (index, Guarded { guard, constraint }) in model.constraints.iter().enumerate() {
            guard.for_each_variable(&mut |x| mention(x.slot));
            model.blame_panic(|| constraint.scope(), || Some(index))?.iter().for_each(|x| mention(x.slot));
        }
        model.givens.iter().for_each(|(x, _)| mention(x.slot));
        model.choices.iter().flatten().for_each(|holder| mention(holder.slot));
        let is_free = |BoolVar { slot, mask }| {
            let word = model.store.words[slot as usize];
            mentions[slot as usize] == 1 && word.count_ones() == 2 && (word & mask).count_ones() == 1
        };
        all.retain(|shortcut| shortcut.flips.iter().all(|flip| flip.as_literal().is_some_and(is_free)));
        Ok((!all.is_empty()).then(|| Self(all.into())))
    }

    /// A solution of `model` that some shortcut turns into `solution`.
    pub fn undo_one(&self, model: &Model, solution: &Solution) -> Option<Solution> {
        let shortcut = self.0.iter().find(|shortcut| all_hold(&shortcut.after, solution))?;
        let mut longer = solution.clone();
        shortcut.flip(model, &mut longer);
        Some(longer)
    }

    /// Takes, or takes back, about half of the shortcuts that `solution` meets on the way. It says whether it met any.
    pub fn shuffle(&self, model: &Model, solution: &mut Solution, rng: &mut Rng) -> bool {
        let mut has_met = false;
        for shortcut in self.0.iter() {
            if all_hold(&shortcut.before, solution) || all_hold(&shortcut.after, solution) {
                has_met = true;
                if rng.bool() {
                    shortcut.flip(model, solution);
                }
            }
        }
        has_met
    }

    /// A copy of `model` whose solutions have no shortcut but around a *focus*, and for each of `terms` the Boolean that
    /// puts the focus there. Then the term keeps all its values, since the other shortcuts leave it as it is.
    ///
    /// The focus is one word, so a learned clause needs one literal for all the places at which it does not hold.
    pub fn narrowed_around(&self, model: &Model, terms: &[Expr]) -> (Model, Vec<BoolVar>) {
        let (mut narrowed, slots) = (model.clone(), model.store.words.len());
        let focus = narrowed.int(0..64).word().expect("64 values fit a word");
        narrowed.mark_helper(focus);
        let mut foci_of_slot = vec![0; slots];
        let on_term = |term: &Expr| {
            let mut own = None;
            term.for_each_variable(&mut |x| {
                foci_of_slot[x.slot as usize] |= *own.get_or_insert(1 << (x.slot as usize * 64 / slots));
            });
            own.map_or(BoolVar::TRUE, |own| focus.among(own))
        };
        let on_terms = terms.iter().map(on_term).collect();
        let unless_in_focus = |shortcut: &Shortcut| {
            let foci = shortcut.literals().fold(0, |foci, flip| foci | foci_of_slot[flip.slot as usize]);
            let before = shortcut.before.iter().cloned().chain([focus.among(!foci).into()]).collect();
            Shortcut { before, ..shortcut.clone() }
        };
        narrowed.add(Self(self.0.iter().map(unless_in_focus).collect()));
        (narrowed, on_terms)
    }
}

/// It only narrows a search, so it has no meaning to check a solution against.
impl Constraint for Shortcuts {
    fn scope(&self) -> Vec<IntVar> {
        Vec::new()
    }

    fn is_satisfied(&self, _: &[i64]) -> bool {
        true
    }

    fn post(&self, post: &mut Post) {
        for shortcut in self.0.iter() {
            let clause: SmallVec<[BoolVar; 4]> =
                shortcut.before.iter().map(|condition| !post.bool(condition)).collect();
            post.clause(clause);
        }
    }
}
