//! Walks of plausible moves away from a game. They stand in for the far end of a deep search, and their positions
//! are less alike than those of a shallow one.

use std::iter;

use ferz::{
    chess::{Bitboard, Move, Position},
    internals::{CpuLevel, Isa, exchange, with_isa},
};
use rand::{Rng, RngExt};

/// A walk is one half-move longer than this.
pub const POSITIONS: usize = 11;
/// How often material that can be won is taken.
const GREED: f64 = 0.85;
/// A move that loses material is drawn again, up to this many times.
const REDRAWS: usize = 3;

/// The positions from the second move on. The search has seen those after the first.
pub fn positions(start: &Position, rng: &mut impl Rng) -> impl Iterator<Item = Position> {
    let mut position = *start;
    let step = move || {
        let mv = with_isa!(CpuLevel::best(), |isa| isa.enter(
            #[inline(always)]
            || plausible_move(&position, rng)
        ));
        position = position.play(mv?).ok()?;
        Some(position)
    };
    iter::from_fn(step).skip(1).take(POSITIONS)
}

#[inline(always)]
fn plausible_move(position: &Position, rng: &mut impl Rng) -> Option<Move> {
    let (mut best, mut best_gain) = (None, 0);
    if rng.random_bool(GREED) {
        position.for_each_noisy_move(
            #[inline(always)]
            |mv| {
                let gain = exchange::gain(position, mv);
                if mv.is_capture() && gain >= best_gain && exchange::reaches(position, Bitboard::ALL, mv, 1) {
                    (best, best_gain) = (Some(mv), gain);
                }
            },
        );
    }
    if best.is_some() {
        return best;
    }
    let count = position.move_list().len().max(1) as u32;
    for _ in 0..=REDRAWS {
        best = position.nth_move(rng.random_range(0..count));
        if exchange::reaches(position, Bitboard::ALL, best?, 0) {
            break;
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use ferz::chess::Variant;

    use super::*;
    use crate::random;

    /// How many of 1,000 plausible moves go to `square`.
    fn moves_to(square: &str, fen: &str) -> usize {
        let (position, mut rng) = (Position::from_fen(fen, Variant::Standard).unwrap(), random::stream(1, 0));
        let moves = (0..1000).map(|_| plausible_move(&position, &mut rng).unwrap());
        moves.filter(|mv| mv.to() == square.parse().unwrap()).count()
    }

    #[test]
    fn the_largest_gain_is_mostly_taken_and_a_piece_is_seldom_given_away() {
        assert!((820..920).contains(&moves_to("b5", "7k/8/8/1r1n4/2P5/8/8/K7 w - -")));
        // By chance alone, one move in five would put the knight before the pawn.
        assert!(moves_to("b3", "7k/8/8/8/2p5/8/8/N6K w - -") < 10);
    }

    #[test]
    fn a_walk_ends_at_its_length_or_with_the_game() {
        let rng = &mut random::stream(1, 0);
        assert_eq!(positions(&Position::default(), rng).count(), POSITIONS);
        let mated = Position::from_fen("R6k/8/7K/8/8/8/8/8 b - -", Variant::Standard).unwrap();
        assert_eq!(positions(&mated, rng).count(), 0);
    }
}
