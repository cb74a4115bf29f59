//! The ways in which a path can be pulled tighter across a square of the graph.

use super::Lines;
use crate::model::Shortcut;

/// Past these sizes there are too many squares to list.
const MOST_EDGES: usize = 50_000;
const MOST_ARCS: usize = 8;

/// Each shortcut uses fewer nodes, or as many with a smaller one among them, so none goes in a circle.
/// `degrees` is 2 at the nodes that are no path's end.
pub(super) fn shortcuts(lines: &Lines, degrees: &[u8]) -> Vec<Shortcut> {
    let Lines { graph, chosen } = lines;
    if graph.edge_count() > MOST_EDGES || graph.edge_count() != chosen.len() {
        return Vec::new();
    }
    let empty: Vec<_> = (0..graph.node_count()).map(|node| !lines.is_used(node)).collect();
    let arcs =
        |node: usize| graph.arcs(node).filter(move |&(far, _)| far != node && graph.arcs(far).len() <= MOST_ARCS);
    let mut shortcuts = Vec::new();
    for (a, (b, ab)) in (0..graph.node_count()).flat_map(|a| arcs(a).map(move |arc| (a, arc))) {
        for (c, bc) in arcs(b).filter(|&(c, _)| c != a && degrees[b] == 2) {
            for (d, cd) in arcs(c).filter(|&(d, _)| d != a && d != b) {
                for (_, da) in arcs(d).filter(|&(far, _)| far == a) {
                    let sides = [ab, bc, cd, da].map(|edge| &chosen[edge]);
                    let ([ab, bc, cd, da], flips) = (sides, || sides.map(Clone::clone));
                    // Three sides of the square give way to the fourth.
                    if b < c && degrees[c] == 2 {
                        let [before, after] =
                            [[ab, bc, cd], [da, &empty[b], &empty[c]]].map(|all| all.map(Clone::clone));
                        shortcuts.push(Shortcut::new(flips(), before, after));
                    }
                    // A turn at `b` moves to the opposite corner.
                    if a < c && d < b && degrees[d] == 2 {
                        let [before, after] =
                            [[ab, bc, &empty[d]], [cd, da, &empty[b]]].map(|all| all.map(Clone::clone));
                        shortcuts.push(Shortcut::new(flips(), before, after));
                    }
                }
            }
        }
    }
    shortcuts
}
