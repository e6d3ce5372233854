//! Scoring quiet moves as they are generated. They come a piece at a time, so most lookups serve several.

use std::hint::cold_path;

use super::{
    checks::checking_squares,
    exchange,
    history::{Context, History, QuietHistory},
    policy::{Check, Inputs, Logits, Policy},
    ranking::Ranking,
};
use crate::{
    chess::{Bitboard, Move, MoveKind, Piece, PieceKind, Position, Sink, Square, Stage},
    search::params,
    simd::Isa,
};

struct Scorer<'a, I> {
    isa: I,
    position: &'a Position,
    threats: Bitboard,
    checking_squares: &'a [Bitboard; PieceKind::COUNT],
    history: &'a QuietHistory<'a>,
    logits: Logits<'a>,
    inputs: &'a Inputs,
    ranking: &'a mut Ranking,
}

/// Adds every quiet move to the ranking.
#[inline(always)]
pub(super) fn rank(
    isa: impl Isa,
    position: &Position,
    history: &History,
    policy: &mut Policy,
    context: &Context,
    ranking: &mut Ranking,
) {
    let (history, threats) = (&history.of_quiets(position, context), context.threats);
    history.prefetch(position.side_to_move());
    let (logits, inputs) = (policy.logits(position), &Inputs::new(position));
    let checking_squares = &checking_squares(position);
    let scorer = Scorer { isa, position, threats, checking_squares, history, logits, inputs, ranking };
    position.generate_under(threats, Stage::Quiet, scorer);
}

#[inline(always)]
fn score(history: i32, logit: i32) -> i32 {
    history + params::order_policy_weight() * logit
}

/// For a move that checks directly.
#[inline(always)]
pub fn kind_of_check(position: &Position, threats: Bitboard, mv: Move) -> Check {
    if exchange::reaches(position, threats, mv, 0) { Check::Safe } else { Check::Losing }
}

impl<I: Isa> Sink for Scorer<'_, I> {
    #[inline(always)]
    fn add(&mut self, targets: Bitboard, kind: MoveKind, origin: impl Fn(Square) -> Square) {
        let Some(first) = targets.first() else { return };
        let Some(piece) = self.position.piece_on(origin(first)) else { return };
        let (history, logits, inputs) = (*self.history, self.logits, self.inputs);
        let inputs_for = |to| inputs.of_move(piece.kind(), origin(to), to, Check::None);
        let (checks, departure) = (self.checking_squares[piece.kind()], logits.departure(inputs_for(first)));
        for to in targets & !checks {
            let from = origin(to);
            // Only pawns come several at a time. For other pieces the test is compiled away.
            let logit = if from == origin(first) {
                logits.given_departure(departure, inputs_for(to))
            } else {
                logits.get(inputs_for(to))
            };
            self.ranking.push(Move::new(from, to, kind), score(history.get(piece, from, to), logit), false);
        }
        for to in targets & checks {
            cold_path();
            self.add_check(piece, Move::new(origin(to), to, kind));
        }
    }
}

impl<I: Isa> Scorer<'_, I> {
    #[inline(always)]
    fn add_check(&mut self, piece: Piece, mv: Move) {
        let Self { position, threats, history, logits, inputs, .. } = *self;
        let score = self.isa.enter(
            #[inline(always)]
            move || {
                let (from, to, check) = (mv.from(), mv.to(), kind_of_check(position, threats, mv));
                score(history.get(piece, from, to), logits.get(inputs.of_move(piece.kind(), from, to, check)))
            },
        );
        self.ranking.push(mv, score, true);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        chess::Variant,
        search::order::policy::Weights,
        simd::{CpuLevel, with_isa},
    };

    #[test]
    fn escapes_attacks_and_safe_checks_come_early_and_moves_into_danger_late() {
        for (fen, early, late) in [
            ("7k/8/8/3r4/8/8/8/K2Q4 w - -", "d1e2", "a1b2"),
            ("7k/8/8/3r4/8/8/8/K3Q3 w - -", "e1e2", "e1d2"),
            ("7k/8/8/3r4/8/8/8/KN6 w - -", "b1c3", "b1a3"),
            ("7k/8/8/2nr4/8/5P2/4P3/K7 w - -", "e2e4", "e2e3"),
            ("7k/8/8/8/8/8/8/K3R3 w - -", "e1e8", "e1e2"),
            ("7k/r7/8/8/8/8/8/1K2R3 w - -", "e1e2", "e1e7"),
        ] {
            let position = Position::from_fen(fen, Variant::Standard).unwrap();
            let context = Context { threats: position.threats(), ..Context::default() };
            let (history, mut ranking) = (bytemuck::zeroed_box(), Ranking::new());
            let policy = &mut Policy::new(Weights::embedded());
            with_isa!(CpuLevel::best(), |isa| rank(isa, &position, &history, policy, &context, &mut ranking));
            let score = |mv| ranking.score_of(position.parse_uci(mv, Variant::Standard).unwrap()).unwrap();
            assert!(score(early) > score(late), "{fen}");
        }
    }
}
