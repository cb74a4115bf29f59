//! Lists that all differ. Two are compared only once at most one of their variables is open, so a pair costs nothing to set up.

use std::rc::Rc;

use crate::kernel::{Conflict, Event, IntVar, Past, Propagator, Reversible, State, Store, Wake, Why};
use crate::model::Post;

struct List {
    variables: Vec<IntVar>,
    /// How many have not been reported fixed.
    open: Reversible,
}

/// Keeps one of the lists different from the others.
struct Differs {
    lists: Rc<[List]>,
    own: usize,
}

pub(super) fn post_distinct_lists(post: &mut Post, lists: Vec<Vec<IntVar>>) {
    let counted = |variables: Vec<IntVar>| List { open: post.reversible(variables.len() as u64), variables };
    let lists: Rc<[List]> = lists.into_iter().map(counted).collect();
    for (own, list) in lists.iter().enumerate() {
        let mut watches = post.propagator(Differs { lists: lists.clone(), own });
        list.variables.iter().for_each(|&x| _ = watches.listen(x, Event::Fixed, 0));
    }
}

impl Differs {
    /// The places at which this list is not known to equal `other`.
    fn unequal(&self, state: &impl State, other: usize) -> impl Iterator<Item = (IntVar, IntVar)> {
        let places = self.lists[self.own].variables.iter().copied().zip(self.lists[other].variables.iter().copied());
        places.filter(|&(x, y)| state.value(x).is_none_or(|value| state.value(y) != Some(value)))
    }
}

impl Propagator for Differs {
    fn changed(&mut self, store: &mut Store, _index: usize) -> Result<Wake, Conflict> {
        let open = store.read(self.lists[self.own].open) - 1;
        store.write(self.lists[self.own].open, open);
        Ok(if open <= 1 { Wake::Later } else { Wake::No })
    }

    fn propagate(&mut self, store: &mut Store) -> Result<(), Conflict> {
        let own = &self.lists[self.own];
        for (index, other) in self.lists.iter().enumerate() {
            let is_ripe = store.read(own.open) + store.read(other.open) <= 1;
            if !is_ripe || index == self.own || own.variables.len() != other.variables.len() {
                continue;
            }
            store.note(index as u32);
            let first_two = {
                let mut unequal = self.unequal(store, index);
                (unequal.next(), unequal.next())
            };
            match first_two {
                (None, _) => return store.fail(),
                (Some((x, y)), None) if store.is_fixed(x) => store.remove(y, store.min(x))?,
                (Some((x, y)), None) => store.remove(x, store.min(y))?,
                _ => {}
            }
        }
        Ok(())
    }

    fn explain(&mut self, past: &Past, other: u32, why: &mut Why) {
        let both = [self.own, other as usize].into_iter().flat_map(|list| &self.lists[list].variables);
        both.filter(|&&x| past.is_fixed(x)).for_each(|&x| why.domain(x));
    }
}
