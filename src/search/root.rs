//! The root node. It differs from the others in that it prunes nothing and must come back with a line.

use super::{
    Bound, Chances, Event, Line, Score,
    eval::endgame,
    order::picker::Picker,
    score,
    shared::RootMove,
    tablebase,
    tree::{
        node::{Node, PV, Refuted},
        searcher::{QUIET_PERIOD, Searched, Searcher},
    },
};
use crate::{chess::Move, simd::Isa};

/// The search for one line, the best among the root moves not yet taken, and what the search has so far.
#[derive(Default)]
pub struct Root {
    pub moves: Vec<RootMove>,
    /// The move to try first.
    pub favourite: Option<Move>,
    /// The last line that raised alpha. It outlives an abort.
    pub found: Option<Line>,
    /// Whether the tablebases' distances decide even among moves of one rank.
    pub by_distance: bool,
    /// The lines that this iteration has finished, best first.
    pub finished: Vec<Line>,
    /// The lines of an earlier search, which stand until this one outranks them.
    pub kept: Vec<Line>,
    /// The last batch of lines that was reported.
    pub shown: Vec<Line>,
}

impl<I: Isa> Searcher<'_, I> {
    pub fn search_root(&mut self, root: &mut Root, alpha: i32, beta: i32, depth: i32) -> Searched {
        let mut node = Node { in_check: self.position().in_check(), ..Node::new(alpha, beta, depth, false) };
        self.probe_table::<PV>(&mut node);
        node.entry.mv = root.favourite.or(node.entry.mv);
        self.evaluate(&mut node);
        self.frame().static_eval = node.static_eval;
        node.improving = self.is_improving(&node);
        self.prepare_moves(&mut node);

        let taken = root.moves.iter().filter(|root_move| root_move.is_taken).count();
        let open_moves = root.moves.iter().filter(|root_move| !root_move.is_taken);
        let top = open_moves.map(|root_move| root_move.priority(root.by_distance)).max();
        let is_open =
            |root_move: &RootMove| !root_move.is_taken && Some(root_move.priority(root.by_distance)) == top;
        let mut picker = Picker::all(node.entry.mv);
        let mut refuted = Refuted::new();
        while let Some(mv) = self.next_move(&mut picker, &node.context) {
            let Some(root_move) =
                root.moves.iter_mut().find(|root_move| root_move.mv == mv && is_open(root_move))
            else {
                continue;
            };
            node.move_count += 1;
            self.announce(mv, taken as u32 + node.move_count as u32);

            let nodes_before = self.nodes;
            let candidate = self.candidate(&node, mv, &picker);
            let searched = self.search_move::<PV>(&node, &candidate, depth - 1)?;
            root_move.nodes += self.nodes - nodes_before;
            let (score, moves) = self.hold_to_proof(root_move, searched, &node);
            if node.record(mv, score) {
                (root.found, root.favourite) = (Some(self.line(score, node.bound(), moves)), Some(mv));
            } else {
                let _ = refuted.try_push(mv);
            }
            if score >= beta {
                break;
            }
        }

        // With moves left out, the score is not the position's.
        if node.move_count == self.position().count_moves() as i32
            || node.bound() == Bound::Lower && taken == 0
        {
            self.update_histories(&node, &refuted);
            self.update_corrections(&node);
            self.store(&node, node.best_score, node.bound(), node.best_move, depth);
        }
        Ok(node.best_score)
    }

    /// The score and line of a move just searched. A proof stays, though a reduction or a lost table entry may hide
    /// it from a later iteration.
    fn hold_to_proof(&mut self, root_move: &mut RootMove, score: i32, node: &Node) -> (i32, Vec<Move>) {
        let is_exact = node.alpha < score && score < node.beta;
        let is_proof =
            score::is_win(score) && score > node.alpha || score::is_loss(score) && score < node.beta;
        let outranks = |(old, moves): &(i32, Vec<Move>)| {
            let is_fuller = is_exact && (score::is_cut_short(*old, moves) || !score::is_mate(*old));
            score * old.signum() > old.abs() || score == *old && is_fuller
        };
        if let Some(proof) = root_move.proof.as_ref().filter(|proof| !outranks(proof)) {
            return proof.clone();
        }
        let mut moves = Vec::new();
        if score > node.alpha {
            self.extend_variation(root_move.mv);
            moves.extend(self.variations[0].iter().rev());
        } else if is_proof {
            moves.push(root_move.mv);
        }
        if is_proof {
            root_move.proof = Some((score, moves.clone()));
        }
        (score, moves)
    }

    pub fn line(&self, score: i32, bound: Bound, moves: Vec<Move>) -> Line {
        let ranking = self.shared.ranking(moves[0]);
        let shown = tablebase::shown_value(ranking, score);
        let is_known_draw = ranking.result == Some(0)
            || endgame::is_known_draw(&self.shared.request.game.position().after(moves[0]));
        // Hosts hold an exact mate to its whole line.
        let is_cut_short = score::is_cut_short(score, &moves);
        let bound = match bound {
            Bound::Exact if is_cut_short && score > 0 => Bound::Lower,
            Bound::Exact if is_cut_short => Bound::Upper,
            _ => bound,
        };
        let line = Line::new(self.shared.wdl_model, self.root_depth, shown, bound, moves);
        Line {
            value: score,
            selective_depth: line.selective_depth.max(self.selective_depth as u32),
            chances: if is_known_draw && line.score == Score::Centipawns(0) {
                Chances::CERTAIN_DRAW
            } else {
                line.chances
            },
            ..line
        }
    }

    fn announce(&mut self, mv: Move, number: u32) {
        if self.sink.is_some() && self.shared.timer.elapsed() >= QUIET_PERIOD {
            let depth = self.root_depth as u32;
            self.report(|_| Event::CurrentMove { depth, mv, number });
        }
    }
}
