//! Endings against a bare king. To the network they are all simply won, so it gives no hint of how to mate.

use super::{exchange, score};
use crate::chess::{Bitboard, Color, PieceKind, Position, Square};

/// Other evaluations stay below a known win, so that the search is glad to simplify into one.
pub const MAX_ESTIMATE: i32 = 7000;
const KNOWN_WIN: i32 = MAX_ESTIMATE + 2000;
/// Beyond this, more material only distracts from the mate.
const MAX_MATERIAL: i32 = 4000;

/// The score for the side to move, if one king is bare and the result is certain.
#[inline(always)]
pub fn evaluate(position: &Position) -> Option<i32> {
    let us = position.side_to_move();
    match (position.side(us).has_several(), position.side(!us).has_several()) {
        (true, true) => None,
        (true, false) => against_bare_king(position, us),
        (false, _) => against_bare_king(position, !us).map(|score| -score),
    }
}

#[cold]
fn against_bare_king(position: &Position, strong: Color) -> Option<i32> {
    let (bishops, knights) = (position.kind(PieceKind::Bishop), position.kind(PieceKind::Knight));
    let (dark_bishops, light_bishops) = (bishops & Bitboard::DARK_SQUARES, bishops & !Bitboard::DARK_SQUARES);
    let bare_king = position.king(!strong);
    let confinement = if position.straight_sliders().any() || dark_bishops.any() && light_bishops.any() {
        40 * distance_from_centre(bare_king)
    } else if bishops.any() && knights.any() {
        // Mate can be forced only in a corner of the bishop's colour.
        let file = if dark_bishops.any() { bare_king.file() } else { 7 - bare_king.file() };
        120 * i32::from((file + bare_king.rank()).abs_diff(7))
    } else {
        let is_two_knights = position.occupied().len() == 4 && knights.len() == 2;
        return is_two_knights.then_some(score::DRAW);
    };
    let material: i32 = position.men().map(|(_, piece)| exchange::value(piece.kind())).sum();
    let closeness = 20 * (14 - distance(position.king(strong), bare_king));
    Some(KNOWN_WIN + material.min(MAX_MATERIAL) + confinement + closeness)
}

/// In steps along files and ranks.
fn distance(a: Square, b: Square) -> i32 {
    (a.file().abs_diff(b.file()) + a.rank().abs_diff(b.rank())).into()
}

fn distance_from_centre(square: Square) -> i32 {
    ((2 * square.file()).abs_diff(7) / 2 + (2 * square.rank()).abs_diff(7) / 2).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Variant;

    fn score(fen: &str) -> Option<i32> {
        evaluate(&Position::from_fen(fen, Variant::Standard).unwrap())
    }

    #[test]
    fn only_forced_mates_are_known_wins() {
        assert!(score("8/8/8/4k3/8/8/8/R3K3 w - -") > Some(KNOWN_WIN));
        assert!(score("8/8/8/4k3/8/8/8/2B1KB2 b - -").unwrap() < -KNOWN_WIN);
        assert_eq!(score("8/8/8/4k3/8/8/8/1N2K1N1 w - -"), Some(score::DRAW));
        assert_eq!(score("8/8/8/4k3/8/8/P7/2B1K3 w - -"), None);
        assert_eq!(score("8/8/8/4k3/4p3/8/8/R3K3 w - -"), None);
    }

    #[test]
    fn bishop_and_knight_drive_the_king_to_the_bishops_corner() {
        assert!(score("7k/8/5K2/8/8/8/8/1NB5 w - -") > score("k7/8/2K5/8/8/8/8/1NB5 w - -"));
        assert!(score("7k/8/5K2/8/8/8/8/1N1B4 w - -") < score("k7/8/2K5/8/8/8/8/1N1B4 w - -"));
    }
}
