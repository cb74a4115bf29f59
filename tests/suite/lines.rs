//! `Loop`, `Paths` and `Acyclic`: against brute force, against known counts, and on large graphs.

use pleiad::Method;
use pleiad::prelude::*;

use crate::maker::{Maker, audit_many};

/// A small graph with a term for each edge. Now and then its nodes have positions that mean nothing.
fn lines(maker: &mut Maker) -> (Graph, Vec<Expr>) {
    let mut graph = if maker.rng.u8(..3) == 0 { maker.graph(9, 12) } else { maker.graph(6, 9) };
    if maker.rng.u8(..4) == 0 {
        let positions = (0..graph.node_count()).map(|_| (maker.rng.i64(0..2), maker.rng.i64(0..2))).collect();
        graph = graph.with_positions(positions);
    }
    let chosen = maker.switches(graph.edge_count());
    (graph, chosen)
}

#[test]
fn single_loop() {
    audit_many(400, |maker| {
        let (graph, chosen) = lines(maker);
        for node in (0..graph.node_count()).filter(|_| maker.rng.u8(..6) == 0) {
            maker.model.require(Expr::any(graph.arcs(node).map(|(_, edge)| &chosen[edge])));
        }
        maker.add(Loop::new(graph, chosen));
    });
}

/// Only a large board is given an inside and an outside. All but a small window of this one is ruled out.
#[test]
fn a_loop_on_a_large_board() {
    audit_many(6, |maker| {
        let (grid, first) = (Graph::grid(24, 24), [0, 21, 100][maker.rng.usize(..3)]);
        let is_free = |node: usize| node >= first && (node - first) / 24 < 3 && (node - first) % 24 < 3;
        let mut term = |(a, b)| if is_free(a) && is_free(b) { maker.switches(1).remove(0) } else { false.into() };
        let chosen: Vec<Expr> = grid.edges().map(&mut term).collect();
        maker.add(Loop::new(grid, chosen));
    });
}

#[test]
fn paths() {
    audit_many(600, |maker| {
        let (graph, chosen) = lines(maker);
        let mut nodes: Vec<usize> = (0..graph.node_count()).collect();
        nodes.extend(maker.rng.choice(0..nodes.len()).filter(|_| maker.rng.u8(..4) == 0));
        maker.rng.shuffle(&mut nodes);
        let ends = nodes.chunks_exact(2).map(|pair| (pair[0], pair[1])).take(maker.rng.usize(..4));
        maker.add(Paths::new(graph, chosen, ends));
    });
}

/// Shortcuts hide solutions from the search, and must hide none from the verdict, whatever else is required.
#[test]
fn paths_on_a_grid_have_the_verdict_of_their_count() {
    let mut verdicts = [0; 3];
    for seed in 0..600 {
        let (mut rng, mut model) = (fastrand::Rng::with_seed(seed), Model::new());
        let grid = Graph::grid(rng.usize(2..5), rng.usize(3..6));
        let edges: Vec<BoolVar> = grid.edges().map(|_| model.bool()).collect();
        let mut nodes: Vec<usize> = (0..grid.node_count()).collect();
        rng.shuffle(&mut nodes);
        let ends = nodes.chunks_exact(2).map(|pair| (pair[0], pair[1])).take(rng.usize(2..5));
        model.add(Paths::new(grid, edges.clone(), ends));
        let edge = edges[rng.usize(..edges.len())];
        match rng.u8(..6) {
            0 => model.fix(edge, true),
            1 => _ = model.require(edge | edges[0]),
            2 => model.mark_helper(edge),
            _ => {}
        }
        let mut solver = Solver::new(&model);
        let found = match solver.check().unwrap().complete().unwrap() {
            Verdict::None => 0,
            Verdict::Unique(_) => 1,
            Verdict::Multiple(first, second) => 1 + usize::from(first != second),
        };
        assert_eq!(found, solver.solutions().take(2).count(), "seed {seed}");
        verdicts[found] += 1;
    }
    assert!(verdicts.iter().all(|&times| times > 20), "{verdicts:?}");
}

#[test]
fn acyclic() {
    audit_many(250, |maker| {
        let (graph, chosen) = lines(maker);
        maker.add(Acyclic::new(graph, chosen));
    });
}

/// The count of one constraint on free edges, on which backtracking and learning have to agree.
fn count<C: Constraint>(graph: Graph, constraint: impl Fn(Graph, Vec<BoolVar>) -> C) -> u64 {
    let mut model = Model::new();
    let edges = graph.edges().map(|_| model.bool()).collect();
    model.add(constraint(graph, edges));
    let count = |method| Solver::new(&model).method(method).count().unwrap().complete().unwrap();
    let total = count(Method::DepthFirst);
    assert_eq!(count(Method::Learning), total);
    total.try_into().unwrap()
}

#[test]
fn known_counts() {
    let complete = Graph::new(6, (0..6).flat_map(|a| (0..a).map(move |b| (a, b))));
    assert_eq!(count(Graph::grid(5, 5), Loop::new), 9349);
    assert_eq!(count(complete.clone(), Loop::new), 197);
    assert_eq!(count(complete, Acyclic::new), 2932);
    assert_eq!(count(Graph::grid(5, 5), |graph, edges| Paths::new(graph, edges, [(0, 24)])), 8512);
    assert_eq!(count(Graph::grid(5, 5), |graph, edges| Paths::new(graph, edges, [(0, 24), (4, 20)])), 0);
}

#[test]
fn the_smallest_cycles() {
    let graph = Graph::new(2, [(0, 0), (0, 1), (1, 0)]);
    assert_eq!(count(graph.clone(), Loop::new), 2);
    assert_eq!(count(graph, Acyclic::new), 3);
    assert_eq!(count(Graph::new(3, []), Loop::new), 0);
}

#[test]
fn more_pairs_than_a_word_has_colours() {
    // Each pair has its own edge, and the first and the 64th could also swap partners.
    let pairs = (0..70).map(|pair| (2 * pair, 2 * pair + 1));
    let graph = Graph::new(140, pairs.clone().chain([(0, 127), (1, 126)]));
    assert_eq!(count(graph, |graph, edges| Paths::new(graph, edges, pairs.clone())), 1);
}

#[test]
fn a_long_ring_needs_no_deep_stack() {
    const NODES: usize = 50_000;
    let ring = Graph::new(NODES, (0..NODES).map(|node| (node, (node + 1) % NODES)));
    assert_eq!(count(ring.clone(), Loop::new), 1);
    assert_eq!(count(ring, |graph, edges| Paths::new(graph, edges, [(0, NODES / 2)])), 2);
}

/// Trying every line in either room would take for ever.
#[test]
fn a_loop_cannot_cross_a_bridge() {
    let (room, mut model) = (Graph::grid(12, 12), Model::new());
    let rooms = room.edges().chain(room.edges().map(|(a, b)| (a + 144, b + 144)));
    let graph = Graph::new(288, rooms.chain([(70, 214)]));
    let edges: Vec<BoolVar> = graph.edges().map(|_| model.bool()).collect();
    model.require(edges[100] & edges[400]);
    model.add(Loop::new(graph, edges));
    assert_eq!(Solver::new(&model).method(Method::DepthFirst).any().unwrap().complete(), Some(None));
}

#[test]
fn wrong_arguments_are_refused() {
    let refusal = |add: fn(&mut Model) -> usize| {
        let mut model = Model::new();
        add(&mut model);
        Solver::new(&model).any().unwrap_err().to_string()
    };
    assert!(refusal(|model| model.add(Loop::new(Graph::grid(2, 2), [true]))).contains("should be 4 terms"));
    assert!(refusal(|model| model.add(Paths::new(Graph::grid(1, 2), [true], [(0, 2)]))).contains("the end 2"));
}
