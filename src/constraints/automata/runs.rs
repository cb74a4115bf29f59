//! Runs along a line: how much of the tightest line with those runs has been matched.

use super::frontier::bits_for;
use crate::expr::Expr;
use crate::model::{Automaton, Order};

/// The automaton for the true `cells` making runs of these `lengths`, none of which is 0.
pub fn automaton(order: &mut Order, cells: &[Expr], lengths: &[usize]) -> Option<Box<dyn Automaton>> {
    if lengths.iter().fold(0usize, |total, &length| total.saturating_add(length)) > cells.len() {
        order.require(false);
        return Some(Box::new(()));
    }
    let open: Vec<usize> =
        order.read(cells).iter().filter(|input| input.min < input.max).map(|input| input.index).collect();
    let run = |&length: &usize| std::iter::repeat_n(true, length).chain([false]);
    let mut pattern: Vec<bool> = [false].into_iter().chain(lengths.iter().flat_map(run)).collect();
    let inputs = if open.first() > open.last() {
        pattern.reverse();
        order.read_in_turn(cells.iter().rev())
    } else {
        order.read_in_turn(cells)
    };
    let last = pattern.len() - 1;
    let mut runs = Runs { pattern, viable: vec![Vec::new(); inputs.len()] };
    let mut viable: Vec<bool> = (0..=last).map(|place| place + 1 >= last).collect();
    for (step, input) in inputs.iter().enumerate().rev() {
        runs.viable[step] = viable;
        viable = (0..=last)
            .map(|place| (input.min..=input.max).any(|value| runs.step(place as u128, step, value).is_some()))
            .collect();
    }
    Some(Box::new(runs))
}

/// A state is the place in the pattern of the latest cell.
struct Runs {
    /// The runs, with one gap around each. A gap may be matched many times.
    pattern: Vec<bool>,
    /// After each step, the places from which the rest of the line can finish the pattern.
    viable: Vec<Vec<bool>>,
}

impl Automaton for Runs {
    fn bits(&self) -> u32 {
        bits_for(self.pattern.len() - 1)
    }

    #[inline]
    fn step(&self, place: u128, step: usize, value: i64) -> Option<u128> {
        let (place, is_true) = (place as usize, value != 0);
        let next = place + usize::from(is_true || self.pattern[place]);
        (self.pattern.get(next) == Some(&is_true) && self.viable[step][next]).then_some(next as u128)
    }

    fn accepts(&self, place: u128) -> bool {
        place as usize + 2 >= self.pattern.len()
    }
}
