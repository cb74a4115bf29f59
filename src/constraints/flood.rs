//! Flooding a graph many times over, with no clearing in between.

use crate::graph::Graph;

/// The nodes that the latest flood reached.
pub(super) struct Flood {
    /// For each node, the last flood that reached it.
    marks: Vec<u64>,
    current: u64,
    reached: Vec<usize>,
    /// For each node on a [`path`](Self::path), the edge that reached it.
    ways: Vec<usize>,
}

impl Flood {
    pub fn new(nodes: usize) -> Self {
        Self { marks: vec![0; nodes], current: 1, reached: Vec::new(), ways: Vec::new() }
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

    /// Floods from each of `starts` in turn, and counts the pieces that they are in.
    pub fn pieces(&mut self, graph: &Graph, starts: impl Iterator<Item = usize>) -> usize {
        self.clear();
        let mut pieces = 0;
        for start in starts {
            if !self.has(start) {
                self.extend(graph, start, |_, _| true);
                pieces += 1;
            }
        }
        pieces
    }

    /// Visits the edges of a shortest path that `passes` allows, from `end` back to `start`. There has to be one.
    pub fn path(
        &mut self,
        graph: &Graph,
        (start, mut end): (usize, usize),
        passes: impl Fn(usize) -> bool,
        mut visit: impl FnMut(usize),
    ) {
        self.ways.resize(self.marks.len(), 0);
        self.clear();
        self.add(start);
        let mut next = 0;
        while !self.has(end) {
            for (far, edge) in graph.arcs(self.reached[next]) {
                if !self.has(far) && passes(edge) {
                    self.add(far);
                    self.ways[far] = edge;
                }
            }
            next += 1;
        }
        while end != start {
            visit(self.ways[end]);
            end = graph.across(self.ways[end], end);
        }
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
