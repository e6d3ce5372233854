//! Endings whose result is known. The network sees a win wherever there is more material, and no way to the mate.

use std::hint::select_unpredictable;

use super::kpk;
use crate::{
    chess::{Bitboard, Color, PieceKind, Position, Square, attacks},
    search::{order::exchange, score},
};

/// Other evaluations stay below a known win, so that the search is glad to simplify into one.
pub const MAX_ESTIMATE: i32 = 7000;
const KNOWN_WIN: i32 = MAX_ESTIMATE + 2000;
/// No correction lifts an estimate to this.
const LEAST_KNOWN_WIN: i32 = MAX_ESTIMATE + 1500;
/// Beyond this, more material only distracts from the mate.
const MAX_MATERIAL: i32 = 4000;

/// The score for the side to move, if knowledge of the ending overrules the network's `estimate`.
#[inline(always)]
pub fn evaluate(position: &Position, estimate: i32) -> Option<i32> {
    let us = position.side_to_move();
    let known = match (position.side(us).has_several(), position.side(!us).has_several()) {
        (true, true) => None,
        (true, false) => against_bare_king(position, us),
        (false, _) => against_bare_king(position, !us).map(|score| -score),
    };
    let leader = select_unpredictable(estimate > 0, us, !us);
    if known.is_none() && cannot_win(position, leader) { Some(score::DRAW) } else { known }
}

/// A known ending against a bare king is won or drawn. A score in between is only the margin of some bound.
#[inline(always)]
pub fn win_or_draw(position: &Position, score: i32) -> i32 {
    let has_bare_king = Color::ALL.into_iter().any(|side| !position.side(side).has_several());
    if has_bare_king && score.abs() < LEAST_KNOWN_WIN { score::DRAW } else { score }
}

/// The least that the mover is known to get. Until a move has reached that, the search may skip none.
#[inline(always)]
pub fn floor(position: &Position) -> Option<i32> {
    const DRAWN: i32 = score::DRAW - 1;
    let us = position.side_to_move();
    if !position.side(!us).has_several() {
        let is_won = against_bare_king(position, us) > Some(score::DRAW);
        return Some(if is_won { LEAST_KNOWN_WIN } else { DRAWN });
    }
    let is_held = !position.side(us).has_several() && against_bare_king(position, !us) == Some(score::DRAW);
    (is_held || cannot_win(position, !us)).then_some(DRAWN)
}

/// Whether a capture leaves a bare king on the board. The score may then jump by far more than the piece is worth.
#[inline(always)]
pub fn may_follow_capture(position: &Position) -> bool {
    let us = position.side_to_move();
    !position.side(us).has_several() || position.side(!us).len() == 2
}

/// Whether neither side can force a win, short of a mate that a shallow search would see.
pub fn is_known_draw(position: &Position) -> bool {
    [1, -1].into_iter().all(|estimate| evaluate(position, estimate) == Some(score::DRAW))
}

/// Against a bare king this is exact. Other pieces can hem in their own king, or be forced to stand where a pawn
/// takes them, but the search sees that.
#[inline(always)]
fn cannot_win(position: &Position, side: Color) -> bool {
    let pawns = position.kind(PieceKind::Pawn) & !(Bitboard::file(0) | Bitboard::file(7));
    (position.side(side) & (pawns | position.straight_sliders())).is_empty()
        && lacks_the_means(position, side)
}

/// For a side with at most minor pieces and rook pawns.
#[inline(never)]
fn lacks_the_means(position: &Position, side: Color) -> bool {
    let [pawns, knights, bishops] =
        [PieceKind::Pawn, PieceKind::Knight, PieceKind::Bishop].map(|kind| position.pieces(side, kind));
    let on_colour_of = |square| {
        if Bitboard::DARK_SQUARES.contains(square) { Bitboard::DARK_SQUARES } else { !Bitboard::DARK_SQUARES }
    };
    if knights.any() {
        let needed = if position.side(!side).has_several() { 2 } else { 3 };
        return (pawns | bishops).is_empty() && knights.len() < needed;
    }
    if pawns.is_empty() {
        return bishops.is_empty() || (bishops & !on_colour_of(bishops.lowest())).is_empty();
    }
    // Rook pawns with the wrong bishop, or with none: nothing can drive the king from their corner.
    let file = pawns.lowest().file();
    let (corner, next_file) = (Square::new(file, 7).relative_to(side), Bitboard::file(file.clamp(1, 6)));
    (pawns & !Bitboard::file(file)).is_empty()
        && (bishops & on_colour_of(corner)).is_empty()
        && (attacks::king(corner) | Bitboard::of(corner)).contains(position.king(!side))
        // Such a pawn could be forced to offer itself, and turn a rook pawn into a knight pawn.
        && (position.pieces(!side, PieceKind::Pawn) & next_file).is_empty()
}

#[cold]
fn against_bare_king(position: &Position, strong: Color) -> Option<i32> {
    let pawns = position.kind(PieceKind::Pawn);
    if position.occupied().len() == 3 && pawns.any() {
        return Some(with_one_pawn(position, strong, pawns.lowest()));
    }
    let (bishops, knights) = (position.kind(PieceKind::Bishop), position.kind(PieceKind::Knight));
    let (dark_bishops, light_bishops) = (bishops & Bitboard::DARK_SQUARES, bishops & !Bitboard::DARK_SQUARES);
    let (king, bare_king) = (position.king(strong), position.king(!strong));
    let (confinement, moves_to_confine) =
        if position.straight_sliders().any() || dark_bishops.any() && light_bishops.any() {
            let to_edge = [bare_king.file(), bare_king.rank()].map(|line| line.min(7 - line));
            (40 * distance_from_centre(bare_king), 3 * to_edge[0].min(to_edge[1]))
        } else if bishops.any() && knights.any() {
            // Mate can be forced only in a corner of the bishop's colour.
            let (file, rank) =
                (if dark_bishops.any() { bare_king.file() } else { 7 - bare_king.file() }, bare_king.rank());
            (120 * i32::from((file + rank).abs_diff(7)), 2 * file.max(rank).min(7 - file.min(rank)))
        } else {
            return None;
        };
    let material: i32 = position.men().map(|(_, piece)| exchange::value(piece.kind())).sum();
    // With no pawn to reset the fifty-move count, the mate must come in time.
    let moves = fewest_moves_to_mate(material, moves_to_confine, king_steps(king, bare_king));
    let plies = 2 * moves - u32::from(position.side_to_move() == strong);
    if pawns.is_empty() && position.halfmove_clock() + plies > 100 {
        return Some(score::DRAW);
    }
    let closeness = 20 * (14 - distance(king, bare_king));
    Some(KNOWN_WIN + material.min(MAX_MATERIAL) + confinement + closeness)
}

/// A mate takes at least this long, but for accidents that a shallow search sees. `moves_to_confine` is at the pace
/// of a rook or two minor pieces. A queen is three times as fast, and more than that needs no help from its king.
fn fewest_moves_to_mate(material: i32, moves_to_confine: u8, between_kings: u8) -> u32 {
    let approach = between_kings.saturating_sub(3);
    1 + u32::from(if material <= 2 * exchange::value(PieceKind::Bishop) {
        approach + moves_to_confine
    } else if material <= exchange::value(PieceKind::Queen) {
        approach + moves_to_confine / 3
    } else {
        0
    })
}

/// A win scores less than with the piece that the pawn will become.
fn with_one_pawn(position: &Position, strong: Color, pawn: Square) -> i32 {
    let [king, pawn, bare_king] =
        [position.king(strong), pawn, position.king(!strong)].map(|square| square.relative_to(strong));
    if !kpk::is_win(king, pawn, bare_king, position.side_to_move() == strong) {
        return score::DRAW;
    }
    KNOWN_WIN + 60 * i32::from(pawn.rank()) - 10 * distance(king, Square::new(pawn.file(), 7))
}

fn king_steps(a: Square, b: Square) -> u8 {
    a.file().abs_diff(b.file()).max(a.rank().abs_diff(b.rank()))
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
        evaluate(&Position::from_fen(fen, Variant::Standard).unwrap(), 500)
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
    fn a_lead_that_cannot_win_is_a_draw() {
        for (fen, is_draw) in [
            ("k7/8/8/1K6/P7/P3B3/8/8 w", true),
            ("k7/8/8/1K6/P7/P2B4/8/8 w", false),
            ("k7/8/8/1K5p/P7/4B3/8/8 w", true),
            ("k7/1p6/8/1K6/P7/4B3/8/8 w", false),
            ("k7/8/8/1K6/P7/4B2P/8/8 w", false),
            ("7k/8/8/4b3/8/8/K6P/2b5 b", true),
            ("7k/8/8/4b3/8/8/K6P/3b4 b", false),
            ("7k/8/8/4N3/8/8/K6p/8 w", true),
            ("7k/8/8/3NN3/8/8/K6p/8 w", false),
            ("8/4k3/8/4K3/4P3/8/8/8 w", true),
            ("8/4k3/8/4K3/4P3/8/8/8 b", false),
        ] {
            assert_eq!(score(fen) == Some(score::DRAW), is_draw, "{fen}");
        }
    }

    #[test]
    fn bishop_and_knight_drive_the_king_to_the_bishops_corner() {
        assert!(score("7k/8/5K2/8/8/8/8/1NB5 w - -") > score("k7/8/2K5/8/8/8/8/1NB5 w - -"));
        assert!(score("7k/8/5K2/8/8/8/8/1N1B4 w - -") < score("k7/8/2K5/8/8/8/8/1N1B4 w - -"));
    }
}
