//! From a model to the network that one search runs on.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::error::without_blame;
use super::{Branch, Error, Model, Pick, Post, Strategy, Try};
use crate::expr::Expr;
use crate::kernel::{IntVar, Meter, Network, State};

/// A [`Branch`] on variables.
#[derive(Clone)]
pub(crate) struct Hint {
    pub on: Vec<IntVar>,
    pub pick: Pick,
    pub value: Try,
}

/// What a search has to know of a network's variables.
pub(crate) struct Layout {
    /// In the order of declaration.
    pub answers: Vec<IntVar>,
    /// On what the answers determine.
    pub hints: Vec<Hint>,
    /// On what depends on a helper too.
    pub helper_hints: Vec<Hint>,
    /// It guesses only at answers.
    pub strategy: Option<Strategy>,
    pub objective: Option<IntVar>,
    /// Whether the answers determine every other variable, so that no projection is needed.
    pub is_determined: bool,
    /// Whether more than 64 variables share out as many values, which takes a great many Booleans to learn about.
    pub has_long_permutation: bool,
    /// The constraints that were never posted, as their guards are false. Rising.
    pub switched_off: Vec<usize>,
    /// The variable that the constraints use for each of [`Lowering::shown`].
    pub shown: Vec<IntVar>,
}

/// What a network is wanted for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Lowering<'e> {
    pub learning: bool,
    pub objective: Option<&'e Expr>,
    /// Expressions that the caller wants to read and to assume.
    pub shown: &'e [Expr],
}

/// The variables that stand for `term` in a hint. Narrowing the range of a remainder, or of a sum of far-apart values,
/// prunes nothing. So where that range is wide and more than its own variables can fill, the search branches on those.
fn branched_on(term: &Expr, post: &mut Post) -> SmallVec<[IntVar; 1]> {
    let x = post.value(term);
    if term.node().is_some() && x.word().is_none() {
        let mut own = Vec::new();
        term.variables(&mut own);
        let assignments = own.iter().fold(1, |count: u64, &x| count.saturating_mul(post.store().size(x)));
        if assignments < post.store().size(x) {
            return own.into();
        }
    }
    smallvec![x]
}

impl Model {
    pub(crate) fn lower(&self, lowering: Lowering, meter: &mut Meter) -> Result<(Network, Layout), Error> {
        if self.out_of_range {
            return Err(Error::Overflow { constraint: None });
        }
        let mut post = Post::new(self, lowering.learning, meter);
        if lowering.objective.is_some() {
            post.expect_objective();
        }
        post.post_constraints()?;
        let objective = lowering.objective.map(|objective| post.objective(objective));
        let shown = lowering.shown.iter().map(|term| post.value(term)).collect();
        let (mut hints, mut helper_hints) = (Vec::new(), Vec::new());
        for Branch { on, pick, value } in self.hints.iter().filter(|_| !lowering.learning) {
            let on_helper = on.iter().any(|term| self.mentions_helper(term));
            let hint = Hint {
                on: on.iter().flat_map(|term| branched_on(term, &mut post)).collect(),
                pick: *pick,
                value: *value,
            };
            if on_helper { &mut helper_hints } else { &mut hints }.push(hint);
        }
        let answers: Vec<IntVar> = self.answers().collect();
        let is_determined = answers.len() == self.variables.len() && !post.made_helpers;
        let has_long_permutation = post.has_long_permutation;
        let switched_off = std::mem::take(&mut post.switched_off);
        let strategy = self.strategy.clone().map(|strategy| -> Strategy {
            let helpers = self.helpers.clone();
            Arc::new(move |store| {
                without_blame(|| strategy(store)).filter(|guess| !helpers.contains(guess.variable().slot as usize))
            })
        });
        Ok((
            post.finish()?,
            Layout {
                answers,
                hints,
                helper_hints,
                strategy,
                objective,
                is_determined,
                has_long_permutation,
                switched_off,
                shown,
            },
        ))
    }
}
