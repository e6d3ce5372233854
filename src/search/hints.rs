//! What the board itself says about quiet moves, before any history does.

use super::{exchange, params};
use crate::chess::{Bitboard, Move, PieceKind, Position, attacks};

/// Squares for each kind of man.
#[derive(Default)]
pub struct Hints {
    /// From which it gives check.
    checks: [Bitboard; PieceKind::COUNT],
    /// Where a cheaper man attacks it.
    dangers: [Bitboard; PieceKind::COUNT],
}

impl Hints {
    #[inline(always)]
    pub fn new(position: &Position) -> Self {
        let (them, occupied, none) = (!position.side_to_move(), position.occupied(), Bitboard::EMPTY);
        let king = position.king(them);
        let (diagonal, straight) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
        let by_pawns = attacks::pawns(them, position.pieces(them, PieceKind::Pawn));
        let mut by_minors = by_pawns;
        for square in position.pieces(them, PieceKind::Knight) {
            by_minors |= attacks::knight(square);
        }
        for square in position.pieces(them, PieceKind::Bishop) {
            by_minors |= attacks::bishop(square, occupied);
        }
        Self {
            checks: [
                attacks::pawn(them, king),
                attacks::knight(king),
                diagonal,
                straight,
                diagonal | straight,
                none,
            ],
            dangers: [none, by_pawns, by_pawns, by_minors, by_minors, none],
        }
    }

    /// [`checks_directly`] with no look-up of attacks, for when every move is asked about.
    #[inline(always)]
    pub fn is_check(&self, position: &Position, mv: Move) -> bool {
        self.checks[position.moved_piece(mv).kind()].contains(mv.to())
    }

    /// For a check that loses nothing (+3), and for leaving a square of danger (+2).
    #[inline(always)]
    pub fn bonus(&self, position: &Position, mv: Move) -> i32 {
        let is_safe_check = self.is_check(position, mv) && exchange::reaches(position, mv, 0);
        let danger = |square| i32::from(self.dangers[position.moved_piece(mv).kind()].contains(square));
        params::order_safe_check_bonus() * i32::from(is_safe_check)
            + params::order_escape_bonus() * (danger(mv.from()) - danger(mv.to()))
    }
}

/// Whether the man that moves attacks the enemy king afterwards. Discovered checks are missed.
#[inline(always)]
pub fn checks_directly(position: &Position, mv: Move) -> bool {
    attacks::of(position.moved_piece(mv), mv.to(), position.occupied())
        .contains(position.king(!position.side_to_move()))
}
