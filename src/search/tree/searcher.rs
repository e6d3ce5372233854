//! One thread's state during a search, and the bookkeeping around each move that it makes.

use std::{sync::atomic::Ordering::Relaxed, time::Duration};

use arrayvec::ArrayVec;

use super::{logarithms::Logarithms, node::Node};
use crate::{
    chess::{Move, Position},
    findings::Filter,
    nnue::Evaluator,
    search::{
        Event, MAX_PLY,
        eval::correction::Corrections,
        order::{
            history::{Arrival, CONTINUATION_PLIES, Context, Continuation, History},
            picker::Picker,
            policy::Policy,
        },
        score,
        shared::Shared,
        state::path::{PLIES, Path},
        threads::worker::Worker,
    },
    simd::{CAN_PREFETCH, Isa},
};

/// Limits are tested after this many nodes, which is well under a millisecond.
const POLL_INTERVAL: u64 = 1024;
/// A search reports more than its iterations only after this long, to spare fast games the output.
pub const QUIET_PERIOD: Duration = Duration::from_secs(3);

/// A limit was reached. As an error, it keeps an unfinished score from reaching any table.
pub struct Aborted;

pub type Searched<T = i32> = Result<T, Aborted>;

/// What a node leaves for the nodes below it to read.
#[derive(Clone, Copy)]
pub struct Frame {
    /// `score::NONE` in check.
    pub static_eval: i32,
    pub context: Context,
    pub was_pv: bool,
    /// The move being searched; `None` for a pass.
    pub mv: Option<Move>,
    /// Its place in the node's order, from 1.
    pub move_count: i32,
    pub arrival: Arrival,
    /// By how much that move's search is reduced, in 1/1024 plies.
    pub reduction: i32,
    /// Cutoffs at this ply since the grandparent node was entered.
    pub cutoffs: i32,
}

impl Frame {
    #[inline(always)]
    fn continuation_key(&self) -> Continuation {
        Continuation::new(self.arrival, self.mv.is_some_and(Move::is_noisy))
    }
}

/// One frame for each ply. Looking back past the root wraps round to unused, blank frames.
pub struct Frames([Frame; PLIES]);

impl Frames {
    #[inline(always)]
    pub fn at(&mut self, ply: usize) -> &mut Frame {
        &mut self.0[ply % PLIES]
    }

    #[inline(always)]
    pub fn before(&self, ply: usize, distance: usize) -> &Frame {
        &self.0[ply.wrapping_sub(distance) % PLIES]
    }
}

pub struct Searcher<'a, I> {
    pub isa: I,
    pub shared: &'a Shared,
    /// Only the main thread has one.
    pub sink: Option<&'a mut dyn FnMut(Event)>,
    /// Of the positions with kept analysis, if there are any.
    pub filter: Option<&'a Filter>,
    pub history: &'a mut History,
    pub policy: &'a mut Policy,
    #[cfg(feature = "internals")]
    pub samples: Option<&'a mut Vec<super::survey::Sample>>,
    pub corrections: &'a Corrections,
    pub evaluator: &'a mut Evaluator,
    pub logarithms: &'static Logarithms,
    pub path: Path,
    pub frames: Frames,
    /// The principal variation from each ply, last move first.
    pub variations: Vec<ArrayVec<Move, MAX_PLY>>,
    pub root_depth: i32,
    /// The size of the network's output at the root.
    pub root_imbalance: i32,
    /// What the side to move at the root adds to its evaluations, and the other takes from its own.
    pub optimism: i32,
    pub selective_depth: usize,
    /// No null move is tried before this ply while one is being verified.
    pub null_move_from_ply: usize,
    pub nodes: u64,
    nodes_shared: u64,
    next_poll: u64,
    next_progress: Duration,
}

impl<'a, I: Isa> Searcher<'a, I> {
    pub fn new(
        isa: I,
        shared: &'a Shared,
        worker: &'a mut Worker,
        sink: Option<&'a mut dyn FnMut(Event)>,
    ) -> Self {
        let (history, corrections) = (&mut worker.history[0], &worker.team.corrections[0]);
        isa.enter(
            #[inline(always)]
            || history.fade(),
        );
        let game = &shared.request.game;
        worker.evaluator.reset();
        let root_imbalance = worker.evaluator.evaluate_with(isa, game.position()).abs();
        let blank = Frame {
            static_eval: score::NONE,
            context: Context::default(),
            was_pv: false,
            mv: None,
            move_count: 0,
            arrival: Arrival::default(),
            reduction: 0,
            cutoffs: 0,
        };
        Self {
            isa,
            shared,
            sink,
            filter: shared.kept.as_ref().map(|kept| &*kept.filter).filter(|filter| !filter.is_empty()),
            history,
            policy: &mut worker.policy,
            #[cfg(feature = "internals")]
            samples: worker.samples.as_mut(),
            corrections,
            evaluator: &mut worker.evaluator,
            logarithms: Logarithms::get(),
            path: Path::new(game, shared.kept.is_some()),
            frames: Frames([blank; PLIES]),
            variations: (0..=MAX_PLY).map(|_| ArrayVec::new()).collect(),
            root_depth: 0,
            root_imbalance,
            optimism: 0,
            selective_depth: 0,
            null_move_from_ply: 0,
            nodes: 0,
            nodes_shared: 0,
            next_poll: shared.nodes_until_poll(POLL_INTERVAL),
            next_progress: QUIET_PERIOD,
        }
    }

    #[inline(always)]
    pub fn position(&self) -> &Position {
        self.path.position()
    }

    #[inline(always)]
    pub fn ply(&self) -> usize {
        self.path.ply()
    }

    #[inline(always)]
    pub fn frame(&mut self) -> &mut Frame {
        self.frames.at(self.path.ply())
    }

    /// The frame of the node this many plies up.
    #[inline(always)]
    pub fn ancestor(&self, distance: usize) -> &Frame {
        self.frames.before(self.ply(), distance)
    }

    #[inline(always)]
    pub fn context(&self) -> Context {
        let mut earlier = [Continuation::default(); _];
        for (key, distance) in earlier.iter_mut().zip(CONTINUATION_PLIES) {
            *key = self.ancestor(distance).continuation_key();
        }
        Context { threats: self.position().threats(), earlier }
    }

    #[inline(always)]
    pub fn next_move(&mut self, picker: &mut Picker, context: &Context) -> Option<Move> {
        picker.next(self.isa, self.path.position(), self.history, self.policy, context)
    }

    /// Starts to fetch the table's entry for the position after a move. The sooner, the less the probe waits.
    #[inline(always)]
    pub fn prefetch_after(&self, mv: Move) {
        self.shared.table.prefetch(self.path.likely_table_key_after(mv));
    }

    /// This is the only place where a node is counted, and where a search can be aborted.
    #[inline(always)]
    pub fn count_node(&mut self) -> Searched<()> {
        if self.nodes >= self.next_poll || self.shared.is_over() {
            self.poll()?;
        }
        self.nodes += 1;
        Ok(())
    }

    /// Makes a legal move of a node.
    #[inline(always)]
    pub fn make(&mut self, node: &Node, mv: Move) -> Searched<()> {
        self.count_node()?;
        (self.frame().mv, self.frame().arrival) = (Some(mv), Arrival::of(self.position(), mv));
        self.evaluator.push(self.path.position());
        self.path.make(mv);
        self.corrections.prefetch(self.position(), self.recent_moves());
        // If no search has tried the move, its position will nearly always be evaluated. Starting on that now fills
        // the wait for its table entry.
        let depth_that_tries_it = if mv.is_noisy() { 0 } else { 1 };
        if CAN_PREFETCH && node.entry.depth < depth_that_tries_it {
            self.evaluator.catch_up(self.isa, self.path.position());
        }
        Ok(())
    }

    #[inline(always)]
    pub fn unmake(&mut self) {
        self.path.unmake();
        self.evaluator.pop();
    }

    #[inline(always)]
    pub fn pass(&mut self) {
        (self.frame().mv, self.frame().arrival) = (None, Arrival::default());
        self.path.pass();
        self.shared.table.prefetch(self.path.table_key());
    }

    #[inline(always)]
    pub fn unpass(&mut self) {
        self.path.unmake();
    }

    /// Makes this node's variation `mv` followed by the variation just found below it.
    pub fn extend_variation(&mut self, mv: Move) {
        if let [variation, below, ..] = &mut self.variations[self.path.ply()..] {
            variation.clone_from(below);
            variation.push(mv);
        }
    }

    /// Adds this thread's new nodes to the count of all threads.
    pub fn share_nodes(&mut self) {
        self.shared.counts.nodes.fetch_add(self.nodes - self.nodes_shared, Relaxed);
        self.nodes_shared = self.nodes;
    }

    pub fn report(&mut self, event: impl FnOnce(&Shared) -> Event) {
        self.share_nodes();
        if let Some(sink) = &mut self.sink {
            sink(event(self.shared));
        }
    }

    #[cold]
    fn poll(&mut self) -> Searched<()> {
        self.share_nodes();
        let interval = self.shared.nodes_until_poll(POLL_INTERVAL);
        self.shared.watch_limits();
        if interval == 0 || self.shared.is_over() {
            return Err(Aborted);
        }
        self.next_poll = self.nodes + interval;
        if self.sink.is_some() && self.shared.timer.elapsed() >= self.next_progress {
            self.next_progress = self.shared.timer.elapsed() + Duration::from_secs(1);
            self.report(|shared| Event::Progress(shared.stats()));
        }
        Ok(())
    }
}
