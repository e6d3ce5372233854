//! The evidence against a move, and which reason it supports.

use super::{
    super::{Evaluation, judgement::LONGEST_PLAIN_MATE, material::PIECE, turn::Turn},
    Line, Reason, Theme, words,
};
use crate::chess::{Color, Move};

// Leads, in centipawns.
const WINNING: i64 = 200;
/// With no material to show for it, a win takes more to be told.
const SURELY_WINNING: i64 = 300;
const CLEARLY_BETTER: i64 = 100;
const LEVEL: i64 = 50;
/// A change in who stands better is told only if it is this great, so that a longer search would hardly undo it.
const CLEAR_CHANGE: i64 = 100;
/// How much of a line is shown when it wins nothing.
const QUIET_PLIES: usize = 5;

pub struct Case<'a> {
    pub turn: &'a Turn,
    pub before: Evaluation,
    pub after: Evaluation,
    mover: Color,
    /// The mover's line in place of the move.
    best: Line,
    /// The opponent's line after it. Material is counted from before the move, so a fair trade wins nothing.
    reply: Line,
}

impl<'a> Case<'a> {
    pub fn new(turn: &'a Turn, before: Evaluation, after: Evaluation, best: &[Move], reply: &[Move]) -> Self {
        let line = |start, moves: &[Move]| Line::new(&turn.before, start, moves.iter().copied());
        let (best, reply) = (line(&turn.before, best), line(&turn.after, reply));
        Self { turn, before, after, mover: best.attacker, best, reply }
    }

    pub fn reply(&self) -> &[Move] {
        &self.reply.moves
    }

    /// A slower mate is no miss, unless there was one on the move, or a piece is dropped for a far slower one.
    pub fn missed_mate(&self) -> Option<u32> {
        let moves = self.before.mate_by(self.mover)?;
        let is_missed = |left: u32| {
            moves == 1 && left > 0
                || left.saturating_sub(moves) > LONGEST_PLAIN_MATE && self.lost_at_once() >= PIECE
        };
        self.after.mate_by(self.mover).is_none_or(is_missed).then_some(moves)
    }

    pub fn throws_win_by_stalemate(&self) -> bool {
        self.before.lead(self.mover) >= WINNING && self.reply.end().is_stalemate()
    }

    /// What the opponent's next move takes for good, beyond what was lost anyway.
    pub fn lost_at_once(&self) -> i32 {
        self.punishment().kept(0) - self.lost_anyway()
    }

    /// Where the mover still goes on to mate, what comes back on the way is beside the point.
    fn punishment(&self) -> Line {
        self.reply.first(if self.after.mate_by(self.mover).is_some() { 2 } else { usize::MAX })
    }

    fn lost_anyway(&self) -> i32 {
        if self.best.mates() { 0 } else { -self.best.final_gain().min(0) }
    }

    /// What a marked move lets the opponent do.
    pub fn reason(&self) -> Option<Reason> {
        if self.throws_win_by_stalemate() {
            return Some(Reason::plain("Throws away the win by stalemate.".into(), &self.reply));
        }
        let lost = self.punishment().until_won(self.lost_anyway()).map(|line| self.lost_material(&line));
        let material = lost.or_else(|| self.returned_material());
        mate_or_material("Allows", self.after.mate_by(!self.mover), &self.reply, material)
            .or_else(|| self.turn_of_fortune())
    }

    /// What the opponent can do after a move that is not to blame, if the game is decided by it.
    pub fn outlook(&self) -> Option<Reason> {
        let verb = &format!("{} now has", !self.mover);
        let is_decisive = self.after.lead(!self.mover) >= CLEARLY_BETTER;
        let material =
            self.reply.until_won(1).filter(|_| is_decisive).map(|line| Reason::winning(verb, "wins", &line));
        mate_or_material(verb, self.after.mate_by(!self.mover), &self.reply, material)
    }

    /// What the mover could have done.
    pub fn missed(&self) -> Option<Reason> {
        // In a lost game, what a longer line wins is only what the winner lets go.
        let is_real = |line: &Line| line.moves.len() == 1 || self.before.lead(self.mover) > -WINNING;
        // What the move has taken was not missed, though the line takes it later or with another piece.
        let played = self.turn.mv;
        let is_other = |line: &Line| {
            let takes_the_same = |mv: &Move| mv.is_capture() && mv.to() == played.to();
            let recapture = line.moves.first().filter(|&&mv| self.turn.is_recapture(mv));
            let point = recapture.or(line.moves.iter().step_by(2).next_back());
            !played.is_capture() || !point.is_some_and(takes_the_same)
        };
        let won = self.best.until_won(-self.reply.final_gain()).filter(is_real).filter(is_other);
        let material = won.map(|line| self.missed_material(&line));
        mate_or_material("Misses", self.missed_mate(), &self.best, material)
    }

    fn lost_material(&self, line: &Line) -> Reason {
        let (start, mv) = (&line.positions[0], line.moves[0]);
        let mut reason = Reason::winning("Allows", "wins", line);
        let is_free =
            line.moves.len() == 1 && mv.is_capture() && line.is_undefended(0) && !self.turn.mv.is_noisy();
        if is_free && !reason.themes.iter().any(|theme| matches!(theme, Theme::Pin | Theme::Promotion)) {
            let (victim, taker) = (words::the(start, mv.victim_square()), words::kind_on(start, mv.from()));
            reason.sentence = format!("Leaves {victim} to the {taker}.");
        }
        reason
    }

    /// A capture may leave the mover no worse off than before it, and still lose what a better move keeps.
    fn returned_material(&self) -> Option<Reason> {
        let is_retaken = self.reply.moves.first()?.to() == self.turn.mv.to();
        let is_worse = self.reply.final_gain() > -self.best.final_gain();
        if !self.turn.mv.is_capture() || is_retaken || !is_worse {
            return None;
        }
        let line = Line { base: self.turn.after, ..self.punishment() }
            .until_won(PIECE - 1)
            .filter(|line| line.moves.len() <= QUIET_PLIES)?;
        Some(Reason::winning("Allows", "wins back", &line))
    }

    fn missed_material(&self, line: &Line) -> Reason {
        if !self.turn.is_recapture(line.moves[0]) {
            return Reason::winning("Misses", "wins", line);
        }
        // Taking back wins nothing, and is no tactic.
        let victim = words::the(&self.turn.before, line.moves[0].to());
        Reason::plain(format!("Misses {}, which takes back {victim}.", words::moves(line, 0)), &line.first(1))
    }

    /// With no material to show, a game that changes hands is still worth saying.
    fn turn_of_fortune(&self) -> Option<Reason> {
        let (before, after) = (self.before.lead(self.mover), self.after.lead(self.mover));
        let state = match after {
            _ if before - after < CLEAR_CHANGE => return None,
            _ if after <= -SURELY_WINNING && before > -WINNING => format!("{} is winning", !self.mover),
            _ if after <= -CLEARLY_BETTER && before > -CLEARLY_BETTER => {
                format!("{} is better", !self.mover)
            }
            _ if after <= LEVEL && before >= SURELY_WINNING => "the win is gone".into(),
            _ => return None,
        };
        let line = self.reply.first(QUIET_PLIES);
        let sentence = format!("Allows {}, after which {state}.", words::moves(&line, 0));
        (!line.moves.is_empty()).then(|| Reason::tactical(sentence, &line, None))
    }
}

/// A short mate says most, and a long one less than the material that goes first.
fn mate_or_material(verb: &str, mate: Option<u32>, line: &Line, material: Option<Reason>) -> Option<Reason> {
    match mate.filter(|_| line.mates()) {
        Some(moves) if moves <= LONGEST_PLAIN_MATE || material.is_none() => {
            Some(Reason::mating(verb, moves, line))
        }
        _ => material,
    }
}
