//! Making a failing tape of choices as short and as small as it will go.

const MOST_TRIES: usize = 5000;

/// `fails` replays a tape, and gives the choices that it really made if the fault is still there.
pub(super) fn shrink(tape: Vec<u64>, fails: impl FnMut(&[u64]) -> Option<Vec<u64>>) -> Vec<u64> {
    let mut shrinker = Shrinker { best: tape, fails, tries: 0 };
    while shrinker.cut() || shrinker.lower() || shrinker.lower_pairs() {}
    shrinker.best
}

struct Shrinker<F> {
    best: Vec<u64>,
    fails: F,
    tries: usize,
}

impl<F: FnMut(&[u64]) -> Option<Vec<u64>>> Shrinker<F> {
    /// Keeps the edited tape if it fails too, and is shorter or else less.
    fn attempt(&mut self, edit: impl FnOnce(&mut Vec<u64>)) -> bool {
        self.tries += 1;
        let mut tape = self.best.clone();
        edit(&mut tape);
        let made = (self.tries <= MOST_TRIES).then(|| (self.fails)(&tape)).flatten();
        made.filter(|made| (made.len(), made) < (self.best.len(), &self.best)).map(|made| self.best = made).is_some()
    }

    fn cut(&mut self) -> bool {
        let mut has_shrunk = false;
        for length in (1..=8).rev() {
            let mut start = 0;
            while start + length <= self.best.len() {
                let is_cut = self.attempt(|tape| drop(tape.drain(start..start + length)));
                has_shrunk |= is_cut;
                start += usize::from(!is_cut);
            }
        }
        has_shrunk
    }

    fn lower(&mut self) -> bool {
        let (mut has_shrunk, mut at) = (false, 0);
        while let Some(&choice) = self.best.get(at) {
            let is_lowered = [0, 1, 2, choice / 2, choice.saturating_sub(1)]
                .into_iter()
                .filter(|&less| less < choice)
                .any(|less| self.attempt(|tape| tape[at] = less));
            has_shrunk |= is_lowered;
            at += usize::from(!is_lowered);
        }
        has_shrunk
    }

    /// A fault often needs two numbers to stay as far apart as they are.
    fn lower_pairs(&mut self) -> bool {
        let raised: Vec<usize> = (0..self.best.len()).filter(|&at| self.best[at] > 0).collect();
        let mut pairs = raised.iter().flat_map(|&a| raised.iter().filter(move |&&b| a < b).map(move |&b| [a, b]));
        pairs.any(|pair| {
            let most = self.best[pair[0]].min(self.best[pair[1]]);
            [most, 1].into_iter().any(|step| self.attempt(|tape| pair.iter().for_each(|&at| tape[at] -= step)))
        })
    }
}
