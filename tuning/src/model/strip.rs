//! Thirty-two neurons of the accumulator with all their weights: one cache line of each row of the network.
//!
//! A strip's rows for one king bucket nearly fit the first-level cache, and no strip needs another's
//! weights. So a thread takes a whole batch through one strip at a time, and threads share nothing.

use std::ops::Range;

use bytemuck::Zeroable;
use ferz::{
    chess::Piece,
    internals::{ACTIVATION_SCALE, Block, FEATURES_PER_BUCKET, Isa, LANES, OUTPUTS},
};

use super::{
    batch::{Batch, Run, Section},
    layout::Layout,
    optimiser::{Parameter, Step},
    outputs::{self, FineWeights, OutputGradients},
    rounding::{DELTAS_PER_SUM, ONE, Rounding},
    row::Row,
    sparse::{self, BUNDLE, RowIndex},
    threats::ThreatWeights,
};

pub const MAX_INPUT_WEIGHT: f32 = 4.0;
const MAX_DELTA: f32 = (i16::MAX as usize / DELTAS_PER_SUM - 1) as f32;

pub struct Strip {
    layout: Layout,
    parameters: Vec<Parameter>,
    rounded_features: Vec<Block>,
    rounded_bias: Block,
    /// Only strips within the threat width have any.
    pub threats: Option<ThreatWeights>,
    /// For each side of the last batch, the clipped accumulator and what it adds to the outputs.
    activations: Vec<[u8; LANES]>,
    outputs: Vec<[i32; OUTPUTS]>,
}

impl Strip {
    pub fn new(layout: Layout, parameters: Vec<Parameter>) -> Self {
        let mut strip = Self {
            rounded_features: Vec::new(),
            rounded_bias: Block::zeroed(),
            threats: None,
            activations: Vec::new(),
            outputs: Vec::new(),
            layout,
            parameters,
        };
        sparse::make_room(&mut strip.rounded_features, strip.layout.features.len());
        strip.round();
        strip
    }

    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// The rows of the features, with the factoriser folded in, and the bias.
    pub fn rounded(&self) -> (&[Block], &Block) {
        (&self.rounded_features[self.layout.features.clone()], &self.rounded_bias)
    }

    /// These need no rounding when they change.
    pub fn output_parameters(&mut self, rows: Range<usize>) -> &mut [Parameter] {
        &mut self.parameters[rows]
    }

    pub fn outputs(&self) -> &[[i32; OUTPUTS]] {
        &self.outputs[..self.outputs.len() - BUNDLE]
    }

    #[inline(always)]
    pub fn output_weights(&self, row: usize) -> Row {
        self.parameters[self.layout.outputs.start + row].weights
    }

    /// From a run's sides to each output.
    #[inline(always)]
    fn weights_of(&self, run: &Run, scale: Row) -> [Row; OUTPUTS] {
        let mut weights = [scale; OUTPUTS];
        for (output, weights) in weights.iter_mut().enumerate() {
            *weights = *weights * self.parameters[self.layout.output(output).start + run.output_row].weights;
        }
        weights
    }

    /// `output_scale` is the integer that stands for 1.0 in the output weights.
    #[inline(always)]
    pub fn forward(&mut self, isa: impl Isa, batch: &Batch, output_scale: f32, rounding: Rounding) {
        // A run's last bundle may be short. What it writes too much is overwritten by the next run, or is spare.
        self.activations.resize(batch.positions.len() + BUNDLE, [0; LANES]);
        self.outputs.resize(batch.positions.len() + BUNDLE, [0; OUTPUTS]);
        for section in &batch.sections {
            let rows = &self.rounded_features[section.king_bucket * FEATURES_PER_BUCKET..];
            for run in &section.runs {
                let weights = FineWeights::new(&self.weights_of(run, Row([output_scale; LANES])), rounding);
                let mut first = run.sides.start;
                for (features, threats) in run.features.iter().zip(run.threats.iter()) {
                    let mut sums = sparse::sum_rows(isa, [self.rounded_bias; BUNDLE], rows, features);
                    if let Some(weights) = &self.threats {
                        sums = weights.add(isa, sums, threats);
                    }
                    let weights = weights.round(isa, first / BUNDLE);
                    for (output, &sum) in self.outputs[first..][..BUNDLE].iter_mut().zip(&sums) {
                        *output = weights.outputs(isa, sum);
                    }
                    let activations = self.activations[first..][..BUNDLE].as_flattened_mut();
                    for (activation, &sum) in
                        activations.iter_mut().zip(bytemuck::cast_slice::<_, i16>(&sums))
                    {
                        *activation = sum.clamp(0, ACTIVATION_SCALE) as u8;
                    }
                    first += BUNDLE;
                }
            }
        }
    }

    /// One step of the optimiser, for the batch of the last forward pass. `deltas` is scratch space.
    #[inline(always)]
    pub fn backward_and_update(
        &mut self,
        isa: impl Isa,
        batch: &Batch,
        upstream: &OutputGradients,
        deltas: &mut Vec<Block>,
        step: Step,
        rounding: Rounding,
    ) {
        let (gradient, delta_scale) = self.backward(isa, batch, upstream, deltas);
        if let Some(threats) = &mut self.threats {
            isa.enter(
                #[inline(always)]
                || threats.backward_and_update(isa, &batch.threats, deltas, delta_scale, step.for_threats()),
            );
        }
        isa.enter(
            #[inline(always)]
            || self.update(&gradient, step, rounding),
        );
    }

    /// The gradient of each parameter but the threats, which need only the deltas: the gradient of each side's
    /// accumulator. Those are left in `deltas`, as multiples of the row that is returned.
    #[inline(always)]
    pub fn backward(
        &self,
        isa: impl Isa,
        batch: &Batch,
        upstream: &OutputGradients,
        deltas: &mut Vec<Block>,
    ) -> (Vec<Row>, Row) {
        let layout = &self.layout;
        let mut gradient = vec![Row::ZERO; layout.rows()];
        let mut largest_weights = Row([1e-6; LANES]);
        for parameter in &self.parameters[layout.outputs.clone()] {
            largest_weights =
                largest_weights.zip(parameter.weights, |largest, weight| largest.max(weight.abs()));
        }
        let delta_scale = largest_weights * (2.0 * upstream.largest / MAX_DELTA);

        sparse::make_room(deltas, batch.positions.len());
        for section in &batch.sections {
            for run in &section.runs {
                let weights = self.weights_of(run, largest_weights.map(|largest| MAX_DELTA / ONE / largest));
                let deltas = &mut deltas[run.sides.start..];
                let by_output =
                    outputs::backward(&self.activations, run.sides.clone(), &weights, upstream, deltas);
                for (output, &of_weights) in by_output.iter().enumerate() {
                    gradient[layout.output(output).start + run.output_row] +=
                        of_weights * (upstream.largest * ONE.powi(-2));
                }
            }
            let bucket = &mut gradient[section.king_bucket * FEATURES_PER_BUCKET..][..FEATURES_PER_BUCKET];
            backward_features(isa, section, &deltas[section.sides.start..], delta_scale, bucket);
        }

        let (features, rest) = gradient.split_at_mut(layout.features.end);
        let (factoriser, rest) = rest.split_at_mut(layout.factoriser.len());
        for bucket in features.chunks_exact(FEATURES_PER_BUCKET) {
            for (shared, &own) in factoriser.iter_mut().zip(bucket) {
                *shared += own;
            }
            // Each side has its own king on just one square, so those rows together act as the bias does.
            for &king in &bucket[Piece::WhiteKing.index() * 64..][..64] {
                rest[0] += king;
            }
        }
        (gradient, delta_scale)
    }

    #[inline(always)]
    fn update(&mut self, gradient: &[Row], step: Step, rounding: Rounding) {
        let (inputs, outputs) = self.parameters.split_at_mut(self.layout.outputs.start);
        for (parameter, &gradient) in inputs.iter_mut().zip(gradient) {
            step.apply(parameter, gradient, MAX_INPUT_WEIGHT);
        }
        if rounding == Rounding::Stochastic {
            for (parameter, &gradient) in outputs.iter_mut().zip(&gradient[inputs.len()..]) {
                step.apply(parameter, gradient, self.layout.max_output_weight);
            }
        }
        self.round();
    }

    #[inline(always)]
    fn round(&mut self) {
        let factoriser = &self.parameters[self.layout.factoriser.clone()];
        for (feature, (rounded, own)) in
            self.rounded_features.iter_mut().zip(&self.parameters[self.layout.features.clone()]).enumerate()
        {
            let mut weights = own.weights;
            if let Some(shared) = factoriser.get(feature % FEATURES_PER_BUCKET) {
                weights += shared.weights;
            }
            *rounded = (weights * ONE).to_block();
        }
        self.rounded_bias = (self.parameters[self.layout.bias].weights * ONE).to_block();
    }
}

/// Sums for each feature the deltas of the sides that have it. Unlike adding each side's delta to its
/// features' rows, this writes to memory once for each feature.
#[inline(always)]
fn backward_features(
    isa: impl Isa,
    section: &Section,
    deltas: &[Block],
    delta_scale: Row,
    gradient: &mut [Row],
) {
    for (feature, gradient) in gradient.iter_mut().enumerate() {
        let (groups, rest) = section.sides_with(feature).as_chunks::<DELTAS_PER_SUM>();
        let mut total = sum_deltas(isa, deltas, rest);
        for group in groups {
            total += sum_deltas(isa, deltas, group);
        }
        *gradient += total * delta_scale;
    }
}

#[inline(always)]
fn sum_deltas(isa: impl Isa, deltas: &[Block], sides: &[RowIndex]) -> Row {
    let [sum] = sparse::sum_rows(isa, [Block::zeroed()], deltas, sides.as_chunks().0);
    Row::from_lanes(&sum.0)
}
