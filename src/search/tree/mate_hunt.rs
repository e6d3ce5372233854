//! Hunting the king. Far from equality, margins on the evaluation say little about a mate.

use arrayvec::ArrayVec;

use super::{node::Node, searcher::Searcher};
use crate::{
    chess::{MAX_MOVES, Move, Position, Stage},
    search::{order::checks::checks_directly, params},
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
    use crate::chess::Variant;

    fn position(fen: &str) -> Position {
        Position::from_fen(fen, Variant::Standard).unwrap()
    }

    #[test]
    fn a_quiet_mate_is_found_and_a_mere_check_is_none() {
        let back_rank = position("6k1/5ppp/8/8/8/8/8/R3K3 w - -");
        assert_eq!(mate_in_one(&back_rank), back_rank.parse_uci("a1a8", Variant::Standard).ok());
        assert_eq!(mate_in_one(&position("6k1/5pp1/7p/8/8/8/8/R3K3 w - -")), None);
    }
}
