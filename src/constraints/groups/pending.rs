//! What a propagator still has to look at.

/// A set of indices. It outlasts a backtrack, so looking at one again must do no harm.
pub(super) struct Pending {
    stack: Vec<u32>,
    is_pending: Vec<bool>,
}

impl Pending {
    pub fn new(count: usize) -> Self {
        Self { stack: Vec::new(), is_pending: vec![false; count] }
    }

    #[inline]
    pub fn insert(&mut self, index: usize) {
        if !std::mem::replace(&mut self.is_pending[index], true) {
            self.stack.push(index as u32);
        }
    }

    #[inline]
    pub fn remove(&mut self, index: usize) {
        self.is_pending[index] = false;
    }

    #[inline]
    pub fn pop(&mut self) -> Option<usize> {
        let mut popped = std::iter::from_fn(|| self.stack.pop()).map(|index| index as usize);
        popped.find(|&index| std::mem::take(&mut self.is_pending[index]))
    }
}
