//! Answer variables that are in no constraint. A count multiplies by their sizes in place of trying their values.

use num_bigint::BigUint;

use crate::kernel::{Engine, Halt, IntVar, State};

/// Fixes the free ones among `answers` at the root, and says how many solutions each one then stands for.
pub(super) fn fix_free(engine: &mut Engine, answers: &[IntVar]) -> Result<BigUint, Halt> {
    let mut sizes = Vec::new();
    for &x in answers {
        if !engine.store.is_fixed(x) && engine.degree(x.slot) == 0 {
            sizes.push(engine.store.size(x));
            engine.store.fix(x, engine.store.min(x))?;
        }
    }
    Ok(product(&sizes))
}

/// Multiplies by halves, since one factor at a time takes quadratic time.
pub(super) fn product(factors: &[u64]) -> BigUint {
    if factors.len() <= 32 {
        return factors.iter().fold(1u32.into(), |product, factor| product * factor);
    }
    let (front, back) = factors.split_at(factors.len() / 2);
    product(front) * product(back)
}
