//! Positions that wait for their scores.
//!
//! Each has two sides, with an accumulator each. The sides of one colour with the king on one square form a chain, in
//! which each accumulator is the last with a few rows changed. A strip of it stays in registers along the whole chain,
//! and the chain's rows for that strip stay in the cache.

use std::hint::black_box;

use ferz::{
    chess::{Color, Position},
    internals::{Board, Change, CpuLevel, Difference, FEATURES_PER_BUCKET, Inputs, Isa, View, with_isa},
};

use super::{
    HalfKa, KING_BUCKETS, OUTPUT_BUCKETS, STRIP_PAIRS, Strip, StripRow,
    layers::{self, ONE, OUTPUT_SCALE, Sums},
};

pub struct Batch<'a> {
    network: &'a HalfKa,
    /// By view, so those of a king bucket are neighbours.
    chains: Vec<Chain>,
    outputs: Vec<Output>,
}

#[derive(Clone)]
struct Chain {
    last_board: Board,
    last_piece_square_scores: [i32; OUTPUT_BUCKETS],
    sides: Vec<Side>,
    /// For each side in turn, rows to add, each with one to remove. One loop is mispredicted less often than two.
    changes: Vec<[u16; 2]>,
}

#[derive(Clone, Copy)]
struct Side {
    position: u32,
    changes: u8,
    /// The index in [`Strip::outgoing`].
    outgoing: u8,
}

/// What is known of a position's output before the strips are summed.
struct Output {
    bucket: u8,
    piece_square_score: i32,
}

impl<'a> Batch<'a> {
    pub fn new(network: &'a HalfKa) -> Self {
        let chain = Chain {
            last_board: Board::EMPTY,
            last_piece_square_scores: [0; _],
            sides: Vec::new(),
            changes: Vec::new(),
        };
        Self { network, chains: vec![chain; KING_BUCKETS * View::PER_BUCKET], outputs: Vec::new() }
    }

    /// Scoring is quickest if neighbours are alike.
    pub fn extend(&mut self, positions: &[Position]) {
        with_isa!(CpuLevel::best(), |isa| isa.enter(
            #[inline(always)]
            || for position in positions {
                self.push(position);
            }
        ));
    }

    #[inline(always)]
    fn push(&mut self, position: &Position) {
        let HalfKa { shape, piece_square_scores, .. } = self.network;
        let (mover, bucket) = (position.side_to_move(), shape.output_bucket(position.occupied().len()));
        let (mut board, mut lead) = (Board::EMPTY, 0i32);
        board.copy_pieces(position);
        for color in Color::ALL {
            let view = shape.view(color, position.king(color));
            let (chain, is_opponent) = (&mut self.chains[view.index()], color != mover);
            let changes = chain.follow(view, &board, piece_square_scores);
            let outgoing = 2 * bucket as u8 + u8::from(is_opponent);
            chain.sides.push(Side { position: self.outputs.len() as u32, changes, outgoing });
            let score = chain.last_piece_square_scores[bucket];
            lead = if is_opponent { lead.wrapping_sub(score) } else { lead.wrapping_add(score) };
        }
        self.outputs.push(Output { bucket: bucket as u8, piece_square_score: lead / 2 });
    }

    /// The score of each position for its side to move.
    pub fn scores(&self, level: CpuLevel) -> Vec<i32> {
        with_isa!(level, |isa| isa.enter(
            #[inline(always)]
            || {
                let sums = self.first_layer(isa);
                let mut scores = Vec::with_capacity(sums.len());
                for (&Output { bucket, piece_square_score }, sums) in self.outputs.iter().zip(sums) {
                    let output = self.network.stacks[usize::from(bucket)].output(isa, sums);
                    scores.push(piece_square_score / OUTPUT_SCALE + output / OUTPUT_SCALE);
                }
                scores
            }
        ))
    }

    #[inline(always)]
    fn first_layer(&self, isa: impl Isa) -> Vec<Sums> {
        let (mut by_position, mut by_side) = (vec![[0; _]; self.outputs.len()], Vec::new());
        for (king_bucket, chains) in self.chains.chunks(View::PER_BUCKET).enumerate() {
            let sides = || chains.iter().flat_map(|chain| &chain.sides);
            by_side.clear();
            by_side.resize(sides().count(), [0; _]);
            for strip in &self.network.strips {
                let mut rest = &mut by_side[..];
                for chain in chains {
                    let sums;
                    (sums, rest) = rest.split_at_mut(chain.sides.len());
                    isa.enter(
                        #[inline(always)]
                        || chain.forward(isa, strip, king_bucket, sums),
                    );
                }
            }
            for (side, &sums) in sides().zip(&by_side) {
                let total = &mut by_position[side.position as usize];
                *total = layers::add(*total, sums);
            }
        }
        by_position
    }
}

impl Chain {
    /// Notes the changes that lead to a board, and returns their number.
    #[inline(always)]
    fn follow(&mut self, view: View, board: &Board, piece_square_scores: &[[i32; OUTPUT_BUCKETS]]) -> u8 {
        let mut change = Change::default();
        change.find_pieces([view], &Difference::new(board, &self.last_board));
        let Change([added, removed]) = &change;
        let count = added.pieces.len().max(removed.pieces.len());
        for index in 0..count {
            let input =
                |inputs: &Inputs<1>| inputs.pieces.get(index).map_or(0, |&[input]| usize::from(input));
            let (on, off) = (input(added), input(removed));
            self.changes.push([(on % FEATURES_PER_BUCKET) as u16, (off % FEATURES_PER_BUCKET) as u16]);
            for (bucket, score) in self.last_piece_square_scores.iter_mut().enumerate() {
                *score = score
                    .wrapping_add(piece_square_scores[on][bucket])
                    .wrapping_sub(piece_square_scores[off][bucket]);
            }
        }
        self.last_board = *board;
        count as u8
    }

    /// Adds to each side's sums what one strip gives the first dense layer.
    #[inline(always)]
    fn forward(&self, isa: impl Isa, strip: &Strip, king_bucket: usize, sums: &mut [Sums]) {
        let (mut accumulator, rows, mut rest) = (strip.biases, &strip.rows[king_bucket], &self.changes[..]);
        for (side, sums) in self.sides.iter().zip(sums) {
            let changes;
            (changes, rest) = rest.split_at(side.changes.into());
            for &[added, removed] in changes {
                let (added, removed) = (&rows[usize::from(added)], &rows[usize::from(removed)]);
                for (block, sum) in accumulator.iter_mut().enumerate() {
                    *sum = isa.sub(isa.add(*sum, added[block]), removed[block]);
                }
            }
            // In memory, as a load spreads four bytes across a register for free.
            let activations = activate(&accumulator);
            let activations: &[u8; STRIP_PAIRS] = black_box(&activations);
            *sums = layers::dense(isa, *sums, activations, &strip.outgoing[usize::from(side.outgoing)]);
        }
    }
}

/// Pairwise multiplication: the product of each pair's clipped neurons.
#[inline(always)]
fn activate(accumulator: &StripRow) -> [u8; STRIP_PAIRS] {
    let [firsts, seconds]: &[[i16; STRIP_PAIRS]; 2] = bytemuck::must_cast_ref(accumulator);
    let clip = |neuron: i16| neuron.clamp(0, ONE as i16);
    let mut products = [0; _];
    for (pair, product) in products.iter_mut().enumerate() {
        *product = ((clip(firsts[pair]) * clip(seconds[pair])) >> 7) as u8;
    }
    products
}
