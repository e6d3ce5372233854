//! A network's weights in memory, and the arithmetic of its two layers.

use std::{fs::File, io::Read, path::Path, sync::Arc};

use bytemuck::{Pod, Zeroable};
use once_cell::sync::Lazy;

use super::{
    NetworkError,
    board::Board,
    inputs::Inputs,
    shape::{Shape, View},
    weights::{ACTIVATION_SCALE, SCORE_SCALE, Weights},
};
use crate::{
    memory::{HugeSlice, OutOfMemory},
    simd::{self, Block, ByteBlock, Isa, LANES},
};

/// Evaluations are clamped to this, whatever the weights.
pub const MAX_EVAL: i32 = 16_000;

/// More than the largest shape needs.
const MAX_FILE_BYTES: u64 = 256 << 20;
/// Of each row of a relation: all of it, at a threat width of 256.
const PREFETCHED_LINES: usize = 4;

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

    /// Reads a network file.
    pub fn load(path: &Path) -> Result<Self, NetworkError> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES).read_to_end(&mut bytes))
            .map_err(|error| NetworkError::Unreadable(error.to_string()))?;
        Self::from_bytes(&bytes)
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
    pub(super) fn update<I: Isa>(&self, isa: I, after: &mut [Block], before: &[Block], change: [&Inputs; 2]) {
        isa.apart(
            #[inline(always)]
            || {
                let mut first = 0;
                for end in [self.relation_blocks, self.blocks] {
                    while first < end {
                        first += match (end - first).min(I::TILE) {
                            8.. => self.update_tile::<8>(isa, first, after, before, change),
                            4.. => self.update_tile::<4>(isa, first, after, before, change),
                            _ => self.update_tile::<1>(isa, first, after, before, change),
                        };
                    }
                }
            },
        );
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

    /// The score for the mover, from the two accumulators and the number of pieces.
    #[inline(always)]
    pub(super) fn output<I: Isa>(&self, isa: I, ours: &[Block], theirs: &[Block], pieces: u32) -> i32 {
        let bucket = self.shape.output_bucket(pieces);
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
