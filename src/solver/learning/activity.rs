//! Variables by how often they took part in recent conflicts (VSIDS), in a binary heap.

const ABSENT: u32 = u32::MAX;

/// Each conflict counts for this much more than the one before.
const GROWTH: f64 = 1.0 / 0.95;

/// Until there are conflicts, earlier slots come first.
fn first_score(slot: u32) -> f64 {
    -f64::from(slot) * 1e-12
}

pub(super) struct Activity {
    scores: Vec<f64>,
    heap: Vec<u32>,
    places: Vec<u32>,
    increment: f64,
}

impl Activity {
    pub fn with_capacity(slots: usize) -> Self {
        let (heap, places) = (Vec::with_capacity(slots), Vec::with_capacity(slots));
        Self { scores: Vec::with_capacity(slots), heap, places, increment: 1.0 }
    }

    pub fn slots(&self) -> usize {
        self.scores.len()
    }

    /// Adds the next slot.
    pub fn push(&mut self, is_candidate: bool) {
        let slot = self.scores.len() as u32;
        self.scores.push(first_score(slot));
        self.places.push(ABSENT);
        if is_candidate {
            self.insert(slot);
        }
    }

    #[inline]
    pub fn insert(&mut self, slot: u32) {
        if self.places[slot as usize] == ABSENT {
            self.heap.push(slot);
            self.rise(self.heap.len() - 1, slot);
        }
    }

    #[inline]
    pub fn bump(&mut self, slot: u32) {
        self.scores[slot as usize] += self.increment;
        if self.places[slot as usize] != ABSENT {
            self.rise(self.places[slot as usize] as usize, slot);
        }
    }

    /// Puts `slots` ahead of all others, in their order, until the next few conflicts.
    pub fn promote(&mut self, slots: impl DoubleEndedIterator<Item = u32>) {
        let mut score = self.scores.iter().copied().fold(0.0, f64::max);
        for slot in slots.rev() {
            score += self.increment * 1e-9;
            self.scores[slot as usize] = score;
            if self.places[slot as usize] != ABSENT {
                self.rise(self.places[slot as usize] as usize, slot);
            }
        }
    }

    pub fn decay(&mut self) {
        self.increment *= GROWTH;
        if self.increment > 1e100 {
            self.rescale(1e-100);
        }
    }

    /// A slot whose conflicts have faded away goes back to its first place. Were all those to tie at 0, the
    /// search would hop about the board, and each conflict would undo a great many decisions.
    #[cold]
    fn rescale(&mut self, factor: f64) {
        self.increment *= factor;
        for (slot, score) in (0..).zip(&mut self.scores) {
            *score = Some(*score * factor).filter(|&score| score >= f64::MIN_POSITIVE).unwrap_or(first_score(slot));
        }
        (1..self.heap.len()).for_each(|place| self.rise(place, self.heap[place]));
    }

    /// The most active slot that is open, unless one of its close rivals has more activity for each value that it has left.
    pub fn choose(&mut self, size: impl Fn(u32) -> u32) -> Option<u32> {
        const RIVALS: usize = 63;
        while size(*self.heap.first()?) == 1 {
            self.pop();
        }
        if size(self.heap[0]) == 2 {
            return self.pop();
        }
        let worth = |slot: u32| (self.score(slot) + 1.0) / f64::from(size(slot).pow(2));
        let rivals = self.heap.iter().copied().take(RIVALS).filter(|&slot| size(slot) > 1);
        rivals.map(|slot| (worth(slot), slot)).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
    }

    fn pop(&mut self) -> Option<u32> {
        let last = self.heap.pop()?;
        let top = self.heap.first().copied().unwrap_or(last);
        if top != last {
            self.sink(last);
        }
        self.places[top as usize] = ABSENT;
        Some(top)
    }

    #[inline]
    fn score(&self, slot: u32) -> f64 {
        self.scores[slot as usize]
    }

    #[inline]
    fn put(&mut self, place: usize, slot: u32) {
        self.heap[place] = slot;
        self.places[slot as usize] = place as u32;
    }

    #[inline]
    fn rise(&mut self, mut place: usize, slot: u32) {
        while place > 0 && self.score(self.heap[(place - 1) / 2]) < self.score(slot) {
            self.put(place, self.heap[(place - 1) / 2]);
            place = (place - 1) / 2;
        }
        self.put(place, slot);
    }

    fn sink(&mut self, slot: u32) {
        let mut place = 0;
        while let Some(&left) = self.heap.get(2 * place + 1) {
            let right_wins = self.heap.get(2 * place + 2).is_some_and(|&right| self.score(right) > self.score(left));
            let child = 2 * place + 1 + usize::from(right_wins);
            if self.score(self.heap[child]) <= self.score(slot) {
                break;
            }
            self.put(place, self.heap[child]);
            place = child;
        }
        self.put(place, slot);
    }
}
