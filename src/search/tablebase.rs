//! The tablebases at the root: they rank its moves, or else leave the tree to probe them.

use super::{request::Request, score};
use crate::{
    chess::Move,
    syzygy::{self, Ranking},
};

/// The rankings of the root moves, if the tables cover them, and the most pieces to probe for inside the tree.
pub fn plan(request: &Request, moves: &[Move]) -> (Option<Vec<Ranking>>, u32) {
    let Request { game, options, tablebases, .. } = request;
    let max_pieces = options.syzygy_probe_limit.min(tablebases.max_pieces());
    let is_covered = game.position().occupied().len() <= max_pieces;
    let rankings = is_covered
        .then(|| syzygy::rank_moves(tablebases, game, moves, options.syzygy_fifty_move_rule))
        .flatten();
    // Once distances have secured the result, probes would only hide the way to the mate from the search.
    let is_secured =
        rankings.as_ref().is_some_and(|rankings| rankings.iter().all(|ranking| ranking.result.is_some()));
    (rankings, if is_secured { 0 } else { max_pieces })
}

/// What to show for a root move that the search gave `value`. A mate says more than the tables, an estimate less.
pub fn shown_value(ranking: Ranking, value: i32) -> i32 {
    match ranking.result {
        _ if score::is_mate(value) => value,
        Some(result) => result * (score::TABLEBASE_WIN - ranking.distance.abs()).max(score::SLOWEST_WIN),
        None if ranking.rank * value < 0 => score::DRAW,
        None => value,
    }
}
