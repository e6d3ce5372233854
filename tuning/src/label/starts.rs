//! Where training games start: popular openings, endings and double Chess960, each after a few random moves.

use ferz::chess::{Position, Variant};
use rand::{Rng, RngExt, seq::IndexedRandom};

/// Games from endings are short and have few lines, so they give far less than this share of the positions.
const ENDGAME_PERCENT: u32 = 50;
const CHESS960_PERCENT: u32 = 8;

pub struct Starts {
    openings: Vec<&'static str>,
    endgames: Vec<&'static str>,
}

impl Starts {
    pub fn new() -> Self {
        Self {
            openings: include_str!("../../openings/popular.epd").lines().collect(),
            endgames: include_str!("../../openings/endgames.epd").lines().collect(),
        }
    }

    /// A teacher that knows only standard chess gets openings in place of Chess960.
    pub fn pick(&self, variant: Variant, rng: &mut impl Rng) -> Position {
        let mut position = match rng.random_range(0..100) {
            ..ENDGAME_PERCENT => choose(&self.endgames, rng),
            share if share < ENDGAME_PERCENT + CHESS960_PERCENT && variant == Variant::Chess960 => {
                Position::chess960(rng.random_range(0..960), rng.random_range(0..960))
            }
            _ => choose(&self.openings, rng),
        };
        for _ in 0..rng.random_range(2..=5) {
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
