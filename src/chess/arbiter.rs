//! The arbiter: who has won, and what a claim, an agreement, a resignation or a fallen flag comes to.

use std::fmt;

use super::{Color, Game, IllegalMove, Move, Status, game::status_by_counting};

/// A position takes four half-moves to recur.
const QUICKEST_FIVEFOLD: u32 = 16;

/// The result of a finished game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// This side has won.
    Win(Color),
    /// Neither has.
    Draw,
}

/// `1-0`, `0-1` or `1/2-1/2`.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Win(color) => ["1-0", "0-1"][*color],
            Self::Draw => "1/2-1/2",
        })
    }
}

/// Something other than a move that can end a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Incident {
    /// This side resigns.
    Resignation(Color),
    /// This side runs out of time.
    FlagFall(Color),
    /// This side completes its second illegal move.
    SecondIllegalMove(Color),
    /// The players agree to a draw.
    Agreement,
    /// The side to move claims a draw in the position on the board.
    Claim,
    /// The side to move announces this move, and claims a draw in the position after it.
    ClaimWith(Move),
}

/// Why an [`Incident`] does not end the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Rejection {
    /// A rule had already ended it, with this result.
    #[error("the game has already ended {0}")]
    AlreadyOver(Outcome),
    /// A draw was agreed too soon.
    #[error("a draw cannot be agreed until each player has moved")]
    TooEarly,
    /// The claim is wrong.
    #[error("there is no third repetition, nor fifty moves without a capture or pawn move")]
    NothingToClaim,
    /// The announced move is illegal.
    #[error(transparent)]
    IllegalMove(#[from] IllegalMove),
}

impl Game {
    /// After how many half-moves a rule first ended the game, and which rule. Later moves count for nothing.
    pub fn end(&self) -> Option<(usize, Status)> {
        let positions = self.positions();
        let counted_out = (0..positions.len())
            .filter(|&ply| positions[ply].halfmove_clock() >= QUICKEST_FIVEFOLD)
            .find(|&ply| self.status_by_counting(ply).is_over());
        let last = counted_out.unwrap_or(positions.len() - 1);
        let status = self.status_after(last);
        if !matches!(status, Status::Stalemate | Status::InsufficientMaterial | Status::DeadPosition) {
            return status.is_over().then_some((last, status));
        }
        // A dead position has only dead successors. One whose every move stalemates is dead too, but
        // players know that ending as the stalemate, which changes no result.
        let first_dead = positions[..last].partition_point(|position| !position.is_dead());
        let is_plain_stalemate = status == Status::Stalemate && first_dead + 1 == last;
        let plies = if is_plain_stalemate { last } else { first_dead };
        Some((plies, self.status_after(plies)))
    }

    /// The result, if a rule has ended the game without any claim.
    pub fn outcome(&self) -> Option<Outcome> {
        self.end().map(|(_, status)| match status {
            Status::Checkmate => Outcome::Win(!self.position().side_to_move()),
            _ => Outcome::Draw,
        })
    }

    /// [`Status::ClaimThreefold`] or [`Status::ClaimFifty`], if the position on the board meets that rule's count.
    /// Unlike [`Self::status`], it does not look whether something else has ended the game.
    pub fn claim(&self) -> Option<Status> {
        Some(self.status_by_counting(self.moves().len()))
            .filter(|status| matches!(status, Status::ClaimThreefold | Status::ClaimFifty))
    }

    /// The moves that the side to move could announce to claim a draw by repetition or by fifty moves.
    pub fn claim_moves(&self) -> Vec<Move> {
        let mut moves = self.position().legal_moves();
        moves.retain(|&mv| self.allows_claim_with(mv));
        moves
    }

    /// A move that mates or stalemates ends the game by itself, and leaves nothing to claim.
    fn allows_claim_with(&self, mv: Move) -> bool {
        let next = self.position().after(mv);
        let plies = self.moves().len();
        let history = &self.positions()[plies - self.reversible_plies(plies)..];
        status_by_counting(history, &next) != Status::Ongoing && next.has_legal_move()
    }

    /// How the game ends if `incident` happens now.
    ///
    /// ```
    /// use ferz::chess::{Color, Game, Incident, Outcome, Position, Variant};
    ///
    /// // A knight cannot mate a king that has only a queen for company.
    /// let game = Game::new(Position::from_fen("1n2k3/8/8/8/8/8/8/3QK3 w - -", Variant::Standard)?);
    /// assert_eq!(game.rule_on(Incident::FlagFall(Color::White)), Ok(Outcome::Draw));
    /// assert_eq!(game.rule_on(Incident::FlagFall(Color::Black)), Ok(Outcome::Win(Color::White)));
    /// # Ok::<(), ferz::notation::FenError>(())
    /// ```
    pub fn rule_on(&self, incident: Incident) -> Result<Outcome, Rejection> {
        if let Some(outcome) = self.outcome() {
            return Err(Rejection::AlreadyOver(outcome));
        }
        let position = self.position();
        let draw_if = |is_granted: bool, rejection| is_granted.then_some(Outcome::Draw).ok_or(rejection);
        match incident {
            Incident::Resignation(loser) | Incident::FlagFall(loser) | Incident::SecondIllegalMove(loser) => {
                Ok(if position.may_mate(!loser) { Outcome::Win(!loser) } else { Outcome::Draw })
            }
            Incident::Agreement => draw_if(position.fullmove_number() > 1, Rejection::TooEarly),
            Incident::Claim => draw_if(self.status() != Status::Ongoing, Rejection::NothingToClaim),
            Incident::ClaimWith(mv) => {
                position.play(mv)?;
                draw_if(self.allows_claim_with(mv), Rejection::NothingToClaim)
            }
        }
    }
}
