//! The order of a strip's parameters, which is also their order in a checkpoint.

use std::ops::Range;

use ferz::internals::{FEATURES_PER_BUCKET, Shape};

/// Where each kind of weight lies among a strip's parameters.
#[derive(Clone)]
pub struct Layout {
    pub features: Range<usize>,
    /// Rows that all king buckets share, so that a rare bucket learns from the others. None with one bucket.
    pub factoriser: Range<usize>,
    pub bias: usize,
}

impl Layout {
    pub fn new(shape: &Shape) -> Self {
        let features = shape.features();
        let bias = features + if shape.king_bucket_count() > 1 { FEATURES_PER_BUCKET } else { 0 };
        Self { features: 0..features, factoriser: features..bias, bias }
    }

    pub fn rows(&self) -> usize {
        self.bias + 1
    }
}
