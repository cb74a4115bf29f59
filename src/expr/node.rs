//! The inner nodes of an expression.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::{Expr, Tree};
use crate::kernel::Ranges;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Binary {
    Times,
    Quotient,
    Remainder,
    Power,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    /// `constant` plus each argument times its weight.
    Linear {
        weights: SmallVec<[i64; 4]>,
        constant: i64,
    },
    Binary(Binary),
    Abs,
    Min,
    Max,
    /// How many of the arguments, which are conditions, are true before the first that is false.
    Leading,
    /// The arguments are condition, value, condition, value and so on. At most one condition holds.
    Cases,
    /// The one comparison: the argument is defined and in the set. The ends of `i64` stand for no limit.
    Among(Ranges),
    Not,
    All,
    Any,
    Xor,
    /// Stands for an expression past the limits on depth or size. It is an error to post one.
    TooLarge,
}

impl Op {
    pub fn is_boolean(&self) -> bool {
        matches!(self, Self::Among(_) | Self::Not | Self::All | Self::Any | Self::Xor)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Node {
    hash: u64,
    /// The number of leaves, each shared one as often as it is used.
    pub size: u32,
    depth: u16,
    /// Whether it is sure to be defined.
    pub total: bool,
    /// Whether there is more in it than logic on Booleans.
    pub arithmetic: bool,
    /// Whether it holds a product, a division, a power or an absolute value, which prune poorly by bounds.
    pub nonlinear: bool,
    pub op: Op,
    pub args: SmallVec<[Expr; 4]>,
}

impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
        if let Op::Linear { constant, .. } = self.op {
            state.write_i64(constant);
        }
    }
}

impl Node {
    /// Keeps every walk of an expression well within a 2 MiB stack.
    pub const MAX_DEPTH: u16 = 600;
    pub const MAX_SIZE: u32 = 100_000_000;

    pub(super) fn new(op: Op) -> Self {
        let kind = std::mem::discriminant(&op);
        let hash = match &op {
            Op::Among(set) => FxBuildHasher.hash_one(set),
            Op::Binary(binary) => FxBuildHasher.hash_one((kind, binary)),
            _ => FxBuildHasher.hash_one(kind),
        };
        Self {
            hash,
            size: 0,
            depth: 1,
            total: !matches!(op, Op::Cases | Op::Binary(Binary::Quotient | Binary::Remainder | Binary::Power)),
            arithmetic: !matches!(op, Op::Not | Op::All | Op::Any | Op::Xor),
            nonlinear: matches!(op, Op::Binary(_) | Op::Abs),
            op,
            args: SmallVec::new(),
        }
    }

    pub(super) fn of(op: Op, args: impl IntoIterator<Item = Expr>) -> Expr {
        let mut node = Self::new(op);
        args.into_iter().for_each(|arg| node.push(arg));
        node.finish()
    }

    pub(super) fn push(&mut self, arg: Expr) {
        self.hash = FxBuildHasher.hash_one((self.hash, &arg));
        self.size = self.size.saturating_add(arg.node().map_or(1, |node| node.size));
        if let Some(node) = arg.node() {
            self.depth = self.depth.max(node.depth + 1);
            self.total &= node.total || self.op.is_boolean();
            self.arithmetic |= node.arithmetic;
            self.nonlinear |= node.nonlinear;
        }
        self.args.push(arg);
    }

    pub(super) fn push_weighted(&mut self, weight: i64, arg: Expr) {
        if let Op::Linear { weights, .. } = &mut self.op {
            weights.push(weight);
            self.hash ^= weight as u64;
        }
        self.push(arg);
    }

    pub(super) fn finish(self) -> Expr {
        // Its size makes whatever is built on it too large as well.
        let too_large = || Self { size: u32::MAX, ..Self::new(Op::TooLarge) };
        let fits = self.depth <= Self::MAX_DEPTH && self.size <= Self::MAX_SIZE;
        Expr(Tree::Node(Arc::new(if fits { self } else { too_large() })))
    }

    /// Whether it is a weighted sum of variables and nothing more.
    pub fn is_plain_sum(&self) -> bool {
        matches!(self.op, Op::Linear { .. }) && self.args.iter().all(|arg| arg.node().is_none())
    }

    /// The conditions and values of [`Op::Cases`].
    pub fn cases(&self) -> impl Iterator<Item = (&Expr, &Expr)> + Clone {
        self.args.chunks_exact(2).map(|case| (&case[0], &case[1]))
    }
}
