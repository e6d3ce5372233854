//! The tablebases' part in a search: they rank the root moves, or else end nodes inside the tree (+3).

use std::sync::atomic::Ordering::Relaxed;

use super::{Bound, Request, node::Node, score, searcher::Searcher};
use crate::{
    chess::Move,
    simd::Isa,
    syzygy::{self, Ranking, Verdict},
};

/// A verdict is stored as if searched this much deeper, so that it outlasts ordinary entries.
const DEPTH_BONUS: i32 = 6;

/// The rankings of the root moves, if the tables cover them, and the most men to probe for inside the tree.
pub fn plan(request: &Request, moves: &[Move]) -> (Option<Vec<Ranking>>, u32) {
    let max_men = request.options.syzygy_probe_limit.min(request.tablebases.max_men());
    let is_covered = request.game.position().occupied().len() <= max_men;
    let rankings = is_covered.then(|| syzygy::rank_moves(request.tablebases, request.game, moves)).flatten();
    // Once distances have secured the result, probes would only hide the way to the mate from the search.
    let is_secured = rankings.as_ref().is_some_and(|rankings| rankings[0].result.is_some());
    (rankings, if is_secured { 0 } else { max_men })
}

impl<I: Isa> Searcher<'_, I> {
    /// A score that ends the node. Verdicts assume a fresh fifty-move count, so only such nodes are probed.
    #[inline(always)]
    pub fn probe_tablebases(&mut self, node: &mut Node) -> Option<i32> {
        let position = self.position();
        let is_covered = position.occupied().len() <= self.shared.probe_men && position.halfmove_clock() == 0;
        if is_covered && node.excluded.is_none() { self.apply_verdict(node) } else { None }
    }

    #[cold]
    fn apply_verdict(&mut self, node: &mut Node) -> Option<i32> {
        let verdict = self.shared.request.tablebases.verdict(self.position())?;
        self.shared.tablebase_hits.fetch_add(1, Relaxed);
        // A win is only a bound, as a search may find the mate.
        let win = score::TABLEBASE_WIN - self.ply() as i32;
        let (score, bound, ends_node) = match verdict {
            Verdict::Win => (win, Bound::Lower, win >= node.beta),
            Verdict::Loss => (-win, Bound::Upper, -win <= node.alpha),
            Verdict::SavedLoss | Verdict::Draw | Verdict::SpoiltWin => (verdict as i32, Bound::Exact, true),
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
