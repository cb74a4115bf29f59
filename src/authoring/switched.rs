//! An instance's model in which givens and rules can be switched off.

use rustc_hash::FxHashSet;

use crate::definition::{Instance, Statement};
use crate::kernel::BoolVar;
use crate::model::Model;

/// Something that an instance asserts.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Premise {
    /// The given at this position of [`Instance::givens`].
    Given(usize),
    /// A rule, for one binding of its `each`.
    Rule(Statement),
}

impl Premise {
    /// The givens of `instance`, and then its statements.
    pub fn all(instance: &Instance) -> impl Iterator<Item = Self> {
        (0..instance.given_count()).map(Self::Given).chain(instance.statements().map(Self::Rule))
    }

    /// A copy of the instance's model that lacks the `dropped` premises.
    pub fn model_without<'p>(instance: &Instance, dropped: impl IntoIterator<Item = &'p Self>) -> Model {
        let mut model = instance.model().clone();
        impose(&mut model, instance, dropped.into_iter().map(|premise| (premise, BoolVar::FALSE)));
        model
    }
}

/// A copy of an instance's model in which some premises hold only where a Boolean of their own does.
///
/// The instance's variables keep their handles, so it can read the solutions. Assume the switches in an
/// [`Incremental`](crate::Incremental) solver to try many sets of premises with one set of learned clauses.
pub struct Switched {
    /// The model. Its switches are free, so it has more solutions than the instance.
    pub model: Model,
    /// The switch of each premise, in the order in which they were listed.
    pub switches: Vec<BoolVar>,
}

impl Switched {
    /// Gives each of `premises`, which are distinct, a switch. All others always hold.
    pub fn new(instance: &Instance, premises: &[Premise]) -> Self {
        let mut model = instance.model().clone();
        let first = model.store.words.len() as u32;
        let switches: Vec<BoolVar> = premises.iter().map(|_| model.bool()).collect();
        model.switches = first..model.store.words.len() as u32;
        impose(&mut model, instance, premises.iter().zip(switches.iter().copied()));
        Self { model, switches }
    }
}

/// The slots of the variables that a statement is about.
pub(super) fn slots_of(model: &Model, statement: &Statement) -> FxHashSet<u32> {
    let constraints = &model.constraints[statement.constraints.clone()];
    constraints.iter().flat_map(|own| own.constraint.scope()).map(|x| x.slot).collect()
}

/// Has each premise hold in `model`, a copy of the instance's, only where its Boolean does.
fn impose<'p>(model: &mut Model, instance: &Instance, premises: impl Iterator<Item = (&'p Premise, BoolVar)>) {
    let mut is_switched = vec![false; model.givens.len()];
    for (premise, switch) in premises {
        match premise {
            Premise::Given(given) => {
                let position = instance.given_position(*given);
                let (x, value) = model.givens[position];
                model.require(switch.implies(x.equals(value)));
                is_switched[position] = true;
            }
            Premise::Rule(statement) => {
                statement.constraints.clone().for_each(|constraint| model.switch(constraint, switch));
            }
        }
    }
    let mut is_switched = is_switched.into_iter();
    model.givens.retain(|_| is_switched.next() == Some(false));
}
