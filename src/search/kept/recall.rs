//! Reading findings: those that hold in a position, revised by what later searches have found beyond it.

use std::sync::{PoisonError, atomic::Ordering::Relaxed};

use super::{Kept, Known, LEAST_DEPTH_ALONG_LINE, Trust};
use crate::{
    chess::Move,
    findings::{Conditions, Finding},
    search::{
        MAX_PLY, params, score,
        state::{path::Path, table::Entry},
    },
};

/// Up to this fifty-move count, an estimate is much the same at any other such count.
const EARLY_COUNT: u8 = 30;
/// A best move whose score falls by more than this, about half a pawn, may no longer be the best.
const TOLERATED_FALL: i32 = 100;
/// A shallower search shows another move to be better only by this margin, and from this depth.
const CONVINCING_GAIN: i32 = 40;
const CONVINCING_DEPTH: i32 = 12;
/// How far from the root findings are revised: always, and while the search has revisions left.
const ALWAYS_REVISED_PLIES: usize = 2;
const REVISED_PLIES: usize = 32;

impl Kept {
    /// The best line known from the end of the path.
    pub fn best_line(&self, path: &mut Path) -> Option<Known> {
        fit(self.recall(path)?, path)
    }

    /// The best move that leads to a position known well enough to answer a search of this depth.
    pub fn best_known_move(&self, path: &mut Path, depth: i32) -> Option<Known> {
        let moves = self.moves_to_findings(path).into_iter();
        let lines = moves.filter_map(|mv| fit(self.recall_after(path, mv)?, path));
        lines
            .filter(|line| line.is_sound() && (line.depth >= depth || score::is_win(line.score)))
            .max_by_key(|line| line.score)
    }

    /// The best lines of a search for `count` or more, unless one of them is outdated.
    pub fn best_lines(&self, path: &mut Path, count: usize) -> Option<Vec<Known>> {
        let sets = self.holding(path).into_iter().filter(|finding| finding.lines.len() >= count);
        let revised = |finding: Finding| {
            let lines = (0..count).map(|index| {
                let mut line = self.line_of(&finding, index, path)?;
                let first = line.moves[0];
                // The set has only the greatest selective depth. A line's own was kept after its move.
                if let Some(own) = self.recall_after(path, first).filter(|own| own.serial == line.serial) {
                    line.selective_depth = own.selective_depth;
                }
                fit(self.revise(line, &[first], path), path).filter(|line| line.trust != Trust::Outdated)
            });
            let mut lines = lines.collect::<Option<Vec<_>>>()?;
            lines.sort_by_key(|line| -line.score);
            Some(lines)
        };
        sets.filter_map(revised).max_by_key(|lines| lines.iter().map(Known::rank).min())
    }

    /// What is known of the position, whatever line leads to it.
    pub(super) fn recall(&self, path: &mut Path) -> Option<Known> {
        if !self.filter.may_hold(path.position().key()) {
            return None;
        }
        let conditions = self.conditions(path);
        let key = (path.position().key(), conditions.draws, conditions.halfmove_clock);
        let recalled = || self.recalled.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = recalled().get(&key) {
            return Some(known.clone());
        }
        let findings = self.holding(path).into_iter().filter(|finding| finding.lines.len() == 1);
        let lines = findings.filter_map(|finding| {
            let line = self.line_of(&finding, 0, path)?;
            let may_revise = path.ply() <= ALWAYS_REVISED_PLIES
                || path.ply() <= REVISED_PLIES && self.revisions_left.fetch_sub(1, Relaxed) > 0;
            let moves = if may_revise { self.moves_to_findings(path) } else { Vec::new() };
            Some(self.revise(line, &moves, path))
        });
        let known = lines.max_by_key(|line| (line.rank(), line.serial))?;
        self.suggest(&known, path);
        recalled().insert(key, known.clone());
        Some(known)
    }

    fn recall_after(&self, path: &mut Path, mv: Move) -> Option<Known> {
        path.make(mv);
        let next = if path.ply() < MAX_PLY && !path.is_draw() { self.recall(path) } else { None };
        path.unmake();
        next.map(|next| next.before(mv))
    }

    fn moves_to_findings(&self, path: &Path) -> Vec<Move> {
        let mut moves = path.position().legal_moves();
        moves.retain(|&mv| self.filter.may_hold(path.position().after(mv).key()));
        moves
    }

    fn holding(&self, path: &Path) -> Vec<Finding> {
        let conditions = self.conditions(path);
        let mut findings = self.findings.get(path.position().key());
        findings.retain(|finding| finding.serial != self.serial && holds(finding, conditions));
        findings
    }

    fn line_of(&self, finding: &Finding, index: usize, path: &Path) -> Option<Known> {
        let (score, moves) = &finding.lines[index];
        let score = i32::from(*score);
        let is_usable = path.position().is_legal(*moves.first()?) && !self.yields_to_tables(path, score);
        let is_sound = finding.conditions.network == self.request.network || score::is_decisive(score);
        is_usable.then(|| Known {
            score,
            moves: moves.clone(),
            depth: finding.depth.into(),
            selective_depth: finding.selective_depth.into(),
            trust: if is_sound { Trust::Sound } else { Trust::OtherNetwork },
            serial: finding.serial,
        })
    }

    /// Minimax over findings: backs up what later searches have found after these moves.
    fn revise(&self, old: Known, moves: &[Move], path: &mut Path) -> Known {
        if old.trust == Trust::OtherNetwork || score::is_loss(old.score) {
            return old;
        }
        let mut best = old.clone();
        let (own, others): (Vec<_>, Vec<_>) = moves.iter().partition(|&&mv| mv == old.moves[0]);
        for mv in own.into_iter().chain(others) {
            let Some(new) = self.recall_after(path, mv) else { continue };
            let is_news = new.serial > old.serial && new.trust != Trust::OtherNetwork;
            if !is_news || old.is_proof() && !(new.is_proof() && new.score > best.score) {
                continue;
            }
            let is_as_deep = new.is_proof() || new.depth >= old.depth;
            if mv == old.moves[0] {
                // Where the old line was kept after its move, a shallower one has replaced it only for a reason.
                if is_as_deep || old.depth > LEAST_DEPTH_ALONG_LINE && old.moves.len() > 1 {
                    best = Known { depth: if is_as_deep { old.depth } else { new.depth }, ..new };
                }
            } else if is_as_deep && new.score > best.score
                || new.depth >= CONVINCING_DEPTH.min(old.depth / 2)
                    && new.score > best.score + CONVINCING_GAIN
            {
                best = Known { depth: old.depth.min(new.depth), ..new };
            }
        }
        if best.score < old.score - TOLERATED_FALL {
            best.trust = Trust::Outdated;
        }
        best
    }

    /// Has the search try the line's move first. The table's own move gives way only if it may be refuted.
    fn suggest(&self, known: &Known, path: &Path) {
        let entry = self.table.probe(path.table_key()).unwrap_or(Entry::MISSING);
        if entry.mv.is_none() || known.trust == Trust::Outdated {
            self.table.store(path.table_key(), Entry { mv: Some(known.moves[0]), ..entry });
        }
    }
}

/// Whether a finding is true under these conditions too.
fn holds(finding: &Finding, now: Conditions) -> bool {
    let (then, count) = (finding.conditions.halfmove_clock, now.halfmove_clock);
    let later = then.max(count);
    let holds_at_count = |&(score, _): &(i16, Vec<Move>)| {
        if score::is_decisive(score.into()) {
            count <= then || score::from_table(score.into(), 0, count.into()).is_some()
        } else {
            let reach = i32::from(later) + i32::from(finding.selective_depth);
            count == then || later <= EARLY_COUNT && reach <= params::fifty_move_late()
        }
    };
    finding.conditions.draws == now.draws && finding.lines.iter().all(holds_at_count)
}

/// The line as a sequel of the path. A draw on the way ends it, and refutes any other score.
fn fit(mut line: Known, path: &mut Path) -> Option<Known> {
    let start = path.ply();
    if start + score::plies_to_result(line.score) > MAX_PLY {
        return None;
    }
    let mut is_drawn = false;
    for &mv in line.moves.iter().take(MAX_PLY - start) {
        if is_drawn || !path.position().is_legal(mv) {
            break;
        }
        path.make(mv);
        // A line back to the root would only repeat what was once thought of the root.
        is_drawn = path.is_draw() || start > 0 && path.is_back_at_root();
    }
    line.moves.truncate(path.ply() - start);
    line.moves.iter().for_each(|_| path.unmake());
    (!line.moves.is_empty() && (!is_drawn || score::is_draw(line.score))).then_some(line)
}
