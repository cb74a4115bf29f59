//! Leaving a search on bit sets, and taking one up. A node depends only on the way to it, so the
//! numbers of the branches are enough.

use super::Cover;
use crate::kernel::Stop;
use crate::solver::bookmark::{Bookmark, Divisible, Fork};
use crate::solver::search::Search;

impl<const N: usize> Cover<N> {
    /// Drops the next branches of the node at `depth`, `most` at most, and says how many that was.
    fn skip(&mut self, depth: usize, most: u32) -> u32 {
        let (branches, mut skipped) = (self.matrix.options_in(self.path[depth].item), 0);
        for (live, branches) in self.live[depth * self.matrix.width..].iter_mut().zip(branches) {
            while skipped < most && *live & branches != 0 {
                *live &= !(1 << (*live & branches).trailing_zeros());
                skipped += 1;
            }
        }
        skipped
    }
}

impl<const N: usize> Divisible for Cover<N> {
    fn depth(&self) -> usize {
        self.path.len()
    }

    fn memory(&self) -> usize {
        size_of::<u64>() * self.matrix.options.len() * (self.matrix.width + N)
    }

    fn hand_over(&mut self) -> Bookmark {
        let depths = 0..self.path.len();
        let fork = |depth: usize| Fork { begun: self.path[depth].begun, left: self.skip(depth, !0), decisions: None };
        Bookmark { forks: depths.map(fork).collect(), is_at_solution: false, objective: None }
    }

    fn resume(&mut self, bookmark: &Bookmark) -> Result<(), Stop> {
        let stats = self.stats;
        self.path.clear();
        self.live[..self.matrix.width].copy_from_slice(&self.matrix.possible);
        self.start();
        for (depth, fork) in bookmark.forks.iter().enumerate() {
            let goes_on = depth + 1 < bookmark.forks.len();
            self.path[depth].begun = self.skip(depth, fork.begun - u32::from(goes_on));
            if goes_on {
                // With no dead end allowed, this takes one branch.
                self.advance(0)?;
            }
            if fork.left == 0 {
                self.skip(depth, !0);
            }
        }
        self.stats = stats;
        Ok(())
    }
}
