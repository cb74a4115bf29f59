//! The values that expressions take over all solutions, found by asking one solver for those not yet seen.

use fastrand::Rng;

use super::inquiry::Inquiry;
use crate::authoring::effort::{Effort, Rounds};
use crate::expr::Expr;
use crate::kernel::{Domain, Ranges};
use crate::model::{Error, Solution};
use crate::solver::Assuming;

/// Each candidate takes a solution of its own to show, so of a term with more only the two ends are sought.
const MOST_CANDIDATES: u64 = 1000;

/// Fewer unseen values are as soon asked for one by one.
const FEWEST_WISHES: usize = 16;

/// About how many variables can be set in the time that a dead end takes.
const STEPS_OF_A_CONFLICT: u64 = 100;

/// A term, by its position, and some consecutive values that it may have.
type Gap = (usize, (i64, i64));

pub(super) struct Candidates {
    pub terms: Vec<Expr>,
    /// By term: the values that solutions have shown, and how many those are.
    pub seen: Vec<Ranges>,
    counts: Vec<u64>,
    /// By term: the values that were neither shown nor ruled out.
    pub doubtful: Vec<Ranges>,
    /// The terms that may have more values to show.
    open: Vec<usize>,
}

impl Candidates {
    pub fn new(terms: Vec<Expr>) -> Self {
        let none = vec![Ranges::default(); terms.len()];
        Self {
            seen: none.clone(),
            counts: vec![0; terms.len()],
            doubtful: none,
            open: (0..terms.len()).collect(),
            terms,
        }
    }

    /// Takes in the values of `solution`, and says how many of them are new.
    pub fn note(&mut self, solution: &Solution) -> u64 {
        let mut gain = 0;
        for &term in &self.open {
            let seen = &mut self.seen[term];
            if let Some(value) = solution.evaluate(&self.terms[term]).filter(|&value| !seen.contains(value)) {
                *seen = seen.union(&Ranges::between(value, value));
                self.counts[term] += 1;
                gain += 1;
            }
        }
        gain
    }

    /// Finds which terms have one value, however long that takes.
    pub fn settle(&mut self, inquiry: &mut Inquiry) -> Result<(), Error> {
        self.roam(inquiry, 1)?;
        let mut unsettled: Vec<usize> = (0..self.terms.len()).collect();
        let mut rounds = Rounds::new(inquiry.solver.stats().conflicts, Effort::Exhaustive);
        while !unsettled.is_empty() {
            for term in std::mem::take(&mut unsettled) {
                for gap in inquiry.values(term).without(&self.seen[term]).0 {
                    if self.counts[term] == 1 && self.ask(inquiry, term, gap, rounds.patience)?.is_none() {
                        unsettled.push(term);
                        break;
                    }
                }
            }
            rounds.advance();
        }
        for term in (0..self.terms.len()).filter(|&term| self.counts[term] > 1) {
            self.doubtful[term] = inquiry.values(term).without(&self.seen[term]);
        }
        self.open.retain(|&term| !self.doubtful[term].is_empty());
        Ok(())
    }

    /// Goes on to the doubtful values of the others.
    pub fn refine(&mut self, inquiry: &mut Inquiry, effort: Effort) -> Result<(), Error> {
        self.roam(inquiry, MOST_CANDIDATES)?;
        let mut gaps: Vec<Gap> = Vec::new();
        self.open.iter().for_each(|&term| gaps.extend(self.doubtful[term].0.iter().map(|&run| (term, run))));
        let mut rounds = Rounds::new(inquiry.solver.stats().conflicts, effort);
        while !gaps.is_empty() {
            gaps.reverse();
            let mut postponed = Vec::new();
            while let Some((term, run)) = gaps.pop() {
                let Some(patience) = rounds.allowance(inquiry.solver.stats().conflicts) else {
                    postponed.clear();
                    break;
                };
                let Some(run) = self.next_run(term, run, &mut gaps) else { continue };
                match self.ask(inquiry, term, run, patience)? {
                    Some(true) => gaps.push((term, run)),
                    Some(false) => self.doubtful[term] = self.doubtful[term].without(&Ranges::between(run.0, run.1)),
                    None => postponed.extend(halves(run).map(|half| (term, half))),
                }
            }
            gaps = postponed;
            rounds.advance();
        }
        self.open.iter().for_each(|&term| self.doubtful[term] = self.doubtful[term].without(&self.seen[term]));
        Ok(())
    }

    /// Steers searches towards unseen values of all the small terms that have shown up to `most`, while that pays.
    ///
    /// A question about one value changes the last solution only nearby, and yet costs a pass over the whole board.
    fn roam(&mut self, inquiry: &mut Inquiry, most: u64) -> Result<(), Error> {
        // Most wishes would be for detours, which a search that takes shortcuts cannot grant.
        if inquiry.shortcuts.is_some() {
            return Ok(());
        }
        let (Inquiry { solver, variables, .. }, mut rng) = (inquiry, Rng::with_seed(0));
        loop {
            let mut wishes = Vec::new();
            for &term in self.open.iter().filter(|&&term| self.counts[term] <= most) {
                let x = variables[term];
                if x.word().is_some() || x.as_flag().is_some() {
                    let unseen = rng.choice(solver.values(x).without(&self.seen[term]).0);
                    wishes.extend(unseen.map(|(low, high)| solver.equals(x, rng.i64(low..=high))));
                }
            }
            if wishes.len() < FEWEST_WISHES {
                return Ok(());
            }
            rng.shuffle(&mut wishes);
            solver.suggest(&wishes);
            let conflicts = solver.stats().conflicts;
            let Assuming::Solved(solution) = solver.solve_within(&[], wishes.len() as u64)?.or_stop()? else {
                return Ok(());
            };
            let (gain, cost) = (self.note(&solution), solver.stats().conflicts - conflicts);
            if gain <= 2 + cost * STEPS_OF_A_CONFLICT / variables.len() as u64 {
                return Ok(());
            }
        }
    }

    /// The part of `run` to ask about now, if any. The rest goes back on `gaps`.
    fn next_run(&self, term: usize, run: (i64, i64), gaps: &mut Vec<Gap>) -> Option<(i64, i64)> {
        let seen = &self.seen[term];
        let mut runs = Ranges::between(run.0, run.1).without(seen).0;
        if self.counts[term] > MOST_CANDIDATES {
            // Halving from the outside finds each end in a few steps.
            let (least, greatest) = seen.bounds()?;
            runs = runs.iter().filter(|run| run.1 < least || run.0 > greatest).flat_map(|&run| halves(run)).collect();
            runs.sort_by_key(|run| std::cmp::Reverse((least - run.0).max(run.1 - greatest)));
        }
        gaps.extend(runs.iter().skip(1).rev().map(|&run| (term, run)));
        runs.first().copied()
    }

    /// Whether some solution has `term` within `run`, if that is found out within `patience` dead ends.
    fn ask(
        &mut self,
        inquiry: &mut Inquiry,
        term: usize,
        run: (i64, i64),
        patience: u64,
    ) -> Result<Option<bool>, Error> {
        Ok(match inquiry.ask(term, run, patience)? {
            Assuming::Solved(solution) => {
                self.note(&solution);
                inquiry.wander(solution, |near| self.note(near) > 0)?;
                Some(true)
            }
            Assuming::Clash(_) => Some(false),
            Assuming::Unknown => None,
        })
    }
}

/// The two halves of a run, or the run itself if it has one value.
fn halves((low, high): (i64, i64)) -> impl Iterator<Item = (i64, i64)> {
    let middle = low + (high - low) / 2;
    [(low, middle), (middle + 1, high)].into_iter().filter(|(low, high)| low <= high)
}
