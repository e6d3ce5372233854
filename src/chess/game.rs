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

    /// The position on the board.
    pub fn position(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    /// Every position so far, from the start to the one on the board.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// The moves played.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Makes a legal move. A draw does not prevent it, as real games are often played on past one.
    pub fn play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        self.positions.push(self.position().play(mv)?);
        self.moves.push(mv);
        Ok(())
    }

    /// Takes back the last move, if there is one, and returns it.
    pub fn undo(&mut self) -> Option<Move> {
        let mv = self.moves.pop()?;
        self.positions.pop();
        Some(mv)
    }

    /// How the position on the board stands under the FIDE Laws.
    pub fn status(&self) -> Status {
        let position = self.position();
        if !position.has_legal_move() {
            return if position.in_check() { Status::Checkmate } else { Status::Stalemate };
        }
        if position.has_insufficient_material() {
            return Status::InsufficientMaterial;
        }
        match (self.occurrences(), position.halfmove_clock()) {
            (5.., _) => Status::Fivefold,
            (_, 150..) => Status::SeventyFiveMoves,
            (3.., _) => Status::ClaimThreefold,
            (_, 100..) => Status::ClaimFifty,
            _ => Status::Ongoing,
        }
    }

    /// How often the position on the board has occurred, this time included, counting no further than five.
    pub(crate) fn occurrences(&self) -> usize {
        let position = self.position();
        let since_irreversible_move =
            self.positions.iter().rev().take(position.halfmove_clock() as usize + 1);
        since_irreversible_move.step_by(2).filter(|earlier| earlier.repeats(position)).take(5).count()
    }
}
