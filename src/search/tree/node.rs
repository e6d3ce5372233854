//! The spine of the search: the steps that every position below the root goes through.

use std::ops::ControlFlow::{Break, Continue};

use arrayvec::ArrayVec;

use super::searcher::{Searched, Searcher};
use crate::{
    chess::Move,
    search::{
        Bound, MAX_DEPTH, MAX_PLY,
        eval::stalemate,
        order::{history::Context, picker::Picker},
        params, score,
        state::table::Entry,
    },
    simd::Isa,
};

/// A node of the principal variation, whose exact score is wanted.
pub const PV: bool = true;
/// A node searched with a null window, to learn only which side of it the score is on.
pub const NON_PV: bool = false;

/// What the steps of one node share.
pub struct Node {
    pub alpha: i32,
    pub beta: i32,
    pub depth: i32,
    /// Whether a cutoff is expected.
    pub is_cut: bool,
    /// In a singular search, the move that is left out.
    pub excluded: Option<Move>,
    pub in_check: bool,
    /// The table's knowledge, with its score counted from the root.
    pub entry: Entry,
    pub was_pv: bool,
    /// The network's output.
    pub raw_eval: i32,
    /// The scaled and corrected evaluation; `score::NONE` in check.
    pub static_eval: i32,
    /// The static evaluation, or the table's score where that is a better guess.
    pub estimate: i32,
    /// The size of the correction: a sign that the evaluation is not to be trusted here.
    pub uncertainty: i32,
    /// Whether the static evaluation is above that of the mover's last turn or, among the moves, above beta.
    pub improving: bool,
    pub context: Context,
    pub best_score: i32,
    /// No move is pruned before one has scored this much: more than a loss, or what the ending is known to give.
    pub floor: i32,
    /// The most that the node can be worth, by the tablebases.
    pub ceiling: i32,
    /// The best move that raised alpha.
    pub best_move: Option<Move>,
    /// Moves considered so far, pruned ones included.
    pub move_count: i32,
}

/// Moves that were searched and found wanting. Those past the capacity escape their penalty.
pub type Refuted = ArrayVec<Move, 32>;

impl Node {
    #[inline(always)]
    pub fn new(alpha: i32, beta: i32, depth: i32, is_cut: bool) -> Self {
        Self {
            alpha,
            beta,
            depth,
            is_cut,
            excluded: None,
            in_check: false,
            entry: Entry::MISSING,
            was_pv: false,
            raw_eval: score::NONE,
            static_eval: score::NONE,
            estimate: score::NONE,
            uncertainty: 0,
            improving: false,
            context: Context::default(),
            best_score: -score::INFINITY,
            floor: 1 - score::SLOWEST_WIN,
            ceiling: score::INFINITY,
            best_move: None,
            move_count: 0,
        }
    }

    /// Takes note of a move's score, and says whether it is the new best move.
    #[inline(always)]
    pub fn record(&mut self, mv: Move, score: i32) -> bool {
        self.best_score = self.best_score.max(score);
        let raises_alpha = score > self.alpha;
        if raises_alpha {
            (self.alpha, self.best_move) = (score, Some(mv));
        }
        raises_alpha
    }

    /// A shallow node takes a cutoff from the table only if it is the expected kind. The other is cheap to confirm.
    #[inline(always)]
    fn expects_entry(&self) -> bool {
        self.depth > params::table_surprise_depth()
            || self.is_cut == (self.entry.score >= self.beta)
            || self.is_proved_by_entry()
    }

    /// For an entry that decides the node, whether it does so by a win or a loss.
    #[inline(always)]
    fn is_proved_by_entry(&self) -> bool {
        let score = self.entry.score;
        if score >= self.beta { score::is_win(score) } else { score::is_loss(score) }
    }

    /// Fail-high softening: the shallower a cutoff, the less its margin over beta is to be believed.
    #[inline(always)]
    fn soften_cutoff(&mut self) {
        if self.best_score >= self.beta && !score::is_win(self.best_score) && !score::is_loss(self.beta) {
            self.best_score -= (self.best_score - self.beta) / (self.depth + 1);
        }
    }

    #[inline(always)]
    pub fn bound(&self) -> Bound {
        match self.best_move {
            _ if self.best_score >= self.beta => Bound::Lower,
            Some(_) => Bound::Exact,
            None => Bound::Upper,
        }
    }
}

impl<I: Isa> Searcher<'_, I> {
    /// The score of the position in hand, fail-soft: beyond the window it is only a bound.
    #[inline(always)]
    pub fn search<const IS_PV: bool>(&mut self, alpha: i32, beta: i32, depth: i32, is_cut: bool) -> Searched {
        if self.may_meet_findings::<IS_PV>(depth) {
            return self.search_with_findings::<IS_PV>(alpha, beta, depth, is_cut);
        }
        self.search_afresh::<IS_PV>(alpha, beta, depth, is_cut)
    }

    /// The same, without kept analysis of this position.
    #[inline(always)]
    pub fn search_afresh<const IS_PV: bool>(
        &mut self,
        alpha: i32,
        beta: i32,
        depth: i32,
        is_cut: bool,
    ) -> Searched {
        if depth <= 0 {
            return self.quiescence::<IS_PV>(alpha, beta);
        }
        self.search_without::<IS_PV>(None, alpha, beta, depth, is_cut)
    }

    pub fn search_without<const IS_PV: bool>(
        &mut self,
        excluded: Option<Move>,
        alpha: i32,
        beta: i32,
        depth: i32,
        is_cut: bool,
    ) -> Searched {
        self.isa.enter(
            #[inline(always)]
            move || {
                self.visit::<IS_PV>(Node { excluded, ..Node::new(alpha, beta, depth.min(MAX_DEPTH), is_cut) })
            },
        )
    }

    #[inline(always)]
    fn visit<const IS_PV: bool>(&mut self, mut node: Node) -> Searched {
        if let Some(score) = self.settle_by_rules::<IS_PV>(&mut node) {
            return Ok(score);
        }
        self.probe_table::<IS_PV>(&mut node);
        if !IS_PV && self.is_table_cutoff(&node) && node.expects_entry() {
            self.learn_from_table_cutoff(&node);
            return Ok(node.entry.score);
        }
        if let Some(score) = self.probe_tablebases(&mut node) {
            return Ok(score);
        }

        self.evaluate(&mut node);
        self.frame().static_eval = node.static_eval;
        node.improving = self.is_improving(&node);
        self.learn_from_eval_swing(&node);
        self.reduce_in_hindsight::<IS_PV>(&mut node);
        if !IS_PV && let Some(score) = self.prune_node(&node)? {
            return Ok(score);
        }
        node.reduce_internal_iterative::<IS_PV>();

        self.prepare_moves(&mut node);
        let table_move_extension = match self.singular_search::<IS_PV>(&node)? {
            Continue(plies) => plies,
            Break(score) => return Ok(score),
        };

        let mut picker = Picker::all(node.entry.mv);
        let mut refuted = Refuted::new();
        while let Some(mv) = self.next_move(&mut picker, &node.context) {
            if Some(mv) == node.excluded {
                continue;
            }
            #[cfg(feature = "internals")]
            if !IS_PV && self.samples.is_some() {
                self.survey(&node, mv, &picker)?;
            }
            node.move_count += 1;
            self.prefetch_after(mv);
            let candidate = self.candidate(&node, mv, &picker);
            if self.prune_move(&mut node, &candidate, &mut picker) {
                continue;
            }

            // The search of this move gives the next one's entry time to arrive.
            if let Some(upcoming) = picker.upcoming() {
                self.prefetch_after(upcoming);
            }

            let extension = if Some(mv) == node.entry.mv { table_move_extension } else { 0 };
            let score =
                self.search_move::<IS_PV>(&node, &candidate, node.depth - 1 + extension)?.min(node.ceiling);
            if !node.record(mv, score) {
                let _ = refuted.try_push(mv);
            } else if IS_PV {
                self.extend_variation(mv);
            }
            if score >= node.beta {
                self.frame().cutoffs += 1;
                break;
            }
            if IS_PV && node.best_move == Some(mv) {
                node.reduce_after_new_best();
            }
        }

        if node.move_count == 0 {
            return Ok(self.score_without_moves(&node));
        }
        node.soften_cutoff();
        self.update_histories(&node, &refuted);
        self.update_corrections(&node);
        if node.excluded.is_none() {
            // A fail low here may put the parent's move on the principal variation.
            let is_deep = node.depth >= params::table_inherit_pv_depth();
            node.was_pv |= node.best_move.is_none() && is_deep && self.ancestor(1).was_pv;
            self.store(&node, node.best_score, node.bound(), node.best_move, node.depth);
        }
        Ok(node.best_score)
    }

    /// Ends a node by the rules alone, or narrows its window to what they allow.
    #[inline(always)]
    pub fn settle_by_rules<const IS_PV: bool>(&mut self, node: &mut Node) -> Option<i32> {
        let ply = self.ply();
        if IS_PV {
            self.variations[ply].clear();
            self.selective_depth = self.selective_depth.max(ply);
        }
        if ply >= MAX_PLY || self.path.is_draw() {
            return Some(self.draw_score());
        }
        node.in_check = self.position().in_check();
        if !node.in_check && stalemate::is_on_board(self.position()) {
            return Some(score::DRAW);
        }
        // Upcoming repetition: a mover that can repeat a position has at least a draw.
        if node.alpha < score::DRAW && node.excluded.is_none() && self.path.can_force_repetition() {
            (node.alpha, node.best_score) = (self.draw_score(), self.draw_score());
        }
        // Mate distance pruning: no line from here beats a mate that is already known to be nearer the root.
        node.alpha = node.alpha.max(score::mated_in(ply));
        node.beta = node.beta.min(score::mate_in(ply + 1));
        (node.alpha >= node.beta).then_some(node.alpha)
    }

    /// Draw randomisation: a hair off zero, by chance. Among equal draws the search would otherwise keep to one
    /// line for ever.
    #[inline(always)]
    fn draw_score(&self) -> i32 {
        score::DRAW - 1 + (self.nodes & 2) as i32
    }

    #[inline(always)]
    pub fn probe_table<const IS_PV: bool>(&self, node: &mut Node) {
        if let Some(entry) = self.shared.table.probe(self.path.table_key()) {
            node.entry = match score::from_table(entry.score, self.ply(), self.position().halfmove_clock()) {
                Some(score) => Entry { score, ..entry },
                None => Entry { score: score::NONE, bound: None, ..entry },
            };
        }
        node.was_pv = IS_PV || node.entry.was_pv;
    }

    /// Transposition table cutoff: whether a stored result answers this node. A proof does at any depth.
    #[inline(always)]
    pub fn is_table_cutoff(&self, node: &Node) -> bool {
        node.entry.decides(node.beta)
            & node.excluded.is_none()
            & ((node.entry.depth >= node.depth) | node.is_proved_by_entry())
    }

    /// What only a node that searches moves needs: a legal table move, the histories' context, its floor, and a fresh
    /// count of cutoffs for its grandchildren.
    #[inline(always)]
    pub fn prepare_moves(&mut self, node: &mut Node) {
        node.improving |= !node.in_check && node.static_eval >= node.beta;
        node.entry.mv = self.legal_table_move(node);
        node.context = self.context();
        self.raise_floor(node);
        (self.frame().context, self.frame().was_pv) = (node.context, node.was_pv);
        self.frames.at(self.path.ply() + 2).cutoffs = 0;
    }

    /// Two positions can share a slot and a tag, so a stored move may be another position's.
    #[inline(always)]
    pub fn legal_table_move(&self, node: &Node) -> Option<Move> {
        let mv = node.entry.mv?;
        let position = self.position();
        self.isa
            .enter(
                #[inline(always)]
                move || position.is_legal(mv),
            )
            .then_some(mv)
    }

    /// Stalemate has ended the node before its moves.
    #[inline(always)]
    fn score_without_moves(&self, node: &Node) -> i32 {
        match node.excluded {
            Some(_) => node.alpha,
            None => score::mated_in(self.ply()),
        }
    }

    #[inline(always)]
    pub fn store(&self, node: &Node, score: i32, bound: Bound, mv: Option<Move>, depth: i32) {
        let score = score::to_table(score, self.ply());
        let entry =
            Entry { mv, score, raw_eval: node.raw_eval, depth, bound: Some(bound), was_pv: node.was_pv };
        self.shared.table.store(self.path.table_key(), entry);
    }
}
