//! What a constraint can ask for when a search is set up.
//!
//! Invariant: a variable made for an expression is a function of that expression's variables, and
//! its definition holds whatever the guard. So equal expressions share one, and none changes a count.

mod counting;
mod distinct;
mod equations;
mod integers;
mod linear;
mod logic;
mod objective;
mod products;
mod tables;

use rustc_hash::FxHashMap;

use super::{Error, Model};
use crate::expr::Expr;
use crate::kernel::{
    BoolVar, Domain, IntVar, MAX_VALUE, Meter, Network, Propagator, Ranges, Reversible, State, Store, Watches,
};

type Deferred = Box<dyn FnOnce(&mut Post)>;

/// Where [`Constraint::post`](super::Constraint::post) puts a constraint's propagators and clauses.
///
/// If the constraint was added with [`Model::add_when`], all that it asks for here applies only
/// under that guard, with no work on its part.
pub struct Post<'m> {
    model: &'m Model,
    meter: &'m mut Meter,
    network: Network,
    /// The constraint being posted, or one past the last.
    origin: usize,
    guard: BoolVar,
    shared: FxHashMap<Expr, IntVar>,
    /// For each word of a choice that spans several: which choice, and the values that are its options.
    choice_words: FxHashMap<u32, (usize, u64)>,
    deferred: Vec<(usize, BoolVar, Deferred)>,
    /// The sums that may bound the objective, if there is one.
    budgets: Option<Vec<objective::Budget>>,
    pub(super) made_helpers: bool,
    pub(super) has_long_permutation: bool,
    pub(super) switched_off: Vec<usize>,
    error: Option<Error>,
}

impl Post<'_> {
    /// Adds a propagator. Say what it waits for on the result.
    pub fn propagator(&mut self, propagator: impl Propagator + 'static) -> Watches<'_> {
        self.guarded_propagator(self.guard, propagator)
    }

    /// Requires at least one of `literals` to be true.
    pub fn clause(&mut self, literals: impl IntoIterator<Item = BoolVar>) {
        self.guarded_clause(self.guard, literals);
    }

    /// The domains so far. They only shrink from here.
    pub fn store(&self) -> &Store {
        &self.network.store
    }

    /// Whether the search learns clauses, and so will ask for explanations.
    pub fn is_learning(&self) -> bool {
        self.network.store.learning
    }

    /// A number for a propagator to keep, which follows the search back.
    pub fn reversible(&mut self, value: u64) -> Reversible {
        self.network.store.new_reversible(value)
    }

    /// A Boolean helper for the constraint's own use. It never changes a count.
    pub fn new_bool(&mut self) -> BoolVar {
        self.made_helpers = true;
        self.network.store.new_bool()
    }

    /// An integer helper for the constraint's own use. It never changes a count.
    pub fn new_int(&mut self, domain: impl Domain) -> IntVar {
        self.made_helpers = true;
        self.derived_int(domain)
    }

    /// As [`new_int`](Self::new_int), with the promise that each solution of the constraint leaves
    /// it one value. That lets the solver use faster methods.
    pub fn derived_int(&mut self, domain: impl Domain) -> IntVar {
        self.made_helpers |= !self.store().is_true(self.guard);
        let values = Ranges::of(&domain);
        if values.bounds().is_none() {
            self.clause([]);
            return IntVar::constant(0);
        }
        self.declare(values)
    }

    /// As [`derived_int`](Self::derived_int), for a Boolean.
    pub fn derived_bool(&mut self) -> BoolVar {
        self.made_helpers |= !self.store().is_true(self.guard);
        self.network.store.new_bool()
    }

    /// Goes on posting once every other constraint has been posted, to build on what they said.
    pub fn defer(&mut self, rest: impl FnOnce(&mut Post) + 'static) {
        self.deferred.push((self.origin, self.guard, Box::new(rest)));
    }

    /// Refuses the constraint's arguments. Solving then gives [`Error::Invalid`].
    pub fn reject(&mut self, reason: impl Into<String>) {
        self.report(|constraint| Error::Invalid { constraint, reason: reason.into() });
    }
}

impl<'m> Post<'m> {
    pub(super) fn new(model: &'m Model, learning: bool, meter: &'m mut Meter) -> Self {
        let mut network = Network::new(model.store.clone());
        network.store.learning = learning;
        network.prune(|store| model.givens.iter().try_for_each(|&(x, value)| store.fix(x, value)));
        let words = model
            .choices
            .iter()
            .enumerate()
            .flat_map(|(choice, holders)| holders.iter().map(move |holder| (holder.slot, (choice, holder.mask))));
        Self {
            model,
            meter,
            network,
            origin: model.constraints.len(),
            guard: BoolVar::TRUE,
            shared: FxHashMap::default(),
            choice_words: words.collect(),
            deferred: Vec::new(),
            budgets: None,
            made_helpers: false,
            has_long_permutation: false,
            switched_off: Vec::new(),
            error: None,
        }
    }

    pub(super) fn post_constraints(&mut self) -> Result<(), Error> {
        let model = self.model;
        for holders in &model.choices {
            self.count_literals(BoolVar::TRUE, holders.iter().copied(), 1, 1);
        }
        for (origin, guarded) in model.constraints.iter().enumerate() {
            self.on_behalf_of(origin, |post| {
                post.guard = post.bool(&guarded.guard);
                match post.store().is_false(post.guard) {
                    true => post.switched_off.push(origin),
                    false => guarded.constraint.post(post),
                }
            })?;
        }
        while !self.deferred.is_empty() {
            for (origin, guard, rest) in std::mem::take(&mut self.deferred) {
                self.guard = guard;
                self.on_behalf_of(origin, rest)?;
            }
        }
        (self.origin, self.guard) = (model.constraints.len(), BoolVar::TRUE);
        Ok(())
    }

    fn on_behalf_of(&mut self, origin: usize, post: impl FnOnce(&mut Post)) -> Result<(), Error> {
        if !self.network.refuted {
            self.origin = origin;
            // After an error a constraint is handed stand-ins, so it is not to blame for what it makes of them.
            self.model
                .blame_panic(|| post(self), || Some(origin))
                .map_err(|panic| self.error.take().unwrap_or(panic))?;
            self.spend(32);
        }
        self.error.take().map_or(Ok(()), Err)
    }

    pub(super) fn finish(self) -> Result<Network, Error> {
        self.error.map_or(Ok(self.network), Err)
    }

    /// Whether nothing more that is posted can matter.
    fn is_settled(&self) -> bool {
        self.network.refuted || self.error.is_some()
    }

    fn spend(&mut self, work: u64) {
        if let Err(stop) = self.meter.spend(work, || self.network.memory()) {
            self.report(|_| stop.into());
        }
    }

    /// Whether there is no error yet. It looks at the limits now and then, since one constraint can be most of a model.
    #[inline]
    fn goes_on(&mut self) -> bool {
        if self.error.is_none()
            && let Err(stop) = self.meter.tick(|| self.network.memory())
        {
            self.error = Some(stop.into());
        }
        self.error.is_none()
    }

    fn report(&mut self, error: impl FnOnce(Option<usize>) -> Error) {
        let constraint = (self.origin < self.model.constraints.len()).then_some(self.origin);
        self.error.get_or_insert_with(|| error(constraint));
    }

    /// Reports an overflow, and gives something to go on with.
    fn overflow(&mut self) -> IntVar {
        self.report(|constraint| Error::Overflow { constraint });
        IntVar::constant(0)
    }

    /// A variable over values of which there is at least one.
    fn declare(&mut self, values: Ranges) -> IntVar {
        match values.bounds() {
            Some((min, max)) if min < -MAX_VALUE || max > MAX_VALUE => self.overflow(),
            Some((min, max)) if min == max => IntVar::constant(min),
            _ => self.network.store.new_int(values),
        }
    }

    fn guarded_propagator(&mut self, guard: BoolVar, propagator: impl Propagator + 'static) -> Watches<'_> {
        self.network.add_propagator(Box::new(propagator), guard, self.origin)
    }

    fn guarded_clause(&mut self, guard: BoolVar, literals: impl IntoIterator<Item = BoolVar>) {
        if self.goes_on() {
            self.network.add_clause(literals.into_iter().chain([!guard]));
        }
    }
}
