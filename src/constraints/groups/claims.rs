//! Booleans that say "this node is in that anchor's group", where the terms allow them.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::constraints::flood::Flood;
use crate::expr::Expr;
use crate::graph::Graph;
use crate::kernel::{BoolVar, IntVar, State};
use crate::model::Post;

/// Past this many claims, or eight to a node if that is more, their upkeep outweighs their sharper pruning.
const MOST_CLAIMS: usize = 1 << 17;

/// The nodes that one anchor's group may hold, each with the Boolean that says that it does. The anchor is first.
pub(super) type Claims = Vec<(usize, BoolVar)>;

/// The claims of each anchor. All that is left to enforce is that each anchor's true claims are
/// connected, and as many as its size.
pub(super) fn of(
    post: &mut Post,
    graph: &Graph,
    terms: &[Expr],
    anchors: &[usize],
    sizes: &[Option<IntVar>],
) -> Option<Vec<Claims>> {
    if !terms.iter().all(Expr::is_boolean) {
        return by_value(post, terms, anchors);
    }
    let inside: Vec<BoolVar> = terms.iter().map(|term| post.bool(term)).collect();
    let reaches = reaches(post, graph, &inside, anchors, sizes)?;
    Some(by_owner(post, graph, &inside, &reaches))
}

/// Where each anchor is fixed to a value of its own, a claim is a term having that value.
fn by_value(post: &mut Post, terms: &[Expr], anchors: &[usize]) -> Option<Vec<Claims>> {
    let mut anchor_of = FxHashMap::with_capacity_and_hasher(anchors.len(), Default::default());
    let (mut claims, mut options) = (Vec::with_capacity(anchors.len()), Vec::new());
    for (index, &anchor) in anchors.iter().enumerate() {
        post.options(&terms[anchor], &mut options)?;
        let [(value, holds)] = options[..] else { return None };
        if value == 0 || anchor_of.insert(value, index).is_some() {
            return None;
        }
        claims.push(Claims::with_capacity(2 * terms.len() / anchors.len()));
        claims[index].push((anchor, holds));
    }
    for (node, term) in terms.iter().enumerate() {
        post.options(term, &mut options)?;
        for &(value, holds) in options.iter().filter(|option| option.0 != 0) {
            match anchor_of.get(&value) {
                Some(&index) if anchors[index] == node => {}
                Some(&index) => claims[index].push((node, holds)),
                None => post.clause([!holds]),
            }
        }
    }
    Some(claims)
}

/// For each anchor, the nodes that it can reach within its size, without touching another anchor.
fn reaches(
    post: &Post,
    graph: &Graph,
    inside: &[BoolVar],
    anchors: &[usize],
    sizes: &[Option<IntVar>],
) -> Option<Vec<Vec<usize>>> {
    const CONTESTED: usize = usize::MAX;
    let mut beside: Vec<Option<usize>> = vec![None; inside.len()];
    for &anchor in anchors {
        for node in graph.neighbours(anchor).chain([anchor]) {
            beside[node] = Some(if beside[node].is_none_or(|other| other == anchor) { anchor } else { CONTESTED });
        }
    }
    let (store, mut flood, mut total) = (post.store(), Flood::new(inside.len()), 0);
    let mut steps = vec![0; inside.len()];
    let reach = |&anchor: &usize| {
        let most = sizes[anchor].map_or(i64::MAX, |size| store.max(size));
        steps[anchor] = 1;
        let reached = flood.from(graph, anchor, |node, edge| {
            steps[node] = steps[graph.across(edge, node)] + 1;
            steps[node] <= most && !store.is_false(inside[node]) && beside[node].is_none_or(|other| other == anchor)
        });
        total += reached.len();
        (total <= MOST_CLAIMS.max(8 * inside.len())).then(|| reached.to_vec())
    };
    anchors.iter().map(reach).collect()
}

/// Gives each node a variable for which anchor owns it, if any.
fn by_owner(post: &mut Post, graph: &Graph, inside: &[BoolVar], reaches: &[Vec<usize>]) -> Vec<Claims> {
    let mut rivals = vec![0; inside.len()];
    reaches.iter().flatten().for_each(|&node| rivals[node] += 1);
    let mut owners: Vec<_> = inside.iter().zip(rivals).map(|(&inside, rivals)| owner(post, inside, rivals)).collect();
    let mut own = vec![BoolVar::FALSE; inside.len()];
    let claims_of = |reach: &Vec<usize>| {
        reach.iter().for_each(|&node| own[node] = owners[node].pop().expect("an option for each rival"));
        post.clause([own[reach[0]]]);
        for &node in reach {
            graph.neighbours(node).for_each(|next| post.clause([!own[node], own[next], owners[next][0]]));
        }
        reach.iter().map(|&node| (node, std::mem::replace(&mut own[node], BoolVar::FALSE))).collect()
    };
    reaches.iter().map(claims_of).collect()
}

/// Booleans of which exactly one is true: the first for "no owner", and then one for each rival.
fn owner(post: &mut Post, inside: BoolVar, rivals: i64) -> SmallVec<[BoolVar; 4]> {
    let mut options = SmallVec::<[BoolVar; 4]>::from_slice(&[!inside]);
    match rivals {
        0 => post.clause([!inside]),
        1 => options.push(inside),
        2..64 => {
            let owner = post.derived_int(0..=rivals);
            options = (0..=rivals).map(|option| post.equals(owner, option)).collect();
            post.clause([inside, options[0]]);
            post.clause([!inside, !options[0]]);
        }
        _ => {
            options.extend((0..rivals).map(|_| post.derived_bool()));
            post.count(&options.iter().map(|&option| option.into()).collect::<Vec<_>>(), 1, 1);
        }
    }
    options
}
