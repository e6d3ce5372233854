//! Setwise attacks: those of whole sets of pieces, four sets at once. With no table and no branch, this vectorises,
//! but only if the results go to memory side by side, which `black_box` sees to.

use std::hint::black_box;

use crate::chess::Bitboard;

pub type Sets = [Bitboard; 4];

#[inline(always)]
pub fn diagonal(sliders: Sets, occupied: Bitboard) -> Sets {
    let east = union(slide::<1, 1>(sliders, occupied), slide::<1, -1>(sliders, occupied));
    black_box(union(east, union(slide::<-1, 1>(sliders, occupied), slide::<-1, -1>(sliders, occupied))))
}

#[inline(always)]
pub fn straight(sliders: Sets, occupied: Bitboard) -> Sets {
    let along_ranks = union(slide::<1, 0>(sliders, occupied), slide::<-1, 0>(sliders, occupied));
    black_box(union(along_ranks, union(slide::<0, 1>(sliders, occupied), slide::<0, -1>(sliders, occupied))))
}

#[inline(always)]
pub fn knights(mut sets: Sets) -> Sets {
    for Bitboard(set) in &mut sets {
        let one_file = *set << 1 & landing(1) | *set >> 1 & landing(-1);
        let two_files = *set << 2 & landing(2) | *set >> 2 & landing(-2);
        *set = one_file << 16 | one_file >> 16 | two_files << 8 | two_files >> 8;
    }
    sets
}

/// A Kogge-Stone fill: rays grow by one square, then two, then four, as far as the squares are empty.
#[inline(always)]
fn slide<const FILES: i32, const RANKS: i32>(mut sets: Sets, occupied: Bitboard) -> Sets {
    let step = |set: u64, count: i32| match count * (FILES + 8 * RANKS) {
        up @ 0.. => set << up,
        down => set >> -down,
    };
    let mut open = !occupied.0 & landing(FILES);
    for count in [1, 2, 4] {
        for Bitboard(set) in &mut sets {
            *set |= step(*set, count) & open;
        }
        open &= step(open, count);
    }
    for Bitboard(set) in &mut sets {
        *set = step(*set, 1) & landing(FILES);
    }
    sets
}

/// Where a step of so many files can end without having left the board.
#[inline(always)]
const fn landing(files: i32) -> u64 {
    Bitboard::file(0).0 * if files >= 0 { 0xFF << files & 0xFF } else { 0xFF >> -files }
}

#[inline(always)]
fn union(mut sets: Sets, others: Sets) -> Sets {
    for (set, other) in sets.iter_mut().zip(others) {
        *set |= other;
    }
    sets
}
