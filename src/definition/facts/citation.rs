//! Statements and givens in words, with the places in the sources that they come from.

use std::ops::{ControlFlow, Range};
use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::definition::eval::{GO_ON, Machine};
use crate::definition::fault::Span;
use crate::definition::instance::answers;
use crate::definition::program::globals::Role;
use crate::definition::program::rule::Rule;
use crate::definition::syntax::{Node, Op, Target};
use crate::definition::value::{Table, Value};
use crate::definition::{Fact, Instance, Place, Source, Statement};

/// A rule or a given in words, and where it was written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Citation {
    /// A rule's `says`, or else its name and bindings. For a given, its value.
    pub says: String,
    /// The source and the bytes of the rule, or of the variable's declaration.
    pub definition: (Source, Range<usize>),
    /// Those of the clue in the instance, if it is about one.
    pub clue: Option<(Source, Range<usize>)>,
    /// The rows and columns of the first point, shape or list of points that it names.
    pub points: Vec<(i64, i64)>,
}

impl Instance {
    /// A citation for each of `statements`, which are in the model's order. It takes one pass over each rule.
    pub(crate) fn cite_statements(&self, statements: &[&Statement]) -> Vec<Citation> {
        let mut citations = Vec::with_capacity(statements.len());
        for statements in statements.chunk_by(|a, b| a.rule == b.rule) {
            let (rule, end) = (&self.program.rules[statements[0].rule], citations.len() + statements.len());
            let (mut wanted, mut bindings) = (statements.iter().map(|statement| statement.binding).peekable(), 0..);
            let (lookups, tables) = (self.lookups(rule), self.tables_behind(rule));
            _ = self.writing_machine().for_each(&rule.each, &mut |machine| {
                if wanted.next_if(|&binding| Some(binding) == bindings.next()).is_some() {
                    let bound: Vec<Value> = machine.locals().iter().take(rule.names.len()).cloned().collect();
                    let clue = self.clue_of(&lookups, &tables, &bound, machine);
                    citations.push(self.citation(
                        rule.sentence(machine),
                        rule.span,
                        clue,
                        bound.iter().find(|value| value.points().next().is_some()),
                    ));
                }
                if wanted.peek().is_some() { GO_ON } else { Ok(ControlFlow::Break(())) }
            });
            // Only a limit can end the pass early.
            citations.resize_with(end, || self.citation(rule.name().into(), rule.span, None, None));
        }
        citations
    }

    /// The given at a position of [`givens`](Self::givens), which is about one of `places`.
    pub(crate) fn cite_given(&self, given: usize, places: &[Rc<Place>]) -> Citation {
        let (fixing, clues) = (&self.built.builder.givens[given], &self.built.builder.clues);
        let global = &self.program.globals[fixing.global];
        let node = global.declaration().and_then(|declaration| declaration.given.as_ref());
        let table = node.and_then(|node| self.machine().eval(node).ok());
        let clue =
            fixing.key.as_ref().and_then(|key| clues.find(table.as_ref().and_then(|table| table.table().ok()), key));
        let fact = places.iter().find_map(|place| Fact::given(place, fixing.variable, fixing.value));
        let says = fact.map_or_else(|| format!("{} is given", global.name), |fact| fact.to_string());
        self.citation(says, node.map_or(global.span, |node| node.span), clue, fixing.key.as_ref())
    }

    /// The first variable that was declared with no value to take, if there is one.
    pub(crate) fn cite_empty_domain(&self) -> Option<Citation> {
        let (global, key) = self.built.builder.empty_domain.as_ref()?;
        let global = &self.program.globals[*global];
        let name = answers::variable(&global.name, key.as_ref());
        let clue = key.as_ref().and_then(|key| self.built.builder.clues.near(key));
        Some(self.citation(format!("{name} has no value to take"), global.span, clue, key.as_ref()))
    }

    fn citation(&self, says: String, definition: Span, clue: Option<Span>, about: Option<&Value>) -> Citation {
        let locate = |span| {
            let (source, range) = self.sources.find(span);
            (source.clone(), range)
        };
        Citation {
            says,
            definition: locate(definition),
            clue: clue.map(locate),
            points: about.into_iter().flat_map(Value::points).map(Into::into).collect(),
        }
    }

    /// Each table that may be of clues, with the name of the rule's `each` that looks in it or runs over it.
    fn lookups<'r>(&self, rule: &'r Rule) -> Vec<(&'r Node, usize)> {
        let (mut lookups, mut nodes) = (Vec::new(), rule.nodes().collect::<Vec<_>>());
        nodes.reverse();
        while let Some(node) = nodes.pop() {
            if let (Op::For(Target::Slot(name)), [table]) | (Op::Subscript, [table, Node { op: Op::Local(name), .. }]) =
                (&node.op, &node.operands[..])
            {
                let may_be_clues = match table.op {
                    Op::Global(global) => matches!(self.program.globals[global].role, Role::Input),
                    Op::Local(slot) => slot < rule.names.len(),
                    _ => false,
                };
                lookups.extend((may_be_clues && *name < rule.names.len()).then_some((table, *name)));
            }
            nodes.extend(node.operands.iter().rev());
        }
        lookups
    }

    /// The tables of the input that `rule` names, itself or through `define`.
    fn tables_behind(&self, rule: &Rule) -> Vec<&Rc<Table>> {
        let (mut nodes, mut seen, mut tables) = (rule.nodes().collect::<Vec<_>>(), FxHashSet::default(), Vec::new());
        while let Some(node) = nodes.pop() {
            nodes.extend(&node.operands);
            if let Op::Global(global) | Op::Call(global, _) = node.op
                && seen.insert(global)
            {
                match &self.program.globals[global].role {
                    Role::Define(body) => nodes.push(body),
                    Role::Input => tables.extend(self.world.get(global).and_then(|value| value.table().ok())),
                    _ => {}
                }
            }
        }
        tables
    }

    /// The first clue that the current binding reads, or failing that one of `tables` at a point or a room that it names.
    fn clue_of(
        &self,
        lookups: &[(&Node, usize)],
        tables: &[&Rc<Table>],
        bound: &[Value],
        machine: &mut Machine,
    ) -> Option<Span> {
        let clues = &self.built.builder.clues;
        let read = |&(table, name): &(&Node, usize)| clues.entry(&machine.eval(table).ok()?, bound.get(name)?);
        let has_clue = |place: &&Value| {
            let first = place.points().next().map(Value::Point);
            first.is_some_and(|first| tables.iter().any(|table| table.get(&first).is_some()))
        };
        lookups.iter().find_map(read).or_else(|| bound.iter().filter(has_clue).find_map(|place| clues.near(place)))
    }
}
