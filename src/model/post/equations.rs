//! A choice among equations that share a variable, as in "some neighbour holds my number plus one".
//!
//! Taken one by one, such equations prune nothing until all but one have failed. A clause for each
//! value of the shared variable drops that value as soon as no partner can match it.

use smallvec::SmallVec;

use super::Post;
use super::integers::UNBOUNDED;
use super::logic::Literals;
use crate::expr::{Expr, Node, Op};
use crate::kernel::{BoolVar, IntVar, State};

/// The most values of the shared variable that get a clause each.
const MOST_VALUES: u64 = 1024;

/// Two terms on different variables, which add up to `total`.
struct Equation {
    terms: [(i64, IntVar); 2],
    total: i128,
}

impl Equation {
    fn mentions(&self, x: IntVar) -> bool {
        self.terms.iter().any(|term| term.1.aliases(x))
    }

    /// The other variable, and the value that it needs when the variable under `shared` is `raw`.
    fn partner(&self, shared: IntVar, raw: i64) -> Option<(IntVar, i64)> {
        let side = usize::from(self.terms[1].1.aliases(shared));
        let ((own_weight, own), (weight, other)) = (self.terms[side], self.terms[1 - side]);
        let (rest, weight) = (self.total - i128::from(own_weight) * i128::from(own.seen_as(raw)), i128::from(weight));
        Some((other, (rest / weight).try_into().ok().filter(|_| rest % weight == 0)?))
    }
}

/// The sum and its value, if `condition` says that a sum of two variables has one value.
pub(super) fn as_equation(condition: &Expr) -> Option<(&Expr, i64)> {
    let Node { op: Op::Among(set), args, .. } = condition.node()? else { return None };
    let (sum, &[(low, high)]) = (args[0].node()?, &set.0[..]) else { return None };
    let is_pair = sum.args.len() == 2 && sum.is_plain_sum();
    let is_value = low == high && !matches!(low, i64::MIN | i64::MAX);
    (is_pair && is_value).then_some((&args[0], low))
}

impl Post<'_> {
    /// Under `guard`, requires one of `literals` or one of `conditions`, which [`as_equation`] accepts.
    pub(super) fn clause_with_equations(&mut self, guard: BoolVar, mut literals: Literals, conditions: &[&Expr]) {
        let mut equations = SmallVec::<[(Equation, &Expr); 8]>::new();
        for &condition in conditions {
            match self.equation(condition) {
                Some(equation) => equations.push((equation, condition)),
                None => literals.push(self.bool(condition)),
            }
        }
        let is_shared =
            |&x: &IntVar| self.store().size(x) <= MOST_VALUES && equations.iter().all(|(other, _)| other.mentions(x));
        let candidates = equations.first().filter(|_| conditions.len() > 1).map(|(first, _)| first.terms);
        let Some(shared) = candidates.into_iter().flatten().map(|term| term.1.underlying()).find(is_shared) else {
            literals.extend(equations.iter().map(|(_, condition)| self.bool(condition)));
            return self.guarded_clause(guard, literals);
        };
        // Learning first decides Booleans in the order in which they were made, so these are kept together.
        let values: Vec<i64> = self.store().values(shared).collect();
        let cases: Vec<BoolVar> = values.iter().map(|&raw| self.equals(shared, raw)).collect();
        // A literal that is one of the cases excuses that case. In the others it is false, and would hold up pruning.
        let (excused, literals): (Literals, Literals) = literals.into_iter().partition(|other| cases.contains(other));
        for (raw, is_case) in values.into_iter().zip(cases).filter(|(_, is_case)| !excused.contains(is_case)) {
            self.spend((literals.len() + equations.len()) as u64);
            if self.is_settled() {
                return;
            }
            let mut clause = literals.clone();
            let partners = equations.iter().filter_map(|(equation, _)| equation.partner(shared, raw));
            clause.extend(partners.map(|(other, value)| self.equals(other, value)));
            clause.push(!is_case);
            self.guarded_clause(guard, clause);
        }
    }

    fn equation(&mut self, condition: &Expr) -> Option<Equation> {
        let (sum, value) = as_equation(condition)?;
        let sum = self.flatten(sum, UNBOUNDED);
        let terms: [(i64, IntVar); 2] = sum.terms[..].try_into().ok()?;
        (!terms[0].1.aliases(terms[1].1)).then_some(Equation { terms, total: i128::from(value) - sum.constant })
    }
}
