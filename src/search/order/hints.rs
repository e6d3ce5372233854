//! What the board itself says about quiet moves, before any history does.

use crate::{
    chess::{
        Bitboard, Color, Move, Piece,
        PieceKind::{self, Bishop, Knight, Pawn, Queen, Rook},
        Position, Square, attacks,
    },
    search::params,
};

/// Sets of squares, for each kind of piece.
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
        let by_pawns = attacks::pawns(them, theirs(Pawn));
        let by_minors = by_pawns | reach(position, Knight, knights) | reach(position, Bishop, bishops);
        let by_rooks = by_minors | reach(position, Rook, rooks);
        Self {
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

    #[inline(always)]
    pub fn of(&self, kind: PieceKind) -> PieceHints {
        PieceHints {
            checks: self.checks[kind],
            dangers: self.dangers[kind],
            assaults: self.assaults[kind],
            escape_bonus: escape_bonus(kind),
        }
    }
}

/// The [`Hints`] for one kind of piece.
pub struct PieceHints {
    pub checks: Bitboard,
    dangers: Bitboard,
    assaults: Bitboard,
    escape_bonus: i32,
}

impl PieceHints {
    /// For leaving a square of danger, and for attacking a dearer piece.
    #[inline(always)]
    pub fn bonus(&self, from: Square, to: Square) -> i32 {
        let danger = |square| self.escape_bonus * i32::from(self.dangers.contains(square));
        danger(from) - danger(to) + params::order_attack_bonus() * i32::from(self.assaults.contains(to))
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
