//! The built-in rules. They use nothing that a user's rule cannot.

use super::{Args, Diagnostic, Registry};
use crate::constraints::{AllDifferent, Apart, Cardinality, Connected, Require, Sum, Table};
use crate::expr::Expr;

pub(super) fn register(registry: &mut Registry) {
    registry
        .rule("Require", &["that"], |args| Ok(Require::new(args.condition("that")?)))
        .rule("Sum", &["of", "eq?", "at_least?", "at_most?", "distinct?"], |args| {
            let sum = bounded(Sum::of(args.terms("of")?), [Sum::eq, Sum::at_least, Sum::at_most], args)?;
            Ok(if args.flag("distinct")? { sum.distinct() } else { sum })
        })
        .rule("Cardinality", &["of", "eq?", "at_least?", "at_most?"], |args| {
            let bounds = [Cardinality::eq, Cardinality::at_least, Cardinality::at_most];
            bounded(Cardinality::of(args.conditions("of")?), bounds, args)
        })
        .rule("AllDifferent", &["of"], |args| {
            Ok(if args.holds_lists("of")? {
                AllDifferent::lists(args.term_lists("of")?)
            } else {
                AllDifferent::of(args.labels("of")?)
            })
        })
        .rule("Apart", &["of"], |args| Ok(Apart::new(args.cell_network("of")?.graph(), args.conditions("of")?)))
        .rule("Table", &["of", "allowed"], |args| {
            let terms = args.labels("of")?;
            let rows = args.rows("allowed", terms.len())?;
            Ok(Table::new(terms, rows))
        })
        .rule("Connected", &["of", "to?"], connected);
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
