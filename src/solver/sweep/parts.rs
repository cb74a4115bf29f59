//! A model's constraints as automata and checks, for one order of the variables.

use super::formula::Formula;
use super::guard::Guard;
use super::root::Root;
use super::total::Total;
use super::width::Tie;
use crate::expr::{Expr, Node, Op};
use crate::kernel::{IntVar, Meter, Ranges};
use crate::model::{Automaton, Error, Guarded, Order};

/// An automaton and what it reads.
pub(super) struct Machine {
    pub automaton: Box<dyn Automaton>,
    /// Each term and the time at which it is read. There is at least one.
    pub reads: Vec<(Formula, usize)>,
    /// What it remembers as it goes.
    pub ties: Vec<Tie>,
    pub origin: Option<usize>,
}

/// A formula that has to be 1.
pub(super) struct Check {
    pub formula: Formula,
    /// What it would remember if the order let it have an automaton.
    pub ties: Vec<Tie>,
    pub origin: Option<usize>,
}

pub(super) struct Parts<'r> {
    root: &'r Root<'r>,
    pub times: Vec<usize>,
    pub machines: Vec<Machine>,
    pub checks: Vec<Check>,
    pub places: Vec<(IntVar, (i64, i64))>,
    origin: Option<usize>,
}

impl<'r> Parts<'r> {
    pub fn of(root: &'r Root, order: &[IntVar], meter: &mut Meter) -> Result<Self, Error> {
        let (model, times) = (root.model, root.times(order));
        let mut parts =
            Self { root, times, machines: Vec::new(), checks: Vec::new(), places: Vec::new(), origin: None };
        for holders in &model.choices {
            parts.require(&true.into(), &Expr::sum(holders.iter().copied()).equals(1));
        }
        for &(index, guarded) in &root.constraints {
            parts.origin = Some(index);
            let terms = model.blame_panic(|| parts.add(guarded), || Some(index))?;
            meter.spend(200 + 50 * terms as u64, || 0)?;
        }
        Ok(parts)
    }

    fn order(&self) -> Order<'_> {
        Order::new(&self.root.store, &self.times)
    }

    /// Returns the size of the scope, as a measure of the work.
    fn add(&mut self, Guarded { guard, constraint }: &Guarded) -> usize {
        let mut order = self.order();
        let guard = order.value(guard).map_or_else(|| guard.clone(), Expr::from);
        let scope = constraint.scope();
        let size = scope.len();
        if guard.as_constant() == Some(0) {
            return size;
        }
        let fits = |order: &Order, term: &Expr| {
            <[i128; 2]>::from(order.range(term)).map(i64::try_from).iter().all(Result::is_ok)
        };
        let automaton = constraint.automaton(&mut order).filter(|automaton| {
            automaton.bits() <= Order::MOST_BITS && order.reads.iter().all(|(term, _)| fits(&order, term))
        });
        let ties = order.links.iter().map(|terms| Tie::link(self.times_of(terms))).collect();
        let Order { reads, conditions, mut places, .. } = order;
        self.places.append(&mut places);
        match automaton {
            Some(automaton) => {
                reads.iter().for_each(|(term, _)| self.require(&guard, &term.defined()));
                conditions.iter().for_each(|condition| self.require(&guard, condition));
                self.run(&guard, automaton, reads, ties);
            }
            None => {
                let formula = Formula::Meaning { guard, constraint: constraint.clone(), scope };
                self.checks.push(Check { formula, ties, origin: self.origin });
            }
        }
        size
    }

    /// Takes `condition` apart as far as that leaves less to remember.
    fn require(&mut self, guard: &Expr, condition: &Expr) {
        if self.order().value(condition) == Some(1) {
            return;
        }
        let (holds, node) = match condition.node() {
            Some(Node { op: Op::Not, args, .. }) => (false, args[0].node()),
            node => (true, node),
        };
        let signed = |arg: &Expr| if holds { arg.clone() } else { !arg };
        let taken_apart = node.is_some_and(|node| match (&node.op, holds) {
            (Op::All, true) | (Op::Any, false) => {
                node.args.iter().for_each(|arg| self.require(guard, &signed(arg)));
                true
            }
            _ if self.times_of([condition]).len() <= 2 => false,
            (Op::Any, true) | (Op::All, false) => self.require_any(guard, node.args.iter().map(signed).collect()),
            (Op::Among(set), _) => match node.args[0].node() {
                Some(Node { op: Op::Linear { weights, constant }, args, total, .. }) if holds || *total => {
                    let set = if holds { set.clone() } else { set.complement() };
                    self.require_total(guard, args, weights, *constant, set)
                }
                _ => false,
            },
            _ => false,
        });
        if !taken_apart {
            let formula = Formula::Term(guard.clone().implies(condition), 0);
            self.checks.push(Check { formula, ties: Vec::new(), origin: self.origin });
        }
    }

    fn require_any(&mut self, guard: &Expr, options: Vec<Expr>) -> bool {
        let (literals, others): (Vec<_>, Vec<_>) = options.iter().partition(|option| option.node().is_none());
        if let ([_] | [_, _], [other]) = (&literals[..], &others[..]) {
            self.require(&(guard & !Expr::any(literals)), other);
            return true;
        }
        self.require_total(guard, &options, &vec![1; options.len()], 0, Ranges::between(1, i64::MAX))
    }

    fn require_total(&mut self, guard: &Expr, terms: &[Expr], weights: &[i64], constant: i64, set: Ranges) -> bool {
        let mut order = self.order();
        let inputs = order.read(terms);
        let is_tame = |end: i64, weight: i64| {
            !matches!(end, i64::MIN | i64::MAX) && (i128::from(end) * i128::from(weight)).abs() <= Total::LARGEST_TERM
        };
        if !inputs.iter().all(|input| [input.min, input.max].iter().all(|&end| is_tame(end, weights[input.index]))) {
            return false;
        }
        let reads = order.reads;
        terms.iter().for_each(|term| self.require(guard, &term.defined()));
        self.run(guard, Box::new(Total::new(&inputs, weights, constant, set)), reads, Vec::new());
        true
    }

    fn run(
        &mut self,
        guard: &Expr,
        mut automaton: Box<dyn Automaton>,
        mut reads: Vec<(Expr, usize)>,
        mut ties: Vec<Tie>,
    ) {
        if reads.is_empty() {
            return self.require(guard, &automaton.accepts(0).into());
        }
        if guard.as_constant() != Some(1) {
            let time = self.order().time(guard);
            let at = reads.partition_point(|read| read.1 < time);
            reads.insert(at, (guard.clone(), time));
            automaton = Box::new(Guard { inner: automaton, at });
        }
        if ties.is_empty() {
            ties.push(Tie::summary(self.times_of(reads.iter().map(|read| &read.0)), automaton.bits()));
        }
        // Constants wait for the first open term, so that the state takes no room until then.
        let start = reads.iter().map(|read| read.1).find(|&time| time > 0).unwrap_or(0);
        let order = self.order();
        let read = |(term, time): (Expr, usize)| {
            let least = order.range(&term).0 as i64;
            (Formula::Term(order.value(&term).map_or(term, Expr::from), least), time.max(start))
        };
        let reads = reads.into_iter().map(read).collect();
        self.machines.push(Machine { automaton, reads, ties, origin: self.origin });
    }

    /// When the open variables of `terms` are fixed, in order.
    fn times_of<'e>(&self, terms: impl IntoIterator<Item = &'e Expr>) -> Vec<usize> {
        let mut times = Vec::new();
        terms.into_iter().for_each(|term| term.for_each_variable(&mut |x| times.push(self.times[x.slot as usize])));
        times.retain(|&time| time > 0);
        times.sort_unstable();
        times.dedup();
        times
    }

    /// All that the sweep has to remember in this order or, with `at_best`, in one that suits every automaton.
    pub fn ties(&self, at_best: bool) -> Vec<Tie> {
        let in_full = |formula: &Formula| {
            let times = formula.times(&self.times);
            (times.len() > 1).then(|| Tie::in_full(times.to_vec()))
        };
        let mut ties = Vec::new();
        for Machine { reads, ties: own, .. } in &self.machines {
            ties.extend(own.iter().cloned().chain(reads.iter().filter_map(|read| in_full(&read.0))));
        }
        for Check { formula, ties: own, .. } in &self.checks {
            match at_best && !own.is_empty() {
                true => ties.extend(own.iter().cloned()),
                false => ties.extend(in_full(formula)),
            }
        }
        ties.retain(|tie| tie.times.len() > 1);
        ties.sort_unstable();
        ties.dedup();
        ties
    }
}
