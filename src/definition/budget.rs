//! The time, memory and steps that evaluation may take.
//!
//! A machine spends from its [`Budget`] at each step. But one step can walk or build millions of values, in code that
//! has no machine at hand. Values never leave their thread, so that code reports to the thread's own gauges, and
//! [`poll`] holds it to the limits of the budget that was last spent from.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use super::fault::Result;
use super::limits::STEPS;
use crate::kernel::Limits;

/// The work between two looks at the limits.
const PERIOD: usize = 1 << 14;

struct Gauges {
    /// These three have come up since the last look: work, bytes that are kept, and the most bytes in passing use.
    work: Cell<usize>,
    held: Cell<usize>,
    passing: Cell<usize>,
    /// The bytes of all the lists that are alive.
    lists: Cell<usize>,
}

thread_local! {
    static GAUGES: Gauges =
        const { Gauges { work: Cell::new(0), held: Cell::new(0), passing: Cell::new(0), lists: Cell::new(0) } };
    static CURRENT: RefCell<Weak<Account>> = const { RefCell::new(Weak::new()) };
}

struct Account {
    limits: Limits,
    /// The work that may be done before the limits apply.
    grace: usize,
    work: Cell<usize>,
    /// An estimate of the bytes outside lists that stay in use until loading ends.
    held: Cell<usize>,
    earlier_lists: usize,
}

impl Account {
    fn look(&self) -> Result<()> {
        let bytes = GAUGES.with(|Gauges { work, held, passing, lists }| {
            self.work.set(self.work.get().saturating_add(work.take()));
            self.held.set(self.held.get().saturating_add(held.take()));
            (self.held.get() + lists.get().saturating_sub(self.earlier_lists)).saturating_add(passing.take())
        });
        if self.work.get() < self.grace { Ok(()) } else { Ok(self.limits.check(bytes)?) }
    }
}

pub(super) struct Budget {
    steps: u64,
    account: Rc<Account>,
}

impl Budget {
    /// A budget to which `limits` apply once it has done `grace` work.
    pub fn new(limits: Limits, grace: usize) -> Self {
        let earlier_lists = GAUGES.with(|gauges| {
            // The first step looks at the limits.
            gauges.work.set(PERIOD);
            [&gauges.held, &gauges.passing].into_iter().for_each(|gauge| gauge.set(0));
            gauges.lists.get()
        });
        let account = Rc::new(Account { limits, grace, work: Cell::new(0), held: Cell::new(0), earlier_lists });
        CURRENT.set(Rc::downgrade(&account));
        Self { steps: 0, account }
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps += steps as u64;
        if note(steps) { self.look() } else { Ok(()) }.and_then(|()| self.afford(0))
    }

    #[cold]
    fn look(&self) -> Result<()> {
        CURRENT.set(Rc::downgrade(&self.account));
        self.account.look()
    }

    /// Fails unless there are `steps` left.
    #[inline]
    pub fn afford(&self, steps: u64) -> Result<()> {
        STEPS.check(self.steps.saturating_add(steps)).map(drop)
    }

    /// Spends `steps` while a further `bytes` are in use.
    #[inline]
    pub fn spend_with(&mut self, steps: usize, bytes: usize) -> Result<()> {
        need(bytes);
        self.spend(steps)
    }

    /// Counts `bytes` as in use until loading ends.
    #[inline]
    pub fn hold(&mut self, bytes: usize) {
        hold(bytes);
    }

    /// A budget for a trial run, with the same limits. What it spends is not missed from this one.
    pub fn rehearsal(&self) -> Self {
        _ = self.account.look();
        Self::new(self.account.limits.clone(), self.account.grace)
    }

    /// About how much work has been done, within steps too.
    pub fn work(&self) -> usize {
        self.account.work.get()
    }
}

/// Counts work that cannot stop halfway, and says whether it is time to look at the limits.
#[inline]
pub(super) fn note(work: usize) -> bool {
    GAUGES.with(|gauges| {
        gauges.work.set(gauges.work.get().saturating_add(work));
        gauges.work.get() >= PERIOD
    })
}

/// Counts work within a step, and fails if a limit has been reached.
#[inline]
pub(super) fn poll(work: usize) -> Result<()> {
    #[cold]
    fn look() -> Result<()> {
        CURRENT.with_borrow(Weak::upgrade).map_or(Ok(()), |account| account.look())
    }
    if note(work) { look() } else { Ok(()) }
}

/// Counts `bytes` as in use at the next look.
#[inline]
pub(super) fn need(bytes: usize) {
    GAUGES.with(|gauges| gauges.passing.set(gauges.passing.get().max(bytes)));
}

#[inline]
pub(super) fn hold(bytes: usize) {
    GAUGES.with(|gauges| gauges.held.set(gauges.held.get().saturating_add(bytes)));
}

/// Bytes that count as in use for as long as this lives.
pub(super) struct Lease(usize);

impl Lease {
    #[inline]
    pub fn new(bytes: usize) -> Self {
        GAUGES.with(|gauges| gauges.lists.set(gauges.lists.get() + bytes));
        Self(bytes)
    }
}

impl Drop for Lease {
    #[inline]
    fn drop(&mut self) {
        GAUGES.with(|gauges| gauges.lists.set(gauges.lists.get() - self.0));
    }
}
