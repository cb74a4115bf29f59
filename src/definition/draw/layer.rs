//! The layers of `draw`, as they are written.

use crate::definition::fault::{Fault, Result, fail};
use crate::definition::file::tree::Ron;
use crate::definition::program::output::parse_symbols;
use crate::definition::syntax::{Node, Scope};
use crate::picture::{Anchor, Colour, Line, Spot, Symbol};

/// All the layers of a definition, by what they are for.
#[derive(Default)]
pub(in crate::definition) struct Plan {
    pub(super) board: Option<BoardLayer>,
    pub(super) placings: Vec<Placing>,
    pub(super) layers: Vec<Layer>,
    /// Whether the definition itself has a `draw`, and not only its base.
    pub is_own: bool,
}

/// How the board itself looks.
#[derive(Default)]
pub(super) struct BoardLayer {
    pub style: BoardStyle,
    pub holes: Option<Colour>,
    pub spacing: Option<Spot>,
    pub cells: Option<Node>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum BoardStyle {
    #[default]
    Grid,
    Dashed,
    Dots,
    Blank,
}

/// Gives positions to keys.
pub(super) enum Placing {
    Ring(Node),
    Place(Node),
}

pub(super) struct Layer {
    pub of: Node,
    pub style: Style,
}

#[derive(Clone)]
pub(super) struct Style {
    pub kind: Kind,
    pub paint: Paint,
    /// In cells.
    pub size: f64,
    /// Absent for a symbol that steps aside, whichever way it points.
    pub anchor: Option<Anchor>,
    pub on_corners: bool,
    /// What stands for `first`, for the number after it, and so on.
    pub symbols: Vec<String>,
    pub first: i64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Shade,
    Text,
    /// Text beyond one side of the board.
    Margin(Anchor),
    Symbol(Symbol),
    Lines(Line),
    Regions,
    Cages,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Paint {
    One(Colour),
    /// A pale colour for each value.
    Various,
}

/// Each symbol's layer, and its usual size.
const SYMBOLS: [(&str, Symbol, f64); 10] = [
    ("Circles", Symbol::Circle, 0.72),
    ("Squares", Symbol::Square, 0.72),
    ("Diamonds", Symbol::Diamond, 0.72),
    ("Triangles", Symbol::Triangle, 0.68),
    ("Stars", Symbol::Star, 0.7),
    ("Crosses", Symbol::Cross, 0.4),
    ("Arrows", Symbol::Arrow, 0.7),
    ("Chevrons", Symbol::Chevron, 0.3),
    ("Caps", Symbol::Cap, 0.72),
    ("Diagonals", Symbol::Diagonal, 1.0),
];
const OTHERS: [&str; 10] = ["Board", "Shade", "Text", "Margin", "Lines", "Regions", "Cages", "Ring", "Place", "Clear"];

impl Plan {
    /// Reads the `draw` of each file in a chain of `extends`, base first. `own` is that of the last file.
    pub fn parse<'r>(
        lists: impl Iterator<Item = &'r Ron<'r>>,
        own: Option<&Ron>,
        scope: &mut Scope,
    ) -> Result<Option<Self>> {
        let mut plan = None;
        for list in lists {
            let plan: &mut Self = plan.get_or_insert_default();
            for ron in list.list()? {
                // A variant may have dropped a name that only its base's picture used.
                if let Err(fault) = plan.add(ron, &mut Scope::new(scope.globals))
                    && own.is_some_and(|own| own.span == list.span)
                {
                    return Err(fault);
                }
            }
        }
        Ok(plan.map(|plan| Self { is_own: own.is_some(), ..plan }))
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        let placings = self.placings.iter().map(|(Placing::Ring(of) | Placing::Place(of))| of);
        let cells = self.board.iter().flat_map(|board| &board.cells);
        cells.chain(placings).chain(self.layers.iter().map(|layer| &layer.of))
    }

    fn add(&mut self, ron: &Ron, scope: &mut Scope) -> Result<()> {
        let names: Vec<&str> = OTHERS.into_iter().chain(SYMBOLS.map(|(name, ..)| name)).collect();
        let position = ron.variant("layer", &names)?;
        let (kind, arguments): (Kind, &[&str]) = match names[position] {
            "Clear" => return ron.fields([], []).map(|_| *self = Self::default()),
            "Board" => return BoardLayer::parse(ron, scope).map(|board| self.board = Some(board)),
            "Margin" => return self.add_margins(ron, scope),
            name @ ("Ring" | "Place") => {
                let of = scope.expression(ron.fields(["of"], [])?.0[0])?;
                self.placings.push(if name == "Ring" { Placing::Ring(of) } else { Placing::Place(of) });
                return Ok(());
            }
            "Shade" => (Kind::Shade, &["of", "colour?"]),
            "Regions" => (Kind::Regions, &["of", "colour?"]),
            "Cages" => (Kind::Cages, &["of", "colour?"]),
            "Text" => (Kind::Text, &["of", "colour?", "size?", "at?", "on?", "symbols?", "first?"]),
            "Lines" => (Kind::Lines(Line::PLAIN), &["of", "colour?", "width?", "on?", "dashed?", "arrow?"]),
            _ => (Kind::Symbol(SYMBOLS[position - OTHERS.len()].1), &["of", "colour?", "size?", "at?", "on?"]),
        };
        let found = ron.arguments(arguments)?;
        let argument = |name: &str| found[arguments.iter().position(|other| other.trim_end_matches('?') == name)?];
        let style = Style::parse(kind, argument)?;
        self.layers.push(Layer { of: scope.expression(found[0].unwrap_or(ron))?, style });
        Ok(())
    }

    fn add_margins(&mut self, ron: &Ron, scope: &mut Scope) -> Result<()> {
        let ([], sides) = ron.fields([], ["top?", "left?", "bottom?", "right?"])?;
        for (of, (across, down)) in sides.into_iter().zip([(0, -1), (-1, 0), (0, 1), (1, 0)]) {
            let style = Style::new(Kind::Margin(Anchor { across, down }));
            self.layers.extend(scope.optional(of)?.map(|of| Layer { of, style }));
        }
        Ok(())
    }
}

impl BoardLayer {
    fn parse(ron: &Ron, scope: &mut Scope) -> Result<Self> {
        const STYLES: [BoardStyle; 4] = [BoardStyle::Grid, BoardStyle::Dashed, BoardStyle::Dots, BoardStyle::Blank];
        let ([], [style, holes, spacing, cells]) = ron.fields([], ["style?", "holes?", "spacing?", "cells?"])?;
        let style =
            style.map_or(Ok(0), |style| style.variant("style of board", &["Grid", "Dashed", "Dots", "Blank"]))?;
        let spacing = spacing.map(|ron| {
            let ([rows, cols], []) = ron.fields(["rows", "cols"], [])?;
            let (across, down) = (hundredths(cols)?, hundredths(rows)?);
            if across.min(down) < 0.25 {
                fail!(at ron.span, "rows and columns are at least 25 hundredths of a cell apart");
            }
            Ok(Spot::new(across, down))
        });
        Ok(Self {
            style: STYLES[style],
            holes: holes.map(colour).transpose()?,
            spacing: spacing.transpose()?,
            cells: scope.optional(cells)?,
        })
    }
}

impl Style {
    pub fn new(kind: Kind) -> Self {
        let size = match kind {
            Kind::Margin(_) => 0.52,
            _ => SYMBOLS.iter().find(|(_, symbol, _)| kind == Kind::Symbol(*symbol)).map_or(0.6, |&(.., size)| size),
        };
        let paint = Paint::One(if kind == Kind::Symbol(Symbol::Circle) { Colour::WHITE } else { Colour::BLACK });
        Self { kind, paint, size, anchor: Some(Anchor::CENTRE), on_corners: false, symbols: Vec::new(), first: 0 }
    }

    /// Text is smaller away from the centre.
    pub fn at(self, anchor: Anchor) -> Self {
        let size = if self.kind == Kind::Text && anchor != Anchor::CENTRE { 0.28 } else { self.size };
        Self { anchor: Some(anchor), size, ..self }
    }

    fn parse<'r>(kind: Kind, argument: impl Fn(&str) -> Option<&'r Ron<'r>>) -> Result<Self> {
        const ANCHORS: [&str; 10] =
            ["TopLeft", "Top", "TopRight", "Left", "Centre", "Right", "BottomLeft", "Bottom", "BottomRight", "Aside"];
        let mut style = Self::new(kind);
        if let Some(ron) = argument("at") {
            style = match ron.variant("place in a cell", &ANCHORS[..if kind == Kind::Text { 9 } else { 10 }])? as i8 {
                9 => Self { anchor: None, ..style },
                position => style.at(Anchor { across: position % 3 - 1, down: position / 3 - 1 }),
            };
        }
        if let Some(ron) = argument("colour") {
            style.paint = if ron.string()? == "various" { Paint::Various } else { Paint::One(colour(ron)?) };
        }
        if let Kind::Lines(line) = &mut style.kind {
            let flag = |name: &str| argument(name).map_or(Ok(false), Ron::bool);
            (line.is_dashed, line.has_arrow) = (flag("dashed")?, flag("arrow")?);
            line.width = argument("width").map_or(Ok(line.width), percent)?;
        }
        style.size = argument("size").map_or(Ok(style.size), hundredths)?;
        style.on_corners = argument("on").map_or(Ok(0), |on| on.variant("lattice", &["Cells", "Corners"]))? == 1;
        style.symbols = parse_symbols(argument("symbols"))?;
        style.first = argument("first").map_or(Ok(0), Ron::int)?;
        Ok(style)
    }
}

fn percent(ron: &Ron) -> Result<u32> {
    match ron.int()? {
        percent @ 1..=1000 => Ok(percent as u32),
        other => fail!(at ron.span, "expected hundredths of a cell, from 1 to 1000, found {other}"),
    }
}

fn hundredths(ron: &Ron) -> Result<f64> {
    Ok(f64::from(percent(ron)?) / 100.0)
}

fn colour(ron: &Ron) -> Result<Colour> {
    let text = ron.string()?;
    Colour::parse(text).ok_or_else(|| {
        let names = Colour::NAMED.iter().map(|&(name, _)| name).chain(["#rrggbb"]);
        Fault::unknown("colour", text, names).at(ron.span)
    })
}
