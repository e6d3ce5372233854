//! Finishes the captures that a teacher's line leaves undone.
//!
//! A score from the teacher's hash table comes without the moves behind it. One line in ten ends so, with a piece
//! about to be won, and such labels would be half of the training loss. Dropping every line that ends with a capture
//! to make gives cleaner labels, but a third fewer, and no stronger a network.

use std::{cmp::Reverse, sync::Arc};

use ferz::{
    chess::{Bitboard, Position},
    internals::{Evaluator, MAX_EVAL, Network, exchange},
};

const MAX_PLIES: usize = 8;

pub struct Settler {
    evaluator: Evaluator,
}

impl Settler {
    pub fn new(network: Arc<Network>) -> Self {
        Self { evaluator: Evaluator::new(network, MAX_PLIES) }
    }

    /// Where the best captures for both sides lead.
    pub fn settle(&mut self, position: &Position) -> Position {
        self.evaluator.reset();
        self.search(position, -MAX_EVAL, MAX_EVAL, 0).1
    }

    fn search(&mut self, position: &Position, mut alpha: i32, beta: i32, ply: usize) -> (i32, Position) {
        let mut moves = position.legal_moves();
        let mut best = (-MAX_EVAL, *position);
        if !position.in_check() || ply == MAX_PLIES {
            moves.retain(|&mv| {
                exchange::gain(position, mv) > 0 && exchange::reaches(position, Bitboard::ALL, mv, 0)
            });
            // The score is of no use at the root, and most positions have nothing to settle.
            if ply == 0 && moves.is_empty() {
                return best;
            }
            best.0 = self.evaluator.evaluate(position);
        }
        moves.sort_by_key(|&mv| Reverse(exchange::gain(position, mv)));
        for mv in moves {
            alpha = alpha.max(best.0);
            if alpha >= beta || ply == MAX_PLIES {
                break;
            }
            self.evaluator.push(position);
            let (score, end) =
                self.search(&position.play(mv).expect("the move is legal"), -beta, -alpha, ply + 1);
            self.evaluator.pop();
            if -score > best.0 {
                best = (-score, end);
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use ferz::chess::Variant;

    use super::*;

    fn settled(fen: &str) -> String {
        let position = Position::from_fen(fen, Variant::Standard).unwrap();
        let end = Settler::new(Network::embedded().unwrap()).settle(&position);
        end.to_fen(Variant::Standard).split(' ').next().unwrap().into()
    }

    #[test]
    fn a_winning_exchange_is_played_to_its_end_and_a_losing_one_is_not_begun() {
        assert_eq!(
            settled("1r4k1/p4pp1/4p3/3r4/2B5/P6P/5PP1/4R1K1 w - -"),
            "1r4k1/p4pp1/8/3p4/8/P6P/5PP1/4R1K1"
        );
        assert_eq!(
            settled("3r2k1/p4ppp/4p3/3p4/2B5/P6P/5PP1/4R1K1 w - -"),
            "3r2k1/p4ppp/4p3/3p4/2B5/P6P/5PP1/4R1K1"
        );
    }
}
