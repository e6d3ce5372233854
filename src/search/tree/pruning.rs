//! Giving up early on a node, or on a move, that is very unlikely to matter.
//!
//! A rule that ends a node goes in `prune_node`, and one that skips a move in `prune_move`. Those of the quiescence
//! search are in `quiescence`. A rule's numbers go in `params`.

use super::{
    node::{NON_PV, Node},
    reduction::{Candidate, PLY},
    searcher::{Searched, Searcher},
};
use crate::{
    chess::{Move, PieceKind, Position},
    search::{
        Bound,
        eval::{endgame, fifty_moves, stalemate},
        order::{checks::checks_directly, exchange, picker::Picker},
        params, score,
    },
    simd::Isa,
};

impl<I: Isa> Searcher<'_, I> {
    /// A score that ends a non-PV node before its moves are searched. These are guesses, so none applies when
    /// a proven result is at stake, and all but the first need an evaluation, which a side in check has not.
    #[inline(always)]
    pub fn prune_node(&mut self, node: &Node) -> Searched<Option<i32>> {
        if node.excluded.is_some() || score::is_decisive(node.beta) || self.may_lose_lead_to_count(node) {
            return Ok(None);
        }
        if let Some(score) = table_probcut(node) {
            return Ok(Some(score));
        }
        if node.in_check || self.is_cornered(node) {
            return Ok(None);
        }
        if let Some(score) = reverse_futility(node) {
            return Ok(Some(score));
        }
        if let Some(score) = self.razor(node)? {
            return Ok(Some(score));
        }
        if let Some(score) = self.null_move(node)? {
            return Ok(Some(score));
        }
        self.probcut(node)
    }

    /// Razoring: far below alpha only a capture could help, so quiescence may confirm the fail low.
    #[inline(always)]
    fn razor(&mut self, node: &Node) -> Searched<Option<i32>> {
        let is_hopeless = node.estimate + params::razor_margin_per_ply() * node.depth < node.alpha;
        // With a won game, what beats alpha is often a quiet mate.
        if node.depth > params::razor_depth() || !is_hopeless || node.alpha > params::razor_alpha_cap() {
            return Ok(None);
        }
        if self.may_be_saved_by_count(node) || self.is_desperate(node) {
            return Ok(None);
        }
        let score = self.quiescence::<NON_PV>(node.alpha, node.beta)?;
        Ok((score <= node.alpha).then_some(score))
    }

    /// Null move pruning: if the mover could pass and still reach beta, some real move will. That fails
    /// in zugzwang, so the mover needs more than pawns, and a deep cutoff is verified by a search with no passes.
    #[inline(always)]
    fn null_move(&mut self, node: &Node) -> Searched<Option<i32>> {
        let surplus_needed = params::null_move_surplus() - params::null_move_surplus_per_ply() * node.depth;
        if !node.is_cut
            || node.depth < params::null_move_depth()
            || node.estimate < node.beta
            || node.static_eval < node.beta + surplus_needed
            // A capture that is known to be good will cut off as cheaply.
            || node.entry.is_lower_bound() && node.entry.mv.is_some_and(Move::is_noisy)
            || self.ancestor(1).mv.is_none()
            || self.ply() < self.null_move_from_ply
            || !has_non_pawn_material(self.position())
        {
            return Ok(None);
        }
        let depth = node.depth - null_move_reduction(node.depth, node.estimate - node.beta);
        self.pass();
        let score = -self.search::<NON_PV>(-node.beta, -node.alpha, depth, false)?;
        self.unpass();
        if score < node.beta {
            return Ok(None);
        }
        if node.depth >= params::null_move_verify_depth() && self.null_move_from_ply == 0 {
            self.null_move_from_ply =
                self.ply() + (depth.max(1) * params::null_move_verify_percent() / 100 + 1) as usize;
            let verified = self.search::<NON_PV>(node.alpha, node.beta, depth, false)?;
            self.null_move_from_ply = 0;
            if verified < node.beta {
                return Ok(None);
            }
        }
        // A mate found after a pass is not proven.
        Ok(Some(if score::is_win(score) { node.beta } else { score }))
    }

    /// ProbCut: a capture that beats beta by a wide margin at a shallow depth will beat beta at the full one.
    #[inline(always)]
    fn probcut(&mut self, node: &Node) -> Searched<Option<i32>> {
        let raised =
            node.beta + params::probcut_margin() - params::probcut_improving() * i32::from(node.improving);
        let table_denies_it = node.entry.bound.is_some() && node.entry.score < raised;
        if node.depth < params::probcut_depth() || table_denies_it || score::is_decisive(raised) {
            return Ok(None);
        }
        let (context, depth) = (self.context(), node.depth - params::probcut_reduction());
        let mut picker = Picker::all(self.legal_table_move(node));
        picker.only_noisy_reaching(raised - node.static_eval);
        while let Some(mv) = self.next_move(&mut picker, &context) {
            self.prefetch_after(mv);
            self.make(node, mv)?;
            let mut score = -self.quiescence::<NON_PV>(-raised, 1 - raised)?;
            if score >= raised {
                score = -self.search::<NON_PV>(-raised, 1 - raised, depth, !node.is_cut)?;
            }
            self.unmake();
            if score >= raised {
                self.store(node, score, Bound::Lower, Some(mv), depth + 1);
                return Ok(Some(if score::is_decisive(score) {
                    score
                } else {
                    score - (raised - node.beta)
                }));
            }
        }
        Ok(None)
    }

    /// Whether to skip a move, which may also raise the node's best score and drop later moves from the picker.
    /// Never before some move has reached the node's floor, or the search would claim false mates and lose known endings.
    /// Unlike `prune_node`, it also runs at PV nodes, and in check, where the node has no evaluation.
    #[inline(always)]
    pub fn prune_move(&self, node: &mut Node, candidate: &Candidate, picker: &mut Picker) -> bool {
        let (position, mv) = (self.position(), candidate.mv);
        if node.best_score < node.floor || node.move_count == 1 {
            return false;
        }
        if self.overlooks(mv) {
            return true;
        }
        if self.may_be_saved_by_count(node) || fifty_moves::is_late_reset(position, mv) {
            return false;
        }
        let threats = node.context.threats;
        let reduced_depth = (node.depth - 1 - candidate.base_reduction / PLY).max(0);
        // Futility pruning and static exchange evaluation pruning, of captures that lose material.
        if mv.is_noisy() {
            let is_futile = picker.is_at_bad_noisy()
                && futile_score(node, reduced_depth, exchange::gain(position, mv)).is_some()
                && !checks_directly(position, mv);
            let threshold = noisy_exchange_threshold(node.depth, candidate.history);
            return (is_futile || !exchange::reaches(position, threats, mv, threshold))
                && !self.is_desperate(node)
                && !endgame::may_follow_capture(position);
        }
        // A check forces the reply, so only a costly one is skipped.
        if picker.is_at_check() {
            let threshold = -params::exchange_check_per_ply() * node.depth;
            return !exchange::reaches(position, threats, mv, threshold) && !self.is_desperate(node);
        }
        // Late move pruning and futility pruning: a quiet move with poor odds, or one that cannot lift the
        // evaluation to alpha, is seldom best. Those after it rank lower still.
        let is_late = self.log_odds(node, candidate) < least_log_odds(node.depth);
        let hope = candidate.history / params::futility_history_divisor();
        let futile_score = futile_score(node, reduced_depth, hope).filter(|_| !is_late);
        if is_late || futile_score.is_some() {
            node.best_score = node.best_score.max(futile_score.unwrap_or(node.best_score));
            picker.keep_only_checks(self.isa);
            return true;
        }
        // Static exchange evaluation pruning: nor is one that hangs material.
        let threshold = -params::exchange_quiet_per_ply_squared() * reduced_depth * reduced_depth;
        !exchange::reaches(position, threats, mv, threshold)
    }

    /// The logarithm of the odds that a quiet move raises alpha where the earlier ones did not, in hundredths and up to
    /// a constant. The weights follow a logistic regression on nodes whose moves were all searched.
    #[inline(always)]
    fn log_odds(&self, node: &Node, candidate: &Candidate) -> i32 {
        // A side in check has no evaluation, and counts as level and improving.
        let lead = if node.in_check { 0 } else { node.static_eval - node.alpha };
        (candidate.history * params::odds_history_weight() - candidate.lag * params::odds_lag_weight())
            / 16_384
            - self.logarithms.of(node.move_count) * params::odds_lateness_weight() / 32
            + lead.clamp(-params::odds_deficit_cap(), params::odds_lead_cap()) * params::odds_lead_weight()
                / 64
            + params::odds_improving() * i32::from(node.improving | node.in_check)
            + params::odds_cut_node() * i32::from(node.is_cut)
    }

    /// Whether the mover needs more than a draw, which the fifty-move count may bring whatever the evaluation.
    #[inline(always)]
    fn may_lose_lead_to_count(&self, node: &Node) -> bool {
        fifty_moves::is_within_reach(self.position(), node.depth) && node.beta > score::DRAW
    }

    /// Whether the mover would be glad of a draw, and may get it from the fifty-move count.
    #[inline(always)]
    fn may_be_saved_by_count(&self, node: &Node) -> bool {
        fifty_moves::is_within_reach(self.position(), node.depth) && node.alpha < score::DRAW
    }

    /// Whether the mover would be glad of a draw, and may get it by giving pieces away.
    #[inline(always)]
    fn is_desperate(&self, node: &Node) -> bool {
        node.alpha < score::DRAW && stalemate::is_near(self.position())
    }

    /// At limited strength, whether the move is in a blind spot.
    #[inline(always)]
    pub fn overlooks(&self, mv: Move) -> bool {
        self.shared
            .request
            .handicap
            .as_ref()
            .is_some_and(|handicap| handicap.overlooks(mv, self.ancestor(1).mv))
    }
}

/// ProbCut from the table: a shallower search has already beaten beta by a wide margin.
#[inline(always)]
fn table_probcut(node: &Node) -> Option<i32> {
    let (entry, raised) = (&node.entry, node.beta + params::probcut_table_margin());
    let is_proof =
        entry.is_lower_bound() && entry.depth >= (node.depth - params::probcut_table_reduction()).max(1);
    (is_proof && entry.score >= raised && !score::is_decisive(entry.score)).then_some(raised)
}

/// Reverse futility pruning: so far above beta that the opponent will not recover in the depth left.
#[inline(always)]
fn reverse_futility(node: &Node) -> Option<i32> {
    let doubt = node.uncertainty * params::reverse_futility_uncertainty_percent() / 100
        + params::reverse_futility_was_pv() * i32::from(node.was_pv);
    let is_safe = node.estimate - reverse_futility_margin(node.depth, node.improving) - doubt >= node.beta;
    (node.depth <= params::reverse_futility_depth() && is_safe)
        .then(|| score::soften(node.estimate, node.beta))
}

#[inline(always)]
fn reverse_futility_margin(depth: i32, improving: bool) -> i32 {
    let margin = (params::reverse_futility_per_ply() + params::reverse_futility_per_ply_squared() * depth)
        * depth
        - params::reverse_futility_improving() * i32::from(improving);
    margin.max(params::reverse_futility_minimum())
}

#[inline(always)]
fn null_move_reduction(depth: i32, surplus: i32) -> i32 {
    (params::null_move_reduction() + params::null_move_reduction_per_ply() * depth) / PLY
        + (surplus / params::null_move_surplus_divisor()).min(params::null_move_surplus_cap())
}

/// The deeper the node, the more a missed move costs.
#[inline(always)]
fn least_log_odds(depth: i32) -> i32 {
    -params::late_move_log_odds() - params::late_move_log_odds_per_ply() * depth
}

/// The evaluation with `hope` and a margin added, if that still falls short of alpha.
#[inline(always)]
fn futile_score(node: &Node, reduced_depth: i32, hope: i32) -> Option<i32> {
    let most =
        node.static_eval + params::futility_margin() + params::futility_per_ply() * reduced_depth + hope;
    (!node.in_check && reduced_depth <= params::futility_depth() && most <= node.alpha).then_some(most)
}

#[inline(always)]
fn noisy_exchange_threshold(depth: i32, history: i32) -> i32 {
    (-params::exchange_noisy_per_ply() * depth - history / params::exchange_history_divisor()).min(0)
}

#[inline(always)]
fn has_non_pawn_material(position: &Position) -> bool {
    (position.side(position.side_to_move()) & !position.kind(PieceKind::Pawn)).has_several()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn margins_keep_their_sign_and_grow_with_depth() {
        for depth in 1..100 {
            assert!(reverse_futility_margin(depth, true) > 0);
            assert!(reverse_futility_margin(depth + 1, false) > reverse_futility_margin(depth, false));
            assert!(least_log_odds(depth + 1) < least_log_odds(depth));
            assert!(noisy_exchange_threshold(depth, -16_384) <= 0);
            assert!(
                null_move_reduction(depth, 30_000)
                    <= null_move_reduction(depth, 0) + params::null_move_surplus_cap()
            );
        }
    }
}
