//! A network's weights in memory, and the arithmetic of its first layer.

use std::{fs::File, io::Read, path::Path};

use bytemuck::Pod;

use super::{
    NetworkError,
    header::Preamble,
    inputs::{Change, Difference},
    pairwise,
    shape::{Architecture, Shape, View},
    squared,
    table::Table,
    weights::Weights,
};
use crate::{
    memory::{HugeSlice, OutOfMemory},
    simd::{self, Block, ByteBlock, Isa, LANES, Lanes},
};

/// Evaluations are clamped to this, whatever the weights.
pub const MAX_EVAL: i32 = 16_000;
/// More than the largest shape needs.
const MAX_FILE_BYTES: u64 = 256 << 20;
/// Of the row of a piece. Asking for all of its cache lines is slower.
const PREFETCHED_BLOCKS: [usize; 6] = [0, 4, 8, 12, 16, 20];

/// A network laid out for evaluation.
pub struct Network {
    pub(super) shape: Shape,
    /// The length of a row.
    pub(super) blocks: usize,
    threat_blocks: usize,
    /// The largest power of two that divides both lengths.
    tile: usize,
    threat_weights: HugeSlice<ByteBlock>,
    pub(super) feature_biases: Vec<Block>,
    layers: Layers,
    checksum: u32,
}

/// What depends on the architecture.
enum Layers {
    Squared { feature_weights: HugeSlice<Block>, buckets: Vec<squared::Bucket> },
    Pairwise { feature_weights: HugeSlice<ByteBlock>, buckets: Vec<pairwise::Bucket> },
}

impl Network {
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
        let buckets = 0..weights.shape.output_buckets;
        let layers = match weights.shape.architecture {
            Architecture::Squared => Layers::Squared {
                feature_weights: weights.feature_weights.to_huge_pages()?,
                buckets: buckets.map(|bucket| squared::Bucket::new(&weights, bucket)).collect(),
            },
            Architecture::Pairwise => Layers::Pairwise {
                feature_weights: weights.feature_weights.to_huge_pages()?,
                buckets: buckets.map(|bucket| pairwise::Bucket::new(&weights, bucket)).collect(),
            },
        };
        Ok(Self {
            shape: weights.shape,
            blocks: weights.shape.width / LANES,
            threat_blocks: weights.shape.threat_width / LANES,
            tile: (1 << (weights.shape.width | weights.shape.threat_width).trailing_zeros()) / LANES,
            threat_weights: weights.threat_weights.to_huge_pages()?,
            feature_biases: bytemuck::pod_collect_to_vec(&weights.feature_biases),
            layers,
            checksum: bytemuck::pod_read_unaligned::<Preamble>(&bytes[..size_of::<Preamble>()]).crc32,
        })
    }

    /// A copy, on the calling thread's memory node.
    pub(crate) fn try_clone(&self) -> Result<Self, OutOfMemory> {
        let layers = match &self.layers {
            Layers::Squared { feature_weights, buckets } => {
                Layers::Squared { feature_weights: copy(feature_weights)?, buckets: buckets.clone() }
            }
            Layers::Pairwise { feature_weights, buckets } => {
                Layers::Pairwise { feature_weights: copy(feature_weights)?, buckets: buckets.clone() }
            }
        };
        Ok(Self {
            threat_weights: copy(&self.threat_weights)?,
            feature_biases: self.feature_biases.clone(),
            layers,
            ..*self
        })
    }

    /// The checksum in the network's file, which tells one network from another.
    pub fn checksum(&self) -> u32 {
        self.checksum
    }

    #[inline(always)]
    pub(super) fn has_threats(&self) -> bool {
        self.threat_blocks > 0
    }

    /// Sets `change` to the inputs that come on, and those that go off, from one board to another.
    #[inline(always)]
    pub(super) fn compare<const N: usize>(
        &self,
        isa: impl Isa,
        change: &mut Change<N>,
        views: [View; N],
        difference: &Difference,
    ) {
        change.find_pieces(views, difference);
        // The rows of a piece's new square are seldom in the cache, and can arrive while the threats are found.
        if let Layers::Pairwise { feature_weights, .. } = &self.layers {
            for &row in change.0[0].pieces.first().into_iter().flatten() {
                let row = feature_weights.as_ptr().wrapping_add(usize::from(row) * self.blocks);
                PREFETCHED_BLOCKS.into_iter().for_each(|block| simd::prefetch(row.wrapping_add(block)));
            }
        }
        if self.has_threats() {
            // The rows of threats are too many for the cache. Once it has a row's start, the CPU foresees the rest.
            let first_row = self.threat_weights.as_ptr();
            let prefetch =
                |row: u16| simd::prefetch(first_row.wrapping_add(usize::from(row) * self.threat_blocks));
            change.find_threats(isa, views, difference, prefetch);
        }
    }

    /// Sets the accumulator `after` to `before` with the rows of one view of a change added and removed.
    /// It goes by tiles, which stay in registers while all their rows are added.
    #[inline(always)]
    pub(super) fn update<I: Isa, const N: usize>(
        &self,
        isa: I,
        after: &mut [Block],
        before: &[Block],
        change: &Change<N>,
        view: usize,
    ) {
        isa.apart(
            #[inline(always)]
            || match &self.layers {
                // The built-in shape, as a single tile.
                Layers::Pairwise { feature_weights: pieces, .. }
                    if I::TILE >= 24 && (self.blocks, self.threat_blocks) == (24, 12) =>
                {
                    self.update_by_tiles::<24, 12, N>(isa, pieces, after, before, change, view);
                }
                Layers::Pairwise { feature_weights: pieces, .. } => {
                    self.update_any(isa, pieces, after, before, change, view);
                }
                Layers::Squared { feature_weights: pieces, .. } => isa.enter(
                    #[inline(always)]
                    || self.update_any(isa, pieces, after, before, change, view),
                ),
            },
        );
    }

    #[inline(always)]
    fn update_any<I: Isa, const N: usize>(
        &self,
        isa: I,
        pieces: &[impl Lanes],
        after: &mut [Block],
        before: &[Block],
        change: &Change<N>,
        view: usize,
    ) {
        match self.tile.min(I::TILE) {
            4.. => self.update_by_tiles::<4, 4, N>(isa, pieces, after, before, change, view),
            _ => self.update_by_tiles::<1, 1, N>(isa, pieces, after, before, change, view),
        }
    }

    #[inline(always)]
    fn update_by_tiles<const TILE: usize, const THREAT_TILE: usize, const N: usize>(
        &self,
        isa: impl Isa,
        pieces: &[impl Lanes],
        after: &mut [Block],
        before: &[Block],
        Change([added, removed]): &Change<N>,
        view: usize,
    ) {
        let (tiles, threat_tiles) = (self.blocks / TILE, self.threat_blocks / THREAT_TILE);
        let (pieces, threats) =
            (pieces.as_chunks::<TILE>().0, self.threat_weights.as_chunks::<THREAT_TILE>().0);
        let (after, before) = (&mut after.as_chunks_mut().0[..tiles], &before.as_chunks().0[..tiles]);
        for tile in 0..tiles {
            let mut sums: [Block; TILE] = before[tile];
            let piece_row = |rows: &[u16; N]| &pieces[usize::from(rows[view]) * tiles + tile];
            let threat_row = |rows: &[u16; N]| &threats[usize::from(rows[view]) * threat_tiles + tile];
            for row in added.pieces.iter().map(piece_row) {
                for block in 0..TILE {
                    sums[block] = isa.add(sums[block], row[block].to_block(isa));
                }
            }
            for row in removed.pieces.iter().map(piece_row) {
                for block in 0..TILE {
                    sums[block] = isa.sub(sums[block], row[block].to_block(isa));
                }
            }
            if tile < threat_tiles {
                for row in added.threats.iter().map(threat_row) {
                    for block in 0..THREAT_TILE {
                        sums[block] = isa.add(sums[block], isa.widen(&row[block]));
                    }
                }
                for row in removed.threats.iter().map(threat_row) {
                    for block in 0..THREAT_TILE {
                        sums[block] = isa.sub(sums[block], isa.widen(&row[block]));
                    }
                }
            }
            after[tile] = sums;
        }
    }

    /// The score for the mover, from the two accumulators, the mover's first, and the number of pieces.
    #[inline(always)]
    pub(super) fn output(
        &self,
        isa: impl Isa,
        accumulators: [&[Block]; 2],
        pieces: u32,
        scratch: &mut pairwise::Scratch,
    ) -> i32 {
        let bucket = self.shape.output_bucket(pieces);
        let score = match &self.layers {
            Layers::Squared { buckets, .. } => buckets[bucket].score(accumulators),
            Layers::Pairwise { buckets, .. } => buckets[bucket].score(isa, accumulators, scratch),
        };
        score.clamp(-MAX_EVAL, MAX_EVAL)
    }
}

fn copy<T: Pod>(blocks: &[T]) -> Result<HugeSlice<T>, OutOfMemory> {
    Table::Plain(bytemuck::cast_slice(blocks)).to_huge_pages()
}
