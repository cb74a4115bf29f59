//! Each constraint alone against brute force.

use pleiad::prelude::*;

use crate::maker::{Maker, audit_many};

fn alone(trials: u64, add: fn(&mut Maker)) {
    audit_many(trials, |maker| {
        maker.variables(4, 2);
        add(maker);
    });
}

#[test]
fn require() {
    alone(1500, Maker::require);
}

#[test]
fn sum() {
    alone(600, Maker::sum);
}

#[test]
fn distinct_sum() {
    audit_many(300, |maker| {
        maker.ints =
            (0..maker.rng.usize(3..6)).map(|_| maker.model.int(maker.rng.i64(-1..3)..maker.rng.i64(3..7))).collect();
        let mut terms = maker.ints.clone();
        terms.extend(maker.many(1, Maker::int));
        let low = maker.rng.i64(0..16);
        let sum = Sum::of(terms).at_least(low).at_most(low + maker.rng.i64(0..6) / 3).distinct();
        maker.add(sum);
    });
}

#[test]
fn products() {
    audit_many(300, |maker| {
        maker.ints = (0..4).map(|_| maker.model.int(maker.rng.i64(0..3)..maker.rng.i64(3..10))).collect();
        let factors: Vec<Expr> = (0..maker.rng.usize(3..6)).map(|_| maker.int() + maker.rng.i64(0..4) / 3).collect();
        let target: i64 = factors.iter().map(|_| maker.rng.i64(1..5)).product();
        let equal = Expr::product(factors).equals(target * maker.rng.choice([1, 1, 1, 1, 2, 11]).unwrap());
        let condition = if maker.rng.bool() { equal } else { equal.equals(maker.condition(0)) };
        maker.add(Require::new(condition));
    });
}

/// Many Booleans that are views of a few variables, so that brute force can follow.
#[test]
fn long_counts() {
    audit_many(60, |maker| {
        maker.ints = (0..3).map(|_| maker.model.int(0..6)).collect();
        let view = |maker: &mut Maker| Expr::from(maker.int()).among([maker.rng.i64(0..3), maker.rng.i64(3..6)]);
        let conditions: Vec<Expr> = (0..45).map(|_| view(maker)).collect();
        let at_least = maker.rng.i64(0..18);
        let count = Cardinality::of(conditions).at_least(at_least);
        let count = if maker.rng.bool() { count.at_most(at_least + maker.rng.i64(0..12)) } else { count };
        maker.add(count);
    });
}

#[test]
fn cardinality() {
    audit_many(400, |maker| {
        maker.variables(2, 5);
        maker.cardinality();
    });
}

#[test]
fn all_different() {
    alone(500, Maker::all_different);
}

#[test]
fn table() {
    alone(400, Maker::table);
}

#[test]
fn connected_nodes() {
    audit_many(300, |maker| {
        let graph = maker.graph(9, 13);
        let chosen = maker.switches(graph.node_count());
        let mut connected = Connected::nodes(graph, &chosen);
        if !chosen.is_empty() && maker.rng.u8(..3) == 0 {
            connected = connected.to(maker.many(2, |maker| maker.rng.usize(..chosen.len())));
        }
        maker.add(connected);
        if maker.rng.bool() {
            maker.model.add(Cardinality::of(&chosen).at_most(maker.rng.i64(1..6)));
        }
    });
}

/// Grids with some edges missing and some diagonals added, which may cross, and roots mostly on the rim.
#[test]
fn connected_nodes_that_are_drawn() {
    audit_many(150, |maker| {
        let (rows, cols) = (maker.rng.usize(2..=3), maker.rng.usize(3..=4));
        let grid = Graph::grid(rows, cols);
        let mut edges: Vec<_> = grid.edges().filter(|_| maker.rng.u8(..12) > 0).collect();
        edges.extend(maker.many(2, |maker| maker.rng.usize(..cols - 1)).iter().map(|&col| (col, col + cols + 1)));
        let graph = Graph::new(rows * cols, edges).with_positions(grid.positions().unwrap().to_vec());
        let mut connected = Connected::nodes(graph, maker.switches(rows * cols));
        if maker.rng.u8(..3) == 0 {
            connected = connected.to((0..rows * cols).filter(|_| maker.rng.bool()));
        }
        maker.add(connected);
    });
}

#[test]
fn apart() {
    audit_many(100, |maker| {
        let graph = maker.graph(8, 10);
        let chosen = maker.switches(graph.node_count());
        maker.add(Apart::new(graph, chosen));
    });
}

#[test]
fn different_where_present() {
    alone(300, |maker| {
        let depth = maker.rng.u32(..4) / 3;
        let terms =
            maker.many(5, |maker| if maker.rng.bool() { maker.rng.i64(0..3).into() } else { maker.term(depth) });
        let present: Vec<Expr> = terms.iter().map(|_| maker.condition(depth)).collect();
        maker.add(AllDifferent::only(terms, present));
    });
}

#[test]
fn different_lists() {
    audit_many(400, |maker| {
        maker.variables(3, 4);
        let lists = maker.many(4, |maker| {
            let item = |maker: &mut Maker| if maker.rng.bool() { maker.term(0) } else { maker.condition(0) };
            maker.many(3, item)
        });
        maker.add(AllDifferent::lists(lists));
    });
}

#[test]
fn connected_edges() {
    audit_many(200, |maker| {
        let graph = maker.graph(6, 9);
        let chosen = maker.switches(graph.edge_count());
        maker.add(Connected::edges(graph, chosen));
    });
}

/// A graph with no drawing, large enough for passes to be kept and to be put off. Most terms are constants.
#[test]
fn connected_on_larger_graphs() {
    audit_many(80, |maker| {
        let graph = Graph::new(36, Graph::grid(6, 6).edges());
        let on_edges = maker.rng.bool();
        let mut chosen = maker.switches(9);
        let count = if on_edges { graph.edge_count() } else { graph.node_count() };
        chosen.resize_with(count, || (maker.rng.u8(..5) > 0).into());
        maker.rng.shuffle(&mut chosen);
        maker.add(if on_edges { Connected::edges(graph, chosen) } else { Connected::nodes(graph, chosen) });
    });
}

/// Has only a meaning. The padding takes its scope past what is tabulated.
struct OddTotal(Vec<IntVar>);

impl Constraint for OddTotal {
    fn scope(&self) -> Vec<IntVar> {
        self.0.clone()
    }

    fn is_satisfied(&self, values: &[i64]) -> bool {
        values.iter().zip(1..).map(|(value, weight)| value * weight).sum::<i64>() % 3 == 1
    }
}

#[test]
fn a_constraint_with_only_a_meaning() {
    audit_many(150, |maker| {
        maker.variables(3, 2);
        let mut scope = maker.many(4, Maker::int);
        scope.extend(maker.bools.iter().map(|b| b.view()));
        let padding = if maker.rng.u8(..8) == 0 { 20_000 } else { 0 };
        scope.extend(std::iter::repeat_n(IntVar::constant(0), padding));
        maker.add(OddTotal(scope));
    });
}

#[test]
fn long_choices() {
    audit_many(20, |maker| {
        let options = [maker.rng.usize(60..100), maker.rng.usize(0..6)].map(|count| maker.model.one_of(count));
        for _ in 0..4 {
            let some =
                options.each_ref().map(|options| Expr::any(options.iter().copied().filter(|_| maker.rng.bool())));
            maker.add(Cardinality::of(some).eq(1));
        }
    });
}

#[test]
fn exclusions_and_needs() {
    audit_many(300, |maker| {
        maker.ints = (0..4).map(|_| maker.model.int(0..maker.rng.i64(1..5))).collect();
        maker.booleans(3);
        for _ in 0..maker.rng.u8(..5) {
            let conditions = maker.many(6, |maker| maker.condition(0));
            match maker.rng.u8(..4) {
                0 => maker.model.add(Cardinality::of(conditions).at_most(1)),
                1 => maker.model.add(Cardinality::of(conditions).eq(1)),
                2 => maker.model.require(Expr::any(conditions)),
                _ => maker.model.add(AllDifferent::of(maker.ints.iter().map(|&x| x + maker.rng.i64(0..3) / 2))),
            };
        }
    });
}
