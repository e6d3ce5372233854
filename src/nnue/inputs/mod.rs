//! The network's inputs, with a file for each kind. The engine and the trainer both find them here.
//!
//! Each kind is found as the inputs that one board has and another lacks. So no kind of move is a special case, and
//! against the empty board they are all the inputs of a position.

mod board;
mod pawn_pairs;
mod pieces;
mod setwise;
mod threats;

use arrayvec::ArrayVec;

pub use self::board::Board;
use super::shape::View;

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

/// The inputs that come on, and those that go off, from one board to another.
pub type Change<const N: usize> = [Inputs<N>; 2];

impl<const N: usize> Inputs<N> {
    /// Adds the pieces that `board` has and `other` lacks.
    #[inline(always)]
    pub fn find_pieces(&mut self, views: [View; N], board: &Board, other: &Board) {
        for piece in pieces::gained(board, other) {
            self.pieces.push(rows(views, piece));
        }
    }

    /// The same for threats and pawn pairs. `on_found` gets each row at once, in time to prefetch it.
    #[inline(always)]
    pub fn find_threats(&mut self, views: [View; N], board: &Board, other: &Board, on_found: impl Fn(u16)) {
        let mut add = |rows: [u16; N]| {
            rows.into_iter().for_each(&on_found);
            self.threats.push(rows);
        };
        threats::for_each_gained(
            board,
            other,
            #[inline(always)]
            |threat| add(rows(views, threat)),
        );
        pawn_pairs::for_each_gained(
            board,
            other,
            #[inline(always)]
            |pair| add(rows(views, pair)),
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
