//! `draw`: from layers to pictures.
//!
//! The layers are evaluated once, with the variables left as expressions. So one [`Drawing`] serves the unsolved
//! puzzle, each solution, and any knowledge in between.

mod layer;
mod painter;
mod plain;
mod regions;
mod scene;
mod stage;

use rustc_hash::FxHashSet;

pub(super) use self::layer::Plan;
use self::layer::{BoardLayer, Kind, Layer};
use self::painter::{Painter, View};
use self::plain::Plain;
use self::scene::{Content, Scene, Series};
use self::stage::{Stage, within_reach};
use super::eval::Machine;
use super::fault::{At, Result, Sources};
use super::instance::answers;
use super::program::globals::Role;
use super::syntax::{Node, Op, is_name};
use super::value::{Point, Value};
use super::{Diagnostic, Instance};
use crate::expr::Expr;
use crate::kernel::Limits;
use crate::model::Solution;
use crate::picture::{Ink, Mark, Picture};

/// The `draw` of an [`Instance`], from which to make its [`Picture`]s.
pub struct Drawing<'a> {
    instance: &'a Instance,
    stage: Stage,
    board: Vec<Mark>,
    scene: Scene,
    /// The layers that need the values of variables, as one that calls `where` does.
    late: Vec<&'a Layer>,
}

impl Instance {
    /// Whether the definition has a `draw` of its own, and not only those of the puzzles that it extends.
    #[cfg(feature = "cli")]
    pub(crate) fn has_own_draw(&self) -> bool {
        self.program.draw.as_ref().is_some_and(|plan| plan.is_own)
    }

    /// Evaluates the definition's `draw`, within `limits`. Without one, the picture is a plain one.
    pub fn drawing(&self, limits: &Limits) -> Result<Drawing<'_>, Diagnostic> {
        let mut machine = Machine::new(&self.program.globals, &self.world, limits.clone());
        let is_inherited = self.program.draw.as_ref().is_some_and(|plan| !plan.is_own);
        Drawing::new(self, &mut machine).map_err(|fault| {
            let advice = "this picture is inherited; `draw: [Clear, ...]` starts one that suits the variant";
            self.sources.diagnose(if is_inherited && !fault.is_stop() { fault.help(advice) } else { fault })
        })
    }
}

impl<'a> Drawing<'a> {
    fn new(instance: &'a Instance, machine: &mut Machine) -> Result<Self> {
        let (program, givens) = (&instance.program, &instance.built.builder.givens);
        let (plan, usual, sources) = (program.draw.as_ref(), BoardLayer::default(), &program.sources);
        let look = plan.and_then(|plan| plan.board.as_ref()).unwrap_or(&usual);
        let stage = Stage::new(look, plan.map_or(&[], |plan| &plan.placings), machine)?;
        let (mut board, mut scene, mut late) = (stage.marks(machine)?, Scene::new(givens), Vec::new());
        for layer in plan.iter().flat_map(|plan| &plan.layers) {
            let count = scene.items.len();
            match add(layer, sources, &mut scene, &stage, machine) {
                Err(fault) if !fault.is_stop() && varies(&layer.of, machine, &mut FxHashSet::default()) => {
                    scene.truncate(count);
                    late.push(layer);
                }
                added => added?,
            }
        }
        if plan.is_none() {
            Plain { scene: &mut scene, stage: &stage, machine, board: &mut board }.draw(&program.answers)?;
        }
        Ok(Self { instance, stage, board, scene, late })
    }

    /// What the picture depends on: the number in a cell, whether a line is drawn, and so on.
    ///
    /// None is a constant or is fixed by `given`, and no two are the same. A `OneOf` has a Boolean for each option.
    pub fn terms(&self) -> &[Expr] {
        &self.scene.terms
    }

    /// Whether some layer is drawn only with a solution, so that a fault in it would show only then.
    pub fn needs_solution(&self) -> bool {
        !self.late.is_empty()
    }

    /// What to call the term at `position` in [`terms`](Self::terms), as in `digit[(2, 3)]`.
    ///
    /// # Panics
    /// If there is no such term.
    pub fn term_name(&self, position: usize) -> String {
        let item = &self.scene.items[self.scene.owners[position]];
        let name = &item.series.name;
        let place = match (&item.key, item.series.style.kind) {
            (Value::None, _) => name.clone(),
            (key, Kind::Regions | Kind::Cages) => answers::place("border", key),
            (key, _) if is_name(name) => answers::place(name, key),
            (key, _) => answers::place(&format!("({name})"), key),
        };
        let Content::Cases(cases) = &item.content else { return place };
        let case = cases.iter().find(|&&(term, _)| term == position);
        case.map_or_else(|| place.clone(), |(_, value)| format!("{place} == {}", value.brief()))
    }

    /// The puzzle as it is set: the board, the clues, and what `given` fixes.
    pub fn unsolved(&self) -> Picture {
        self.highlighted(&[], &[])
    }

    /// As [`unsolved`](Self::unsolved), with a highlight on `cells` and a faint one on `context`: rows and columns.
    pub fn highlighted(&self, cells: &[(i64, i64)], context: &[(i64, i64)]) -> Picture {
        let mut painter = self.paint(View::Unsolved, &[], &[]);
        for (cells, ink) in [(cells, Ink::Focus), (context, Ink::Context)] {
            let points = cells.iter().filter_map(|&(row, col)| Point::new(row, col).and_then(within_reach).ok());
            painter.highlight(&self.scene, points, ink);
        }
        self.picture(painter)
    }

    /// The puzzle with a solution of its model filled in.
    pub fn solved(&self, solution: &Solution) -> Result<Picture, Diagnostic> {
        self.solved_beside(solution, solution)
    }

    /// As [`solved`](Self::solved), with a highlight wherever `other` differs.
    pub(crate) fn solved_beside(&self, solution: &Solution, other: &Solution) -> Result<Picture, Diagnostic> {
        let values: Vec<Option<i64>> = self.terms().iter().map(|term| solution.evaluate(term)).collect();
        let differs =
            |&term: &usize| !std::ptr::eq(solution, other) && other.evaluate(&self.terms()[term]) != values[term];
        let mut painter = Painter::new(&self.stage, View::Solved, &self.board);
        painter.scene(&self.scene, |term| values[term].as_slice(), &(0..values.len()).filter(differs).collect());
        let mut late = Scene::default();
        let added = self.instance.evaluate(self.instance.writing_machine(), solution, |machine| {
            self.late.iter().try_for_each(|layer| add(layer, &self.instance.sources, &mut late, &self.stage, machine))
        });
        added.map_err(|fault| self.instance.sources.diagnose(fault))?;
        painter.scene(&late, |_| &[], &FxHashSet::default());
        Ok(self.picture(painter))
    }

    /// What is decided, with a tint and pencil marks where something is not.
    ///
    /// `candidates` has, for each of the [`terms`](Self::terms), the values that it may take, or none if they are not known.
    pub fn partial(&self, candidates: &[Vec<i64>]) -> Picture {
        self.picture(self.paint(View::Partial, candidates, &[]))
    }

    /// A half-solved sheet, with a dot or a cross for what is ruled out. `candidates` is as for [`partial`](Self::partial).
    ///
    /// It highlights the terms at the positions `focus`.
    pub fn progress(&self, candidates: &[Vec<i64>], focus: &[usize]) -> Picture {
        self.picture(self.paint(View::Progress, candidates, focus))
    }

    fn paint(&self, view: View, candidates: &[Vec<i64>], focus: &[usize]) -> Painter<'_> {
        let mut painter = Painter::new(&self.stage, view, &self.board);
        let of = |term: usize| candidates.get(term).map_or(&[][..], Vec::as_slice);
        painter.scene(&self.scene, of, &focus.iter().copied().collect());
        painter
    }

    fn picture(&self, painter: Painter) -> Picture {
        let title = self.instance.program.name.as_deref().unwrap_or("Puzzle");
        Picture::new(title.into(), self.stage.lattice, painter.finish())
    }
}

impl std::fmt::Debug for Drawing<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Drawing").field("terms", &self.terms().len()).finish_non_exhaustive()
    }
}

/// Whether the value of `node` may differ from one solution to the next. The keys of a table never do.
fn varies(node: &Node, machine: &Machine, seen: &mut FxHashSet<usize>) -> bool {
    let is_table = |node: &Node| matches!(node.op, Op::Global(global) if matches!(machine.world().get(global), Some(Value::Table(_))));
    let is_varying_global = match &node.op {
        Op::For(_) if is_table(&node.operands[0]) => return false,
        Op::Builtin(builtin, _) if matches!(builtin.name, "keys" | "len") && is_table(&node.operands[0]) => {
            return false;
        }
        &(Op::Global(global) | Op::Call(global, _)) if machine.globals[global].varies && seen.insert(global) => {
            match &machine.globals[global].role {
                Role::Define(body) => varies(body, machine, seen),
                _ => true,
            }
        }
        _ => false,
    };
    is_varying_global || node.operands.iter().any(|operand| varies(operand, machine, seen))
}

fn add(layer: &Layer, sources: &Sources, scene: &mut Scene, stage: &Stage, machine: &mut Machine) -> Result<()> {
    let (value, span) = (machine.eval(&layer.of)?, layer.of.span);
    let name = sources.text(span).into();
    let series =
        Series { style: layer.style.clone(), name, is_answer: varies(&layer.of, machine, &mut FxHashSet::default()) };
    scene.add(series, &value, stage, &mut machine.budget).at(span)
}
