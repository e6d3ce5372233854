//! Pressure on the king. Far from equality the network only counts pieces, and gives no hint of the way to a mate.

use crate::{
    chess::{Position, attacks},
    search::params,
};

/// What to add to the network's output so that a side far ahead closes in on the other's king.
#[inline(always)]
pub fn king_pressure(position: &Position, raw_eval: i32) -> i32 {
    let lead = raw_eval.abs() - params::mating_pressure_lead();
    if lead <= 0 {
        return 0;
    }
    let loser = if raw_eval > 0 { !position.side_to_move() } else { position.side_to_move() };
    let (zone, attacked) = (attacks::king(position.king(loser)), position.attacked_by(!loser));
    let flights = zone & !attacked & !position.side(loser);
    let pressure = (zone & attacked).len() as i32 - flights.len() as i32;
    // The pressure comes in over a range of leads, so that the evaluation has no step.
    let ramp = params::mating_pressure_ramp();
    raw_eval.signum() * pressure * params::mating_pressure_per_square() * lead.min(ramp) / ramp
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::{Variant, random_games};

    fn position(fen: &str) -> Position {
        Position::from_fen(fen, Variant::Standard).unwrap()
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
