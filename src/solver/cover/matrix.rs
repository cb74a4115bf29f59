//! A network as options, the conflicts between them, and items.

use fixedbitset::FixedBitSet;
use num_bigint::BigUint;

use crate::kernel::{BoolVar, Network, State, set_bits};
use crate::solver::free::product;

pub(super) struct Matrix {
    /// Each is one bit of one word.
    pub options: Vec<BoolVar>,
    /// How many words a set of options takes.
    pub width: usize,
    pub item_count: usize,
    pub variable_count: usize,
    /// The options that do not conflict with themselves.
    pub possible: Vec<u64>,
    /// The store's words where no option is taken.
    pub defaults: Vec<u64>,
    pub multiplicity: BigUint,
    compatible: Vec<u64>,
    /// The options of each item, and then all of them.
    items: Vec<u64>,
}

/// Numbers the options.
struct Numbering {
    /// For each slot, its values that are options and the number of the first.
    slots: Vec<(u64, usize)>,
    count: usize,
}

impl Numbering {
    fn options(&self, literal: BoolVar) -> impl Iterator<Item = usize> + use<> {
        let (values, first) = self.slots[literal.slot as usize];
        set_bits(values & literal.mask).map(move |bit| first + (values & !(!0 << bit)).count_ones() as usize)
    }
}

impl Matrix {
    pub const MOST_ITEMS: usize = 1024;
    /// Past this the table of conflicts outgrows the cache.
    const MOST_OPTIONS: usize = 6000;

    #[inline]
    pub fn options_in(&self, item: usize) -> &[u64] {
        &self.items[item * self.width..][..self.width]
    }

    #[inline]
    pub fn compatible_with(&self, option: usize) -> &[u64] {
        &self.compatible[option * self.width..][..self.width]
    }

    /// `None` if the network says anything else, or is too large.
    pub fn of(network: &Network, counting: bool) -> Option<Self> {
        let store = &network.store;
        let only_exclusions =
            network.propagator_count() == network.caps.len() && network.caps.iter().all(|cap| cap.bound == 1);
        let open_values: u32 = store.words.iter().map(|word| word.count_ones()).filter(|&size| size > 1).sum();
        if network.refuted
            || !only_exclusions
            || store.has_wide_variables()
            || open_values as usize > 2 * Self::MOST_OPTIONS
        {
            return None;
        }
        // Each clique is Booleans of which at most one holds.
        let mut cliques: Vec<Vec<BoolVar>> = network.caps.iter().map(|cap| cap.members.to_vec()).collect();
        let mut needs: Vec<Vec<BoolVar>> = Vec::new();
        for clause in network.clauses() {
            match *clause {
                [a, b] => cliques.push(vec![!a, !b]),
                _ => needs.push(clause.to_vec()),
            }
        }
        for group in &network.distinct {
            let (takers, all_needed) = network.takers_of_each_value(group);
            needs.extend(takers.iter().filter(|_| all_needed).cloned());
            cliques.extend(takers.into_iter().filter(|takers| takers.len() > 1));
        }

        // A value that nothing mentions needs no option: it is what a variable is left with.
        let mut mentioned = vec![0; store.words.len()];
        cliques.iter().chain(&needs).flatten().for_each(|literal| mentioned[literal.slot as usize] |= literal.mask);
        let (mut defaults, mut factors) = (store.words.clone(), Vec::new());
        let mut numbering = Numbering { slots: Vec::new(), count: 0 };
        let mut variables = Vec::new();
        for ((slot, &word), mentioned) in (0..).zip(&store.words).zip(mentioned) {
            let unmentioned = word & !mentioned;
            let default = unmentioned & unmentioned.wrapping_neg();
            let is_factor = counting && unmentioned == word;
            let values = if is_factor { 0 } else { word & !default };
            factors.extend(is_factor.then_some(u64::from(word.count_ones())));
            defaults[slot as usize] = default;
            numbering.slots.push((values, numbering.count));
            numbering.count += values.count_ones() as usize;
            variables.extend((values != 0).then_some(BoolVar { slot, mask: values }));
        }
        let undefaulted = variables.iter().filter(|variable| store.is_true(**variable));
        let needs: Vec<&[BoolVar]> =
            undefaulted.map(std::slice::from_ref).chain(needs.iter().map(Vec::as_slice)).collect();
        if numbering.count > Self::MOST_OPTIONS || needs.len() > Self::MOST_ITEMS {
            return None;
        }

        let width = numbering.count / 64 + 1;
        let single_values = |variable: &BoolVar| {
            set_bits(variable.mask).map(|bit| BoolVar { mask: 1 << bit, ..*variable }).collect::<Vec<_>>()
        };
        let mut matrix = Self {
            options: variables.iter().flat_map(single_values).collect(),
            width,
            item_count: needs.len(),
            variable_count: variables.len(),
            possible: vec![0; width],
            defaults,
            multiplicity: product(&factors),
            compatible: vec![!0; numbering.count * width],
            items: vec![0; needs.len() * width],
        };
        for (item, need) in needs.iter().enumerate() {
            let options = need.iter().flat_map(|&literal| numbering.options(literal));
            options.for_each(|option| matrix.items[item * width + option / 64] |= 1 << (option % 64));
        }
        matrix.items.resize((needs.len() + 1) * width, !0);
        let mut impossible = FixedBitSet::with_capacity(numbering.count);
        let mut members = vec![0u64; width];
        for clique in variables.iter().map(std::slice::from_ref).chain(cliques.iter().map(Vec::as_slice)) {
            let options = || clique.iter().flat_map(|&literal| numbering.options(literal));
            members.fill(0);
            for option in options() {
                let was_member = members[option / 64] >> (option % 64) & 1 == 1;
                impossible.set(option, impossible[option] || was_member);
                members[option / 64] |= 1 << (option % 64);
            }
            for option in options() {
                matrix.compatible[option * width..]
                    .iter_mut()
                    .zip(&members)
                    .for_each(|(row, members)| *row &= !members);
            }
        }
        impossible.zeroes().for_each(|option| matrix.possible[option / 64] |= 1 << (option % 64));
        Some(matrix)
    }
}
