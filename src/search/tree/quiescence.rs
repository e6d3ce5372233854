//! Quiescence search: past the nominal depth, captures are played out until the position is quiet.

use super::{
    node::Node,
    searcher::{Searched, Searcher},
};
use crate::{
    chess::Move,
    search::{
        Bound,
        eval::endgame,
        order::{checks::checks_directly, exchange, picker::Picker},
        params, score,
    },
    simd::Isa,
};

impl<I: Isa> Searcher<'_, I> {
    pub fn quiescence<const IS_PV: bool>(&mut self, alpha: i32, beta: i32) -> Searched {
        self.isa.enter(
            #[inline(always)]
            move || self.visit_quiescent::<IS_PV>(Node::new(alpha, beta, 0, false)),
        )
    }

    #[inline(always)]
    fn visit_quiescent<const IS_PV: bool>(&mut self, mut node: Node) -> Searched {
        if let Some(score) = self.settle_by_rules::<IS_PV>(&mut node) {
            return Ok(score);
        }
        self.probe_table::<IS_PV>(&mut node);
        if !IS_PV && self.is_table_cutoff(&node) {
            return Ok(node.entry.score);
        }

        // Stand pat: unless the mover is in check, some quiet move surely keeps the evaluation.
        self.evaluate(&mut node);
        if !node.in_check {
            if node.estimate >= node.beta {
                let score = score::soften(node.estimate, node.beta);
                if node.entry.bound.is_none() {
                    self.store(&node, score, Bound::Lower, None, 0);
                }
                return Ok(score);
            }
            if let Some(mv) = self.mate_at_horizon(&node) {
                if IS_PV {
                    self.variations[self.path.ply()].push(mv);
                }
                return Ok(score::mate_in(self.ply() + 1));
            }
            node.best_score = node.best_score.max(node.estimate);
            node.alpha = node.alpha.max(node.estimate);
        } else {
            self.raise_floor(&mut node);
        }

        node.context = self.context();
        let mut picker = Picker::all(self.legal_table_move(&node));
        loop {
            // In check, every evasion is tried until one reaches the floor.
            if node.best_score >= node.floor {
                picker.only_noisy_reaching(params::quiescence_exchange_threshold());
            }
            let Some(mv) = self.next_move(&mut picker, &node.context) else {
                break;
            };
            node.move_count += 1;
            self.prefetch_after(mv);
            if !node.in_check && (self.overlooks(mv) || self.prune_capture(&mut node, mv)) {
                continue;
            }
            self.make(&node, mv)?;
            let score = -self.quiescence::<IS_PV>(-node.beta, -node.alpha)?;
            self.unmake();
            if node.record(mv, score) && IS_PV {
                self.extend_variation(mv);
            }
            if score >= node.beta {
                break;
            }
        }

        if node.best_score == -score::INFINITY {
            return Ok(score::mated_in(self.ply()));
        }
        let bound = if node.best_score >= node.beta { Bound::Lower } else { Bound::Upper };
        if bound == Bound::Lower {
            node.best_score = score::soften(node.best_score, node.beta);
        }
        self.store(&node, node.best_score, bound, node.best_move, 0);
        Ok(node.best_score)
    }

    /// Delta pruning: skips captures that cannot lift the evaluation to alpha, at once or after the exchange, and late ones.
    /// Recaptures, promotions, checks and captures into a known ending are always tried.
    #[inline(always)]
    fn prune_capture(&self, node: &mut Node, mv: Move) -> bool {
        let position = self.position();
        let is_recapture = self.ancestor(1).mv.is_some_and(|last| last.to() == mv.to());
        if is_recapture
            || mv.promotion().is_some()
            || checks_directly(position, mv)
            || endgame::may_follow_capture(position)
        {
            return false;
        }
        // The network values a piece at more than its exchange value.
        let gain = params::quiescence_gain_weight() * exchange::gain(position, mv);
        let hope = node.static_eval + params::quiescence_futility_margin() + gain;
        if hope <= node.alpha {
            node.best_score = node.best_score.max(hope);
        }
        let needed = (node.alpha - node.static_eval - params::quiescence_exchange_margin()) * 3 / 4;
        hope <= node.alpha
            || node.move_count > params::quiescence_move_limit()
            || !exchange::reaches(position, node.context.threats, mv, needed)
    }
}
