use std::{
    fmt,
    ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not},
};

use super::Square;

/// A set of squares, in which bit 0 is a1 and bit 63 is h8. `&`, `|`, `^` and `!` combine sets.
///
/// ```
/// use ferz::chess::{Bitboard, Color, PieceKind, Position, Square};
///
/// let pawns = Position::default().pieces(Color::White, PieceKind::Pawn);
/// assert_eq!(pawns, Bitboard::rank(1));
/// let centre = Bitboard::file(3) | Bitboard::file(4);
/// assert_eq!(Vec::from_iter(pawns & centre), [Square::D2, Square::E2]);
/// assert_eq!(pawns & centre, Bitboard::from_iter([Square::D2, Square::E2]));
/// assert_eq!((pawns.first(), pawns.last()), (Some(Square::A2), Some(Square::H2)));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Bitboard(pub u64);

impl Bitboard {
    /// No square.
    pub const EMPTY: Self = Self(0);
    /// Every square.
    pub const ALL: Self = Self(!0);
    /// The squares of the colour of a1.
    pub const DARK_SQUARES: Self = Self(0xAA55_AA55_AA55_AA55);
    /// The first rank and the eighth.
    pub const END_RANKS: Self = Self(Self::rank(0).0 | Self::rank(7).0);

    /// One square alone.
    #[inline(always)]
    pub const fn of(square: Square) -> Self {
        Self(1 << square.index())
    }

    /// A file, from 0 for a to 7 for h. Past that, no square.
    #[inline(always)]
    pub const fn file(file: u8) -> Self {
        if file < 8 { Self(0x0101_0101_0101_0101 << file) } else { Self::EMPTY }
    }

    /// A rank, from 0 for the first to 7 for the eighth. Past that, no square.
    #[inline(always)]
    pub const fn rank(rank: u8) -> Self {
        if rank < 8 { Self(0xFF << (8 * rank)) } else { Self::EMPTY }
    }

    /// Whether the square is in the set.
    #[inline(always)]
    pub const fn contains(self, square: Square) -> bool {
        self.0 >> square.index() & 1 != 0
    }

    /// Whether it holds no square.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether it holds a square.
    #[inline(always)]
    pub const fn any(self) -> bool {
        self.0 != 0
    }

    /// Whether it holds more than one square.
    #[inline(always)]
    pub const fn has_several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    /// The number of squares.
    #[inline(always)]
    pub const fn len(self) -> u32 {
        self.0.count_ones()
    }

    /// The square with the lowest index.
    #[inline(always)]
    pub const fn first(self) -> Option<Square> {
        if self.any() { Some(self.lowest()) } else { None }
    }

    /// The square with the highest index.
    #[inline(always)]
    pub const fn last(self) -> Option<Square> {
        if self.any() { Some(Square::from_index(self.0.ilog2() as usize)) } else { None }
    }

    /// The first square of a set that is known not to be empty.
    #[inline(always)]
    pub(crate) const fn lowest(self) -> Square {
        debug_assert!(self.any());
        Square::from_index(self.0.trailing_zeros() as usize)
    }

    /// Adds `step` to the index of every square. The caller leaves out squares that would leave the board.
    #[inline(always)]
    pub(crate) const fn shift(self, step: i8) -> Self {
        Self(self.0.rotate_left(step as u32))
    }
}

impl fmt::Debug for Bitboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(*self).finish()
    }
}

impl From<Square> for Bitboard {
    #[inline(always)]
    fn from(square: Square) -> Self {
        Self::of(square)
    }
}

impl FromIterator<Square> for Bitboard {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().map(Self::of).fold(Self::EMPTY, BitOr::bitor)
    }
}

impl IntoIterator for Bitboard {
    type Item = Square;
    type IntoIter = Squares;

    #[inline(always)]
    fn into_iter(self) -> Squares {
        Squares(self)
    }
}

/// The squares of a [`Bitboard`], from a1 upwards.
#[derive(Clone, Debug)]
pub struct Squares(Bitboard);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if self.0.is_empty() {
            return None;
        }
        let square = self.0.lowest();
        self.0.0 &= self.0.0 - 1;
        Some(square)
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len() as usize, Some(self.0.len() as usize))
    }
}

impl ExactSizeIterator for Squares {}

impl DoubleEndedIterator for Squares {
    #[inline(always)]
    fn next_back(&mut self) -> Option<Square> {
        self.0.last().inspect(|&square| self.0 ^= Bitboard::of(square))
    }
}

impl Not for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

macro_rules! set_operator {
    ($operator:ident $method:ident, $assigning:ident $assign:ident) => {
        impl $operator for Bitboard {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl $assigning for Bitboard {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                self.0.$assign(other.0);
            }
        }
    };
}

set_operator!(BitAnd bitand, BitAndAssign bitand_assign);
set_operator!(BitOr bitor, BitOrAssign bitor_assign);
set_operator!(BitXor bitxor, BitXorAssign bitxor_assign);
