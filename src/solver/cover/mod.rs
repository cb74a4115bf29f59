//! Backtracking on bit sets, for a model that only says which values exclude each other and which
//! are needed: exact covers, Latin squares, queens, colourings.
//!
//! An *option* is one value of one variable, and an *item* is a set of options of which one must be
//! taken. A node is the set of options still possible, so a step is a few ANDs and nothing is undone.

mod divide;
mod matrix;

use num_bigint::BigUint;

use super::bookmark::Divisible;
use super::search::{Progress, Search, Step};
use super::{Method, Stats};
use crate::kernel::{Meter, Network, Stop, set_bits};
use matrix::Matrix;

/// The search, if the network suits it.
pub(super) fn search(network: &Network, counting: bool, meter: &Meter) -> Option<Box<dyn Search>> {
    let (matrix, meter) = (Matrix::of(network, counting)?, meter.clone());
    Some(match matrix.item_count.div_ceil(64) {
        0..=1 => Box::new(Cover::<1>::new(matrix, meter)),
        2 => Box::new(Cover::<2>::new(matrix, meter)),
        3..=4 => Box::new(Cover::<4>::new(matrix, meter)),
        5..=8 => Box::new(Cover::<8>::new(matrix, meter)),
        _ => Box::new(Cover::<{ Matrix::MOST_ITEMS / 64 }>::new(matrix, meter)),
    })
}

type Items<const N: usize> = [u64; N];

#[derive(Clone, Copy)]
struct Node<const N: usize> {
    /// The items that no option taken so far is in.
    unmet: Items<N>,
    /// Items that were seen to have one option left. They come next, with no need to count again.
    forced: Items<N>,
    /// The item whose options are the branches.
    item: usize,
    /// The option being tried.
    option: usize,
    /// How many have been begun.
    begun: u32,
}

/// `N` words hold the items.
struct Cover<const N: usize> {
    matrix: Matrix,
    items_of: Vec<Items<N>>,
    path: Vec<Node<N>>,
    /// For each node and one more, the options that are possible and have not been tried there.
    live: Vec<u64>,
    started: bool,
    words: Vec<u64>,
    meter: Meter,
    stats: Stats,
}

impl<const N: usize> Cover<N> {
    fn new(matrix: Matrix, meter: Meter) -> Self {
        let mut items_of = vec![[0; N]; matrix.options.len()];
        for item in 0..matrix.item_count {
            for (block, &options) in matrix.options_in(item).iter().enumerate() {
                set_bits(options).for_each(|bit| items_of[64 * block + bit as usize][item / 64] |= 1 << (item % 64));
            }
        }
        let mut live = matrix.possible.clone();
        live.resize((matrix.variable_count + 2) * matrix.width, 0);
        let stats = Stats { method: Method::Cover, ..Stats::default() };
        Self { matrix, items_of, path: Vec::new(), live, started: false, words: Vec::new(), meter, stats }
    }

    /// An unmet item with the fewest options, or `None` if one has none at all.
    #[inline]
    fn scarcest(&self, live: &[u64], unmet: &Items<N>, forced: &mut Items<N>) -> Option<usize> {
        let first_outside = |set: &Items<N>| {
            let word = (0..N).find(|&word| unmet[word] & !set[word] != 0)?;
            Some(64 * word + (unmet[word] & !set[word]).trailing_zeros() as usize)
        };
        if let Some(item) = first_outside(&forced.map(|items| !items)) {
            return Some(item);
        }
        // One pass over the options counts for all items at once, up to four.
        let mut at_least = [[0; N]; 4];
        for (block, &options) in live.iter().enumerate() {
            for bit in set_bits(options) {
                for (word, &items) in self.items_of[64 * block + bit as usize].iter().enumerate() {
                    at_least[3][word] |= at_least[2][word] & items;
                    at_least[2][word] |= at_least[1][word] & items;
                    at_least[1][word] |= at_least[0][word] & items;
                    at_least[0][word] |= items;
                }
            }
        }
        *forced = at_least[1].map(|items| !items);
        if first_outside(&at_least[0]).is_some() {
            return None;
        }
        at_least[1..].iter().find_map(first_outside).or_else(|| {
            let items = (0..N).flat_map(|word| set_bits(unmet[word]).map(move |bit| 64 * word + bit as usize));
            items.min_by_key(|&item| {
                self.matrix.options_in(item).iter().zip(live).map(|(a, b)| (a & b).count_ones()).sum::<u32>()
            })
        })
    }

    /// Makes the root, and says whether it is a solution.
    fn start(&mut self) -> bool {
        self.started = true;
        let mut all = [0; N];
        (0..self.matrix.item_count).for_each(|item| all[item / 64] |= 1 << (item % 64));
        self.expand(all, [0; N])
    }

    /// Makes a node of the options below the deepest one, and says whether it is a solution.
    #[inline]
    fn expand(&mut self, unmet: Items<N>, mut forced: Items<N>) -> bool {
        let live = &self.live[self.path.len() * self.matrix.width..][..self.matrix.width];
        // With every item met, any further options make further solutions.
        let is_solution = unmet == [0; N];
        match if is_solution { Some(self.matrix.item_count) } else { self.scarcest(live, &unmet, &mut forced) } {
            Some(item) => self.path.push(Node { unmet, forced, item, option: 0, begun: 0 }),
            None => self.stats.conflicts += 1,
        }
        is_solution
    }
}

impl<const N: usize> Search for Cover<N> {
    fn advance(&mut self, conflict_limit: u64) -> Result<Step, Stop> {
        let width = self.matrix.width;
        if !self.started && self.start() {
            return Ok(Step::Solution);
        }
        while let Some(depth) = self.path.len().checked_sub(1) {
            let node = &mut self.path[depth];
            let (live, below) = self.live[depth * width..][..2 * width].split_at_mut(width);
            let branches = self.matrix.options_in(node.item);
            let Some(block) = (node.option / 64..width).find(|&block| live[block] & branches[block] != 0) else {
                self.path.pop();
                continue;
            };
            let bit = (live[block] & branches[block]).trailing_zeros();
            live[block] &= !(1 << bit);
            node.begun += 1;
            node.option = 64 * block + bit as usize;
            for ((below, live), compatible) in
                below.iter_mut().zip(&*live).zip(self.matrix.compatible_with(node.option))
            {
                *below = live & compatible;
            }
            let unmet = std::array::from_fn(|word| node.unmet[word] & !self.items_of[node.option][word]);
            let forced = node.forced;
            self.stats.nodes += 1;
            self.meter.spend(4 + width as u64, || 0)?;
            if self.expand(unmet, forced) {
                return Ok(Step::Solution);
            }
            if self.stats.conflicts >= conflict_limit {
                return Ok(Step::Paused);
            }
        }
        Ok(Step::Exhausted)
    }

    fn words(&mut self) -> &[u64] {
        self.words.clone_from(&self.matrix.defaults);
        for node in &self.path[..self.path.len() - 1] {
            let option = self.matrix.options[node.option];
            self.words[option.slot as usize] = option.mask;
        }
        &self.words
    }

    fn stats(&self) -> Stats {
        self.stats
    }

    fn progress(&self) -> Progress {
        let branches = |(depth, node): (usize, &Node<N>)| {
            let live = &self.live[depth * self.matrix.width..];
            let left: u32 = self.matrix.options_in(node.item).iter().zip(live).map(|(a, b)| (a & b).count_ones()).sum();
            (node.begun, node.begun + left)
        };
        Progress::along(self.path.iter().enumerate().map(branches), self.meter.work)
    }

    fn divisible(&mut self) -> Option<&mut dyn Divisible> {
        Some(self)
    }

    fn multiplicity(&self) -> BigUint {
        self.matrix.multiplicity.clone()
    }
}
