//! The candidates of the answer variables as text: on the board, where their keys or values say where they lie.

use std::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;

use crate::definition::Fact;
use crate::render::printable;

type Point = (i64, i64);

/// A longer list of candidates is given under the grid.
const WIDEST: usize = 17;

/// A block of lines for each table, and one for each run of variables that have no place on a board.
pub(super) fn blocks(facts: &[Fact]) -> Vec<String> {
    let (mut blocks, mut follows_list) = (Vec::<String>::new(), false);
    for (name, facts) in Fact::by_name(facts) {
        let grid = covers(facts).or_else(|| cells(facts)).or_else(|| lattice(facts)).filter(Grid::is_compact);
        let block = grid.as_ref().map_or_else(|| list(facts), |grid| grid.text(name));
        match blocks.last_mut() {
            Some(last) if follows_list && grid.is_none() => *last += &format!("\n{}", printable(&block)),
            _ => blocks.push(printable(&block).into()),
        }
        follows_list = grid.is_none();
    }
    blocks
}

fn list<'f>(facts: impl IntoIterator<Item = &'f Fact>) -> String {
    facts.into_iter().map(Fact::to_string).collect::<Vec<_>>().join("\n")
}

#[derive(Default)]
struct Grid<'f> {
    legend: String,
    tokens: BTreeMap<Point, String>,
    /// Whether points lie at even rows and columns, with the edges between them.
    is_lattice: bool,
    /// What stands where there is no token.
    blank: &'static str,
    /// The facts that their tokens do not tell in full.
    footnotes: Vec<&'f Fact>,
}

impl Grid<'_> {
    fn corners(&self) -> [Point; 2] {
        let span = |(least, most): (Point, Point), &(row, col): &Point| {
            ((least.0.min(row), least.1.min(col)), (most.0.max(row), most.1.max(col)))
        };
        self.tokens.keys().fold(((0, 0), (0, 0)), span).into()
    }

    /// Points that lie far apart read better as a list.
    fn is_compact(&self) -> bool {
        let [first, last] = self.corners();
        let area = (last.0 - first.0 + 1).saturating_mul(last.1 - first.1 + 1);
        !self.tokens.is_empty() && area <= 2500 + 64 * self.tokens.len() as i64
    }

    fn text(&self, name: &str) -> String {
        let [first, last] = self.corners();
        let (step, blank) = (if self.is_lattice { 2 } else { 1 }, self.blank);
        let ruler = |at: i64| if at % step == 0 { (at / step).to_string() } else { String::new() };
        let line = |head: String, token: &dyn Fn(i64) -> String| {
            [head].into_iter().chain((first.1..=last.1).map(token)).collect()
        };
        let mut table: Vec<Vec<String>> = vec![line(String::new(), &ruler)];
        for row in first.0..=last.0 {
            table.push(line(ruler(row), &|col| self.tokens.get(&(row, col)).map_or(blank, String::as_str).to_owned()));
        }
        let width = |col: usize| table.iter().map(|row| row[col].width()).max().unwrap_or(0).max(1);
        let widths: Vec<usize> = (0..table[0].len()).map(width).collect();
        let mut lines = vec![format!("{name}{}:", self.legend)];
        for row in &table {
            let padded = row.iter().zip(&widths).map(|(token, width)| " ".repeat(width - token.width()) + token);
            let padded: Vec<String> = padded.collect();
            lines.push(format!("{}  {}", padded[0], padded[1..].join(" ")).trim_end().into());
        }
        lines.extend((!self.footnotes.is_empty()).then(|| list(self.footnotes.iter().copied())));
        lines.join("\n")
    }
}

/// Variables at points.
fn cells(facts: &[Fact]) -> Option<Grid<'_>> {
    let (mut grid, mut labels) = (Grid { blank: "-", ..Grid::default() }, Labels::default());
    for fact in facts {
        let [point] = fact.place.points()[..] else { return None };
        let mut token = match (fact.place.is_truth(), fact.value()) {
            (true, Some(value)) => [".", "#"][value as usize].into(),
            (true, None) => "?".into(),
            (false, _) => fact.terse(|word| labels.short(word)),
        };
        if token.width() > WIDEST && fact.value().is_none() {
            token = "?".into();
            grid.footnotes.push(fact);
        }
        grid.tokens.insert(point, token);
    }
    grid.legend = if facts[0].place.is_truth() { " (# true, . false, ? open)".into() } else { labels.legend() };
    Some(grid)
}

/// Numbers that stand for values which would not read well side by side.
#[derive(Default)]
struct Labels(BTreeMap<String, usize>);

impl Labels {
    fn short(&mut self, word: String) -> String {
        if !word.is_empty() && !word.contains([' ', ',']) {
            return word;
        }
        let next = self.0.len() + 1;
        format!("#{}", self.0.entry(word).or_insert(next))
    }

    fn legend(&self) -> String {
        let mut labels: Vec<_> = self.0.iter().map(|(word, number)| (number, word)).collect();
        labels.sort_unstable();
        let labels: Vec<String> = labels.iter().map(|(number, word)| format!("#{number} is {word}")).collect();
        if labels.is_empty() { String::new() } else { format!(" ({})", labels.join("; ")) }
    }
}

/// Variables on level and upright edges.
fn lattice(facts: &[Fact]) -> Option<Grid<'_>> {
    let is_truth = facts[0].place.is_truth();
    let legend = if is_truth { " (- and | true, ? open)" } else { " (blank for 0, ? open)" };
    let mut grid = Grid { legend: legend.into(), is_lattice: true, ..Grid::default() };
    for fact in facts {
        let [from, to] = fact.place.points()[..] else { return None };
        let (down, across) = (to.0 - from.0, to.1 - from.1);
        if down != 0 && across != 0 || is_truth && down + across > 1 {
            return None;
        }
        let token = match fact.value() {
            None => "?".into(),
            Some(0) if fact.place.is_truth() || fact.place.word(0) == "0" => String::new(),
            Some(_) if is_truth => if down == 0 { "-" } else { "|" }.into(),
            Some(value) => fact.place.word(value),
        };
        grid.footnotes.extend((fact.value().is_none() && !is_truth).then_some(fact));
        grid.tokens.extend([from, to].map(|(row, col)| ((2 * row, 2 * col), "+".to_owned())));
        // Next to its first end, where no edge that crosses it can lie. Two that start alike have to be listed.
        if grid.tokens.insert((2 * from.0 + down.signum(), 2 * from.1 + across.signum()), token).is_some() {
            return None;
        }
    }
    Some(grid)
}

/// Shapes that are chosen, by Booleans or as the values of a `OneOf`: which of them covers each cell.
fn covers(facts: &[Fact]) -> Option<Grid<'_>> {
    let (mut sure, mut possible, mut all) = (Vec::<Vec<Point>>::new(), Vec::new(), Vec::new());
    for fact @ Fact { place, .. } in facts {
        if place.is_piece() {
            all.extend(place.points());
            match fact.value() {
                Some(0) => {}
                Some(_) => sure.push(place.points()),
                None => possible.extend(place.points()),
            }
            continue;
        }
        let shapes: Vec<Vec<Point>> = fact.values().flatten().map(|value| place.shape(value)).collect::<Option<_>>()?;
        // A shape for each cell, such as its region, is no piece on the board.
        if place.points().len() == 1 {
            return None;
        }
        let is_in_all = |point: &&Point| shapes.iter().all(|shape| shape.contains(point));
        sure.push(shapes.first()?.iter().filter(is_in_all).copied().collect());
        possible.extend(shapes.into_iter().flatten());
        all.extend(place.points());
    }
    sure.retain(|shape| !shape.is_empty());
    sure.sort_unstable();
    let mut tokens: BTreeMap<Point, String> = all.into_iter().map(|point| (point, ".".into())).collect();
    tokens.extend(possible.into_iter().map(|point| (point, "?".into())));
    tokens.extend(
        sure.iter().zip(1..).flat_map(|(shape, number)| shape.iter().map(move |&point| (point, format!("{number}")))),
    );
    Some(Grid {
        legend: " (a number for each shape that surely covers a cell, . none can, ? open)".into(),
        tokens,
        blank: ".",
        ..Grid::default()
    })
}
