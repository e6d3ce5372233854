//! A network's weights in memory, and the arithmetic of its two layers.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use once_cell::sync::Lazy;

use super::{
    NetworkError,
    board::Board,
    inputs::Inputs,
    shape::{Shape, View},
};
use crate::{
    memory::{HugeSlice, OutOfMemory},
    simd::{self, Block, ByteBlock, Isa, LANES},
};

/// The integer that stands for 1.0 in the first layer, where the activation clips.
pub const ACTIVATION_SCALE: i16 = 255;
/// An output weight times a clipped activation must fit 16 bits.
pub const MAX_OUTPUT_WEIGHT: i16 = i16::MAX / ACTIVATION_SCALE;
/// The evaluation is the output times this; the expected result is the sigmoid of the output.
pub const SCORE_SCALE: i32 = 400;
/// Evaluations are clamped to this, whatever the weights.
pub const MAX_EVAL: i32 = 16_000;

/// Of each row of a relation: all of it, at a threat width of 256.
const PREFETCHED_LINES: usize = 4;

/// A network as plain integers, in the order of its file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights<Features = Vec<i16>, Relations = Vec<i8>> {
    /// The dimensions.
    pub shape: Shape,
    /// The integer that stands for 1.0 in `output_weights`.
    pub output_scale: u16,
    /// A row for each feature, scaled by [`ACTIVATION_SCALE`].
    pub feature_weights: Features,
    /// One row, scaled alike.
    pub feature_biases: Vec<i16>,
    /// For each output bucket, a row for the mover and a row for the opponent.
    pub output_weights: Vec<i16>,
    /// One for each output bucket, scaled by [`ACTIVATION_SCALE`] squared times `output_scale`.
    pub output_biases: Vec<i32>,
    /// A row of the threat width for each threat and pawn pair, scaled as the features are. Most rows of
    /// an update are these, and with eight bits twice as many fit the cache.
    pub relation_weights: Relations,
}

/// A network laid out for evaluation.
pub struct Network {
    pub(super) shape: Shape,
    /// The length of a row.
    pub(super) blocks: usize,
    relation_blocks: usize,
    feature_weights: HugeSlice<Block>,
    relation_weights: HugeSlice<ByteBlock>,
    pub(super) feature_biases: Vec<Block>,
    output_weights: Vec<Block>,
    output_biases: Vec<i32>,
    /// Turns the output sum into a score, in 32-bit fixed point.
    to_score: i64,
}

impl Network {
    /// The file of the network that is built in.
    pub const EMBEDDED_FILE: &'static [u8] = include_bytes!(env!("FERZ_NETWORK"));

    /// The network that is built in, decoded on first use.
    pub fn embedded() -> Result<Arc<Self>, NetworkError> {
        static EMBEDDED: Lazy<Result<Arc<Network>, NetworkError>> =
            Lazy::new(|| Network::from_bytes(Network::EMBEDDED_FILE).map(Arc::new));
        EMBEDDED.clone()
    }

    /// Reads the bytes of a network file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let weights = Weights::read(bytes)?;
        let one = i64::from(ACTIVATION_SCALE).pow(2) * i64::from(weights.output_scale);
        Ok(Self {
            shape: weights.shape,
            blocks: weights.shape.width / LANES,
            relation_blocks: weights.shape.threat_width / LANES,
            feature_weights: on_huge_pages(weights.feature_weights)?,
            relation_weights: on_huge_pages(weights.relation_weights)?,
            feature_biases: bytemuck::pod_collect_to_vec(&weights.feature_biases),
            output_weights: bytemuck::pod_collect_to_vec(&weights.output_weights),
            output_biases: weights.output_biases,
            to_score: (i64::from(SCORE_SCALE) << 32) / one,
        })
    }

    #[inline(always)]
    pub(super) fn has_relations(&self) -> bool {
        self.relation_blocks > 0
    }

    /// Sets `change` to the inputs that come on, and those that go off, from one board to another.
    #[inline(always)]
    pub(super) fn compare<const N: usize>(
        &self,
        [added, removed]: &mut [[Inputs; N]; 2],
        views: [View; N],
        after: &Board,
        before: &Board,
    ) {
        Inputs::find_pieces(added, views, after, before);
        Inputs::find_pieces(removed, views, before, after);
        if self.has_relations() {
            let first_row = self.relation_weights.as_ptr();
            // The rows of relations are too many for the cache, and too short for the CPU to foresee.
            let prefetch = |input: usize| {
                for line in 0..PREFETCHED_LINES {
                    simd::prefetch(first_row.wrapping_add(input * self.relation_blocks + 2 * line));
                }
            };
            Inputs::find_relations(added, views, after, before, prefetch);
            Inputs::find_relations(removed, views, before, after, prefetch);
        }
    }

    /// Sets the accumulator `after` to `before` with the rows of some inputs added and of others removed.
    /// It goes by tiles, which stay in registers while all their rows are added.
    #[inline(always)]
    pub(super) fn update(&self, isa: impl Isa, after: &mut [Block], before: &[Block], change: [&Inputs; 2]) {
        let mut first = 0;
        for end in [self.relation_blocks, self.blocks] {
            while first < end {
                first += match end - first {
                    8.. => self.update_tile::<8>(isa, first, after, before, change),
                    4.. => self.update_tile::<4>(isa, first, after, before, change),
                    _ => self.update_tile::<1>(isa, first, after, before, change),
                };
            }
        }
    }

    /// Returns the number of blocks that it did.
    #[inline(always)]
    fn update_tile<const N: usize>(
        &self,
        isa: impl Isa,
        first: usize,
        after: &mut [Block],
        before: &[Block],
        [added, removed]: [&Inputs; 2],
    ) -> usize {
        let mut sums: [Block; N] = *tile(before, first);
        for &input in &added.pieces {
            let row: &[_; N] = tile(&self.feature_weights, usize::from(input) * self.blocks + first);
            for block in 0..N {
                sums[block] = isa.add(sums[block], row[block]);
            }
        }
        for &input in &removed.pieces {
            let row: &[_; N] = tile(&self.feature_weights, usize::from(input) * self.blocks + first);
            for block in 0..N {
                sums[block] = isa.sub(sums[block], row[block]);
            }
        }
        if first < self.relation_blocks {
            for &input in &added.relations {
                let row: &[_; N] =
                    tile(&self.relation_weights, usize::from(input) * self.relation_blocks + first);
                for block in 0..N {
                    sums[block] = isa.add(sums[block], isa.widen(&row[block]));
                }
            }
            for &input in &removed.relations {
                let row: &[_; N] =
                    tile(&self.relation_weights, usize::from(input) * self.relation_blocks + first);
                for block in 0..N {
                    sums[block] = isa.sub(sums[block], isa.widen(&row[block]));
                }
            }
        }
        after[first..first + N].copy_from_slice(&sums);
        N
    }

    /// The score for the mover, from the two accumulators and the number of men.
    #[inline(always)]
    pub(super) fn output<I: Isa>(&self, isa: I, ours: &[Block], theirs: &[Block], men: u32) -> i32 {
        let bucket = self.shape.output_bucket(men);
        let weights = &self.output_weights[2 * bucket * self.blocks..];
        let (our_weights, their_weights) = (&weights[..self.blocks], &weights[self.blocks..][..self.blocks]);
        let (ours, theirs) = (&ours[..self.blocks], &theirs[..self.blocks]);
        // Two chains of sums hide each other's latency.
        let (mut our_sums, mut their_sums) = (I::Sums::zeroed(), I::Sums::zeroed());
        for block in 0..self.blocks {
            our_sums = isa.add_squared_products(our_sums, ours[block], our_weights[block], ACTIVATION_SCALE);
            their_sums =
                isa.add_squared_products(their_sums, theirs[block], their_weights[block], ACTIVATION_SCALE);
        }
        let sum = isa.total([our_sums, their_sums]).wrapping_add(self.output_biases[bucket]);
        ((i64::from(sum) * self.to_score / (1 << 32)) as i32).clamp(-MAX_EVAL, MAX_EVAL)
    }
}

#[inline(always)]
fn tile<T, const N: usize>(blocks: &[T], first: usize) -> &[T; N] {
    blocks[first..first + N].try_into().expect("the range has that length")
}

fn on_huge_pages<T: Pod>(bytes: &[u8]) -> Result<HugeSlice<T>, OutOfMemory> {
    let mut blocks = HugeSlice::zeroed(bytes.len() / size_of::<T>(), 1)?;
    bytemuck::cast_slice_mut(&mut blocks).copy_from_slice(bytes);
    Ok(blocks)
}

#[cfg(test)]
impl Weights {
    /// Random weights within `spread`, with every kind of bucket in use.
    pub(crate) fn random(width: usize, threat_width: usize, spread: i16) -> Self {
        use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
        let king_buckets = std::array::from_fn(|square| (square / 2 % 3) as u8);
        let shape = Shape { width, threat_width, mirrored: true, king_buckets, output_buckets: 4 };
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(width as u64);
        let mut values = |count, limit: i16| (0..count).map(|_| rng.random_range(-limit..=limit)).collect();
        Self {
            shape,
            output_scale: 64,
            feature_weights: values(shape.features() * width, spread),
            feature_biases: values(width, spread),
            output_weights: values(2 * shape.output_buckets * width, MAX_OUTPUT_WEIGHT),
            output_biases: vec![-900_000, 0, 50_000, 700_000],
            relation_weights: (0..super::inputs::RELATIONS * threat_width)
                .map(|_| rng.random_range(-spread / 2..=spread / 2) as i8)
                .collect(),
        }
    }
}
