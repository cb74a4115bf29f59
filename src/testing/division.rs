//! Threads and shards against one undivided search.

use std::fmt::Debug;

use super::Fault;
use crate::expr::Expr;
use crate::model::{Error, Model, Solution};
use crate::solver::{Method, Part, Solver};

/// Checks that `model` gives the same results on three threads, which divide the work at every step, as on
/// one, and that three shards hold each solution once. `objective` is both minimised and maximised.
///
/// Solutions can come in another order if what a propagator prunes or advises depends on where
/// the search has been before. That is reported too.
///
/// ```
/// use pleiad::prelude::*;
///
/// let mut model = Model::new();
/// let [a, b, c] = [(); 3].map(|()| model.int(1..=4));
/// model.add(AllDifferent::of([a, b, c]));
/// assert_eq!(pleiad::testing::audit_division(&model, a - b + c), Ok(()));
/// ```
pub fn audit_division(model: &Model, objective: impl Into<Expr>) -> Result<(), Fault> {
    let objective = objective.into();
    let answers = |solution: &Solution| -> Vec<i64> { model.answers().map(|x| solution.get(x)).collect() };
    for method in Method::ALL {
        let mut alone = Solver::new(model).method(method);
        let mut divided = alone.clone().threads(3).eager();
        let listed = alone.solutions().collect::<Result<Vec<_>, Error>>()?;
        agree(method, "the solutions", &divided.solutions().collect::<Result<Vec<_>, Error>>()?, &listed)?;
        agree(method, "the count", divided.count()?, alone.count()?)?;
        agree(method, "the first", divided.first()?, alone.first()?)?;
        agree(method, "the verdict", divided.check()?, alone.check()?)?;
        agree(method, "the minimum", divided.minimize(&objective)?, alone.minimize(&objective)?)?;
        agree(method, "the maximum", divided.maximize(&objective)?, alone.maximize(&objective)?)?;

        let (mut expected, mut found): (Vec<_>, Vec<_>) = (listed.iter().map(answers).collect(), Vec::new());
        for index in 1..=3 {
            let shard = alone.shard(Part::new(index, 3).expect("it is one of three"))?;
            let solver = if index == 2 { &mut divided } else { &mut alone };
            let own = solver.solutions_in(&shard).collect::<Result<Vec<_>, Error>>()?;
            agree(method, "the count of a shard", solver.count_in(&shard)?.complete(), Some(own.len().into()))?;
            found.extend(own.iter().map(answers));
        }
        [&mut expected, &mut found].into_iter().for_each(|list| list.sort_unstable());
        agree(method, "the solutions in all the shards", found, expected)?;
    }
    Ok(())
}

fn agree<T: PartialEq + Debug>(method: Method, what: &str, divided: T, whole: T) -> Result<(), Fault> {
    if divided == whole {
        return Ok(());
    }
    Err(Fault::Disagreement(format!("{what} by {method}: {divided:?} when divided, but otherwise {whole:?}")))
}
