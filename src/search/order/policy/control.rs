//! Who attacks each square, as one byte for the square.

use crate::chess::{
    Bitboard, Color, Piece,
    PieceKind::{self, Bishop, Knight, Pawn, Queen, Rook},
    Position, Square, attacks,
};

/// By file, and then by rank.
pub struct Control([[u8; 8]; 8]);

impl Control {
    #[inline(always)]
    pub fn new(position: &Position) -> Self {
        let us = position.side_to_move();
        let (ours, theirs) = (Attacks::new(position, us), Attacks::new(position, !us));
        Self(transpose([
            theirs.by_pawns,
            theirs.by_minors,
            theirs.by_rooks,
            theirs.by_royals,
            theirs.twice,
            ours.by_pawns,
            ours.once,
            ours.twice,
        ]))
    }

    #[inline(always)]
    pub fn of(&self, square: Square) -> u8 {
        self.0[usize::from(square.file())][usize::from(square.rank())]
    }
}

/// The squares that one side attacks.
#[derive(Default)]
struct Attacks {
    by_pawns: Bitboard,
    by_minors: Bitboard,
    by_rooks: Bitboard,
    by_royals: Bitboard,
    once: Bitboard,
    /// The pawns count as one attacker.
    twice: Bitboard,
}

impl Attacks {
    #[inline(always)]
    fn new(position: &Position, color: Color) -> Self {
        let by_pawns = attacks::pawns(color, position.pieces(color, Pawn));
        let mut all = Self { by_pawns, once: by_pawns, ..Self::default() };
        all.by_minors = all.add(position, color, Knight) | all.add(position, color, Bishop);
        all.by_rooks = all.add(position, color, Rook);
        all.by_royals = all.add(position, color, Queen) | all.count(attacks::king(position.king(color)));
        all
    }

    /// Counts the attacks of each piece of a kind, and gives their union.
    #[inline(always)]
    fn add(&mut self, position: &Position, color: Color, kind: PieceKind) -> Bitboard {
        let mut reached = Bitboard::EMPTY;
        for square in position.pieces(color, kind) {
            reached |= self.count(attacks::of(Piece::new(color, kind), square, position.occupied()));
        }
        reached
    }

    #[inline(always)]
    fn count(&mut self, attacks: Bitboard) -> Bitboard {
        self.twice |= self.once & attacks;
        self.once |= attacks;
        attacks
    }
}

/// Gives each square a byte whose bit `n` says whether it is in set `n`. Three rounds of delta swaps exchange the
/// number of the set with that of the file.
#[inline(always)]
fn transpose(mut sets: [Bitboard; 8]) -> [[u8; 8]; 8] {
    for (distance, files) in [(4, 0x0F), (2, 0x33), (1, 0x55)] {
        for low in 0..8 {
            if low & distance == 0 {
                let swapped =
                    (sets[low].0 >> distance ^ sets[low + distance].0) & (Bitboard::file(0).0 * files);
                sets[low].0 ^= swapped << distance;
                sets[low + distance].0 ^= swapped;
            }
        }
    }
    sets.map(|set| set.0.to_le_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::random_games;

    #[test]
    fn each_bit_agrees_with_the_attackers_of_its_square() {
        for position in random_games::positions(5) {
            let (control, us) = (Control::new(&position), position.side_to_move());
            for square in Bitboard::ALL {
                let attackers = position.attackers(square, position.occupied());
                let count = |color, kinds: &[PieceKind]| -> u32 {
                    kinds.iter().map(|&kind| (attackers & position.pieces(color, kind)).len()).sum()
                };
                let total = |color| count(color, &[Pawn]).min(1) + count(color, &PieceKind::ALL[1..]);
                let expected = [
                    count(!us, &[Pawn]) > 0,
                    count(!us, &[Knight, Bishop]) > 0,
                    count(!us, &[Rook]) > 0,
                    count(!us, &[Queen, PieceKind::King]) > 0,
                    total(!us) > 1,
                    count(us, &[Pawn]) > 0,
                    total(us) > 0,
                    total(us) > 1,
                ];
                assert_eq!(std::array::from_fn(|bit| control.of(square) >> bit & 1 == 1), expected);
            }
        }
    }
}
