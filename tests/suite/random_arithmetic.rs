//! Expressions on extreme values against an evaluator of this file's own. An overflow is an error, never a wrong answer.

use fastrand::Rng;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};
use pleiad::prelude::*;
use pleiad::{Error, Method};

use crate::maker::trials;
use crate::random_models::extreme;

type Number = num_bigint::BigInt;

/// An expression, and its value under each assignment. `None` is undefined.
#[derive(Clone)]
struct Known(Expr, Vec<Option<Number>>);

const VARIABLES: u32 = 3;
const ASSIGNMENTS: usize = 3usize.pow(VARIABLES);

fn number(rng: &mut Rng) -> i64 {
    match rng.u8(..24) {
        0 => rng.choice([i64::MIN, i64::MIN + 1, i64::MAX, 1 << 62]).unwrap(),
        1..8 => extreme(rng),
        _ => rng.i64(-3..4),
    }
}

fn term(rng: &mut Rng, variables: &[Known], depth: u8) -> Known {
    if depth == 0 || rng.u8(..5) == 0 {
        let constant = number(rng);
        let constant = Known(constant.into(), vec![Some(constant.into()); ASSIGNMENTS]);
        return if rng.u8(..3) == 0 { constant } else { rng.choice(variables).unwrap().clone() };
    }
    let [a, b] = [(); 2].map(|()| term(rng, variables, depth - 1));
    let (x, y) = (a.0.clone(), b.0.clone());
    let (expr, value): (_, fn(&Number, &Number) -> Option<Number>) = match rng.u8(..13) {
        0 | 1 => (x + y, |a, b| Some(a + b)),
        2 | 3 => (x - y, |a, b| Some(a - b)),
        4 | 5 => (x * y, |a, b| Some(a * b)),
        6 => (x.div_floor(y), |a, b| (!b.is_zero()).then(|| a.div_floor(b))),
        7 => (x.rem_floor(y), |a, b| (!b.is_zero()).then(|| a.mod_floor(b))),
        8 => (x.pow(y.rem_floor(4) - 1), |a, b| Some(a.pow((b.mod_floor(&4.into()) - 1u8).try_into().ok()?))),
        9 => (Expr::min([x, y.abs()]), |a, b| Some(a.clone().min(b.abs()))),
        10 => (Expr::max([-x, y]), |a, b| Some((-a).max(b.clone()))),
        11 => return comparison(rng, variables, depth - 1),
        _ => {
            let test = comparison(rng, variables, depth - 1);
            let values = (0..ASSIGNMENTS).map(|at| if holds(&test, at) { &a } else { &b }.1[at].clone()).collect();
            return Known(Expr::select(test.0, x, y), values);
        }
    };
    Known(expr, a.1.iter().zip(&b.1).map(|(a, b)| value(a.as_ref()?, b.as_ref()?)).collect())
}

fn comparison(rng: &mut Rng, variables: &[Known], depth: u8) -> Known {
    type Relation = (fn(Expr, Expr) -> Expr, fn(&Number, &Number) -> bool);
    let relations: [Relation; 4] = [
        (Expr::equals, Number::eq),
        (Expr::differs, Number::ne),
        (Expr::less, Number::lt),
        (Expr::at_least, Number::ge),
    ];
    let ([a, b], (build, test)) = ([(); 2].map(|()| term(rng, variables, depth)), rng.choice(relations).unwrap());
    let value = |(a, b): (&Option<_>, &Option<_>)| a.as_ref().zip(b.as_ref()).is_some_and(|(a, b)| test(a, b));
    Known(build(a.0, b.0), a.1.iter().zip(&b.1).map(|both| Some(value(both).into())).collect())
}

fn holds(condition: &Known, assignment: usize) -> bool {
    condition.1[assignment].as_ref().is_some_and(Number::is_one)
}

#[test]
fn a_condition_has_the_solutions_that_exact_arithmetic_finds() {
    let mut answered = 0;
    for seed in 0..trials(4000) {
        let (mut rng, mut model) = (Rng::with_seed(seed), Model::new());
        let variable = |place: u32| {
            let low = if rng.bool() { rng.i64(-3..2) } else { extreme(&mut rng) / 4 * 3 };
            let values = [low, low + 1, if rng.bool() { low + 2 } else { extreme(&mut rng) | 1 << 5 }];
            let values = values.map(|value| value.min(pleiad::MAX_VALUE));
            let each = (0..ASSIGNMENTS).map(|at| Some(values[at / 3usize.pow(place) % 3].into()));
            Known(model.int(values).into(), each.collect())
        };
        let variables: Vec<Known> = (0..VARIABLES).map(variable).collect();
        let depth = rng.u8(1..4);
        let condition = comparison(&mut rng, &variables, depth);
        model.require(&condition.0);

        let assignment = |at: usize| variables.iter().map(|known| known.1[at].clone()).collect::<Vec<_>>();
        let expected: std::collections::BTreeSet<_> =
            (0..ASSIGNMENTS).filter(|&at| holds(&condition, at)).map(assignment).collect();
        for method in Method::ALL {
            match Solver::new(&model).method(method).count() {
                Err(Error::Overflow { .. }) => continue,
                count => assert_eq!(
                    count,
                    Ok(Outcome::Complete(expected.len().into())),
                    "seed {seed} by {method}: {:?}",
                    condition.0
                ),
            }
            answered += 1;
        }
    }
    let answered = answered / Method::ALL.len() as u64;
    println!("{answered} conditions answered, and the rest refused as overflows");
    assert!(answered > trials(4000) / 2, "{answered}");
}
