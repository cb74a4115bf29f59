//! The built-in rules. They use nothing that a user's rule cannot.

use crate::constraints::{
    Acyclic, AllDifferent, Apart, Cardinality, Connected, Groups, Loop, Paths, Require, Runs, Sum, Table,
};
use crate::definition::{Args, Diagnostic, Registry, RegistryError};
use crate::expr::Expr;

pub(super) fn register(registry: &mut Registry) -> Result<&mut Registry, RegistryError> {
    registry
        .rule("Require", &["that"], |args| Ok(Require::new(args.condition("that")?)))?
        .rule("Sum", &["of", "eq?", "at_least?", "at_most?", "distinct?"], |args| {
            let sum = bounded(Sum::of(args.terms("of")?), [Sum::eq, Sum::at_least, Sum::at_most], args)?;
            Ok(if args.flag("distinct")? { sum.distinct() } else { sum })
        })?
        .rule("Cardinality", &["of", "eq?", "at_least?", "at_most?"], |args| {
            let bounds = [Cardinality::eq, Cardinality::at_least, Cardinality::at_most];
            bounded(Cardinality::of(args.conditions("of")?), bounds, args)
        })?
        .rule("AllDifferent", &["of", "only?"], |args| {
            Ok(if args.has("only") {
                AllDifferent::only(args.labels("of")?, args.conditions("only")?)
            } else if args.holds_lists("of")? {
                AllDifferent::lists(args.term_lists("of")?)
            } else {
                AllDifferent::of(args.labels("of")?)
            })
        })?
        .rule("Apart", &["of"], |args| Ok(Apart::new(args.cell_network("of")?.graph(), args.conditions("of")?)))?
        .rule("Table", &["of", "allowed"], |args| {
            let terms = args.labels("of")?;
            let rows = args.rows("allowed", terms.len())?;
            Ok(Table::new(terms, rows))
        })?
        .rule("Runs", &["of", "lengths"], runs)?
        .rule("Groups", &["of", "size?", "anchors?"], groups)?
        .rule("Loop", &["of"], |args| Ok(Loop::new(args.edge_network("of")?.graph(), args.conditions("of")?)))?
        .rule("Paths", &["of", "ends"], |args| {
            let network = args.edge_network("of")?;
            Ok(Paths::new(network.graph(), args.conditions("of")?, args.node_pairs("ends", &network)?))
        })?
        .rule("Acyclic", &["of"], |args| Ok(Acyclic::new(args.edge_network("of")?.graph(), args.conditions("of")?)))?
        .rule("Connected", &["of", "to?"], connected)
}

#[inline]
fn bounded<C>(mut total: C, bounds: [fn(C, Expr) -> C; 3], args: &mut Args) -> Result<C, Diagnostic> {
    let mut is_bounded = false;
    for (name, bound) in ["eq", "at_least", "at_most"].into_iter().zip(bounds) {
        if args.has(name) {
            (total, is_bounded) = (bound(total, args.term(name)?), true);
        }
    }
    if is_bounded { Ok(total) } else { Err(Diagnostic::new("this rule needs `eq`, `at_least` or `at_most`")) }
}

fn connected(args: &mut Args) -> Result<Connected, Diagnostic> {
    let (network, chosen) = (args.network("of")?, args.conditions("of")?);
    match (network.has_edge_keys(), args.has("to")) {
        (true, true) => Err(args.error("to", "`to` goes with a table of cells, not of edges")),
        (true, false) => Ok(Connected::edges(network.graph(), chosen)),
        (false, true) => Ok(Connected::nodes(network.graph(), chosen).to(args.nodes_among("to", &network)?)),
        (false, false) => Ok(Connected::nodes(network.graph(), chosen)),
    }
}

fn runs(args: &mut Args) -> Result<Runs, Diagnostic> {
    let (cells, lengths) = (args.conditions("of")?, args.ints("lengths")?);
    match lengths.iter().find(|&&length| length < 0) {
        Some(length) => Err(args.error("lengths", format!("a run cannot be {length} long"))),
        None => Ok(Runs::new(cells, lengths.into_iter().map(|length| length as usize))),
    }
}

fn groups(args: &mut Args) -> Result<Groups, Diagnostic> {
    if !args.has("size") && !args.has("anchors") {
        return Err(Diagnostic::new("this rule needs `size` or `anchors`"));
    }
    let network = args.cell_network("of")?;
    let mut groups = Groups::new(network.graph(), args.labels_or_background("of")?);
    if args.has("size") {
        groups =
            args.node_terms("size", &network)?.into_iter().fold(groups, |groups, (node, size)| groups.size(node, size));
    }
    Ok(if args.has("anchors") { groups.anchors(args.nodes("anchors", &network)?) } else { groups })
}
