//! Trims a step to the rules that it cannot do without.
//!
//! The reason on the trail is the first that propagation came upon. By the time that the step is told, more is
//! known, and fewer rules may do. So they are tried again on a sheet that holds what has been told, and no rule.

use super::Grade;
use super::notation::Mark;
use super::story::{Reason, Telling};
use super::worksheet::{Rulebook, Worksheet};
use crate::kernel::{BoolVar, Limits, Stop};
use crate::model::Error;

/// A longer chain is read by nobody, and trimming it takes time as the square of its length.
const MOST_RULES: usize = 24;

/// In the meter's units: about a second. A walk on a huge board has its later steps left as they are.
const MOST_WORK: u64 = 200_000_000;

pub(super) fn polish(book: &Rulebook, tellings: &mut [Telling], limits: &Limits) -> Result<(), Error> {
    let is_rough = |telling: &Telling| {
        telling.reason.grade < Grade::Expert && (2..=MOST_RULES).contains(&telling.reason.rules.len())
    };
    let Some(last) = tellings.iter().rposition(is_rough) else { return Ok(()) };
    book.guard(&mut Worksheet::new(book, limits)?, |sheet| {
        let mut stands = sheet.start()? && sheet.begin(&[], &book.givens)?;
        for telling in &mut tellings[..=last] {
            if stands && is_rough(telling) && sheet.engine.meter.work < MOST_WORK {
                trim(book, sheet, telling)?;
            }
            stands = stands && sheet.write_marks(&telling.concludes)?;
        }
        Ok(())
    })
}

fn trim(book: &Rulebook, sheet: &mut Worksheet, telling: &mut Telling) -> Result<(), Stop> {
    let [conclusion] = &telling.concludes[..] else { return Ok(()) };
    let Some(denial) = sheet.notation.handles[conclusion.0].denial(&conclusion.1) else { return Ok(()) };
    // The pencil marks of a supposition have not been told.
    sheet.engine.open_level();
    if sheet.write_marks(&telling.reason.facts)? {
        let direct = telling.supposes.is_none().then_some(conclusion);
        for rule in telling.reason.rules.clone().into_iter().rev() {
            let others = telling.reason.rules.iter().filter(|&&other| other != rule);
            let switches: Vec<BoolVar> = others.map(|&other| book.switches[other]).collect();
            if switches.len() < telling.reason.rules.len()
                && !switches.is_empty()
                && let Some(mut reason) = prove(sheet, &switches, direct, &denial, telling.reason.grade)?
            {
                reason.rules.sort_by_key(|rule| telling.reason.rules.iter().position(|other| other == rule));
                telling.reason = reason;
            }
        }
    }
    sheet.engine.backtrack(1);
    Ok(())
}

/// Why the rules of `switches` contradict `denial`, if they do. They have to reach `direct` with nothing supposed.
fn prove(
    sheet: &mut Worksheet,
    switches: &[BoolVar],
    direct: Option<&Mark>,
    denial: &[BoolVar],
    grade: Grade,
) -> Result<Option<Reason>, Stop> {
    let start = sheet.engine.store.trail.len();
    sheet.engine.open_level();
    let is_reached = |sheet: &Worksheet, (place, values): &Mark| {
        sheet.notation.handles[*place].values(&sheet.engine.store).is_within(values)
    };
    let is_proved =
        sheet.write(switches)? && direct.is_none_or(|mark| is_reached(sheet, mark)) && !sheet.write(denial)?;
    let grounds = is_proved.then(|| sheet.conflict(start));
    sheet.engine.backtrack(2);
    Ok(grounds.map(|grounds| {
        let mut reason = Reason::of(grade, grounds, sheet);
        for (place, values) in &mut reason.facts {
            let left = sheet.notation.handles[*place].values(&sheet.engine.store);
            if left.single().is_some() {
                *values = left;
            }
        }
        reason.tidy();
        reason
    }))
}
