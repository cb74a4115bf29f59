//! Resolving names, and lifting out of loops what does not change within them.

use rustc_hash::FxHashMap;

use super::parser::Parser;
use super::{Mentions, Node, Op, Slots};
use crate::definition::eval::Builtin;
use crate::definition::fault::{At, Fault, Result, Span, fail};
use crate::definition::file::tree::{Data, Ron, Text};
use crate::definition::limits::TEXT_BYTES;
use crate::definition::phrases::{counted, quoted};
use crate::definition::program::board::Part;
use crate::definition::program::globals::{Globals, Role};
use crate::definition::value::Point;

const STEPS: [(&str, Point); 4] = [("N", Point::NORTH), ("E", Point::EAST), ("S", Point::SOUTH), ("W", Point::WEST)];

/// The names that an expression can see. A local's slot is its position.
pub(in crate::definition) struct Scope<'g> {
    pub globals: &'g mut Globals,
    locals: Vec<String>,
    most_locals: usize,
}

/// A name, and its parameters if it is a function's.
pub(in crate::definition) type Signature = (String, Option<Vec<(String, Span)>>);

impl<'g> Scope<'g> {
    pub fn new(globals: &'g mut Globals) -> Self {
        Self { globals, locals: Vec::new(), most_locals: 0 }
    }

    pub fn into_locals(self) -> Vec<String> {
        self.locals
    }

    /// An argument: a RON literal whose strings are expressions.
    pub fn expression(&mut self, ron: &Ron) -> Result<Node> {
        let node = self.literal(ron, &mut |scope, text| {
            let mut parser = Parser::new(scope, text, &text.text)?;
            let node = parser.expression()?;
            parser.finish().map(|()| node)
        })?;
        Ok(self.hoist_if_repeated(node))
    }

    pub fn optional(&mut self, ron: Option<&Ron>) -> Result<Option<Node>> {
        ron.map(|ron| self.expression(ron)).transpose()
    }

    /// A RON literal whose strings are text.
    pub fn data(&mut self, ron: &Ron) -> Result<Node> {
        self.literal(ron, &mut |_, text| {
            let span = text.span(0..text.text.len());
            TEXT_BYTES.check(text.text.len()).map(|_| Node::leaf(Op::Text((*text.text).into()), span)).at(span)
        })
    }

    fn literal(&mut self, ron: &Ron, string: &mut dyn FnMut(&mut Self, &Text) -> Result<Node>) -> Result<Node> {
        let mut all = |items: &mut dyn Iterator<Item = &Ron>| items.map(|item| self.literal(item, string)).collect();
        let (op, operands): (Op, Result<Vec<Node>>) = match &ron.data {
            Data::Text(text) => return string(self, text),
            Data::Bool(value) => (Op::Bool(*value), Ok(Vec::new())),
            Data::Int(value) => (Op::Int(*value), Ok(Vec::new())),
            Data::List(items) => (Op::List, all(&mut items.iter())),
            Data::Map(entries) => {
                check_distinct_keys(entries)?;
                let operands = all(&mut entries.iter().flat_map(|(key, value)| [key, value]))?;
                (Op::Table(Mentions::of(&operands)), Ok(operands))
            }
            Data::Struct(name, items) if name.text == "None" && items.is_empty() => (Op::None, Ok(Vec::new())),
            Data::Struct(name, items) if name.text.is_empty() && items.iter().all(|(name, _)| name.is_none()) => {
                (Op::List, all(&mut items.iter().map(|(_, item)| item)))
            }
            Data::Struct(..) => {
                return Err(ron.expected("a number, a string, a list or a map").help("put it in double quotes"));
            }
        };
        Ok(self.combine(op, operands?, ron.span))
    }

    /// Comprehension clauses, whose names stay bound.
    pub fn clauses(&mut self, ron: &Ron) -> Result<Vec<Node>> {
        let text = ron.text()?;
        let mut parser = Parser::new(self, text, &text.text)?;
        parser.eat("for");
        let clauses = parser.clauses()?;
        parser.finish().map(|()| clauses)
    }

    /// Whether `ron` is written as clauses, `k in ...`.
    pub fn has_clauses(&mut self, ron: &Ron) -> Result<bool> {
        let Data::Text(text) = &ron.data else { return Ok(false) };
        Ok(Parser::new(self, text, &text.text)?.is_at_clause())
    }

    pub fn signature(&mut self, ron: &Ron) -> Result<Signature> {
        let text = ron.text()?;
        Parser::new(self, text, &text.text)?.signature()
    }

    pub fn bind(&mut self, names: &[(impl AsRef<str>, Span)]) -> Result<()> {
        let outer = self.locals.len();
        for (name, span) in names {
            let name = name.as_ref();
            if name != "_" && self.locals[outer..].iter().any(|other| other == name) {
                fail!(at * span, "{} is bound twice", quoted(name));
            }
            self.locals.push(name.into());
        }
        self.most_locals = self.most_locals.max(self.locals.len());
        Ok(())
    }

    pub fn local_count(&self) -> usize {
        self.locals.len()
    }

    pub(super) fn forget_locals(&mut self, kept: usize) {
        self.locals.truncate(kept);
    }

    /// The value called `name`.
    pub fn value(&mut self, name: &str, span: Span) -> Result<Node> {
        let op = if let Some(slot) = self.locals.iter().rposition(|local| local == name) {
            Op::Local(slot)
        } else if let Some(global) = self.globals.find(name).filter(|&global| self.globals[global].arity.is_none()) {
            Op::Global(global)
        } else if let Some(&(_, step)) = STEPS.iter().find(|(other, _)| *other == name) {
            Op::Point(step)
        } else if let Some(part) = self.board_value(name, span) {
            return Ok(part);
        } else if self.globals.find(name).is_some()
            || Builtin::named(name).is_some()
            || self.globals.plugin(name).is_some()
        {
            fail!(at span, "`{name}` is a function; call it, as in `{name}(...)`");
        } else {
            let built_in = STEPS.iter().map(|step| step.0).chain(Part::ALL.iter().map(|part| part.0));
            let known = self.locals.iter().rev().map(String::as_str).chain(self.globals.names(false));
            return Err(Fault::unknown("name", name, known.chain(built_in).chain(["true", "false", "none"])).at(span));
        };
        Ok(Node::leaf(op, span))
    }

    /// The part of the board called `name`, even if the definition has a name of its own like that.
    pub fn board_value(&mut self, name: &str, span: Span) -> Option<Node> {
        let &(name, part) = Part::ALL.iter().find(|(other, _)| *other == name)?;
        Some(Node::leaf(Op::Global(self.globals.board_part(name, part, span)), span))
    }

    /// A call of the function `name` with `given` arguments.
    pub(super) fn function(&mut self, name: &str, given: usize) -> Result<Op> {
        let defined = self.globals.find(name).and_then(|global| Some((global, self.globals[global].arity?)));
        if let (None, Some(plugin)) = (defined, self.globals.plugin(name)) {
            if plugin.arity != given {
                fail!("`{name}` takes {}, not {given}", counted(plugin.arity, "argument"));
            }
            return Ok(Op::Plugin(plugin.clone(), Slots(self.most_locals)));
        }
        match (defined, Builtin::named(name)) {
            (Some((global, arity)), _) if arity == given => Ok(Op::Call(global, Slots(self.most_locals))),
            (Some((global, arity)), _) => {
                let fault = Fault::new(format!("`{name}` takes {}, not {given}", counted(arity, "argument")));
                Err(fault.label(self.globals[global].span, "defined here"))
            }
            (None, Some(builtin)) if builtin.takes(given) => Ok(Op::Builtin(builtin, Slots(self.most_locals))),
            (None, Some(builtin)) => Err(Fault::new(format!("`{name}` does not take {}", counted(given, "argument")))
                .help(format!("it is called as `{name}({})`", builtin.parameters))),
            (None, None) if self.value(name, Span::default()).is_ok() => {
                Err(Fault::new(format!("`{name}` is not a function")).help(format!("to index it, write `{name}[...]`")))
            }
            (None, None) => {
                let known = self.globals.names(true).chain(Builtin::all().map(|builtin| builtin.name));
                let known = known.chain(self.globals.plugins.iter().map(|plugin| &*plugin.name));
                Err(super::habits::advise(Fault::unknown("function", name, known), name))
            }
        }
    }

    /// A node over `operands`. If it reads local names, the operands that do not are evaluated only once.
    pub(super) fn combine(&mut self, op: Op, operands: Vec<Node>, span: Span) -> Node {
        let mut node = Node::new(op, operands, span);
        if node.outermost_local.is_some() {
            node.operands = node.operands.into_iter().map(|operand| self.hoist_if_repeated(operand)).collect();
        }
        node
    }

    /// Makes `node` a global of its own if it stands where local names are bound, and reads none of them.
    pub(super) fn hoist_if_repeated(&mut self, node: Node) -> Node {
        let is_leaf = node.operands.is_empty() && !matches!(node.op, Op::Call(..));
        if self.locals.is_empty() || node.outermost_local.is_some() || is_leaf {
            return node;
        }
        let span = node.span;
        Node::leaf(Op::Global(self.globals.add_unnamed(span, Role::Define(node))), span)
    }
}

fn check_distinct_keys(entries: &[(Ron, Ron)]) -> Result<()> {
    let mut seen = FxHashMap::default();
    for (key, _) in entries {
        let identity = match &key.data {
            Data::Int(number) => Ok(*number),
            Data::Text(text) => Err(&*text.text),
            _ => continue,
        };
        if let Some(first) = seen.insert(identity, key.span) {
            return Err(Fault::new("this key is given twice").at(key.span).label(first, "first given here"));
        }
    }
    Ok(())
}
