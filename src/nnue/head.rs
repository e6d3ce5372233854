//! The head: a small dense layer that turns the network's outputs into one.
//!
//! Outputs are sums, and a sum cannot say that an extra pawn is worth little because the bishops are of opposite
//! colours. The head can, and so most of its gain is in endings. It never reorders its arithmetic, so every CPU level
//! gives the same bits.

use bytemuck::{Pod, Zeroable};

use crate::simd::LANES;

/// How many outputs the accumulators have. The first is the score before the head corrects it.
pub const OUTPUTS: usize = 4;

/// A value for each of the head's neurons.
pub type Neurons = [f32; LANES];

/// The weights of one output bucket.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Head {
    /// From each output.
    pub weights: [Neurons; OUTPUTS],
    /// Of each neuron.
    pub biases: Neurons,
    /// From each neuron to the correction.
    pub correction_weights: Neurons,
}

impl Head {
    /// No weight is larger.
    pub const MAX_WEIGHT: f32 = 16.0;

    pub(super) fn is_in_range(&self) -> bool {
        bytemuck::cast_slice::<_, f32>(&[*self]).iter().all(|weight| weight.abs() <= Self::MAX_WEIGHT)
    }

    /// Clipped to between 0 and 1. So the correction is bounded, however far from equality the outputs are.
    #[inline(always)]
    pub fn activations(&self, outputs: [f32; OUTPUTS]) -> Neurons {
        let mut neurons = self.biases;
        for (lane, neuron) in neurons.iter_mut().enumerate() {
            let term = |output: usize| outputs[output] * self.weights[output][lane];
            let sum = *neuron + term(0) + term(1) + (term(2) + term(3));
            // Each comparison is one instruction, unlike `f32::clamp` with its care for NaN.
            let positive = if sum > 0.0 { sum } else { 0.0 };
            *neuron = if positive < 1.0 { positive } else { 1.0 };
        }
        neurons
    }

    /// What to add to the first output.
    #[inline(always)]
    pub fn correction(&self, activations: &Neurons) -> f32 {
        dot(activations, &self.correction_weights)
    }
}

/// Adds by halves, as vectors do.
#[inline(always)]
pub fn dot(a: &Neurons, b: &Neurons) -> f32 {
    let mut terms = *a;
    for (term, factor) in terms.iter_mut().zip(b) {
        *term *= factor;
    }
    for half in [16, 8, 4, 2, 1] {
        for lane in 0..half {
            terms[lane] += terms[half + lane];
        }
    }
    terms[0]
}
