//! The evaluation: an efficiently updatable neural network.
//!
//! Each side sums one row of weights for every piece, threat and pawn pair into an accumulator. The two
//! accumulators, the mover's first, pass through an activation and a few small layers into the score. A move
//! changes only a few rows of each sum. There are two [`Architecture`](shape::Architecture)s of those later layers.

mod embedded;
mod evaluator;
mod file;
mod head;
mod header;
mod inputs;
mod network;
mod pairwise;
mod shape;
mod squared;
mod table;
#[cfg(test)]
mod tests;
mod weights;

pub use self::{evaluator::Evaluator, file::NetworkError, network::Network};
#[cfg(feature = "internals")]
pub use self::{
    head::{Head, OUTPUTS},
    header::{Buckets, Preamble},
    inputs::{Board, Change, Difference, Inputs, THREAT_ROWS},
    network::MAX_EVAL,
    shape::{Architecture, FEATURES_PER_BUCKET, Shape, View},
    weights::{SCORE_SCALE, Weights},
};
