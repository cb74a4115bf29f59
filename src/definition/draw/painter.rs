//! From a scene, and what is known of its terms, to marks.

use rustc_hash::{FxHashMap, FxHashSet};

use super::layer::{BoardStyle, Kind, Paint, Style};
use super::scene::{Content, Item, Scene};
use super::stage::Stage;
use crate::definition::value::{Point, Value};
use crate::picture::{Anchor, Figure, Ink, Line, Mark, Path, Pen, Spot, Symbol};

const MOST_PENCIL_MARKS: usize = 16;
const MOST_STRANDS: i64 = 4;
const LONGEST_TEXT: usize = 40;

/// Which picture is wanted.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum View {
    Unsolved,
    Solved,
    /// Shows up what is not decided.
    Partial,
    /// Shows up what is ruled out.
    Progress,
}

pub(super) struct Painter<'a> {
    stage: &'a Stage,
    view: View,
    marks: Vec<Mark>,
    /// Signs that nothing stands at a spot. They give way if another layer has something there.
    absences: Vec<(Spot, Mark)>,
    taken: FxHashSet<(i64, i64)>,
}

impl<'a> Painter<'a> {
    pub fn new(stage: &'a Stage, view: View, board: &[Mark]) -> Self {
        Self { stage, view, marks: board.to_vec(), absences: Vec::new(), taken: FxHashSet::default() }
    }

    pub fn finish(mut self) -> Vec<Mark> {
        self.marks
            .extend(self.absences.into_iter().filter(|(at, _)| self.taken.insert(at.key())).map(|(_, mark)| mark));
        self.marks
    }

    /// `candidates` gives the values that a term may take, or none if they are not known.
    pub fn scene<'c>(&mut self, scene: &Scene, candidates: impl Fn(usize) -> &'c [i64], focus: &FxHashSet<usize>) {
        for item in &scene.items {
            let (values, is_in_focus): (Vec<Value>, bool) = match &item.content {
                Content::Clue(value) => {
                    self.known(scene, item, value, Ink::Clue);
                    continue;
                }
                _ if self.view == View::Unsolved => continue,
                Content::Answer(value) => (vec![value.clone()], false),
                Content::Term(term) => {
                    let values = candidates(*term).iter().take(MOST_PENCIL_MARKS + 1);
                    (values.map(|&value| Value::Int(value)).collect(), focus.contains(term))
                }
                Content::Cases(cases) => {
                    let those = |test: fn(&[i64]) -> bool| -> Vec<Value> {
                        cases.iter().filter(|(term, _)| test(candidates(*term))).map(|case| case.1.clone()).collect()
                    };
                    let sure = those(|candidates| candidates == [1]);
                    let is_unknown = cases.iter().all(|(term, _)| candidates(*term).is_empty());
                    let values =
                        if is_unknown || !sure.is_empty() { sure } else { those(|candidates| candidates != [0]) };
                    (values, cases.iter().any(|(term, _)| focus.contains(term)))
                }
            };
            match &values[..] {
                [value] => self.known(scene, item, value, Ink::Answer),
                _ if self.view == View::Solved => {}
                _ => self.undecided(item, &values),
            }
            if is_in_focus {
                self.tint(item, Ink::Focus);
            }
        }
    }

    /// A point at which a clue stands on a corner means that corner, and any other a cell.
    pub fn highlight(&mut self, scene: &Scene, points: impl Iterator<Item = Point>, ink: Ink) {
        let on_corners = scene.items.iter().filter(|item| item.series.style.on_corners && !item.series.is_answer);
        let corners: FxHashMap<Point, Spot> =
            on_corners.filter_map(|item| Some((item.key.as_point()?, item.path[0]))).collect();
        for point in points {
            match corners.get(&point) {
                Some(&corner) => self.tint_disc(corner, 95, ink),
                None => self.tint_cell(self.stage.centre(point), ink),
            }
        }
    }

    fn tint_cell(&mut self, at: Spot, ink: Ink) {
        if self.stage.style == BoardStyle::Blank || self.stage.frame.is_none() {
            self.tint_disc(at, 120, ink);
        } else {
            self.marks.push(Mark::new(Figure::Fill(at), ink));
        }
    }

    fn tint_disc(&mut self, at: Spot, width: u32, ink: Ink) {
        self.marks
            .push(Mark::new(Figure::Stroke(Path::from_elem(at, 1), Pen::Line(Line { width, ..Line::PLAIN })), ink));
    }

    fn tint(&mut self, item: &Item, ink: Ink) {
        let style = &item.series.style;
        let figure = match style.kind {
            Kind::Lines(line) if line.is_broad() => return item.path.iter().for_each(|&at| self.tint_cell(at, ink)),
            Kind::Shade => return item.path.iter().for_each(|&at| self.tint_cell(at, ink)),
            Kind::Lines(_) | Kind::Regions | Kind::Cages if ink == Ink::Open => {
                Figure::Stroke(item.path.clone(), Pen::Line(Line { width: 7, is_dashed: true, ..Line::PLAIN }))
            }
            Kind::Lines(_) | Kind::Regions | Kind::Cages => Figure::Stroke(item.path.clone(), Pen::Glow),
            _ if item.path.len() == 1 && !style.on_corners => return self.tint_cell(item.path[0], ink),
            _ => Figure::Stroke(Path::from_elem(Spot::middle(&item.path), 1), Pen::Glow),
        };
        self.marks.push(Mark::new(figure, ink));
    }

    fn undecided(&mut self, item: &Item, values: &[Value]) {
        let (style, at) = (&item.series.style, Spot::middle(&item.path));
        self.taken.insert(at.key());
        if self.view == View::Partial {
            self.tint(item, Ink::Open);
        }
        if style.kind == Kind::Text && style.anchor == Some(Anchor::CENTRE) && values.len() <= MOST_PENCIL_MARKS {
            let options: Vec<String> =
                values.iter().map(|value| text(value, style)).filter(|text| !text.is_empty()).collect();
            if options.len() > 1 {
                self.marks.push(Mark::new(Figure::Pencil(at, options), Ink::Open));
            }
        }
    }

    fn known(&mut self, scene: &Scene, item: &Item, value: &Value, ink: Ink) {
        let (style, middle) = (&item.series.style, Spot::middle(&item.path));
        let colour = scene.colour(style.paint, value);
        let count = self.marks.len();
        let mut add = |figure| self.marks.push(Mark { figure, ink, colour });
        // The corner of a shape is that of its first cell.
        let at = if style.anchor == Some(Anchor::CENTRE) { middle } else { item.path[0] };
        match style.kind {
            Kind::Text | Kind::Margin(_) => {
                let (text, anchor) = (text(value, style), style.anchor.unwrap_or(Anchor::CENTRE));
                let is_beside = anchor.down == 0 && anchor.across != 0;
                let is_label = is_beside && item.key.as_coordinates().is_some_and(|point| !self.stage.has(point));
                if !text.is_empty() {
                    add(Figure::Text { at, text, size: style.size, anchor, is_label });
                }
            }
            _ if !value.is_true().unwrap_or(true) => {}
            Kind::Shade => item.path.iter().for_each(|&centre| add(Figure::Fill(centre))),
            Kind::Symbol(symbol) => {
                let facing = value.as_coordinates().map_or(Spot::UP, |step| self.stage.step(step).direction());
                let aside = if facing.x.abs() > facing.y.abs() { Anchor::TOP } else { Anchor::RIGHT };
                add(Figure::Symbol { at, symbol, size: style.size, facing, anchor: style.anchor.unwrap_or(aside) });
            }
            Kind::Lines(line) => {
                let count = value.as_int().filter(|_| style.paint != Paint::Various).unwrap_or(1);
                add(Figure::Stroke(
                    item.path.clone(),
                    Pen::Line(Line { strands: count.clamp(1, MOST_STRANDS) as u32, ..line }),
                ));
            }
            Kind::Regions => add(Figure::Stroke(item.path.clone(), Pen::Border)),
            Kind::Cages => add(Figure::Stroke(item.path.clone(), Pen::Cage)),
        }
        if self.view != View::Progress {
            return;
        }
        if self.marks.len() > count {
            self.taken.insert(middle.key());
        } else if !matches!(item.content, Content::Clue(_) | Content::Answer(_)) {
            let (symbol, size) = match style.kind {
                Kind::Lines(line) if !line.is_broad() => (Symbol::Cross, 0.16),
                Kind::Shade | Kind::Symbol(_) | Kind::Text => (Symbol::Circle, 0.14),
                _ => return,
            };
            self.absences.push((middle, Mark::symbol(middle, symbol, size, Ink::Answer)));
        }
    }
}

/// A value as it is written in a cell: on one line, and cut short if it is very long.
fn text(value: &Value, style: &Style) -> String {
    let position = value.as_int().and_then(|number| usize::try_from(number.checked_sub(style.first)?).ok());
    let mut text = String::new();
    match (position.and_then(|position| style.symbols.get(position)), value) {
        (Some(symbol), _) => text.push_str(symbol),
        (None, Value::None) => {}
        (None, Value::List(list)) => list.items().iter().take(LONGEST_TEXT).for_each(|item| {
            item.write(&mut text, 4 * LONGEST_TEXT);
            text.push(' ');
        }),
        (None, _) => value.write(&mut text, 4 * LONGEST_TEXT),
    }
    let mut characters =
        text.trim().chars().map(|character| if matches!(character, '\n' | '\t') { ' ' } else { character });
    let start: String = characters.by_ref().take(LONGEST_TEXT).collect();
    if characters.next().is_some() { start + "…" } else { start }
}
