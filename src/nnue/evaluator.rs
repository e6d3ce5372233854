//! Accumulators along a line of play. A move only notes what changed; the sums catch up when a score is wanted.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::{Network, shape::View};
use crate::{
    chess::{Bitboard, Castling, Color, Move, Piece, PieceKind, Position, Square},
    simd::{self, Block, CpuLevel, Isa, with_isa},
};

type Man = (Piece, Square);

/// What a move does to the board.
#[derive(Clone, Copy)]
struct Change {
    left: Man,
    arrived: Man,
    /// The victim of a capture, or the rook of castling.
    also_left: Option<Man>,
    also_arrived: Option<Man>,
}

#[derive(Clone, Copy)]
struct Frame {
    /// From the frame before.
    change: Change,
    kings: [Square; Color::COUNT],
    is_summed: [bool; Color::COUNT],
}

/// Evaluates the positions along a line of moves.
pub struct Evaluator {
    network: Arc<Network>,
    frames: Vec<Frame>,
    top: usize,
    /// For each frame, White's accumulator and Black's.
    sums: Vec<Block>,
    /// For each view, the last accumulator built from scratch with it and the men that it holds.
    /// When a king changes its view, only the difference from these is applied.
    cached_sums: Vec<Block>,
    cached_men: Vec<[Bitboard; Piece::COUNT]>,
    /// If there is one, it gets each position that is evaluated, with its score.
    #[cfg(feature = "internals")]
    pub(crate) journal: Option<Vec<(Position, i32)>>,
}

impl Evaluator {
    /// An evaluator for lines of up to `max_moves` from `root`.
    pub fn new(network: Arc<Network>, root: &Position, max_moves: usize) -> Self {
        let views = network.shape.king_bucket_count() * View::PER_BUCKET;
        let nobody = (Piece::WhitePawn, Square::A1);
        let change = Change { left: nobody, arrived: nobody, also_left: None, also_arrived: None };
        let mut evaluator = Self {
            frames: vec![Frame { change, kings: [Square::A1; 2], is_summed: [false; 2] }; max_moves + 1],
            top: 0,
            sums: network.feature_biases.repeat(2 * (max_moves + 1)),
            cached_sums: network.feature_biases.repeat(views),
            cached_men: vec![Default::default(); views],
            network,
            #[cfg(feature = "internals")]
            journal: None,
        };
        evaluator.reset(root);
        evaluator
    }

    /// Starts a new line from `root`.
    pub fn reset(&mut self, root: &Position) {
        self.top = 0;
        self.frames[0].kings = Color::ALL.map(|color| root.king(color));
        self.frames[0].is_summed = [false; 2];
    }

    /// Follows a move that is legal in `before`. A pass changes no man, and needs no call.
    #[inline(always)]
    pub fn push(&mut self, before: &Position, mv: Move) {
        let (piece, us) = (before.moved_piece(mv), before.side_to_move());
        let mut change = Change {
            left: (piece, mv.from()),
            arrived: (mv.promotion().map_or(piece, |kind| Piece::new(us, kind)), mv.to()),
            also_left: before.captured_piece(mv).map(|victim| (victim, mv.victim_square())),
            also_arrived: None,
        };
        if mv.is_castling() {
            let (castling, rook) = (Castling::new(mv.from(), mv.to()), Piece::new(us, PieceKind::Rook));
            change.arrived = (piece, castling.king_to);
            change.also_left = Some((rook, castling.rook_from));
            change.also_arrived = Some((rook, castling.rook_to));
        }
        let mut kings = self.frames[self.top].kings;
        if piece.kind() == PieceKind::King {
            kings[us] = change.arrived.1;
        }
        self.top += 1;
        self.frames[self.top] = Frame { change, kings, is_summed: [false; 2] };
        // The start of a row is enough to set the CPU fetching the rest.
        for color in Color::ALL {
            let view = self.network.shape.view(color, kings[color]);
            for (piece, square) in [change.left, change.arrived] {
                simd::prefetch(&self.network.row(view.feature(piece, square))[0]);
            }
        }
    }

    /// Takes back the last move.
    #[inline(always)]
    pub fn pop(&mut self) {
        self.top -= 1;
    }

    /// The score for the side to move. `position` is the one at the end of the line.
    pub fn evaluate(&mut self, position: &Position) -> i32 {
        with_isa!(CpuLevel::best(), |isa| self.evaluate_with(isa, position))
    }

    #[inline(always)]
    pub(crate) fn evaluate_with(&mut self, isa: impl Isa, position: &Position) -> i32 {
        isa.enter(
            #[inline(always)]
            || {
                self.catch_up(isa, position, Color::White);
                self.catch_up(isa, position, Color::Black);
                let us = position.side_to_move();
                let [ours, theirs] = [us, !us].map(|color| &self.sums[self.offset(self.top, color)..]);
                let score = self.network.output(isa, ours, theirs, position.occupied().len());
                #[cfg(feature = "internals")]
                if let Some(journal) = &mut self.journal {
                    journal.push((*position, score));
                }
                score
            },
        )
    }

    #[inline(always)]
    fn offset(&self, frame: usize, color: Color) -> usize {
        (2 * frame + color.index()) * self.network.blocks
    }

    #[inline(always)]
    fn catch_up(&mut self, isa: impl Isa, position: &Position, color: Color) {
        let shape = &self.network.shape;
        let king = position.king(color);
        let view = shape.view(color, king);
        let mut known = self.top;
        while !self.frames[known].is_summed[color] {
            let earlier_king = known.checked_sub(1).map(|earlier| self.frames[earlier].kings[color]);
            if earlier_king.is_none_or(|earlier| earlier != king && shape.view(color, earlier) != view) {
                return isa.enter(
                    #[inline(always)]
                    || self.refresh(isa, position, color, view),
                );
            }
            known -= 1;
        }
        for frame in known..self.top {
            self.apply_change(isa, frame + 1, color, view);
        }
    }

    /// Sums a frame from the one before it, in one pass.
    #[inline(always)]
    fn apply_change(&mut self, isa: impl Isa, frame: usize, color: Color, view: View) {
        let (network, blocks) = (&*self.network, self.network.blocks);
        let start = self.offset(frame - 1, color);
        let (before, after) = self.sums[start..].split_at_mut(2 * blocks);
        let (before, after) = (&before[..blocks], &mut after[..blocks]);
        let row = |(piece, square): Man| network.row(view.feature(piece, square));
        let frame = &mut self.frames[frame];
        let Change { left, arrived, also_left, also_arrived } = frame.change;
        let (left, arrived) = (row(left), row(arrived));
        match (also_left, also_arrived) {
            (None, _) => combine(isa, after, before, [arrived], [left]),
            (Some(victim), None) => combine(isa, after, before, [arrived], [left, row(victim)]),
            (Some(from), Some(to)) => combine(isa, after, before, [arrived, row(to)], [left, row(from)]),
        }
        frame.is_summed[color] = true;
    }

    #[inline(always)]
    fn refresh(&mut self, isa: impl Isa, position: &Position, color: Color, view: View) {
        let (network, blocks) = (&*self.network, self.network.blocks);
        let (mut added, mut removed) = (ArrayVec::<_, 32>::new(), ArrayVec::<_, 32>::new());
        for (piece, cached) in Piece::ALL.into_iter().zip(&mut self.cached_men[view.index()]) {
            let present = position.pieces(piece.color(), piece.kind());
            for square in present & !*cached {
                added.push(network.row(view.feature(piece, square)));
            }
            for square in *cached & !present {
                removed.push(network.row(view.feature(piece, square)));
            }
            *cached = present;
        }
        let start = self.offset(self.top, color);
        let cached = &mut self.cached_sums[view.index() * blocks..][..blocks];
        // Whole rows at a time, as the CPU foresees such reads.
        let pairs = added.len().min(removed.len());
        for (added, removed) in added.iter().zip(&removed) {
            for (sum, (&added, &removed)) in cached.iter_mut().zip(added.iter().zip(*removed)) {
                *sum = isa.sub(isa.add(*sum, added), removed);
            }
        }
        for row in &added[pairs..] {
            cached.iter_mut().zip(*row).for_each(|(sum, &weights)| *sum = isa.add(*sum, weights));
        }
        for row in &removed[pairs..] {
            cached.iter_mut().zip(*row).for_each(|(sum, &weights)| *sum = isa.sub(*sum, weights));
        }
        self.sums[start..][..blocks].copy_from_slice(cached);
        self.frames[self.top].is_summed[color] = true;
    }
}

#[inline(always)]
fn combine<const ADDED: usize, const REMOVED: usize>(
    isa: impl Isa,
    after: &mut [Block],
    before: &[Block],
    added: [&[Block]; ADDED],
    removed: [&[Block]; REMOVED],
) {
    for block in 0..after.len() {
        let mut value = before[block];
        for row in &added {
            value = isa.add(value, row[block]);
        }
        for row in &removed {
            value = isa.sub(value, row[block]);
        }
        after[block] = value;
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    use super::*;
    use crate::{
        chess::{Variant, random_games},
        nnue::network::{MAX_EVAL, Weights},
    };

    fn network(weights: &Weights) -> Arc<Network> {
        Arc::new(Network::from_bytes(&weights.to_bytes()).unwrap())
    }

    /// The network's definition, with no increments and no kernels.
    fn recompute(weights: &Weights, position: &Position) -> f64 {
        let (shape, us) = (&weights.shape, position.side_to_move());
        let bucket = shape.output_bucket(position.occupied().len());
        let mut total = f64::from(weights.output_biases[bucket]);
        for (half, color) in [us, !us].into_iter().enumerate() {
            let view = shape.view(color, position.king(color));
            for unit in 0..shape.width {
                let weight = |(square, piece)| {
                    weights.feature_weights[view.feature(piece, square) * shape.width + unit]
                };
                let sum = weights.feature_biases[unit] + position.men().map(weight).sum::<i16>();
                let output_weight = weights.output_weights[(2 * bucket + half) * shape.width + unit];
                total += f64::from(sum.clamp(0, 255)).powi(2) * f64::from(output_weight);
            }
        }
        total * 400.0 / (255.0 * 255.0 * f64::from(weights.output_scale))
    }

    #[test]
    fn lazy_updates_equal_a_recompute_at_every_level() {
        let weights = Weights::random(64, 60);
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for level in CpuLevel::available() {
            let mut evaluator = Evaluator::new(network(&weights), &Position::default(), 200);
            for game in random_games::games(30) {
                let positions = game.positions();
                evaluator.reset(&positions[0]);
                let mut ply = 0;
                while ply < game.moves().len() {
                    if ply > 0 && rng.random_ratio(1, 4) {
                        evaluator.pop();
                        ply -= 1;
                    } else {
                        evaluator.push(&positions[ply], game.moves()[ply]);
                        ply += 1;
                    }
                    if rng.random_ratio(1, 3) {
                        let found = with_isa!(level, |isa| evaluator.evaluate_with(isa, &positions[ply]));
                        let error = f64::from(found) - recompute(&weights, &positions[ply]);
                        assert!(
                            error.abs() < 1.01,
                            "{} is {error} off in {:?}",
                            level.name(),
                            positions[ply]
                        );
                    }
                }
            }
        }
    }

    #[test]
    fn swapping_colours_or_wings_keeps_the_score() {
        let network = network(&Weights::random(32, 60));
        let scores = [
            "6k1/5p2/8/8/8/2N5/1K6/3R4 w - -",
            "3r4/1k6/2n5/8/8/8/5P2/6K1 b - -",
            "1k6/2p5/8/8/8/5N2/6K1/4R3 w - -",
        ]
        .map(|fen| Position::from_fen(fen, Variant::Standard).unwrap())
        .map(|position| Evaluator::new(network.clone(), &position, 0).evaluate(&position));
        assert_ne!(scores[0], 0);
        assert_eq!(scores, [scores[0]; 3]);
    }

    #[test]
    fn extreme_weights_stay_within_the_score_range() {
        let weights =
            Weights { output_scale: 1, output_biases: vec![i32::MAX; 4], ..Weights::random(512, i16::MAX) };
        let mut evaluator = Evaluator::new(network(&weights), &Position::default(), 0);
        for position in random_games::positions(3) {
            evaluator.reset(&position);
            assert!(evaluator.evaluate(&position).abs() <= MAX_EVAL);
        }
    }
}
