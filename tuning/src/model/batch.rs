//! A batch of positions, sorted and indexed once so that each strip can run through it quickly.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use ferz::{
    chess::Color,
    internals::{
        self, Block, ByteBlock, Change, CpuLevel, Difference, FEATURES_PER_BUCKET, Inputs, Isa, Shape,
        THREAT_ROWS, with_isa,
    },
};
use rayon::prelude::*;

use super::{
    sparse::{Bundles, RowIndex},
    threats::ThreatIndex,
};
use crate::record::Board;

/// The most sides in a section. Their gradients, a cache line each, should fit the second-level cache.
pub const SECTION_SIDES: usize = 4096;

/// A position, and the expected result that the network should give it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Sample {
    pub board: Board,
    target: u16,
}

impl Sample {
    pub fn new(board: Board, target: f32) -> Self {
        Self { board, target: (target * f32::from(u16::MAX) + 0.5) as u16 }
    }

    pub fn target(&self) -> f32 {
        f32::from(self.target) / f32::from(u16::MAX)
    }
}

/// Each position has two sides, which fill one accumulator each. Sides are sorted, so that neighbours
/// use the same weights and loops over their pieces have the same length.
pub struct Batch {
    pub targets: Vec<f32>,
    pub output_buckets: Vec<u8>,
    /// For each side, the index of its position.
    pub positions: Vec<u32>,
    pub sections: Vec<Section>,
    pub threats: ThreatIndex,
}

/// Consecutive sides with the same king bucket.
pub struct Section {
    pub king_bucket: usize,
    /// Within the batch.
    pub sides: Range<usize>,
    pub runs: Vec<Run>,
    /// For each feature of the bucket in turn, the sides of the section that have it.
    sides_by_feature: Vec<RowIndex>,
    side_starts: [u32; FEATURES_PER_BUCKET + 1],
}

/// Consecutive sides with the same number of pieces and the same row of output weights.
pub struct Run {
    /// Within the batch.
    pub sides: Range<usize>,
    pub output_row: usize,
    /// Within the king bucket.
    pub features: Bundles<Block>,
    pub threats: Bundles<ByteBlock>,
}

#[derive(Clone, Copy)]
struct Side {
    king_bucket: u8,
    piece_count: u8,
    /// The mover is White.
    color: Color,
    position: u32,
    /// Where its inputs begin among those of the batch: first the pieces, within the king bucket, then the threats.
    first_input: u32,
    threats: u16,
}

impl Side {
    const RUNS_PER_BUCKET: usize = 33 * 2;

    fn pieces(self, inputs: &[u16]) -> &[u16] {
        &inputs[self.first_input as usize..][..self.piece_count.into()]
    }

    fn threats(self, inputs: &[u16]) -> &[u16] {
        &inputs[self.first_input as usize + usize::from(self.piece_count)..][..self.threats.into()]
    }

    fn run(self) -> usize {
        usize::from(self.king_bucket) * Self::RUNS_PER_BUCKET
            + usize::from(self.piece_count) * 2
            + self.color.index()
    }
}

impl Batch {
    pub fn new(shape: &Shape, samples: &[Sample]) -> Self {
        let (sides, inputs) = with_isa!(CpuLevel::best(), |isa| isa.enter(
            #[inline(always)]
            || find_inputs(isa, shape, samples)
        ));
        let mut ranges: Vec<Range<usize>> = Vec::new();
        for section in
            sides.chunk_by(|a, b| a.king_bucket == b.king_bucket).flat_map(|same| same.chunks(SECTION_SIDES))
        {
            let start = ranges.last().map_or(0, |last| last.end);
            ranges.push(start..start + section.len());
        }
        let output_bucket = |sample: &Sample| shape.output_bucket(sample.board.piece_count()) as u8;
        Self {
            targets: samples.iter().map(Sample::target).collect(),
            output_buckets: samples.iter().map(output_bucket).collect(),
            positions: sides.iter().map(|side| side.position).collect(),
            sections: ranges
                .into_par_iter()
                .map(|range| Section::new(shape, &inputs, &sides, range))
                .collect(),
            threats: ThreatIndex::new(sides.iter().map(|side| side.threats(&inputs))),
        }
    }

    #[inline(always)]
    pub fn runs(&self) -> impl Iterator<Item = &Run> {
        self.sections.iter().flat_map(|section| &section.runs)
    }
}

/// The sides in order, and the inputs of all.
#[inline(always)]
fn find_inputs(isa: impl Isa, shape: &Shape, samples: &[Sample]) -> (Vec<Side>, Vec<u16>) {
    const USUAL_INPUTS: usize = 180;
    let mut runs = vec![Vec::new(); shape.king_bucket_count() * Side::RUNS_PER_BUCKET];
    let mut inputs = Vec::with_capacity(samples.len() * USUAL_INPUTS);
    for (position, Sample { board, .. }) in (0..).zip(samples) {
        let views = Color::ALL.map(|color| shape.view(color, board.king(color)));
        let whole = internals::Board::new(board.pieces());
        let (difference, mut change) = (Difference::new(&whole, &internals::Board::EMPTY), Change::default());
        change.find_pieces(views, &difference);
        if shape.threat_width > 0 {
            change.find_threats(isa, views, &difference, |_| {});
        }
        let Change([Inputs { pieces, threats }, _]) = &change;
        for color in Color::ALL {
            let side = Side {
                king_bucket: (usize::from(pieces[0][color]) / FEATURES_PER_BUCKET) as u8,
                piece_count: pieces.len() as u8,
                color,
                position,
                first_input: inputs.len() as u32,
                threats: threats.len() as u16,
            };
            runs[side.run()].push(side);
            inputs.extend(pieces.iter().map(|rows| rows[color] % FEATURES_PER_BUCKET as u16));
            inputs.extend(threats.iter().map(|rows| rows[color]));
        }
    }
    for run in &mut runs {
        run.sort_by_key(|side| side.threats);
    }
    (runs.concat(), inputs)
}

impl Section {
    fn new(shape: &Shape, inputs: &[u16], sides: &[Side], range: Range<usize>) -> Self {
        let mut runs: Vec<Run> = Vec::new();
        for alike in sides[range.clone()].chunk_by(|a, b| a.run() == b.run()) {
            let start = runs.last().map_or(range.start, |last| last.sides.end);
            runs.push(Run::new(shape, inputs, alike, start));
        }

        // A counting sort by feature.
        let mut side_starts = [0; FEATURES_PER_BUCKET + 1];
        for side in &sides[range.clone()] {
            side.pieces(inputs).iter().for_each(|&feature| side_starts[usize::from(feature) + 1] += 1);
        }
        for feature in 0..FEATURES_PER_BUCKET {
            side_starts[feature + 1] += side_starts[feature];
        }
        let mut sides_by_feature = vec![RowIndex::new(0); side_starts[FEATURES_PER_BUCKET] as usize];
        let mut next_free = side_starts;
        for (index, side) in sides[range.clone()].iter().enumerate() {
            for &feature in side.pieces(inputs) {
                let slot = &mut next_free[usize::from(feature)];
                sides_by_feature[*slot as usize] = RowIndex::new(index);
                *slot += 1;
            }
        }
        Self {
            king_bucket: sides[range.start].king_bucket.into(),
            sides: range,
            runs,
            sides_by_feature,
            side_starts,
        }
    }

    /// The sides that have a feature of the bucket, counted from the section's start.
    #[inline(always)]
    pub fn sides_with(&self, feature: usize) -> &[RowIndex] {
        &self.sides_by_feature[self.side_starts[feature] as usize..self.side_starts[feature + 1] as usize]
    }
}

impl Run {
    fn new(shape: &Shape, inputs: &[u16], sides: &[Side], start: usize) -> Self {
        let Side { piece_count, color, .. } = sides[0];
        Self {
            sides: start..start + sides.len(),
            output_row: 2 * shape.output_bucket(piece_count.into()) + color.index(),
            features: Bundles::new(sides, |side| side.pieces(inputs), 0),
            threats: Bundles::new(sides, |side| side.threats(inputs), THREAT_ROWS),
        }
    }
}
