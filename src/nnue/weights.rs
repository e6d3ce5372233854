//! A network as plain numbers, and what they stand for.

use super::{head::Head, shape::Shape};

/// The integer that stands for 1.0 in the first layer, where the activation clips.
pub const ACTIVATION_SCALE: i16 = 255;
/// Output weights are within this, either way.
pub const MAX_OUTPUT_WEIGHT: i16 = 128;
/// The evaluation is the output times this; the expected result is the sigmoid of the output.
pub const SCORE_SCALE: i32 = 400;

/// In the order of a network file.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights<Features = Vec<i16>, Threats = Vec<i8>> {
    /// The dimensions.
    pub shape: Shape,
    /// The integer that stands for 1.0 in `output_weights`.
    pub output_scale: u16,
    /// A row for each feature, scaled by [`ACTIVATION_SCALE`].
    pub feature_weights: Features,
    /// One row, scaled alike.
    pub feature_biases: Vec<i16>,
    /// For each output, and within it each output bucket, a row for the mover and a row for the opponent.
    pub output_weights: Vec<i16>,
    /// One for each output and bucket, scaled by [`ACTIVATION_SCALE`] squared times `output_scale`.
    pub output_biases: Vec<i32>,
    /// A row of the threat width for each threat and pawn pair, scaled as the features are. Most rows of
    /// an update are these, and with eight bits twice as many fit the cache.
    pub threat_weights: Threats,
    /// One for each output bucket.
    pub heads: Vec<Head>,
}

#[cfg(test)]
impl Weights {
    /// Random weights within `spread`, with every kind of bucket in use.
    pub(crate) fn random(width: usize, threat_width: usize, spread: i16) -> Self {
        use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

        use super::head::OUTPUTS;
        let king_buckets = std::array::from_fn(|square| (square / 2 % 3) as u8);
        let shape = Shape { width, threat_width, mirrored: true, king_buckets, output_buckets: 4 };
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(width as u64);
        let mut values = |count, limit: i16| (0..count).map(|_| rng.random_range(-limit..=limit)).collect();
        Self {
            shape,
            output_scale: 64,
            feature_weights: values(shape.features() * width, spread),
            feature_biases: values(width, spread),
            output_weights: values(OUTPUTS * 2 * shape.output_buckets * width, MAX_OUTPUT_WEIGHT),
            output_biases: (0..OUTPUTS * shape.output_buckets)
                .map(|_| rng.random_range(-900_000..900_000))
                .collect(),
            threat_weights: (0..super::inputs::THREAT_ROWS * threat_width)
                .map(|_| rng.random_range(-spread / 2..=spread / 2) as i8)
                .collect(),
            heads: (0..shape.output_buckets)
                .map(|_| {
                    bytemuck::cast([[(); 32]; 6].map(|row| row.map(|()| rng.random_range(-0.3..0.3f32))))
                })
                .collect(),
        }
    }
}
