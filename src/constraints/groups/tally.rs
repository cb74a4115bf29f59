//! Counts the marked nodes of each group, knowing only which edges lie within one.
//!
//! A *piece* is what the joined edges connect so far, and an *area* is what the edges that may
//! still be joined connect. A group lies between the two.

use super::pending::Pending;
use crate::constraints::flood::Flood;
use crate::constraints::note::rules;
use crate::graph::Graph;
use crate::kernel::{BoolVar, Conflict, Event, IntVar, Past, Propagator, State, Store, Wake, Why};
use crate::model::Post;

/// A graph cut into groups.
#[derive(Clone)]
pub(super) struct Division {
    pub graph: Graph,
    /// For each node, whether it is in a group.
    pub inside: Vec<BoolVar>,
    /// For each edge, whether its ends are in one group.
    pub joined: Vec<BoolVar>,
}

rules! {
    /// This node's total is at least that of its piece.
    AtLeastPiece,
    /// This node's total is at most that of its area.
    AtMostArea,
    /// This node's area cannot make up its total, so it is in no group.
    AreaTooSmall,
    /// This [arc](Tally::arc) has both ends in one piece.
    InnerArc,
    /// This arc would make a piece pass its total.
    OverfullArc,
    /// This arc leads to the only node that a short piece can grow to.
    LoneArc,
}

pub(super) struct Tally {
    division: Division,
    is_marked: Vec<bool>,
    /// How many marked nodes a node's group has, if the node is in one.
    totals: Vec<Option<IntVar>>,
    pending: Pending,
    piece: Flood,
    flood: Flood,
    /// For each node, a run and how many marked nodes its area was seen to have then. It keeps a run linear.
    seen: Vec<(u64, i64)>,
    runs: u64,
}

impl Tally {
    pub fn post_sizes(post: &mut Post, division: Division, sizes: Vec<Option<IntVar>>) {
        Self::post(post, division, vec![true; sizes.len()], sizes);
    }

    pub fn post_anchors(post: &mut Post, division: Division, anchors: &[usize]) {
        let mut is_anchor = vec![false; division.inside.len()];
        for &anchor in anchors {
            is_anchor[anchor] = true;
            post.clause([division.inside[anchor]]);
        }
        let totals = vec![Some(IntVar::constant(1)); is_anchor.len()];
        Self::post(post, division, is_anchor, totals);
    }

    fn post(post: &mut Post, division: Division, is_marked: Vec<bool>, totals: Vec<Option<IntVar>>) {
        let (nodes, Division { inside, joined, .. }) = (totals.len(), division.clone());
        let (piece, flood, pending) = (Flood::new(nodes), Flood::new(nodes), Pending::new(nodes));
        let seen = vec![(0, 0); nodes];
        let mut watches =
            post.propagator(Self { division, is_marked, totals: totals.clone(), pending, piece, flood, seen, runs: 0 });
        for (node, total) in totals.into_iter().enumerate() {
            if let Some(total) = total {
                watches.listen_for(inside[node], node).listen(total, Event::Bounds, node);
            }
        }
        (nodes..).zip(joined).for_each(|(index, joined)| _ = watches.listen(joined, Event::Fixed, index));
    }

    /// An edge, as it leaves `near`.
    fn arc(&self, edge: usize, near: usize) -> usize {
        2 * edge + usize::from(self.division.graph.ends(edge).0 != near)
    }

    fn marked(&self, nodes: &[usize]) -> i64 {
        nodes.iter().filter(|&&node| self.is_marked[node]).count() as i64
    }

    /// Those of `nodes` whose totals are known to apply.
    fn counters(&self, state: &impl State, nodes: &[usize]) -> impl Iterator<Item = (usize, IntVar)> {
        let inside = nodes.iter().filter(|&&node| state.is_true(self.division.inside[node]));
        inside.filter_map(|&node| Some((node, self.totals[node]?)))
    }

    fn prune(&mut self, store: &mut Store, start: usize) -> Result<(), Conflict> {
        let Division { graph, joined, .. } = &self.division;
        self.piece.from(graph, start, |_, edge| store.is_true(joined[edge]));
        self.piece.reached().iter().for_each(|&node| self.pending.remove(node));
        let marked = self.marked(self.piece.reached());
        let bounds = self.counters(store, self.piece.reached()).map(|(_, total)| (store.min(total), store.max(total)));
        let (least, most) = bounds.fold((0, i64::MAX), |(least, most), (min, max)| (least.max(min), most.min(max)));
        let is_closed = self.prune_edges(store, marked < least, most.saturating_sub(marked))?;
        for &node in self.piece.reached() {
            // Each step of a wide variable's bound would cost a Boolean, so it moves only when that settles it.
            if let Some(total) = self.totals[node].filter(|_| store.is_true(self.division.inside[node]))
                && (is_closed || store.max(total) - store.min(total) < 64 || marked > store.max(total))
            {
                Rule::AtLeastPiece.note(store, node);
                store.set_min(total, marked)?;
            }
        }
        let wanted = least.max(self.totals[start].map_or(1, |total| store.min(total)));
        self.prune_area(store, start, if is_closed { i64::MAX } else { wanted })
    }

    /// Decides what it can of the edges at the piece, and says whether it has no way out.
    fn prune_edges(&mut self, store: &mut Store, must_grow: bool, room: i64) -> Result<bool, Conflict> {
        let (mut exit, mut has_choice) = (None, false);
        for &near in self.piece.reached() {
            for (far, edge) in self.division.graph.arcs(near).filter(|&(far, _)| far != near) {
                let (Division { graph, joined, .. }, arc) = (&self.division, self.arc(edge, near));
                if self.piece.has(far) {
                    Rule::InnerArc.note(store, arc);
                    store.set(joined[edge])?;
                } else if !store.is_false(joined[edge]) {
                    let mut gained = i64::from(self.is_marked[far]);
                    // Nothing can overfill a piece that has room for every node.
                    if room < self.is_marked.len() as i64 {
                        self.flood.from(graph, far, |node, edge| {
                            let enters = gained <= room && !self.piece.has(node) && store.is_true(joined[edge]);
                            gained += i64::from(enters && self.is_marked[node]);
                            enters
                        });
                    }
                    if gained > room {
                        Rule::OverfullArc.note(store, arc);
                        store.set(!joined[edge])?;
                    } else {
                        has_choice |= exit.replace((far, arc)).is_some_and(|(other, _)| other != far);
                    }
                }
            }
        }
        if let Some((_, arc)) = exit.filter(|_| must_grow && !has_choice) {
            Rule::LoneArc.note(store, arc);
            store.set(self.division.joined[arc / 2])?;
        }
        Ok(exit.is_none())
    }

    /// Bounds the totals in the area of `start`, unless it has `enough` marked nodes.
    fn prune_area(&mut self, store: &mut Store, start: usize, enough: i64) -> Result<(), Conflict> {
        let Division { graph, inside, joined } = &self.division;
        let mut marked = i64::from(self.is_marked[start]);
        let area = self.flood.from(graph, start, |node, edge| {
            let enters = marked < enough && !store.is_false(joined[edge]);
            let is_known = enters && self.seen[node] >= (self.runs, enough);
            marked = if is_known { enough } else { marked + i64::from(enters && self.is_marked[node]) };
            enters
        });
        if marked >= enough {
            area.iter().for_each(|&node| self.seen[node] = self.seen[node].max((self.runs, marked)));
            return Ok(());
        }
        for &node in area {
            match self.totals[node] {
                Some(total) if marked < store.min(total) => {
                    Rule::AreaTooSmall.note(store, node);
                    store.set(!inside[node])?;
                }
                Some(total) if store.is_true(inside[node]) => {
                    Rule::AtMostArea.note(store, node);
                    store.set_max(total, marked)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Floods the piece of `start`, as far as `allows` lets it, and cites the edges that hold it together.
    /// `assumed` counts as joined.
    fn cite_piece(
        &mut self,
        past: &Past,
        start: usize,
        assumed: Option<usize>,
        allows: impl Fn(usize) -> bool,
        why: &mut Why,
    ) {
        let Division { graph, joined, .. } = &self.division;
        self.flood.from(graph, start, |node, edge| {
            let enters = past.is_true(joined[edge]) && Some(edge) != assumed && allows(node);
            if enters {
                why.because(joined[edge]);
            }
            enters || Some(edge) == assumed
        });
    }

    /// Cites the edges that leave the flood, but for those to `exit`.
    fn cite_border(&self, exit: Option<usize>, why: &mut Why) {
        for (far, edge) in self.flood.reached().iter().flat_map(|&node| self.division.graph.arcs(node)) {
            if !self.flood.has(far) && Some(far) != exit {
                why.because(!self.division.joined[edge]);
            }
        }
    }

    /// Cites a total in the flood that `misfits` its number of marked nodes, and gives both.
    fn cite_misfit(&self, past: &Past, misfits: impl Fn(IntVar, i64) -> bool, why: &mut Why) -> (IntVar, i64) {
        let marked = self.marked(self.flood.reached());
        let found = self.counters(past, self.flood.reached()).find(|&(_, total)| misfits(total, marked));
        let (node, total) = found.expect("a total forced the edge");
        why.because(self.division.inside[node]);
        (total, marked)
    }

    fn explain_arc(&mut self, past: &Past, rule: Rule, arc: usize, why: &mut Why) {
        let (edge, (a, b)) = (arc / 2, self.division.graph.ends(arc / 2));
        let (near, far) = if arc.is_multiple_of(2) { (a, b) } else { (b, a) };
        match rule {
            Rule::InnerArc => {
                let Division { graph, joined, .. } = &self.division;
                self.flood.path(
                    graph,
                    (near, far),
                    |edge| past.is_true(joined[edge]),
                    |edge| why.because(joined[edge]),
                );
            }
            Rule::OverfullArc => {
                self.cite_piece(past, near, Some(edge), |_| true, why);
                let (total, marked) = self.cite_misfit(past, |total, marked| past.max(total) < marked, why);
                why.at_most(total, marked - 1);
            }
            _ => {
                self.cite_piece(past, near, None, |node| node != far, why);
                self.cite_border(Some(far), why);
                let (total, marked) = self.cite_misfit(past, |total, marked| past.min(total) > marked, why);
                why.at_least(total, marked + 1);
            }
        }
    }
}

impl Propagator for Tally {
    fn changed(&mut self, store: &mut Store, index: usize) -> Result<Wake, Conflict> {
        let ends = index.checked_sub(self.totals.len()).map_or((index, index), |edge| self.division.graph.ends(edge));
        let mut wake = Wake::No;
        for node in [ends.0, ends.1].into_iter().filter(|&node| !store.is_false(self.division.inside[node])) {
            self.pending.insert(node);
            wake = Wake::Later;
        }
        Ok(wake)
    }

    fn propagate(&mut self, store: &mut Store) -> Result<(), Conflict> {
        self.runs += 1;
        while let Some(node) = self.pending.pop() {
            if !store.is_false(self.division.inside[node]) {
                self.prune(store, node)?;
            }
        }
        Ok(())
    }

    fn explain(&mut self, past: &Past, note: u32, why: &mut Why) {
        let (rule, place) = Rule::of_note(note);
        match rule {
            Rule::AtLeastPiece => {
                why.because(self.division.inside[place]);
                self.cite_piece(past, place, None, |_| true, why);
            }
            Rule::AtMostArea | Rule::AreaTooSmall => {
                let Division { graph, inside, joined } = &self.division;
                self.flood.from(graph, place, |_, edge| !past.is_false(joined[edge]));
                self.cite_border(None, why);
                match (rule, self.totals[place]) {
                    (Rule::AreaTooSmall, Some(total)) => why.at_least(total, self.marked(self.flood.reached()) + 1),
                    _ => why.because(inside[place]),
                }
            }
            Rule::InnerArc | Rule::OverfullArc | Rule::LoneArc => self.explain_arc(past, rule, place, why),
        }
    }
}
