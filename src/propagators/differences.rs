//! All different, for terms that are each one variable less another.
//!
//! The differences get no variables of their own: a value that one takes is removed straight from
//! the open variable of each other term. A plain variable is the difference from a constant.

use rustc_hash::FxHashMap;

use crate::kernel::{Conflict, IntVar, Lists, Propagator, Reversible, State, Store, Wake, set_bits};

/// `plus - minus`, which are views of different variables.
#[derive(Clone, Copy)]
pub(crate) struct Difference {
    pub plus: IntVar,
    pub minus: IntVar,
}

/// A term as one of its variables sees it: it is `own - other + offset`, or that negated.
#[derive(Clone, Copy)]
struct Side {
    other: u32,
    is_plus: bool,
    offset: i64,
}

/// Listens for each variable to be fixed. The terms span at most [`Self::SPAN`] values.
pub(crate) struct DistinctDifferences {
    pub variables: Vec<IntVar>,
    sides: Lists<Side>,
    /// The least value of any term, which is bit 0 of `taken`.
    origin: i64,
    taken: Vec<Reversible>,
    /// A copy of `taken`, and then of its mirror image, each with a spare word at the end.
    copies: [Vec<u64>; 2],
    /// The variables that have been reported fixed, 64 to a cell.
    reported: Vec<Reversible>,
    /// The values of the reported variables.
    values: Vec<i64>,
}

impl DistinctDifferences {
    pub const SPAN: i64 = 4096;

    /// No variable may be a Boolean view.
    pub fn new(store: &mut Store, terms: Vec<Difference>, least: i64, greatest: i64) -> Self {
        let blocks = (greatest - least) as usize / 64 + 1;
        let mut variables = Vec::new();
        let mut indices = FxHashMap::default();
        let mut sides = Vec::new();
        for &Difference { plus, minus } in &terms {
            let [first, second] = [plus, minus].map(|x| {
                *indices.entry(x.slot).or_insert_with(|| {
                    variables.push(x.underlying());
                    variables.len() - 1
                })
            });
            let offset = plus.data - minus.data;
            sides.push((first, Side { other: second as u32, is_plus: true, offset }));
            sides.push((second, Side { other: first as u32, is_plus: false, offset: -offset }));
        }
        Self {
            sides: Lists::new(variables.len(), sides.into_iter()),
            origin: least,
            taken: (0..blocks).map(|_| store.new_reversible(0)).collect(),
            copies: [vec![0; blocks + 1], vec![0; blocks + 1]],
            reported: (0..variables.len().div_ceil(64)).map(|_| store.new_reversible(0)).collect(),
            values: vec![0; variables.len()],
            variables,
        }
    }

    /// The value of a side's own variable that makes the term 0, once the other has been reported.
    #[inline]
    fn zero_of(&self, store: &Store, side: &Side) -> Option<i64> {
        let is_reported = store.read(self.reported[side.other as usize / 64]) >> (side.other % 64) & 1 == 1;
        is_reported.then(|| self.values[side.other as usize] - side.offset)
    }

    /// Which of the 64 values of a variable from `first` on would repeat a difference.
    #[inline]
    fn clashes(&self, store: &Store, variable: usize, first: i64) -> u64 {
        let last_bit = 64 * self.taken.len() as i64 - 1;
        let anchored = self.sides.get(variable).iter().filter_map(|side| Some((side, self.zero_of(store, side)?)));
        anchored.fold(0, |clashes, (side, zero)| {
            let bit = (first - zero + if side.is_plus { -self.origin } else { self.origin + last_bit }) as usize;
            let pair = &self.copies[usize::from(!side.is_plus)][bit / 64..][..2];
            clashes | ((u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (bit % 64)) as u64
        })
    }
}

/// Sets a bit of a reversible bit set, and says whether it was clear.
#[inline]
fn insert(store: &mut Store, cells: &[Reversible], bit: usize) -> bool {
    let before = store.read(cells[bit / 64]);
    store.write(cells[bit / 64], before | 1 << (bit % 64));
    before >> (bit % 64) & 1 == 0
}

impl Propagator for DistinctDifferences {
    fn changed(&mut self, store: &mut Store, variable: usize) -> Result<Wake, Conflict> {
        let value = store.min(self.variables[variable]);
        for side in self.sides.get(variable) {
            let Some(zero) = self.zero_of(store, side) else { continue };
            let difference = if side.is_plus { value - zero } else { zero - value };
            if !insert(store, &self.taken, (difference - self.origin) as usize) {
                return store.fail();
            }
        }
        self.values[variable] = value;
        insert(store, &self.reported, variable);
        Ok(Wake::Later)
    }

    fn propagate(&mut self, store: &mut Store) -> Result<(), Conflict> {
        for (block, &cell) in self.taken.iter().enumerate() {
            self.copies[0][block] = store.read(cell);
            self.copies[1][self.taken.len() - 1 - block] = store.read(cell).reverse_bits();
        }
        for (block, &cell) in self.reported.iter().enumerate() {
            let unreported = set_bits(!store.read(cell)).map(|bit| 64 * block + bit as usize);
            for variable in unreported.take_while(|&variable| variable < self.variables.len()) {
                let x = self.variables[variable];
                let mut first = store.min(x);
                while first <= store.max(x) {
                    store.remove_window(x, first, self.clashes(store, variable, first))?;
                    first += 64;
                }
            }
        }
        Ok(())
    }
}
