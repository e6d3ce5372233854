//! The head: two small dense layers that turn the outputs of a pairwise network into one score.
//!
//! Outputs are sums, and a sum cannot say that an extra pawn is worth little because the bishops are of opposite
//! colours. The head can. It never reorders its arithmetic, so every CPU level gives the same bits.

use std::hint::black_box;

use bytemuck::{Pod, Zeroable};

use crate::simd::{Floats, Isa};

/// How many outputs the accumulators have. The first is the score before the head corrects it.
pub const OUTPUTS: usize = 16;

/// The weights of one output bucket. It has a neuron for each lane.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Head {
    /// From each input.
    pub weights: [Floats; 2 * OUTPUTS],
    /// Of each neuron.
    pub biases: Floats,
    /// From each neuron to the correction.
    pub correction_weights: Floats,
}

impl Head {
    /// No weight is larger.
    pub const MAX_WEIGHT: f32 = 16.0;

    pub(super) fn is_in_range(&self) -> bool {
        bytemuck::cast_slice::<_, f32>(&[*self]).iter().all(|weight| weight.abs() <= Self::MAX_WEIGHT)
    }

    /// The first output, corrected.
    #[inline(always)]
    pub fn score(&self, isa: impl Isa, outputs: &[f32; OUTPUTS]) -> f32 {
        let mut terms = self.activations(isa, &Self::inputs(outputs));
        for (term, weight) in terms.iter_mut().zip(&self.correction_weights) {
            *term *= weight;
        }
        outputs[0] + isa.total(terms)
    }

    /// The outputs and then their squares, all clipped.
    #[inline(always)]
    pub fn inputs(outputs: &[f32; OUTPUTS]) -> Floats {
        let mut inputs = [0.0; _];
        for (index, &output) in outputs.iter().enumerate() {
            (inputs[index], inputs[OUTPUTS + index]) = (clip(output), clip(output * output));
        }
        inputs
    }

    /// Clipped, so the correction is bounded.
    #[inline(always)]
    pub fn activations(&self, isa: impl Isa, inputs: &Floats) -> Floats {
        // In memory, as a load spreads a value across a register for free.
        let inputs = black_box(inputs);
        // Two chains of sums hide each other's latency.
        let (mut even, mut odd) = (self.biases, [0.0; _]);
        for (inputs, weights) in inputs.as_chunks::<2>().0.iter().zip(self.weights.as_chunks::<2>().0) {
            even = isa.add_multiple(even, inputs[0], &weights[0]);
            odd = isa.add_multiple(odd, inputs[1], &weights[1]);
        }
        let mut neurons = isa.add_multiple(even, 1.0, &odd);
        for neuron in &mut neurons {
            *neuron = clip(*neuron);
        }
        neurons
    }
}

/// To between 0 and 1. Each comparison is one instruction, unlike `f32::clamp` with its care for NaN.
#[inline(always)]
fn clip(value: f32) -> f32 {
    let positive = if value > 0.0 { value } else { 0.0 };
    if positive < 1.0 { positive } else { 1.0 }
}
