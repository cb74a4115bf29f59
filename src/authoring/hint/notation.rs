//! Between the kernel's Booleans and the places that a person can name.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::definition::{Content, Fact, Place};
use crate::kernel::{BoolVar, Conflict, Domain, IntVar, Ranges, State, Store, set_bits};

/// Of a place with more values, the rest are supposed all at once.
const MOST_SUPPOSED: usize = 16;

/// A place, by its position, and the values that it may have.
pub(super) type Mark = (usize, Ranges);

/// A place in one network.
pub(super) enum Handle {
    Number(IntVar),
    Options(Vec<BoolVar>),
}

impl Handle {
    /// The handles of `places`, from the variables for all their terms.
    pub fn all(places: &[Rc<Place>], mut variables: &[IntVar]) -> Vec<Self> {
        let handle = |place: &Rc<Place>| {
            let own;
            (own, variables) = variables.split_at(place.terms().len());
            let flag = |x: &IntVar| x.as_flag().unwrap_or(BoolVar::constant(x.as_constant() == Some(1)));
            match place.content {
                Content::Options(_) => Self::Options(own.iter().map(flag).collect()),
                _ => Self::Number(own[0]),
            }
        };
        places.iter().map(handle).collect()
    }

    pub fn values(&self, store: &Store) -> Ranges {
        match self {
            Self::Number(x) => Ranges::of(&store.domain(*x)),
            Self::Options(options) => {
                Ranges::of_values((0..).zip(options).filter(|(_, option)| !store.is_false(**option)).map(|(at, _)| at))
            }
        }
    }

    pub fn is_settled(&self, store: &Store) -> bool {
        match self {
            Self::Number(x) => store.is_fixed(x),
            Self::Options(options) => options.iter().any(|&option| store.is_true(option)),
        }
    }

    pub fn equals(&self, value: i64, store: &mut Store) -> BoolVar {
        match self {
            Self::Number(x) => store.equals(*x, value),
            Self::Options(options) => options[value as usize],
        }
    }

    /// The Booleans that together say that it has none of `values`, unless it is wide.
    pub fn denial(&self, values: &Ranges) -> Option<Vec<BoolVar>> {
        Some(match self {
            Self::Number(x) => match x.word() {
                Some(word) => vec![!word.among(values.window(word.base()))],
                None => vec![x.as_flag()?.is(values.single()? == 0)],
            },
            Self::Options(options) => {
                (0..).zip(options).filter(|&(at, _)| values.contains(at)).map(|(_, &option)| !option).collect()
            }
        })
    }

    /// Leaves it only `values`.
    pub fn restrict(&self, values: &Ranges, store: &mut Store) -> Result<(), Conflict> {
        match self {
            Self::Number(x) => store.restrict(*x, values),
            Self::Options(_) => {
                self.denial(&values.complement()).into_iter().flatten().try_for_each(|fact| store.set(fact))
            }
        }
    }

    /// Adds what one might suppose of it.
    pub fn suppositions(&self, store: &mut Store, into: &mut Vec<BoolVar>) {
        match *self {
            _ if self.is_settled(store) => {}
            Self::Options(ref options) => into.extend(options.iter().filter(|&&option| store.is_open(option))),
            Self::Number(x) => match (x.word(), x.as_flag()) {
                (Some(word), _) => into.extend(set_bits(store.bits(word)).map(|bit| word.among(1 << bit))),
                (_, Some(flag)) => into.extend([!flag, flag]),
                _ => {
                    let mut values: Vec<i64> = store.values(x).take(MOST_SUPPOSED + 1).collect();
                    let rest = values.split_off(MOST_SUPPOSED.min(values.len()));
                    into.extend(values.into_iter().map(|value| store.equals(x, value)));
                    into.extend(rest.into_iter().map(|value| store.at_least(x, value)));
                }
            },
        }
    }
}

pub(super) struct Notation {
    pub handles: Vec<Handle>,
    /// The places that have slots of their own.
    pub owners: Vec<usize>,
    /// The conditions that only test another place, which has more than two values.
    pub views: Vec<usize>,
    /// By slot.
    owner_of: Vec<Option<usize>>,
    /// The words before any rule applied.
    declared: Vec<u64>,
}

impl Notation {
    pub fn new(places: &[Rc<Place>], variables: &[IntVar], store: &Store) -> Self {
        let (mut owners, mut views, mut owner_of) = (Vec::new(), Vec::new(), vec![None; store.words.len()]);
        let handles = Handle::all(places, variables);
        for (place, handle) in handles.iter().enumerate() {
            match handle {
                Handle::Number(x) if x.slot == 0 => continue,
                Handle::Number(x) if x.as_flag().is_some() && store.words[x.slot as usize].count_ones() > 2 => {
                    views.extend(owner_of[x.slot as usize].map(|_| place));
                    continue;
                }
                Handle::Number(x) if owner_of[x.slot as usize].is_some() => continue,
                Handle::Number(x) => owner_of[x.slot as usize] = Some(place),
                Handle::Options(options) => {
                    options.iter().filter(|b| b.slot != 0).for_each(|b| owner_of[b.slot as usize] = Some(place));
                }
            }
            owners.push(place);
        }
        Self { handles, owners, views, owner_of, declared: store.words.clone() }
    }

    /// The place that the word at `slot` is about, unless it is a constraint's own.
    pub fn place_at(&self, slot: u32, store: &Store) -> Option<usize> {
        let slot = store.linked_values(BoolVar { slot, mask: 0b10 }).map_or(slot, |(wide, _)| wide);
        *self.owner_of.get(slot as usize)?
    }

    /// What `b` says of its place.
    pub fn mark(&self, b: BoolVar, store: &Store) -> Option<Mark> {
        let place = self.place_at(b.slot, store)?;
        let bits = || b.mask & self.declared[b.slot as usize];
        let values = match (&self.handles[place], store.linked_values(b)) {
            (_, Some((_, values))) => values,
            (Handle::Number(x), _) => Ranges::of_values(set_bits(bits()).map(|bit| x.seen_as(bit.into()))),
            (Handle::Options(options), _) => {
                let here =
                    options.iter().filter(|option| option.slot == b.slot).fold(0, |all, option| all | option.mask);
                let is_left = |option: &BoolVar| bits() & if option.slot == b.slot { option.mask } else { !here } != 0;
                Ranges::of_values((0..).zip(options).filter(|(_, option)| is_left(option)).map(|(at, _)| at))
            }
        };
        Some((place, values))
    }

    /// The marks that a view says in a word, such as "this cell is shaded" for all the pieces that cover it.
    pub fn shorthands(&self, places: &[Rc<Place>], store: &Store) -> FxHashMap<Mark, Fact> {
        let mut shorthands = FxHashMap::default();
        for (&view, truth) in self.views.iter().flat_map(|view| [(view, false), (view, true)]) {
            if let Handle::Number(x) = self.handles[view]
                && let Some(mark) = x.as_flag().and_then(|flag| self.mark(flag.is(truth), store))
            {
                shorthands.entry(mark).or_insert_with(|| Fact::new(&places[view], &Ranges::of_values([truth.into()])));
            }
        }
        shorthands
    }
}
