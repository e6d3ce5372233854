//! The policy's inputs, as places among its weights. The trainer finds them with the same code.

use super::control::Control;
use crate::chess::{Bitboard, Color, Piece, PieceKind, Position, Square};

/// For each kind of piece: the control of its target, the control of its origin, and the kinds of [`Check`].
const EXTRAS_OF_A_KIND: usize = 256 + 256 + 3;
pub const EXTRAS: usize = PieceKind::COUNT * EXTRAS_OF_A_KIND;

/// The board is seen from the mover's side, and mirrored so that its king is on the queenside.
#[derive(Clone, Copy)]
pub(super) struct View {
    mover: Color,
    /// The bits of a square's index that the view inverts.
    flip: u8,
}

impl View {
    /// In the order of [`View::index`].
    pub const ALL: [Self; 4] = [
        Self::new(Color::White, false),
        Self::new(Color::White, true),
        Self::new(Color::Black, false),
        Self::new(Color::Black, true),
    ];

    #[inline(always)]
    const fn new(mover: Color, is_mirrored: bool) -> Self {
        Self { mover, flip: 56 * mover as u8 + 7 * is_mirrored as u8 }
    }

    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let mover = position.side_to_move();
        Self::new(mover, position.king(mover).file() >= 4)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        2 * self.mover.index() + usize::from(self.flip & 1)
    }

    #[inline(always)]
    fn square(self, square: Square) -> usize {
        (square.index() ^ usize::from(self.flip)) % Square::COUNT
    }

    /// The rows of the pieces on these squares. The mover's count as White's.
    #[inline(always)]
    pub fn rows(self, position: &Position, squares: Bitboard) -> impl Iterator<Item = u16> {
        (squares & position.occupied()).into_iter().map(move |square| {
            let piece = position.piece_on(square).unwrap_or(Piece::WhitePawn);
            ((piece.index() ^ self.mover.index()) * Square::COUNT + self.square(square)) as u16
        })
    }

    #[inline(always)]
    fn column(self, kind: PieceKind, square: Square) -> u16 {
        (kind.index() * Square::COUNT + self.square(square)) as u16
    }
}

/// Whether a move checks directly.
#[derive(Clone, Copy)]
pub enum Check {
    /// It does not.
    None,
    /// The exchange on its square loses material.
    Losing,
    /// It loses nothing.
    Safe,
}

/// What the moves of a position share.
pub struct Inputs {
    view: View,
    control: Control,
}

/// The inputs of one quiet move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MoveInputs {
    /// The column that is added, in each of the position's rows.
    pub target: u16,
    /// The column that is subtracted.
    pub origin: u16,
    /// The control of each of those squares, and the check.
    pub extras: [u16; 3],
}

impl Inputs {
    /// For the side to move.
    #[inline(always)]
    pub fn new(position: &Position) -> Self {
        Self { view: View::of(position), control: Control::new(position) }
    }

    /// One for each piece on the board.
    #[cfg(any(test, feature = "internals"))]
    pub fn rows(position: &Position) -> impl Iterator<Item = u16> {
        View::of(position).rows(position, Bitboard::ALL)
    }

    /// Castling is the king's move to its rook.
    #[inline(always)]
    pub fn of_move(&self, kind: PieceKind, from: Square, to: Square, check: Check) -> MoveInputs {
        let first = (kind.index() * EXTRAS_OF_A_KIND) as u16;
        MoveInputs {
            target: self.view.column(kind, to),
            origin: self.view.column(kind, from),
            extras: [
                first + u16::from(self.control.of(to)),
                first + 256 + u16::from(self.control.of(from)),
                first + 512 + check as u16,
            ],
        }
    }
}
