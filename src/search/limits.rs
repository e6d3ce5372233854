use std::time::Duration;

use web_time::Instant;

use crate::chess::Move;

/// When a search ends. The first limit reached ends it; with none, it runs until stopped or out of depth.
///
/// ```
/// let mut limits = ferz::engine::Limits::default();
/// limits.depth = Some(12);
/// limits.move_time = Some(std::time::Duration::from_millis(500));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// End after the iteration of this depth.
    pub depth: Option<u32>,
    /// End after this many nodes, counted over all threads. A node is a move made.
    pub nodes: Option<u64>,
    /// End on proving a mate in this many moves or fewer.
    pub mate: Option<u32>,
    /// End on proving that the mover is mated in this many moves or fewer.
    pub mated: Option<u32>,
    /// Use nearly all of this time, and no more.
    pub move_time: Option<Duration>,
    /// Take a fair share of the mover's clock.
    pub clock: Option<Clock>,
    /// Search only these root moves. Illegal ones are skipped.
    pub moves: Option<Vec<Move>>,
    /// Think on the opponent's time: no time limit runs until [`Control::ponder_hit`](super::Control::ponder_hit).
    pub ponder: bool,
    /// When the mover's clock was started, if before the search.
    pub(crate) started: Option<Instant>,
}

impl Limits {
    /// Whether these ask for a move in a game. A search with no limit, or for a mate, is analysis.
    pub(crate) fn asks_for_move(&self) -> bool {
        let is_limited =
            self.clock.is_some() || self.move_time.is_some() || self.depth.is_some() || self.nodes.is_some();
        is_limited && self.mate.is_none() && self.mated.is_none()
    }
}

/// The mover's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    /// The time left. Zero means move now.
    pub remaining: Duration,
    /// What the clock gains after each move.
    pub increment: Duration,
    /// Moves until the clock is refilled, if it will be.
    pub moves_to_go: Option<u32>,
}
