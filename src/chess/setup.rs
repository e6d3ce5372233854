//! Building a position from its parts, and refusing what the rules cannot work with.

use super::{Bitboard, Color, Piece, PieceKind, Position, Square};

/// Why an arrangement of men is not a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PositionError {
    /// The side has this many kings, not one.
    #[error("{0} has {1} kings")]
    KingCount(Color, u32),
    /// The side has this many men, more than 16.
    #[error("{0} has {1} men, more than 16")]
    TooManyMen(Color, u32),
    /// A pawn stands on the first or last rank.
    #[error("a pawn stands on {0}")]
    PawnOnEndRank(Square),
    /// The side that has just moved is in check.
    #[error("{0} is in check but it is not {0}'s move")]
    WaitingSideInCheck(Color),
}

/// The parts of a position, not yet checked.
pub(crate) struct Setup {
    pub board: [Option<Piece>; 64],
    pub side_to_move: Color,
    /// Each must be a rook on its king's back rank, at most one on either side of the king.
    pub castling_rooks: Bitboard,
    /// Dropped unless the capture is legal.
    pub en_passant: Option<Square>,
    pub halfmove_clock: u16,
    pub fullmove_number: u32,
}

impl Setup {
    pub fn build(&self) -> Result<Position, PositionError> {
        let mut position = Position {
            mailbox: [None; 64],
            by_kind: Default::default(),
            by_color: Default::default(),
            key: 0,
            partial_keys: [0; 3],
            castling_rooks: Bitboard::EMPTY,
            checkers: Bitboard::EMPTY,
            pinned: Bitboard::EMPTY,
            fullmove_number: self.fullmove_number.max(1),
            halfmove_clock: self.halfmove_clock,
            side_to_move: Color::White,
            en_passant: None,
        };
        for square in Square::ALL {
            if let Some(piece) = self.board[square] {
                position.put(piece, square);
            }
        }
        check_men(&position, self.side_to_move)?;
        position.toggle_castling_rights(self.castling_rooks);
        match self.side_to_move {
            Color::White => position.find_checks_and_pins(),
            Color::Black => position.pass(),
        }
        if let Some(target) = self.en_passant.filter(|&target| follows_double_step(&position, target)) {
            position.offer_en_passant(target);
        }
        Ok(position)
    }
}

fn check_men(position: &Position, mover: Color) -> Result<(), PositionError> {
    for color in Color::ALL {
        let (kings, men) = (position.pieces(color, PieceKind::King).len(), position.side(color).len());
        if kings != 1 {
            return Err(PositionError::KingCount(color, kings));
        }
        if men > 16 {
            return Err(PositionError::TooManyMen(color, men));
        }
    }
    if let Some(square) = (position.kind(PieceKind::Pawn) & Bitboard::END_RANKS).into_iter().next() {
        return Err(PositionError::PawnOnEndRank(square));
    }
    if (position.attackers(position.king(!mover), position.occupied()) & position.side(mover)).any() {
        return Err(PositionError::WaitingSideInCheck(!mover));
    }
    Ok(())
}

fn follows_double_step(position: &Position, target: Square) -> bool {
    let us = position.side_to_move;
    target.relative_to(us).rank() == 5
        && position.piece_on(target).is_none()
        && position.piece_on(target.offset(us.forward())).is_none()
        && position.piece_on(target.offset(-us.forward())) == Some(Piece::new(!us, PieceKind::Pawn))
}

/// The start of a game of standard chess.
impl Default for Position {
    fn default() -> Self {
        Self::chess960(518, 518)
    }
}

impl Position {
    /// The start of a Chess960 game, with each side's array given by its Scharnagl number (modulo 960).
    /// Number 518 is the standard array; different numbers give double Chess960.
    pub fn chess960(white: u32, black: u32) -> Self {
        let mut setup = Setup {
            board: [None; 64],
            side_to_move: Color::White,
            castling_rooks: Bitboard::EMPTY,
            en_passant: None,
            halfmove_clock: 0,
            fullmove_number: 1,
        };
        for (color, number) in [(Color::White, white), (Color::Black, black)] {
            for (file, kind) in (0..).zip(back_rank(number as usize)) {
                let square = Square::new(file, color.back_rank());
                setup.board[square] = Some(Piece::new(color, kind));
                setup.board[square.offset(color.forward())] = Some(Piece::new(color, PieceKind::Pawn));
                if kind == PieceKind::Rook {
                    setup.castling_rooks |= Bitboard::of(square);
                }
            }
        }
        setup.build().expect("every starting array is a valid position")
    }
}

fn back_rank(number: usize) -> Vec<PieceKind> {
    use PieceKind::{Bishop, King, Knight, Queen, Rook};
    const KNIGHT_PLACES: [(usize, usize); 10] =
        [(0, 1), (0, 2), (0, 3), (0, 4), (1, 2), (1, 3), (1, 4), (2, 3), (2, 4), (3, 4)];
    let knights = KNIGHT_PLACES[number / 96 % 10];
    let (light, dark) = (number % 4 * 2 + 1, number / 4 % 4 * 2);
    let mut rank = vec![Rook, King, Rook];
    rank.insert(knights.0, Knight);
    rank.insert(knights.1, Knight);
    rank.insert(number / 16 % 6, Queen);
    rank.insert(light.min(dark), Bishop);
    rank.insert(light.max(dark), Bishop);
    rank
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::chess::random_games;

    #[test]
    fn incremental_keys_and_sets_equal_a_recompute() {
        for position in random_games::positions(200) {
            let setup = Setup {
                board: position.mailbox,
                side_to_move: position.side_to_move,
                castling_rooks: position.castling_rooks,
                en_passant: position.en_passant,
                halfmove_clock: position.halfmove_clock,
                fullmove_number: position.fullmove_number,
            };
            assert_eq!(setup.build(), Ok(position));
        }
    }

    #[test]
    fn the_960_arrays_follow_scharnagl() {
        let letters = |number| back_rank(number).into_iter().map(PieceKind::letter).collect::<String>();
        assert_eq!([letters(0), letters(518), letters(959)], ["bbqnnrkr", "rnbqkbnr", "rkrnnqbb"]);
        assert_eq!((0..960).map(letters).collect::<HashSet<_>>().len(), 960);
    }
}
