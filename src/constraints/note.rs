//! Notes that say which rule made a pruning, and where.

/// Declares `Rule`, the rules of one propagator, and how one is packed into a note with a place.
macro_rules! rules {
    ($($(#[$doc:meta])* $rule:ident,)+) => {
        #[derive(Clone, Copy, PartialEq)]
        enum Rule {
            $($(#[$doc])* $rule,)+
        }

        impl Rule {
            const ALL: &[Self] = &[$(Self::$rule),+];

            fn note(self, store: &mut Store, place: usize) {
                store.note((place * Self::ALL.len()) as u32 + self as u32);
            }

            fn of_note(note: u32) -> (Self, usize) {
                (Self::ALL[note as usize % Self::ALL.len()], note as usize / Self::ALL.len())
            }
        }
    };
}

pub(super) use rules;
