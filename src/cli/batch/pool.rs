//! Answers the requests of a batch side by side, and prints them in order.
//!
//! A worker has one thread and a share of the memory. It hands back a request that needs more of
//! either, and that one is answered alone when its turn comes. So the clock decides only where a
//! request is answered, and never what the answer is.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded, unbounded};

use super::examiner::{Ending, Examiner, Means, Request};
use crate::cli::bar::Gauge;
use crate::cli::console::{Console, Entry};
use crate::cli::input::Arrival;
use crate::kernel::{Cancel, Limits, Stop};
use crate::solver::{self, Snapshot};

/// A batch that is over in this time starts no threads.
const WARM_UP: Duration = Duration::from_millis(5);

/// A search that could use every thread, and has run for this long, is given them.
const LONG: Duration = Duration::from_millis(100);

/// How soon a wait for a worker notices an interrupt.
const PATIENCE: Duration = Duration::from_millis(10);

/// How many requests to read ahead for each worker, so that one slow answer does not idle the rest.
const AHEAD: usize = 32;

/// With `threads` 0, there is one for each core.
pub fn answer<'a>(
    examiner: &Examiner,
    mut arrivals: impl Iterator<Item = Arrival<Request<'a>>>,
    threads: usize,
    console: &mut Console,
) -> io::Result<()> {
    let mut warm_up = WARM_UP;
    while let Some(arrival) = arrivals.next() {
        let Arrival::Ready(request) = arrival else { continue };
        let ending = if threads == 1 {
            answer_alone(examiner, &request, console)?.0
        } else if let Some(entries) = try_briefly(examiner, &request, &mut warm_up)? {
            entries.into_iter().try_for_each(|entry| console.emit(entry)).map(|()| Ending::Answered)?
        } else {
            let rest = [Arrival::Ready(request)].into_iter().chain(arrivals);
            return thread::scope(|scope| Pool::start(scope, examiner, threads, console).answer(rest));
        };
        if ending == Ending::Stopped(Stop::Cancelled) {
            break;
        }
    }
    Ok(())
}

/// The entries for `request`, if they can be had in the time that is `left`.
fn try_briefly(examiner: &Examiner, request: &Request, left: &mut Duration) -> io::Result<Option<Vec<Entry>>> {
    let (now, started) = (Instant::now(), request.start_clock());
    let limits = examiner.limits(started);
    let limits = Limits { deadline: limits.deadline.into_iter().chain([now + *left]).min(), ..limits };
    let (ending, entries) =
        attempt(examiner, request, Means { started, limits, threads: 1, is_live: false, watch: &|_| () })?;
    *left = left.saturating_sub(now.elapsed());
    Ok((ending == Ending::Answered).then_some(entries))
}

fn attempt(examiner: &Examiner, request: &Request, means: Means) -> io::Result<(Ending, Vec<Entry>)> {
    let mut entries = Vec::new();
    let ending = examiner.answer(request, means, &mut |entry| {
        entries.push(entry);
        Ok(())
    })?;
    Ok((ending, entries))
}

/// Answers with every thread and all the memory, and says too whether it had a use for the threads.
fn answer_alone(examiner: &Examiner, request: &Request, console: &mut Console) -> io::Result<(Ending, bool)> {
    let (started, gauge, bar) = (request.start_clock(), Gauge::default(), Arc::clone(&console.bar));
    let watch = &|now: &Snapshot| {
        gauge.record(now, started.elapsed());
        bar.show(&examiner.heading(request), &gauge);
    };
    let (limits, threads) = (examiner.limits(started), examiner.job.search.threads());
    let means = Means { started, limits, threads, is_live: true, watch };
    let ending = examiner.answer(request, means, &mut |entry| console.emit(entry))?;
    Ok((ending, gauge.backtracking() > LONG))
}

/// A request as both sides see it.
struct Ticket<'a> {
    request: Arc<Request<'a>>,
    recall: Cancel,
    gauge: Gauge,
}

enum Reply {
    Answered(Ending, Vec<Entry>),
    HandedBack { is_listing: bool },
}

struct Pending<'a> {
    ticket: Arc<Ticket<'a>>,
    inbox: Receiver<io::Result<Reply>>,
    reply: Option<Reply>,
}

type Order<'a> = (Arc<Ticket<'a>>, Sender<io::Result<Reply>>);

struct Pool<'a, 'p> {
    examiner: &'p Examiner<'p>,
    console: &'p mut Console,
    /// `None` if there are too few workers to help.
    orders: Option<Sender<Order<'a>>>,
    pending: VecDeque<Pending<'a>>,
    most_pending: usize,
}

impl<'a: 'p, 'p> Pool<'a, 'p> {
    fn start(scope: &'p Scope<'p, '_>, examiner: &'p Examiner, threads: usize, console: &'p mut Console) -> Self {
        let threads = solver::thread_count(threads);
        let memory = examiner.limits(Instant::now()).memory_cap() / threads as u64;
        let (orders, inbox) = unbounded::<Order>();
        let spawn = |_| {
            let inbox = inbox.clone();
            // A reply that cannot be sent is no longer wanted.
            let serve =
                move || inbox.iter().for_each(|(ticket, outbox)| drop(outbox.send(work(examiner, &ticket, memory))));
            solver::worker_thread().spawn_scoped(scope, serve).ok()
        };
        let workers = if threads > 1 { (0..threads).map_while(spawn).count() } else { 0 };
        let (orders, most_pending) = ((workers > 1).then_some(orders), AHEAD * workers);
        Self { examiner, console, orders, pending: VecDeque::new(), most_pending }
    }

    fn answer(mut self, arrivals: impl Iterator<Item = Arrival<Request<'a>>>) -> io::Result<()> {
        for arrival in arrivals.chain([Arrival::Pause]) {
            let most_pending = match arrival {
                Arrival::Ready(request) => {
                    self.pending.push_back(self.submit(Arc::new(request)));
                    self.most_pending
                }
                // Whoever writes the input may be waiting for these answers.
                Arrival::Pause => 0,
            };
            while self.pending.len() > most_pending || self.pending.front().is_some_and(|first| first.inbox.is_full()) {
                if self.print_first()? == Ending::Stopped(Stop::Cancelled) {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn submit(&self, request: Arc<Request<'a>>) -> Pending<'a> {
        let ticket = Arc::new(Ticket { request, recall: Cancel::default(), gauge: Gauge::default() });
        let (outbox, inbox) = bounded(1);
        let is_sent = self.orders.as_ref().is_some_and(|orders| orders.send((Arc::clone(&ticket), outbox)).is_ok());
        Pending { ticket, inbox, reply: (!is_sent).then_some(Reply::HandedBack { is_listing: false }) }
    }

    fn print_first(&mut self) -> io::Result<Ending> {
        self.wait_for(0)?;
        let Pending { ticket, reply, .. } = self.pending.pop_front().expect("it has just been waited for");
        if let Some(Reply::Answered(ending, entries)) = reply {
            return entries.into_iter().try_for_each(|entry| self.console.emit(entry)).map(|()| ending);
        }
        self.recall_all();
        (0..self.pending.len()).try_for_each(|position| self.wait_for(position))?;
        let (ending, used_threads) = answer_alone(self.examiner, &ticket.request, self.console)?;
        // After one that needed every thread, the next is likely to need them too.
        if !used_threads && !matches!(reply, Some(Reply::HandedBack { is_listing: true })) {
            for position in 0..self.pending.len() {
                if let Some(Reply::HandedBack { is_listing: false }) = self.pending[position].reply {
                    self.pending[position] = self.submit(Arc::clone(&self.pending[position].ticket.request));
                }
            }
        }
        Ok(ending)
    }

    fn wait_for(&mut self, position: usize) -> io::Result<()> {
        while self.pending[position].reply.is_none() {
            if self.examiner.interrupt.is_pressed() {
                self.recall_all();
            }
            let Pending { ticket, inbox, reply } = &mut self.pending[position];
            match inbox.recv_timeout(PATIENCE) {
                Ok(sent) => *reply = Some(sent?),
                Err(RecvTimeoutError::Timeout) => {
                    self.console.bar.show(&self.examiner.heading(&ticket.request), &ticket.gauge);
                }
                Err(RecvTimeoutError::Disconnected) => panic!("a worker has panicked"),
            }
        }
        Ok(())
    }
}

impl Pool<'_, '_> {
    fn recall_all(&self) {
        self.pending.iter().for_each(|pending| pending.ticket.recall.cancel());
    }
}

impl Drop for Pool<'_, '_> {
    fn drop(&mut self) {
        self.recall_all();
    }
}

fn work(examiner: &Examiner, ticket: &Ticket, memory: u64) -> io::Result<Reply> {
    let Ticket { request, recall, gauge } = ticket;
    if recall.is_cancelled() {
        return Ok(Reply::HandedBack { is_listing: false });
    }
    let started = request.start_clock();
    let watch = &|now: &Snapshot| {
        gauge.record(now, started.elapsed());
        if gauge.backtracking() > LONG {
            recall.cancel();
        }
    };
    let limits = Limits { memory: Some(memory), cancel: Some(recall.clone()), ..examiner.limits(started) };
    let (ending, entries) = attempt(examiner, request, Means { started, limits, threads: 1, is_live: false, watch })?;
    Ok(match ending {
        Ending::Declined => Reply::HandedBack { is_listing: true },
        Ending::Stopped(Stop::Memory) => Reply::HandedBack { is_listing: false },
        Ending::Stopped(Stop::Cancelled) if !examiner.interrupt.is_pressed() => Reply::HandedBack { is_listing: false },
        Ending::Stopped(_) | Ending::Answered => Reply::Answered(ending, entries),
    })
}
