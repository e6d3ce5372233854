//! From a model to the numbers of a network file and back, and from the parameters of an older checkpoint.

use bytemuck::Zeroable;
use ferz::internals::{FEATURES_PER_BUCKET, LANES, OUTPUTS, Shape, THREAT_ROWS, Weights};

use super::{
    Model, Parameter, head::HeadParameters, layout::Layout, rounding::ONE, row::Row, strip::MAX_INPUT_WEIGHT,
};

impl Model {
    /// The integers that the forward pass uses.
    pub fn to_weights(&self) -> Weights {
        let (strips, scale) = (|| self.strips.iter(), self.output_scale());
        let biases = self.output_biases.iter().flat_map(|row| &row.weights.0[..self.shape.output_buckets]);
        Weights {
            shape: self.shape,
            output_scale: scale as u16,
            feature_weights: (0..self.shape.features())
                .flat_map(|feature| strips().flat_map(move |strip| strip.rounded().0[feature].0))
                .collect(),
            feature_biases: strips().flat_map(|strip| strip.rounded().1.0).collect(),
            output_weights: self.output_rows().flat_map(|row| (row * scale).to_block().0).collect(),
            output_biases: biases.map(|bias| (bias * ONE * ONE * scale).round() as i32).collect(),
            threat_weights: (0..THREAT_ROWS)
                .flat_map(|input| self.threats().flat_map(move |threats| threats.rounded(input).0))
                .collect(),
            heads: self.heads(),
        }
    }

    /// A model that evaluates as the network does, with a fresh optimiser.
    pub fn from_weights(weights: &Weights) -> Self {
        let (shape, scale) = (weights.shape, f32::from(weights.output_scale));
        let (layout, strips) = (Layout::new(&shape), shape.width / LANES);
        let mut parameters = vec![Parameter::zeroed(); Self::parameter_count(&shape)];
        for (values, first_row, one) in [
            (&weights.feature_weights, layout.features.start, ONE),
            (&weights.feature_biases, layout.bias, ONE),
            (&weights.output_weights, layout.outputs.start, scale),
        ] {
            for (index, lanes) in values.as_chunks().0.iter().enumerate() {
                let (row, strip) = (first_row + index / strips, index % strips);
                parameters[strip * layout.rows() + row].weights =
                    Row::from_lanes(lanes).map(|value| value / one);
            }
        }
        for strip in parameters.chunks_exact_mut(layout.rows()).take(strips) {
            factor_out_excess(&layout, strip);
        }
        let rows = parameters[strips * layout.rows()..].iter_mut();
        for (row, biases) in rows.zip(weights.output_biases.chunks(shape.output_buckets)) {
            for (bias, &value) in row.weights.0.iter_mut().zip(biases) {
                *bias = value as f32 / (ONE * ONE * scale);
            }
        }
        let (threats, strips) =
            (&mut parameters[strips * layout.rows() + OUTPUTS..], shape.threat_width / LANES);
        for (index, lanes) in weights.threat_weights.as_chunks().0.iter().enumerate() {
            threats[index % strips * THREAT_ROWS + index / strips].weights =
                Row::from_lanes(lanes).map(|value| value / ONE);
        }
        let heads = weights.heads.iter().map(|&head| HeadParameters::new(head)).collect();
        Self { heads, ..Self::from_parameters(shape, &parameters) }
    }

    /// How many parameters a model of one output and no head has.
    pub fn headless_parameter_count(shape: &Shape) -> usize {
        shape.width / LANES * Layout::new(shape).output(0).end + 1 + shape.threat_width / LANES * THREAT_ROWS
    }

    /// The parameters of such a model, with zeros for all that it lacks.
    pub fn pad_headless(shape: &Shape, headless: &[Parameter]) -> Vec<Parameter> {
        let (layout, mut parameters) = (Layout::new(shape), Vec::new());
        let (strips, rest) = headless.split_at(shape.width / LANES * layout.output(0).end);
        let mut append = |part: &[Parameter], rows: usize| {
            parameters.extend(part);
            parameters.resize(parameters.len() - part.len() + rows, Parameter::zeroed());
        };
        strips.chunks(layout.output(0).end).for_each(|strip| append(strip, layout.rows()));
        append(&rest[..1], OUTPUTS);
        append(&rest[1..], rest.len() - 1 + shape.output_buckets * HeadParameters::ROWS);
        parameters
    }
}

/// A file holds the sum of a feature's own weight and the factoriser's, which may pass the limit of either.
/// The factoriser takes back just what the first step would otherwise clip.
fn factor_out_excess(layout: &Layout, strip: &mut [Parameter]) {
    for (feature, shared) in layout.factoriser.clone().enumerate() {
        let own_rows = || layout.features.clone().skip(feature).step_by(FEATURES_PER_BUCKET);
        let excess = own_rows().fold(Row::ZERO, |most, row| {
            most.zip(strip[row].weights, |most, weight| {
                let excess = weight - weight.clamp(-MAX_INPUT_WEIGHT, MAX_INPUT_WEIGHT);
                if excess.abs() > most.abs() { excess } else { most }
            })
        });
        strip[shared].weights = excess;
        own_rows().for_each(|row| strip[row].weights += excess * -1.0);
    }
}
