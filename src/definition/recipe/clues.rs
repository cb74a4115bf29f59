//! `Clues`: tables of the input from which entries may be taken away.

use rustc_hash::FxHashMap;

use super::Symmetry;
use super::draft::{Made, Turn};
use super::names::Names;
use super::symmetry::Orbits;
use crate::definition::editing::clue_set::{Clue, clue_table, without_keys};
use crate::definition::eval::Machine;
use crate::definition::fault::{At, Result, fail};
use crate::definition::file::tree::Ron;
use crate::definition::input::Input;
use crate::definition::syntax::{Node, Scope};
use crate::definition::value::Value;

pub(super) struct Clues {
    tables: Vec<(usize, Node)>,
    symmetry: Option<Symmetry>,
}

impl Clues {
    pub fn parse(ron: &Ron, names: &mut Names) -> Result<Self> {
        let ([tables], [symmetry]) = ron.fields(["tables"], ["symmetry?"])?;
        let mut table = |(name, value): &(Ron, Ron)| {
            let node = Scope::new(names.globals).expression(value)?;
            match names.globals.find(name.string()?).filter(|&global| names.input.reads_table(global)) {
                Some(global) => Ok((global, node)),
                None => fail!(at name.span, "expected the name of a table that `input` reads"),
            }
        };
        Ok(Self {
            tables: tables.map()?.iter().map(&mut table).collect::<Result<_>>()?,
            symmetry: Symmetry::parse(symmetry)?,
        })
    }

    pub fn nodes(&self) -> Vec<&Node> {
        self.tables.iter().map(|(_, node)| node).collect()
    }

    /// The tables, and their entries in the groups that stay or go together. A clue that lacks an image is left out.
    pub fn run(&self, input: &Input, machine: &mut Machine, turn: &Turn) -> Result<(Made, Vec<Vec<Clue>>)> {
        let evaluate = |(global, node): &(usize, Node)| Ok((*global, clue_table(&machine.eval(node)?).at(node.span)?));
        let mut made: Made = self.tables.iter().map(evaluate).collect::<Result<_>>()?;
        let clues: Vec<Clue> = made.iter().flat_map(|(global, table)| Clue::all_of(*global, table)).collect();
        let symmetry = turn.symmetry(self.symmetry.or(Some(Symmetry::None)));
        let orbits = Orbits::new(symmetry, clues.iter().map(|clue| &clue.key), machine)?;

        let (mut groups, mut places) = (Vec::<Vec<Clue>>::new(), FxHashMap::default());
        for clue in clues {
            // The tables of one section share its tokens.
            let place = (input.section_of_table(clue.table), orbits.leader(&clue.key));
            let group = *places.entry(place).or_insert(groups.len());
            groups.resize_with(groups.len().max(group + 1), Vec::new);
            groups[group].push(clue);
        }
        let is_whole = |group: &Vec<Clue>| {
            let images = group[0].key.as_point().map(|point| orbits.of(point)).unwrap_or_default();
            images.into_iter().all(|image| group.iter().any(|clue| clue.key == Value::Point(image)))
        };
        let (whole, partial): (Vec<_>, Vec<_>) = groups.into_iter().partition(is_whole);
        without_keys(&mut made, partial.iter().flatten());
        Ok((made, whole))
    }
}
