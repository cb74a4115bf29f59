//! Colours. One can be made only from numbers, so none carries a user's text into a document.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Colour(u32);

impl Colour {
    pub const BLACK: Self = Self(0x000000);
    pub const WHITE: Self = Self(0xffffff);
    pub const SILVER: Self = Self(0xd0d0d0);
    pub(super) const GRID: Self = Self(0x8c8c8c);
    pub(super) const ANSWER: Self = Self(0x1d5bbf);
    /// Light enough for a black border to show on it, in grey too.
    pub(super) const ANSWER_SHADE: Self = Self(0x56709c);
    pub(super) const OPEN: Self = Self(0xd97a00);
    pub(super) const OPEN_SHADE: Self = Self(0xffe9c4);
    pub(super) const FOCUS: Self = Self(0xffdf4d);
    pub(super) const CONTEXT: Self = Self(0xfff6cf);

    pub const NAMED: [(&str, Self); 13] = [
        ("black", Self::BLACK),
        ("grey", Self(0x999999)),
        ("gray", Self(0x999999)),
        ("silver", Self::SILVER),
        ("white", Self::WHITE),
        ("red", Self(0xd62f2f)),
        ("orange", Self(0xf59a23)),
        ("yellow", Self(0xffd83d)),
        ("green", Self(0x3a9a4a)),
        ("blue", Self(0x2f6fd6)),
        ("purple", Self(0x8e4fc2)),
        ("pink", Self(0xf5a9c8)),
        ("brown", Self(0x8a5a2b)),
    ];

    /// A name, `#rgb` or `#rrggbb`.
    pub fn parse(text: &str) -> Option<Self> {
        let Some(digits) = text.strip_prefix('#') else {
            return Self::NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|&(_, colour)| colour);
        };
        let digits: Vec<u32> = digits.chars().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
        match digits.len() {
            3 => Some(Self(digits.iter().fold(0, |all, digit| all << 8 | (digit * 0x11)))),
            6 => Some(Self(digits.iter().fold(0, |all, digit| all << 4 | digit))),
            _ => None,
        }
    }

    /// One of twelve pale colours, on which black text can be read.
    pub fn pale(number: usize) -> Self {
        const PALE: [u32; 12] = [
            0xf4a6a0, 0xa4c8f0, 0xb2dfa0, 0xfbdf84, 0xcdb4ea, 0xfac28a, 0x9adfd8, 0xf6bfdd, 0xcfd68a, 0xd6bba0,
            0xb4b9f5, 0xc9ced4,
        ];
        Self(PALE[number % PALE.len()])
    }

    /// From 0 for black to 255 for white.
    pub(super) fn lightness(self) -> u32 {
        let [_, red, green, blue] = self.0.to_be_bytes().map(u32::from);
        (299 * red + 587 * green + 114 * blue) / 1000
    }

    pub(super) fn is_dark(self) -> bool {
        self.lightness() < 128
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "#{:06x}", self.0)
    }
}
