//! Puzzles as RON files: from a definition and the text of an instance to a model, and from a
//! solution back to text.
//!
//! A [`Definition`] is parsed once, with every name resolved to a slot. Each [`Instance`] of it
//! evaluates the rules into a [`Model`](crate::model::Model).
//!
//! ```
//! use pleiad::definition::{Definition, Registry, Source};
//! use pleiad::{Limits, Solver};
//!
//! let definition = Definition::open(&Registry::standard(), "seven-princesses")?;
//! let seats = Source::new("seats", "SSYY\nYSSY\n");
//! let instance = definition.instantiate(&[], Some(&seats), &Limits::default())?;
//! assert_eq!(Solver::new(instance.model()).count()?.complete(), Some(4u32.into()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod budget;
mod diagnostic;
mod draw;
mod editing;
mod eval;
mod facts;
mod fault;
mod file;
mod input;
mod instance;
mod limits;
mod link;
mod phrases;
mod plugin;
mod program;
mod puzzle;
mod recipe;
mod registry;
mod source;
mod syntax;
mod value;

pub use diagnostic::{Diagnostic, Label};
pub use draw::Drawing;
pub use editing::clue_set::InputClue;
pub use facts::{Citation, Fact, Statement};
pub use instance::answers::Values;
pub use instance::{Given, Instance};
pub use link::is_link;
pub use plugin::{IntoFunction, Returned};
pub use program::example::Example;
pub use puzzle::Definition;
pub use recipe::Symmetry;
pub use registry::args::Args;
pub use registry::table_graph::Network;
pub use registry::{Entry, Registry, RegistryError};
pub use source::Source;

pub(crate) use editing::clue_set::{Clue, ClueSet};
pub(crate) use editing::unknowns::{Memory, Spot};
pub(crate) use facts::{Content, Place, Standing};
pub(crate) use recipe::{Draft, Drafter, Setback};

#[cfg(feature = "cli")]
pub(crate) use {input::is_blank_line, phrases::counted, source::unreadable};
