//! Accumulators along a line of play. A move only notes the board; the sums catch up when a score is wanted.

use std::sync::Arc;

use super::{
    Network,
    inputs::{Board, Difference},
    pairwise::Scratch,
    shape::View,
};
use crate::{
    chess::{Color, Position},
    simd::{Block, CpuLevel, Isa, with_isa},
};

/// Evaluates the positions along a line of moves.
pub struct Evaluator {
    network: Arc<Network>,
    /// One for each position of the line.
    boards: Vec<Board>,
    top: usize,
    /// How many positions, from the root, have their threats and their sums.
    summed: usize,
    /// For each position, White's accumulator and Black's.
    sums: Vec<Block>,
    /// For each view, the last board that a king entered it with, and its accumulator.
    /// The next king to enter needs only the difference from these.
    cached_boards: Vec<Board>,
    cached_sums: Vec<Block>,
    scratch: Scratch,
    /// If there is one, it gets each position that is evaluated, with its score.
    #[cfg(feature = "internals")]
    pub(crate) journal: Option<Vec<(Position, i32)>>,
}

impl Evaluator {
    /// An evaluator for lines of up to `max_moves`.
    pub fn new(network: Arc<Network>, max_moves: usize) -> Self {
        let views = network.shape.king_bucket_count() * View::PER_BUCKET;
        Self {
            boards: vec![Board::EMPTY; max_moves + 1],
            top: 0,
            summed: 0,
            sums: network.feature_biases.repeat(2 * (max_moves + 1)),
            cached_boards: vec![Board::EMPTY; views],
            cached_sums: network.feature_biases.repeat(views),
            scratch: Scratch::new(network.shape.width),
            network,
            #[cfg(feature = "internals")]
            journal: None,
        }
    }

    /// Starts a new line.
    pub fn reset(&mut self) {
        (self.top, self.summed) = (0, 0);
    }

    /// Follows a move from `before`. A pass changes no piece, and needs no call.
    #[inline(always)]
    pub fn push(&mut self, before: &Position) {
        self.boards[self.top].copy_pieces(before);
        self.top += 1;
        self.summed = self.summed.min(self.top);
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
                if self.summed <= self.top {
                    self.catch_up(isa, position);
                }
                let us = position.side_to_move();
                let (ours, theirs) = (self.offset(self.top, us), self.offset(self.top, !us));
                let sums = |offset| &self.sums[offset..][..self.network.blocks];
                let pieces = position.occupied().len();
                let score = self.network.output(isa, [sums(ours), sums(theirs)], pieces, &mut self.scratch);
                #[cfg(feature = "internals")]
                if let Some(journal) = &mut self.journal {
                    journal.push((*position, score));
                }
                score
            },
        )
    }

    /// Brings the sums up to date with `position`, the one at the end of the line.
    #[inline(always)]
    pub(crate) fn catch_up(&mut self, isa: impl Isa, position: &Position) {
        isa.enter(
            #[inline(always)]
            move || {
                self.boards[self.top].copy_pieces(position);
                while self.summed <= self.top {
                    self.sum(isa, self.summed);
                    self.summed += 1;
                }
            },
        );
    }

    #[inline(always)]
    fn offset(&self, ply: usize, color: Color) -> usize {
        (2 * ply + color.index()) * self.network.blocks
    }

    #[inline(always)]
    fn views(&self, ply: usize) -> [View; 2] {
        let view = |color| self.network.shape.view(color, self.boards[ply].king(color));
        [view(Color::White), view(Color::Black)]
    }

    #[inline(always)]
    fn sum(&mut self, isa: impl Isa, ply: usize) {
        if self.network.has_threats() {
            self.boards[ply].find_threats();
        }
        let views = self.views(ply);
        let mut is_followed = [false; 2];
        if let Some(parent) = ply.checked_sub(1) {
            let mut change = Default::default();
            self.network.compare(
                isa,
                &mut change,
                views,
                &Difference::new(&self.boards[ply], &self.boards[parent]),
            );
            let earlier_views = self.views(parent);
            for color in Color::ALL {
                is_followed[color] = views[color] == earlier_views[color];
                if is_followed[color] {
                    let start = self.offset(parent, color);
                    let (before, after) = self.sums[start..].split_at_mut(2 * self.network.blocks);
                    self.network.update(isa, after, before, &change, color.index());
                }
            }
        }
        for color in Color::ALL {
            if !is_followed[color] {
                isa.enter(
                    #[inline(always)]
                    || self.refresh(isa, ply, color, views[color]),
                );
            }
        }
    }

    /// Sums one side from the cache, as every input differs in a new view.
    #[inline(always)]
    fn refresh(&mut self, isa: impl Isa, ply: usize, color: Color, view: View) {
        let (start, blocks) = (self.offset(ply, color), self.network.blocks);
        let (board, cached_board) = (&self.boards[ply], &mut self.cached_boards[view.index()]);
        let mut change = Default::default();
        self.network.compare(isa, &mut change, [view], &Difference::new(board, cached_board));
        let (sums, cached) =
            (&mut self.sums[start..][..blocks], &mut self.cached_sums[view.index() * blocks..][..blocks]);
        self.network.update(isa, sums, cached, &change, 0);
        cached.copy_from_slice(sums);
        *cached_board = *board;
    }
}
