//! A network's dimensions, and how each side sees the board.

use super::{head::OUTPUTS, pairwise, squared};
use crate::{
    chess::{Color, Piece, Square},
    simd::LANES,
};

/// One input for each of 12 pieces on each of 64 squares.
pub const FEATURES_PER_BUCKET: usize = Piece::COUNT * Square::COUNT;

/// How a network gets from its accumulators to a score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Architecture {
    /// The squares of the clipped neurons, and one output. It is quick to train.
    Squared,
    /// The products of pairs of clipped neurons, then several outputs, and a head. The built-in network is of this kind.
    Pairwise,
}

impl Architecture {
    /// The integer that stands for 1.0 in an accumulator, where the activation clips.
    #[cfg(feature = "internals")]
    pub fn accumulator_one(self) -> i16 {
        match self {
            Self::Squared => squared::ONE,
            Self::Pairwise => crate::simd::PAIR_CEILING,
        }
    }

    /// The integer that stands for 1.0 in an activation.
    pub fn activation_one(self) -> i32 {
        match self {
            Self::Squared => i32::from(squared::ONE).pow(2),
            Self::Pairwise => pairwise::PRODUCT_ONE.into(),
        }
    }

    /// Output weights are within this, either way.
    pub fn max_output_weight(self) -> i16 {
        match self {
            Self::Squared => 128,
            Self::Pairwise => i8::MAX.into(),
        }
    }

    /// How many neurons of an accumulator make one activation.
    pub fn factors(self) -> usize {
        match self {
            Self::Squared => 1,
            Self::Pairwise => 2,
        }
    }

    /// How many sums of the activations there are.
    pub fn outputs(self) -> usize {
        match self {
            Self::Squared => 1,
            Self::Pairwise => OUTPUTS,
        }
    }
}

/// The dimensions of a network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Of the layers after the accumulators.
    pub architecture: Architecture,
    /// The size of each side's accumulator.
    pub width: usize,
    /// How many of those neurons, from the first, the threats and pawn pairs feed. It may be none.
    pub threat_width: usize,
    /// Whether a side sees the board flipped, left to right, while its king is on files e to h.
    pub mirrored: bool,
    /// Which set of input weights a side uses, by its king's square as it sees the board.
    pub king_buckets: [u8; 64],
    /// The number of sets of output weights, chosen by the number of pieces.
    pub output_buckets: usize,
}

/// How one side sees the board while its king stays in one bucket and on one half.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    bucket: u8,
    /// Turns a piece-square index into the index as seen: own colour first, own back rank first.
    flip: u8,
}

impl Shape {
    /// The largest width.
    pub const MAX_WIDTH: usize = 4096;
    /// The most buckets of either kind.
    pub const MAX_BUCKETS: usize = 32;

    /// Says what is wrong with a shape that the engine cannot run.
    pub fn check(&self) -> Result<(), String> {
        let (width, most, unit) = (self.width, Self::MAX_BUCKETS, LANES * self.architecture.factors());
        if !(1..=Self::MAX_WIDTH).contains(&width) || !width.is_multiple_of(unit) {
            return Err(format!("width {width} is not a multiple of {unit} up to {}", Self::MAX_WIDTH));
        }
        if self.threat_width > width || !self.threat_width.is_multiple_of(LANES) {
            return Err(format!(
                "threat width {} is not a multiple of {LANES} up to {width}",
                self.threat_width
            ));
        }
        for (kind, count) in [("king", self.king_bucket_count()), ("output", self.output_buckets)] {
            if !(1..=most).contains(&count) {
                return Err(format!("{count} {kind} buckets are not between 1 and {most}"));
            }
        }
        Ok(())
    }

    /// The number of sets of input weights.
    pub fn king_bucket_count(&self) -> usize {
        self.king_buckets.iter().max().map_or(0, |&last| usize::from(last) + 1)
    }

    /// The number of inputs for pieces, each with a row of `width` weights.
    pub fn features(&self) -> usize {
        self.king_bucket_count() * FEATURES_PER_BUCKET
    }

    /// The number of activations of one side.
    pub fn activations(&self) -> usize {
        self.width / self.architecture.factors()
    }

    /// A pairwise network has a head for each output bucket.
    pub fn heads(&self) -> usize {
        if self.architecture == Architecture::Pairwise { self.output_buckets } else { 0 }
    }

    /// The view of `color` with its king on `king`.
    #[inline(always)]
    pub fn view(&self, color: Color, king: Square) -> View {
        let mirror = if self.mirrored && king.file() >= 4 { 7 } else { 0 };
        let bucket = self.king_buckets[king.relative_to(color).index() ^ mirror];
        View { bucket, flip: (color as u8 * (64 + 56)) ^ mirror as u8 }
    }

    /// The output bucket of a position with this many pieces, from 2 to 32.
    #[inline(always)]
    pub fn output_bucket(&self, pieces: u32) -> usize {
        (pieces as usize - 1) * self.output_buckets / 32
    }
}

impl View {
    /// How many different views there are for each king bucket: two colours, mirrored or not.
    pub const PER_BUCKET: usize = 4;

    /// The input that is on for this piece.
    #[inline(always)]
    pub fn feature(self, piece: Piece, square: Square) -> usize {
        usize::from(self.bucket) * FEATURES_PER_BUCKET + self.piece_square(piece, square)
    }

    /// The piece-square index as seen, below 768 whatever the bucket.
    #[inline(always)]
    pub(super) fn piece_square(self, piece: Piece, square: Square) -> usize {
        (piece.index() * 64 + square.index()) ^ usize::from(self.flip)
    }

    /// Of the side whose view this is.
    #[inline(always)]
    pub(super) fn color_index(self) -> usize {
        usize::from(self.flip >> 6)
    }

    /// Its number among all views, by king bucket first.
    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.bucket) * Self::PER_BUCKET + 2 * self.color_index() + usize::from(self.flip & 1)
    }
}
