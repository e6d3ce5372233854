//! From a strip's neurons to the network's outputs, and back.

use std::ops::Range;

use bytemuck::Zeroable;
use ferz::internals::{ACTIVATION_SCALE, Block, Isa, LANES, MAX_OUTPUT_WEIGHT, OUTPUTS};

use super::{
    batch::Batch,
    rounding::{ONE, Rounding, dither, spread},
    row::Row,
};

const MAX_ROUNDED: f32 = MAX_OUTPUT_WEIGHT as f32;
/// The bits of a [`FineWeights`] weight that lie below its integer.
const FRACTION_BITS: u32 = 7;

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

/// From a strip's neurons to each output, in fixed point.
pub struct FineWeights([Block; OUTPUTS]);

impl FineWeights {
    #[inline(always)]
    pub fn new(exact: &[Row; OUTPUTS], rounding: Rounding) -> Self {
        let mut fine = [Block::zeroed(); OUTPUTS];
        for (fine, exact) in fine.iter_mut().zip(exact) {
            let mut weights = exact.clamp(-MAX_ROUNDED, MAX_ROUNDED);
            if rounding == Rounding::Nearest {
                weights = Row::from_lanes(&weights.to_block().0);
            }
            *fine = (weights * (1 << FRACTION_BITS) as f32).to_block();
        }
        Self(fine)
    }

    /// The integer weights for a bundle. The larger its fraction, the more often one is rounded up.
    #[inline(always)]
    pub fn round<I: Isa>(&self, isa: I, bundle: usize) -> RoundedWeights<I> {
        let (mut weights, mut offsets) = (self.0, [I::Sums::zeroed(); OUTPUTS]);
        let zero = isa.clipped_squares(Block::zeroed(), ACTIVATION_SCALE);
        for (weights, offset) in weights.iter_mut().zip(&mut offsets) {
            for (lane, weight) in (0..).zip(&mut weights.0) {
                let chance = spread((bundle as i16).wrapping_mul(2 * lane + 1).wrapping_add(lane)) as u16;
                *weight = (*weight + (chance >> (u16::BITS - FRACTION_BITS)) as i16) >> FRACTION_BITS;
            }
            *offset = isa.add_products(*offset, zero, isa.sub(Block::zeroed(), *weights));
        }
        RoundedWeights { weights, offsets }
    }
}

pub struct RoundedWeights<I: Isa> {
    weights: [Block; OUTPUTS],
    /// These make up for the offset of every square.
    offsets: [I::Sums; OUTPUTS],
}

impl<I: Isa> RoundedWeights<I> {
    /// What a block of an accumulator adds to each output.
    #[inline(always)]
    pub fn outputs(&self, isa: I, values: Block) -> [i32; OUTPUTS] {
        let (squares, mut sums) = (isa.clipped_squares(values, ACTIVATION_SCALE), self.offsets);
        for (sums, &weights) in sums.iter_mut().zip(&self.weights) {
            *sums = isa.add_products(*sums, squares, weights);
        }
        isa.totals(sums)
    }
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
