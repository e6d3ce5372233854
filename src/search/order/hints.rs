//! What the board itself says about quiet moves, before any history does.

use std::hint::cold_path;

use super::exchange;
use crate::{
    chess::{
        Bitboard, Color, Move, Piece,
        PieceKind::{self, Bishop, Knight, Pawn, Queen, Rook},
        Position, attacks,
    },
    search::params,
};

/// Sets of squares, most of them for each kind of piece.
pub struct Hints {
    /// All that the opponent attacks.
    threats: Bitboard,
    /// Its [`checking_squares`].
    checks: [Bitboard; PieceKind::COUNT],
    /// Where a cheaper piece attacks it.
    dangers: [Bitboard; PieceKind::COUNT],
    /// From which it attacks a dearer piece, and is not easily taken.
    assaults: [Bitboard; PieceKind::COUNT],
}

impl Hints {
    #[inline(always)]
    pub fn new(position: &Position, threats: Bitboard) -> Self {
        let (them, none) = (!position.side_to_move(), Bitboard::EMPTY);
        let theirs = |kind| position.pieces(them, kind);
        let (knights, bishops, rooks, queens) = (theirs(Knight), theirs(Bishop), theirs(Rook), theirs(Queen));
        let by_pawns = attacks::pawns(them, theirs(Pawn));
        let by_minors = by_pawns | reach(position, Knight, knights) | reach(position, Bishop, bishops);
        let by_rooks = by_minors | reach(position, Rook, rooks);
        Self {
            threats,
            checks: checking_squares(position),
            dangers: [none, by_pawns, by_pawns, by_minors, by_rooks, none],
            assaults: [
                attacks::pawns(them, knights | bishops | rooks | queens) & !by_pawns,
                reach(position, Knight, bishops | rooks | queens) & !by_rooks,
                reach(position, Bishop, rooks) & !by_rooks,
                reach(position, Rook, queens) & !by_rooks,
                none,
                none,
            ],
        }
    }

    /// A bonus for a check that loses nothing, for leaving a square of danger, and for attacking a dearer piece.
    /// With it comes whether the move checks at all.
    #[inline(always)]
    pub fn judge(&self, position: &Position, mv: Move) -> (i32, bool) {
        let kind = position.moved_piece(mv).kind();
        let danger = |square| i32::from(self.dangers[kind].contains(square));
        let mut bonus = escape_bonus(kind) * (danger(mv.from()) - danger(mv.to()))
            + params::order_attack_bonus() * i32::from(self.assaults[kind].contains(mv.to()));
        let is_check = self.checks[kind].contains(mv.to());
        if is_check {
            cold_path();
            let is_safe = exchange::reaches(position, self.threats, mv, 0);
            bonus += params::order_safe_check_bonus() * i32::from(is_safe);
        }
        (bonus, is_check)
    }
}

#[inline(always)]
fn escape_bonus(kind: PieceKind) -> i32 {
    let of_quarters = |quarters: i32| params::order_escape_bonus() * quarters / 4;
    let (rook, queen) = (params::order_rook_escape_quarters(), params::order_queen_escape_quarters());
    [0, of_quarters(4), of_quarters(4), of_quarters(rook), of_quarters(queen), 0][kind]
}

/// What pieces of this kind would attack from these squares, and so from where they would attack them.
#[inline(always)]
fn reach(position: &Position, kind: PieceKind, squares: Bitboard) -> Bitboard {
    let mut reached = Bitboard::EMPTY;
    for square in squares {
        reached |= attacks::of(Piece::new(Color::White, kind), square, position.occupied());
    }
    reached
}

/// Whether the piece that moves attacks the enemy king afterwards. Discovered checks are missed.
#[inline(always)]
pub fn checks_directly(position: &Position, mv: Move) -> bool {
    checking_squares(position)[position.moved_piece(mv).kind()].contains(mv.to())
}

/// The squares from which a piece of the mover's would attack the enemy king. Those of all kinds cost less than a
/// mispredicted choice of one.
#[inline(always)]
fn checking_squares(position: &Position) -> [Bitboard; PieceKind::COUNT] {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Variant;

    #[test]
    fn escapes_attacks_and_safe_checks_come_early_and_moves_into_danger_late() {
        let (escape, attack) = (params::order_escape_bonus(), params::order_attack_bonus());
        for (fen, mv, expected) in [
            ("7k/8/8/3r4/8/8/8/K2Q4 w - -", "d1e2", 2 * escape),
            ("7k/8/8/3r4/8/8/8/K3Q3 w - -", "e1d2", -2 * escape),
            ("7k/8/8/3r4/8/8/8/KN6 w - -", "b1c3", attack),
            ("7k/8/8/2nr4/8/8/4P3/K7 w - -", "e2e4", attack),
            ("7k/8/8/3r1p2/8/8/4P3/K7 w - -", "e2e4", 0),
            ("7k/8/8/8/8/8/8/K3R3 w - -", "e1e8", params::order_safe_check_bonus()),
            ("7k/r7/8/8/8/8/8/1K2R3 w - -", "e1e7", 0),
        ] {
            let position = Position::from_fen(fen, Variant::Standard).unwrap();
            let mv = position.parse_uci(mv, Variant::Standard).unwrap();
            assert_eq!(Hints::new(&position, position.threats()).judge(&position, mv).0, expected, "{fen}");
        }
    }
}
