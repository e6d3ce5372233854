//! The evaluation: an efficiently updatable neural network.
//!
//! Each side sums one row of weights for every man into an accumulator. The two accumulators, the mover's
//! first, pass through a squared clipped ReLU into one output. A move changes only a few rows of each sum.

mod evaluator;
mod file;
mod network;
mod shape;

pub use evaluator::Evaluator;
pub use file::NetworkError;
pub use network::Network;
#[cfg(feature = "internals")]
pub use network::{ACTIVATION_SCALE, MAX_EVAL, MAX_OUTPUT_WEIGHT, SCORE_SCALE, Weights};
#[cfg(feature = "internals")]
pub use shape::{FEATURES_PER_BUCKET, Shape, View};
