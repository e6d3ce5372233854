//! Training data for the policy: at a sample of the nodes that reach their quiet moves, each of those is searched.

use super::{
    node::{NON_PV, Node},
    searcher::{Searched, Searcher},
};
use crate::{
    chess::Move,
    search::order::{
        checks::checks_directly,
        picker::Picker,
        policy::{Check, Inputs, MoveInputs},
        quiets::kind_of_check,
    },
    simd::Isa,
};

/// A node is sampled with a chance of its depth plus one in this many, as deep ones are rare.
const RARITY: u64 = 64;
/// Deeper nodes take too long.
const MAX_DEPTH: i32 = 9;
/// Beyond this the game is decided.
const MAX_BETA: i32 = 1500;

/// A node, with its quiet moves other than the table's.
pub struct Sample {
    /// The policy's rows for the position.
    pub rows: Box<[u16]>,
    /// There are at least two.
    pub moves: Box<[SampledMove]>,
}

/// A move that was searched to the full depth.
#[derive(Clone, Copy)]
pub struct SampledMove {
    /// What the policy sees.
    pub inputs: MoveInputs,
    /// What the histories said before the search.
    pub history: i32,
    /// The score less beta, so a cutoff is not negative.
    pub surplus: i32,
}

impl<I: Isa> Searcher<'_, I> {
    /// `mv` is the move that the picker has just given.
    #[cold]
    pub fn survey(&mut self, node: &Node, mv: Move, picker: &Picker) -> Searched<()> {
        let is_first_quiet = !mv.is_noisy() && Some(mv) != node.entry.mv && picker.lag() == 0;
        let is_typical = node.depth <= MAX_DEPTH && node.beta.abs() <= MAX_BETA && node.excluded.is_none();
        if !is_first_quiet || !is_typical || (self.position().key() ^ self.nodes) % RARITY > node.depth as u64
        {
            return Ok(());
        }
        // The searches below take no samples of their own.
        let Some(samples) = self.samples.take() else { return Ok(()) };
        let outcome = self.sample(node).map(|sample| samples.extend(sample));
        self.samples = Some(samples);
        outcome
    }

    fn sample(&mut self, node: &Node) -> Searched<Option<Sample>> {
        let position = *self.position();
        let (inputs, history) = (Inputs::new(&position), self.history.of_quiets(&position, &node.context));
        let mut quiets = position.legal_moves();
        quiets.retain(|&mv| !mv.is_noisy() && Some(mv) != node.entry.mv);
        let describe = |&mv: &Move| {
            let check = match checks_directly(&position, mv) {
                true => kind_of_check(&position, node.context.threats, mv),
                false => Check::None,
            };
            let (piece, from, to) = (position.moved_piece(mv), mv.from(), mv.to());
            let inputs = inputs.of_move(piece.kind(), from, to, check);
            SampledMove { inputs, history: history.get(piece, from, to), surplus: 0 }
        };
        let mut moves: Box<[_]> = quiets.iter().map(describe).collect();
        for (place, (sampled, mv)) in (1..).zip(moves.iter_mut().zip(quiets)) {
            self.frame().move_count = node.move_count + place;
            self.make(node, mv)?;
            sampled.surplus =
                -self.search::<NON_PV>(-node.beta, -node.alpha, node.depth - 1, true)? - node.beta;
            self.unmake();
        }
        Ok((moves.len() > 1).then(|| Sample { rows: Inputs::rows(&position).collect(), moves }))
    }
}
