//! Which givens and statements each clue is behind, where dropping a clue does no more than drop those.
//!
//! That is so if a table is only ever a `given`, or what a rule's `each` starts with, and the rule reads
//! it only at that key. The `each` may also start with lists that are made in that way. One model can then stand for the instance under any choice of its clues.

use rustc_hash::FxHashMap;

use super::clue_set::Clue;
use crate::definition::eval::{GO_ON, Machine};
use crate::definition::program::globals::{BOARD, Globals, Role};
use crate::definition::syntax::{Node, Op, Target};
use crate::definition::value::{Operator, Value};
use crate::definition::{Instance, Statement};

/// The givens, by position, and the statements that come of some clues.
#[derive(Clone, Default)]
pub(crate) struct Effects {
    pub givens: Vec<usize>,
    pub statements: Vec<Statement>,
}

impl Instance {
    /// The effects of each group of clues, unless one of their tables has some other bearing on the model.
    pub(crate) fn effects(&self, groups: &[Vec<Clue>]) -> Option<Vec<Effects>> {
        let numbered =
            groups.iter().enumerate().flat_map(|(group, clues)| clues.iter().map(move |clue| (clue.clone(), group)));
        let group_of: FxHashMap<Clue, usize> = numbered.collect();
        let mut reach = Reach::new(self, group_of);
        let mut effects = vec![Effects::default(); groups.len()];
        if reach.global(BOARD) {
            return None;
        }
        for &global in &self.built.builder.declared {
            let Role::Variables(declaration) = &self.program.globals[global].role else { continue };
            if reach.global(global) {
                return None;
            }
            let tables = declaration.given.as_ref().map_or(Some(Vec::new()), |given| reach.keys_from(given))?;
            for (position, fixing) in
                self.built.builder.givens.iter().enumerate().filter(|given| given.1.global == global)
            {
                let group = fixing.key.as_ref().and_then(|key| reach.group(&tables, key));
                group.into_iter().for_each(|group| effects[group].givens.push(position));
            }
        }
        let mut owners: Vec<Owners> = Vec::new();
        for rule in &self.program.rules {
            let is_reached = rule.meaning().any(|node| reach.node(node));
            owners.push(if is_reached { reach.bindings(&rule.each, rule.meaning().skip(1))? } else { Owners::new() });
        }
        for statement in self.statements() {
            if let Some(&Some(group)) = owners[statement.rule].get(statement.binding) {
                effects[group].statements.push(statement);
            }
        }
        Some(effects)
    }
}

/// For each binding of a loop, or each item of a list: the group of clues that it comes of, if any.
type Owners = Vec<Option<usize>>;

/// What some tables have a bearing on, other than through `given`.
struct Reach<'i> {
    instance: &'i Instance,
    globals: &'i Globals,
    group_of: FxHashMap<Clue, usize>,
    /// By global, once it is known.
    is_reached: Vec<Option<bool>>,
}

impl<'i> Reach<'i> {
    fn new(instance: &'i Instance, group_of: FxHashMap<Clue, usize>) -> Self {
        let globals = &instance.program.globals;
        let mut is_reached = vec![None; globals.len()];
        group_of.keys().for_each(|clue| is_reached[clue.table] = Some(true));
        Self { instance, globals, group_of, is_reached }
    }

    fn group(&self, tables: &[usize], key: &Value) -> Option<usize> {
        tables.iter().find_map(|&table| self.group_of.get(&Clue { table, key: key.clone() }).copied())
    }

    fn global(&mut self, global: usize) -> bool {
        if let Some(known) = self.is_reached[global] {
            return known;
        }
        let nodes = match &self.globals[global].role {
            Role::Board(Some(layout)) => layout.nodes(),
            Role::Define(node) => vec![node],
            Role::Variables(declaration) => declaration.shaping_nodes(),
            _ => Vec::new(),
        };
        let is_reached = nodes.into_iter().any(|node| self.node(node));
        *self.is_reached[global].insert(is_reached)
    }

    fn node(&mut self, node: &Node) -> bool {
        matches!(node.op, Op::Global(global) | Op::Call(global, _) if self.global(global))
            || node.operands.iter().any(|operand| self.node(operand))
    }

    fn table(&mut self, node: &Node) -> Option<usize> {
        let Op::Global(global) = node.op else { return None };
        (matches!(self.globals[global].role, Role::Input) && self.global(global)).then_some(global)
    }

    /// The tables that `node` is made of, if each of their entries becomes just one entry of it, under the same key.
    fn keys_from(&mut self, node: &Node) -> Option<Vec<usize>> {
        match (&node.op, &node.operands[..]) {
            _ if !self.node(node) => Some(Vec::new()),
            (Op::Compare(_), [table, other]) if !self.node(other) => Some(vec![self.table(table)?]),
            (Op::Arithmetic(operators), operands) if are_additions(operators) => {
                let size = |node: &Node| Some(self.instance.machine().eval(node).ok()?.table().ok()?.keys().len());
                let is_disjoint = operands.iter().map(size).sum::<Option<usize>>()? == size(node)?;
                let tables: Vec<Vec<usize>> =
                    operands.iter().map(|operand| self.keys_from(operand)).collect::<Option<_>>()?;
                is_disjoint.then(|| tables.concat())
            }
            _ => Some(vec![self.table(node)?]),
        }
    }

    /// The owners of the bindings of `clauses`, unless `rest`, which is all after the first, reads another's clue.
    fn bindings<'n>(&mut self, clauses: &[Node], mut rest: impl Iterator<Item = &'n Node>) -> Option<Owners> {
        let (Node { op: Op::For(target), operands, .. }, inner) = clauses.split_first()? else { return None };
        let machine = &mut self.instance.machine();
        let items = machine.constant_items(&operands[0]).ok()?;
        let of_items = match (target, self.keys_from(&operands[0])) {
            (&Target::Slot(slot), Some(tables)) if !tables.is_empty() => {
                let is_separable = rest.all(|node| self.reads_only_at(node, slot));
                is_separable.then(|| items.items().iter().map(|key| self.group(&tables, key)).collect())?
            }
            _ if rest.any(|node| self.node(node)) => return None,
            _ => self.items(&operands[0]).filter(|owners| owners.len() == items.len())?,
        };
        let mut owners = Owners::new();
        for (item, owner) in items.items().iter().cloned().zip(of_items) {
            let mut note = |_: &mut Machine| {
                owners.push(owner);
                GO_ON
            };
            _ = machine.bind(target, item).and_then(|()| machine.for_each(inner, &mut note)).ok()?;
        }
        Some(owners)
    }

    /// The owners of the items of the list `node`.
    fn items(&mut self, node: &Node) -> Option<Owners> {
        match (&node.op, &node.operands[..]) {
            _ if !self.node(node) => match self.instance.machine().eval(node).ok()? {
                Value::List(list) => Some(vec![None; list.len()]),
                _ => None,
            },
            (&Op::Global(global), _) => match &self.globals[global].role {
                Role::Define(body) => self.items(body),
                _ => None,
            },
            (Op::ListFor, [clauses @ .., _]) => self.bindings(clauses, node.operands[1..].iter()),
            (Op::Arithmetic(operators), lists) if are_additions(operators) => {
                lists.iter().map(|list| self.items(list)).collect::<Option<Vec<_>>>().map(|owners| owners.concat())
            }
            _ => None,
        }
    }

    /// Whether `node` reads the tables only at the local name in `slot`.
    fn reads_only_at(&mut self, node: &Node, slot: usize) -> bool {
        let is_key = |node: &Node| matches!(node.op, Op::Local(local) if local == slot);
        let is_own_part_sound = match (&node.op, &node.operands[..]) {
            (Op::Subscript, [table, key]) if is_key(key) && self.table(table).is_some() => return true,
            (&Op::Call(function, _), arguments) if self.global(function) => {
                match (&self.globals[function].role, arguments.iter().position(is_key)) {
                    (Role::Define(body), Some(parameter)) => self.reads_only_at(body, parameter),
                    _ => false,
                }
            }
            (&Op::Global(global), _) => !self.global(global),
            _ => true,
        };
        is_own_part_sound && node.operands.iter().all(|operand| self.reads_only_at(operand, slot))
    }
}

fn are_additions(operators: &[Operator]) -> bool {
    operators.iter().all(|operator| matches!(operator, Operator::Add))
}
