//! The output layer: from the strips' clipped neurons to the network's outputs, and back.
//!
//! An activation is the product of two neurons, which in a squared network are the same one. So a unit, a row of
//! activations, comes from two strips or from one.

use bytemuck::Zeroable;
use ferz::internals::{Architecture, Block, CpuLevel, Isa, LANES, Shape, with_isa};
use rand::Rng;
use rayon::prelude::*;

use super::{
    batch::{Batch, Run},
    optimiser::{Parameter, Step},
    row::Row,
    sparse::{self, DELTAS_PER_SUM},
};

/// The engine's 32-bit sum of a squared network then has room for outputs up to 129, three times its largest score.
const MAX_SCALE: f32 = 256.0;
/// Times the output scale of a network file, this still fits its 32-bit bias.
const MAX_BIAS: f32 = 16.0;
const MAX_DELTA: f32 = (i16::MAX as usize / DELTAS_PER_SUM - 1) as f32;

/// For each side of a batch, a strip's clipped neurons.
pub type Neurons = Vec<[u8; LANES]>;

/// Whether the output layer works on the integers of the network file.
#[derive(Clone, Copy, PartialEq)]
pub enum Rounding {
    /// If its weights learnt while rounded, they would gather at the halves and flip all together.
    None,
    /// They no longer learn, and the rest adapts to them.
    Nearest,
}

pub struct OutputLayer {
    shape: Shape,
    /// For each unit, a row for each output, output bucket and side.
    pub units: Vec<Vec<Parameter>>,
    /// For each output, a lane for each output bucket.
    pub biases: Vec<Parameter>,
}

impl OutputLayer {
    pub fn rows_per_unit(shape: &Shape) -> usize {
        shape.architecture.outputs() * shape.output_buckets * 2
    }

    pub fn new(shape: Shape, units: Vec<Vec<Parameter>>, biases: Vec<Parameter>) -> Self {
        Self { shape, units, biases }
    }

    /// All buckets start alike.
    pub fn random(shape: Shape, rng: &mut impl Rng) -> Self {
        let spread = shape.architecture.factors() as f32 / (shape.width as f32).sqrt();
        let mut output = || [(); 2].map(|()| Parameter::random(spread, rng)).repeat(shape.output_buckets);
        let outputs = shape.architecture.outputs();
        let units = (0..shape.activations() / LANES).map(|_| (0..outputs).flat_map(|_| output()).collect());
        Self::new(shape, units.collect(), vec![Parameter::zeroed(); outputs])
    }

    /// New units count for nothing yet.
    pub fn resized(mut self, shape: Shape) -> Self {
        self.units
            .resize(shape.activations() / LANES, vec![Parameter::zeroed(); Self::rows_per_unit(&shape)]);
        Self { shape, ..self }
    }

    /// The integer that stands for 1.0 in the weights: the largest with which all fit.
    pub fn scale(&self) -> f32 {
        let weights = self.units.iter().flatten().flat_map(|row| row.weights.0);
        let largest = weights.map(f32::abs).fold(0.0, f32::max);
        ((f32::from(self.shape.architecture.max_output_weight()) + 0.25) / largest)
            .floor()
            .clamp(1.0, MAX_SCALE)
    }

    /// What a batch's passes share.
    pub fn pass<'a>(&self, batch: &'a Batch, neurons: &'a [Neurons], rounding: Rounding) -> Pass<'a> {
        let (sides, outputs) = (2 * self.shape.output_buckets, self.biases.len());
        let scale = (rounding == Rounding::Nearest).then(|| self.scale());
        let mut weights = Vec::with_capacity(self.units.len() * sides * outputs);
        for (side, unit) in (0..sides).flat_map(|side| self.units.iter().map(move |unit| (side, unit))) {
            weights.extend(unit[side..].iter().step_by(sides).map(|&Parameter { weights, .. }| {
                scale
                    .map_or(weights, |scale| Row::from_lanes(&(weights * scale).to_block().0) * scale.recip())
            }));
        }
        Pass { shape: self.shape, batch, neurons, weights, rounding }
    }

    /// `weights` is `None` once they no longer learn.
    pub fn update(&mut self, weights: Option<Vec<Vec<Row>>>, biases: Vec<Row>, step: Step) {
        // The largest weight sets how finely all are rounded. The wider a squared network, the smaller most are.
        let limit = match self.shape.architecture {
            Architecture::Squared => (384.0 / self.shape.width as f32).clamp(0.5, 2.0),
            Architecture::Pairwise => 127.0 / 64.0,
        };
        for (parameter, gradient) in
            self.units.iter_mut().flatten().zip(weights.into_iter().flatten().flatten())
        {
            step.apply(parameter, gradient, limit);
        }
        for (parameter, gradient) in self.biases.iter_mut().zip(biases) {
            step.apply(parameter, gradient, MAX_BIAS);
        }
    }
}

pub struct Pass<'a> {
    shape: Shape,
    batch: &'a Batch,
    /// By strip.
    neurons: &'a [Neurons],
    /// By output bucket and side, then unit, then output.
    weights: Vec<Row>,
    rounding: Rounding,
}

/// The gradient of the loss with respect to the outputs, for each side of a batch.
pub struct Upstream {
    gradients: Vec<f32>,
    /// The longest of any position's.
    longest: f32,
}

impl Upstream {
    pub fn new(batch: &Batch, by_position: &[f32]) -> Self {
        let outputs = by_position.len() / batch.targets.len();
        let squares =
            by_position.chunks(outputs).map(|gradients| gradients.iter().map(|one| one * one).sum());
        let of_side = |&position: &u32| &by_position[position as usize * outputs..][..outputs];
        Self {
            gradients: batch.positions.iter().flat_map(of_side).copied().collect(),
            longest: squares.fold(f32::MIN_POSITIVE, f32::max).sqrt(),
        }
    }
}

impl Pass<'_> {
    #[inline(always)]
    fn units(&self) -> usize {
        self.shape.activations() / LANES
    }

    /// The strip whose neurons multiply those of this one.
    #[inline(always)]
    fn partner(&self, strip: usize) -> usize {
        (strip + self.units()) % self.neurons.len()
    }

    /// To each output.
    #[inline(always)]
    fn weights(&self, output_row: usize, unit: usize) -> &[Row] {
        let outputs = self.shape.architecture.outputs();
        &self.weights[(output_row * self.units() + unit) * outputs..][..outputs]
    }

    /// Turns a product of two neurons into an activation.
    #[inline(always)]
    fn to_activation(&self) -> f32 {
        let architecture = self.shape.architecture;
        1.0 / architecture.activation_one().pow(architecture.factors() as u32) as f32
    }

    #[inline(always)]
    fn activations(&self, factors: [&[u8; LANES]; 2]) -> Row {
        let mut products = Row::from_lanes(factors[0]) * Row::from_lanes(factors[1]);
        if self.shape.architecture == Architecture::Pairwise && self.rounding == Rounding::Nearest {
            // The engine rounds a half up.
            let one = self.shape.architecture.activation_one() as f32;
            products = Row::from_lanes(&products.map(|product| (product + 0.5) / one).to_block().0) * one;
        }
        products * self.to_activation()
    }

    /// Each position's outputs, from the biases of its bucket.
    pub fn forward(&self, level: CpuLevel, biases: &[Parameter]) -> Vec<f32> {
        let runs: Vec<_> = self.batch.runs().collect();
        let by_run: Vec<_> = runs
            .into_par_iter()
            .map(|run| {
                with_isa!(level, |isa| isa.enter(
                    #[inline(always)]
                    || self.forward_run(isa, run)
                ))
            })
            .collect();
        let of_bucket = |&bucket| biases.iter().map(move |bias| bias.weights.0[usize::from(bucket)]);
        let mut outputs: Vec<_> = self.batch.output_buckets.iter().flat_map(of_bucket).collect();
        let by_side = by_run.iter().flat_map(|run| run.chunks(biases.len()));
        for (&position, parts) in self.batch.positions.iter().zip(by_side) {
            for (output, part) in outputs[position as usize * parts.len()..].iter_mut().zip(parts) {
                *output += part;
            }
        }
        outputs
    }

    #[inline(always)]
    fn forward_run(&self, isa: impl Isa, run: &Run) -> Vec<f32> {
        let (count, mut outputs) = (self.shape.architecture.outputs(), Vec::new());
        let weights = &self.weights[run.output_row * self.units() * count..][..self.units() * count];
        let (seconds, mut activations) = (&self.neurons[self.partner(0)..], vec![Row::ZERO; self.units()]);
        for side in run.sides.clone() {
            for ((activations, first), second) in activations.iter_mut().zip(self.neurons).zip(seconds) {
                *activations = self.activations([&first[side], &second[side]]);
            }
            for output in 0..count {
                let mut sum = Row::ZERO;
                for (unit, &activations) in activations.iter().enumerate() {
                    sum += activations * weights[unit * count + output];
                }
                outputs.push(isa.total(sum.0));
            }
        }
        outputs
    }

    /// The gradient of each unit's weights.
    pub fn weight_gradients(&self, level: CpuLevel, upstream: &Upstream) -> Vec<Vec<Row>> {
        let of_unit = |unit| {
            with_isa!(level, |isa| isa.enter(
                #[inline(always)]
                || self.unit_gradients(isa, unit, upstream)
            ))
        };
        (0..self.units()).into_par_iter().map(of_unit).collect()
    }

    #[inline(always)]
    fn unit_gradients(&self, isa: impl Isa, unit: usize, upstream: &Upstream) -> Vec<Row> {
        let (outputs, sides) = (self.shape.architecture.outputs(), 2 * self.shape.output_buckets);
        let (firsts, seconds) = (&self.neurons[unit], &self.neurons[self.partner(unit)]);
        let mut gradients = vec![Row::ZERO; sides * outputs];
        for run in self.batch.runs() {
            let gradients = &mut gradients[run.output_row * outputs..][..outputs];
            for side in run.sides.clone() {
                let activations = self.activations([&firsts[side], &seconds[side]]);
                for (gradient, &upstream) in gradients.iter_mut().zip(&upstream.gradients[side * outputs..]) {
                    gradient.0 = isa.add_multiple(gradient.0, upstream, &activations.0);
                }
            }
        }
        (0..outputs * sides).map(|row| gradients[row % sides * outputs + row / sides]).collect()
    }

    /// Writes to `deltas` the gradient of each side's neurons in a strip, as multiples of the row that it returns.
    #[inline(always)]
    pub fn backward(&self, isa: impl Isa, strip: usize, upstream: &Upstream, deltas: &mut Vec<Block>) -> Row {
        let (architecture, unit) = (self.shape.architecture, strip % self.units());
        let (own, partners) = (&self.neurons[strip], &self.neurons[self.partner(strip)]);
        let (one, outputs) = (f32::from(architecture.accumulator_one()), architecture.outputs());
        // The product of the two longest vectors bounds every dot product.
        let mut longest = Row([1e-12; LANES]);
        for row in 0..2 * self.shape.output_buckets {
            let squares = self.weights(row, unit).iter().fold(Row::ZERO, |sum, &row| sum + row * row);
            longest = longest.zip(squares, f32::max);
        }
        let largest_delta = longest.map(f32::sqrt) * (upstream.longest * one);
        let to_delta = largest_delta.map(|largest| MAX_DELTA / largest);

        sparse::make_room(deltas, self.batch.positions.len());
        for run in self.batch.runs() {
            let weights = self.weights(run.output_row, unit);
            for side in run.sides.clone() {
                let mut signal = Row::ZERO;
                for (weights, &upstream) in weights.iter().zip(&upstream.gradients[side * outputs..]) {
                    signal.0 = isa.add_multiple(signal.0, upstream, &weights.0);
                }
                let offset = dither(side);
                let unless_clipped =
                    |delta, neuron| if (0.0 < neuron) & (neuron < one) { delta + offset } else { 0.0 };
                deltas[side] = (signal * Row::from_lanes(&partners[side]) * to_delta)
                    .zip(Row::from_lanes(&own[side]), unless_clipped)
                    .to_block();
            }
        }
        // A neuron is both factors of its square.
        let uses = (2 / architecture.factors()) as f32;
        largest_delta * (uses * one * self.to_activation() / MAX_DELTA)
    }
}

/// Offsets spread evenly within a half of zero. Added before rounding, they make it right on average.
#[inline(always)]
fn dither(index: usize) -> f32 {
    const GOLDEN_RATIO: i16 = 25_033;
    f32::from((index as i16).wrapping_mul(GOLDEN_RATIO)) * (0.99 / 65_536.0)
}
