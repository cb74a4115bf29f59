//! The methods of [`Expr`] on plain variables, and arithmetic with the number first.

use std::ops::{Add, Mul, Sub};

use super::Expr;
use crate::kernel::{BoolVar, Domain, IntVar};

macro_rules! as_on_expr {
    ($($name:ident($($argument:ident: $kind:ty)?)),* $(,)?) => {$(
        #[doc = concat!("As [`Expr::", stringify!($name), "`].")]
        pub fn $name(self, $($argument: $kind)?) -> Expr {
            Expr::from(self).$name($($argument)?)
        }
    )*};
}

impl IntVar {
    as_on_expr! {
        equals(other: impl Into<Expr>),
        differs(other: impl Into<Expr>),
        less(other: impl Into<Expr>),
        at_most(other: impl Into<Expr>),
        greater(other: impl Into<Expr>),
        at_least(other: impl Into<Expr>),
        among(domain: impl Domain),
        abs(),
        div_floor(divisor: impl Into<Expr>),
        rem_floor(divisor: impl Into<Expr>),
        pow(exponent: impl Into<Expr>),
    }
}

impl BoolVar {
    as_on_expr! {
        equals(other: impl Into<Expr>),
        differs(other: impl Into<Expr>),
        implies(other: impl Into<Expr>),
    }
}

macro_rules! number_first {
    ($($operator:ident::$method:ident),*) => {$(
        number_first!($operator::$method for Expr, &Expr, IntVar, BoolVar);
    )*};
    ($operator:ident::$method:ident for $($right:ty),*) => {$(
        impl $operator<$right> for i64 {
            type Output = Expr;
            fn $method(self, other: $right) -> Expr {
                Expr::from(self).$method(other)
            }
        }
    )*};
}

number_first!(Add::add, Sub::sub, Mul::mul);
