//! The policy: a trained guess at which quiet moves are good, from the board alone.
//!
//! Each piece on the board has an opinion on where each of the mover's pieces belongs, and a move is worth the sum
//! of those at its target less that at its origin. To that come weights for who attacks the two squares, and for a check.

mod control;
mod inputs;
mod weights;

use self::inputs::View;
#[cfg(feature = "internals")]
pub use self::weights::ROWS;
pub use self::{
    inputs::{Check, Inputs, MoveInputs},
    weights::{LOGIT_SCALE, ROW_LENGTH, Weights},
};
use crate::chess::{Bitboard, Color, PieceKind, Position};

/// Logits are clamped to this, whatever the weights.
const MAX_LOGIT: i32 = 8 * LOGIT_SCALE;

type Sums = [i16; ROW_LENGTH];

/// One thread's use of the policy.
pub struct Policy {
    weights: &'static Weights,
    /// For each view, the last position that it saw. The next one differs from that in only a few pieces.
    accumulators: [Accumulator; View::ALL.len()],
}

#[repr(C, align(64))]
struct Accumulator {
    sums: Sums,
    position: Position,
}

/// The policy's opinion of one position.
#[derive(Clone, Copy)]
pub struct Logits<'a> {
    sums: &'a Sums,
    weights: &'a Weights,
}

impl Policy {
    /// With the start position in each view.
    pub fn new(weights: &'static Weights) -> Self {
        let accumulators = View::ALL.map(|view| {
            let (mut sums, position) = ([0; _], Position::default());
            view.rows(&position, Bitboard::ALL).for_each(|row| add_row(&mut sums, weights.row(row), 1));
            Accumulator { sums, position }
        });
        Self { weights, accumulators }
    }

    /// Brings the sums of the position's view up to date.
    #[inline(always)]
    pub fn logits(&mut self, position: &Position) -> Logits<'_> {
        let view = View::of(position);
        let last = &mut self.accumulators[view.index()];
        let mut changed = position.side(Color::White) ^ last.position.side(Color::White);
        for kind in PieceKind::ALL {
            changed |= position.kind(kind) ^ last.position.kind(kind);
        }
        let mut sums = last.sums;
        for row in view.rows(&last.position, changed) {
            add_row(&mut sums, self.weights.row(row), -1);
        }
        for row in view.rows(position, changed) {
            add_row(&mut sums, self.weights.row(row), 1);
        }
        *last = Accumulator { sums, position: *position };
        Logits { sums: &last.sums, weights: self.weights }
    }
}

#[inline(always)]
fn add_row(sums: &mut Sums, row: &[i8; ROW_LENGTH], sign: i16) {
    for index in 0..ROW_LENGTH {
        sums[index] += sign * i16::from(row[index]);
    }
}

impl Logits<'_> {
    /// In units of 1 / [`LOGIT_SCALE`]. Only the differences among a position's moves mean anything.
    #[inline(always)]
    pub fn get(&self, inputs: MoveInputs) -> i32 {
        self.given_departure(self.departure(inputs), inputs)
    }

    /// The part that a piece's moves share, but for those that check.
    #[inline(always)]
    pub fn departure(&self, MoveInputs { origin, extras: [_, control, check], .. }: MoveInputs) -> i32 {
        self.weights.extra(control) + self.weights.extra(check) - i32::from(self.sums[usize::from(origin)])
    }

    /// As [`Logits::get`], with less to look up.
    #[inline(always)]
    pub fn given_departure(
        &self,
        departure: i32,
        MoveInputs { target, extras: [control, ..], .. }: MoveInputs,
    ) -> i32 {
        let logit = departure + self.weights.extra(control) + i32::from(self.sums[usize::from(target)]);
        logit.clamp(-MAX_LOGIT, MAX_LOGIT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::{Variant, random_games};

    #[test]
    fn sums_do_not_depend_on_earlier_positions() {
        let mut policy = Policy::new(Weights::embedded());
        for position in random_games::positions(30) {
            let mut expected = [0; ROW_LENGTH];
            Inputs::rows(&position).for_each(|row| add_row(&mut expected, policy.weights.row(row), 1));
            assert_eq!(*policy.logits(&position).sums, expected);
        }
    }

    #[test]
    fn colours_and_wings_are_alike() {
        let inputs = |fen, mv| {
            let position = Position::from_fen(fen, Variant::Standard).unwrap();
            let mv = position.parse_uci(mv, Variant::Standard).unwrap();
            let mut rows = Vec::from_iter(Inputs::rows(&position));
            rows.sort();
            let kind = position.moved_piece(mv).kind();
            (rows, Inputs::new(&position).of_move(kind, mv.from(), mv.to(), Check::None))
        };
        let expected = inputs("6k1/5p2/8/3r4/8/8/P7/KN6 w - -", "b1c3");
        assert_eq!(inputs("1k6/2p5/8/4r3/8/8/7P/6NK w - -", "g1f3"), expected);
        assert_eq!(inputs("kn6/p7/8/8/3R4/8/5P2/6K1 b - -", "b8c6"), expected);
        assert_ne!(inputs("6k1/5p2/8/3r4/8/8/P7/KN6 w - -", "b1d2"), expected);
    }
}
