//! Random pieces of small models, made to hit the edges: repeated variables, views, wide domains, empty scopes.

use fastrand::Rng;
use pleiad::prelude::*;
use pleiad::{Pick, Try};

pub struct Maker {
    pub rng: Rng,
    pub model: Model,
    pub ints: Vec<IntVar>,
    pub bools: Vec<BoolVar>,
}

/// How many random cases to try: `usual`, times `PLEIAD_TRIALS` if that is set.
pub fn trials(usual: u64) -> u64 {
    usual * std::env::var("PLEIAD_TRIALS").map_or(1, |factor| factor.parse().unwrap())
}

/// Audits many models that `build` fills.
pub fn audit_many(usual: u64, build: impl Fn(&mut Maker)) {
    for seed in 0..trials(usual) {
        let mut maker = Maker::new(seed);
        build(&mut maker);
        if let Err(fault) = pleiad::testing::audit(&maker.model, seed) {
            panic!("seed {seed}: {fault}");
        }
    }
}

impl Maker {
    pub fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), model: Model::new(), ints: Vec::new(), bools: Vec::new() }
    }

    pub fn variables(&mut self, ints: usize, bools: usize) {
        for _ in 0..self.rng.usize(1..=ints) {
            let low = self.rng.i64(-3..3);
            let mut values: Vec<i64> = (0..self.rng.usize(1..7)).map(|_| low + self.rng.i64(0..5)).collect();
            // One far value makes a full word, a bit set or a list of holes.
            values.extend(
                self.rng.choice([None, None, None, None, Some(low + 60), Some(-70), Some(200), Some(4200)]).unwrap(),
            );
            self.ints.push(self.model.int(values));
        }
        self.booleans(bools);
    }

    pub fn booleans(&mut self, count: usize) {
        self.bools.extend((0..count).map(|_| self.model.bool()));
    }

    pub fn small(&mut self) -> i64 {
        self.rng.i64(-3..6)
    }

    pub fn int(&mut self) -> IntVar {
        *self.rng.choice(&self.ints).unwrap()
    }

    pub fn literal(&mut self) -> BoolVar {
        self.rng.choice(&self.bools).unwrap().is(self.rng.bool())
    }

    pub fn many<T>(&mut self, most: usize, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.rng.usize(0..=most)).map(|_| make(self)).collect()
    }

    pub fn term(&mut self, depth: u32) -> Expr {
        let inner = depth.saturating_sub(1);
        match self.rng.u8(..if depth == 0 { 6 } else { 20 }) {
            0..=2 => self.int().into(),
            3 => self.int() + self.small(),
            4 => self.small().into(),
            5 => self.condition(0),
            6 => self.term(inner) + self.term(inner),
            7 => self.term(inner) - self.term(inner),
            8 => self.term(inner) * self.small(),
            9 => self.term(inner) * self.term(0),
            10 => self.term(inner).div_floor(self.term(inner)),
            11 => self.term(inner).rem_floor(self.term(inner)),
            12 => self.term(0).rem_floor(7).pow(self.term(0).rem_floor(5) - 1),
            13 => self.term(inner).abs(),
            14 => Expr::min(self.many(3, |maker| maker.term(inner))),
            15 => Expr::max(self.many(3, |maker| maker.term(inner))),
            16 => Expr::select(self.condition(inner), self.term(inner), self.term(inner)),
            17 => Expr::element(self.term(inner), (0..).zip(self.many(4, |maker| maker.term(inner)))),
            18 => Expr::leading(self.many(4, |maker| maker.condition(inner))),
            _ => self.condition(inner),
        }
    }

    pub fn condition(&mut self, depth: u32) -> Expr {
        let inner = depth.saturating_sub(1);
        match self.rng.u8(..if depth == 0 { 4 } else { 15 }) {
            0..=2 if !self.bools.is_empty() => self.literal().into(),
            0..=3 if self.ints.is_empty() => self.rng.bool().into(),
            0..=3 => Expr::from(self.int()).among(self.many(4, Self::small)),
            4 | 5 => self.term(inner).equals(self.term(inner)),
            6 => self.term(inner).differs(self.term(inner)),
            7 => self.term(inner).less(self.term(inner)),
            8 => self.term(inner).at_least(self.term(inner)),
            9 => self.term(inner).among(self.many(6, Self::small)),
            10 => !self.condition(inner),
            11 => Expr::all(self.many(3, |maker| maker.condition(inner))),
            12 => Expr::any(self.many(3, |maker| maker.condition(inner))),
            13 => self.condition(inner).equals(self.condition(inner)),
            _ => self.term(inner).truth(),
        }
    }

    /// Adds a constraint, now and then under a guard.
    pub fn add(&mut self, constraint: impl Constraint) {
        let guard = if self.rng.u8(..4) == 0 { self.condition(0) } else { true.into() };
        self.model.add_when(guard, constraint);
    }

    /// A small grid, or any graph, with parallel edges and edges from a node to itself.
    pub fn graph(&mut self, most_nodes: usize, most_edges: usize) -> Graph {
        let rows = self.rng.usize(1..=3);
        let grid = Graph::grid(rows, self.rng.usize(1..=most_nodes / rows));
        if self.rng.bool() && grid.edge_count() <= most_edges {
            return grid;
        }
        let nodes = self.rng.usize(..=most_nodes);
        let edges = self.many(most_edges * nodes.min(1), |maker| (maker.rng.usize(..nodes), maker.rng.usize(..nodes)));
        Graph::new(nodes, edges)
    }

    /// Mostly new Booleans, but also constants and repeats.
    pub fn switches(&mut self, count: usize) -> Vec<Expr> {
        let switch = |_| {
            if self.rng.u8(..5) == 0 {
                return self.condition(0);
            }
            self.booleans(1);
            self.bools[self.bools.len() - 1].into()
        };
        (0..count).map(switch).collect()
    }

    pub fn require(&mut self) {
        let depth = self.rng.u32(1..=3);
        let condition = self.condition(depth);
        self.add(Require::new(condition));
    }

    pub fn sum(&mut self) {
        let depth = self.rng.u32(..4) / 3;
        let mut sum =
            Sum::of(self.many(5, |maker| maker.term(depth) * *maker.rng.choice(&[1, 1, 1, 1, -1, 3]).unwrap()));
        for _ in 0..self.rng.u8(1..3) {
            let limit = if self.rng.u8(..4) == 0 { self.term(1) } else { self.small().into() };
            sum = [Sum::eq, Sum::at_least, Sum::at_most][self.rng.usize(..3)](sum, limit);
        }
        let sum = if self.rng.u8(..3) == 0 { sum.distinct() } else { sum };
        self.add(sum);
    }

    pub fn cardinality(&mut self) {
        let depth = self.rng.u32(..4) / 3;
        let count = Cardinality::of(self.many(8, |maker| maker.condition(depth)));
        let limit = if self.rng.u8(..4) == 0 { self.term(1) } else { self.rng.i64(0..4).into() };
        let count = [Cardinality::eq, Cardinality::at_least, Cardinality::at_most][self.rng.usize(..3)](count, limit);
        self.add(count);
    }

    pub fn all_different(&mut self) {
        let terms = match self.rng.u8(..3) {
            0 => self.many(4, |maker| maker.int() + maker.rng.i64(0..2)),
            1 => self.many(5, |maker| maker.int() - maker.int() + maker.rng.i64(0..2)),
            _ => self.many(4, |maker| maker.term(1)),
        };
        self.add(AllDifferent::of(terms));
    }

    pub fn table(&mut self) {
        let depth = self.rng.u32(..4) / 3;
        let terms = self.many(4, |maker| maker.term(depth));
        let rows = self.many(150, |maker| terms.iter().map(|_| maker.rng.i64(-2..4)).collect());
        self.add(Table::new(terms, rows));
    }

    pub fn hint(&mut self) {
        let on = self.many(3, |maker| maker.term(1));
        let pick = self.rng.choice([Pick::InOrder, Pick::Smallest]).unwrap();
        self.model.branch(Branch { on, pick, value: self.rng.choice([Try::Min, Try::Max, Try::Split]).unwrap() });
    }
}
