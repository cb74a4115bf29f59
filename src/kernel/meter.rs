//! Limits on a run, and counting the work that tells when to look at them.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Instant;

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// A handle that stops a run from another thread, or from a signal handler.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Stops every run that holds a clone of this handle.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

impl From<Arc<AtomicBool>> for Cancel {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self(flag)
    }
}

/// When a run gives up. The default has no deadline, and half of the machine's memory.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    /// The time at which to stop.
    pub deadline: Option<Instant>,
    /// The bytes that the search may hold.
    pub memory: Option<u64>,
    /// A handle that stops the run.
    pub cancel: Option<Cancel>,
}

/// Why a run ended before its answer was complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The deadline passed.
    Time,
    /// The search reached its memory cap.
    Memory,
    /// The run was cancelled.
    Cancelled,
}

impl fmt::Display for Stop {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Time => "the time limit",
            Self::Memory => "the memory limit",
            Self::Cancelled => "an interrupt",
        })
    }
}

static HALF_OF_MEMORY: LazyLock<u64> = LazyLock::new(|| {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()));
    let total = system.cgroup_limits().map_or(system.total_memory(), |container| container.total_memory);
    let own = std::fs::read_to_string("/proc/self/limits").unwrap_or_default();
    own.lines().filter_map(process_limit).fold(total, u64::min) / 2
});

/// The bytes that `ulimit -v` or `ulimit -d` allows, if this line of Linux's table of limits is theirs.
fn process_limit(line: &str) -> Option<u64> {
    let values = line.strip_prefix("Max address space").or(line.strip_prefix("Max data size"))?;
    values.split_whitespace().next()?.parse().ok()
}

impl Limits {
    /// The bytes that a run may hold.
    pub(crate) fn memory_cap(&self) -> u64 {
        self.memory.unwrap_or_else(|| *HALF_OF_MEMORY)
    }

    /// Whether a run that holds `bytes` has to stop now.
    pub(crate) fn check(&self, bytes: usize) -> Result<(), Stop> {
        // Asking the system costs more than a small puzzle does, so small runs never ask.
        const SURELY_AVAILABLE: u64 = 32 << 20;
        let bytes = bytes as u64;
        if self.cancel.as_ref().is_some_and(Cancel::is_cancelled) {
            Err(Stop::Cancelled)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Stop::Time)
        } else if self.memory.map_or_else(|| bytes > SURELY_AVAILABLE && bytes > *HALF_OF_MEMORY, |cap| bytes > cap) {
            Err(Stop::Memory)
        } else {
            Ok(())
        }
    }
}

/// Counts work in units of a few nanoseconds, and looks at the limits every so often.
#[derive(Clone, Debug)]
pub(crate) struct Meter {
    pub limits: Limits,
    pub work: u64,
    next_check: u64,
}

impl Meter {
    const PERIOD: u64 = 1 << 14;

    pub fn new(limits: Limits) -> Self {
        Self { limits, work: 0, next_check: 0 }
    }

    #[inline]
    pub fn spend(&mut self, work: u64, bytes: impl FnOnce() -> usize) -> Result<(), Stop> {
        self.work += work;
        if self.work < self.next_check { Ok(()) } else { self.check(bytes()) }
    }

    /// Brings the next look at the limits nearer, for a step whose work is counted only if it runs to its end.
    #[inline]
    pub fn tick(&mut self, bytes: impl FnOnce() -> usize) -> Result<(), Stop> {
        self.next_check = self.next_check.saturating_sub(Self::PERIOD / 256);
        self.spend(0, bytes)
    }

    #[cold]
    fn check(&mut self, bytes: usize) -> Result<(), Stop> {
        self.limits.check(bytes)?;
        self.next_check = self.work + Self::PERIOD;
        Ok(())
    }
}
