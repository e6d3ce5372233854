//! Correction histories: how far searches have ended from the static evaluation in like positions.

use std::sync::atomic::{AtomicI16, Ordering::Relaxed};

use bytemuck::Zeroable;

use crate::{
    chess::{Color, PieceKind, Position},
    search::{
        order::history::{Arrival, Counter},
        params,
    },
    simd,
};

const SLOTS: usize = 16_384;
const MINOR: [PieceKind; 2] = [PieceKind::Knight, PieceKind::Bishop];
const MAJOR: [PieceKind; 2] = [PieceKind::Rook, PieceKind::Queen];

/// How many tables [`slots`] serves.
const KEYS: usize = 5;

/// The moves made one, two and four plies ago.
pub type RecentMoves = [Arrival; 3];

/// A [`Counter`] that threads share. Of two updates at once one may be lost, which costs less than a lock.
#[derive(Zeroable)]
struct SharedCounter(AtomicI16);

impl SharedCounter {
    #[inline(always)]
    fn get(&self) -> i32 {
        self.0.load(Relaxed).into()
    }

    #[inline(always)]
    fn add(&self, bonus: i32) {
        let mut counter = Counter(self.0.load(Relaxed));
        counter.add(bonus);
        self.0.store(counter.0, Relaxed);
    }
}

#[derive(Zeroable)]
pub struct Corrections {
    /// By the kind of key, its slot, and the side to move.
    keyed: [[[SharedCounter; Color::COUNT]; SLOTS]; KEYS],
    /// Continuation correction: by an earlier move of the mover's, and the last move.
    moves: [[SharedCounter; Arrival::COUNT]; Arrival::COUNT],
}

impl Corrections {
    pub fn clear(&self) {
        for counters in [self.keyed.as_flattened().as_flattened(), self.moves.as_flattened()] {
            counters.iter().for_each(|counter| counter.0.store(0, Relaxed));
        }
    }

    /// What to add to the static evaluation.
    #[inline(always)]
    pub fn get(&self, position: &Position, recent: RecentMoves) -> i32 {
        let [pawn, white, black, minor, major, moves, older_moves] = self.counters(position, recent);
        let weighted = params::correction_pawn_weight() * pawn.get()
            + params::correction_non_pawn_weight() * (white.get() + black.get())
            + params::correction_minor_weight() * minor.get()
            + params::correction_major_weight() * major.get()
            + params::correction_moves_weight() * moves.get()
            + params::correction_older_moves_weight() * older_moves.get();
        weighted / 8192
    }

    #[inline(always)]
    pub fn prefetch(&self, position: &Position, recent: RecentMoves) {
        for counter in self.counters(position, recent) {
            simd::prefetch(counter);
        }
    }

    #[inline(always)]
    fn counters(&self, position: &Position, recent: RecentMoves) -> [&SharedCounter; 7] {
        let [pawn, white, black, minor, major] = slots(position);
        let keyed = |key: usize, slot: usize| &self.keyed[key][slot][position.side_to_move()];
        let [last, second_last, fourth_last] = recent;
        let after = |earlier: Arrival| &self.moves[earlier.index()][last.index()];
        [
            keyed(0, pawn),
            keyed(1, white),
            keyed(2, black),
            keyed(3, minor),
            keyed(4, major),
            after(second_last),
            after(fourth_last),
        ]
    }

    /// `error` is the search's score less the corrected evaluation.
    #[inline(always)]
    pub fn update(&self, position: &Position, recent: RecentMoves, error: i32, depth: i32) {
        let bonus = error * params::correction_rate() / 64 * depth;
        for (table, slot) in self.keyed.iter().zip(slots(position)) {
            table[slot][position.side_to_move()].add(bonus);
        }
        let [last, second_last, fourth_last] = recent;
        for (earlier, bonus) in [(second_last, bonus), (fourth_last, bonus / 2)] {
            if earlier != Arrival::default() && last != Arrival::default() {
                self.moves[earlier.index()][last.index()].add(bonus);
            }
        }
    }
}

/// By pawn structure, by each side's pieces, and by the kings with the minor or major ones.
#[inline(always)]
fn slots(position: &Position) -> [usize; KEYS] {
    [
        position.pawn_key() as usize % SLOTS,
        position.non_pawn_key(Color::White) as usize % SLOTS,
        position.non_pawn_key(Color::Black) as usize % SLOTS,
        group_slot(position, MINOR),
        group_slot(position, MAJOR),
    ]
}

/// Hashes where the kings and two kinds of piece stand, whatever their colour.
#[inline(always)]
fn group_slot(position: &Position, [first, second]: [PieceKind; 2]) -> usize {
    let mix =
        |key: u64, kind| (key.rotate_left(32) ^ position.kind(kind).0).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mix(mix(mix(0, PieceKind::King), first), second) >> (u64::BITS - SLOTS.ilog2())) as usize
}
