//! From regions to the sides of cells that lie between them.

use std::collections::BTreeMap;

use super::stage::{Stage, within_reach};
use crate::definition::budget::Budget;
use crate::definition::fault::Result;
use crate::definition::value::{Comparison, List, Point, Shape, Table, Value};
use crate::expr::Expr;
use crate::picture::Path;

/// How far inside its cells a cage is drawn.
const INSET: f64 = 0.1;

/// A line to draw wherever `condition` holds.
pub(super) struct Border {
    /// The two cells that it parts.
    pub between: Value,
    pub path: Path,
    pub condition: Value,
}

/// Regions as a definition gives them.
pub(super) enum Regions<'a> {
    /// A label for each cell.
    Labels(&'a Table),
    /// Sets of cells, each with the condition under which it is a region.
    Shapes(Vec<(Value, Value)>),
}

/// Whether a cell lies in the region that is being traced.
type Inside<'a> = &'a dyn Fn(Point) -> bool;

impl Regions<'_> {
    /// Calls `visit` with each cell of each region, the region's condition, and a test for its other cells.
    fn each_cell(&self, budget: &mut Budget, mut visit: impl FnMut(Point, &Value, Inside) -> Result<()>) -> Result<()> {
        match self {
            Self::Labels(table) => {
                for (cell, label) in table.entries().filter(|(_, label)| !matches!(label, Value::None)) {
                    let is_inside = |other| table.get(&Value::Point(other)).is_some_and(|other| is_same(label, other));
                    label.constant()?;
                    visit(within_reach(cell.point()?)?, &Value::Bool(true), &is_inside)?;
                }
            }
            Self::Shapes(shapes) => {
                for (shape, condition) in shapes {
                    let cells: Vec<Point> = match shape.as_coordinates() {
                        Some(cell) => vec![cell],
                        None => shape.items()?.map(|cell| cell.point()).collect::<Result<_>>()?,
                    };
                    budget.spend(cells.len())?;
                    let index: List = cells.iter().copied().map(Value::Point).collect();
                    for &cell in &cells {
                        visit(within_reach(cell)?, condition, &|other| index.position_of_point(other).is_some())?;
                    }
                }
            }
        }
        Ok(())
    }

    pub fn borders(&self, stage: &Stage, budget: &mut Budget) -> Result<Vec<Border>> {
        let steps = stage.steps();
        // A side goes by the earlier of its two cells.
        let mut ways: BTreeMap<(Point, usize), Vec<Expr>> = BTreeMap::new();
        let mut add = |cell: Point, side: usize, condition: Expr| {
            let from_other = (cell.step(steps[side]), (side + steps.len() / 2) % steps.len());
            ways.entry((cell, side).min(from_other)).or_default().push(condition);
        };
        match self {
            Self::Labels(table) if !table.values().bulk().constant => {
                for (cell, label) in table.entries() {
                    let cell = within_reach(cell.point()?)?;
                    for (side, &step) in steps.iter().enumerate() {
                        match table.get(&Value::Point(cell.step(step))).filter(|other| !matches!(other, Value::None)) {
                            _ if matches!(label, Value::None) => {}
                            None => add(cell, side, true.into()),
                            Some(other) if cell < cell.step(step) => {
                                budget.spend(label.extent() + other.extent())?;
                                add(cell, side, Comparison::Unequal.apply(label, other)?.condition()?);
                            }
                            Some(_) => {}
                        }
                    }
                }
            }
            _ => self.each_cell(budget, |cell, condition, is_inside| {
                let condition = condition.condition()?;
                let outer = (0..steps.len()).filter(|&side| !is_inside(cell.step(steps[side])));
                outer.for_each(|side| add(cell, side, condition.clone()));
                Ok(())
            })?,
        }
        let border = |((cell, side), ways): ((Point, usize), Vec<Expr>)| {
            let between = Shape::edge(cell, cell.step(steps[side]))?;
            Ok(Border { between, path: stage.side(cell, side).into(), condition: Expr::any(ways).into() })
        };
        ways.into_iter()
            .filter(|&((cell, side), _)| !stage.is_framed(cell, cell.step(steps[side])))
            .map(border)
            .collect()
    }

    /// The outlines of the regions, drawn a little inside them.
    pub fn cages(&self, stage: &Stage, budget: &mut Budget) -> Result<Vec<Border>> {
        let (steps, mut cages) = (stage.steps(), Vec::new());
        let at_a_turn = INSET * (std::f64::consts::PI / steps.len() as f64).tan();
        self.each_cell(budget, |cell, condition, is_inside| {
            for side in (0..steps.len()).filter(|&side| !is_inside(cell.step(steps[side]))) {
                // The line stops short where the outline turns inward, and runs on where it turns outward.
                let overrun = |next: usize| match cell.step(steps[next % steps.len()]) {
                    beside if !is_inside(beside) => -at_a_turn,
                    beside if stage.lattice.is_hex || is_inside(beside.step(steps[side])) => at_a_turn,
                    _ => 0.0,
                };
                let [start, end] = stage.side(cell, side);
                let along = (end - start).direction();
                let ends = [start - along * overrun(side + steps.len() - 1), end + along * overrun(side + 1)];
                cages.push(Border {
                    between: Shape::edge(cell, cell.step(steps[side]))?,
                    path: ends.map(|end| end + along.turned() * INSET).into(),
                    condition: condition.clone(),
                });
            }
            Ok(())
        })?;
        Ok(cages)
    }
}

/// As `==`, without going through a large shape that two cells share.
fn is_same(a: &Value, b: &Value) -> bool {
    matches!((a, b), (Value::Shape(a), Value::Shape(b)) if std::rc::Rc::ptr_eq(a, b)) || a == b
}
