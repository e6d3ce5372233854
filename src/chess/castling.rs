//! One castling mechanism for standard chess, Chess960 and double Chess960: a right is a rook's square.

use super::{Bitboard, Square, attacks};

/// Which game the text of a position or move is written for. The rules are the same in both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Variant {
    /// `KQkq` mean the corner rooks of a king on the e-file, and castling is written `e1g1`.
    #[default]
    Standard,
    /// `KQkq` mean the outermost rooks, and castling is written as the king taking its rook: `e1h1`.
    /// The two sides' arrays may differ.
    Chess960,
}

/// Where a king and a rook start and end when they castle.
#[derive(Clone, Copy)]
pub(crate) struct Castling {
    pub king_from: Square,
    pub king_to: Square,
    pub rook_from: Square,
    pub rook_to: Square,
}

impl Castling {
    #[inline(always)]
    pub fn new(king_from: Square, rook_from: Square) -> Self {
        let (king_file, rook_file) = if rook_from > king_from { (6, 5) } else { (2, 3) };
        let rank = king_from.rank();
        Self {
            king_from,
            king_to: Square::new(king_file, rank),
            rook_from,
            rook_to: Square::new(rook_file, rank),
        }
    }

    /// The squares that the king crosses or lands on, none of which may be attacked.
    #[inline(always)]
    pub fn king_path(self) -> Bitboard {
        attacks::between(self.king_from, self.king_to) | Bitboard::of(self.king_to)
    }

    /// The squares on which no third piece may stand.
    #[inline(always)]
    pub fn must_be_empty(self) -> Bitboard {
        let rook_path = attacks::between(self.rook_from, self.rook_to) | Bitboard::of(self.rook_to);
        (self.king_path() | rook_path) & !(Bitboard::of(self.king_from) | Bitboard::of(self.rook_from))
    }
}

/// Whether king and rook stand as in standard chess.
pub(crate) fn is_standard_castling(king: Square, rook: Square) -> bool {
    king.file() == 4 && matches!(rook.file(), 0 | 7)
}
