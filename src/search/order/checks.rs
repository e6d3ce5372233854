//! Direct checks, known before the move is made.

use crate::chess::{Bitboard, Move, PieceKind, Position, attacks};

/// Whether the piece that moves attacks the enemy king afterwards. Discovered checks are missed.
#[inline(always)]
pub fn checks_directly(position: &Position, mv: Move) -> bool {
    checking_squares(position)[position.moved_piece(mv).kind()].contains(mv.to())
}

/// The squares from which a piece of the mover's would attack the enemy king. Those of all kinds cost less than a
/// mispredicted choice of one.
#[inline(always)]
pub fn checking_squares(position: &Position) -> [Bitboard; PieceKind::COUNT] {
    let them = !position.side_to_move();
    let (king, occupied) = (position.king(them), position.occupied());
    let (diagonal, straight) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
    [
        attacks::pawn(them, king),
        attacks::knight(king),
        diagonal,
        straight,
        diagonal | straight,
        Bitboard::EMPTY,
    ]
}
