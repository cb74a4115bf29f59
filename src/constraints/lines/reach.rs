//! A rare pass over the whole graph, which fails if the used nodes cannot all be on one loop.
//!
//! The other propagators would find that out too, but only by trying every line on either side.

use std::rc::Rc;

use crate::constraints::flood::Flood;
use crate::graph::Graph;
use crate::kernel::{BoolVar, Conflict, Past, Priority, Propagator, State, Store, Why};
use crate::model::Post;

const NONE: usize = usize::MAX;

/// A node on the path from the root of the pass.
struct Step {
    node: usize,
    came_by: usize,
    arcs_followed: usize,
    /// The earliest node that its subtree touches, other than by `came_by`.
    low: u32,
    /// A used node in its subtree.
    used: Option<usize>,
}

/// Two used nodes with no way between them but perhaps a bridge, which a loop cannot cross twice.
#[derive(Clone, Copy, Default)]
struct Rift {
    /// The one with fewer nodes on its side comes first.
    nodes: [usize; 2],
    bridge: usize,
}

pub(super) struct Reach {
    graph: Graph,
    edges: Rc<[BoolVar]>,
    used: Rc<[BoolVar]>,
    /// How many runs go by between passes, which grows while they find nothing, and how many are left.
    gap: usize,
    wait: usize,
    /// When the pass first reached each node, from 1; 0 if it has not.
    orders: Vec<u32>,
    path: Vec<Step>,
    rift: Rift,
    flood: Flood,
}

impl Reach {
    pub fn post(post: &mut Post, graph: &Graph, edges: &Rc<[BoolVar]>, used: &Rc<[BoolVar]>) {
        let reach = Self {
            graph: graph.clone(),
            edges: edges.clone(),
            used: used.clone(),
            gap: used.len() / 16,
            wait: 0,
            orders: vec![0; used.len()],
            path: Vec::new(),
            rift: Rift::default(),
            flood: Flood::new(used.len()),
        };
        post.propagator(reach).watch_for(used.iter().copied()).priority(Priority::Costly);
    }

    fn find_rift(&mut self, store: &Store) -> Option<Rift> {
        let Self { graph, edges, used, orders, path, .. } = self;
        let root = used.iter().position(|&used| store.is_true(used))?;
        let rift = |other: usize, bridge: usize, is_root_with_fewer: bool| Rift {
            nodes: if is_root_with_fewer { [root, other] } else { [other, root] },
            bridge,
        };
        let (mut clock, half) = (1, used.len() as u32 / 2);
        orders.fill(0);
        orders[root] = clock;
        path.clear();
        path.push(Step { node: root, came_by: NONE, arcs_followed: 0, low: clock, used: None });
        while let Some(step) = path.last_mut() {
            if let Some((far, edge)) = graph.arc(step.node, step.arcs_followed) {
                step.arcs_followed += 1;
                if edge == step.came_by || store.is_false(edges[edge]) {
                } else if orders[far] > 0 {
                    step.low = step.low.min(orders[far]);
                } else {
                    clock += 1;
                    orders[far] = clock;
                    let used = store.is_true(used[far]).then_some(far);
                    path.push(Step { node: far, came_by: edge, arcs_followed: 0, low: clock, used });
                }
            } else if let (Some(done), Some(parent)) = (path.pop(), path.last_mut()) {
                if let Some(beyond) = done.used.filter(|_| done.low == orders[done.node]) {
                    return Some(rift(beyond, done.came_by, clock - done.low > half));
                }
                (parent.low, parent.used) = (parent.low.min(done.low), parent.used.or(done.used));
            }
        }
        let lost = (0..used.len()).find(|&node| orders[node] == 0 && store.is_true(used[node]))?;
        Some(rift(lost, NONE, clock < half))
    }
}

impl Propagator for Reach {
    fn propagate(&mut self, store: &mut Store) -> Result<(), Conflict> {
        if self.wait > 0 {
            self.wait -= 1;
            return Ok(());
        }
        let rift = self.find_rift(store);
        self.gap = if rift.is_some() { self.gap / 4 } else { (self.gap + self.gap / 4 + 1).min(self.used.len() / 2) };
        self.wait = self.gap;
        let Some(rift) = rift else { return Ok(()) };
        self.rift = rift;
        store.fail()
    }

    fn explain(&mut self, past: &Past, _: u32, why: &mut Why) {
        let Self { graph, edges, used, rift: Rift { nodes, bridge }, flood, .. } = self;
        nodes.iter().for_each(|&node| why.because(used[node]));
        flood.from(graph, nodes[0], |_, edge| edge != *bridge && !past.is_false(edges[edge]));
        let exits = flood.reached().iter().flat_map(|&node| graph.arcs(node));
        exits.filter(|&(far, edge)| !flood.has(far) && edge != *bridge).for_each(|(_, edge)| why.because(!edges[edge]));
    }
}
