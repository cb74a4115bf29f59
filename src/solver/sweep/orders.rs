//! Orders of the variables that keep the frontier narrow.
//!
//! Here a variable is known by its time in the order of declaration.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::parts::Parts;
use super::root::Root;
use super::width::{Tie, information, profile, score};
use crate::kernel::{IntVar, Meter, Stop};

/// So many orders are given a trial run, if their scores are within [`MARGIN`] of the best.
const FINALISTS: usize = 3;
const MARGIN: f64 = 1.3;

/// A longer tie says little about which variables are near each other.
const LONGEST_LOCAL_TIE: usize = 64;

/// Gives the key by which to sort a row and a column.
type Direction = fn(i64, i64) -> (i64, i64);

/// Ways across a board: by rows, by columns and by both diagonals.
const DIRECTIONS: [Direction; 4] = [
    |row, col| (row, col),
    |row, col| (col, row),
    |row, col| (row.saturating_add(col), row),
    |row, col| (row.saturating_sub(col), row),
];

/// The most promising orders, best first. `declared` is for the order of declaration.
pub(super) fn finalists(root: &Root, declared: &Parts, meter: &mut Meter) -> Result<Vec<Vec<IntVar>>, Stop> {
    let shape = Shape::new(declared.ties(true), information(&root.store, &root.open));
    let mut orders = vec![(1..=root.open.len()).collect::<Vec<_>>()];
    let places = if root.model.places.is_empty() { &declared.places } else { &root.model.places };
    if !places.is_empty() {
        let places: Vec<_> = places.iter().map(|&(x, place)| (declared.times[x.slot as usize], place)).collect();
        orders.extend(DIRECTIONS.map(|direction| shape.across(&places, direction)));
    }
    // The last variable of a flood lies on the rim.
    let rim = shape.grow(1, false, meter)?.last().copied().unwrap_or(1);
    orders.extend([shape.grow(rim, false, meter)?, shape.grow(rim, true, meter)?]);

    let mut scored = Vec::new();
    for order in orders {
        let mut times = vec![0; order.len() + 1];
        order.iter().zip(1..).for_each(|(&variable, time)| times[variable] = time);
        meter.spend(shape.ties.iter().map(|tie| 4 * tie.times.len() as u64).sum(), || 0)?;
        scored.push((score(&profile(&shape.ties, &shape.information, |variable| times[variable])), order));
    }
    scored.sort_by(|a, b| a.0.total_cmp(&b.0));
    // Equal scores nearly always come from a symmetry of the board.
    scored.dedup_by(|a, b| a.0 == b.0);
    let limit = scored[0].0 * MARGIN;
    let best = scored.into_iter().take(FINALISTS).filter(|(score, _)| *score <= limit);
    Ok(best.map(|(_, order)| order.into_iter().map(|variable| root.open[variable - 1]).collect()).collect())
}

struct Shape {
    ties: Vec<Tie>,
    information: Vec<u32>,
    /// For each variable, its ties that are not too long.
    local_ties: Vec<Vec<usize>>,
}

impl Shape {
    fn new(ties: Vec<Tie>, information: Vec<u32>) -> Self {
        let mut local_ties = vec![Vec::new(); information.len()];
        for (index, tie) in ties.iter().enumerate().filter(|(_, tie)| tie.times.len() <= LONGEST_LOCAL_TIE) {
            tie.times.iter().for_each(|&variable| local_ties[variable].push(index));
        }
        Self { ties, information, local_ties }
    }

    /// Each variable at the first of its places. One that has none goes with the first that it is tied to.
    fn across(&self, places: &[(usize, (i64, i64))], direction: Direction) -> Vec<usize> {
        const NOWHERE: (i64, i64) = (i64::MAX, i64::MAX);
        let mut spans = vec![(NOWHERE, (i64::MIN, i64::MIN)); self.information.len()];
        for &(variable, (row, col)) in places {
            let (place, span) = (direction(row, col), &mut spans[variable]);
            *span = (span.0.min(place), span.1.max(place));
        }
        let mut order: Vec<usize> = (1..spans.len()).collect();
        order.sort_by_cached_key(|&variable| match spans[variable] {
            (NOWHERE, _) => self.neighbours(variable).map(|near| spans[near]).min().unwrap_or(spans[variable]),
            span => span,
        });
        order
    }

    fn neighbours(&self, variable: usize) -> impl Iterator<Item = usize> {
        self.local_ties[variable].iter().flat_map(|&tie| &self.ties[tie].times).copied()
    }

    /// Spreads from `start` along the ties: oldest first or, if `greedy`, wherever the frontier grows least.
    fn grow(&self, start: usize, greedy: bool, meter: &mut Meter) -> Result<Vec<usize>, Stop> {
        let count = self.information.len();
        let whole = |tie: &Tie| tie.times.iter().map(|&variable| self.information[variable]).sum::<u32>();
        let mut splits: Vec<(u32, u32)> = self.ties.iter().map(|tie| (0, whole(tie))).collect();
        let growth = |variable: usize, tie: usize, (fixed, open): (u32, u32)| {
            let (tie, moved) = (&self.ties[tie], self.information[variable]);
            i64::from(greedy) * (i64::from(tie.width(fixed + moved, open - moved)) - i64::from(tie.width(fixed, open)))
        };
        let first_growth =
            |variable: usize| self.local_ties[variable].iter().map(|&tie| growth(variable, tie, splits[tie])).sum();
        let mut growths: Vec<i64> = (0..count).map(first_growth).collect();
        let (mut reached, mut taken) = (vec![usize::MAX; count], vec![false; count]);
        let (mut order, mut queue) = (Vec::new(), BinaryHeap::new());
        for seed in std::iter::once(start).chain(1..count).filter(|&seed| seed < count) {
            queue.push(Reverse((growths[seed], 0, seed)));
            while let Some(Reverse((queued, _, variable))) = queue.pop() {
                if taken[variable] || queued != growths[variable] {
                    continue;
                }
                taken[variable] = true;
                order.push(variable);
                for &tie in &self.local_ties[variable] {
                    let (before, moved) = (splits[tie], self.information[variable]);
                    splits[tie] = (before.0 + moved, before.1 - moved);
                    meter.spend(4 * self.ties[tie].times.len() as u64, || 0)?;
                    for &near in self.ties[tie].times.iter().filter(|&&near| !taken[near]) {
                        let change = growth(near, tie, splits[tie]) - growth(near, tie, before);
                        if change != 0 || reached[near] == usize::MAX {
                            growths[near] += change;
                            reached[near] = reached[near].min(order.len());
                            queue.push(Reverse((growths[near], reached[near], near)));
                        }
                    }
                }
            }
        }
        Ok(order)
    }
}
