//! One game of Ferz against itself, with a teacher's score for some of the positions that its searches evaluate.
//! Those are what the network is asked about in play: most are not quiet, and many no game would reach.

use std::collections::HashSet;

use anyhow::Result;
use ferz::{
    chess::{Color, Game, Position},
    internals::SCORE_SCALE,
};
use rand::{Rng, RngExt};

use super::{
    network_teacher::NetworkTeacher,
    searcher::{MAX_REVERSIBLE_PLIES, Searcher},
};
use crate::{model::sigmoid, record::Record};

/// A game ends after `DECIDED_PLIES` in a row beyond one of these values, taken in turn. A few go on
/// to the end, as a network that never sees won positions cannot finish a game.
const DECIDED_VALUES: [i32; 8] = [700, 700, 700, 900, 900, 1200, 1800, 4000];
const DECIDED_PLIES: u32 = 4;
/// A game ends with this many, so that it fits the memory and its shard.
const MAX_KEPT: usize = 1_000_000;
/// A lopsided position is kept with this share of a level one's chance.
const LEAST_INTEREST: f32 = 0.15;

/// `keep` is the chance that a level position is labelled.
pub fn play(
    teacher: &NetworkTeacher,
    searcher: &mut Searcher,
    start: Position,
    number: u32,
    keep: f32,
    rng: &mut impl Rng,
) -> Result<Vec<Record>> {
    let decided_value = DECIDED_VALUES[number as usize % DECIDED_VALUES.len()];
    let (mut game, mut kept, mut decided_plies) = (Game::new(start), Vec::new(), 0);
    searcher.journal().clear();
    while decided_plies < DECIDED_PLIES && kept.len() < MAX_KEPT && is_worth_playing(&game) {
        let (mv, value) = searcher.explore(&game)?;
        let evaluated = searcher.journal().drain(..);
        kept.extend(evaluated.filter_map(|(position, score)| {
            (rng.random::<f32>() < keep * interest(score) && !position.in_check()).then_some(position)
        }));
        decided_plies = if value.abs() < decided_value { 0 } else { decided_plies + 1 };
        game.play(mv)?;
    }

    kept.sort_by_cached_key(|position| Color::ALL.map(|color| position.king(color)));
    let record = |(position, score): (_, i32)| {
        Record::new(position, score.clamp(-i32::from(i16::MAX), i16::MAX.into()) as i16, 0.5, number)
    };
    let mut seen = HashSet::with_capacity(kept.len());
    let records = kept.iter().zip(teacher.scores(&kept)).map(record);
    Ok(records.filter(|record| seen.insert(record.board())).collect())
}

/// The limit on shuffling ends every other kind of draw soon enough.
fn is_worth_playing(game: &Game) -> bool {
    let position = game.position();
    position.halfmove_clock().min(game.moves().len() as u32) < MAX_REVERSIBLE_PLIES
        && !position.has_insufficient_material()
        && !position.legal_moves().is_empty()
}

/// From 1 for a level position downwards, as the result depends less on the score.
fn interest(score: i32) -> f32 {
    let expected = sigmoid(score as f32 / SCORE_SCALE as f32);
    (4.0 * expected * (1.0 - expected)).max(LEAST_INTEREST)
}
