//! Random keys whose XOR identifies a position.

use super::{Piece, Square};

static PIECES: [[u64; 64]; Piece::COUNT] = {
    let mut table = [[0; 64]; Piece::COUNT];
    let mut piece = 0;
    while piece < Piece::COUNT {
        table[piece] = row(piece);
        piece += 1;
    }
    table
};
static CASTLING: [u64; 64] = row(Piece::COUNT);
static EN_PASSANT: [u64; 64] = row(Piece::COUNT + 1);
pub const BLACK_TO_MOVE: u64 = row(Piece::COUNT + 2)[0];

#[inline(always)]
pub fn piece(piece: Piece, square: Square) -> u64 {
    PIECES[piece][square]
}

/// The right to castle with the rook on this square.
#[inline(always)]
pub fn castling(rook: Square) -> u64 {
    CASTLING[rook]
}

#[inline(always)]
pub fn en_passant(target: Square) -> u64 {
    EN_PASSANT[target]
}

/// Sixty-four outputs of the SplitMix64 generator.
const fn row(number: usize) -> [u64; 64] {
    let mut keys = [0; 64];
    let mut square = 0;
    while square < 64 {
        let mut key = ((number * 64 + square + 1) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        key = (key ^ key >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        key = (key ^ key >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        keys[square] = key ^ key >> 31;
        square += 1;
    }
    keys
}
