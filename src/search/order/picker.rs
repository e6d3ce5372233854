//! The move picker: a node's moves, likeliest cutoff first, with each kind generated only when it is needed.

use arrayvec::ArrayVec;

use super::{
    exchange,
    history::{Context, History},
    policy::Policy,
    quiets,
    ranking::Ranking,
};
use crate::{
    chess::{Each, MAX_MOVES, Move, PieceKind, Position, Stage},
    search::params,
    simd::Isa,
};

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
    /// The moves of the present phase.
    ranking: Ranking,
    /// That of the first quiet move other than the table's.
    best_quiet_score: Option<i32>,
    bad_noisy: ArrayVec<Move, MAX_MOVES>,
    bad_noisy_tried: usize,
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
            ranking: Ranking::new(),
            best_quiet_score: None,
            bad_noisy: ArrayVec::new(),
            bad_noisy_tried: 0,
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
    pub fn keep_only_checks(&mut self, isa: impl Isa) {
        self.ranking.keep_only_checks(isa);
    }

    /// Whether the last move, a quiet one that is not the table's, checks directly.
    #[inline(always)]
    pub fn is_at_check(&self) -> bool {
        self.ranking.took_check()
    }

    /// If the last move was a quiet one other than the table's, how far its score is behind that of the first such.
    #[inline(always)]
    pub fn lag(&self) -> i32 {
        self.best_quiet_score.map_or(0, |best| best - self.ranking.taken_score())
    }

    /// The move that is likely to come next, if that is known.
    #[inline(always)]
    pub fn upcoming(&self) -> Option<Move> {
        self.ranking.upcoming()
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
        policy: &mut Policy,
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
            move || self.next_generated(isa, position, history, policy, context),
        )
    }

    #[inline(always)]
    fn next_generated(
        &mut self,
        isa: impl Isa,
        position: &Position,
        history: &History,
        policy: &mut Policy,
        context: &Context,
    ) -> Option<Move> {
        if self.phase == Phase::GenerateNoisy {
            self.phase = Phase::GoodNoisy;
            position.generate_under(
                context.threats,
                Stage::Noisy,
                Each(
                    #[inline(always)]
                    |mv| self.ranking.push(mv, noisy_score(position, history, context, mv), false),
                ),
            );
            self.ranking.close();
        }
        if self.phase == Phase::GoodNoisy {
            if let Some(mv) = self.next_good_noisy(isa, position, history, context) {
                return Some(mv);
            }
            self.phase = Phase::Quiet;
            if self.wants_quiets {
                self.ranking.clear();
                isa.enter(
                    #[inline(always)]
                    || quiets::rank(isa, position, history, policy, context, &mut self.ranking),
                );
                self.ranking.close();
            }
        }
        if self.phase == Phase::Quiet {
            if self.wants_quiets
                && let Some(mv) = self.take_best(isa)
            {
                self.best_quiet_score.get_or_insert(self.ranking.taken_score());
                return Some(mv);
            }
            self.phase = Phase::BadNoisy;
        }
        self.bad_noisy_tried += 1;
        self.bad_noisy.get(self.bad_noisy_tried - 1).copied()
    }

    #[inline(always)]
    fn next_good_noisy(
        &mut self,
        isa: impl Isa,
        position: &Position,
        history: &History,
        context: &Context,
    ) -> Option<Move> {
        while let Some(mv) = self.take_best(isa) {
            // A capture that has often worked may lose a little material and still count as good.
            let threshold = match self.exchange_threshold {
                Some(threshold) => threshold,
                None => -noisy_score(position, history, context, mv) / params::order_good_capture_divisor(),
            };
            if !is_underpromotion(mv) && exchange::reaches(position, context.threats, mv, threshold) {
                return Some(mv);
            }
            if self.exchange_threshold.is_none() {
                self.bad_noisy.push(mv);
            }
        }
        None
    }

    /// The table's move has had its turn.
    #[inline(always)]
    fn take_best(&mut self, isa: impl Isa) -> Option<Move> {
        loop {
            let mv = self.ranking.take_best(isa)?;
            if Some(mv) != self.table_move {
                return Some(mv);
            }
        }
    }
}

#[inline(always)]
fn noisy_score(position: &Position, history: &History, context: &Context, mv: Move) -> i32 {
    params::order_victim_weight() * exchange::gain(position, mv) + history.noisy(position, context, mv)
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
        search::order::{checks::checks_directly, policy::Weights},
        simd::{CpuLevel, with_isa},
    };

    /// The moves in order. `after_quiet` is called after each quiet move that was generated.
    fn pick(position: &Position, table_move: Option<Move>, after_quiet: impl Fn(&mut Picker)) -> Vec<Move> {
        static HISTORY: LazyLock<Box<History>> = LazyLock::new(bytemuck::zeroed_box);
        let context = Context { threats: position.threats(), ..Context::default() };
        let (mut picker, mut moves) = (Picker::all(table_move), Vec::new());
        let policy = &mut Policy::new(Weights::embedded());
        while let Some(mv) =
            with_isa!(CpuLevel::best(), |isa| picker.next(isa, position, &HISTORY, policy, &context))
        {
            moves.push(mv);
            if picker.phase == Phase::Quiet {
                assert_eq!(picker.is_at_check(), checks_directly(position, mv));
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
            let drop_quiets =
                |picker: &mut Picker| with_isa!(CpuLevel::best(), |isa| picker.keep_only_checks(isa));
            assert_eq!(pick(&position, None, drop_quiets), expected);
        }
    }
}
