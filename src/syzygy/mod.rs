//! Syzygy endgame tablebases: perfect play with few men left.

#[cfg_attr(not(feature = "syzygy"), path = "absent.rs")]
mod prober;
mod ranking;

pub use prober::Tablebases;
pub use ranking::{Ranking, rank_moves};

/// The result for the side to move, with the fifty-move count at zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "syzygy"), allow(dead_code))]
pub enum Verdict {
    Loss = -2,
    /// Lost but for the fifty-move rule.
    SavedLoss = -1,
    Draw = 0,
    /// Won but for the fifty-move rule.
    SpoiltWin = 1,
    Win = 2,
}
