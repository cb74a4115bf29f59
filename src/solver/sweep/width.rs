//! How much a sweep has to remember, judged from the shape of the model alone.
//!
//! The unit is an eighth of a bit, so that no order depends on rounding.

use crate::kernel::{IntVar, State, Store};

pub(super) const BIT: u32 = 8;

/// Variables of which something has to be remembered while some are fixed and some are not.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Tie {
    /// The variables, by their times in some order, rising.
    pub times: Vec<usize>,
    /// The size of the summary that is kept, or `None` if the values themselves are.
    summary: Option<u32>,
}

impl Tie {
    pub fn in_full(times: Vec<usize>) -> Self {
        Self { times, summary: None }
    }

    pub fn summary(times: Vec<usize>, bits: u32) -> Self {
        Self { times, summary: Some(bits * BIT) }
    }

    /// About three states: a node of a graph has had no edge, one or two.
    pub fn link(times: Vec<usize>) -> Self {
        Self { times, summary: Some(13) }
    }

    /// What is remembered, given the information in its fixed variables and in the others.
    pub fn width(&self, fixed: u32, open: u32) -> u32 {
        match self.summary {
            Some(summary) => summary.min(fixed).min(open),
            None if open == 0 => 0,
            None => fixed,
        }
    }
}

/// By time, the information in each variable of `order`.
pub(super) fn information(store: &Store, order: &[IntVar]) -> Vec<u32> {
    std::iter::once(0).chain(order.iter().map(|&x| u128::from(store.size(x)).pow(7).ilog2() * BIT / 7)).collect()
}

/// What is remembered after each time, if the variable at the time `t` of the ties is fixed at `retimed(t)`.
pub(super) fn profile(ties: &[Tie], information: &[u32], retimed: impl Fn(usize) -> usize) -> Vec<u32> {
    let mut changes = vec![0u32; information.len()];
    let mut members = Vec::new();
    for tie in ties {
        members.clear();
        members.extend(tie.times.iter().map(|&time| (retimed(time), information[time])));
        members.sort_unstable();
        let whole: u32 = members.iter().map(|member| member.1).sum();
        let (mut fixed, mut before) = (0, 0);
        for &(time, information) in &members {
            fixed += information;
            let after = tie.width(fixed, whole - fixed);
            changes[time] = changes[time].wrapping_add(after).wrapping_sub(before);
            before = after;
        }
    }
    (1..changes.len()).for_each(|time| changes[time] = changes[time].wrapping_add(changes[time - 1]));
    changes
}

/// The logarithm of the states at all times together, were every remembered bit used to the full.
pub(super) fn score(profile: &[u32]) -> f64 {
    let widest = profile.iter().copied().max().unwrap_or(0);
    let bits = |width: u32| f64::from(width) / f64::from(BIT);
    bits(widest) + profile.iter().map(|&width| (-bits(widest - width)).exp2()).sum::<f64>().log2()
}
