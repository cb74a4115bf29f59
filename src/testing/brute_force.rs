//! Every solution of a model, by trying every assignment.

use super::Fault;
use crate::kernel::{Form, State};
use crate::model::{Model, Solution, Verifier};

pub(super) const MOST_ASSIGNMENTS: u64 = 1 << 22;

/// In the order of `First`, helpers and all.
pub(super) fn solutions(model: &Model) -> Result<Vec<Solution>, Fault> {
    let assignments = model.variables.iter().fold(1u64, |count, &x| count.saturating_mul(model.store.size(x)));
    if assignments > MOST_ASSIGNMENTS {
        return Err(Fault::TooLarge);
    }
    let domains: Vec<Vec<i64>> = model.variables.iter().map(|&x| model.store.values(x).collect()).collect();
    let mut candidate = Solution::of_words(&model.store.words);
    let mut solutions = Vec::new();
    for mut number in 0..assignments as usize {
        for (x, domain) in model.variables.iter().zip(&domains).rev() {
            let raw = domain[number % domain.len()] - x.data;
            candidate.words[x.slot as usize] = if x.form == Form::Wide { raw as u64 } else { 1 << raw };
            number /= domain.len();
        }
        let fits = model.givens.iter().all(|&(x, value)| candidate.get(x) == value)
            && model.choices.iter().all(|holders| holders.iter().filter(|&&holder| candidate.get(holder)).count() == 1);
        if fits && Verifier::default().first_broken(model, &candidate)?.is_none() {
            solutions.push(candidate.clone());
        }
    }
    Ok(solutions)
}

pub(super) fn values(model: &Model, solution: &Solution) -> Vec<i64> {
    model.variables.iter().map(|&x| solution.get(x)).collect()
}
