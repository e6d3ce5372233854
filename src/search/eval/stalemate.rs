//! Stalemate. The evaluation cannot see it, and pruning would hide the sacrifices that bring it about.

use crate::chess::{Bitboard, PieceKind, Position, attacks};

/// Whether a mover that is not in check has no move. Nearly always the first pawn or piece shows that it has.
#[inline(always)]
pub fn is_on_board(position: &Position) -> bool {
    if can_push_pawn(position) {
        return false;
    }
    let ours = position.side(position.side_to_move());
    let free = ours & !position.pinned() & !position.kind(PieceKind::Pawn) & !position.kind(PieceKind::King);
    for square in free {
        let reach = position
            .piece_on(square)
            .map_or(Bitboard::EMPTY, |piece| attacks::of(piece, square, position.occupied()));
        if (reach & !ours).any() {
            return false;
        }
    }
    !position.has_legal_move()
}

/// Whether the mover might be stalemated once it has given its pieces away. The one that takes the last of them
/// may also take the king's last square.
#[inline(always)]
pub fn is_near(position: &Position) -> bool {
    let us = position.side_to_move();
    !can_push_pawn(position)
        && !(attacks::king(position.king(us)) & !position.side(us) & !position.threats()).has_several()
}

/// Pinned pawns count as stuck.
#[inline(always)]
fn can_push_pawn(position: &Position) -> bool {
    let us = position.side_to_move();
    let pawns = position.pieces(us, PieceKind::Pawn) & !position.pinned();
    (pawns.shift(us.forward()) & !position.occupied()).any()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::{Variant, random_games};

    #[test]
    fn stalemate_is_seen_exactly_when_no_move_is_legal() {
        // A pinned pawn, a pinned knight, a shut-in bishop, and a pawn that can only capture.
        let composed = [
            "7k/5Kp1/8/6N1/8/8/1B6/8 b",
            "R5nk/8/6K1/8/8/8/8/8 b",
            "kb6/p1p5/P1P5/8/8/8/8/K7 b",
            "k7/p1K5/PP6/8/8/8/8/8 b",
        ]
        .map(|fen| Position::from_fen(fen, Variant::Standard).unwrap());
        assert_eq!(composed.map(|position| is_on_board(&position)), [true, true, true, false]);
        for position in random_games::positions(100).filter(|position| !position.in_check()) {
            assert_eq!(is_on_board(&position), position.legal_moves().is_empty(), "{position:?}");
        }
    }
}
