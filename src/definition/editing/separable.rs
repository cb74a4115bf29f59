//! Which givens and statements each clue is behind, where dropping a clue does no more than drop those.
//!
//! That is so if a table is only ever a `given`, or what a rule's `each` starts with, and the rule reads
//! it only at that key. One model can then stand for the instance under any choice of its clues.

use rustc_hash::FxHashMap;

use super::clue_set::Clue;
use crate::definition::eval::{GO_ON, Machine};
use crate::definition::program::globals::{BOARD, Globals, Role};
use crate::definition::program::rule::Rule;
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
        let find = |tables: &[usize], key: &Value| {
            tables.iter().find_map(|&table| group_of.get(&Clue { table, key: key.clone() }).copied())
        };
        let mut reach = Reach::new(self, group_of.keys().map(|clue| clue.table));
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
                let group = fixing.key.as_ref().and_then(|key| find(&tables, key));
                group.into_iter().for_each(|group| effects[group].givens.push(position));
            }
        }
        let mut owners: Vec<Vec<Option<usize>>> = Vec::new();
        for rule in &self.program.rules {
            let (tables, mut groups) = (reach.bindings_from(rule)?, Vec::new());
            if !tables.is_empty() {
                let mut note = |machine: &mut Machine| {
                    groups.push(find(&tables, &machine.locals()[0]));
                    GO_ON
                };
                _ = self.machine().for_each(&rule.each, &mut note).ok()?;
            }
            owners.push(groups);
        }
        for statement in self.statements() {
            if let Some(&Some(group)) = owners[statement.rule].get(statement.binding) {
                effects[group].statements.push(statement);
            }
        }
        Some(effects)
    }
}

/// What some tables have a bearing on, other than through `given`.
struct Reach<'i> {
    instance: &'i Instance,
    globals: &'i Globals,
    /// By global, once it is known.
    is_reached: Vec<Option<bool>>,
}

impl<'i> Reach<'i> {
    fn new(instance: &'i Instance, tables: impl Iterator<Item = usize>) -> Self {
        let globals = &instance.program.globals;
        let mut is_reached = vec![None; globals.len()];
        tables.for_each(|table| is_reached[table] = Some(true));
        Self { instance, globals, is_reached }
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
            (Op::Arithmetic(operators), operands)
                if operators.iter().all(|operator| matches!(operator, Operator::Add)) =>
            {
                let size = |node: &Node| Some(self.instance.machine().eval(node).ok()?.table().ok()?.keys().len());
                let is_disjoint = operands.iter().map(size).sum::<Option<usize>>()? == size(node)?;
                let tables: Vec<Vec<usize>> =
                    operands.iter().map(|operand| self.keys_from(operand)).collect::<Option<_>>()?;
                is_disjoint.then(|| tables.concat())
            }
            _ => Some(vec![self.table(node)?]),
        }
    }

    /// The tables whose keys `rule` goes through, if it reads the tables nowhere but at that key.
    fn bindings_from(&mut self, rule: &Rule) -> Option<Vec<usize>> {
        let mut nodes = rule.meaning();
        if !rule.meaning().any(|node| self.node(node)) {
            return Some(Vec::new());
        }
        let first = nodes.next().filter(|first| matches!(first.op, Op::For(Target::Slot(0))))?;
        let tables = self.keys_from(&first.operands[0]).filter(|tables| !tables.is_empty())?;
        nodes.all(|node| self.reads_only_at(node, 0)).then_some(tables)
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
