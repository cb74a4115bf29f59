//! Parts of a model that separate processes can count or list, with no word between them.

mod fingerprint;
mod split;

use std::fmt;
use std::str::FromStr;

use num_bigint::BigUint;

use super::{Outcome, Solver};
use crate::expr::Expr;
use crate::kernel::IntVar;
use crate::model::{Automaton, Constraint, Error, Order, Post, Solution};

/// Says that an answer variable lies in a range, both ends included.
#[derive(Clone, Copy, Debug)]
pub(super) struct Atom {
    pub x: IntVar,
    pub low: i64,
    pub high: i64,
}

/// The solutions in which all these hold.
pub(super) type Subproblem = Vec<Atom>;

/// Which of how many parts. It is written `3/16`, and counts from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    index: u32,
    of: u32,
}

/// Why some numbers, or some text, name no [`Part`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected I/N, such as 3/16, where I is from 1 to N and N is at most {}", Part::MOST)]
#[non_exhaustive]
pub struct InvalidPart;

impl Part {
    /// The most parts that a model can be split into.
    pub const MOST: u32 = 65_536;

    /// The part numbered `index`, from 1 to `of`.
    pub fn new(index: u32, of: u32) -> Result<Self, InvalidPart> {
        if (1..=of).contains(&index) && of <= Self::MOST { Ok(Self { index, of }) } else { Err(InvalidPart) }
    }

    /// Its number, from 1.
    pub fn index(self) -> u32 {
        self.index
    }

    /// How many parts there are.
    pub fn of(self) -> u32 {
        self.of
    }
}

impl FromStr for Part {
    type Err = InvalidPart;

    fn from_str(text: &str) -> Result<Self, InvalidPart> {
        let (index, of) = text.split_once('/').ok_or(InvalidPart)?;
        let number = |text: &str| text.trim().parse().map_err(|_| InvalidPart);
        Self::new(number(index)?, number(of)?)
    }
}

impl fmt::Display for Part {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.of)
    }
}

/// One part of the solutions of a model. See [`Solver::shard`].
#[derive(Clone, Debug)]
pub struct Shard {
    subproblems: Vec<Subproblem>,
    fingerprint: u64,
}

impl Shard {
    /// A hash of the whole split and of the model's variables, givens and scopes. Parts whose
    /// fingerprints differ do not belong together. It cannot see a constraint's other arguments.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }
}

impl<'m> Solver<'m> {
    /// One part of the model. Every solution is in exactly one of the parts, which depend only on
    /// the model and on how many they are. A limit that is reached here is [`Error::Stopped`].
    ///
    /// ```
    /// use pleiad::prelude::*;
    /// use pleiad::{BigUint, Part};
    ///
    /// let mut model = Model::new();
    /// let seats = [(); 6].map(|()| model.int(1..=6));
    /// model.add(AllDifferent::of(seats));
    ///
    /// let (mut solver, mut total) = (Solver::new(&model), BigUint::ZERO);
    /// for index in 1..=4 {
    ///     let shard = solver.shard(Part::new(index, 4)?)?;
    ///     total += solver.count_in(&shard)?.complete().unwrap();
    /// }
    /// assert_eq!(total, 720u32.into());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn shard(&self, part: Part) -> Result<Shard, Error> {
        let mut parts = split::parts(self.model, part.of as usize, &self.limits)?;
        let fingerprint = fingerprint::of(self.model, &parts)?;
        Ok(Shard { subproblems: parts.swap_remove(part.index as usize - 1), fingerprint })
    }

    /// The number of solutions in `shard`, which is a shard of this model.
    pub fn count_in(&mut self, shard: &Shard) -> Result<Outcome<BigUint>, Error> {
        Outcome::of(|total| self.count_into(total, &shard.subproblems))
    }

    /// Every solution in `shard`, as [`solutions`](Self::solutions) gives them.
    pub fn solutions_in<'s>(
        &'s mut self,
        shard: &'s Shard,
    ) -> impl Iterator<Item = Result<Solution, Error>> + use<'s, 'm> {
        self.list(&shard.subproblems)
    }
}

/// Holds in any of some subproblems. With it, one sweep counts them all.
pub(super) struct AnyOf(pub Vec<Subproblem>);

impl AnyOf {
    fn condition(&self) -> Expr {
        let holds = |atom: &Atom| Expr::from(atom.x).among(atom.low..=atom.high);
        Expr::any(self.0.iter().map(|atoms| Expr::all(atoms.iter().map(holds))))
    }
}

impl Constraint for AnyOf {
    fn scope(&self) -> Vec<IntVar> {
        self.0.iter().flatten().map(|atom| atom.x).collect()
    }

    fn is_satisfied(&self, mut values: &[i64]) -> bool {
        self.0.iter().any(|atoms| {
            let own = values.split_off(..atoms.len()).expect("there is a value for each atom");
            atoms.iter().zip(own).all(|(atom, value)| (atom.low..=atom.high).contains(value))
        })
    }

    fn post(&self, post: &mut Post) {
        post.require(&self.condition());
    }

    fn automaton(&self, order: &mut Order) -> Option<Box<dyn Automaton>> {
        order.require(self.condition());
        Some(Box::new(()))
    }
}
