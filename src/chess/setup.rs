//! Building a position from its parts, and refusing what the rules cannot work with.

use super::{Bitboard, Color, Piece, PieceKind, Position, Square, attacks};

/// Why an arrangement of pieces is not a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PositionError {
    /// The side has this many kings, not one.
    #[error("{0} has {1} kings")]
    KingCount(Color, u32),
    /// The side has this many pieces, more than 16.
    #[error("{0} has {1} pieces, more than 16")]
    TooManyMen(Color, u32),
    /// A pawn stands on the first or last rank.
    #[error("a pawn stands on {0}")]
    PawnOnEndRank(Square),
    /// The side that has just moved is in check.
    #[error("{0} is in check but it is not {0}'s move")]
    WaitingSideInCheck(Color),
    /// This square is given the right to castle, but holds no rook that could.
    #[error("{0} holds no rook that could castle")]
    NoCastlingRook(Square),
}

/// The parts of a position, not yet checked. The default is an empty board with White to move.
///
/// ```
/// use ferz::chess::{Color, Piece, PositionError, Setup, Square};
///
/// let mut setup = Setup::default().with(Square::E1, Piece::WhiteKing).with(Square::H1, Piece::WhiteRook);
/// assert_eq!(setup.build(), Err(PositionError::KingCount(Color::Black, 0)));
///
/// setup.board[Square::E8] = Some(Piece::BlackKing);
/// setup.castling_rooks = Square::H1.into();
/// let position = setup.build()?;
/// assert_eq!(position.to_string(), "4k3/8/8/8/8/8/8/4K2R w K - 0 1");
/// assert_eq!(Setup::from(position), setup);
///
/// setup.board[Square::H1] = None;
/// assert_eq!(setup.build(), Err(PositionError::NoCastlingRook(Square::H1)));
/// # Ok::<(), PositionError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setup {
    /// The piece on each square.
    pub board: [Option<Piece>; 64],
    /// Whose turn it is.
    pub side_to_move: Color,
    /// The rooks that may castle. Each stands on its back rank with its king, at most one on either side of it.
    pub castling_rooks: Bitboard,
    /// The square that a pawn has just passed over. It is dropped unless the capture is legal.
    pub en_passant: Option<Square>,
    /// Half-moves since the last capture or pawn move.
    pub halfmove_clock: u32,
    /// The number of the move being played, from 1.
    pub fullmove_number: u32,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            board: [None; 64],
            side_to_move: Color::White,
            castling_rooks: Bitboard::EMPTY,
            en_passant: None,
            halfmove_clock: 0,
            fullmove_number: 1,
        }
    }
}

impl From<Position> for Setup {
    fn from(position: Position) -> Self {
        Self {
            board: position.mailbox,
            side_to_move: position.side_to_move,
            castling_rooks: position.castling_rooks,
            en_passant: position.en_passant,
            halfmove_clock: position.halfmove_clock(),
            fullmove_number: position.fullmove_number,
        }
    }
}

impl Setup {
    /// The same with a piece put on a square, in place of any that stood there.
    #[must_use]
    pub fn with(mut self, square: Square, piece: Piece) -> Self {
        self.board[square] = Some(piece);
        self
    }

    /// The position, if these parts make one.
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
            halfmove_clock: self.halfmove_clock.try_into().unwrap_or(u16::MAX),
            side_to_move: Color::White,
            en_passant: None,
        };
        for square in Square::ALL {
            if let Some(piece) = self.board[square] {
                position.put(piece, square);
            }
        }
        check_pieces(&position, self.side_to_move)?;
        if let Some(rook) = self.castling_rooks.into_iter().find(|&rook| !self.could_castle(&position, rook))
        {
            return Err(PositionError::NoCastlingRook(rook));
        }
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

    fn could_castle(&self, position: &Position, rook: Square) -> bool {
        Color::ALL.into_iter().any(|color| {
            let king = position.king(color);
            self.board[rook] == Some(Piece::new(color, PieceKind::Rook))
                && [king.rank(), rook.rank()] == [color.back_rank(); 2]
                && attacks::ray(king, rook) & self.castling_rooks == Bitboard::of(rook)
        })
    }
}

fn check_pieces(position: &Position, mover: Color) -> Result<(), PositionError> {
    for color in Color::ALL {
        let (kings, pieces) = (position.pieces(color, PieceKind::King).len(), position.side(color).len());
        if kings != 1 {
            return Err(PositionError::KingCount(color, kings));
        }
        if pieces > 16 {
            return Err(PositionError::TooManyMen(color, pieces));
        }
    }
    if let Some(square) = (position.kind(PieceKind::Pawn) & Bitboard::END_RANKS).first() {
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
        let mut setup = Setup::default();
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
            assert_eq!(Setup::from(position).build(), Ok(position));
        }
    }

    #[test]
    fn only_a_rook_at_home_with_its_king_may_castle() {
        use Square::*;
        let position: Position = "r6r/4k3/8/8/8/R7/8/RR2K1Nr w - -".parse().unwrap();
        let fault = |rooks: &[Square]| {
            Setup { castling_rooks: rooks.iter().copied().collect(), ..position.into() }.build().err()
        };
        assert_eq!([fault(&[A1]), fault(&[B1])], [None, None]);
        for rooks in [&[A1, B1][..], &[A3], &[A8], &[C1], &[E1], &[G1], &[H1]] {
            assert_eq!(fault(rooks), Some(PositionError::NoCastlingRook(rooks[0])));
        }
    }

    #[test]
    fn the_960_arrays_follow_scharnagl() {
        let letters = |number| back_rank(number).into_iter().map(PieceKind::letter).collect::<String>();
        assert_eq!([letters(0), letters(518), letters(959)], ["bbqnnrkr", "rnbqkbnr", "rkrnnqbb"]);
        assert_eq!((0..960).map(letters).collect::<HashSet<_>>().len(), 960);
    }
}
