//! The codecs that a `link` lists, each of which reads and writes one stretch of a URL's body.

use super::address::Body;
use super::clues::{Arrows, Dots, Symbols};
use super::margins::{Margins, Runs, Sums};
use super::names::{Names, Reading, Writing};
use super::packing::{BITS, CIRCLES, COUNTS, DENSE, MARKS, NUMBERS, Packing};
use super::pieces::{Number, Pieces};
use super::rooms::Borders;
use crate::definition::fault::{Fault, Result, Span, fail};
use crate::definition::file::tree::Ron;
use crate::definition::value::Value;

pub(super) trait Codec: Send + Sync {
    fn read(&self, body: &mut Body, reading: &mut Reading) -> Result<()>;

    fn write(&self, writing: &mut Writing, out: &mut String) -> Result<()>;

    /// How it packs its last places, if it does.
    fn packing(&self) -> Option<&'static Packing> {
        None
    }

    /// How many rows and columns of the instance, at its top and left, the site does not count in its size.
    fn margin(&self) -> usize {
        0
    }
}

const KINDS: [&str; 15] = [
    "Numbers",
    "Dense",
    "Counts",
    "Circles",
    "Marks",
    "Bits",
    "Arrows",
    "Dots",
    "Borders",
    "Margins",
    "Runs",
    "Sums",
    "Number",
    "Pieces",
    "Unsupported",
];

pub(super) fn parse_all(list: &Ron, names: &Names) -> Result<Vec<Box<dyn Codec>>> {
    let mut has_rooms = false;
    let mut parse = |ron: &Ron| -> Result<Box<dyn Codec>> {
        let symbols = |packing| Symbols::parse(ron, packing, has_rooms, names).map(Box::new);
        Ok(match KINDS[ron.variant("codec", &KINDS)?] {
            "Numbers" => symbols(&NUMBERS)?,
            "Dense" => symbols(&DENSE)?,
            "Counts" => symbols(&COUNTS)?,
            "Circles" => symbols(&CIRCLES)?,
            "Marks" => symbols(&MARKS)?,
            "Bits" => symbols(&BITS)?,
            "Arrows" => Box::new(Arrows::parse(ron, names)?),
            "Dots" => Box::new(Dots::parse(ron, names)?),
            "Borders" => {
                has_rooms = true;
                Box::new(Borders::parse(ron, names)?)
            }
            "Margins" => Box::new(Margins::parse(ron, names)?),
            "Runs" => Box::new(Runs::parse(ron, names)?),
            "Sums" => Box::new(Sums::parse(ron, names)?),
            "Number" => Box::new(Number::parse(ron, names)?),
            "Pieces" => Box::new(Pieces::parse(ron, names)?),
            _ => Box::new(Unsupported(ron.fields(["what"], [])?.0[0].string()?.into())),
        })
    };
    list.list()?.iter().map(&mut parse).collect()
}

#[cold]
pub(super) fn inexpressible(what: &str, key: &Value, span: Span) -> Fault {
    Fault::new(format!("this link has {what} at {}, which the puzzle's definition cannot express", key.brief()))
        .at(span)
}

/// Bits that the site may add at the end, for a feature that the puzzle lacks.
struct Unsupported(String);

impl Codec for Unsupported {
    fn read(&self, body: &mut Body, _: &mut Reading) -> Result<()> {
        if !BITS.is_padding(body.rest) {
            fail!(at body.span(body.rest), "this link has {}, which the puzzle's definition cannot express", self.0);
        }
        body.skip(body.rest);
        Ok(())
    }

    fn write(&self, _: &mut Writing, _: &mut String) -> Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_reference_has_every_codec() {
        let reference = include_str!("../../../docs/links.md");
        for kind in super::KINDS {
            assert!(["`", "("].iter().any(|end| reference.contains(&format!("| `{kind}{end}"))), "{kind} is missing");
        }
    }
}
