//! How deep each move is searched: principal variation search with late move reductions.

use super::{
    node::{NON_PV, Node, PV},
    searcher::{Searched, Searcher},
};
use crate::{
    chess::Move,
    search::{order::picker::Picker, params, score},
    simd::Isa,
};

/// Reductions are counted in fractions of a ply.
pub const PLY: i32 = 1024;

/// A move about to be pruned or searched.
pub struct Candidate {
    pub mv: Move,
    pub history: i32,
    /// For a quiet move, how far it was ranked behind the first.
    pub lag: i32,
    /// The reduction that its lateness and history call for, before the kind of node is considered.
    pub base_reduction: i32,
}

impl Node {
    /// Internal iterative reduction: with no table move the ordering is poor, so search a ply less.
    #[inline(always)]
    pub fn reduce_internal_iterative<const IS_PV: bool>(&mut self) {
        let is_deep = self.depth >= params::internal_iterative_depth();
        if (IS_PV || self.is_cut) && is_deep && self.entry.mv.is_none() && self.excluded.is_none() {
            self.depth -= 1;
        }
    }

    /// Alpha-raise reduction: with one good move in hand, a better one is less likely and less needed.
    #[inline(always)]
    pub fn reduce_after_new_best(&mut self) {
        let depths = params::new_best_reduction_min_depth()..=params::new_best_reduction_depth();
        if depths.contains(&self.depth) && !score::is_decisive(self.alpha) {
            self.depth -= 1;
        }
    }
}

impl<I: Isa> Searcher<'_, I> {
    /// Looks up what both pruning and reductions need to know of a move.
    #[inline(always)]
    pub fn candidate(&self, node: &Node, mv: Move, picker: &Picker) -> Candidate {
        let lateness = self.logarithms.of(node.depth) * self.logarithms.of(node.move_count);
        // Far down the list the order says little, so the last moves are reduced no more than the middle ones.
        let mut reduction = params::reduction_base() + lateness * params::reduction_log_weight() / PLY
            - params::reduction_relief_per_move() * node.move_count;
        let (history, lag) = if mv.is_noisy() {
            reduction -= params::reduction_noisy();
            (self.history.noisy(self.position(), &node.context, mv), 0)
        } else {
            let (piece, lag) = (self.position().moved_piece(mv), picker.lag());
            reduction += lag * params::reduction_lag_weight() / PLY - params::reduction_quiet();
            (self.history.of_quiets(self.position(), &node.context).get(piece, mv.from(), mv.to()), lag)
        };
        Candidate {
            mv,
            history,
            lag,
            base_reduction: reduction - history / params::reduction_history_divisor(),
        }
    }

    /// Principal variation search with late move reductions: only the first move gets the full window. The others
    /// need only be shown no better, which a null window and less depth do cheaply. One that surprises is
    /// searched again.
    #[inline(always)]
    pub fn search_move<const IS_PV: bool>(
        &mut self,
        node: &Node,
        candidate: &Candidate,
        mut depth: i32,
    ) -> Searched {
        let (alpha, is_first) = (node.alpha, node.move_count == 1);
        let child_cutoffs = self.frames.at(self.path.ply() + 1).cutoffs;
        let ply = self.ply();
        self.frame().move_count = node.move_count;
        self.make(node, candidate.mv)?;

        let reduction = reduction::<IS_PV>(node, candidate, self.position().in_check(), child_cutoffs);
        let mut score = alpha + 1;
        if node.depth >= 2 && !is_first {
            // Near the root, a very promising move may even gain a ply. In a PV node each is reduced one less.
            let deepest = depth + i32::from((ply as i32) < self.root_depth);
            let reduced = (depth - reduction / PLY).clamp(1, deepest) + i32::from(IS_PV);
            self.frames.at(ply).reduction = (depth - reduced) * PLY;
            score = -self.search::<NON_PV>(-alpha - 1, -alpha, reduced, true)?;
            self.frames.at(ply).reduction = 0;
            if score > alpha && reduced < depth {
                // Deeper or shallower re-search: how far it beat the best move so far hints at what it deserves.
                let deeper_margin = params::deeper_margin() + params::deeper_margin_per_ply() * depth;
                depth += i32::from(score > node.best_score + deeper_margin);
                depth -= i32::from(score < node.best_score + params::shallower_margin());
            }
            if score > alpha && reduced < depth {
                score = -self.search::<NON_PV>(-alpha - 1, -alpha, depth, !node.is_cut)?;
                self.learn_from_second_search(node, candidate.mv, score > alpha);
            }
        } else if !IS_PV || !is_first {
            // Even an early move loses a ply if much speaks against it, and the table has no word for it.
            let is_unpromising = reduction > params::reduction_early_move() && node.entry.mv.is_none();
            let depth = depth - i32::from(is_unpromising && depth > 1);
            score = -self.search::<NON_PV>(-alpha - 1, -alpha, depth, !node.is_cut)?;
        }
        if IS_PV && score > alpha {
            // The line of a mate in the table is followed to its end, where the horizon would lose it.
            let is_on_mate = node.entry.bound.is_some() && score::is_mate(node.entry.score);
            let depth = depth.max(is_on_mate.into());
            score = -self.search::<PV>(-node.beta, -alpha, depth, false)?;
        }

        self.unmake();
        Ok(score)
    }

    /// Hindsight reduction: the parent reduced this node before seeing its evaluation, which may call for
    /// a ply more or less.
    #[inline(always)]
    pub fn reduce_in_hindsight<const IS_PV: bool>(&self, node: &mut Node) {
        let Some(swing) = self.eval_swing(node) else { return };
        let reduction = self.ancestor(1).reduction;
        if reduction >= params::hindsight_deepen_reduction() && swing > 0 {
            node.depth += 1;
        } else if !IS_PV && reduction > 0 && node.depth >= 2 && swing < -params::hindsight_shallow_swing() {
            node.depth -= 1;
        }
    }
}

/// Late move reductions: how much less to search a move, by all that speaks for and against it.
#[inline(always)]
fn reduction<const IS_PV: bool>(
    node: &Node,
    candidate: &Candidate,
    gives_check: bool,
    child_cutoffs: i32,
) -> i32 {
    let when = |condition: bool, amount: i32| i32::from(condition) * amount;
    candidate.base_reduction
        + when(!IS_PV, params::reduction_non_pv())
        + when(node.is_cut, params::reduction_cut_node())
        + when(node.is_cut && node.entry.mv.is_none(), params::reduction_no_table_move())
        + when(!node.improving, params::reduction_not_improving())
        + when(node.entry.mv.is_some_and(Move::is_noisy), params::reduction_noisy_table_move())
        // Once the game is decided, moves differ little, and it takes depth to see the mate.
        + when(node.alpha.abs() >= params::mating_imbalance(), params::mating_reduction())
        + when(child_cutoffs >= params::reduction_cutoff_count(), params::reduction_many_cutoffs())
        + when(
            IS_PV && node.best_move.is_some() && node.best_move != node.entry.mv,
            params::reduction_alpha_raised(),
        )
        - when(node.was_pv, params::reduction_was_pv())
        - when(node.was_pv && node.entry.depth >= node.depth, params::reduction_deep_entry())
        + when(
            node.was_pv && node.entry.bound.is_some() && node.entry.score <= node.alpha,
            params::reduction_failed_pv(),
        )
        - when(gives_check, params::reduction_check())
        - node.uncertainty * params::reduction_correction_weight()
}
