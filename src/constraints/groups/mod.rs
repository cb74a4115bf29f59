//! Connected groups of equal values, with their sizes and anchors.
//!
//! [`tally`] can enforce any of it, by reasoning about which edges lie within a group. Two common
//! shapes have sharper propagators: [`territories`] where every group grows from an anchor, and
//! [`patches`] where each term is the size of its own group.

mod claims;
mod kinds;
mod patches;
mod pending;
mod tally;
mod territories;

use super::flood::Flood;
use super::terms::{Reader, collect, has_one_each, scope_of};
use crate::expr::Expr;
use crate::graph::Graph;
use crate::kernel::{BoolVar, IntVar};
use crate::model::{Constraint, Post};
use tally::{Division, Tally};
use territories::Territories;

/// Sets the sizes and anchors of groups. A group is a maximal connected set of nodes whose terms
/// have one value; a node whose term is 0 or false is in none.
///
/// ```
/// use pleiad::prelude::*;
///
/// // Two islands that do not touch, of 2 and 3 cells, in opposite corners.
/// let mut model = Model::new();
/// let land = [(); 9].map(|()| model.bool());
/// model.add(Groups::new(Graph::grid(3, 3), land).anchors([0, 8]).size(0, 2).size(8, 3));
/// assert_eq!(Solver::new(&model).count()?.complete(), Some(4u32.into()));
/// # Ok::<(), pleiad::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Groups {
    graph: Graph,
    terms: Vec<Expr>,
    sizes: Vec<(usize, Expr)>,
    /// In order, each once.
    anchors: Option<Vec<usize>>,
}

impl Groups {
    /// The groups of `terms`, with nothing asked of them yet. There is a term for each node.
    pub fn new<T: Into<Expr>>(graph: Graph, terms: impl IntoIterator<Item = T>) -> Self {
        Self { graph, terms: collect(terms), sizes: Vec::new(), anchors: None }
    }

    /// The group of `node` has `size` nodes. That is 0 if it is in none.
    pub fn size(mut self, node: usize, size: impl Into<Expr>) -> Self {
        self.sizes.push((node, size.into()));
        self
    }

    /// Each of `nodes` is in a group, and each group holds exactly one of them.
    pub fn anchors(self, nodes: impl IntoIterator<Item = usize>) -> Self {
        let mut nodes: Vec<usize> = nodes.into_iter().collect();
        nodes.sort_unstable();
        nodes.dedup();
        Self { anchors: Some(nodes), ..self }
    }

    fn post_checked(&self, post: &mut Post) {
        let mut sizes: Vec<Option<IntVar>> = vec![None; self.terms.len()];
        for (node, size) in &self.sizes {
            match sizes[*node] {
                Some(known) => post.require(&size.clone().equals(known)),
                None => sizes[*node] = Some(post.int(size)),
            }
        }
        let mut anchors = self.anchors.as_deref();
        if self.sizes.is_empty() && anchors.is_none() {
            // The terms still have to be defined.
            return self.terms.iter().for_each(|term| _ = post.int(term));
        }
        if let Some(roots) = anchors
            && let Some(claims) = claims::of(post, &self.graph, &self.terms, roots, &sizes)
        {
            Territories::post(post, &self.graph, claims.into_iter().zip(roots.iter().map(|&root| sizes[root].take())));
            anchors = None;
        }
        let is_own_size = |(term, size): (&Expr, &Option<IntVar>)| size.is_some_and(|size| size == post.int(term));
        if self.terms.iter().zip(&sizes).all(is_own_size) {
            kinds::post(post, &self.graph, sizes.drain(..).flatten().collect());
        }
        let has_sizes = sizes.iter().any(Option::is_some);
        if has_sizes || anchors.is_some() {
            let division = self.division(post);
            if let Some(anchors) = anchors {
                Tally::post_anchors(post, division.clone(), anchors);
            }
            if has_sizes {
                for (&inside, size) in division.inside.iter().zip(&sizes) {
                    if let Some(size) = *size {
                        let is_zero = post.equals(size, 0);
                        post.clause([inside, is_zero]);
                    }
                }
                Tally::post_sizes(post, division, sizes);
            }
        }
    }

    fn division(&self, post: &mut Post) -> Division {
        let values: Vec<Expr> = self.terms.iter().map(|term| post.int(term).into()).collect();
        let inside: Vec<BoolVar> = values.iter().map(|value| post.bool(value)).collect();
        let joined = self.graph.edges().map(|(a, b)| {
            let are_booleans = values[a].is_boolean() && values[b].is_boolean();
            let are_equal = if are_booleans { true.into() } else { values[a].clone().equals(&values[b]) };
            post.bool(&(inside[a] & inside[b] & are_equal))
        });
        Division { graph: self.graph.clone(), joined: joined.collect(), inside }
    }
}

impl Constraint for Groups {
    fn scope(&self) -> Vec<IntVar> {
        scope_of(self.terms.iter().chain(self.sizes.iter().map(|(_, size)| size)))
    }

    fn is_satisfied(&self, values: &[i64]) -> bool {
        let mut reader = Reader::new(values);
        let Some(values) = reader.values(&self.terms) else { return false };
        let (mut sizes, mut flood) = (vec![0; values.len()], Flood::new(values.len()));
        for start in (0..values.len()).filter(|&node| values[node] != 0) {
            if sizes[start] == 0 {
                let group = flood.from(&self.graph, start, |node, _| values[node] == values[start]);
                group.iter().for_each(|&node| sizes[node] = group.len() as i64);
                let held =
                    |anchors: &Vec<usize>| group.iter().filter(|node| anchors.binary_search(node).is_ok()).count();
                if self.anchors.as_ref().is_some_and(|anchors| held(anchors) != 1) {
                    return false;
                }
            }
        }
        self.anchors.iter().flatten().all(|&anchor| sizes[anchor] > 0)
            && self.sizes.iter().all(|(node, size)| reader.value(size) == Some(sizes[*node]))
    }

    fn post(&self, post: &mut Post) {
        let nodes = self.graph.node_count();
        if !has_one_each(post, &self.terms, nodes, "node") {
            return;
        }
        let mut named = self.sizes.iter().map(|(node, _)| node).chain(self.anchors.iter().flatten());
        if let Some(node) = named.find(|&&node| node >= nodes) {
            return post.reject(format!("{node} is not a node of the graph"));
        }
        // What other constraints fix decides which propagator fits.
        let groups = self.clone();
        post.defer(move |post| groups.post_checked(post));
    }
}
