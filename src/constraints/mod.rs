//! The built-in constraints. They use only the public API, so yours can do all that they do.

mod all_different;
mod apart;
mod automata;
mod bounds;
mod cardinality;
mod connected;
mod distinct_lists;
mod distinct_sum;
mod flood;
mod groups;
mod lines;
mod note;
mod predicate;
mod require;
mod runs;
mod sum;
mod table;
mod terms;

pub use all_different::AllDifferent;
pub use apart::Apart;
pub use cardinality::Cardinality;
pub use connected::Connected;
pub use groups::Groups;
pub use lines::{Acyclic, Loop, Paths};
pub use predicate::Predicate;
pub use require::Require;
pub use runs::Runs;
pub use sum::Sum;
pub use table::Table;
