//! Syzygy endgame tablebases: perfect play with few pieces left.

#[cfg(feature = "syzygy")]
mod files;
#[cfg_attr(not(feature = "syzygy"), path = "absent.rs")]
mod prober;
mod ranking;

pub use prober::Tablebases;
pub use ranking::{Ranking, rank_moves};

/// Win, draw or loss for the side to move, with the fifty-move count at zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "syzygy"), allow(dead_code))]
pub enum Wdl {
    Loss = -2,
    /// Lost but for the fifty-move rule.
    BlessedLoss = -1,
    Draw = 0,
    /// Won but for the fifty-move rule.
    CursedWin = 1,
    Win = 2,
}

/// Distance to zeroing: to the next capture, pawn move or mate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dtz {
    /// Positive when winning, zero in a draw, and beyond 100 where the fifty-move rule changes the result.
    pub plies: i32,
    /// Most tables count whole moves, and then the true distance may be one ply longer.
    pub is_rounded: bool,
}

impl Wdl {
    /// What it comes to in a game with the fifty-move rule, or without.
    pub fn under_rule(self, fifty_move_rule: bool) -> Self {
        match self {
            Self::CursedWin if !fifty_move_rule => Self::Win,
            Self::BlessedLoss if !fifty_move_rule => Self::Loss,
            _ => self,
        }
    }
}
