//! Ends the process if loading runs past the time limit.
//!
//! Loading looks at the clock between its steps, but one step can take a second on millions of items, and so can
//! freeing them. Until the search begins there is nothing to lose by not waiting for that.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::{Duration, Instant};

use crate::cli::args::Format;
use crate::cli::console::{Console, Status};
use crate::kernel::Stop;
use crate::render::{Case, Finding, Report, ShardMark};
use crate::solver::Part;

/// How long loading has to stop by itself.
const GRACE: Duration = Duration::from_millis(30);

/// What to say of an instance that does not load in time.
#[derive(Clone, Copy)]
pub struct Overtime<'a> {
    pub started: Instant,
    pub format: Format,
    pub case: Case<'a>,
    pub shard: Option<Part>,
}

impl Overtime<'_> {
    /// Runs `load`. If it is still going after `deadline`, this reports a stop and never returns.
    pub fn guard<T>(self, deadline: Option<Instant>, load: impl FnOnce() -> T) -> T {
        let Some(deadline) = deadline else { return load() };
        thread::scope(|scope| {
            let (_loading, loaded) = channel::<()>();
            // Without this thread, loading still stops at its next step.
            _ = thread::Builder::new().spawn_scoped(scope, move || {
                let left = deadline.saturating_duration_since(Instant::now()).saturating_add(GRACE);
                if loaded.recv_timeout(left) == Err(RecvTimeoutError::Timeout) {
                    self.exit();
                }
            });
            load()
        })
    }

    fn exit(self) -> ! {
        let Self { started, format, case, shard } = self;
        let shard = shard.map(|part| ShardMark { part, fingerprint: None });
        let report =
            Report { case, finding: Finding::stopped(Stop::Time, 0), shard, seconds: started.elapsed().as_secs_f64() };
        // The status says what happened even if the report cannot be written.
        _ = Console::new(format).report(report);
        std::process::exit(Status::Stopped as i32)
    }
}
