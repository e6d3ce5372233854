//! A head in training, for one output bucket.

use bytemuck::{Pod, Zeroable};
use ferz::internals::{Head, OUTPUTS, dot};
use rand::{Rng, RngExt};

use super::{
    optimiser::{Parameter, Step},
    row::Row,
};

/// Outputs are of the order of 1, so with weights and biases within this the neurons bend at all kinds of places.
const FIRST_SPREAD: f32 = 0.7;

/// A parameter for each row of a [`Head`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct HeadParameters([Parameter; HeadParameters::ROWS]);

impl HeadParameters {
    pub const ROWS: usize = size_of::<Head>() / size_of::<Row>();

    pub fn new(head: Head) -> Self {
        Self(rows(head).map(Parameter::new))
    }

    /// It corrects nothing yet, but unlike a head of zeros it has gradients.
    pub fn random(rng: &mut impl Rng) -> Self {
        let mut random = || std::array::from_fn(|_| rng.random_range(-FIRST_SPREAD..FIRST_SPREAD));
        Self::new(Head { weights: [(); _].map(|()| random()), biases: random(), ..Head::zeroed() })
    }

    pub fn head(&self) -> Head {
        bytemuck::must_cast(self.0.map(|parameter| parameter.weights))
    }

    pub fn update(&mut self, gradient: Head, step: Step) {
        for (parameter, gradient) in self.0.iter_mut().zip(rows(gradient)) {
            step.apply(parameter, gradient, Head::MAX_WEIGHT);
        }
    }
}

fn rows(head: Head) -> [Row; HeadParameters::ROWS] {
    bytemuck::must_cast(head)
}

#[inline(always)]
pub fn forward(head: &Head, outputs: [f32; OUTPUTS]) -> f32 {
    outputs[0] + head.correction(&head.activations(outputs))
}

/// From the gradient of one position's score, adds to that of the head and returns those of the outputs.
#[inline(always)]
pub fn backward(head: &Head, outputs: [f32; OUTPUTS], upstream: f32, gradient: &mut Head) -> [f32; OUTPUTS] {
    let activations = Row(head.activations(outputs));
    let deltas = (Row(head.correction_weights) * upstream)
        .zip(activations, |delta, value| if (0.0 < value) & (value < 1.0) { delta } else { 0.0 });
    gradient.correction_weights = (Row(gradient.correction_weights) + activations * upstream).0;
    gradient.biases = (Row(gradient.biases) + deltas).0;
    let mut downstream = [0.0; OUTPUTS];
    for output in 0..OUTPUTS {
        gradient.weights[output] = (Row(gradient.weights[output]) + deltas * outputs[output]).0;
        downstream[output] = dot(&deltas.0, &head.weights[output]);
    }
    downstream[0] += upstream;
    downstream
}
