//! Models that mix every constraint on shared variables, under every goal, method and way to divide the work.

use fastrand::Rng;
use pleiad::prelude::*;
use pleiad::testing::{Fault, audit, audit_division};
use pleiad::{Assuming, Error, MAX_VALUE, Method};

use crate::maker::{Maker, trials};

/// Where a word, a 32-bit integer, a product of two and a variable each run out.
const EXTREMES: [i64; 8] = [64, 4096, 1 << 30, 1 << 31, 1 << 32, 1 << 53, 1 << 60, MAX_VALUE];

/// A number within two of an extreme, of either sign, that a variable may take.
pub fn extreme(rng: &mut Rng) -> i64 {
    let size = (rng.choice(EXTREMES).unwrap() + rng.i64(-2..=2)).min(MAX_VALUE);
    if rng.bool() { size } else { -size }
}

const KINDS: [fn(&mut Maker); 17] = [
    Maker::require,
    Maker::sum,
    Maker::cardinality,
    Maker::all_different,
    Maker::table,
    Maker::hint,
    |maker| {
        let terms = maker.many(4, |maker| maker.term(1));
        let present = conditions(maker, terms.len());
        maker.add(AllDifferent::only(terms, present));
    },
    |maker| {
        let lists = maker.many(3, |maker| maker.many(3, |maker| maker.term(0)));
        maker.add(AllDifferent::lists(lists));
    },
    |maker| {
        let (terms, rest) = (maker.many(3, |maker| maker.term(1)), maker.rng.i64(..).rem_euclid(3));
        maker.add(Predicate::new(terms, move |values| values.iter().fold(0, |a, b| a ^ b).rem_euclid(3) != rest));
    },
    |maker| {
        let (cells, lengths) = (maker.many(7, |maker| maker.condition(0)), maker.many(2, |maker| maker.rng.usize(..3)));
        maker.add(Runs::new(cells, lengths));
    },
    |maker| {
        let (graph, chosen) = on_nodes(maker);
        maker.add(Apart::new(graph, chosen));
    },
    |maker| {
        let (graph, chosen) = on_nodes(maker);
        let (roots, connected) = (nodes(maker, &graph, 2), Connected::nodes(graph, chosen));
        maker.add(if roots.is_empty() { connected } else { connected.to(roots) });
    },
    |maker| {
        let (graph, chosen) = on_edges(maker);
        maker.add(Connected::edges(graph, chosen));
    },
    |maker| {
        let (graph, chosen) = on_edges(maker);
        maker.add(Loop::new(graph, chosen));
    },
    |maker| {
        let (graph, chosen) = on_edges(maker);
        maker.add(Acyclic::new(graph, chosen));
    },
    |maker| {
        let (graph, chosen) = on_edges(maker);
        let ends = nodes(maker, &graph, 4);
        maker.add(Paths::new(graph, chosen, ends.chunks_exact(2).map(|pair| (pair[0], pair[1]))));
    },
    |maker| {
        let (graph, mut terms) = on_nodes(maker);
        if maker.rng.bool() {
            terms.fill_with(|| maker.term(0));
        }
        let (sized, anchors) = (nodes(maker, &graph, 2), nodes(maker, &graph, 2));
        let groups = sized.into_iter().fold(Groups::new(graph, terms), |groups, node| groups.size(node, maker.term(0)));
        let is_anchored = maker.rng.u8(..3) == 0;
        maker.add(if is_anchored { groups.anchors(anchors) } else { groups });
    },
];

/// Mostly a different Boolean each, as a puzzle has them, and otherwise any tests of the variables.
fn conditions(maker: &mut Maker, count: usize) -> Vec<Expr> {
    let mut unused = maker.bools.clone();
    maker.rng.shuffle(&mut unused);
    let depth = maker.rng.u32(..4) / 3;
    let mut next = || unused.pop_if(|_| maker.rng.u8(..5) > 0).map_or_else(|| maker.condition(depth), Expr::from);
    (0..count).map(|_| next()).collect()
}

fn on_nodes(maker: &mut Maker) -> (Graph, Vec<Expr>) {
    let graph = maker.graph(7, 9);
    (graph.clone(), conditions(maker, graph.node_count()))
}

fn on_edges(maker: &mut Maker) -> (Graph, Vec<Expr>) {
    let graph = maker.graph(6, 7);
    (graph.clone(), conditions(maker, graph.edge_count()))
}

fn nodes(maker: &mut Maker, graph: &Graph, most: usize) -> Vec<usize> {
    maker.many(most * graph.node_count().min(1), |maker| maker.rng.usize(..graph.node_count()))
}

/// A model with no helpers yet.
fn mixed(seed: u64) -> Maker {
    let mut maker = Maker::new(seed);
    let (ints, bools) = maker.rng.choice([(1, 7), (2, 5), (3, 3), (4, 1), (4, 0)]).unwrap();
    maker.variables(ints, bools);
    if maker.rng.u8(..4) == 0 {
        let values = [extreme(&mut maker.rng), extreme(&mut maker.rng), maker.small()];
        maker.ints.push(maker.model.int(values));
    } else if maker.rng.u8(..4) == 0 {
        let options = maker.model.one_of(maker.rng.usize(1..4));
        maker.bools.extend(options);
    }
    // Most sets of random constraints have no solution, which tests little, so few of those are kept.
    for _ in 0..maker.rng.u8(..7) {
        let before = maker.model.clone();
        maker.rng.choice(KINDS).unwrap()(&mut maker);
        if maker.rng.u8(..8) == 0 {
            let (x, value) = (maker.int(), maker.small());
            maker.model.fix(x, value);
        }
        if maker.rng.u8(..12) > 0 && !matches!(Solver::new(&maker.model).any(), Ok(Outcome::Complete(Some(_)))) {
            maker.model = before;
        }
    }
    maker
}

/// Any objective and any assumptions, against the list of all solutions.
fn ask_more(maker: &mut Maker, all: &[Solution]) -> Result<(), Error> {
    let literals = |maker: &mut Maker| maker.many(3 * maker.bools.len().min(1), Maker::literal);
    let questions = [(); 4].map(|()| literals(maker));
    let mut incremental = Solver::new(&maker.model).incremental()?;
    for assumptions in questions {
        let meets = |solution: &Solution, literals: &[BoolVar]| literals.iter().all(|&literal| solution.get(literal));
        match incremental.solve(&assumptions)?.complete().unwrap() {
            Assuming::Solved(solution) => assert!(meets(&solution, &assumptions)),
            Assuming::Clash(clash) => assert!(!all.iter().any(|solution| meets(solution, &clash))),
            Assuming::Unknown => unreachable!("there is no limit"),
        }
    }
    let objective = maker.term(1) + maker.term(1) * maker.small();
    let values = all.iter().filter_map(|solution| solution.evaluate(&objective));
    for method in Method::ALL {
        let mut solver = Solver::new(&maker.model).method(method);
        assert_eq!(solver.minimize(&objective)?.found().map(|best| best.objective), values.clone().min(), "{method}");
        assert_eq!(solver.maximize(&objective)?.found().map(|best| best.objective), values.clone().max(), "{method}");
    }
    Ok(())
}

/// Gives the number of solutions, helpers and all. One model in eight is also divided, since threads are slow to start.
fn examine(seed: u64) -> Result<usize, Fault> {
    let mut maker = mixed(seed);
    let all = Solver::new(&maker.model).method(Method::DepthFirst).solutions().collect::<Result<Vec<_>, _>>()?;
    if maker.rng.bool() {
        maker.many(2, Maker::int).into_iter().for_each(|helper| maker.model.mark_helper(helper));
        maker.bools.iter().filter(|_| maker.rng.u8(..4) == 0).for_each(|&helper| maker.model.mark_helper(helper));
    }
    audit(&maker.model, seed)?;
    if seed.is_multiple_of(8) {
        let objective = maker.int();
        audit_division(&maker.model, objective)?;
    }
    match ask_more(&mut maker, &all) {
        // An objective may well be too large where the model is not.
        Ok(()) | Err(Error::Overflow { constraint: None }) => Ok(all.len()),
        Err(error) => Err(error.into()),
    }
}

#[test]
fn every_method_agrees_with_brute_force() {
    let (mut tally, mut refused) = ([0; 3], 0);
    for seed in 0..trials(1000) {
        match std::panic::catch_unwind(|| examine(seed)).unwrap_or_else(|_| panic!("seed {seed}")) {
            Ok(solutions) => tally[solutions.min(2)] += 1,
            Err(Fault::Error(Error::Overflow { .. })) => refused += 1,
            Err(fault) => panic!("seed {seed}: {fault}"),
        }
    }
    println!("{tally:?} models with no, one and more solutions; {refused} more refused as overflows");
    assert!(tally.iter().all(|&models| models > refused / 2), "{tally:?}, {refused}");
}
