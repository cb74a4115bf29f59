//! Between the values of the expression language and the types of a plugin.

mod blank;
mod fields;
mod function;
mod handles;
mod reader;

pub(super) use blank::missing_field;
pub(super) use fields::{field_names, read_struct};
pub(super) use function::Function;
pub use function::{IntoFunction, Returned};
pub(super) use reader::Host;
