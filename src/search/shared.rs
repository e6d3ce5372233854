//! What the threads of one search share.

use std::{
    cmp::Reverse,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
};

use super::{Stats, WdlModel, clock::Timer, kept::Kept, request::Request, state::table::Table, tablebase};
use crate::{chess::Move, syzygy::Ranking};

pub struct Shared {
    pub request: Arc<Request>,
    pub table: Table,
    pub kept: Option<Kept>,
    pub timer: Timer,
    pub wdl_model: WdlModel,
    /// Never empty. The first has the highest priority.
    pub root_moves: Vec<RootMove>,
    /// Nodes with at most this many pieces are probed in the tablebases.
    pub probe_pieces: u32,
    pub counts: Counts,
    threads: u64,
    is_over: AtomicBool,
}

/// All threads write these, so they keep off the cache lines that all threads read.
#[repr(align(128))]
pub struct Counts {
    pub nodes: AtomicU64,
    pub tablebase_hits: AtomicU64,
}

impl Shared {
    pub fn new(request: Request, table: &Table, moves: &[Move], threads: usize) -> Self {
        let (request, is_forced) = (Arc::new(request), moves.len() == 1);
        let timer =
            Timer::new(&request.limits, &request.control, request.options.move_overhead, is_forced, threads);
        let (rankings, probe_pieces) = tablebase::plan(&request, moves);
        let tablebase_hits = rankings.as_ref().map_or(0, Vec::len) as u64;
        let rankings = rankings.unwrap_or_else(|| vec![Ranking::default(); moves.len()]);
        let root_move = |(&mv, ranking)| RootMove {
            mv,
            ranking,
            is_chosen: request.chosen == Some(mv),
            nodes: 0,
            is_taken: false,
            proof: None,
        };
        let mut root_moves: Vec<_> = moves.iter().zip(rankings).map(root_move).collect();
        root_moves.sort_by_key(|root_move| Reverse(root_move.priority(false)));
        Self {
            table: table.clone(),
            kept: Kept::new(&request, table),
            timer,
            wdl_model: WdlModel::of(request.game.position()),
            root_moves,
            probe_pieces,
            counts: Counts { nodes: AtomicU64::new(0), tablebase_hits: AtomicU64::new(tablebase_hits) },
            threads: threads as u64,
            is_over: AtomicBool::new(false),
            request,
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
        let left = self
            .request
            .limits
            .nodes
            .map(|limit| limit.max(1).saturating_sub(self.counts.nodes.load(Relaxed)));
        left.map_or(most, |left| left.div_ceil(self.threads).min(most))
    }

    /// Every thread watches the clock, as the main one may be waiting for a core. The first to see the end tells all.
    pub fn watch_limits(&self) {
        if self.request.control.is_stopped()
            || self.request.tablebases.has_failed()
            || self.timer.is_out_of_time(self.timer.elapsed())
        {
            self.end();
        }
    }

    pub fn end(&self) {
        self.is_over.store(true, Relaxed);
    }

    #[inline(always)]
    pub fn is_over(&self) -> bool {
        self.is_over.load(Relaxed)
    }

    pub fn stats(&self) -> Stats {
        let nodes = self.counts.nodes.load(Relaxed);
        Stats {
            nodes,
            elapsed: self.timer.elapsed(),
            hash_permille: self.table.permille_full(nodes),
            tablebase_hits: self.counts.tablebase_hits.load(Relaxed),
        }
    }
}

/// A move that the search may choose.
#[derive(Clone)]
pub struct RootMove {
    pub mv: Move,
    /// What the tablebases say of it.
    pub ranking: Ranking,
    /// Whether limited strength has chosen it, so that the first line must be about it.
    pub is_chosen: bool,
    /// Nodes spent on it in this search.
    pub nodes: u64,
    /// Whether an earlier line of this iteration already starts with it.
    pub is_taken: bool,
    /// The quickest win or loss that this search has proved for it, with its line.
    pub proof: Option<(i32, Vec<Move>)>,
}

impl RootMove {
    /// Only the moves of the highest priority compete for a line.
    pub fn priority(&self, by_distance: bool) -> (bool, i32, i32) {
        (self.is_chosen, self.ranking.rank, if by_distance { -self.ranking.distance } else { 0 })
    }
}
