//! Many short lists in one allocation.

/// A list for each of the keys `0..n`, fixed once built. Later keys read as empty.
#[derive(Clone, Debug)]
pub(crate) struct Lists<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Lists<T> {
    /// Groups `entries` by key, keeping their order.
    pub fn new(keys: usize, entries: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let Some((_, filler)) = entries.clone().next() else { return Self { starts: Vec::new(), items: Vec::new() } };
        let mut starts = vec![0u32; keys + 2];
        entries.clone().for_each(|(key, _)| starts[key + 2] += 1);
        for key in 2..starts.len() {
            starts[key] += starts[key - 1];
        }
        let mut items = vec![filler; starts[keys + 1] as usize];
        entries.for_each(|(key, item)| {
            items[starts[key + 1] as usize] = item;
            starts[key + 1] += 1;
        });
        Self { starts, items }
    }

    /// The places in [`items`](Self::items) of the lists of the keys `first..=last`.
    #[inline]
    pub fn span(&self, first: usize, last: usize) -> std::ops::Range<usize> {
        match (self.starts.get(first), self.starts.get(last + 1)) {
            (Some(&start), Some(&end)) => start as usize..end as usize,
            _ => 0..0,
        }
    }

    #[inline]
    pub fn get(&self, key: usize) -> &[T] {
        &self.items[self.span(key, key)]
    }

    #[inline]
    pub fn items(&self) -> &[T] {
        &self.items
    }
}
