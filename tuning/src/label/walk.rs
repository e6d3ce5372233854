//! Walks of plausible moves away from a game. They stand in for the far end of a deep search, and their positions
//! are less alike than those of a shallow one.

use std::iter::successors;

use ferz::{
    chess::{Move, Position},
    internals::exchange,
};
use rand::{Rng, RngExt, seq::IndexedRandom};

const PLIES: usize = 12;
/// How often material that can be won is taken.
const GREED: f64 = 0.85;
/// A move that loses material is drawn again, up to this many times.
const REDRAWS: usize = 3;

/// The positions from the second move on. The search has seen those after the first.
pub fn positions(start: &Position, rng: &mut impl Rng) -> impl Iterator<Item = Position> {
    let next = |position: &Position| position.play(plausible_move(position, rng)?).ok();
    successors(Some(*start), next).take(1 + PLIES).skip(2)
}

fn plausible_move(position: &Position, rng: &mut impl Rng) -> Option<Move> {
    let moves = position.legal_moves();
    if rng.random_bool(GREED) {
        let winning = moves.iter().filter(|&&mv| mv.is_capture() && exchange::reaches(position, mv, 1));
        if let Some(&capture) = winning.max_by_key(|&&mv| exchange::gain(position, mv)) {
            return Some(capture);
        }
    }
    let mut draw = || moves.choose(rng).copied();
    (0..REDRAWS).filter_map(|_| draw()).find(|&mv| exchange::reaches(position, mv, 0)).or_else(draw)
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
        assert_eq!(positions(&Position::default(), rng).count(), PLIES - 1);
        let mated = Position::from_fen("R6k/8/7K/8/8/8/8/8 b - -", Variant::Standard).unwrap();
        assert_eq!(positions(&mated, rng).count(), 0);
    }
}
