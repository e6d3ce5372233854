//! Limited strength. Like a weaker player, the search then looks at few positions, misjudges each a little,
//! and has blind spots: moves that it fails to consider. It never picks a move that it knows to be worse.

use std::ops::RangeInclusive;

use crate::chess::{Bitboard, Move, Position, Square};

pub const ELO_RANGE: RangeInclusive<u32> = 600..=2800;
/// The skill level that has no handicap.
pub const FULL_SKILL: u32 = 20;

/// Rating, nodes, noise and blindness. Ratings between two rows are interpolated.
const LEVELS: [(u32, [u32; 3]); 9] = [
    (600, [22, 900, 102]),
    (800, [41, 735, 82]),
    (1000, [64, 660, 73]),
    (1600, [200, 320, 27]),
    (1900, [380, 253, 18]),
    (2100, [1050, 165, 9]),
    (2300, [3000, 105, 4]),
    (2600, [5500, 90, 3]),
    (2800, [16000, 52, 0]),
];

/// Enough at any level to mate a bare king with a queen, which is the first thing that a player learns.
const MATING_NODES: u64 = 1500;
/// From this rating it also knows the other endings, such as king and pawn, or bishop and knight.
const ENDGAME_ELO: u32 = 1800;

#[derive(Clone, Copy)]
pub struct Handicap {
    /// No iteration starts after this many nodes. Counting nodes makes a level the same on every machine.
    pub nodes: u64,
    /// The most that an evaluation is off by.
    noise: u64,
    /// The share of moves overlooked, in 256ths.
    blindness: u64,
    knows_all_endings: bool,
    seed: u64,
}

impl Handicap {
    /// The move that a handicap chooses is then searched without it for this many nodes, for an honest score.
    pub const SCORING_NODES: u64 = 10_000;

    /// Each `seed` has its own misjudgements and blind spots.
    pub fn new(elo: u32, seed: u64) -> Self {
        let elo = elo.clamp(*ELO_RANGE.start(), *ELO_RANGE.end());
        let above = LEVELS.partition_point(|level| level.0 < elo).max(1);
        let ((low_elo, low), (high_elo, high)) = (LEVELS[above - 1], LEVELS[above]);
        let mix = |trait_index: usize| {
            (low[trait_index] * (high_elo - elo) + high[trait_index] * (elo - low_elo)) / (high_elo - low_elo)
        };
        let [nodes, noise, blindness] = [0, 1, 2].map(|index| mix(index).into());
        Self { nodes, noise, blindness, knows_all_endings: elo >= ENDGAME_ELO, seed }
    }

    /// Allows for what even a beginner has been taught: how to open, and how to mate a bare king.
    pub fn at(self, root: &Position) -> Self {
        let us = root.side_to_move();
        if !root.side(!us).has_several() && self.knows_ending(root) {
            return Self { nodes: self.nodes.max(MATING_NODES), blindness: 0, ..self };
        }
        let home = [Square::A1, Square::A2].map(|square| Bitboard::rank(square.relative_to(us).rank()));
        let left_home = u64::from(16 - (root.side(us) & (home[0] | home[1])).len());
        // At first the noise is just enough for variety. It is whole by the middlegame.
        Self { noise: self.noise.min(60 + 2 * left_home.pow(3)), ..self }
    }

    /// Whether it has what knowledge there is of this ending. Every level can mate with a queen or a rook.
    pub fn knows_ending(&self, position: &Position) -> bool {
        self.knows_all_endings || position.straight_sliders().any()
    }

    /// What to add to the position's evaluation. Small errors are the most common.
    pub fn misjudgement(&self, position: &Position) -> i32 {
        let dice = self.roll(position.key());
        let die = |bits: u64| ((bits & 0xFFFF) * self.noise / 0xFFFF) as i32;
        die(dice) - die(dice >> 16)
    }

    /// A move is overlooked throughout a search, wherever it arises. Nobody overlooks a recapture.
    pub fn overlooks(&self, mv: Move, last: Option<Move>) -> bool {
        let is_recapture = last.is_some_and(|last| last.is_capture() && last.to() == mv.to());
        !is_recapture && self.roll(mv.bits().into()) % 256 < self.blindness
    }

    fn roll(&self, subject: u64) -> u64 {
        let product = u128::from(subject ^ self.seed) * 0x9E37_79B9_7F4A_7C15;
        (product >> 64) as u64 ^ product as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_higher_rating_is_never_more_handicapped() {
        let levels: Vec<_> = (0..3200).step_by(25).map(|elo| Handicap::new(elo, 0)).collect();
        assert!(
            levels
                .is_sorted_by(|a, b| a.nodes <= b.nodes && a.noise >= b.noise && a.blindness >= b.blindness)
        );
        assert_eq!((Handicap::new(LEVELS[3].0, 0).nodes, levels[127].blindness), (LEVELS[3].1[0].into(), 0));
    }
}
