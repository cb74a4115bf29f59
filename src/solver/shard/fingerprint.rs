//! A hash of a model and its split that is the same on every machine.

use xxhash_rust::xxh3::Xxh3;

use super::Subproblem;
use crate::kernel::{IntVar, State};
use crate::model::{Error, Model};

pub(super) fn of(model: &Model, parts: &[Vec<Subproblem>]) -> Result<u64, Error> {
    let mut hasher = Xxh3::new();
    // With its length first, no list can be mistaken for the start of another.
    let mut add = |numbers: Vec<i64>| {
        [numbers.len() as i64].iter().chain(&numbers).for_each(|number| hasher.update(&number.to_le_bytes()));
    };
    let name = |x: IntVar| [x.slot.into(), x.form as i64, x.data];
    let store = &model.store;
    let declared = |&x: &IntVar| [store.min(x), store.max(x), store.size(x) as i64, model.is_helper(x).into()];
    add(model.variables.iter().flat_map(declared).collect());
    add(model.givens.iter().flat_map(|&(x, value)| name(x).into_iter().chain([value])).collect());
    for (index, guarded) in model.constraints.iter().enumerate() {
        let scope = model.blame_panic(|| guarded.constraint.scope(), || Some(index))?;
        add(scope.into_iter().flat_map(name).collect());
    }
    for part in parts {
        add(vec![part.len() as i64]);
        for atoms in part {
            add(atoms.iter().flat_map(|atom| name(atom.x).into_iter().chain([atom.low, atom.high])).collect());
        }
    }
    Ok(hasher.digest())
}
