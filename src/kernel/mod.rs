//! Variables, the trailed store and propagation to a fixpoint.
//!
//! A variable of at most 64 values is one machine word, a bit per value, and a Boolean is a test
//! of a word against a mask. Wider variables keep their bounds and holes in words of the same
//! array, so one trail undoes everything.

mod clauses;
mod distinct;
mod domain;
mod engine;
mod lists;
mod meter;
mod network;
mod past;
mod propagator;
mod state;
mod store;
mod variable;
mod wide;

pub use domain::Domain;
pub use meter::{Cancel, Limits, Stop};
pub use network::Watches;
pub use past::{Past, Why};
pub use propagator::{Conflict, Event, Priority, Propagator, Wake};
pub use state::{CurrentDomain, State, Values};
pub use store::{Reversible, Store};
pub use variable::{BoolVar, IntVar, MAX_VALUE, Variable, WordVar, set_bits};

pub(crate) use domain::Ranges;
pub(crate) use engine::{Engine, Halt, stands};
pub(crate) use lists::Lists;
pub(crate) use meter::Meter;
pub(crate) use network::{Cap, Network};
pub(crate) use state::shift;
pub(crate) use store::{Cause, Reason};
pub(crate) use variable::{Form, bits_between};
