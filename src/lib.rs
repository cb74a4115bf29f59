//! pleiad
pub mod definition;
pub mod kernel;
