//! The output of a squared network: a weighted sum of the squares of its clipped neurons.

use super::weights::{SCORE_SCALE, Weights};
use crate::simd::Block;

/// The integer that stands for 1.0 in an accumulator, where the activation clips.
pub const ONE: i16 = 255;
/// The integer that stands for 1.0 in the last, fixed-point step.
const FIXED_ONE: i64 = 1 << 32;

/// The output layer for one range of piece counts.
#[derive(Clone)]
pub struct Bucket {
    /// For the mover, and for the opponent.
    weights: [Vec<i16>; 2],
    bias: i32,
    /// Turns a sum into a score, in fixed point.
    to_score: i64,
}

impl Bucket {
    pub fn new<F, T>(network: &Weights<F, T>, bucket: usize) -> Self {
        Self {
            weights: [0, 1].map(|side| network.output_row(0, bucket, side).to_vec()),
            bias: network.output_biases[bucket],
            to_score: i64::from(SCORE_SCALE) * FIXED_ONE / network.output_one(),
        }
    }

    /// The score for the mover, whose accumulator is the first.
    #[inline(always)]
    pub fn score(&self, accumulators: [&[Block]; 2]) -> i32 {
        let mut sum = self.bias;
        for (accumulator, weights) in accumulators.into_iter().zip(&self.weights) {
            for (&neuron, &weight) in bytemuck::cast_slice::<_, i16>(accumulator).iter().zip(weights) {
                // In this order the first product fits 16 bits, and the compiler finds the vector instruction.
                let clipped = neuron.clamp(0, ONE);
                sum = sum.wrapping_add(i32::from(clipped * weight) * i32::from(clipped));
            }
        }
        (i64::from(sum) * self.to_score / FIXED_ONE) as i32
    }
}
