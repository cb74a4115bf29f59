//! What each name of the input holds, for whatever gives them values in place of the text.

use super::Input;
use super::section::{Section, Shape, Tokens};
use crate::definition::syntax::Node;

pub(in crate::definition) struct Field {
    pub global: usize,
    pub holds: Holds,
    /// Whether its values can be numbers, or rooms, and not only text.
    pub is_plain: bool,
    /// The characters that it may be, if they are listed.
    pub letters: Vec<char>,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::definition) enum Holds {
    One,
    Many,
    Row,
    Lines,
    Grid,
    Regions,
}

impl Holds {
    pub fn describe(self) -> &'static str {
        match self {
            Self::One => "one value of a `Line`",
            Self::Many => "a list of a `Line`",
            Self::Row => "a table of a `Row`",
            Self::Lines => "the lists of a `Lines`",
            Self::Grid => "a table of a `Grid`",
            Self::Regions => "the rooms of a `Regions`",
        }
    }
}

impl Input {
    /// The globals that any form reads, so some may come twice.
    pub fn names(&self) -> impl Iterator<Item = usize> {
        self.forms.iter().flatten().flat_map(Section::globals)
    }

    fn first_to_read(&self, global: usize) -> Option<&Section> {
        self.forms.iter().flatten().find(|section| section.globals().any(|own| own == global))
    }

    /// What `height` or `width` has to be, if a grid of a fixed size gives it its value.
    pub fn fixed_size(&self, global: usize) -> Option<&Node> {
        let Shape::Grid { sizes, .. } = &self.first_to_read(global)?.shape else { return None };
        sizes.iter().find(|size| size.sets == Some(global))?.expected.as_ref()
    }

    /// How the first form that reads `global` does so.
    pub fn field(&self, global: usize) -> Option<Field> {
        let section = self.first_to_read(global)?;
        let mut field = Field { global, holds: Holds::One, is_plain: true, letters: Vec::new() };
        let Some(column) = section.fields.iter().position(|&own| own == global) else { return Some(field) };
        field.holds = match (&section.shape, &section.tokens) {
            (Shape::Line, _) => Holds::One,
            (Shape::Row { .. }, _) => Holds::Row,
            (Shape::Lines { .. }, _) => Holds::Lines,
            (Shape::Grid { .. }, Tokens::Labels { .. }) => Holds::Regions,
            (Shape::Grid { .. }, _) => Holds::Grid,
        };
        match &section.tokens {
            Tokens::Patterns { patterns, .. } => {
                field.is_plain = patterns.iter().any(|pattern| pattern.reads_number(column));
                field.letters = patterns.iter().flat_map(|pattern| pattern.letters(column)).collect();
                if patterns.iter().any(|pattern| pattern.repeats && pattern.columns().eq([column])) {
                    field.holds = Holds::Many;
                }
            }
            Tokens::Symbols { symbols, first: None, .. } => {
                (field.is_plain, field.letters) = (false, symbols.iter().map(|symbol| symbol.0).collect());
            }
            _ => {}
        }
        Some(field)
    }
}
