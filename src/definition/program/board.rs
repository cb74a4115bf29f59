//! Boards: which cells there are, and which of them are next to each other.

use std::rc::Rc;

use crate::definition::budget;
use crate::definition::eval::Machine;
use crate::definition::fault::{At, Fault, Result, Span, fail};
use crate::definition::file::tree::Ron;
use crate::definition::limits::{CELLS, area};
use crate::definition::syntax::{Node, Scope};
use crate::definition::value::{Frame, Growing, List, Point, Points, Shape, Value};

/// Steps to the adjacent cells, in reading order, so that the later half leads onward.
const SQUARE_STEPS: [Point; 4] = [Point::NORTH, Point::WEST, Point::EAST, Point::SOUTH];
const HEX_STEPS: [Point; 6] =
    [Point::NORTH, Point { row: -1, col: 1 }, Point::WEST, Point::EAST, Point { row: 1, col: -1 }, Point::SOUTH];

/// A board as the definition writes it.
pub(in crate::definition) enum Layout {
    Square { rows: Node, cols: Node, only: Option<Node> },
    Picture(Vec<Vec<char>>),
    Hex { side: Node },
    Graph { edges: Node, nodes: Option<Node> },
}

/// A name that the board gives a value to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::definition) enum Part {
    Cells,
    Edges,
    Rows,
    Cols,
    Straights,
    Rim,
    Height,
    Width,
}

impl Part {
    pub const ALL: [(&str, Self); 8] = [
        ("cells", Self::Cells),
        ("edges", Self::Edges),
        ("rows", Self::Rows),
        ("cols", Self::Cols),
        ("straights", Self::Straights),
        ("rim", Self::Rim),
        ("height", Self::Height),
        ("width", Self::Width),
    ];
}

impl Layout {
    pub const KINDS: [&str; 4] = ["Square", "Picture", "Hex", "Graph"];

    pub fn parse(ron: &Ron, scope: &mut Scope) -> Result<Self> {
        Ok(match Self::KINDS[ron.variant("board", &Self::KINDS)?] {
            "Square" => {
                let ([], [rows, cols, only]) = ron.fields([], ["rows?", "cols?", "only?"])?;
                let mut size = |given: Option<&Ron>, field: &str, name: &str| match given {
                    Some(given) => scope.expression(given),
                    None if scope.globals.find(name).is_some() => scope.value(name, ron.span),
                    None => Err(Fault::new(format!("the board needs `{field}`, or a name `{name}`"))
                        .at(ron.span)
                        .help(format!("read `{name}` in `input`, or give it in `params`"))),
                };
                let (rows, cols) = (size(rows, "rows", "height")?, size(cols, "cols", "width")?);
                Self::Square { rows, cols, only: scope.optional(only)? }
            }
            "Picture" => {
                let lines = ron.fields(["lines"], [])?.0[0].list()?;
                let picture = lines.iter().map(|line| Ok(line.string()?.chars().collect()));
                let picture: Vec<Vec<char>> = picture.collect::<Result<_>>()?;
                if let Some(odd) = picture.iter().position(|line| line.len() != picture[0].len()) {
                    let (found, wanted) = (picture[odd].len(), picture[0].len());
                    fail!(at lines[odd].span, "this line has {found} characters, but the first has {wanted}");
                }
                Self::Picture(picture)
            }
            "Hex" => Self::Hex { side: scope.expression(ron.fields(["side"], [])?.0[0])? },
            _ => {
                let ([edges], [nodes]) = ron.fields(["edges"], ["nodes?"])?;
                Self::Graph { edges: scope.expression(edges)?, nodes: scope.optional(nodes)? }
            }
        })
    }

    pub fn nodes(&self) -> Vec<&Node> {
        match self {
            Self::Square { rows, cols, only } => [rows, cols].into_iter().chain(only).collect(),
            Self::Picture(_) => Vec::new(),
            Self::Hex { side } => vec![side],
            Self::Graph { edges, nodes } => [edges].into_iter().chain(nodes).collect(),
        }
    }

    pub fn build(&self, machine: &mut Machine) -> Result<Board> {
        match self {
            Self::Square { rows, cols, only } => {
                let (height, width) = (machine.size(rows)?, machine.size(cols)?);
                let Some(only) = only else { return Board::grid(height, width, Kind::Square, |_| true) };
                let kept = machine.eval(only)?.item_list().at(only.span)?;
                let is_inside = |p: Point| (p.row as usize) < height && (p.col as usize) < width;
                if let Some(off) = kept.items().iter().find(|cell| !cell.point().is_ok_and(is_inside)) {
                    return Err(off.expected(&format!("a cell of the {height} by {width} board")).at(only.span));
                }
                Board::grid(height, width, Kind::Square, |point| kept.position_of_point(point).is_some())
            }
            Self::Picture(lines) => {
                let is_cell = |mark: &char| is_drawn(*mark);
                let kind = Kind::Picture(lines.iter().flatten().copied().filter(is_cell).collect());
                let width = lines.first().map_or(0, Vec::len);
                Board::grid(lines.len(), width, kind, |point| is_cell(&lines[point.row as usize][point.col as usize]))
            }
            Self::Hex { side } => {
                let across = machine.size(side)?.saturating_mul(2).saturating_sub(1);
                let is_cell = |point: Point| hex_columns(across, point.row as usize).contains(&(point.col as usize));
                Board::grid(across, across, Kind::Hex, is_cell)
            }
            Self::Graph { edges, nodes } => {
                let listed = nodes.as_ref().map(|node| machine.constant_items(node)).transpose()?;
                Board::graph(&*machine.constant_items(edges)?, listed).at(edges.span)
            }
        }
    }
}

/// The columns of a row of the hexagon that is `across` cells across.
pub(in crate::definition) fn hex_columns(across: usize, row: usize) -> std::ops::Range<usize> {
    (across / 2).saturating_sub(row)..across.min((across + across / 2).saturating_sub(row))
}

pub(in crate::definition) struct Board {
    pub kind: Kind,
    pub cells: Rc<List>,
    height: usize,
    width: usize,
}

pub(in crate::definition) enum Kind {
    Square,
    /// The character that each cell is drawn with.
    Picture(Vec<char>),
    Hex,
    /// The edges.
    Graph(Rc<List>),
}

impl Board {
    fn grid(height: usize, width: usize, kind: Kind, is_cell: impl Fn(Point) -> bool) -> Result<Self> {
        let mut cells = Growing::with_capacity(area(height, width)?)?;
        for row in 0..height {
            let mut points = (0..width).map(|col| Point::of_grid(row, col)).filter(|&point| is_cell(point));
            points.try_for_each(|point| cells.push(Value::Point(point)))?;
        }
        Ok(Self { kind, cells: Rc::new(cells.finish()), height, width })
    }

    fn graph(pairs: &List, nodes: Option<Rc<List>>) -> Result<Self> {
        let edges = pairs.items().iter().map(|pair| pair.pair().and_then(|[a, b]| link(&a, &b)));
        let edges = Rc::new(List::try_from_iter(edges)?).distinct();
        let cells = match nodes {
            Some(nodes) => nodes.distinct(),
            None => Rc::new(ends(&edges)?),
        };
        CELLS.check(cells.len())?;
        match edges.items().iter().flat_map(Value::members).find(|end| cells.position(end).is_none()) {
            Some(end) => Err(end.expected("one of the `nodes`")),
            None => Ok(Self { kind: Kind::Graph(edges), cells, height: 0, width: 0 }),
        }
    }

    /// The height and the width.
    pub fn size(&self) -> Result<(usize, usize)> {
        match self.kind {
            Kind::Graph(_) => fail!("a `Graph` board has only `cells`, `edges` and `neighbours`"),
            _ => Ok((self.height, self.width)),
        }
    }

    #[inline]
    pub fn has(&self, point: Point) -> bool {
        if self.cells.len() == self.height * self.width {
            return (point.row as usize) < self.height && (point.col as usize) < self.width;
        }
        self.cells.position_of_point(point).is_some()
    }

    pub fn steps(&self) -> &'static [Point] {
        if matches!(self.kind, Kind::Hex) { &HEX_STEPS } else { &SQUARE_STEPS }
    }

    /// The cells, unless the board is a graph.
    pub fn points(&self) -> impl Iterator<Item = Point> + Clone {
        self.cells.items().iter().filter_map(Value::as_point)
    }

    pub fn part(&self, part: Part, span: Span) -> Result<Value> {
        let cells = self.cells.items();
        if !matches!(part, Part::Cells | Part::Height | Part::Width) {
            budget::need(size_of_val(cells) * self.steps().len() / 2);
            budget::poll(cells.len())?;
        }
        Ok(match (part, &self.kind) {
            (Part::Cells, _) => Value::List(self.cells.clone()),
            (Part::Edges, Kind::Graph(edges)) => Value::List(edges.clone()),
            (_, Kind::Graph(_)) => return self.size().map(|_| Value::None).at(span),
            (Part::Edges, _) => {
                let mut edges = Vec::with_capacity(cells.len() * self.steps().len() / 2);
                for cell in self.points() {
                    let others = onward(self.steps()).iter().map(|&step| cell.step(step));
                    edges.extend(others.filter(|&other| self.has(other)).map(|other| Value::Edge([cell, other])));
                }
                List::new(edges.into()).into()
            }
            (Part::Rows, _) => self.lines(self.height, |cell| cell.row as usize).collect(),
            (Part::Cols, _) => self.lines(self.width, |cell| cell.col as usize).collect(),
            (Part::Straights, kind) => {
                let slants = if matches!(kind, Kind::Hex) { self.height } else { 0 };
                self.lines(self.height, |cell| cell.row as usize)
                    .chain(self.lines(self.width, |cell| cell.col as usize))
                    .chain(self.lines(slants, |cell| ((cell.row + cell.col) as usize).wrapping_sub(self.height / 2)))
                    .collect()
            }
            (Part::Rim, _) => {
                let is_outer = |cell: &Point| self.steps().iter().any(|&step| !self.has(cell.step(step)));
                self.points().filter(is_outer).map(Value::Point).collect()
            }
            (Part::Height, _) => self.height.into(),
            (Part::Width, _) => self.width.into(),
        })
    }

    /// The cells, sorted into `count` lists.
    fn lines(&self, count: usize, line_of: impl Fn(Point) -> usize) -> impl Iterator<Item = Value> {
        let mut lines: Vec<_> = (0..count).map(|_| Vec::with_capacity(self.cells.len() / count)).collect();
        for cell in self.points() {
            lines.get_mut(line_of(cell)).into_iter().for_each(|line| line.push(Value::Point(cell)));
        }
        lines.into_iter().map(|line| List::new(line.into()).into())
    }
}

fn onward(steps: &[Point]) -> &[Point] {
    &steps[steps.len() / 2..]
}

/// The edge between two points, or between two nodes of a graph.
#[inline]
pub(in crate::definition) fn link(a: &Value, b: &Value) -> Result<Value> {
    if let (Some(a), Some(b)) = (a.as_coordinates(), b.as_coordinates()) {
        return Shape::edge(a, b);
    }
    match a.constant()?.order(b.constant()?)? {
        std::cmp::Ordering::Less => Ok([a, b].into_iter().cloned().collect()),
        std::cmp::Ordering::Greater => Ok([b, a].into_iter().cloned().collect()),
        std::cmp::Ordering::Equal => fail!("an edge joins two different nodes, but both are {}", a.brief()),
    }
}

/// Every end of `edges` once, in order.
pub(in crate::definition) fn ends(edges: &List) -> Result<List> {
    let all = edges.items().iter().flat_map(Value::members);
    let points: Option<Vec<Point>> = all.clone().map(|end| end.as_point()).collect();
    let Some(mut points) = points else { return Rc::new(List::from_iter(all)).distinct().sorted() };
    match Frame::around(points.iter().copied()).filter(|frame| frame.area() <= 4 * points.len() as u64) {
        Some(frame) => {
            let mut grid = vec![None; frame.area() as usize];
            points
                .into_iter()
                .for_each(|point| frame.position(point).into_iter().for_each(|at| grid[at] = Some(point)));
            points = grid.into_iter().flatten().collect();
        }
        None => {
            points.sort_unstable();
            points.dedup();
        }
    }
    Ok(points.into_iter().map(Value::Point).collect())
}

/// The positions of each two of `cells` that are adjacent on `board`, or else on a square grid.
pub(in crate::definition) fn adjacent(board: Option<&Board>, cells: &List) -> Result<Vec<(usize, usize)>> {
    if let Some(Board { kind: Kind::Graph(edges), cells: nodes, .. }) = board {
        if let Some(stranger) = cells.items().iter().find(|cell| nodes.position(cell).is_none()) {
            return Err(stranger.expected("a node of the board"));
        }
        return Ok(end_positions(edges, cells));
    }
    let steps = onward(board.map_or(&SQUARE_STEPS, Board::steps));
    let mut pairs = Vec::with_capacity(cells.len() * steps.len());
    for (near, cell) in cells.items().iter().enumerate() {
        let cell = cell.point()?;
        pairs.extend(steps.iter().filter_map(|&step| Some((near, cells.position_of_point(cell.step(step))?))));
    }
    Ok(pairs)
}

/// For each of `cells`, the shape of its connected area. `joined` says whether two positions belong together.
pub(in crate::definition) fn areas(
    board: Option<&Board>,
    cells: &List,
    joined: impl Fn(usize, usize) -> bool,
) -> Result<List> {
    let points = cells.items().iter().map(Value::point).collect::<Result<Vec<Point>>>()?;
    let steps = board.map_or(&SQUARE_STEPS[..], Board::steps);
    let (mut shapes, mut members) = (vec![Value::None; cells.len()], Vec::new());
    let mut reached = vec![false; cells.len()];
    for seed in 0..cells.len() {
        if std::mem::replace(&mut reached[seed], true) {
            continue;
        }
        members.push(seed);
        let mut flooded = 0;
        while let Some(&near) = members.get(flooded) {
            flooded += 1;
            for far in steps.iter().filter_map(|&step| cells.position_of_point(points[near].step(step))) {
                if !reached[far] && joined(near, far) {
                    reached[far] = true;
                    members.push(far);
                }
            }
        }
        let shape = Shape::of(members.iter().map(|&member| points[member]).collect::<Points>());
        members.drain(..).for_each(|member| shapes[member] = shape.clone());
    }
    Ok(List::new(shapes.into()))
}

/// Each edge with both ends among `nodes`, as their positions there.
pub(in crate::definition) fn end_positions(edges: &List, nodes: &List) -> Vec<(usize, usize)> {
    let positions = |edge: &Value| edge.pair().ok().and_then(|[a, b]| nodes.position(&a).zip(nodes.position(&b)));
    edges.items().iter().filter_map(positions).collect()
}

/// Whether a character of a picture stands for a cell, and not for a hole.
pub(in crate::definition) fn is_drawn(mark: char) -> bool {
    mark != '.' && !mark.is_whitespace()
}
