//! Where training games start: popular openings, endings and double Chess960, each after a few random moves.

use std::ops::RangeInclusive;

use ferz::chess::{Position, Variant};
use rand::{Rng, RngExt, seq::IndexedRandom};

const CHESS960_PERCENT: u32 = 8;

pub struct Starts {
    openings: Vec<&'static str>,
    endgames: Vec<&'static str>,
    endgame_percent: u32,
    random_plies: RangeInclusive<u32>,
}

impl Starts {
    pub fn new(endgame_percent: u32, random_plies: RangeInclusive<u32>) -> Self {
        Self {
            openings: include_str!("../../openings/popular.epd").lines().collect(),
            endgames: include_str!("../../openings/endgames.epd").lines().collect(),
            endgame_percent,
            random_plies,
        }
    }

    /// A teacher that knows only standard chess gets openings in place of Chess960.
    pub fn pick(&self, variant: Variant, rng: &mut impl Rng) -> Position {
        let mut position = match rng.random_range(0..100) {
            share if share < self.endgame_percent => choose(&self.endgames, rng),
            share if share < self.endgame_percent + CHESS960_PERCENT && variant == Variant::Chess960 => {
                Position::chess960(rng.random_range(0..960), rng.random_range(0..960))
            }
            _ => choose(&self.openings, rng),
        };
        for _ in 0..rng.random_range(self.random_plies.clone()) {
            if let Some(&mv) = position.legal_moves().choose(rng) {
                position = position.play(mv).expect("the move is legal");
            }
        }
        position
    }
}

fn choose(book: &[&str], rng: &mut impl Rng) -> Position {
    let fen = book.choose(rng).expect("the books are not empty");
    Position::from_fen(fen, Variant::Standard).expect("the books hold valid positions")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random;

    #[test]
    fn the_share_of_endings_is_as_asked() {
        let rng = &mut random::stream(1, 0);
        for percent in [0, 30, 100] {
            let starts = Starts::new(percent, 2..=5);
            let picks = (0..1000).map(|_| starts.pick(Variant::Chess960, rng));
            let endings = picks.filter(|start| start.men().count() <= 22).count() as u32;
            assert!(endings.abs_diff(10 * percent) < 50, "{endings} at {percent}%");
        }
    }
}
