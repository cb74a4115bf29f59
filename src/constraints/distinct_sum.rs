//! Different small numbers with a bounded total, as a choice among the sets of numbers that make it.
//!
//! The choice is a variable of its own, so a search can learn that a sum is 1 + 2 + 4 before it knows where each goes.

use crate::kernel::{IntVar, State, set_bits};
use crate::model::Post;

/// The choice has to fit one word.
const MOST_SETS: usize = 64;

/// Past this many numbers, even finding that there are too many sets can take long.
const MOST_NUMBERS: i64 = 20;

/// Requires `terms`, which are known to differ, to total within `low..=high`. It declines if there are too many ways.
pub(super) fn post_by_sets(post: &mut Post, terms: &[IntVar], low: i64, high: i64) -> bool {
    let store = post.store();
    let base = terms.iter().map(|&x| store.min(x)).min().unwrap_or(0);
    let words: Option<Vec<_>> =
        terms.iter().map(|x| x.word().filter(|_| store.max(*x) - base < MOST_NUMBERS)).collect();
    let (Some(words), Some(offset)) = (words, base.checked_mul(terms.len() as i64)) else { return false };
    let numbers = terms.iter().fold(0, |numbers, &x| numbers | store.window(x, base));
    let mut sets = Vec::new();
    list_sets(numbers, terms.len() as i64, (low.saturating_sub(offset), high.saturating_sub(offset)), 0, &mut sets);
    if sets.len() > MOST_SETS {
        return false;
    }
    let choice = post.derived_int(0..sets.len() as i64).word().expect("the sets fit a word");
    for bit in set_bits(numbers) {
        let has_it = choice.among((0..).zip(&sets).map(|(index, set)| (set >> bit & 1) << index).sum());
        let takers = words.iter().map(|x| x.equals(base + i64::from(bit)));
        takers.clone().for_each(|taker| post.clause([!taker, has_it]));
        post.clause(takers.chain([!has_it]));
    }
    true
}

/// Adds to `sets` each way to extend `chosen` by `count` of `numbers` that total within `range`.
fn list_sets(mut numbers: u64, count: i64, range: (i64, i64), chosen: u64, sets: &mut Vec<u64>) {
    if count == 0 {
        return sets.extend((range.0 <= 0 && 0 <= range.1).then_some(chosen));
    }
    let steps = count * (count - 1) / 2;
    while i64::from(numbers.count_ones()) >= count && sets.len() <= MOST_SETS {
        let largest = i64::from(numbers.ilog2());
        numbers ^= 1 << largest;
        if largest * count - steps < range.0 {
            return;
        }
        if largest + steps - (count - 1) <= range.1 {
            let rest = (range.0.saturating_sub(largest), range.1 - largest);
            list_sets(numbers, count - 1, rest, chosen | 1 << largest, sets);
        }
    }
}
