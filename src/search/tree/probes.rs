//! Tablebase probes inside the tree.

use std::sync::atomic::Ordering::Relaxed;

use super::{node::Node, searcher::Searcher};
use crate::{
    search::{Bound, params, request::Request, score},
    simd::Isa,
    syzygy::Wdl,
};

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
        let Request { options, tablebases, .. } = &*self.shared.request;
        let is_largest = self.position().occupied().len() == self.shared.probe_pieces;
        if is_largest && (node.depth as u32) < options.syzygy_probe_depth {
            return None;
        }
        let wdl = tablebases.wdl(self.position())?.under_rule(options.syzygy_fifty_move_rule);
        self.shared.counts.tablebase_hits.fetch_add(1, Relaxed);
        // A win is only a bound, as a search may find the mate.
        let win = score::TABLEBASE_WIN - self.ply() as i32;
        let (score, bound, ends_node) = match wdl {
            Wdl::Win => (win, Bound::Lower, win >= node.beta),
            Wdl::Loss => (-win, Bound::Upper, -win <= node.alpha),
            Wdl::BlessedLoss | Wdl::Draw | Wdl::CursedWin => (wdl as i32, Bound::Exact, true),
        };
        if ends_node {
            // As if searched deeper, so that it outlasts ordinary entries.
            self.store(node, score, bound, None, node.depth + params::tablebase_depth_bonus());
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
