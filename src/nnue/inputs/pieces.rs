//! Piece-square inputs: one for each piece on its square, with a set of rows for each king bucket.

use super::{Board, Input};
use crate::{
    chess::{Bitboard, Piece, Square},
    nnue::shape::View,
};

pub const MAX_ACTIVE: usize = 32;

impl Input for (Piece, Square) {
    #[inline(always)]
    fn row(self, view: View) -> usize {
        view.feature(self.0, self.1)
    }
}

/// The pieces on some squares.
#[inline(always)]
pub fn on(board: &Board, squares: Bitboard) -> impl Iterator<Item = (Piece, Square)> {
    (squares & board.occupied()).into_iter().map(|square| (board.piece_on(square), square))
}
