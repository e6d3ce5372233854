//! A network as plain numbers, and what they stand for.

use super::{head::Head, shape::Shape};

/// The evaluation is the output times this; the expected result is the sigmoid of the output.
pub const SCORE_SCALE: i32 = 400;

/// In the order of a network file.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights<Features = Vec<i16>, Threats = Vec<i8>> {
    /// The dimensions.
    pub shape: Shape,
    /// The integer that stands for 1.0 in `output_weights`.
    pub output_scale: u16,
    /// A row for each feature, scaled as an accumulator is. In a pairwise network they fit eight bits.
    pub feature_weights: Features,
    /// One row, scaled alike.
    pub feature_biases: Vec<i16>,
    /// For each output, and within it each output bucket, a row for the mover and a row for the opponent.
    pub output_weights: Vec<i16>,
    /// One for each output and bucket, scaled by [`Weights::output_one`].
    pub output_biases: Vec<i32>,
    /// A row of the threat width for each threat and pawn pair, scaled as the features are. Most rows of
    /// an update are these, and with eight bits twice as many fit the cache.
    pub threat_weights: Threats,
    /// See [`Shape::heads`].
    pub heads: Vec<Head>,
}

impl<F, T> Weights<F, T> {
    /// The integer that stands for 1.0 in an output.
    pub fn output_one(&self) -> i64 {
        i64::from(self.shape.architecture.activation_one()) * i64::from(self.output_scale)
    }

    /// The weights from the activations of one side, 0 for the mover's, to one output.
    pub fn output_row(&self, output: usize, bucket: usize, side: usize) -> &[i16] {
        let (row, length) =
            (2 * (output * self.shape.output_buckets + bucket) + side, self.shape.activations());
        &self.output_weights[row * length..][..length]
    }
}

#[cfg(test)]
impl Weights {
    /// Random weights within `spread`, with every kind of bucket in use.
    pub(crate) fn random(
        architecture: super::shape::Architecture,
        [width, threat_width]: [usize; 2],
        spread: i16,
    ) -> Self {
        use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

        let king_buckets = std::array::from_fn(|square| (square / 2 % 3) as u8);
        let shape =
            Shape { architecture, width, threat_width, mirrored: true, king_buckets, output_buckets: 4 };
        let (outputs, bias) =
            (architecture.outputs() * shape.output_buckets, 16 * architecture.activation_one());
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(width as u64);
        let mut values = |count, limit: i16| (0..count).map(|_| rng.random_range(-limit..=limit)).collect();
        Self {
            shape,
            output_scale: 64 * architecture.factors().pow(2) as u16,
            feature_weights: values(shape.features() * width, spread),
            feature_biases: values(width, spread),
            output_weights: values(2 * outputs * shape.activations(), architecture.max_output_weight()),
            output_biases: (0..outputs).map(|_| rng.random_range(-bias..bias)).collect(),
            threat_weights: (0..super::inputs::THREAT_ROWS * threat_width)
                .map(|_| rng.random_range(-spread / 2..=spread / 2) as i8)
                .collect(),
            heads: (0..shape.heads())
                .map(|_| {
                    bytemuck::cast([[(); 32]; 34].map(|row| row.map(|()| rng.random_range(-0.3..0.3f32))))
                })
                .collect(),
        }
    }
}
