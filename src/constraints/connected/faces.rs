//! The faces of a graph that is drawn without crossings, as its nodes are taken away.
//!
//! Taking a node away merges the faces around it. A node is a cut exactly when one face touches it
//! from two sides, since a closed curve through that face and the node then parts its neighbours.

use std::ops::Range;

use smallvec::SmallVec;

use crate::constraints::flood::Flood;
use crate::graph::Graph;

const NONE: u32 = u32::MAX;

/// The angle between an edge and the next one around a node.
#[derive(Clone, Copy)]
struct Corner {
    node: u32,
    /// The other end of the edge before it.
    far: u32,
    /// The face that it lay in at the start.
    face: u32,
}

/// Two corners of a node that lie in one face, each just after an edge that is still there.
#[derive(Clone, Copy, Default)]
pub(super) struct Parting([u32; 2]);

pub(super) struct Faces {
    /// Around each node in turn.
    corners: Vec<Corner>,
    first_corners: Vec<u32>,
    /// The nodes around each face of the start in turn.
    borders: Vec<u32>,
    first_borders: Vec<u32>,
    /// For each face of the start, the one that stands for all that it has merged with.
    leaders: Vec<u32>,
    /// Links the faces that have one leader into a ring.
    rings: Vec<u32>,
    /// For a leader, the length of its ring's borders.
    lengths: Vec<u32>,
    /// The leader that was kept and the one that was not.
    merges: Vec<(u32, u32)>,
    /// The nodes taken away, each with the number of merges before it.
    removed: Vec<(u32, u32)>,
    /// For each node, its place in `removed`.
    ranks: Vec<u32>,
    flood: Flood,
    /// For each face that a wall has reached, the face before it and the node between.
    steps: Vec<(u32, u32)>,
}

impl Faces {
    /// `None` if straight edges between `positions` cross. A node with no position is infinitely far away.
    pub fn new(graph: &Graph, positions: &[(i64, i64)]) -> Option<Self> {
        let (mut corners, mut first_corners) = (Vec::with_capacity(2 * graph.edge_count()), vec![0]);
        // For each corner, the corner after the same edge at its other end.
        let (mut twins, mut first_ends) = (vec![NONE; 2 * graph.edge_count()], vec![NONE; graph.edge_count()]);
        let (centre, mut around) = (centre_of(positions), Vec::new());
        for node in 0..graph.node_count() {
            around.extend(graph.arcs(node).map(|(far, edge)| (bearing(positions, centre, node, far), far, edge)));
            around.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            for (_, far, edge) in around.drain(..) {
                match std::mem::replace(&mut first_ends[edge], corners.len() as u32) {
                    NONE => {}
                    _ if far == node => return None,
                    twin => (twins[corners.len()], twins[twin as usize]) = (twin, corners.len() as u32),
                }
                corners.push(Corner { node: node as u32, far: far as u32, face: NONE });
            }
            first_corners.push(corners.len() as u32);
        }

        let (mut borders, mut first_borders) = (Vec::with_capacity(corners.len()), vec![0]);
        for start in 0..corners.len() {
            let mut at = start;
            while corners[at].face == NONE {
                let node = corners[at].node as usize;
                corners[at].face = first_borders.len() as u32 - 1;
                borders.push(node as u32);
                let next = if at as u32 + 1 == first_corners[node + 1] { first_corners[node] as usize } else { at + 1 };
                at = twins[next] as usize;
            }
            first_borders
                .extend((first_borders.last() != Some(&(borders.len() as u32))).then_some(borders.len() as u32));
        }
        let count = first_borders.len() - 1;
        is_planar(graph, count).then(|| Self {
            leaders: (0..count as u32).collect(),
            rings: (0..count as u32).collect(),
            lengths: first_borders.windows(2).map(|ends| ends[1] - ends[0]).collect(),
            merges: Vec::new(),
            removed: Vec::new(),
            ranks: vec![NONE; graph.node_count()],
            flood: Flood::new(count),
            steps: vec![(NONE, NONE); count],
            corners,
            first_corners,
            borders,
            first_borders,
        })
    }

    /// How many nodes have been taken away.
    pub fn removed(&self) -> usize {
        self.removed.len()
    }

    #[inline]
    pub fn has(&self, node: usize) -> bool {
        self.ranks[node] == NONE
    }

    #[inline]
    fn corners_of(&self, node: usize) -> Range<usize> {
        self.first_corners[node] as usize..self.first_corners[node + 1] as usize
    }

    #[inline]
    fn border_of(&self, face: usize) -> &[u32] {
        &self.borders[self.first_borders[face] as usize..self.first_borders[face + 1] as usize]
    }

    #[inline]
    fn leader_at(&self, corner: usize) -> u32 {
        self.leaders[self.corners[corner].face as usize]
    }

    /// Takes `node` away, and gives `suspect` every node that may have become a cut.
    pub fn remove(&mut self, node: usize, mut suspect: impl FnMut(usize)) {
        self.ranks[node] = self.removed.len() as u32;
        self.removed.push((node as u32, self.merges.len() as u32));
        let leaders = self.corners_of(node).map(|corner| self.leader_at(corner));
        let Some(kept) = leaders.max_by_key(|&leader| self.lengths[leader as usize]) else { return };
        for corner in self.corners_of(node) {
            let merged = self.leader_at(corner);
            if merged != kept {
                self.relabel(merged, kept, |border| border.iter().for_each(|&node| suspect(node as usize)));
                self.rings.swap(kept as usize, merged as usize);
                self.lengths[kept as usize] += self.lengths[merged as usize];
                self.merges.push((kept, merged));
            }
        }
    }

    /// Puts back all but the first `count` of the nodes that were taken away.
    pub fn restore(&mut self, count: usize) {
        let Some(&(_, merges)) = self.removed.get(count) else { return };
        self.removed.drain(count..).for_each(|(node, _)| self.ranks[node as usize] = NONE);
        for index in (merges as usize..self.merges.len()).rev() {
            let (kept, merged) = self.merges[index];
            self.rings.swap(kept as usize, merged as usize);
            self.lengths[kept as usize] -= self.lengths[merged as usize];
            self.relabel(merged, merged, |_| {});
        }
        self.merges.truncate(merges as usize);
    }

    #[inline]
    fn relabel(&mut self, ring: u32, leader: u32, mut visit: impl FnMut(&[u32])) {
        let mut face = ring as usize;
        loop {
            self.leaders[face] = leader;
            visit(self.border_of(face));
            face = self.rings[face] as usize;
            if face == ring as usize {
                return;
            }
        }
    }

    /// The ways in which `node` parts its neighbours. There are none unless it is a cut.
    #[inline]
    pub fn partings(&self, node: usize) -> SmallVec<[Parting; 2]> {
        let mut partings = SmallVec::new();
        let follows_an_edge = |corner: usize| self.has(self.corners[corner].far as usize);
        let corners = self.corners_of(node);
        for second in corners.clone().filter(|&corner| follows_an_edge(corner)) {
            let leader = self.leader_at(second);
            let first =
                (corners.start..second).rfind(|&first| self.leader_at(first) == leader && follows_an_edge(first));
            partings.extend(first.map(|first| Parting([first as u32, second as u32])));
        }
        partings
    }

    /// The neighbours that are left on one of the two sides of a parting.
    pub fn side(&self, Parting([first, second]): Parting, is_inner: bool) -> impl Iterator<Item = usize> {
        let corners = self.corners_of(self.corners[first as usize].node as usize);
        let side = corners.filter(move |&corner| (first + 1..=second).contains(&(corner as u32)) == is_inner);
        side.map(|corner| self.corners[corner].far as usize).filter(|&far| self.has(far))
    }

    /// The fewest of the first `removed` nodes taken away that close the curve of a parting.
    pub fn wall(&mut self, Parting(ends): Parting, removed: usize) -> impl Iterator<Item = usize> {
        let is_wall = |node: u32| (self.ranks[node as usize] as usize) < removed;
        // The curve may leave by any corner up to the next edge that is still there.
        let [starts, goals] = ends.map(|end| {
            let corners = self.corners_of(self.corners[end as usize].node as usize);
            let later = (end as usize + 1..corners.end).chain(corners).take_while(|&at| is_wall(self.corners[at].far));
            later.chain([end as usize]).map(|at| self.corners[at].face as usize).collect::<SmallVec<[usize; 8]>>()
        });
        self.flood.clear();
        for face in starts {
            self.flood.add(face);
            self.steps[face] = (NONE, NONE);
        }
        let mut next = 0;
        while let face = self.flood.reached()[next]
            && !goals.contains(&face)
        {
            next += 1;
            for place in self.first_borders[face]..self.first_borders[face + 1] {
                let node = self.borders[place as usize];
                for corner in if is_wall(node) { self.corners_of(node as usize) } else { 0..0 } {
                    let beyond = self.corners[corner].face as usize;
                    if !self.flood.has(beyond) {
                        self.flood.add(beyond);
                        self.steps[beyond] = (face as u32, node);
                    }
                }
            }
        }
        let back =
            std::iter::successors(self.steps.get(self.flood.reached()[next]), |step| self.steps.get(step.0 as usize));
        back.take_while(|step| step.1 != NONE).map(|step| step.1 as usize)
    }
}

fn centre_of(positions: &[(i64, i64)]) -> (f64, f64) {
    let total = positions.iter().fold((0.0, 0.0), |total, at| (total.0 + at.0 as f64, total.1 + at.1 as f64));
    (total.0 / positions.len() as f64, total.1 / positions.len() as f64)
}

/// A number that grows with the angle at which the edge from `node` to `far` sets out.
#[inline]
fn bearing(positions: &[(i64, i64)], centre: (f64, f64), node: usize, far: usize) -> f64 {
    let place = |node: usize| positions.get(node).map(|at| (at.0 as f64 - centre.0, at.1 as f64 - centre.1));
    let (down, right) = match (place(node), place(far)) {
        (Some(from), Some(to)) => (to.0 - from.0, to.1 - from.1),
        (Some(outward), None) => outward,
        // Seen from outside, the order is reversed.
        (None, to) => to.map_or(centre, |to| (-to.0, to.1)),
    };
    let slope = right / (down.abs() + right.abs());
    if down < 0.0 { slope } else { 2.0 - slope }
}

/// Euler's formula, for each piece that has an edge.
fn is_planar(graph: &Graph, faces: usize) -> bool {
    let mut flood = Flood::new(graph.node_count());
    let pieces = flood.pieces(graph, (0..graph.node_count()).filter(|&node| graph.neighbours(node).len() > 0));
    flood.reached().len() + faces == graph.edge_count() + 2 * pieces
}
