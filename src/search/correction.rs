//! Correction histories: how far searches have ended from the static evaluation in like positions.

use bytemuck::Zeroable;

use super::{
    history::{Arrival, Counter},
    params,
};
use crate::{
    chess::{Color, PieceKind, Position},
    simd,
};

const SLOTS: usize = 16_384;
const MINOR: [PieceKind; 2] = [PieceKind::Knight, PieceKind::Bishop];
const MAJOR: [PieceKind; 2] = [PieceKind::Rook, PieceKind::Queen];

/// Indexed by a key, then by the side to move.
type Keyed = [[Counter; Color::COUNT]; SLOTS];

#[derive(Zeroable)]
pub struct Corrections {
    /// By pawn structure (+9).
    pawn: Keyed,
    /// By each side's pieces (+12).
    non_pawn: [Keyed; Color::COUNT],
    /// By the kings with the minor pieces, and with the major ones (+3 and +4).
    minor: Keyed,
    major: Keyed,
    /// By the last two moves (+7).
    moves: [[Counter; Arrival::COUNT]; Arrival::COUNT],
}

impl Corrections {
    /// What to add to the static evaluation. `recent` is the last move and the one before it.
    #[inline(always)]
    pub fn get(&self, position: &Position, recent: [Arrival; 2]) -> i32 {
        let [pawn, white, black, minor, major, moves] = self.counters(position, recent);
        let weighted = params::correction_pawn_weight() * pawn.get()
            + params::correction_non_pawn_weight() * (white.get() + black.get())
            + params::correction_minor_weight() * minor.get()
            + params::correction_major_weight() * major.get()
            + params::correction_moves_weight() * moves.get();
        weighted / 8192
    }

    #[inline(always)]
    pub fn prefetch(&self, position: &Position, recent: [Arrival; 2]) {
        for counter in self.counters(position, recent) {
            simd::prefetch(counter);
        }
    }

    #[inline(always)]
    fn counters(&self, position: &Position, recent: [Arrival; 2]) -> [&Counter; 6] {
        let us = position.side_to_move();
        let non_pawn = |color| &self.non_pawn[color][slot(position.non_pawn_key(color))][us];
        [
            &self.pawn[slot(position.pawn_key())][us],
            non_pawn(Color::White),
            non_pawn(Color::Black),
            &self.minor[group_slot(position, MINOR)][us],
            &self.major[group_slot(position, MAJOR)][us],
            &self.moves[recent[1].index()][recent[0].index()],
        ]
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
        self.minor[group_slot(position, MINOR)][us].add(bonus);
        self.major[group_slot(position, MAJOR)][us].add(bonus);
        if !recent.contains(&Arrival::default()) {
            self.moves[recent[1].index()][recent[0].index()].add(bonus);
        }
    }
}

#[inline(always)]
fn slot(key: u64) -> usize {
    key as usize % SLOTS
}

/// Hashes where the kings and two kinds of piece stand, whatever their colour.
#[inline(always)]
fn group_slot(position: &Position, [first, second]: [PieceKind; 2]) -> usize {
    let mix =
        |key: u64, kind| (key.rotate_left(32) ^ position.kind(kind).0).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mix(mix(mix(0, PieceKind::King), first), second) >> (u64::BITS - SLOTS.ilog2())) as usize
}
