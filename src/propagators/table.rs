//! Compact table (Demeulenaere and others, 2016), over Booleans that each say "this column has this value".

use std::ops::Range;

use crate::kernel::{BoolVar, Conflict, Past, Propagator, Reversible, State, Store, Wake, Why};

struct Entry {
    holds: BoolVar,
    /// Its part of `supports`.
    rows: Range<usize>,
    /// Where in `supports` a live row was last found.
    residue: usize,
}

/// Listens for each entry to become false, and makes false those that no live row has.
pub(crate) struct CompactTable {
    entries: Vec<Entry>,
    /// For each entry, the non-empty blocks of the set of rows that have it.
    supports: Vec<(u32, u64)>,
    live: Vec<Reversible>,
}

impl CompactTable {
    /// Each entry comes with its rows, in rising order. Every column of a row is in some entry.
    pub fn new(store: &mut Store, rows: usize, entries: impl Iterator<Item = (BoolVar, Vec<u32>)>) -> Self {
        let mut supports = Vec::new();
        let pack = |(holds, rows): (BoolVar, Vec<u32>)| {
            let start = supports.len();
            let blocks = rows.chunk_by(|a, b| a / 64 == b / 64);
            supports.extend(blocks.map(|block| (block[0] / 64, block.iter().map(|row| 1 << (row % 64)).sum::<u64>())));
            Entry { holds, rows: start..supports.len(), residue: start }
        };
        let entries = entries.map(pack).collect();
        let live = (0..rows.div_ceil(64)).map(|_| store.new_reversible(!0)).collect();
        Self { entries, supports, live }
    }

    pub fn entries(&self) -> impl Iterator<Item = BoolVar> {
        self.entries.iter().map(|entry| entry.holds)
    }
}

impl Propagator for CompactTable {
    fn changed(&mut self, store: &mut Store, index: usize) -> Result<Wake, Conflict> {
        let mut wake = Wake::No;
        for &(block, rows) in &self.supports[self.entries[index].rows.clone()] {
            let cell = self.live[block as usize];
            if store.read(cell) & rows != 0 {
                store.write(cell, store.read(cell) & !rows);
                wake = Wake::Later;
            }
        }
        Ok(wake)
    }

    fn propagate(&mut self, store: &mut Store) -> Result<(), Conflict> {
        for (index, entry) in self.entries.iter_mut().enumerate() {
            let is_live = |&at: &usize| store.read(self.live[self.supports[at].0 as usize]) & self.supports[at].1 != 0;
            if store.is_false(entry.holds) || is_live(&entry.residue) {
                continue;
            }
            if let Some(found) = entry.rows.clone().find(is_live) {
                entry.residue = found;
            } else {
                store.note(index as u32);
                store.set(!entry.holds)?;
            }
        }
        Ok(())
    }

    /// Cites false entries until they cover the rows of the pruned one.
    fn explain(&mut self, past: &Past, note: u32, why: &mut Why) {
        let mut uncovered = vec![0; self.live.len()];
        let blocks = |entry: &Entry| self.supports[entry.rows.clone()].iter().map(|&(at, rows)| (at as usize, rows));
        blocks(&self.entries[note as usize]).for_each(|(block, rows)| uncovered[block] = rows);
        for entry in &self.entries {
            if blocks(entry).any(|(block, rows)| uncovered[block] & rows != 0) && past.is_false(entry.holds) {
                blocks(entry).for_each(|(block, rows)| uncovered[block] &= !rows);
                why.because(!entry.holds);
            }
        }
    }
}
