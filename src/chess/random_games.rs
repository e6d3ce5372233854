//! Seeded random games for tests: standard, Chess960 and double Chess960 in turn.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};

use super::{Game, Position};

pub fn games(count: u64) -> impl Iterator<Item = Game> {
    (0..count).map(|seed| {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (white, black) = (rng.random_range(0..960), rng.random_range(0..960));
        let starts =
            [Position::default(), Position::chess960(white, white), Position::chess960(white, black)];
        let mut game = Game::new(starts[seed as usize % 3]);
        for _ in 0..200 {
            let moves = game.position().legal_moves();
            // Chance alone would seldom play the special moves.
            let special = moves.iter().find(|mv| (mv.is_castling() || mv.is_en_passant()) && rng.random());
            let Some(&mv) = special.or(moves.choose(&mut rng)) else { break };
            game.play(mv).unwrap();
        }
        game
    })
}

pub fn positions(game_count: u64) -> impl Iterator<Item = Position> {
    games(game_count).flat_map(|game| game.positions().to_vec())
}
