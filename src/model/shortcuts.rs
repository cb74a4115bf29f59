//! Finding one solution, or two, among only those that no shortcut improves.
//!
//! Shortcuts lead from any solution to one that has none. So where just one has none, any other
//! solution leads to it, and the last step can be taken back: nothing is lost by not searching them.

use std::sync::Arc;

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
        let holds = |condition: &Expr| solution.evaluate(condition).is_some_and(|value| value != 0);
        let shortcut = self.0.iter().find(|shortcut| shortcut.after.iter().all(holds))?;
        let mut longer = solution.clone();
        for flip in shortcut.flips.iter().filter_map(Expr::as_literal) {
            longer.words[flip.slot as usize] ^= model.store.words[flip.slot as usize];
        }
        Some(longer)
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
