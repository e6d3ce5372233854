//! The squares that each piece could ever reach, and whether a mate can be built from them.
//!
//! The idea is from Miguel Ambrona's paper "A Practical Algorithm for Chess Unwinnability" (FUN 2022). Every
//! piece starts out as a wall that never moves and is never captured, and is granted whatever the remaining
//! walls allow, until nothing changes. Turns, pins and the pieces that can move are no obstacle, so the result
//! covers all that any game could do.

use arrayvec::ArrayVec;

use super::{Bitboard, Color, Piece, PieceKind, Position, Square, attacks};

/// What could ever become of every piece.
pub(super) struct Reach {
    ranges: ArrayVec<Range, 32>,
    /// The pieces that can neither move nor be captured.
    walls: Bitboard,
}

/// What could ever become of one piece.
#[derive(Clone, Copy, PartialEq)]
struct Range {
    piece: Piece,
    start: Square,
    squares: Bitboard,
    may_be_captured: bool,
}

/// How one side bears on the other's pieces.
#[derive(Default)]
struct Influence {
    /// Where one of its pieces other than the king could stand.
    victims: Bitboard,
    /// Where it could capture.
    captures: Bitboard,
    /// What its walls attack for ever.
    guarded: Bitboard,
    /// Its pawns that stay on their files for ever. A pawn that meets one head on cannot pass it.
    lasting_pawns: Bitboard,
}

impl Reach {
    /// `None` if castling, a present en passant right or a future promotion could upset the reckoning.
    /// A later en passant needs no rule: the pawn could be captured on that square after a single step too.
    pub fn of(position: &Position) -> Option<Self> {
        if position.castling_rooks.any() || position.en_passant.is_some() {
            return None;
        }
        let unmoved =
            |(start, piece)| Range { piece, start, squares: Bitboard::of(start), may_be_captured: false };
        let mut reach = Self { ranges: position.men().map(unmoved).collect(), walls: position.occupied() };
        loop {
            let influence = Color::ALL.map(|color| reach.influence(color));
            let mut has_grown = false;
            for range in &mut reach.ranges {
                let (before, color) = (*range, range.piece.color());
                let capturable = position.side(!color) & !position.kind(PieceKind::King);
                range.grow(reach.walls, capturable, &influence[!color]);
                if range.piece.kind() == PieceKind::Pawn && (range.squares & Bitboard::END_RANKS).any() {
                    return None;
                }
                if range.squares.has_several() || range.may_be_captured {
                    reach.walls &= !Bitboard::of(range.start);
                }
                has_grown |= *range != before;
            }
            if !has_grown {
                return Some(reach);
            }
        }
    }

    fn influence(&self, color: Color) -> Influence {
        let mut influence = Influence::default();
        for range in self.ranges.iter().filter(|range| range.piece.color() == color) {
            let kind = range.piece.kind();
            if kind != PieceKind::King {
                influence.victims |= range.squares;
            }
            influence.captures |=
                if kind == PieceKind::Pawn { attacks::pawns(color, range.squares) } else { range.squares };
            if self.walls.contains(range.start) {
                influence.guarded |= attacks::of(range.piece, range.start, Bitboard::ALL);
            }
            if kind == PieceKind::Pawn && range.keeps_to_file() && !range.may_be_captured {
                influence.lasting_pawns |= Bitboard::of(range.start);
            }
        }
        influence
    }

    /// The squares on which `winner` could check the other king.
    pub fn checks(&self, winner: Color) -> Bitboard {
        let king = Piece::new(!winner, PieceKind::King);
        let checkers = self
            .ranges
            .iter()
            .filter(|range| range.piece.color() == winner && range.piece.kind() != PieceKind::King);
        let checked = union(checkers.map(|range| attacks_from(range.piece, range.squares, self.walls)));
        let kings = union(self.ranges.iter().filter(|range| range.piece == king).map(|range| range.squares));
        kings & checked
    }

    /// Whether the pieces, each somewhere in its range, could check the king there and deny it every flight.
    pub fn allows_mate_on(&self, king: Square, winner: Color) -> bool {
        let needed = Bitboard::of(king) | attacks::king(king) & !self.walls;
        // The pieces are placed one by one. Each entry is what some placement has left to cover.
        let mut uncovered = vec![needed];
        for range in &self.ranges {
            let earlier = uncovered.len();
            let mut tried = ArrayVec::<_, 64>::from_iter([Bitboard::EMPTY]);
            for square in range.squares & !Bitboard::of(king) {
                let covered = match (range.piece.color() == winner, range.piece.kind()) {
                    (true, PieceKind::King) if attacks::king(king).contains(square) => continue,
                    (true, _) => needed & attacks::of(range.piece, square, self.walls),
                    (false, PieceKind::King) => break,
                    (false, _) => needed & Bitboard::of(square),
                };
                if tried.contains(&covered) {
                    continue;
                }
                tried.push(covered);
                for index in 0..earlier {
                    let left = uncovered[index] & !covered;
                    if !uncovered.contains(&left) {
                        uncovered.push(left);
                    }
                }
            }
            if uncovered.contains(&Bitboard::EMPTY) {
                return true;
            }
        }
        false
    }
}

impl Range {
    fn grow(&mut self, walls: Bitboard, capturable: Bitboard, enemy: &Influence) {
        let (color, kind) = (self.piece.color(), self.piece.kind());
        let mut frontier = self.squares;
        while frontier.any() {
            let steps = match kind {
                PieceKind::Pawn => {
                    let blockers = if self.keeps_to_file() { walls | enemy.lasting_pawns } else { walls };
                    let pawns = frontier & !Bitboard::END_RANKS;
                    pawns.shift(color.forward()) & !blockers | attacks::pawns(color, pawns) & enemy.victims
                }
                _ => attacks_from(self.piece, frontier, walls) & (!walls | capturable),
            };
            let barred = if kind == PieceKind::King { enemy.guarded } else { Bitboard::EMPTY };
            frontier = steps & !barred & !self.squares;
            self.squares |= frontier;
        }
        self.may_be_captured |= kind != PieceKind::King && (self.squares & enemy.captures).any();
    }

    fn keeps_to_file(&self) -> bool {
        (self.squares & !Bitboard::file(self.start.file())).is_empty()
    }
}

fn attacks_from(piece: Piece, squares: Bitboard, walls: Bitboard) -> Bitboard {
    union(squares.into_iter().map(|square| attacks::of(piece, square, walls)))
}

fn union(sets: impl Iterator<Item = Bitboard>) -> Bitboard {
    sets.fold(Bitboard::EMPTY, |all, set| all | set)
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};

    use super::*;
    use crate::chess::{Setup, Variant};

    impl Reach {
        fn allows_mate(&self, winner: Color) -> bool {
            self.checks(winner).into_iter().any(|king| self.allows_mate_on(king, winner))
        }
    }

    #[test]
    fn a_mate_needs_a_piece_for_each_flight() {
        let allows_mate = |fen| {
            let reach = Reach::of(&Position::from_fen(fen, Variant::Standard).unwrap()).unwrap();
            Color::ALL.map(|color| reach.allows_mate(color))
        };
        // White's king is shut in. In the corner h8, Black's needs a blocker on both g8 and h7.
        assert_eq!(allows_mate("4k3/5b2/8/8/3B4/1p6/pP6/K7 w"), [false, false]);
        assert_eq!(allows_mate("4k3/5b2/4b3/8/3B4/1p6/pP6/K7 w"), [true, false]);
    }

    /// A zigzag of opposed pawns, with gaps here and there, and a few pieces anywhere.
    fn nearly_locked(rng: &mut Xoshiro256PlusPlus) -> Option<Position> {
        let (mut board, base) = ([None; 64], rng.random_range(1..4));
        for file in 0..8 {
            let rank = base + file % 2;
            board[Square::new(file, rank)] = Some(Piece::WhitePawn);
            board[Square::new(file, rank + 1 + u8::from(rng.random_ratio(1, 12)))] = Some(Piece::BlackPawn);
        }
        let pieces = [(); 3].map(|()| Piece::ALL[rng.random_range(0..10)]);
        for piece in pieces.into_iter().chain([Piece::WhiteKing, Piece::BlackKing]) {
            board[rng.random_range(0..64usize)] = Some(piece);
        }
        Setup { board, ..Setup::default() }.build().ok()
    }

    #[test]
    fn no_game_takes_a_piece_out_of_its_range() {
        let (mut rng, mut games) = (Xoshiro256PlusPlus::seed_from_u64(1), 0);
        while games < 500 {
            let Some(mut position) = nearly_locked(&mut rng) else { continue };
            let Some(reach) = Reach::of(&position) else { continue };
            let start = position;
            for _ in 0..300 {
                let Some(&mv) = position.legal_moves().choose(&mut rng) else { break };
                let is_foreseen = |range: &Range| {
                    range.piece == position.moved_piece(mv)
                        && range.squares.contains(mv.from())
                        && range.squares.contains(mv.to())
                };
                assert!(reach.ranges.iter().any(is_foreseen), "{start:?}: {mv:?} in {position:?}");
                position.make(mv);
                assert!((reach.walls & !position.occupied()).is_empty(), "{start:?}: {position:?}");
            }
            assert!(!position.is_checkmate() || reach.allows_mate(!position.side_to_move()), "{start:?}");
            games += 1;
        }
    }
}
