//! Static exchange evaluation: what a move wins or loses if both sides keep capturing on its square.

use std::hint::select_unpredictable;

use crate::chess::{Bitboard, Move, PieceKind, Position, attacks};

/// What a piece counts for in an exchange.
#[inline(always)]
pub fn value(kind: PieceKind) -> i32 {
    [100, 400, 420, 640, 1250, 0][kind]
}

/// What a move gains at once, by capture and promotion.
#[inline(always)]
pub fn gain(position: &Position, mv: Move) -> i32 {
    position.captured_piece(mv).map_or(0, |victim| value(victim.kind()))
        + mv.promotion().map_or(0, |kind| value(kind) - value(PieceKind::Pawn))
}

/// Whether the exchange that `mv` starts gains at least `threshold`. Pins are ignored. `threats` holds at least the
/// squares that the opponent attacks, and the fewer others, the quicker the answer.
#[inline(always)]
pub fn reaches(position: &Position, threats: Bitboard, mv: Move, threshold: i32) -> bool {
    if mv.is_castling() {
        return threshold <= 0;
    }
    let mut balance = gain(position, mv) - threshold;
    if balance < 0 {
        return false;
    }
    balance -= value(mv.promotion().unwrap_or(position.moved_piece(mv).kind()));
    // A move can uncover an attack on its target only by leaving an attacked square, or en passant.
    let is_safe = !(threats.contains(mv.to()) | threats.contains(mv.from()) | mv.is_en_passant());
    if (balance >= 0) | is_safe {
        return true;
    }

    let (us, target) = (position.side_to_move(), mv.to());
    let mut occupied = position.occupied() & !Bitboard::of(mv.from()) & !Bitboard::of(mv.victim_square());
    let mut attackers = position.attackers(target, occupied) & occupied;
    // Each turn belongs to the side that fails if the exchange ends now.
    let mut side = !us;
    while let Some((kind, pieces)) = cheapest(position, attackers & position.side(side)) {
        if kind == PieceKind::King && (attackers & position.side(!side)).any() {
            break;
        }
        side = !side;
        balance = -balance - 1 - value(kind);
        if balance >= 0 {
            break;
        }
        occupied ^= Bitboard::of(pieces.lowest());
        attackers |= attacks::bishop(target, occupied) & position.diagonal_sliders()
            | attacks::rook(target, occupied) & position.straight_sliders();
        attackers &= occupied;
    }
    side != us
}

#[inline(always)]
fn cheapest(position: &Position, pieces: Bitboard) -> Option<(PieceKind, Bitboard)> {
    // The CPU could not guess where a loop from the pawns up would end.
    let mut cheapest = PieceKind::King;
    for kind in PieceKind::ALL.into_iter().rev() {
        cheapest = select_unpredictable((pieces & position.kind(kind)).any(), kind, cheapest);
    }
    pieces.any().then_some((cheapest, pieces & position.kind(cheapest)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::{Variant, random_games};

    #[test]
    fn knowing_the_threats_changes_no_answer() {
        for position in random_games::positions(30) {
            for (mv, threshold) in position.legal_moves().into_iter().flat_map(|mv| [(mv, 0), (mv, 100)]) {
                let expected = reaches(&position, Bitboard::ALL, mv, threshold);
                assert_eq!(reaches(&position, position.threats(), mv, threshold), expected, "{position:?}");
            }
        }
    }

    #[test]
    fn exchanges_have_their_exact_value() {
        for (fen, mv, expected) in [
            ("4k3/8/8/3p4/8/8/8/3RK3 w - -", "d1d5", 100),
            ("4k3/8/4p3/3p4/8/8/8/3RK3 w - -", "d1d5", 100 - 640),
            ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - -", "d2d5", 100),
            ("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w - -", "d2d5", 100 - 640),
            ("8/8/4k3/3p4/8/8/3R4/3RK3 w - -", "d2d5", 100),
            ("8/8/4k3/3p4/8/8/3R4/4K3 w - -", "d2d5", 100 - 640),
            ("3rk3/8/8/3pP3/8/8/8/3RK3 w - d6", "e5d6", 100),
            ("7r/P7/7k/8/8/8/8/4K3 w - -", "a7a8q", -100),
            ("4k3/8/4p3/8/8/2N5/8/4K3 w - -", "c3d5", -400),
            ("4k3/8/8/8/8/8/8/4K2R w K -", "e1g1", 0),
        ] {
            let position = Position::from_fen(fen, Variant::Standard).unwrap();
            let mv = position.parse_uci(mv, Variant::Standard).unwrap();
            assert!(
                reaches(&position, Bitboard::ALL, mv, expected)
                    && !reaches(&position, Bitboard::ALL, mv, expected + 1),
                "{fen}"
            );
        }
    }
}
