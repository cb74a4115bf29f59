//! Rust closures as functions of the expression language.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::de::DeserializeOwned;

use super::Host;
use crate::definition::fault::{Fault, Result};
use crate::definition::limits::TEXT_BYTES;
use crate::definition::value::{List, Point, Value};
use crate::expr::Expr;
use crate::model::panic_message;
use sealed::{Call, Output};

type Run = dyn Fn(&Host, &[Value]) -> Result<Value> + Send + Sync;

pub(in crate::definition) struct Function {
    pub name: String,
    pub arity: usize,
    run: Box<Run>,
}

impl Function {
    pub fn new<A>(name: &str, function: impl IntoFunction<A>) -> Self {
        let Call(arity, run) = function.into_call();
        Self { name: name.into(), arity, run }
    }

    /// A panic becomes a fault, so that it is reported at the call.
    pub fn call(&self, host: &Host, arguments: &[Value]) -> Result<Value> {
        catch_unwind(AssertUnwindSafe(|| (self.run)(host, arguments))).unwrap_or_else(|panic| {
            Err(Fault::new(format!("the function `{}` panicked: {}", self.name, panic_message(&*panic))))
        })
    }
}

/// Types that the public traits need, and that other crates can neither name nor make.
mod sealed {
    pub struct Call(pub(super) usize, pub(super) Box<super::Run>);
    pub struct Output(pub(super) super::Result<super::Value>);
}

/// A closure that [`Registry::function`](crate::definition::Registry::function) takes: one with one
/// to six parameters that implement `Deserialize`, and a [`Returned`] result.
pub trait IntoFunction<Parameters> {
    #[doc(hidden)]
    fn into_call(self) -> Call;
}

macro_rules! into_function {
    () => {};
    ($first:ident $($rest:ident)*) => {
        into_function!(@each $first $($rest)*);
        into_function!($($rest)*);
    };
    (@each $($parameter:ident)*) => {
        impl<Closure, R: Returned, $($parameter: DeserializeOwned),*> IntoFunction<($($parameter,)*)> for Closure
        where
            Closure: Fn($($parameter),*) -> R + Send + Sync + 'static,
        {
            fn into_call(self) -> Call {
                let run = move |host: &Host, arguments: &[Value]| {
                    let mut arguments = arguments.iter();
                    let mut next = || arguments.next().expect("the number of arguments has been checked");
                    self($(host.read::<$parameter>(next())?),*).into_output().0
                };
                Call([$(stringify!($parameter)),*].len(), Box::new(run))
            }
        }
    };
}

into_function!(A B C D E F);

/// What a plugin's function may return. A pair of numbers is a point, `None` is `none`, and an `Err`
/// is an error that points at the call.
pub trait Returned {
    #[doc(hidden)]
    fn into_output(self) -> Output;
}

macro_rules! returned {
    ($([$($generics:tt)*] $kind:ty: |$value:pat_param| $output:expr;)*) => {$(
        impl<$($generics)*> Returned for $kind {
            fn into_output(self) -> Output {
                let $value = self;
                Output($output)
            }
        }
    )*};
}

returned! {
    [] bool: |value| Ok(Value::Bool(value));
    [] i64: |value| Ok(Value::Int(value));
    [] Expr: |expr| Ok(expr.into());
    [] String: |text| TEXT_BYTES.check(text.len()).map(|_| Value::from(&*text));
    [] (i64, i64): |(row, col)| Point::new(row, col).map(Value::Point);
    [T: Returned] Option<T>: |option| option.map_or(Ok(Value::None), |value| value.into_output().0);
    [T: Returned] Vec<T>: |items| List::try_from_iter(items.into_iter().map(|item| item.into_output().0)).map(Value::from);
    [T: Returned, E: Display] Result<T, E>: |result| result.map_err(|error| Fault::new(error.to_string())).and_then(|value| value.into_output().0);
}
