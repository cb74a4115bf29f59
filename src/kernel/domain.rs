//! Sets of integers.

use std::ops::{Range, RangeInclusive};

use smallvec::SmallVec;

use super::bits_between;

/// A set of integers. It declares a variable, restricts one, and is what the store gives back.
///
/// Ranges, arrays, slices and vectors are domains already. Yours needs two methods:
///
/// ```
/// use pleiad::Domain;
/// use pleiad::prelude::*;
///
/// struct OddUpTo(i64);
///
/// impl Domain for OddUpTo {
///     fn bounds(&self) -> Option<(i64, i64)> { Some((1, self.0)) }
///     fn contains(&self, value: i64) -> bool { (1..=self.0).contains(&value) && value % 2 == 1 }
/// }
///
/// let mut model = Model::new();
/// model.int(OddUpTo(99));
/// assert_eq!(Solver::new(&model).count()?.complete(), Some(50u32.into()));
/// # Ok::<(), pleiad::Error>(())
/// ```
pub trait Domain {
    /// Two values between which the whole set lies, both included, or `None` if it is empty.
    fn bounds(&self) -> Option<(i64, i64)>;

    /// Whether `value` is in the set.
    fn contains(&self, value: i64) -> bool;

    /// The least member that is at least `value`. Override it if the set has long gaps.
    fn next_from(&self, value: i64) -> Option<i64> {
        let (low, high) = self.bounds()?;
        (value.max(low)..=high).find(|&candidate| self.contains(candidate))
    }

    /// The last of the consecutive members that start at `member`. Override it if the set has long runs.
    fn run_end(&self, member: i64) -> i64 {
        let high = self.bounds().map_or(member, |(_, high)| high);
        (member..high).find(|&value| !self.contains(value + 1)).unwrap_or(high)
    }
}

impl Domain for RangeInclusive<i64> {
    fn bounds(&self) -> Option<(i64, i64)> {
        (!self.is_empty()).then(|| (*self.start(), *self.end()))
    }
    fn contains(&self, value: i64) -> bool {
        RangeInclusive::contains(self, &value)
    }
    fn run_end(&self, _member: i64) -> i64 {
        *self.end()
    }
}

impl Domain for Range<i64> {
    fn bounds(&self) -> Option<(i64, i64)> {
        (!self.is_empty()).then(|| (self.start, self.end - 1))
    }
    fn contains(&self, value: i64) -> bool {
        Range::contains(self, &value)
    }
    fn run_end(&self, _member: i64) -> i64 {
        self.end - 1
    }
}

macro_rules! listed_domain {
    ($([$($generics:tt)*] $list:ty),*) => {$(
        impl<$($generics)*> Domain for $list {
            fn bounds(&self) -> Option<(i64, i64)> {
                Some((*self.iter().min()?, *self.iter().max()?))
            }
            fn contains(&self, value: i64) -> bool {
                self[..].contains(&value)
            }
            fn next_from(&self, value: i64) -> Option<i64> {
                self.iter().copied().filter(|&member| member >= value).min()
            }
        }
    )*};
}

listed_domain!([] &[i64], [] Vec<i64>, [const N: usize] [i64; N]);

/// A set as its maximal runs of consecutive values, in order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Ranges(pub SmallVec<[(i64, i64); 1]>);

impl Ranges {
    /// The runs of `domain`, found as they are asked for, starting at `from`.
    pub fn walk(domain: &impl Domain, from: i64) -> impl Iterator<Item = (i64, i64)> {
        let run = move |from| domain.next_from(from).map(|start| (start, domain.run_end(start)));
        std::iter::successors(run(from), move |&(_, end)| run(end.checked_add(1)?))
    }

    pub fn of_values(values: impl IntoIterator<Item = i64>) -> Self {
        Self::of_runs(values.into_iter().map(|value| (value, value)))
    }

    /// The union of non-empty ranges.
    pub fn of_runs(runs: impl IntoIterator<Item = (i64, i64)>) -> Self {
        let mut runs: SmallVec<[(i64, i64); 1]> = runs.into_iter().collect();
        runs.sort_unstable();
        runs.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1.saturating_add(1);
            kept.1 = if touches { kept.1.max(next.1) } else { kept.1 };
            touches
        });
        Self(runs)
    }

    pub fn of(domain: &impl Domain) -> Self {
        Self(Self::walk(domain, i64::MIN).collect())
    }

    pub fn between(low: i64, high: i64) -> Self {
        Self((low <= high).then_some((low, high)).into_iter().collect())
    }

    /// Every other `i64`.
    pub fn complement(&self) -> Self {
        let starts = std::iter::once(Some(i64::MIN)).chain(self.0.iter().map(|run| run.1.checked_add(1)));
        let ends = self.0.iter().map(|run| run.0.checked_sub(1)).chain([Some(i64::MAX)]);
        Self(starts.zip(ends).filter_map(|(start, end)| start.zip(end)).collect())
    }

    pub fn intersection(&self, other: &Self) -> Self {
        let mut common = SmallVec::new();
        for &(low, high) in &self.0 {
            let meeting = other.0[other.0.partition_point(|run| run.1 < low)..].iter().take_while(|run| run.0 <= high);
            common.extend(meeting.map(|run| (run.0.max(low), run.1.min(high))));
        }
        Self(common)
    }

    pub fn union(&self, other: &Self) -> Self {
        Self::of_runs(self.0.iter().chain(&other.0).copied())
    }

    pub fn without(&self, other: &Self) -> Self {
        self.intersection(&other.complement())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_within(&self, other: &Self) -> bool {
        self.0.iter().all(|&(low, high)| other.run_from(low).is_some_and(|run| run.0 <= low && high <= run.1))
    }

    /// The member, if there is just one.
    pub fn single(&self) -> Option<i64> {
        self.bounds().filter(|(low, high)| low == high).map(|(low, _)| low)
    }

    /// Which of the 64 values from `first` on are members.
    pub fn window(&self, first: i64) -> u64 {
        self.0.iter().fold(0, |word, run| word | bits_between(run.0.saturating_sub(first), run.1.saturating_sub(first)))
    }

    /// The ranges between the runs.
    pub fn gaps(&self) -> impl Iterator<Item = (i64, i64)> {
        self.0.windows(2).map(|pair| (pair[0].1 + 1, pair[1].0 - 1))
    }

    /// The greatest member that is at most `value`.
    pub fn previous_from(&self, value: i64) -> Option<i64> {
        self.0[..self.0.partition_point(|run| run.0 <= value)].last().map(|run| run.1.min(value))
    }

    fn run_from(&self, value: i64) -> Option<(i64, i64)> {
        self.0.get(self.0.partition_point(|run| run.1 < value)).copied()
    }
}

impl Domain for Ranges {
    fn bounds(&self) -> Option<(i64, i64)> {
        Some((self.0.first()?.0, self.0.last()?.1))
    }
    fn contains(&self, value: i64) -> bool {
        self.next_from(value) == Some(value)
    }
    fn next_from(&self, value: i64) -> Option<i64> {
        self.run_from(value).map(|run| run.0.max(value))
    }
    fn run_end(&self, member: i64) -> i64 {
        self.run_from(member).map_or(member, |run| run.1)
    }
}
