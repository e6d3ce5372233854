//! The network's inputs, with a file for each kind. The engine and the trainer both find them here.
//!
//! Each kind is found from the difference between two boards. So no kind of move is a special case, and against the
//! empty board all the inputs of a position come on.

mod board;
mod pawn_pairs;
mod pieces;
mod setwise;
mod threats;

use arrayvec::ArrayVec;

pub use self::board::{Board, Difference};
use super::shape::View;
use crate::simd::Isa;

/// The rows of the threat weights. Pawn pairs feed the same neurons as threats, so their rows follow in that table.
pub const THREAT_ROWS: usize = threats::ROWS + pawn_pairs::ROWS;

/// Some inputs, each as its row in each of `N` views.
#[derive(Default)]
pub struct Inputs<const N: usize> {
    /// Below [`Shape::features`](super::shape::Shape::features).
    pub pieces: ArrayVec<[u16; N], { pieces::MAX_ACTIVE }>,
    /// Threats and pawn pairs, below [`THREAT_ROWS`].
    pub threats: ArrayVec<[u16; N], { threats::MAX_ACTIVE + pawn_pairs::MAX_ACTIVE }>,
}

/// The inputs that come on, and those that go off: those of each board of a [`Difference`] that the other lacks.
#[derive(Default)]
pub struct Change<const N: usize>(pub [Inputs<N>; 2]);

impl<const N: usize> Change<N> {
    /// Adds the pieces.
    #[inline(always)]
    pub fn find_pieces(&mut self, views: [View; N], difference: &Difference) {
        for (inputs, board) in self.0.iter_mut().zip(difference.boards) {
            for piece in pieces::on(board, difference.squares) {
                inputs.pieces.push(rows(views, piece));
            }
        }
    }

    /// Adds the pawn pairs and threats. `on_found` gets each row at once, in time to prefetch it.
    #[inline(always)]
    pub fn find_threats(
        &mut self,
        isa: impl Isa,
        views: [View; N],
        difference: &Difference,
        on_found: impl Fn(u16),
    ) {
        let mut add = |board: usize, rows: [u16; N]| {
            rows.into_iter().for_each(&on_found);
            self.0[board].threats.push(rows);
        };
        for board in 0..2 {
            pawn_pairs::for_each_touching(
                difference.boards[board],
                difference.squares,
                #[inline(always)]
                |pair| add(board, rows(views, pair)),
            );
        }
        threats::for_each_changed(
            isa,
            difference,
            #[inline(always)]
            |board, threat| add(board, rows(views, threat)),
        );
    }
}

/// One input, whichever side looks at it.
trait Input: Copy {
    /// Its row of weights for the side with this view.
    fn row(self, view: View) -> usize;
}

#[inline(always)]
fn rows<const N: usize>(views: [View; N], input: impl Input) -> [u16; N] {
    let mut rows = [0; N];
    for (row, view) in rows.iter_mut().zip(views) {
        *row = input.row(view) as u16;
    }
    rows
}
