//! A position as the network sees it: where the pieces stand, and which of them each kind attacks.

use crate::chess::{
    Bitboard, Color, Piece,
    PieceKind::{self, King, Pawn},
    Position, Square,
};

/// The pieces of a position, without its rights or its side to move.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct Board {
    mailbox: [Option<Piece>; Square::COUNT],
    pub(super) by_kind: [Bitboard; PieceKind::COUNT],
    pub(super) by_color: [Bitboard; Color::COUNT],
    /// For each kind and colour, the pieces that it attacks or defends. Empty until [`Board::find_threats`].
    pub(super) threats: [Bitboard; Piece::COUNT],
}

impl Board {
    /// No pieces, and so no input that is on.
    pub const EMPTY: Self = Self {
        mailbox: [None; _],
        by_kind: [Bitboard::EMPTY; _],
        by_color: [Bitboard::EMPTY; _],
        threats: [Bitboard::EMPTY; _],
    };

    /// A board with these pieces, at most 32, and their threats.
    #[cfg(feature = "internals")]
    #[inline(always)]
    pub fn new(pieces: impl Iterator<Item = (Square, Piece)>) -> Self {
        let mut board = Self::EMPTY;
        for (square, piece) in pieces {
            board.mailbox[square] = Some(piece);
            board.by_kind[piece.kind()] |= Bitboard::of(square);
            board.by_color[piece.color()] |= Bitboard::of(square);
        }
        board.find_threats();
        board
    }

    /// Takes the pieces of a position, and leaves the threats as they were.
    #[inline(always)]
    pub fn copy_pieces(&mut self, position: &Position) {
        self.mailbox = *position.mailbox();
        for kind in PieceKind::ALL {
            self.by_kind[kind] = position.kind(kind);
        }
        self.by_color = [position.side(Color::White), position.side(Color::Black)];
    }

    #[inline(always)]
    pub(super) fn occupied(&self) -> Bitboard {
        self.by_color[Color::White] | self.by_color[Color::Black]
    }

    #[inline(always)]
    pub(super) fn pawns(&self) -> Bitboard {
        self.by_kind[Pawn]
    }

    #[inline(always)]
    pub(in crate::nnue) fn king(&self, color: Color) -> Square {
        (self.by_kind[King] & self.by_color[color]).lowest()
    }

    /// The piece on a square that is known to have one.
    #[inline(always)]
    pub(super) fn piece_on(&self, square: Square) -> Piece {
        self.mailbox[square].unwrap_or(Piece::WhitePawn)
    }
}

/// How two boards differ.
pub struct Difference<'a> {
    /// The later one first.
    pub(super) boards: [&'a Board; 2],
    /// Those whose contents differ.
    pub(super) squares: Bitboard,
}

impl<'a> Difference<'a> {
    /// From `before` to `after`.
    #[inline(always)]
    pub fn new(after: &'a Board, before: &'a Board) -> Self {
        let mut squares = after.by_color[Color::White] ^ before.by_color[Color::White];
        for kind in PieceKind::ALL {
            squares |= after.by_kind[kind] ^ before.by_kind[kind];
        }
        Self { boards: [after, before], squares }
    }
}
