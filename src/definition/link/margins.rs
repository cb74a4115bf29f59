//! Codecs for clues about whole lines: numbers in the margins, lists of runs, and sums.

use super::address::{Body, Size};
use super::codec::{Codec, inexpressible};
use super::names::{Mark, Names, Reading, Writing};
use super::packing::{Clue, NUMBERS, Packing, SUM_DIGITS, SUMS, push_digits};
use crate::definition::fault::{Fault, Result, Span, fail};
use crate::definition::file::tree::Ron;
use crate::definition::input::Holds;
use crate::definition::phrases::counted;
use crate::definition::value::{Point, Value};

/// A number at one end or both of each column and row. A `?` there says nothing.
pub(super) struct Margins {
    /// Top, bottom, left and right.
    sides: [Option<usize>; 4],
}

impl Margins {
    pub fn parse(ron: &Ron, names: &Names) -> Result<Self> {
        let ([], sides) = ron.fields([], ["top?", "bottom?", "left?", "right?"])?;
        let [top, bottom, left, right] = sides.map(|side| side.map(|side| names.plain(side, Holds::Row)).transpose());
        Ok(Self { sides: [top?, bottom?, left?, right?] })
    }

    fn places(&self, size: Size) -> Vec<(usize, Value)> {
        let sides = self.sides.into_iter().zip([size.cols, size.cols, size.rows, size.rows]);
        let lines = sides.filter_map(|(side, lines)| Some((side?, lines)));
        lines.flat_map(|(side, lines)| (0..lines).map(move |line| (side, line.into()))).collect()
    }
}

impl Codec for Margins {
    fn read(&self, body: &mut Body, reading: &mut Reading) -> Result<()> {
        let places = self.places(reading.size);
        for (place, clue, span) in NUMBERS.read(body, places.len())? {
            let (side, line) = &places[place];
            clue.number.into_iter().for_each(|number| reading.put(*side, line.clone(), Value::Int(number), span));
        }
        Ok(())
    }

    fn write(&self, writing: &mut Writing, out: &mut String) -> Result<()> {
        let places = self.places(writing.size);
        let take = |(side, line): &(usize, Value)| writing.take_number(*side, line, |number| number >= 0).map(Clue::of);
        let clues: Vec<_> = places.iter().map(take).collect();
        writing.pack(&NUMBERS, &clues, |place| places[place].1.clone(), out)
    }

    fn packing(&self) -> Option<&'static Packing> {
        Some(&NUMBERS)
    }
}

/// The lengths of the runs in each column and row. A line has a place for as many as could fit, the last run first.
pub(super) struct Runs {
    top: usize,
    left: usize,
}

impl Runs {
    pub fn parse(ron: &Ron, names: &Names) -> Result<Self> {
        let ([top, left], []) = ron.fields(["top", "left"], [])?;
        Ok(Self { top: names.plain(top, Holds::Lines)?, left: names.plain(left, Holds::Lines)? })
    }

    /// For each margin: its name, its lines, and the places of each.
    fn margins(&self, size: Size) -> [(usize, usize, usize); 2] {
        [(self.top, size.cols, size.rows.div_ceil(2)), (self.left, size.rows, size.cols.div_ceil(2))]
    }
}

impl Codec for Runs {
    fn read(&self, body: &mut Body, reading: &mut Reading) -> Result<()> {
        let margins = self.margins(reading.size);
        let found = NUMBERS.read(body, margins.iter().map(|(_, lines, depth)| lines * depth).sum())?;
        let (mut found, mut end) = (found.into_iter().peekable(), 0);
        for (global, lines, depth) in margins {
            let mut line = |line: usize| {
                end += depth;
                let length = |(_, clue, span): (_, Clue, Span)| {
                    clue.number.map(Value::Int).ok_or_else(|| inexpressible("a `?`", &line.into(), span))
                };
                let runs = std::iter::from_fn(|| found.next_if(|found| found.0 < end));
                let runs: Vec<Value> = runs.map(length).collect::<Result<_>>()?;
                // The text of an instance has no empty lines.
                Ok(if runs.is_empty() { Value::from_iter([Value::Int(0)]) } else { runs.into_iter().rev().collect() })
            };
            reading.world.set(global, (0..lines).map(&mut line).collect::<Result<Value>>()?);
        }
        Ok(())
    }

    fn write(&self, writing: &mut Writing, out: &mut String) -> Result<()> {
        let mut places = Vec::new();
        for ((global, count, depth), noun) in self.margins(writing.size).into_iter().zip(["column", "row"]) {
            let lines = writing.take_whole(global).item_list()?;
            if lines.len() != count {
                return Err(writing.refuse_whole(global));
            }
            for (line, number) in lines.items().iter().zip(1..) {
                let mut runs: Vec<i64> = line.items()?.map(|run| run.int()).collect::<Result<_>>()?;
                runs.retain(|&run| run != 0);
                if runs.len() > depth {
                    fail!("a link has room for {} in {noun} {number}, not {}", counted(depth, "run"), runs.len());
                }
                places.extend(
                    runs.into_iter().rev().map(|run| Some(Clue::of(run))).chain([None].into_iter().cycle()).take(depth),
                );
            }
        }
        NUMBERS.write(&places, out).map_err(|_| Fault::new("a link cannot hold a run that is negative or so long"))
    }

    fn packing(&self) -> Option<&'static Packing> {
        Some(&NUMBERS)
    }
}

/// Blocks that hold the sums of the runs below them and to their right.
///
/// The first row and column are all blocks. The site leaves them out of its size, and puts their sums last.
pub(super) struct Sums {
    /// Down and across.
    sums: [usize; 2],
    open: Mark,
}

const STEPS: [Point; 2] = [Point::SOUTH, Point::EAST];

impl Sums {
    pub fn parse(ron: &Ron, names: &Names) -> Result<Self> {
        let ([down, across, open], []) = ron.fields(["down", "across", "open"], [])?;
        Ok(Self { sums: [names.plain(down, Holds::Grid)?, names.plain(across, Holds::Grid)?], open: names.mark(open)? })
    }

    fn cell(size: Size, place: usize) -> Point {
        size.point(place).step(Point::SOUTH).step(Point::EAST)
    }

    /// The blocks of the first row and column that head a run, each with the axis of that run.
    fn heads(size: Size, is_open: impl Fn(Point) -> bool) -> Vec<(Point, usize)> {
        let top = (1..=size.cols).map(|col| (Point::of_grid(0, col), 0));
        let left = (1..=size.rows).map(|row| (Point::of_grid(row, 0), 1));
        top.chain(left).filter(|&(block, axis)| is_open(block.step(STEPS[axis]))).collect()
    }

    /// Whether a cell is open, given which places are blocks.
    fn is_open<T>(size: Size, blocks: &[Option<T>], Point { row, col }: Point) -> bool {
        let (row, col) = (row as usize, col as usize);
        (1..=size.rows).contains(&row)
            && (1..=size.cols).contains(&col)
            && blocks[(row - 1) * size.cols + col - 1].is_none()
    }
}

impl Codec for Sums {
    fn read(&self, body: &mut Body, reading: &mut Reading) -> Result<()> {
        let (start, size) = (body.rest, reading.size);
        let (mut blocks, mut digits) = (vec![None; size.area()], Vec::new());
        for (place, clue, span) in SUMS.read(body, size.area())? {
            blocks[place] = Some(());
            let both = [clue.tag, clue.number.unwrap_or(0) as usize];
            digits.extend([0, 1].map(|axis| (Self::cell(size, place), axis, both[axis], span)));
        }
        let all = body.since(start);
        let is_open = |cell| Self::is_open(size, &blocks, cell);
        for (block, axis) in if body.is_blank { Vec::new() } else { Self::heads(size, is_open) } {
            let start = body.rest;
            digits.push((block, axis, body.number(SUM_DIGITS, 1)?, body.since(start)));
        }
        // Older links write 0 for no sum, and the site hides a sum that has no run.
        for (block, axis, digit, span) in digits {
            if digit > 1 && is_open(block.step(STEPS[axis])) {
                reading.put(self.sums[axis], Value::Point(block), (digit - 1).into(), span);
            }
        }
        let open = (0..size.area()).map(|place| Self::cell(size, place)).filter(|&cell| is_open(cell));
        open.for_each(|cell| reading.put_mark(&self.open, Value::Point(cell), all));
        Ok(())
    }

    fn write(&self, writing: &mut Writing, out: &mut String) -> Result<()> {
        let size = writing.size;
        let key = |place| Value::Point(Self::cell(size, place));
        let blocks: Vec<_> =
            (0..size.area()).map(|at| (!writing.take_mark(&self.open, &key(at))).then_some(at)).collect();
        let is_open = |cell| Self::is_open(size, &blocks, cell);
        let mut digit = |block: Point, axis: usize| {
            let has_run = is_open(block.step(STEPS[axis]));
            let fits = |sum| if has_run { (1..SUM_DIGITS.len() as i64 - 1).contains(&sum) } else { sum == 0 };
            writing.take_number(self.sums[axis], &Value::Point(block), fits).map_or(0, |sum| sum as usize + 1)
        };
        let mut clue = |place| match [0, 1].map(|axis| digit(Self::cell(size, place), axis)) {
            [0, 0] => Clue::UNKNOWN,
            [down, across] => Clue { number: Some(across as i64), tag: down },
        };
        let places: Vec<_> = blocks.iter().map(|block| block.map(&mut clue)).collect();
        let heads: Vec<usize> =
            Self::heads(size, is_open).into_iter().map(|(block, axis)| digit(block, axis)).collect();
        writing.pack(&SUMS, &places, key, out)?;
        heads.into_iter().for_each(|digit| push_digits(digit, SUM_DIGITS, 1, out));
        Ok(())
    }

    fn margin(&self) -> usize {
        1
    }
}
