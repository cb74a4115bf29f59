//! The chosen edges hold no cycle.

use std::rc::Rc;

use super::Lines;
use crate::constraints::automata::pieces;
use crate::constraints::flood::Flood;
use crate::expr::Expr;
use crate::graph::Graph;
use crate::kernel::{BoolVar, Conflict, IntVar, Past, Propagator, Reversible, State, Store, Wake, Why};
use crate::model::{Automaton, Constraint, Order, Post};

/// The chosen edges of a graph hold no cycle: they form a forest.
///
/// ```
/// use pleiad::prelude::*;
///
/// // The spanning trees of a grid.
/// let (mut model, grid) = (Model::new(), Graph::grid(3, 3));
/// let lines: Vec<_> = grid.edges().map(|_| model.bool()).collect();
/// model.add(Cardinality::of(lines.clone()).eq(8));
/// model.add(Acyclic::new(grid, lines));
/// assert_eq!(Solver::new(&model).count()?.complete(), Some(192u32.into()));
/// # Ok::<(), pleiad::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Acyclic(Lines);

impl Acyclic {
    /// There is a term for each edge, which is true if the edge is chosen.
    pub fn new<T: Into<Expr>>(graph: Graph, chosen: impl IntoIterator<Item = T>) -> Self {
        Self(Lines::new(graph, chosen))
    }
}

impl Constraint for Acyclic {
    fn scope(&self) -> Vec<IntVar> {
        self.0.scope()
    }

    fn is_satisfied(&self, values: &[i64]) -> bool {
        let drawn = self.0.drawn(values);
        let trees = Flood::new(drawn.node_count()).pieces(&drawn, 0..drawn.node_count());
        drawn.edge_count() + trees == drawn.node_count()
    }

    fn post(&self, post: &mut Post) {
        let Some(edges) = self.0.edges(post) else { return };
        let (graph, nodes) = (self.0.graph.clone(), self.0.graph.node_count());
        graph.edges().zip(edges.iter()).filter(|((a, b), _)| a == b).for_each(|(_, &edge)| post.clause([!edge]));
        let member = |node| {
            let [tree, next, size] = [node as u64, node as u64, 1].map(|value| post.reversible(value));
            Member { tree, next, size }
        };
        let members = (0..nodes).map(member).collect();
        let forest = Forest { graph, edges: edges.clone(), members, flood: Flood::new(nodes) };
        let mut watches = post.propagator(forest);
        for (index, &edge) in edges.iter().enumerate() {
            watches.listen_for(edge, index);
        }
    }

    fn automaton(&self, order: &mut Order) -> Option<Box<dyn Automaton>> {
        pieces::acyclic(order, &self.0.graph, &self.0.chosen)
    }
}

/// A node's place in the forest.
#[derive(Clone, Copy)]
struct Member {
    /// The node that stands for its tree.
    tree: Reversible,
    /// The nodes of a tree form a ring.
    next: Reversible,
    /// While it stands for a tree, the size of that.
    size: Reversible,
}

/// Merges the smaller tree into the larger, and rules out every other edge between the two.
struct Forest {
    graph: Graph,
    edges: Rc<[BoolVar]>,
    members: Vec<Member>,
    flood: Flood,
}

impl Forest {
    #[inline]
    fn tree(&self, store: &Store, node: usize) -> usize {
        store.read(self.members[node].tree) as usize
    }

    fn for_each_member(
        &self,
        store: &mut Store,
        tree: usize,
        mut visit: impl FnMut(&mut Store, usize) -> Result<(), Conflict>,
    ) -> Result<(), Conflict> {
        let mut node = tree;
        loop {
            visit(store, node)?;
            node = store.read(self.members[node].next) as usize;
            if node == tree {
                return Ok(());
            }
        }
    }
}

impl Propagator for Forest {
    fn propagate(&mut self, _: &mut Store) -> Result<(), Conflict> {
        Ok(())
    }

    /// The ends of `joint` are in different trees, or else it would have been ruled out.
    fn changed(&mut self, store: &mut Store, joint: usize) -> Result<Wake, Conflict> {
        let mut trees = <[usize; 2]>::from(self.graph.ends(joint)).map(|end| self.tree(store, end));
        trees.sort_by_key(|&tree| store.read(self.members[tree].size));
        let [small, large] = trees;
        self.for_each_member(store, small, |store, node| {
            for (far, edge) in self.graph.arcs(node) {
                if edge != joint && self.tree(store, far) == large {
                    store.note(edge as u32);
                    store.set(!self.edges[edge])?;
                }
            }
            Ok(())
        })?;
        self.for_each_member(store, small, |store, node| {
            store.write(self.members[node].tree, large as u64);
            Ok(())
        })?;
        let [small, large] = trees.map(|tree| self.members[tree]);
        let after_small = store.read(small.next);
        store.write(small.next, store.read(large.next));
        store.write(large.next, after_small);
        store.write(large.size, store.read(small.size) + store.read(large.size));
        Ok(Wake::No)
    }

    /// Cites the way from one end of the edge to the other.
    fn explain(&mut self, past: &Past, note: u32, why: &mut Why) {
        let (Self { graph, edges, flood, .. }, pruned) = (self, note as usize);
        let passes = |edge| edge != pruned && past.is_true(edges[edge]);
        flood.path(graph, graph.ends(pruned), passes, |edge| why.because(edges[edge]));
    }
}
