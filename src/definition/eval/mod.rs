//! Evaluating expressions, to build a model or to describe a solution of it.

mod builtin;
mod calls;
mod flood;
mod folds;
mod foresight;
mod functions;
mod geometry;
mod loops;
mod operations;
mod text;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::rc::Rc;

pub(super) use builtin::Builtin;
pub(super) use foresight::{MANY, Purpose};
pub(super) use loops::{Flow, GO_ON};

use super::budget::Budget;
use super::fault::{At, Result, fail};
use super::program::board::Board;
use super::program::globals::{BOARD, Globals, Role};
use super::program::variables::Builder;
use super::syntax::{Node, Op};
use super::value::{List, Value};
use crate::kernel::Limits;
use crate::model::Solution;

/// The values of the globals, each found the first time that it is needed.
pub(super) struct World {
    values: Vec<OnceCell<Value>>,
    board: OnceCell<Board>,
}

impl World {
    pub fn new(globals: &Globals) -> Self {
        Self { values: vec![OnceCell::new(); globals.len()], board: OnceCell::new() }
    }

    /// Gives a value to a global that has none yet.
    pub fn set(&self, global: usize, value: Value) {
        self.values[global].get_or_init(|| value);
    }

    pub fn get(&self, global: usize) -> Option<&Value> {
        self.values[global].get()
    }
}

pub(super) struct Machine<'a> {
    pub globals: &'a Globals,
    world: &'a World,
    /// A solution, and the world of those globals that vary with it.
    solved: Option<(&'a Solution, &'a World)>,
    /// The local names of each call that is under way. The current call's start at `base`.
    stack: Vec<Value>,
    base: usize,
    pub budget: Budget,
    pub builder: Builder,
}

impl<'a> Machine<'a> {
    pub fn new(globals: &'a Globals, world: &'a World, limits: Limits) -> Self {
        Self::with_budget(globals, world, Budget::new(limits, 0))
    }

    pub fn with_budget(globals: &'a Globals, world: &'a World, budget: Budget) -> Self {
        Self { globals, world, solved: None, stack: Vec::new(), base: 0, budget, builder: Builder::default() }
    }

    /// Makes every variable the constant that it is in `solution`. `scratch` is a new world.
    pub fn take_solution(&mut self, solution: &'a Solution, scratch: &'a World) {
        self.solved = Some((solution, scratch));
        self.stack.iter_mut().for_each(|local| *local = local.in_solution(solution).unwrap_or_default());
    }

    pub fn world(&self) -> &'a World {
        self.world
    }

    /// The outermost local names, which a failed evaluation leaves as they were.
    pub fn locals(&self) -> &[Value] {
        &self.stack
    }

    /// Puts back what [`locals`](Self::locals) once gave.
    pub fn set_locals(&mut self, locals: &[Value]) {
        self.stack = locals.into();
    }

    #[inline]
    pub fn eval(&mut self, node: &Node) -> Result<Value> {
        match node.op {
            Op::Local(slot) => Ok(self.stack[self.base + slot].clone()),
            Op::Int(value) => Ok(Value::Int(value)),
            Op::Point(point) => Ok(Value::Point(point)),
            _ => self.eval_operation(node).at(node.span),
        }
    }

    /// As [`eval`](Self::eval), without copying a global.
    #[inline]
    fn operand(&mut self, node: &Node) -> Result<Cow<'a, Value>> {
        match node.op {
            Op::Global(global) => self.global(global).map(Cow::Borrowed).at(node.span),
            _ => self.eval(node).map(Cow::Owned),
        }
    }

    /// Applies `operation` to two operands, copying neither if it has a name.
    #[inline]
    fn with_operands<T>(
        &mut self,
        nodes: [&Node; 2],
        operation: impl FnOnce(&Value, &Value, &mut Budget) -> Result<T>,
    ) -> Result<T> {
        let (first, second);
        let (a, b) = match (&nodes[0].op, &nodes[1].op) {
            (Op::Local(a), Op::Local(b)) => (&self.stack[self.base + a], &self.stack[self.base + b]),
            (Op::Local(a), _) => {
                second = self.operand(nodes[1])?;
                (&self.stack[self.base + a], &*second)
            }
            (_, Op::Local(b)) => {
                first = self.operand(nodes[0])?;
                (&*first, &self.stack[self.base + b])
            }
            _ => {
                (first, second) = (self.operand(nodes[0])?, self.operand(nodes[1])?);
                (&*first, &*second)
            }
        };
        operation(a, b, &mut self.budget)
    }

    pub fn int(&mut self, node: &Node) -> Result<i64> {
        self.eval(node)?.int().at(node.span)
    }

    pub fn size(&mut self, node: &Node) -> Result<usize> {
        self.eval(node)?.size().at(node.span)
    }

    /// The items of a list, or the keys of a table, none of which may depend on variables.
    pub fn constant_items(&mut self, node: &Node) -> Result<Rc<List>> {
        let items = self.eval(node)?.item_list().at(node.span)?;
        Value::List(items.clone()).constant().map(|_| items).at(node.span)
    }

    #[inline]
    pub fn global(&mut self, global: usize) -> Result<&'a Value> {
        let world = match self.solved {
            Some((_, scratch)) if self.globals[global].varies => scratch,
            _ => self.world,
        };
        match world.get(global) {
            Some(value) => Ok(value),
            None => self.find_global(global).map(|value| world.values[global].get_or_init(|| value)),
        }
    }

    #[inline(never)]
    fn find_global(&mut self, slot: usize) -> Result<Value> {
        let global = &self.globals[slot];
        let value = self.in_frame(self.stack.len(), |machine| match (&global.role, machine.solved) {
            (Role::Define(node), _) => machine.eval(node),
            (Role::BoardPart(part), _) => machine.board()?.part(*part, global.span),
            (Role::Variables(declaration), None) => declaration.create(slot, machine).at(global.span),
            (Role::Variables(declaration), Some((solution, _))) => declaration.read(machine.world.get(slot), solution),
            _ => fail!("`{}` is needed before it has been read from the instance", global.name),
        })?;
        if let Value::Text(_) | Value::Shape(_) = value {
            self.budget.hold(value.extent());
        }
        Ok(value)
    }

    /// Runs `evaluate` with the local names that start at `base`, and then drops them.
    #[inline]
    fn in_frame<T>(&mut self, base: usize, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.base, base);
        let result = evaluate(self);
        self.stack.truncate(base);
        self.base = outer;
        result
    }

    #[inline]
    pub fn board(&mut self) -> Result<&'a Board> {
        if let Some(board) = self.world.board.get() {
            return Ok(board);
        }
        let Some(layout) = self.globals.layout() else { fail!("this needs a `board`") };
        let board = self.in_frame(self.stack.len(), |machine| layout.build(machine)).at(self.globals[BOARD].span)?;
        self.budget.spend(board.cells.len())?;
        Ok(self.world.board.get_or_init(|| board))
    }

    pub fn board_if_any(&mut self) -> Result<Option<&'a Board>> {
        self.globals.layout().map(|_| self.board()).transpose()
    }
}
