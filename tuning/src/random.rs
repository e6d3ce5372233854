//! Seeded generators, whose streams are the same on every machine.

use ferz::chess::Position;
use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};

pub type Generator = Xoshiro256PlusPlus;

/// One of a seed's independent streams. A job that gives each of its parts a stream can resume at any part.
pub fn stream(seed: u64, number: u64) -> Generator {
    Generator::seed_from_u64(Generator::seed_from_u64(seed).next_u64() ^ number)
}

/// Random games take the kings and the number of pieces through the buckets.
pub fn positions() -> Vec<Position> {
    const GAMES: usize = 20;
    const PLIES: usize = 200;
    let mut rng = stream(0, 0);
    let mut positions = Vec::new();
    for _ in 0..GAMES {
        let next = |position: &Position| position.play(*position.legal_moves().choose(&mut rng)?).ok();
        positions.extend(std::iter::successors(Some(Position::default()), next).take(PLIES));
    }
    positions
}
