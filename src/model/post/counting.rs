//! Bounds on how many Booleans are true.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Post;
use super::logic::Literals;
use crate::expr::{Expr, Node, Op};
use crate::kernel::{BoolVar, Cap, IntVar, Priority, State};
use crate::propagators::AtMost;

/// A count of this many Booleans, which leaves room for [`LOOSE`] true and as many false, is learned from in parts.
const LONG: usize = 32;
const LOOSE: i64 = 8;

impl Post<'_> {
    /// Requires between `at_least` and `at_most` of `conditions` to be true.
    pub fn count(&mut self, conditions: &[Expr], at_least: i64, at_most: i64) {
        let mut literals = Literals::with_capacity(conditions.len());
        for condition in conditions {
            match condition.node().filter(|node| self.is_within_one_choice(node)) {
                Some(node) => literals.extend(node.args.iter().filter_map(Expr::as_literal)),
                None => literals.push(self.bool(condition)),
            }
        }
        self.count_literals(self.guard, literals.into_iter(), at_least, at_most);
    }

    /// A bound on how many of `literals` can be true at once, if a count posted so far gives one.
    pub fn most_true(&self, literals: &[BoolVar]) -> Option<usize> {
        let open = literals.iter().filter(|&&b| self.store().is_open(b)).count();
        let bound_from = |cap: &Cap| {
            let mut unmatched: FxHashMap<BoolVar, usize> = FxHashMap::default();
            cap.members.iter().for_each(|&member| *unmatched.entry(member).or_default() += 1);
            let mut is_member =
                |b| unmatched.get_mut(b).is_some_and(|left| std::mem::replace(left, left.saturating_sub(1)) > 0);
            cap.bound + literals.iter().filter(|&b| !self.store().is_false(*b) && !is_member(b)).count()
        };
        let most = self.network.caps.iter().filter(|cap| cap.members.len() >= open).take(8).map(bound_from).min();
        most.filter(|&most| most < literals.iter().filter(|&&b| !self.store().is_false(b)).count())
    }

    /// Whether a node is "any of these options" of one choice, so that no two of its arguments hold at once.
    fn is_within_one_choice(&self, node: &Node) -> bool {
        let choice_of = |arg: &Expr| {
            let literal = arg.as_literal()?;
            let &(choice, options) = self.choice_words.get(&literal.slot)?;
            (literal.mask & !options == 0).then_some((choice, literal.slot))
        };
        let in_order =
            |pair: &[Expr]| choice_of(&pair[0]).zip(choice_of(&pair[1])).is_some_and(|(a, b)| a.0 == b.0 && a.1 < b.1);
        node.op == Op::Any && node.args.windows(2).all(in_order)
    }

    pub(super) fn count_literals(
        &mut self,
        guard: BoolVar,
        literals: impl Iterator<Item = BoolVar>,
        at_least: i64,
        at_most: i64,
    ) {
        let (mut open, mut known) = (Literals::new(), 0);
        for literal in literals {
            match self.store().value(literal) {
                Some(truth) => known += i64::from(truth),
                None => open.push(literal),
            }
        }
        let (most_true, most_false) =
            (at_most.saturating_sub(known), (open.len() as i64 + known).saturating_sub(at_least));
        let is_loose = most_true.min(most_false) >= LOOSE && most_true.min(most_false) < open.len() as i64;
        if is_loose && open.len() >= LONG && self.is_learning() && self.store().is_true(guard) {
            return self.count_by_subtotals(&open, open.len() as i64 - most_false.min(open.len() as i64), most_true);
        }
        self.at_most(guard, &open, most_true);
        open.iter_mut().for_each(|literal| *literal = !*literal);
        self.at_most(guard, &open, most_false);
    }

    /// A learned clause can then say "three of these ten", where it would need a clause for each three.
    fn count_by_subtotals(&mut self, literals: &[BoolVar], at_least: i64, at_most: i64) {
        // With many short parts, the ways to share out the total take over from the ways to fill a part.
        let parts = literals.chunks(literals.len().isqrt().clamp(16, 63));
        let subtotals: Vec<IntVar> = parts.map(|part| self.value(&Expr::sum(part.iter().copied()))).collect();
        self.enforce(BoolVar::TRUE, &Expr::sum(subtotals).among(at_least..=at_most), true);
    }

    fn at_most(&mut self, guard: BoolVar, members: &[BoolVar], bound: i64) {
        match usize::try_from(bound) {
            Err(_) => self.guarded_clause(guard, []),
            Ok(bound) if bound >= members.len() => {}
            Ok(0) => members.iter().for_each(|&member| self.guarded_clause(guard, [!member])),
            Ok(bound) if bound == members.len() - 1 => {
                self.guarded_clause(guard, members.iter().map(|&member| !member))
            }
            Ok(bound) if members.len() <= 4 => {
                for too_many in (0..1u32 << members.len()).filter(|subset| subset.count_ones() as usize == bound + 1) {
                    self.guarded_clause(
                        guard,
                        crate::kernel::set_bits(too_many.into()).map(|index| !members[index as usize]),
                    );
                }
            }
            Ok(bound) => {
                let shared: Rc<[BoolVar]> = members.into();
                if self.store().is_true(guard) {
                    self.network.caps.push(Cap { members: shared.clone(), bound });
                }
                let counter =
                    AtMost { members: shared, bound: bound as u64, condition: guard, count: self.reversible(0) };
                let mut watches = self.guarded_propagator(BoolVar::TRUE, counter);
                watches.watch_for([guard]).priority(Priority::Cheap);
                members.iter().for_each(|&member| _ = watches.listen_for(member, 0));
            }
        }
    }
}
