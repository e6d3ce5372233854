//! Scoring quiet moves as they are generated. They come a piece at a time, so most lookups serve several.

use std::hint::cold_path;

use super::{
    exchange,
    hints::Hints,
    history::{Context, History, QuietHistory},
    ranking::Ranking,
};
use crate::{
    chess::{Bitboard, Move, MoveKind, Piece, Position, Sink, Square, Stage},
    search::params,
    simd::Isa,
};

struct Scorer<'a, I> {
    isa: I,
    position: &'a Position,
    threats: Bitboard,
    history: &'a QuietHistory<'a>,
    hints: &'a Hints,
    ranking: &'a mut Ranking,
}

/// Adds every quiet move to the ranking.
#[inline(always)]
pub fn rank(isa: impl Isa, position: &Position, history: &History, context: &Context, ranking: &mut Ranking) {
    let (history, threats) = (&history.of_quiets(position, context), context.threats);
    history.prefetch(position.side_to_move());
    let hints = &Hints::new(position);
    position.generate_under(
        threats,
        Stage::Quiet,
        Scorer { isa, position, threats, history, hints, ranking },
    );
}

impl<I: Isa> Sink for Scorer<'_, I> {
    #[inline(always)]
    fn add(&mut self, targets: Bitboard, kind: MoveKind, origin: impl Fn(Square) -> Square) {
        let Some(piece) = targets.into_iter().next().and_then(|to| self.position.piece_on(origin(to))) else {
            return;
        };
        let (history, hints) = (*self.history, self.hints.of(piece.kind()));
        for to in targets & !hints.checks {
            let from = origin(to);
            self.ranking.push(
                Move::new(from, to, kind),
                history.get(piece, from, to) + hints.bonus(from, to),
                false,
            );
        }
        for to in targets & hints.checks {
            cold_path();
            self.add_check(piece, Move::new(origin(to), to, kind));
        }
    }
}

impl<I: Isa> Scorer<'_, I> {
    /// A check that loses nothing comes early.
    #[inline(always)]
    fn add_check(&mut self, piece: Piece, mv: Move) {
        let Self { position, threats, history, hints, .. } = *self;
        let score = self.isa.enter(
            #[inline(always)]
            move || {
                history.get(piece, mv.from(), mv.to())
                    + hints.of(piece.kind()).bonus(mv.from(), mv.to())
                    + params::order_safe_check_bonus()
                        * i32::from(exchange::reaches(position, threats, mv, 0))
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
        simd::{CpuLevel, with_isa},
    };

    #[test]
    fn escapes_attacks_and_safe_checks_come_early_and_moves_into_danger_late() {
        let (escape, attack) = (params::order_escape_bonus(), params::order_attack_bonus());
        for (fen, mv, expected) in [
            ("7k/8/8/3r4/8/8/8/K2Q4 w - -", "d1e2", 2 * escape),
            ("7k/8/8/3r4/8/8/8/K3Q3 w - -", "e1d2", -2 * escape),
            ("7k/8/8/3r4/8/8/8/KN6 w - -", "b1c3", attack),
            ("7k/8/8/2nr4/8/8/4P3/K7 w - -", "e2e4", attack),
            ("7k/8/8/3r1p2/8/8/4P3/K7 w - -", "e2e4", 0),
            ("7k/8/8/8/8/8/8/K3R3 w - -", "e1e8", params::order_safe_check_bonus()),
            ("7k/r7/8/8/8/8/8/1K2R3 w - -", "e1e7", 0),
        ] {
            let position = Position::from_fen(fen, Variant::Standard).unwrap();
            let mv = position.parse_uci(mv, Variant::Standard).unwrap();
            let context = Context { threats: position.threats(), ..Context::default() };
            let (history, mut ranking) = (bytemuck::zeroed_box(), Ranking::new());
            with_isa!(CpuLevel::best(), |isa| rank(isa, &position, &history, &context, &mut ranking));
            // A ranking keeps scores to the multiple of 8 below.
            assert_eq!(ranking.score_of(mv), Some(expected & !7), "{fen}");
        }
    }
}
