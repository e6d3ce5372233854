//! Lazy SMP: every thread runs the same search, and they help each other through the transposition table.

use std::{
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    thread,
    time::Duration,
};

use super::{
    Analysis, Bound, Control, Event, Limits, Line, Stats, Table, Worker, clock::Timer, score,
    searcher::Searcher,
};
use crate::{
    chess::{Game, Move},
    simd::{CpuLevel, with_isa},
};

/// Everything that one search is asked to do.
pub struct Request<'a> {
    pub game: &'a Game,
    pub limits: &'a Limits,
    pub control: &'a Control,
    /// How many best lines are wanted.
    pub lines: usize,
    pub move_overhead: Duration,
    pub level: CpuLevel,
}

/// What the threads of one search share.
pub struct Shared<'a> {
    pub request: &'a Request<'a>,
    pub table: &'a Table,
    pub timer: Timer,
    /// Never empty.
    pub root_moves: Vec<Move>,
    pub nodes: AtomicU64,
    threads: u64,
    main_has_finished: AtomicBool,
}

impl Shared<'_> {
    pub fn line_count(&self) -> usize {
        self.request.lines.clamp(1, self.root_moves.len())
    }

    /// How many nodes a thread may search before it looks at the limits again. Zero if none are left.
    pub fn nodes_until_poll(&self, most: u64) -> u64 {
        let left =
            self.request.limits.nodes.map(|limit| limit.max(1).saturating_sub(self.nodes.load(Relaxed)));
        left.map_or(most, |left| left.div_ceil(self.threads).min(most))
    }

    /// Every thread watches the clock, as the main one may be waiting for a core.
    pub fn must_stop(&self) -> bool {
        self.main_has_finished.load(Relaxed)
            || self.request.control.is_stopped()
            || self.timer.is_out_of_time()
    }

    pub fn stats(&self) -> Stats {
        Stats {
            nodes: self.nodes.load(Relaxed),
            elapsed: self.timer.elapsed(),
            hash_permille: self.table.permille_full(),
            tablebase_hits: 0,
        }
    }

    fn run<'a>(&'a self, worker: &'a mut Worker, sink: Option<&'a mut dyn FnMut(Event)>) -> Vec<Line> {
        with_isa!(self.request.level, |isa| Searcher::new(isa, self, worker, sink).deepen())
    }
}

/// Searches on the calling thread with `main`, and on one more thread for each of `helpers`.
pub fn search(
    request: &Request,
    table: &mut Table,
    main: &mut Worker,
    helpers: &mut [Worker],
    sink: &mut dyn FnMut(Event),
) -> Analysis {
    let (position, limits) = (request.game.position(), request.limits);
    let mut root_moves = position.legal_moves();
    if root_moves.is_empty() {
        let value = if position.in_check() { score::mated_in(0) } else { score::DRAW };
        return Analysis {
            lines: vec![Line::new(0, 0, value, Bound::Exact, Vec::new())],
            stats: Stats::default(),
        };
    }
    root_moves.retain(|mv| limits.moves.as_ref().is_none_or(|wanted| wanted.contains(mv)));
    if root_moves.is_empty() {
        return Analysis { lines: Vec::new(), stats: Stats::default() };
    }

    table.begin_search();
    let shared = &Shared {
        request,
        table,
        timer: Timer::new(limits, request.control, request.move_overhead, root_moves.len() == 1),
        root_moves,
        nodes: AtomicU64::new(0),
        threads: 1 + helpers.len() as u64,
        main_has_finished: AtomicBool::new(false),
    };
    let (mut lines, helper_lines) = thread::scope(|scope| {
        // If the system refuses a thread, or time runs out while hundreds start, fewer do the work.
        let spawn =
            |worker| thread::Builder::new().spawn_scoped(scope, move || shared.run(worker, None)).ok();
        let running: Vec<_> =
            helpers.iter_mut().take_while(|_| !shared.must_stop()).map_while(spawn).collect();
        let lines = shared.run(main, Some(&mut |event| sink(event)));
        shared.main_has_finished.store(true, Relaxed);
        let finished = running.into_iter().filter_map(|helper| helper.join().ok()?.into_iter().next());
        (lines, finished.collect::<Vec<_>>())
    });
    if shared.line_count() == 1 && limits.depth.is_none() {
        lines.extend(helper_lines);
        let winner = elect(&lines);
        lines = vec![lines.swap_remove(winner)];
    }
    Analysis { lines, stats: shared.stats() }
}

/// Each thread backs its move by its depth and score (+12 on 8 threads). A proven result overrides the vote:
/// the quickest win, and of losses the quickest too, as only that thread has seen the best attack.
fn elect(lines: &[Line]) -> usize {
    let worst = lines.iter().map(|line| line.value).min().unwrap_or(0);
    let weight = |line: &Line| i64::from(line.depth) * i64::from(line.value - worst + 12);
    let standing = |line: &Line| {
        let proof = if score::is_decisive(line.value) { line.value.abs() } else { 0 };
        let votes: i64 = lines.iter().filter(|other| other.moves[0] == line.moves[0]).map(weight).sum();
        (score::is_win(line.value), proof, votes, line.bound == Bound::Exact, weight(line))
    };
    // Of equals, the last in this order is the main thread's.
    (0..lines.len()).rev().max_by_key(|&thread| standing(&lines[thread])).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Position;

    fn elected(votes: &[(usize, i32, i32)]) -> usize {
        let moves = Position::default().legal_moves();
        let line = |&(mv, depth, value): &(usize, i32, i32)| {
            Line::new(depth, 0, value, Bound::Exact, vec![moves[mv]])
        };
        elect(&votes.iter().map(line).collect::<Vec<_>>())
    }

    #[test]
    fn threads_vote_unless_one_has_a_proof() {
        assert_eq!(elected(&[(0, 10, 30), (1, 10, 30)]), 0);
        assert_eq!(elected(&[(0, 12, 32), (1, 11, 30), (1, 12, 30)]), 2);
        assert_eq!(
            elected(&[(0, 20, 900), (0, 20, 900), (1, 9, score::mate_in(9)), (2, 9, score::mate_in(7))]),
            3
        );
    }
}
