//! Iterative deepening: ever deeper searches, each guided by the last, until a limit says enough.

use std::{cmp::Reverse, mem};

use super::{
    Bound, Line, MAX_DEPTH, Score,
    clock::{Trend, Wish},
    params,
    root::Root,
    score::{self, INFINITY},
    tablebase,
    tree::{
        node::Node,
        searcher::{QUIET_PERIOD, Searched, Searcher},
    },
};
use crate::simd::Isa;

impl<I: Isa> Searcher<'_, I> {
    /// The best lines found, best first. There is at least one, however soon the search is cut short.
    ///
    /// The first iteration takes less time than helpers take to wake, and gives a move to play. So they are woken after it.
    pub fn deepen(&mut self, after_first_iteration: &mut dyn FnMut()) -> Vec<Line> {
        let mut root = Root { moves: self.shared.root_moves.clone(), ..Root::default() };
        self.recall_root(&mut root);
        let mut solver = self.solver();
        let mut lines = vec![self.unsearched_line()];
        let (mut stability, mut average_score) = (0, lines[0].value);
        let mut wish = Wish::default();

        let depth_limit = self
            .shared
            .request
            .limits
            .depth
            .map_or(MAX_DEPTH, |depth| depth.clamp(1, MAX_DEPTH as u32) as i32);
        for depth in 1..=depth_limit {
            (self.root_depth, self.selective_depth) = (depth, 0);
            let Ok(deeper) = self.iterate(&mut root, &lines) else {
                lines = self.unfinished_lines(&mut root, lines);
                break;
            };
            let (best_move, best_score) = (deeper[0].moves[0], deeper[0].value);
            stability = if best_move == lines[0].moves[0] { stability + 1 } else { 0 };
            lines = deeper;

            let best_nodes =
                root.moves.iter().find(|root_move| root_move.mv == best_move).map_or(0, |best| best.nodes);
            let node_share = best_nodes as f64 / self.nodes as f64;
            let trend = Trend { node_share, stability, score_drop: average_score - best_score };
            average_score = if score::is_decisive(average_score) {
                best_score
            } else {
                (2 * average_score + best_score) / 3
            };
            self.set_optimism(average_score);
            // At first the best move and score swing too much to plan time by.
            if depth >= params::time_trend_depth() {
                self.shared.timer.follow(&trend, &mut wish);
            }
            if depth == depth_limit && solver.is_none() || self.has_done_enough(&root, &lines) {
                break;
            }
            self.show(&mut root, &lines);
            // The sink may have seen enough.
            if self.shared.request.control.is_stopped() || self.solves(&mut solver, &mut root) {
                break;
            }
            if depth == 1 {
                after_first_iteration();
            }
        }
        self.share_nodes();
        self.batch(&root, &lines, self.sink.is_some())
    }

    /// What is played if not even one move's search completes.
    fn unsearched_line(&mut self) -> Line {
        let mut node = Node::new(-INFINITY, INFINITY, 0, false);
        self.evaluate(&mut node);
        self.line(node.static_eval, Bound::Exact, vec![self.shared.root_moves[0].mv])
    }

    fn iterate(&mut self, root: &mut Root, previous: &[Line]) -> Searched<Vec<Line>> {
        root.moves.iter_mut().for_each(|root_move| root_move.is_taken = false);
        for rank in 0..self.shared.line_count() {
            if rank > 0 && self.shared.timer.elapsed() >= QUIET_PERIOD {
                self.show(root, &self.fill(root.finished.clone(), previous));
            }
            let is_free = |line: &&Line| root.finished.iter().all(|taken| taken.moves[0] != line.moves[0]);
            root.favourite =
                previous.iter().find(is_free).filter(|_| self.root_depth > 1).map(|line| line.moves[0]);
            let line = self.find_line(root, previous.get(rank).unwrap_or(&previous[0]))?;
            root.moves.iter_mut().for_each(|root_move| root_move.is_taken |= root_move.mv == line.moves[0]);
            root.finished.push(line);
            root.finished.sort_by_key(|line| {
                let ranking = self.shared.ranking(line.moves[0]);
                let is_chosen = self.shared.request.chosen == Some(line.moves[0]);
                Reverse((is_chosen, tablebase::shown_value(ranking, line.value), ranking.rank, line.value))
            });
        }
        Ok(mem::take(&mut root.finished))
    }

    /// Among several lines, tablebase results that the search has no mate for come in the order of their distance.
    fn find_line(&mut self, root: &mut Root, previous: &Line) -> Searched<Line> {
        root.by_distance = false;
        let line = self.aspirate(root, previous)?;
        let has_distance = self.shared.ranking(line.moves[0]).distance != 0;
        root.by_distance = self.shared.line_count() > 1 && has_distance && !score::is_mate(line.value);
        if root.by_distance { self.aspirate(root, &line) } else { Ok(line) }
    }

    /// Aspiration windows: search close round the last score, and widen the side that fails.
    fn aspirate(&mut self, root: &mut Root, previous: &Line) -> Searched<Line> {
        let expected = previous.value;
        let mut width =
            params::aspiration_window() + expected * expected / params::aspiration_score_divisor();
        if self.root_depth < params::aspiration_depth() {
            width = 2 * INFINITY;
        }
        let (mut alpha, mut beta) = ((expected - width).max(-INFINITY), (expected + width).min(INFINITY));
        let mut depth = self.root_depth;
        loop {
            let score = self.search_root(root, alpha, beta, depth)?;
            if score <= alpha {
                root.found = None;
                (alpha, beta) = ((score - width).max(-INFINITY), (alpha + beta) / 2 + 1);
                depth = self.root_depth;
                self.show_bound(root, self.line(score, Bound::Upper, previous.moves.clone()));
            } else if let Some(line) = root.found.take_if(|_| score < beta) {
                return Ok(line);
            } else {
                beta = (score + width).min(INFINITY);
                // A move that fails high is confirmed more cheaply, unless a mate needs the depth.
                depth = if score::is_decisive(score) {
                    self.root_depth
                } else {
                    (depth - 1).max(self.root_depth - params::aspiration_reduction_cap()).max(1)
                };
                root.found.clone().into_iter().for_each(|line| self.show_bound(root, line));
            }
            width = (width + width * params::aspiration_growth_percent() / 100).min(2 * INFINITY);
        }
    }

    /// An iteration cut short still counts for the lines that it has finished or, with none, if it has proved a new
    /// move better or a quicker win. A loss is not proven until every move is searched.
    fn unfinished_lines(&self, root: &mut Root, mut previous: Vec<Line>) -> Vec<Line> {
        let is_news = |found: &mut Line| {
            let is_quicker = score::is_win(found.value) && found.value > previous[0].value;
            !score::is_loss(found.value)
                && (self.root_depth == 1 || found.moves[0] != previous[0].moves[0] || is_quicker)
        };
        // Hosts drop a bound, and with it a batch of several lines.
        let is_usable = |found: &Line| found.bound == Bound::Exact || self.shared.line_count() == 1;
        let mut leaders = mem::take(&mut root.finished);
        if leaders.is_empty() {
            leaders.extend(root.found.take_if(is_news).filter(is_usable));
        }
        previous.retain(|line| line.depth > 0 || leaders.is_empty());
        self.fill(leaders, &previous)
    }

    /// Only the main thread decides; the others run until it stops them.
    fn has_done_enough(&self, root: &Root, lines: &[Line]) -> bool {
        let (request, timer) = (&self.shared.request, &self.shared.timer);
        let has_mate = root.kept.first().into_iter().chain(lines.first()).any(|best| match best.score {
            Score::Mate(moves @ 1..) => request.limits.mate >= Some(moves.unsigned_abs()),
            Score::Mate(moves) => request.limits.mated >= Some(moves.unsigned_abs()),
            _ => false,
        });
        let is_tired = request.soft_nodes.is_some_and(|nodes| self.nodes >= nodes);
        self.sink.is_some() && (has_mate || is_tired || timer.has_thought_enough(timer.elapsed()))
    }
}
