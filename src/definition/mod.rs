//! Puzzles as RON files: from a definition and the text of an instance to a model, and from a
//! solution back to text.

mod diagnostic;
mod source;

pub use diagnostic::{Diagnostic, Label};
pub use source::Source;
