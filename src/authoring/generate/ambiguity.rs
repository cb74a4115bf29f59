//! How far a draft is from having one solution, and where.
//!
//! Take one solution, and its answers in reading order. A *fork* is an answer at which another solution
//! first parts from it. There are none just when it is unique, and their number grows with the logarithm
//! of the number of solutions, so it falls steadily as a draft gets better.
//!
//! The later a fork, the more is fixed and the quicker it is to find. So only the last few are looked for,
//! and a draft is made unique from the bottom up.

use rustc_hash::FxHashMap;

use crate::authoring::uniqueness::probe::Probe;
use crate::definition::{Diagnostic, Instance, Memory, Spot};
use crate::kernel::{BoolVar, Limits};
use crate::model::Solution;
use crate::solver::Assuming;

/// The dead ends after which a search for a fork is taken to have found one: for the first fork, and for the others.
const FIRST_CONFLICTS: u64 = 5_000;
const LATER_CONFLICTS: u64 = 200;
/// When the forks within the horizon are down to `FEW`, it moves back until there are `ENOUGH`.
const FEW: usize = 2;
const ENOUGH: usize = 8;

pub(super) struct Ambiguity {
    pub solution: Solution,
    /// For each fork within the horizon, the places in which its solution differs. With none, the solution is unique.
    pub forks: Vec<Vec<Spot>>,
    /// The answers that propagation does not get from those before them. The more there are, the harder the puzzle tends to be.
    pub guesses: Vec<Spot>,
    /// No fork was looked for before this place.
    horizon: Option<Spot>,
}

/// What a revised draft has to match.
#[derive(Clone, Copy)]
pub(super) struct Bar {
    horizon: Option<Spot>,
    /// The most that it may have within the horizon.
    forks: usize,
}

impl Ambiguity {
    /// `None` if no solution was found, or if it does not pass the `bar`.
    /// The solution is one near `memories`.
    pub fn measure(
        instance: &Instance,
        memories: &[&Memory],
        mut bar: Option<Bar>,
        limits: &Limits,
    ) -> Result<Option<Self>, Diagnostic> {
        let mut probe = Probe::new(instance, instance.model(), limits)?;
        probe.recall(memories);
        let Assuming::Solved(solution) = probe.solve(&[], FIRST_CONFLICTS)? else { return Ok(None) };
        let (facts, places): (Vec<BoolVar>, Vec<Spot>) = probe.facts(&solution).into_iter().unzip();
        let Assuming::Solved(_) = probe.solve(&facts, FIRST_CONFLICTS)? else { return Ok(None) };
        let places: FxHashMap<BoolVar, Spot> = facts.into_iter().zip(places).collect();

        // What propagation gets from the earlier answers is no fork.
        let (mut path, mut forks) = (probe.solver.decided_assumptions(), Vec::new());
        let guesses = path.iter().map(|fact| places[fact]).collect();
        let mut horizon = None;
        while let Some(fact) = path.pop() {
            let place = places[&fact];
            if let Some(passed) = bar.take_if(|bar| Some(place) < bar.horizon) {
                horizon = passed.horizon.filter(|_| forks.len() > FEW);
            }
            if Some(place) < horizon {
                break;
            }
            path.push(!fact);
            let answer = probe.solve(&path, if forks.is_empty() { FIRST_CONFLICTS } else { LATER_CONFLICTS })?;
            path.pop();
            match answer {
                Assuming::Clash(_) => continue,
                _ if bar.is_some_and(|bar| forks.len() == bar.forks) => return Ok(None),
                Assuming::Solved(other) => forks.push(differences(instance, &solution, &other)),
                Assuming::Unknown => forks.push(vec![place]),
            }
            if bar.is_none() && forks.len() == ENOUGH {
                horizon = Some(place);
            }
        }
        Ok(Some(Self { solution, forks, guesses, horizon: bar.map_or(horizon, |bar| bar.horizon) }))
    }

    /// The less this is, the nearer the draft is to being unique.
    pub fn distance(&self) -> (Option<Spot>, usize) {
        (self.horizon, self.forks.len())
    }

    /// The bar for a revision that may have `slack` more forks.
    pub fn bar(&self, slack: usize) -> Bar {
        Bar { horizon: self.horizon, forks: self.forks.len() + slack }
    }
}

fn differences(instance: &Instance, first: &Solution, other: &Solution) -> Vec<Spot> {
    let differing = instance.unknowns().iter().filter(|unknown| unknown.fact(first) != unknown.fact(other));
    differing.flat_map(|unknown| [first, other].map(|solution| unknown.spots(solution))).flatten().collect()
}
