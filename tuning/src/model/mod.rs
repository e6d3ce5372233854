//! A network in training. Its results do not depend on the number of threads or on the CPU level.
//!
//! The forward pass is the engine's own integer arithmetic on rounded weights. That is twice as fast as floats,
//! and export loses nothing. Gradients pass through the rounding as if it were not there, into float weights.

mod batch;
mod convert;
mod head;
mod layout;
mod loss;
pub mod optimiser;
mod outputs;
mod rounding;
pub mod row;
mod sparse;
mod strip;
#[cfg(test)]
mod tests;
mod threats;

use std::cell::RefCell;

use bytemuck::Zeroable;
use ferz::internals::{
    Block, CpuLevel, Head, Isa, LANES, MAX_OUTPUT_WEIGHT, OUTPUTS, Shape, THREAT_ROWS, with_isa,
};
use rand::Rng;
use rayon::prelude::*;

pub use self::{
    batch::{Batch, Sample},
    loss::{Loss, sigmoid},
    optimiser::{Parameter, Step},
    rounding::Rounding,
};
use self::{
    head::HeadParameters, layout::Layout, outputs::OutputGradients, rounding::ONE, row::Row, strip::Strip,
    threats::ThreatWeights,
};

/// Times the output scale of a network file, this still fits its 32-bit bias.
const MAX_OUTPUT_BIAS: f32 = 16.0;

/// The engine's 32-bit output sum then has room for outputs up to 129, three times its largest score.
const MAX_OUTPUT_SCALE: f32 = 256.0;

/// The first weights of the outputs that only the head reads are within this.
const HEAD_INPUT_SPREAD: f32 = 0.05;

pub struct Model {
    shape: Shape,
    strips: Vec<Strip>,
    /// For each output, a lane for each output bucket.
    output_biases: [Parameter; OUTPUTS],
    heads: Vec<HeadParameters>,
    level: CpuLevel,
}

impl Model {
    /// A network before any training. All buckets of a kind start alike, and threats at zero.
    pub fn random(shape: Shape, rng: &mut impl Rng) -> Self {
        let layout = Layout::new(&shape);
        let mut parameters = vec![Parameter::zeroed(); Self::parameter_count(&shape)];
        for strip in parameters.chunks_exact_mut(layout.rows()).take(shape.width / LANES) {
            let inputs = if layout.factoriser.is_empty() { &layout.features } else { &layout.factoriser };
            strip[inputs.clone()].fill_with(|| Parameter::random(0.1, rng));
            let outputs = [(); 2].map(|()| Parameter::random((shape.width as f32).sqrt().recip(), rng));
            strip[layout.output(0)].as_chunks_mut().0.fill(outputs);
        }
        Self::from_parameters(shape, &parameters).with_head(rng)
    }

    /// A network of one output gains the others, and a head that corrects nothing yet.
    pub fn with_head(mut self, rng: &mut impl Rng) -> Self {
        if self.heads.iter().all(|head| head.head() == Head::zeroed()) {
            self.heads.fill(HeadParameters::random(rng));
            let layout = Layout::new(&self.shape);
            for strip in &mut self.strips {
                for output in 1..OUTPUTS {
                    let sides = [(); 2].map(|()| Parameter::random(HEAD_INPUT_SPREAD, rng));
                    strip.output_parameters(layout.output(output)).as_chunks_mut().0.fill(sides);
                }
            }
        }
        self
    }

    /// Drops the last neurons, or adds random ones whose output weights are zero.
    /// Neurons that come within the threat width get threats of zero, and those that leave it lose theirs.
    pub fn with_widths(mut self, width: usize, threat_width: usize, rng: &mut impl Rng) -> Self {
        self.shape = Shape { width, threat_width, ..self.shape };
        let layout = Layout::new(&self.shape);
        let fresh = Self::random(self.shape, rng).strips.into_iter().skip(self.strips.len());
        self.strips.extend(fresh.map(|strip| {
            let mut parameters = strip.parameters().to_vec();
            parameters[layout.outputs.clone()].fill(Parameter::zeroed());
            Strip::new(layout.clone(), parameters)
        }));
        self.strips.truncate(width / LANES);
        for (index, strip) in self.strips.iter_mut().enumerate() {
            let threats = strip.threats.take();
            strip.threats =
                (index < threat_width / LANES).then(|| threats.unwrap_or_else(ThreatWeights::zeroed));
        }
        self
    }

    pub fn parameter_count(shape: &Shape) -> usize {
        let (strips, threats) =
            (shape.width / LANES * Layout::new(shape).rows(), shape.threat_width / LANES * THREAT_ROWS);
        strips + OUTPUTS + threats + shape.output_buckets * HeadParameters::ROWS
    }

    /// The inverse of [`Model::parameters`].
    pub fn from_parameters(shape: Shape, parameters: &[Parameter]) -> Self {
        let layout = Layout::new(&shape);
        let (strips, rest) = parameters.split_at(shape.width / LANES * layout.rows());
        let mut strips: Vec<_> = strips
            .chunks_exact(layout.rows())
            .map(|strip| Strip::new(layout.clone(), strip.to_vec()))
            .collect();
        let (threats, heads) = rest[OUTPUTS..].split_at(shape.threat_width / LANES * THREAT_ROWS);
        for (strip, threats) in strips.iter_mut().zip(threats.chunks_exact(THREAT_ROWS)) {
            strip.threats = Some(ThreatWeights::new(threats.to_vec()));
        }
        let (output_biases, heads) =
            (std::array::from_fn(|output| rest[output]), bytemuck::cast_slice(heads).to_vec());
        Self { strips, output_biases, heads, level: CpuLevel::best(), shape }
    }

    /// Those of each strip, then the output biases, then the threats of each strip that has any, then the heads.
    pub fn parameters(&self) -> impl Iterator<Item = &[Parameter]> {
        let strips = self.strips.iter().map(Strip::parameters);
        strips
            .chain([&self.output_biases[..]])
            .chain(self.threats().map(ThreatWeights::parameters))
            .chain([bytemuck::cast_slice(&self.heads)])
    }

    fn threats(&self) -> impl Iterator<Item = &ThreatWeights> {
        self.strips.iter().filter_map(|strip| strip.threats.as_ref())
    }

    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// In the order of a network file.
    fn output_rows(&self) -> impl Iterator<Item = Row> {
        (0..OUTPUTS * 2 * self.shape.output_buckets)
            .flat_map(|row| self.strips.iter().map(move |strip| strip.output_weights(row)))
    }

    /// The finest scale at which every output weight, once rounded, fits.
    fn output_scale(&self) -> f32 {
        let largest = self.output_rows().flat_map(|row| row.0).map(f32::abs).fold(0.0, f32::max);
        ((f32::from(MAX_OUTPUT_WEIGHT) + 0.25) / largest).floor().clamp(1.0, MAX_OUTPUT_SCALE)
    }

    fn heads(&self) -> Vec<Head> {
        self.heads.iter().map(HeadParameters::head).collect()
    }

    /// The score of each position, as the engine would give it but for its scale.
    pub fn evaluate(&mut self, batch: &Batch) -> Vec<f32> {
        let outputs = self.outputs(batch, Rounding::Nearest);
        self.scores(batch, &outputs)
    }

    fn scores(&self, batch: &Batch, outputs: &[[f32; OUTPUTS]]) -> Vec<f32> {
        let (heads, mut scores) = (self.heads(), Vec::with_capacity(outputs.len()));
        with_isa!(self.level, |isa| isa.enter(
            #[inline(always)]
            || for (&bucket, &outputs) in batch.output_buckets.iter().zip(outputs) {
                scores.push(head::forward(&heads[usize::from(bucket)], outputs));
            }
        ));
        scores
    }

    /// The forward pass as far as the heads.
    fn outputs(&mut self, batch: &Batch, rounding: Rounding) -> Vec<[f32; OUTPUTS]> {
        let output_scale = self.output_scale();
        self.strips.par_iter_mut().with_max_len(1).for_each(|strip| {
            with_isa!(self.level, |isa| isa.enter(
                #[inline(always)]
                || strip.forward(isa, batch, output_scale, rounding)
            ));
        });
        let mut by_side = vec![[0i32; OUTPUTS]; batch.positions.len()];
        for strip in &self.strips {
            for (sum, &part) in by_side.as_flattened_mut().iter_mut().zip(strip.outputs().as_flattened()) {
                *sum = sum.wrapping_add(part);
            }
        }
        let biases =
            |&bucket| std::array::from_fn(|output| self.output_biases[output].weights.0[usize::from(bucket)]);
        let mut outputs: Vec<[f32; OUTPUTS]> = batch.output_buckets.iter().map(biases).collect();
        let unit = 1.0 / (ONE * ONE * output_scale);
        for (&position, parts) in batch.positions.iter().zip(by_side) {
            for (output, part) in outputs[position as usize].iter_mut().zip(parts) {
                *output += part as f32 * unit;
            }
        }
        outputs
    }

    pub fn loss(&mut self, batch: &Batch, loss: Loss) -> f32 {
        loss.measure(&self.evaluate(batch), &batch.targets).0
    }

    /// Takes one step of the optimiser, and returns the loss before it.
    pub fn train_step(&mut self, batch: &Batch, loss: Loss, step: Step, rounding: Rounding) -> f32 {
        let LateGradients { mean_loss, heads, biases, upstream } = self.late_gradients(batch, loss, rounding);
        // One for each thread rather than each strip, so that it stays in the cache.
        thread_local!(static DELTAS: RefCell<Vec<Block>> = const { RefCell::new(Vec::new()) });
        self.strips.par_iter_mut().with_max_len(1).for_each(|strip| {
            DELTAS.with_borrow_mut(|deltas| {
                with_isa!(self.level, |isa| isa.enter(
                    #[inline(always)]
                    || strip.backward_and_update(isa, batch, &upstream, deltas, step, rounding)
                ));
            });
        });
        for (bias, gradient) in self.output_biases.iter_mut().zip(biases) {
            step.apply(bias, gradient, MAX_OUTPUT_BIAS);
        }
        self.heads.iter_mut().zip(heads).for_each(|(head, gradient)| head.update(gradient, step));
        mean_loss
    }

    /// The forward pass, and the backward pass as far as the strips.
    fn late_gradients(&mut self, batch: &Batch, loss: Loss, rounding: Rounding) -> LateGradients {
        let outputs = self.outputs(batch, rounding);
        let (mean_loss, of_scores) = loss.measure(&self.scores(batch, &outputs), &batch.targets);
        let (weights, mut of_outputs) = (self.heads(), Vec::with_capacity(outputs.len()));
        let (mut heads, mut biases) = (vec![Head::zeroed(); weights.len()], [Row::ZERO; OUTPUTS]);
        with_isa!(self.level, |isa| isa.enter(
            #[inline(always)]
            || for ((&bucket, outputs), of_score) in batch.output_buckets.iter().zip(outputs).zip(of_scores) {
                let bucket = usize::from(bucket);
                let gradients = head::backward(&weights[bucket], outputs, of_score, &mut heads[bucket]);
                biases.iter_mut().zip(gradients).for_each(|(bias, gradient)| bias.0[bucket] += gradient);
                of_outputs.push(gradients);
            }
        ));
        LateGradients { mean_loss, heads, biases, upstream: OutputGradients::new(batch, &of_outputs) }
    }
}

/// The gradients of all that follows the strips.
struct LateGradients {
    mean_loss: f32,
    heads: Vec<Head>,
    biases: [Row; OUTPUTS],
    upstream: OutputGradients,
}
