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

mod args;
mod board;
mod budget;
mod catalogue;
mod citation;
mod diagnostic;
mod draw;
mod eval;
mod example;
mod facts;
mod fault;
mod globals;
mod input;
mod instance;
mod layers;
mod limits;
mod link;
mod network;
mod output;
mod params;
mod pasted;
mod plugin;
mod program;
mod puzzle;
mod recipe;
mod registry;
mod rule;
mod separable;
mod sheet;
mod slips;
mod source;
mod standard;
mod statement;
mod syntax;
mod tree;
mod unknowns;
mod value;
mod values;
mod variables;

pub use args::Args;
pub use citation::Citation;
pub use diagnostic::{Diagnostic, Label};
pub use draw::Drawing;
pub use example::Example;
pub use facts::Fact;
pub use instance::{Given, Instance};
pub use link::is_link;
pub use network::Network;
pub use plugin::{IntoFunction, Returned};
pub use puzzle::Definition;
pub use recipe::Symmetry;
pub use registry::{Entry, Registry, RegistryError};
pub use sheet::InputClue;
pub use source::Source;
pub use statement::Statement;
pub use values::Values;

pub(crate) use facts::{Content, Place, Standing};
pub(crate) use recipe::{Draft, Drafter, Setback};
pub(crate) use sheet::{Clue, Sheet};
pub(crate) use unknowns::{Memory, Spot};

#[cfg(feature = "cli")]
pub(crate) use {fault::counted, input::is_blank_line, source::unreadable};
