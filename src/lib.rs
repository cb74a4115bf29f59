//! A constraint-search framework in which puzzles are RON files.
//!
//! Declare variables and constraints in a [`Model`], and ask a [`Solver`] about it:
//!
//! ```
//! use pleiad::prelude::*;
//!
//! // A 3 by 3 magic square.
//! let mut model = Model::new();
//! let cells = [(); 9].map(|()| model.int(1..=9));
//! model.add(AllDifferent::of(cells));
//! for line in [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]] {
//!     model.add(Sum::of(line.map(|cell| cells[cell])).eq(15));
//! }
//!
//! let mut solver = Solver::new(&model);
//! assert_eq!(solver.count()?.complete(), Some(8u32.into()));
//! let least = solver.first()?.found().unwrap();
//! assert_eq!(cells.map(|cell| least.get(cell)), [2, 7, 6, 9, 5, 1, 4, 3, 8]);
//! # Ok::<(), pleiad::Error>(())
//! ```
//!
//! Four traits are open to you: a [`Variable`] is a typed handle, a [`Domain`] a set of values, a
//! [`Constraint`] says what must hold, and a [`Propagator`] says how to prune for it. The
//! [`definition`] module reads puzzles from RON, where a [`Registry`](definition::Registry) lets them
//! use your constraints by name, and [`testing`] tries a constraint against its own meaning.

pub mod authoring;
#[cfg(feature = "cli")]
pub mod cli;
pub mod constraints;
pub mod definition;
mod escape;
mod expr;
mod graph;
mod kernel;
mod model;
pub mod picture;
mod propagators;
#[cfg(feature = "cli")]
mod render;
mod solver;
pub mod testing;

pub use expr::Expr;
pub use graph::Graph;
pub use kernel::{
    BoolVar, Cancel, Conflict, CurrentDomain, Domain, Event, IntVar, Limits, MAX_VALUE, Past, Priority, Propagator,
    Reversible, State, Stop, Store, Values, Variable, Wake, Watches, Why, WordVar, set_bits,
};
pub use model::{
    Automaton, Branch, Constraint, Error, Goal, Guess, Input, Model, Order, Pick, Post, Shortcut, Solution, Try,
};
pub use num_bigint::BigUint;
pub use solver::{
    Assuming, Incremental, InvalidPart, Method, Optimum, Outcome, Part, Sample, Shard, Snapshot, Solver, Stats, Verdict,
};

/// All that building a model, solving it and writing a constraint usually need.
///
/// [`Domain`] is left out, since its `contains` would hide that of a `Vec<i64>`.
pub mod prelude {
    pub use crate::constraints::*;
    pub use crate::definition::{Definition, Registry, RegistryError, Source};
    pub use crate::{
        Automaton, BoolVar, Branch, Conflict, Constraint, Event, Expr, Graph, Guess, IntVar, Limits, Method, Model,
        Order, Outcome, Past, Post, Priority, Propagator, Reversible, Solution, Solver, State, Store, Variable,
        Verdict, Wake, Why,
    };
}

#[cfg(all(doctest, feature = "cli"))]
#[doc = include_str!("../docs/constraints.md")]
#[allow(rustdoc::invalid_codeblock_attributes, reason = "its `file=` marks are for the tests of the manual")]
mod guide_to_constraints {}

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
mod guide_to_the_library {}

// Here because `model` lies below `constraints`, which does only what another crate could.
impl Model {
    /// Adds the constraint that `condition` is true.
    pub fn require(&mut self, condition: impl Into<Expr>) -> usize {
        self.add(constraints::Require::new(condition))
    }

    /// A variable that equals `term`, for a constraint that takes only variables. This also requires
    /// `term` to be defined. The variable never changes a count.
    pub fn define(&mut self, term: impl Into<Expr>) -> IntVar {
        let x = self.define_when(&true.into(), &term.into());
        self.out_of_range |= x.is_none();
        x.unwrap_or(IntVar::constant(0))
    }

    /// Requires `term` to be defined only where `guard` holds. `None` if it can overflow.
    pub(crate) fn define_when(&mut self, guard: &Expr, term: &Expr) -> Option<IntVar> {
        let (x, link) = self.stand_in(term)?;
        let is_needed = |condition: &Expr| condition.as_constant() != Some(1);
        if let Some(link) = link.filter(is_needed) {
            let definition = self.require(link);
            self.definitions.push(definition);
        }
        if let Some(is_defined) = Some(!guard | term.defined()).filter(is_needed) {
            self.require(is_defined);
        }
        Some(x)
    }
}
