//! One constraint on many generated cases.

use std::fmt;
use std::mem::discriminant;
use std::ops::Range;

use super::shrink::shrink;
use super::{Case, Fault, audit, audit_division};
use crate::expr::Expr;
use crate::kernel::BoolVar;
use crate::model::Constraint;

/// A fault that [`check`] found, with the smallest case in which it could find it.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("`{name}` fails with seed {seed}: {fault}\n{case}")]
#[non_exhaustive]
pub struct Failure {
    /// The constraint's [`name`](Constraint::name).
    pub name: String,
    /// [`check_seeds`] repeats the failure from this.
    pub seed: u64,
    /// What went wrong. Any values in it are those of the case's variables, in order.
    pub fault: Fault,
    /// The variables, the scope and the other arguments, a line each.
    pub case: String,
}

/// The report, since this is what a failed test prints.
impl fmt::Debug for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// Tries all that a constraint does against its own [`is_satisfied`](Constraint::is_satisfied), on
/// 500 cases, some of them under a guard. It is an [`audit`] of each, and an
/// [`audit_division`] of one in 25.
///
/// `make` has to take all its random choices from the [`Case`].
///
/// ```
/// use pleiad::prelude::*;
///
/// pleiad::testing::check(|case| Sum::of(case.ints(0..=4, -5..=5)).eq(case.number(-9..=9)))?;
/// # Ok::<(), pleiad::testing::Failure>(())
/// ```
pub fn check<C: Constraint>(make: impl Fn(&mut Case) -> C) -> Result<(), Failure> {
    check_seeds(0..500, make)
}

/// As [`check`], with a case for each of `seeds`: to repeat a failure, or to try more.
pub fn check_seeds<C: Constraint>(seeds: Range<u64>, make: impl Fn(&mut Case) -> C) -> Result<(), Failure> {
    let build = |mut case: Case| {
        let constraint = make(&mut case);
        let guard = if case.choose(3) == 3 { case.bool() } else { BoolVar::TRUE };
        case.model.add_when(guard, constraint);
        case
    };
    for seed in seeds {
        let case = build(Case::random(seed));
        if let Err(fault) = examine(&case, seed) {
            return Err(report(seed, case, fault, build));
        }
    }
    Ok(())
}

fn examine(case: &Case, seed: u64) -> Result<(), Fault> {
    audit(&case.model, seed)?;
    // Starting threads costs more than all the rest.
    if seed.is_multiple_of(25) {
        audit_division(&case.model, case.model.variables.first().map_or(0.into(), Expr::from))?;
    }
    Ok(())
}

fn report(seed: u64, mut case: Case, mut fault: Fault, build: impl Fn(Case) -> Case) -> Failure {
    // Another case meets other dives, and one set of them may well miss the fault.
    let fault_of = |case: &Case| (0..4).find_map(|retry| examine(case, seed.wrapping_add(retry)).err());
    let tape = shrink(case.tape().into(), |tape| {
        let case = build(Case::replay(tape, true));
        fault_of(&case).filter(|other| discriminant(other) == discriminant(&fault)).map(|_| case.tape().into())
    });
    case = build(Case::replay(&tape, true));
    fault = fault_of(&case).unwrap_or(fault);

    let scope = case.model.constraints[0].constraint.scope();
    let has_repeat = scope.iter().enumerate().any(|(index, x)| scope[..index].iter().any(|y| x.aliases(*y)));
    if has_repeat && fault_of(&build(Case::replay(&tape, false))).is_none() {
        fault = Fault::RepeatedVariable(Box::new(fault));
    }
    Failure { name: case.model.constraints[0].constraint.name().into(), seed, fault, case: case.describe() }
}
