//! A grid of characters, on which lines that meet are joined.

use std::collections::BTreeMap;
use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthChar;

use super::Ink;

/// A row and a column.
pub type Position = (i64, i64);

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    #[default]
    None,
    Light,
    Heavy,
}

/// By the weights of the arms up, right, down and left, read as a number in base 3.
const JUNCTIONS: &str = " ╴╸╷┐┑╻┒┓╶─╾┌┬┭┎┰┱╺╼━┍┮┯┏┲┳╵┘┙│┤┥╽┧┪└┴┵├┼┽┟╁╅┕┶┷┝┾┿┢╆╈╹┚┛╿┦┩┃┨┫┖┸┹┞╀╃┠╂╉┗┺┻┡╄╇┣╊╋";

#[derive(Clone, Default)]
struct Tile {
    /// It hides the arms. It is empty in the second column of a wide character.
    text: Option<String>,
    arms: [Weight; 4],
    ink: Ink,
    is_lit: bool,
}

/// Only what is drawn takes memory.
#[derive(Default)]
pub struct Canvas(BTreeMap<Position, Tile>);

impl Canvas {
    pub fn is_free(&self, at: Position) -> bool {
        self.0.get(&at).is_none_or(|tile| tile.text.is_none() && tile.arms == [Weight::None; 4])
    }

    pub fn put(&mut self, at: Position, character: char, ink: Ink) {
        let tile = self.0.entry(at).or_default();
        (tile.text, tile.ink) = (Some(character.into()), ink);
    }

    /// Writes `text` from `start`, and gives the position after it.
    pub fn print(&mut self, start: Position, text: &str, ink: Ink) -> Position {
        let (row, mut col) = start;
        let mut latest = None;
        for character in text.chars() {
            let width = character.width().unwrap_or(0) as i64;
            if width == 0 {
                // An accent belongs to the character before it.
                latest
                    .and_then(|at| self.0.get_mut(&at)?.text.as_mut())
                    .into_iter()
                    .for_each(|text| text.push(character));
                continue;
            }
            self.put((row, col), character, ink);
            (1..width).for_each(|next| self.0.entry((row, col + next)).or_default().text = Some(String::new()));
            latest = Some((row, col));
            col += width;
        }
        (row, col)
    }

    /// Joins a position to one of the four beside it.
    pub fn join(&mut self, from: Position, to: Position, weight: Weight, ink: Ink) {
        let arm = [(-1, 0), (0, 1), (1, 0), (0, -1)].iter().position(|&step| step == (to.0 - from.0, to.1 - from.1));
        let Some(arm) = arm else { return };
        for (at, arm) in [(from, arm), (to, (arm + 2) % 4)] {
            let tile = self.0.entry(at).or_default();
            (tile.text, tile.ink) = (None, ink);
            tile.arms[arm] = tile.arms[arm].max(weight);
        }
    }

    pub fn highlight(&mut self, at: Position) {
        self.0.entry(at).or_default().is_lit = true;
    }

    pub fn write(&self, is_coloured: bool) -> String {
        let junctions: Vec<char> = JUNCTIONS.chars().collect();
        let left = self.0.keys().map(|&(_, col)| col).min().unwrap_or(0);
        let mut row = self.0.keys().next().map_or(0, |&(row, _)| row);
        let (mut out, mut col, mut style) = (String::new(), left, Style::new());
        let mut restyle = |out: &mut String, next: Style| {
            if is_coloured && next != style {
                _ = write!(out, "{style:#}{next}");
                style = next;
            }
        };
        for (&at, tile) in &self.0 {
            if at != (row, col) {
                restyle(&mut out, Style::new());
            }
            while row < at.0 {
                end_line(&mut out);
                (row, col) = (row + 1, left);
            }
            out.extend((col..at.1).map(|_| ' '));
            restyle(&mut out, tile.style());
            match &tile.text {
                Some(text) => out.push_str(text),
                None => out.push(junctions[tile.arms.iter().fold(0, |number, &arm| 3 * number + arm as usize)]),
            }
            col = at.1 + 1;
        }
        restyle(&mut out, Style::new());
        end_line(&mut out);
        out
    }
}

fn end_line(out: &mut String) {
    out.truncate(out.trim_end_matches(' ').len());
    out.push('\n');
}

impl Tile {
    fn style(&self) -> Style {
        match self.ink {
            _ if self.is_lit => AnsiColor::Black.on(AnsiColor::BrightYellow),
            Ink::Clue => Style::new(),
            Ink::Answer => AnsiColor::BrightBlue.on_default(),
            Ink::Open | Ink::Focus | Ink::Context => AnsiColor::Yellow.on_default(),
        }
    }
}
