//! The move picker: a node's moves, likeliest cutoff first, with each kind generated only when it is needed.

use arrayvec::ArrayVec;

use super::{
    exchange,
    hints::Hints,
    history::{Context, History},
};
use crate::{
    chess::{MAX_MOVES, Move, PieceKind, Position, Stage},
    search::params,
    simd::Isa,
};

/// A move in the low half under its score in the high half, so that comparing the two compares scores.
type Scored = i32;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    TableMove,
    GenerateNoisy,
    GoodNoisy,
    Quiet,
    BadNoisy,
}

pub struct Picker {
    phase: Phase,
    table_move: Option<Move>,
    wants_quiets: bool,
    /// If set, noisy moves whose exchange falls short of it are dropped, not put off.
    exchange_threshold: Option<i32>,
    /// The noisy moves that were put off, then the moves of the present phase.
    moves: ArrayVec<Scored, MAX_MOVES>,
    put_off: usize,
    put_off_tried: usize,
    /// Blank until the quiet moves are generated.
    hints: Hints,
}

impl Picker {
    /// Staged move generation: the table's move, good captures, quiet moves, bad captures. `table_move` must be legal.
    #[inline(always)]
    pub fn all(table_move: Option<Move>) -> Self {
        Self {
            phase: Phase::TableMove,
            table_move,
            wants_quiets: true,
            exchange_threshold: None,
            moves: ArrayVec::new(),
            put_off: 0,
            put_off_tried: 0,
            hints: Hints::default(),
        }
    }

    /// From now on, only noisy moves whose exchange reaches `threshold`. The table's move is not tested.
    #[inline(always)]
    pub fn only_noisy_reaching(&mut self, threshold: i32) {
        self.exchange_threshold = Some(threshold);
        self.wants_quiets = false;
    }

    /// Drops the quiet moves in hand, except for checks. Bad captures still follow.
    #[inline(always)]
    pub fn keep_only_checks(&mut self, position: &Position) {
        let mut kept = self.put_off;
        for index in self.put_off..self.moves.len() {
            let scored = self.moves[index];
            self.moves[kept] = scored;
            kept += usize::from(Move::from_bits(scored as u16).is_some_and(|mv| {
                self.hints.checking_squares(position.moved_piece(mv).kind()).contains(mv.to())
            }));
        }
        self.moves.truncate(kept);
    }

    #[inline(always)]
    pub fn is_at_bad_noisy(&self) -> bool {
        self.phase == Phase::BadNoisy
    }

    #[inline(always)]
    pub fn next(
        &mut self,
        isa: impl Isa,
        position: &Position,
        history: &History,
        context: &Context,
    ) -> Option<Move> {
        if self.phase == Phase::TableMove {
            self.phase = Phase::GenerateNoisy;
            if self.table_move.is_some_and(|mv| self.wants_quiets || mv.is_noisy()) {
                return self.table_move;
            }
        }
        isa.enter(
            #[inline(always)]
            move || self.next_generated(position, history, context),
        )
    }

    #[inline(always)]
    fn next_generated(&mut self, position: &Position, history: &History, context: &Context) -> Option<Move> {
        if self.phase == Phase::GenerateNoisy {
            self.phase = Phase::GoodNoisy;
            self.generate(
                position,
                Stage::Noisy,
                #[inline(always)]
                |mv| noisy_score(position, history, context, mv),
            );
        }
        if self.phase == Phase::GoodNoisy {
            if let Some(mv) = self.next_good_noisy(position, history, context) {
                return Some(mv);
            }
            self.phase = Phase::Quiet;
            if self.wants_quiets {
                history.prefetch_quiets(position, context);
                let hints = Hints::new(position);
                self.generate(
                    position,
                    Stage::Quiet,
                    #[inline(always)]
                    |mv| quiet_score(position, history, context, &hints, mv),
                );
                self.hints = hints;
            }
        }
        if self.phase == Phase::Quiet {
            if self.wants_quiets
                && let Some(mv) = self.take_best()
            {
                return Some(mv);
            }
            self.phase = Phase::BadNoisy;
        }
        self.put_off_tried += 1;
        self.moves[..self.put_off]
            .get(self.put_off_tried - 1)
            .and_then(|&scored| Move::from_bits(scored as u16))
    }

    #[inline(always)]
    fn generate(&mut self, position: &Position, stage: Stage, score: impl Fn(Move) -> i32) {
        position.for_each_move(
            stage,
            #[inline(always)]
            |mv| self.moves.push(mv.bits().into()),
        );
        for scored in &mut self.moves[self.put_off..] {
            if let Some(mv) = Move::from_bits(*scored as u16) {
                // A quarter of any score fits 16 bits.
                *scored |= score(mv) >> 2 << 16;
            }
        }
    }

    #[inline(always)]
    fn next_good_noisy(&mut self, position: &Position, history: &History, context: &Context) -> Option<Move> {
        while let Some(mv) = self.take_best() {
            // A capture that has often worked may lose a little material and still count as good.
            let threshold = match self.exchange_threshold {
                Some(threshold) => threshold,
                None => -noisy_score(position, history, context, mv) / params::order_good_capture_divisor(),
            };
            if !is_underpromotion(mv) && exchange::reaches(position, mv, threshold) {
                return Some(mv);
            }
            if self.exchange_threshold.is_none() {
                self.moves.push(mv.bits().into());
                let last = self.moves.len() - 1;
                self.moves.swap(self.put_off, last);
                self.put_off += 1;
            }
        }
        None
    }

    /// Most nodes use only a move or two, so selecting beats sorting.
    #[inline(always)]
    fn take_best(&mut self) -> Option<Move> {
        while self.moves.len() > self.put_off {
            let mut best = i64::MIN;
            for (index, &scored) in self.moves[self.put_off..].iter().enumerate() {
                best = best.max(i64::from(scored) << 32 | index as i64);
            }
            let mv = Move::from_bits(self.moves.swap_remove(self.put_off + best as u32 as usize) as u16);
            if mv != self.table_move {
                return mv;
            }
        }
        None
    }
}

#[inline(always)]
fn noisy_score(position: &Position, history: &History, context: &Context, mv: Move) -> i32 {
    params::order_victim_weight() * exchange::gain(position, mv) + history.noisy(position, context, mv)
}

#[inline(always)]
fn quiet_score(position: &Position, history: &History, context: &Context, hints: &Hints, mv: Move) -> i32 {
    history.quiet(position, context, mv) + hints.bonus(position, mv)
}

#[inline(always)]
fn is_underpromotion(mv: Move) -> bool {
    mv.promotion().is_some_and(|kind| kind != PieceKind::Queen)
}

#[cfg(test)]
mod tests {
    use std::sync::LazyLock;

    use super::*;
    use crate::{
        chess::random_games,
        search::order::hints::checks_directly,
        simd::{CpuLevel, with_isa},
    };

    /// The moves in order. `after_quiet` is called after each quiet move that was generated.
    fn pick(position: &Position, table_move: Option<Move>, after_quiet: impl Fn(&mut Picker)) -> Vec<Move> {
        static HISTORY: LazyLock<Box<History>> = LazyLock::new(bytemuck::zeroed_box);
        let context = Context { threats: position.threats(), ..Context::default() };
        let (mut picker, mut moves) = (Picker::all(table_move), Vec::new());
        while let Some(mv) = with_isa!(CpuLevel::best(), |isa| picker.next(isa, position, &HISTORY, &context))
        {
            moves.push(mv);
            if picker.phase == Phase::Quiet {
                after_quiet(&mut picker);
            }
        }
        moves
    }

    #[test]
    fn each_legal_move_comes_once_and_the_tables_first() {
        for (index, position) in random_games::positions(30).enumerate() {
            let mut legal = position.legal_moves();
            let table_move = legal.get(index % 40).copied();
            let mut picked = pick(&position, table_move, |_| ());
            assert!(table_move.is_none_or(|mv| mv == picked[0]));
            picked.sort_by_key(|mv| mv.bits());
            legal.sort_by_key(|mv| mv.bits());
            assert_eq!(picked, legal);
        }
    }

    #[test]
    fn dropping_quiet_moves_spares_every_check_and_capture() {
        for position in random_games::positions(30) {
            let mut expected = pick(&position, None, |_| ());
            let first_quiet = expected.iter().copied().find(|mv| !mv.is_noisy());
            expected.retain(|&mv| mv.is_noisy() || checks_directly(&position, mv) || Some(mv) == first_quiet);
            assert_eq!(pick(&position, None, |picker| picker.keep_only_checks(&position)), expected);
        }
    }
}
