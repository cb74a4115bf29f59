//! Variables by name and key, which is how a solution of one instance is recognised in another.

use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::definition::eval::World;
use crate::definition::fault::Result;
use crate::definition::program::globals::{Globals, Role};
use crate::definition::value::{Point, Value};
use crate::kernel::{IntVar, Limits, State};
use crate::model::{Error, Model, Solution};
use crate::solver::{Assuming, Solver};

/// A place on the board.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Spot(pub(in crate::definition) Point);

/// The constants that variables once were. Of two values for one name, the first counts.
#[derive(Clone, Default)]
pub(crate) struct Memory(pub(in crate::definition) Vec<(usize, Value)>);

/// Some names of variables, in a world in which they have been made.
pub(crate) struct Unknowns<'w> {
    globals: &'w Globals,
    world: &'w World,
    names: &'w [usize],
}

/// One variable.
pub(crate) struct Unknown<'w> {
    global: usize,
    /// `none` for a single variable.
    pub(in crate::definition) key: &'w Value,
    variable: &'w Value,
}

impl<'w> Unknowns<'w> {
    pub(in crate::definition) fn new(globals: &'w Globals, world: &'w World, names: &'w [usize]) -> Self {
        Self { globals, world, names }
    }

    pub fn iter(&self) -> impl Iterator<Item = Unknown<'w>> + use<'w> {
        let world = self.world;
        self.names.iter().filter_map(move |&global| Some((global, world.get(global)?))).flat_map(|(global, value)| {
            let (keys, variables) = value.keys_and_values();
            keys.iter().chain([&Value::None]).zip(variables).map(move |(key, variable)| Unknown {
                global,
                key,
                variable,
            })
        })
    }

    pub(in crate::definition) fn read(&self, solution: &Solution) -> Result<Memory> {
        let declared = self.names.iter().filter_map(|&global| match &self.globals[global].role {
            Role::Variables(declaration) => Some((global, declaration)),
            _ => None,
        });
        let read =
            declared.map(|(global, declaration)| Ok((global, declaration.read(self.world.get(global), solution)?)));
        read.collect::<Result<_>>().map(Memory)
    }

    /// The places of some narrow constraints that clash in `model`, which is theirs. None if it finds no clash soon.
    pub fn clashing_spots(&self, model: &Model, limits: &Limits) -> Result<Vec<Spot>, Error> {
        const WIDEST: usize = 32;
        const CONFLICTS: u64 = 2_000;
        let (mut switched, mut scopes) = (model.clone(), FxHashMap::default());
        let mut switches = Vec::new();
        for (constraint, guarded) in model.constraints.iter().enumerate() {
            let scope = guarded.constraint.scope();
            if scope.len() <= WIDEST {
                let switch = switched.bool();
                switched.switch(constraint, switch);
                switches.push(switch);
                scopes.insert(switch, scope);
            }
        }
        let answer = Solver::new(&switched).limits(limits.clone()).incremental()?.solve_within(&switches, CONFLICTS)?;
        let Assuming::Clash(clash) = answer.or_stop()? else { return Ok(Vec::new()) };
        let slots: FxHashSet<u32> = clash.iter().flat_map(|switch| &scopes[switch]).map(|x| x.slot).collect();
        let is_clashing = |unknown: &Unknown| unknown.slot().is_none_or(|slot| slots.contains(&slot));
        Ok(self.iter().filter(is_clashing).flat_map(|unknown| unknown.key.points().map(Spot)).collect())
    }

    /// Their values in a solution of their model.
    pub fn memorise(&self, solution: &Solution) -> Memory {
        self.read(solution).unwrap_or_default()
    }
}

impl Unknown<'_> {
    /// The variable of the model and its value that say what it is in `solution`, unless it can be nothing else.
    pub fn fact(&self, solution: &Solution) -> Option<(IntVar, i64)> {
        self.being(&self.variable.in_solution(solution).ok()?)
    }

    /// As [`fact`](Self::fact), for the value that its name and key have in `memory`.
    pub fn remembered(&self, memory: &Memory) -> Option<(IntVar, i64)> {
        self.recall(&memory.0)
    }

    pub(in crate::definition) fn recall(&self, values: &[(usize, Value)]) -> Option<(IntVar, i64)> {
        match &values.iter().find(|named| named.0 == self.global)?.1 {
            Value::Table(table) => self.being(table.get(self.key)?),
            single => self.being(single),
        }
    }

    /// As [`fact`](Self::fact), for a random value.
    pub(in crate::definition) fn guess(&self, model: &Model, rng: &mut Rng) -> Option<(IntVar, i64)> {
        match self.variable {
            Value::Choice(choice) => self.being(rng.choice(choice.values().items())?),
            Value::Expr(term) => term.as_variable().map(|x| (x, rng.i64(model.store.min(x)..=model.store.max(x)))),
            _ => None,
        }
    }

    /// Where the model keeps it, or its first options. `None` if it has no choice.
    fn slot(&self) -> Option<u32> {
        let term = match self.variable {
            Value::Choice(choice) => choice.cases().next()?.0,
            Value::Expr(term) => term,
            _ => return None,
        };
        term.as_variable().map(|x| x.slot)
    }

    fn being(&self, value: &Value) -> Option<(IntVar, i64)> {
        match self.variable {
            Value::Choice(choice) => Some((choice.is(value, true).ok()?.expr().ok()?.as_variable()?, 1)),
            Value::Expr(term) => term.as_variable().zip(value.as_int()),
            _ => None,
        }
    }

    /// The first point of its key.
    pub fn place(&self) -> Spot {
        self.key.points().next().map_or(Spot::ANYWHERE, Spot)
    }

    /// Where it shows in `solution`: at its value if that is a shape, and otherwise at its key.
    pub fn spots(&self, solution: &Solution) -> Vec<Spot> {
        let value = self.variable.in_solution(solution).ok().filter(|value| value.as_shape().is_some());
        value.as_ref().unwrap_or(self.key).points().map(Spot).collect()
    }
}

impl Spot {
    /// It stands in where no variable has a place.
    pub const ANYWHERE: Self = Self(Point::of_grid(0, 0));
}

/// How many steps `spot` is from the nearest point of `key`. A key with no point is near to everything.
pub(in crate::definition) fn distance(key: &Value, spot: Point) -> u64 {
    key.points()
        .map(|point| u64::from(point.row.abs_diff(spot.row)) + u64::from(point.col.abs_diff(spot.col)))
        .min()
        .unwrap_or(0)
}
