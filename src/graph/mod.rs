//! Undirected graphs, for the constraints that speak of connection.

use std::sync::Arc;

/// An undirected graph on the nodes `0..n`, whose edges are numbered as given. It is cheap to clone.
///
/// ```
/// let square = pleiad::Graph::grid(2, 2);
/// assert_eq!(square.edges().collect::<Vec<_>>(), [(0, 1), (0, 2), (1, 3), (2, 3)]);
/// assert_eq!(square.neighbours(3).collect::<Vec<_>>(), [1, 2]);
/// ```
#[derive(Clone, Debug)]
pub struct Graph {
    edges: Arc<[(u32, u32)]>,
    /// Where each node's arcs begin, and then where the last one's end.
    starts: Arc<[u32]>,
    /// The far node and the edge.
    arcs: Arc<[(u32, u32)]>,
    positions: Option<Arc<[(i64, i64)]>>,
}

impl Graph {
    /// Parallel edges and edges from a node to itself are allowed.
    ///
    /// # Panics
    /// If an edge names a node that the graph lacks.
    pub fn new(nodes: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut starts = vec![0u32; nodes + 2];
        let count_ends = |(a, b): (usize, usize)| {
            assert!(a < nodes && b < nodes, "the edge ({a}, {b}) leaves a graph of {nodes} nodes");
            starts[a + 2] += 1;
            starts[b + 2] += 1;
            (a as u32, b as u32)
        };
        let edges: Arc<[(u32, u32)]> = edges.into_iter().map(count_ends).collect();
        for node in 2..starts.len() {
            starts[node] += starts[node - 1];
        }
        let mut arcs = vec![(0, 0); 2 * edges.len()];
        for (&(a, b), edge) in edges.iter().zip(0..) {
            for (near, far) in [(a, b), (b, a)] {
                let next = &mut starts[near as usize + 1];
                arcs[*next as usize] = (far, edge);
                *next += 1;
            }
        }
        Self { edges, starts: starts[..=nodes].into(), arcs: arcs.into(), positions: None }
    }

    /// The cells of a rectangle in reading order, each joined to those that share a side with it.
    pub fn grid(rows: usize, cols: usize) -> Self {
        let onward = |cell: usize| {
            let right = (cell % cols + 1 < cols).then_some((cell, cell + 1));
            right.into_iter().chain((cell / cols + 1 < rows).then_some((cell, cell + cols)))
        };
        let positions = (0..rows * cols).map(|cell| ((cell / cols) as i64, (cell % cols) as i64));
        Self::new(rows * cols, (0..rows * cols).flat_map(onward)).with_positions(positions.collect())
    }

    /// Says where each node is, as a row and a column. This never changes a result, but lets
    /// a solver use the layout of a board.
    ///
    /// # Panics
    /// Unless there is one position for each node.
    pub fn with_positions(self, positions: Vec<(i64, i64)>) -> Self {
        assert_eq!(positions.len(), self.node_count(), "a graph needs one position for each node");
        Self { positions: Some(positions.into()), ..self }
    }

    /// Where the nodes are, if that was given.
    pub fn positions(&self) -> Option<&[(i64, i64)]> {
        self.positions.as_deref()
    }

    /// How many nodes there are.
    #[inline]
    pub fn node_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// How many edges there are.
    #[inline]
    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    /// The two ends of each edge.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = (usize, usize)> + Clone {
        (0..self.edge_count()).map(|edge| self.ends(edge))
    }

    /// The two ends of `edge`.
    #[inline]
    pub fn ends(&self, edge: usize) -> (usize, usize) {
        let (a, b) = self.edges[edge];
        (a as usize, b as usize)
    }

    /// The end of `edge` that is not `node`.
    #[inline]
    pub fn across(&self, edge: usize, node: usize) -> usize {
        let (a, b) = self.ends(edge);
        if a == node { b } else { a }
    }

    /// For each edge at `node`, the node at its other end and the edge's number.
    #[inline]
    pub fn arcs(&self, node: usize) -> impl ExactSizeIterator<Item = (usize, usize)> + Clone {
        self.arcs_at(node).iter().map(|&(far, edge)| (far as usize, edge as usize))
    }

    /// The `index`th of [`arcs`](Self::arcs), for a walk that keeps its own stack.
    #[inline]
    pub fn arc(&self, node: usize, index: usize) -> Option<(usize, usize)> {
        self.arcs_at(node).get(index).map(|&(far, edge)| (far as usize, edge as usize))
    }

    /// The node at the other end of each edge at `node`.
    #[inline]
    pub fn neighbours(&self, node: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.arcs(node).map(|(far, _)| far)
    }

    #[inline]
    fn arcs_at(&self, node: usize) -> &[(u32, u32)] {
        &self.arcs[self.starts[node] as usize..self.starts[node + 1] as usize]
    }
}
