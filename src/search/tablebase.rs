//! The tablebases' part in a search: they rank the root moves, or else end nodes inside the tree.

use std::sync::atomic::Ordering::Relaxed;

use super::{Bound, Request, node::Node, score, searcher::Searcher};
use crate::{
    chess::Move,
    simd::Isa,
    syzygy::{self, Ranking, Wdl},
};

/// A probe's result is stored as if searched this much deeper, so that it outlasts ordinary entries.
const DEPTH_BONUS: i32 = 6;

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

impl<I: Isa> Searcher<'_, I> {
    /// A score that ends the node. WDL tables assume a fresh fifty-move count, so only such nodes are probed.
    #[inline(always)]
    pub fn probe_tablebases(&mut self, node: &mut Node) -> Option<i32> {
        let position = self.position();
        let is_covered =
            position.occupied().len() <= self.shared.probe_pieces && position.halfmove_clock() == 0;
        if is_covered && node.excluded.is_none() { self.apply_wdl(node) } else { None }
    }

    #[cold]
    fn apply_wdl(&mut self, node: &mut Node) -> Option<i32> {
        let Request { options, tablebases, .. } = self.shared.request;
        let is_largest = self.position().occupied().len() == self.shared.probe_pieces;
        if is_largest && (node.depth as u32) < options.syzygy_probe_depth {
            return None;
        }
        let wdl = tablebases.wdl(self.position())?.under_rule(options.syzygy_fifty_move_rule);
        self.shared.tablebase_hits.fetch_add(1, Relaxed);
        // A win is only a bound, as a search may find the mate.
        let win = score::TABLEBASE_WIN - self.ply() as i32;
        let (score, bound, ends_node) = match wdl {
            Wdl::Win => (win, Bound::Lower, win >= node.beta),
            Wdl::Loss => (-win, Bound::Upper, -win <= node.alpha),
            Wdl::BlessedLoss | Wdl::Draw | Wdl::CursedWin => (wdl as i32, Bound::Exact, true),
        };
        if ends_node {
            self.store(node, score, bound, None, node.depth + DEPTH_BONUS);
            return Some(score);
        }
        if bound == Bound::Lower {
            (node.alpha, node.best_score) = (node.alpha.max(score), score);
        } else {
            node.ceiling = score;
        }
        None
    }
}
