//! The training data: whole games held out, and the rest as an endless shuffled stream.
//!
//! Shards are cut into pieces, and each epoch deals all pieces at random into windows that fit in memory.
//! A window is shuffled position by position. So memory does not grow with the data, and disks read in bulk.

use std::{
    ops::Range,
    sync::mpsc::{self, Receiver},
    thread::Scope,
};

use anyhow::{Context, Result, ensure};
use rand::seq::SliceRandom;

use crate::{
    model::{Sample, sigmoid},
    progress, random,
    record::Record,
    shard::{Labels, Shard},
};

const PIECE_POSITIONS: u64 = 4096;
/// Two windows are in memory at once, of 576 MiB each.
const WINDOW_PIECES: usize = 4096;
/// One position in this many is held out, until there are about `MOST_HELD_OUT`.
const HELD_OUT_SHARE: u64 = 50;
const MOST_HELD_OUT: u64 = 500_000;

#[derive(Clone)]
struct Piece {
    shard: usize,
    records: Range<u64>,
}

fn positions(pieces: &[Piece]) -> u64 {
    pieces.iter().map(|piece| piece.records.end - piece.records.start).sum()
}

pub struct Data {
    shards: Vec<Shard>,
    pieces: Vec<Piece>,
    pub held_out: Vec<Sample>,
    result_weight: f32,
    window_pieces: usize,
}

impl Data {
    /// Checks every shard, and holds out the first games of shards from end to end of the data.
    pub fn open(shards: Vec<Shard>, result_weight: f32) -> Result<Self> {
        let total: u64 = shards.iter().map(|shard| shard.manifest.positions).sum();
        let share = HELD_OUT_SHARE.max(total / MOST_HELD_OUT);
        let bar = progress::bar(total, "positions checked");
        let (mut pieces, mut held_out, mut seen) = (Vec::new(), Vec::new(), 0);
        for (index, shard) in shards.iter().enumerate() {
            let (records, end) = (shard.read()?, shard.manifest.positions);
            seen += end;
            let mut start = 0;
            for game in records.chunk_by(|a, b| a.game() == b.game()) {
                if held_out.len() as u64 >= seen.div_ceil(share) {
                    break;
                }
                let is_one_game = game.len() as u64 <= MOST_HELD_OUT;
                ensure!(is_one_game, "{} has a game of over {MOST_HELD_OUT} positions", shard.path.display());
                held_out
                    .extend(game.iter().map(|&record| sample(record, &shard.manifest.labels, result_weight)));
                start += game.len() as u64;
            }
            let starts = (start..end).step_by(PIECE_POSITIONS as usize);
            pieces.extend(
                starts.map(|from| Piece { shard: index, records: from..end.min(from + PIECE_POSITIONS) }),
            );
            bar.inc(end);
        }
        ensure!(!pieces.is_empty(), "the data has too few games to hold some out: label more positions");
        Ok(Self { shards, pieces, held_out, result_weight, window_pieces: WINDOW_PIECES })
    }

    pub fn training_positions(&self) -> u64 {
        positions(&self.pieces)
    }

    /// The stream of this seed, after its first `skip` samples. A thread reads one window ahead.
    pub fn stream<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>, seed: u64, skip: u64) -> Stream {
        let (sender, windows) = mpsc::sync_channel(0);
        scope.spawn(move || {
            let first_epoch = skip / self.training_positions();
            let mut skip = skip % self.training_positions();
            for epoch in first_epoch.. {
                let mut rng = random::stream(seed, epoch + 1);
                let mut pieces = self.pieces.clone();
                pieces.shuffle(&mut rng);
                let windows = pieces.len().div_ceil(self.window_pieces);
                for window in pieces.chunks(pieces.len().div_ceil(windows)) {
                    let (mut rng, length) = (random::fork(&mut rng), positions(window));
                    if skip < length {
                        let samples = self.read(window).map(|mut samples| {
                            samples.shuffle(&mut rng);
                            samples.drain(..skip as usize);
                            samples
                        });
                        if sender.send(samples).is_err() {
                            return;
                        }
                    }
                    skip = skip.saturating_sub(length);
                }
            }
        });
        Stream { windows, window: Vec::new().into_iter() }
    }

    fn read(&self, window: &[Piece]) -> Result<Vec<Sample>> {
        let mut samples = Vec::with_capacity(positions(window) as usize);
        for piece in window {
            let shard = &self.shards[piece.shard];
            let records = shard.read_part(piece.records.clone())?.into_iter();
            samples.extend(records.map(|record| sample(record, &shard.manifest.labels, self.result_weight)));
        }
        Ok(samples)
    }
}

fn sample(record: Record, labels: &Labels, result_weight: f32) -> Sample {
    let by_score = sigmoid(f32::from(record.score()) / labels.score_scale);
    let weight = if labels.results_trainable { result_weight } else { 0.0 };
    Sample { record, target: by_score + weight * (f32::from(record.result()) / 2.0 - by_score) }
}

pub struct Stream {
    windows: Receiver<Result<Vec<Sample>>>,
    window: std::vec::IntoIter<Sample>,
}

impl Stream {
    pub fn take(&mut self, count: usize) -> Result<Vec<Sample>> {
        let mut samples = Vec::with_capacity(count);
        loop {
            samples.extend(self.window.by_ref().take(count - samples.len()));
            if samples.len() == count {
                return Ok(samples);
            }
            // Frees the old window before the reader starts on another.
            self.window = Default::default();
            self.window = self.windows.recv().context("the reader of the data stopped")??.into_iter();
        }
    }
}
