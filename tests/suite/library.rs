//! What the library offers beyond constraints: strategies, and variables for expressions.

use pleiad::Error;
use pleiad::prelude::*;

use crate::maker::{Maker, audit_many};

#[test]
fn no_strategy_changes_an_answer() {
    audit_many(300, |maker| {
        maker.variables(4, 2);
        maker.sum();
        for helper in maker.many(1, Maker::int) {
            maker.model.mark_helper(helper);
        }
        let guesses = maker.many(6, |maker| {
            let x = if maker.rng.u8(..4) == 0 { maker.bools[0].view() } else { maker.int() };
            [Guess::Equal, Guess::AtMost, Guess::AtLeast][maker.rng.usize(..3)](x, maker.small())
        });
        let ints = maker.ints.clone();
        maker.model.branch_with(move |store| {
            let open: u64 = ints.iter().map(|&x| store.size(x)).sum();
            guesses.get(open as usize % 6).copied()
        });
        if maker.rng.u8(..10) == 0 {
            assert_eq!(pleiad::testing::audit_division(&maker.model, maker.ints[0]), Ok(()));
        }
    });
}

#[test]
fn a_strategy_steers_a_wide_variable() {
    let mut model = Model::new();
    let x = model.int(0..=1_000_000);
    model.branch_with(move |_| Some(Guess::Equal(x, 4321)));
    assert_eq!(Solver::new(&model).any().unwrap().found().unwrap().get(x), 4321);
    assert_eq!(Solver::new(&model).first().unwrap().found().unwrap().get(x), 0);
}

#[test]
#[should_panic(expected = "no idea")]
fn a_panic_in_a_strategy_is_not_blamed_on_a_constraint() {
    let mut model = Model::new();
    let digits = [(); 8].map(|()| model.int(0..=9));
    model.add(Predicate::new(digits, |values| values.is_sorted()));
    model.branch_with(|_| panic!("no idea"));
    _ = Solver::new(&model).any();
}

#[test]
fn a_defined_variable_changes_no_count() {
    audit_many(200, |maker| {
        maker.ints = (0..3).map(|_| maker.model.int(-1..=2)).collect();
        let (term, helper, limit) = (maker.term(1), maker.int(), maker.small());
        let mut direct = maker.model.clone();
        direct.require(term.clone().at_most(limit));
        let x = maker.model.define(term);
        maker.model.require(x.at_most(limit));
        if maker.rng.bool() {
            direct.mark_helper(helper);
            maker.model.mark_helper(helper);
        }
        assert_eq!(Solver::new(&maker.model).count(), Solver::new(&direct).count());
    });
}

#[test]
fn defining_a_variable_past_the_limit_is_an_error() {
    let mut model = Model::new();
    let x = model.int(0..=1 << 40);
    model.define(x * x);
    assert_eq!(Solver::new(&model).count(), Err(Error::Overflow { constraint: None }));
}
