//! The limits that `Sum` and `Cardinality` put on a total.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::terms::Reader;
use crate::expr::Expr;
use crate::model::Post;

/// Each limit comes with the one way, if any, in which the total may differ from it.
#[derive(Clone, Debug, Default)]
pub(super) struct Bounds(SmallVec<[(Ordering, Expr); 1]>);

impl Bounds {
    pub fn push(&mut self, leeway: Ordering, limit: Expr) {
        self.0.push((leeway, limit));
    }

    pub fn limits(&self) -> impl Iterator<Item = &Expr> {
        self.0.iter().map(|(_, limit)| limit)
    }

    pub fn admit(&self, total: i128, reader: &mut Reader) -> bool {
        self.0.iter().all(|(leeway, limit)| {
            reader.value(limit).is_some_and(|limit| [Ordering::Equal, *leeway].contains(&total.cmp(&limit.into())))
        })
    }

    /// The range that they leave, if they are all constants. The ends of `i64` mean no limit.
    pub fn constant_range(&self) -> Option<(i64, i64)> {
        self.0.iter().try_fold((i64::MIN, i64::MAX), |(low, high), (leeway, limit)| {
            let limit = limit.as_constant().filter(|limit| !matches!(*limit, i64::MIN | i64::MAX))?;
            Some((
                if leeway.is_lt() { low } else { low.max(limit) },
                if leeway.is_gt() { high } else { high.min(limit) },
            ))
        })
    }

    /// What they say of `total`. With no limits, it still has to be defined.
    pub fn conditions(&self, total: Expr) -> impl Iterator<Item = Expr> {
        let range = self.constant_range().map(|(low, high)| total.clone().among(low..=high));
        let limits = self.0.iter().take(if range.is_some() { 0 } else { usize::MAX });
        range.into_iter().chain(limits.map(move |(leeway, limit)| match leeway {
            Ordering::Less => total.clone().at_most(limit),
            Ordering::Equal => total.clone().equals(limit),
            Ordering::Greater => total.clone().at_least(limit),
        }))
    }

    pub fn post(&self, total: Expr, post: &mut Post) {
        self.conditions(total).for_each(|condition| post.require(&condition));
    }
}

/// Gives a constraint with a `bounds` field the methods that set them.
macro_rules! bounds_methods {
    () => {
        /// Requires the total to equal `total`.
        pub fn eq(mut self, total: impl Into<Expr>) -> Self {
            self.bounds.push(std::cmp::Ordering::Equal, total.into());
            self
        }

        /// Requires the total to be at least `min`.
        pub fn at_least(mut self, min: impl Into<Expr>) -> Self {
            self.bounds.push(std::cmp::Ordering::Greater, min.into());
            self
        }

        /// Requires the total to be at most `max`.
        pub fn at_most(mut self, max: impl Into<Expr>) -> Self {
            self.bounds.push(std::cmp::Ordering::Less, max.into());
            self
        }
    };
}

pub(super) use bounds_methods;
