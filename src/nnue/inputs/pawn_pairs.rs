//! Pawn pair inputs: one for any two pawns on the same or neighbouring files.

use super::{Board, Input, threats};
use crate::{
    chess::{Bitboard, Piece, Square},
    nnue::shape::View,
};

/// A pawn of either colour on one of six ranks.
const PAWNS_PER_FILE: usize = 12;
/// With pawns numbered file by file, the two of a pair are less than this far apart.
const SPAN: usize = 2 * PAWNS_PER_FILE;
pub const ROWS: usize = 8 * PAWNS_PER_FILE * SPAN;
/// In a damaged training record, each of 32 pieces could pair with every other.
pub const MAX_ACTIVE: usize = 32 * 31 / 2;

#[derive(Clone, Copy)]
pub struct PawnPair([(Piece, Square); 2]);

impl Input for PawnPair {
    #[inline(always)]
    fn row(self, view: View) -> usize {
        let number = |(pawn, square)| PAWN_NUMBERS[view.piece_square(pawn, square) % PAWN_NUMBERS.len()];
        let (first, second) = (number(self.0[0]), number(self.0[1]));
        threats::ROWS + usize::from(first.min(second)) * SPAN + usize::from(first.abs_diff(second))
    }
}

/// Visits the pairs with a pawn on one of `squares`.
#[inline(always)]
pub fn for_each_touching(board: &Board, squares: Bitboard, mut visit: impl FnMut(PawnPair)) {
    let mut partners = board.pawns();
    for square in squares & board.pawns() {
        partners ^= Bitboard::of(square);
        for partner in partners & NEAR_FILES[usize::from(square.file())] {
            visit(PawnPair([(board.piece_on(square), square), (board.piece_on(partner), partner)]));
        }
    }
}

/// Each file with its neighbours.
static NEAR_FILES: [Bitboard; 8] = {
    let (mut near, mut file) = ([Bitboard::EMPTY; 8], 0);
    while file < 8 {
        near[file].0 = Bitboard::file(0).0 * ((0b111 << file >> 1) & 0xFF);
        file += 1;
    }
    near
};

/// By a pawn's piece-square index: its number, counting by file, then rank, then colour.
static PAWN_NUMBERS: [u8; 2 * Square::COUNT] = {
    let (mut numbers, mut index) = ([0; _], 0);
    while index < numbers.len() {
        let (color, rank, file) = (index / 64, index / 8 % 8, index % 8);
        // No position has a pawn on an end rank, but a damaged training record could.
        numbers[index] = (file * PAWNS_PER_FILE + (rank + 5) % 6 * 2 + color) as u8;
        index += 1;
    }
    numbers
};
