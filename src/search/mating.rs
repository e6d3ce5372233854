//! Hunting the king. Far from equality the network only counts men, and margins say little about a mate.

use arrayvec::ArrayVec;

use super::{hints::checks_directly, node::Node, params, searcher::Searcher};
use crate::{
    chess::{MAX_MOVES, Move, Position, Stage, attacks},
    simd::Isa,
};

impl<I: Isa> Searcher<'_, I> {
    /// A side with so few moves may be in zugzwang or in a net, however well it stands.
    #[inline(always)]
    pub fn is_cornered(&self, node: &Node) -> bool {
        self.hunts_mate(node) && self.position().count_moves() as i32 <= params::mating_cornered_moves()
    }

    /// Quiescence alone would miss a mate by a quiet move.
    #[inline(always)]
    pub fn mate_at_horizon(&self, node: &Node) -> Option<Move> {
        if !self.hunts_mate(node) {
            return None;
        }
        let position = self.position();
        self.isa
            .enter(
                #[inline(always)]
                move || mate_in_one(position),
            )
            .filter(|&mv| !self.overlooks(mv))
    }

    /// The hunt takes time that a close game has better uses for.
    #[inline(always)]
    fn hunts_mate(&self, node: &Node) -> bool {
        self.root_imbalance.max(node.beta.abs()) >= params::mating_imbalance()
    }
}

/// What to add to the network's output so that a side far ahead closes in on the other's king.
#[inline(always)]
pub fn king_pressure(position: &Position, raw_eval: i32) -> i32 {
    /// The pressure comes in over this range of leads, so that the evaluation has no step.
    const RAMP: i32 = 512;
    let lead = raw_eval.abs() - params::mating_pressure_lead();
    if lead <= 0 {
        return 0;
    }
    let loser = if raw_eval > 0 { !position.side_to_move() } else { position.side_to_move() };
    let (zone, attacked) = (attacks::king(position.king(loser)), position.attacked_by(!loser));
    let flights = zone & !attacked & !position.side(loser);
    let pressure = (zone & attacked).len() as i32 - flights.len() as i32;
    raw_eval.signum() * pressure * params::mating_pressure_per_square() * lead.min(RAMP) / RAMP
}

/// Only among quiet moves that check directly.
#[inline(always)]
fn mate_in_one(position: &Position) -> Option<Move> {
    let mut checks = ArrayVec::<Move, MAX_MOVES>::new();
    position.for_each_move(
        Stage::Quiet,
        #[inline(always)]
        |mv| {
            if checks_directly(position, mv) {
                checks.push(mv);
            }
        },
    );
    for &mv in &checks {
        let mut next = *position;
        next.make(mv);
        if next.in_check() && next.count_moves() == 0 {
            return Some(mv);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::{Variant, random_games};

    fn position(fen: &str) -> Position {
        Position::from_fen(fen, Variant::Standard).unwrap()
    }

    #[test]
    fn a_quiet_mate_is_found_and_a_mere_check_is_none() {
        let back_rank = position("6k1/5ppp/8/8/8/8/8/R3K3 w - -");
        assert_eq!(mate_in_one(&back_rank), back_rank.parse_uci("a1a8", Variant::Standard).ok());
        assert_eq!(mate_in_one(&position("6k1/5pp1/7p/8/8/8/8/R3K3 w - -")), None);
    }

    #[test]
    fn pressure_favours_the_side_that_hems_in_the_king() {
        let hemmed_in = ["7k/5K2/8/8/8/p7/8/6R1 w - -", "7k/5K2/8/8/8/p7/8/6R1 b - -"].map(position);
        assert!(king_pressure(&hemmed_in[0], 2000) > 0);
        assert_eq!(king_pressure(&hemmed_in[1], -2000), -king_pressure(&hemmed_in[0], 2000));
        assert!(king_pressure(&position("8/8/8/4k3/8/p7/8/K6R w - -"), 2000) < 0);
    }

    #[test]
    fn pressure_never_turns_a_lead_round() {
        for (position, raw_eval) in random_games::positions(30).zip((1..3000).step_by(7).cycle()) {
            assert!(raw_eval + king_pressure(&position, raw_eval) > 0);
        }
    }
}
