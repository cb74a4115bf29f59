//! The values of the expression language, and the operations on them.

mod addresses;
mod arithmetic;
mod choice;
mod compare;
mod items;
mod list;
mod point;
mod show;
mod subscript;
mod table;

use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

pub(super) use arithmetic::Operator;
pub(super) use choice::Choice;
pub(super) use compare::Comparison;
pub(super) use items::{Items, Range};
pub(super) use list::{Growing, List, ListItems};
pub(super) use point::{Frame, Point, Points, Shape};
pub(super) use table::{Absent, Table};

use super::budget;
use super::fault::{Fault, Result};
use crate::expr::Expr;

/// About what a node of an [`Expr`] takes.
const NODE_BYTES: usize = 192;

/// A range that is longer than this is hashed in one step, and so has to be the list that equals it.
const LONGEST_SPELLED: usize = 8;

/// Equality and hashing are by structure, except that a Boolean is its number, a range its list,
/// and a point the list of its row and column.
#[derive(Clone, Default)]
// A tag that fills its word is never copied in pieces, which would stall the processor at each move.
#[repr(u64)]
pub(super) enum Value {
    #[default]
    None,
    Bool(bool),
    Int(i64),
    Point(Point),
    /// The shape of two points, which is common enough to keep off the heap.
    Edge([Point; 2]),
    Text(Arc<str>),
    /// Never of two points.
    Shape(Rc<Shape>),
    List(Rc<List>),
    Range(Rc<Range>),
    Table(Rc<Table>),
    /// A number or Boolean that depends on variables. Never a constant.
    Expr(Expr),
    Choice(Rc<Choice>),
}

impl Value {
    #[inline]
    pub fn as_int(&self) -> Option<i64> {
        match *self {
            Self::Int(value) => Some(value),
            Self::Bool(value) => Some(value.into()),
            _ => None,
        }
    }

    #[inline]
    pub fn int(&self) -> Result<i64> {
        self.as_int().ok_or_else(|| self.expected_constant("a number"))
    }

    /// A number that counts something.
    pub fn size(&self) -> Result<usize> {
        usize::try_from(self.int()?).map_err(|_| self.expected("a number that is not negative"))
    }

    #[inline]
    pub fn as_point(&self) -> Option<Point> {
        if let Self::Point(point) = *self { Some(point) } else { None }
    }

    /// A point, or the point that two numbers such as `(2, 3)` stand for.
    #[inline]
    pub fn as_coordinates(&self) -> Option<Point> {
        match self {
            Self::Point(point) => Some(*point),
            Self::List(_) | Self::Range(_) => {
                let mut items = self.items().ok().filter(|items| items.len() == 2)?;
                Point::new(items.next()?.as_int()?, items.next()?.as_int()?).ok()
            }
            _ => None,
        }
    }

    #[inline]
    pub fn point(&self) -> Result<Point> {
        self.as_coordinates().ok_or_else(|| self.expected_constant("a point"))
    }

    /// The ends of an edge, or the items of a list of two.
    #[inline]
    pub fn pair(&self) -> Result<[Self; 2]> {
        match self {
            Self::Edge(ends) => Ok(ends.map(Self::Point)),
            Self::List(list) if list.len() == 2 => Ok([0, 1].map(|end| list.items()[end].clone())),
            _ => Err(self.expected("a pair")),
        }
    }

    pub fn text(&self) -> Result<&str> {
        match self {
            Self::Text(text) => Ok(text),
            _ => Err(self.expected_constant("text")),
        }
    }

    pub fn table(&self) -> Result<&Rc<Table>> {
        match self {
            Self::Table(table) => Ok(table),
            _ => Err(self.expected("a table")),
        }
    }

    /// The points of a shape or an edge.
    #[inline]
    pub fn as_shape(&self) -> Option<&[Point]> {
        match self {
            Self::Edge(ends) => Some(ends),
            Self::Shape(shape) => Some(shape.points()),
            _ => None,
        }
    }

    #[inline]
    pub fn is_variable(&self) -> bool {
        matches!(self, Self::Expr(_) | Self::Choice(_))
    }

    /// Whether there is no variable anywhere in it.
    #[inline]
    pub fn is_constant(&self) -> bool {
        match self {
            Self::List(list) => list.bulk().constant,
            Self::Table(table) => table.values().bulk().constant,
            _ => !self.is_variable(),
        }
    }

    pub fn constant(&self) -> Result<&Self> {
        if self.is_constant() { Ok(self) } else { Err(self.expected("a constant")) }
    }

    #[inline]
    pub fn is_number(&self) -> bool {
        match self {
            Self::Bool(_) | Self::Int(_) | Self::Expr(_) => true,
            Self::Choice(choice) => choice.is_number(),
            _ => false,
        }
    }

    /// The value as a term of a constraint.
    #[inline]
    pub fn expr(&self) -> Result<Expr> {
        match self {
            Self::Expr(expr) => Ok(expr.clone()),
            Self::Bool(value) => Ok((*value).into()),
            Self::Int(value) => Ok((*value).into()),
            Self::Choice(choice) => choice.expr(),
            _ => Err(self.expected("a number")),
        }
    }

    /// The value as a test: `Bool`, or a Boolean `Expr`.
    #[inline]
    pub fn truth(&self) -> Result<Self> {
        Ok(match self {
            Self::Bool(value) => Self::Bool(*value),
            Self::Expr(expr) => expr.clone().truth().into(),
            Self::None => Self::Bool(false),
            Self::Int(value) => Self::Bool(*value != 0),
            Self::Point(_) => Self::Bool(true),
            Self::Choice(choice) => choice.test(Self::truth)?,
            _ if self.is_constant() && !matches!(self, Self::Table(_)) => Self::Bool(self.items()?.next().is_some()),
            _ => return Err(self.expected("a condition").help("use `any(...)` or `all(...)`")),
        })
    }

    /// The value as a test that has to be decided now.
    #[inline]
    pub fn is_true(&self) -> Result<bool> {
        match self.truth()? {
            Self::Bool(value) => Ok(value),
            other => Err(other.expected("a constant condition")),
        }
    }

    /// The value as a test in a constraint.
    #[inline]
    pub fn condition(&self) -> Result<Expr> {
        match self {
            Self::Expr(expr) => Ok(expr.clone().truth()),
            _ => self.truth()?.expr(),
        }
    }

    #[inline]
    pub fn not(&self) -> Result<Self> {
        match self {
            Self::Bool(value) => Ok(Self::Bool(!value)),
            Self::Expr(expr) => Ok((!expr.clone()).into()),
            Self::Table(table) => table.map(Self::not),
            _ => self.truth()?.not(),
        }
    }

    /// Counts the memory of a value that has just been made. What depends on variables most often ends up in the model.
    #[inline]
    pub fn hold(&self) {
        match self {
            Self::Expr(expr) if expr.as_variable().is_none() => {
                budget::hold(NODE_BYTES + self.extent() * size_of::<Self>())
            }
            Self::Choice(_) => budget::hold(self.extent() * size_of::<Self>()),
            _ => {}
        }
    }

    /// Charges for one of the many values that a single step makes.
    #[inline]
    fn charged(self) -> Result<Self> {
        self.hold();
        if let Self::Text(_) | Self::Shape(_) = self {
            budget::hold(self.extent());
        }
        budget::poll(self.extent()).map(|()| self)
    }

    #[cold]
    pub fn expected(&self, wanted: &str) -> Fault {
        let fault = Fault::new(format!("expected {wanted}, found {}", self.describe()));
        match self {
            Self::None => fault.help("a missing clue is `none`; test for it first, as in `c in clue`"),
            _ => fault,
        }
    }

    #[cold]
    fn expected_constant(&self, wanted: &str) -> Fault {
        if self.is_variable() { self.expected(&format!("{wanted} that is constant")) } else { self.expected(wanted) }
    }
}

impl From<Expr> for Value {
    #[inline]
    fn from(expr: Expr) -> Self {
        match expr.as_constant() {
            Some(value) if expr.is_boolean() => Self::Bool(value != 0),
            Some(value) => Self::Int(value),
            None => Self::Expr(expr),
        }
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Int(count as i64)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<char> for Value {
    fn from(c: char) -> Self {
        Self::from(&*c.encode_utf8(&mut [0; 4]))
    }
}

impl From<List> for Value {
    fn from(list: List) -> Self {
        Self::List(Rc::new(list))
    }
}

impl From<Table> for Value {
    fn from(table: Table) -> Self {
        Self::Table(Rc::new(table))
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        List::from_iter(items).into()
    }
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Point(a), Self::Point(b)) => a == b,
            (Self::Bool(_) | Self::Int(_), _) => self.as_int() == other.as_int(),
            (Self::Point(point), other) | (other, Self::Point(point)) => other.as_coordinates() == Some(*point),
            (Self::None, Self::None) => true,
            (Self::Edge(a), Self::Edge(b)) => a == b,
            (Self::Text(a), Self::Text(b)) => Arc::ptr_eq(a, b) || a == b,
            (Self::Shape(a), Self::Shape(b)) => a == b,
            (Self::List(a), Self::List(b)) => Rc::ptr_eq(a, b) || a.walked() == b.walked(),
            (Self::Range(a), Self::Range(b)) => a == b,
            (Self::List(list), Self::Range(range)) | (Self::Range(range), Self::List(list)) => {
                list.walked().iter().cloned().eq(range.items())
            }
            (Self::Table(a), Self::Table(b)) => {
                a.keys().walked() == b.keys().walked() && a.values().items() == b.values().items()
            }
            (Self::Expr(a), Self::Expr(b)) => a == b,
            (Self::Choice(a), Self::Choice(b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::None => {}
            Self::Bool(_) | Self::Int(_) => self.as_int().hash(state),
            Self::Point(point) => point.coordinates().iter().for_each(|item| item.hash(state)),
            Self::Edge(ends) => ends.hash(state),
            Self::Text(text) => {
                budget::note(text.len() / size_of::<Self>());
                text.hash(state);
            }
            Self::Shape(shape) => shape.digest().hash(state),
            Self::List(list) => match (list.len() > LONGEST_SPELLED).then(|| Range::of(list.walked())).flatten() {
                Some(range) => range.hash(state),
                None => list.walked().iter().for_each(|item| item.hash(state)),
            },
            Self::Range(range) if range.items().len() > LONGEST_SPELLED => range.hash(state),
            Self::Range(range) => range.items().for_each(|item| item.hash(state)),
            Self::Table(table) => (table.keys().walked(), table.values().items()).hash(state),
            Self::Expr(expr) => expr.hash(state),
            Self::Choice(choice) => Rc::as_ptr(choice).hash(state),
        }
    }
}
