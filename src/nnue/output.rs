//! From the two accumulators to a score.

use bytemuck::Zeroable;

use super::{
    head::{Head, OUTPUTS},
    weights::{ACTIVATION_SCALE, SCORE_SCALE, Weights},
};
use crate::simd::{Block, Isa, LANES, SQUARE_OFFSET};

/// Evaluations are clamped to this, whatever the weights.
pub const MAX_EVAL: i32 = 16_000;
/// The integer that stands for 1.0 in the last, fixed-point step.
const FIXED_ONE: i64 = 1 << 32;

/// The layers after the accumulators, for one range of piece counts.
#[derive(Clone)]
pub struct OutputBucket {
    /// For each block of an accumulator, the weights to each output: the mover's, then the opponent's.
    weights: Vec<[[Block; OUTPUTS]; 2]>,
    biases: [i32; OUTPUTS],
    /// Turns a sum into an output.
    to_output: f32,
    /// Turns a sum into a score, in fixed point.
    to_score: i64,
    head: Head,
}

impl OutputBucket {
    pub fn new<F, T>(network: &Weights<F, T>, bucket: usize) -> Self {
        let (shape, one) =
            (&network.shape, i64::from(ACTIVATION_SCALE).pow(2) * i64::from(network.output_scale));
        let mut weights = vec![[[Block::zeroed(); OUTPUTS]; 2]; shape.width / LANES];
        let biases = std::array::from_fn(|output| {
            let index = output * shape.output_buckets + bucket;
            let rows = &network.output_weights[index * 2 * shape.width..][..2 * shape.width];
            for (side, row) in rows.chunks(shape.width).enumerate() {
                for (weights, &lanes) in weights.iter_mut().zip(row.as_chunks().0) {
                    weights[side][output] = Block(lanes);
                }
            }
            // The bias makes up for the offset of every square.
            let total: i32 = rows.iter().map(|&weight| i32::from(weight)).sum();
            network.output_biases[index].wrapping_add(total.wrapping_mul(SQUARE_OFFSET))
        });
        let to_score = i64::from(SCORE_SCALE) * FIXED_ONE / one;
        Self { weights, biases, to_output: 1.0 / one as f32, to_score, head: network.heads[bucket] }
    }

    /// The score for the mover.
    #[inline(always)]
    pub fn score(&self, isa: impl Isa, ours: &[Block], theirs: &[Block]) -> i32 {
        let (sums, mut outputs) = (self.sums(isa, ours, theirs), [0.0; OUTPUTS]);
        for (output, &sum) in outputs.iter_mut().zip(&sums) {
            *output = sum as f32 * self.to_output;
        }
        let correction = self.head.correction(&self.head.activations(outputs));
        let correction = (correction * (i64::from(SCORE_SCALE) * FIXED_ONE) as f32) as i64;
        (((i64::from(sums[0]) * self.to_score + correction) / FIXED_ONE) as i32).clamp(-MAX_EVAL, MAX_EVAL)
    }

    #[inline(always)]
    fn sums<I: Isa>(&self, isa: I, ours: &[Block], theirs: &[Block]) -> [i32; OUTPUTS] {
        // A set of sums for each side hides the latency of the other's.
        let mut by_side = [[I::Sums::zeroed(); OUTPUTS]; 2];
        for ((weights, ours), theirs) in self.weights.iter().zip(ours).zip(theirs) {
            for (side, &&values) in [ours, theirs].iter().enumerate() {
                let squares = isa.clipped_squares(values, ACTIVATION_SCALE);
                for (sums, &weights) in by_side[side].iter_mut().zip(&weights[side]) {
                    *sums = isa.add_products(*sums, squares, weights);
                }
            }
        }
        let (mut sums, ours, theirs) = (self.biases, isa.totals(by_side[0]), isa.totals(by_side[1]));
        for (output, sum) in sums.iter_mut().enumerate() {
            *sum = sum.wrapping_add(ours[output]).wrapping_add(theirs[output]);
        }
        sums
    }
}
