//! Lazy SMP: every thread runs the same search, and they help each other through the transposition table.

use std::{
    cmp::Reverse,
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    thread,
};

use super::{
    Analysis, Bound, Chances, Control, Event, Handicap, Limits, Line, Options, Stats, Table, WdlModel,
    Worker, clock::Timer, root::RootMove, score, searcher::Searcher, tablebase,
};
use crate::{
    chess::{Game, Move, Position},
    memory,
    simd::{CpuLevel, with_isa},
    syzygy::{Ranking, Tablebases},
};

/// Everything that one search is asked to do.
pub struct Request<'a> {
    pub game: &'a Game,
    pub limits: &'a Limits,
    pub control: &'a Control,
    pub options: &'a Options,
    pub tablebases: &'a Tablebases,
    pub handicap: Option<Handicap>,
    /// The move that a search with a handicap has chosen, and that this one is to score.
    pub chosen: Option<Move>,
    /// No iteration starts after this many nodes.
    pub soft_nodes: Option<u64>,
    pub level: CpuLevel,
}

/// What the threads of one search share.
pub struct Shared<'a> {
    pub request: &'a Request<'a>,
    pub table: &'a Table,
    pub timer: Timer,
    pub wdl_model: WdlModel,
    /// Never empty. The first has the highest priority.
    pub root_moves: Vec<RootMove>,
    /// Nodes with at most this many pieces are probed in the tablebases.
    pub probe_pieces: u32,
    pub nodes: AtomicU64,
    pub tablebase_hits: AtomicU64,
    threads: u64,
    main_has_finished: AtomicBool,
}

impl<'a> Shared<'a> {
    fn new(request: &'a Request, table: &'a Table, moves: &[Move], threads: usize) -> Self {
        let timer =
            Timer::new(request.limits, request.control, request.options.move_overhead, moves.len() == 1);
        let (rankings, probe_pieces) = tablebase::plan(request, moves);
        let tablebase_hits = rankings.as_ref().map_or(0, Vec::len) as u64;
        let rankings = rankings.unwrap_or_else(|| vec![Ranking::default(); moves.len()]);
        let root_move = |(&mv, ranking)| RootMove {
            mv,
            ranking,
            is_chosen: request.chosen == Some(mv),
            nodes: 0,
            is_taken: false,
        };
        let mut root_moves: Vec<_> = moves.iter().zip(rankings).map(root_move).collect();
        root_moves.sort_by_key(|root_move| Reverse(root_move.priority(false)));
        Self {
            request,
            table,
            timer,
            wdl_model: WdlModel::of(request.game.position()),
            root_moves,
            probe_pieces,
            nodes: AtomicU64::new(0),
            tablebase_hits: AtomicU64::new(tablebase_hits),
            threads: threads as u64,
            main_has_finished: AtomicBool::new(false),
        }
    }

    pub fn line_count(&self) -> usize {
        self.request.options.multi_pv.clamp(1, self.root_moves.len())
    }

    pub fn ranking(&self, mv: Move) -> Ranking {
        self.root_moves
            .iter()
            .find(|root_move| root_move.mv == mv)
            .map(|root_move| root_move.ranking)
            .unwrap_or_default()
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
            || self.request.tablebases.has_failed()
            || self.timer.is_out_of_time(self.timer.elapsed())
    }

    pub fn stats(&self) -> Stats {
        Stats {
            nodes: self.nodes.load(Relaxed),
            elapsed: self.timer.elapsed(),
            hash_permille: self.table.permille_full(),
            tablebase_hits: self.tablebase_hits.load(Relaxed),
        }
    }

    fn run(&'a self, worker: &'a mut Worker, sink: Option<&'a mut dyn FnMut(Event)>) -> Vec<Line> {
        with_isa!(self.request.level, |isa| Searcher::new(isa, self, worker, sink).deepen())
    }
}

/// Searches on the calling thread with `main`, and on one more thread for each of `helpers`.
/// Helpers that the system refuses a thread are reported and dropped.
pub fn search(
    request: &Request,
    table: &mut Table,
    main: &mut Worker,
    helpers: &mut Vec<Worker>,
    sink: &mut dyn FnMut(Event),
) -> Analysis {
    let (position, limits) = (request.game.position(), request.limits);
    let mut moves = position.legal_moves();
    if moves.is_empty() {
        return Analysis { lines: vec![final_line(position)], stats: Stats::default() };
    }
    moves.retain(|mv| limits.moves.as_ref().is_none_or(|wanted| wanted.contains(mv)));
    if moves.is_empty() {
        return Analysis { lines: Vec::new(), stats: Stats::default() };
    }

    table.begin_search();
    let shared = &Shared::new(request, table, &moves, 1 + helpers.len());
    let wanted = helpers.len();
    let mut granted = memory::threads_that_fit(wanted);
    let (mut lines, helper_lines) = thread::scope(|scope| {
        let mut running = Vec::new();
        // If time runs out while hundreds start, fewer do the work.
        for worker in helpers[..granted].iter_mut().take_while(|_| !shared.must_stop()) {
            let Ok(helper) = thread::Builder::new().spawn_scoped(scope, move || shared.run(worker, None))
            else {
                granted = running.len();
                break;
            };
            running.push(helper);
        }
        if granted < wanted {
            sink(Event::Fault(format!("Threads: the system grants only {} of {}", 1 + granted, 1 + wanted)));
        }
        let lines = shared.run(main, Some(&mut |event| sink(event)));
        shared.main_has_finished.store(true, Relaxed);
        let finished = running.into_iter().filter_map(|helper| helper.join().ok()?.into_iter().next());
        (lines, finished.collect::<Vec<_>>())
    });
    helpers.truncate(granted);
    if shared.line_count() == 1 && limits.depth.is_none() {
        lines.extend(helper_lines);
        let winner = elect(&lines);
        lines = vec![lines.swap_remove(winner)];
    }
    Analysis { lines, stats: shared.stats() }
}

/// The result of a position with no legal move.
fn final_line(position: &Position) -> Line {
    let wdl_model = WdlModel::of(position);
    if position.in_check() {
        return Line::new(wdl_model, 0, score::mated_in(0), Bound::Exact, Vec::new());
    }
    Line { chances: Chances::CERTAIN_DRAW, ..Line::new(wdl_model, 0, score::DRAW, Bound::Exact, Vec::new()) }
}

/// Thread voting: each backs its move by its depth and score. A proven result overrides the vote:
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

    fn elected(votes: &[(usize, i32, i32)]) -> usize {
        let moves = Position::default().legal_moves();
        let line = |&(mv, depth, value): &(usize, i32, i32)| {
            Line::new(WdlModel::of(&Position::default()), depth, value, Bound::Exact, vec![moves[mv]])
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
