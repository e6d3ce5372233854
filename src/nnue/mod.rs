//! The evaluation: an efficiently updatable neural network.
//!
//! Each side sums one row of weights for every piece, threat and pawn pair into an accumulator. The two
//! accumulators, the mover's first, pass through a squared clipped ReLU into four outputs, which a small
//! head turns into the score. A move changes only a few rows of each sum.

mod embedded;
mod evaluator;
mod file;
mod head;
mod header;
mod inputs;
mod network;
mod output;
mod shape;
#[cfg(test)]
mod tests;
mod weights;

pub use self::{evaluator::Evaluator, file::NetworkError, network::Network};
#[cfg(feature = "internals")]
pub use self::{
    head::{Head, OUTPUTS, dot},
    header::{Buckets, Preamble},
    inputs::{Board, Change, Difference, Inputs, THREAT_ROWS},
    output::MAX_EVAL,
    shape::{FEATURES_PER_BUCKET, Shape, View},
    weights::{ACTIVATION_SCALE, MAX_OUTPUT_WEIGHT, SCORE_SCALE, Weights},
};
