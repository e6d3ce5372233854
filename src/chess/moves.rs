use std::{fmt, num::NonZeroU16};

use super::{PieceKind, Square};

/// A move of some position. Get one from [`Position::legal_moves`](super::Position::legal_moves) or from text.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(NonZeroU16);

/// The four bits of a move beside its squares.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct MoveKind(u16);

impl MoveKind {
    // No kind is zero, which leaves that pattern to `Option<Move>`.
    pub const QUIET: Self = Self(1);
    pub const DOUBLE_STEP: Self = Self(2);
    pub const CASTLE: Self = Self(3);
    pub const CAPTURE: Self = Self(Self::CAPTURE_BIT);
    pub const EN_PASSANT: Self = Self(Self::CAPTURE_BIT | 1);

    const CAPTURE_BIT: u16 = 4;
    const PROMOTION_BIT: u16 = 8;

    /// A quiet move or a capture that also promotes.
    #[inline(always)]
    pub const fn promoting_to(self, kind: PieceKind) -> Self {
        Self(Self::PROMOTION_BIT | self.0 & Self::CAPTURE_BIT | (kind as u16 - 1))
    }
}

impl Move {
    /// A turn left out, as in a game at odds. It is legal in no position, and only [`Game::pass`](super::Game::pass)
    /// makes it. SAN writes it `--`, and UCI `0000`.
    pub const PASS: Self = Self::new(Square::A1, Square::A1, MoveKind::QUIET);

    #[inline(always)]
    pub(crate) const fn new(from: Square, to: Square, kind: MoveKind) -> Self {
        match Self::from_bits(kind.0 << 12 | (to as u16) << 6 | from as u16) {
            Some(mv) => mv,
            None => unreachable!(),
        }
    }

    /// Any pattern but zero decodes, though to a move that must still be tested for legality.
    #[inline(always)]
    pub(crate) const fn from_bits(bits: u16) -> Option<Self> {
        match NonZeroU16::new(bits) {
            Some(bits) => Some(Self(bits)),
            None => None,
        }
    }

    #[inline(always)]
    pub(crate) const fn bits(self) -> u16 {
        self.0.get()
    }

    /// The square that the piece leaves. In castling, the king's.
    #[inline(always)]
    pub const fn from(self) -> Square {
        Square::from_index(self.bits() as usize)
    }

    /// The square that the piece goes to. In castling, the square that the rook starts on.
    #[inline(always)]
    pub const fn to(self) -> Square {
        Square::from_index(self.bits() as usize >> 6)
    }

    #[inline(always)]
    pub(crate) const fn kind(self) -> MoveKind {
        MoveKind(self.bits() >> 12)
    }

    /// What a pawn becomes by this move.
    #[inline(always)]
    pub const fn promotion(self) -> Option<PieceKind> {
        if self.kind().0 & MoveKind::PROMOTION_BIT == 0 {
            return None;
        }
        Some(PieceKind::from_index((self.kind().0 & 3) as usize + 1))
    }

    /// Whether it takes a piece, en passant included.
    #[inline(always)]
    pub const fn is_capture(self) -> bool {
        self.kind().0 & MoveKind::CAPTURE_BIT != 0
    }

    /// Whether it is castling.
    #[inline(always)]
    pub const fn is_castling(self) -> bool {
        self.kind().0 == MoveKind::CASTLE.0
    }

    /// Whether it takes a pawn en passant.
    #[inline(always)]
    pub const fn is_en_passant(self) -> bool {
        self.kind().0 == MoveKind::EN_PASSANT.0
    }

    /// A capture or a promotion: a move that changes the material.
    #[inline(always)]
    pub(crate) const fn is_noisy(self) -> bool {
        self.kind().0 >= MoveKind::CAPTURE_BIT
    }

    /// Where the captured piece stands.
    #[inline(always)]
    pub(crate) const fn victim_square(self) -> Square {
        if self.is_en_passant() { Square::new(self.to().file(), self.from().rank()) } else { self.to() }
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::PASS {
            return f.write_str("--");
        }
        write!(f, "{}{}", self.from(), self.to())?;
        self.promotion().map_or(Ok(()), |kind| write!(f, "{}", kind.letter()))
    }
}
