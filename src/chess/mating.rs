//! Whether a side could still mate by any series of legal moves, however helpful its opponent.
//!
//! Dead positions, flag falls and resignations all turn on that question. Every step here errs one way
//! only: a mate counts as possible until it is proved not to be.

use std::collections::HashSet;

use super::{Bitboard, Color, Move, Piece, PieceKind, Position, Square, Stage, attacks, reach::Reach};

/// The search gives up once it has tried this many moves.
const MAX_WORK: u32 = 450_000;
/// Working out the [`Reach`] of the pieces counts as this many, and trying to build a mate from it as this many.
const REACH_WORK: u32 = 30;
const MATE_WORK: u32 = 20;
/// It gives up sooner on a line that stays open for this many half-moves: only a forced sequence can end
/// an open game, and those are short. This keeps the search of an ordinary position to one line.
const MAX_OPEN_PLIES: u8 = 10;

/// A depth-first search of all that can follow a position.
struct Helpmate {
    winner: Color,
    /// The positions that lead to the present one.
    line: Vec<Position>,
    pending: Vec<Branch>,
    seen: HashSet<[u64; 5]>,
    work: u32,
}

/// A move yet to be tried.
struct Branch {
    mv: Move,
    /// The place in the line of the position that it is played in.
    ply: u32,
    /// How long the line has been open there.
    open_plies: u8,
}

impl Helpmate {
    fn may_find(mut self, mut position: Position) -> bool {
        let mut open_plies = 0;
        while self.work <= MAX_WORK {
            if position.side_to_move != self.winner && position.is_checkmate() {
                return true;
            }
            let is_open = position.is_open();
            if !position.lacks_mating_material(self.winner) && !self.is_walled_off(&position, is_open) {
                if open_plies == MAX_OPEN_PLIES {
                    return true;
                }
                self.branch(position, if is_open { open_plies + 1 } else { 0 });
            }
            let Some(branch) = self.pending.pop() else { return false };
            self.line.truncate(branch.ply as usize + 1);
            (position, open_plies) = (self.line[branch.ply as usize].after(branch.mv), branch.open_plies);
        }
        true
    }

    fn branch(&mut self, position: Position, open_plies: u8) {
        let ply = self.line.len() as u32;
        for stage in [Stage::Quiet, Stage::Noisy] {
            let first = self.pending.len();
            // Open lines are too short to be worth remembering.
            if open_plies > 0 {
                position.for_each_move(stage, |mv| self.pending.push(Branch { mv, ply, open_plies }));
                self.work += (self.pending.len() - first) as u32;
            } else {
                position.for_each_move(stage, |mv| {
                    let is_new = self.seen.insert(position.after(mv).packed());
                    self.pending.extend(is_new.then_some(Branch { mv, ply, open_plies }));
                    self.work += 1;
                });
            }
            // Captures are the quickest way to an open position, so they go on top. Pieces meet one sooner
            // if they wander at random than if each must tour the board before the next has a turn.
            let branches = &mut self.pending[first..];
            if let Some(top) = branches.len().checked_sub(1) {
                branches.swap(position.key as usize % (top + 1), top);
            }
        }
        self.line.push(position);
    }

    /// The reach is slow to work out. It needs locked pawns, and a move that could be taken back leaves it as it was.
    fn is_walled_off(&mut self, position: &Position, is_open: bool) -> bool {
        let [white, black] = Color::ALL.map(|color| position.pieces(color, PieceKind::Pawn));
        let follows_lasting_change = |parent: &Position| {
            position.halfmove_clock == 0
                || parent.halfmove_clock == 0 && parent.in_check()
                || parent.en_passant.is_some()
                || parent.castling_rooks != position.castling_rooks
        };
        let is_worth_trying = (white.shift(Color::White.forward()) & black).any()
            && self.line.last().is_none_or(|parent| !is_open && follows_lasting_change(parent));
        if !is_worth_trying {
            return false;
        }
        self.work += REACH_WORK;
        let Some(reach) = Reach::of(position) else { return false };
        reach.checks(self.winner).into_iter().all(|king| {
            self.work += MATE_WORK;
            !reach.allows_mate_on(king, self.winner)
        })
    }
}

impl Position {
    /// Whether `winner` might still give mate. `false` is a proof that no series of legal moves leads there.
    pub fn may_mate(&self, winner: Color) -> bool {
        let (line, pending) = (Vec::with_capacity(MAX_OPEN_PLIES.into()), Vec::with_capacity(512));
        Helpmate { winner, line, pending, seen: HashSet::new(), work: 0 }.may_find(*self)
    }

    /// All that the future depends on, in a fifth of the space.
    fn packed(&self) -> [u64; 5] {
        let [pawns, knights, bishops, rooks, queens, kings] = self.by_kind;
        let en_passant = self.en_passant.map_or(Bitboard::EMPTY, Bitboard::of);
        let mover = self.pieces(self.side_to_move, PieceKind::King);
        let rights = self.castling_rooks | en_passant | mover;
        [
            self.side(Color::White),
            pawns | rooks | queens,
            knights | rooks | kings,
            bishops | queens | kings,
            rights,
        ]
        .map(|squares| squares.0)
    }

    /// Whether it is proved that neither side can mate.
    pub(super) fn is_dead(&self) -> bool {
        !Color::ALL.into_iter().any(|color| self.may_mate(color))
    }

    /// The loser's pieces count, as they can hem in their own king. But a queen beside the king could always
    /// take a checking knight, and a queen or rook there could always take or block a bishop.
    fn lacks_mating_material(&self, winner: Color) -> bool {
        let pieces = self.occupied() ^ self.kind(PieceKind::King);
        let (ours, theirs) = (pieces & self.side(winner), pieces & self.side(!winner));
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

    /// A guess that too much can happen for a search to see it all: there are no pawns, or a pawn has a clear
    /// run, or a queen, rook or knight has room to move.
    fn is_open(&self) -> bool {
        let is_free = |(square, piece): (Square, Piece)| match piece.kind() {
            PieceKind::Pawn => {
                (attacks::ray(square, square.offset(piece.color().forward())) & self.occupied()).is_empty()
            }
            PieceKind::Bishop | PieceKind::King => false,
            _ => (attacks::of(piece, square, self.occupied()) & !self.occupied()).len() > 2,
        };
        self.kind(PieceKind::Pawn).is_empty() || self.men().any(is_free)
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
    fn pieces_that_can_never_move_are_part_of_the_wall() {
        // The king on h1 guards g2 for ever, and no dark bishop can check it. A light one could take g2.
        assert!(!may_mate("1b1b3k/b1b5/8/8/8/3B2p1/6Pp/7K w - -")[Color::Black]);
        assert!(may_mate("1b1b3k/b1b4b/8/8/8/3B2p1/6Pp/7K w - -")[Color::Black]);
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
