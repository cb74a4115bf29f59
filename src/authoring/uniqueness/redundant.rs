//! The clues that a puzzle does not need.

use super::eraser::{Eraser, Need, Solved};
use crate::definition::{Diagnostic, InputClue, Instance};
use crate::kernel::Limits;
use crate::solver::{Outcome, Solver, Verdict};

/// The clues of which any one can be dropped, and leave the same answer as the only one. They are in the order
/// of the text. It gives `None` for an instance that has no solution, or several.
///
/// A clue is an entry of a `Grid`, `Chars` or `Row` whose token the `input` can also write without it.
///
/// ```
/// use pleiad::prelude::*;
///
/// let sudoku = Definition::open(&Registry::standard(), "sudoku")?;
/// let draft = Source::new("draft", "4 4\n2 - - -\n- 1 - -\n- 3 1 -\n- - - 3\n");
/// let instance = sudoku.instantiate(&[], Some(&draft), &Limits::default())?;
/// let spare = pleiad::authoring::redundant_clues(&instance, &Limits::default())?.found().unwrap();
/// assert!(spare.iter().any(|clue| clue.name == "given[(3, 3)]"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn redundant_clues(instance: &Instance, limits: &Limits) -> Result<Outcome<Option<Vec<InputClue>>>, Diagnostic> {
    let verdict = Solver::new(instance.model()).limits(limits.clone()).check();
    let solution = match verdict.map_err(|error| instance.locate(error))? {
        Outcome::Complete(Verdict::Unique(solution)) => solution,
        Outcome::Complete(_) => return Ok(Outcome::Complete(None)),
        Outcome::Stopped { why, .. } => return Ok(Outcome::Stopped { why, so_far: None }),
    };
    let (clue_set, groups) = instance.clue_set();
    let solved = Solved { clue_set: &clue_set, instance, solution: &solution, groups: &groups };
    Ok(match spare_clues(solved, limits)? {
        Outcome::Complete(spare) => Outcome::Complete(Some(spare)),
        Outcome::Stopped { why, so_far } => Outcome::Stopped { why, so_far: Some(so_far) },
    })
}

/// As [`redundant_clues`], for an instance that is already known to be unique.
pub(crate) fn spare_clues(solved: Solved, limits: &Limits) -> Result<Outcome<Vec<InputClue>>, Diagnostic> {
    let (Solved { instance, groups, .. }, mut spare) = (solved, Vec::new());
    // Each table by itself, since one that shapes the model would keep the others from sharing a solver.
    let searched = groups.chunk_by(|a, b| a[0].is_in_table_of(&b[0])).try_for_each(|groups| {
        Eraser::with(Solved { groups, ..solved }, limits, |eraser| {
            for (group, clues) in groups.iter().enumerate() {
                if eraser.need(group, u64::MAX)? == Need::Spare {
                    spare.push(instance.describe_clue(&clues[0]));
                }
            }
            Ok(())
        })
    });
    spare.sort_by_key(|clue| clue.range.start);
    match searched {
        Ok(()) => Ok(Outcome::Complete(spare)),
        Err(error) => error.stopped().map(|why| Outcome::Stopped { why, so_far: spare }).ok_or(error),
    }
}
