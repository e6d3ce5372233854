//! The order of a strip's parameters, which is also their order in a checkpoint.

use std::ops::Range;

use ferz::internals::{FEATURES_PER_BUCKET, OUTPUTS, Shape};

/// Where each kind of weight lies among a strip's parameters, and the limit that depends on the shape.
#[derive(Clone)]
pub struct Layout {
    pub features: Range<usize>,
    /// Rows that all king buckets share, so that a rare bucket learns from the others. None with one bucket.
    pub factoriser: Range<usize>,
    pub bias: usize,
    /// By output, then output bucket, then side.
    pub outputs: Range<usize>,
    /// The largest output weight sets how finely all are rounded. The wider the network, the smaller most are.
    pub max_output_weight: f32,
}

impl Layout {
    pub fn new(shape: &Shape) -> Self {
        let features = shape.features();
        let bias = features + if shape.king_bucket_count() > 1 { FEATURES_PER_BUCKET } else { 0 };
        let outputs = bias + 1..bias + 1 + OUTPUTS * 2 * shape.output_buckets;
        let max_output_weight = (384.0 / shape.width as f32).clamp(0.5, 2.0);
        Self { features: 0..features, factoriser: features..bias, bias, outputs, max_output_weight }
    }

    pub fn rows(&self) -> usize {
        self.outputs.end
    }

    /// The rows of one output.
    #[inline(always)]
    pub fn output(&self, output: usize) -> Range<usize> {
        let rows = self.outputs.len() / OUTPUTS;
        self.outputs.start + output * rows..self.outputs.start + (output + 1) * rows
    }
}
