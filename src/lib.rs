//! pleiad
pub mod kernel;
