//! Every goal under every method, against the list of all solutions.

use std::fmt::Debug;

use fastrand::Rng;

use super::Fault;
use crate::expr::Expr;
use crate::model::{Model, Solution};
use crate::solver::{Method, Solver, Verdict};

pub(super) fn check(model: &Model, solutions: &[Solution], rng: &mut Rng) -> Result<(), Fault> {
    let answers = |solution: &Solution| -> Vec<i64> { model.answers().map(|x| solution.get(x)).collect() };
    let mut expected: Vec<Vec<i64>> = solutions.iter().map(answers).collect();
    expected.sort_unstable();
    expected.dedup();
    let objective = rng.choice(&model.variables).map_or(Expr::from(0), |&x| x.into());
    let objectives = solutions.iter().filter_map(|solution| solution.evaluate(&objective));

    for method in Method::ALL {
        let mut solver = Solver::new(model).method(method);
        let mut listed =
            solver.solutions().map(|solution| Ok(answers(&solution?))).collect::<Result<Vec<_>, Fault>>()?;
        listed.sort_unstable();
        agree(method, "the solutions", &listed, &expected)?;
        agree(method, "the count", solver.count()?.complete(), Some(expected.len().into()))?;
        let is_listed = solver.any()?.found().map(|found| expected.binary_search(&answers(&found)).is_ok());
        agree(method, "whether any solution is one", is_listed, expected.first().map(|_| true))?;
        agree(method, "the first", solver.first()?.found().as_ref().map(answers).as_ref(), expected.first())?;
        let seen = solver.check()?.complete().map(|verdict| match verdict {
            Verdict::None => 0,
            Verdict::Unique(_) => 1,
            Verdict::Multiple(one, other) => 1 + usize::from(answers(&one) != answers(&other)),
        });
        agree(method, "the verdict", seen, Some(expected.len().min(2)))?;
        let least = solver.minimize(&objective)?.found().map(|best| best.objective);
        agree(method, "the minimum", least, objectives.clone().min())?;
        let greatest = solver.maximize(&objective)?.found().map(|best| best.objective);
        agree(method, "the maximum", greatest, objectives.clone().max())?;
    }
    let drawn = Solver::new(model).method(Method::Sweep).random(rng.u64(..))?.found();
    let is_listed = drawn.map(|sample| expected.binary_search(&answers(&sample.solution)).is_ok());
    agree(Method::Sweep, "whether a random solution is one", is_listed, expected.first().map(|_| true))
}

fn agree<T: PartialEq + Debug>(method: Method, what: &str, found: T, expected: T) -> Result<(), Fault> {
    if found == expected {
        return Ok(());
    }
    Err(Fault::Disagreement(format!("{what} by {method}: {found:?}, but by brute force {expected:?}")))
}
