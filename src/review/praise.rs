//! Which moves deserve `!` or `!!`.

use super::{
    Mark, Praise, ReviewedMove,
    material::{self, PIECE},
    opening,
    opinion::Opinion,
    reason::Line,
    turn::Turn,
};

// In percent of winning chances.
/// A sound move gives away no more.
const SOUND_LOSS: f64 = 3.0;
/// Below this a player is in trouble, and a sacrifice is a last try.
const TENABLE: f64 = 40.0;
/// From here almost anything wins, so only the way to a mate is worth praise.
const DECIDED: f64 = 95.0;

/// A sacrifice that is won back within this many half-moves was a mere trick.
const TRICK_PLIES: usize = 4;

/// `others` gives the best of the other moves, by ever longer searches, and is asked only when it matters.
pub fn praise(
    turn: &Turn,
    reviewed: &ReviewedMove,
    before: &Opinion,
    after: &Opinion,
    mut others: impl Iterator<Item = Option<Opinion>>,
) -> Option<Praise> {
    let (mover, chances) = (reviewed.mover, after.evaluation.chances(reviewed.mover));
    let is_sound = reviewed.loss? <= SOUND_LOSS && chances >= TENABLE;
    if !is_sound || turn.is_recapture(turn.mv) || opening::is_named(&turn.after) {
        return None;
    }
    let mates = after.evaluation.mate_by(mover).is_some();
    let is_quickest = after.evaluation.before_move_by(mover).lead(mover) >= before.evaluation.lead(mover);
    let is_needed = if mates { is_quickest } else { before.evaluation.chances(mover) < DECIDED };
    // Nothing is given up by a move that ends the game.
    if is_needed && after.best().is_some() && is_offer(turn) && (mates || !is_trick(turn, after)) {
        return Some(Praise::Brilliant);
    }
    let is_mistake = |other: Opinion| chances - other.evaluation.chances(mover) >= Mark::Mistake.least_loss();
    let is_candidate = before.best() == Some(turn.mv) && !is_obvious(turn);
    (is_candidate && others.all(|other| other.is_some_and(is_mistake))).then_some(Praise::Good)
}

/// Whether the move lets a piece be taken for less than it is worth, and for more than was at stake already.
pub fn is_offer(turn: &Turn) -> bool {
    let Turn { before, mv, after, .. } = turn;
    let Some(passed) = before.after_pass().ok().filter(|_| turn.had_choice()) else { return false };
    let (taken, at_stake) = (material::gain(before, *mv), material::best_exchange(&passed));
    material::captures(after).filter(|capture| material::value_on(after, capture.to()) >= PIECE).any(
        |capture| {
            let given =
                material::gain(after, capture) - material::best_exchange(&after.after(capture)) - taken;
            given > if capture.to() == mv.to() { 0 } else { at_stake }
        },
    )
}

fn is_trick(turn: &Turn, after: &Opinion) -> bool {
    let is_accepted = after.best().is_some_and(|reply| material::gain(&turn.after, reply) >= PIECE);
    let moves = [turn.mv].into_iter().chain(after.line.iter().copied().take(TRICK_PLIES));
    is_accepted && Line::new(&turn.before, &turn.before, moves).final_gain() >= 0
}

/// What anyone would look at first: an answer to a check or a threat, a safe capture or promotion, or a mate.
fn is_obvious(turn: &Turn) -> bool {
    let Turn { before, mv, after, .. } = turn;
    let Ok(passed) = before.after_pass() else { return true };
    let stops_threat = material::best_exchange(&passed) > material::best_exchange(after);
    let faces_mate = passed.legal_moves().into_iter().any(|mv| passed.after(mv).is_checkmate());
    stops_threat
        || faces_mate
        || after.is_checkmate()
        || mv.is_noisy() && material::exchange(before, *mv) >= 0
}
