//! Automata that read much of the model but have few states, such as the size of a group.
//!
//! In the key they would multiply the states, and every other automaton's work. So they are run
//! once, together and in advance, and each key has a row of counts: one for each of their joint states.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::parts::{Machine, Parts};
use super::plan::Step;
use super::root::Root;
use crate::kernel::Meter;
use crate::model::Error;

/// The most bits that the joint state may take.
const MOST_BITS: u32 = 12;
const MOST_MOVES: usize = 1 << 22;
const DEAD: u32 = u32::MAX;

/// Columns of a row that go to consecutive columns of the next.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub from: usize,
    pub to: usize,
    pub len: usize,
}

pub(super) struct Tally {
    /// The length of a row before each step, and after the last.
    pub widths: Vec<usize>,
    /// For each step, where each column goes under each value: `moves[time][column * values + value]`.
    moves: Vec<Vec<u32>>,
}

impl Tally {
    /// Takes the machines that suit it out of `parts`.
    pub fn take_from(root: &Root, parts: &mut Parts, steps: &[Step], meter: &mut Meter) -> Result<Self, Error> {
        let assignments: usize = steps.iter().map(|step| step.values.len()).sum();
        let mut bits = 0;
        let suits = |machine: &mut Machine| {
            let joint = bits + machine.automaton.bits();
            let suits = joint <= MOST_BITS
                && assignments << joint <= MOST_MOVES
                && is_like_a_total(machine, &parts.times, steps);
            bits = if suits { joint } else { bits };
            suits
        };
        parts.machines.sort_by_key(|machine| std::cmp::Reverse(machine.reads.len()));
        let machines: Vec<Machine> = parts.machines.extract_if(.., suits).collect();
        let mut tally = Self::explore(root, &machines, steps, meter)?;
        tally.prune(steps);
        Ok(tally)
    }

    /// Numbers the joint states that each step can reach, in rising order so that runs are long.
    fn explore(root: &Root, machines: &[Machine], steps: &[Step], meter: &mut Meter) -> Result<Self, Error> {
        let mut tally = Self { widths: vec![1], moves: Vec::new() };
        let (mut values, mut read) = (root.least_values(), vec![0; machines.len()]);
        let mut states = vec![0];
        for (time, step) in steps.iter().enumerate() {
            let mut moves: Vec<u32> = states.iter().flat_map(|&state| step.values.iter().map(move |_| state)).collect();
            let mut shift = 0;
            for (machine, read) in machines.iter().zip(&mut read) {
                while let Some((formula, _)) = machine.reads.get(*read).filter(|next| next.1 == time) {
                    let term = |&value| {
                        values[step.variable.slot as usize] = value;
                        formula.evaluate(&values)
                    };
                    let terms: Vec<i64> = step.values.iter().map(term).collect();
                    let fed = root
                        .model
                        .blame_panic(|| feed(machine, *read, shift, &terms, &mut moves), || machine.origin)?;
                    fed.ok_or_else(|| super::oversized(root.model, machine.origin))?;
                    *read += 1;
                    meter.spend(4 * moves.len() as u64, || 0)?;
                }
                shift += machine.automaton.bits();
            }
            meter.spend(8 * moves.len() as u64, || 0)?;
            states = moves.iter().copied().filter(|&state| state != DEAD).collect();
            states.sort_unstable();
            states.dedup();
            let columns: FxHashMap<u32, u32> = states.iter().copied().zip(0..).collect();
            moves.iter_mut().for_each(|state| *state = columns.get(state).copied().unwrap_or(DEAD));
            tally.widths.push(states.len());
            tally.moves.push(moves);
        }
        Ok(tally)
    }

    /// Drops the joint states from which the machines cannot all accept.
    fn prune(&mut self, steps: &[Step]) {
        for time in (1..steps.len()).rev() {
            let (earlier, later) = self.moves.split_at_mut(time);
            let (mut kept, mut columns) = (Vec::new(), Vec::new());
            for moves in later[0].chunks(steps[time].values.len()) {
                let is_live = moves.iter().any(|&to| to != DEAD);
                columns.push(if is_live { (kept.len() / moves.len()) as u32 } else { DEAD });
                kept.extend(moves.iter().filter(|_| is_live));
            }
            self.widths[time] = kept.len() / steps[time].values.len();
            later[0] = kept;
            earlier[time - 1].iter_mut().filter(|to| **to != DEAD).for_each(|to| *to = columns[*to as usize]);
        }
    }

    /// Where the columns go in a stage whose variables take the values with these indices.
    pub fn runs(&self, stage: Range<usize>, choices: &[usize]) -> Vec<Run> {
        let mut runs: Vec<Run> = Vec::new();
        for from in 0..self.widths[stage.start] {
            let end = stage.clone().zip(choices).try_fold(from, |column, (time, choice)| {
                let moves = &self.moves[time];
                Some(moves[column * (moves.len() / self.widths[time]) + choice])
                    .filter(|&to| to != DEAD)
                    .map(|to| to as usize)
            });
            match (end, runs.last_mut()) {
                (Some(to), Some(run)) if (run.from + run.len, run.to + run.len) == (from, to) => run.len += 1,
                (Some(to), _) => runs.push(Run { from, to, len: 1 }),
                (None, _) => {}
            }
        }
        runs
    }
}

/// Whether the machine's states are likely to occur with every key.
fn is_like_a_total(machine: &Machine, times: &[usize], steps: &[Step]) -> bool {
    let needs: Vec<_> = machine.reads.iter().map(|(formula, time)| (formula.times(times), *time)).collect();
    let open: Vec<usize> = needs.iter().flat_map(|(needed, _)| needed).copied().collect();
    let needs_no_window = needs.iter().all(|(needed, time)| needed.iter().all(|needed| needed == time));
    // One that reads only a line or two of a board is bound up with the rest of the key.
    let is_broad = open.len().pow(2) >= 4 * steps.len() && 2 * (needs[needs.len() - 1].1 - needs[0].1) >= steps.len();
    // A total has about as many states as it reads values, and a set of values has far more.
    let is_small =
        1 << machine.automaton.bits() <= 2 * open.iter().map(|&time| steps[time].values.len()).sum::<usize>();
    needs_no_window && is_broad && is_small && machine.ties.len() == 1
}

/// Steps the machine whose state is at `shift` in each joint state. `None` if a state outgrows its bits.
fn feed(machine: &Machine, read: usize, shift: u32, terms: &[i64], joint: &mut [u32]) -> Option<()> {
    let (automaton, is_last) = (&machine.automaton, read + 1 == machine.reads.len());
    let mask = (1 << automaton.bits()) - 1;
    for (joint, &term) in joint.iter_mut().zip(terms.iter().cycle()).filter(|(joint, _)| **joint != DEAD) {
        let rest = *joint & !(mask << shift);
        *joint = match automaton.step((*joint >> shift & mask).into(), read, term) {
            Some(state) if state > mask.into() => return None,
            Some(state) if !is_last => rest | (state as u32) << shift,
            Some(state) if automaton.accepts(state) => rest,
            _ => DEAD,
        };
    }
    Some(())
}
