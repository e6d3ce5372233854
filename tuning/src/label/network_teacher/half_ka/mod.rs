//! Our own evaluation of the networks of Stockfish 16 and 17, whose inputs are called HalfKAv2_hm.
//!
//! Such a network is far larger than any cache. A labeller, unlike a search, can wait for its scores, so this takes
//! many positions through one small part of the weights at a time.

mod batch;
mod file;
mod layers;

use ferz::internals::{Block, FEATURES_PER_BUCKET, LANES, QuadWeights, Shape};

pub use self::batch::Batch;
use self::layers::LayerStack;

const KING_BUCKETS: usize = 32;
const OUTPUT_BUCKETS: usize = 8;

/// The activation multiplies the neurons of an accumulator's first half with those of its second. A strip is this
/// many such pairs, which fit the registers.
const STRIP_PAIRS: usize = 4 * LANES;
/// The first neuron of each pair, then the second.
type StripRow = [Block; 2 * STRIP_PAIRS / LANES];

/// The inputs are numbered as Ferz numbers its own pieces.
pub struct HalfKa {
    shape: Shape,
    strips: Vec<Strip>,
    /// For each input, what it adds straight to the output of each bucket.
    piece_square_scores: Vec<[i32; OUTPUT_BUCKETS]>,
    stacks: Vec<LayerStack>,
}

/// Some pairs of neurons, with the weights into them and out of them. The last strip is filled up with zeros.
struct Strip {
    biases: StripRow,
    /// By king bucket. No pawn stands on a1, so row 0 is kept at zero.
    rows: Vec<[StripRow; FEATURES_PER_BUCKET]>,
    /// The first dense layer's weights: for each output bucket, the mover's and then the opponent's.
    outgoing: Vec<[QuadWeights; STRIP_PAIRS / 4]>,
}
