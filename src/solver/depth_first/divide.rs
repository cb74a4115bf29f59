//! Leaving a depth-first search, and taking one up by repeating its decisions.

use super::{Cursor, DepthFirst, Node};
use crate::kernel::{Halt, Stop, stands};
use crate::solver::bookmark::{Bookmark, Divisible, Fork};
use crate::solver::branching::Branches;
use crate::solver::objective::Objective;
use crate::solver::search::Stage;

impl DepthFirst {
    /// Goes back to the root, and brings the bound of `bookmark` to bear there. Bounds only ever tighten.
    fn restart(&mut self, bookmark: &Bookmark) -> Result<(), Halt> {
        self.path.clear();
        if std::mem::replace(&mut self.stage, Stage::Searching) == Stage::Unstarted {
            self.start()?;
        }
        self.engine.backtrack(0);
        let Some(objective) = bookmark.objective else { return Ok(()) };
        if objective.is_impatient() && !self.objective.is_some_and(Objective::is_impatient) {
            self.halve_objective_first(objective);
        }
        self.objective = Some(objective);
        self.demand_improvement()
    }

    fn follow(&mut self, bookmark: &Bookmark) -> Result<(), Halt> {
        if self.is_refuted {
            return Err(Halt::Conflict);
        }
        self.restart(bookmark).inspect_err(|_| self.is_refuted = true)?;
        for (fork, depth) in bookmark.forks.iter().zip(1..) {
            let (taken, branches) = fork.decisions.expect("the bookmark is a depth-first search's");
            let branches = if fork.left > 0 { branches } else { Branches::None };
            self.path.push(Node { branches, begun: fork.begun, taken, cursor: Cursor::default(), bar: self.bar() });
            if depth < bookmark.forks.len() || bookmark.is_at_solution {
                self.engine.open_level();
                taken.apply(&mut self.engine.store)?;
                self.engine.propagate()?;
            }
        }
        Ok(())
    }
}

impl Divisible for DepthFirst {
    fn depth(&self) -> usize {
        self.path.len()
    }

    fn memory(&self) -> usize {
        self.engine.memory()
    }

    fn hand_over(&mut self) -> Bookmark {
        // Below the answers one solution stands for all, so two searches there would each report it.
        let divisible = self.path.iter_mut().take_while(|node| node.cursor.phase < self.existence_phase);
        let forks = divisible.map(|node| {
            let branches = std::mem::replace(&mut node.branches, Branches::None);
            // A run of values is counted in the domain where it began, and a repeat of that may be wider.
            let left = branches.left().max(matches!(branches, Branches::ValuesFrom { .. }).into());
            Fork { begun: node.begun, left, decisions: Some((node.taken, branches)) }
        });
        Bookmark { forks: forks.collect(), is_at_solution: false, objective: self.objective }
    }

    fn resume(&mut self, bookmark: &Bookmark) -> Result<(), Stop> {
        self.stands = stands(self.follow(bookmark))? && bookmark.is_at_solution;
        Ok(())
    }
}
