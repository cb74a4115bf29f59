//! Which learned clauses are kept, and when to restart.

use crate::kernel::{BoolVar, Engine};

/// A clause that spans no more levels than this is kept for good.
const CORE_GLUE: u32 = 2;
/// One that spans no more than this outlives one more reduction without being used.
const MIDDLE_GLUE: u32 = 6;

#[derive(Clone, Copy, Default)]
struct Record {
    /// 0 for a clause that was not learned.
    glue: u32,
    /// How many more reductions it is safe from.
    grace: u8,
}

pub(super) struct Database {
    /// By clause.
    records: Vec<Record>,
    next_reduction: u64,
    interval: u64,
    recent_glue: f64,
    usual_glue: f64,
    conflicts: u64,
    last_restart: u64,
}

impl Database {
    pub fn new() -> Self {
        let interval = 2000;
        Self {
            records: Vec::new(),
            next_reduction: interval,
            interval,
            recent_glue: 0.0,
            usual_glue: 0.0,
            conflicts: 0,
            last_restart: 0,
        }
    }

    /// Counts a conflict that used some clauses and taught one of this glue.
    pub fn observe(&mut self, glue: u32, used: &[u32]) {
        self.conflicts += 1;
        let follow = |average: &mut f64, window: u64| {
            *average += (f64::from(glue) - *average) / window.min(self.conflicts) as f64
        };
        follow(&mut self.recent_glue, 32);
        follow(&mut self.usual_glue, 4096);
        for &clause in used {
            if let Some(record) = self.records.get_mut(clause as usize) {
                record.grace = 1 + u8::from(record.glue <= MIDDLE_GLUE);
            }
        }
    }

    pub fn add(&mut self, engine: &mut Engine, literals: &[BoolVar], glue: u32) -> u32 {
        let clause = engine.clauses.add(literals);
        self.records.resize(clause as usize, Record::default());
        self.records.push(Record { glue, grace: 1 });
        clause
    }

    /// Whether the clauses being learned are worse than usual, so that a restart is due.
    pub fn is_stuck(&self, level: usize) -> bool {
        self.conflicts >= self.last_restart + super::restart_gap(32, level) && self.recent_glue > 1.1 * self.usual_glue
    }

    pub fn is_reduction_due(&self) -> bool {
        self.conflicts >= self.next_reduction
    }

    /// The engine is back at its root, with nothing to propagate.
    pub fn restart(&mut self, engine: &mut Engine) {
        self.last_restart = self.conflicts;
        if !self.is_reduction_due() {
            return;
        }
        self.interval += 300;
        self.next_reduction = self.conflicts + self.interval;
        let is_idle = |record: &Record| record.glue > CORE_GLUE && record.grace == 0;
        let mut idle: Vec<u32> =
            (0..).zip(&self.records).filter(|(_, record)| is_idle(record)).map(|(clause, _)| clause).collect();
        idle.sort_by_key(|&clause| (self.records[clause as usize].glue, engine.clauses.literals(clause).len()));
        let mut doomed = vec![false; self.records.len()];
        idle[idle.len() / 4..].iter().for_each(|&clause| doomed[clause as usize] = true);
        let survivors = engine.clauses.retain(&engine.store, |clause| doomed.get(clause as usize) != Some(&true));
        let aged = |record: &Record| Record { grace: record.grace.saturating_sub(1), ..*record };
        self.records = survivors
            .into_iter()
            .map(|clause| self.records.get(clause as usize).map(aged).unwrap_or_default())
            .collect();
    }
}
