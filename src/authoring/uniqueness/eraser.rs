//! Whether an instance with one solution still has only that one when some of its clues are gone.

use super::probe::Probe;
use crate::authoring::{Premise, Switched};
use crate::definition::{Clue, ClueSet, Diagnostic, Instance, Memory};
use crate::kernel::{BoolVar, Limits};
use crate::model::Solution;
use crate::solver::Assuming;

/// An instance with one solution, and the groups of clues that might be spared.
#[derive(Clone, Copy)]
pub(crate) struct Solved<'s> {
    pub clue_set: &'s ClueSet,
    pub instance: &'s Instance,
    pub solution: &'s Solution,
    pub groups: &'s [Vec<Clue>],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::authoring) enum Need {
    Needed,
    Spare,
    /// The check was given up.
    Unknown,
}

pub(in crate::authoring) struct Eraser<'e> {
    solved: Solved<'e>,
    limits: &'e Limits,
    /// By group: whether it has been erased.
    is_gone: Vec<bool>,
    way: Way<'e>,
}

enum Way<'e> {
    /// One solver in which each group has switches, and the solution is ruled out.
    Switching { probe: Box<Probe<'e>>, switches: Vec<&'e [BoolVar]>, proof: Option<Vec<BoolVar>> },
    /// The clues shape the model, so each choice of them is loaded afresh.
    Reloading { answer: String, memory: Memory },
}

impl<'e> Eraser<'e> {
    /// Lends `work` an eraser for the clues of `solved`.
    pub fn with<T>(
        solved: Solved,
        limits: &Limits,
        work: impl FnOnce(&mut Eraser) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let Solved { instance, solution, groups, .. } = solved;
        let is_gone = vec![false; groups.len()];
        let Some(effects) = instance.effects(groups) else {
            let way =
                Way::Reloading { answer: instance.answer(solution)?, memory: instance.unknowns().memorise(solution) };
            return work(&mut Eraser { solved, limits, is_gone, way });
        };
        let (mut premises, mut ends) = (Vec::new(), vec![0]);
        for effect in effects {
            premises.extend(
                effect.givens.into_iter().map(Premise::Given).chain(effect.statements.into_iter().map(Premise::Rule)),
            );
            ends.push(premises.len());
        }
        let switched = Switched::new(instance, &premises);
        let mut probe = Box::new(Probe::new(instance, &switched.model, limits)?);
        probe.rule_out(solution);
        let switches = ends.windows(2).map(|ends| &switched.switches[ends[0]..ends[1]]).collect();
        work(&mut Eraser { solved, limits, is_gone, way: Way::Switching { probe, switches, proof: None } })
    }

    /// Whether `group` is needed beside the others that have not been erased. It gives up after so many `conflicts`.
    pub fn need(&mut self, group: usize, conflicts: u64) -> Result<Need, Diagnostic> {
        let (probe, switches, proof) = match &mut self.way {
            Way::Switching { probe, switches, proof } => (probe, switches, proof),
            Way::Reloading { answer, memory } => {
                let gone =
                    self.solved.groups.iter().enumerate().filter(|&(other, _)| self.is_gone[other] || other == group);
                let clue_set = self.solved.clue_set.without(gone.flat_map(|(_, clues)| clues));
                return reload(&clue_set, answer, memory, self.limits, conflicts);
            }
        };
        // The latest proof of uniqueness may not have leant on it.
        if proof.as_ref().is_some_and(|proof| !switches[group].iter().any(|switch| proof.contains(switch))) {
            return Ok(Need::Spare);
        }
        // The groups that come last stay the longest, so their propagation is kept from one check to the next.
        let others = (0..switches.len()).rev().filter(|&other| other != group && !self.is_gone[other]);
        let assumed =
            others.flat_map(|other| switches[other].iter().copied()).chain(switches[group].iter().map(|&own| !own));
        Ok(match probe.solve(&assumed.collect::<Vec<_>>(), conflicts)? {
            Assuming::Solved(_) => Need::Needed,
            Assuming::Unknown => Need::Unknown,
            Assuming::Clash(clash) => {
                // A switch that is off only leaves a rule out, so the proof holds without it.
                *proof = Some(clash);
                Need::Spare
            }
        })
    }

    /// Says for good whether `group` stays. It may go only if it was just found to be spare.
    pub fn settle(&mut self, group: usize, stays: bool) {
        self.is_gone[group] = !stays;
        if let Way::Switching { probe, switches, .. } = &mut self.way {
            std::mem::take(&mut switches[group])
                .iter()
                .for_each(|&switch| probe.solver.require_any(&[switch.is(stays)]));
        }
    }
}

fn reload(
    clue_set: &ClueSet,
    answer: &str,
    memory: &Memory,
    limits: &Limits,
    conflicts: u64,
) -> Result<Need, Diagnostic> {
    let instance = match clue_set.instance(limits) {
        Ok(instance) => instance,
        Err(stop) if stop.stopped().is_some() => return Err(stop),
        // Without the clue it is no instance at all.
        Err(_) => return Ok(Need::Needed),
    };
    let mut probe = Probe::new(&instance, instance.model(), limits)?;
    probe.recall(&[memory]);
    let second = match probe.solve(&[], conflicts)? {
        Assuming::Solved(first) if instance.answer(&first)? == answer => {
            probe.rule_out(&first);
            probe.solve(&[], conflicts)?
        }
        Assuming::Unknown => Assuming::Unknown,
        _ => return Ok(Need::Needed),
    };
    Ok(match second {
        Assuming::Solved(_) => Need::Needed,
        Assuming::Clash(_) => Need::Spare,
        Assuming::Unknown => Need::Unknown,
    })
}
