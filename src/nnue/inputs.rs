//! Which inputs are on: one for each piece, and one for each relation between two, a threat or a pawn pair.

use arrayvec::ArrayVec;

use super::{board::Board, shape::View};
use crate::chess::{Bitboard, Piece, Square};

/// A threat names the attacker's kind and colour, but not its square, so that fewer change with a move.
const THREATS: usize = Piece::COUNT * VICTIM_PLACES;
/// Any piece but a king, on any square.
const VICTIM_PLACES: usize = 10 * Square::COUNT;
/// A pawn of either colour on one of six ranks.
const PAWNS_PER_FILE: usize = 12;
/// With pawns numbered file by file, two on the same or neighbouring files are less than this far apart.
const PAIR_SPAN: usize = 2 * PAWNS_PER_FILE;
/// The number of inputs for threats, and then for pawn pairs.
pub const RELATIONS: usize = THREATS + 8 * PAWNS_PER_FILE * PAIR_SPAN;

/// Each of 32 pieces has at most 8 victims, and could pair with every other.
const MAX_RELATIONS: usize = 32 * 8 + 32 * 31 / 2;

/// The numbers of some inputs, as one side sees them.
#[derive(Default)]
pub struct Inputs {
    /// Below [`Shape::features`](super::shape::Shape::features).
    pub pieces: ArrayVec<u16, 32>,
    /// Below [`RELATIONS`].
    pub relations: ArrayVec<u16, MAX_RELATIONS>,
}

impl Inputs {
    /// Adds to `found`, for each of `views`, the pieces that `board` has and `other` lacks.
    #[inline(always)]
    pub fn find_pieces<const N: usize>(
        found: &mut [Self; N],
        views: [View; N],
        board: &Board,
        other: &Board,
    ) {
        for square in board.difference(other) & board.occupied() {
            for (inputs, view) in found.iter_mut().zip(views) {
                inputs.pieces.push(view.feature(board.piece_on(square), square) as u16);
            }
        }
    }

    /// The same for relations. `on_found` hears of each at once, in time to fetch its row.
    #[inline(always)]
    pub fn find_relations<const N: usize>(
        found: &mut [Self; N],
        views: [View; N],
        board: &Board,
        other: &Board,
        on_found: impl Fn(usize),
    ) {
        let changed = board.difference(other);
        for_each_threat(
            board,
            other,
            changed,
            #[inline(always)]
            |attacker, square| {
                for (inputs, view) in found.iter_mut().zip(views) {
                    let victim = view.place(board.piece_on(square), square);
                    inputs.add_relation((attacker ^ view.color_index()) * VICTIM_PLACES + victim, &on_found);
                }
            },
        );
        let mut partners = board.pawns();
        for square in changed & board.pawns() {
            partners ^= Bitboard::of(square);
            for partner in partners & NEAR_FILES[usize::from(square.file())] {
                for (inputs, view) in found.iter_mut().zip(views) {
                    let number = |square| PAWN_NUMBERS[view.place(board.piece_on(square), square) % 128];
                    let (first, second) = (number(square), number(partner));
                    let pair =
                        usize::from(first.min(second)) * PAIR_SPAN + usize::from(first.abs_diff(second));
                    inputs.add_relation(THREATS + pair, &on_found);
                }
            }
        }
    }

    #[inline(always)]
    fn add_relation(&mut self, input: usize, on_found: &impl Fn(usize)) {
        on_found(input);
        self.relations.push(input as u16);
    }
}

/// Visits the threats that `board` has and `other` lacks, by the attacker's index and the victim's square.
#[inline(always)]
fn for_each_threat(board: &Board, other: &Board, changed: Bitboard, mut visit: impl FnMut(usize, Square)) {
    let (mut victims, mut attackers) = (*board.threats(), 0u32);
    for attacker in Piece::ALL {
        victims[attacker] &= changed | !other.threats()[attacker];
        attackers |= u32::from(victims[attacker].any()) << attacker.index();
    }
    // One loop for all attackers, as the CPU would mispredict the end of each one's own.
    while attackers != 0 {
        let attacker = attackers.trailing_zeros() as usize;
        let square = victims[attacker].lowest();
        victims[attacker].0 &= victims[attacker].0 - 1;
        attackers ^= u32::from(victims[attacker].is_empty()) << attacker;
        visit(attacker, square);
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

/// By a pawn's place: its number, counting by file, then rank, then colour.
static PAWN_NUMBERS: [u8; 2 * Square::COUNT] = {
    let (mut numbers, mut place) = ([0; _], 0);
    while place < numbers.len() {
        let (color, rank, file) = (place / 64, place / 8 % 8, place % 8);
        // No position has a pawn on an end rank, but a damaged training record could.
        numbers[place] = (file * PAWNS_PER_FILE + (rank + 5) % 6 * 2 + color) as u8;
        place += 1;
    }
    numbers
};
