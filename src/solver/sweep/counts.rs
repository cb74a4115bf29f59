//! The counts of a layer: a row for each key, in as few words a count as the largest needs.

use num_bigint::BigUint;

use super::tally::Run;

/// Invariant: the top bit of every count is clear, so that the sum of two never wraps.
#[derive(Clone)]
pub(super) struct Counts {
    /// Least significant first.
    words: Vec<u64>,
    /// Words to a count.
    pub limbs: usize,
    /// Counts to a row.
    pub width: usize,
}

impl Counts {
    /// One row, which holds 1.
    pub fn one() -> Self {
        Self { words: vec![1], limbs: 1, width: 1 }
    }

    pub fn reset(&mut self, limbs: usize, width: usize) {
        self.words.clear();
        (self.limbs, self.width) = (limbs, width);
    }

    /// Adds rows of zeros, up to `rows` in all.
    pub fn grow(&mut self, rows: usize) {
        self.words.resize(rows * self.row_len(), 0);
    }

    /// Words to a row.
    pub fn row_len(&self) -> usize {
        self.width * self.limbs
    }

    pub fn memory(&self) -> usize {
        size_of_val(&self.words[..])
    }

    pub fn get(&self, row: usize, column: usize) -> BigUint {
        let limbs = &self.words[(row * self.width + column) * self.limbs..][..self.limbs];
        BigUint::new(limbs.iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]).collect())
    }

    /// Whether `runs` take only zeros from a row.
    pub fn is_zero(&self, row: usize, runs: &[Run]) -> bool {
        let row = &self.words[row * self.row_len()..];
        runs.iter().all(|run| row[run.from * self.limbs..][..run.len * self.limbs].iter().all(|&limb| limb == 0))
    }

    /// Adds each row of `source` in `from` to the row in `to`.
    /// `false` means that the counts need another limb, and are spoilt.
    #[must_use]
    pub fn add(&mut self, to: &[u32], source: &Self, from: &[u32], runs: &[Run]) -> bool {
        let rows = to.iter().zip(from).map(|(&to, &from)| (to as usize, from as usize));
        let tops = match (source.limbs, self.limbs) {
            (1, 1) => self.add_as::<1>(source, rows, runs),
            (2, 2) => self.add_as::<2>(source, rows, runs),
            (3, 3) => self.add_as::<3>(source, rows, runs),
            _ => {
                let mut tops = 0;
                for ((to, from), run) in rows.flat_map(|row| runs.iter().map(move |run| (row, run))) {
                    let sums = self.words[(to * self.width + run.to) * self.limbs..].chunks_exact_mut(self.limbs);
                    let terms =
                        source.words[(from * source.width + run.from) * source.limbs..].chunks_exact(source.limbs);
                    sums.zip(terms).take(run.len).for_each(|(sum, term)| tops |= add(sum, term));
                }
                tops
            }
        };
        tops >> 63 == 0
    }

    /// Returns the OR of the top limbs of all the sums.
    fn add_as<const L: usize>(
        &mut self,
        source: &Self,
        rows: impl Iterator<Item = (usize, usize)>,
        runs: &[Run],
    ) -> u64 {
        let (sums, terms) = (self.words.as_chunks_mut::<L>().0, source.words.as_chunks::<L>().0);
        if (self.width, source.width) == (1, 1) {
            return rows.fold(0, |tops, (to, from)| tops | add(&mut sums[to], &terms[from]));
        }
        let mut tops = 0;
        for (to, from) in rows {
            let (sums, terms) = (&mut sums[to * self.width..], &terms[from * source.width..]);
            for run in runs {
                let pairs = sums[run.to..][..run.len].iter_mut().zip(&terms[run.from..][..run.len]);
                tops |= pairs.fold(0, |tops, (sum, term)| tops | add(sum, term));
            }
        }
        tops
    }
}

/// Returns the top limb of the sum, which is no shorter than `term`.
#[inline(always)]
fn add(sum: &mut [u64], term: &[u64]) -> u64 {
    let (mut carry, mut top) = (0, 0);
    for (index, limb) in sum.iter_mut().enumerate() {
        let total = u128::from(*limb) + u128::from(term.get(index).copied().unwrap_or(0)) + carry;
        (top, carry) = (total as u64, total >> 64);
        *limb = top;
    }
    top
}
