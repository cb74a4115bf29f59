//! Flooding a graph many times over, with no clearing in between.

use crate::graph::Graph;

/// The nodes that the latest flood reached.
pub(super) struct Flood {
    /// For each node, the last flood that reached it.
    marks: Vec<u64>,
    current: u64,
    reached: Vec<usize>,
}

impl Flood {
    pub fn new(nodes: usize) -> Self {
        Self { marks: vec![0; nodes], current: 1, reached: Vec::new() }
    }

    /// Floods from `start`, nearest first. `enters` is given a node and the edge that leads to it.
    #[inline]
    pub fn from(&mut self, graph: &Graph, start: usize, enters: impl FnMut(usize, usize) -> bool) -> &[usize] {
        self.clear();
        self.extend(graph, start, enters)
    }

    /// As [`from`](Self::from), keeping what has been reached so far.
    #[inline]
    pub fn extend(&mut self, graph: &Graph, start: usize, mut enters: impl FnMut(usize, usize) -> bool) -> &[usize] {
        let mut next = self.reached.len();
        self.add(start);
        while let Some(&node) = self.reached.get(next) {
            next += 1;
            for (far, edge) in graph.arcs(node) {
                if !self.has(far) && enters(far, edge) {
                    self.add(far);
                }
            }
        }
        &self.reached
    }

    /// As [`from`](Self::from), but stops once it has `most` nodes.
    #[inline]
    pub fn up_to(&mut self, graph: &Graph, start: usize, most: usize, enters: impl Fn(usize) -> bool) -> &[usize] {
        self.clear();
        self.add(start);
        let mut next = 0;
        while next < self.reached.len() && self.reached.len() < most {
            for far in graph.neighbours(self.reached[next]) {
                if enters(far) && !self.has(far) {
                    self.add(far);
                    if self.reached.len() == most {
                        break;
                    }
                }
            }
            next += 1;
        }
        &self.reached
    }

    #[inline]
    pub fn clear(&mut self) {
        self.current += 1;
        self.reached.clear();
    }

    #[inline]
    pub fn add(&mut self, node: usize) {
        self.marks[node] = self.current;
        self.reached.push(node);
    }

    #[inline]
    pub fn has(&self, node: usize) -> bool {
        self.marks[node] == self.current
    }

    #[inline]
    pub fn reached(&self) -> &[usize] {
        &self.reached
    }
}
