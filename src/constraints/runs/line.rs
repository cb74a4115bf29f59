//! A line solver that prunes fully: it runs an automaton from both ends, a bit to a state.
//!
//! The states spell the tightest layout, so `[2, 1]` is `.##.#.`. Reading a cell moves on to the
//! next state, or stays in a gap. A cell may be true if some `#` state is reached from both ends.

use smallvec::SmallVec;

use crate::kernel::{BoolVar, Conflict, Event, Past, Priority, Propagator, State, Store, Variable, Why};
use crate::model::Post;

/// The most words that one line's table may take.
const MOST_WORDS: usize = 1 << 26;

/// The note of a line that has no layout. Any other is the cell that was pruned.
const NO_LAYOUT: u32 = u32::MAX;

/// The runs fit the line.
pub(super) fn post(post: &mut Post, cells: Vec<BoolVar>, lengths: &[usize]) {
    let states = 1 + lengths.iter().map(|length| length + 1).sum::<usize>();
    match states.div_ceil(64) {
        1 => Line::<[u64; 1]>::post(post, cells, lengths, [0]),
        2 => Line::<[u64; 2]>::post(post, cells, lengths, [0; 2]),
        words if words * cells.len() <= MOST_WORDS => Line::<Vec<u64>>::post(post, cells, lengths, vec![0; words]),
        _ => post.reject(format!("a line of {} cells is too long for runs that span {}", cells.len(), states - 2)),
    }
}

/// A set of states. An array keeps a short line's in registers.
trait States: AsRef<[u64]> + AsMut<[u64]> + Clone + 'static {
    fn insert(&mut self, state: usize) {
        self.as_mut()[state / 64] |= 1 << (state % 64);
    }

    #[inline]
    fn meets(&self, other: &Self) -> bool {
        self.as_ref().iter().zip(other.as_ref()).any(|(a, b)| a & b != 0)
    }

    /// Keeps the states that read what `cell` may be.
    #[inline]
    fn keep(&mut self, gaps: &Self, cell: Cell) {
        for (word, gaps) in self.as_mut().iter_mut().zip(gaps.as_ref()) {
            *word &= gaps & cell.may_be_false | !gaps & cell.may_be_true;
        }
    }

    /// Becomes the states that can follow these.
    #[inline]
    fn advance(&mut self, gaps: &Self) {
        let mut carry = 0;
        for (word, gaps) in self.as_mut().iter_mut().zip(gaps.as_ref()) {
            (*word, carry) = (*word << 1 | carry | *word & gaps, *word >> 63);
        }
    }

    /// Becomes the states that can come before these.
    #[inline]
    fn retreat(&mut self, gaps: &Self) {
        let mut carry = 0;
        for (word, gaps) in self.as_mut().iter_mut().zip(gaps.as_ref()).rev() {
            (*word, carry) = (*word >> 1 | carry | *word & gaps, *word << 63);
        }
    }

    /// What a cell may be, if it is read in a state that is in both sets.
    #[inline]
    fn readings(&self, other: &Self, gaps: &Self) -> Cell {
        let words = self.as_ref().iter().zip(other.as_ref()).zip(gaps.as_ref());
        let (empty, full) =
            words.fold((0, 0), |(empty, full), ((a, b), gaps)| (empty | a & b & gaps, full | a & b & !gaps));
        Cell::new(empty != 0, full != 0)
    }
}

impl<T: AsRef<[u64]> + AsMut<[u64]> + Clone + 'static> States for T {}

/// What a cell may be, as masks of all bits or none.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Cell {
    may_be_false: u64,
    may_be_true: u64,
}

impl Cell {
    #[inline]
    fn new(may_be_false: bool, may_be_true: bool) -> Self {
        Self {
            may_be_false: u64::from(may_be_false).wrapping_neg(),
            may_be_true: u64::from(may_be_true).wrapping_neg(),
        }
    }

    #[inline]
    fn of(state: &impl State, cell: BoolVar) -> Self {
        Self::new(!state.is_true(cell), !state.is_false(cell))
    }
}

struct Line<S> {
    cells: Vec<BoolVar>,
    gaps: S,
    first: S,
    /// The states in which the last cell may be read.
    last: S,
    /// For each cell, what it may be, and the states after it from which the rest of the line can be read.
    viable: Vec<(Cell, S)>,
}

impl<S: States> Line<S> {
    fn post(post: &mut Post, cells: Vec<BoolVar>, lengths: &[usize], none: S) {
        let [mut gaps, mut first, mut last] = [(); 3].map(|()| none.clone());
        let mut gap = 0;
        for length in lengths {
            gaps.insert(gap);
            gap += length + 1;
        }
        gaps.insert(gap);
        first.insert(0);
        last.insert(gap);
        last.insert(gap.saturating_sub(1));

        let mut open: SmallVec<[BoolVar; 64]> =
            cells.iter().copied().filter(|&cell| post.store().is_open(cell)).collect();
        open.sort_unstable();
        let has_repeats = open.windows(2).any(|pair| pair[0].view().aliases(pair[1].view()));
        let viable = vec![(Cell::new(true, true), none); cells.len()];
        let mut watches = post.propagator(Self { cells, gaps, first, last, viable });
        watches.watch(open, Event::Fixed).priority(Priority::Normal);
        if !has_repeats {
            watches.idempotent();
        }
    }

    /// Reads the line backwards to fill `viable`, and says whether it has a layout.
    #[inline]
    fn look_ahead(&mut self, read: impl Fn(usize, BoolVar) -> Cell) -> bool {
        let mut states = self.last.clone();
        for (at, (&cell, viable)) in self.cells.iter().zip(&mut self.viable).enumerate().rev() {
            viable.0 = read(at, cell);
            viable.1.clone_from(&states);
            states.keep(&self.gaps, viable.0);
            states.retreat(&self.gaps);
        }
        states.meets(&self.first)
    }
}

impl<S: States> Propagator for Line<S> {
    fn propagate(&mut self, store: &mut Store) -> Result<(), Conflict> {
        if !self.look_ahead(|_, cell| Cell::of(store, cell)) {
            store.note(NO_LAYOUT);
            return store.fail();
        }
        let mut states = self.first.clone();
        for (at, (&cell, (known, viable))) in self.cells.iter().zip(&self.viable).enumerate() {
            states.advance(&self.gaps);
            states.keep(&self.gaps, *known);
            let readings = states.readings(viable, &self.gaps);
            if readings != *known {
                store.note(at as u32);
                store.set(cell.is(readings.may_be_true != 0))?;
            }
        }
        Ok(())
    }

    /// Supposes the opposite, and from left to right forgets each cell without which there is
    /// still no layout. None of the cells that remain can be spared.
    fn explain(&mut self, past: &Past, note: u32, why: &mut Why) {
        let pruned = note as usize;
        self.look_ahead(|at, cell| match at == pruned {
            true => Cell::new(why.conclusion() == cell, why.conclusion() != cell),
            false => Cell::of(past, cell),
        });
        let mut states = self.first.clone();
        for (at, (&cell, (known, viable))) in self.cells.iter().zip(&self.viable).enumerate() {
            states.advance(&self.gaps);
            if states.meets(viable) {
                states.keep(&self.gaps, *known);
                if at != pruned {
                    why.because(cell.is(known.may_be_true != 0));
                }
            }
        }
    }
}
