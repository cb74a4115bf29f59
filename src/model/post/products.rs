//! A product that equals a constant, as a count of each prime among its factors.

use smallvec::SmallVec;

use super::Post;
use crate::expr::{Binary, Expr, Node, Op};
use crate::kernel::{BoolVar, MAX_VALUE, State, Variable, WordVar, set_bits};

/// Fewer factors than this are better listed.
const FEWEST_FACTORS: usize = 3;

/// Factors stay below this, so that trying each as a divisor is quick.
const FACTOR_LIMIT: i64 = 128;

impl Post<'_> {
    /// A linear way to say `condition`, if it says that small positive variables have a given product.
    pub(super) fn by_primes(&self, condition: &Expr) -> Option<Expr> {
        let Node { op: Op::Among(set), args, nonlinear: true, .. } = condition.node()? else { return None };
        let &[(target @ 1..=MAX_VALUE, last)] = &set.0[..] else { return None };
        let mut factors = SmallVec::new();
        if target != last || !self.gather_factors(&args[0], &mut factors) || factors.len() < FEWEST_FACTORS {
            return None;
        }
        let where_value = |x: WordVar, test: &dyn Fn(i64) -> bool| -> BoolVar {
            x.among(set_bits(self.store().bits(x)).map(|bit| u64::from(test(x.base() + i64::from(bit))) << bit).sum())
        };
        let mut parts: Vec<Expr> =
            factors.iter().map(|&x| where_value(x, &|value| target % value == 0).into()).collect();
        let (mut rest, largest) = (target, factors.iter().map(|x| self.store().max(x.view())).max()?);
        // What is left of the target has no smaller divisor, so a divisor of it is a prime.
        for prime in 2..=largest {
            let mut exponent = 0;
            while rest % prime == 0 {
                (rest, exponent) = (rest / prime, exponent + 1);
            }
            if exponent > 0 {
                let powers = (1..=exponent.min(largest.ilog(prime))).map(|times| prime.pow(times));
                let holders = powers.flat_map(|power| factors.iter().map(move |&x| (x, power)));
                let count = Expr::sum(holders.map(|(x, power)| where_value(x, &|value| value % power == 0)));
                parts.push(count.equals(i64::from(exponent)));
            }
        }
        Some(Expr::all(parts) & (rest == 1))
    }

    fn gather_factors(&self, term: &Expr, factors: &mut SmallVec<[WordVar; 8]>) -> bool {
        match (term.as_variable(), term.node()) {
            (Some(x), _) if self.store().min(x) > 0 && self.store().max(x) < FACTOR_LIMIT => {
                x.word().map(|word| factors.push(word)).is_some()
            }
            (_, Some(Node { op: Op::Binary(Binary::Times), args, .. })) => {
                args.iter().all(|arg| self.gather_factors(arg, factors))
            }
            _ => false,
        }
    }
}
