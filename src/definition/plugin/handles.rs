//! `Deserialize` for variables, expressions and graphs.
//!
//! Serde's data model cannot carry them. So each asks for a unit struct with a reserved name, and
//! the reader, which knows these names, leaves the real thing in a slot of the thread's own.

use std::cell::Cell;

use serde::de::{Deserialize, Deserializer, Error, IgnoredAny};

use crate::expr::Expr;
use crate::graph::Graph;
use crate::kernel::{BoolVar, IntVar};

thread_local! {
    static SLOT: Cell<Option<Handle>> = const { Cell::new(None) };
}

macro_rules! handles {
    ($($kind:ident = $name:ident),*) => {
        pub(super) enum Handle {
            $($kind($kind)),*
        }

        $(
            pub(super) const $name: &str = concat!("$pleiad::", stringify!($kind));

            /// Only from a definition: see [`Registry::constraint`](crate::definition::Registry::constraint).
            impl<'de> Deserialize<'de> for $kind {
                fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    deserializer.deserialize_unit_struct($name, IgnoredAny)?;
                    match SLOT.take() {
                        Some(Handle::$kind(handle)) => Ok(handle),
                        _ => Err(Error::custom(concat!("`", stringify!($kind), "` can be read only straight from a definition"))),
                    }
                }
            }
        )*
    };
}

handles!(IntVar = INT_VAR, BoolVar = BOOL_VAR, Expr = EXPR, Graph = GRAPH);

impl Handle {
    /// One that stands for nothing, if `name` is that of a handle.
    pub fn blank(name: &str) -> Option<Self> {
        Some(match name {
            INT_VAR => Self::IntVar(IntVar::constant(0)),
            BOOL_VAR => Self::BoolVar(BoolVar::FALSE),
            EXPR => Self::Expr(0.into()),
            GRAPH => Self::Graph(Graph::new(0, [])),
            _ => return None,
        })
    }

    pub fn hand_over(self) {
        SLOT.set(Some(self));
    }
}
