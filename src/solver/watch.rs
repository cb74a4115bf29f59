//! Telling the caller how a long search is going.

use std::sync::Arc;

use num_bigint::BigUint;

use super::{Solver, Stats};

/// The work between reports: some milliseconds.
const PERIOD: u64 = 1 << 21;

pub(super) type Watcher<'m> = Arc<dyn Fn(&Snapshot) + Send + Sync + 'm>;

/// How far a search has got. See [`Solver::on_progress`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Snapshot {
    /// An estimate from 0 to 1, which can fall as well as rise. Clause learning has none.
    pub share_done: Option<f64>,
    /// How many solutions have been found.
    pub solutions: BigUint,
    /// The best value so far, when optimising.
    pub objective: Option<i64>,
    /// What the method that is now at work has done.
    pub stats: Stats,
}

impl<'m> Solver<'m> {
    /// Calls `watcher` every so often, on the thread that asked the question. A short search never calls it.
    ///
    /// ```
    /// use pleiad::prelude::*;
    /// use pleiad::{Cancel, Method};
    ///
    /// let mut model = Model::new();
    /// let seats = [(); 30].map(|()| model.int(1..=30));
    /// model.add(AllDifferent::of(seats));
    ///
    /// let cancel = Cancel::default();
    /// let limits = Limits { cancel: Some(cancel.clone()), ..Limits::default() };
    /// let mut solver = Solver::new(&model).method(Method::Cover).limits(limits).on_progress(|now| {
    ///     if now.solutions > 1000u32.into() {
    ///         cancel.cancel();
    ///     }
    /// });
    /// assert!(matches!(solver.count()?, Outcome::Stopped { so_far, .. } if so_far > 1000u32.into()));
    /// # Ok::<(), pleiad::Error>(())
    /// ```
    pub fn on_progress(self, watcher: impl Fn(&Snapshot) + Send + Sync + 'm) -> Self {
        Self { watcher: Some(Arc::new(watcher)), ..self }
    }

    pub(super) fn reporter(&self) -> Reporter<'m> {
        Reporter { watcher: self.watcher.clone(), next: PERIOD }
    }
}

/// Paces the reports of one search.
pub(super) struct Reporter<'m> {
    watcher: Option<Watcher<'m>>,
    next: u64,
}

impl Reporter<'_> {
    pub fn is_watched(&self) -> bool {
        self.watcher.is_some()
    }

    /// Whether a report is due after `work`. If so, the next is put off.
    pub fn is_due(&mut self, work: u64) -> bool {
        let is_due = work >= self.next;
        self.next = if is_due { work + PERIOD } else { self.next };
        is_due
    }

    pub fn tell(&self, snapshot: &Snapshot) {
        self.watcher.iter().for_each(|watcher| watcher(snapshot));
    }
}
