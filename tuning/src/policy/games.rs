//! Self-play in which the searches sample their nodes.

use anyhow::Result;
use ferz::{
    chess::{Game, Position, Status, Variant},
    engine::{Engine, Limits},
    internals::Sample,
};
use rayon::prelude::*;

use crate::{
    label::{MAX_REVERSIBLE_PLIES, Starts},
    progress, random,
};

const ENDINGS_PERCENT: u32 = 15;
/// In the network's units. A game ends beyond this.
const DECIDED_VALUE: i32 = 1200;

/// The samples of each game, which depend only on the seed and the game's number.
pub fn play(games: u32, nodes: u32, seed: u64) -> Result<Vec<Vec<Sample>>> {
    let (starts, bar) = (Starts::new(ENDINGS_PERCENT, 2..=5), progress::bar(games.into(), "games"));
    let play = |number: u32| {
        let start = starts.pick(Variant::Chess960, &mut random::stream(seed, number.into()));
        play_game(start, nodes).inspect(|_| bar.inc(1))
    };
    (0..games).into_par_iter().map(play).collect()
}

fn play_game(start: Position, nodes: u32) -> Result<Vec<Sample>> {
    let (mut engine, mut limits, mut game) = (Engine::new()?, Limits::default(), Game::new(start));
    engine.options_mut().keeps_analysis = false;
    // The first call turns the sampling on.
    engine.samples();
    limits.nodes = Some(nodes.into());
    while game.status() == Status::Ongoing && game.position().halfmove_clock() < MAX_REVERSIBLE_PLIES {
        let analysis = engine.search(&game, &limits);
        match analysis.best_move() {
            Some(mv) if analysis.lines[0].value().abs() < DECIDED_VALUE => game.play(mv)?,
            _ => break,
        }
    }
    Ok(std::mem::take(engine.samples()))
}
