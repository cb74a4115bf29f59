//! The random arguments of one constraint under test.
//!
//! Everything is made from a tape of choices, in which 0 is the simplest. So a case shrinks by
//! shrinking its tape, with no help from the code that reads it.

use std::fmt::Write;
use std::ops::RangeInclusive;

use fastrand::Rng;

use crate::graph::Graph;
use crate::kernel::{BoolVar, Form, IntVar, State, Variable};
use crate::model::Model;

/// Past this many assignments, new variables have one value, so that brute force stays quick.
const MOST_ASSIGNMENTS: u64 = 2048;

/// Makes the arguments of a constraint, for [`check`](super::check).
///
/// A variable is now and then a constant, an earlier one again, or a view of one, as it may be in a real model.
pub struct Case {
    pub(super) model: Model,
    tape: Vec<u64>,
    position: usize,
    /// Writes the tape. Without it, 0 follows the end.
    rng: Option<Rng>,
    /// If not, a copy of the earlier variable takes the place of each repeat.
    may_repeat: bool,
    assignments: u64,
    /// A value of the latest integer variable.
    latest: Option<i64>,
    numbers: Vec<i64>,
    graphs: Vec<Graph>,
}

impl Case {
    /// A number in `range`.
    ///
    /// # Panics
    /// If `range` is empty, here and in the other methods.
    pub fn number(&mut self, range: RangeInclusive<i64>) -> i64 {
        let number = self.pick(range);
        self.numbers.push(number);
        number
    }

    /// A list of what `make` makes, with one of these lengths.
    pub fn list<T>(&mut self, lengths: RangeInclusive<usize>, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        assert!(!lengths.is_empty(), "the range {lengths:?} is empty");
        let mut items = Vec::new();
        // A choice before each item, so that shrinking can cut one out. The odds make all lengths as likely.
        while items.len() < *lengths.start() || self.choose((lengths.end() - items.len()) as u64) > 0 {
            items.push(make(self));
        }
        items
    }

    /// A variable with a few values, all in `range`.
    pub fn int(&mut self, range: RangeInclusive<i64>) -> IntVar {
        assert!(!range.is_empty(), "the range {range:?} is empty");
        let view = match self.choose(15) {
            12 => Some(IntVar::constant(self.pick(range.clone()))),
            13 => self.earlier(),
            14 => self.earlier().and_then(|x| x.shifted(self.pick(-2..=2))),
            15 => Some(self.bool().view()),
            _ => None,
        };
        let store = &self.model.store;
        view.filter(|&x| range.contains(&store.min(x)) && range.contains(&store.max(x))).unwrap_or_else(|| {
            // Mostly close to the variable before, since that is where a constraint's edge cases lie.
            let first = match (self.choose(3) < 3).then_some(self.latest).flatten() {
                Some(latest) => latest.saturating_add(self.pick(-3..=3)).clamp(*range.start(), *range.end()),
                None => self.pick(range.clone()),
            };
            self.latest = Some(first);
            let near = first.saturating_sub(4).max(*range.start())..=first.saturating_add(4).min(*range.end());
            let mut values = self.list(0..=7, |case| {
                let is_far = case.choose(7) == 7;
                case.pick(if is_far { range.clone() } else { near.clone() })
            });
            values.insert(0, first);
            self.declare(values)
        })
    }

    /// A list of [`int`](Self::int)s.
    pub fn ints(&mut self, lengths: RangeInclusive<usize>, range: RangeInclusive<i64>) -> Vec<IntVar> {
        self.list(lengths, |case| case.int(range.clone()))
    }

    /// A Boolean variable.
    pub fn bool(&mut self) -> BoolVar {
        let view = match self.choose(15) {
            13 => Some(BoolVar::constant(self.choose(1) == 1)),
            14 | 15 => self.earlier().and_then(|x| {
                let value = self.pick(self.model.store.min(x)..=self.model.store.max(x));
                Some(x.word()?.equals(value))
            }),
            _ => None,
        };
        view.unwrap_or_else(|| {
            let first = self.choose(1) as i64;
            self.declare(vec![first, 1 - first]).equals(1).as_literal().expect("a test of a small variable is a view")
        })
    }

    /// A list of [`bool`](Self::bool)s.
    pub fn bools(&mut self, lengths: RangeInclusive<usize>) -> Vec<BoolVar> {
        self.list(lengths, Self::bool)
    }

    /// A grid, or any graph: it may have parallel edges, and edges from a node to itself.
    pub fn graph(&mut self, most_nodes: usize) -> Graph {
        let nodes = self.choose(most_nodes as u64) as usize;
        let graph = if nodes > 0 && self.choose(1) == 1 {
            let node = |case: &mut Self| case.choose(nodes as u64 - 1) as usize;
            Graph::new(nodes, self.list(0..=nodes * 3 / 2, |case| (node(case), node(case))))
        } else {
            let rows = 1 + self.choose(nodes.isqrt().saturating_sub(1) as u64) as usize;
            Graph::grid(rows, nodes / rows)
        };
        self.graphs.push(graph.clone());
        graph
    }
}

impl Case {
    pub(super) fn random(seed: u64) -> Self {
        Self { rng: Some(Rng::with_seed(seed)), ..Self::replay(&[], true) }
    }

    pub(super) fn replay(tape: &[u64], may_repeat: bool) -> Self {
        let (model, tape, numbers, graphs) = (Model::new(), tape.into(), Vec::new(), Vec::new());
        Self { model, tape, position: 0, rng: None, may_repeat, assignments: 1, latest: None, numbers, graphs }
    }

    /// The choices so far.
    pub(super) fn tape(&self) -> &[u64] {
        &self.tape[..self.position]
    }

    /// The next choice, from 0 to `most`.
    pub(super) fn choose(&mut self, most: u64) -> u64 {
        if self.position == self.tape.len() {
            self.tape.push(self.rng.as_mut().map_or(0, |rng| rng.u64(..=most)));
        }
        let choice = &mut self.tape[self.position];
        self.position += 1;
        *choice = most.min(*choice);
        *choice
    }

    /// The choices run up from the number nearest 0, and then down from it.
    fn pick(&mut self, range: RangeInclusive<i64>) -> i64 {
        assert!(!range.is_empty(), "the range {range:?} is empty");
        let (low, high) = range.into_inner();
        let (simplest, choice) = (0.clamp(low, high), self.choose(high.abs_diff(low)));
        match choice.checked_sub(high.abs_diff(simplest)) {
            Some(below @ 1..) => simplest.wrapping_sub_unsigned(below),
            _ => simplest.wrapping_add_unsigned(choice),
        }
    }

    fn declare(&mut self, mut values: Vec<i64>) -> IntVar {
        values.truncate((MOST_ASSIGNMENTS / self.assignments).max(1) as usize);
        let x = self.model.int(values);
        self.assignments *= self.model.store.size(x);
        x
    }

    fn earlier(&mut self) -> Option<IntVar> {
        let last = self.model.variables.len().checked_sub(1)?;
        let index = self.choose(last as u64) as usize;
        let x = self.model.variables[index];
        Some(if self.may_repeat { x } else { self.model.int(self.model.store.values(x).collect::<Vec<_>>()) })
    }

    /// The case of a model with one constraint, a line for each part.
    pub(super) fn describe(&self) -> String {
        let store = &self.model.store;
        let domains =
            self.model.variables.iter().map(|&x| format!("{} in {:?}", self.name(x), Vec::from_iter(store.values(x))));
        let guarded = &self.model.constraints[0];
        let scope = guarded.constraint.scope().into_iter().map(|x| self.name(x));
        let guard = guarded.guard.as_variable().filter(|guard| guard.as_constant() != Some(1));
        let graphs = self
            .graphs
            .iter()
            .map(|graph| format!("{} nodes, edges {:?}", graph.node_count(), Vec::from_iter(graph.edges())));
        let parts: [(&str, Vec<String>); 5] = [
            ("variables", domains.collect()),
            ("scope", scope.collect()),
            ("numbers", self.numbers.iter().map(i64::to_string).collect()),
            ("graphs", graphs.collect()),
            ("when", guard.into_iter().map(|x| self.name(x)).collect()),
        ];
        let mut text = String::new();
        for (title, items) in parts.into_iter().filter(|(title, items)| *title == "scope" || !items.is_empty()) {
            // Writing to a string cannot fail.
            _ = writeln!(text, "  {title}: {}", if items.is_empty() { "empty".into() } else { items.join(", ") });
        }
        text
    }

    /// As in `x1`, `x1 + 2` or `x1 == 3`.
    fn name(&self, view: IntVar) -> String {
        let store = &self.model.store;
        let Some((index, &x)) = self.model.variables.iter().enumerate().find(|(_, x)| x.aliases(view)) else {
            return store.min(view).to_string();
        };
        match (view.form, view.data.wrapping_sub(x.data)) {
            (Form::Flag, _) => {
                match Vec::from_iter(store.values(x).filter(|value| view.seen_as(value - x.data) == 1))[..] {
                    [value] => format!("x{index} == {value}"),
                    ref values => format!("x{index} in {values:?}"),
                }
            }
            (_, 0) => format!("x{index}"),
            (_, offset) => format!("x{index} {} {}", if offset < 0 { '-' } else { '+' }, offset.unsigned_abs()),
        }
    }
}
