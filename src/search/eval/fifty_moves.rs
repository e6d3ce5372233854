//! The fifty-move count. The network does not see it, and margins on the evaluation know nothing of a near draw.

use crate::chess::{Move, PieceKind, Position};

/// The count that draws.
const LIMIT: u32 = 100;
/// From this count an advantage dwindles to nothing, unless the search finds a way to reset the count.
const LATE: u32 = 76;
/// From this count the draw is near enough for pruning to allow for it.
const NEAR: u32 = 90;

#[inline(always)]
pub fn fade(eval: i32, position: &Position) -> i32 {
    let left = LIMIT.saturating_sub(position.halfmove_clock());
    if left < LIMIT - LATE { eval * left as i32 / (LIMIT - LATE) as i32 } else { eval }
}

/// Whether a search of this depth could end in the draw.
#[inline(always)]
pub fn is_within_reach(position: &Position, depth: i32) -> bool {
    position.halfmove_clock() >= NEAR && position.halfmove_clock() + depth as u32 >= LIMIT
}

/// Whether the move resets a late count, and so gains back all that the evaluation has faded by.
#[inline(always)]
pub fn is_late_reset(position: &Position, mv: Move) -> bool {
    position.halfmove_clock() > LATE
        && (mv.is_capture() || position.moved_piece(mv).kind() == PieceKind::Pawn)
}

/// Scores fade as the count grows, so entries of the transposition table are shared only between like counts.
#[inline(always)]
pub fn key(count: u32) -> u64 {
    u64::from(count.saturating_sub(8) / 8).wrapping_mul(0xD6E8_FEB8_6659_FD93)
}
