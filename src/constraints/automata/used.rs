//! Distinct terms: the set of values used so far.

use crate::expr::Expr;
use crate::model::{Automaton, Order};

/// The automaton for `terms` being all different, if their values lie close enough together.
pub fn distinct(order: &mut Order, terms: &[Expr]) -> Option<Box<dyn Automaton>> {
    let inputs = order.read(terms);
    let least = inputs.iter().map(|input| input.min).min().unwrap_or(0);
    let most = inputs.iter().map(|input| input.max).max().unwrap_or(0);
    let bits = u32::try_from(most.abs_diff(least)).ok().filter(|&span| span < Order::MOST_BITS)? + 1;
    let mut wanted = vec![0; inputs.len()];
    for (step, input) in inputs.iter().enumerate().skip(1).rev() {
        wanted[step - 1] = wanted[step] | ((2 << (input.max - least)) - (1 << (input.min - least)));
    }
    Some(Box::new(Used { least, bits, wanted }))
}

struct Used {
    /// The value of bit 0.
    least: i64,
    bits: u32,
    /// After each step, the values that a later term can take. The others are forgotten.
    wanted: Vec<u128>,
}

impl Automaton for Used {
    fn bits(&self) -> u32 {
        self.bits
    }

    #[inline]
    fn step(&self, used: u128, step: usize, value: i64) -> Option<u128> {
        let bit = 1 << (value - self.least);
        (used & bit == 0).then_some((used | bit) & self.wanted[step])
    }
}
