//! The legal moves as a list that allocates nothing.

use std::{
    cell::OnceCell,
    fmt,
    ops::{Deref, DerefMut},
    slice,
};

use arrayvec::ArrayVec;

use super::{MAX_MOVES, Move, Position, Stage};
use crate::simd::{CpuLevel, Isa, with_isa};

type Written = ArrayVec<Move, MAX_MOVES>;

/// The legal moves of a position, on the stack. It is a slice of [`Move`], so it can be indexed and sorted.
///
/// The moves are written out when the first is wanted. Until then [`len`](Self::len) counts them a bitboard at a
/// time, which is several times faster.
///
/// ```
/// use ferz::chess::{IllegalMove, Position};
///
/// fn perft(position: &Position, depth: u32) -> Result<usize, IllegalMove> {
///     let moves = position.move_list();
///     if depth == 1 {
///         return Ok(moves.len());
///     }
///     moves.iter().map(|&mv| perft(&position.play(mv)?, depth - 1)).sum()
/// }
/// assert_eq!(perft(&Position::default(), 3), Ok(8902));
/// ```
#[derive(Clone)]
pub struct MoveList<'a> {
    position: &'a Position,
    written: OnceCell<Written>,
}

impl Position {
    /// Every legal move, in the order of [`Self::legal_moves`], without allocating.
    #[inline]
    pub fn move_list(&self) -> MoveList<'_> {
        MoveList { position: self, written: OnceCell::new() }
    }
}

impl MoveList<'_> {
    /// The number of moves.
    #[inline]
    pub fn len(&self) -> usize {
        self.written.get().map_or_else(|| count(self.position), ArrayVec::len)
    }

    /// Whether there is no move.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Keeps only the moves that pass a test.
    ///
    /// ```
    /// use ferz::chess::{Position, Square};
    ///
    /// let position = Position::default();
    /// let mut moves = position.move_list();
    /// moves.retain(|mv| mv.from() == Square::G1);
    /// moves.sort_by_key(|mv| mv.to());
    /// assert_eq!((moves.len(), moves[0].to()), (2, Square::F3));
    /// ```
    pub fn retain(&mut self, mut keep: impl FnMut(Move) -> bool) {
        self.written_mut().retain(|mv| keep(*mv));
    }

    #[inline]
    fn written(&self) -> &Written {
        self.written.get_or_init(|| write(self.position))
    }

    fn written_mut(&mut self) -> &mut Written {
        self.written();
        self.written.get_mut().expect("the moves were just written")
    }
}

fn count(position: &Position) -> usize {
    with_isa!(CpuLevel::best(), |isa| isa.enter(
        #[inline(always)]
        || position.count_moves() as usize
    ))
}

fn write(position: &Position) -> Written {
    let mut moves = Written::new();
    position.for_each_move(Stage::All, |mv| moves.push(mv));
    moves
}

impl Deref for MoveList<'_> {
    type Target = [Move];

    #[inline]
    fn deref(&self) -> &[Move] {
        self.written()
    }
}

impl DerefMut for MoveList<'_> {
    fn deref_mut(&mut self) -> &mut [Move] {
        self.written_mut()
    }
}

impl fmt::Debug for MoveList<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.written().fmt(f)
    }
}

impl<'a> IntoIterator for &'a MoveList<'_> {
    type Item = &'a Move;
    type IntoIter = slice::Iter<'a, Move>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl IntoIterator for MoveList<'_> {
    type Item = Move;
    type IntoIter = Moves;

    #[inline]
    fn into_iter(self) -> Moves {
        Moves(self.written.into_inner().unwrap_or_else(|| write(self.position)).into_iter())
    }
}

/// The moves of a [`MoveList`]. It does not borrow the position.
#[derive(Clone, Debug)]
pub struct Moves(arrayvec::IntoIter<Move, MAX_MOVES>);

impl Iterator for Moves {
    type Item = Move;

    #[inline]
    fn next(&mut self) -> Option<Move> {
        self.0.next()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl ExactSizeIterator for Moves {}

#[cfg(test)]
mod tests {
    use crate::chess::random_games;

    #[test]
    fn the_list_is_the_same_whether_counted_or_written() {
        for position in random_games::positions(20) {
            let (expected, mut list) = (position.legal_moves(), position.move_list());
            assert_eq!((list.len(), list.is_empty()), (expected.len(), expected.is_empty()));
            assert_eq!(Vec::from_iter(list.clone()), expected);
            assert_eq!(*list, expected);
            list.retain(|mv| mv.is_capture());
            let captures: Vec<_> = expected.into_iter().filter(|mv| mv.is_capture()).collect();
            assert_eq!(list.len(), captures.len());
            assert_eq!(Vec::from_iter(list), captures);
        }
    }
}
