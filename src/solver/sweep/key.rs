//! The state of a sweep, packed into a few words.

/// The most words that a key may take.
pub(super) const MOST_WORDS: usize = 16;

/// Some bits of a key. They lie within one word, or else begin a word and run into the next.
#[derive(Clone, Copy, Default)]
pub(super) struct Field {
    word: usize,
    shift: u32,
    pub bits: u32,
}

impl Field {
    pub fn is_wide(self) -> bool {
        self.bits > 64
    }

    /// Its bits in its first word, before the shift.
    #[inline]
    fn mask(self) -> u64 {
        ((1u128 << self.bits) - 1) as u64
    }

    /// For a field that is not wide.
    #[inline]
    pub fn get<const W: usize>(self, key: &[u64; W]) -> u64 {
        key[self.word % W] >> self.shift & self.mask()
    }

    /// For a field that is not wide.
    #[inline]
    pub fn with<const W: usize>(self, key: [u64; W], value: u64) -> [u64; W] {
        let changed = |word: u64| word & !(self.mask() << self.shift) | value << self.shift;
        std::array::from_fn(|index| if index == self.word % W { changed(key[index]) } else { key[index] })
    }

    /// A wide field as its first word and the rest.
    pub fn halves(self) -> [Self; 2] {
        [Self { bits: 64, ..self }, Self { word: self.word + 1, shift: 0, bits: self.bits - 64 }]
    }

    /// Flips its bits in `words`.
    pub fn toggle(self, words: &mut [u64; MOST_WORDS]) {
        match self.is_wide() {
            true => self.halves().iter().for_each(|half| half.toggle(words)),
            false => words[self.word] ^= self.mask() << self.shift,
        }
    }
}

/// Which bits of the key are in use.
#[derive(Default)]
pub(super) struct Space {
    pub used: [u64; MOST_WORDS],
    /// How many words have ever been.
    pub words: usize,
}

impl Space {
    /// The first free field of this size, if there is one.
    pub fn take(&mut self, bits: u32) -> Option<Field> {
        let is_free =
            |field: Field| self.used.get(field.word).is_some_and(|used| used >> field.shift & field.mask() == 0);
        let roomy = (0..MOST_WORDS).filter(|&word| self.used[word].count_zeros() >= bits.min(64));
        let mut fields =
            roomy.flat_map(|word| (0..=64 - bits.clamp(1, 64)).map(move |shift| Field { word, shift, bits }));
        let field = fields
            .find(|&field| if field.is_wide() { field.halves().into_iter().all(is_free) } else { is_free(field) })?;
        field.toggle(&mut self.used);
        self.words = self.words.max(field.word + 1 + usize::from(field.is_wide()));
        Some(field)
    }

    pub fn release(&mut self, field: Field) {
        field.toggle(&mut self.used);
    }
}
