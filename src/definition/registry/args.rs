//! The arguments of a rule, as the types that a constraint is made from.

use std::ops::ControlFlow;
use std::rc::Rc;

use serde::de::DeserializeOwned;
use smallvec::SmallVec;

use super::table_graph::Network;
use crate::definition::Diagnostic;
use crate::definition::budget;
use crate::definition::eval::{GO_ON, Machine, Purpose};
use crate::definition::fault::{At, Fault, Result, Sources, fail};
use crate::definition::limits::{CONSTRAINTS, ITEMS, TERMS};
use crate::definition::plugin::{Host, read_struct};
use crate::definition::program::rule::Rule;
use crate::definition::syntax::Node;
use crate::definition::value::{List, Value};
use crate::expr::Expr;
use crate::model::Constraint;

/// The arguments of one use of a rule, for one binding of its `each`.
///
/// Each method evaluates the argument of that name, and locates whatever is wrong with it. See
/// [`Registry::rule`](crate::definition::Registry::rule) for an example.
pub struct Args<'r, 'a> {
    pub(in crate::definition) machine: &'r mut Machine<'a>,
    pub(in crate::definition) rule: &'r Rule,
    pub(in crate::definition) sources: &'r Sources,
    pub(in crate::definition) guard: Expr,
    /// The values that [`labels`](Self::labels) has numbered, from 1.
    pub(in crate::definition) codes: Option<Rc<List>>,
}

impl Args<'_, '_> {
    /// Whether an optional argument was given.
    #[inline]
    pub fn has(&self, name: &str) -> bool {
        self.rule.argument(name).is_some()
    }

    /// An error that points at an argument.
    pub fn error(&self, name: &str, message: impl Into<String>) -> Diagnostic {
        self.sources.diagnose(Fault::new(message).at(self.rule.argument(name).map_or(self.rule.span, |node| node.span)))
    }

    #[inline]
    fn read<T>(&mut self, name: &str, read: impl FnOnce(&mut Machine, &Node) -> Result<T>) -> Result<T, Diagnostic> {
        let Some(node) = self.rule.argument(name) else {
            return Err(self.error(name, format!("`{}` needs `{name}`", self.rule.name())));
        };
        read(self.machine, node).map_err(|fault| self.sources.diagnose(fault.at(node.span)))
    }

    #[inline]
    fn read_value<T>(&mut self, name: &str, read: impl FnOnce(&Value) -> Result<T>) -> Result<T, Diagnostic> {
        self.read(name, |machine, node| read(&machine.eval(node)?))
    }

    #[inline]
    fn read_term(&mut self, name: &str, read: impl FnOnce(&Value) -> Result<Expr>) -> Result<Expr, Diagnostic> {
        self.read(name, |machine, node| {
            let term = read(&machine.eval(node)?)?;
            machine.builder.terms += term.node().map_or(1, |node| node.size as usize);
            TERMS.check(machine.builder.terms).map(|_| term)
        })
    }

    /// A constant number.
    pub fn int(&mut self, name: &str) -> Result<i64, Diagnostic> {
        self.read_value(name, Value::int)
    }

    /// A constant condition, which is false if it was left out.
    pub fn flag(&mut self, name: &str) -> Result<bool, Diagnostic> {
        if self.has(name) { self.read_value(name, Value::is_true) } else { Ok(false) }
    }

    /// Constant text.
    pub fn text(&mut self, name: &str) -> Result<String, Diagnostic> {
        self.read_value(name, |value| value.text().map(str::to_owned))
    }

    /// A list of constant numbers.
    pub fn ints(&mut self, name: &str) -> Result<Vec<i64>, Diagnostic> {
        self.read(name, |machine, node| machine.collect(node, Value::int))
    }

    /// A number, which may depend on variables.
    #[inline]
    pub fn term(&mut self, name: &str) -> Result<Expr, Diagnostic> {
        self.read_term(name, Value::expr)
    }

    /// A condition, which may depend on variables.
    #[inline]
    pub fn condition(&mut self, name: &str) -> Result<Expr, Diagnostic> {
        self.read_term(name, |value| match value {
            // A list that is not empty is true, which as a rule is surely a slip.
            Value::List(_) | Value::Text(_) => Err(value.expected("a condition").help("use `any(...)` or `all(...)`")),
            _ => value.condition(),
        })
    }

    /// The numbers in a list or a table.
    #[inline]
    pub fn terms(&mut self, name: &str) -> Result<Vec<Expr>, Diagnostic> {
        self.read(name, |machine, node| machine.collect(node, Value::expr))
    }

    /// Whether a list or a table holds lists with variables in them.
    pub fn holds_lists(&mut self, name: &str) -> Result<bool, Diagnostic> {
        let mut found = false;
        let mut first = |value: &Value| {
            found = matches!(value, Value::List(_)) && !value.is_constant();
            if value.is_sequence() && !found { GO_ON } else { Ok(ControlFlow::Break(())) }
        };
        self.read(name, |machine, node| machine.each_value(node, &mut first)).map(|_| found)
    }

    /// The lists of numbers in a list or a table.
    pub fn term_lists(&mut self, name: &str) -> Result<Vec<Vec<Expr>>, Diagnostic> {
        self.read(name, |machine, node| {
            let lists: Vec<Vec<Expr>> = machine.collect(node, |list| kept(list, |item| item.expr()))?;
            machine.count_terms(lists.iter().map(Vec::len).sum()).map(|()| lists)
        })
    }

    /// The conditions in a list or a table.
    #[inline]
    pub fn conditions(&mut self, name: &str) -> Result<Vec<Expr>, Diagnostic> {
        self.read(name, |machine, node| {
            machine.collect(node, |value| {
                if value.is_sequence() { Err(value.expected("a condition")) } else { value.condition() }
            })
        })
    }

    /// The values in a list or a table, for a rule that only tells them apart. They may be of any
    /// kind: if they are not all numbers, each distinct one is given a number from 1 up.
    pub fn labels(&mut self, name: &str) -> Result<Vec<Expr>, Diagnostic> {
        self.numbered(name, |value| !value.is_number(), false)
    }

    /// As [`labels`](Self::labels), for a rule in which 0 is the background: `none`, `false` and the
    /// number 0 are 0, and no value of a `OneOf` is.
    pub fn labels_or_background(&mut self, name: &str) -> Result<Vec<Expr>, Diagnostic> {
        self.numbered(name, |value| !value.is_number() || matches!(value, Value::Choice(_)), true)
    }

    fn numbered(
        &mut self,
        name: &str,
        needs_code: fn(&Value) -> bool,
        has_background: bool,
    ) -> Result<Vec<Expr>, Diagnostic> {
        let (terms, codes) = self.read(name, |machine, node| {
            let mut values = SmallVec::new();
            machine.collect_into(node, &mut values, |value| Ok(value.clone()))?;
            if !values.iter().any(needs_code) {
                let mut terms = Vec::with_capacity(values.len());
                values.iter().try_for_each(|value| value.expr().map(|term| terms.push(term)))?;
                return Ok((terms, None));
            }
            let is_background = |value: &Value| has_background && (*value == Value::Int(0) || *value == Value::None);
            let possible = values.iter().flat_map(|value| match value {
                Value::Choice(choice) => choice.values().items(),
                _ if is_background(value) => &[],
                _ => std::slice::from_ref(value),
            });
            let labelled = |value: &Value| match value {
                Value::None if !has_background => Err(value.expected("a value")),
                Value::Expr(_) | Value::List(_) if !value.is_constant() => {
                    Err(value.expected("a constant or a `OneOf`, like the other values"))
                }
                _ => Ok(value.clone()),
            };
            let codes = Rc::new(List::try_from_iter(possible.map(labelled))?).distinct();
            let terms = values.iter().map(|value| match value {
                Value::Choice(choice) => Expr::cases(choice.cases().map(|(when, case)| (when, code(&codes, case)))),
                _ if is_background(value) => 0.into(),
                _ => code(&codes, value).into(),
            });
            Ok((terms.collect(), Some(codes)))
        })?;
        self.codes = codes;
        Ok(terms)
    }

    /// A list of lists of constants, each `width` long, numbered as the last [`labels`](Self::labels) were.
    pub fn rows(&mut self, name: &str, width: usize) -> Result<Vec<Vec<i64>>, Diagnostic> {
        let codes = self.codes.clone();
        let number =
            |value: Value| codes.as_ref().map_or_else(|| value.int(), |codes| Ok(code(codes, value.constant()?)));
        self.read(name, |machine, node| {
            let rows = machine.collect(node, |row| match row.values() {
                Ok(values) if values.len() == width => kept(row, number),
                _ => Err(row.expected(&format!("a list of {width}"))),
            })?;
            machine.count_terms(rows.len() * width).map(|()| rows)
        })
    }

    /// The graph of a table's keys, which are cells or edges.
    pub fn network(&mut self, name: &str) -> Result<Network, Diagnostic> {
        self.network_of(name, false)
    }

    /// The graph of a table whose keys are edges.
    pub fn edge_network(&mut self, name: &str) -> Result<Network, Diagnostic> {
        let network = self.network_of(name, true)?;
        if network.has_edge_keys() {
            Ok(network)
        } else {
            Err(self.error(name, "expected a table whose keys are edges"))
        }
    }

    /// The graph of a table whose keys are cells.
    pub fn cell_network(&mut self, name: &str) -> Result<Network, Diagnostic> {
        let network = self.network_of(name, false)?;
        if network.has_edge_keys() {
            Err(self.error(name, "expected a table whose keys are cells"))
        } else {
            Ok(network)
        }
    }

    fn network_of(&mut self, name: &str, if_empty: bool) -> Result<Network, Diagnostic> {
        self.read(name, |machine, node| machine.eval(node).and_then(|table| machine.network(&table, if_empty)))
    }

    /// A list of nodes of `network`, each once.
    pub fn nodes(&mut self, name: &str, network: &Network) -> Result<Vec<usize>, Diagnostic> {
        self.read(name, |machine, node| {
            machine.constant_items(node)?.distinct().items().iter().map(|node| network.node(node)).collect()
        })
    }

    /// Those of a list of cells that are nodes of `network`, each once.
    pub fn nodes_among(&mut self, name: &str, network: &Network) -> Result<Vec<usize>, Diagnostic> {
        self.read(name, |machine, node| {
            let cells = machine.constant_items(node)?.distinct();
            match cells.items().iter().find(|cell| cell.is_sequence() && network.find(cell).is_none()) {
                Some(other) => Err(other.expected("a cell")),
                None => Ok(cells.items().iter().filter_map(|cell| network.find(cell)).collect()),
            }
        })
    }

    /// A list of pairs of nodes of `network`.
    pub fn node_pairs(&mut self, name: &str, network: &Network) -> Result<Vec<(usize, usize)>, Diagnostic> {
        self.read(name, |machine, node| {
            let listed = machine.collect(node, |ends| Ok(ends.clone()))?;
            let pair = |ends: &Value| match ends.pair() {
                Ok([a, b]) => Ok((network.node(&a)?, network.node(&b)?)),
                Err(fault) => Err(machine.builder.clues.blame_unpaired(ends, node.span).unwrap_or(fault)),
            };
            listed.iter().map(pair).collect()
        })
    }

    /// A table from nodes of `network` to numbers.
    pub fn node_terms(&mut self, name: &str, network: &Network) -> Result<Vec<(usize, Expr)>, Diagnostic> {
        self.read_value(name, |table| {
            table.table()?.entries().map(|(key, value)| Ok((network.node(key)?, value.expr()?))).collect()
        })
    }

    /// All the arguments, as the fields of a struct.
    pub(in crate::definition) fn fields<T: DeserializeOwned>(&mut self) -> Result<T, Diagnostic> {
        read_struct(&Host::new(self.machine, Some(self.guard.clone())), &self.rule.arguments)
            .map_err(|fault| self.sources.diagnose(fault))
    }

    pub(in crate::definition) fn add(&mut self, constraint: impl Constraint) -> Result<(), Diagnostic> {
        const BYTES_EACH: usize = 160;
        let index = self.machine.builder.model.add_when(self.guard.clone(), constraint);
        self.machine.budget.hold(BYTES_EACH);
        CONSTRAINTS.check(index + 1).map(drop).map_err(|fault| self.sources.diagnose(fault))
    }
}

/// The values of a list within an argument, each converted.
fn kept<T>(list: &Value, convert: impl FnMut(Value) -> Result<T>) -> Result<Vec<T>> {
    let values = list.values()?;
    budget::hold(ITEMS.check(values.len())? * size_of::<T>());
    budget::poll(values.len())?;
    values.map(convert).collect()
}

/// The number of `value`. One that no term can be gets a number that no term has.
fn code(codes: &List, value: &Value) -> i64 {
    codes.position(value).map_or(-1, |position| position as i64 + 1)
}

impl Machine<'_> {
    /// The graph of a table's keys. `if_empty` says whether no keys at all count as edges.
    pub(in crate::definition) fn network(&mut self, table: &Value, if_empty: bool) -> Result<Network> {
        let keys = table.table()?.keys();
        if let Some(known) = self.builder.network.as_ref().filter(|known| known.is_of_cells(keys)) {
            return Ok(known.clone());
        }
        const BYTES_PER_KEY: usize = 96;
        self.budget.hold(keys.len() * BYTES_PER_KEY);
        self.budget.spend(keys.len())?;
        let network = Network::of_keys(keys, self.board_if_any()?, if_empty)?;
        Ok(self.builder.network.insert(network).clone())
    }

    /// The values of the list or table that `node` stands for, each converted.
    #[inline]
    pub(in crate::definition) fn collect<T>(
        &mut self,
        node: &Node,
        convert: impl FnMut(&Value) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut all = SmallVec::new();
        self.collect_into(node, &mut all, convert).map(|()| all.into_vec())
    }

    /// A short list is gathered on the stack, so that it takes one allocation of the right size, or none.
    #[inline]
    fn collect_into<T>(
        &mut self,
        node: &Node,
        all: &mut SmallVec<[T; 32]>,
        mut convert: impl FnMut(&Value) -> Result<T>,
    ) -> Result<()> {
        let other = self.each_value_for(Purpose::Keep, node, &mut |value| {
            all.push(convert(value)?);
            if all.len() == all.capacity() {
                budget::need(2 * all.len() * size_of::<T>());
            }
            ITEMS.check(all.len()).and(GO_ON)
        })?;
        match other {
            Some(Value::Choice(_)) => {
                fail!(at node.span, "expected a list that is the same whatever the variables are")
            }
            Some(other) => Err(other.expected("a list or a table").at(node.span)),
            None => self.count_terms(all.len()).at(node.span),
        }
    }

    #[inline]
    pub(in crate::definition) fn count_terms(&mut self, count: usize) -> Result<()> {
        self.budget.hold(count * size_of::<Expr>());
        self.builder.terms += count;
        TERMS.check(self.builder.terms).map(drop)
    }
}
