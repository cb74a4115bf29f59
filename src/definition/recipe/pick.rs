//! `Pick`: one of some values at random, or one for each key.

use std::rc::Rc;

use super::Symmetry;
use super::draft::Turn;
use super::names::Names;
use super::symmetry::Orbits;
use crate::definition::editing::unknowns::distance;
use crate::definition::eval::Machine;
use crate::definition::fault::Result;
use crate::definition::file::tree::Ron;
use crate::definition::program::variables::Over;
use crate::definition::syntax::{Node, Scope};
use crate::definition::value::{Absent, List, ListItems, Table, Value};

pub(super) struct Pick {
    global: usize,
    from: Node,
    over: Option<Over>,
    /// Whether it makes a table of the input, which leaves out the keys that have `false` or `none`.
    is_sparse: bool,
    pub symmetry: Option<Symmetry>,
}

impl Pick {
    pub fn parse(ron: &Ron, names: &mut Names) -> Result<Self> {
        let ([name, from], [over, symmetry]) = ron.fields(["name", "from"], ["over?", "symmetry?"])?;
        let scope = &mut Scope::new(names.globals);
        let over = over.map(|over| Over::parse(over, scope)).transpose()?;
        let from = scope.expression(from)?;
        let global = names.assign(name)?;
        Ok(Self {
            global,
            from,
            over,
            is_sparse: names.input.reads_table(global),
            symmetry: Symmetry::parse(symmetry)?,
        })
    }

    pub fn nodes(&self) -> Vec<&Node> {
        self.over.iter().flat_map(Over::nodes).chain([&self.from]).collect()
    }

    /// `None` if there is nothing to pick from.
    pub fn run(&self, machine: &mut Machine, turn: &mut Turn) -> Result<Option<(usize, Value)>> {
        let earlier = turn.earlier(self.global).cloned();
        let Some(over) = &self.over else {
            let picked = self.choose(earlier.as_ref(), turn.spot.is_some(), machine, turn)?;
            return Ok(picked.map(|value| (self.global, value)));
        };
        let (keys, earlier) = (over.keys(machine)?, earlier.as_ref().and_then(|table| table.table().ok()));
        let orbits = Orbits::new(turn.symmetry(self.symmetry), keys.items().iter(), machine)?;
        // A little noise lets a key that is nearly the nearest have its turn.
        let redone = turn
            .spot
            .and_then(|spot| keys.items().iter().min_by_key(|key| 2 * distance(key, spot) + turn.rng.u64(..5)));
        let redone = redone.map(|key| orbits.leader(key));
        let mut values = ListItems::with_capacity(keys.len());
        for key in keys.items() {
            let leader = orbits.leader(key);
            if let Some(same) = keys.position(&leader).and_then(|position| values.get(position)) {
                values.push(same.clone());
                continue;
            }
            over.bind(key, machine)?;
            let earlier = earlier.and_then(|table| table.get(key).or(self.is_sparse.then_some(&Value::None)));
            match self.choose(earlier, redone.as_ref() == Some(&leader), machine, turn)? {
                Some(value) => values.push(value),
                None => return Ok(None),
            }
        }
        Ok(Some((self.global, Table::new(keys, List::new(values), Absent::None).into())))
    }

    /// The `earlier` value if it is still an option; or if it is to be redone, another.
    fn choose(
        &self,
        earlier: Option<&Value>,
        is_redone: bool,
        machine: &mut Machine,
        turn: &mut Turn,
    ) -> Result<Option<Value>> {
        let options: Rc<List> = machine.constant_items(&self.from)?;
        let was_left_out = self.is_sparse && earlier == Some(&Value::None);
        let earlier = earlier.filter(|earlier| options.position(earlier).is_some());
        let earlier =
            earlier.or_else(|| options.items().iter().find(|&option| was_left_out && *option == Value::Bool(false)));
        if !is_redone && earlier.is_some() {
            return Ok(earlier.cloned());
        }
        let others: Vec<&Value> = options.items().iter().filter(|&option| Some(option) != earlier).collect();
        Ok(turn.rng.choice(others).or(options.items().first()).cloned())
    }
}
