//! A head in training, for one output bucket.

use bytemuck::{Pod, Zeroable};
use ferz::internals::{Head, Isa, OUTPUTS};
use rand::{Rng, RngExt};

use super::{
    optimiser::{Parameter, Step},
    row::Row,
};

/// Inputs are of the order of 1, so with weights and biases within this the neurons bend at all kinds of places.
const FIRST_SPREAD: f32 = 0.3;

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

/// From the gradient of one position's score, adds to that of the head and returns those of the outputs.
#[inline(always)]
pub fn backward(
    isa: impl Isa,
    head: &Head,
    outputs: &[f32; OUTPUTS],
    upstream: f32,
    gradient: &mut Head,
) -> [f32; OUTPUTS] {
    let unless_clipped = |delta, value| if (0.0 < value) & (value < 1.0) { delta } else { 0.0 };
    let inputs = Head::inputs(outputs);
    let activations = Row(head.activations(isa, &inputs));
    let deltas = (Row(head.correction_weights) * upstream).zip(activations, unless_clipped);
    gradient.correction_weights = (Row(gradient.correction_weights) + activations * upstream).0;
    gradient.biases = (Row(gradient.biases) + deltas).0;
    let mut of_inputs = Row::ZERO;
    for (index, input) in inputs.into_iter().enumerate() {
        gradient.weights[index] = isa.add_multiple(gradient.weights[index], input, &deltas.0);
        of_inputs.0[index] = isa.total((deltas * Row(head.weights[index])).0);
    }
    let (Row(of_inputs), mut downstream) = (of_inputs.zip(Row(inputs), unless_clipped), [0.0; OUTPUTS]);
    for (index, output) in outputs.iter().enumerate() {
        downstream[index] = of_inputs[index] + 2.0 * output * of_inputs[OUTPUTS + index];
    }
    downstream[0] += upstream;
    downstream
}

/// Adds one gradient to another.
pub fn add(sum: &mut Head, gradient: &Head) {
    let sums: &mut [Row; HeadParameters::ROWS] = bytemuck::must_cast_mut(sum);
    sums.iter_mut().zip(rows(*gradient)).for_each(|(sum, row)| *sum += row);
}
