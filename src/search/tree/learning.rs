//! What the histories take from a node's result.

use super::{
    node::{Node, Refuted},
    searcher::Searcher,
};
use crate::{
    chess::Move,
    search::{Bound, order::history, params, score},
    simd::Isa,
};

impl<I: Isa> Searcher<'_, I> {
    /// History heuristic: the best move is tried sooner next time, and those that failed before it later.
    #[inline(always)]
    pub fn update_histories(&mut self, node: &Node, refuted: &Refuted) {
        let position = self.path.position();
        if let Some(best) = node.best_move {
            // A cutoff that the evaluation did not promise, or one by a wide margin, counts as a deeper one.
            let is_surprise = node.static_eval < node.beta
                || node.best_score > node.beta + params::history_surprise_margin();
            let depth = node.depth + i32::from(is_surprise);
            // The first move of a shallow node needs no help, and such nodes would drown the others.
            if !refuted.is_empty() || node.depth > params::history_easy_depth() || best.is_noisy() {
                // The later it came, the further the order was wrong.
                let lateness = (refuted.len() as i32).min(params::history_lateness_cap());
                let bonus = history::bonus(depth) * (params::history_first_sixteenths() + lateness) / 16;
                self.history.update(position, &node.context, best, bonus);
            }
            // A good capture says nothing against the quiet moves. Late moves were not expected to be good,
            // so the third gets the plain penalty, and the later ones less.
            for (place, &mv) in (0..).zip(refuted) {
                if mv.is_noisy() || !best.is_noisy() {
                    let half_place = params::history_penalty_half_place();
                    let penalty = history::penalty(depth) * (half_place + 2) / (half_place + place);
                    self.history.update(position, &node.context, mv, penalty);
                }
            }
        } else if node.excluded.is_none() {
            self.reward_prior_move(node);
        }
    }

    /// Prior countermove bonus: no move answered the opponent's last one, so that was a good move.
    #[inline(always)]
    fn reward_prior_move(&mut self, node: &Node) {
        let parent = *self.ancestor(1);
        let Some(mv) = parent.mv.filter(|mv| !mv.is_noisy()) else { return };
        // The less it was expected, the more there is to learn. Otherwise the parent's own cutoff is reward enough.
        let is_far_below = |eval: i32| node.best_score < eval - params::history_surprise_margin();
        let surprises = i32::from(node.is_cut || node.was_pv)
            + i32::from(parent.move_count > params::history_late_parent())
            + i32::from(!node.in_check && is_far_below(node.static_eval))
            + i32::from(parent.static_eval != score::NONE && is_far_below(-parent.static_eval));
        if surprises > 0 {
            let bonus = surprises * history::bonus(node.depth) * params::history_parent_bonus_percent() / 100;
            self.history.update(self.path.parent(), &parent.context, mv, bonus);
        }
    }

    /// Post-reduction history: a reduced quiet move that survives its second search was ordered too late, and one
    /// that fails it too early.
    #[inline(always)]
    pub fn learn_from_second_search(&mut self, node: &Node, mv: Move, has_survived: bool) {
        if !mv.is_noisy() {
            let bonus = if has_survived { history::bonus(node.depth) } else { history::penalty(node.depth) };
            let bonus = bonus * params::history_second_search_percent() / 100;
            self.history.update_continuations(&node.context, self.ancestor(1).arrival, bonus);
        }
    }

    /// A quiet move that cuts off from the table would have earned a bonus had it been searched,
    /// and the move that it refutes was tried too early.
    #[inline(always)]
    pub fn learn_from_table_cutoff(&mut self, node: &Node) {
        if node.entry.score < node.beta {
            return;
        }
        let parent = *self.ancestor(1);
        if parent.move_count <= params::history_early_parent() && parent.mv.is_some_and(|mv| !mv.is_noisy()) {
            self.history.update_continuations(&parent.context, parent.arrival, history::penalty(node.depth));
        }
        if node.entry.mv.is_some_and(|mv| !mv.is_noisy())
            && let Some(mv) = self.legal_table_move(node)
        {
            let bonus = history::bonus(node.depth) * params::history_table_cutoff_percent() / 100;
            self.history.update(self.path.position(), &self.context(), mv, bonus);
        }
    }

    /// Static evaluation history: a quiet move that lifts the evaluation is probably good, whatever the search finds.
    #[inline(always)]
    pub fn learn_from_eval_swing(&mut self, node: &Node) {
        let Some(swing) = self.eval_swing(node) else { return };
        let parent = *self.ancestor(1);
        if let Some(mv) = parent.mv.filter(|mv| !mv.is_noisy()) {
            let cap = params::history_eval_swing_cap();
            let bonus = (swing * params::history_eval_swing_weight()).clamp(-cap, cap);
            self.history.update_main(!self.position().side_to_move(), &parent.context, mv, bonus);
        }
    }

    /// Correction history: remembers how far the evaluation was off. It is not to blame for a tactic, and a bound
    /// on the wrong side of it says nothing.
    #[inline(always)]
    pub fn update_corrections(&mut self, node: &Node) {
        let error = node.best_score - node.static_eval;
        let is_informative = match node.bound() {
            Bound::Exact => true,
            Bound::Lower => error > 0,
            Bound::Upper => error < 0,
        };
        let is_tactical = node.in_check
            || node.best_move.is_some_and(|mv| mv.is_noisy())
            || score::is_decisive(node.best_score);
        if is_informative && !is_tactical && node.excluded.is_none() {
            self.corrections.update(self.path.position(), self.recent_moves(), error, node.depth);
        }
    }
}
