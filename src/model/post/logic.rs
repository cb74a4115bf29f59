//! Boolean expressions, as clauses.

use smallvec::SmallVec;

use super::Post;
use super::equations::as_equation;
use crate::expr::{Expr, Node, Op};
use crate::kernel::{BoolVar, Domain, IntVar, Ranges, State, Variable};
use crate::model::Error;

pub(super) type Literals = SmallVec<[BoolVar; 16]>;

impl Post<'_> {
    /// Requires `condition` to be true.
    pub fn require(&mut self, condition: &Expr) {
        self.enforce(self.guard, &condition.clone().truth(), true);
    }

    /// A Boolean that is true exactly when `condition` is.
    #[inline]
    pub fn bool(&mut self, condition: &Expr) -> BoolVar {
        condition.as_literal().unwrap_or_else(|| self.reify(condition))
    }

    /// A Boolean that is true exactly when `x` is `value`.
    pub fn equals(&mut self, x: IntVar, value: i64) -> BoolVar {
        self.network.store.equals(x, value)
    }

    /// A Boolean that is true exactly when `x` is at least `min`.
    pub fn at_least(&mut self, x: IntVar, min: i64) -> BoolVar {
        self.network.store.at_least(x, min)
    }

    /// A Boolean that is true exactly when `x` is in `set`.
    pub(super) fn member(&mut self, x: IntVar, set: &Ranges) -> BoolVar {
        if let Some(word) = x.word() {
            return word.among(set.window(word.base()));
        }
        let outside = set.complement();
        if let [(low, high)] = outside.0[..]
            && low == high
        {
            return !self.equals(x, low);
        }
        let within = |&(low, high): &(i64, i64)| match low == high {
            true => self.equals(x, low),
            false => {
                let outside = [!self.at_least(x, low), self.at_least(x, high.saturating_add(1))];
                !self.disjunction(Literals::from_slice(&outside), None)
            }
        };
        let runs = set.0.iter().map(within).collect();
        self.disjunction(runs, None)
    }

    fn reify(&mut self, condition: &Expr) -> BoolVar {
        if condition.node().is_some_and(|node| node.op == Op::TooLarge) {
            self.report(|constraint| Error::TooLarge { constraint });
            return BoolVar::FALSE;
        }
        let Some(node) = condition.node().filter(|node| node.op.is_boolean()) else {
            return self.bool(&condition.clone().truth());
        };
        if !self.goes_on() {
            return BoolVar::FALSE;
        }
        if node.op == Op::Not {
            return !self.bool(&node.args[0]);
        }
        if let Some(known) = self.shared.get(condition) {
            return known.as_flag().expect("a condition is shared as a Boolean");
        }
        let result = match self.by_primes(condition) {
            Some(counts) => self.bool(&counts),
            None => match self.tabulate_function(condition) {
                _ if self.is_settled() => BoolVar::FALSE,
                Some(result) => self.equals(result, 1),
                None => self.decompose(node),
            },
        };
        self.shared.insert(condition.clone(), result.view());
        result
    }

    fn decompose(&mut self, node: &Node) -> BoolVar {
        match &node.op {
            Op::Among(set) => {
                let inside = self.reify_among(&node.args[0], set);
                let undefined = !self.bool(&node.args[0].defined());
                !self.disjunction(Literals::from_slice(&[!inside, undefined]), None)
            }
            Op::Xor => {
                let [a, b] = [0, 1].map(|index| self.bool(&node.args[index]));
                self.exclusive_or(a, b)
            }
            _ => self.junction(node, None),
        }
    }

    /// Defines `target`, or else a new Boolean, as a node that is `All` or `Any`.
    fn junction(&mut self, node: &Node, target: Option<BoolVar>) -> BoolVar {
        let is_any = node.op == Op::Any;
        let literals = node.args.iter().map(|arg| self.bool(arg).is(is_any)).collect();
        self.disjunction(literals, target.map(|target| target.is(is_any))).is(is_any)
    }

    /// Defines `target`, or else a Boolean that is new if need be, as "one of `literals` is true".
    pub(super) fn disjunction(&mut self, mut literals: Literals, target: Option<BoolVar>) -> BoolVar {
        self.store().simplify(&mut literals);
        let result = match (target, &literals[..]) {
            (Some(target), _) => target,
            (None, []) => return BoolVar::FALSE,
            (None, &[only]) => return only,
            (None, _) => self.network.store.new_bool(),
        };
        literals.iter().for_each(|&literal| self.guarded_clause(literal, [result]));
        self.guarded_clause(result, literals);
        result
    }

    fn exclusive_or(&mut self, a: BoolVar, b: BoolVar) -> BoolVar {
        match (self.store().value(a), self.store().value(b)) {
            (Some(known), _) => b.is(!known),
            (_, Some(known)) => a.is(!known),
            _ => {
                let result = self.network.store.new_bool();
                self.differ(result, a, b);
                self.differ(!result, a, !b);
                result
            }
        }
    }

    fn differ(&mut self, guard: BoolVar, a: BoolVar, b: BoolVar) {
        self.guarded_clause(guard, [a, b]);
        self.guarded_clause(guard, [!a, !b]);
    }

    /// Under `guard`, makes a Boolean expression equal to `truth`.
    pub(super) fn enforce(&mut self, guard: BoolVar, condition: &Expr, truth: bool) {
        let Some(node) = condition.node() else {
            let literal = self.bool(condition);
            return self.guarded_clause(guard, [literal.is(truth)]);
        };
        if let Some(counts) = self.by_primes(condition) {
            return self.enforce(guard, &counts, truth);
        }
        match (&node.op, truth) {
            _ if self.is_settled() => {}
            (Op::Not, _) => self.enforce(guard, &node.args[0], !truth),
            (Op::All, true) | (Op::Any, false) => node.args.iter().for_each(|arg| self.enforce(guard, arg, truth)),
            _ if self.tabulate_condition(guard, condition, truth) => {}
            (Op::All | Op::Any, _) => {
                let (mut clause, mut equations) = (Literals::new(), Vec::new());
                self.gather_clause(node, truth, &mut clause, &mut equations);
                match equations.is_empty() {
                    true => self.guarded_clause(guard, clause),
                    false => self.clause_with_equations(guard, clause, &equations),
                }
            }
            (Op::Xor, _) => self.enforce_xor(guard, &node.args[0], &node.args[1], truth),
            (Op::Among(set), true) => {
                self.enforce(guard, &node.args[0].defined(), true);
                self.enforce_among(guard, &node.args[0], set);
            }
            (Op::Among(set), false) => {
                let unless = [!guard, !self.bool(&node.args[0].defined())];
                let guard = !self.disjunction(Literals::from_slice(&unless), None);
                self.enforce_among(guard, &node.args[0], &set.complement());
            }
            _ => _ = self.bool(condition),
        }
    }

    /// The literals of "some argument is `truth`". Nested junctions of the same sense need no Boolean.
    fn gather_clause<'e>(&mut self, node: &'e Node, truth: bool, clause: &mut Literals, equations: &mut Vec<&'e Expr>) {
        for arg in &node.args {
            match (arg.node(), truth) {
                (Some(inner @ Node { op: Op::Not, .. }), _) => self.gather_clause(inner, !truth, clause, equations),
                (Some(inner @ Node { op: Op::Any, .. }), true) | (Some(inner @ Node { op: Op::All, .. }), false) => {
                    self.gather_clause(inner, truth, clause, equations);
                }
                (Some(_), true) if as_equation(arg).is_some() => equations.push(arg),
                _ => clause.push(self.bool(arg).is(truth)),
            }
        }
    }

    fn enforce_xor(&mut self, guard: BoolVar, a: &Expr, b: &Expr, truth: bool) {
        let (a, b) = if b.node().is_some() { (a, b) } else { (b, a) };
        let wanted = self.bool(a).is(!truth);
        let (b, wanted) = match b.node() {
            Some(Node { op: Op::Not, args, .. }) => (&args[0], !wanted),
            _ => (b, wanted),
        };
        // A junction that always equals a known Boolean needs none of its own.
        match b.node().filter(|node| matches!(node.op, Op::All | Op::Any)) {
            Some(node) if self.store().is_true(guard) && !self.shared.contains_key(b) => {
                self.junction(node, Some(wanted));
                self.shared.insert(b.clone(), wanted.view());
            }
            _ => {
                let b = self.bool(b);
                self.differ(guard, !wanted, b);
            }
        }
    }

    /// Under `guard`, keeps `x` in `set`.
    pub(super) fn enforce_member(&mut self, guard: BoolVar, x: IntVar, set: &Ranges) {
        if self.store().is_true(guard) && set.bounds().is_some() {
            self.network.prune(|store| store.restrict(x, set));
        } else {
            let member = self.member(x, set);
            self.guarded_clause(guard, [member]);
        }
    }
}
