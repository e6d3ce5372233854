//! Scored moves, taken best first. Most nodes use only a move or two, so selecting beats sorting.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;

use crate::{
    chess::{MAX_MOVES, Move},
    simd::Isa,
};

/// Selection reads this many entries at a time, with vectors and without a branch.
const GROUP: usize = 16;
const IS_CHECK: u32 = 1 << 16;
const MAX_SCORE: i32 = 1 << 18;

pub struct Ranking {
    /// From the top bit: the score, [`IS_CHECK`] and the move. Zeros, at least one, fill up the last group.
    entries: ArrayVec<u32, { MAX_MOVES + GROUP }>,
    /// The entry that was taken last. Those above it were taken before.
    taken: u32,
    /// The best of the entries below that. It is selected a turn ahead, so that the search need not wait for it.
    upcoming: u32,
}

impl Ranking {
    #[inline(always)]
    pub fn new() -> Self {
        Self { entries: ArrayVec::new(), taken: 0, upcoming: 0 }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.entries.clear();
        self.upcoming = 0;
    }

    /// The score is within [`MAX_SCORE`], and is kept to the multiple of 16 below.
    #[inline(always)]
    pub fn push(&mut self, mv: Move, score: i32, is_check: bool) {
        debug_assert!(score.abs() < MAX_SCORE);
        let entry =
            ((score + MAX_SCORE) as u32 >> 4 << 17) | (u32::from(is_check) * IS_CHECK) | u32::from(mv.bits());
        self.entries.push(entry);
        self.upcoming = select_unpredictable(entry > self.upcoming, entry, self.upcoming);
    }

    /// Called once, when all moves are in.
    #[inline(always)]
    pub fn close(&mut self) {
        self.entries.try_extend_from_slice(&[0; GROUP]).expect("there is room for a group");
    }

    #[inline(always)]
    pub fn take_best(&mut self, isa: impl Isa) -> Option<Move> {
        let mv = self.upcoming()?;
        self.taken = self.upcoming;
        self.select(isa);
        Some(mv)
    }

    #[inline(always)]
    pub fn upcoming(&self) -> Option<Move> {
        Move::from_bits(self.upcoming as u16)
    }

    /// The score of the move that was taken last.
    #[inline(always)]
    pub fn taken_score(&self) -> i32 {
        score_in(self.taken)
    }

    /// Whether the move that was taken last checks.
    #[inline(always)]
    pub fn took_check(&self) -> bool {
        self.taken & IS_CHECK != 0
    }

    #[inline(always)]
    pub fn keep_only_checks(&mut self, isa: impl Isa) {
        for entry in self.entries.as_chunks_mut::<GROUP>().0.as_flattened_mut() {
            *entry = if *entry & IS_CHECK != 0 { *entry } else { 0 };
        }
        self.select(isa);
    }

    #[cfg(test)]
    pub fn score_of(&self, mv: Move) -> Option<i32> {
        let entry = self.entries.iter().find(|&&entry| entry as u16 == mv.bits())?;
        Some(score_in(*entry))
    }

    #[inline(always)]
    fn select(&mut self, isa: impl Isa) {
        // Subtraction wraps the entries that are left, and the zeros, round to the top.
        self.upcoming = isa.max_difference(self.entries.as_chunks().0, self.taken).wrapping_add(self.taken);
    }
}

#[inline(always)]
fn score_in(entry: u32) -> i32 {
    (entry >> 17 << 4) as i32 - MAX_SCORE
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{CpuLevel, with_isa};

    #[test]
    fn any_number_of_moves_comes_best_first_and_then_none_for_good() {
        let score = |mv: Move| (i32::from(mv.bits()) * 97 % MAX_MOVES as i32 - 200) * 600;
        for count in [0, 1, GROUP - 1, GROUP, GROUP + 1, MAX_MOVES] {
            let mut moves: Vec<_> = (1..=count as u16).filter_map(Move::from_bits).collect();
            let mut ranking = Ranking::new();
            moves.iter().for_each(|&mv| ranking.push(mv, score(mv), false));
            ranking.close();
            let mut take_best = || with_isa!(CpuLevel::best(), |isa| ranking.take_best(isa));
            moves.sort_by_key(|&mv| -score(mv));
            assert_eq!(Vec::from_iter(std::iter::from_fn(&mut take_best)), moves);
            assert_eq!(take_best(), None);
        }
    }
}
