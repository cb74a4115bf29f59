//! Codecs for what is not on the board, and has segments of the URL to itself: a number, and a bank of pieces.

use super::address::Body;
use super::codec::Codec;
use super::names::{Names, Reading, Writing};
use super::packing::{BASE_36, BITS, Clue, push_digits};
use crate::definition::fault::{Fault, Result, fail};
use crate::definition::file::tree::Ron;
use crate::definition::input::Holds;
use crate::definition::limits::CELLS;
use crate::definition::phrases::quoted;
use crate::definition::value::Value;

/// A decimal number, and a slash after it.
pub(super) struct Number(usize);

impl Number {
    pub fn parse(ron: &Ron, names: &Names) -> Result<Self> {
        names.plain(ron.fields(["of"], [])?.0[0], Holds::One).map(Self)
    }
}

impl Codec for Number {
    fn read(&self, body: &mut Body, reading: &mut Reading) -> Result<()> {
        reading.world.set(self.0, Value::Int(body.count("a number")?.into()));
        Ok(())
    }

    fn write(&self, writing: &mut Writing, out: &mut String) -> Result<()> {
        let number = writing.take_whole(self.0).as_int().and_then(|number| u32::try_from(number).ok());
        out.push_str(&format!("{}/", number.ok_or_else(|| writing.refuse_whole(self.0))?));
        Ok(())
    }
}

/// Straight pieces, as how many there are of length 1, 2 and so on. The site has a letter for each usual set.
pub(super) struct Pieces {
    counts: usize,
    presets: Vec<(String, Vec<i64>)>,
}

/// A piece's width and height are a digit each.
const LONGEST: usize = BASE_36.len() - 1;

/// A filled rectangle as the site writes it: its size, and a bit for each cell.
fn block(width: usize, height: usize) -> String {
    let mut text = String::new();
    push_digits(width * BASE_36.len() + height, BASE_36, 2, &mut text);
    BITS.write(&vec![Some(Clue::of(1)); width * height], &mut text).expect("1 is a bit");
    text
}

impl Pieces {
    pub fn parse(ron: &Ron, names: &Names) -> Result<Self> {
        let ([of], [presets]) = ron.fields(["of"], ["presets?"])?;
        let preset = |(letter, counts): &(Ron, Ron)| {
            Ok((letter.string()?.to_owned(), counts.list()?.iter().map(Ron::int).collect::<Result<_>>()?))
        };
        let presets = presets.map_or(Ok(&[][..]), Ron::map)?.iter().map(preset).collect::<Result<_>>()?;
        Ok(Self { counts: names.plain(of, Holds::Many)?, presets })
    }

    fn read_listed(body: &mut Body) -> Result<Vec<i64>> {
        let mut counts = Vec::new();
        for _ in 0..body.count("the number of pieces")? {
            let mut size = *body;
            let (width, height) = (size.number(BASE_36, 1)?, size.number(BASE_36, 1)?);
            let piece = body.segment();
            if width.min(height) != 1 || piece != block(width, height) {
                fail!(at body.span(piece), "this piece is not a straight one, which the puzzle's definition cannot express");
            }
            counts.resize(counts.len().max(width * height), 0);
            counts[width * height - 1] += 1;
        }
        Ok(counts)
    }
}

impl Codec for Pieces {
    fn read(&self, body: &mut Body, reading: &mut Reading) -> Result<()> {
        if !body.skip("/") {
            return Err(body.stuck());
        }
        let counts = if body.skip("/") {
            let letter = body.segment();
            let preset = self.presets.iter().find(|(other, _)| other == letter).map(|(_, counts)| counts.clone());
            let message = || format!("the puzzle's definition cannot express the set of pieces {}", quoted(letter));
            preset.ok_or_else(|| Fault::new(message()).at(body.span(letter)))?
        } else {
            Self::read_listed(body)?
        };
        reading.world.set(self.counts, counts.into_iter().map(Value::Int).collect());
        Ok(())
    }

    fn write(&self, writing: &mut Writing, out: &mut String) -> Result<()> {
        let mut counts: Vec<i64> =
            writing.take_whole(self.counts).items()?.map(|count| count.int()).collect::<Result<_>>()?;
        while counts.pop_if(|count| *count == 0).is_some() {}
        if let Some((letter, _)) = self.presets.iter().find(|(_, preset)| *preset == counts) {
            out.extend(["//", letter]);
            return Ok(());
        }
        let total =
            counts.iter().try_fold(0, |total: usize, &count| CELLS.check(total + CELLS.check(count).ok()?).ok());
        let total = total.filter(|_| counts.len() <= LONGEST).ok_or_else(|| writing.refuse_whole(self.counts))?;
        out.push_str(&format!("/{total}"));
        for (count, length) in counts.into_iter().zip(1..) {
            out.push_str(&format!("/{}", block(length, 1)).repeat(count as usize));
        }
        Ok(())
    }
}
