//! One labelled position, as `bulletformat` stores it.

use bytemuck::{Pod, Zeroable};
use ferz::chess::{Bitboard, Color, Piece, PieceKind, Position, Square};

/// The piece that each four-bit code stands for. Codes 6, 7, 14 and 15 are in no sound record.
const PIECES: [Piece; 16] = {
    let mut pieces = [Piece::WhitePawn; 16];
    let mut code = 0;
    while code < 16 {
        pieces[code] = Piece::new(Color::ALL[code / 8], PieceKind::ALL[code % 8 % 6]);
        code += 1;
    }
    pieces
};

/// The bytes of a `bulletformat::ChessBoard`, which sees the board, score and result from the mover's side.
/// Its three spare bytes number the game within the shard, so that training can hold out whole games.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Record {
    occupied: [u8; 8],
    pieces: [u8; 16],
    score: [u8; 2],
    result: u8,
    kings: [u8; 2],
    game: [u8; 3],
}

impl Record {
    /// `score` is for the side to move; `white_result` is 0, 0.5 or 1.
    pub fn new(position: &Position, score: i16, white_result: f32, game: u32) -> Self {
        // `bulletformat` would pack it too, but allocates for each piece.
        let mover = position.side_to_move();
        let (mut codes, mut occupied) = ([0; 64], 0u64);
        for (square, piece) in position.men() {
            let seen = square.relative_to(mover).index();
            codes[seen] = 8 * u8::from(piece.color() != mover) + piece.kind().index() as u8;
            occupied |= 1 << seen;
        }
        let mut pieces = [0; 16];
        for (place, square) in Bitboard(occupied).into_iter().enumerate() {
            pieces[place / 2] |= codes[square.index()] << (4 * (place % 2));
        }
        let result = if mover == Color::White { white_result } else { 1.0 - white_result };
        let [game @ .., _] = game.to_le_bytes();
        Self {
            occupied: occupied.to_le_bytes(),
            pieces,
            score: score.to_le_bytes(),
            result: (2.0 * result) as u8,
            kings: [mover, !mover].map(|color| position.king(color).relative_to(color) as u8),
            game,
        }
    }

    /// Whether every field is in range, which the other methods rely on.
    pub fn is_sound(&self) -> bool {
        let codes = u128::from_le_bytes(self.pieces);
        let unknown_kinds = codes & (codes >> 1) & (u128::MAX / 15 * 2);
        (2..=32).contains(&self.board().piece_count())
            && unknown_kinds == 0
            && self.result <= 2
            && self.kings.iter().all(|&king| king < 64)
    }

    pub fn board(&self) -> Board {
        Board { occupied: self.occupied, pieces: self.pieces, kings: self.kings }
    }

    pub fn score(&self) -> i16 {
        i16::from_le_bytes(self.score)
    }

    /// Clamped to what a record holds.
    pub fn set_score(&mut self, score: i32) {
        self.score = (score.clamp(-i32::from(i16::MAX), i16::MAX.into()) as i16).to_le_bytes();
    }

    /// The mover's half-points: 0 for a loss, 2 for a win.
    pub fn result(&self) -> u8 {
        self.result
    }

    pub fn game(&self) -> u32 {
        let [low, middle, high] = self.game;
        u32::from_le_bytes([low, middle, high, 0])
    }
}

/// The pieces alone: all that a network sees of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Board {
    occupied: [u8; 8],
    pieces: [u8; 16],
    kings: [u8; 2],
}

impl Board {
    pub fn piece_count(&self) -> u32 {
        u64::from_le_bytes(self.occupied).count_ones()
    }

    /// The board is turned so that the mover is White.
    #[inline(always)]
    pub fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> {
        let (mut occupied, mut codes) = (u64::from_le_bytes(self.occupied), u128::from_le_bytes(self.pieces));
        (0..self.piece_count()).map(move |_| {
            let piece = (Square::ALL[occupied.trailing_zeros() as usize % 64], PIECES[codes as usize % 16]);
            occupied &= occupied.wrapping_sub(1);
            codes >>= 4;
            piece
        })
    }

    /// On the board of [`Board::pieces`]. Each king is stored as its own side sees it.
    pub fn king(&self, color: Color) -> Square {
        Square::ALL[usize::from(self.kings[color])].relative_to(color)
    }
}

#[cfg(test)]
mod tests {
    use ferz::chess::Variant;

    use super::*;
    use crate::random;

    #[test]
    fn bulletformat_reads_a_record_as_its_position() {
        for (fen, white_score) in
            [("4k2r/6p1/8/8/8/1N6/8/K7 w - - 0 1", 35), ("4k2r/6p1/8/8/8/1N6/8/K7 b - - 0 1", -35)]
        {
            let record = Record::new(&Position::from_fen(fen, Variant::Standard).unwrap(), 35, 1.0, 0);
            let expected: bulletformat::ChessBoard = format!("{fen} | {white_score} | 1.0").parse().unwrap();
            assert_eq!(bytemuck::bytes_of(&record), bulletformat::BulletFormat::as_bytes_slice(&[expected]));
            assert_eq!((record.score(), record.result()), (35, if white_score > 0 { 2 } else { 0 }));
        }
    }

    #[test]
    fn bulletformat_packs_the_positions_of_random_games_alike() {
        for (position, result) in random::positions().iter().zip([0.0, 0.5, 1.0].into_iter().cycle()) {
            let white_score = if position.side_to_move() == Color::White { -7 } else { 7 };
            let line = format!("{position} | {white_score} | {result:.1}");
            let expected: [bulletformat::ChessBoard; 1] = [line.parse().unwrap()];
            let record = Record::new(position, -7, result, 0);
            assert_eq!(bytemuck::bytes_of(&record), bulletformat::BulletFormat::as_bytes_slice(&expected));
        }
    }

    #[test]
    fn a_field_out_of_range_makes_a_record_unsound() {
        let good = Record::new(&Position::default(), 0, 0.5, 0x01_0203);
        assert!(good.is_sound() && good.game() == 0x01_0203);
        let bad = [
            Record { occupied: [0; 8], ..good },
            Record { occupied: [0xff; 8], ..good },
            Record { pieces: [0x60; 16], ..good },
            Record { pieces: [0x0f; 16], ..good },
            Record { result: 3, ..good },
            Record { kings: [4, 64], ..good },
        ];
        assert!(!bad.iter().any(Record::is_sound));
    }
}
