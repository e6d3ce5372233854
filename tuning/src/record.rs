//! One labelled position, as `bulletformat` stores it.

use bytemuck::{Pod, Zeroable};
use ferz::chess::{Color, Position};

/// The bytes of a `bulletformat::ChessBoard`, which sees the board, score and result from the mover's side.
/// Its three spare bytes number the game within the shard, so that training can hold out whole games.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Record {
    occupied: [u8; 8],
    men: [u8; 16],
    score: [u8; 2],
    result: u8,
    kings: [u8; 2],
    game: [u8; 3],
}

impl Record {
    /// `score` is for the side to move; `white_result` is 0, 0.5 or 1.
    pub fn new(position: &Position, score: i16, white_result: f32, game: u32) -> Self {
        let mut bitboards = [0u64; 8];
        for (square, piece) in position.men() {
            bitboards[piece.color().index()] |= 1 << square.index();
            bitboards[2 + piece.kind().index()] |= 1 << square.index();
        }
        let mover = position.side_to_move();
        let white_score = if mover == Color::White { score } else { -score };
        let board = bulletformat::ChessBoard::from_raw(bitboards, mover.index(), white_score, white_result)
            .expect("every occupied square has a kind");
        let [game @ .., _] = game.to_le_bytes();
        Self {
            occupied: board.occ.to_le_bytes(),
            men: board.pcs,
            score: board.score.to_le_bytes(),
            result: board.result,
            kings: [board.ksq, board.opp_ksq],
            game,
        }
    }

    /// The men alone: all that a network sees of the position.
    pub fn placement(&self) -> ([u8; 8], [u8; 16]) {
        (self.occupied, self.men)
    }
}
