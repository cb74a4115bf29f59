//! What is left to count once the model has been propagated.

use fastrand::Rng;
use num_bigint::BigUint;

use crate::kernel::{Engine, Form, IntVar, Limits, Meter, Ranges, State, Stop, Store, stands};
use crate::model::{Error, Guarded, Lowering, Model, Solution};
use crate::solver::free::product;

/// The sweep tries every value of a variable on every state.
const MOST_VALUES: u64 = 1 << 16;

/// About what the plans for all the orders on trial take.
const BYTES_A_TERM: usize = 2048;
const BYTES_A_VALUE: usize = 48;

/// The variables here are [underlying](IntVar::underlying) ones.
pub(super) struct Root<'m> {
    pub model: &'m Model,
    pub store: Store,
    /// The constraints that have not been switched off, with their numbers.
    pub constraints: Vec<(usize, &'m Guarded)>,
    /// The variables that the sweep has to fix, in the order of declaration.
    pub open: Vec<IntVar>,
    /// The open answers that no constraint mentions.
    free: Vec<IntVar>,
    /// The size of all the scopes together.
    terms: usize,
}

impl<'m> Root<'m> {
    /// `None` if propagation leaves no solution.
    pub fn of(model: &'m Model, meter: &mut Meter) -> Result<Option<Self>, Error> {
        let (network, layout) = model.lower(Lowering::default(), meter)?;
        let mut engine = Engine::new(network, meter.clone());
        let started = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| engine.start()));
        if !stands(started.map_err(|panic| model.blame(panic, engine.running()))?)? {
            return Ok(None);
        }
        let store = engine.store;
        let mut mentioned = vec![false; store.words.len()];
        model.choices.iter().flatten().for_each(|holder| mentioned[holder.slot as usize] = true);
        let is_on = |(index, _): &(usize, _)| layout.switched_off.binary_search(index).is_err();
        let constraints: Vec<_> = model.constraints.iter().enumerate().filter(is_on).collect();
        let mut terms = 0;
        for &(index, Guarded { guard, constraint }) in &constraints {
            let mut scope = model.blame_panic(|| constraint.scope(), || Some(index))?;
            guard.variables(&mut scope);
            terms += scope.len();
            meter.spend(8 * scope.len() as u64, || 0)?;
            scope.iter().for_each(|x| mentioned[x.slot as usize] = true);
        }
        let unfixed = model.variables.iter().map(|x| x.underlying()).filter(|&x| !store.is_fixed(x));
        let (open, mut free): (Vec<_>, Vec<_>) = unfixed.partition(|x| mentioned[x.slot as usize]);
        free.retain(|&x| !model.is_helper(x));
        Ok(Some(Self { model, store, constraints, open, free, terms }))
    }

    /// The sweep counts assignments, so an open helper would make it count one solution many times.
    pub fn suits_a_sweep(&self, limits: &Limits) -> bool {
        let values: u64 = self.open.iter().map(|&x| self.store.size(x).min(MOST_VALUES)).sum();
        let bytes = BYTES_A_TERM * self.terms + BYTES_A_VALUE * values as usize;
        limits.check(bytes) != Err(Stop::Memory)
            && self.open.iter().all(|&x| !self.model.is_helper(x) && self.store.size(x) <= MOST_VALUES)
    }

    /// By slot, the place of each variable in `order`, counting from 1.
    pub fn times(&self, order: &[IntVar]) -> Vec<usize> {
        let mut times = vec![0; self.model.store.words.len()];
        order.iter().zip(1..).for_each(|(x, time)| times[x.slot as usize] = time);
        times
    }

    /// By slot, the least value of each variable.
    pub fn least_values(&self) -> Vec<i64> {
        let mut values = vec![0; self.model.store.words.len()];
        self.model.variables.iter().for_each(|x| values[x.slot as usize] = self.store.min(x.underlying()));
        values
    }

    /// How many solutions each way to fix the open variables stands for.
    pub fn multiplicity(&self) -> BigUint {
        product(&self.free.iter().map(|&x| self.store.size(x)).collect::<Vec<_>>())
    }

    /// The solution with these `values` by slot, but for a random one for each free variable.
    pub fn solution(&self, mut values: Vec<i64>, rng: &mut Rng) -> Solution {
        self.free.iter().for_each(|&x| values[x.slot as usize] = random_value(&self.store, x, rng));
        let mut solution = Solution::new(self.model, &self.model.store.words);
        for x in &self.model.variables {
            let value = values[x.slot as usize];
            solution.words[x.slot as usize] = if x.form == Form::Wide { value as u64 } else { 1 << value };
        }
        solution
    }
}

/// Each value left to `x` is equally likely.
pub(in crate::solver) fn random_value(store: &Store, x: IntVar, rng: &mut Rng) -> i64 {
    let mut rank = rng.u64(..store.size(x)) as i64;
    let in_run = |(first, last): (i64, i64)| {
        rank -= last - first + 1;
        (rank < 0).then(|| last + 1 + rank)
    };
    Ranges::walk(&store.domain(x), i64::MIN).find_map(in_run).expect("the rank is less than the size")
}
