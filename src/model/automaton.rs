//! How a constraint tells the sweep what it has to remember.

use crate::expr::{Expr, saturate};
use crate::kernel::{IntVar, State, Store};

/// A constraint as a machine that reads its terms one by one and remembers only what still matters.
///
/// The sweep counts all partial solutions with equal states as one, so the fewer states, the
/// further it can count. A state is a number, and the first is 0.
///
/// ```
/// use pleiad::prelude::*;
///
/// struct EvenTotal(Vec<IntVar>);
///
/// impl Constraint for EvenTotal {
///     fn scope(&self) -> Vec<IntVar> { self.0.clone() }
///     fn is_satisfied(&self, values: &[i64]) -> bool { values.iter().sum::<i64>() % 2 == 0 }
///     fn automaton(&self, order: &mut Order) -> Option<Box<dyn Automaton>> {
///         order.read(self.scope());
///         Some(Box::new(Parity))
///     }
/// }
///
/// struct Parity;
///
/// impl Automaton for Parity {
///     fn bits(&self) -> u32 { 1 }
///     fn step(&self, odd: u128, _step: usize, value: i64) -> Option<u128> { Some(odd ^ (value & 1) as u128) }
///     fn accepts(&self, odd: u128) -> bool { odd == 0 }
/// }
///
/// let mut model = Model::new();
/// let digits = (0..30).map(|_| model.int(0..=9)).collect();
/// model.add(EvenTotal(digits));
/// assert_eq!(Solver::new(&model).count()?.complete(), Some((10u128.pow(30) / 2).into()));
/// # Ok::<(), pleiad::Error>(())
/// ```
pub trait Automaton {
    /// How many bits a state takes. One that takes more than [`Order::MOST_BITS`] is not used.
    fn bits(&self) -> u32;

    /// The state after reading `value` for the [`Input`] at `step`, or `None` if the constraint can no longer hold.
    fn step(&self, state: u128, step: usize, value: i64) -> Option<u128>;

    /// Whether the constraint holds if this is the state after the last step.
    fn accepts(&self, _state: u128) -> bool {
        true
    }

    /// [`step`](Self::step) on many states at once, each with its value, with `u128::MAX` for `None`.
    ///
    /// This is what the sweep calls. Override it only to rid a very hot loop of its branches.
    fn step_each(&self, states: &mut [u128], step: usize, values: &[i64]) {
        for (state, &value) in states.iter_mut().zip(values) {
            *state = self.step(*state, step, value).unwrap_or(REJECTED);
        }
    }
}

/// What [`Automaton::step_each`] leaves in place of `None`.
pub(crate) const REJECTED: u128 = u128::MAX;

/// Accepts everything: the automaton of a constraint that [`Order::require`] says in full.
impl Automaton for () {
    fn bits(&self) -> u32 {
        0
    }

    fn step(&self, _state: u128, _step: usize, _value: i64) -> Option<u128> {
        Some(0)
    }
}

/// A term that an [`Automaton`] reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Input {
    /// Its place among the terms as they were given.
    pub index: usize,
    /// It is never less than this.
    pub min: i64,
    /// It is never more than this.
    pub max: i64,
}

/// The order in which a sweep fixes the variables, for [`Constraint::automaton`](super::Constraint::automaton).
///
/// The solver tries several orders, and asks for an automaton for each.
pub struct Order<'o> {
    store: &'o Store,
    /// By slot, when the variable is fixed; 0 if it is from the start.
    times: &'o [usize],
    pub(crate) reads: Vec<(Expr, usize)>,
    pub(crate) conditions: Vec<Expr>,
    pub(crate) links: Vec<Vec<Expr>>,
    pub(crate) places: Vec<(IntVar, (i64, i64))>,
}

impl<'o> Order<'o> {
    /// The most bits that the state of an automaton may take.
    pub const MOST_BITS: u32 = 126;

    /// Has the automaton read `terms`, each as soon as it is known, and returns them in that order.
    ///
    /// An undefined term breaks the constraint. A later call replaces this one.
    pub fn read<T: Into<Expr>>(&mut self, terms: impl IntoIterator<Item = T>) -> Vec<Input> {
        let mut inputs = self.read_as_given(terms);
        inputs.sort_by_key(|input| self.reads[input.index].1);
        self.reads.sort_by_key(|read| read.1);
        inputs
    }

    /// As [`read`](Self::read), but in the order given. The sweep then has to remember any that is known too early.
    pub fn read_in_turn<T: Into<Expr>>(&mut self, terms: impl IntoIterator<Item = T>) -> Vec<Input> {
        let inputs = self.read_as_given(terms);
        for next in 1..self.reads.len() {
            self.reads[next].1 = self.reads[next].1.max(self.reads[next - 1].1);
        }
        let open = inputs.iter().filter(|input| input.min < input.max).map(|input| &self.reads[input.index].0);
        self.links.extend(open.clone().zip(open.skip(1)).map(|(a, b)| vec![a.clone(), b.clone()]));
        inputs
    }

    /// Leaves a part of the constraint to the solver, which has automata of its own for totals and for logic.
    pub fn require(&mut self, condition: impl Into<Expr>) {
        self.conditions.push(condition.into().truth());
    }

    /// The value of `term`, if propagation has settled it already.
    pub fn value(&self, term: &Expr) -> Option<i64> {
        let (min, max) = self.range(term);
        i64::try_from(min).ok().filter(|_| min == max)
    }

    /// A hint: the state is smaller if `terms` are read close together, as the edges at one node are.
    pub fn link<T: Into<Expr>>(&mut self, terms: impl IntoIterator<Item = T>) {
        self.links.push(terms.into_iter().map(Into::into).collect());
    }

    /// A hint: `term` lies at this row and column. See [`Model::place`](super::Model::place).
    pub fn place(&mut self, term: &Expr, position: (i64, i64)) {
        self.places.extend(term.as_variable().map(|x| (x, position)));
    }

    pub(crate) fn new(store: &'o Store, times: &'o [usize]) -> Self {
        Self { store, times, reads: Vec::new(), conditions: Vec::new(), links: Vec::new(), places: Vec::new() }
    }

    /// When the last of its variables is fixed.
    pub(crate) fn time(&self, term: &Expr) -> usize {
        let mut time = 0;
        term.for_each_variable(&mut |x| time = time.max(self.times[x.slot as usize]));
        time
    }

    /// A range that holds every value of `term`.
    pub(crate) fn range(&self, term: &Expr) -> (i128, i128) {
        let settled = (self.time(term) == 0).then(|| term.evaluate_wide(&mut |x| self.store.min(x))).flatten();
        let bounds = || term.bounds(&|x| self.store.interval(x));
        settled.map_or_else(bounds, |value| (value, value))
    }

    fn read_as_given<T: Into<Expr>>(&mut self, terms: impl IntoIterator<Item = T>) -> Vec<Input> {
        let mut inputs = Vec::new();
        self.reads.clear();
        for (index, term) in terms.into_iter().map(Into::into).enumerate() {
            let (min, max) = self.range(&term);
            inputs.push(Input { index, min: saturate(min), max: saturate(max) });
            let time = if min == max { 0 } else { self.time(&term) };
            self.reads.push((term, time));
        }
        inputs
    }
}
