//! The built-in functions on points, shapes and the board.

use std::borrow::Cow;
use std::iter::StepBy;
use std::ops::Range;
use std::rc::Rc;

use smallvec::SmallVec;

use super::builtin::{Builtin, Run};
use crate::definition::budget::{self, Budget};
use crate::definition::fault::{Result, fail};
use crate::definition::limits::{ITEMS, NESTED_ITEMS};
use crate::definition::phrases::quoted;
use crate::definition::program::board::is_drawn;
use crate::definition::program::board::{Board, Kind, areas, link};
use crate::definition::value::{Absent, Frame, List, Point, Points, Shape, Table, Value};
use crate::graph::Graph;

pub(super) const FUNCTIONS: &[Builtin] = &[
    Builtin::new("point", "row, col", Run::Quick(|at| Point::new(at[0].int()?, at[1].int()?).map(Value::Point))),
    Builtin::new("edge", "a, b", Run::Quick(|ends| link(&ends[0], &ends[1]))),
    Builtin::new("shape", "points", Run::Scan(|arguments| points(&arguments[0]).map(Shape::of))),
    Builtin::new("at", "shapes, point", Run::Quick(at)),
    Builtin::new("holding", "table, point", Run::Quick(holding)),
    Builtin::new("flood", "start, through", Run::Lazy(super::flood::flood)),
    Builtin::new("sides", "cells", Run::Scan(sides)),
    Builtin::new("beside", "side", Run::Quick(beside)),
    Builtin::new("walk", "edges", Run::Scan(walk)),
    Builtin::new("neighbours", "cell", Run::Board(neighbours)),
    Builtin::new("around", "cell", Run::Board(around)),
    Builtin::new("ray", "point, step", Run::Board(ray)),
    Builtin::new(
        "windows",
        "height, width, holding?",
        Run::Board(|board, size, budget| rectangles(board, size, false, budget)),
    ),
    Builtin::new("blocks", "height, width", Run::Board(|board, size, budget| rectangles(board, size, true, budget))),
    Builtin::new("placements", "picture, within?", Run::Board(placements)),
    Builtin::new("marked", "characters", Run::Board(marked)),
    Builtin::new("regions", "table", Run::Board(regions)),
];

/// One point, or a list or shape of them.
pub(super) fn points(value: &Value) -> Result<Points> {
    match value.as_coordinates() {
        Some(point) => Ok(smallvec::smallvec![point]),
        None => value.items()?.map(|item| item.point()).collect(),
    }
}

fn at(arguments: &[Value]) -> Result<Value> {
    let shapes = arguments[0].item_list()?;
    Ok(meeting(&shapes, &arguments[1])?.iter().map(|&position| shapes.items()[position as usize].clone()).collect())
}

/// The keys of a table whose shapes hold a point.
fn holding(arguments: &[Value]) -> Result<Value> {
    let table = arguments[0].constant()?.table()?;
    let keys = table.keys().items();
    Ok(meeting(table.values(), &arguments[1])?.iter().map(|&position| keys[position as usize].clone()).collect())
}

/// The positions, in order, of the `shapes` that hold a point or any of several.
pub(super) fn meeting<'s>(shapes: &'s List, place: &Value) -> Result<Cow<'s, [u32]>> {
    let bulk = shapes.bulk();
    if let Some(first) = shapes.items().first().filter(|_| !bulk.has_shapes && !bulk.has_lists) {
        return Err(first.expected("shapes or edges"));
    }
    NESTED_ITEMS.check(bulk.unfolded)?;
    // Two numbers are one point if a shape holds that, and otherwise two nodes of a graph.
    if !place.constant()?.is_sequence() || (place.as_coordinates().is_some() && !shapes.holders(place).is_empty()) {
        return Ok(shapes.holders(place).into());
    }
    let mut met = Vec::with_capacity(64);
    for member in place.item_list()?.items() {
        met.extend_from_slice(shapes.holders(member));
        ITEMS.check(met.len())?;
    }
    budget::poll(met.len())?;
    met.sort_unstable();
    met.dedup();
    Ok(met.into())
}

fn sides(arguments: &[Value]) -> Result<Value> {
    let mut sides = SmallVec::<[[Point; 2]; 4]>::new();
    for corner in points(&arguments[0])? {
        let (right, below) = (corner.plus(Point::EAST)?, corner.plus(Point::SOUTH)?);
        let opposite = right.step(Point::SOUTH);
        sides.extend([[corner, right], [corner, below], [right, opposite], [below, opposite]]);
    }
    if sides.len() > 4 {
        sides.sort_unstable_by_key(|&ends| ends.map(Point::rank));
        sides.dedup();
    }
    List::try_from_iter(sides.into_iter().map(|ends| Ok(Value::Edge(ends)))).map(Value::from)
}

fn beside(arguments: &[Value]) -> Result<Value> {
    match arguments[0] {
        Value::Edge([from, to]) if to == from.step(Point::EAST) => Ok(Value::Edge([from.plus(Point::NORTH)?, from])),
        Value::Edge([from, to]) if to == from.step(Point::SOUTH) => Ok(Value::Edge([from.plus(Point::WEST)?, from])),
        _ => Err(arguments[0].expected("a side of a cell")),
    }
}

/// The points of one path or loop in order: from the least end, or the least point towards its lesser neighbour.
fn walk(arguments: &[Value]) -> Result<Value> {
    let edges = match arguments[0].constant()? {
        Value::Table(table) => {
            let chosen = table.entries().map(|(edge, value)| Ok(value.is_true()?.then(|| edge.clone())));
            Rc::new(List::try_from_iter(chosen.filter_map(Result::transpose))?)
        }
        other => other.item_list()?.distinct(),
    };
    let (graph, nodes) = crate::definition::registry::table_graph::of_edges(&edges)?;
    let is_end = |graph: &Graph, node: usize| graph.neighbours(node).len() == 1;
    let start = (0..nodes.len()).find(|&node| is_end(&graph, node)).or((nodes.len() > 0).then_some(0));
    let mut seen = vec![false; nodes.len()];
    let order: Vec<usize> = std::iter::successors(start, |&node| {
        seen[node] = true;
        graph.neighbours(node).filter(|&next| !seen[next]).min()
    })
    .collect();
    if order.len() < nodes.len() || order.iter().any(|&node| graph.neighbours(node).len() > 2) {
        fail!("these edges are not one path or one loop");
    }
    Ok(order.into_iter().map(|node| nodes.items()[node].clone()).collect())
}

fn stepped(board: &Board, from: &Value, steps: &[Point]) -> Result<Value> {
    let from = from.point()?;
    Ok(steps.iter().map(|&step| from.step(step)).filter(|&point| board.has(point)).map(Value::Point).collect())
}

fn neighbours(board: &Board, arguments: &[Value], _: &mut Budget) -> Result<Value> {
    let Kind::Graph(edges) = &board.kind else { return stepped(board, &arguments[0], board.steps()) };
    let node = arguments[0].constant()?;
    let ends = edges.holders(node).iter().flat_map(|&edge| edges.items()[edge as usize].members());
    Ok(ends.filter(|end| end != node).collect())
}

fn around(board: &Board, arguments: &[Value], _: &mut Budget) -> Result<Value> {
    let touching =
        [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)].map(|(row, col)| Point { row, col });
    board.size()?;
    stepped(board, &arguments[0], if matches!(board.kind, Kind::Hex) { board.steps() } else { &touching })
}

fn ray(board: &Board, arguments: &[Value], _: &mut Budget) -> Result<Value> {
    let (from, step) = (arguments[0].point()?, arguments[1].point()?);
    board.size()?;
    if step == Point::of_grid(0, 0) {
        fail!("a ray needs a step that goes somewhere");
    }
    let next = |point: &Point| Some(point.step(step)).filter(|&next| board.has(next));
    Ok(std::iter::successors(next(&from), next).map(Value::Point).collect())
}

/// Adds the shifts of `shape`, which is sorted, by each of `corners` that leaves all of its points open.
fn shifts(
    shape: &[Point],
    corners: impl Iterator<Item = Point>,
    is_open: impl Fn(Point) -> bool,
    placed: &mut Vec<Value>,
    budget: &mut Budget,
) -> Result<()> {
    for corner in corners {
        budget.spend_with(shape.len(), placed.len() * (size_of_val(shape) + size_of::<Shape>()))?;
        if shape.iter().all(|point| is_open(point.step(corner))) {
            ITEMS.check(placed.len() + 1)?;
            let mut shifted = Points::from_slice(shape);
            shifted.iter_mut().for_each(|point| *point = point.step(corner));
            placed.push(Shape::of_sorted(shifted));
        }
    }
    Ok(())
}

fn rectangles(board: &Board, arguments: &[Value], apart: bool, budget: &mut Budget) -> Result<Value> {
    let (size, room) = ([arguments[0].size()?, arguments[1].size()?], <[usize; 2]>::from(board.size()?));
    if size.contains(&0) {
        fail!("a block has at least one row and one column");
    }
    let held = arguments.get(2).map(Value::point).transpose()?;
    let starts = |axis: usize| {
        let fitting = (room[axis] + 1).saturating_sub(size[axis]);
        let held = held.map(|point| usize::try_from([point.row, point.col][axis] + 1).unwrap_or(0));
        let range = held.map_or(0..fitting, |after| after.saturating_sub(size[axis])..fitting.min(after));
        range.step_by(if apart { size[axis] } else { 1 })
    };
    let grid = |rows: StepBy<Range<usize>>, cols: StepBy<Range<usize>>| {
        rows.flat_map(move |row| cols.clone().map(move |col| Point::of_grid(row, col)))
    };
    let mut placed = Vec::new();
    if starts(0).len() > 0 && starts(1).len() > 0 {
        let block: Points = grid((0..size[0]).step_by(1), (0..size[1]).step_by(1)).collect();
        shifts(&block, grid(starts(0), starts(1)), |point| board.has(point), &mut placed, budget)?;
    }
    Ok(List::new(placed.into()).into())
}

fn placements(board: &Board, arguments: &[Value], budget: &mut Budget) -> Result<Value> {
    let mut shape = match &arguments[0] {
        Value::Text(picture) => {
            let marks = picture.split('/').enumerate().flat_map(|(row, line)| {
                line.chars().enumerate().map(move |(col, mark)| (Point::of_grid(row, col), mark))
            });
            marks.filter(|(_, mark)| is_drawn(*mark)).map(|(point, _)| point).collect()
        }
        other => points(other)?,
    };
    board.size()?;
    let is_hex = matches!(board.kind, Kind::Hex);
    let region = match arguments.get(1) {
        Some(within) => {
            Rc::new(points(within)?.into_iter().filter(|&point| board.has(point)).map(Value::Point).collect::<List>())
                .distinct()
        }
        None => board.cells.clone(),
    };
    let (mut seen, mut placed) = (Vec::<Points>::new(), Vec::new());
    for turn in 0..2 * board.steps().len() {
        let Some(Frame { first, .. }) = Frame::around(shape.iter().copied()) else {
            fail!("{} has no cells", quoted(&arguments[0].brief()));
        };
        shape = shape.iter().map(|point| point.plus(first.reversed())).collect::<Result<_>>()?;
        shape.sort_unstable();
        shape.dedup();
        if !seen.contains(&shape) {
            // Each shift puts the shape's first point on a cell of the region.
            let corners =
                region.items().iter().filter_map(Value::as_coordinates).map(|cell| cell.step(shape[0].reversed()));
            shifts(&shape, corners, |point| region.position_of_point(point).is_some(), &mut placed, budget)?;
            seen.push(shape.clone());
        }
        for Point { row, col } in &mut shape {
            (*row, *col) = match (turn + 1 == board.steps().len(), is_hex) {
                (true, _) => (*col, *row),
                (false, true) => (*row + *col, -*row),
                (false, false) => (*col, -*row),
            };
        }
    }
    Ok(List::new(placed.into()).into())
}

fn marked(board: &Board, arguments: &[Value], budget: &mut Budget) -> Result<Value> {
    let Kind::Picture(marks) = &board.kind else { fail!("`marked` needs a `Picture` board") };
    let mut cells = Vec::new();
    for wanted in arguments[0].text()?.chars() {
        budget.spend(marks.len())?;
        let before = cells.len();
        cells.extend(
            marks.iter().zip(board.cells.items()).filter(|(mark, _)| **mark == wanted).map(|(_, cell)| cell.clone()),
        );
        if ITEMS.check(cells.len())? == before {
            fail!("no cell of the picture is drawn with {}", quoted(&wanted.to_string()));
        }
    }
    Ok(Value::List(Rc::new(List::new(cells.into())).distinct()))
}

fn regions(board: &Board, arguments: &[Value], _: &mut Budget) -> Result<Value> {
    let table = arguments[0].constant()?.table()?;
    let labels = table.values().items();
    board.size()?;
    let shapes = areas(Some(board), table.keys(), |a, b| labels[a] == labels[b])?;
    Ok(Table::new(table.keys().clone(), shapes, Absent::None).into())
}
