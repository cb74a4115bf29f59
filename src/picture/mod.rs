//! Pictures as plain data, and writing them as SVG or as text for a terminal.
//!
//! A [`Drawing`](crate::definition::Drawing) makes them from the `draw` of a definition.
//!
//! ```
//! use pleiad::prelude::*;
//!
//! let definition = Definition::open(&Registry::standard(), "latin-square")?;
//! let instance = definition.instantiate(&[("n".into(), "2".into())], None, &Limits::default())?;
//! let solution = Solver::new(instance.model()).first()?.found().unwrap();
//! let picture = instance.drawing(&Limits::default())?.solved(&solution)?;
//! assert!(picture.svg().starts_with("<svg"));
//! assert_eq!(picture.text().lines().nth(1), Some("┃ 1 │ 2 ┃"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod canvas;
mod colour;
mod mark;
mod outline;
mod sheet;
mod svg;
mod terminal;

pub(crate) use colour::Colour;
pub(crate) use mark::{Anchor, Figure, Ink, Lattice, Line, Mark, Path, Pen, Spot, Symbol};
pub use sheet::Sheet;

/// A puzzle, a solution, or something in between, ready to be written out.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    title: String,
    lattice: Lattice,
    /// From the back to the front.
    marks: Vec<Mark>,
}

impl Picture {
    pub(crate) fn new(title: String, lattice: Lattice, mut marks: Vec<Mark>) -> Self {
        marks.sort_by_key(Mark::depth);
        Self { title, lattice, marks }
    }

    /// A whole SVG document on a white ground, in which a cell is 10 mm wide.
    pub fn svg(&self) -> String {
        let (body, frame) = svg::body(self);
        svg::document(&self.title, frame, &body)
    }

    /// Lines of text, drawn with box-drawing characters.
    pub fn text(&self) -> String {
        terminal::draw(self).write(false)
    }

    /// As [`text`](Self::text), with the escape sequences that colour answers and highlights on a terminal.
    pub fn coloured_text(&self) -> String {
        terminal::draw(self).write(true)
    }
}
