//! A position as the network sees it: where the pieces stand, and which of them each kind attacks.

use super::reach;
use crate::chess::{
    Bitboard, Color, Piece,
    PieceKind::{self, Bishop, King, Knight, Pawn, Queen, Rook},
    Position, Square, attacks,
};

/// The pieces of a position, without its rights or its side to move.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct Board {
    mailbox: [Option<Piece>; Square::COUNT],
    by_kind: [Bitboard; PieceKind::COUNT],
    by_color: [Bitboard; Color::COUNT],
    /// For each kind and colour, the pieces that it attacks or defends. Empty until [`Board::find_threats`].
    threats: [Bitboard; Piece::COUNT],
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

    /// Leaves the threats as they were.
    #[inline(always)]
    pub(super) fn copy_pieces(&mut self, position: &Position) {
        self.mailbox = *position.mailbox();
        for kind in PieceKind::ALL {
            self.by_kind[kind] = position.kind(kind);
        }
        self.by_color = [position.side(Color::White), position.side(Color::Black)];
    }

    /// No king is a victim, as positions in check are not evaluated. Pawn pairs already tell how pawns meet.
    /// Other threats are left out as they say too little for how often they change.
    #[inline(always)]
    pub(super) fn find_threats(&mut self) {
        let (occupied, [white, black]) = (self.occupied(), self.by_color);
        let sets = |first: PieceKind, second: PieceKind| {
            let (first, second) = (self.by_kind[first], self.by_kind[second]);
            [first & white, first & black, second & white, second & black]
        };
        let (diagonal, straight) =
            (reach::diagonal(sets(Bishop, Queen), occupied), reach::straight(sets(Rook, Queen), occupied));
        let (victims, knights) = (occupied & !self.by_kind[King], reach::knights(sets(Knight, Knight)));
        for color in Color::ALL {
            let (own, lane) = (self.by_color[color], color.index());
            let own_queens = own & self.by_kind[Queen];
            let own_majors = own_queens | own & self.by_kind[Rook];
            let reached = [
                attacks::pawns(color, own & self.pawns()) & !(self.pawns() | own_queens),
                knights[lane] & !own_majors,
                diagonal[lane] & !own_majors,
                straight[lane] & !own_queens,
                (diagonal[2 + lane] | straight[2 + lane]) & !(own | self.pawns()),
                attacks::kings(own & self.by_kind[King]) & !own_majors,
            ];
            for kind in PieceKind::ALL {
                self.threats[Piece::new(color, kind)] = reached[kind] & victims;
            }
        }
    }

    #[inline(always)]
    pub(super) fn threats(&self) -> &[Bitboard; Piece::COUNT] {
        &self.threats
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
    pub(super) fn king(&self, color: Color) -> Square {
        (self.by_kind[King] & self.by_color[color]).lowest()
    }

    /// The piece on a square that is known to have one.
    #[inline(always)]
    pub(super) fn piece_on(&self, square: Square) -> Piece {
        self.mailbox[square].unwrap_or(Piece::WhitePawn)
    }

    /// The squares whose contents differ.
    #[inline(always)]
    pub(super) fn difference(&self, other: &Self) -> Bitboard {
        let mut squares = self.by_color[Color::White] ^ other.by_color[Color::White];
        for kind in PieceKind::ALL {
            squares |= self.by_kind[kind] ^ other.by_kind[kind];
        }
        squares
    }
}
