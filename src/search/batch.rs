//! The lines that a search shows: for each place the best that is known, from this search or a kept one.
//!
//! Hosts take a batch of lines only if it is whole and all of one depth, and some drop any that is shallower than
//! the last. So a line that is not searched again yet is shown at the depth of the others.

use super::{
    Analysis, Bound, Event, Line,
    kept::{self, Known, Trust},
    root::Root,
    score,
    tree::searcher::{QUIET_PERIOD, Searcher},
};
use crate::simd::Isa;

/// After this many nodes a search keeps each batch that it shows. By time, later searches would vary with the machine.
const BRIEF_SEARCH_NODES: u64 = 100_000;

impl<I: Isa> Searcher<'_, I> {
    /// Shows the kept lines of the root, and notes those that this search will have to outrank.
    pub fn recall_root(&mut self, root: &mut Root) {
        let Some(kept) = self.shared.kept.as_ref().filter(|_| self.shared.request.has_all_moves()) else {
            return;
        };
        let count = self.shared.line_count();
        let best = kept.best_line(&mut self.path).filter(|line| line.trust != Trust::Outdated);
        let all =
            if count > 1 { kept.best_lines(&mut self.path, count).unwrap_or_default() } else { Vec::new() };
        let lines = |is_wanted: fn(&Known) -> bool| {
            let wanted = best.iter().chain(&all).filter(|known| is_wanted(known));
            self.fill(Vec::new(), &wanted.map(|known| self.kept_line(known)).collect::<Vec<_>>())
        };
        root.kept = lines(Known::is_sound);
        if root.kept.len() == count {
            root.shown = self.for_hosts(root.kept.clone(), 0);
            self.report_lines(root.shown.clone());
        } else if let any = lines(|_| true)
            && any.len() == count
        {
            self.report_lines(self.for_hosts(any, 0));
        }
    }

    fn kept_line(&self, known: &Known) -> Line {
        let line = self.line(known.score, Bound::Exact, known.moves.clone());
        let selective_depth = known.selective_depth.max(known.moves.len()) as u32;
        Line { depth: known.depth as u32, selective_depth, ..line }
    }

    /// `leaders`, which are known to be the best, and then the lines of other moves from `others`.
    pub fn fill(&self, mut leaders: Vec<Line>, others: &[Line]) -> Vec<Line> {
        for line in others {
            if leaders.len() < self.shared.line_count()
                && leaders.iter().all(|led| led.moves[0] != line.moves[0])
            {
                leaders.push(line.clone());
            }
        }
        leaders
    }

    /// This search's lines, after those kept ones that outrank them.
    fn best_known(&self, root: &Root, own: &[Line]) -> Vec<Line> {
        let outranks =
            |&(index, kept): &(usize, &Line)| own.get(index).is_none_or(|own| rank(kept) > rank(own));
        let leaders = root.kept.iter().enumerate().take_while(outranks).map(|(_, kept)| kept.clone());
        self.fill(leaders.collect(), own)
    }

    /// Reports the best that is known, if that is news.
    pub fn show(&mut self, root: &mut Root, own: &[Line]) {
        if self.sink.is_none() {
            return;
        }
        let batch = self.batch(root, own, self.nodes >= BRIEF_SEARCH_NODES);
        if batch.len() == self.shared.line_count() && batch != root.shown {
            root.shown.clone_from(&batch);
            self.report_lines(batch);
        }
    }

    /// In a long iteration, reports that the best line's score has left the expected range.
    pub fn show_bound(&mut self, root: &Root, line: Line) {
        // A mate that is shown must stay, and so waits for its line.
        let is_news =
            !score::is_decisive(line.value) && root.kept.first().is_none_or(|kept| rank(&line) >= rank(kept));
        if is_news && self.shared.line_count() == 1 && self.shared.timer.elapsed() >= QUIET_PERIOD {
            self.report_lines(vec![line]);
        }
    }

    /// The best that is known, as hosts take it. If it is to be kept, that is done before they see it.
    pub fn batch(&self, root: &Root, own: &[Line], is_to_keep: bool) -> Vec<Line> {
        let lines = self.best_known(root, own);
        if let Some(kept) = self.shared.kept.as_ref().filter(|_| is_to_keep) {
            kept.keep(&lines);
        }
        self.for_hosts(lines, own[0].depth.max(root.shown.first().map_or(0, |line| line.depth)))
    }

    /// All at one depth, of at least `least`, and none with a better score than a line that is known to be better.
    /// That is for show only: such a score is not the line's own, and must never be kept.
    fn for_hosts(&self, mut lines: Vec<Line>, least: u32) -> Vec<Line> {
        for place in 1..lines.len() {
            let (above, line) = (&lines[place - 1], &lines[place]);
            // The tablebases and a limited strength order moves by more than their scores.
            let is_by_score = self.shared.ranking(above.moves[0]) == self.shared.ranking(line.moves[0])
                && self.shared.request.chosen != Some(above.moves[0]);
            if is_by_score && line.value > above.value {
                let bound = if score::is_decisive(above.value) { Bound::Upper } else { Bound::Exact };
                let capped = self.line(above.value, bound, line.moves.clone());
                lines[place] = Line { depth: line.depth, selective_depth: line.selective_depth, ..capped };
            }
        }
        let depth = lines.iter().map(|line| line.depth).min().unwrap_or(0).max(least).max(1);
        lines.iter_mut().for_each(|line| line.depth = depth);
        lines
    }

    fn report_lines(&mut self, lines: Vec<Line>) {
        self.report(|shared| Event::Iteration(Analysis { lines, stats: shared.stats() }));
    }
}

pub fn rank(line: &Line) -> (i32, i32) {
    kept::rank(line.value, line.depth as i32)
}
