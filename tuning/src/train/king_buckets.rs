//! The layouts of king buckets that a network can be trained with.

use std::collections::BTreeSet;

use clap::ValueEnum;
use ferz::internals::{FEATURES_PER_BUCKET, Weights};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum, Serialize, Deserialize)]
pub enum KingBuckets {
    #[value(name = "1")]
    One,
    /// The first rank; the rest
    #[value(name = "2")]
    Two,
    /// The first rank's corner and its centre; the second rank; the rest
    #[value(name = "4")]
    Four,
    /// Corner and centre on each of the first two ranks; the next two ranks; the far half
    #[value(name = "6")]
    Six,
    /// As 6, with a bucket for each file of the first rank
    #[value(name = "8")]
    Eight,
    /// Each square of the first two ranks; corner and centre on the third, the fourth, the next two and the last two
    #[value(name = "16")]
    Sixteen,
}

impl KingBuckets {
    /// Both wings share their buckets.
    pub fn by_square(self) -> [u8; 64] {
        // Files a to d of each rank, as far as they differ.
        let ranks: &[[u8; 4]] = match self {
            Self::One => &[[0; 4]],
            Self::Two => &[[0; 4], [1; 4]],
            Self::Four => &[[0, 0, 1, 1], [2; 4], [3; 4]],
            Self::Six => &[[0, 0, 1, 1], [2, 2, 3, 3], [4; 4], [4; 4], [5; 4]],
            Self::Eight => &[[0, 1, 2, 3], [4, 4, 5, 5], [6; 4], [6; 4], [7; 4]],
            Self::Sixteen => &[
                [0, 1, 2, 3],
                [4, 5, 6, 7],
                [8, 8, 9, 9],
                [10, 10, 11, 11],
                [12, 12, 13, 13],
                [12, 12, 13, 13],
                [14, 14, 15, 15],
            ],
        };
        std::array::from_fn(|square| {
            let (rank, file) = (square / 8, square % 8);
            ranks[rank.min(ranks.len() - 1)][file.min(7 - file)]
        })
    }

    /// The same network, with each bucket cut wherever two of these meet. Its parts begin alike.
    pub fn split(self, mut weights: Weights) -> Weights {
        let (old, cuts) = (weights.shape.king_buckets, self.by_square());
        let parts: Vec<_> = BTreeSet::from_iter(old.into_iter().zip(cuts)).into_iter().collect();
        weights.shape.king_buckets = std::array::from_fn(|square| {
            parts.partition_point(|&part| part < (old[square], cuts[square])) as u8
        });
        let buckets: Vec<_> =
            weights.feature_weights.chunks(FEATURES_PER_BUCKET * weights.shape.width).collect();
        weights.feature_weights =
            parts.iter().flat_map(|&(old, _)| buckets[usize::from(old)]).copied().collect();
        weights
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use ferz::internals::{Evaluator, Network};

    use super::*;
    use crate::random;

    #[test]
    fn a_split_network_evaluates_as_before() {
        let whole = Weights::from_bytes(include_bytes!("../../tests/files/version1.nnue")).unwrap();
        let scores = |weights: &Weights| {
            let network = Arc::new(Network::from_bytes(&weights.to_bytes()).unwrap());
            let score = |position| Evaluator::new(network.clone(), 0).evaluate(position);
            random::positions().iter().step_by(10).map(score).collect::<Vec<_>>()
        };
        let split = KingBuckets::Eight.split(whole.clone());
        assert_eq!(split.shape.king_buckets, KingBuckets::Eight.by_square());
        assert_eq!(scores(&split), scores(&whole));
        assert!(KingBuckets::Four.split(split.clone()) == split);
    }
}
