//! Whether a side could still mate by any series of legal moves, however helpful its opponent.
//!
//! Dead positions, flag falls and resignations all turn on that question. Every step here errs one way
//! only: a mate counts as possible until it is proved not to be.

use std::collections::HashSet;

use super::{Bitboard, Color, Piece, PieceKind, Position, Square, Stage, attacks};

/// The search gives up once it has seen this many positions.
const MAX_POSITIONS: usize = 20_000;
/// It gives up sooner on a line that stays open for this many half-moves: only a forced sequence can end
/// an open game, and those are short. This keeps the search of an ordinary position to one line.
const MAX_OPEN_PLIES: usize = 10;

impl Position {
    /// Whether `winner` might still give mate. `false` is a proof that no series of legal moves leads there.
    pub fn may_mate(&self, winner: Color) -> bool {
        let mut seen = HashSet::new();
        // A move waits beside its parent's place in `parents`, as most are never made.
        let (mut parents, mut pending) = (Vec::with_capacity(MAX_OPEN_PLIES), Vec::with_capacity(512));
        let (mut position, mut open_plies) = (*self, 0);
        loop {
            if position.side_to_move != winner && position.is_checkmate() {
                return true;
            }
            let Self { by_kind, by_color, side_to_move, castling_rooks, en_passant, .. } = position;
            let is_open = position.is_open();
            // Open lines are too short to be worth remembering.
            if !position.lacks_mating_material(winner)
                && (is_open || seen.insert((by_kind, by_color, side_to_move, castling_rooks, en_passant)))
                && !position.is_walled_off(winner)
            {
                if open_plies == MAX_OPEN_PLIES || parents.len() == MAX_POSITIONS {
                    return true;
                }
                // Captures are pushed last and so tried first: they are the quickest way to an open position.
                for stage in [Stage::Quiet, Stage::Noisy] {
                    position.for_each_move(stage, |mv| pending.push((parents.len(), mv)));
                }
                parents.push((position, if is_open { open_plies + 1 } else { 0 }));
            }
            let Some((parent, mv)) = pending.pop() else { return false };
            (position, open_plies) = parents[parent];
            position.make(mv);
        }
    }

    /// Whether it is proved that neither side can mate.
    pub(super) fn is_dead(&self) -> bool {
        !Color::ALL.into_iter().any(|color| self.may_mate(color))
    }

    /// The loser's men count, as they can hem in their own king. But a queen beside the king could always
    /// take a checking knight, and a queen or rook there could always take or block a bishop.
    fn lacks_mating_material(&self, winner: Color) -> bool {
        let men = self.occupied() ^ self.kind(PieceKind::King);
        let (ours, theirs) = (men & self.side(winner), men & self.side(!winner));
        let bishops = self.kind(PieceKind::Bishop);
        if ours.is_empty() {
            true
        } else if ours == self.pieces(winner, PieceKind::Knight) {
            !ours.has_several() && theirs == self.pieces(!winner, PieceKind::Queen)
        } else {
            ours == self.pieces(winner, PieceKind::Bishop)
                && (self.kind(PieceKind::Pawn) | self.kind(PieceKind::Knight)).is_empty()
                && !((bishops & Bitboard::DARK_SQUARES).any() && (bishops & !Bitboard::DARK_SQUARES).any())
        }
    }

    /// Whether the pawns can never move or be taken, and keep all of `winner`'s men from giving check.
    fn is_walled_off(&self, winner: Color) -> bool {
        let pawns = self.kind(PieceKind::Pawn);
        let is_locked = |color| {
            let (ours, theirs) = (self.pieces(color, PieceKind::Pawn), self.pieces(!color, PieceKind::Pawn));
            (ours.shift(color.forward()) & !pawns | attacks::pawns(color, ours) & theirs).is_empty()
        };
        if self.in_check() || self.en_passant.is_some() || !Color::ALL.into_iter().all(is_locked) {
            return false;
        }
        let (mut king_range, mut checking_range) = (Bitboard::EMPTY, Bitboard::EMPTY);
        for (square, piece) in self.men().filter(|(_, piece)| piece.kind() != PieceKind::Pawn) {
            let enemy_pawns = self.pieces(!piece.color(), PieceKind::Pawn);
            let guarded = attacks::pawns(!piece.color(), enemy_pawns);
            let is_king = piece.kind() == PieceKind::King;
            let barred = pawns & !enemy_pawns | if is_king { guarded } else { Bitboard::EMPTY };
            let (mut range, mut frontier) = (Bitboard::EMPTY, Bitboard::of(square));
            while frontier.any() {
                range |= frontier;
                let steps = frontier.into_iter().map(|from| attacks::of(piece, from, pawns));
                frontier = steps.fold(Bitboard::EMPTY, |all, step| all | step) & !barred & !range;
            }
            if (range & (enemy_pawns | guarded)).any() {
                return false;
            }
            match (piece.color() == winner, is_king) {
                (true, false) => checking_range |= range,
                (false, true) => king_range = range,
                _ => {}
            }
        }
        (king_range & checking_range).is_empty()
    }

    /// A guess that too much can happen for a search to see it all: there are no pawns, or a pawn has a clear
    /// run, or a queen, rook or knight has room to move.
    fn is_open(&self) -> bool {
        let pawns = self.kind(PieceKind::Pawn);
        let is_free = |(square, piece): (Square, Piece)| match piece.kind() {
            PieceKind::Pawn => {
                (attacks::ray(square, square.offset(piece.color().forward())) & pawns).is_empty()
            }
            PieceKind::Bishop | PieceKind::King => false,
            _ => (attacks::of(piece, square, self.occupied()) & !self.side(piece.color())).any(),
        };
        pawns.is_empty() || self.men().any(is_free)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::{Variant, random_games};

    fn may_mate(fen: &str) -> [bool; 2] {
        let position = Position::from_fen(fen, Variant::Standard).unwrap();
        Color::ALL.map(|color| position.may_mate(color))
    }

    #[test]
    fn walls_hold_with_more_bishops_than_a_search_could_follow() {
        assert_eq!(may_mate("2b1kb2/8/8/1p1p1p1p/1P1P1P1P/8/8/2B1K3 w - -"), [true, true]);
        assert_eq!(may_mate("2b1k1b1/8/8/1p1p1p1p/1P1P1P1P/8/8/B1B1K3 w - -"), [false, false]);
    }

    #[test]
    fn a_wall_holds_if_spare_pawn_moves_cannot_open_it() {
        assert_eq!(may_mate("4k3/1p6/8/1p1p1p1p/1P1P1P1P/8/7P/4K3 w - -"), [false, false]);
        assert_eq!(may_mate("4k3/8/8/1p1p1p1p/1P1P1P1P/8/6P1/4K3 w - -"), [true, true]);
    }

    #[test]
    fn en_passant_opens_a_wall() {
        assert_eq!(may_mate("4k3/8/8/p1p1p1p1/PpPpPpPp/1P1P1P1P/8/4K3 b - -"), [false, false]);
        assert_eq!(may_mate("4k3/8/8/p1p1p1p1/PpPpPpPp/1P1P1P1P/8/4K3 b - a3"), [true, true]);
    }

    #[test]
    fn a_forced_line_decides_for_each_side() {
        // White must take the rook, which stalemates if the queen is on b6.
        assert_eq!(may_mate("k7/8/8/1Q6/8/8/6Pr/6BK w - -"), [true, false]);
        assert_eq!(may_mate("k7/8/1Q6/8/8/8/6Pr/6BK w - -"), [false, false]);
    }

    #[test]
    fn a_side_that_went_on_to_mate_was_never_ruled_out() {
        let won: Vec<_> = random_games::games(400).filter(|game| game.position().is_checkmate()).collect();
        assert!(won.len() > 20);
        for game in won {
            let winner = !game.position().side_to_move();
            assert!(game.positions().iter().all(|position| position.may_mate(winner)), "{game:?}");
        }
    }
}
