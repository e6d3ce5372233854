//! Writing findings: those of a search's lines that outrank what was known.

use super::{Kept, Known, LEAST_DEPTH_ALONG_LINE, rank};
use crate::{
    chess::Move,
    findings::Finding,
    search::{Bound, Line, score, state::path::Path},
};

impl Kept {
    /// Keeps the root with its best line and, if there are several, with all; and the positions along each.
    pub fn keep(&self, lines: &[Line]) {
        let request = &self.request;
        // A game on a clock cannot wait for a disk. A damaged table may have given wrong answers.
        if request.limits.clock.is_some()
            || request.tablebases.has_failed()
            || lines.iter().any(|line| line.depth == 0)
        {
            return;
        }
        let mut path = Path::new(&request.game, true);
        let (known, mut news) = (self.recall(&mut path), Vec::new());
        // With moves left out, the best line is the root's only if it wins.
        let is_whole = request.has_all_moves();
        for (index, line) in lines.iter().enumerate() {
            // A line that was only recalled has nothing to add along its way either.
            if known.as_ref().is_some_and(|old| {
                old.moves == line.moves && !replaces(old, line.value, depth_of(line), &line.moves)
            }) {
                continue;
            }
            let speaks_for_root = index == 0 && (is_whole || score::is_win(line.value));
            self.keep_along(line, speaks_for_root, &mut path, &mut news);
        }
        if is_whole && lines.len() > 1 && lines.is_sorted_by_key(|line| -line.value) {
            news.extend(self.of_all_lines(lines, &mut path));
        }
        self.findings.add(&news);
    }

    fn keep_along(
        &self,
        line: &Line,
        speaks_for_root: bool,
        path: &mut Path,
        news: &mut Vec<(u64, Finding)>,
    ) {
        let mut score = line.value;
        for (ply, &mv) in line.moves.iter().enumerate() {
            let depth = (depth_of(line) - ply as i32).max(0);
            if ply > 0 && depth < LEAST_DEPTH_ALONG_LINE && !score::is_decisive(score) {
                break;
            }
            let moves = &line.moves[ply..];
            if (ply > 0 || speaks_for_root)
                && !self.yields_to_tables(path, score)
                && self.recall(path).is_none_or(|old| replaces(&old, score, depth, moves))
            {
                let lines = vec![(score as i16, moves.to_vec())];
                news.push(self.finding(path, depth, line.selective_depth.saturating_sub(ply as u32), lines));
            }
            path.make(mv);
            score = -score::to_table(score, 1);
        }
        (0..path.ply()).for_each(|_| path.unmake());
    }

    fn of_all_lines(&self, lines: &[Line], path: &mut Path) -> Option<(u64, Finding)> {
        let depth = lines.iter().map(|line| line.depth).min()? as i32;
        let selective_depth = lines.iter().map(|line| line.selective_depth).max()?;
        let is_news = self.best_lines(path, lines.len()).is_none_or(|old| {
            old.iter().zip(lines).any(|(old, new)| replaces(old, new.value, depth, &new.moves))
        });
        let is_usable = |line: &Line| line.bound == Bound::Exact && !self.yields_to_tables(path, line.value);
        let stored = lines.iter().map(|line| (line.value as i16, line.moves.clone()));
        (is_news && lines.iter().all(is_usable))
            .then(|| self.finding(path, depth, selective_depth, stored.collect()))
    }

    fn finding(
        &self,
        path: &Path,
        depth: i32,
        selective_depth: u32,
        lines: Vec<(i16, Vec<Move>)>,
    ) -> (u64, Finding) {
        let (depth, selective_depth) = (depth.min(255) as u8, selective_depth.min(255) as u8);
        let finding =
            Finding { conditions: self.conditions(path), serial: self.serial, depth, selective_depth, lines };
        (path.position().key(), finding)
    }
}

/// A bound is from an unfinished iteration. A mate without its whole line stays a proof, but should be searched again.
fn depth_of(line: &Line) -> i32 {
    match line.bound {
        Bound::Exact => line.depth as i32,
        _ if score::is_mate(line.value) => 0,
        _ => line.depth as i32 - 1,
    }
}

fn replaces(old: &Known, score: i32, depth: i32, moves: &[Move]) -> bool {
    let (old_rank, new_rank) = (rank(old.score, old.depth), rank(score, depth));
    !old.is_sound()
        || new_rank > old_rank
        || new_rank == old_rank && (score, moves) != (old.score, &old.moves)
}
