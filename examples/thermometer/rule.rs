//! One constraint through all four steps. `docs/constraints.md` follows it.

use pleiad::prelude::*;

/// The values rise strictly, from the bulb to the tip.
#[derive(serde::Deserialize)]
pub struct Thermometer {
    pub of: Vec<IntVar>,
}

impl Constraint for Thermometer {
    fn scope(&self) -> Vec<IntVar> {
        self.of.clone()
    }
    fn is_satisfied(&self, values: &[i64]) -> bool {
        values.is_sorted_by(|a, b| a < b)
    }

    fn post(&self, post: &mut Post) {
        let mercury = Mercury { cells: self.of.clone(), start: post.reversible(0) };
        post.propagator(mercury).watch(&self.of, Event::Bounds).priority(Priority::Cheap);
    }

    fn automaton(&self, order: &mut Order) -> Option<Box<dyn Automaton>> {
        let inputs = order.read_in_turn(&self.of);
        let floor = inputs.iter().map(|input| input.min).min()? - 1;
        let top = inputs.iter().map(|input| input.max).max()?;
        Some(Box::new(Level { floor, top }))
    }
}

pub struct Mercury {
    pub cells: Vec<IntVar>,
    /// The cells before this one are fixed, and need no second look.
    pub start: Reversible,
}

impl Propagator for Mercury {
    fn propagate(&mut self, store: &mut Store) -> Result<(), Conflict> {
        let (cells, start) = (&self.cells, store.read(self.start) as usize);
        let fixed = cells[start..].iter().take_while(|&cell| store.is_fixed(cell)).count();
        if fixed > 1 {
            store.write(self.start, (start + fixed - 1) as u64);
        }
        for upper in start + 1..cells.len() {
            store.note(2 * upper as u32);
            store.set_min(cells[upper], store.min(cells[upper - 1]) + 1)?;
        }
        for upper in (start + 1..cells.len()).rev() {
            store.note(2 * upper as u32 + 1);
            store.set_max(cells[upper - 1], store.max(cells[upper]) - 1)?;
        }
        Ok(())
    }

    fn explain(&mut self, _: &Past, note: u32, why: &mut Why) {
        let upper = note as usize / 2;
        match note % 2 {
            0 => why.min(self.cells[upper - 1]),
            _ => why.max(self.cells[upper]),
        }
    }
}

/// Its state is the height of the last value above `floor`, which is below them all.
struct Level {
    floor: i64,
    top: i64,
}

impl Automaton for Level {
    fn bits(&self) -> u32 {
        (self.top - self.floor).ilog2() + 1
    }

    fn step(&self, last: u128, _step: usize, value: i64) -> Option<u128> {
        let height = (value - self.floor) as u128;
        (height > last).then_some(height)
    }
}

#[test]
fn it_does_what_it_means() -> Result<(), pleiad::testing::Failure> {
    pleiad::testing::check(|case| Thermometer { of: case.ints(0..=5, -3..=9) })
}

#[test]
fn it_does_so_on_wide_domains() -> Result<(), pleiad::testing::Failure> {
    pleiad::testing::check(|case| Thermometer { of: case.ints(0..=4, -1000..=1000) })
}
