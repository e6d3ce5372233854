//! Correction histories: how far searches have ended from the static evaluation in like positions.

use bytemuck::Zeroable;

use super::{
    history::{Arrival, Counter},
    params,
};
use crate::chess::{Color, Position};

const SLOTS: usize = 16_384;

/// Indexed by a key, then by the side to move.
type Keyed = [[Counter; Color::COUNT]; SLOTS];

#[derive(Zeroable)]
pub struct Corrections {
    /// By pawn structure (+9).
    pawn: Keyed,
    /// By each side's pieces (+12).
    non_pawn: [Keyed; Color::COUNT],
    /// By the last two moves (+7).
    moves: [[Counter; Arrival::COUNT]; Arrival::COUNT],
}

impl Corrections {
    /// What to add to the static evaluation. `recent` is the last move and the one before it.
    #[inline(always)]
    pub fn get(&self, position: &Position, recent: [Arrival; 2]) -> i32 {
        let us = position.side_to_move();
        let non_pawn = |color| self.non_pawn[color][slot(position.non_pawn_key(color))][us].get();
        let weighted = params::correction_pawn_weight() * self.pawn[slot(position.pawn_key())][us].get()
            + params::correction_non_pawn_weight() * (non_pawn(Color::White) + non_pawn(Color::Black))
            + params::correction_moves_weight() * self.moves[recent[1].index()][recent[0].index()].get();
        weighted / 8192
    }

    /// `error` is the search's score less the corrected evaluation.
    #[inline(always)]
    pub fn update(&mut self, position: &Position, recent: [Arrival; 2], error: i32, depth: i32) {
        let bonus = error * params::correction_rate() / 64 * depth;
        let us = position.side_to_move();
        self.pawn[slot(position.pawn_key())][us].add(bonus);
        for color in Color::ALL {
            self.non_pawn[color][slot(position.non_pawn_key(color))][us].add(bonus);
        }
        if !recent.contains(&Arrival::default()) {
            self.moves[recent[1].index()][recent[0].index()].add(bonus);
        }
    }
}

#[inline(always)]
fn slot(key: u64) -> usize {
    key as usize % SLOTS
}
