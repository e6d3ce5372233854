//! The fifty-move count. The network does not see it, and margins on the evaluation know nothing of a near draw.

use crate::{
    chess::{Move, PieceKind, Position},
    search::params,
};

/// The count that draws.
const LIMIT: i32 = 100;
/// This many counts in a row share their entries in the transposition table, and twice as many at the start.
const LIKE_COUNTS: u32 = 8;

/// Fifty-move scaling: the longer there has been no progress, the less an advantage is worth.
#[inline(always)]
pub fn scale(eval: i32, position: &Position) -> i32 {
    let whole = 2 * params::fifty_move_halving();
    eval * (whole - count(position)) / whole
}

/// Late in the count an advantage dwindles to nothing, unless the search finds a way to reset the count.
#[inline(always)]
pub fn fade(eval: i32, position: &Position) -> i32 {
    let (left, span) = (LIMIT - count(position), LIMIT - params::fifty_move_late());
    if left < span { eval * left / span } else { eval }
}

/// Whether the draw is near, and a search of this depth could end in it.
#[inline(always)]
pub fn is_within_reach(position: &Position, depth: i32) -> bool {
    count(position) >= params::fifty_move_near() && count(position) + depth >= LIMIT
}

/// Whether the move resets a late count, and so gains back all that the evaluation has faded by.
#[inline(always)]
pub fn is_late_reset(position: &Position, mv: Move) -> bool {
    count(position) > params::fifty_move_late()
        && (mv.is_capture() || position.moved_piece(mv).kind() == PieceKind::Pawn)
}

/// Scores fade as the count grows, so entries of the transposition table are shared only between like counts.
#[inline(always)]
pub fn key(count: u32) -> u64 {
    u64::from(count.saturating_sub(LIKE_COUNTS) / LIKE_COUNTS).wrapping_mul(0xD6E8_FEB8_6659_FD93)
}

#[inline(always)]
fn count(position: &Position) -> i32 {
    LIMIT.min(position.halfmove_clock() as i32)
}
