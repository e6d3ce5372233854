//! One game of Ferz against itself, with a teacher's score for some of the positions that its searches evaluate,
//! and for some on walks away from it. Those are what the network is asked about in play: most are not quiet, and
//! many no game would reach.

use std::collections::HashSet;

use anyhow::Result;
use ferz::{
    chess::{Game, Position},
    internals::SCORE_SCALE,
};
use rand::{Rng, RngExt};

use super::{
    Recipe,
    network_teacher::Scorer,
    searcher::{MAX_REVERSIBLE_PLIES, Searcher},
    walk,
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
/// The chance that a level position of a walk is labelled.
const WALK_KEEP: f32 = 0.3;

/// The records have no scores yet: their positions go to `scorer`.
pub fn play(
    scorer: &mut Scorer,
    searcher: &mut Searcher,
    recipe: &Recipe,
    start: Position,
    number: u32,
    rng: &mut impl Rng,
) -> Result<Vec<Record>> {
    let decided_value = DECIDED_VALUES[number as usize % DECIDED_VALUES.len()];
    let (mut game, mut kept, mut decided_plies) = (Game::new(start), Vec::new(), 0);
    searcher.journal().clear();
    while decided_plies < DECIDED_PLIES && kept.len() < MAX_KEPT && is_worth_playing(&game, recipe) {
        let (mv, value) = searcher.explore(&game)?;
        let evaluated = searcher.journal().drain(..);
        kept.extend(evaluated.filter_map(|(position, score)| {
            (rng.random::<f32>() < recipe.keep * interest(score) && !position.in_check()).then_some(position)
        }));
        for _ in 0..recipe.walks {
            sample_walk(searcher, game.position(), &mut kept, rng);
        }
        decided_plies = if value.abs() < decided_value { 0 } else { decided_plies + 1 };
        game.play(mv)?;
    }

    let (mut seen, mut records) = (HashSet::with_capacity(kept.len()), Vec::with_capacity(kept.len()));
    kept.retain(|position| {
        let record = Record::new(position, 0, 0.5, number);
        seen.insert(record.board()).then(|| records.push(record)).is_some()
    });
    scorer.extend(&kept);
    Ok(records)
}

/// It ends early once it is found to be lopsided.
fn sample_walk(searcher: &mut Searcher, start: &Position, kept: &mut Vec<Position>, rng: &mut impl Rng) {
    // Drawing first spares most evaluations, and the moves after the last position that could be kept.
    let needed_interests = [(); walk::POSITIONS].map(|()| rng.random::<f32>() / WALK_KEEP);
    let length = needed_interests.iter().rposition(|&needed| needed < 1.0).map_or(0, |last| last + 1);
    for (&needed_interest, position) in needed_interests[..length].iter().zip(walk::positions(start, rng)) {
        if needed_interest < 1.0 && !position.in_check() {
            let interest = interest(searcher.evaluate(&position));
            if interest > needed_interest {
                kept.push(position);
            }
            if interest <= LEAST_INTEREST {
                break;
            }
        }
    }
}

/// The limit on shuffling ends every other kind of draw soon enough.
fn is_worth_playing(game: &Game, recipe: &Recipe) -> bool {
    let position = game.position();
    position.halfmove_clock().min(game.moves().len() as u32) < MAX_REVERSIBLE_PLIES
        && recipe.min_pieces.is_none_or(|pieces| position.occupied().len() >= pieces)
        && !position.has_insufficient_material()
        && !position.legal_moves().is_empty()
}

/// From 1 for a level position downwards, as the result depends less on the score.
fn interest(score: i32) -> f32 {
    let expected = sigmoid(score as f32 / SCORE_SCALE as f32);
    (4.0 * expected * (1.0 - expected)).max(LEAST_INTEREST)
}
