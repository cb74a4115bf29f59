//! Inside and outside. On a square grid, a loop's edges are just those that part the two, and
//! clauses about the faces can say in a few literals what takes many clauses about edges.

use crate::constraints::flood::Flood;
use crate::expr::Expr;
use crate::graph::Graph;
use crate::kernel::{BoolVar, State};
use crate::model::Post;

/// Does nothing unless the graph is drawn on a grid.
pub(super) fn post(post: &mut Post, graph: &Graph, edges: &[BoolVar]) {
    let Some((squares, crossings)) = squares(graph) else { return };
    let (mut faces, mut flood) = (vec![None; squares.node_count()], Flood::new(squares.node_count()));
    for first in 0..faces.len() {
        if faces[first].is_none() {
            let inside = if first == 0 { BoolVar::FALSE } else { post.derived_bool() };
            let is_clear = |side: usize| crossings[side].is_none_or(|edge| post.store().is_false(edges[edge]));
            flood.from(&squares, first, |_, side| is_clear(side)).iter().for_each(|&at| faces[at] = Some(inside));
        }
    }
    for ((a, b), crossing) in squares.edges().zip(crossings) {
        if let (Some(edge), Some(a), Some(b)) = (crossing, faces[a], faces[b]) {
            let edge = edges[edge];
            [[!edge, a, b], [!edge, !a, !b], [edge, !a, b], [edge, a, !b]].into_iter().for_each(|c| post.clause(c));
        }
    }
}

/// Faces do not pay on a small board, or where the terms are expressions, most likely of faces already.
pub(super) fn would_pay(terms: &[Expr], edges: &[BoolVar]) -> bool {
    const FEWEST_EDGES: usize = 1000;
    let is_derived = |&(term, &edge): &(&Expr, &BoolVar)| term.as_constant().is_none() && *term != Expr::from(edge);
    edges.len() >= FEWEST_EDGES && 2 * terms.iter().zip(edges).filter(is_derived).count() < edges.len()
}

/// The grid of the unit squares around the nodes, the first of them outside every loop, and for each
/// side between two squares the edge that lies on it.
fn squares(graph: &Graph) -> Option<(Graph, Vec<Option<usize>>)> {
    let positions = graph.positions()?;
    let span = |axis: fn(&(i64, i64)) -> i64| {
        let (first, last) = (positions.iter().map(axis).min()?, positions.iter().map(axis).max()?);
        Some((first, usize::try_from(last.checked_sub(first)?).ok()?.checked_add(2)?))
    };
    let ((top, rows), (left, cols)) = (span(|at| at.0)?, span(|at| at.1)?);
    // A sparse drawing is not worth the squares.
    if rows.checked_mul(cols)? > 8 * positions.len() {
        return None;
    }
    let squares = Graph::grid(rows, cols);
    let mut crossings = vec![None; squares.edge_count()];
    for (edge, (a, b)) in graph.edges().enumerate() {
        let (from, to) = (positions[a].min(positions[b]), positions[a].max(positions[b]));
        // The square to the lower right of `from` lies along the edge.
        let square = ((from.0 - top) as usize + 1) * cols + (from.1 - left) as usize + 1;
        let across = match (to.0 - from.0, to.1 - from.1) {
            (0, 1) => square - cols,
            (1, 0) => square - 1,
            _ => return None,
        };
        let (_, side) = squares.arcs(square).find(|&(far, _)| far == across)?;
        if crossings[side].replace(edge).is_some() {
            return None;
        }
    }
    Some((squares, crossings))
}
