//! From a strip's neurons to the network's outputs, and back.

use std::ops::Range;

use bytemuck::Zeroable;
use ferz::internals::{ACTIVATION_SCALE, Block, Isa, LANES, MAX_OUTPUT_WEIGHT, OUTPUTS};

use super::{
    batch::Batch,
    rounding::{ONE, Rounding, dither},
    row::Row,
};

const MAX_ROUNDED: f32 = MAX_OUTPUT_WEIGHT as f32;

/// The gradient of the loss with respect to the network's outputs, for each side of a batch.
pub struct OutputGradients {
    /// Each divided by `largest`.
    normalised: Vec<[f32; OUTPUTS]>,
    /// The largest sum of a position's magnitudes.
    pub largest: f32,
}

impl OutputGradients {
    pub fn new(batch: &Batch, by_position: &[[f32; OUTPUTS]]) -> Self {
        let magnitudes = by_position.iter().map(|gradients| gradients.map(f32::abs).iter().sum());
        let largest = magnitudes.fold(f32::MIN_POSITIVE, f32::max);
        let normalise = |&position| by_position[position as usize].map(|gradient| gradient / largest);
        Self { normalised: batch.positions.iter().map(normalise).collect(), largest }
    }
}

/// The integer output weights for the sides from `first`.
#[inline(always)]
pub fn round_weights(exact: &[Row; OUTPUTS], rounding: Rounding, first: usize) -> [Block; OUTPUTS] {
    let mut offsets = Row::ZERO;
    if rounding == Rounding::Stochastic {
        for (lane, offset) in offsets.0.iter_mut().enumerate() {
            *offset = dither(first * (2 * lane + 1) + lane);
        }
    }
    let mut weights = [Block::zeroed(); OUTPUTS];
    for (weights, &exact) in weights.iter_mut().zip(exact) {
        *weights = (exact + offsets).clamp(-MAX_ROUNDED, MAX_ROUNDED).to_block();
    }
    weights
}

/// What a block of an accumulator adds to each output, but for the offset of its squares.
#[inline(always)]
pub fn weigh_squares<I: Isa>(isa: I, values: Block, weights: &[Block; OUTPUTS]) -> [i32; OUTPUTS] {
    let (squares, mut sums) = (isa.clipped_squares(values, ACTIVATION_SCALE), [I::Sums::zeroed(); OUTPUTS]);
    for (sums, &weights) in sums.iter_mut().zip(weights) {
        *sums = isa.add_products(*sums, squares, weights);
    }
    isa.totals(sums)
}

/// Writes each side's delta to `deltas`, and returns the gradient of the output weights, not yet scaled.
#[inline(always)]
pub fn backward(
    activations: &[[u8; LANES]],
    sides: Range<usize>,
    weights: &[Row; OUTPUTS],
    upstream: &OutputGradients,
    deltas: &mut [Block],
) -> [Row; OUTPUTS] {
    let mut gradients = [Row::ZERO; OUTPUTS];
    let inputs = activations[sides.clone()].iter().zip(&upstream.normalised[sides.clone()]);
    for ((side, delta), (activation, upstream)) in sides.zip(deltas).zip(inputs) {
        let activation = Row::from_lanes(activation);
        let (square, mut signal) = (activation * activation, weights[0] * upstream[0]);
        for output in 0..OUTPUTS {
            gradients[output] += square * upstream[output];
            if output > 0 {
                signal += weights[output] * upstream[output];
            }
        }
        let offset = dither(side);
        *delta = (signal * activation)
            .zip(activation, |delta, value| if value < ONE { delta + offset } else { 0.0 })
            .to_block();
    }
    gradients
}
