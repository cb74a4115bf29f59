//! Expressions: from the strings of a definition to trees whose names are resolved to slots.

mod habits;
mod lexer;
mod parser;
mod scope;
mod template;

use std::sync::Arc;

pub(super) use lexer::is_name;
pub(super) use scope::{Scope, Signature};
pub(super) use template::{Piece, Style, Template};

use super::eval::Builtin;
use super::fault::Span;
use super::plugin::Function;
use super::value::{Comparison, Operator, Point};

pub(super) struct Node {
    pub op: Op,
    pub operands: Vec<Node>,
    pub span: Span,
    /// The lowest slot of a local name that is bound outside this node and read within it.
    outermost_local: Option<u32>,
}

pub(super) enum Op {
    None,
    Bool(bool),
    Int(i64),
    Text(Arc<str>),
    Point(Point),
    Local(usize),
    Global(usize),
    List,
    /// Keys and values in turn.
    Table(Mentions),
    /// Clauses, then the item.
    ListFor,
    /// Clauses, then the key and the value.
    TableFor(Mentions),
    /// The clause `for target in operand`.
    For(Target),
    /// The clause `if operand`.
    Filter,
    Negate,
    Not,
    Row,
    Col,
    /// One operator between each operand and the next, so that a long chain stays flat.
    Arithmetic(Vec<Operator>),
    Compare(Vec<Comparison>),
    And,
    Or,
    /// The value if true, the condition, the value if false.
    If,
    Subscript,
    /// The base, the start, the end and the step.
    Slice,
    /// A function of the definition.
    Call(usize, Slots),
    Builtin(&'static Builtin, Slots),
    Plugin(Arc<Function>, Slots),
}

/// How many slots the local names around a call and in its arguments take. The arguments go above them.
#[derive(Clone, Copy)]
pub(super) struct Slots(pub usize);

/// The globals that a table is made from. If one depends on variables, so does the table, even
/// where its values have turned out constant.
pub(super) struct Mentions(pub Vec<usize>);

/// What a `for` binds.
pub(super) enum Target {
    Slot(usize),
    Unpack(Vec<Target>, Span),
}

/// A place where an expression needs a global, and how deep evaluation is by then.
#[derive(Clone, Copy)]
pub(super) struct Use {
    pub global: usize,
    pub span: Span,
    pub depth: usize,
}

impl Node {
    pub fn leaf(op: Op, span: Span) -> Self {
        let outermost_local = if let Op::Local(slot) = op { Some(slot as u32) } else { None };
        Self { op, operands: Vec::new(), span, outermost_local }
    }

    pub fn new(op: Op, operands: Vec<Self>, span: Span) -> Self {
        let outermost_local = operands.iter().filter_map(|operand| operand.outermost_local).min();
        Self { op, operands, span, outermost_local }
    }

    /// Adds the globals that this node needs to `uses`, and gives the depth that it reaches by itself.
    pub fn find_uses(&self, depth: usize, uses: &mut Vec<Use>) -> usize {
        match self.op {
            Op::Global(global) | Op::Call(global, _) => uses.push(Use { global, span: self.span, depth }),
            Op::Builtin(builtin, _) if builtin.needs_board() => {
                uses.push(Use { global: super::program::globals::BOARD, span: self.span, depth });
            }
            _ => {}
        }
        // Each clause is evaluated inside the ones before it.
        let nests = matches!(self.op, Op::ListFor | Op::TableFor(_));
        let inner = |position: usize| depth + 1 + if nests { position } else { 0 };
        let depths = self.operands.iter().enumerate().map(|(position, node)| node.find_uses(inner(position), uses));
        depths.max().unwrap_or(depth)
    }
}
