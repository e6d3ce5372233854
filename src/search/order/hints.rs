//! What the board itself says about quiet moves, before any history does.

use super::exchange;
use crate::{
    chess::{
        Bitboard, Color, Move, Piece,
        PieceKind::{self, Bishop, Knight, Pawn, Queen, Rook},
        Position, attacks,
    },
    search::params,
};

/// Squares for each kind of piece.
#[derive(Default)]
pub struct Hints {
    /// Its [`checking_squares`].
    checks: [Bitboard; PieceKind::COUNT],
    /// Where a cheaper piece attacks it.
    dangers: [Bitboard; PieceKind::COUNT],
    /// From which it attacks a dearer piece, and is not easily taken.
    assaults: [Bitboard; PieceKind::COUNT],
}

impl Hints {
    #[inline(always)]
    pub fn new(position: &Position) -> Self {
        let (them, none) = (!position.side_to_move(), Bitboard::EMPTY);
        let theirs = |kind| position.pieces(them, kind);
        let (knights, bishops, rooks, queens) = (theirs(Knight), theirs(Bishop), theirs(Rook), theirs(Queen));
        let mut checks = [none; PieceKind::COUNT];
        for kind in PieceKind::ALL {
            checks[kind] = checking_squares(position, kind);
        }
        let by_pawns = attacks::pawns(them, theirs(Pawn));
        let by_minors = by_pawns | reach(position, Knight, knights) | reach(position, Bishop, bishops);
        let by_rooks = by_minors | reach(position, Rook, rooks);
        Self {
            checks,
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

    /// The position's [`checking_squares`], looked up once for all its moves.
    #[inline(always)]
    pub fn checking_squares(&self, kind: PieceKind) -> Bitboard {
        self.checks[kind]
    }

    /// For a check that loses nothing, for leaving a square of danger, and for attacking a dearer piece.
    #[inline(always)]
    pub fn bonus(&self, position: &Position, mv: Move) -> i32 {
        let kind = position.moved_piece(mv).kind();
        let is_safe_check = self.checks[kind].contains(mv.to()) && exchange::reaches(position, mv, 0);
        let danger = |square| i32::from(self.dangers[kind].contains(square));
        params::order_safe_check_bonus() * i32::from(is_safe_check)
            + escape_bonus(kind) * (danger(mv.from()) - danger(mv.to()))
            + params::order_attack_bonus() * i32::from(self.assaults[kind].contains(mv.to()))
    }
}

#[inline(always)]
fn escape_bonus(kind: PieceKind) -> i32 {
    let quarters = [4, 4, 4, params::order_rook_escape_quarters(), params::order_queen_escape_quarters(), 4];
    params::order_escape_bonus() * quarters[kind] / 4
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
    checking_squares(position, position.moved_piece(mv).kind()).contains(mv.to())
}

/// The squares from which a piece of the mover's would attack the enemy king.
#[inline(always)]
fn checking_squares(position: &Position, kind: PieceKind) -> Bitboard {
    let them = !position.side_to_move();
    match kind {
        PieceKind::King => Bitboard::EMPTY,
        _ => attacks::of(Piece::new(them, kind), position.king(them), position.occupied()),
    }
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
            assert_eq!(Hints::new(&position).bonus(&position, mv), expected, "{fen}");
        }
    }
}
