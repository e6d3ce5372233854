//! A game: its positions so far, and how it stands.

use super::{IllegalMove, Move, Position};

/// How a game stands. When several apply, the one listed first counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// The side to move is mated, and loses.
    Checkmate,
    /// Drawn: the side to move has no legal move and is not in check.
    Stalemate,
    /// Drawn: neither side has the material for any mate.
    InsufficientMaterial,
    /// Drawn: there is material, but no series of legal moves leads to mate, as behind a wall of pawns.
    DeadPosition,
    /// Drawn: the position has occurred five times.
    Fivefold,
    /// Drawn: each side has made 75 moves with no capture or pawn move.
    SeventyFiveMoves,
    /// The position has occurred three times. Play goes on unless the side to move claims a draw.
    ClaimThreefold,
    /// Each side has made 50 moves with no capture or pawn move. Play goes on unless the side to move claims a draw.
    ClaimFifty,
    /// Play goes on.
    Ongoing,
}

impl Status {
    /// Whether the game has ended without any claim.
    pub fn is_over(self) -> bool {
        !matches!(self, Self::ClaimThreefold | Self::ClaimFifty | Self::Ongoing)
    }

    /// A stable name in snake case, such as `claim_threefold`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Checkmate => "checkmate",
            Self::Stalemate => "stalemate",
            Self::InsufficientMaterial => "insufficient_material",
            Self::DeadPosition => "dead_position",
            Self::Fivefold => "fivefold",
            Self::SeventyFiveMoves => "seventyfive_moves",
            Self::ClaimThreefold => "claim_threefold",
            Self::ClaimFifty => "claim_fifty",
            Self::Ongoing => "ongoing",
        }
    }
}

/// A starting position and the moves played from it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    /// Always one more than `moves`.
    positions: Vec<Position>,
    moves: Vec<Move>,
}

/// A game of standard chess before its first move.
impl Default for Game {
    fn default() -> Self {
        Self::new(Position::default())
    }
}

impl Game {
    /// A game that starts from `start`.
    pub fn new(start: Position) -> Self {
        Self { positions: vec![start], moves: Vec::new() }
    }

    /// The moves and passes must be legal.
    pub(crate) fn replay(start: Position, moves: Vec<Move>) -> Self {
        let mut positions = Vec::with_capacity(moves.len() + 1);
        positions.push(start);
        for (ply, &mv) in moves.iter().enumerate() {
            let position = &positions[ply];
            positions.push(if mv == Move::PASS {
                position.after_pass().expect("a legal pass")
            } else {
                position.after(mv)
            });
        }
        Self { positions, moves }
    }

    /// The position on the board.
    pub fn position(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    /// Every position so far, from the start to the one on the board.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// The moves played, with [`Move::PASS`] for a turn left out.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Makes a legal move. A draw does not prevent it, as real games are often played on past one.
    pub fn play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        self.positions.push(self.position().play(mv)?);
        self.moves.push(mv);
        Ok(())
    }

    /// Leaves out a turn, as in a game at odds or for a move that could not be read from a score sheet. It counts
    /// as a half-move, and no repetition reaches across it. A side in check or stalemate may not pass.
    pub fn pass(&mut self) -> Result<(), IllegalMove> {
        self.positions.push(self.position().after_pass()?);
        self.moves.push(Move::PASS);
        Ok(())
    }

    /// Takes back the last move, if there is one, and returns it.
    pub fn undo(&mut self) -> Option<Move> {
        let mv = self.moves.pop()?;
        self.positions.pop();
        Some(mv)
    }

    /// How the position on the board stands under the FIDE Laws. See [`Self::end`] for a game that was
    /// played on past a draw.
    pub fn status(&self) -> Status {
        self.status_after(self.moves.len())
    }

    pub(super) fn status_after(&self, plies: usize) -> Status {
        let position = &self.positions[plies];
        if !position.has_legal_move() {
            if position.in_check() { Status::Checkmate } else { Status::Stalemate }
        } else if position.has_insufficient_material() {
            Status::InsufficientMaterial
        } else if position.is_dead() {
            Status::DeadPosition
        } else {
            self.status_by_counting(plies)
        }
    }

    /// What the repetition and move-count rules alone say after that many half-moves.
    pub(super) fn status_by_counting(&self, plies: usize) -> Status {
        status_by_counting(
            &self.positions[plies - self.reversible_plies(plies)..plies],
            &self.positions[plies],
        )
    }

    /// How many of the first `plies` half-moves follow the last capture, pawn move or pass.
    pub(crate) fn reversible_plies(&self, plies: usize) -> usize {
        let by_clock = self.moves[..plies].iter().rev().take(self.positions[plies].halfmove_clock() as usize);
        by_clock.take_while(|&&mv| mv != Move::PASS).count()
    }
}

/// `history` holds the positions before `position` that it could repeat.
pub(super) fn status_by_counting(history: &[Position], position: &Position) -> Status {
    match (occurrences(history, position), position.halfmove_clock()) {
        (5.., _) => Status::Fivefold,
        (_, 150..) => Status::SeventyFiveMoves,
        (3.., _) => Status::ClaimThreefold,
        (_, 100..) => Status::ClaimFifty,
        _ => Status::Ongoing,
    }
}

/// How often `position` has occurred, this time included, counting no further than five.
fn occurrences(history: &[Position], position: &Position) -> usize {
    let since_irreversible_move = history.iter().rev().take(position.halfmove_clock() as usize);
    let same_side_to_move = since_irreversible_move.skip(1).step_by(2);
    1 + same_side_to_move.filter(|earlier| earlier.repeats(position)).take(4).count()
}
