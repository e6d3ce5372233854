//! Threat inputs: one for each piece, for each kind and colour of piece that attacks or defends it.

use super::{Board, Difference, Input, setwise};
use crate::{
    chess::{
        Bitboard, Color, Piece,
        PieceKind::{self, Bishop, King, Knight, Queen, Rook},
        Square, attacks,
    },
    nnue::shape::View,
    simd::Isa,
};

/// Any piece but a king, on any square.
const ROWS_PER_ATTACKER: usize = 10 * Square::COUNT;
pub const ROWS: usize = Piece::COUNT * ROWS_PER_ATTACKER;
/// Each of 32 pieces has at most 8 victims.
pub const MAX_ACTIVE: usize = 32 * 8;

/// It leaves out the attacker's square, so that fewer threats change with a move.
#[derive(Clone, Copy)]
pub struct Threat {
    /// The index of a [`Piece`].
    attacker: usize,
    victim: Piece,
    square: Square,
}

impl Input for Threat {
    #[inline(always)]
    fn row(self, view: View) -> usize {
        (self.attacker ^ view.color_index()) * ROWS_PER_ATTACKER + view.piece_square(self.victim, self.square)
    }
}

impl Board {
    /// No king is a victim, as positions in check are not evaluated. Pawn pairs already tell how pawns meet.
    /// Other threats are left out as they say too little for how often they change.
    #[inline(always)]
    pub(in crate::nnue) fn find_threats(&mut self) {
        let (occupied, [white, black]) = (self.occupied(), self.by_color);
        let sets = |first: PieceKind, second: PieceKind| {
            let (first, second) = (self.by_kind[first], self.by_kind[second]);
            [first & white, first & black, second & white, second & black]
        };
        let (diagonal, straight) = (
            setwise::diagonal(sets(Bishop, Queen), occupied),
            setwise::straight(sets(Rook, Queen), occupied),
        );
        let (victims, knights) = (occupied & !self.by_kind[King], setwise::knights(sets(Knight, Knight)));
        for color in Color::ALL {
            let (own, lane) = (self.by_color[color], color.index());
            let own_queens = own & self.by_kind[Queen];
            let own_majors = own_queens | own & self.by_kind[Rook];
            let reached = [
                attacks::pawns(color, own & self.pawns()) & !(self.pawns() | own_queens),
                knights[lane] & !own_majors,
                diagonal[lane] & !own_majors,
                straight[lane] & !own_queens,
                (diagonal[2 + lane] | straight[2 + lane]) & !(own | self.pawns()),
                attacks::kings(own & self.by_kind[King]) & !own_majors,
            ];
            for kind in PieceKind::ALL {
                self.threats[Piece::new(color, kind)] = reached[kind] & victims;
            }
        }
    }
}

/// Visits the threats that one board has and the other lacks, each with the index of its board.
#[inline(always)]
pub fn for_each_changed(isa: impl Isa, difference: &Difference, mut visit: impl FnMut(usize, Threat)) {
    // A set of victims for each board and attacker, and a bit for each set that has any.
    const SETS_PER_BOARD: usize = Piece::COUNT.next_power_of_two();
    let Difference { boards, squares } = *difference;
    let (mut victims, mut pending) = ([0; 2 * SETS_PER_BOARD], 0);
    for board in 0..2 {
        let (own, other) = (&boards[board].threats, &boards[1 - board].threats);
        for first in [0, 4, 8] {
            let mut four = [0; 4];
            for (attacker, victims) in (first..).zip(&mut four) {
                *victims = (own[attacker] & (squares | !other[attacker])).0;
            }
            let set = board * SETS_PER_BOARD + first;
            victims[set..][..4].copy_from_slice(&four);
            pending |= isa.nonzero_lanes(four) << set;
        }
    }
    // One loop for all sets, as the CPU would mispredict the end of each one's own.
    while pending != 0 {
        let set = pending.trailing_zeros() as usize;
        let (board, attacker, square) =
            (set / SETS_PER_BOARD, set % SETS_PER_BOARD, Bitboard(victims[set]).lowest());
        victims[set] &= victims[set] - 1;
        pending ^= u32::from(victims[set] == 0) << set;
        visit(board, Threat { attacker, victim: boards[board].piece_on(square), square });
    }
}
