//! A problem as data: its variables and constraints, and how they become a kernel network.

mod automaton;
mod constraint;
mod error;
mod hints;
mod lower;
mod post;
mod shortcuts;
mod solution;
mod stand_in;
mod verifier;

use std::ops::Range;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::expr::Expr;
use crate::kernel::{BoolVar, Domain, IntVar, MAX_VALUE, Ranges, Store, Variable};

pub use automaton::{Automaton, Input, Order};
pub use constraint::Constraint;
pub use error::Error;
pub(crate) use hints::Strategy;
pub use hints::{Branch, Goal, Guess, Pick, Try};
pub use post::Post;
pub use shortcuts::Shortcut;
pub(crate) use shortcuts::Shortcuts;
pub use solution::Solution;

pub(crate) use automaton::REJECTED;
pub(crate) use error::panic_message;
pub(crate) use lower::{Hint, Layout, Lowering};
pub(crate) use verifier::Verifier;

/// A constraint, and the condition under which it has to hold.
#[derive(Clone)]
pub(crate) struct Guarded {
    pub guard: Expr,
    pub constraint: Arc<dyn Constraint>,
}

/// Variables, and the constraints on them. A [`Solver`](crate::Solver) reads it and never changes it.
///
/// ```
/// use pleiad::prelude::*;
///
/// let mut model = Model::new();
/// let dice = [(); 3].map(|()| model.int(1..=6));
/// model.add(AllDifferent::of(dice));
/// model.add(Sum::of(dice).eq(7));
/// let solution = Solver::new(&model).first()?.found().unwrap();
/// assert_eq!(dice.map(|die| solution.get(die)), [1, 2, 4]);
/// # Ok::<(), pleiad::Error>(())
/// ```
#[derive(Clone)]
pub struct Model {
    /// The domains as declared.
    pub(crate) store: Store,
    pub(crate) variables: Vec<IntVar>,
    /// By slot.
    helpers: FixedBitSet,
    /// For each choice that spans several words, the Booleans of which one says that its word holds the choice.
    pub(crate) choices: Vec<Vec<BoolVar>>,
    pub(crate) givens: Vec<(IntVar, i64)>,
    pub(crate) constraints: Vec<Guarded>,
    hints: Vec<Branch>,
    strategy: Option<Strategy>,
    stand_ins: FxHashMap<Expr, IntVar>,
    /// By slot: the stand-ins that become helpers if it does.
    dependents: FxHashMap<u32, Vec<u32>>,
    /// The constraints that only give a stand-in its value. Rising.
    pub(crate) definitions: Vec<usize>,
    /// The slots of the guards that are true in nearly every search, so that pruning under them matters more than pruning them.
    pub(crate) switches: Range<u32>,
    pub(crate) places: Vec<(IntVar, (i64, i64))>,
    /// Whether a variable was declared past [`MAX_VALUE`].
    pub(crate) out_of_range: bool,
}

impl Default for Model {
    fn default() -> Self {
        Self::new()
    }
}

impl Model {
    /// A model with no variables, which has one solution.
    pub fn new() -> Self {
        Self {
            store: Store::new(),
            variables: Vec::new(),
            helpers: FixedBitSet::new(),
            choices: Vec::new(),
            givens: Vec::new(),
            constraints: Vec::new(),
            hints: Vec::new(),
            strategy: None,
            stand_ins: FxHashMap::default(),
            dependents: FxHashMap::default(),
            definitions: Vec::new(),
            switches: 0..0,
            places: Vec::new(),
            out_of_range: false,
        }
    }

    /// A new Boolean variable.
    pub fn bool(&mut self) -> BoolVar {
        let b = self.store.new_bool();
        self.variables.push(b.view().underlying());
        b
    }

    /// A new integer variable. An empty domain leaves the model with no solution, and one that
    /// passes [`MAX_VALUE`] makes solving an error.
    pub fn int(&mut self, domain: impl Domain) -> IntVar {
        let values = Ranges::of(&domain);
        match values.bounds() {
            None => self.fix(BoolVar::FALSE, true),
            Some((min, max)) if min < -MAX_VALUE || max > MAX_VALUE => self.out_of_range = true,
            Some(_) => {
                let x = self.store.new_int(values);
                self.variables.push(x);
                return x;
            }
        }
        IntVar::constant(0)
    }

    /// A new choice among `options`, as a Boolean for each, of which exactly one is true.
    ///
    /// "Any of these options" is then a free view, or a few of them, however many options there are.
    pub fn one_of(&mut self, options: usize) -> Vec<BoolVar> {
        if options == 1 {
            return vec![BoolVar::TRUE];
        }
        // A longer choice is cut into words, each with one more value that means "not in this word".
        let (per_word, spare) = if options <= 64 { (64, 0) } else { (63, 1) };
        let (mut chosen, mut holders) = (Vec::with_capacity(options), Vec::new());
        while chosen.len() < options || holders.is_empty() {
            let count = per_word.min(options - chosen.len()) as i64;
            let word = self.int(0..count + spare).word().expect("64 values fit a word");
            chosen.extend((0..count).map(|option| word.equals(option)));
            holders.push(word.between(0, count - 1));
        }
        self.choices.extend((spare > 0).then_some(holders));
        chosen
    }

    /// Makes `x` a helper: a value for it has to exist, but solutions that differ only there are one.
    pub fn mark_helper(&mut self, x: impl Variable) {
        self.helpers.grow_and_insert(x.view().slot as usize);
        self.spread_helper(x.view().slot);
    }

    /// Gives `x` a value. One outside its domain leaves the model with no solution.
    pub fn fix<V: Variable>(&mut self, x: V, value: V::Value) {
        self.givens.push((x.view(), V::encode(value)));
    }

    /// Adds a constraint, and returns the number by which an [`Error`] names it.
    pub fn add(&mut self, constraint: impl Constraint) -> usize {
        self.add_when(true, constraint)
    }

    /// Adds a constraint that has to hold only where `guard` does.
    pub fn add_when(&mut self, guard: impl Into<Expr>, constraint: impl Constraint) -> usize {
        self.constraints.push(Guarded { guard: guard.into().truth(), constraint: Arc::new(constraint) });
        self.constraints.len() - 1
    }

    /// Makes a constraint hold only where `switch` does, unless all that it does is give a stand-in its value.
    pub(crate) fn switch(&mut self, constraint: usize, switch: BoolVar) {
        if !self.is_definition(constraint) {
            let guard = &mut self.constraints[constraint].guard;
            *guard = &*guard & switch;
        }
    }

    /// Says what to branch on, after what earlier hints name. A hint never changes a count or an optimum.
    pub fn branch(&mut self, hint: Branch) {
        self.hints.push(hint);
    }

    /// Has backtracking ask `strategy` what to try at each node, before any hint. It replaces an earlier one.
    ///
    /// The search tries the guess and then its opposite, so no strategy changes a count or an optimum. `None`,
    /// a guess that is already decided and one about a helper leave the choice to the solver. Clause learning, the
    /// sweep and [`first`](crate::Solver::first) keep their own orders.
    ///
    /// ```
    /// use pleiad::prelude::*;
    ///
    /// let mut model = Model::new();
    /// let dice = [(); 3].map(|()| model.int(1..=6));
    /// model.add(Sum::of(dice).eq(10));
    /// model.branch_with(move |store| {
    ///     let die = dice.into_iter().rfind(|&die| !store.is_fixed(die))?;
    ///     Some(Guess::Equal(die, store.max(die)))
    /// });
    /// let solution = Solver::new(&model).any()?.found().unwrap();
    /// assert_eq!(dice.map(|die| solution.get(die)), [1, 3, 6]);
    /// # Ok::<(), pleiad::Error>(())
    /// ```
    pub fn branch_with(&mut self, strategy: impl Fn(&Store) -> Option<Guess> + Send + Sync + 'static) {
        self.strategy = Some(Arc::new(strategy));
    }

    /// Says that `x` lies at this row and column of a board; an edge lies at both its ends. This
    /// never changes a result, but lets a count sweep across the board by rows or by columns.
    pub fn place(&mut self, x: impl Variable, position: (i64, i64)) {
        self.places.push((x.view(), position));
    }

    /// How many constraints have been added.
    pub fn constraint_count(&self) -> usize {
        self.constraints.len()
    }

    pub(crate) fn has_hints(&self) -> bool {
        !self.hints.is_empty() || self.strategy.is_some()
    }

    /// The variables that are not helpers, in the order of declaration.
    pub(crate) fn answers(&self) -> impl Iterator<Item = IntVar> {
        self.variables.iter().copied().filter(|&x| !self.is_helper(x))
    }

    pub(crate) fn is_helper(&self, x: IntVar) -> bool {
        self.helpers.contains(x.slot as usize)
    }
}
