//! `Runs` and `Groups` against brute force.

use fastrand::Rng;
use pleiad::prelude::*;
use pleiad::{Error, Method};

use crate::maker::{Maker, audit_many};

fn runs_of(line: &[bool]) -> Vec<usize> {
    line.split(|&cell| !cell).map(<[bool]>::len).collect()
}

#[test]
fn runs() {
    audit_many(400, |maker| {
        let length = maker.rng.usize(..10);
        let cells = maker.switches(length);
        let lengths = maker.many(4, |maker| maker.rng.usize(..4));
        maker.add(Runs::new(cells, lengths));
    });
}

#[test]
fn runs_on_lines_of_several_words() {
    audit_many(100, |maker| {
        let line: Vec<bool> = (0..maker.rng.usize(60..260)).map(|_| maker.rng.u8(..3) > 0).collect();
        let mut cells: Vec<Expr> = line.iter().map(|&cell| cell.into()).collect();
        let first = maker.rng.usize(..line.len());
        for (at, cell) in maker.switches(9).into_iter().enumerate() {
            cells[(first + at) % line.len()] = cell;
        }
        maker.add(Runs::new(cells, runs_of(&line)));
    });
}

#[test]
fn runs_prune_fully_so_one_line_has_no_dead_end() {
    let mut rng = Rng::with_seed(1);
    for length in [20, 70, 300] {
        let line: Vec<bool> = (0..length).map(|_| rng.bool()).collect();
        let mut model = Model::new();
        let cells: Vec<BoolVar> = line.iter().map(|_| model.bool()).collect();
        cells.iter().zip(&line).filter(|_| rng.u8(..4) == 0).for_each(|(&cell, &value)| model.fix(cell, value));
        model.add(Runs::new(cells, runs_of(&line)));
        let mut solver = Solver::new(&model).method(Method::Learning);
        assert!(solver.any().unwrap().found().is_some());
        assert_eq!(solver.stats().conflicts, 0);
    }
}

/// Adds groups of `terms` with a few sizes, mostly at the anchors if there are any.
fn add_groups(maker: &mut Maker, graph: Graph, terms: &[Expr], anchors: Option<Vec<usize>>) {
    let mut groups = Groups::new(graph, terms);
    let mut sized = maker.many(2 * terms.len().min(1), |maker| maker.rng.usize(..terms.len()));
    if let Some(anchors) = anchors {
        sized.retain(|_| maker.rng.u8(..4) == 0);
        sized.extend(anchors.iter().filter(|_| maker.rng.u8(..4) > 0));
        groups = groups.anchors(anchors);
    }
    for node in sized {
        let size: Expr = match maker.rng.u8(..6) {
            0 => maker.model.int(maker.rng.i64(-1..3)..maker.rng.i64(3..7)).into(),
            1 => maker.model.int(vec![0, 2, 3, 5, 100]).into(),
            2 => terms[node].clone() * maker.rng.i64(1..4),
            _ => maker.rng.i64(1..6).into(),
        };
        groups = groups.size(node, size);
    }
    maker.add(groups);
}

fn some_anchors(maker: &mut Maker, nodes: usize) -> Option<Vec<usize>> {
    (maker.rng.u8(..3) > 0).then(|| maker.many(3 * nodes.min(1), |maker| maker.rng.usize(..nodes)))
}

#[test]
fn groups_of_booleans() {
    audit_many(500, |maker| {
        let graph = maker.graph(10, 14);
        let terms = maker.switches(graph.node_count());
        let anchors = some_anchors(maker, terms.len());
        add_groups(maker, graph, &terms, anchors);
    });
}

#[test]
fn islands_on_a_grid() {
    audit_many(30, |maker| {
        let terms: Vec<Expr> = (0..15).map(|_| maker.model.bool().into()).collect();
        let mut groups = Groups::new(Graph::grid(3, 5), terms);
        let anchors = [maker.rng.choice([0, 5, 6]).unwrap(), maker.rng.choice([3, 9, 13, 14]).unwrap()];
        for anchor in anchors {
            groups = groups.size(anchor, maker.rng.i64(2..8));
        }
        maker.add(groups.anchors(anchors));
    });
}

#[test]
fn more_anchors_reach_a_node_than_fit_a_word() {
    audit_many(6, |maker| {
        // Each anchor is two steps from the hub, node 0. A spoke is open only where it is a variable.
        let spokes = (0..70).flat_map(|spoke| [(0, 2 * spoke + 1), (2 * spoke + 1, 2 * spoke + 2)]);
        maker.booleans(6);
        let term = |node: usize| match node {
            0..8 if node == 0 || node % 2 == 1 => maker.bools[node.div_ceil(2)].into(),
            _ if node % 2 == 1 => maker.bools[5].into(),
            _ => Expr::from(true),
        };
        let groups = Groups::new(Graph::new(141, spokes), (0..141).map(term));
        let size = maker.rng.i64(1..5);
        maker.add(groups.anchors((2..141).step_by(2)).size(2, size));
    });
}

#[test]
fn groups_of_numbers() {
    audit_many(400, |maker| {
        maker.variables(1, 1);
        let graph = maker.graph(6, 8);
        let term =
            |_| if maker.rng.u8(..5) == 0 { maker.term(1) } else { maker.model.int(maker.rng.i64(0..2)..3).into() };
        let terms: Vec<Expr> = (0..graph.node_count()).map(term).collect();
        let anchors = some_anchors(maker, terms.len());
        add_groups(maker, graph, &terms, anchors);
    });
}

#[test]
fn groups_of_choices() {
    audit_many(300, |maker| {
        let graph = maker.graph(8, 11);
        let anchors = some_anchors(maker, graph.node_count()).unwrap_or_default();
        let term = |node| {
            let mut ids: Vec<i64> = (0..4).filter(|_| maker.rng.u8(..4) > 0).map(|id| id * 100).collect();
            if let Some(index) = anchors.iter().position(|&anchor| anchor == node) {
                ids = vec![100 + 100 * index as i64];
            }
            Expr::cases(maker.model.one_of(ids.len() + maker.rng.usize(..8) / 7).into_iter().zip(ids))
        };
        let terms: Vec<Expr> = (0..graph.node_count()).map(term).collect();
        add_groups(maker, graph, &terms, Some(anchors));
    });
}

fn add_own_sizes(maker: &mut Maker, graph: Graph, terms: &[Expr]) {
    let groups =
        terms.iter().enumerate().fold(Groups::new(graph, terms), |groups, (node, term)| groups.size(node, term));
    maker.add(groups);
}

#[test]
fn terms_that_are_their_own_sizes() {
    audit_many(300, |maker| {
        maker.variables(1, 1);
        let graph = maker.graph(6, 8);
        let term = |_| match maker.rng.u8(..10) {
            0 => maker.term(0),
            1 => maker.model.int(vec![1, 2, 3, 4, 100]).into(),
            _ => maker.model.int(maker.rng.i64(0..2)..maker.rng.i64(3..6)).into(),
        };
        let terms: Vec<Expr> = (0..graph.node_count()).map(term).collect();
        add_own_sizes(maker, graph, &terms);
    });
}

#[test]
fn own_sizes_that_are_large_and_not_given() {
    audit_many(30, |maker| {
        let graph = Graph::grid(2, 12);
        let far = maker.rng.choice([14, 100]).unwrap();
        let shared = [(); 2].map(|()| maker.model.int(vec![10, 11, 12, 13, 24, far]));
        let term = |node: usize| match node % 12 {
            5 => maker.model.int(vec![1, 2, 11, 12, 13, 24, far]),
            col => shared[usize::from(col > 5)],
        };
        let terms: Vec<Expr> = (0..graph.node_count()).map(term).map(Expr::from).collect();
        add_own_sizes(maker, graph, &terms);
    });
}

#[test]
fn a_long_group_needs_no_recursion() {
    const LENGTH: usize = 200_000;
    let mut model = Model::new();
    let cells: Vec<BoolVar> = (0..LENGTH).map(|_| model.bool()).collect();
    model.add(Groups::new(Graph::grid(1, LENGTH), cells).anchors([0]).size(0, LENGTH as i64 - 1));
    assert!(matches!(Solver::new(&model).check().unwrap().complete(), Some(Verdict::Unique(_))));
}

#[test]
fn groups_refuse_what_does_not_fit_the_graph() {
    let groups = |terms| Groups::new(Graph::grid(1, 2), vec![true; terms]);
    for wrong in [groups(3), groups(2).size(2, 1), groups(2).anchors([2])] {
        let mut model = Model::new();
        model.add(wrong);
        assert!(matches!(Solver::new(&model).any(), Err(Error::Invalid { .. })));
    }
}

#[test]
fn counts_the_ways_to_fill_a_grid_with_own_sizes() {
    for (side, ways) in [(1, 1u32), (2, 5), (3, 445)] {
        let mut model = Model::new();
        let cells: Vec<IntVar> = (0..side * side).map(|_| model.int(1..=100)).collect();
        let groups = Groups::new(Graph::grid(side, side), cells.clone());
        model.add(cells.into_iter().enumerate().fold(groups, |groups, (node, cell)| groups.size(node, cell)));
        for method in [Method::DepthFirst, Method::Learning] {
            assert_eq!(Solver::new(&model).method(method).count().unwrap().complete(), Some(ways.into()));
        }
    }
}
