use std::fmt;

use super::Color;

index_enum! {
    /// A square of the board. Its index runs from 0 for a1, through b1, to 63 for h8.
    Square:
    A1 B1 C1 D1 E1 F1 G1 H1
    A2 B2 C2 D2 E2 F2 G2 H2
    A3 B3 C3 D3 E3 F3 G3 H3
    A4 B4 C4 D4 E4 F4 G4 H4
    A5 B5 C5 D5 E5 F5 G5 H5
    A6 B6 C6 D6 E6 F6 G6 H6
    A7 B7 C7 D7 E7 F7 G7 H7
    A8 B8 C8 D8 E8 F8 G8 H8
}

impl Square {
    /// The square on a file and a rank, if both are from 0 to 7.
    pub const fn at(file: u8, rank: u8) -> Option<Self> {
        if file < 8 && rank < 8 { Some(Self::new(file, rank)) } else { None }
    }

    /// Files and ranks count from 0.
    #[inline(always)]
    pub(crate) const fn new(file: u8, rank: u8) -> Self {
        Self::from_index((rank * 8 + file) as usize)
    }

    /// The file, from 0 for a to 7 for h.
    #[inline(always)]
    pub const fn file(self) -> u8 {
        self as u8 % 8
    }

    /// The rank, from 0 for the first to 7 for the eighth.
    #[inline(always)]
    pub const fn rank(self) -> u8 {
        self as u8 / 8
    }

    #[inline(always)]
    pub(crate) const fn offset(self, step: i8) -> Self {
        Self::from_index((self as u8).wrapping_add_signed(step) as usize)
    }

    /// The square as `color` sees it, with its own pieces starting on the first rank.
    #[inline(always)]
    pub const fn relative_to(self, color: Color) -> Self {
        Self::from_index(self.index() ^ (56 * color.index()))
    }

    pub(crate) const fn file_letter(self) -> char {
        (b'a' + self.file()) as char
    }

    pub(crate) fn from_name(name: &[u8]) -> Option<Self> {
        match *name {
            [file @ b'a'..=b'h', rank @ b'1'..=b'8'] => Some(Self::new(file - b'a', rank - b'1')),
            _ => None,
        }
    }
}

/// The square's name, such as `e4`.
impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.file_letter(), self.rank() + 1)
    }
}
