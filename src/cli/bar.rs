//! The progress bar, which shows on a terminal when a search is long.

use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

use crate::render::printable;
use crate::solver::{Method, Snapshot};

/// The bar shows only when nothing has been printed for this long.
const QUIET: Duration = Duration::from_secs(1);

const STEPS: u64 = 1000;

/// What is known of one search.
#[derive(Default)]
pub struct Gauge(Mutex<Readings>);

#[derive(Default)]
struct Readings {
    latest: Option<Snapshot>,
    elapsed: Duration,
    /// The share done at times that are each twice the last, by the method that is now at work.
    marks: VecDeque<(Duration, f64)>,
    /// When the present method was first heard of.
    since: Duration,
}

impl Gauge {
    pub fn record(&self, now: &Snapshot, elapsed: Duration) {
        let mut readings = lock(&self.0);
        if readings.latest.as_ref().is_none_or(|latest| latest.stats.method != now.stats.method) {
            readings.since = elapsed;
            readings.marks.clear();
        }
        if readings.marks.back().is_none_or(|&(then, _)| elapsed >= 2 * then) {
            readings.marks.extend(now.share_done.map(|share| (elapsed, share)));
        }
        if readings.marks.len() > 2 {
            readings.marks.pop_front();
        }
        (readings.latest, readings.elapsed) = (Some(now.clone()), elapsed);
    }

    /// For how long it has been backtracking without a break.
    pub fn backtracking(&self) -> Duration {
        let readings = lock(&self.0);
        match readings.latest.as_ref().map(|latest| latest.stats.method) {
            Some(Method::DepthFirst | Method::Cover) => readings.elapsed - readings.since,
            _ => Duration::ZERO,
        }
    }
}

impl Readings {
    /// By the pace of the latter part of the run, since first branches that fail at once would flatter it.
    fn time_left(&self, share: f64) -> String {
        const CENTURY: f64 = 100.0 * 365.25 * 86_400.0;
        let (then, earlier) = self.marks.front().copied().unwrap_or_default();
        match (self.elapsed - then).as_secs_f64() * (1.0 - share) / (share - earlier) {
            seconds @ 0.0..CENTURY => {
                format!("about {} left", HumanDuration(Duration::from_secs_f64(seconds.max(1.0))))
            }
            _ => "no end in sight".to_owned(),
        }
    }

    fn message(&self, now: &Snapshot) -> String {
        let done = match now.share_done {
            Some(share) => format!("{:.1}%, {}", (share * 100.0).min(99.9), self.time_left(share)),
            None => format!("{} dead ends", HumanCount(now.stats.conflicts)),
        };
        match now.objective {
            Some(objective) => format!("{done}, best so far {objective}"),
            None if now.solutions.bits() > 0 && now.stats.method != Method::Sweep => {
                format!("{done}, {} found", now.solutions)
            }
            None => done,
        }
    }
}

#[derive(Default)]
pub struct Bar(Mutex<State>);

#[derive(Default)]
enum State {
    /// Something has been printed since the bar last asked to show.
    #[default]
    Interrupted,
    QuietSince(Instant),
    Shown(ProgressBar),
    NoTerminal,
}

impl Bar {
    pub fn show(&self, heading: &str, gauge: &Gauge) {
        let (mut state, readings) = (lock(&self.0), lock(&gauge.0));
        match (&*state, &readings.latest) {
            (State::Interrupted, _) => *state = State::QuietSince(Instant::now()),
            (State::QuietSince(since), Some(_)) if since.elapsed() >= QUIET => {
                *state = if io::stderr().is_terminal() { State::Shown(new_bar(heading)) } else { State::NoTerminal };
            }
            (State::Shown(bar), Some(now)) => {
                bar.set_message(readings.message(now));
                bar.set_position((now.share_done.unwrap_or(0.0) * STEPS as f64) as u64);
            }
            _ => {}
        }
    }

    /// Makes way for other output.
    pub fn clear(&self) {
        *lock(&self.0) = State::Interrupted;
    }
}

fn new_bar(heading: &str) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix}[{bar:24}] {wide_msg}").expect("the template is well formed");
    let bar = ProgressBar::new(STEPS).with_style(style.progress_chars("=> "));
    bar.with_prefix(printable(heading).to_string()).with_finish(ProgressFinish::AndClear)
}

/// These hold only what is shown, so a panic elsewhere leaves them usable.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_follows_the_latest_pace() {
        let marks = [(Duration::from_secs(60), 0.5)].into();
        let readings = Readings { elapsed: Duration::from_secs(180), marks, ..Readings::default() };
        assert_eq!(readings.time_left(0.6), "about 8 minutes left");
        assert_eq!([0.5, 0.4].map(|share| readings.time_left(share)), ["no end in sight"; 2]);
    }
}
